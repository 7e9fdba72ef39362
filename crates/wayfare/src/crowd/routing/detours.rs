//! Counts the queues twice a second, and asks for a detour for each agent whose route leads into a costly one.

use super::congestion::{CongestedPassage, MIN_QUEUE_COST, bottleneck_queue, link_queue};
use super::context::RouteContext;
use crate::crowd::agents::SearchKind;
use crate::crowd::api::AgentState;
use crate::math::geometry::{floor, greater};
use crate::search::Penalty;

/// The queues are counted once in this many seconds.
const COUNT_SECONDS: f64 = 0.5;
/// Each agent considers a detour at one count in this many, so that a whole queue does not leave at once.
const DETOUR_COUNTS: u64 = 6;
/// A short queue far ahead may be gone when the agent gets there. It is worth a search only if it costs this share of
/// the distance to it.
const DISTANCE_DISCOUNT: f32 = 0.5;
/// Agents whose bottlenecks have their middles in one square of this many metres are in one queue.
const SQUARE: f32 = 4.0;

impl RouteContext<'_> {
    /// Counts the queues when that is due, and lets some of the agents consider a detour.
    pub fn watch_congestion(&mut self) {
        if self.settings.congestion == 0.0 {
            self.router.congestion.passages.clear();
        } else if self.log.time >= self.router.congestion.next_count {
            self.measure_congestion();
            (self.router.congestion.next_count, self.router.congestion.counts) =
                (self.log.time + COUNT_SECONDS, self.router.congestion.counts + 1);
            let first = if self.router.congestion.passages.is_empty() {
                usize::MAX
            } else {
                (self.router.congestion.counts % DETOUR_COUNTS) as usize
            };
            (first..self.agents.len()).step_by(DETOUR_COUNTS as usize).for_each(|index| self.consider_detour(index));
        }
    }

    fn measure_congestion(&mut self) {
        let (passages, places, agents) =
            (&mut self.router.congestion.passages, &mut self.router.passage_indices, &*self.agents);
        passages.clear();
        places.clear();
        for ((body, agent), route) in agents.bodies.iter().zip(&agents.params).zip(&agents.routes) {
            let link = link_queue(self.world, agent, body, route);
            let Some((penalty, middle)) = link.or_else(|| bottleneck_queue(agent, body)) else { continue };
            let square = if penalty.link.is_some() { [0; 3] } else { (middle / SQUARE).to_array().map(floor) };
            let place = *places.entry((square, penalty.link)).or_insert(passages.len());
            if place == passages.len() {
                passages.push(CongestedPassage { penalty: Penalty { cost: 0.0, ..penalty }, depth: 1.0 });
            }
            let passage = &mut passages[place];
            passage.penalty.cost += self.settings.congestion * penalty.cost;
            passage.depth = greater(passage.depth, body.position.distance(middle));
        }
        passages.retain(|passage| passage.penalty.cost >= MIN_QUEUE_COST);
    }

    /// Asks for a way round if an agent's route leads into a queue, and it is free to choose.
    pub(super) fn consider_detour(&mut self, index: usize) {
        let (body, route, move_state) =
            (&self.agents.bodies[index], &self.agents.routes[index], &mut self.agents.move_states[index]);
        let is_free = body.state == AgentState::OnMesh
            && body.claims.held().is_none()
            && !move_state.ticket.get().is_some_and(|ticket| ticket.is_granted);
        let may_search =
            move_state.active.as_ref().is_some_and(|active| !active.request.straight && !active.is_bypassing && active.request.as_flee().is_none());
        let at = body.place.at();
        let matters = |passage: &CongestedPassage| {
            passage.cost_from(at) >= MIN_QUEUE_COST + DISTANCE_DISCOUNT * passage.distance(at)
        };
        let is_crossed =
            |passage: &CongestedPassage| matters(passage) && route.crosses(&passage.penalty, body.cursor, at);
        if is_free && may_search && !move_state.is_pending() && self.router.congestion.passages.iter().any(is_crossed) {
            self.searches.ask(index, move_state, SearchKind::Detour);
        }
    }
}
