//! Drops the free space that cannot be reached from chosen points, by making it solid in `base`.
//!
//! Space is connected if its free cells share faces, so a way counts even if only the smallest flier fits through it.
//! The level's own cells are kept in `unfiltered`, from which space comes back when an edit opens a way to it.

use std::sync::Arc;

use glam::{IVec3, Vec3};

use super::aabb::Aabb;
use super::components::{PieceLabeller, PieceNode};
use super::node::{Cube, NodeView, OctreeNode};
use super::octree::Octree;
use super::snap::SUNK;
use crate::math::geometry::{Bounds, greater};
use crate::query::DEFAULT_SNAP;
use crate::tasks::{Progress, Workers};

impl Octree {
    /// The cells that the level alone fills, with no space dropped.
    pub(super) fn level_cells(&self) -> &OctreeNode {
        self.unfiltered.as_ref().unwrap_or(&self.base)
    }

    /// Drops the space that none of the points reaches, or with no points brings all space back. Returns whether each
    /// point has air. The caller must then [`refill`](Self::refill) the whole [`extent`](Self::extent).
    pub fn keep_reachable_from(&mut self, points: &[Vec3]) -> Vec<bool> {
        let (level, seeds) = (self.level_cells().clone(), self.seeds(points));
        (self.base, self.unfiltered) = match points {
            [] => (level, None),
            _ => (self.without_unreached(&level, &seeds, &OctreeNode::Solid), Some(level)),
        };
        seeds.iter().map(|cells| !cells.is_empty()).collect()
    }

    /// A box round all cells, in metres.
    pub fn extent(&self) -> Bounds {
        self.frame.aabb_to_metres(self.frame.root.aabb())
    }

    /// Whether a point, in metres, is in free space that has been dropped.
    pub fn is_dropped(&self, point: Vec3) -> bool {
        let cell = self.cell_at(self.frame.to_cells(point));
        let is_free = |node: &OctreeNode| {
            let levels = (1..=self.frame.root.level).rev();
            levels.fold(node.view(), |view, level| view.child(Cube::child_at(cell, level))).is_free()
        };
        is_free(self.level_cells()) && !is_free(&self.base)
    }

    /// Takes the level's cells after an edit within the boxes `dirty`. Space that was kept stays so, and so does all
    /// that is now joined to it or to a point. Returns a box in metres round what came back outside those boxes.
    pub(super) fn set_level_cells(
        &mut self,
        level: OctreeNode,
        dirty: &[Aabb],
        points: &[Vec3],
        workers: Workers,
        progress: &Progress,
    ) -> Option<Bounds> {
        let Some(old_level) = self.unfiltered.as_mut().map(|old| std::mem::replace(old, level.clone())) else {
            self.base = level;
            return None;
        };
        if old_level.is_within(&level) {
            // An edit that frees no cell joins nothing, which saves labelling the whole volume.
            self.base = self.base.union(&level.changes_from(&old_level));
            return None;
        }
        let base = self.without_unreached(&level, &self.seeds(points), &self.base);
        let mut corners = Vec::new();
        self.base.each_difference(&base, self.frame.root, &mut |cube| {
            let Aabb { min, max } = cube.aabb();
            if !dirty.iter().any(|dirty| dirty.holds(min) && dirty.holds(max)) {
                corners.extend([min, max]);
            }
        });
        self.base = base;
        let changed = (!corners.is_empty()).then(|| Aabb::around(corners))?;
        self.fill(&[self.frame.bricks_round(changed)], workers, progress);
        Some(self.frame.aabb_to_metres(changed))
    }

    /// The cells in which fliers that start at each point would be, if there were no items and nothing were dropped.
    fn seeds(&self, points: &[Vec3]) -> Vec<Vec<IVec3>> {
        let (frame, root) = (&self.frame, self.level_cells().clone());
        let bare = Self { root, items: Arc::default(), variants: Default::default(), ..self.clone() };
        let reach = greater(DEFAULT_SNAP, 2.0 * frame.settings.cell) / frame.unit;
        // The smallest flier may land in a nook of a few cells, and the largest may have no room at all.
        let radii = [0.0, frame.settings.max_radius].map(|radius| radius / frame.unit + 4.0 * frame.margin);
        let cells_of = |&point: &Vec3| {
            let at = frame.to_cells(self.lifted(point));
            // Ground below the box counts for the air above it too.
            let at = at.with_y(greater(at.y, frame.bounds.min.y));
            radii.iter().filter_map(|&radius| bare.snap(at, radius, reach)).map(|at| bare.cell_at(at)).collect()
        };
        points.iter().map(cells_of).collect()
    }

    /// Moves a point up onto the ground that it has sunk into, if any. The space under a sheet of terrain is free too.
    fn lifted(&self, point: Vec3) -> Vec3 {
        let mut rise = 0.0;
        self.surfaces.each_crossing([point, point + Vec3::Y * SUNK], |crossing, _| {
            rise = greater(rise, if crossing.is_from_front { 0.0 } else { crossing.fraction * SUNK });
        });
        point + Vec3::Y * rise
    }

    /// Fills each component of `level` that has no seed, and no cell that is free in `kept`.
    fn without_unreached(&self, level: &OctreeNode, seeds: &[Vec<IVec3>], kept: &OctreeNode) -> OctreeNode {
        let (mut pieces, root) = PieceLabeller::new(level, &self.frame);
        let (labels, count) = pieces.take_labels();
        let mut components = Components { pieces, labels, is_reached: vec![false; count] };
        for &cell in seeds.iter().flatten() {
            if let Some(piece) = components.pieces.piece_of(root, self.frame.root, cell) {
                components.is_reached[components.labels[piece as usize] as usize] = true;
            }
        }
        components.mark_kept(root, self.frame.root, kept.view());
        components.fill_unreached(root, level)
    }
}

/// The connected components of the level's free space, and which of them are reached.
struct Components {
    pieces: PieceLabeller,
    /// The component of each piece.
    labels: Vec<u32>,
    is_reached: Vec<bool>,
}

impl Components {
    /// Marks the components that share free space with `kept`, which is the same cube of another tree.
    fn mark_kept(&mut self, part: PieceNode, cube: Cube, kept: NodeView) {
        match part {
            _ if matches!(kept, NodeView::Solid) => {}
            PieceNode::NoPieces => {}
            PieceNode::Branch(place) => {
                let parts = self.pieces.branches[place as usize];
                (0..8).for_each(|k| self.mark_kept(parts[k], cube.child(k), kept.child(k)));
            }
            PieceNode::Pieces(first, count) => {
                for piece in first as usize..first as usize + usize::from(count) {
                    let label = self.labels[piece] as usize;
                    self.is_reached[label] = self.is_reached[label] || self.overlaps(piece, cube, kept);
                }
            }
        }
    }

    /// Whether a piece of a cube has any space within the volume's box that is free in `kept`.
    fn overlaps(&self, piece: usize, cube: Cube, kept: NodeView) -> bool {
        let has_free = |view: NodeView, cube: Cube| {
            let mut is_found = false;
            view.walk(cube, Vec3::ZERO, &mut |cube, view| {
                let counts = !is_found && cube.aabb().overlaps(self.pieces.bounds);
                is_found |= counts && view.is_free();
                counts
            });
            is_found
        };
        match self.pieces.cells[piece] {
            u64::MAX => has_free(kept, cube),
            cells => (0..64)
                .filter(|bit| cells >> bit & 1 != 0)
                .any(|bit| has_free(kept.child(bit / 8).child(bit % 8), cube.child(bit / 8).child(bit % 8))),
        }
    }

    /// Returns a node with its unreached pieces made solid. It shares all that does not change.
    fn fill_unreached(&self, part: PieceNode, node: &OctreeNode) -> OctreeNode {
        match part {
            PieceNode::NoPieces => node.clone(),
            PieceNode::Pieces(first, count) => {
                let own = first as usize..first as usize + usize::from(count);
                let dropped = own.filter(|&piece| !self.is_reached[self.labels[piece] as usize]);
                node.union(&OctreeNode::brick(dropped.fold(0, |cells, piece| cells | self.pieces.cells[piece])))
            }
            PieceNode::Branch(place) => {
                let parts = &self.pieces.branches[place as usize];
                let new = OctreeNode::branch(std::array::from_fn(|k| self.fill_unreached(parts[k], &node.child(k))));
                if new == *node { node.clone() } else { new }
            }
        }
    }
}
