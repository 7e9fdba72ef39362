//! The footprint of one convex part of a shape: the outline that it cuts from ground of a given height and slope.

use glam::Vec2;

use super::ground_profile::GroundProfile;
use super::placed_shape::ConvexPart;
use super::splitter::CutLine;
use crate::math::geometry::{Plane, Rect, cyclic_pairs, greater, lesser, signed_area};
use crate::math::offset::OutlineOffset;

/// A shape must reach this far above the ground to count as on it, and this near to count as touching, in metres.
pub const TOUCH: f32 = 0.05;

/// Ground that a shape only partly meets is halved until it is this near to a plane, in metres of height. That is the
/// mesh's own error there.
const FLATNESS: f32 = 0.1;

/// It is also halved until the outline of a shape that tapers is on average this near to the right one, in metres.
const FIT: f32 = 0.1;

/// No piece is halved that is shorter than this, in metres. That bounds the number of polygons.
const MIN_PIECE: f32 = 0.75;

/// Ground is cut as a slope if a plane fits it better than a level one by this many metres.
const LEAST_SLOPE: f32 = 0.01;

/// On a slope, the body is divided into this many slices. More give a closer outline, and take longer.
const SLICES: u32 = 4;

pub struct Footprint<'a> {
    part: &'a ConvexPart,
    radius: f32,
    /// The stretch above the ground that the part must meet.
    reach: [f32; 2],
    is_paint: bool,
    /// The lines round everything that it can cut.
    pub shadow: Vec<CutLine>,
    /// The last section and the ground that it was for: level polygons all ask for the same.
    section: Option<([f32; 2], Vec<CutLine>)>,
}

impl<'a> Footprint<'a> {
    /// Marks the ground that the part holds.
    pub fn painting(part: &'a ConvexPart) -> Self {
        Self { reach: [-TOUCH, TOUCH], is_paint: true, ..Self::blocking(part, 0.0, 0.0) }
    }

    /// Stands in the way of an agent's whole body.
    pub fn blocking(part: &'a ConvexPart, radius: f32, height: f32) -> Self {
        let shadow = lines_round(&part.outline, radius);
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

    /// Whether it meets the ground, or the ground within a radius downhill of it.
    pub fn comes_near(&self, ground: &GroundProfile) -> bool {
        let fall = ground.plane.map_or(0.0, |plane| plane.slope.length()) * self.radius;
        self.meets([ground.heights[0] - fall, ground.heights[1]])
    }

    /// A line that halves a stretch of ground, if that is too uneven for one outline to fit it.
    pub fn halving(&self, outline: &[Vec2], ground: &GroundProfile) -> Option<CutLine> {
        let rect = Rect::around(outline.iter().copied());
        let size = rect.max - rect.min;
        let inward = if size.x > size.y { Vec2::X } else { Vec2::Y };
        let is_bumpy = ground.deviation[1] - ground.deviation[0] > FLATNESS && !self.spans(ground.heights);
        let is_needed = size.max_element() > MIN_PIECE && (is_bumpy || self.tapers(ground));
        is_needed.then(|| CutLine { point: rect.min.midpoint(rect.max), inward })
    }

    /// Whether one outline for all of some ground is too wide for its lowest or its highest part.
    fn tapers(&self, ground: &GroundProfile) -> bool {
        let (plane, range) =
            self.slope_of(ground).map_or((Plane::default(), ground.heights), |plane| (plane, ground.deviation));
        if self.part.is_upright() || range[1] - range[0] <= FLATNESS {
            return false;
        }
        let section = |range: [f32; 2]| self.part.section_over(plane, self.band(range));
        let (whole, area) = (section(range), |outline: &[Vec2]| signed_area(outline.iter().copied()) as f32);
        let perimeter = cyclic_pairs(&whole).map(|(a, b)| a.distance(b)).sum::<f32>();
        range.into_iter().any(|y| area(&whole) - area(&section([y; 2])) > FIT * perimeter)
    }

    /// The plane of the ground, if the part is not upright and that plane fits the ground better than a level one.
    fn slope_of(&self, ground: &GroundProfile) -> Option<Plane> {
        let spread = |[low, high]: [f32; 2]| high - low;
        let is_closer = spread(ground.deviation) + LEAST_SLOPE < spread(ground.heights);
        ground.plane.filter(|_| is_closer && !self.part.is_upright())
    }

    /// The heights in which the part matters to ground between these.
    fn band(&self, [low, high]: [f32; 2]) -> [f32; 2] {
        [low + self.reach[0], high + self.reach[1]]
    }

    /// Fills `lines` with those round what it cuts from a stretch of ground.
    pub fn lines_on(&mut self, outline: &[Vec2], ground: &GroundProfile, lines: &mut Vec<CutLine>) {
        lines.clear();
        match self.slope_of(ground) {
            Some(plane) => lines.extend(self.lines_on_slope(plane, ground.deviation)),
            None => lines.extend(self.lines_on_level(ground.heights)),
        }
        if lines.is_empty() {
            return;
        }
        if let Some(plane) =
            ground.plane.filter(|plane| plane.slope.length_squared() > 1e-6 && !self.spans(ground.heights))
        {
            // An obstacle takes all ground that it may meet. The edge of an area may err either way.
            let deviation = if self.is_paint { [0.0; 2] } else { ground.deviation };
            lines.extend(self.contours(plane, deviation, outline[0]));
        }
    }

    fn lines_on_level(&mut self, [low, high]: [f32; 2]) -> &[CutLine] {
        // Ground just over the part is cut as that at its top is.
        let heights = [lesser(low, self.part.heights[1] - self.reach[0]), high];
        if self.section.as_ref().is_none_or(|section| section.0 != heights) {
            self.section =
                self.part.section(self.band(heights)).map(|outline| (heights, lines_round(&outline, self.radius)));
        }
        self.section.as_ref().map_or(&self.shadow, |section| &section.1)
    }

    /// The lines round the places on a slope from which a body touches the part.
    ///
    /// A body that stands uphill of a point reaches higher there than one that stands downhill. So the body is divided
    /// into slices along the slope, and each line is moved in until one of the slices touches the part from it.
    fn lines_on_slope(&self, plane: Plane, deviation: [f32; 2]) -> Vec<CutLine> {
        let ((uphill, gradient), radius) = (plane.slope.normalize_and_length(), self.radius);
        let [low, high] = self.band(deviation);
        // What stands out of the ground is kept a radius from, also by a body whose foot is above it.
        let band = |[from, to]: [f32; 2]| [low + gradient * lesser(from, 0.0), high + gradient * to];
        let mut lines = lines_round(&self.part.section_over(plane, band([-radius, radius])), radius);
        let mut margins = vec![f32::INFINITY; lines.len()];
        for slice in 0..SLICES {
            let [from, to] = [slice, slice + 1].map(|k| radius * (2.0 * k as f32 / SLICES as f32 - 1.0));
            let points = Vec::from_iter(self.part.points_over(plane, band([from, to])));
            for (line, margin) in lines.iter().zip(&mut margins) {
                let along = lesser(greater(-radius * line.inward.dot(uphill), from), to);
                let across = greater(radius * radius - along * along, 0.0).sqrt();
                let reach = across * line.inward.perp_dot(uphill).abs() - along * line.inward.dot(uphill);
                *margin = points.iter().map(|&at| line.depth(at) - reach).fold(*margin, lesser);
            }
        }
        lines.iter_mut().zip(margins).for_each(|(line, margin)| line.point += line.inward * greater(margin, 0.0));
        lines
    }

    /// Where a slope passes out of reach below the part, and a radius beyond where it does so above.
    fn contours(&self, plane: Plane, [under, over]: [f32; 2], near: Vec2) -> [CutLine; 2] {
        let (uphill, rise) = plane.slope.normalize_and_length();
        let point = |y: f32| near + uphill * ((y - plane.height(near)) / rise);
        [
            CutLine { point: point(self.part.heights[0] - self.reach[1] - over), inward: uphill },
            CutLine {
                point: point(self.part.heights[1] - self.reach[0] - under) + uphill * self.radius,
                inward: -uphill,
            },
        ]
    }
}

/// The lines round a convex outline that is grown by `radius`.
fn lines_round(outline: &[Vec2], radius: f32) -> Vec<CutLine> {
    let mut grown = Vec::with_capacity(outline.len() + 8);
    match outline {
        [] => {}
        _ if radius == 0.0 => grown.extend(outline),
        &[point] => OutlineOffset::new(radius).trace(&[point, point + Vec2::X * 0.004], |at| grown.push(at)),
        _ => OutlineOffset::new(radius).trace(outline, |at| grown.push(at)),
    }
    let mut lines = Vec::with_capacity(grown.len());
    lines.extend(cyclic_pairs(&grown).filter(|(a, b)| a != b).map(|(a, b)| CutLine::through(a, b)));
    lines
}
