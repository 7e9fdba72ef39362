//! A tile in its place in a mesh: joined to its neighbours, with its links, its doors and its part of the coarse graph.
//!
//! Border edges are split wherever the neighbour's polygons change, so that two polygons that meet always share a whole
//! edge.

use std::ops::Range;
use std::sync::Arc;

use glam::{Vec2, Vec3};

use super::hierarchy::nodes::{AT_LINK, GraphNode, LandmarkCosts, border_nodes};
use super::hierarchy::rows::Graphs;
use super::ids::{DoorId, LinkId, PolyRef};
use super::locks::LockSet;
use super::occluders::Prism;
use super::polygon_list::{OPEN, Poly};
use super::seams::{Seam, SeamOpening, match_seams};
use super::table::TileTable;
use super::tile::{Tile, TileCoord};
use crate::level::area::Area;
use crate::math::buckets::BucketLists;
use crate::math::geometry::{greater, lesser, next_index, position_in_prefix, previous_index, to_xz};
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
#[derive(Clone, Copy, Debug)]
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
#[derive(Clone, Copy, Debug, Default)]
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

    /// Whether the neighbour on a side would be joined to `other` just as it is to this linked tile.
    pub fn has_same_border(&self, other: &Self, side: u8) -> bool {
        let signature = |linked: &Self, (index, node): (u32, &GraphNode)| {
            (index, node.poly, node.low, node.high, linked.tile().polygons.polys[node.poly as usize].attributes.surface)
        };
        Arc::ptr_eq(&self.tile().geometry, &other.tile().geometry)
            && self
                .nodes_on(side)
                .map(|node| signature(self, node))
                .eq(other.nodes_on(side).map(|node| signature(other, node)))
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

    /// Joins this linked tile, which is in `slot`, to the others of the table.
    pub fn join(&self, slot: u32, table: &TileTable<LinkedTile>, storey_gap: f32) -> Adjacency {
        let tile = self.tile();
        let (mut openings, mut adjacent_nodes) =
            (Vec::with_capacity(tile.seams.len() + 4), Vec::with_capacity(self.nodes.len() + 4));
        for side in 0..4 {
            let Some((their_slot, beside)) = table.at(tile.coord.beside(side)) else { continue };
            let facing = (side + 2) % 4;
            let (mut our_nodes, mut their_nodes) = (SideNodes::new(self, side), SideNodes::new(beside, facing));
            match_seams(tile.border(side), beside.tile().border(facing), storey_gap, |ours, theirs, low, high| {
                let target = PolyRef { slot: their_slot, index: theirs.poly };
                openings.push(SeamOpening { corner: ours.corner, low, high, target });
                our_nodes.skip_to(ours.low);
                their_nodes.skip_to(ours.low);
                for node in our_nodes.within(ours, [low, high]) {
                    let a = &self.nodes[node];
                    for other in their_nodes.within(theirs, [a.low, a.high]) {
                        let distance = a.at.distance(beside.nodes[other].at);
                        adjacent_nodes
                            .push((node as u32, AdjacentNode { slot: their_slot, node: other as u32, distance }));
                    }
                }
            });
        }
        let first_end = self.nodes.len() - self.content.ends.len();
        adjacent_nodes.extend(
            (first_end as u32..).zip(&self.content.ends).filter_map(|(node, end)| Some((node, far_end(end, table)?))),
        );
        let (linked_polys, edges) = self.polygons_and_edges(slot, &mut openings);
        Adjacency {
            polygons: linked_polys.into(),
            edges: edges.into(),
            adjacent_nodes: Arc::new(BucketLists::new(self.nodes.len(), &adjacent_nodes)),
        }
    }

    pub fn nodes_on(&self, side: u8) -> impl Iterator<Item = (u32, &GraphNode)> + Clone {
        let [first, end] = [side, side + 1].map(|side| self.nodes.partition_point(|node| node.side < side));
        (first as u32..).zip(&self.nodes[first..end])
    }

    fn polygons_and_edges(&self, slot: u32, openings: &mut [SeamOpening<PolyRef>]) -> (Vec<LinkedPoly>, Vec<Edge>) {
        let polygons = &self.tile().polygons;
        let (mut linked_polys, mut edges) = (Vec::with_capacity(polygons.polys.len()), Vec::new());
        let target = |index: u32| if index < OPEN { PolyRef { slot, index } } else { PolyRef::NONE };
        polygons.split(
            openings,
            target,
            |at, to| Edge { at, to },
            &mut edges,
            |poly, first, count| {
                let Poly { attributes: ground, heights: [low, high], .. } = polygons.polys[poly];
                let level = if low == high { low } else { f32::NAN };
                let locks =
                    self.content.locks.get(usize::from(ground.door).wrapping_sub(1)).copied().unwrap_or_default();
                linked_polys.push(LinkedPoly {
                    first,
                    count,
                    level,
                    area: ground.area,
                    locks,
                    has_links: false,
                    is_dead_end: false,
                });
            },
        );
        self.content.ends.iter().for_each(|end| linked_polys[end.poly as usize].has_links = true);
        for polygon in linked_polys.iter_mut().filter(|polygon| !polygon.has_links) {
            let edges = &edges[polygon.first as usize..][..polygon.count as usize];
            polygon.is_dead_end = edges.iter().filter(|edge| !edge.to.is_none()).count() <= 1;
        }
        (linked_polys, edges)
    }
}

/// The nodes on one side of a tile that a walk along that side has not yet passed.
struct SideNodes<'a> {
    nodes: &'a [GraphNode],
    next: usize,
}

impl<'a> SideNodes<'a> {
    fn new(linked: &'a LinkedTile, side: u8) -> Self {
        let [next, end] = [side, side + 1].map(|side| linked.nodes.partition_point(|node| node.side < side));
        Self { nodes: &linked.nodes[..end], next }
    }

    #[inline]
    fn skip_to(&mut self, low: f32) {
        self.next += self.nodes[self.next..].iter().take_while(|node| node.high <= low).count();
    }

    /// The indices of a seam's nodes that overlap a stretch. The nodes of one seam follow each other.
    #[inline]
    fn within(&self, seam: &Seam, [low, high]: [f32; 2]) -> Range<usize> {
        let (low, high) = (greater(low, seam.low), lesser(high, seam.high));
        let is_within = |node: &&GraphNode| (node.poly == seam.poly) & (node.low < high) & (low < node.high);
        let first = self.next + self.nodes[self.next..].iter().take_while(|node| !is_within(node)).count();
        first..first + self.nodes[first..].iter().take_while(is_within).count()
    }
}

fn far_end(end: &LinkEnd, table: &TileTable<LinkedTile>) -> Option<AdjacentNode> {
    let (slot, far) = table.at(end.far)?;
    let node = far.node_of(end.link, end.end ^ 1)?;
    Some(AdjacentNode { slot, node: node as u32, distance: end.at.distance(far.end_of(node)?.at) })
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
