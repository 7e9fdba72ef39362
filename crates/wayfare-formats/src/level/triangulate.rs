//! Triangulates a face, convex or not, and keeps its winding. The result is a fan where the first corner sees the
//! whole face, and comes from ear clipping otherwise.

use earcut::Earcut;
use wayfare::DVec3;

/// Holds memory that is reused from face to face.
#[derive(Default)]
pub(super) struct Triangulator {
    earcut: Earcut<f64>,
    projected: Vec<[f64; 2]>,
    /// The triangles so far, each as three indices into the face's corners.
    indices: Vec<u32>,
}

impl Triangulator {
    /// Triangulates a face of at least three corners. Every corner is used, so that a closed shell stays closed.
    pub(super) fn triangulate<'a>(
        &'a mut self,
        face: &'a [u32],
        vertices: &[DVec3],
    ) -> impl Iterator<Item = [u32; 3]> + 'a {
        debug_assert!(face.len() >= 3);
        self.indices.clear();
        if face.len() > 3 {
            self.project(face, vertices);
        }
        if face.len() == 3 || self.is_fan() {
            self.indices.extend((1..face.len() as u32 - 1).flat_map(|k| [0, k, k + 1]));
        } else {
            self.earcut.earcut(self.projected.iter().copied(), &[], &mut self.indices);
            self.keep_winding();
            self.restore_skipped_corners();
        }
        self.indices.as_chunks().0.iter().map(|triangle| triangle.map(|k| face[k as usize]))
    }

    /// Projects the face along its main axis so that it runs counter-clockwise.
    fn project(&mut self, face: &[u32], vertices: &[DVec3]) {
        let offset = |&index: &u32| vertices[index as usize] - vertices[face[0] as usize];
        let normal: DVec3 = face.windows(2).map(|edge| offset(&edge[0]).cross(offset(&edge[1]))).sum();
        let axis = normal.abs().max_position();
        let (u, v) = ((axis + 1) % 3, (axis + 2) % 3);
        self.projected.clear();
        self.projected.extend(face.iter().map(offset).map(|p| [p[u], p[v] * normal[axis].signum()]));
    }

    /// Whether the first corner sees the whole face. A face too large to measure is refused later, by its extent.
    fn is_fan(&self) -> bool {
        !(1..self.projected.len() as u32 - 1).any(|k| self.signed_area([0, k, k + 1]) < 0.0)
    }

    /// Returns twice the area of a projected triangle, which is negative if it runs clockwise.
    fn signed_area(&self, triangle: [u32; 3]) -> f64 {
        let [a, b, c] = triangle.map(|k| self.projected[k as usize]);
        (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])
    }

    /// Reverses the triangles if they run clockwise, since Earcut does not promise a winding.
    fn keep_winding(&mut self) {
        if self.indices.as_chunks().0.iter().map(|&triangle| self.signed_area(triangle)).sum::<f64>() < 0.0 {
            self.indices.reverse();
        }
    }

    /// Adds a sliver for each collinear corner that Earcut left out, since the neighbouring faces still use it.
    fn restore_skipped_corners(&mut self) {
        let count = self.projected.len() as u32;
        let mut used = vec![false; count as usize];
        for &k in &self.indices {
            used[k as usize] = true;
        }
        let first = self.indices.first().copied().unwrap_or(0);
        let mut anchor = first;
        for k in (1..count).map(|step| (first + step) % count) {
            let next = (k + 1) % count;
            if used[k as usize] {
                anchor = k;
            } else if next != anchor {
                self.indices.extend([anchor, k, next]);
            }
        }
    }
}
