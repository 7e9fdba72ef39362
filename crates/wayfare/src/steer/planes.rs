//! ORCA's half-spaces (van den Berg, Guy, Lin and Manocha, 2011), four neighbours at a time.
//!
//! It differs from the paper in one way: a pair on course to collide always swerves, where the paper's nearest way out
//! may be to brake. Braking is what makes a symmetric meeting stall.

use wide::f32x4;

use super::grid::MAX_NEAR;
use super::program::{Limit, Limits};
use super::vector::Vector;

/// Overlapping bodies are asked to part within this many seconds.
const PARTING: f32 = 0.25;

/// Breaks the tie of an exactly head-on pair, as a share of their distance for each second.
const BIAS: f32 = 1e-3;

type Lanes = [f32x4; 3];

/// The neighbours that one agent passes.
pub struct Pairs<V> {
    count: usize,
    offsets: [V; MAX_NEAR],
    closings: [V; MAX_NEAR],
    radii: [f32; MAX_NEAR],
    shares: [f32; MAX_NEAR],
}

impl<V: Vector> Pairs<V> {
    #[inline]
    pub fn new() -> Self {
        let (vectors, numbers) = ([V::default(); MAX_NEAR], [0.0; MAX_NEAR]);
        Self { count: 0, offsets: vectors, closings: vectors, radii: numbers, shares: numbers }
    }

    /// `offset` leads to the neighbour and is not zero, `closing` is the agent's velocity less the neighbour's,
    /// `radii` their sum, and `share` how much of the avoiding the agent does.
    #[inline]
    pub fn push(&mut self, offset: V, closing: V, radii: f32, share: f32) {
        let k = self.count % MAX_NEAR;
        (self.offsets[k], self.closings[k], self.radii[k], self.shares[k]) = (offset, closing, radii, share);
        self.count += 1;
    }

    /// Adds the limits that keep an agent at this velocity clear of them all for `horizon` seconds.
    #[inline]
    pub fn limit(&self, velocity: V, horizon: f32, limits: &mut Limits<V>) {
        for first in (0..self.count.min(MAX_NEAR)).step_by(4) {
            let lanes = |value: &dyn Fn(usize) -> f32| {
                f32x4::from_array(std::array::from_fn(|k| value((first + k) % MAX_NEAR)))
            };
            let gather = |vector: &dyn Fn(usize) -> V| -> Lanes {
                std::array::from_fn(|axis| if axis < V::AXES { lanes(&|k| vector(k)[axis]) } else { f32x4::ZERO })
            };
            let (offset, closing) = (gather(&|k| self.offsets[k]), gather(&|k| self.closings[k]));
            let aside = gather(&|k| self.offsets[k].aside());
            let (normal, change) = escape::<V>(offset, closing, aside, lanes(&|k| self.radii[k]), horizon);
            let (normal, change) = (normal.map(f32x4::to_array), (change * lanes(&|k| self.shares[k])).to_array());
            for k in 0..(self.count - first).min(4) {
                let normal = V::from_axes(|axis| normal[axis][k]);
                limits.push(Limit { normal, least: normal.dot(velocity) + change[k] });
            }
        }
    }
}

/// The way out of the closing velocities that collide, and how far along it the edge is.
#[inline(always)]
fn escape<V: Vector>(offset: Lanes, closing: Lanes, aside: Lanes, radii: f32x4, horizon: f32) -> (Lanes, f32x4) {
    let dot = |a: Lanes, b: Lanes| (1..V::AXES).fold(a[0] * b[0], |sum, k| sum + a[k] * b[k]);
    let mix = |a: Lanes, p: f32x4, b: Lanes, q: f32x4| -> Lanes { std::array::from_fn(|k| a[k] * p + b[k] * q) };
    let (one, tiny, rate) = (f32x4::ONE, f32x4::splat(1e-20), f32x4::splat(1.0 / horizon));
    let squared = dot(offset, offset) + tiny;
    let inverse = one / squared.sqrt();
    let is_apart = squared.simd_gt(radii * radii);

    // The side of the cone of collisions that the closing velocity is nearest to.
    let across =
        mix(mix(closing, one, offset, -dot(closing, offset) * inverse * inverse), one, aside, f32x4::splat(-BIAS));
    let sine = is_apart.select(radii * inverse, one);
    let cosine_squared = one - sine * sine;
    let widening = ((cosine_squared & cosine_squared.simd_gt(tiny)) / (dot(across, across) + tiny)).sqrt();
    let side = mix(offset, -sine * inverse, across, widening);

    // Its blunt tip, where collisions come only after the horizon.
    let from_tip = mix(closing, one, offset, -rate);
    let (depth, tip_squared) = (dot(from_tip, offset), dot(from_tip, from_tip) + tiny);
    let is_before_tip = is_apart
        & depth.simd_lt(f32x4::ZERO)
        & (depth * depth).simd_gt(radii * radii * tip_squared)
        & tip_squared.simd_gt(radii * radii * rate * rate);
    let scale = one / tip_squared.sqrt();
    let normal: Lanes = std::array::from_fn(|k| is_before_tip.select(from_tip[k] * scale, side[k]));

    let edge = (dot(normal, offset) + radii) * is_apart.select(rate, f32x4::splat(1.0 / PARTING));
    (normal, edge - dot(normal, closing))
}
