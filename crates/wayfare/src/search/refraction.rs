//! Finds where the cheapest way between two points crosses a segment. If the cost changes there, the way bends as light
//! does.

use glam::Vec2;

use crate::math::geometry::lerp_clamped;

/// The point of the segment from `a` to `b` on the shortest way from `from` to `to` that touches it.
#[inline(always)]
pub fn crossing(from: Vec2, to: Vec2, a: Vec2, b: Vec2) -> Vec2 {
    let (edge, from, to) = (b - a, from - a, to - a);
    let (near, far) = (edge.perp_dot(from).abs(), edge.perp_dot(to).abs());
    // This keeps the division defined where both points lie on the line of the segment.
    let tiny = 1e-12;
    lerp_clamped(
        a,
        b,
        (edge.dot(from) * (far + tiny) + edge.dot(to) * near) / ((near + far + tiny) * edge.length_squared()),
    )
}

/// As [`crossing`], where a metre costs `before` up to the segment and `after` beyond it.
pub fn refracted(from: Vec2, to: Vec2, a: Vec2, b: Vec2, [before, after]: [f32; 2]) -> Vec2 {
    if before == after {
        return crossing(from, to, a, b);
    }
    // The cost is convex along the segment, so the sign of its slope says which half holds the least.
    let falls = |t: f32| {
        let at = lerp_clamped(a, b, t);
        (before * (at - from).normalize_or_zero() + after * (at - to).normalize_or_zero()).dot(b - a) < 0.0
    };
    let [mut low, mut high] = [0.0f32, 1.0];
    for _ in 0..12 {
        let middle = low.midpoint(high);
        *(if falls(middle) { &mut low } else { &mut high }) = middle;
    }
    lerp_clamped(a, b, if low == 0.0 { 0.0 } else { high })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::random::Random;

    #[test]
    fn no_point_of_the_segment_gives_a_cheaper_way() {
        let mut random = Random(2);
        let mut between = |low: f32, high: f32| low + (high - low) * random.unit() as f32;
        for case in 0..200 {
            let (a, b) = (Vec2::new(between(-5.0, 0.0), 0.0), Vec2::new(between(1.0, 5.0), 0.0));
            let [from, to] = [-1.0, 1.0].map(|side| Vec2::new(between(-8.0, 8.0), side * between(0.5, 5.0)));
            let rates = [1.0, if case % 2 == 0 { 1.0 } else { between(0.2, 10.0) }];
            let cost = |at: Vec2| rates[0] * from.distance(at) + rates[1] * at.distance(to);
            let least = (0..=1000).map(|k| cost(lerp_clamped(a, b, k as f32 / 1000.0))).reduce(f32::min).unwrap();
            assert!(cost(refracted(from, to, a, b, rates)) < least * 1.001, "case {case}");
        }
    }
}
