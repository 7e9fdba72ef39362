//! Where an agent can stand on a grid of vertical lines, and where exactly it is stopped between them.

mod column;
mod links;
mod profile;
mod soup;
mod steep;
mod triangle;
mod walker;

use std::ops::Range;

use glam::{Vec2, Vec3};

use self::column::Column;
pub use self::profile::{Line, Piece};
pub use self::soup::Soup;
pub use self::triangle::{Facing, Triangle, is_floor};
use super::metrics::Metrics;
use crate::geometry::{greater, lesser};

/// The four directions of links, counter-clockwise from +X.
pub const DIRECTIONS: [[i32; 2]; 4] = [[1, 0], [0, 1], [-1, 0], [0, -1]];

/// A place to stand in a column: ground with room above it, outside all solids.
#[derive(Clone, Copy, Debug)]
pub struct Node {
    pub y: f32,
    pub triangle: u32,
    pub links: [Link; 4],
    /// How far a steep face has raised it above the face's foot; 0 on a floor.
    pub climbed: f32,
    pub x: u16,
    pub z: u16,
}

/// What lies in one direction from a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Link(u32);

impl Link {
    /// Nothing is known: the window ends here.
    pub const NONE: Self = Self(u32::MAX);
    const BLOCKED: u32 = 1 << 31;

    pub fn to(node: usize) -> Self {
        Self(node as u32)
    }

    #[inline]
    pub fn node(self) -> Option<usize> {
        (self.0 < Self::BLOCKED).then_some(self.0 as usize)
    }
}

/// Where the way from a node towards the next column ends.
#[derive(Clone, Copy, Debug)]
pub struct Crossing {
    /// On the ground.
    pub at: Vec3,
    /// A unit vector along the barrier, in either sense; zero if it is not known.
    pub tangent: Vec2,
    pub is_wall: bool,
}

#[derive(Default)]
pub struct Heightfield {
    pub soup: Soup,
    /// In the order of rows, then columns, then falling height.
    pub nodes: Vec<Node>,
    /// For each node: whether there is a step between it and a neighbour.
    pub is_stepped: Vec<bool>,
    crossings: Vec<Crossing>,
    /// Where each column's nodes start, and its cell's busy heights.
    starts: Vec<[u32; 2]>,
    /// The heights at which ground in a cell may meet a wall, a ceiling or the edge of a floor.
    busy: Vec<[f32; 2]>,
    width: i32,
    column: Column,
    pieces: Vec<Piece>,
}

impl Heightfield {
    /// Finds the nodes in the soup, and links them.
    pub fn sample(&mut self, metrics: &Metrics) {
        self.soup.bin(metrics);
        self.column.start_tile(self.soup.rims.len());
        self.find_nodes(metrics);
        if self.column.must_repeat() {
            self.find_nodes(metrics);
        }
        self.link_nodes(metrics);
    }

    fn reset(&mut self, metrics: &Metrics) {
        self.width = metrics.width();
        self.nodes.clear();
        self.crossings.clear();
        self.starts.clear();
        self.busy.clear();
    }

    fn find_nodes(&mut self, metrics: &Metrics) {
        self.reset(metrics);
        for z in 0..self.width {
            for x in 0..self.width {
                self.starts.push([self.nodes.len() as u32, self.busy.len() as u32]);
                if !self.soup.in_cell(x, z).is_empty() {
                    self.add_column(x, z, metrics);
                }
            }
        }
        self.starts.push([self.nodes.len() as u32, self.busy.len() as u32]);
    }

    #[inline]
    fn add_column(&mut self, x: i32, z: i32, metrics: &Metrics) {
        let (at, half, first_busy) = (metrics.column(x, z), metrics.cell / 2.0, self.busy.len());
        self.column.clear();
        for &index in self.soup.in_cell(x, z) {
            let triangle = &self.soup.triangles[index as usize];
            self.column.add(triangle, index, at, metrics.padding);
            if triangle.is_floor() && triangle.open_edges_near(at + half, 1.42 * half + metrics.padding) == 0 {
                continue;
            }
            let [low, high] = triangle.heights_near(at + half, half + metrics.padding);
            let range = [low - metrics.height, high + if triangle.is_floor() { metrics.climb } else { -metrics.climb }];
            match self.busy[first_busy..].last_mut() {
                Some(last) if range[0] <= last[1] && last[0] <= range[1] => {
                    *last = [lesser(last[0], range[0]), greater(last[1], range[1])];
                }
                _ => self.busy.push(range),
            }
        }
        let Self { soup, nodes, pieces, column, .. } = self;
        column.visit_ground(soup, at, metrics, |y, triangle, is_floor| {
            let climbed = if is_floor { Some(0.0) } else { steep::above_foot(soup, triangle, at, y, metrics, pieces) };
            if let Some(climbed) = climbed {
                nodes.push(Node { y, triangle, links: [Link::NONE; 4], climbed, x: x as u16, z: z as u16 });
            }
        });
    }

    /// Takes nodes that were found before, in order, and links those that may be a stride apart.
    pub fn adopt(&mut self, nodes: impl Iterator<Item = (Node, bool)>, metrics: &Metrics) {
        self.reset(metrics);
        self.is_stepped.clear();
        for (node, is_stepped) in nodes {
            let column = usize::from(node.z) * self.width as usize + usize::from(node.x);
            self.starts.resize(column + 1, [self.nodes.len() as u32, 0]);
            self.nodes.push(node);
            self.is_stepped.push(is_stepped);
        }
        self.starts.resize((self.width * self.width + 1) as usize, [self.nodes.len() as u32, 0]);
        self.link_by_height(metrics.stride());
    }

    /// The nodes of a column; none beyond the window.
    #[inline]
    pub fn in_column(&self, x: i32, z: i32) -> Range<usize> {
        if x as u32 >= self.width as u32 || z as u32 >= self.width as u32 {
            return 0..0;
        }
        let column = (z * self.width + x) as usize;
        self.starts[column][0] as usize..self.starts[column + 1][0] as usize
    }

    /// Whether floor between two heights in a cell may meet anything but more floor that is joined to it.
    #[inline]
    pub fn is_busy(&self, x: i32, z: i32, [low, high]: [f32; 2]) -> bool {
        let cell = (z * self.width + x) as usize;
        let ranges = &self.busy[self.starts[cell][1] as usize..self.starts[cell + 1][1] as usize];
        ranges.iter().any(|range| (range[0] <= high) & (low <= range[1]))
    }

    #[inline]
    pub fn crossing(&self, link: Link) -> Option<&Crossing> {
        self.crossings.get((link.0 ^ Link::BLOCKED) as usize)
    }
}
