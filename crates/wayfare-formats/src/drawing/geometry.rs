//! Geometry helpers that the writers of all formats share.

use std::collections::HashMap;

use wayfare::Vec3;

/// Returns a triangle's normal, which is not of unit length.
pub(super) fn normal([a, b, c]: [Vec3; 3]) -> Vec3 {
    (b - a).cross(c - a)
}

/// Returns the line that stands for a wall in a plan, where the wall has no area: its widest edge, at the height of its
/// top. A triangle that is not nearly vertical gives `None`.
pub(super) fn wall_line(triangle: [Vec3; 3]) -> Option<[Vec3; 2]> {
    let [a, b, c] = triangle;
    let top = a.y.max(b.y).max(c.y);
    let edges = [[a, b], [b, c], [c, a]].map(|edge| edge.map(|point| point.with_y(top)));
    let widest = edges.into_iter().max_by(|p, q| p[0].distance_squared(p[1]).total_cmp(&q[0].distance_squared(q[1])));
    widest.filter(|_| normal(triangle).normalize_or(Vec3::Y).y.abs() < 0.05)
}

/// Returns the lowest and highest corner of the box round some points, or zeros if there are none.
pub(super) fn bounds(points: impl Iterator<Item = Vec3>) -> (Vec3, Vec3) {
    points.map(|point| (point, point)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or_default()
}

/// Returns the distinct points in the order of first use, and for each of `points` its index among them.
pub(super) fn weld(points: &[Vec3]) -> (Vec<Vec3>, Vec<u32>) {
    let (mut distinct, mut known) = (Vec::new(), HashMap::new());
    let index = |&point: &Vec3| {
        *known.entry(point.to_array().map(f32::to_bits)).or_insert_with(|| {
            distinct.push(point);
            distinct.len() as u32 - 1
        })
    };
    let indices = points.iter().map(index).collect();
    (distinct, indices)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn welding_numbers_points_by_first_use() {
        let (distinct, indices) = weld(&[Vec3::Z, Vec3::X, Vec3::Z, Vec3::Y, Vec3::X]);
        assert_eq!(distinct, [Vec3::Z, Vec3::X, Vec3::Y]);
        assert_eq!(indices, [0, 1, 0, 2, 1]);
    }

    #[test]
    fn only_a_wall_has_a_line_in_a_plan() {
        let wall = [Vec3::ZERO, Vec3::new(4.0, 0.0, 0.0), Vec3::new(1.0, 3.0, 0.0)];
        assert_eq!(wall_line(wall), Some([Vec3::new(0.0, 3.0, 0.0), Vec3::new(4.0, 3.0, 0.0)]));
        assert_eq!(wall_line([Vec3::ZERO, Vec3::Z, Vec3::X]), None);
    }
}
