//! Idle moves, which the crowd starts itself and the game neither sees nor hears of. They take an idle agent back to
//! its place, or out of a dead end that another must get into.

use glam::Vec3;

use super::context::ReviewContext;
use crate::crowd::agents::{ActiveMove, AgentArraysMut, AgentBody, Agents};
use crate::crowd::api::{Agent, AgentState, Move, RequestId};
use crate::math::geometry::{greater, to_xz};
use crate::math::random::Random;

/// An idle move ends within this many metres of its goal.
const ACCEPT: f32 = 0.1;
/// An agent that must get out of the way heads for a random place within this many radii, and stops once it is in the
/// open.
const RETREAT: f32 = 100.0;
/// An idle move times out after this many seconds, plus three times what a straight walk would take.
const PATIENCE: f32 = 30.0;
/// A home is in a narrow passage if that has less room for centres than this many radii.
const NARROW: f32 = 2.7;
/// Agents return to a passage in order if they and their homes are within this many radii of each other.
const PASSAGE: f32 = 24.0;

/// Whether an idle agent is to go back to its place now.
#[inline]
pub fn wants_home(agent: &Agent, body: &AgentBody) -> bool {
    agent.keep_place
        && body.state == AgentState::OnMesh
        && to_xz(body.velocity) == glam::Vec2::ZERO
        && (!agent.fly || body.velocity.y == 0.0)
        && !(body.is_stopped || body.avoidance.has_mover_near || body.right_of_way.giving_way.is_some())
        && body.has_strayed(agent)
}

/// Whether an agent's home is in a narrow passage, and another that has yet to return has its own further in.
fn must_let_in_first(agents: &Agents, index: usize) -> bool {
    let (own, radius, ground) = (&agents.bodies[index], agents.params[index].radius, agents.ground(index));
    let is_first = |other: usize| {
        let (theirs, way) = (&agents.bodies[other], own.position.distance(own.home));
        let is_free = agents.move_states[other].request().is_none() && !theirs.is_stopped;
        let is_deeper = theirs.home.distance(own.position) > way
            && theirs.home.distance(theirs.position) > theirs.position.distance(own.home);
        let is_behind = (way - 2.0 * radius..way + PASSAGE * radius).contains(&theirs.position.distance(own.home));
        let is_near = theirs.home.distance(own.home) < PASSAGE * radius;
        agents.params[other].keep_place && is_free && is_deeper && is_behind && is_near && theirs.state == own.state
    };
    let home = ground.under(own.home).filter(|_| !agents.params[index].fly);
    home.is_some_and(|home| ground.facing_walls(home, NARROW * radius).is_some()) && (0..agents.len()).any(is_first)
}

impl ReviewContext<'_> {
    pub(super) fn go_home(&mut self, index: usize) {
        if must_let_in_first(self.agents, index) {
            return;
        }
        let (home, radius) = (self.agents.bodies[index].home, self.agents.params[index].radius);
        // Two agents with the same home would drive each other off it for ever.
        let is_taken = self.agents.bodies.iter().zip(&self.agents.params).enumerate().any(|(other, (body, agent))| {
            let is_there = |at: Vec3| at.distance(home) < 0.8 * (radius + agent.radius);
            let stays = body.is_stopped || agent.never_yields() || (agent.keep_place && is_there(body.home));
            other != index
                && body.has_place()
                && is_there(body.position)
                && stays
                && self.agents.move_states[other].active.is_none()
        });
        if is_taken {
            self.agents.bodies[index].home = self.agents.bodies[index].position;
        } else {
            self.start_idle_move(index, home);
        }
    }

    /// Exchanges the homes of an agent that returns through a lane and of one that it has driven past its own. They
    /// cannot pass each other there, so each would drive the other off its place for ever.
    pub(super) fn exchange_homes(&mut self, index: usize) -> Option<()> {
        let (agents, body) = (&*self.agents, &self.agents.bodies[index]);
        agents.move_states[index].active.as_ref().filter(|it| it.is_idle_move() && !body.avoidance.is_retreating)?;
        body.claims.entered(body.remaining, agents.params[index].radius)?;
        let other = body.right_of_way.follower.get()? as usize;
        let (theirs, is_idle) = (&agents.bodies[other], agents.move_states[other].active.is_none());
        let is_driven = theirs.right_of_way.giving_way.is_some_and(|way| way.weight >= 1.0);
        let is_past = (theirs.home - body.position).dot(body.preferred) < 0.0;
        if agents.params[other].keep_place && is_idle && is_driven && is_past {
            let homes = (theirs.home, body.home);
            (self.agents.bodies[index].home, self.agents.bodies[other].home) = homes;
            self.start_idle_move(index, homes.0);
        }
        Some(())
    }

    /// Swaps the roles of an agent and those that cannot clear its way, so that it now gives way to them.
    pub(super) fn back_down(&mut self, index: usize) {
        self.traffic_context().give_up_lane(index);
        let own = &mut self.agents.bodies[index].right_of_way;
        (own.rank, own.delay) = (None, 0.0);
        let Some(follower) = own.follower.take().map(|other| other as usize) else { return };
        if self.agents.move_states[follower].active.is_none()
            && self.agents.bodies[follower].state == AgentState::OnMesh
        {
            self.retreat(follower, index);
        }
        let (input, AgentArraysMut { bodies, .. }) = self.agents.split();
        bodies[follower].take_rank(&input, follower);
    }

    fn retreat(&mut self, index: usize, leader: usize) -> Option<()> {
        let (agent, at) = (&self.agents.params[index], self.agents.bodies[index].position);
        let (query, mut random) = (&mut *self.query, Random(self.settings.seed ^ self.agents.tick));
        let goal = if agent.fly {
            // The leader has come from where there is more room.
            self.agents.routes[leader].corners.first()?.position
        } else {
            query.set_mesh(self.agents.mesh(index));
            query.random_point_near(at, RETREAT * agent.radius, &agent.filter, random.next()).ok()?.position
        };
        self.start_idle_move(index, goal);
        self.agents.bodies[index].avoidance.is_retreating = true;
        Some(())
    }

    fn start_idle_move(&mut self, index: usize, goal: Vec3) {
        let (agent, at) = (&self.agents.params[index], self.agents.bodies[index].position);
        let seconds = PATIENCE + 3.0 * at.distance(goal) / greater(agent.speed, 0.1);
        let request = Move { gather: false, ..Move::to(goal).accept_within(ACCEPT).timeout(seconds) };
        let id = RequestId { number: ActiveMove::IDLE_MOVE, agent: self.agents.id(index) };
        let active = ActiveMove::new(id, request, goal, self.log.time, self.settings.seed);
        self.agents.move_states[index].active = Some(ActiveMove { is_admitted: true, ..active });
        self.agents.is_asleep[index] = false;
        self.move_context().start_walking(index);
    }
}
