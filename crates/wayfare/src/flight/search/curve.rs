//! Rounds a path's corners with a centripetal Catmull-Rom curve.
//!
//! Each corner gets an extra control point on both of its legs. The curve then keeps to the legs between corners, and
//! swings out near a corner, away from what the corner goes round. If the curve touches anything or strays into
//! dearer air, the extra points move closer to the corner. The last resort is to leave the corner sharp.

use glam::Vec3;

use super::shorten::length;
use super::space::SearchSpace;
use crate::math::geometry::lesser;

/// The cosine of 7 degrees. Chords stay that near the curve's direction, so it turns at most 14 at a point.
const NEARLY_STRAIGHT: f32 = 0.992_55;

/// A corner whose cosine is over this, that of 14 degrees, needs no rounding.
const GENTLE: f32 = 0.970_3;

/// The extra control points start at most this many metres from their corner.
const REACH: f32 = 6.0;
/// They also start within this share of the shorter leg. It is under a half, so that two corners' curves never overlap.
const SHARE: f32 = 0.45;

/// How many distances are tried for the extra control points, each a third of the last.
const TRIES: usize = 5;

/// The share of the cost of a corner's two legs that its curve may add by swinging into dearer air.
const MAX_SURCHARGE: f32 = 0.01;

/// The most times that a span of the curve is halved when it is sampled.
const DEPTH: u32 = 7;

/// One span of the curve, as the coefficients of a cubic polynomial, lowest power first.
struct CubicSpan([Vec3; 4]);

impl CubicSpan {
    /// Makes the span from the second control point to the third.
    fn catmull_rom([a, b, c, d]: [Vec3; 4]) -> Self {
        let [p, q, r] = [b - a, c - b, d - c].map(|leg| leg.length().sqrt());
        let start = ((b - a) / p - (c - a) / (p + q) + (c - b) / q) * q;
        let end = ((c - b) / q - (d - b) / (q + r) + (d - c) / r) * q;
        Self([b, start, 3.0 * (c - b) - 2.0 * start - end, 2.0 * (b - c) + start + end])
    }

    /// Returns the point and the unit direction at `t`, from 0 to 1.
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

/// Replaces `points` with a curve through `corners` that is clear for the flier.
pub fn round(space: SearchSpace, corners: &[Vec3], points: &mut Vec<Vec3>) {
    let (tree, radius) = (space.tree, space.radii.flown);
    debug_assert!(corners.len() >= 2, "a path has a start and an end");
    points.clear();
    points.push(corners[0]);
    for bend in corners.windows(3) {
        let ((inward, before), (outward, after)) =
            ((bend[1] - bend[0]).normalize_and_length(), (bend[2] - bend[1]).normalize_and_length());
        let (first, widest) = (points.len(), lesser(REACH / tree.frame.unit, SHARE * lesser(before, after)));
        let reaches = std::iter::successors(Some(widest), |reach| Some(reach / 3.0)).take(TRIES);
        let reaches = reaches.take_while(|&reach| inward.dot(outward) < GENTLE && reach > 8.0 * tree.frame.margin);
        let is_clear = |leg: &[Vec3]| tree.frame.bounds.holds(leg[1]) && tree.is_clear(leg[0], leg[1], radius);
        // A curve that strays into dearer air is tried again tighter, but the tightest is still better than none.
        let is_rounded = reaches.clone().enumerate().any(|(tried, reach)| {
            points.truncate(first);
            add_bend([-2.0 * inward, -inward, Vec3::ZERO, outward, 2.0 * outward].map(|way| way * reach), points);
            points[first..].iter_mut().for_each(|point| *point += bend[1]);
            (!strays(space, bend, &points[first..]) || tried + 1 == reaches.clone().count())
                && points[first..].windows(2).all(is_clear)
        });
        if !is_rounded {
            points.truncate(first);
            points.push(bend[1]);
        }
    }
    points.push(corners[corners.len() - 1]);
}

/// Whether the curve round the middle one of three corners swings into air that is much dearer than that on the legs.
fn strays(space: SearchSpace, bend: &[Vec3], curve: &[Vec3]) -> bool {
    if space.costs.is_uniform {
        return false;
    }
    let (cost, replaced) = (|line| space.costs.of_line(space.tree, line), [curve[0], bend[1], curve[curve.len() - 1]]);
    cost(curve) - cost(&replaced) * length(curve) / length(&replaced) > MAX_SURCHARGE * cost(bend)
}

fn add_bend([a, b, c, d, e]: [Vec3; 5], points: &mut Vec<Vec3>) {
    points.push(b);
    [[a, b, c, d], [b, c, d, e]]
        .into_iter()
        .for_each(|span| CubicSpan::catmull_rom(span).sample([0.0, 1.0], DEPTH, points));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bend_passes_through_its_corner_and_turns_gently() {
        let mut points = Vec::new();
        add_bend([-2.0 * Vec3::X, -Vec3::X, Vec3::ZERO, Vec3::Z, 2.0 * Vec3::Z], &mut points);
        assert!(points.iter().any(|point| point.length() < 1e-5));
        assert!(points[0] == -Vec3::X && points[points.len() - 1].distance(Vec3::Z) < 1e-5);
        for bend in points.windows(3) {
            assert!((bend[1] - bend[0]).normalize().dot((bend[2] - bend[1]).normalize()) > GENTLE);
        }
    }
}
