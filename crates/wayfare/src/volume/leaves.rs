//! Finding free leaves, and their neighbours. Nothing is stored for that, so no edit can leave it outdated.

use glam::{IVec3, Vec3};

use super::octree::Octree;
use super::span::Span;
use super::tree::{Cube, View};
use crate::random::Random;

/// More than the levels of the largest volume.
const MAX_LEVELS: usize = 20;

/// The face through which one leaf leads to another.
#[derive(Clone, Copy)]
pub struct Face {
    pub axis: usize,
    pub is_upper: bool,
}

impl Face {
    /// A thin box just beyond this face of a cube.
    pub fn beyond(self, cube: Cube) -> Span {
        let mut span = cube.span();
        let start = if self.is_upper { span.max[self.axis] } else { span.min[self.axis] - 1.0 };
        (span.min[self.axis], span.max[self.axis]) = (start, start + 1.0);
        span
    }
}

impl Octree {
    /// The cell of the volume that holds a point, or is nearest to it.
    pub fn cell_at(&self, point: Vec3) -> IVec3 {
        self.frame.bounds.grown(-self.frame.margin).nearest(point).as_ivec3()
    }

    /// `None` if it is solid.
    pub fn leaf_at(&self, point: Vec3) -> Option<Cube> {
        self.cube_at(point, 0)
    }

    /// The same, where a cube of level `floor` counts as a free leaf unless all of it is solid.
    pub fn cube_at(&self, point: Vec3, floor: u32) -> Option<Cube> {
        let (cell, mut view, mut level) = (self.cell_at(point), self.root.view(), self.frame.root.level);
        while !view.is_leaf() && level > floor {
            (view, level) = (view.child(Cube::child_at(cell, level)), level - 1);
        }
        (!matches!(view, View::Solid)).then_some(Cube { min: cell >> level << level, level })
    }

    /// Visits those of such leaves that share a face with one. For a part of a leaf, it also visits the larger parts that
    /// hold both sides of a face.
    #[inline]
    pub fn neighbours(&self, leaf: Cube, floor: u32, mut visit: impl FnMut(Cube, Face)) {
        let (mut above, top) = ([View::Free; MAX_LEVELS], self.frame.root.level);
        above[top as usize] = self.root.view();
        for level in (leaf.level + 2..=top).rev() {
            above[level as usize - 1] = above[level as usize].child(Cube::child_at(leaf.min, level));
        }
        for face in (0..6).map(|k| Face { axis: k / 2, is_upper: k % 2 == 1 }) {
            let cell = leaf.min + IVec3::AXES[face.axis] * if face.is_upper { leaf.side() } else { -leaf.side() };
            // The highest bit that differs gives the lowest cube that holds both.
            let mut level = u32::BITS - (cell[face.axis] ^ leaf.min[face.axis]).leading_zeros();
            if level > top {
                continue;
            }
            let mut view = above[level as usize];
            while level > leaf.level.max(floor) && !view.is_leaf() {
                (view, level) = (view.child(Cube::child_at(cell, level)), level - 1);
            }
            self.facing(view, Cube { min: cell >> level << level, level }, (face, floor), &mut visit);
        }
    }

    /// Visits the leaves on that side of a cube by which `face` enters it.
    fn facing(&self, view: View, cube: Cube, (face, floor): (Face, u32), visit: &mut impl FnMut(Cube, Face)) {
        match view {
            View::Solid => {}
            _ if !view.is_free() && cube.level > floor => {
                for k in [[0, 2, 4, 6], [0, 1, 4, 5], [0, 1, 2, 3]][face.axis] {
                    let k = k | usize::from(!face.is_upper) << face.axis;
                    self.facing(view.child(k), cube.child(k), (face, floor), visit);
                }
            }
            _ if cube.span().overlaps(self.frame.bounds) => visit(cube, face),
            _ => {}
        }
    }

    /// A point of the volume, each as likely as any other.
    pub fn any_point(&self, random: &mut Random) -> Vec3 {
        let bounds = self.frame.bounds;
        bounds.min + (bounds.max - bounds.min) * Vec3::from([(); 3].map(|()| random.unit() as f32))
    }
}
