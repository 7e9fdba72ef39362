//! Pushes apart the agents whose steps would overlap, then shortens the steps that still go too deep.

use std::sync::atomic::{AtomicBool, Ordering};

use super::avoid::AvoidanceContext;
use super::medium::Medium;
use crate::avoidance::{ActiveContacts, AgentDisc, ContactBody, ContactCandidates, visit_marked};
use crate::crowd::agents::AgentBody;
use crate::tasks::{CHUNK, ForkJoin};

/// A step that goes too deep into another is halved this often, and then dropped.
const HALVINGS: usize = 3;
/// Steps are shortened in at most this many rounds. Each round can only stop more agents, and they seldom need ten.
const MAX_SHORTENINGS: usize = 32;

/// The step that one agent wants.
#[derive(Default)]
pub struct PlannedStep<V> {
    pub contact_body: ContactBody<V>,
    pub touching: ActiveContacts,
    /// How many passes of contact resolution the agent takes part in.
    pub passes: u8,
}

impl<V: Medium> PlannedStep<V> {
    #[inline]
    pub fn standing(disc: &AgentDisc<V>) -> Self {
        Self {
            contact_body: ContactBody {
                position: disc.position,
                step: V::default(),
                radius: disc.radius,
                half_axis: disc.half_axis,
            },
            ..Self::default()
        }
    }
}

/// The planned steps of all agents, with an array for each field.
#[derive(Default)]
pub struct Contacts<V> {
    contact_bodies: Vec<ContactBody<V>>,
    touching: Vec<ActiveContacts>,
    passes: Vec<u8>,
    /// The agents that take part in any pass, each with its step after the pass.
    revised: Vec<(u32, V)>,
}

/// The planned steps of one chunk of agents.
pub struct StepChunk<'a, V>(&'a mut [ContactBody<V>], &'a mut [ActiveContacts], &'a mut [u8]);

impl<V> StepChunk<'_, V> {
    #[inline]
    pub fn set(&mut self, k: usize, step: PlannedStep<V>) {
        (self.0[k], self.1[k], self.2[k]) = (step.contact_body, step.touching, step.passes);
    }
}

impl<V: Medium> Contacts<V> {
    pub fn resize(&mut self, count: usize) {
        self.contact_bodies.resize(count, ContactBody::default());
        self.touching.resize(count, ActiveContacts::default());
        self.passes.resize(count, 0);
        self.revised.clear();
    }

    pub fn chunks(&mut self) -> impl ExactSizeIterator<Item = StepChunk<'_, V>> + DoubleEndedIterator + Send {
        let chunks = self
            .contact_bodies
            .chunks_mut(CHUNK)
            .zip(self.touching.chunks_mut(CHUNK))
            .zip(self.passes.chunks_mut(CHUNK));
        chunks.map(|((contact_bodies, touching), passes)| StepChunk(contact_bodies, touching, passes))
    }

    #[inline]
    pub fn step(&self, index: usize) -> V {
        self.contact_bodies[index].step
    }

    pub fn resolve(
        &mut self,
        fork_join: &mut ForkJoin,
        around: &AvoidanceContext<V>,
        bodies: &[AgentBody],
        touches: &[ContactCandidates],
    ) {
        let (input, mut most_passes) = (around.input, 0);
        visit_marked(
            &self.passes,
            |&passes| passes > 0,
            |index| {
                self.revised.push((index as u32, self.contact_bodies[index].step));
                most_passes = most_passes.max(self.passes[index]);
            },
        );
        for pass in 0..most_passes {
            let has_changed = self.revise(fork_join, |own, index| {
                let k = index as usize;
                let touching = (pass < own.passes[k]).then_some(&own.touching[k])?;
                let barrier = if touching.has_barrier { around.barrier(k) } else { None };
                let step = touching.corrected_step(&touches[k], &own.contact_bodies, index, barrier)?;
                Some(V::confine(input, k, &bodies[k], step.at_most(input.params[k].speed * input.dt)))
            });
            if !has_changed {
                return;
            }
        }
        for round in 0..MAX_SHORTENINGS {
            let share = if round < HALVINGS { 0.5 } else { 0.0 };
            let shorten = |own: &Self, index: u32| {
                let k = index as usize;
                // A part of a step that slid round a corner may lead through the wall.
                let shorter = || V::confine(input, k, &bodies[k], own.contact_bodies[k].step * share);
                own.touching[k].goes_too_deep(&touches[k], &own.contact_bodies, index).then(shorter)
            };
            if !self.revise(fork_join, shorten) {
                return;
            }
        }
    }

    /// Gives all touching agents a new step at once, as in a Jacobi iteration. Returns whether any got one.
    fn revise(&mut self, fork_join: &mut ForkJoin, new_step: impl Fn(&Self, u32) -> Option<V> + Sync) -> bool {
        let (mut revised, has_changed) = (std::mem::take(&mut self.revised), AtomicBool::new(false));
        fork_join.each(revised.chunks_mut(CHUNK), |_, chunk| {
            if chunk.iter_mut().filter_map(|(index, step)| new_step(self, *index).map(|new| *step = new)).count() > 0 {
                has_changed.store(true, Ordering::Relaxed);
            }
        });
        revised.iter().for_each(|&(index, step)| self.contact_bodies[index as usize].step = step);
        self.revised = revised;
        has_changed.into_inner()
    }
}
