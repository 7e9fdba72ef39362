//! Divides the nodes into layers: connected ground that has at most one node in a column.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::IVec2;

use super::heightfield::{Heightfield, Marks, Node};
use super::metrics::Metrics;
use crate::sets::{Buckets, Sets};

const NONE: u32 = u32::MAX;

/// A region with fewer nodes has no use even for an agent of half the radius.
const LEAST_NODES: usize = 3;

/// Ground that overlaps itself is divided along the borders of squares with this many columns on a side. The
/// smaller ones are for ground that does so within one square, such as a steep stair.
const BLOCKS: [i32; 3] = [6, 3, 1];

/// Columns from `min` to `max`, both included.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    pub min: IVec2,
    pub max: IVec2,
}

impl Bounds {
    const EMPTY: Self = Self { min: IVec2::MAX, max: IVec2::MIN };

    /// The tile's own columns.
    fn of_tile(metrics: &Metrics) -> Self {
        Self { min: IVec2::splat(metrics.margin), max: IVec2::splat(metrics.margin + metrics.cells - 1) }
    }

    #[inline]
    fn with(self, at: IVec2) -> Self {
        Self { min: self.min.min(at), max: self.max.max(at) }
    }

    pub fn grown(self, by: i32) -> Self {
        Self { min: self.min - by, max: self.max + by }
    }

    #[inline]
    pub fn contains(&self, at: IVec2) -> bool {
        (at.x >= self.min.x) & (at.y >= self.min.y) & (at.x <= self.max.x) & (at.y <= self.max.y)
    }
}

#[inline]
pub fn column_of(node: &Node) -> IVec2 {
    IVec2::new(node.x.into(), node.z.into())
}

/// The sets of nodes that are linked to each other.
#[derive(Default)]
pub struct Regions {
    pub of_node: Vec<u32>,
    /// Each region's nodes, in order.
    members: Buckets<u32>,
    /// Whether each region is large enough and reaches into the tile itself.
    pub is_wanted: Vec<bool>,
}

impl Regions {
    pub fn fill(&mut self, nodes: &[Node], metrics: &Metrics) {
        let mut sets = Sets::new(nodes.len());
        for (node, index) in nodes.iter().zip(0..) {
            let (west, north) = (node.links[2].node(), node.links[3].node());
            west.into_iter().for_each(|west| sets.attach(index, west as u32));
            // Round a closed cell the two are joined already.
            let is_joined = |north: usize| {
                let corner = nodes[north].links[2];
                corner.node().is_some() && west.is_some_and(|west| nodes[west].links[3] == corner)
            };
            north.filter(|&north| !is_joined(north)).into_iter().for_each(|north| sets.join(index, north as u32));
        }
        let count;
        (self.of_node, count) = sets.labels();
        self.members.fill_by(count, &self.of_node);
        let tile = Bounds::of_tile(metrics);
        let is_wanted = |members: &[u32]| {
            members.len() >= LEAST_NODES && members.iter().any(|&node| tile.contains(column_of(&nodes[node as usize])))
        };
        self.is_wanted.clear();
        self.is_wanted.extend((0..count).map(|region| is_wanted(self.members.get(region))));
    }

    pub fn members(&self, region: usize) -> &[u32] {
        self.members.get(region)
    }
}

/// What a node is to a layer.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Role {
    /// Only its barriers matter.
    Far,
    /// It may be next to one of the layer's own, so its height matters too.
    Near,
    Own,
}

/// A layer owns some of the tile's nodes, and borrows those round them whose barriers may reach its own.
#[derive(Default)]
pub struct Layer {
    /// All of its nodes, in order.
    pub members: Vec<u32>,
    /// Those that it did not own when it took them.
    pub borrowed: Vec<u32>,
    /// For each column: its node, and the role of that.
    columns: Vec<(u32, Role)>,
    width: i32,
    storey_gap: f32,
    /// Round the nodes that it owns.
    pub bounds: Option<Bounds>,
}

impl Layer {
    #[inline]
    fn index(&self, at: IVec2) -> usize {
        (at.y * self.width + at.x) as usize
    }

    /// Its node in a column of the window.
    #[inline]
    fn node_at(&self, at: IVec2) -> Option<u32> {
        Some(self.columns[self.index(at)].0).filter(|&node| node != NONE)
    }

    #[inline]
    pub fn owns(&self, at: IVec2) -> bool {
        self.columns[self.index(at)].1 == Role::Own
    }

    /// Its node in a column, if the height of that matters.
    #[inline]
    pub fn sample_at(&self, at: IVec2) -> Option<u32> {
        let (node, role) = self.columns[self.index(at)];
        (role != Role::Far).then_some(node)
    }

    /// Whether it owns each column from one onwards.
    #[inline]
    pub fn owned_in_row(&self, first: IVec2) -> impl Iterator<Item = bool> {
        self.columns[self.index(first)..].iter().map(|column| column.1 == Role::Own)
    }

    #[inline]
    pub fn has(&self, nodes: &[Node], node: u32) -> bool {
        self.node_at(column_of(&nodes[node as usize])) == Some(node)
    }

    /// Adds a node, unless its column has another.
    #[inline]
    fn add(&mut self, node: u32, at: IVec2, role: Role) {
        let index = self.index(at);
        if self.columns[index].0 == NONE {
            self.columns[index].0 = node;
            self.members.push(node);
            self.borrowed.extend((role != Role::Own).then_some(node));
        }
        if self.columns[index].0 == node {
            self.columns[index].1 = self.columns[index].1.max(role);
        }
        if role == Role::Own {
            debug_assert_eq!(self.columns[index].0, node, "a layer owns one node in a column");
            self.bounds = Some(self.bounds.unwrap_or(Bounds::EMPTY).with(at));
        }
    }

    /// Whether a node's ground lies neither over nor under any that the layer has.
    #[inline]
    fn has_room_for(&self, field: &Heightfield, node: u32) -> bool {
        let is_in_layer = |other: usize| self.has(&field.nodes, other as u32);
        self.node_at(column_of(&field.nodes[node as usize])).is_none_or(|other| other == node)
            && (field.marks[node as usize].0 < Marks::OVERLAPS
                || !field.overlapping(node as usize, self.storey_gap).any(is_in_layer))
    }

    /// Takes a whole region, if that nowhere overlaps itself.
    fn take_all(&mut self, field: &Heightfield, region: &[u32], tile: Bounds) -> bool {
        let (mut bounds, mut taken) = (Bounds::EMPTY, 0);
        for &node in region.iter() {
            if !self.has_room_for(field, node) {
                break;
            }
            let at = column_of(&field.nodes[node as usize]);
            let index = self.index(at);
            self.columns[index] = (node, if tile.contains(at) { Role::Own } else { Role::Near });
            if tile.contains(at) {
                bounds = bounds.with(at)
            } else {
                self.borrowed.push(node)
            }
            taken += 1;
        }
        self.members.extend(&region[..taken]);
        self.bounds = Some(bounds);
        taken == region.len()
    }

    fn clear(&mut self, nodes: &[Node]) {
        if 4 * self.members.len() > self.columns.len() {
            self.members.clear();
            self.columns.fill((NONE, Role::Far));
        }
        for node in self.members.drain(..) {
            let at = column_of(&nodes[node as usize]);
            self.columns[(at.y * self.width + at.x) as usize] = (NONE, Role::Far);
        }
        self.borrowed.clear();
        self.bounds = None;
    }
}

#[derive(Default)]
pub struct Layers {
    layer: Layer,
    /// For each node: `NONE` once a layer owns it, and until then the last layer that refused it.
    claims: Vec<u32>,
    /// For each node: the last patch that reached it.
    visits: Vec<u32>,
    /// Numbers both layers and patches.
    stamp: u32,
    /// The nodes of one block that are linked within it, and then those round them.
    patch: Vec<u32>,
    waiting: BinaryHeap<Reverse<(i32, u32)>>,
}

impl Layers {
    pub fn start_tile(&mut self, field: &Heightfield, metrics: &Metrics) {
        (self.layer.width, self.layer.storey_gap) = (metrics.width(), metrics.storey_gap);
        self.layer.columns.resize((metrics.width() * metrics.width()) as usize, (NONE, Role::Far));
        for marks in [&mut self.claims, &mut self.visits] {
            marks.clear();
            marks.resize(field.nodes.len(), 0);
        }
        self.stamp = 0;
    }

    /// Visits the layers of a region. Each of its nodes in the tile is owned by one of them.
    pub fn visit(&mut self, field: &Heightfield, region: &[u32], metrics: &Metrics, mut visit: impl FnMut(&Layer)) {
        let (nodes, tile) = (&field.nodes[..], Bounds::of_tile(metrics));
        let column = |node: u32| column_of(&nodes[node as usize]);
        let is_whole = self.layer.take_all(field, region, tile);
        if is_whole {
            visit(&self.layer);
        }
        self.layer.clear(nodes);
        if is_whole {
            return;
        }
        let mut left: Vec<u32> = region.iter().copied().filter(|&node| tile.contains(column(node))).collect();
        while let Some(&lowest) = left.iter().min_by_key(|&&node| order(nodes, node)) {
            self.grow(field, lowest, metrics);
            self.layer.members.sort_unstable();
            visit(&self.layer);
            self.layer.clear(nodes);
            left.retain(|&node| self.claims[node as usize] != NONE);
        }
    }

    /// Grows a layer patch by patch. Low ground comes first, so that a floor stays whole and the stair over it is cut.
    fn grow(&mut self, field: &Heightfield, seed: u32, metrics: &Metrics) {
        let nodes = &field.nodes[..];
        self.stamp += 1;
        let (number, tile) = (self.stamp, Bounds::of_tile(metrics));
        self.waiting.push(Reverse(order(nodes, seed)));
        while let Some(Reverse((_, start))) = self.waiting.pop() {
            if [NONE, number].contains(&self.claims[start as usize]) {
                continue;
            }
            let Some([owned, adjacent, near]) = self.fitting_patch(field, start, number, metrics) else { continue };
            let column = |node: u32| column_of(&nodes[node as usize]);
            self.patch[..owned].iter().for_each(|&node| self.claims[node as usize] = NONE);
            let role = |k: usize| [Role::Far, Role::Near, Role::Own][usize::from(k < near) + usize::from(k < owned)];
            self.patch.iter().enumerate().for_each(|(k, &node)| self.layer.add(node, column(node), role(k)));
            let next = self.patch[owned..adjacent].iter().filter(|&&node| self.claims[node as usize] != NONE);
            self.waiting.extend(next.filter(|&&node| tile.contains(column(node))).map(|&n| Reverse(order(nodes, n))));
        }
    }

    /// The largest patch round a node that does not overlap itself, unless the layer has no room for it.
    fn fitting_patch(&mut self, field: &Heightfield, start: u32, layer: u32, metrics: &Metrics) -> Option<[usize; 3]> {
        let mut ends = [0; 3];
        for side in BLOCKS {
            ends = self.find_patch(&field.nodes, start, side, metrics);
            let is_in_patch = |node: usize| self.visits[node] == self.stamp;
            let overlaps = |node: usize| {
                let at = column_of(&field.nodes[node]);
                (node + 1..field.in_column(at.x, at.y).end).any(is_in_patch)
                    || (field.marks[node].0 >= Marks::OVERLAPS
                        && field.overlapping(node, metrics.storey_gap).any(is_in_patch))
            };
            if !self.patch.iter().any(|&node| overlaps(node as usize)) {
                break;
            }
        }
        if self.patch.iter().all(|&node| self.layer.has_room_for(field, node)) {
            return Some(ends);
        }
        self.patch[..ends[0]].iter().for_each(|&node| self.claims[node as usize] = layer);
        None
    }

    /// Fills `patch`. Gives where the nodes that it would own end, and those within one link and two of them.
    fn find_patch(&mut self, nodes: &[Node], start: u32, side: i32, metrics: &Metrics) -> [usize; 3] {
        self.stamp += 1;
        let (tile, first) = (Bounds::of_tile(metrics), column_of(&nodes[start as usize]));
        let min = tile.min + (first - tile.min) / side * side;
        let block = Bounds { min, max: (min + side - 1).min(tile.max) };
        let bit = |at: IVec2| 1u64 << ((at.y - min.y) * side + at.x - min.x);
        let (claims, mut taken) = (&self.claims, bit(first));
        self.patch.clear();
        self.patch.push(start);
        self.visits[start as usize] = self.stamp;
        let mut is_own = |node: usize| {
            let at = column_of(&nodes[node]);
            let is_free = block.contains(at) && claims[node] != NONE && taken & bit(at) == 0;
            taken |= if is_free { bit(at) } else { 0 };
            is_free
        };
        let mut done = 0;
        while done < self.patch.len() {
            done = spread(nodes, &mut self.patch, done, (&mut self.visits, self.stamp), &mut is_own);
        }
        // This many links lead to both ends of every piece of an outline that can lie within a radius.
        let steps = (1.42 * metrics.radius / metrics.cell) as usize + 3;
        let (mut ends, mut done) = ([done; 3], 0);
        for step in 1..=steps {
            done = spread(nodes, &mut self.patch, done, (&mut self.visits, self.stamp), &mut |_| true);
            ends.iter_mut().skip(step).for_each(|end| *end = self.patch.len());
        }
        ends
    }
}

/// Appends the unvisited neighbours of the listed nodes from `first` on. Gives where they start.
#[inline]
fn spread(
    nodes: &[Node],
    list: &mut Vec<u32>,
    first: usize,
    (visits, stamp): (&mut [u32], u32),
    accept: &mut impl FnMut(usize) -> bool,
) -> usize {
    let end = list.len();
    for k in first..end {
        for other in nodes[list[k] as usize].links.iter().filter_map(|link| link.node()) {
            if visits[other] != stamp && accept(other) {
                visits[other] = stamp;
                list.push(other as u32);
            }
        }
    }
    end
}

/// By height, to the decimetre.
fn order(nodes: &[Node], node: u32) -> (i32, u32) {
    ((nodes[node as usize].y * 10.0) as i32, node)
}
