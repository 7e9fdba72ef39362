//! The steps of all walkers, or of all fliers. Each medium shows the agents of the other as bodies that stand for
//! the length of its step: a low flier is a disc to walkers, and a walker a capsule to fliers.

use super::Note;
use super::advance::{accelerate, advance, planned_step};
use super::avoid::Surroundings;
use super::contacts::{Contacts, Step};
use super::describe::{describe, seeker, sight};
use super::medium::Medium;
use super::sleep::{Wakers, is_at_rest};
use super::steer::{choose_detail, steer};
use crate::avoidance::{Disc, Grid, Neighbours, Puck, Seeker, Stance, Survey, Touches, Touching};
use crate::crowd::api::CrowdSettings;
use crate::crowd::review::review_routinely;
use crate::crowd::state::{Body, Cast, Parts, Society};
use crate::crowd::traffic::update_rank;
use crate::tasks::{CHUNK, ForkJoin};

/// What holds for all agents in one tick.
#[derive(Clone, Copy)]
pub struct Tick<'a> {
    pub cast: Cast<'a>,
    pub society: &'a Society,
    pub settings: &'a CrowdSettings,
    /// Neighbours are sought in this tick.
    pub seeks: bool,
    /// Those who sleep may have changed, or their level of detail.
    pub refreshes: bool,
}

/// Memory by agent.
#[derive(Default)]
pub struct Phases<V> {
    discs: Vec<Disc<V>>,
    seekers: Vec<Seeker<V>>,
    /// It sleeps, and its disc, seeker and step are as they should be.
    is_settled: Vec<bool>,
    neighbours: Neighbours<V>,
    wakers: Wakers<V>,
    hazard_grid: Grid<V>,
    contacts: Contacts<V>,
}

impl<V: Medium> Phases<V> {
    pub fn run(&mut self, fork_join: &mut ForkJoin, tick: Tick, mut parts: Parts, notes: &mut [Note]) {
        self.discs.resize(parts.bodies.len(), Disc::default());
        self.seekers.resize(parts.bodies.len(), Seeker::default());
        self.contacts.resize(parts.bodies.len());
        if tick.refreshes {
            self.is_settled.clear();
        }
        self.is_settled.resize(parts.bodies.len(), false);
        self.steer(fork_join, tick, &mut parts);
        let first = self.discs.iter().position(|disc| disc.stance != Stance::Absent);
        let usual = first.map_or(1.0, |index| sight(&tick.cast.specs[index]));
        let hazards = (0..).zip(&tick.society.hazards);
        self.hazard_grid.fill(hazards.map(|(k, hazard)| (k, V::from_world(hazard.ball().0), hazard.ball().1)), usual);
        if tick.seeks {
            self.wake(fork_join, tick, parts.is_asleep, usual);
            self.neighbours.find(fork_join, &self.seekers, usual, &mut parts.near[usize::from(V::IS_ALOFT)]);
        }
        self.choose_steps(fork_join, tick, &mut parts);
        self.contacts.resolve(fork_join, tick.cast, parts.bodies, parts.touches);
        self.advance(fork_join, tick, parts, notes);
    }

    /// Notes who has been woken. One that the other medium puts to sleep again at once may have changed all the same.
    pub fn note_woken(&mut self, is_asleep: &[bool]) {
        self.is_settled.iter_mut().zip(is_asleep).for_each(|(is_settled, is_asleep)| *is_settled &= is_asleep);
    }

    /// Finds the velocity that each agent wants, and shows it to the others.
    fn steer(&mut self, fork_join: &mut ForkJoin, tick: Tick, parts: &mut Parts) {
        let (cast, minds) = (tick.cast, &*parts.minds);
        let flags = parts.is_asleep.chunks_mut(CHUNK).zip(self.is_settled.chunks_mut(CHUNK));
        let outputs = self.discs.chunks_mut(CHUNK).zip(self.seekers.chunks_mut(CHUNK));
        let chunks = parts.bodies.chunks_mut(CHUNK).zip(flags).zip(outputs);
        fork_join.each(chunks, |first, ((bodies, (is_asleep, is_settled)), (discs, seekers))| {
            for (k, (is_asleep, is_settled)) in is_asleep.iter_mut().zip(is_settled).enumerate() {
                let (index, body, agent) = (first + k, &mut bodies[k], &cast.specs[first + k]);
                *is_settled &= *is_asleep;
                if *is_settled {
                    let is_shown = || discs[k] == describe(cast, index, body);
                    debug_assert!(is_shown() && is_at_rest(cast, index, body, &minds[index]), "a sleeper has changed");
                } else if agent.fly != V::IS_ALOFT {
                    discs[k] = describe(cast, index, body);
                    seekers[k] = Seeker { wanted: 0, ..seeker(agent, &discs[k], cast.interval(), *is_asleep) };
                } else {
                    if tick.seeks || !*is_asleep {
                        body.detail = choose_detail(&tick.society.observers, tick.settings, body.position);
                    }
                    if !*is_asleep {
                        steer::<V>(cast, index, body);
                        *is_asleep = tick.seeks && is_at_rest(cast, index, body, &minds[index]);
                    }
                    discs[k] = describe(cast, index, body);
                    if tick.seeks || *is_asleep {
                        seekers[k] = seeker(agent, &discs[k], cast.interval(), *is_asleep);
                    }
                }
            }
        });
    }

    /// Wakes those who may have to make way before neighbours are next sought.
    fn wake(&mut self, fork_join: &mut ForkJoin, tick: Tick, is_asleep: &mut [bool], usual: f32) {
        if !is_asleep.contains(&true) {
            return;
        }
        let (cast, discs) = (tick.cast, &self.discs[..]);
        self.wakers.fill(cast, discs, is_asleep, usual / 4.0);
        let around = Surroundings { cast, discs, hazards: &tick.society.hazards, hazard_grid: &self.hazard_grid };
        fork_join.each(
            is_asleep.chunks_mut(CHUNK).zip(self.seekers.chunks_mut(CHUNK)),
            |first, (is_asleep, seekers)| {
                for ((index, is_asleep), own) in (first..).zip(is_asleep).zip(seekers) {
                    let has_hazard = || !around.hazards.is_empty() && !around.hazards_near(index).items().is_empty();
                    let is_disturbed =
                        || self.wakers.disturb(cast, discs, index, (own.at, own.reach[0])) || has_hazard();
                    if *is_asleep && own.radius >= 0.0 && cast.specs[index].fly == V::IS_ALOFT && is_disturbed() {
                        (*is_asleep, *own) = (false, seeker(&cast.specs[index], &discs[index], cast.interval(), false));
                    }
                }
            },
        );
    }

    /// Gives each agent the step that it wants.
    fn choose_steps(&mut self, fork_join: &mut ForkJoin, tick: Tick, parts: &mut Parts) {
        let (cast, near, is_asleep) = (tick.cast, &parts.near[usize::from(V::IS_ALOFT)], &*parts.is_asleep);
        let around =
            Surroundings { cast, discs: &self.discs, hazards: &tick.society.hazards, hazard_grid: &self.hazard_grid };
        let own = parts.bodies.chunks_mut(CHUNK).zip(parts.touches.chunks_mut(CHUNK));
        let outputs = self.is_settled.chunks_mut(CHUNK).zip(self.contacts.chunks());
        fork_join.each(own.zip(outputs), |first, ((bodies, touches), (is_settled, mut steps))| {
            let mut survey = Survey::default();
            for (k, is_settled) in is_settled.iter_mut().enumerate() {
                let (index, me) = (first + k, &around.discs[first + k]);
                if *is_settled && is_asleep[index] {
                    continue;
                }
                // One of the other medium may yet get another level of detail in this tick.
                let is_foreign = cast.specs[index].fly != V::IS_ALOFT;
                *is_settled = is_asleep[index] && !(is_foreign && tick.refreshes);
                if is_asleep[index] || is_foreign {
                    steps.set(k, Step::standing(me));
                    continue;
                }
                steps.set(
                    k,
                    choose_step(&around, index, &mut bodies[k], (near.of(index), &mut touches[k]), &mut survey),
                );
            }
        });
    }

    /// Takes the steps, and notes what the serial phases are to do.
    fn advance(&self, fork_join: &mut ForkJoin, tick: Tick, parts: Parts, notes: &mut [Note]) {
        let (cast, is_asleep) = (tick.cast, &*parts.is_asleep);
        let chunks = parts.bodies.chunks_mut(CHUNK).zip(parts.minds.chunks_mut(CHUNK)).zip(notes.chunks_mut(CHUNK));
        fork_join.each(chunks, |first, ((bodies, minds), notes)| {
            for (((index, body), mind), note) in (first..).zip(bodies).zip(minds).zip(notes) {
                if is_asleep[index] || cast.specs[index].fly != V::IS_ALOFT {
                    continue;
                }
                advance(cast, index, body, self.contacts.step(index));
                if body.steering.is_none() {
                    update_rank(cast, index, body);
                }
                let is_due = !review_routinely(cast, index, body, mind);
                *note = Note { is_due, has_claims: body.claims.current.is_some() || body.claims.is_at_lane };
            }
        });
    }
}

#[inline]
fn choose_step<V: Medium>(
    around: &Surroundings<V>,
    index: usize,
    body: &mut Body,
    (near, touches): (&[u32], &mut Touches),
    survey: &mut Survey<V>,
) -> Step<V> {
    let (cast, me, agent) = (around.cast, &around.discs[index], &around.cast.specs[index]);
    let barrier = around.avoid(index, body, (near, touches), survey);
    accelerate::<V>(agent, body, cast.dt);
    let touching = Touching::new(touches, around.discs, index, cast.dt, barrier);
    let (step, passes) = match V::from_world(planned_step(body, cast.dt)) {
        _ if me.stance == Stance::Landing => (V::default(), 0),
        step if touching.is_empty() => (step, 0),
        step => {
            let confined = V::confine(cast, index, body, step);
            body.has_met_wall |= confined != step;
            (confined, agent.avoidance.effort().1)
        }
    };
    Step { puck: Puck { at: me.at, step, radius: me.radius, half_axis: 0.0 }, touching, passes }
}
