//! Walks that idle agents make unasked: back to their places, and out of a dead end that another must get into.
//! An errand is a move that the game neither sees nor hears of.

use glam::Vec3;

use crate::crowd::api::{Agent, AgentState, Move, RequestId};
use crate::crowd::handle::Crowd;
use crate::crowd::state::{Body, Order, Parts};
use crate::math::geometry::{greater, plan};
use crate::math::random::Random;

/// An errand ends this many metres from its goal.
const ACCEPT: f32 = 0.1;

/// One that must get out of the way heads for any place within this many radii, and stops once it is in the open.
const RETREAT: f32 = 100.0;

/// It gives an errand up after this many seconds, plus what the walk would take three times over.
const PATIENCE: f32 = 30.0;

/// Whether an idle agent is to go back to its place now.
#[inline]
pub fn wants_home(agent: &Agent, body: &Body) -> bool {
    agent.keep_place
        && body.state == AgentState::OnMesh
        && plan(body.velocity) == glam::Vec2::ZERO
        && (!agent.fly || body.velocity.y == 0.0)
        && !(body.is_stopped || body.jostle.has_mover_near || body.precedence.giving_way.is_some())
        && body.has_strayed(agent)
}

impl Crowd {
    pub(super) fn go_home(&mut self, index: usize) {
        let (home, radius) = (self.agents.bodies[index].home, self.agents.specs[index].radius);
        // Two that had one place would drive each other off it for ever.
        let is_taken = self.agents.bodies.iter().zip(&self.agents.specs).enumerate().any(|(other, (body, agent))| {
            let is_there = |at: Vec3| at.distance(home) < 0.8 * (radius + agent.radius);
            let stays = body.is_stopped || agent.never_yields() || (agent.keep_place && is_there(body.home));
            other != index
                && body.has_place()
                && is_there(body.position)
                && stays
                && self.agents.minds[other].order.is_none()
        });
        if is_taken {
            self.agents.bodies[index].home = self.agents.bodies[index].position;
        } else {
            self.start_errand(index, home);
        }
    }

    /// Swaps the roles of an agent and those who cannot clear its way: it now gives way to them.
    pub(super) fn back_down(&mut self, index: usize) {
        self.give_up_lane(index);
        let own = &mut self.agents.bodies[index].precedence;
        (own.rank, own.delay) = (None, 0.0);
        let Some(follower) = own.follower.take().map(|other| other as usize) else { return };
        if self.agents.minds[follower].order.is_none() && self.agents.bodies[follower].state == AgentState::OnMesh {
            self.retreat(follower, index);
        }
        let (cast, Parts { bodies, .. }) = self.agents.split();
        bodies[follower].take_rank(cast, follower);
    }

    fn retreat(&mut self, index: usize, leader: usize) -> Option<()> {
        let (agent, at) = (&self.agents.specs[index], self.agents.bodies[index].position);
        let (query, mut random) = (&mut self.scratch.query, Random(self.settings.seed ^ self.agents.tick));
        let goal = if agent.fly {
            // Whoever it is in the way of has come from where there is more room.
            self.agents.walks[leader].corners.first()?.position
        } else {
            query.set_mesh(self.agents.mesh(index));
            query.random_point_near(at, RETREAT * agent.radius, &agent.filter, random.next()).ok()?.position
        };
        self.start_errand(index, goal);
        self.agents.bodies[index].jostle.is_retreating = true;
        Some(())
    }

    fn start_errand(&mut self, index: usize, goal: Vec3) {
        let (agent, at) = (&self.agents.specs[index], self.agents.bodies[index].position);
        let seconds = PATIENCE + 3.0 * at.distance(goal) / greater(agent.speed, 0.1);
        let request = Move { gather: false, ..Move::to(goal).accept_within(ACCEPT).timeout(seconds) };
        let id = RequestId { number: Order::ERRAND, agent: self.agents.id(index) };
        let order = Order::new(id, request, goal, self.log.time, self.settings.seed);
        self.agents.minds[index].order = Some(Order { is_admitted: true, ..order });
        self.agents.is_asleep[index] = false;
        self.set_off(index);
    }
}
