//! Plugs and queues, and the agents that look for a way round them.

use glam::Vec2;

use super::lookout::{WIDTH, measure};
use crate::crowd::handle::Crowd;
use crate::crowd::state::{Holdup, Need, Society};
use crate::crowd::terms::AgentState;
use crate::geometry::{floor, greater, plan};
use crate::search::Toll;

/// What a plugged way costs: the longest detour that is worth it, in metres.
const PLUG_COST: f32 = 500.0;

/// A search reckons with this many plugs and queues, the nearest.
const MAX_TOLLS: usize = 16;

/// Queues are counted once in this many seconds, and an agent in one thinks again at one count in this many.
const COUNT_SECONDS: f64 = 0.5;
const RETHINK: u64 = 6;

/// A queue that costs less than this many metres is ignored.
const LEAST_HOLDUP: f32 = 3.0;

/// Each agent ahead in a lane costs this many of its radii.
const LANE_LENGTH: f32 = 2.4;

/// Agents whose passages have their middles in one square of this many metres are in one queue.
const SQUARE: f32 = 4.0;

/// What each plug and queue costs an agent at `at`. One that is far up a queue has few ahead of it.
pub fn list_tolls(society: &Society, at: Vec2, tolls: &mut Vec<Toll>) {
    let distance = |toll: &Toll| toll.ends[0].midpoint(toll.ends[1]).distance(at);
    tolls.extend(society.plugs.iter().map(|plug| plug.0));
    tolls.extend(society.holdups.iter().map(|&Holdup { toll, depth }| {
        let share = (distance(&toll) / depth).min(1.0);
        Toll { cost: toll.cost * share * share, ..toll }
    }));
    tolls.sort_unstable_by_key(|toll| {
        [distance(toll), toll.cost, toll.height, toll.ends[0].x, toll.ends[0].y].map(f32::to_bits)
    });
    tolls.truncate(MAX_TOLLS);
}

impl Crowd {
    /// Forgets the plugs that have moved, and counts the queues when that is due.
    pub(in crate::crowd) fn watch_ways(&mut self) {
        let agents = &self.agents;
        self.society.plugs.retain(|&(_, blocker, at)| {
            let stands =
                |index: usize| (agents.bodies[index].state, agents.bodies[index].position) == (AgentState::OnMesh, at);
            let is_firm = |index: usize| agents.bodies[index].is_stopped || agents.specs[index].never_yields();
            agents.index(blocker).is_ok_and(|index| stands(index) && is_firm(index))
        });
        if self.settings.congestion == 0.0 {
            self.society.holdups.clear();
        } else if self.log.time >= self.society.next_count {
            self.count_queues();
            (self.society.next_count, self.society.counts) = (self.log.time + COUNT_SECONDS, self.society.counts + 1);
            let first = (self.society.counts % RETHINK) as usize;
            (first..self.agents.len()).step_by(RETHINK as usize).for_each(|index| self.check_way(index));
        }
    }

    fn count_queues(&mut self) {
        let (holdups, places) = (&mut self.society.holdups, &mut self.scratch.queues);
        holdups.clear();
        places.clear();
        for (body, agent) in self.agents.bodies.iter().zip(&self.agents.specs) {
            let ahead = body
                .lookout
                .current
                .filter(|passage| body.remaining > passage.exit && passage.across[0] != passage.across[1]);
            let Some(passage) = ahead else { continue };
            let place = *places.entry((passage.middle / SQUARE).to_array().map(floor)).or_insert(holdups.len());
            if place == holdups.len() {
                holdups.push(Holdup { toll: passage.toll(0.0), depth: 1.0 });
            }
            let (holdup, lanes) = (&mut holdups[place], 1.0 + passage.width / greater(2.0 * agent.radius, 0.01));
            holdup.toll.cost += self.settings.congestion * LANE_LENGTH * agent.radius / lanes;
            holdup.depth = greater(holdup.depth, body.position.distance(passage.middle));
        }
        holdups.retain(|holdup| holdup.toll.cost >= LEAST_HOLDUP);
    }

    /// Asks for a way round if an agent's route leads into a plug or a queue.
    pub(super) fn check_way(&mut self, index: usize) {
        let (body, walk, mind) = (&self.agents.bodies[index], &self.agents.walks[index], &mut self.agents.minds[index]);
        let plugs = self.society.plugs.iter().map(|plug| &plug.0);
        let mut tolls = plugs.chain(self.society.holdups.iter().map(|holdup| &holdup.toll));
        let may_search = mind.order.as_ref().is_some_and(|order| !order.request.straight) && !mind.is_pending();
        if may_search
            && body.state == AgentState::OnMesh
            && tolls.any(|toll| walk.crosses(toll, body.cursor, body.place.at()))
        {
            self.searches.ask(index, mind, Need::Detour);
        }
    }

    /// Notes that the way before a stuck agent is plugged, if it has walls on both sides. With each attempt a wider
    /// way counts.
    pub(super) fn note_plug(&mut self, index: usize, blocker: usize, attempt: u32) -> Option<()> {
        let (ground, body, radius) =
            (self.agents.ground(index), &self.agents.bodies[index], self.agents.specs[index].radius);
        let (walk, at) = (Some(&self.agents.walks[index]).filter(|walk| !walk.is_aloft)?, body.place.at());
        let is_next = |left: f32| body.remaining - left < WIDTH * radius;
        let ahead = body
            .lookout
            .current
            .filter(|passage| is_next(passage.entry) && walk.crosses(&passage.toll(0.0), body.cursor, at));
        let passage = ahead.or_else(|| {
            let heading = (walk.corners.get(body.cursor)?.at() - at).try_normalize()?;
            let place = ground.walk(
                body.place,
                heading * greater(heading.dot(plan(self.agents.bodies[blocker].position) - at), radius),
            );
            Some(measure(
                place,
                ground.across(place, heading, WIDTH * radius * (attempt * attempt) as f32)?,
                0.0,
                radius,
            ))
        })?;
        let id = self.agents.id(blocker);
        if self.society.plugs.iter().all(|plug| plug.1 != id) {
            self.society.plugs.push((passage.toll(PLUG_COST), id, self.agents.bodies[blocker].position));
            (0..self.agents.len()).for_each(|other| self.check_way(other));
        }
        Some(())
    }
}
