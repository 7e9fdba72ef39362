//! Rebuilds the parts of a volume that an edit touches, so that it has the same cells as a fresh bake.

use std::sync::Arc;

use glam::Vec3;

use super::builder::TreeBuilder;
use super::items::ItemSource;
use super::openings::OpeningFinder;
use super::triangles::TriangleSource;
use crate::bake::MeshInstance;
use crate::error::Error;
use crate::flight::volume::aabb::Aabb;
use crate::flight::volume::geometry::IndexedGeometry;
use crate::flight::volume::items::{VolumeItem, VolumeItemDef, VolumeItemKind, VolumeItems};
use crate::flight::volume::node::OctreeNode;
use crate::flight::volume::octree::Octree;
use crate::flight::volume::pockets::Pockets;
use crate::flight::volume::snap::thin_parts;
use crate::math::bvh::Bvh;
use crate::math::geometry::Bounds;
use crate::tasks::{Progress, Workers};

impl Octree {
    /// Returns the box in which an edit within `bounds` can change cells, or `None` if the edit is outside the volume.
    pub fn reach_of(&self, bounds: Bounds) -> Option<Bounds> {
        let aabb = self.frame.bricks_round(self.frame.aabb_to_cells(bounds));
        let (min, max) = (aabb.min.max(Vec3::ZERO), aabb.max.min(self.frame.root.aabb().max));
        aabb.overlaps(self.frame.domain).then(|| (self.frame.to_metres(min), self.frame.to_metres(max)))
    }

    /// Grows a box by the distance over which a triangle can affect cells, through the openings that it forms.
    pub fn influence_of(&self, (min, max): Bounds) -> Bounds {
        let reach = if self.frame.refinement > 0 { OpeningFinder::new(&self.frame.settings).influence() } else { 0.0 };
        (min - reach, max + reach)
    }

    /// Converts boxes in metres to boxes of whole bricks, in cells.
    fn dirty(&self, boxes: impl Iterator<Item = Bounds>) -> Vec<Aabb> {
        boxes.map(|bounds| self.frame.bricks_round(self.frame.aabb_to_cells(bounds))).collect()
    }

    /// Updates `base` after instances with the bounds `edited` have been added or removed. `level` holds all instances
    /// that now affect the [influence](Self::influence_of) of those bounds. The caller must then
    /// [`refill`](Self::refill) the same boxes.
    ///
    /// `keep_from` has the points from which space must be reachable. Returns a box round any dropped space that has come
    /// back elsewhere, which is filled already.
    pub fn rebake(
        &mut self,
        edited: &[Bounds],
        level: &[Arc<MeshInstance>],
        keep_from: &[Vec3],
        workers: Workers,
        progress: &Progress,
    ) -> Result<Option<Bounds>, Error> {
        let (frame, geometry) = (&*self.frame, IndexedGeometry::new(level.to_vec()));
        let dirty = self.dirty(edited.iter().map(|&bounds| self.influence_of(bounds)));
        frame.check_surfaces(
            geometry.surfaces(frame).filter(|own| dirty.iter().any(|aabb| aabb.overlaps(own.0.grown(1.0)))),
        )?;
        let refined = dirty.iter().filter(|_| frame.refinement > 0);
        let refined =
            Vec::from_iter(refined.map(|aabb| Aabb { min: frame.to_metres(aabb.min), max: frame.to_metres(aabb.max) }));
        let openings = OpeningFinder::new(&frame.settings).find(&geometry, &refined, workers, progress);
        let (source, near) = TriangleSource::new(frame, &geometry, &openings, &dirty, workers);
        let builder = TreeBuilder { frame, source: &source, workers, progress };
        let cells = builder.patch(frame.root, &near, [self.level_cells(), &OctreeNode::Free], &dirty);
        Pockets::breach(&mut self.pockets, &dirty);

        let is_edited = |instance: &Arc<MeshInstance>| edited.contains(&instance.bounds);
        let mut surfaces =
            thin_parts(&Vec::from_iter(level.iter().filter(|own| is_edited(own)).cloned()), frame, workers);
        surfaces.extend(self.surfaces.instances.iter().filter(|own| !is_edited(own)).cloned());
        self.surfaces = Arc::new(IndexedGeometry::new(surfaces));
        self.variants = Default::default();
        progress.check()?;
        Ok(self.set_level_cells(cells, &dirty, keep_from, workers, progress))
    }

    /// Updates the items and the cells after items have changed within `boxes`. `near` holds all items that now reach
    /// into those boxes.
    pub fn refill(
        &mut self,
        boxes: &[Bounds],
        near: &[VolumeItemDef],
        workers: Workers,
        progress: &Progress,
    ) -> Result<(), Error> {
        debug_assert!(near.is_sorted_by_key(|placed| placed.id), "items are in the order of their ids");
        let edited = self.dirty(boxes.iter().copied());
        let overlaps_edit = overlap_test(&edited, self.frame.root.aabb());
        let is_given = |item: &VolumeItem| near.binary_search_by_key(&item.def.id, |placed| placed.id).is_ok();
        let (old, mut all): (Vec<_>, Vec<_>) =
            self.items.all.iter().cloned().partition(|item| is_given(item) || overlaps_edit(item.aabb));
        let given = self.items_of(near);
        let solids = given.iter().filter(|item| item.coarseness() == 0.0).flat_map(|item| &item.parts);
        self.frame.check_surfaces(solids.map(|part| (part.aabb, f32::INFINITY)))?;

        // An area that has changed may fill cubes beyond its box.
        let is_in = |item: &VolumeItem, list: &[Arc<VolumeItem>]| {
            list.binary_search_by_key(&item.def.id, |other| other.def.id).is_ok_and(|at| list[at].def == item.def)
        };
        let areas = old
            .iter()
            .chain(&given)
            .filter(|item| item.coarseness() > 0.0 && !(is_in(item, &old) && is_in(item, &given)));
        let dirty =
            Vec::from_iter(edited.iter().copied().chain(areas.map(|item| self.frame.bricks_round(item.reach()))));
        all.extend(given);
        self.items = Arc::new(VolumeItems::new(all));
        self.fill(&dirty, workers, progress);
        self.carry_variants(|variant| variant.fill(&dirty, workers, progress));
        progress.check()
    }

    /// Prepares those of the given items that reach into the volume.
    pub fn items_of(&self, placed: &[VolumeItemDef]) -> Vec<Arc<VolumeItem>> {
        let items = placed.iter().map(|placed| VolumeItem::new(placed.clone(), &self.frame));
        items.filter(|item| item.aabb.overlaps(self.frame.domain)).map(Arc::new).collect()
    }

    /// Rebuilds `root` from `base` and the items, within boxes of whole bricks.
    pub(in crate::flight::volume) fn fill(&mut self, dirty: &[Aabb], workers: Workers, progress: &Progress) {
        let is_dirty = overlap_test(dirty, self.frame.root.aabb());
        let near = self.items.all.iter().map(|item| &**item).filter(|item| is_dirty(item.reach()));
        let (frame, source) = (&*self.frame, ItemSource::new(near, self.access));
        let builder = TreeBuilder { frame, source: &source, workers, progress };
        self.root = builder.patch(frame.root, &source.all(frame.root), [&self.root, &self.base], dirty);
    }

    /// Whether another version has the same cells, doors and areas.
    pub fn has_same_content(&self, other: &Self) -> bool {
        // An obstacle counts by its cells alone, so one that creeps changes nothing until it fills another.
        let [own, others] = [self, other].map(|tree| {
            tree.items.all.iter().map(|item| &item.def).filter(|placed| placed.kind != VolumeItemKind::Obstacle)
        });
        self.root == other.root && own.eq(others)
    }

    /// Makes the cells that items fill, and any space that is dropped or not baked, a permanent part of the level. It
    /// forgets the items.
    pub fn make_items_permanent(&mut self) {
        self.base = self.root.clone();
        (self.unfiltered, self.tiles, self.items, self.access, self.variants) = Default::default();
    }
}

/// Returns a test of whether a box overlaps any of these boxes within `root`.
fn overlap_test(aabbs: &[Aabb], root: Aabb) -> impl Fn(Aabb) -> bool + use<> {
    let aabbs = Vec::from_iter(aabbs.iter().filter(|aabb| aabb.overlaps(root)).map(|aabb| aabb.clipped(root)));
    let bvh = Bvh::new(&Vec::from_iter(aabbs.iter().map(|aabb| (aabb.min, aabb.max))));
    move |aabb| {
        let mut overlaps = false;
        bvh.in_box((aabb.min, aabb.max), |number| overlaps |= aabbs[number].overlaps(aabb));
        overlaps
    }
}
