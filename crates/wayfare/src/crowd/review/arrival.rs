//! When an agent has got as far as it will, and what comes of that.

use glam::Vec3;

use super::halts::Outcome;
use crate::crowd::api::{Cause, Driver, MoveResult, Target};
use crate::crowd::handle::Crowd;
use crate::crowd::routing::{FOLLOWING_MARGIN, RANGE_STEPS};
use crate::crowd::state::{Ending, Need, Order, Space, slack};
use crate::math::geometry::{greater, plan};

/// A group may cover its ground this thinly. Any tighter, and the last to come would have to push in.
const DENSITY: f32 = 0.4;

/// An agent that touches its group and has got no further for this many seconds has joined it, even if walls
/// draw that out into a file.
const SETTLE_SECONDS: f32 = 1.0;

/// An agent is beside another whose gap from it is under this share of their summed radii.
const BESIDE: f32 = 0.3;

/// An agent is close behind another within this many summed radii.
const BEHIND: f32 = 3.0;

/// One that stands leaves no room at a goal if it leaves less than this share of the summed radii within reach of it.
const LEAST_ROOM: f32 = 0.15;

impl Crowd {
    /// How an agent's walk ends, if it has got as far as it will.
    pub(super) fn review_arrival(&mut self, index: usize) -> Option<Outcome> {
        let (ending, order) = (self.agents.walks[index].ending, self.agents.minds[index].order.as_ref()?);
        if ending != Ending::Nearest && self.following_pace(index, order).is_some() {
            return None;
        }
        let missed = (if order.takes_partial() { MoveResult::Partial } else { MoveResult::Unreachable }, Cause::NoWay);
        let is_short = order.is_bypassing && self.agents.bodies[index].position.distance(order.centre()) > order.reach;
        match self.arrival(index, order) {
            Some(true) if self.must_make_room(index, order) => return self.go_further_in(index),
            Some(true) if is_short && self.agents.walks[index].short == 0.0 => {
                return Some((MoveResult::Success, Cause::GoalOccupied));
            }
            Some(true) => return Some((MoveResult::Success, Cause::Arrived)),
            Some(false) => return Some(missed),
            None if self.is_beside_occupant(index, order) => return Some((MoveResult::Success, Cause::GoalOccupied)),
            None => {}
        }
        let has_joined = self.agents.bodies[index].jostle.touches_group && self.joins_group(index) == Some(true);
        if ending == Ending::Frontier {
            self.agents.bodies[index].is_parked |= has_joined || self.is_at_end(index);
            return None;
        }
        has_joined.then_some(if ending == Ending::Goal { (MoveResult::Success, Cause::Gathered) } else { missed })
    }

    /// Whether an agent that is in range has one close behind it that makes for the same goal. Those who stopped at once
    /// would be a wall to the rest.
    fn must_make_room(&self, index: usize, order: &Order) -> bool {
        let (agent, body) = (&self.agents.specs[index], &self.agents.bodies[index]);
        let is_behind = |&other: &u32| {
            let (theirs, offset) =
                (&self.agents.minds[other as usize].order, body.position - self.agents.bodies[other as usize].position);
            let is_fellow =
                theirs.as_ref().is_some_and(|it| it.request.has_range() && it.wait.is_none() && it.goal == order.goal);
            let ahead = offset.dot((order.goal - body.position).normalize_or_zero());
            is_fellow
                && ahead > 0.7 * offset.length()
                && ahead < BEHIND * (agent.radius + self.agents.specs[other as usize].radius)
        };
        let may_go_on = order.leg < RANGE_STEPS || !self.is_at_end(index);
        order.request.has_range()
            && !(order.request.keep_following || agent.fly)
            && may_go_on
            && body.jostle.stall < SETTLE_SECONDS
            && self.agents.near[0].of(index).iter().any(is_behind)
    }

    fn go_further_in(&mut self, index: usize) -> Option<Outcome> {
        let (agent, mind) = (&self.agents.specs[index], &mut self.agents.minds[index]);
        let is_due =
            self.agents.bodies[index].remaining < 2.0 * agent.braking_distance() + agent.radius && !mind.is_pending();
        mind.order.as_mut().filter(|order| is_due && order.leg < RANGE_STEPS)?.leg += 1;
        self.searches.ask(index, mind, Need::Route);
        None
    }

    /// Whether an agent has come up to one that stands on its goal and does not budge.
    fn is_beside_occupant(&self, index: usize, order: &Order) -> bool {
        let (agent, body) = (&self.agents.specs[index], &self.agents.bodies[index]);
        let is_occupant = |&other: &u32| {
            let at = self.agents.bodies[other as usize].position;
            let radii = agent.radius + self.agents.specs[other as usize].radius;
            let room = at.distance(order.spot) + order.reach - order.centre().distance(order.spot) - radii;
            self.agents.is_firm(other as usize)
                && at.distance(body.position) < (1.0 + BESIDE) * radii
                && room < LEAST_ROOM * radii
        };
        body.jostle.is_plugged
            && body.jostle.quarry.is_none()
            && !order.request.has_range()
            && self.agents.near[usize::from(agent.fly)].of(index).iter().any(is_occupant)
            && self.agents.space(index).sees(body.place, order.spot)
    }

    /// Whether an agent that touches the group at its goal is near enough for that to stay compact.
    fn joins_group(&mut self, index: usize) -> Option<bool> {
        let (agent, body, walk) = (&self.agents.specs[index], &self.agents.bodies[index], &self.agents.walks[index]);
        let order = self.agents.minds[index].order.as_ref().filter(|order| order.request.gather)?;
        let is_on_route = walk.ending != Ending::Outdated && walk.gate(body.cursor, body.place.at()).is_none();
        if !is_on_route {
            return Some(false);
        }
        let groups = &mut self.scratch.groups;
        if groups.is_empty() {
            let all = self.agents.bodies.iter().zip(&self.agents.specs);
            for (body, agent) in
                all.filter(|(body, _)| body.jostle.goal != 0 && (body.remaining == 0.0 || body.is_parked))
            {
                let [radii, squares] = groups.entry(body.jostle.goal).or_default();
                (*radii, *squares) = (*radii + agent.radius, *squares + agent.radius * agent.radius);
            }
        }
        let ([radii, squares], clear) =
            (*groups.get(&body.jostle.goal)?, greater(order.reach, agent.stopping_distance));
        let (as_disc, as_file) = ((clear * clear + squares / DENSITY).sqrt(), clear + 2.0 * radii);
        let is_settled = body.jostle.stall >= SETTLE_SECONDS;
        // A chaser's route may lead to where its quarry was.
        let left = body.remaining + walk.asked.distance(order.goal);
        Some(left <= 2.0 * agent.radius + if is_settled { greater(as_disc, as_file) } else { as_disc })
    }

    /// Whether an agent has nothing left to walk.
    pub(in crate::crowd) fn is_at_end(&self, index: usize) -> bool {
        let (agent, body, walk) = (&self.agents.specs[index], &self.agents.bodies[index], &self.agents.walks[index]);
        let short = match walk.ending {
            Ending::Outdated => return false,
            Ending::Goal => walk.short,
            // A game cannot be asked to hit a point.
            _ if agent.driver == Driver::Game => greater(agent.radius / 2.0, 0.05),
            _ => 0.0,
        };
        // A teleporter's ends may be near each other, but the agent still has to take it.
        body.remaining <= short + slack(body.place.at())
            && (short > 0.0 || walk.gate(body.cursor, body.place.at()).is_none())
    }

    /// If an agent has got as far as it will: whether that is its goal.
    fn arrival(&self, index: usize, order: &Order) -> Option<bool> {
        let (agent, body, walk) = (&self.agents.specs[index], &self.agents.bodies[index], &self.agents.walks[index]);
        let (request, is_at_end) = (&order.request, self.is_at_end(index));
        let margin = if request.has_range() && request.keep_following && !is_at_end { FOLLOWING_MARGIN } else { 0.0 };
        let is_near = |point: Vec3| point.distance(order.centre()) <= order.reach * (1.0 - margin);
        if is_near(body.position) && order.was_on_mesh {
            let rest = if body.brakes && agent.driver == Driver::Crowd {
                body.position + body.skid(agent)
            } else {
                body.position
            };
            let is_there = match self.view(order) {
                Some(_) if is_at_end => self.is_clear(index, order, body.position),
                // A line of sight is dear to test, and the agent must still have it when it has braked.
                Some(_) => {
                    self.agents.is_turn_of(index)
                        && [rest, body.position].iter().all(|&at| is_near(at) && self.is_clear(index, order, at))
                }
                None => {
                    is_at_end
                        || (is_near(rest) && (walk.ending == Ending::Nearest || self.is_clear(index, order, rest)))
                }
            };
            if is_there {
                return Some(true);
            }
        }
        match walk.ending {
            _ if !is_at_end || self.agents.minds[index].is_pending() => None,
            Ending::Nearest => Some(false),
            Ending::Goal => self.arrival_at_end(index, order),
            Ending::Frontier | Ending::Outdated => None,
        }
    }

    /// Whether nothing that counts lies between an agent and its goal: for a range, what cuts its line of sight from the
    /// point `at`, and otherwise what it would have to go round.
    pub(super) fn is_clear(&self, index: usize, order: &Order, at: Vec3) -> bool {
        let (space, body, walk) = (self.agents.space(index), &self.agents.bodies[index], &self.agents.walks[index]);
        if order.request.has_range() {
            return self.view(order).is_none_or(|view| match &space {
                Space::Ground(ground) => view.is_clear(ground, at),
                Space::Sky(sky) => sky.is_in_view(at, [order.centre(), view.target]),
                Space::Void => false,
            });
        }
        // An agent that is followed may stand where this one cannot.
        let sees_projection = || {
            let is_current = walk.ending == Ending::Goal && walk.asked.distance(order.goal) <= slack(plan(order.goal));
            let projected = if is_current {
                Some(walk.projected)
            } else {
                space.nearest(order.spot, order.reach).map(|it| it.position)
            };
            projected.is_some_and(|projected| space.sees(body.place, projected))
        };
        body.has_place()
            && (space.sees(body.place, order.spot)
                || (matches!(order.request.target, Target::Agent(_)) && sees_projection()))
    }

    /// As `arrival`, at the end of a complete path that has not brought the agent within reach.
    fn arrival_at_end(&self, index: usize, order: &Order) -> Option<bool> {
        let (walk, near) = (&self.agents.walks[index], slack(plan(order.goal)));
        let (is_current, stopping_distance) =
            (walk.asked.distance(order.goal) <= near, self.agents.specs[index].stopping_distance);
        match order.request.target {
            _ if order.request.has_range() && order.reaim_within > 0.0 => None,
            _ if order.request.has_range() => is_current.then_some(false),
            // It may stand where this agent cannot, or be on its way there over a link.
            Target::Agent(_) if is_current && order.spot == order.goal => {
                Some(walk.projected.distance(order.spot) <= greater(order.reach, stopping_distance) + 2.0 * near)
            }
            Target::Agent(_) => {
                let gap = self.agents.bodies[index].position.distance(order.spot);
                (gap <= stopping_distance + near).then_some(true)
            }
            _ => is_current.then_some(true),
        }
    }
}
