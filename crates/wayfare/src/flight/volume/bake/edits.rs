//! Rebuilds the parts of a volume that an edit touches, so that it has the same cells as a fresh bake.

use std::sync::Arc;

use glam::Vec3;

use super::grow::Grower;
use super::items::Layers;
use super::openings::Probe;
use super::triangles::Triangles;
use crate::bake::Instance;
use crate::error::Error;
use crate::flight::volume::geometry::Geometry;
use crate::flight::volume::items::{Item, Items, Placed, Role};
use crate::flight::volume::octree::Octree;
use crate::flight::volume::sealed::Pockets;
use crate::flight::volume::span::Span;
use crate::flight::volume::surfaces::thin_parts;
use crate::flight::volume::tree::Node;
use crate::math::bvh::Bvh;
use crate::tasks::{Progress, Workers};

/// The lowest and highest corner of a box, in metres.
type Bounds = (Vec3, Vec3);

impl Octree {
    /// Returns the box in which an edit within `bounds` can change cells, or `None` if the edit is outside the volume.
    pub fn reach_of(&self, bounds: Bounds) -> Option<Bounds> {
        let span = self.frame.bricks_round(self.frame.span_to_cells(bounds));
        let (min, max) = (span.min.max(Vec3::ZERO), span.max.min(self.frame.root.span().max));
        span.overlaps(self.frame.domain).then(|| (self.frame.to_metres(min), self.frame.to_metres(max)))
    }

    /// Grows a box by the distance over which a triangle can affect cells, through the openings that it forms.
    pub fn influence_of(&self, (min, max): Bounds) -> Bounds {
        let reach = if self.frame.refinement > 0 { Probe::new(&self.frame.settings).influence() } else { 0.0 };
        (min - reach, max + reach)
    }

    /// Converts boxes in metres to boxes of whole bricks, in cells.
    fn dirty(&self, boxes: impl Iterator<Item = Bounds>) -> Vec<Span> {
        boxes.map(|bounds| self.frame.bricks_round(self.frame.span_to_cells(bounds))).collect()
    }

    /// Updates `base` after instances with the bounds `edited` have been added or removed. `level` holds all instances
    /// that now affect the [influence](Self::influence_of) of those bounds. The caller must then
    /// [`refill`](Self::refill) the same boxes.
    pub fn rebake(
        &mut self,
        edited: &[Bounds],
        level: &[Arc<Instance>],
        workers: Workers,
        progress: &Progress,
    ) -> Result<(), Error> {
        let (frame, geometry) = (&*self.frame, Geometry::new(level.to_vec()));
        let dirty = self.dirty(edited.iter().map(|&bounds| self.influence_of(bounds)));
        frame.check_surfaces(
            geometry.surfaces(frame).filter(|own| dirty.iter().any(|span| span.overlaps(own.0.grown(1.0)))),
        )?;
        let refined = dirty.iter().filter(|_| frame.refinement > 0);
        let refined =
            Vec::from_iter(refined.map(|span| Span { min: frame.to_metres(span.min), max: frame.to_metres(span.max) }));
        let openings = Probe::new(&frame.settings).find(&geometry, &refined, workers, progress);
        let (filler, near) = Triangles::new(frame, &geometry, &openings, &dirty, workers);
        let grower = Grower { frame, filler: &filler, workers, progress };
        self.base = grower.patch(frame.root, &near, [&self.base, &Node::Free], &dirty);
        Pockets::breach(&mut self.pockets, &dirty);

        let is_edited = |instance: &Arc<Instance>| edited.contains(&instance.bounds);
        let mut surfaces =
            thin_parts(&Vec::from_iter(level.iter().filter(|own| is_edited(own)).cloned()), frame, workers);
        surfaces.extend(self.surfaces.instances.iter().filter(|own| !is_edited(own)).cloned());
        self.surfaces = Arc::new(Geometry::new(surfaces));
        self.variants = Default::default();
        progress.check()
    }

    /// Updates the items and the cells after items have changed within `boxes`. `near` holds all items that now reach
    /// into those boxes.
    pub fn refill(
        &mut self,
        boxes: &[Bounds],
        near: &[Placed],
        workers: Workers,
        progress: &Progress,
    ) -> Result<(), Error> {
        debug_assert!(near.is_sorted_by_key(|placed| placed.id), "items are in the order of their ids");
        let edited = self.dirty(boxes.iter().copied());
        let overlaps_edit = overlap_test(&edited, self.frame.root.span());
        let is_given = |item: &Item| near.binary_search_by_key(&item.placed.id, |placed| placed.id).is_ok();
        let (old, mut all): (Vec<_>, Vec<_>) =
            self.items.all.iter().cloned().partition(|item| is_given(item) || overlaps_edit(item.span));
        let given = self.items_of(near);
        let solids = given.iter().filter(|item| item.coarseness() == 0.0).flat_map(|item| &item.parts);
        self.frame.check_surfaces(solids.map(|part| (part.span, f32::INFINITY)))?;

        // An area that has changed may fill cubes beyond its box.
        let is_in = |item: &Item, list: &[Arc<Item>]| {
            list.binary_search_by_key(&item.placed.id, |other| other.placed.id)
                .is_ok_and(|at| list[at].placed == item.placed)
        };
        let areas = old
            .iter()
            .chain(&given)
            .filter(|item| item.coarseness() > 0.0 && !(is_in(item, &old) && is_in(item, &given)));
        let dirty =
            Vec::from_iter(edited.iter().copied().chain(areas.map(|item| self.frame.bricks_round(item.reach()))));
        all.extend(given);
        self.items = Arc::new(Items::new(all));
        self.fill(&dirty, workers, progress);
        self.carry_variants(|variant| variant.fill(&dirty, workers, progress));
        progress.check()
    }

    /// Prepares those of the given items that reach into the volume.
    pub fn items_of(&self, placed: &[Placed]) -> Vec<Arc<Item>> {
        let items = placed.iter().map(|placed| Item::new(placed.clone(), &self.frame));
        items.filter(|item| item.span.overlaps(self.frame.domain)).map(Arc::new).collect()
    }

    /// Rebuilds `root` from `base` and the items, within boxes of whole bricks.
    pub(in crate::flight::volume) fn fill(&mut self, dirty: &[Span], workers: Workers, progress: &Progress) {
        let is_dirty = overlap_test(dirty, self.frame.root.span());
        let near = self.items.all.iter().map(|item| &**item).filter(|item| is_dirty(item.reach()));
        let (frame, filler) = (&*self.frame, Layers::new(near, self.access));
        let grower = Grower { frame, filler: &filler, workers, progress };
        self.root = grower.patch(frame.root, &filler.all(frame.root), [&self.root, &self.base], dirty);
    }

    /// Whether another version has the same cells, doors and areas.
    pub fn is_like(&self, other: &Self) -> bool {
        // An obstacle counts by its cells alone, so one that creeps changes nothing until it fills another.
        let [own, others] = [self, other]
            .map(|tree| tree.items.all.iter().map(|item| &item.placed).filter(|placed| placed.role != Role::Obstacle));
        self.root == other.root && own.eq(others)
    }

    /// Makes the cells that items fill a permanent part of the level, and forgets the items.
    pub fn harden(&mut self) {
        self.base = self.root.clone();
        (self.items, self.access, self.variants) = Default::default();
    }
}

/// Returns a test of whether a box overlaps any of these boxes within `root`.
fn overlap_test(spans: &[Span], root: Span) -> impl Fn(Span) -> bool + use<> {
    let spans = Vec::from_iter(spans.iter().filter(|span| span.overlaps(root)).map(|span| span.clipped(root)));
    let bvh = Bvh::new(&Vec::from_iter(spans.iter().map(|span| (span.min, span.max))));
    move |span| {
        let mut overlaps = false;
        bvh.in_box((span.min, span.max), |number| overlaps |= spans[number].overlaps(span));
        overlaps
    }
}
