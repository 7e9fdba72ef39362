//! Moves that follow an agent, and those that keep following after they have arrived.

use glam::{Vec2, Vec3};

use crate::crowd::api::{AgentId, AgentState, Cause, EventKind, Target};
use crate::crowd::handle::Crowd;
use crate::crowd::routing::FOLLOWING_MARGIN;
use crate::crowd::state::{Body, Halt, Order};
use crate::math::geometry::{greater, plan};

/// Those who have gathered round an agent are its group until it has moved this many of its radii.
const ANCHOR_RADII: f32 = 6.0;

/// An escort makes for where its place will be in this many seconds, so that it does not catch up with that and stop.
const LEAD_SECONDS: f32 = 0.6;

/// A follower keeps pace with an agent that goes away at over this many metres a second. A slower one counts as standing.
const LEAST_PACE: f32 = 0.2;

/// It goes this many metres a second faster than that agent for each metre that it lags.
const CATCH_UP: f32 = 1.5;

/// It is in range up to this many metres beyond its acceptance radius, and has fallen behind past the second.
const SLACK: f32 = 0.25;
const BEHIND: f32 = 1.0;

impl Crowd {
    pub(super) fn active_body(&self, id: AgentId) -> Option<&Body> {
        let body = self.agents.index(id).ok().map(|index| &self.agents.bodies[index]);
        body.filter(|body| body.state != AgentState::Disabled)
    }

    /// Notes where a followed agent is. Says false if it is gone.
    pub(in crate::crowd) fn follow_target(&mut self, index: usize) -> bool {
        let Some(request) = self.agents.minds[index].order.as_ref().map(|order| &order.request) else { return true };
        let Target::Agent(id) = request.target else { return true };
        let Some(target) = self.active_body(id) else { return false };
        let position = target.position;
        let beside = (request.offset != Vec3::ZERO).then(|| self.place_beside(index, target, request.offset)).flatten();
        let [goal, spot] = beside.unwrap_or([target.destination(), position]);
        let anchor = &mut self.agents.minds[id.index()].anchor;
        if anchor.distance(position) > ANCHOR_RADII * self.agents.specs[id.index()].radius {
            *anchor = position;
        }
        if let Some(order) = &mut self.agents.minds[index].order {
            order.shift_goal(goal);
            order.spot = spot;
        }
        true
    }

    /// Where an escort's place will soon be, and where it is.
    fn place_beside(&self, index: usize, target: &Body, offset: Vec3) -> Option<[Vec3; 2]> {
        let (space, at) = (self.agents.space(index), target.destination());
        let centre = space.nearest(at, self.settings.snap + self.agents.specs[index].radius)?;
        let centre = space.towards(centre, centre.position.with_y(at.y + offset.y));
        let place = space.beside(centre, plan(target.facing).normalize_or(Vec2::Y), plan(offset));
        let lead = if target.velocity.length() > LEAST_PACE { target.velocity * LEAD_SECONDS } else { Vec3::ZERO };
        Some([space.towards(place, place.position + lead).position, place.position])
    }

    /// The speed that keeps a follower at its distance from an agent that is going away.
    pub(super) fn following_pace(&self, index: usize, order: &Order) -> Option<f32> {
        let Target::Agent(id) = order.request.target else { return None };
        if !order.request.keep_following || order.request.has_range() {
            return None;
        }
        let (body, velocity) = (&self.agents.bodies[index], self.agents.bodies[id.index()].velocity);
        let (speed, distance) = match order.request.offset {
            Vec3::ZERO => {
                (velocity.dot((order.spot - body.position).normalize_or_zero()), self.near_enough(index, order))
            }
            _ => (velocity.length(), order.goal.distance(order.spot)),
        };
        let lag = greater(
            body.position.distance(order.goal),
            body.remaining - self.agents.walks[index].asked.distance(order.goal),
        ) - distance;
        (speed > LEAST_PACE).then(|| greater(speed + CATCH_UP * lag, LEAST_PACE))
    }

    /// The speed from which a follower stops at its distance from a goal that stands, and not well inside that.
    pub(super) fn closing_pace(&self, index: usize, order: &Order) -> Option<f32> {
        let (agent, body) = (&self.agents.specs[index], &self.agents.bodies[index]);
        let lag = greater(body.position.distance(order.centre()), body.remaining) - self.near_enough(index, order);
        let is_closing =
            order.request.keep_following && !order.request.has_range() && order.request.offset == Vec3::ZERO;
        is_closing.then(|| (agent.braking() * greater(lag, 0.0)).sqrt() + agent.speed / 8.0)
    }

    fn near_enough(&self, index: usize, order: &Order) -> f32 {
        greater(order.reach, self.agents.specs[index].stopping_distance)
    }

    /// Whether a follower that has halted must set off again. `is_due` says that its wait is over.
    pub(super) fn must_catch_up(&self, index: usize, halt: Halt, is_due: bool) -> bool {
        let (body, Some(order)) = (&self.agents.bodies[index], &self.agents.minds[index].order) else { return false };
        let age = order.elapsed - order.planned;
        if halt.cause == Cause::Arrived {
            let lag = body.position.distance(order.centre()) - self.near_enough(index, order);
            let is_left =
                self.following_pace(index, order).is_some() && (lag > 0.0 || order.request.offset != Vec3::ZERO);
            return !order.is_in_range || (!order.request.has_range() && (lag > SLACK || is_left));
        }
        let has_moved = order.goal.distance(halt.goal) >= order.request.repath_distance * order.jitter;
        let is_behind_others = matches!(halt.cause, Cause::Gathered) && body.jostle.touches_group;
        (has_moved && age >= f64::from(order.request.repath_interval)) || (is_due && !is_behind_others)
    }

    /// Tells when a move that keeps following has come into range, or has fallen out of it.
    pub(super) fn watch_range(&mut self, index: usize) {
        let Some(order) = self.agents.minds[index].order.as_ref().filter(|order| order.request.keep_following) else {
            return;
        };
        let limit = match (order.request.has_range(), order.is_in_range) {
            (true, true) => order.reach,
            (true, false) => order.reach * (1.0 - FOLLOWING_MARGIN),
            (false, true) => self.near_enough(index, order) + BEHIND,
            (false, false) => self.near_enough(index, order) + SLACK,
        };
        let position = self.agents.bodies[index].position;
        // Going round a corner after another does not put a follower out of range, but a wall does when it stands.
        let needs_view = !order.is_in_range || order.request.has_range() || order.wait.is_some();
        if position.distance(order.centre()) > limit {
            self.report_range(index, false);
        } else if needs_view && self.agents.is_turn_of(index) {
            self.report_range(index, self.is_clear(index, order, position));
        }
    }

    pub(super) fn report_range(&mut self, index: usize, in_range: bool) {
        let order = self.agents.minds[index].order.as_mut().filter(|order| order.request.keep_following);
        if let Some(order) = order.filter(|order| order.is_in_range != in_range) {
            (order.is_in_range, order.misses) = (in_range, 0);
            let request = order.id;
            self.emit(index, EventKind::RangeChanged { request, in_range });
        }
    }
}
