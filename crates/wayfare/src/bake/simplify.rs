//! Douglas and Peucker's simplification of polylines, without recursion.

use glam::Vec2;

use crate::geometry::closest_on_segment;

#[derive(Default)]
pub struct Simplifier {
    pending: Vec<usize>,
}

impl Simplifier {
    /// Emits the points after the first that keep the line within `tolerance` of all of them.
    pub fn run(&mut self, line: &[Vec2], tolerance: f32, mut emit: impl FnMut(Vec2)) {
        self.pending.push(line.len() - 1);
        let mut start = 0;
        while let Some(&end) = self.pending.last() {
            let miss = |k: usize| closest_on_segment(line[k], line[start], line[end]).distance_squared(line[k]);
            let worst = (start + 1..end).map(|k| (miss(k), k)).max_by_key(|worst| worst.0.to_bits());
            match worst.filter(|&(miss, _)| miss > tolerance * tolerance || line[start] == line[end]) {
                Some((_, k)) => self.pending.push(k),
                None => {
                    emit(line[end]);
                    self.pending.pop();
                    start = end;
                }
            }
        }
    }
}
