//! Keeps the steps that agents chose from ending inside each other.

use super::program::Limit;
use super::vector::Vector;
use crate::geometry::greater;

/// The most bodies that one may touch in a tick.
const MAX_TOUCHES: usize = 12;

/// The part of each overlap that one pass removes. All agents move at once, so the whole would overshoot.
const RELAXATION: f32 = 0.7;

/// An overlap of less than this share of the summed radii is left, so that a crowd comes to rest.
const SLACK: f32 = 0.006;

/// No step may deepen an overlap beyond this share of the summed radii.
const DEEPEST: f32 = 0.03;

/// A body, and the step that it is about to take.
#[derive(Clone, Copy, Debug, Default)]
pub struct Puck<V> {
    pub at: V,
    pub step: V,
    pub radius: f32,
}

/// What one agent may touch in this tick.
#[derive(Clone, Copy, Debug, Default)]
pub struct Touches<V> {
    others: [u32; MAX_TOUCHES],
    /// How many tenths of each overlap are its to undo.
    shares: [u8; MAX_TOUCHES],
    count: u8,
    /// The deepest that it already stands in another, as a share of the summed radii.
    depth: f32,
    /// On its step, from the nearest obstacle.
    pub barrier: Option<Limit<V>>,
}

impl<V: Vector> Touches<V> {
    #[inline]
    pub fn clear(&mut self) {
        (self.count, self.depth, self.barrier) = (0, 0.0, None);
    }

    #[inline]
    pub fn push(&mut self, other: u32, tenths: u8, depth: f32) {
        if usize::from(self.count) < MAX_TOUCHES {
            (self.others[usize::from(self.count)], self.shares[usize::from(self.count)]) = (other, tenths);
            (self.count, self.depth) = (self.count + 1, greater(self.depth, depth));
        }
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.count == 0 && self.barrier.is_none()
    }

    /// The agent's step after one pass, before its speed and the walls have their say; `None` if it stands.
    #[inline]
    pub fn correct(&self, pucks: &[Puck<V>], index: u32) -> Option<V> {
        let (me, mut shift) = (&pucks[index as usize], V::default());
        for (&number, &tenths) in self.others.iter().zip(&self.shares).take(self.count.into()) {
            let other = &pucks[number as usize];
            let (offset, radii) = ((other.at - me.at) + (other.step - me.step), me.radius + other.radius);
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
    pub fn is_rash(&self, pucks: &[Puck<V>], index: u32) -> bool {
        let (me, allowed) = (&pucks[index as usize], 1.0 - greater(DEEPEST, self.depth));
        self.others[..self.count.into()].iter().any(|&number| {
            let other = &pucks[number as usize];
            let (before, least) = (other.at - me.at, allowed * (me.radius + other.radius));
            let after = before + (other.step - me.step);
            after.squared() < least * least && me.step.dot(before) > 0.0
        })
    }
}
