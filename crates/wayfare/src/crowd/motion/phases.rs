//! The parallel phases of a tick for one medium, which is all walkers or all fliers: steer, find neighbours, choose
//! steps, resolve contacts, and advance.
//!
//! Agents of the other medium stand still meanwhile. A low flier is a disc to walkers, and a walker is a capsule to
//! fliers.

use glam::Vec3;

use super::advance::{accelerate, advance, planned_step};
use super::avoid::AvoidanceContext;
use super::contacts::{Contacts, PlannedStep};
use super::discs::{disc_of, neighbour_query, query_scope, sensing_range};
use super::medium::Medium;
use super::sleep::AwakeAgents;
use super::steer::{choose_detail, has_costly_areas, steer};
use crate::avoidance::{
    ActiveContacts, AgentDisc, ContactBody, ContactCandidates, Marked, MotionState, NeighbourQuery, NeighbourSearch,
    SpatialGrid, VelocityChooser,
};
use crate::crowd::agents::{AgentArraysMut, AgentBody, PendingWork, TickInput};
use crate::crowd::api::CrowdSettings;
use crate::crowd::obstacles::LooseObstacle;
use crate::crowd::review::review_if_routine;
use crate::crowd::traffic::update_rank;
use crate::math::geometry::greater;
use crate::mesh::filter::Filter;
use crate::tasks::{CHUNK, ForkJoin};

const _: () = assert!(CHUNK <= Marked::MAX_ITEMS);

/// What holds for all agents in one tick.
#[derive(Clone, Copy)]
pub struct MotionTick<'a> {
    pub input: &'a TickInput<'a>,
    pub observers: &'a [Vec3],
    pub obstacles: &'a [LooseObstacle],
    pub settings: &'a CrowdSettings,
    /// Whether this tick has a neighbour search.
    pub finds_neighbours: bool,
    /// Whether sleeping agents, or their level of detail, may have changed.
    pub refreshes_sleepers: bool,
}

/// The scratch memory of one medium. Each array has an entry for every agent.
#[derive(Default)]
pub struct MotionPhases<V> {
    discs: Vec<AgentDisc<V>>,
    neighbour_queries: Vec<NeighbourQuery<V>>,
    /// Whether the agent sleeps, and its disc, query and step are up to date.
    is_settled: Vec<bool>,
    neighbours: NeighbourSearch<V>,
    awake_agents: AwakeAgents<V>,
    /// The greatest separation that any agent keeps.
    most_separation: f32,
    /// Whether any agent's filter differs from the default.
    has_own_filters: bool,
    obstacle_grid: SpatialGrid<V>,
    contacts: Contacts<V>,
}

impl<V: Medium> MotionPhases<V> {
    pub fn run(
        &mut self,
        fork_join: &mut ForkJoin,
        tick: MotionTick,
        mut arrays: AgentArraysMut,
        pending_work: &mut [PendingWork],
    ) {
        self.discs.resize(arrays.bodies.len(), AgentDisc::default());
        self.neighbour_queries.resize(arrays.bodies.len(), NeighbourQuery::default());
        self.contacts.resize(arrays.bodies.len());
        if tick.refreshes_sleepers {
            self.is_settled.clear();
            self.most_separation = tick.input.params.iter().map(|agent| agent.separation).fold(0.0, greater);
            self.has_own_filters = tick.input.params.iter().any(|agent| !agent.filter.is_same(&Filter::default()));
        }
        self.is_settled.resize(arrays.bodies.len(), false);
        self.steer(fork_join, tick, &mut arrays);
        let first = self.discs.iter().position(|disc| disc.state != MotionState::Absent);
        let usual = first.map_or(1.0, |index| sensing_range(&tick.input.params[index]));
        let obstacles = (0..).zip(tick.obstacles);
        self.obstacle_grid
            .fill(obstacles.map(|(k, obstacle)| (k, V::from_world(obstacle.ball().0), obstacle.ball().1)), usual);
        if tick.finds_neighbours {
            self.neighbours.fill_grid(&self.neighbour_queries, usual);
            self.wake(fork_join, tick, &mut arrays, usual);
            let scope = |k: usize| query_scope(&tick.input.params[k], &self.discs[k], tick.input.interval());
            let near = &mut arrays.near[usize::from(V::IS_FLYING)];
            self.neighbours.answer(fork_join, &self.neighbour_queries, scope, near);
        }
        self.choose_steps(fork_join, tick, &mut arrays);
        self.advance(fork_join, tick, arrays, pending_work);
    }

    /// Notes which agents have been woken. One that the other medium puts to sleep again at once may still have
    /// changed.
    pub fn note_woken(&mut self, is_asleep: &[bool]) {
        unsettle_woken(&mut self.is_settled, is_asleep);
    }

    /// Finds the velocity that each agent wants, and updates the disc that the others see.
    fn steer(&mut self, fork_join: &mut ForkJoin, tick: MotionTick, arrays: &mut AgentArraysMut) {
        let (input, move_states) = (tick.input, &*arrays.move_states);
        let has_costly_ground = self.has_own_filters || input.meshes.iter().any(has_costly_areas);
        let flags = arrays.is_asleep.chunks_mut(CHUNK).zip(self.is_settled.chunks_mut(CHUNK));
        let outputs = self.discs.chunks_mut(CHUNK).zip(self.neighbour_queries.chunks_mut(CHUNK));
        let chunks = arrays.bodies.chunks_mut(CHUNK).zip(flags).zip(outputs);
        fork_join.each(chunks, |first, ((bodies, (is_asleep, is_settled)), (discs, neighbour_queries))| {
            unsettle_woken(is_settled, is_asleep);
            let is_unchanged = |k: usize| {
                discs[k] == disc_of(input, first + k, &bodies[k])
                    && bodies[k].is_at_rest(&input.params[first + k], &move_states[first + k])
            };
            debug_assert!(Marked::among(is_settled, |&it| it).all(is_unchanged), "a sleeper has changed");
            for k in Marked::among(is_settled, |is_settled| !is_settled) {
                let (index, body, agent) = (first + k, &mut bodies[k], &input.params[first + k]);
                let (is_asleep, is_own) = (&mut is_asleep[k], agent.fly == V::IS_FLYING);
                if is_own && (tick.finds_neighbours || !*is_asleep) {
                    body.detail = choose_detail(tick.observers, tick.settings, body.position);
                }
                if is_own && !*is_asleep {
                    steer::<V>(input, index, body, has_costly_ground);
                    *is_asleep = tick.finds_neighbours && body.is_at_rest(agent, &move_states[index]);
                }
                discs[k] = disc_of(input, index, body);
                if tick.finds_neighbours || *is_asleep || !is_own {
                    neighbour_queries[k] = neighbour_query(agent, &discs[k], *is_asleep);
                }
            }
        });
    }

    /// Wakes the agents that may have to make way before the next neighbour search.
    fn wake(&mut self, fork_join: &mut ForkJoin, tick: MotionTick, arrays: &mut AgentArraysMut, usual: f32) {
        let (is_asleep, near) = (&mut *arrays.is_asleep, &arrays.near[usize::from(V::IS_FLYING)]);
        if !is_asleep.contains(&true) {
            return;
        }
        let (input, discs) = (tick.input, &self.discs[..]);
        // The search starts from whichever are fewer, the sleepers or the others.
        let is_mostly_asleep = 2 * self.awake_agents.collect(input, discs, is_asleep) < discs.len();
        let awake_query = |index: usize| neighbour_query(&input.params[index], &discs[index], false);
        if is_mostly_asleep {
            let everyone = (self.neighbours.grid(), self.most_separation);
            let on_woken = |index: usize| self.neighbour_queries[index] = awake_query(index);
            self.awake_agents.wake_disturbed((input, discs), everyone, is_asleep, on_woken);
            if tick.obstacles.is_empty() {
                return;
            }
        } else {
            self.awake_agents.fill_grid(usual / 4.0);
        }
        let around =
            AvoidanceContext { input, discs, near, obstacles: tick.obstacles, obstacle_grid: &self.obstacle_grid };
        fork_join.each(
            is_asleep.chunks_mut(CHUNK).zip(self.neighbour_queries.chunks_mut(CHUNK)),
            |first, (is_asleep, neighbour_queries)| {
                for k in Marked::among(is_asleep, |&is_asleep| is_asleep) {
                    let (index, own) = (first + k, &mut neighbour_queries[k]);
                    let has_mover = || {
                        let reach = 2.0 * own.radius + input.params[index].separation;
                        !is_mostly_asleep && self.awake_agents.may_disturb(input, discs, index, own.position, reach)
                    };
                    let has_obstacle =
                        || !around.obstacles.is_empty() && !around.obstacles_near(index).items().is_empty();
                    if own.radius >= 0.0 && input.params[index].fly == V::IS_FLYING && (has_mover() || has_obstacle()) {
                        (is_asleep[k], *own) = (false, awake_query(index));
                    }
                }
            },
        );
    }

    /// Gives each agent the step that it wants, and then resolves the contacts between those.
    fn choose_steps(&mut self, fork_join: &mut ForkJoin, tick: MotionTick, arrays: &mut AgentArraysMut) {
        let (input, near, is_asleep) = (tick.input, &arrays.near[usize::from(V::IS_FLYING)], &*arrays.is_asleep);
        let around = AvoidanceContext {
            input,
            discs: &self.discs,
            near,
            obstacles: tick.obstacles,
            obstacle_grid: &self.obstacle_grid,
        };
        let own = arrays.bodies.chunks_mut(CHUNK).zip(arrays.touches.chunks_mut(CHUNK));
        let outputs = self.is_settled.chunks_mut(CHUNK).zip(self.contacts.chunks());
        fork_join.each(own.zip(outputs), |first, ((bodies, touches), (is_settled, mut steps))| {
            let mut survey = VelocityChooser::default();
            unsettle_woken(is_settled, &is_asleep[first..]);
            for k in Marked::among(is_settled, |is_settled| !is_settled) {
                let (index, me) = (first + k, &around.discs[first + k]);
                // An agent of the other medium may still get another level of detail in this tick.
                let is_foreign = input.params[index].fly != V::IS_FLYING;
                is_settled[k] = is_asleep[index] && !(is_foreign && tick.refreshes_sleepers);
                if is_asleep[index] || is_foreign {
                    steps.set(k, PlannedStep::standing(me));
                    continue;
                }
                steps.set(k, choose_step(&around, index, &mut bodies[k], &mut touches[k], &mut survey));
            }
        });
        self.contacts.resolve(fork_join, &around, arrays.bodies, arrays.touches);
    }

    /// Takes the steps, and notes what the serial phases are to do.
    fn advance(
        &self,
        fork_join: &mut ForkJoin,
        tick: MotionTick,
        arrays: AgentArraysMut,
        pending_work: &mut [PendingWork],
    ) {
        let (input, is_asleep) = (tick.input, &*arrays.is_asleep);
        let chunks = arrays
            .bodies
            .chunks_mut(CHUNK)
            .zip(arrays.move_states.chunks_mut(CHUNK))
            .zip(pending_work.chunks_mut(CHUNK));
        fork_join.each(chunks, |first, ((bodies, move_states), pending_work)| {
            for k in Marked::among(&is_asleep[first..][..bodies.len()], |is_asleep| !is_asleep) {
                let (index, body, move_state, work) =
                    (first + k, &mut bodies[k], &mut move_states[k], &mut pending_work[k]);
                if input.params[index].fly != V::IS_FLYING {
                    continue;
                }
                advance(input, index, body, self.contacts.step(index));
                if body.steering.is_none() {
                    update_rank(input, index, body);
                }
                let is_due = !review_if_routine(input, index, body, move_state);
                *work = PendingWork { is_due, has_claims: body.claims.current.is_some() || body.claims.is_at_lane };
            }
        });
    }
}

#[inline]
fn unsettle_woken(is_settled: &mut [bool], is_asleep: &[bool]) {
    is_settled.iter_mut().zip(is_asleep).for_each(|(is_settled, is_asleep)| *is_settled &= is_asleep);
}

#[inline]
fn choose_step<V: Medium>(
    around: &AvoidanceContext<V>,
    index: usize,
    body: &mut AgentBody,
    touches: &mut ContactCandidates,
    survey: &mut VelocityChooser<V>,
) -> PlannedStep<V> {
    let (input, me, agent) = (around.input, &around.discs[index], &around.input.params[index]);
    let has_barrier = around.avoid(index, body, touches, survey);
    accelerate::<V>(agent, body, input.dt);
    let touching = ActiveContacts::new(touches, around.discs, index, input.dt, has_barrier);
    let (step, passes) = match V::from_world(planned_step(body, input.dt)) {
        _ if me.state == MotionState::Landing => (V::default(), 0),
        step if touching.is_empty() => (step, 0),
        step => {
            let confined = V::confine(input, index, body, step);
            body.has_met_wall |= confined != step;
            (confined, agent.avoidance.effort().1)
        }
    };
    PlannedStep {
        contact_body: ContactBody { position: me.position, step, radius: me.radius, half_axis: 0.0 },
        touching,
        passes,
    }
}
