//! Gives a contour as few corners as its tolerance allows. It may take free ground, but adds next to none.

use glam::Vec2;

use super::tangents::{Corner, Curve, Point};
use crate::geometry::{before, closest_on_segment, greater, lesser, turn};

/// How far the mesh's edge may lie within the radius, as a share of it.
const INTRUSION: f32 = 0.01;

/// The most points of the true border that one edge stands for. It keeps the time linear.
const MAX_SPAN: usize = 128;

#[derive(Default)]
pub struct Simplifier {
    points: Vec<Point>,
    corners: Vec<Corner>,
    /// The corners that have been passed, of which the last few may still change.
    done: Vec<Corner>,
    intrusion: f32,
}

impl Simplifier {
    pub fn run(&mut self, curve: &Curve, radius: f32) -> &[Corner] {
        self.done.clear();
        if curve.corners.len() < 3 {
            return &self.done;
        }
        self.intrusion = INTRUSION * radius;
        let has_extra_corner = self.open(curve);
        // Round corners come first, so that the straight edges beside them stay where they are.
        for share in [0.05, 1.0] {
            self.done.clear();
            for k in 0..self.corners.len() {
                self.done.push(self.corners[k]);
                while self.drop_corner(share) || self.drop_edge() || self.merge_edges() {}
            }
            std::mem::swap(&mut self.corners, &mut self.done);
        }
        self.corners.pop();
        if let [first, second, .., last] = self.corners[..]
            && has_extra_corner
            && closest_on_segment(first.at, last.at, second.at).distance(first.at) < self.intrusion
        {
            return &self.corners[1..];
        }
        &self.corners
    }

    /// Lays the loop out as a line that starts and ends where little can be gained: on the border, or else in the
    /// middle of the longest edge. Says whether that took an extra corner.
    fn open(&mut self, curve: &Curve) -> bool {
        let (corners, count) = (&curve.corners, curve.corners.len());
        let length = |&k: &usize| corners[k].at.distance_squared(corners[before(k, count)].at).to_bits();
        let fixed = corners.iter().position(|corner| corner.is_fixed);
        let first = fixed.or_else(|| (0..count).max_by_key(length)).unwrap_or(0);
        let (start, total) = (corners[first].point, curve.points.len());
        self.points.clear();
        self.corners.clear();
        let mut last = corners[first];
        if fixed.is_none() {
            last.at = last.at.midpoint(corners[before(first, count)].at);
            self.corners.push(Corner { point: 0, is_fixed: true, ..last });
        }
        self.points.extend(curve.points[start..].iter().chain(&curve.points[..=start]));
        let renumbered = |corner: &Corner, lap: usize| Corner { point: corner.point + lap - start, ..*corner };
        self.corners.extend(corners[first..].iter().map(|corner| renumbered(corner, 0)));
        self.corners.extend(corners[..first].iter().map(|corner| renumbered(corner, total)));
        self.corners.push(Corner { point: total, is_fixed: true, ..last });
        debug_assert!(self.corners.is_sorted_by_key(|corner| corner.point));
        fixed.is_none()
    }

    /// Whether an edge keeps to the points that it stands for, within a share of their tolerances.
    #[inline]
    fn fits(&self, from: &Corner, to: &Corner, share: f32) -> bool {
        let along = to.at - from.at;
        let length = along.length();
        let points = self.points.get(from.point + 1..to.point).unwrap_or_default();
        points.len() <= MAX_SPAN
            && points.iter().all(|point| {
                let (left, ahead) = (along.perp_dot(point.at - from.at), along.dot(point.at - from.at));
                let (inner, outer) = (share * self.intrusion * length, share * point.tolerance * length);
                (left <= inner) & (left >= -outer) & (ahead >= -outer) & (ahead <= length * length + outer)
            })
    }

    /// Joins the last corner straight to the one two before it.
    #[inline]
    fn drop_corner(&mut self, share: f32) -> bool {
        let [.., from, middle, to] = self.done[..] else { return false };
        // The corner itself is the likeliest to be too far off.
        let (off, limit) = (turn(from.at, to.at, middle.at), 2.0 * share * self.points[middle.point].tolerance);
        let is_near = off * off <= limit * limit * from.at.distance_squared(to.at);
        let is_dropped = !middle.is_fixed && is_near && self.fits(&from, &to, share);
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
        let Some(corner) = self.corner_at(meeting(b.at, b.at - a.at, c.at, d.at - c.at), [b.point, c.point]) else {
            return false;
        };
        let count = self.done.len();
        self.done[count - 3] = corner;
        self.done.swap_remove(count - 2);
        true
    }

    /// Replaces two edges round an obstacle by one that touches it, and turns half way between its neighbours.
    #[inline]
    fn merge_edges(&mut self) -> bool {
        let [.., a, b, c, d, e] = self.done[..] else { return false };
        if !is_reflex(&a, &b, &c) || !is_reflex(&b, &c, &d) || !is_reflex(&c, &d, &e) || d.point - b.point > MAX_SPAN {
            return false;
        }
        let (arriving, leaving) = ((b.at - a.at).normalize_or_zero(), (e.at - d.at).normalize_or_zero());
        if arriving.perp_dot(leaving) >= 0.0 || arriving.dot(leaving) < -0.3 {
            return false;
        }
        let direction = arriving + leaving;
        let reach = |point: &Point| direction.perp_dot(point.at - b.at);
        let touch = (b.point..=d.point).max_by(|&p, &q| reach(&self.points[p]).total_cmp(&reach(&self.points[q])));
        let Some(touch) = touch else { return false };
        let [first, second] =
            [(b.at, arriving), (d.at, leaving)].map(|(at, way)| meeting(at, way, self.points[touch].at, direction));
        if (first - a.at).dot(arriving) <= 0.0
            || (e.at - second).dot(leaving) <= 0.0
            || (second - first).dot(direction) <= 0.0
        {
            return false;
        }
        let Some(first) = self.corner_at(first, [b.point, touch]) else { return false };
        let Some(second) = self.corner_at(second, [touch, d.point]) else { return false };
        if !self.fits(&first, &second, 1.0) {
            return false;
        }
        self.done.truncate(self.done.len() - 4);
        self.done.extend([first, second, e]);
        true
    }

    /// A corner at a place, if that is within the tolerance of the border between two of its points.
    #[inline]
    fn corner_at(&self, at: Vec2, [first, last]: [usize; 2]) -> Option<Corner> {
        let point = (first..=last).min_by_key(|&k| self.points[k].at.distance_squared(at).to_bits())?;
        let [previous, own, next] =
            [point.saturating_sub(1), point, (point + 1).min(self.points.len() - 1)].map(|k| self.points[k]);
        let distance = |other: &Point| closest_on_segment(at, own.at, other.at).distance_squared(at);
        let tolerance = lesser(own.tolerance, greater(previous.tolerance, next.tolerance));
        (lesser(distance(&previous), distance(&next)) <= tolerance * tolerance).then_some(Corner {
            at,
            point,
            is_fixed: false,
        })
    }
}

/// Whether a corner may move, and turns round an obstacle.
#[inline]
fn is_reflex(previous: &Corner, corner: &Corner, next: &Corner) -> bool {
    !corner.is_fixed && turn(previous.at, corner.at, next.at) < 0.0
}

/// Where two lines cross, each given by a point and a direction.
#[inline]
fn meeting(a: Vec2, way: Vec2, b: Vec2, other: Vec2) -> Vec2 {
    a + way * ((b - a).perp_dot(other) / way.perp_dot(other))
}
