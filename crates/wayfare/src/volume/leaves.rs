//! Finding free leaves, and their neighbours. Nothing is stored for that, so no edit can leave it outdated.

use glam::{IVec3, Vec3};

use super::octree::Octree;
use super::tree::{Cube, View};
use crate::random::Random;

/// More than the levels of the largest volume.
const MAX_LEVELS: usize = 32;

/// The face through which one leaf leads to another.
#[derive(Clone, Copy)]
pub struct Face {
    pub axis: usize,
    pub is_upper: bool,
}

impl Octree {
    /// The cell of the volume that holds a point, or is nearest to it.
    pub(super) fn cell_at(&self, point: Vec3) -> IVec3 {
        self.frame.bounds.grown(-self.frame.margin).nearest(point).as_ivec3()
    }

    /// `None` if it is solid.
    pub fn leaf_at(&self, point: Vec3) -> Option<Cube> {
        let (cell, mut view, mut level) = (self.cell_at(point), self.root.view(), self.frame.root.level);
        while !view.is_leaf() {
            (view, level) = (view.child(Cube::child_at(cell, level)), level - 1);
        }
        view.is_free().then_some(Cube { min: cell >> level << level, level })
    }

    /// Visits the free leaves of the volume that share a face with a leaf.
    #[inline]
    pub fn neighbours(&self, leaf: Cube, mut visit: impl FnMut(Cube, Face)) {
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
            while level > leaf.level && !view.is_leaf() {
                (view, level) = (view.child(Cube::child_at(cell, level)), level - 1);
            }
            self.facing(view, Cube { min: cell >> level << level, level }, face, &mut visit);
        }
    }

    /// Visits the free leaves on that side of a cube by which `face` enters it.
    fn facing(&self, view: View, cube: Cube, face: Face, visit: &mut impl FnMut(Cube, Face)) {
        match view {
            View::Free if cube.span().overlaps(self.frame.bounds) => visit(cube, face),
            View::Free | View::Solid => {}
            _ => {
                for k in [[0, 2, 4, 6], [0, 1, 4, 5], [0, 1, 2, 3]][face.axis] {
                    let k = k | usize::from(!face.is_upper) << face.axis;
                    self.facing(view.child(k), cube.child(k), face, visit);
                }
            }
        }
    }

    /// Every free leaf of the volume, in the order of their ranks, until there are `most`.
    pub fn free_leaves(&self, most: usize) -> Vec<Cube> {
        let mut leaves = Vec::new();
        self.walk(Vec3::NEG_ONE, |cube, view| {
            let is_wanted = cube.span().overlaps(self.frame.bounds) && leaves.len() < most;
            leaves.extend((is_wanted && view.is_free()).then_some(cube));
            is_wanted
        });
        leaves
    }

    /// A point of the volume, each as likely as any other.
    pub fn any_point(&self, random: &mut Random) -> Vec3 {
        let bounds = self.frame.bounds;
        bounds.min + (bounds.max - bounds.min) * Vec3::from([(); 3].map(|()| random.unit() as f32))
    }
}
