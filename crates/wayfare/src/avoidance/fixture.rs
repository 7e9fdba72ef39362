//! Random values for unit tests.

use super::vector::Vector;
use crate::math::random::Random;

pub fn range(random: &mut Random, low: f32, high: f32) -> f32 {
    low + (high - low) * random.unit() as f32
}

/// A point whose every coordinate is within `reach` of zero.
pub fn point<V: Vector>(random: &mut Random, reach: f32) -> V {
    let axes = [0; 3].map(|_| range(random, -reach, reach));
    V::from_axes(|k| axes[k])
}
