//! Links each node to those that a walker reaches from it, and finds where the walker is stopped otherwise.

use glam::Vec2;

use super::profile::Line;
use super::triangle::Facing;
use super::walker::{Stop, Walker};
use super::{Crossing, DIRECTIONS, Heightfield, Link, Node};
use crate::bake::metrics::Metrics;
use crate::geometry::{greater, lesser, lift};

/// Across a higher step than this, in metres, a surface lists its facets so that heights are exact.
const NOTABLE_STEP: f32 = 0.04;

impl Heightfield {
    pub(super) fn link_nodes(&mut self, metrics: &Metrics) {
        self.is_stepped.clear();
        self.is_stepped.resize(self.nodes.len(), false);
        for index in 0..self.nodes.len() {
            // The nodes before this one have made their links to it, so the links backwards that are missing are blocked.
            for direction in 0..4 {
                if self.nodes[index].links[direction] == Link::NONE {
                    self.link(index, direction, metrics);
                }
            }
        }
    }

    #[inline(always)]
    fn link(&mut self, index: usize, direction: usize, metrics: &Metrics) {
        let (node, [east, south]) = (&self.nodes[index], DIRECTIONS[direction]);
        let (x, z) = (i32::from(node.x), i32::from(node.z));
        if (x + east) as u32 >= self.width as u32 || (z + south) as u32 >= self.width as u32 {
            return;
        }
        if direction < 2
            && let Some(other) = self.nearest(x + east, z + south, node.y, metrics.cell * metrics.gradient)
            && self.is_plain(node, &self.nodes[other])
            && self.nodes[other].links[direction + 2] == Link::NONE
        {
            return self.join(index, direction, other);
        }
        self.link_by_walking(index, direction, metrics);
    }

    /// Whether two neighbours lie on one unbroken floor with nothing in the way. The first has the lower column.
    #[inline]
    fn is_plain(&self, a: &Node, b: &Node) -> bool {
        let is_floor = |node: &Node| self.soup.triangles[node.triangle as usize].is_floor();
        !self.is_busy(a.x.into(), a.z.into(), [lesser(a.y, b.y), greater(a.y, b.y)]) && is_floor(a) && is_floor(b)
    }

    /// The first node of a column within `reach` of a height.
    #[inline]
    fn nearest(&self, x: i32, z: i32, y: f32, reach: f32) -> Option<usize> {
        let column = self.in_column(x, z);
        let nodes = &self.nodes[column.clone()];
        let first = if nodes.len() > 4 { nodes.partition_point(|node| node.y > y + reach) } else { 0 };
        (first..nodes.len()).find(|&k| nodes[k].y <= y + reach).filter(|&k| nodes[k].y >= y - reach).map(|k| column.start + k)
    }

    #[inline]
    fn join(&mut self, from: usize, direction: usize, to: usize) {
        self.nodes[from].links[direction] = Link::to(to);
        self.nodes[to].links[direction ^ 2] = Link::to(from);
    }

    fn link_by_walking(&mut self, index: usize, direction: usize, metrics: &Metrics) {
        let (node, [east, south]) = (self.nodes[index], DIRECTIONS[direction]);
        let (x, z) = (i32::from(node.x), i32::from(node.z));
        let line =
            Line { start: metrics.column(x, z), direction: Vec2::new(east as f32, south as f32), length: metrics.cell };
        let reach = metrics.climb * (1.0 + metrics.cell / metrics.foothold) + metrics.cell * metrics.gradient;
        let (listed, heights) =
            (self.soup.in_cell(x + east.min(0), z + south.min(0)), [node.y - reach, node.y + reach + metrics.height]);
        self.pieces.clear();
        line.cut(&self.soup.triangles, listed, heights, metrics.padding, &mut self.pieces);
        let crossing = match self.walk(&node, [x + east, z + south], metrics) {
            Ok((other, step)) => match self.nodes[other].links[direction ^ 2] {
                Link::NONE if direction < 2 => {
                    self.is_stepped[index] |= step > NOTABLE_STEP;
                    self.is_stepped[other] |= step > NOTABLE_STEP;
                    return self.join(index, direction, other);
                }
                // A way is open only if it is so in both directions.
                back => self.crossing(back).copied().unwrap_or(Crossing {
                    at: lift(line.point(line.length / 2.0), node.y),
                    tangent: Vec2::ZERO,
                    is_wall: false,
                }),
            },
            Err(Stop { at, y, triangle, is_wall }) => {
                let (at, tangent) = self.soup.triangles[triangle as usize].border_at(line.point(at));
                Crossing { at: lift(at, y), tangent, is_wall }
            }
        };
        self.nodes[index].links[direction] = Link(Link::BLOCKED | self.crossings.len() as u32);
        self.crossings.push(crossing);
    }

    /// Walks the profile in hand to the next column. Gives the node there, and the largest step on the way.
    #[inline]
    fn walk(&self, from: &Node, [x, z]: [i32; 2], metrics: &Metrics) -> Result<(usize, f32), Stop> {
        let facing = if self.soup.triangles[from.triangle as usize].is_floor() { Facing::Floor } else { Facing::Steep };
        let mut walker = Walker::new(&self.pieces, metrics.cell, (from.triangle, facing, from.y), from.climbed, metrics);
        while !walker.has_arrived() {
            walker.advance()?;
        }
        let found = self.nearest(x, z, walker.y, metrics.climb + metrics.padding * metrics.gradient);
        // A node on a steep face lies above a foot, which must be within a step of the last foothold.
        let is_reached = |&other: &usize| walker.climbed - self.nodes[other].climbed >= -metrics.climb;
        found.filter(is_reached).map(|other| (other, walker.largest_step)).ok_or_else(|| walker.refusal())
    }

    /// Links nodes without the level's walls. A link that is wrong crosses a barrier, which erodes both of its ends.
    pub(super) fn link_by_height(&mut self, stride: f32) {
        for index in 0..self.nodes.len() {
            let Node { x, z, y, .. } = self.nodes[index];
            for (direction, [east, south]) in DIRECTIONS.into_iter().enumerate().take(2) {
                if let Some(other) = self.nearest(i32::from(x) + east, i32::from(z) + south, y, stride)
                    && self.nodes[other].links[direction + 2] == Link::NONE
                {
                    self.join(index, direction, other);
                }
            }
        }
    }
}
