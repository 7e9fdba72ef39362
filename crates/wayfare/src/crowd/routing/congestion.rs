//! Queues at narrow places and links, and the agents that look for a way round them.

use glam::{Vec2, Vec3};

use crate::crowd::api::{Agent, AgentState};
use crate::crowd::handle::Crowd;
use crate::crowd::state::{Body, Holdup, Need, Society, Walk};
use crate::math::geometry::{floor, greater, lift};
use crate::search::Penalty;
use crate::world::World;

/// A search reckons with this many queues, the nearest.
const MAX_PENALTIES: usize = 16;

/// Queues are counted once in this many seconds, and an agent in one thinks again at one count in this many.
const COUNT_SECONDS: f64 = 0.5;
const RETHINK: u64 = 6;

/// A queue that costs less than this many metres is ignored.
const LEAST_HOLDUP: f32 = 3.0;

/// A short queue far ahead may be gone by then, so it is worth a search only if it costs this share of the way to it.
const FADING: f32 = 0.5;

/// Each agent ahead in a lane costs this many of its radii.
const LANE_LENGTH: f32 = 2.4;

/// It costs this many times more where two streams press against each other, and as much again for each second in
/// which it has got nowhere, up to this many.
const CONTESTED: f32 = 4.0;
const LONGEST_DELAY: f32 = 8.0;

/// Agents whose bottlenecks have their middles in one square of this many metres are in one queue.
const SQUARE: f32 = 4.0;

/// An agent is in the queue for a link from this many radii before it.
const LINK_QUEUE: f32 = 40.0;

/// What each queue costs an agent at `at`.
pub fn list_penalties(society: &Society, at: Vec2, penalties: &mut Vec<Penalty>) {
    let distance = |penalty: &Penalty| penalty.ends[0].midpoint(penalty.ends[1]).distance(at);
    penalties.extend(society.holdups.iter().map(|holdup| Penalty { cost: holdup.cost_from(at), ..holdup.penalty }));
    penalties.sort_unstable_by_key(|penalty| {
        [distance(penalty), penalty.cost, penalty.height, penalty.ends[0].x, penalty.ends[0].y].map(f32::to_bits)
    });
    penalties.truncate(MAX_PENALTIES);
}

impl Holdup {
    fn distance(&self, at: Vec2) -> f32 {
        self.penalty.ends[0].midpoint(self.penalty.ends[1]).distance(at)
    }

    /// An agent that is far up a queue has few ahead of it.
    fn cost_from(&self, at: Vec2) -> f32 {
        let share = (self.distance(at) / self.depth).min(1.0);
        self.penalty.cost * share * share
    }
}

impl Crowd {
    /// Counts the queues when that is due.
    pub(in crate::crowd) fn watch_queues(&mut self) {
        if self.settings.congestion == 0.0 {
            self.society.holdups.clear();
        } else if self.log.time >= self.society.next_count {
            self.count_queues();
            (self.society.next_count, self.society.counts) = (self.log.time + COUNT_SECONDS, self.society.counts + 1);
            let first =
                if self.society.holdups.is_empty() { usize::MAX } else { (self.society.counts % RETHINK) as usize };
            (first..self.agents.len()).step_by(RETHINK as usize).for_each(|index| self.check_queues(index));
        }
    }

    fn count_queues(&mut self) {
        let (holdups, places, agents) = (&mut self.society.holdups, &mut self.scratch.queues, &self.agents);
        holdups.clear();
        places.clear();
        for ((body, agent), walk) in agents.bodies.iter().zip(&agents.specs).zip(&agents.walks) {
            let link = link_queue(&self.world, agent, body, walk);
            let Some((penalty, middle)) = link.or_else(|| gate_queue(agent, body)) else { continue };
            let square = if penalty.link.is_some() { [0; 3] } else { (middle / SQUARE).to_array().map(floor) };
            let place = *places.entry((square, penalty.link)).or_insert(holdups.len());
            if place == holdups.len() {
                holdups.push(Holdup { penalty: Penalty { cost: 0.0, ..penalty }, depth: 1.0 });
            }
            let holdup = &mut holdups[place];
            holdup.penalty.cost += self.settings.congestion * penalty.cost;
            holdup.depth = greater(holdup.depth, body.position.distance(middle));
        }
        holdups.retain(|holdup| holdup.penalty.cost >= LEAST_HOLDUP);
    }

    /// Asks for a way round if an agent's route leads into a queue, and it is free to choose.
    pub(super) fn check_queues(&mut self, index: usize) {
        let (body, walk, mind) = (&self.agents.bodies[index], &self.agents.walks[index], &mut self.agents.minds[index]);
        let is_free = body.state == AgentState::OnMesh
            && body.claims.held().is_none()
            && !mind.ticket.get().is_some_and(|ticket| ticket.is_granted);
        let may_search = mind.order.as_ref().is_some_and(|order| !order.request.straight && !order.is_bypassing);
        let at = body.place.at();
        let matters = |holdup: &Holdup| holdup.cost_from(at) >= LEAST_HOLDUP + FADING * holdup.distance(at);
        let is_crossed = |holdup: &Holdup| matters(holdup) && walk.crosses(&holdup.penalty, body.cursor, at);
        if is_free && may_search && !mind.is_pending() && self.society.holdups.iter().any(is_crossed) {
            self.searches.ask(index, mind, Need::Detour);
        }
    }
}

/// What an agent adds to the wait at the narrow place ahead of it, and where that is.
fn gate_queue(agent: &Agent, body: &Body) -> Option<(Penalty, Vec3)> {
    let is_queueing = body.jostle.is_queueing || body.claims.is_waiting;
    let ahead = body.bottleneck.filter(|it| is_queueing && it.width() > 0.0 && body.remaining > it.left)?;
    let files = 1.0 + ahead.width() / greater(2.0 * agent.radius, 0.01);
    let is_contested = body.jostle.contest > 0.0 && !body.claims.is_waiting;
    let share = if is_contested { CONTESTED * (1.0 + body.precedence.delay.min(LONGEST_DELAY)) } else { 1.0 };
    let middle = lift(ahead.ends[0].midpoint(ahead.ends[1]), ahead.height);
    Some((ahead.penalty(agent.radius, share * LANE_LENGTH * agent.radius / files), middle))
}

/// The same for a link of limited capacity.
fn link_queue(world: &World, agent: &Agent, body: &Body, walk: &Walk) -> Option<(Penalty, Vec3)> {
    let (gate, _) = walk.gate(body.cursor, body.place.at()).filter(|gate| gate.1 < LINK_QUEUE * agent.radius)?;
    let start = walk.corners[gate];
    let link = world.link(start.link?).ok()?;
    let metres = link.seconds.map_or(link.from.distance(link.to), |seconds| seconds * agent.speed);
    let cost = (metres + LANE_LENGTH * agent.radius) / link.capacity? as f32;
    Some((Penalty { ends: [start.at(); 2], height: start.position.y, cost, link: start.link }, start.position))
}
