//! Clips convex polygons and segments to axis-aligned slabs and boxes.

use glam::Vec3;

/// The part of a convex polygon that lies from `low` to `high` along `axis`.
pub(super) fn slab(polygon: &[Vec3], axis: usize, low: f32, high: f32) -> Vec<Vec3> {
    half(&half(polygon, axis, low, |value| value >= low), axis, high, |value| value <= high)
}

fn half(polygon: &[Vec3], axis: usize, plane: f32, keeps: impl Fn(f32) -> bool) -> Vec<Vec3> {
    let mut kept = Vec::with_capacity(polygon.len() + 1);
    for (&a, &b) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
        if keeps(a[axis]) {
            kept.push(a);
        }
        if keeps(a[axis]) != keeps(b[axis]) && a[axis] != plane && b[axis] != plane {
            kept.push(crossing(a, b, axis, plane));
        }
    }
    kept
}

/// Returns where an edge crosses a plane. It is the same point whichever way the edge runs, so that neighbours meet
/// exactly.
fn crossing(a: Vec3, b: Vec3, axis: usize, plane: f32) -> Vec3 {
    let (a, b) = if a[axis] < b[axis] { (a, b) } else { (b, a) };
    let mut point = a + (b - a) * ((plane - a[axis]) / (b[axis] - a[axis]));
    point[axis] = plane;
    point
}

pub(super) fn fan(polygon: Vec<Vec3>) -> impl Iterator<Item = [Vec3; 3]> {
    (2..polygon.len()).map(move |k| [polygon[0], polygon[k - 1], polygon[k]])
}

pub(super) fn triangle_in_box(triangle: [Vec3; 3], low: Vec3, high: Vec3) -> impl Iterator<Item = [Vec3; 3]> {
    fan((0..3).fold(triangle.to_vec(), |polygon, axis| slab(&polygon, axis, low[axis], high[axis])))
}

pub(super) fn segment_in_box(segment: [Vec3; 2], low: Vec3, high: Vec3) -> Option<[Vec3; 2]> {
    (0..3).try_fold(segment, |[a, b], axis| {
        let pull_in = |end: Vec3| {
            let plane = end[axis].max(low[axis]).min(high[axis]);
            if plane == end[axis] { end } else { crossing(a, b, axis, plane) }
        };
        (a[axis].max(b[axis]) >= low[axis] && a[axis].min(b[axis]) <= high[axis]).then(|| [a, b].map(pull_in))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn clipping_keeps_what_is_in_the_box() {
        let triangle = [Vec3::ZERO, Vec3::X * 4.0, Vec3::Z * 4.0];
        let pieces = triangle_in_box(triangle, Vec3::new(1.0, -1.0, 1.0), Vec3::splat(2.5));
        let area: f32 = pieces.map(|[a, b, c]| (b - a).cross(c - a).length() / 2.0).sum();
        assert!((area - 1.75).abs() < 1e-5, "{area}");

        let segment = [Vec3::ZERO, Vec3::splat(4.0)];
        assert_eq!(segment_in_box(segment, Vec3::ONE, Vec3::splat(2.0)), Some([Vec3::ONE, Vec3::splat(2.0)]));
        assert_eq!(segment_in_box(segment, Vec3::X * 3.0, Vec3::new(4.0, 1.0, 1.0)), None);
    }
}
