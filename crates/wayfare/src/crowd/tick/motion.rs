//! Moves all agents, in phases that threads share. Each phase writes only to its own agent, and reads of the others
//! only what an earlier phase wrote, so the number of threads changes nothing.

use std::sync::atomic::{AtomicBool, Ordering};

use glam::Vec2;

use super::advance::{accelerate, advance, planned_step};
use super::avoid::{Surroundings, avoid, describe, sight};
use super::review::review_routinely;
use super::steer::{choose_detail, steer};
use crate::crowd::handle::Crowd;
use crate::crowd::state::{Body, Cast, Hazard};
use crate::geometry::plan;
use crate::steer::{Disc, Grid, Puck, Stance, Touches, Vector};
use crate::team::{CHUNK, Team};

/// A step that goes too deep into another is halved this often, and then dropped.
const HALVINGS: usize = 3;

/// The most rounds of that. Each can only stop more agents, and they seldom need ten.
const MAX_GUARDS: usize = 32;

/// The threads, and memory that is filled anew in each tick.
pub struct Motion {
    team: Team,
    discs: Vec<Disc<Vec2>>,
    pucks: Vec<Puck<Vec2>>,
    touches: Vec<Touches<Vec2>>,
    grid: Grid<Vec2>,
    hazard_grid: Grid<Vec2>,
    hazards: Vec<Hazard>,
    /// By agent: how many passes it takes part in.
    passes: Vec<u8>,
    /// Those that take part in any, each with its step after the pass.
    touching: Vec<(u32, Vec2)>,
    /// By agent: whether its move needs more than the routine look.
    pub(super) is_due: Vec<bool>,
}

impl Motion {
    pub fn new(threads: usize) -> Self {
        let (discs, pucks, touches, grid, hazard_grid, hazards, passes, touching, is_due) = Default::default();
        Self { team: Team::new(threads), discs, pucks, touches, grid, hazard_grid, hazards, passes, touching, is_due }
    }

    fn resize(&mut self, count: usize) {
        self.discs.resize(count, Disc::default());
        self.pucks.resize(count, Puck::default());
        self.touches.resize(count, Touches::default());
        self.passes.resize(count, 0);
        self.is_due.resize(count, false);
        self.touching.clear();
        self.touching.reserve(count);
    }

    /// Gives each agent the step that it wants.
    fn choose_steps(&mut self, cast: Cast, bodies: &mut [Body], hazards: &[Hazard]) {
        let present = (0..).zip(&self.pucks).filter(|(_, puck)| puck.radius >= 0.0);
        let usual = present.clone().next().map_or(1.0, |(index, _)| sight(&cast.specs[index as usize]));
        self.grid.fill(present.map(|(index, puck)| (index, puck.at, puck.radius)), usual);
        self.hazard_grid.fill((0..).zip(hazards).map(|(k, hazard)| (k, plan(hazard.ball().0), hazard.ball().1)), usual);
        let around =
            Surroundings { cast, discs: &self.discs, grid: &self.grid, hazards, hazard_grid: &self.hazard_grid };
        let outputs =
            self.pucks.chunks_mut(CHUNK).zip(self.touches.chunks_mut(CHUNK)).zip(self.passes.chunks_mut(CHUNK));
        self.team.each(bodies.chunks_mut(CHUNK).zip(outputs), |first, (bodies, ((pucks, touches), passes))| {
            for (k, body) in bodies.iter_mut().enumerate() {
                let (index, agent) = (first + k, &cast.specs[first + k]);
                touches[k].clear();
                if around.discs[index].stance != Stance::Absent {
                    avoid(&around, index, body, &mut touches[k]);
                }
                accelerate(agent, body, cast.dt);
                let (step, is_touching) = (plan(planned_step(body, cast.dt)), !touches[k].is_empty());
                pucks[k].step = if is_touching { cast.ground(index, body).confine(body.place, step) } else { step };
                passes[k] = if is_touching { agent.avoidance.effort().1 } else { 0 };
            }
        });
    }

    /// Pushes apart the agents whose steps would overlap, then shortens the steps that still go too deep.
    fn resolve(&mut self, cast: Cast, bodies: &[Body]) {
        let touching = (0..).zip(&self.passes).filter(|(_, passes)| **passes > 0);
        self.touching.extend(touching.map(|(index, _)| (index, self.pucks[index as usize].step)));
        for pass in 0..self.passes.iter().copied().max().unwrap_or(0) {
            let has_changed = self.revise(|motion, index| {
                let k = index as usize;
                let step = (pass < motion.passes[k]).then(|| motion.touches[k].correct(motion.pucks, index))??;
                let step = step.at_most(cast.specs[k].speed * cast.dt);
                Some(cast.ground(k, &bodies[k]).confine(bodies[k].place, step))
            });
            if !has_changed {
                return;
            }
        }
        for round in 0..MAX_GUARDS {
            let share = if round < HALVINGS { 0.5 } else { 0.0 };
            let shorten = |motion: &Contacts, index: u32| {
                motion.touches[index as usize]
                    .is_rash(motion.pucks, index)
                    .then(|| motion.pucks[index as usize].step * share)
            };
            if !self.revise(shorten) {
                return;
            }
        }
    }

    /// Gives all touching agents a new step at once. Says whether any got one.
    fn revise(&mut self, new_step: impl Fn(&Contacts, u32) -> Option<Vec2> + Sync) -> bool {
        let (contacts, has_changed) =
            (Contacts { pucks: &self.pucks, touches: &self.touches, passes: &self.passes }, AtomicBool::new(false));
        self.team.each(self.touching.chunks_mut(CHUNK), |_, chunk| {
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

struct Contacts<'a> {
    pucks: &'a [Puck<Vec2>],
    touches: &'a [Touches<Vec2>],
    passes: &'a [u8],
}

impl Crowd {
    pub(in crate::crowd) fn move_agents(&mut self) {
        self.follow_hazards();
        let (motion, society, settings) = (&mut self.motion, &self.society, &self.settings);
        let (cast, bodies, minds) = self.agents.split();
        motion.resize(bodies.len());
        let chunks = bodies.chunks_mut(CHUNK).zip(motion.discs.chunks_mut(CHUNK)).zip(motion.pucks.chunks_mut(CHUNK));
        motion.team.each(chunks, |first, ((bodies, discs), pucks)| {
            for (k, body) in bodies.iter_mut().enumerate() {
                body.detail = choose_detail(&society.observers, settings, body.position);
                steer(cast, first + k, body);
                discs[k] = describe(cast, first + k, body);
                let radius = if discs[k].stance == Stance::Absent { -1.0 } else { discs[k].radius };
                pucks[k] = Puck { at: discs[k].at, step: Vec2::ZERO, radius };
            }
        });
        motion.choose_steps(cast, bodies, &society.hazards);
        motion.resolve(cast, bodies);
        let chunks = bodies.chunks_mut(CHUNK).zip(minds.chunks_mut(CHUNK)).zip(motion.is_due.chunks_mut(CHUNK));
        motion.team.each(chunks, |first, ((bodies, minds), is_due)| {
            for (k, body) in bodies.iter_mut().enumerate() {
                advance(cast, first + k, body, motion.pucks[first + k].step);
                is_due[k] = !review_routinely(cast, first + k, body, &mut minds[k]);
            }
        });
    }

    fn follow_hazards(&mut self) {
        let (old, new) = (&self.society.hazards, &mut self.motion.hazards);
        new.clear();
        new.extend(self.world.loose_obstacles().filter_map(|(id, obstacle)| {
            let last = old.binary_search_by_key(&id, |hazard| hazard.id).ok().map(|at| &old[at]);
            Hazard::follow(id, obstacle, last, self.agents.dt)
        }));
        std::mem::swap(&mut self.society.hazards, new);
    }
}
