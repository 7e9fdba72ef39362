//! A bounding volume hierarchy over triangles, with four children to a node, and the walk of a line through it.
//!
//! The test against boxes errs only towards entering them. So what a line hits depends on the triangles alone, and not on
//! the shape of the tree.

use std::ops::ControlFlow;

use glam::Vec3;
use wide::f32x4;

use super::segment::Segment;

/// No node lies deeper than this below the root.
pub const MAX_DEPTH: usize = 32;

/// The fraction at which a line leaves a box is multiplied by this, which outweighs the rounding of both fractions.
const ROUNDING: f32 = 1.0 + 1e-6;

pub struct Triangle {
    pub corners: [Vec3; 3],
    /// The number of the body that it belongs to.
    pub body: u32,
}

pub struct Tree {
    /// The root comes first.
    pub nodes: Vec<Node>,
    pub triangles: Vec<Triangle>,
}

/// A node fills two cache lines.
#[derive(Clone)]
#[repr(align(64))]
pub struct Node {
    /// The children's lowest and highest coordinates along each axis. A missing child's box is inside out.
    pub bounds: [[f32x4; 2]; 3],
    pub children: [Child; 4],
}

/// A run of `count` triangles from the one at `index`, or if `count` is 0 the node at `index`.
#[derive(Clone, Copy, Default)]
pub struct Child {
    pub index: u32,
    pub count: u32,
}

impl Node {
    /// Returns a bit for each child that a line enters before the fraction `limit`, and the fraction at which it does.
    #[inline]
    fn entered(&self, line: &Segment, limit: f32) -> (u32, [f32; 4]) {
        let (mut enters, mut leaves) = (f32x4::ZERO, f32x4::splat(limit));
        for (axis, sides) in self.bounds.iter().enumerate() {
            let (from, inverse) = (line.from[axis], line.inverse[axis]);
            let near = usize::from(inverse < 0.0);
            enters = enters.fast_max((sides[near] - from) * inverse);
            leaves = leaves.fast_min((sides[1 - near] - from) * inverse);
        }
        (enters.simd_le(leaves * ROUNDING).to_bitmask(), enters.to_array())
    }
}

impl Tree {
    /// Visits the triangles that a line hits, about the nearest first, each with the fraction of the line before it.
    /// `visit` may end the walk, or return a fraction past which no hit is wanted. `limit` is the first such fraction.
    #[inline]
    pub fn walk(
        &self,
        line: &Segment,
        mut limit: f64,
        mut visit: impl FnMut(&Triangle, f64) -> ControlFlow<(), f64>,
    ) -> ControlFlow<()> {
        // A node takes one entry off the stack and puts at most four on it.
        let (mut stack, mut height) = ([(0.0f32, Child::default()); 3 * MAX_DEPTH + 4], 1);
        while height > 0 {
            height -= 1;
            let (enters, Child { index, count }) = stack[height];
            if enters > limit as f32 * ROUNDING {
                continue;
            }
            if count > 0 {
                for triangle in &self.triangles[index as usize..][..count as usize] {
                    if let Some(fraction) = line.hit(&triangle.corners) {
                        limit = visit(triangle, fraction)?;
                    }
                }
                continue;
            }
            let (node, base) = (&self.nodes[index as usize], height);
            let (mut lanes, enters) = node.entered(line, limit as f32);
            while lanes != 0 {
                let lane = lanes.trailing_zeros() as usize & 3;
                lanes &= lanes - 1;
                // An insertion sort leaves the nearest child on top.
                let mut slot = height;
                while slot > base && stack[slot - 1].0 < enters[lane] {
                    stack[slot] = stack[slot - 1];
                    slot -= 1;
                }
                stack[slot] = (enters[lane], node.children[lane]);
                height += 1;
            }
        }
        ControlFlow::Continue(())
    }
}
