//! Picks the neighbours that can affect an agent's choice of velocity. It tests four at a time and takes no branch,
//! since one would often be mispredicted.

use wide::f32x4;

use super::input::{SIDESTEP_SECONDS, SteeringInput};
use super::passing::{INERTIA, PASSING_DISTANCE, REPULSION_RANGE};
use crate::avoidance::disc::AgentDisc;
use crate::avoidance::marked::set_bits;
use crate::avoidance::neighbours::MAX_NEIGHBOURS;
use crate::avoidance::vector::Vector;
use crate::math::geometry::greater;

/// The neighbours that are near, soon to collide, or ahead with something to tell. One value is reused for many
/// agents.
#[derive(Default)]
pub struct RelevantNeighbours {
    bearings: [BearingsX4; MAX_NEIGHBOURS / 4],
    /// Whether a moving agent's centre is within three times the summed radii.
    pub has_mover_near: bool,
}

/// Where four neighbours are.
#[derive(Clone, Copy, Default)]
struct BearingsX4 {
    /// The unit vector to each, axis by axis. It means nothing for one that is too near to have a direction.
    toward: [f32x4; 3],
    distance: f32x4,
    /// A bit for each that is too far off to be touched, followed or kept apart from.
    distant: u32,
}

impl RelevantNeighbours {
    /// Looks at an agent's neighbours, and returns the indices into `near` of those that are relevant, in order.
    #[inline(always)]
    pub fn pick<V: Vector>(
        &mut self,
        near: &[u32],
        discs: &[AgentDisc<V>],
        own: &SteeringInput<V>,
    ) -> impl Iterator<Item = usize> + use<V> {
        let (me, mut picked) = (&discs[own.index as usize], 0);
        self.has_mover_near = false;
        for (number, (chunk, bearings)) in near.chunks(4).zip(&mut self.bearings).enumerate() {
            let disc = |k: usize| &discs[chunk[k.min(chunk.len() - 1)] as usize];
            let (relevant, has_mover_near) = test(me, [disc(0), disc(1), disc(2), disc(3)], own, bearings);
            (picked, self.has_mover_near) = (picked | relevant << (4 * number), self.has_mover_near | has_mover_near);
        }
        set_bits(u64::from(picked) & ((1 << near.len()) - 1))
    }

    /// Whether the neighbour with this index into `near` matters only for what it may do later.
    #[inline(always)]
    pub fn is_distant(&self, index: usize) -> bool {
        self.bearings[index % MAX_NEIGHBOURS / 4].distant >> (index % 4) & 1 != 0
    }

    /// The direction and the distance to the neighbour with this index into `near`, as of the last
    /// [`pick`](Self::pick). There is no direction to a neighbour on the same spot.
    #[inline(always)]
    pub fn bearing<V: Vector>(&self, index: usize) -> (Option<V>, f32) {
        let (BearingsX4 { toward, distance, .. }, lane) = (&self.bearings[index % MAX_NEIGHBOURS / 4], index % 4);
        let distance = distance.as_array()[lane];
        ((distance > 1e-5).then(|| V::from_axes(|k| toward[k].as_array()[lane])), distance)
    }
}

/// Fills in the bearings of four neighbours. Returns a bit for each that is relevant, and whether any is a mover nearby.
#[inline(always)]
fn test<V: Vector>(
    me: &AgentDisc<V>,
    others: [&AgentDisc<V>; 4],
    own: &SteeringInput<V>,
    bearings: &mut BearingsX4,
) -> (u32, bool) {
    let (radii, pace) = (lanes(others, |it| it.radius) + me.radius, lanes(others, |it| it.preferred_speed));
    let (predicted, [mut squared, mut along, mut closing_squared, mut ahead]) =
        (me.predicted_velocity(), [f32x4::ZERO; 4]);
    for k in 0..V::AXES {
        let offset = offsets(me, others, k);
        let theirs =
            lanes(others, |it| it.velocity[k]) * INERTIA + lanes(others, |it| it.heading[k]) * (pace * (1.0 - INERTIA));
        let closing = predicted[k] - theirs;
        (squared, along, bearings.toward[k]) = (squared + offset * offset, along + offset * closing, offset);
        (closing_squared, ahead) = (closing_squared + closing * closing, ahead + offset * me.heading[k]);
    }
    bearings.distance = squared.sqrt();
    bearings.toward[..V::AXES].iter_mut().for_each(|axis| *axis *= f32x4::ONE / bearings.distance);
    let least = f32x4::splat(greater(me.max_speed * (own.headway + own.interval), own.separation));
    let travel = (lanes(others, |it| it.max_speed) + me.max_speed) * own.interval;
    let (reach, clearance) =
        (radii + least.fast_max(travel).fast_max(radii * REPULSION_RANGE), radii * PASSING_DISTANCE);
    let is_on_course =
        along.simd_gt(f32x4::ZERO) & (along * along).simd_gt((squared - clearance * clearance) * closing_squared);
    let is_soon = (along - closing_squared * SIDESTEP_SECONDS).simd_lt(radii * closing_squared.sqrt());
    let is_near = squared.simd_lt(radii * 9.0 * radii);
    let has_more_counterflow = lanes(others, |it| it.counterflow).simd_gt(f32x4::splat(me.counterflow));
    let is_informative = (is_near & has_more_counterflow) | pace.simd_eq(f32x4::ZERO);
    let is_in_reach = squared.simd_lt(reach * reach);
    bearings.distant = !is_in_reach.to_bitmask();
    let is_relevant = is_in_reach | (is_on_course & is_soon) | (is_informative & ahead.simd_gt(f32x4::ZERO));
    (is_relevant.to_bitmask(), (is_near & pace.simd_gt(f32x4::ZERO)).any())
}

/// One axis of [`AgentDisc::offset_to`], for four neighbours.
#[inline(always)]
fn offsets<V: Vector>(me: &AgentDisc<V>, others: [&AgentDisc<V>; 4], axis: usize) -> f32x4 {
    let offset = lanes(others, |it| it.position[axis]) - me.position[axis];
    if V::AXES == 2 || axis != 1 {
        return offset;
    }
    // A selection, unlike a minimum, treats signed zeros alike on every target.
    let (low, high) = (lanes(others, |it| -it.half_axis), lanes(others, |it| it.half_axis));
    let raised = offset.simd_gt(low).select(offset, low);
    offset - raised.simd_lt(high).select(raised, high)
}

#[inline(always)]
fn lanes<V>([a, b, c, d]: [&AgentDisc<V>; 4], field: impl Fn(&AgentDisc<V>) -> f32) -> f32x4 {
    f32x4::from([field(a), field(b), field(c), field(d)])
}
