//! The nodes of a flight search, and where a node's successors are placed.

use glam::{BVec3A, Vec3, Vec3A};

use super::space::SearchSpace;
use crate::flight::volume::{Cube, CubeFace};

/// A point in a cube that the search has reached.
#[derive(Clone, Copy, Debug)]
pub struct FlightNode {
    pub at: Vec3,
    /// The point at which the way from the parent bends.
    pub via: Vec3,
    pub cube: Cube,
    pub parent: u32,
    /// The cost from the start of the search.
    pub cost: f32,
    /// Whether the flier is wholly inside the cube at this point.
    pub is_inside: bool,
    pub edge: EdgeState,
}

/// What is known of the way from a node's parent. It decides what is done when the node leaves the queue.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum EdgeState {
    Untested,
    Clear,
    Blocked,
    /// The way is clear, and the node has been expanded except for the faces that look away from the goal.
    PartlyExpanded,
}

/// A node that is being expanded, with what its successors have in common in SIMD form.
pub struct Expansion {
    pub index: u32,
    pub node: FlightNode,
    at: Vec3A,
    goal: Vec3A,
    /// The lowest and highest corner of the node's cube.
    corners: [Vec3A; 2],
    /// The lowest and highest corner of the volume's box.
    bounds: [Vec3A; 2],
}

impl Expansion {
    pub fn new(space: SearchSpace, index: u32, node: FlightNode, goal: Vec3) -> Self {
        let [corners, bounds] =
            [node.cube.aabb(), space.tree.frame.bounds].map(|aabb| [aabb.min.into(), aabb.max.into()]);
        Self { index, node, at: node.at.into(), goal: goal.into(), corners, bounds }
    }

    /// The corners of a cube, if it reaches into the volume's box.
    #[inline]
    pub fn corners_of(&self, cube: Cube) -> Option<[Vec3A; 2]> {
        let min = cube.min.as_vec3a();
        let max = min + cube.side() as f32;
        (min.cmplt(self.bounds[1]) & max.cmpgt(self.bounds[0])).all().then_some([min, max])
    }

    /// Places a node in a neighbouring cube, about where the shortest way to the goal through the shared face enters
    /// it.
    #[inline(always)]
    pub fn successor(&self, space: SearchSpace, cube: Cube, corners: [Vec3A; 2], face: CubeFace) -> FlightNode {
        const AXES: [BVec3A; 3] =
            [BVec3A::new(true, false, false), BVec3A::new(false, true, false), BVec3A::new(false, false, true)];
        let (axis, plane) = (usize::from(face.axis) % 3, self.corners[usize::from(face.is_upper)]);
        let [before, after] = [self.at, self.goal].map(|point| (point - plane).abs());
        let share = (before / (before + after + 1e-6)).to_array()[axis];
        let aim = Vec3A::select(AXES[axis], plane, self.at + (self.goal - self.at) * share);
        // Which cube is smaller cannot be predicted, so an index chooses instead of a branch.
        let (both, smaller) = ([self.corners, corners], usize::from(cube.level < self.node.cube.level));
        let (first, fits_smaller) = self.fit(aim, both[smaller], space.radii.placed);
        let (second, fits_larger) = self.fit(first, both[1 - smaller], space.radii.placed);
        let (via, at, is_inside) =
            ([first, second][smaller], [second, first][smaller], [fits_larger, fits_smaller][smaller]);
        let edge =
            if self.node.is_inside & fits_smaller & fits_larger { EdgeState::Clear } else { EdgeState::Untested };
        let (at, via) = (at.into(), via.into());
        FlightNode {
            at,
            via,
            cube,
            parent: self.index,
            cost: self.node.cost + space.cost(self.node.at, at),
            is_inside,
            edge,
        }
    }

    /// As [`Octree::fit`](crate::flight::volume::Octree::fit). Every value is over zero, so SIMD gives the same bits.
    #[inline(always)]
    fn fit(&self, point: Vec3A, [min, max]: [Vec3A; 2], radius: f32) -> (Vec3A, bool) {
        let (half, radius) = ((max - min) * 0.5, Vec3A::splat(radius));
        let fitted = point.max(min + half.min(radius)).min(max - half.min(radius));
        let kept = fitted.max(self.bounds[0]).min(self.bounds[1]);
        (kept, (radius.cmple(half) & kept.cmpeq(fitted)).all())
    }
}
