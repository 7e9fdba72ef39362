//! A tree of boxes over triangles. Unlike a grid, its size does not depend on how large they are.

use glam::Vec3;

/// The most triangles in a leaf.
const LEAF: usize = 8;

pub type Triangle = [Vec3; 3];
type Bounds = (Vec3, Vec3);

pub struct Tree {
    triangles: Vec<Triangle>,
    /// Node `k` has the children `2k + 1` and `2k + 2`, each with half of its triangles.
    boxes: Vec<Bounds>,
}

impl Tree {
    pub fn new(mut triangles: Vec<Triangle>) -> Self {
        let mut boxes = vec![Bounds::default(); 2 * triangles.len().div_ceil(LEAF).next_power_of_two()];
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

    fn search(&self, own: &[Triangle], node: usize, within: Bounds, test: &mut impl FnMut(&Triangle) -> bool) -> bool {
        let touches = |(min, max): Bounds| min.cmple(within.1).all() && within.0.cmple(max).all();
        if !touches(self.boxes[node]) {
            return false;
        }
        if own.len() <= LEAF {
            return own.iter().any(|triangle| touches(bounds(triangle.iter().copied())) && test(triangle));
        }
        let (left, right) = own.split_at(own.len() / 2);
        self.search(left, 2 * node + 1, within, test) || self.search(right, 2 * node + 2, within, test)
    }
}

fn split(triangles: &mut [Triangle], node: usize, boxes: &mut [Bounds]) {
    boxes[node] = bounds(triangles.as_flattened().iter().copied());
    if triangles.len() > LEAF {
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
