//! Cutting a face, convex or not, into triangles that look the same way.

use earcut::Earcut;
use wayfare::DVec3;

/// Holds memory that is reused from face to face.
#[derive(Default)]
pub(super) struct FaceCutter {
    earcut: Earcut<f64>,
    flat: Vec<[f64; 2]>,
    /// Three to a triangle, as positions in the face.
    cut: Vec<u32>,
}

impl FaceCutter {
    /// `face` has at least three corners. Each is used, so that a closed shell stays closed.
    pub(super) fn cut<'a>(&'a mut self, face: &'a [u32], vertices: &[DVec3]) -> impl Iterator<Item = [u32; 3]> + 'a {
        self.cut.clear();
        if face.len() > 3 {
            self.flatten(face, vertices);
        }
        if face.len() == 3 || self.is_fan() {
            self.cut.extend((1..face.len() as u32 - 1).flat_map(|k| [0, k, k + 1]));
        } else {
            self.earcut.earcut(self.flat.iter().copied(), &[], &mut self.cut);
            self.keep_winding();
            self.restore_skipped_corners();
        }
        self.cut.as_chunks().0.iter().map(|triangle| triangle.map(|k| face[k as usize]))
    }

    /// Projects the face along its main axis so that it runs counter-clockwise.
    fn flatten(&mut self, face: &[u32], vertices: &[DVec3]) {
        let offset = |&index: &u32| vertices[index as usize] - vertices[face[0] as usize];
        let normal: DVec3 = face.windows(2).map(|edge| offset(&edge[0]).cross(offset(&edge[1]))).sum();
        let axis = normal.abs().max_position();
        let (u, v) = ((axis + 1) % 3, (axis + 2) % 3);
        self.flat.clear();
        self.flat.extend(face.iter().map(offset).map(|p| [p[u], p[v] * normal[axis].signum()]));
    }

    /// Whether the first corner sees the whole face. A face too large to measure is refused later, by its extent.
    fn is_fan(&self) -> bool {
        !(1..self.flat.len() as u32 - 1).any(|k| self.turn([0, k, k + 1]) < 0.0)
    }

    fn turn(&self, triangle: [u32; 3]) -> f64 {
        let [a, b, c] = triangle.map(|k| self.flat[k as usize]);
        (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])
    }

    /// Earcut does not say which way its triangles run.
    fn keep_winding(&mut self) {
        if self.cut.as_chunks().0.iter().map(|&triangle| self.turn(triangle)).sum::<f64>() < 0.0 {
            self.cut.reverse();
        }
    }

    /// Earcut may pass over corners that lie in line, which the neighbouring faces still use.
    fn restore_skipped_corners(&mut self) {
        let count = self.flat.len() as u32;
        let mut used = vec![false; count as usize];
        for &k in &self.cut {
            used[k as usize] = true;
        }
        let first = self.cut.first().copied().unwrap_or(0);
        let mut anchor = first;
        for k in (1..count).map(|step| (first + step) % count) {
            let next = (k + 1) % count;
            if used[k as usize] {
                anchor = k;
            } else if next != anchor {
                self.cut.extend([anchor, k, next]);
            }
        }
    }
}
