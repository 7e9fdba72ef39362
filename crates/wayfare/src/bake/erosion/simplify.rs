//! Simplifies a contour to as few corners as its tolerance allows. It may give up free ground, but adds almost none.
//!
//! Corners are pushed on a stack one by one, and the rules in `reductions` shorten the top of the stack.

use glam::Vec2;

use super::tangents::{BorderPoint, ContourCorner, FittedContour};
use crate::math::geometry::{closest_on_segment, greater, lesser, previous_index};

/// How far the mesh's edge may lie closer to a barrier than the radius, as a fraction of the radius.
const INTRUSION: f32 = 0.01;

/// The most points of the true border that one edge may replace. The limit keeps the running time linear.
const MAX_SPAN: usize = 128;

#[derive(Default)]
pub struct ContourSimplifier {
    pub(super) points: Vec<BorderPoint>,
    corners: Vec<ContourCorner>,
    /// The stack of corners that this pass has seen. The last few may still change.
    pub(super) done: Vec<ContourCorner>,
    /// `INTRUSION` in metres.
    pub(super) intrusion: f32,
}

impl ContourSimplifier {
    /// The simplified corners of a closed contour; none if it has fewer than three.
    pub fn run(&mut self, contour: &FittedContour, radius: f32) -> &[ContourCorner] {
        self.done.clear();
        if contour.corners.len() < 3 {
            return &self.done;
        }
        self.intrusion = INTRUSION * radius;
        let has_extra_corner = self.cut_open(contour);
        // Round corners come first, so that the straight edges beside them stay where they are.
        self.pass(Self::reduce_gently);
        self.pass(Self::reduce);
        self.corners.pop();
        if let [first, second, .., last] = self.corners[..]
            && has_extra_corner
            && closest_on_segment(first.at, last.at, second.at).distance(first.at) < self.intrusion
        {
            return &self.corners[1..];
        }
        &self.corners
    }

    /// Passes the corners one by one, and reduces the last few for as long as that succeeds.
    #[inline]
    fn pass(&mut self, reduce: impl Fn(&mut Self) -> bool) {
        self.done.clear();
        for k in 0..self.corners.len() {
            self.done.push(self.corners[k]);
            while reduce(self) {}
        }
        std::mem::swap(&mut self.corners, &mut self.done);
    }

    /// Cuts the loop open into a polyline. Its ends cannot move, so they are put where little is lost: on the layer's
    /// border, or else in the middle of the longest edge. Returns whether that added a corner.
    fn cut_open(&mut self, contour: &FittedContour) -> bool {
        let (corners, count) = (&contour.corners, contour.corners.len());
        let length = |&k: &usize| corners[k].at.distance_squared(corners[previous_index(k, count)].at).to_bits();
        let fixed = corners.iter().position(|corner| corner.is_fixed);
        let first = fixed.or_else(|| (0..count).max_by_key(length)).unwrap_or(0);
        let (start, total) = (corners[first].point, contour.points.len());
        self.points.clear();
        self.corners.clear();
        let mut last = corners[first];
        if fixed.is_none() {
            last.at = last.at.midpoint(corners[previous_index(first, count)].at);
            self.corners.push(ContourCorner { point: 0, is_fixed: true, ..last });
        }
        self.points.extend(contour.points[start..].iter().chain(&contour.points[..=start]));
        let renumbered =
            |corner: &ContourCorner, lap: usize| ContourCorner { point: corner.point + lap - start, ..*corner };
        self.corners.extend(corners[first..].iter().map(|corner| renumbered(corner, 0)));
        self.corners.extend(corners[..first].iter().map(|corner| renumbered(corner, total)));
        self.corners.push(ContourCorner { point: total, is_fixed: true, ..last });
        debug_assert!(self.corners.is_sorted_by_key(|corner| corner.point));
        fixed.is_none()
    }

    /// Whether an edge stays close to the border points that it replaces, within a fraction of their tolerances.
    #[inline]
    pub(super) fn fits(&self, from: &ContourCorner, to: &ContourCorner, fraction: f32) -> bool {
        let along = to.at - from.at;
        let length = along.length();
        let points = self.points.get(from.point + 1..to.point).unwrap_or_default();
        points.len() <= MAX_SPAN
            && points.iter().all(|point| {
                let (left, ahead) = (along.perp_dot(point.at - from.at), along.dot(point.at - from.at));
                let (inner, outer) = (fraction * self.intrusion * length, fraction * point.tolerance * length);
                (left <= inner) & (left >= -outer) & (ahead >= -outer) & (ahead <= length * length + outer)
            })
    }

    /// The point of a stretch of the border that lies furthest left of a direction, unless the stretch is too long.
    #[inline]
    pub(super) fn outermost(&self, direction: Vec2, [first, last]: [usize; 2]) -> Option<usize> {
        let reach = |k: usize| direction.perp_dot(self.points[k].at - self.points[first].at);
        (last - first <= MAX_SPAN).then(|| (first..=last).max_by(|&p, &q| reach(p).total_cmp(&reach(q))))?
    }

    /// A corner at `at`, if that is within the tolerance of the border between points `first` and `last`.
    #[inline]
    pub(super) fn corner_at(&self, at: Vec2, [first, last]: [usize; 2]) -> Option<ContourCorner> {
        let point = (first..=last).min_by_key(|&k| self.points[k].at.distance_squared(at).to_bits())?;
        let [previous, own, next] =
            [point.saturating_sub(1), point, (point + 1).min(self.points.len() - 1)].map(|k| self.points[k]);
        let distance = |other: &BorderPoint| closest_on_segment(at, own.at, other.at).distance_squared(at);
        let tolerance = lesser(own.tolerance, greater(previous.tolerance, next.tolerance));
        (lesser(distance(&previous), distance(&next)) <= tolerance * tolerance).then_some(ContourCorner {
            at,
            point,
            is_fixed: false,
        })
    }
}
