//! Measures the queues at narrow places and links, and turns them into penalties that searches add to a route's cost.

use glam::{Vec2, Vec3};

use crate::crowd::agents::{AgentBody, AgentRoute};
use crate::crowd::api::Agent;
use crate::math::geometry::{from_xz, greater};
use crate::search::Penalty;
use crate::world::World;

/// A search gets penalties for at most this many queues, the nearest.
const MAX_PENALTIES: usize = 16;
/// A queue that costs less than this many metres is ignored.
pub const MIN_QUEUE_COST: f32 = 3.0;
/// Each agent ahead in a single file costs this many of its radii.
const LANE_LENGTH: f32 = 2.4;
/// An agent costs this many times more where two streams press against each other. The cost grows with the square of
/// the time in which it has made no progress, so that a brush costs little and a jam much.
const CONTESTED: f32 = 4.0;
/// At most this many seconds without progress count towards that cost.
const LONGEST_DELAY: f32 = 5.0;
/// Each detour that an agent takes leaves queues this share of their cost to it, or it could go to and fro between two.
const AFTER_DETOUR: f32 = 0.7;
/// An agent is in the queue for a link from this many radii before it.
const LINK_QUEUE: f32 = 40.0;

#[derive(Clone, Debug, Default)]
pub struct Congestion {
    pub passages: Vec<CongestedPassage>,
    /// The crowd's time at which the queues are next counted.
    pub next_count: f64,
    /// How often the queues have been counted.
    pub counts: u64,
}

/// The queue at a narrow place or a link.
#[derive(Clone, Copy, Debug, Default)]
pub struct CongestedPassage {
    /// The line across the passage, with what it costs to join the back of the queue.
    pub penalty: Penalty,
    /// How far from the passage the back of the queue is, in metres.
    pub depth: f32,
}

impl CongestedPassage {
    pub fn distance(&self, at: Vec2) -> f32 {
        self.penalty.ends[0].midpoint(self.penalty.ends[1]).distance(at)
    }

    /// What the queue costs an agent at `at`. An agent that is far up the queue has few ahead of it, and pays less.
    pub fn cost_from(&self, at: Vec2) -> f32 {
        let share = (self.distance(at) / self.depth).min(1.0);
        self.penalty.cost * share * share
    }
}

/// Lists what each queue costs an agent at `at` that has taken this many detours, nearest first.
pub fn list_penalties(congestion: &Congestion, at: Vec2, detours: u8, penalties: &mut Vec<Penalty>) {
    let distance = |penalty: &Penalty| penalty.ends[0].midpoint(penalty.ends[1]).distance(at);
    let share = libm::powf(AFTER_DETOUR, detours.into());
    let penalty = |passage: &CongestedPassage| Penalty { cost: share * passage.cost_from(at), ..passage.penalty };
    penalties.extend(congestion.passages.iter().map(penalty));
    penalties.sort_unstable_by_key(|penalty| {
        [distance(penalty), penalty.cost, penalty.height, penalty.ends[0].x, penalty.ends[0].y].map(f32::to_bits)
    });
    penalties.truncate(MAX_PENALTIES);
}

/// What an agent adds to the wait at the narrow place ahead of it, and where that is.
pub fn bottleneck_queue(agent: &Agent, body: &AgentBody) -> Option<(Penalty, Vec3)> {
    let is_queueing = body.avoidance.is_queueing || body.claims.is_waiting;
    let ahead = body.bottleneck.filter(|it| is_queueing && it.width() > 0.0 && body.remaining > it.left)?;
    let files = 1.0 + ahead.width() / greater(2.0 * agent.radius, 0.01);
    let is_contested = body.avoidance.counterflow > 0.0 && !body.claims.is_waiting;
    let growth = 1.0 + body.right_of_way.delay.min(LONGEST_DELAY);
    let share = if is_contested { CONTESTED * growth * growth } else { 1.0 };
    let middle = from_xz(ahead.ends[0].midpoint(ahead.ends[1]), ahead.height);
    Some((ahead.penalty(agent.radius, share * LANE_LENGTH * agent.radius / files), middle))
}

/// As [`bottleneck_queue`], for a link of limited capacity.
pub fn link_queue(world: &World, agent: &Agent, body: &AgentBody, route: &AgentRoute) -> Option<(Penalty, Vec3)> {
    let (next_link, _) =
        route.next_link(body.cursor, body.place.at()).filter(|next_link| next_link.1 < LINK_QUEUE * agent.radius)?;
    let start = route.corners[next_link];
    let link = world.link(start.link.get()?).ok()?;
    let metres = link.seconds.map_or(link.from.distance(link.to), |seconds| seconds * agent.speed);
    let cost = (metres + LANE_LENGTH * agent.radius) / link.capacity? as f32;
    Some((Penalty { ends: [start.at(); 2], height: start.position.y, cost, link: start.link.get() }, start.position))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn queues_cost_less_after_each_detour() {
        let penalty = Penalty { cost: 100.0, ..Penalty::default() };
        let congestion =
            Congestion { passages: vec![CongestedPassage { penalty, depth: 1.0 }], ..Congestion::default() };
        let costs = [0, 1, 2, u8::MAX].map(|detours| {
            let mut penalties = Vec::new();
            list_penalties(&congestion, Vec2::X * 5.0, detours, &mut penalties);
            penalties[0].cost.round()
        });
        assert_eq!(costs, [100.0, 70.0, 49.0, 0.0]);
    }
}
