//! Decides whether an agent has arrived: at its goal, in range of it, beside an agent that occupies it, or at the edge
//! of the group that has gathered there.

use glam::Vec3;

use super::context::ReviewContext;
use crate::crowd::agents::{ActiveMove, Agents, MoveOutcome, RouteEnd, SearchKind};
use crate::crowd::api::{Cause, Driver, MoveResult, Target};
use crate::crowd::moves::{FOLLOWING_MARGIN, following_pace};
use crate::crowd::routing::{RANGE_STEPS, sight_line};
use crate::crowd::space::{AgentSpace, point_tolerance};
use crate::math::geometry::{greater, to_xz};

/// A group's bodies need cover only this share of its ground. If it were any tighter, the last to come would have to
/// push in.
const DENSITY: f32 = 0.4;
/// An agent that touches its group and has made no progress for this many seconds has joined it, even if walls draw the
/// group out into a file.
const SETTLE_SECONDS: f32 = 1.0;
/// An agent is beside another whose gap from it is under this share of their summed radii.
const BESIDE: f32 = 0.3;
/// An agent is close behind another within this many summed radii.
const BEHIND: f32 = 3.0;
/// A standing agent occupies a goal if the room that it leaves within reach of the goal is under this share of the
/// summed radii.
const LEAST_ROOM: f32 = 0.15;
/// The end of a route that was chosen within this many seconds is not worth choosing again.
const FRESH_AIM_SECONDS: f64 = 0.5;

impl ReviewContext<'_> {
    /// The outcome of an agent's route, if the agent has got as far as it will.
    pub(super) fn review_arrival(&mut self, index: usize) -> Option<MoveOutcome> {
        let (ending, active) = (self.agents.routes[index].ending, self.agents.move_states[index].active.as_ref()?);
        // An agent that flees has no goal while it waits for its next route.
        if active.request.as_flee().is_some() && self.agents.move_states[index].is_pending() {
            return None;
        }
        if ending != RouteEnd::Nearest && following_pace(self.agents, index, active).is_some() {
            return None;
        }
        let missed = (if active.takes_partial() { MoveResult::Partial } else { MoveResult::Unreachable }, Cause::NoWay);
        let is_short =
            active.is_bypassing && self.agents.bodies[index].position.distance(active.centre()) > active.reach;
        match has_reached_goal(self.agents, index, active) {
            // An agent that flees has no goal to arrive at while it waits for tiles.
            _ if ending == RouteEnd::Frontier && active.request.as_flee().is_some() => {}
            Some(true) if must_make_room(self.agents, index, active) => return self.go_further_in(index),
            Some(true) if is_short && self.agents.routes[index].short == 0.0 => {
                return Some((MoveResult::Success, Cause::GoalOccupied));
            }
            Some(true) => return Some((MoveResult::Success, Cause::Arrived)),
            // A door or an obstacle may have cut the line of sight from the route's end since that was chosen.
            Some(false) if ending == RouteEnd::Goal && active.request.has_range() && is_aim_old(active) => {
                self.searches.ask(index, &mut self.agents.move_states[index], SearchKind::WholeRoute);
                return None;
            }
            Some(false) => return Some(missed),
            None if is_beside_occupant(self.agents, index, active) => {
                return Some((MoveResult::Success, Cause::GoalOccupied));
            }
            None => {}
        }
        if ending == RouteEnd::Nearest && is_kept_from_end(self.agents, index, active) {
            return Some(missed);
        }
        let has_joined = self.agents.bodies[index].avoidance.touches_group && self.joins_group(index) == Some(true);
        if ending == RouteEnd::Frontier {
            self.agents.bodies[index].is_at_frontier |= has_joined || self.agents.is_at_route_end(index);
            return None;
        }
        has_joined.then_some(if ending == RouteEnd::Goal { (MoveResult::Success, Cause::Gathered) } else { missed })
    }

    fn go_further_in(&mut self, index: usize) -> Option<MoveOutcome> {
        let (agent, move_state) = (&self.agents.params[index], &mut self.agents.move_states[index]);
        let is_due = self.agents.bodies[index].remaining < 2.0 * agent.braking_distance() + agent.radius
            && !move_state.is_pending();
        move_state.active.as_mut().filter(|active| is_due && active.leg < RANGE_STEPS)?.leg += 1;
        self.searches.ask(index, move_state, SearchKind::Route);
        None
    }

    /// Whether an agent that touches the group at its goal is near enough for that to stay compact.
    fn joins_group(&mut self, index: usize) -> Option<bool> {
        let (agent, body, route) = (&self.agents.params[index], &self.agents.bodies[index], &self.agents.routes[index]);
        let active = self.agents.move_states[index].active.as_ref().filter(|active| active.request.gather)?;
        let is_on_route = route.ending != RouteEnd::Outdated && route.next_link(body.cursor, body.place.at()).is_none();
        if !is_on_route {
            return Some(false);
        }
        let groups = &mut self.review.groups;
        if groups.is_empty() {
            let all = self.agents.bodies.iter().zip(&self.agents.params);
            for (body, agent) in
                all.filter(|(body, _)| body.avoidance.goal_key != 0 && (body.remaining == 0.0 || body.is_at_frontier))
            {
                let [radii, squares] = groups.entry(body.avoidance.goal_key).or_default();
                (*radii, *squares) = (*radii + agent.radius, *squares + agent.radius * agent.radius);
            }
        }
        let ([radii, squares], clear) =
            (*groups.get(&body.avoidance.goal_key)?, greater(active.reach, agent.stopping_distance));
        let (as_disc, as_file) = ((clear * clear + squares / DENSITY).sqrt(), clear + 2.0 * radii);
        let is_settled = body.avoidance.stall >= SETTLE_SECONDS;
        // A chaser's route may lead to where the chased agent was earlier.
        let left = body.remaining + route.asked.distance(active.goal);
        Some(left <= 2.0 * agent.radius + if is_settled { greater(as_disc, as_file) } else { as_disc })
    }
}

/// Whether an agent that is in range has another close behind it that makes for the same goal. Agents that stopped at
/// once would be a wall to the rest.
fn must_make_room(agents: &Agents, index: usize, active: &ActiveMove) -> bool {
    let (agent, body) = (&agents.params[index], &agents.bodies[index]);
    let is_behind = |&other: &u32| {
        let (theirs, offset) =
            (&agents.move_states[other as usize].active, body.position - agents.bodies[other as usize].position);
        let is_fellow =
            theirs.as_ref().is_some_and(|it| it.request.has_range() && it.wait.is_none() && it.goal == active.goal);
        let ahead = offset.dot((active.goal - body.position).normalize_or_zero());
        is_fellow
            && ahead > 0.7 * offset.length()
            && ahead < BEHIND * (agent.radius + agents.params[other as usize].radius)
    };
    let may_go_on = active.leg < RANGE_STEPS || !agents.is_at_route_end(index);
    active.request.has_range()
        && !(active.request.keep_following || agent.fly)
        && may_go_on
        && body.avoidance.stall < SETTLE_SECONDS
        && agents.near[0].of(index).iter().any(is_behind)
}

fn is_aim_old(active: &ActiveMove) -> bool {
    active.elapsed - active.planned > FRESH_AIM_SECONDS
}

/// Whether others have kept an agent for a while from the last step of its route. Those whose goals are out of reach
/// all end against the same wall, where there may be no room to make way.
fn is_kept_from_end(agents: &Agents, index: usize, active: &ActiveMove) -> bool {
    let (body, route) = (&agents.bodies[index], &agents.routes[index]);
    body.right_of_way.delay >= SETTLE_SECONDS
        && body.avoidance.has_neighbours
        && body.remaining <= active.request.accept + 2.0 * agents.params[index].radius
        && route.next_link(body.cursor, body.place.at()).is_none()
}

/// Whether an agent has come up to an immovable one that stands on its goal.
fn is_beside_occupant(agents: &Agents, index: usize, active: &ActiveMove) -> bool {
    let (agent, body) = (&agents.params[index], &agents.bodies[index]);
    let is_occupant = |&other: &u32| {
        let at = agents.bodies[other as usize].position;
        let radii = agent.radius + agents.params[other as usize].radius;
        let room =
            at.distance(active.target_point) + active.reach - active.centre().distance(active.target_point) - radii;
        agents.is_immovable(other as usize)
            && at.distance(body.position) < (1.0 + BESIDE) * radii
            && room < LEAST_ROOM * radii
    };
    body.avoidance.is_plugged
        && body.avoidance.chased.is_none()
        && !active.request.has_range()
        && agents.near[usize::from(agent.fly)].of(index).iter().any(is_occupant)
        && agents.space(index).sees(body.place, active.target_point)
}

/// Returns `None` while an agent can still get further, and then whether it has reached its goal.
fn has_reached_goal(agents: &Agents, index: usize, active: &ActiveMove) -> Option<bool> {
    let (agent, body, route) = (&agents.params[index], &agents.bodies[index], &agents.routes[index]);
    let (request, is_at_end) = (&active.request, agents.is_at_route_end(index));
    let margin = if request.has_range() && request.keep_following && !is_at_end { FOLLOWING_MARGIN } else { 0.0 };
    let is_near = |point: Vec3| point.distance(active.centre()) <= active.reach * (1.0 - margin);
    if is_near(body.position) && active.was_on_mesh {
        let rest = if body.brakes_at_goal && agent.driver == Driver::Crowd {
            body.position + body.braking_offset(agent)
        } else {
            body.position
        };
        let is_there = match sight_line(agents, active) {
            Some(_) if is_at_end => is_goal_in_view(agents, index, active, body.position),
            // A line of sight is costly to test, and the agent must still have it when it has braked.
            Some(_) => {
                agents.is_turn_of(index)
                    && [rest, body.position].iter().all(|&at| is_near(at) && is_goal_in_view(agents, index, active, at))
            }
            None => {
                is_at_end
                    || (is_near(rest)
                        && (route.ending == RouteEnd::Nearest || is_goal_in_view(agents, index, active, rest)))
            }
        };
        if is_there {
            return Some(true);
        }
    }
    match route.ending {
        _ if !is_at_end || agents.move_states[index].is_pending() => None,
        RouteEnd::Nearest => Some(false),
        RouteEnd::Goal => arrival_at_end(agents, index, active),
        RouteEnd::Frontier | RouteEnd::Outdated => None,
    }
}

/// Whether nothing lies between an agent and its goal. For a move with a range, that is the line of sight from `at`, if
/// the move needs one. For any other move it is a straight walk.
pub fn is_goal_in_view(agents: &Agents, index: usize, active: &ActiveMove, at: Vec3) -> bool {
    let (space, body, route) = (agents.space(index), &agents.bodies[index], &agents.routes[index]);
    if active.request.has_range() {
        return sight_line(agents, active).is_none_or(|view| match &space {
            AgentSpace::Ground(ground) => view.is_clear(ground, at),
            AgentSpace::Air(air) => air.is_in_view(at, [active.centre(), view.target]),
            AgentSpace::Void => false,
        });
    }
    // An agent that is followed may stand where this one cannot.
    let sees_projection = || {
        let is_current =
            route.ending == RouteEnd::Goal && route.asked.distance(active.goal) <= point_tolerance(to_xz(active.goal));
        let projected = if is_current {
            Some(route.projected)
        } else {
            space.nearest(active.target_point, active.reach).map(|it| it.position)
        };
        projected.is_some_and(|projected| space.sees(body.place, projected))
    };
    body.has_place()
        && (space.sees(body.place, active.target_point)
            || (matches!(active.request.target, Target::Agent(_)) && sees_projection()))
}

/// As [`has_reached_goal`], at the end of a complete route that has not brought the agent within reach.
fn arrival_at_end(agents: &Agents, index: usize, active: &ActiveMove) -> Option<bool> {
    let (route, near) = (&agents.routes[index], point_tolerance(to_xz(active.goal)));
    let (is_current, stopping_distance) =
        (route.asked.distance(active.goal) <= near, agents.params[index].stopping_distance);
    match active.request.target {
        _ if active.request.has_range() && active.reaim_within > 0.0 => None,
        _ if active.request.has_range() => is_current.then_some(false),
        // The followed agent may stand where this one cannot, or be on its way there over a link.
        Target::Agent(_) if is_current && active.target_point == active.goal => {
            Some(route.projected.distance(active.target_point) <= greater(active.reach, stopping_distance) + 2.0 * near)
        }
        Target::Agent(_) => {
            let gap = agents.bodies[index].position.distance(active.target_point);
            (gap <= stopping_distance + near).then_some(true)
        }
        _ => is_current.then_some(true),
    }
}
