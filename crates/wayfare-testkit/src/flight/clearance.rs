//! Measures the true distance to a level's triangles on a dense grid.

use glam::{DVec3, UVec3, Vec3};

use crate::geometry::distance_to_triangle;
use crate::primitive::Triangle;

pub struct ClearanceGrid {
    corner: Vec3,
    spacing: f32,
    counts: UVec3,
    /// The clearance at each point, up to a cap.
    clearances: Vec<f32>,
}

impl ClearanceGrid {
    /// Covers a box. Clearances over `cap` count as that.
    pub fn new(triangles: &[Triangle], (min, max): (Vec3, Vec3), spacing: f32, cap: f32) -> Self {
        let counts = ((max - min) / spacing).as_uvec3() + 1;
        let mut grid = Self { corner: min, spacing, counts, clearances: vec![cap; counts.element_product() as usize] };
        for &triangle @ [a, b, c] in triangles {
            let first = ((a.min(b).min(c) - cap - min) / spacing).ceil().as_uvec3();
            let end = ((a.max(b).max(c) + cap - min) / spacing + 1.0).as_uvec3().min(counts);
            let normal = (b - a).cross(c - a).normalize_or_zero();
            for (y, z) in (first.z..end.z).flat_map(|z| (first.y..end.y).map(move |y| (y, z))) {
                for index in (first.x..end.x).map(|x| ((z * counts.y + y) * counts.x + x) as usize) {
                    let (point, known) = (grid.point(index), grid.clearances[index]);
                    if (point - a).dot(normal).abs() < known {
                        grid.clearances[index] = known.min(distance_to_triangle(point, triangle));
                    }
                }
            }
        }
        grid
    }

    pub fn len(&self) -> usize {
        self.clearances.len()
    }

    pub fn point(&self, index: usize) -> Vec3 {
        let (x, y) = (self.counts.x, self.counts.y);
        self.corner + (UVec3::splat(index as u32) / UVec3::new(1, x, x * y) % self.counts).as_vec3() * self.spacing
    }

    pub fn clearance(&self, index: usize) -> f32 {
        self.clearances[index]
    }

    /// Labels the points at which a ball fits. Those that it can certainly get between share a label.
    pub fn components(&self, radius: f32) -> Vec<Option<u32>> {
        // Clearance falls no faster than one goes, so this much at both ends of a step is enough for all of it.
        let fits = |index: usize| self.clearances[index] >= radius + self.spacing / 2.0;
        let (mut components, strides) = (vec![None; self.len()], [1, self.counts.x, self.counts.x * self.counts.y]);
        for seed in (0..self.len()).filter(|&seed| fits(seed)) {
            let mut open = vec![seed];
            while let Some(index) = open.pop() {
                if components[index].is_some() || !fits(index) {
                    continue;
                }
                components[index] = Some(seed as u32);
                for (stride, count) in strides.map(|stride| stride as usize).into_iter().zip(self.counts.to_array()) {
                    let place = index / stride % count as usize;
                    open.extend((place > 0).then(|| index - stride));
                    open.extend((place + 1 < count as usize).then_some(index + stride));
                }
            }
        }
        components
    }
}

/// Whether a segment goes through a triangle from its front, more than a millimetre from its rim and from both ends.
pub fn pierces(ends: [Vec3; 2], triangle: Triangle) -> bool {
    let ([from, to], [a, b, c]) = (ends.map(|end| end.as_dvec3()), triangle.map(|corner| corner.as_dvec3()));
    let normal = (b - a).cross(c - a).normalize_or_zero();
    let [before, after] = [from, to].map(|end| (end - a).dot(normal));
    let point = from.lerp(to, before / (before - after));
    let is_within = |(p, q): (DVec3, DVec3)| (q - p).normalize().cross(point - p).dot(normal) > 1e-3;
    before > 1e-3 && after < -1e-3 && [(a, b), (b, c), (c, a)].into_iter().all(is_within)
}
