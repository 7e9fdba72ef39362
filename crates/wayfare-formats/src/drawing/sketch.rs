//! The layers of a drawing, as the writers of each format see them.

use std::collections::HashMap;

use wayfare::{DVec3, Vec3};

use super::clip;
use super::layer::{Lines, Pen, Surface};

/// No layer is empty, and every point is finite.
#[derive(Clone, Debug)]
pub(crate) struct Sketch {
    pub(super) origin: DVec3,
    pub(super) surfaces: Vec<Surface>,
    pub(super) lines: Vec<Lines>,
}

impl Sketch {
    pub(super) fn add_surface(&mut self, mut surface: Surface) {
        surface.triangles.retain(|triangle| triangle.iter().all(|corner| corner.is_finite()));
        self.surfaces.extend((!surface.triangles.is_empty()).then_some(surface));
    }

    pub(super) fn add_lines(&mut self, mut lines: Lines) {
        lines.segments.retain(|segment| segment.iter().all(|end| end.is_finite()));
        self.lines.extend((!lines.segments.is_empty()).then_some(lines));
    }

    pub(super) fn crop(&mut self, low: Vec3, high: Vec3) {
        for surface in std::mem::take(&mut self.surfaces) {
            let triangles = surface.triangles.iter().flat_map(|&triangle| clip::triangle_in_box(triangle, low, high));
            self.add_surface(Surface { triangles: triangles.collect(), ..surface });
        }
        for lines in std::mem::take(&mut self.lines) {
            let segments = lines.segments.iter().filter_map(|&segment| clip::segment_in_box(segment, low, high));
            self.add_lines(Lines { segments: segments.collect(), ..lines });
        }
    }

    pub(super) fn points(&self) -> impl Iterator<Item = Vec3> {
        let corners = self.surfaces.iter().flat_map(|surface| surface.triangles.as_flattened());
        corners.chain(self.lines.iter().flat_map(|lines| lines.segments.as_flattened())).copied()
    }

    /// The lines in the order in which a picture draws them: the boldest last.
    pub(super) fn stacked_lines(&self) -> Vec<&Lines> {
        let mut stacked: Vec<&Lines> = self.lines.iter().collect();
        stacked.sort_by_key(|lines| lines.pen);
        stacked
    }

    /// The lines that a model holds.
    pub(super) fn model_lines(&self) -> impl Iterator<Item = &Lines> {
        self.lines.iter().filter(|lines| lines.pen != Pen::Dot)
    }
}

/// The lowest and highest corner of the box round some points; zero if there are none.
pub(super) fn bounds(points: impl Iterator<Item = Vec3>) -> (Vec3, Vec3) {
    points.map(|point| (point, point)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or_default()
}

/// The distinct points in the order of first use, and for each of `points` its index among them.
pub(super) fn weld(points: &[Vec3]) -> (Vec<Vec3>, Vec<u32>) {
    let (mut distinct, mut known) = (Vec::new(), HashMap::new());
    let index = |&point: &Vec3| {
        *known.entry(point.to_array().map(f32::to_bits)).or_insert_with(|| {
            distinct.push(point);
            distinct.len() as u32 - 1
        })
    };
    let indices = points.iter().map(index).collect();
    (distinct, indices)
}
