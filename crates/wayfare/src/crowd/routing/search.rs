//! Shares a tick's budget among the searches, and turns their results into walks.

use crate::crowd::api::Agent;
use crate::crowd::handle::Crowd;
use crate::crowd::state::{Ending, Job, KnownEnclosure, Need, Sky, Slot, Space};
use crate::mesh::{MeshPoint, NavMesh};
use crate::query::{PathStatus, SearchStatus};

/// How many expansions a search gets before it is the next one's turn.
pub const SLICE: u64 = 128;

/// A search of more expansions than this is long.
const SHORT: u64 = 512;

/// What snapping, the first ray and making the path are charged, in expansions.
const OVERHEAD: u64 = 16;

/// What shortening and rounding are charged for each corner of a flight.
const SMOOTHING: u64 = 8;

/// After this many results in a row were overtaken by edits, a search runs to its end within one tick.
pub const MAX_DISCARDS: u32 = 2;

/// How many metres before the end of a stage the next is asked for: a tile, or more for a fast agent.
pub fn lead(agent: &Agent, mesh: &NavMesh) -> f32 {
    mesh.tile_size().max(2.0 * agent.speed + agent.speed * agent.speed / agent.braking())
}

impl Crowd {
    pub(in crate::crowd) fn search(&mut self) {
        let budget = u64::from(self.settings.search_budget);
        let owed = std::mem::take(&mut self.searches.debt);
        let mut spent = owed;
        while spent < budget && self.searches.len() > 0 {
            let slot = self.searches.turn;
            self.searches.turn = (slot + 1) % self.searches.slots.len();
            spent += match self.searches.slots[slot].job {
                Some(job) if slot == 0 && self.searches.slots[0].expansions() > SHORT => self.free_first_slot(job),
                Some(job) => self.work(slot, job, SLICE.min(budget - spent)),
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
    fn free_first_slot(&mut self, job: Job) -> u64 {
        match self.searches.slots.iter().position(|slot| slot.job.is_none()) {
            Some(idle) => self.searches.slots.swap(0, idle),
            None if self.searches.queue.is_empty() => return self.work(0, job, SLICE),
            None => self.searches.postpone(job, &mut self.agents.minds[job.agent]),
        }
        0
    }

    /// Gives an idle slot the agent that has waited longest. Returns the cost.
    fn take_next(&mut self, slot: usize) -> u64 {
        let is_long = slot > 0 && !self.searches.long_queue.is_empty();
        let queue = if is_long { &mut self.searches.long_queue } else { &mut self.searches.queue };
        let Some(index) = queue.pop_front().map(|index| index as usize) else { return 0 };
        let mind = &mut self.agents.minds[index];
        *(if is_long { &mut mind.is_postponed } else { &mut mind.is_queued }) = false;
        let Some(need) = mind.need.take() else { return 0 };
        self.searches.slots[slot].missed = Default::default();
        if need == Need::Stage {
            let walk = &self.agents.walks[index];
            self.searches.slots[slot].outline.clone_from(&walk.outline);
            let job = Job { agent: index, need, asked: walk.asked, projected: walk.projected, ending: walk.ending };
            return self.begin_stage(slot, job);
        }
        self.searches.slots[slot].outline.clear();
        let Some((job, aim)) = self.plan(index, need) else { return OVERHEAD };
        match self.bypass(job, aim) {
            (spent, true) => OVERHEAD + spent,
            (spent, false) => {
                spent + self.follow_field(job, aim).map_or_else(|| self.begin(slot, job, aim), |cost| OVERHEAD + cost)
            }
        }
    }

    fn begin(&mut self, slot: usize, job: Job, aim: MeshPoint) -> u64 {
        let (index, own) = (job.agent, &mut self.searches.slots[slot]);
        let start = self.agents.bodies[index].place;
        (own.recipe.ends, own.recipe.filter) = ([start, aim], self.agents.specs[index].filter.clone());
        own.recipe.penalties.clear();
        if job.need == Need::Detour {
            super::congestion::list_penalties(&self.society, start.at(), &mut own.recipe.penalties);
        }
        own.recipe.radius = Some(&self.agents.specs[index]).filter(|agent| agent.fly).map(|agent| agent.radius);
        own.recipe.altitude = self.agents.specs[index].altitude;
        own.recipe.known.clear();
        match (self.agents.space(index), &self.agents.volume) {
            (Space::Ground(_), _) => own.start(self.agents.mesh(index)),
            (Space::Sky(sky), Some(volume)) => {
                own.recipe.known.extend(self.searches.enclosures.of(&sky).cloned());
                own.start_flight(volume);
            }
            _ => return OVERHEAD,
        }
        let cost = OVERHEAD + own.expansions();
        self.searches.slots[slot].job = Some(job);
        self.agents.minds[index].is_searching = true;
        self.stats.searches += 1;
        cost + self.work(slot, job, 0)
    }

    /// Searches from the agent to the first portal of the slot's outline that is far enough on.
    fn begin_stage(&mut self, slot: usize, job: Job) -> u64 {
        let index = job.agent;
        let (mut at, mut left) = (self.agents.bodies[index].place.position, self.stage_length(index));
        let outline = &mut self.searches.slots[slot].outline;
        while left > 0.0 && !outline.is_empty() {
            let portal = outline.remove(0);
            (at, left) = (portal, left - at.distance(portal));
        }
        match self.agents.ground(index).under(at) {
            Some(aim) => self.begin(slot, Job { need: Need::Stage, ..job }, aim),
            None => {
                self.searches.ask(index, &mut self.agents.minds[index], Need::WholeRoute);
                OVERHEAD
            }
        }
    }

    fn stage_length(&self, index: usize) -> f32 {
        3.0 * lead(&self.agents.specs[index], self.agents.mesh(index))
    }

    fn work(&mut self, slot: usize, job: Job, budget: u64) -> u64 {
        let is_overtaken = self.agents.minds[job.agent].order.as_ref().is_some_and(|o| o.discards >= MAX_DISCARDS);
        let own = &mut self.searches.slots[slot];
        let before = own.expansions();
        let status = own.step(if is_overtaken { u64::MAX } else { budget });
        let cost = own.expansions() - before;
        if status == SearchStatus::Finished { cost + self.conclude(slot, job) } else { cost.max(budget.min(1)) }
    }

    /// Uses a finished search. Returns the cost of going on to its first stage, if it has stages.
    fn conclude(&mut self, slot: usize, mut job: Job) -> u64 {
        let (index, stage_length) = (job.agent, self.stage_length(job.agent));
        let Slot { search, flight, job: current, outline, recipe, missed } = &mut self.searches.slots[slot];
        (*current, self.agents.minds[index].is_searching) = (None, false);
        let stay = [self.agents.bodies[index].place.position; 2];
        if let Some(flight) = flight.as_mut().filter(|_| recipe.radius.is_some()) {
            let path = &mut self.scratch.flight;
            flight.finish(path).expect("the search is finished");
            if let Some(sky) = Sky::new(Some(flight.volume()), &self.agents.specs[index]) {
                let found =
                    flight.enclosures()[recipe.known.len()..].iter().map(|found| KnownEnclosure::new(found, &sky));
                found
                    .filter(|found| !found.is_breached_by(missed))
                    .for_each(|found| self.searches.enclosures.add(found));
            }
            self.scratch.walk.lay(if path.points().is_empty() { &stay } else { path.points() }, true);
            job.ending = if path.status() == PathStatus::Complete { job.ending } else { Ending::Nearest };
            let cost = path.points().len() as u64 + SMOOTHING * path.corners().len() as u64;
            self.deliver(slot, job);
            return cost;
        }
        let (route, path, walk) = (&mut self.scratch.route, &mut self.scratch.path, &mut self.scratch.walk);
        search.finish_route(route).expect("the search is finished");
        if route.status() != PathStatus::Complete {
            if job.need == Need::Stage {
                self.searches.ask(index, &mut self.agents.minds[index], Need::WholeRoute);
                return 0;
            }
            job.ending = Ending::Nearest;
        }
        let length: f32 = route.portals().windows(2).map(|leg| leg[0].distance(leg[1])).sum();
        if job.need == Need::Route && length > 2.0 * stage_length {
            outline.extend(route.portals());
            return self.begin_stage(slot, job);
        }
        search.finish(path).expect("the search is finished");
        if path.points().is_empty() {
            // It stands on ground that its filter forbids.
            walk.lay(&stay, false);
        } else {
            let mesh = &search.cancel().mesh().0;
            walk.trace(mesh, &mesh.rules(&recipe.filter), path);
        }
        walk.outline.extend(&*outline);
        self.deliver(slot, job);
        0
    }

    /// Gives an agent the walk that is in the scratch memory, unless edits have overtaken it.
    fn deliver(&mut self, slot: usize, job: Job) {
        let (index, walk, missed) = (job.agent, &mut self.scratch.walk, &self.searches.slots[slot].missed);
        (walk.asked, walk.projected, walk.ending) = (job.asked, job.projected, job.ending);
        walk.measure();
        if walk.is_outdated_by(missed, 1, walk.corners[0].position) {
            self.agents.minds[index].order.iter_mut().for_each(|order| order.discards += 1);
            self.searches.ask(index, &mut self.agents.minds[index], Need::Route);
        } else if job.need != Need::Detour
            || !self.agents.walks[index].goes_like(self.agents.bodies[index].cursor, walk)
        {
            self.adopt(index);
            if job.need != Need::Detour {
                self.check_queues(index);
            }
        }
    }
}
