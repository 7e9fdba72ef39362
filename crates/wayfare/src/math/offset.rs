//! Grows lines and shapes by the agent's radius. Round corners are drawn outside the true arc.

use glam::Vec2;

use crate::math::geometry::{lesser, next_index, previous_index};

/// The most that a round corner stands out beyond the radius, in metres.
const MAX_BULGE: f32 = 0.042;

/// Offsets outlines by a fixed radius.
#[derive(Clone, Copy)]
pub struct OutlineOffset {
    pub radius: f32,
    /// The cosine of the widest arc that a single point of a round corner may replace.
    widest_cos: f32,
}

impl OutlineOffset {
    pub fn new(radius: f32) -> Self {
        // One point covers just over 45 degrees at most, so that a right angle takes two points.
        let half = radius / (radius + MAX_BULGE);
        Self { radius, widest_cos: (2.0 * half * half - 1.0).max(0.7) }
    }

    /// The furthest that an offset outline lies from what it surrounds, apart from rounding to the lattice.
    pub fn reach(&self) -> f32 {
        self.radius + lesser(MAX_BULGE, 0.09 * self.radius)
    }

    /// Emits the outline on the right of a closed polyline. A polyline that runs there and back gives a line's whole
    /// outline. The outline may cross itself, but winds round every point within the radius on that side.
    pub fn trace(&self, points: &[Vec2], mut emit: impl FnMut(Vec2)) {
        let count = points.len();
        let step = |k: usize| (points[next_index(k, count)] - points[k]).normalize_and_length();
        let mut arriving = step(previous_index(0, count));
        for (k, &corner) in points.iter().enumerate() {
            let ((before, before_length), (after, after_length)) = (arriving, step(k));
            arriving = (after, after_length);
            let (from, to, sin, cos) = (-before.perp(), -after.perp(), before.perp_dot(after), before.dot(after));
            if sin > 0.0 || (sin == 0.0 && cos < 0.0) {
                self.arc(corner, from, to, &mut emit);
            } else if -2.0 * self.radius * sin <= (1.0 + cos) * lesser(before_length, after_length) && cos > -0.99 {
                emit(corner + (from + to) * (self.radius / (1.0 + cos)));
            } else {
                // The sides are too short to meet, so the outline passes through the corner.
                [corner + from * self.radius, corner, corner + to * self.radius].into_iter().for_each(&mut emit);
            }
        }
    }

    /// Emits the points where tangents meet, counter-clockwise from one normal to another.
    fn arc(&self, centre: Vec2, from: Vec2, to: Vec2, emit: &mut impl FnMut(Vec2)) {
        let cos = from.dot(to);
        if cos >= self.widest_cos {
            return emit(centre + (from + to) * (self.radius / (1.0 + cos)));
        }
        let middle = (from - to).perp().normalize();
        self.arc(centre, from, middle, emit);
        self.arc(centre, middle, to, emit);
    }
}

#[cfg(test)]
mod tests {
    use glam::vec2;

    use super::*;
    use crate::math::geometry::{closest_on_segment, cyclic_pairs};

    fn outline(offset: OutlineOffset, points: &[Vec2]) -> Vec<Vec2> {
        let mut outline = Vec::new();
        offset.trace(points, |at| outline.push(at));
        outline
    }

    fn distance(at: Vec2, polygon: &[Vec2]) -> f32 {
        cyclic_pairs(polygon).map(|(a, b)| closest_on_segment(at, a, b).distance(at)).fold(f32::INFINITY, lesser)
    }

    #[test]
    fn an_outline_lies_between_the_radius_and_the_reach() {
        let triangle = [Vec2::ZERO, vec2(5.0, 1.0), vec2(1.0, 2.0)];
        for offset in [0.1, 0.5, 3.0].map(OutlineOffset::new) {
            for points in [&triangle[..], &triangle[..2]] {
                let outline = outline(offset, points);
                assert!(outline.iter().all(|&at| distance(at, points) <= offset.reach() + 1e-4));
                assert!(points.iter().all(|&at| (distance(at, &outline) - offset.radius).abs() < 1e-4));
            }
        }
    }

    #[test]
    fn inside_corners_are_mitred() {
        let clockwise = [Vec2::ZERO, vec2(0.0, 4.0), vec2(4.0, 4.0), vec2(4.0, 0.0)];
        let inside = [Vec2::ONE, vec2(1.0, 3.0), vec2(3.0, 3.0), vec2(3.0, 1.0)];
        assert_eq!(outline(OutlineOffset::new(1.0), &clockwise), inside);
    }
}
