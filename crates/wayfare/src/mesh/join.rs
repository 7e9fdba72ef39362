//! Joins a tile to its neighbours, and to the far ends of its links.
//!
//! Border edges are split wherever the neighbour's polygons change, so that two polygons that meet always share a whole
//! edge. After an edit, only the sides at which a border has changed are matched again.

use std::ops::Range;
use std::sync::Arc;

use glam::Vec2;

use super::hierarchy::nodes::GraphNode;
use super::ids::PolyRef;
use super::linked_tile::{Adjacency, AdjacentNode, Edge, LinkEnd, LinkedPoly, LinkedTile};
use super::polygon_list::{OPEN, Poly};
use super::seams::{Seam, SeamOpening, SeamSplitter, match_seams};
use super::table::TileTable;
use super::tile::Tile;
use crate::math::buckets::BucketLists;
use crate::math::geometry::{greater, lesser};

/// A set of a tile's sides has a bit for each, numbered as those of seams are.
pub const ALL_SIDES: u8 = 0b1111;

/// What the sides of a tile lead to.
struct Crossings {
    openings: Vec<SeamOpening<PolyRef>>,
    /// Each node, with one that it leads to.
    nodes: Vec<(u32, AdjacentNode)>,
}

impl LinkedTile {
    /// Whether the neighbour on a side would be joined to `other` just as it is to this linked tile.
    pub fn has_same_border(&self, other: &Self, side: u8) -> bool {
        fn signature(linked: &LinkedTile, side: u8) -> impl Iterator<Item = (u32, f32, f32, u32)> {
            let (polygons, _, seams) = linked.tile().border(side);
            seams
                .iter()
                .map(|seam| (seam.poly, seam.low, seam.high, polygons.polys[seam.poly as usize].attributes.surface))
        }
        let (ours, theirs) = (self.nodes_on(side), other.nodes_on(side));
        Arc::ptr_eq(&self.tile().geometry, &other.tile().geometry)
            && (ours == theirs || (ours.is_empty() && theirs.is_empty()))
            && signature(self, side).eq(signature(other, side))
    }

    /// Joins this linked tile, which is in `slot`, to the others of the table. Only the `changed` sides are matched. Its
    /// present adjacency must still be right for the rest. Unless the tile `is_new`, it must be this tile's own too.
    pub fn join(
        &self,
        slot: u32,
        changed: u8,
        is_new: bool,
        table: &TileTable<LinkedTile>,
        storey_gap: f32,
    ) -> Adjacency {
        let room = self.nodes.len() + 4;
        let mut found = Crossings { openings: Vec::with_capacity(room), nodes: Vec::with_capacity(2 * room) };
        for side in 0..4 {
            if changed >> side & 1 == 0 {
                for node in self.nodes_on(side) {
                    found.nodes.extend(self.adjacent_nodes(node).iter().map(|&adjacent| (node as u32, adjacent)));
                }
            } else if let Some(beside) = table.at(self.tile().coord.beside(side)) {
                self.match_side(side, beside, storey_gap, &mut found);
            }
        }
        let ends = ((self.nodes.len() - self.content.ends.len()) as u32..).zip(&self.content.ends);
        found.nodes.extend(ends.filter_map(|(node, end)| Some((node, far_end(end, table)?))));
        let adjacent_nodes = Arc::new(BucketLists::new(self.nodes.len(), &found.nodes));
        let (polygons, edges) = if is_new {
            let (edges, splits) = self.edges_through(slot, changed, &found.openings);
            (self.linked_polygons(&edges, &splits), edges)
        } else {
            self.with_seams_replaced(changed, &found.openings)
        };
        Adjacency { polygons, edges, adjacent_nodes }
    }

    fn match_side(&self, side: u8, (slot, beside): (u32, &LinkedTile), storey_gap: f32, found: &mut Crossings) {
        let facing = (side + 2) % 4;
        let (mut our_nodes, mut their_nodes) = (SideNodes::new(self, side), SideNodes::new(beside, facing));
        match_seams(self.tile().border(side), beside.tile().border(facing), storey_gap, |ours, theirs, low, high| {
            let target = PolyRef { slot, index: theirs.poly };
            found.openings.push(SeamOpening { corner: ours.corner, low, high, target });
            our_nodes.skip_to(ours.low);
            their_nodes.skip_to(ours.low);
            for node in our_nodes.within(ours, [low, high]) {
                let own = &self.nodes[node];
                for other in their_nodes.within(theirs, [own.low, own.high]) {
                    let distance = own.at.distance(beside.nodes[other].at);
                    found.nodes.push((node as u32, AdjacentNode { slot, node: other as u32, distance }));
                }
            }
        });
    }

    /// Returns the edges of all polygons, and in order the corner of each edge that splitting a seam has added.
    fn edges_through(
        &self,
        slot: u32,
        changed: u8,
        openings: &[SeamOpening<PolyRef>],
    ) -> (Arc<[Edge]>, Vec<(u32, Edge)>) {
        let Tile { polygons, seams, .. } = self.tile();
        let target = |index: u32| if index < OPEN { PolyRef { slot, index } } else { PolyRef::NONE };
        let (mut splitter, mut splits) = (SeamSplitter(openings), Vec::with_capacity(seams.len()));
        let mut targets = Vec::with_capacity(seams.len());
        for seam in seams {
            let ends = polygons.ends_of(seam);
            let mut add = |at: Vec2, to: PolyRef| match at == ends[0] {
                true => targets.push((seam.corner, to)),
                false => splits.push((seam.corner, Edge { at, to })),
            };
            match changed >> seam.side & 1 {
                0 => self.adjacency.edges[self.edges_between(seam.poly, ends)]
                    .iter()
                    .for_each(|edge| add(edge.at, edge.to)),
                _ => splitter.split(seam.corner, ends, PolyRef::NONE, add),
            }
        }
        splits.sort_by_key(|split| split.0);
        let corners = polygons.corners.iter().map(|corner| Edge { at: corner.at, to: target(corner.across) });
        let mut edges: Arc<[Edge]> = corners.chain(splits.iter().map(|split| split.1)).collect();
        let list = Arc::make_mut(&mut edges);
        targets.into_iter().for_each(|(corner, to)| list[corner as usize].to = to);
        insert_after_corners(list, &splits);
        (edges, splits)
    }

    /// The present polygons and edges, with new edges for the seams on the `changed` sides.
    fn with_seams_replaced(&self, changed: u8, openings: &[SeamOpening<PolyRef>]) -> (Arc<[LinkedPoly]>, Arc<[Edge]>) {
        let (tile, old, mut splitter) = (self.tile(), &self.adjacency.edges, SeamSplitter(openings));
        let (mut added, mut splices) = (Vec::with_capacity(2 * tile.seams.len()), Vec::with_capacity(tile.seams.len()));
        for seam in tile.seams.iter().filter(|seam| changed >> seam.side & 1 != 0) {
            let (ends, first) = (tile.polygons.ends_of(seam), added.len());
            splitter.split(seam.corner, ends, PolyRef::NONE, |at, to| added.push(Edge { at, to }));
            splices.push((seam.poly as usize, self.edges_between(seam.poly, ends), first..added.len()));
        }
        splices.sort_unstable_by_key(|splice| splice.1.start);
        let (mut polygons, mut edges) =
            (Arc::from(&*self.adjacency.polygons), Vec::with_capacity(old.len() + added.len()));
        let (list, mut copied): (&mut [LinkedPoly], _) = (Arc::make_mut(&mut polygons), 0);
        for (poly, replaced, new) in &splices {
            edges.extend_from_slice(&old[std::mem::replace(&mut copied, replaced.end)..replaced.start]);
            edges.extend_from_slice(&added[new.clone()]);
            list[*poly].count = list[*poly].count + new.len() as u32 - replaced.len() as u32;
        }
        edges.extend_from_slice(&old[copied..]);
        list.iter_mut().fold(0, |first, polygon| {
            polygon.first = first;
            first + polygon.count
        });
        for &(poly, ..) in &splices {
            let LinkedPoly { first, count, has_links, .. } = list[poly];
            list[poly].is_dead_end = !has_links && has_one_exit(&edges[first as usize..][..count as usize]);
        }
        (polygons, edges.into())
    }

    /// The indices of the edges that the present adjacency has for a seam of a polygon.
    fn edges_between(&self, poly: u32, [from, to]: [Vec2; 2]) -> Range<usize> {
        let (polygon, edges) = (self.polygon(poly), self.edges(self.polygon(poly)));
        let first = edges.iter().rposition(|edge| edge.at == from);
        debug_assert!(first.is_some(), "a side that has not changed has the seams that it had");
        let (first, start) = (first.unwrap_or(0), polygon.first as usize);
        start + first..start + first + edges[first..].iter().take_while(|edge| edge.at != to).count()
    }

    fn linked_polygons(&self, edges: &[Edge], mut splits: &[(u32, Edge)]) -> Arc<[LinkedPoly]> {
        let (mut next, mut ends) = (0, &self.content.ends[..]);
        let link = |(index, &Poly { first, count, attributes, heights: [low, high] }): (usize, &Poly)| {
            let added = splits.iter().take_while(|split| split.0 < first + count).count();
            let links = ends.iter().take_while(|end| end.poly as usize == index).count();
            let (first, count) = (next, count + added as u32);
            (next, splits, ends) = (first + count, &splits[added..], &ends[links..]);
            LinkedPoly {
                first,
                count,
                level: if low == high { low } else { f32::NAN },
                area: attributes.area,
                locks: self
                    .content
                    .locks
                    .get(usize::from(attributes.door).wrapping_sub(1))
                    .copied()
                    .unwrap_or_default(),
                has_links: links > 0,
                is_dead_end: links == 0 && has_one_exit(&edges[first as usize..next as usize]),
            }
        };
        self.tile().polygons.polys.iter().enumerate().map(link).collect()
    }
}

/// Whether at most one of a polygon's edges leads anywhere.
#[inline]
fn has_one_exit(edges: &[Edge]) -> bool {
    edges.iter().filter(|edge| !edge.to.is_none()).nth(1).is_none()
}

/// Moves each of the `added` edges, which come last, after the edge of its corner. Working from the back moves every
/// other edge only once.
fn insert_after_corners(edges: &mut [Edge], added: &[(u32, Edge)]) {
    let mut end = edges.len() - added.len();
    for (k, &(corner, edge)) in added.iter().enumerate().rev() {
        let start = corner as usize + 1;
        edges.copy_within(start..end, start + k + 1);
        (edges[start + k], end) = (edge, start);
    }
}

/// The nodes on one side of a tile that a walk along that side has not yet passed.
struct SideNodes<'a> {
    nodes: &'a [GraphNode],
    next: usize,
}

impl<'a> SideNodes<'a> {
    fn new(linked: &'a LinkedTile, side: u8) -> Self {
        let Range { start: next, end } = linked.nodes_on(side);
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
