//! Clips a triangle to a box.

use glam::Vec3;

/// What is left of a triangle. Each of the six sides of a box adds at most one corner; the rest is for rounding.
#[derive(Clone, Copy)]
pub struct Clipped {
    corners: [Vec3; 12],
    count: usize,
}

impl Clipped {
    const EMPTY: Self = Self { corners: [Vec3::ZERO; 12], count: 0 };

    pub fn new(triangle: [Vec3; 3]) -> Self {
        let mut whole = Self::EMPTY;
        triangle.into_iter().for_each(|corner| whole.push(corner));
        whole
    }

    pub fn corners(&self) -> &[Vec3] {
        &self.corners[..self.count]
    }

    /// The part from `low` to `high` along an axis.
    pub fn between(&self, axis: usize, low: f32, high: f32) -> Self {
        self.keep(|corner| corner[axis] - low).keep(|corner| high - corner[axis])
    }

    /// The least and the greatest coordinate along an axis, unless nothing is left.
    pub fn extent(&self, axis: usize) -> Option<(f32, f32)> {
        extent(self.corners().iter().map(|corner| corner[axis]))
    }

    fn keep(&self, inside_by: impl Fn(Vec3) -> f32) -> Self {
        let mut kept = Self::EMPTY;
        let Some(mut from) = self.corners().last().copied() else { return kept };
        for &to in self.corners() {
            let (before, after) = (inside_by(from), inside_by(to));
            if (before < 0.0) != (after < 0.0) {
                kept.push(from + (to - from) * (before / (before - after)));
            }
            if after >= 0.0 {
                kept.push(to);
            }
            from = to;
        }
        kept
    }

    fn push(&mut self, corner: Vec3) {
        self.corners[self.count] = corner;
        self.count += 1;
    }
}

/// The least and the greatest of some numbers.
pub fn extent(values: impl Iterator<Item = f32>) -> Option<(f32, f32)> {
    values.map(|value| (value, value)).reduce(|(low, high), (value, _)| (low.min(value), high.max(value)))
}
