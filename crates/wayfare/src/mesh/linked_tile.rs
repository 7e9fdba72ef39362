//! A tile in its place in a mesh: joined to its neighbours, with its links, its doors and its part of the coarse graph.

use std::ops::Range;
use std::sync::Arc;

use glam::{Vec2, Vec3};

use super::hierarchy::nodes::{AT_LINK, GraphNode, LandmarkCosts, border_nodes};
use super::hierarchy::rows::Graphs;
use super::ids::{DoorId, LinkId, PolyRef};
use super::locks::LockSet;
use super::occluders::Prism;
use super::tile::{Tile, TileCoord};
use crate::level::area::Area;
use crate::math::buckets::BucketLists;
use crate::math::geometry::{next_index, position_in_prefix, previous_index, to_xz};
use crate::mesh::filter::FilterRules;

/// A polygon of a linked tile, with all that a search reads of it.
#[derive(Clone, Copy, Debug)]
pub struct LinkedPoly {
    /// The index of its first edge in the tile's list.
    pub first: u32,
    pub count: u32,
    /// Its height if it is level, and otherwise NaN.
    pub level: f32,
    pub area: Area,
    /// The locks of the shut doors here.
    pub locks: LockSet,
    pub has_links: bool,
    /// It has at most one neighbour and no link, so no way leads through it.
    pub is_dead_end: bool,
}

/// An edge from `at` to the start of the polygon's next edge. `to` is the polygon across it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Edge {
    pub at: Vec2,
    pub to: PolyRef,
}

/// The point at which a link touches this tile. A wide link has several parallel lanes, each with two ends.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LinkEnd {
    pub link: LinkId,
    /// The end's number: twice its lane, plus 1 at the link's far end.
    pub end: u16,
    pub poly: u32,
    pub at: Vec3,
    /// The tile of the other end.
    pub far: TileCoord,
    /// The cost of crossing, in metres of the link's area.
    pub cost: f32,
    pub area: Area,
    /// Whether the link may be entered here.
    pub departs: bool,
    pub tag: u64,
}

/// A convex part of a door, open or shut.
#[derive(Clone, Debug, PartialEq)]
pub struct DoorPart {
    pub id: DoorId,
    pub prism: Prism,
}

/// A node of another tile, or the other end of a link, that a node leads to.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct AdjacentNode {
    pub slot: u32,
    pub node: u32,
    pub distance: f32,
}

/// Everything that defines a linked tile. The rest is derived from this and from the neighbours.
#[derive(Clone, Debug)]
pub struct TileContent {
    pub tile: Arc<Tile>,
    /// The ends of links, ordered by polygon.
    pub ends: Vec<LinkEnd>,
    /// The locks for each door number that the tile's polygons have.
    pub locks: Vec<LockSet>,
    /// The obstacles and shut doors in the tile.
    pub prisms: Arc<[Prism]>,
    /// The doors in and near the tile.
    pub doors: Arc<[DoorPart]>,
}

impl TileContent {
    /// A bit for each area of its polygons and links.
    pub fn areas(&self) -> u32 {
        self.ends.iter().fold(self.tile.areas, |bits, end| bits | end.area.bit())
    }

    pub fn bare(tile: Arc<Tile>) -> Self {
        Self { tile, ends: Vec::new(), locks: Vec::new(), prisms: Arc::default(), doors: Arc::default() }
    }
}

/// The part of a linked tile that depends on its neighbours.
#[derive(Clone, Debug, Default)]
pub struct Adjacency {
    pub polygons: Arc<[LinkedPoly]>,
    pub edges: Arc<[Edge]>,
    /// For each node, the nodes of other tiles that it leads to.
    pub adjacent_nodes: Arc<BucketLists<AdjacentNode>>,
}

impl Adjacency {
    /// Whether its edges and nodes lead where those of another do.
    pub fn leads_as(&self, other: &Self) -> bool {
        let exits = |polygon: &LinkedPoly| (polygon.first, polygon.count, polygon.is_dead_end);
        self.polygons.iter().map(exits).eq(other.polygons.iter().map(exits))
            && self.edges == other.edges
            && self.adjacent_nodes == other.adjacent_nodes
    }
}

/// A tile with its connections. The fields that every search reads come first, so that they share a cache line.
#[derive(Clone, Debug)]
#[repr(C)]
pub struct LinkedTile {
    /// A copy of the tile's stamp.
    pub stamp: u32,
    /// A bit for each area of its polygons.
    pub areas: u32,
    pub adjacency: Adjacency,
    /// The nodes of the coarse graph: those on the border, then one for each link end.
    pub nodes: Arc<[GraphNode]>,
    /// A bit for each lock of its doors.
    pub locks: u64,
    pub graphs: Arc<Graphs>,
    /// The landmark costs of each node: for the default filter, then for each registered one.
    pub landmark_costs: Vec<Arc<[LandmarkCosts]>>,
    pub content: TileContent,
    /// The island of each of the tile's regions.
    pub islands: Vec<u32>,
    /// The indices of its link ends, ordered by link and end.
    ends_by_link: Vec<u32>,
}

impl LinkedTile {
    /// Makes a linked tile that is not yet [joined](Self::join) to its neighbours.
    pub fn new(content: TileContent, tile_size: f32) -> Self {
        debug_assert!(content.ends.is_sorted_by_key(|end| end.poly), "link ends are ordered by polygon");
        let mut nodes = border_nodes(&content.tile, tile_size);
        nodes.extend(content.ends.iter().map(|end| GraphNode {
            at: to_xz(end.at),
            poly: end.poly,
            side: AT_LINK,
            low: 0.0,
            high: 0.0,
        }));
        let mut ends_by_link = Vec::from_iter(0..content.ends.len() as u32);
        ends_by_link
            .sort_unstable_by_key(|&index| (content.ends[index as usize].link, content.ends[index as usize].end));
        Self {
            stamp: content.tile.stamp,
            areas: content.tile.areas,
            locks: content.locks.iter().fold(0, |bits, locks| bits | locks.bits()),
            graphs: Arc::default(),
            landmark_costs: Vec::new(),
            ends_by_link,
            content,
            nodes: nodes.into(),
            adjacency: Adjacency::default(),
            islands: Vec::new(),
        }
    }

    #[inline]
    pub fn tile(&self) -> &Tile {
        &self.content.tile
    }

    #[inline]
    pub fn polygon(&self, index: u32) -> LinkedPoly {
        self.adjacency.polygons[index as usize]
    }

    #[inline]
    pub fn edges(&self, polygon: LinkedPoly) -> &[Edge] {
        &self.adjacency.edges[polygon.first as usize..][..polygon.count as usize]
    }

    /// Does the same as the function [`portal`], without a branch for each edge. That is faster along a long corridor.
    #[inline(always)]
    pub fn portal(&self, polygon: LinkedPoly, to: PolyRef) -> Option<[Vec2; 2]> {
        let edges = &self.adjacency.edges[polygon.first as usize..];
        let first = position_in_prefix(edges, polygon.count as usize, |edge| edge.to.key() == to.key())?;
        Some(portal_from(&edges[..polygon.count as usize], first))
    }

    #[inline]
    pub fn island(&self, index: u32) -> u32 {
        self.islands[self.tile().regions[index as usize] as usize]
    }

    #[inline]
    pub fn adjacent_nodes(&self, node: usize) -> &[AdjacentNode] {
        self.adjacency.adjacent_nodes.get(node)
    }

    /// The link end that a node stands for, if it is not on the border.
    #[inline]
    pub fn end_of(&self, node: usize) -> Option<&LinkEnd> {
        self.content.ends.get(node.checked_sub(self.nodes.len() - self.content.ends.len())?)
    }

    /// The node that stands for one end of a link.
    pub fn node_of(&self, link: LinkId, end: u16) -> Option<usize> {
        let ends = &self.content.ends;
        let poly_ref = |&index: &u32| (ends[index as usize].link, ends[index as usize].end);
        let place = self.ends_by_link.binary_search_by_key(&(link, end), poly_ref).ok()?;
        Some(self.nodes.len() - ends.len() + self.ends_by_link[place] as usize)
    }

    /// The link ends in a polygon, each with its node.
    pub fn ends_in(&self, poly: u32) -> impl Iterator<Item = (usize, &LinkEnd)> {
        let ends = &self.content.ends;
        let first = ends.partition_point(|end| end.poly < poly);
        (self.nodes.len() - ends.len() + first..).zip(&ends[first..]).take_while(move |(_, end)| end.poly == poly)
    }

    /// The cost of going from a node to its adjacent node, whichever way a link runs; infinite if the rules forbid it.
    #[inline]
    pub fn crossing_cost(&self, node: usize, adjacent: &AdjacentNode, rules: &FilterRules) -> f32 {
        let (length, rate) = match self.end_of(node) {
            Some(end) => (end.cost, rules.rates[end.area.index()]),
            None => (adjacent.distance, rules.rate_of(self.polygon(self.nodes[node].poly))),
        };
        if rate.is_finite() { length * rate } else { rate }
    }

    /// The indices of the nodes on one side.
    #[inline]
    pub fn nodes_on(&self, side: u8) -> Range<usize> {
        let [first, end] = [side, side + 1].map(|side| self.nodes.partition_point(|node| node.side < side));
        first..end
    }
}

impl FilterRules {
    #[inline]
    pub fn rate_of(&self, polygon: LinkedPoly) -> f32 {
        if polygon.locks.opens_with(self.keys) { self.rates[polygon.area.index()] } else { f32::INFINITY }
    }
}

/// Returns the stretch of a polygon's edges that leads to `to`: its right and left end, as seen on leaving the polygon.
#[inline]
pub fn portal(edges: &[Edge], to: PolyRef) -> Option<[Vec2; 2]> {
    Some(portal_from(edges, edges.iter().position(|edge| edge.to == to)?))
}

/// Returns the portal that the edge `first` is part of.
#[inline(always)]
fn portal_from(edges: &[Edge], mut first: usize) -> [Vec2; 2] {
    let (count, to) = (edges.len(), edges[first].to.key());
    let mut end = next_index(first, count);
    while edges[end].to.key() == to && end != first {
        end = next_index(end, count);
    }
    while edges[previous_index(first, count)].to.key() == to && end != first {
        first = previous_index(first, count);
    }
    [edges[first].at, edges[end].at]
}
