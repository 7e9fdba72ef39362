//! The simplifier's rules. Each tries to replace the last few corners in `done` with fewer, and says whether it did.
//!
//! A corner is *reflex* if the contour turns round an obstacle there. A *notch* is a corner that turns the other way.

use std::f32::consts::PI;

use glam::Vec2;

use super::simplify::ContourSimplifier;
use super::tangents::ContourCorner;
use crate::math::geometry::orientation;

/// The widest turn round an obstacle that two, three and four corners can make within the tolerance, each as a cosine
/// and a sine.
const MAX_TURNS: [Vec2; 3] = [Vec2::new(-0.29, 0.96), Vec2::new(-0.94, 0.35), Vec2::new(-0.84, -0.55)];

/// The most corners of a bump that is flattened at once.
const MAX_BUMP: usize = 3;

impl ContourSimplifier {
    /// Removes a corner if that uses almost none of the tolerance, or goes round an obstacle with fewer corners.
    #[inline]
    pub(super) fn reduce_gently(&mut self) -> bool {
        self.drop_corner(0.05) || self.drop_edge() || self.respace::<3>()
    }

    /// Removes a corner by any rule. Reflex corners matter most, since each of them splits a polygon.
    #[inline]
    pub(super) fn reduce(&mut self) -> bool {
        self.drop_corner(1.0)
            || self.drop_edge()
            || self.respace::<3>()
            || self.respace::<4>()
            || self.respace::<5>()
            || self.cut_notch()
            || (1..=MAX_BUMP).any(|count| self.flatten_bump(count))
    }

    /// Removes the second last corner, if the edge that replaces it is within `fraction` of the tolerance.
    #[inline]
    fn drop_corner(&mut self, fraction: f32) -> bool {
        let [.., from, middle, to] = self.done[..] else { return false };
        // The corner itself is the likeliest to be too far off.
        let (off, limit) =
            (orientation(from.at, to.at, middle.at), 2.0 * fraction * self.points[middle.point].tolerance);
        let is_near = off * off <= limit * limit * from.at.distance_squared(to.at);
        let is_dropped = !middle.is_fixed && is_near && self.fits(&from, &to, fraction);
        if is_dropped {
            self.done.swap_remove(self.done.len() - 2);
        }
        is_dropped
    }

    /// Extends the two edges beside a short one round an obstacle until they meet.
    #[inline]
    fn drop_edge(&mut self) -> bool {
        let [.., a, b, c, d] = self.done[..] else { return false };
        if !is_reflex(&a, &b, &c) || !is_reflex(&b, &c, &d) || (b.at - a.at).dot(d.at - c.at) <= 0.0 {
            return false;
        }
        let Some(corner) = self.corner_at(line_intersection(b.at, b.at - a.at, c.at, d.at - c.at), [b.point, c.point])
        else {
            return false;
        };
        let count = self.done.len();
        self.done[count - 3] = corner;
        self.done.swap_remove(count - 2);
        true
    }

    /// Goes round an obstacle with one corner fewer than `COUNT`, by edges that touch it and turn by equal angles.
    #[inline]
    fn respace<const COUNT: usize>(&mut self) -> bool {
        let Some(start) = self.done.len().checked_sub(COUNT + 2) else { return false };
        let [a, b, .., d, e] = self.done[start..] else { return false };
        if !self.done[start..].windows(3).all(is_middle_reflex) {
            return false;
        }
        let (arriving, leaving) = ((b.at - a.at).normalize_or_zero(), (e.at - d.at).normalize_or_zero());
        let turned = Vec2::new(arriving.dot(leaving), leaving.perp_dot(arriving));
        if turned.perp_dot(MAX_TURNS[COUNT - 3]) <= 0.0 {
            return false;
        }
        let (sin, cos) = libm::sincosf((libm::atan2f(turned.y, -turned.x) - PI) / (COUNT - 1) as f32);
        let (mut corners, mut on, mut direction, mut point) = ([a; COUNT], b.at, arriving, b.point);
        for k in 1..COUNT {
            let (next_on, next_direction, touch) = if k + 1 == COUNT {
                (d.at, leaving, d.point)
            } else {
                let turned = Vec2::new(cos, sin).rotate(direction);
                let Some(touch) = self.outermost(turned, [point, d.point]) else { return false };
                (self.points[touch].at - turned.perp() * (0.9 * self.intrusion), turned, touch)
            };
            let at = line_intersection(on, direction, next_on, next_direction);
            let Some(corner) = self.corner_at(at, [point, touch]) else { return false };
            if (at - corners[k - 1].at).dot(direction) <= 0.0 || (k > 1 && !self.fits(&corners[k - 1], &corner, 1.0)) {
                return false;
            }
            (corners[k], on, direction, point) = (corner, next_on, next_direction, touch);
        }
        if (e.at - corners[COUNT - 1].at).dot(leaving) <= 0.0 {
            return false;
        }
        self.done.truncate(start);
        self.done.extend(corners.into_iter().chain([e]));
        true
    }

    /// Extends the edge beyond a reflex corner across the shallow notch beside it.
    #[inline]
    fn cut_notch(&mut self) -> bool {
        let [.., a, b, c, d] = self.done[..] else { return false };
        let is_notch_first = is_reflex(&b, &c, &d);
        if b.is_fixed || c.is_fixed || is_reflex(&a, &b, &c) == is_notch_first {
            return false;
        }
        let at = line_intersection(b.at, b.at - a.at, c.at, d.at - c.at);
        let corner = match is_notch_first {
            true => before_notch(&a, &b, at).filter(|corner| self.fits(corner, &d, 1.0)),
            false => after_notch(&c, &d, at).filter(|corner| self.fits(&a, corner, 1.0)),
        };
        let Some(corner) = corner else { return false };
        self.done.truncate(self.done.len() - 3);
        self.done.extend([corner, d]);
        true
    }

    /// Replaces the edges at `count` corners that stand out only a little by one edge that touches the outermost.
    #[inline]
    fn flatten_bump(&mut self, count: usize) -> bool {
        let Some(start) = self.done.len().checked_sub(count + 4) else { return false };
        let [a, b, ref between @ .., d, e] = self.done[start..] else { return false };
        let direction = d.at - b.at;
        let limit = 2.0 * self.points[between[0].point].tolerance * direction.length();
        let is_near = |c: &ContourCorner| orientation(b.at, d.at, c.at).abs() <= limit;
        if b.is_fixed || d.is_fixed || !between.iter().all(|c| !c.is_fixed && is_near(c)) {
            return false;
        }
        let [turns_first, turns_last] = [is_reflex(&a, &b, &between[0]), is_reflex(&between[count - 1], &d, &e)];
        if !self.done[start + 1..start + count + 3].windows(3).any(is_middle_reflex) {
            return false;
        }
        let Some(touch) = self.outermost(direction, [b.point, d.point]) else { return false };
        let [first, second] = [(b.at, b.at - a.at), (d.at, e.at - d.at)]
            .map(|(at, heading)| line_intersection(at, heading, self.points[touch].at, direction));
        let first = match turns_first {
            true => self.corner_at(first, [b.point, touch]).filter(|it| (it.at - a.at).dot(b.at - a.at) > 0.0),
            false => before_notch(&a, &b, first),
        };
        let second = match turns_last {
            true => self.corner_at(second, [touch, d.point]).filter(|it| (it.at - e.at).dot(d.at - e.at) > 0.0),
            false => after_notch(&d, &e, second),
        };
        let (Some(first), Some(second)) = (first, second) else { return false };
        if (second.at - first.at).dot(direction) <= 0.0 || !self.fits(&first, &second, 1.0) {
            return false;
        }
        self.done.truncate(start + 1);
        self.done.extend([first, second, e]);
        true
    }
}

/// Whether a corner is free to move and turns round an obstacle.
#[inline]
fn is_reflex(previous: &ContourCorner, corner: &ContourCorner, next: &ContourCorner) -> bool {
    !corner.is_fixed && orientation(previous.at, corner.at, next.at) < 0.0
}

/// Whether the middle one of three corners is reflex.
#[inline]
fn is_middle_reflex(three: &[ContourCorner]) -> bool {
    is_reflex(&three[0], &three[1], &three[2])
}

/// A corner at `at`, if that is on the edge that leads into a notch. The notch's border point passes to the next edge.
#[inline]
fn before_notch(from: &ContourCorner, notch: &ContourCorner, at: Vec2) -> Option<ContourCorner> {
    let is_on_edge = from.point < notch.point && (from.at - at).dot(notch.at - at) < 0.0;
    is_on_edge.then(|| ContourCorner { at, point: notch.point - 1, is_fixed: false })
}

/// A corner at `at`, if that is on the edge that leads out of a notch. The notch's border point passes to the edge
/// before.
#[inline]
fn after_notch(notch: &ContourCorner, to: &ContourCorner, at: Vec2) -> Option<ContourCorner> {
    let is_on_edge = notch.point < to.point && (to.at - at).dot(notch.at - at) < 0.0;
    is_on_edge.then(|| ContourCorner { at, point: notch.point + 1, is_fixed: false })
}

/// Where two lines cross, each given by a point and a direction.
#[inline]
fn line_intersection(a: Vec2, heading: Vec2, b: Vec2, other: Vec2) -> Vec2 {
    a + heading * ((b - a).perp_dot(other) / heading.perp_dot(other))
}
