//! One immutable version of a volume.

use std::sync::Arc;

use glam::{DVec3, Vec3};

use super::frame::Frame;
use super::geometry::Geometry;
use super::items::{Access, Items};
use super::sealed::Pockets;
use super::settings::VolumeSettings;
use super::tree::{Node, View};
use super::variants::Variants;
use crate::error::{Error, check_finite};
use crate::level::area::Areas;

/// The space that fliers move in, as a sparse octree.
///
/// A volume is immutable and can be read from any number of threads. A clone shares all of its data. Ask it questions
/// through [`query`](Self::query). Two are equal if they have the same settings and the same cells.
#[derive(Clone)]
pub struct Volume(pub(crate) Arc<Octree>);

#[derive(Clone)]
pub struct Octree {
    pub frame: Arc<Frame>,
    /// What the level fills, and that with the items.
    pub(super) base: Node,
    pub(super) root: Node,
    pub(super) pockets: Arc<Pockets>,
    /// The triangles that a point could be snapped through.
    pub(super) surfaces: Arc<Geometry>,
    pub items: Arc<Items>,
    /// The default costs and exclusions.
    pub areas: Arc<Areas>,
    /// Which items are solid in `root`.
    pub access: Access,
    pub(super) variants: Variants,
}

/// A leaf of a volume's octree: a cube that is all free or all solid.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct VolumeCell {
    /// Its lowest corner.
    pub min: Vec3,
    /// Its side, in metres.
    pub size: f32,
    /// Whether geometry crosses it or holds it.
    pub solid: bool,
}

impl Volume {
    /// The point of the game's world that this volume calls zero.
    pub fn origin(&self) -> DVec3 {
        self.0.frame.origin
    }

    /// What it was baked with.
    pub fn settings(&self) -> &VolumeSettings {
        &self.0.frame.settings
    }

    /// The lowest and highest corner of the box that fliers stay in.
    pub fn bounds(&self) -> (Vec3, Vec3) {
        let VolumeSettings { center, size, .. } = *self.settings();
        (center - size / 2.0, center + size / 2.0)
    }

    /// Visits every leaf that reaches into a box and into the volume.
    pub fn visit_cells(
        &self,
        min: impl Into<Vec3>,
        max: impl Into<Vec3>,
        visit: impl FnMut(VolumeCell),
    ) -> Result<(), Error> {
        self.each_cell(check_finite("min", min.into())?, check_finite("max", max.into())?, visit);
        Ok(())
    }

    pub(crate) fn each_cell(&self, min: Vec3, max: Vec3, mut visit: impl FnMut(VolumeCell)) {
        let frame = &self.0.frame;
        let wanted = frame.span_to_cells((min, max));
        self.0.walk(Vec3::NEG_ONE, |cube, view| {
            let is_wanted = cube.span().overlaps(wanted) && cube.span().overlaps(frame.bounds);
            if is_wanted && view.is_leaf() {
                let (min, size) = (frame.to_metres(cube.span().min), cube.side() as f32 * frame.unit);
                visit(VolumeCell { min, size, solid: !view.is_free() });
            }
            is_wanted
        });
    }

    /// About how many bytes it takes.
    pub fn memory(&self) -> usize {
        self.0.root.memory() + self.0.pockets.memory() + self.0.surfaces.memory()
    }

    /// Refuses a flier that is larger than the volume was baked for.
    pub fn check_radius(&self, radius: f32) -> Result<(), Error> {
        let most = self.settings().max_radius;
        let cause = || format!("is {radius} m, but the volume was baked for fliers of radius 0 to {most} m");
        (0.0..=most + 1e-4).contains(&radius).then_some(()).ok_or_else(|| Error::value("radius", cause()))
    }
}

impl Octree {
    /// With nothing but its cells.
    pub(super) fn new(frame: Frame, root: Node) -> Self {
        let (pockets, surfaces, items, areas, access, variants) = Default::default();
        Self { frame: Arc::new(frame), base: root.clone(), root, pockets, surfaces, items, areas, access, variants }
    }

    /// As `View::walk`, from the root.
    #[inline]
    pub(super) fn walk(&self, near: Vec3, mut visit: impl FnMut(super::Cube, View) -> bool) {
        self.root.view().walk(self.frame.root, near, &mut visit);
    }
}

impl PartialEq for Volume {
    fn eq(&self, other: &Self) -> bool {
        (self.origin(), self.settings(), &self.0.root) == (other.origin(), other.settings(), &other.0.root)
    }
}

impl std::fmt::Debug for Volume {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Volume").field("settings", self.settings()).finish_non_exhaustive()
    }
}
