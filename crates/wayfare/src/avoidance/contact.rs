//! Keeps the steps that agents have chosen from ending inside each other.
//!
//! Overlaps are pushed apart in Jacobi passes: each agent corrects its own step from the others' steps of the last
//! pass.

use super::disc::{AgentDisc, MotionState};
use super::linear_program::VelocityConstraint;
use super::marked::set_bits;
use super::vector::Vector;
use crate::math::geometry::greater;

/// The most contacts that an agent keeps. Six equal discs fit round one, so this is enough for an even crowd on the
/// ground.
const MAX_CONTACTS: usize = 8;

/// The share of each overlap that one pass removes. All agents move at once, so removing all of it would overshoot.
const RELAXATION: f32 = 0.7;

/// An overlap of less than this share of the summed radii is left, so that a crowd comes to rest.
pub const CONTACT_SLOP: f32 = 0.006;

/// No step may deepen an overlap beyond this share of the summed radii, which keeps a pressing crowd from compressing.
const MAX_OVERLAP: f32 = 0.03;

/// A body, and the step that it is about to take.
#[derive(Clone, Copy, Debug, Default)]
pub struct ContactBody<V> {
    pub position: V,
    pub step: V,
    pub radius: f32,
    /// Half the length of a capsule's upright axis, or 0 for a disc or a ball.
    pub half_axis: f32,
}

/// The neighbours that one agent may touch before it next chooses a velocity.
#[derive(Clone, Copy, Debug, Default)]
pub struct ContactCandidates {
    /// Each neighbour's index, above four bits for the tenths of their overlap that this agent undoes.
    packed: [u32; MAX_CONTACTS],
    count: u8,
}

impl ContactCandidates {
    #[inline]
    pub fn clear(&mut self) {
        self.count = 0;
    }

    /// Adds a neighbour, unless the list is full.
    ///
    /// A full list is a budget and no broken invariant: an agent can have 16 neighbours within reach. They are offered
    /// nearest first, so the furthest are left out, and this agent does not resolve its overlaps with those.
    #[inline]
    pub fn push(&mut self, other: u32, tenths: u8) {
        if usize::from(self.count) < MAX_CONTACTS {
            self.packed[usize::from(self.count)] = other << 4 | u32::from(tenths & 15);
            self.count += 1;
        }
    }

    /// Yields each neighbour, with the tenths of their overlap that this agent undoes.
    #[inline]
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (u32, u8)> {
        (0..self.count.into()).map(|k| self.get(k))
    }

    #[inline]
    fn get(&self, k: usize) -> (u32, u8) {
        let packed = self.packed[k % MAX_CONTACTS];
        (packed >> 4, packed as u8 & 15)
    }
}

/// The contacts that one agent can have in this tick.
#[derive(Clone, Copy, Debug, Default)]
pub struct ActiveContacts {
    /// A bit for each of the agent's contact candidates that is near enough.
    near: u16,
    /// The agent's deepest overlap before the step, as a share of the summed radii.
    depth: f32,
    /// Whether an obstacle is near enough to limit the step.
    pub has_barrier: bool,
}

impl ActiveContacts {
    #[inline]
    pub fn new<V: Vector>(
        touches: &ContactCandidates,
        discs: &[AgentDisc<V>],
        index: usize,
        dt: f32,
        has_barrier: bool,
    ) -> Self {
        let (me, mut touching) = (&discs[index], Self { near: 0, depth: 0.0, has_barrier });
        for (k, (number, _)) in touches.iter().enumerate() {
            let other = &discs[number as usize];
            let (squared, radii) = (me.offset_to(other).squared(), me.radius + other.radius);
            let reach = radii + (me.max_speed + other.max_speed) * dt;
            touching.near |= u16::from((squared < reach * reach) & (other.state != MotionState::Absent)) << k;
            if squared < radii * radii {
                touching.depth = greater(touching.depth, 1.0 - squared.sqrt() / radii);
            }
        }
        touching
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.near == 0 && !self.has_barrier
    }

    /// Yields each neighbour that is near enough, with the tenths of their overlap that this agent undoes.
    #[inline]
    fn others(&self, touches: &ContactCandidates) -> impl Iterator<Item = (u32, u8)> {
        set_bits(self.near.into()).map(|k| touches.get(k))
    }

    /// Returns the agent's step after one pass, or `None` if it needs no change. The caller still has to apply the top
    /// speed and the walls.
    #[inline]
    pub fn corrected_step<V: Vector>(
        &self,
        touches: &ContactCandidates,
        bodies: &[ContactBody<V>],
        index: u32,
        barrier: Option<VelocityConstraint<V>>,
    ) -> Option<V> {
        let (me, mut shift) = (&bodies[index as usize], V::default());
        for (number, tenths) in self.others(touches) {
            let other = &bodies[number as usize];
            let (offset, radii) = (
                ((other.position - me.position) + (other.step - me.step)).to_axis(other.half_axis),
                me.radius + other.radius,
            );
            let enough = radii * (1.0 - CONTACT_SLOP);
            if offset.squared() < enough * enough {
                let (toward, distance) = offset.direction_and_length();
                let toward = if distance > 1e-5 { toward } else { V::between(index, number) };
                shift += toward * ((distance - radii) * (RELAXATION / 10.0) * f32::from(tenths));
            }
        }
        let step = me.step + shift;
        match barrier.filter(|barrier| barrier.violation(step) > CONTACT_SLOP * me.radius) {
            Some(barrier) => Some(step + barrier.normal * barrier.violation(step)),
            None => (shift != V::default()).then_some(step),
        }
    }

    /// Whether the agent's step takes it too deep into a neighbour.
    #[inline]
    pub fn goes_too_deep<V: Vector>(&self, touches: &ContactCandidates, bodies: &[ContactBody<V>], index: u32) -> bool {
        let (me, allowed) = (&bodies[index as usize], 1.0 - greater(MAX_OVERLAP, self.depth));
        self.others(touches).fold(false, |is_too_deep, (number, _)| {
            let other = &bodies[number as usize];
            let (before, least) =
                ((other.position - me.position).to_axis(other.half_axis), allowed * (me.radius + other.radius));
            let after = ((other.position - me.position) + (other.step - me.step)).to_axis(other.half_axis);
            is_too_deep | ((after.squared() < least * least) & (me.step.dot(before) > 0.0))
        })
    }
}

#[cfg(test)]
mod tests {
    use glam::Vec2;

    use super::*;

    #[test]
    fn an_agent_undoes_its_share_of_an_overlap() {
        let discs = [0.0, 1.0].map(|x| AgentDisc {
            position: Vec2::X * x,
            radius: 0.5,
            max_speed: 3.0,
            state: MotionState::Moving,
            ..AgentDisc::default()
        });
        let mut bodies =
            discs.map(|disc| ContactBody { position: disc.position, radius: disc.radius, ..ContactBody::default() });
        let mut touches = ContactCandidates::default();
        touches.push(1, 5);
        let touching = ActiveContacts::new(&touches, &discs, 0, 0.1, false);
        assert_eq!(touching.corrected_step(&touches, &bodies, 0, None), None);
        assert!(!touching.goes_too_deep(&touches, &bodies, 0));

        bodies[0].step = Vec2::X * 0.2;
        let step = touching.corrected_step(&touches, &bodies, 0, None).unwrap();
        assert!(step.abs_diff_eq(Vec2::X * (0.2 - 0.2 * 0.5 * RELAXATION), 1e-6), "{step}");
        assert!(touching.goes_too_deep(&touches, &bodies, 0));
    }

    #[test]
    fn a_full_list_keeps_the_first_neighbours() {
        let mut touches = ContactCandidates::default();
        (0..16).for_each(|other| touches.push(other, 5));
        assert!(touches.iter().eq((0..MAX_CONTACTS as u32).map(|other| (other, 5))));
    }
}
