//! Notices agents that get no further, and tries what their move allows.

use glam::{Vec2, Vec3};

use crate::carve::Body as Solid;
use crate::crowd::api::{Agent, AgentState, Cause, Driver, EventKind, MoveResult, StuckPolicy};
use crate::crowd::handle::Crowd;
use crate::crowd::state::{Body, Corner, Ending, GivingWay, Need, Watch, distance};
use crate::math::geometry::{lift, plan};
use crate::mesh::MeshPoint;

/// An agent that is this many metres past where it was stuck gets all of its retries back.
const CLEAR: f32 = 2.0;

/// Among agents that could make way, the time to being stuck passes this many times more slowly. Ranks resolve such a
/// jam, so this only bounds a move that they cannot.
const CROWDED_PATIENCE: f32 = 30.0;

/// An agent that has got nowhere for this many seconds looks for something that does not budge on its route, and
/// again after this many.
const FIRST_LOOK: f32 = 0.4;
const NEXT_LOOK: f32 = 2.0;

/// A corner is close by within this many radii.
const CLOSE_CORNER: f32 = 3.0;

/// A flier is wedged if it gives way at less than this share of the speed that it wants to.
const WEDGED: f32 = 0.02;

/// A sidestep is at least this many metres long.
const LEAST_SIDESTEP: f32 = 0.5;

/// Each agent in a queue adds this share of a tick to the stall of the one that it waits for. So a long queue is not
/// stuck, but a ring of agents that wait for each other comes to be.
const RELAY: f32 = 0.125;

impl Watch {
    /// Lets a tick pass for an agent that is on its way, or with `is_waiting` one that need not be.
    #[inline]
    pub fn observe(
        &mut self,
        policy: &StuckPolicy,
        agent: &Agent,
        body: &mut Body,
        is_waiting: bool,
        is_plugged: bool,
        dt: f32,
    ) {
        self.next_look = (self.next_look - dt).max(0.0);
        // Braking from a course that is no longer its own is the way to the new one.
        let is_braking = agent.driver == Driver::Crowd
            && body.velocity.dot(body.desired) < 0.0
            && body.velocity.dot(body.preferred) < -0.5 * body.velocity.length() * body.preferred.length()
            && body.velocity.length() > 2.0 * agent.grip() * dt;
        // Two fliers that are wedged in a tunnel may give way to each other in turn for ever, and neither budge.
        let is_wedged = |way: GivingWay| agent.fly && body.velocity.length() < WEDGED * way.velocity.length();
        let gives_way = body.precedence.giving_way.is_some_and(|way| !is_wedged(way));
        let is_waiting = is_waiting || is_braking || body.claims.is_waiting || gives_way;
        let speed = agent.speed.min(body.pace.unwrap_or(agent.speed));
        let feasible = speed.min(agent.acceleration * policy.seconds / 2.0) * policy.seconds / 4.0;
        let (jostle, progress) = (&mut body.jostle, policy.progress.min(feasible).max(1e-4));
        // Going to and fro before those who fill the way is no progress, however often the route is renewed.
        self.nearest = is_plugged.then(|| self.nearest.unwrap_or(body.remaining));
        let is_further = self.nearest.is_none_or(|nearest| body.remaining <= nearest - progress);
        if is_waiting || (self.gained >= progress && is_further) {
            self.nearest = self.nearest.map(|nearest| nearest.min(body.remaining));
            (self.gained, self.seconds, self.has_report, jostle.stall) = (0.0, 0.0, false, 0.0);
            self.attempts = if body.remaining < self.stuck_at - CLEAR { 0 } else { self.attempts };
            return;
        }
        let patience = if (jostle.is_crowded || jostle.has_mover_near) && !is_plugged { CROWDED_PATIENCE } else { 1.0 };
        (self.seconds, jostle.stall) = (self.seconds + dt / patience, jostle.stall + dt);
        jostle.excuse = jostle.excuse.map(|excuse| excuse + RELAY * dt);
        if let Some(excuse) = jostle.excuse.filter(|&excuse| excuse < jostle.stall) {
            (jostle.stall, self.seconds, self.gained) = (excuse, self.seconds.min(excuse), self.gained.max(0.0));
        }
    }

    #[inline]
    pub fn wants_look(&self, body: &Body) -> bool {
        body.precedence.delay > FIRST_LOOK && self.next_look == 0.0
    }

    #[inline]
    pub fn gain(&mut self, remaining: f32) {
        self.gained += std::mem::replace(&mut self.last, remaining) - remaining;
    }
}

impl Crowd {
    /// The move's result, if the agent is stuck for good.
    pub(in crate::crowd) fn watch_progress(&mut self, index: usize) -> Option<(MoveResult, Cause)> {
        let is_at_end = self.is_at_end(index);
        let (agent, body, dt) = (&self.agents.specs[index], &mut self.agents.bodies[index], self.agents.dt);
        let mind = &mut self.agents.minds[index];
        let is_waiting = is_at_end
            || body.is_stopped
            || body.is_parked
            || body.hold.is_some()
            || body.door_stop.is_some()
            || body.state != AgentState::OnMesh;
        let (is_outdated, is_pending) = (self.agents.walks[index].ending == Ending::Outdated, mind.is_pending());
        let order = mind.order.as_mut()?;
        let (policy, watch) = (order.request.stuck, &mut order.watch);
        watch.last = if is_outdated { body.remaining } else { watch.last };
        watch.gain(body.remaining);
        if watch.backoff > 0.0 {
            watch.backoff -= dt;
            if watch.backoff <= 0.0 {
                self.retry(index);
            }
            return None;
        }
        watch.observe(&policy, agent, body, is_waiting, order.is_plugged, if is_pending { 0.0 } else { dt });
        if watch.seconds + 1e-5 >= policy.seconds {
            return self.get_stuck(index);
        }
        if watch.wants_look(body) && !is_pending {
            watch.next_look = NEXT_LOOK;
            self.look_for_blockers(index);
            self.doubt_corner(index);
        }
        None
    }

    /// Renews the route of an agent that gets no nearer to a corner close by. It may have been pushed past that, and be
    /// pressing back against those who follow it.
    fn doubt_corner(&mut self, index: usize) {
        let (body, mind) = (&self.agents.bodies[index], &mut self.agents.minds[index]);
        let ahead = self.agents.walks[index].corners.get(body.cursor..).filter(|ahead| ahead.len() > 1);
        let reach = CLOSE_CORNER * self.agents.specs[index].radius;
        let is_close =
            ahead.is_some_and(|ahead| ahead[0].link.is_none() && ahead[0].position.distance(body.position) < reach);
        if is_close && body.precedence.delay > NEXT_LOOK && !mind.is_pending() {
            self.searches.ask(index, mind, Need::Route);
        }
    }

    fn get_stuck(&mut self, index: usize) -> Option<(MoveResult, Cause)> {
        let cause = self.diagnose(index);
        let order = self.agents.minds[index].order.as_mut()?;
        let (request, policy, watch) = (order.id, order.request.stuck, &mut order.watch);
        watch.stuck_at = if watch.attempts == 0 { watch.last } else { watch.stuck_at };
        (watch.gained, watch.seconds, watch.has_report, watch.attempts) = (0.0, 0.0, false, watch.attempts + 1);
        let (attempt, may_teleport) = (watch.attempts, policy.teleport && !watch.has_teleported);
        if attempt <= policy.retries {
            watch.backoff = (policy.backoff * (1 << (attempt - 1)) as f32).max(1e-6);
        }
        if order.is_errand() {
            return Some((MoveResult::Blocked, cause));
        }
        if !order.is_cut_off() {
            let blocker = self.blocker(index, (MoveResult::Blocked, cause));
            self.emit(index, EventKind::Stuck { request, attempt, cause, blocker });
        }
        let goes_on = attempt <= policy.retries || (may_teleport && self.teleport(index).is_some());
        (!goes_on).then_some((MoveResult::Blocked, cause))
    }

    fn diagnose(&self, index: usize) -> Cause {
        let body = &self.agents.bodies[index];
        let is_unmoved = self.agents.minds[index]
            .order
            .as_ref()
            .is_some_and(|order| !order.watch.has_report || order.watch.origin.distance(body.position) < 0.01);
        if self.agents.specs[index].driver == Driver::Game && is_unmoved {
            Cause::NotMoved
        } else if body.jostle.is_plugged {
            Cause::Plugged
        } else if self.sees_corner(index) {
            Cause::NoProgress
        } else {
            Cause::WayBlocked
        }
    }

    fn sees_corner(&self, index: usize) -> bool {
        let body = &self.agents.bodies[index];
        let corner = self.agents.walks[index].corners.get(body.cursor);
        corner.is_some_and(|corner| self.agents.space(index).sees(body.place, corner.position))
    }

    /// After the rest: a new path if the old one no longer holds; otherwise the same way, and then ways to its sides.
    fn retry(&mut self, index: usize) {
        let (mind, walk) = (&self.agents.minds[index], &self.agents.walks[index]);
        let Some(order) = mind.order.as_ref().filter(|_| !mind.is_pending()) else { return };
        if !self.sees_corner(index) || order.goal != walk.asked {
            self.searches.ask(index, &mut self.agents.minds[index], Need::Route);
        } else if order.watch.attempts > 1 {
            self.sidestep(index, order.watch.attempts);
        }
        self.look_for_blockers(index);
    }

    /// Sends an agent to its corner by a point to one side, which alternates and grows with the attempts.
    fn sidestep(&mut self, index: usize, attempts: u32) -> Option<()> {
        let (space, body) = (self.agents.space(index), &self.agents.bodies[index]);
        let (corners, cursor, start) = (&self.agents.walks[index].corners, body.cursor, body.place);
        let skipped = corners[cursor..].iter().position(|corner| !corner.is_bypass)?;
        let corner = corners[cursor + skipped].position;
        let length = (2.0 * self.agents.specs[index].radius).max(LEAST_SIDESTEP) * attempts as f32;
        let (ahead, is_aloft) = (corner - start.position, self.agents.specs[index].fly);
        let aside = lift(plan(ahead).normalize_or(Vec2::X).perp(), 0.0)
            * if attempts.is_multiple_of(2) { length } else { -length };
        let up = aside.cross(ahead.normalize_or_zero());
        let sides = [aside, -aside, up, -up].into_iter().take(if is_aloft { 4 } else { 2 });
        let is_useful = |place: &MeshPoint| {
            distance(place.position, start.position, is_aloft) > length / 4.0 && space.sees(*place, corner)
        };
        let side = sides.map(|side| space.towards(start, start.position + side)).find(is_useful)?;
        let (walk, body) = (&mut self.agents.walks[index], &mut self.agents.bodies[index]);
        let detour = [start, side].map(|place| Corner { is_bypass: true, ..Corner::new(place.position) });
        walk.corners.splice(..cursor + skipped, detour);
        walk.measure();
        body.reroute(walk.remaining(1, start.position));
        (body.cursor, body.claims) = (1, Default::default());
        self.agents.minds[index].order.as_mut().map(|order| order.watch.last = body.remaining)
    }

    /// Puts an agent at the end of its route, or failing that within reach of it, if there is room.
    fn teleport(&mut self, index: usize) -> Option<()> {
        let (space, order) = (self.agents.space(index), self.agents.minds[index].order.as_ref()?);
        let end = space.under(self.agents.walks[index].end()?)?;
        let ring = (0..9).map(|k| Vec2::new((k % 3 - 1) as f32, (k / 3 - 1) as f32)).filter_map(Vec2::try_normalize);
        let around = ring.map(|way| space.walk(end, way * 0.9 * order.reach));
        let mut candidates = std::iter::once(end).chain(around);
        let (landing, request) = (candidates.find(|&place| self.has_room(index, place))?, order.id);
        self.displace(index, Ok(landing), landing.position);
        let order = self.agents.minds[index].order.as_mut()?;
        (order.watch.has_teleported, order.is_displaced) = (true, false);
        self.emit(index, EventKind::Teleported { request, to: landing.position });
        Some(())
    }

    /// Whether an agent at a place would touch no other, and no obstacle that has not cut the mesh.
    fn has_room(&self, index: usize, place: MeshPoint) -> bool {
        let (agent, at) = (&self.agents.specs[index], place.position);
        let touches_agent = (0..self.agents.len()).filter(|&other| other != index).any(|other| {
            let (theirs, body) = (&self.agents.specs[other], &self.agents.bodies[other]);
            body.state != AgentState::Disabled
                && (-theirs.height..agent.height).contains(&(body.position.y - at.y))
                && plan(body.position).distance(place.at()) < agent.radius + theirs.radius
        });
        let (low, high) =
            (at - Vec3::new(agent.radius, 0.0, agent.radius), at + Vec3::new(agent.radius, agent.height, agent.radius));
        let loose = self.world.obstacles().filter(|&(id, item)| item.enabled && self.world.is_carving(id) != Ok(true));
        let mut solids = loose.filter_map(|(_, item)| Solid::new(&item.shape, item.position, item.rotation).ok());
        !touches_agent && !solids.any(|solid| solid.bounds.0.cmplt(high).all() && solid.bounds.1.cmpgt(low).all())
    }
}
