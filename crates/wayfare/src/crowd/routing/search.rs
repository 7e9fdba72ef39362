//! Shares a tick's budget among the search slots in turn, and makes routes of their results. Every cost here is in
//! expansions.

use super::congestion::list_penalties;
use super::context::{MAX_DISCARDS, RouteContext, SLICE_EXPANSIONS};
use super::stages::stage_length;
use super::style::style_path;
use crate::crowd::agents::{RouteEnd, SearchKind};
use crate::crowd::searches::{KnownEnclosure, SearchJob, SearchSlot};
use crate::crowd::space::{AgentSpace, AirSpace};
use crate::mesh::MeshPoint;
use crate::query::{PathStatus, SearchStatus};

/// A search of more expansions than this must leave the first slot.
const SHORT_SEARCH: u64 = 512;
/// Snapping, the first ray and making the path are charged as this many expansions.
const OVERHEAD: u64 = 16;
/// Shortening and rounding a flight are charged as this many expansions for each corner.
const SMOOTHING: u64 = 8;
/// A detour counts as another way if its length differs from the old route's by more than this many metres.
const OTHER_WAY: f32 = 1.0;

impl RouteContext<'_> {
    pub fn run_searches(&mut self) {
        let budget = u64::from(self.settings.search_budget);
        let owed = std::mem::take(&mut self.searches.debt);
        let mut spent = owed;
        while spent < budget && self.searches.len() > 0 {
            let slot = self.searches.turn;
            self.searches.turn = (slot + 1) % self.searches.slots.len();
            spent += match self.searches.slots[slot].job {
                Some(job) if slot == 0 && self.searches.slots[0].expansions() > SHORT_SEARCH => {
                    self.free_first_slot(job)
                }
                Some(job) => self.advance_search(slot, job, SLICE_EXPANSIONS.min(budget - spent)),
                None => self.take_next(slot),
            };
            // Choosing an aim is charged as a debt.
            spent += std::mem::take(&mut self.searches.debt);
        }
        self.stats.expansions = spent - owed;
        self.stats.waiting = self.searches.len() as u32;
        self.searches.debt = spent.saturating_sub(budget);
    }

    /// Moves a long search out of the first slot, so that short ones never wait for it. Returns the cost.
    fn free_first_slot(&mut self, job: SearchJob) -> u64 {
        match self.searches.slots.iter().position(|slot| slot.job.is_none()) {
            Some(idle) => self.searches.slots.swap(0, idle),
            None if self.searches.queue.is_empty() => return self.advance_search(0, job, SLICE_EXPANSIONS),
            None => self.searches.postpone(job, &mut self.agents.move_states[job.agent]),
        }
        0
    }

    /// Gives an idle slot the agent that has waited longest. Returns the cost.
    fn take_next(&mut self, slot: usize) -> u64 {
        let is_long = slot > 0 && !self.searches.long_queue.is_empty();
        let queue = if is_long { &mut self.searches.long_queue } else { &mut self.searches.queue };
        let Some(index) = queue.pop_front().map(|index| index as usize) else { return 0 };
        let move_state = &mut self.agents.move_states[index];
        *(if is_long { &mut move_state.is_postponed } else { &mut move_state.is_queued }) = false;
        let Some(search_kind) = move_state.search_kind.take() else { return 0 };
        self.searches.slots[slot].missed = Default::default();
        if search_kind == SearchKind::Stage {
            let route = &self.agents.routes[index];
            self.searches.slots[slot].portals.clone_from(&route.portals);
            let job = SearchJob {
                agent: index,
                search_kind,
                asked: route.asked,
                projected: route.projected,
                ending: route.ending,
            };
            return self.begin_stage(slot, job);
        }
        self.searches.slots[slot].portals.clear();
        if let Some(cost) = self.plan_escape(index) {
            return OVERHEAD + cost;
        }
        let Some((job, aim)) = self.plan(index, search_kind) else { return OVERHEAD };
        match self.bypass(job, aim) {
            (spent, true) => OVERHEAD + spent,
            (spent, false) => {
                spent
                    + self
                        .follow_field(job, aim)
                        .map_or_else(|| self.begin_search(slot, job, aim), |cost| OVERHEAD + cost)
            }
        }
    }

    fn begin_search(&mut self, slot: usize, job: SearchJob, aim: MeshPoint) -> u64 {
        let (index, own) = (job.agent, &mut self.searches.slots[slot]);
        let start = self.agents.bodies[index].place;
        (own.inputs.ends, own.inputs.filter) = ([start, aim], self.agents.params[index].filter.clone());
        own.inputs.penalties.clear();
        if job.search_kind == SearchKind::Detour {
            let detours = self.agents.move_states[index].active.as_ref().map_or(0, |active| active.detours);
            list_penalties(&self.router.congestion, start.at(), detours, &mut own.inputs.penalties);
        }
        own.inputs.radius = Some(&self.agents.params[index]).filter(|agent| agent.fly).map(|agent| agent.radius);
        own.inputs.altitude = self.agents.params[index].altitude;
        own.inputs.known.clear();
        match (self.agents.space(index), &self.agents.volume) {
            (AgentSpace::Ground(_), _) => own.start(self.agents.mesh(index)),
            (AgentSpace::Air(air), Some(volume)) => {
                own.inputs.known.extend(self.searches.enclosures.of(&air).cloned());
                own.start_flight(volume);
            }
            _ => return OVERHEAD,
        }
        let cost = OVERHEAD + own.expansions();
        debug_assert!(self.searches.slots[slot].job.is_none(), "a search begins in an idle slot");
        self.searches.slots[slot].job = Some(job);
        self.agents.move_states[index].is_searching = true;
        self.stats.searches += 1;
        cost + self.advance_search(slot, job, 0)
    }

    /// Searches from the agent to the first of the slot's portals that is a stage's length away.
    fn begin_stage(&mut self, slot: usize, job: SearchJob) -> u64 {
        let index = job.agent;
        let (mut at, mut left) = (self.agents.bodies[index].place.position, stage_length(self.agents, index));
        let portals = &mut self.searches.slots[slot].portals;
        while left > 0.0 && !portals.is_empty() {
            let portal = portals.remove(0);
            (at, left) = (portal, left - at.distance(portal));
        }
        match self.agents.ground(index).under(at) {
            Some(aim) => self.begin_search(slot, SearchJob { search_kind: SearchKind::Stage, ..job }, aim),
            None => {
                self.searches.ask(index, &mut self.agents.move_states[index], SearchKind::WholeRoute);
                OVERHEAD
            }
        }
    }

    fn advance_search(&mut self, slot: usize, job: SearchJob, budget: u64) -> u64 {
        let is_overtaken =
            self.agents.move_states[job.agent].active.as_ref().is_some_and(|o| o.discards >= MAX_DISCARDS);
        let own = &mut self.searches.slots[slot];
        let before = own.expansions();
        let status = own.step(if is_overtaken { u64::MAX } else { budget });
        let cost = own.expansions() - before;
        if status == SearchStatus::Finished { cost + self.finish_search(slot, job) } else { cost.max(budget.min(1)) }
    }

    /// Makes a route of a finished search, or starts on its first stage if it is long. Returns the cost.
    fn finish_search(&mut self, slot: usize, mut job: SearchJob) -> u64 {
        let (index, stage_length) = (job.agent, stage_length(self.agents, job.agent));
        let SearchSlot { search, flight, job: current, portals, inputs, missed } = &mut self.searches.slots[slot];
        (*current, self.agents.move_states[index].is_searching) = (None, false);
        let stay = [self.agents.bodies[index].place.position; 2];
        if let Some(flight) = flight.as_mut().filter(|_| inputs.radius.is_some()) {
            let path = &mut self.router.flight;
            flight.finish(path).expect("the search is finished");
            if let Some(air) = AirSpace::new(Some(flight.volume()), &self.agents.params[index]) {
                let found =
                    flight.enclosures()[inputs.known.len()..].iter().map(|found| KnownEnclosure::new(found, &air));
                found
                    .filter(|found| !found.is_breached_by(missed))
                    .for_each(|found| self.searches.enclosures.add(found));
            }
            self.router.route.set_points(if path.points().is_empty() { &stay } else { path.points() }, true);
            let cost = path.points().len() as u64 + SMOOTHING * path.corners().len() as u64;
            if path.status() != PathStatus::Complete {
                job.ending = RouteEnd::Nearest;
            }
            self.deliver_route(slot, job);
            return cost;
        }
        let (coarse_route, path, route) =
            (&mut self.router.coarse_route, &mut self.router.path, &mut self.router.route);
        search.finish_route(coarse_route).expect("the search is finished");
        if coarse_route.status() != PathStatus::Complete {
            if job.search_kind == SearchKind::Stage {
                self.searches.ask(index, &mut self.agents.move_states[index], SearchKind::WholeRoute);
                return 0;
            }
            job.ending = RouteEnd::Nearest;
        }
        let length: f32 = coarse_route.portals().windows(2).map(|leg| leg[0].distance(leg[1])).sum();
        if job.search_kind == SearchKind::Route && length > 2.0 * stage_length {
            portals.extend(coarse_route.portals());
            return self.begin_stage(slot, job);
        }
        search.finish(path).expect("the search is finished");
        let mut cost = 0;
        if path.points().is_empty() {
            // The agent stands on ground that its filter forbids.
            route.set_points(&stay, false);
        } else {
            let mesh = search.cancel().mesh();
            cost = style_path(self.query, mesh, &self.agents.params[index], path);
            route.trace(&mesh.0, &mesh.0.rules(&inputs.filter), path);
        }
        route.portals.extend(&*portals);
        self.deliver_route(slot, job);
        cost
    }

    /// Gives an agent the route that is in the router's `route`, unless an edit during the search has made it stale.
    fn deliver_route(&mut self, slot: usize, job: SearchJob) {
        let (index, route, missed) = (job.agent, &mut self.router.route, &self.searches.slots[slot].missed);
        (route.asked, route.projected, route.ending) = (job.asked, job.projected, job.ending);
        route.measure();
        if route.is_outdated_by(missed, 1, route.corners[0].position) {
            self.agents.move_states[index].active.iter_mut().for_each(|active| active.discards += 1);
            self.searches.ask(index, &mut self.agents.move_states[index], SearchKind::Route);
        } else if job.search_kind != SearchKind::Detour
            || !self.agents.routes[index].continues_like(self.agents.bodies[index].cursor, route)
        {
            let before = self.agents.bodies[index].remaining;
            self.adopt_route(index);
            if job.search_kind != SearchKind::Detour {
                self.consider_detour(index);
            } else if let Some(active) = &mut self.agents.move_states[index].active {
                let is_other_way = (self.agents.bodies[index].remaining - before).abs() > OTHER_WAY;
                active.detours = active.detours.saturating_add(is_other_way.into());
            }
        }
    }
}
