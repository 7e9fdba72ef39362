//! Handles agents that make no progress: it looks for a bypass, retries after a rest, sidesteps, teleports if the move
//! allows that, and at last gives up.

use glam::{Vec2, Vec3};

use super::context::ReviewContext;
use crate::carve::PlacedShape;
use crate::crowd::agents::{Agents, RouteCorner, RouteEnd, SearchKind, route_distance};
use crate::crowd::api::{AgentState, Cause, Driver, EventKind, MoveResult};
use crate::crowd::placement;
use crate::math::geometry::{from_xz, to_xz};
use crate::mesh::MeshPoint;

/// An agent that is still held up looks for something immovable again after this many seconds.
const NEXT_CHECK_SECONDS: f32 = 2.0;
/// A corner is close by within this many radii.
const CLOSE_CORNER: f32 = 3.0;
/// A sidestep is at least this many metres long.
const LEAST_SIDESTEP: f32 = 0.5;

impl ReviewContext<'_> {
    /// Asks for a bypass if something immovable is on the route of an agent that is held up.
    fn look_for_blockers(&mut self, index: usize) {
        let is_blocked = self.bypasses.meets_blocker(self.agents, self.obstacles, index);
        let move_state = &mut self.agents.move_states[index];
        let Some(active) = move_state.active.as_mut() else { return };
        active.is_plugged &= is_blocked;
        if is_blocked && !active.request.straight {
            active.is_bypassing = true;
            self.searches.ask(index, move_state, SearchKind::Route);
        }
    }

    /// Measures an agent's progress, and acts if there is none. Returns an outcome if the agent is stuck for good.
    pub(super) fn watch_progress(&mut self, index: usize) -> Option<(MoveResult, Cause)> {
        let is_at_end = self.agents.is_at_route_end(index);
        let (agent, body, dt) = (&self.agents.params[index], &mut self.agents.bodies[index], self.agents.dt);
        let move_state = &mut self.agents.move_states[index];
        let is_waiting = is_at_end
            || body.is_stopped
            || body.is_at_frontier
            || body.link_wait.is_some()
            || body.door_stop.is_some()
            || body.state != AgentState::OnMesh;
        let (is_outdated, is_pending) =
            (self.agents.routes[index].ending == RouteEnd::Outdated, move_state.is_pending());
        let active = move_state.active.as_mut()?;
        let (policy, watch) = (active.request.stuck, &mut active.watch);
        watch.last = if is_outdated { body.remaining } else { watch.last };
        watch.gain(body.remaining);
        if watch.backoff > 0.0 {
            watch.backoff -= dt;
            if watch.backoff <= 0.0 {
                self.retry(index);
            }
            return None;
        }
        watch.observe(&policy, agent, body, is_waiting, active.is_plugged, if is_pending { 0.0 } else { dt });
        if watch.seconds + 1e-5 >= policy.seconds {
            return self.handle_stuck(index);
        }
        if watch.wants_blocker_check(body) && !is_pending {
            watch.next_blocker_check = NEXT_CHECK_SECONDS;
            self.look_for_blockers(index);
            self.replan_near_corner(index);
        }
        None
    }

    /// Renews the route of an agent that gets no nearer to a corner close by. It may have been pushed past the corner,
    /// and be pressing back against those who follow it.
    fn replan_near_corner(&mut self, index: usize) {
        let (body, move_state) = (&self.agents.bodies[index], &mut self.agents.move_states[index]);
        let ahead = self.agents.routes[index].corners.get(body.cursor..).filter(|ahead| ahead.len() > 1);
        let reach = CLOSE_CORNER * self.agents.params[index].radius;
        let is_close =
            ahead.is_some_and(|ahead| ahead[0].link.is_none() && ahead[0].position.distance(body.position) < reach);
        if is_close && body.right_of_way.delay > NEXT_CHECK_SECONDS && !move_state.is_pending() {
            self.searches.ask(index, move_state, SearchKind::Route);
        }
    }

    fn handle_stuck(&mut self, index: usize) -> Option<(MoveResult, Cause)> {
        let cause = diagnose(self.agents, index);
        let active = self.agents.move_states[index].active.as_mut()?;
        let (request, policy, watch) = (active.id, active.request.stuck, &mut active.watch);
        watch.stuck_at = if watch.attempts == 0 { watch.last } else { watch.stuck_at };
        (watch.gained, watch.seconds, watch.has_report, watch.attempts) = (0.0, 0.0, false, watch.attempts + 1);
        let (attempt, may_teleport) = (watch.attempts, policy.teleport && !watch.has_teleported);
        if attempt <= policy.retries {
            watch.backoff = (policy.backoff * (1 << (attempt - 1)) as f32).max(1e-6);
        }
        if active.is_idle_move() {
            return Some((MoveResult::Blocked, cause));
        }
        if !active.is_cut_off() {
            let blocker = self.move_context().blame_context().blocker(index, cause);
            self.log.emit(self.agents, index, EventKind::Stuck { request, attempt, cause, blocker });
        }
        let goes_on = attempt <= policy.retries || (may_teleport && self.teleport(index).is_some());
        (!goes_on).then_some((MoveResult::Blocked, cause))
    }

    /// Tries again after the rest. The agent gets a new route if the old one no longer holds. Otherwise it first tries
    /// the same way, and in later attempts sidesteps.
    fn retry(&mut self, index: usize) {
        let (move_state, route) = (&self.agents.move_states[index], &self.agents.routes[index]);
        let Some(active) = move_state.active.as_ref().filter(|_| !move_state.is_pending()) else { return };
        if !sees_corner(self.agents, index) || active.goal != route.asked {
            self.searches.ask(index, &mut self.agents.move_states[index], SearchKind::Route);
        } else if active.watch.attempts > 1 {
            sidestep(self.agents, index, active.watch.attempts);
        }
        self.look_for_blockers(index);
    }

    /// Puts an agent at the end of its route, or failing that within reach of it, if there is room.
    fn teleport(&mut self, index: usize) -> Option<()> {
        let (space, active) = (self.agents.space(index), self.agents.move_states[index].active.as_ref()?);
        let end = space.under(self.agents.routes[index].end()?)?;
        let ring = (0..9).map(|k| Vec2::new((k % 3 - 1) as f32, (k / 3 - 1) as f32)).filter_map(Vec2::try_normalize);
        let around = ring.map(|way| space.walk(end, way * 0.9 * active.reach));
        let mut candidates = std::iter::once(end).chain(around);
        let (landing, request) = (candidates.find(|&place| self.has_room(index, place))?, active.id);
        placement::displace(&mut self.move_context(), index, Ok(landing), landing.position);
        let active = self.agents.move_states[index].active.as_mut()?;
        (active.watch.has_teleported, active.is_displaced) = (true, false);
        self.log.emit(self.agents, index, EventKind::Teleported { request, to: landing.position });
        Some(())
    }

    /// Whether an agent at a place would touch no other, and no obstacle that has not cut the mesh.
    fn has_room(&self, index: usize, place: MeshPoint) -> bool {
        let (agent, at) = (&self.agents.params[index], place.position);
        let touches_agent = (0..self.agents.len()).filter(|&other| other != index).any(|other| {
            let (theirs, body) = (&self.agents.params[other], &self.agents.bodies[other]);
            body.state != AgentState::Disabled
                && (-theirs.height..agent.height).contains(&(body.position.y - at.y))
                && to_xz(body.position).distance(place.at()) < agent.radius + theirs.radius
        });
        let (low, high) =
            (at - Vec3::new(agent.radius, 0.0, agent.radius), at + Vec3::new(agent.radius, agent.height, agent.radius));
        let loose = self.world.obstacles().filter(|&(id, item)| item.enabled && self.world.is_carving(id) != Ok(true));
        let mut solids = loose.filter_map(|(_, item)| PlacedShape::new(&item.shape, item.position, item.rotation).ok());
        !touches_agent && !solids.any(|solid| solid.bounds.0.cmplt(high).all() && solid.bounds.1.cmpgt(low).all())
    }
}

fn diagnose(agents: &Agents, index: usize) -> Cause {
    let body = &agents.bodies[index];
    let is_unmoved = agents.move_states[index]
        .active
        .as_ref()
        .is_some_and(|active| !active.watch.has_report || active.watch.origin.distance(body.position) < 0.01);
    if agents.params[index].driver == Driver::Game && is_unmoved {
        Cause::NotMoved
    } else if body.avoidance.is_plugged {
        Cause::Plugged
    } else if sees_corner(agents, index) {
        Cause::NoProgress
    } else {
        Cause::WayBlocked
    }
}

fn sees_corner(agents: &Agents, index: usize) -> bool {
    let body = &agents.bodies[index];
    let corner = agents.routes[index].corners.get(body.cursor);
    corner.is_some_and(|corner| agents.space(index).sees(body.place, corner.position))
}

/// Sends an agent to its corner by a point to one side, which alternates and grows with the attempts.
fn sidestep(agents: &mut Agents, index: usize, attempts: u32) -> Option<()> {
    let (space, body) = (agents.space(index), &agents.bodies[index]);
    let (corners, cursor, start) = (&agents.routes[index].corners, body.cursor, body.place);
    let skipped = corners[cursor..].iter().position(|corner| !corner.is_bypass)?;
    let corner = corners[cursor + skipped].position;
    let length = (2.0 * agents.params[index].radius).max(LEAST_SIDESTEP) * attempts as f32;
    let (ahead, is_flying) = (corner - start.position, agents.params[index].fly);
    let aside = from_xz(to_xz(ahead).normalize_or(Vec2::X).perp(), 0.0)
        * if attempts.is_multiple_of(2) { length } else { -length };
    let up = aside.cross(ahead.normalize_or_zero());
    let sides = [aside, -aside, up, -up].into_iter().take(if is_flying { 4 } else { 2 });
    let is_useful = |place: &MeshPoint| {
        route_distance(place.position, start.position, is_flying) > length / 4.0 && space.sees(*place, corner)
    };
    let side = sides.map(|side| space.towards(start, start.position + side)).find(is_useful)?;
    let (route, body) = (&mut agents.routes[index], &mut agents.bodies[index]);
    let detour = [start, side].map(|place| RouteCorner { is_bypass: true, ..RouteCorner::new(place.position) });
    route.corners.splice(..cursor + skipped, detour);
    route.measure();
    body.reroute(route.remaining(1, start.position));
    (body.cursor, body.claims) = (1, Default::default());
    agents.move_states[index].active.as_mut().map(|active| active.watch.last = body.remaining)
}
