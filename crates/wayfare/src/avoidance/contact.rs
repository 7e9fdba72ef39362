//! Keeps the steps that agents chose from ending inside each other.

use super::disc::{Disc, Stance};
use super::program::Limit;
use super::vector::Vector;
use crate::math::geometry::greater;

/// The most bodies that one may touch in a tick.
const MAX_TOUCHES: usize = 8;

/// The part of each overlap that one pass removes. All agents move at once, so the whole would overshoot.
const RELAXATION: f32 = 0.7;

/// An overlap of less than this share of the summed radii is left, so that a crowd comes to rest.
pub const SLACK: f32 = 0.006;

/// No step may deepen an overlap beyond this share of the summed radii.
const DEEPEST: f32 = 0.03;

/// A body, and the step that it is about to take.
#[derive(Clone, Copy, Debug, Default)]
pub struct Puck<V> {
    pub at: V,
    pub step: V,
    pub radius: f32,
    /// As a disc's.
    pub half_axis: f32,
}

/// Those that one agent may touch before its next choice.
#[derive(Clone, Copy, Debug, Default)]
pub struct Touches {
    pub others: [u32; MAX_TOUCHES],
    /// How many tenths of each overlap are its to undo.
    pub shares: [u8; MAX_TOUCHES],
    pub count: u8,
}

impl Touches {
    #[inline]
    pub fn clear(&mut self) {
        self.count = 0;
    }

    #[inline]
    pub fn push(&mut self, other: u32, tenths: u8) {
        if usize::from(self.count) < MAX_TOUCHES {
            (self.others[usize::from(self.count)], self.shares[usize::from(self.count)]) = (other, tenths);
            self.count += 1;
        }
    }

    #[inline]
    pub fn others(&self) -> &[u32] {
        &self.others[..self.count.into()]
    }
}

/// What one agent may touch in this tick.
#[derive(Clone, Copy, Debug, Default)]
pub struct Touching<V> {
    /// A bit for each of its touches that is near enough.
    near: u16,
    /// The deepest that it already stands in another, as a share of the summed radii.
    depth: f32,
    /// On its step, from the nearest obstacle.
    barrier: Option<Limit<V>>,
}

impl<V: Vector> Touching<V> {
    #[inline]
    pub fn new(touches: &Touches, discs: &[Disc<V>], index: usize, dt: f32, barrier: Option<Limit<V>>) -> Self {
        let (me, mut touching) = (&discs[index], Self { near: 0, depth: 0.0, barrier });
        for (k, &number) in touches.others().iter().enumerate() {
            let other = &discs[number as usize];
            let (squared, radii) = (me.offset_to(other).squared(), me.radius + other.radius);
            let reach = radii + (me.speed + other.speed) * dt;
            touching.near |= u16::from((squared < reach * reach) & (other.stance != Stance::Absent)) << k;
            if squared < radii * radii {
                touching.depth = greater(touching.depth, 1.0 - squared.sqrt() / radii);
            }
        }
        touching
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.near == 0 && self.barrier.is_none()
    }

    /// Each other agent that is near enough, with the tenths of their overlap that are this one's to undo.
    #[inline]
    fn others(&self, touches: &Touches) -> impl Iterator<Item = (u32, u8)> {
        let bits = std::iter::successors(Some(self.near), |bits| Some(bits & bits.wrapping_sub(1)));
        let places = bits.take_while(|&bits| bits != 0).map(|bits| bits.trailing_zeros() as usize % MAX_TOUCHES);
        places.map(|k| (touches.others[k], touches.shares[k]))
    }

    /// The agent's step after one pass, before its speed and the walls have their say; `None` if it stands.
    #[inline]
    pub fn correct(&self, touches: &Touches, pucks: &[Puck<V>], index: u32) -> Option<V> {
        let (me, mut shift) = (&pucks[index as usize], V::default());
        for (number, tenths) in self.others(touches) {
            let other = &pucks[number as usize];
            let (offset, radii) =
                (((other.at - me.at) + (other.step - me.step)).to_axis(other.half_axis), me.radius + other.radius);
            let enough = radii * (1.0 - SLACK);
            if offset.squared() < enough * enough {
                let (toward, distance) = offset.split();
                let toward = if distance > 1e-5 { toward } else { V::between(index, number) };
                shift += toward * ((distance - radii) * (RELAXATION / 10.0) * f32::from(tenths));
            }
        }
        let step = me.step + shift;
        match self.barrier.filter(|barrier| barrier.breach(step) > SLACK * me.radius) {
            Some(barrier) => Some(step + barrier.normal * barrier.breach(step)),
            None => (shift != V::default()).then_some(step),
        }
    }

    /// Whether the agent's step takes it too deep into another.
    #[inline]
    pub fn is_rash(&self, touches: &Touches, pucks: &[Puck<V>], index: u32) -> bool {
        let (me, allowed) = (&pucks[index as usize], 1.0 - greater(DEEPEST, self.depth));
        self.others(touches).any(|(number, _)| {
            let other = &pucks[number as usize];
            let (before, least) = ((other.at - me.at).to_axis(other.half_axis), allowed * (me.radius + other.radius));
            let after = ((other.at - me.at) + (other.step - me.step)).to_axis(other.half_axis);
            after.squared() < least * least && me.step.dot(before) > 0.0
        })
    }
}
