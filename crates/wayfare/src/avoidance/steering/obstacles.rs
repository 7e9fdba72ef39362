//! Velocity constraints from obstacles that are not carved into the mesh. Each obstacle is a convex outline or a ball.

use glam::{Vec2, Vec3};

use crate::avoidance::linear_program::{VelocityConstraint, VelocityConstraints};
use crate::avoidance::vector::Vector;
use crate::avoidance::velocity_obstacle::AgentPairs;
use crate::math::geometry::{closest_on_segment, cyclic_pairs, greater};

/// For how many seconds a velocity must stay clear of an outline. A ball gets twice as long.
const HORIZON: f32 = 1.0;

/// Returns the outward unit normal of a counter-clockwise outline at its point nearest to zero, and the signed distance
/// of zero from that point, which is negative inside.
pub fn distance_to_outline(outline: impl Iterator<Item = (Vec2, Vec2)>) -> (Vec2, f32) {
    let (mut nearest, mut is_inside) = ((Vec2::X, f32::INFINITY), true);
    for (a, b) in outline {
        let (away, distance) = (-closest_on_segment(Vec2::ZERO, a, b)).direction_and_length();
        let is_left = (b - a).perp_dot(-a) > 0.0;
        is_inside &= is_left;
        if distance < nearest.1 {
            nearest = (if distance > 0.0 { away } else { (a - b).perp().normalize_or(Vec2::X) }, distance);
        }
    }
    if is_inside { (-nearest.0, -nearest.1) } else { nearest }
}

/// Returns the constraint that keeps a disc at `at` clear of an outline that moves at `velocity`. If `wanted` leads
/// into the outline within `horizon` seconds, the disc goes round by the side that is nearer to `wanted`.
pub fn avoid_outline(
    outline: &[Vec2],
    velocity: Vec2,
    at: Vec2,
    radius: f32,
    wanted: Vec2,
    horizon: f32,
) -> VelocityConstraint<Vec2> {
    let (away, distance) = distance_to_outline(cyclic_pairs(outline).map(|(a, b)| (a - at, b - at)));
    let constraint = |normal: Vec2, least: f32| VelocityConstraint { normal, threshold: least + normal.dot(velocity) };
    let wait = constraint(away, (radius - distance) / horizon.clamp(0.01, HORIZON));
    if wait.violation(wanted) <= 0.0 {
        return wait;
    }
    // On each side, the constraint is the tangent that clears every corner by the radius.
    let [left, right] = [1.0, -1.0].map(|side: f32| {
        let tangents = outline.iter().map(|&corner| {
            let (toward, length) = (corner - at).direction_and_length();
            let sine = (radius / greater(length, 1e-6)).min(1.0);
            toward.perp() * side * (1.0 - sine * sine).sqrt() - toward * sine
        });
        let widest = tangents.reduce(|a, b| if a.perp_dot(b) * side > 0.0 { b } else { a });
        constraint(widest.filter(|_| distance > radius).unwrap_or(away), 0.0)
    });
    match distance > radius {
        true if left.violation(wanted) <= right.violation(wanted) => left,
        true => right,
        false => wait,
    }
}

/// Adds the constraint that keeps a ball with `velocity` clear of another at `offset`, whose velocity is `theirs`.
/// `radii` is the sum of their radii.
pub fn avoid_ball(offset: Vec3, velocity: Vec3, theirs: Vec3, radii: f32, constraints: &mut VelocityConstraints<Vec3>) {
    let mut pairs = AgentPairs::default();
    pairs.push(if offset.squared() > 1e-10 { offset } else { Vec3::NEG_Y * 1e-3 }, velocity - theirs, radii, 1.0);
    pairs.add_constraints(velocity, 2.0 * HORIZON, constraints);
}

#[cfg(test)]
mod tests {
    use super::*;

    const SQUARE: [Vec2; 4] = [Vec2::new(2.0, -1.0), Vec2::new(4.0, -1.0), Vec2::new(4.0, 1.0), Vec2::new(2.0, 1.0)];

    #[test]
    fn the_distance_to_an_outline_is_negative_inside() {
        let from = |at: Vec2| distance_to_outline(cyclic_pairs(&SQUARE).map(|(a, b)| (a - at, b - at)));
        assert_eq!(from(Vec2::ZERO), (Vec2::NEG_X, 2.0));
        assert_eq!(from(Vec2::new(3.0, 0.5)), (Vec2::Y, -0.5));
    }

    #[test]
    fn a_disc_goes_round_by_the_nearer_side() {
        for side in [1.0, -1.0] {
            let wanted = Vec2::new(3.0, 0.3 * side);
            let constraint = avoid_outline(&SQUARE, Vec2::ZERO, Vec2::ZERO, 0.5, wanted, 1.0);
            assert!(constraint.violation(wanted) > 0.0);
            // The boundary passes the near corner at the disc's radius.
            assert!((constraint.normal.dot(Vec2::new(2.0, side)) + 0.5).abs() < 1e-4);
        }
    }
}
