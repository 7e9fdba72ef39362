//! The heightfield: where an agent can stand on a grid of columns, and exactly where it is stopped between them.
//!
//! 1. `soup` prepares the faces near the tile.
//! 2. `column` finds the *nodes*, which are the places to stand on each column.
//! 3. `binning` sorts the faces into `bins`. There is one for each *cell*, which is the square between four columns.
//! 4. `steep` rules out the nodes on cliffs.
//! 5. `links` joins neighbouring nodes. Where something may be in the way, `side_walk` cuts a `profile` through the
//!    level and sends a `walker` along it.
//!
//! `cracks` and `gratings` find the small gaps in the ground that need a floor to bridge them.

mod binned_face;
mod binning;
mod bins;
mod column;
mod cracks;
mod face;
mod gratings;
mod links;
mod open_shells;
mod profile;
mod quads;
mod relink;
mod scan;
mod side_walk;
mod soup;
mod steep;
mod walker;

use std::ops::Range;

use glam::{Vec2, Vec3};
use wide::i32x4;

use self::binning::FaceBinner;
use self::bins::FaceBins;
pub use self::bins::{CellFace, CellFaces, FaceTags};
use self::column::{ColumnGround, ColumnSampler};
pub use self::face::{FaceKind, LevelFace, edges_in, extent, is_floor, next_lanes};
pub use self::open_shells::RIM_CONTACT;
pub use self::profile::{Profile, ProfileLine};
use self::scan::GridLines;
pub use self::soup::{FaceSoup, InputTriangle, UNWALKABLE_DEPTH};
use super::metrics::BakeMetrics;
use crate::mesh::Barrier;

/// The four directions of links, counter-clockwise from +X.
pub const DIRECTIONS: [[i32; 2]; 4] = [[1, 0], [0, 1], [-1, 0], [0, -1]];

/// A place to stand in a column: ground with room above it, outside all solids.
#[derive(Clone, Copy, Debug)]
pub struct GroundNode {
    pub y: f32,
    /// The index in the soup of the face that the node stands on.
    pub face: u32,
    /// What lies in each of the `DIRECTIONS`.
    pub links: [NodeLink; 4],
    /// How far the node is above the foot of its steep face, in metres. It is 0 on a floor, and infinite on a cliff.
    pub climbed: f32,
    pub x: u16,
    pub z: u16,
}

impl GroundNode {
    /// A bit for each direction in which no node is linked.
    #[inline]
    pub fn missing_links(&self) -> u8 {
        let [a, b, c, d] = self.links;
        i32x4::from_array([a.0 as i32, b.0 as i32, c.0 as i32, d.0 as i32]).to_bitmask() as u8
    }
}

/// What lies in one direction from a node: another node, a crossing, or nothing that is known.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NodeLink(u32);

impl NodeLink {
    /// Nothing is known, as at the edge of the window.
    pub const NONE: Self = Self(u32::MAX);
    /// If this bit is set, the other bits are the index of a crossing.
    const BLOCKED: u32 = 1 << 31;

    pub fn to(node: usize) -> Self {
        debug_assert!(node < Self::BLOCKED as usize, "a node's index leaves the blocked bit free");
        Self(node as u32)
    }

    #[inline]
    pub fn node(self) -> Option<usize> {
        (self.0 < Self::BLOCKED).then_some(self.0 as usize)
    }
}

/// The point at which a barrier stops the walk from a node to the next column.
#[derive(Clone, Copy, Debug)]
pub struct BarrierCrossing {
    /// The point, at the height of the ground.
    pub at: Vec3,
    /// A unit vector along the barrier, in either sense; zero if it is not known.
    pub tangent: Vec2,
    /// The face whose border is the barrier.
    pub face: u32,
    /// Whether the barrier is a wall, and not a ledge.
    pub is_wall: bool,
}

/// What else is known of a node.
#[derive(Clone, Copy, Debug, Default)]
pub struct NodeFlags(pub u16);

impl NodeFlags {
    /// Level ground at the node's height may meet a wall, a ceiling or a floor's edge on the way along X. The next bit
    /// says the same of the way along Z, and the one after that of the cell between them.
    pub const OBSTRUCTED: u16 = 1;
    /// The same three bits as `OBSTRUCTED`, for ground that slopes up or down from the node.
    pub const OBSTRUCTED_ON_SLOPE: u16 = 1 << 3;
    /// The shift from the first of three such bits to the bit for the cell.
    pub const CELL: u16 = 2;
    /// The node stands on a face beyond the slope limit.
    pub const STEEP: u16 = 1 << 6;
    /// There is a step between the node and a neighbour.
    pub const STEPPED: u16 = 1 << 7;
    /// The node's ground passes over or under that of the next column along +X. The next three bits are for the other
    /// directions. These are the highest flags, so one comparison tests all four.
    pub const OVERLAPS: u16 = 1 << 8;

    #[inline]
    pub fn has(self, flags: u16) -> bool {
        self.0 & flags != 0
    }

    /// The directions in which the node overlaps other ground.
    #[inline]
    fn overlaps(self) -> impl Iterator<Item = [i32; 2]> {
        (0..4).filter(move |&direction| self.has(Self::OVERLAPS << direction)).map(|direction| DIRECTIONS[direction])
    }
}

#[derive(Default)]
pub struct Heightfield {
    pub soup: FaceSoup,
    pub bins: FaceBins,
    /// The nodes, sorted by row, then by column, then from the top down.
    pub nodes: Vec<GroundNode>,
    /// The flags of each node.
    pub flags: Vec<NodeFlags>,
    /// The nodes that lack a link or may have an obstacle in their cell, in order. Outlines start at these.
    pub border_nodes: Vec<u32>,
    steep_nodes: Vec<u32>,
    crossings: Vec<BarrierCrossing>,
    /// The ledges at which walks have stopped, although the floor goes on a little way beyond.
    narrow_gaps: Vec<Vec3>,
    /// Where each column's nodes start.
    starts: Vec<u32>,
    width: i32,
    lines: GridLines,
    columns: ColumnSampler,
    binner: FaceBinner,
    profile: Profile,
}

impl Heightfield {
    /// Finds the nodes in a new soup, and links them.
    pub fn sample(&mut self, metrics: &BakeMetrics) {
        self.lines.reset(metrics);
        self.find_and_bin(metrics);
        let first = self.soup.faces.len();
        self.find_cracks(metrics).into_iter().for_each(|corners| self.soup.add_floor(corners, metrics));
        if self.soup.faces[first..].iter().any(|floor| self.lacks_node(floor, metrics)) {
            self.find_and_bin(metrics);
        } else if first < self.soup.faces.len() {
            self.bin_thin_floors(first, metrics);
        }
        self.link(metrics);
    }

    /// Adds floors to the soup, and samples it again.
    pub fn sample_with(&mut self, floors: impl IntoIterator<Item = [Vec3; 4]>, metrics: &BakeMetrics) {
        floors.into_iter().for_each(|corners| self.soup.add_floor(corners, metrics));
        self.find_and_bin(metrics);
        self.link(metrics);
    }

    fn find_and_bin(&mut self, metrics: &BakeMetrics) {
        self.columns.fill(&self.soup, &self.lines, metrics);
        self.find_nodes(metrics);
        if self.columns.shells.needs_second_pass() {
            self.find_nodes(metrics);
        }
        self.bin(metrics);
    }

    fn link(&mut self, metrics: &BakeMetrics) {
        self.measure_steep_nodes(metrics);
        self.link_nodes(metrics);
    }

    fn reset(&mut self, metrics: &BakeMetrics) {
        self.width = metrics.width();
        self.nodes.clear();
        self.flags.clear();
        self.border_nodes.clear();
        self.steep_nodes.clear();
        self.crossings.clear();
        self.narrow_gaps.clear();
        self.starts.clear();
    }

    #[inline(never)]
    fn find_nodes(&mut self, metrics: &BakeMetrics) {
        self.reset(metrics);
        let width = self.lines.width();
        for z in 0..width {
            let mut x = 0;
            while x < width {
                let first = self.nodes.len();
                self.starts.push(first as u32);
                self.add_nodes_of_column(x, z, metrics);
                let count = self.columns.count_alike(z * width + x..(z + 1) * width);
                if count > 1 {
                    self.repeat_nodes(first, count - 1);
                }
                x += count;
            }
        }
        self.starts.push(self.nodes.len() as u32);
        self.flags.resize(self.nodes.len(), NodeFlags::default());
        self.steep_nodes.iter().for_each(|&node| self.flags[node as usize].0 = NodeFlags::STEEP);
    }

    #[inline(always)]
    fn add_nodes_of_column(&mut self, x: usize, z: usize, metrics: &BakeMetrics) {
        let Self { soup, nodes, steep_nodes, columns, lines, .. } = self;
        let (column, at) = (z * lines.width() + x, Vec2::new(lines.x[x], lines.z[z]));
        columns.visit_ground(soup, column, at, metrics, |ColumnGround { y, face, is_floor, is_supported }| {
            if !is_floor {
                if !is_supported && steep::falls_away(&soup.faces[face as usize], at, metrics) {
                    return;
                }
                steep_nodes.push(nodes.len() as u32);
            }
            nodes.push(GroundNode { y, face, links: [NodeLink::NONE; 4], climbed: 0.0, x: x as u16, z: z as u16 });
        });
    }

    /// Gives the next `count` columns the nodes of the last one, which start at `first`.
    #[inline(always)]
    fn repeat_nodes(&mut self, first: usize, count: usize) {
        debug_assert!(self.steep_nodes.last().is_none_or(|&node| (node as usize) < first), "shared hits are level");
        let (end, storeys) = (self.nodes.len(), self.nodes.len() - first);
        self.starts.extend((0..count).map(|k| (end + k * storeys) as u32));
        if let [node] = self.nodes[first..] {
            return self.nodes.extend((1..count as u16 + 1).map(|k| GroundNode { x: node.x + k, ..node }));
        }
        for index in first..first + count * storeys {
            let node = self.nodes[index];
            self.nodes.push(GroundNode { x: node.x + 1, ..node });
        }
    }

    /// Takes nodes from an earlier bake, sorted as `nodes` is, each with whether it is near a step. Links those that no
    /// barrier separates.
    pub fn adopt(
        &mut self,
        nodes: impl Iterator<Item = (GroundNode, bool)>,
        barriers: &[Barrier],
        metrics: &BakeMetrics,
    ) {
        self.reset(metrics);
        self.lines.reset(metrics);
        for (node, is_stepped) in nodes {
            let column = usize::from(node.z) * self.width as usize + usize::from(node.x);
            debug_assert!(column + 1 >= self.starts.len(), "nodes come in the order of their columns");
            self.starts.resize(column + 1, self.nodes.len() as u32);
            self.nodes.push(node);
            self.flags.push(NodeFlags(if is_stepped { NodeFlags::STEPPED } else { 0 }));
        }
        self.starts.resize((self.width * self.width + 1) as usize, self.nodes.len() as u32);
        self.bin(metrics);
        self.relink(barriers, metrics);
    }

    /// The nodes of a column; none beyond the window.
    #[inline]
    pub fn in_column(&self, x: i32, z: i32) -> Range<usize> {
        if x as u32 >= self.width as u32 || z as u32 >= self.width as u32 {
            return 0..0;
        }
        let column = (z * self.width + x) as usize;
        self.starts[column] as usize..self.starts[column + 1] as usize
    }

    /// The nodes of other columns whose ground a node's own may pass over or under.
    #[inline]
    pub fn overlapping(&self, index: usize, storey_gap: f32) -> impl Iterator<Item = usize> {
        let node = &self.nodes[index];
        let column = move |[dx, dz]: [i32; 2]| self.in_column(i32::from(node.x) + dx, i32::from(node.z) + dz);
        self.flags[index]
            .overlaps()
            .flat_map(column)
            .filter(move |&other| (self.nodes[other].y - node.y).abs() > storey_gap)
    }

    #[inline]
    pub fn crossing(&self, link: NodeLink) -> Option<&BarrierCrossing> {
        self.crossings.get((link.0 ^ NodeLink::BLOCKED) as usize)
    }
}
