//! A bounding volume hierarchy over triangles, split at the median of the longest axis. Unlike a grid, its size does
//! not depend on how large the triangles are.

use glam::Vec3;

use crate::math::geometry::Bounds;

/// The most triangles in a leaf. More make the tree smaller, and each leaf slower to search.
const MAX_LEAF_TRIANGLES: usize = 8;

pub type Triangle = [Vec3; 3];

pub struct TriangleBvh {
    triangles: Vec<Triangle>,
    /// Node `k` has the children `2k + 1` and `2k + 2`, each with half of its triangles.
    boxes: Vec<Bounds>,
}

impl TriangleBvh {
    pub fn new(mut triangles: Vec<Triangle>) -> Self {
        let mut boxes = vec![Bounds::default(); 2 * triangles.len().div_ceil(MAX_LEAF_TRIANGLES).next_power_of_two()];
        split(&mut triangles, 0, &mut boxes);
        Self { triangles, boxes }
    }

    /// Whether `test` holds for any triangle whose box touches this one.
    pub fn any(&self, within: Bounds, mut test: impl FnMut(&Triangle) -> bool) -> bool {
        self.search(&self.triangles, 0, within, &mut test)
    }

    /// Visits the triangles whose box touches this one.
    pub fn visit(&self, within: Bounds, mut visit: impl FnMut(&Triangle)) {
        self.any(within, |triangle| {
            visit(triangle);
            false
        });
    }

    fn search(
        &self,
        triangles: &[Triangle],
        node: usize,
        within: Bounds,
        test: &mut impl FnMut(&Triangle) -> bool,
    ) -> bool {
        let touches = |(min, max): Bounds| min.cmple(within.1).all() && within.0.cmple(max).all();
        if !touches(self.boxes[node]) {
            return false;
        }
        if triangles.len() <= MAX_LEAF_TRIANGLES {
            return triangles.iter().any(|triangle| touches(bounds(triangle.iter().copied())) && test(triangle));
        }
        let (left, right) = triangles.split_at(triangles.len() / 2);
        self.search(left, 2 * node + 1, within, test) || self.search(right, 2 * node + 2, within, test)
    }
}

fn split(triangles: &mut [Triangle], node: usize, boxes: &mut [Bounds]) {
    boxes[node] = bounds(triangles.as_flattened().iter().copied());
    if triangles.len() > MAX_LEAF_TRIANGLES {
        let middle = |&[a, b, c]: &Triangle| a + b + c;
        let (min, max) = bounds(triangles.iter().map(middle));
        let (axis, half) = ((max - min).max_position(), triangles.len() / 2);
        triangles.select_nth_unstable_by(half, |a, b| middle(a)[axis].total_cmp(&middle(b)[axis]));
        let (left, right) = triangles.split_at_mut(half);
        split(left, 2 * node + 1, boxes);
        split(right, 2 * node + 2, boxes);
    }
}

fn bounds(points: impl Iterator<Item = Vec3>) -> Bounds {
    points.fold((Vec3::INFINITY, Vec3::NEG_INFINITY), |(min, max), point| (min.min(point), max.max(point)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::random::Random;

    #[test]
    fn visits_the_triangles_that_a_scan_finds() {
        let mut random = Random(5);
        let mut point = |scale: f32| Vec3::from([0; 3].map(|_| random.unit() as f32)) * scale;
        for count in [0, 1, 8, 9, 17, 200] {
            let triangles = Vec::from_iter((0..count).map(|_| [point(10.0); 3].map(|corner| corner + point(2.0))));
            let bvh = TriangleBvh::new(triangles.clone());
            for _ in 0..20 {
                let (low, mut found) = (point(8.0), Vec::new());
                bvh.visit((low, low + 4.0), |triangle| found.push(*triangle));
                for triangle in &triangles {
                    let (min, max) = bounds(triangle.iter().copied());
                    assert_eq!(found.contains(triangle), min.cmple(low + 4.0).all() && low.cmple(max).all());
                }
            }
        }
    }
}
