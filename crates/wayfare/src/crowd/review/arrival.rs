//! When an agent has got as far as it will, and what comes of that.

use glam::Vec3;

use crate::crowd::handle::Crowd;
use crate::crowd::state::{Ending, Order, slack};
use crate::crowd::terms::{Cause, Driver, EventKind, MoveResult, Target};
use crate::geometry::{greater, plan};

/// A group may cover its ground this thinly. Any tighter, and the last to come would have to push in.
const DENSITY: f32 = 0.4;

/// An agent that touches its group and has got no further for this many seconds has joined it, even if walls
/// draw that out into a file.
const SETTLE_SECONDS: f32 = 1.0;

impl Crowd {
    /// If an agent has arrived: the move's result, unless the move goes on.
    pub(in crate::crowd) fn review_arrival(&mut self, index: usize) -> Option<Option<(MoveResult, Cause)>> {
        let ending = self.agents.walks[index].ending;
        if let Some(reached) = self.arrival(index) {
            return Some(self.arrive(index, reached, Cause::Arrived));
        }
        let has_joined = self.agents.bodies[index].jostle.touches_group && self.joins_group(index)?;
        if ending == Ending::Frontier {
            self.agents.bodies[index].is_parked |= has_joined || self.is_at_end(index);
            return None;
        }
        has_joined.then(|| self.arrive(index, ending == Ending::Goal, Cause::Gathered))
    }

    /// Whether an agent that touches the group at its goal is near enough for that to stay compact.
    fn joins_group(&mut self, index: usize) -> Option<bool> {
        let (agent, body, walk) = (&self.agents.specs[index], &self.agents.bodies[index], &self.agents.walks[index]);
        let order = self.agents.minds[index].order.as_ref().filter(|order| order.request.gather)?;
        let is_on_route = walk.ending != Ending::Outdated && walk.gate(body.cursor, body.place.at()).is_none();
        if !is_on_route || matches!(order.request.target, Target::Patrol(_)) {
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
            Ending::Goal => agent.stopping_distance,
            // A game cannot be asked to hit a point.
            _ if agent.driver == Driver::Game => greater(agent.radius / 2.0, 0.05),
            _ => 0.0,
        };
        // A teleporter's ends may be near each other, but the agent still has to take it.
        body.remaining <= short + slack(body.place.at())
            && (short > 0.0 || walk.gate(body.cursor, body.place.at()).is_none())
    }

    /// If an agent has got as far as it will: whether that is its goal.
    fn arrival(&self, index: usize) -> Option<bool> {
        let (agent, body, walk) = (&self.agents.specs[index], &self.agents.bodies[index], &self.agents.walks[index]);
        let (mind, is_at_end) = (&self.agents.minds[index], self.is_at_end(index));
        let order = mind.order.as_ref()?;
        let is_near = |point: Vec3| point.distance(order.spot) <= order.reach;
        if is_near(body.position) && order.was_on_mesh {
            let skid = body.velocity * (body.velocity.length() / (2.0 * agent.grip()));
            let would_stay = !body.brakes || agent.driver != Driver::Crowd || is_near(body.position + skid);
            let is_clear = || walk.ending == Ending::Nearest || self.agents.space(index).sees(body.place, order.spot);
            if is_at_end || (would_stay && is_clear()) {
                return Some(true);
            }
        }
        match walk.ending {
            _ if !is_at_end || mind.is_pending() => None,
            Ending::Nearest => Some(false),
            Ending::Goal => self.arrival_at_end(index, order),
            Ending::Frontier | Ending::Outdated => None,
        }
    }

    /// As `arrival`, at the end of a complete path that has not brought the agent within reach.
    fn arrival_at_end(&self, index: usize, order: &Order) -> Option<bool> {
        let (walk, near) = (&self.agents.walks[index], slack(plan(order.goal)));
        let is_current = walk.asked.distance(order.goal) <= near;
        match order.request.target {
            // It may stand where this agent cannot, or be on its way there over a link.
            Target::Agent(_) if is_current && order.spot == order.goal => {
                Some(walk.projected.distance(order.spot) <= order.reach + 2.0 * near)
            }
            Target::Agent(_) => {
                let gap = self.agents.bodies[index].position.distance(order.spot);
                (gap <= self.agents.specs[index].stopping_distance + near).then_some(true)
            }
            _ => is_current.then_some(true),
        }
    }

    fn arrive(&mut self, index: usize, reached: bool, cause: Cause) -> Option<(MoveResult, Cause)> {
        let order = self.agents.minds[index].order.as_mut()?;
        let patrol = match &order.request.target {
            _ if !reached && !order.request.allow_partial => return Some((MoveResult::Unreachable, Cause::NoWay)),
            Target::Patrol(patrol) => patrol,
            _ if reached => return Some((MoveResult::Success, cause)),
            _ => return Some((MoveResult::Partial, Cause::NoWay)),
        };
        let waypoint = patrol.waypoint(order.leg);
        let (request, wait) = (order.id, patrol.waypoints[waypoint].1);
        self.emit(index, EventKind::WaypointPassed { request, waypoint, reached });
        self.leave_link(index, false);
        if wait > 0.0 {
            self.searches.cancel(index, &mut self.agents.minds[index]);
            self.agents.walks[index].clear();
        }
        self.linger(index, wait)
    }

    /// Lets a patrol wait this much longer at its waypoint, or go on.
    pub(in crate::crowd) fn linger(&mut self, index: usize, seconds: f32) -> Option<(MoveResult, Cause)> {
        let order = self.agents.minds[index].order.as_mut()?;
        order.wait = Some(seconds);
        if let Target::Patrol(patrol) = &order.request.target
            && seconds <= 1e-5
        {
            order.leg += 1;
            order.goal = patrol.waypoints[patrol.waypoint(order.leg)].0;
            self.set_off(index);
        }
        None
    }
}
