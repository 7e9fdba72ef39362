//! What one convex part of a shape does to ground of a given height.

use glam::Vec2;

use super::body::Part;
use super::splitter::Line;
use crate::geometry::{Plane, Rect, along, ceil, height_range, ring};
use crate::mesh::Surface;
use crate::offset::Offset;

/// A shape must reach this far above the ground to count as on it, and this near to count as touching, in metres.
const TOUCH: f32 = 0.05;

/// How far apart the heights of uneven ground are read, in metres.
const SPACING: f32 = 0.5;

/// Uneven ground that a shape only partly meets is judged in pieces no longer than this, in metres. An obstacle
/// takes every piece that it meets at all, so its pieces can be large, and a small one is never divided.
const AREA_GRAIN: f32 = 1.0;
const OBSTACLE_GRAIN: f32 = 3.0;

pub struct Stroke<'a> {
    part: &'a Part,
    radius: f32,
    /// The stretch above the ground that the part must meet.
    reach: [f32; 2],
    is_paint: bool,
    /// Round all that it can cut.
    pub shadow: Vec<Line>,
    /// The last section and the ground that it was for: level polygons all ask for the same.
    section: Option<([f32; 2], Vec<Line>)>,
}

impl<'a> Stroke<'a> {
    /// Marks the ground that the part holds.
    pub fn painting(part: &'a Part) -> Self {
        Self { reach: [-TOUCH, TOUCH], is_paint: true, ..Self::blocking(part, 0.0, 0.0) }
    }

    /// Stands in the way of an agent's whole body.
    pub fn blocking(part: &'a Part, radius: f32, height: f32) -> Self {
        let shadow = lines_round(&part.shadow, radius);
        Self { part, radius, reach: [TOUCH, height - 0.001], is_paint: false, shadow, section: None }
    }

    /// Whether it meets any ground between these heights.
    pub fn meets(&self, [low, high]: [f32; 2]) -> bool {
        low + self.reach[0] < self.part.heights[1] && high + self.reach[1] > self.part.heights[0]
    }

    /// Whether it meets all ground between these heights.
    pub fn spans(&self, ground: [f32; 2]) -> bool {
        ground.into_iter().all(|y| self.meets([y; 2]))
    }

    /// A line that halves a stretch of ground, if that is too large and uneven for one outline to fit it.
    pub fn halving(&self, outline: &[Vec2], ground: [f32; 2], is_plane: bool) -> Option<Line> {
        let grain = if self.is_paint { AREA_GRAIN } else { OBSTACLE_GRAIN + 2.0 * self.radius };
        let tapers = !self.part.is_upright() && ground[1] - ground[0] > grain / 4.0;
        let rect = Rect::around(outline.iter().copied());
        let size = rect.max - rect.min;
        let inward = if size.x > size.y { Vec2::X } else { Vec2::Y };
        let is_needed = size.max_element() > grain && (tapers || !(is_plane || self.spans(ground)));
        is_needed.then(|| Line { point: rect.min.midpoint(rect.max), inward })
    }

    /// Fills `lines` with those round what it cuts from a stretch of ground.
    pub fn lines_on(&mut self, surface: &Surface, outline: &[Vec2], mut ground: [f32; 2], lines: &mut Vec<Line>) {
        lines.clear();
        if self.is_paint && surface.plane.is_none() && !self.spans(ground) {
            // The edge of an area runs through this piece, which goes to the side that its middle is on.
            let y = surface.height(middle(outline));
            let is_thinner = ground[0] < self.part.heights[0] && self.part.heights[1] < ground[1];
            ground = if is_thinner { ground } else { [y; 2] };
        }
        if !self.meets(ground) {
            return;
        }
        if self.section.as_ref().is_none_or(|section| section.0 != ground) {
            let section = self.part.section([ground[0] + self.reach[0], ground[1] + self.reach[1]]);
            self.section = section.map(|outline| (ground, lines_round(&outline, self.radius)));
        }
        lines.extend(self.section.as_ref().map_or(&self.shadow, |section| &section.1));
        if let Some(plane) = surface.plane.filter(|plane| plane.slope.length_squared() > 1e-6) {
            lines.extend(self.contours(plane, outline[0]));
        }
    }

    /// Where a slope passes out of reach below the part, and a radius beyond where it does so above.
    fn contours(&self, plane: Plane, near: Vec2) -> [Line; 2] {
        let (uphill, rise) = plane.slope.normalize_and_length();
        let point = |y: f32| near + uphill * ((y - plane.height(near)) / rise);
        [
            Line { point: point(self.part.heights[0] - self.reach[1]), inward: uphill },
            Line { point: point(self.part.heights[1] - self.reach[0]) + uphill * self.radius, inward: -uphill },
        ]
    }
}

/// The lines round a convex outline that is grown by `radius`.
fn lines_round(outline: &[Vec2], radius: f32) -> Vec<Line> {
    let mut grown = Vec::with_capacity(outline.len() + 8);
    match outline {
        [] => {}
        _ if radius == 0.0 => grown.extend(outline),
        &[point] => Offset::new(radius).walk(&[point, point + Vec2::X * 0.004], |at| grown.push(at)),
        _ => Offset::new(radius).walk(outline, |at| grown.push(at)),
    }
    ring(&grown).filter(|(a, b)| a != b).map(|(a, b)| Line::through(a, b)).collect()
}

fn middle(outline: &[Vec2]) -> Vec2 {
    outline[0] + outline.iter().map(|&at| at - outline[0]).sum::<Vec2>() / outline.len() as f32
}

/// The lowest and highest ground in a convex stretch of it.
pub fn ground_under(surface: &Surface, outline: &[Vec2]) -> [f32; 2] {
    if surface.plane.is_some() {
        return height_range(outline.iter().map(|&at| surface.height(at)));
    }
    let middle = middle(outline);
    let shares = |a: Vec2, b: Vec2| {
        let count = ceil(a.distance(b) / SPACING).max(1);
        (0..count).map(move |k| k as f32 / count as f32)
    };
    let rungs =
        ring(outline).flat_map(|(a, b)| shares(a, middle).map(move |t| [a, b].map(|end| along(end, middle, t))));
    let points = rungs.flat_map(|[a, b]| shares(a, b).map(move |t| along(a, b, t)));
    height_range(points.chain([middle]).map(|at| surface.height(at)))
}
