//! Fits a polygon to a contour's samples.
//!
//! The *true border* is the curve that is exactly one radius from the barriers. Each sample gives a tangent to it, and
//! the polygon has a corner where two consecutive tangents meet.

use glam::Vec2;

use super::barrier_index::BarrierIndex;
use super::contour::ContourSample;
use super::raster::ErosionRaster;
use crate::math::geometry::{closest_on_segment, greater, lesser, next_index, previous_index};

/// How far the mesh's edge may lie beyond the radius, in metres, for a radius of 0.5 to 1.5 m. Outside that range it
/// is in proportion.
const TOLERANCE: f32 = 0.045;

/// Free ground that is less than this many tolerances wide counts as narrow.
const NARROW: f32 = 3.0;

/// The fraction of the tolerance that applies on narrow ground, so that simplifying does not close it.
const NARROW_FRACTION: f32 = 0.1;

/// Two tangents are parallel if the sine of the angle between them is below this.
const PARALLEL: f32 = 0.002;

/// A point of the true border.
#[derive(Clone, Copy, Debug)]
pub struct BorderPoint {
    pub at: Vec2,
    /// How far the mesh's edge may lie from the point on the free side, in metres.
    pub tolerance: f32,
}

/// A corner of the fitted polygon.
#[derive(Clone, Copy, Debug)]
pub struct ContourCorner {
    pub at: Vec2,
    /// The index of the border point next to the corner.
    pub point: usize,
    /// Whether the corner lies on the layer's border, and so may not move.
    pub is_fixed: bool,
}

/// Where a contour touches the circle round a point of a barrier.
#[derive(Clone, Copy)]
struct Tangent {
    at: Vec2,
    /// The unit normal towards the free ground; zero at a corner of the layer's border.
    normal: Vec2,
    is_fixed: bool,
    starts_border: bool,
}

/// A closed contour, as points of the true border and the corners of a polygon that follows them.
#[derive(Default)]
pub struct FittedContour {
    pub points: Vec<BorderPoint>,
    pub corners: Vec<ContourCorner>,
    tangents: Vec<Tangent>,
}

/// The barriers that a contour is fitted to, and the distances that apply.
pub struct FitContext<'a> {
    barriers: &'a [[Vec2; 2]],
    barrier_index: &'a mut BarrierIndex,
    raster: &'a ErosionRaster,
    radius: f32,
    tolerance: f32,
}

impl<'a> FitContext<'a> {
    #[inline]
    pub fn new(
        barriers: &'a [[Vec2; 2]],
        barrier_index: &'a mut BarrierIndex,
        raster: &'a ErosionRaster,
        radius: f32,
    ) -> Self {
        let tolerance = TOLERANCE * lesser(radius / 0.5, greater(radius / 1.5, 1.0));
        Self { barriers, barrier_index, raster, radius, tolerance }
    }
}

impl FittedContour {
    /// Replaces the points and corners with those of a traced contour.
    pub fn fit(&mut self, samples: &[ContourSample], mut context: FitContext) {
        self.find_tangents(samples, context.barriers, context.radius);
        self.points.clear();
        self.corners.clear();
        for k in 0..self.tangents.len() {
            let (from, to) = (self.tangents[k], self.tangents[next_index(k, self.tangents.len())]);
            self.add_point(from.at, from.normal, &mut context);
            if from.is_fixed {
                self.add_corner(from.at, true);
            }
            if !from.starts_border {
                self.join(from, to, &mut context, 3);
            }
        }
    }

    fn find_tangents(&mut self, samples: &[ContourSample], barriers: &[[Vec2; 2]], radius: f32) {
        self.tangents.clear();
        let mut straight = (usize::MAX, 0);
        for (k, &ContourSample { at, barrier, starts_border }) in samples.iter().enumerate() {
            let is_fixed = starts_border || samples[previous_index(k, samples.len())].starts_border;
            let Some(barrier) = barrier else {
                self.tangents.push(Tangent { at, normal: Vec2::ZERO, is_fixed, starts_border });
                continue;
            };
            let [a, b] = barriers[barrier];
            let (along, length) = (b - a, a.distance_squared(b));
            let (fraction, side) = ((at - a).dot(along), along.perp_dot(at - a) > 0.0);
            let (is_beside, key) = (fraction > 0.0 && fraction < length, 2 * barrier + usize::from(side));
            straight = match straight {
                _ if !is_beside || is_fixed => (usize::MAX, 0),
                (last, count) if last == key => (key, count + 1),
                _ => (key, 1),
            };
            // Of the samples along one straight side, only the first and the last are needed.
            if let (3.., Some(last)) = (straight.1, self.tangents.last_mut()) {
                last.at = a + along * (fraction / length) + last.normal * radius;
                continue;
            }
            let contact = closest_on_segment(at, a, b);
            let away = if is_beside { along.perp() * if side { 1.0 } else { -1.0 } } else { at - contact };
            let normal = away.normalize_or_zero();
            let exact = contact + normal * radius;
            // The raster falls a little short of the radius, which a point on the border must make up along it.
            self.tangents.push(Tangent { at: if is_fixed { at } else { exact }, normal, is_fixed, starts_border });
        }
    }

    fn add_point(&mut self, at: Vec2, normal: Vec2, context: &mut FitContext) {
        // The raster rules out most points cheaply. A gap is narrow if both sides together could take most of it.
        let is_narrow = context.raster.is_blocked_near(at + normal * (1.3 * context.raster.step))
            && context
                .barrier_index
                .nearest(context.barriers, at + normal * (NARROW * context.tolerance), context.radius)
                .is_some();
        self.points
            .push(BorderPoint { at, tolerance: context.tolerance * if is_narrow { NARROW_FRACTION } else { 1.0 } });
    }

    fn add_corner(&mut self, at: Vec2, is_fixed: bool) {
        self.corners.push(ContourCorner { at, point: self.points.len() - 1, is_fixed });
    }

    /// Adds the corners between two tangents. `depth` limits how often a further tangent may be put between them.
    fn join(&mut self, from: Tangent, to: Tangent, context: &mut FitContext, depth: u32) {
        let (sine, step) = (from.normal.perp_dot(to.normal), to.at - from.at);
        if sine.abs() < PARALLEL
            && from.normal.dot(to.normal) > 0.0
            && step.dot(from.normal).abs() < PARALLEL * context.radius
        {
            return;
        }
        // How far each tangent runs to where they meet.
        let (ahead, behind) = (step.dot(to.normal) / -sine, step.dot(from.normal) / sine);
        let range = -0.02 * context.raster.step..1.5 * context.raster.step;
        if !range.contains(&ahead) || !range.contains(&behind) {
            if !from.is_fixed {
                self.add_corner(from.at, false);
            }
            if !to.is_fixed {
                self.add_point(to.at, to.normal, context);
                self.add_corner(to.at, false);
            }
            return;
        }
        let apex = from.at - from.normal.perp() * ahead;
        let (bisector, length) = (from.normal + to.normal).normalize_and_length();
        if sine < 0.0 {
            // Round a barrier's end, the tangents meet beyond the arc.
            let beyond = lesser(context.radius * (2.0 / length - 1.0), lesser(ahead, behind) * -sine / 2.0);
            self.add_point(apex - bisector * greater(beyond, 0.0), bisector, context);
            return self.add_corner(apex, false);
        }
        // A barrier that no line of the raster shows may cut the tip off a corner of free ground.
        let is_sharp = lesser(ahead, behind) * sine > 0.01 * context.radius;
        match is_sharp.then(|| context.barrier_index.nearest(context.barriers, apex, 0.99 * context.radius)).flatten() {
            None => {
                self.points.push(BorderPoint { at: apex, tolerance: context.tolerance });
                self.add_corner(apex, false);
            }
            Some(contact) => {
                let normal = (apex - contact).normalize_or_zero();
                let cut =
                    Tangent { at: contact + normal * context.radius, normal, is_fixed: false, starts_border: false };
                if depth == 0 || step.perp_dot(cut.at - from.at) >= 0.0 {
                    return self.join(from, Tangent { normal: Vec2::ZERO, ..to }, context, 0);
                }
                self.join(from, cut, context, depth - 1);
                self.add_point(cut.at, normal, context);
                self.join(cut, to, context, depth - 1);
            }
        }
    }
}
