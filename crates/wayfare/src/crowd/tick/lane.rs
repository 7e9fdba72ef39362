//! The steps of all walkers, or of all fliers. The two do not see each other.

use std::sync::atomic::{AtomicBool, Ordering};

use super::advance::{accelerate, advance, planned_step};
use super::avoid::{Surroundings, avoid, describe, seeker, sight};
use super::medium::Medium;
use super::review::review_routinely;
use super::steer::{choose_detail, steer};
use crate::crowd::state::{Body, Cast, Hazard, Mind, Society};
use crate::crowd::terms::CrowdSettings;
use crate::steer::{Disc, Grid, Neighbours, Puck, Seeker, Stance, Survey, Touches};
use crate::team::{CHUNK, Team};

/// A step that goes too deep into another is halved this often, and then dropped.
const HALVINGS: usize = 3;

/// The most rounds of that. Each can only stop more agents, and they seldom need ten.
const MAX_GUARDS: usize = 32;

/// Memory that is filled anew in each tick, by agent. Those of the other lane are absent.
#[derive(Default)]
pub struct Lane<V> {
    discs: Vec<Disc<V>>,
    pucks: Vec<Puck<V>>,
    touches: Vec<Touches<V>>,
    seekers: Vec<Seeker<V>>,
    neighbours: Neighbours<V>,
    hazard_grid: Grid<V>,
    /// How many passes it takes part in.
    passes: Vec<u8>,
    /// Those that take part in any, each with its step after the pass.
    touching: Vec<(u32, V)>,
}

impl<V: Medium> Lane<V> {
    /// Moves its agents, and notes in `is_due` whose move needs more than the routine look.
    pub fn run(
        &mut self,
        team: &mut Team,
        (cast, bodies, minds): (Cast, &mut [Body], &mut [Mind]),
        (society, settings): (&Society, &CrowdSettings),
        is_due: &mut [bool],
    ) {
        self.resize(bodies.len());
        let is_own = |index: usize| cast.specs[index].fly == V::IS_ALOFT;
        let chunks = bodies.chunks_mut(CHUNK).zip(self.discs.chunks_mut(CHUNK)).zip(self.seekers.chunks_mut(CHUNK));
        team.each(chunks, |first, ((bodies, discs), seekers)| {
            for (k, body) in bodies.iter_mut().enumerate() {
                if is_own(first + k) {
                    body.detail = choose_detail(&society.observers, settings, body.position);
                    steer::<V>(cast, first + k, body);
                    discs[k] = describe(cast, first + k, body);
                } else {
                    discs[k].stance = Stance::Absent;
                }
                seekers[k] = seeker(&cast.specs[first + k], &discs[k], cast.dt);
            }
        });
        self.choose_steps(team, cast, bodies, &society.hazards);
        self.resolve(team, cast, bodies);
        let chunks = bodies.chunks_mut(CHUNK).zip(minds.chunks_mut(CHUNK)).zip(is_due.chunks_mut(CHUNK));
        team.each(chunks, |first, ((bodies, minds), is_due)| {
            for (k, body) in bodies.iter_mut().enumerate().filter(|(k, _)| is_own(first + k)) {
                advance(cast, first + k, body, self.pucks[first + k].step);
                is_due[k] = !review_routinely(cast, first + k, body, &mut minds[k]);
            }
        });
    }

    fn resize(&mut self, count: usize) {
        self.discs.resize(count, Disc::default());
        self.seekers.resize(count, Seeker::default());
        self.pucks.resize(count, Puck::default());
        self.touches.resize(count, Touches::default());
        self.passes.resize(count, 0);
        self.touching.clear();
        self.touching.reserve(count);
    }

    /// Gives each agent the step that it wants.
    fn choose_steps(&mut self, team: &mut Team, cast: Cast, bodies: &mut [Body], hazards: &[Hazard]) {
        let first = self.seekers.iter().position(|seeker| seeker.radius >= 0.0);
        let usual = first.map_or(1.0, |index| sight(&cast.specs[index]));
        self.neighbours.find(team, &self.seekers, usual);
        self.hazard_grid
            .fill((0..).zip(hazards).map(|(k, hazard)| (k, V::from_world(hazard.ball().0), hazard.ball().1)), usual);
        let around = Surroundings {
            cast,
            discs: &self.discs,
            neighbours: &self.neighbours,
            hazards,
            hazard_grid: &self.hazard_grid,
        };
        let outputs =
            self.pucks.chunks_mut(CHUNK).zip(self.touches.chunks_mut(CHUNK)).zip(self.passes.chunks_mut(CHUNK));
        team.each(bodies.chunks_mut(CHUNK).zip(outputs), |first, (bodies, ((pucks, touches), passes))| {
            let mut survey = Survey::default();
            for (k, body) in bodies.iter_mut().enumerate() {
                let (index, agent) = (first + k, &cast.specs[first + k]);
                passes[k] = 0;
                if agent.fly != V::IS_ALOFT {
                    continue;
                }
                touches[k].clear();
                if around.discs[index].stance != Stance::Absent {
                    avoid(&around, index, body, &mut touches[k], &mut survey);
                }
                accelerate::<V>(agent, body, cast.dt);
                let (step, is_touching) = (V::from_world(planned_step(body, cast.dt)), !touches[k].is_empty());
                let step = if is_touching { V::confine(cast, index, body, step) } else { step };
                pucks[k] = Puck { at: around.discs[index].at, step, radius: around.discs[index].radius };
                passes[k] = if is_touching { agent.avoidance.effort().1 } else { 0 };
            }
        });
    }

    /// Pushes apart the agents whose steps would overlap, then shortens the steps that still go too deep.
    fn resolve(&mut self, team: &mut Team, cast: Cast, bodies: &[Body]) {
        let touching = (0..).zip(&self.passes).filter(|(_, passes)| **passes > 0);
        self.touching.extend(touching.map(|(index, _)| (index, self.pucks[index as usize].step)));
        for pass in 0..self.passes.iter().copied().max().unwrap_or(0) {
            let has_changed = self.revise(team, |contacts, index| {
                let k = index as usize;
                let step =
                    (pass < contacts.passes[k]).then(|| contacts.touches[k].correct(contacts.pucks, index))??;
                let step = step.at_most(cast.specs[k].speed * cast.dt);
                Some(V::confine(cast, k, &bodies[k], step))
            });
            if !has_changed {
                return;
            }
        }
        for round in 0..MAX_GUARDS {
            let share = if round < HALVINGS { 0.5 } else { 0.0 };
            let shorten = |contacts: &Contacts<V>, index: u32| {
                contacts.touches[index as usize]
                    .is_rash(contacts.pucks, index)
                    .then(|| contacts.pucks[index as usize].step * share)
            };
            if !self.revise(team, shorten) {
                return;
            }
        }
    }

    /// Gives all touching agents a new step at once. Says whether any got one.
    fn revise(&mut self, team: &mut Team, new_step: impl Fn(&Contacts<V>, u32) -> Option<V> + Sync) -> bool {
        let (contacts, has_changed) =
            (Contacts { pucks: &self.pucks, touches: &self.touches, passes: &self.passes }, AtomicBool::new(false));
        team.each(self.touching.chunks_mut(CHUNK), |_, chunk| {
            let revised =
                chunk.iter_mut().filter_map(|(index, step)| new_step(&contacts, *index).map(|new| *step = new));
            if revised.count() > 0 {
                has_changed.store(true, Ordering::Relaxed);
            }
        });
        self.touching.iter().for_each(|&(index, step)| self.pucks[index as usize].step = step);
        has_changed.into_inner()
    }
}

struct Contacts<'a, V> {
    pucks: &'a [Puck<V>],
    touches: &'a [Touches<V>],
    passes: &'a [u8],
}
