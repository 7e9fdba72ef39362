//! Rounds a line's corners with a centripetal Catmull-Rom curve.
//!
//! Each corner gets an extra control point on both of its legs. The curve then keeps to the legs between corners, and
//! near one it swings out, away from what the corner goes round. Where it touches anything, those points move closer,
//! and the sharp corner is the last resort.

use glam::Vec3;

use crate::flight::volume::Octree;
use crate::math::geometry::lesser;

/// The cosine of 7 degrees. Chords stay that near the curve's direction, so it turns at most 14 at a point.
const NEARLY_STRAIGHT: f32 = 0.992_55;

/// A corner whose cosine is over this, that of 14 degrees, needs no rounding.
const GENTLE: f32 = 0.970_3;

/// The extra control points start this many metres from their corner, or at this share of the shorter leg.
const REACH: f32 = 6.0;
const SHARE: f32 = 0.45;

/// How often they are moved closer, each time to a third.
const TRIES: usize = 5;

/// How often a span is halved at most.
const DEPTH: u32 = 7;

/// One span, by its ends and its tangents there.
struct Hermite([Vec3; 4]);

impl Hermite {
    /// The span from the second control point to the third.
    fn catmull_rom([a, b, c, d]: [Vec3; 4]) -> Self {
        let [p, q, r] = [b - a, c - b, d - c].map(|leg| leg.length().sqrt());
        let start = ((b - a) / p - (c - a) / (p + q) + (c - b) / q) * q;
        let end = ((c - b) / q - (d - b) / (q + r) + (d - c) / r) * q;
        Self([b, start, 3.0 * (c - b) - 2.0 * start - end, 2.0 * (b - c) + start + end])
    }

    /// The point and the direction.
    fn at(&self, t: f32) -> (Vec3, Vec3) {
        let [a, b, c, d] = self.0;
        (a + (b + (c + d * t) * t) * t, (b + (2.0 * c + 3.0 * d * t) * t).normalize_or_zero())
    }

    /// Adds the points after `from` up to `to`.
    fn sample(&self, [from, to]: [f32; 2], depth: u32, points: &mut Vec<Vec3>) {
        let (start, end) = (self.at(from), self.at(to));
        let chord = (end.0 - start.0).normalize_or_zero();
        if depth == 0 || lesser(chord.dot(start.1), chord.dot(end.1)) >= NEARLY_STRAIGHT {
            return points.push(end.0);
        }
        self.sample([from, from.midpoint(to)], depth - 1, points);
        self.sample([from.midpoint(to), to], depth - 1, points);
    }
}

pub fn round(tree: &Octree, radius: f32, corners: &[Vec3], points: &mut Vec<Vec3>) {
    points.clear();
    points.push(corners[0]);
    for bend in corners.windows(3) {
        let ((inward, before), (outward, after)) =
            ((bend[1] - bend[0]).normalize_and_length(), (bend[2] - bend[1]).normalize_and_length());
        let (first, widest) = (points.len(), lesser(REACH / tree.frame.unit, SHARE * lesser(before, after)));
        let reaches = std::iter::successors(Some(widest), |reach| Some(reach / 3.0)).take(TRIES);
        let mut reaches = reaches.take_while(|&reach| inward.dot(outward) < GENTLE && reach > 8.0 * tree.frame.margin);
        let is_rounded = reaches.any(|reach| {
            points.truncate(first);
            add_bend([-2.0 * inward, -inward, Vec3::ZERO, outward, 2.0 * outward].map(|way| way * reach), points);
            points[first..].iter_mut().for_each(|point| *point += bend[1]);
            points[first..]
                .windows(2)
                .all(|leg| tree.frame.bounds.holds(leg[1]) && tree.is_clear(leg[0], leg[1], radius))
        });
        if !is_rounded {
            points.truncate(first);
            points.push(bend[1]);
        }
    }
    points.push(corners[corners.len() - 1]);
}

fn add_bend([a, b, c, d, e]: [Vec3; 5], points: &mut Vec<Vec3>) {
    points.push(b);
    [[a, b, c, d], [b, c, d, e]]
        .into_iter()
        .for_each(|span| Hermite::catmull_rom(span).sample([0.0, 1.0], DEPTH, points));
}
