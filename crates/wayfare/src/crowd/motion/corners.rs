//! Corrects which corner an agent heads for, after it has been pushed off its route.

use glam::Vec2;

use super::medium::Medium;
use crate::avoidance::distance_to_segment;
use crate::crowd::agents::{AgentBody, RouteCorner, TickInput};
use crate::crowd::api::{Agent, Driver};
use crate::crowd::space::{AgentSpace, AirSpace, point_tolerance};

/// A flier's curve has many corners, so it skips or goes back up to this many at once.
const FLIGHT_CORNERS: usize = 16;
/// A flier whose route takes account of altitude or areas cuts only to corners within this many radii.
const SHORT_CUT: f32 = 8.0;
/// A flier that nobody crowds tests its line of sight with this share of its radius. It can slide past the rest, and so
/// keeps its corner.
const SLIDING: f32 = 0.7;
/// An agent goes back only to a corner within this many radii.
const BACK_RADII: f32 = 2.0;

/// Cuts a corner that an agent no longer needs, goes back to one that it needs again, or finds that it is lost.
pub fn check_corner<V: Medium>(input: &TickInput, index: usize, body: &mut AgentBody) {
    let (agent, corners) = (&input.params[index], &input.routes[index].corners);
    let (last, corner) = (&corners[body.cursor.saturating_sub(1)], &corners[body.cursor]);
    let [behind, ahead] = [last, corner].map(|corner| V::from_world(corner.position - body.place.position));
    let (aside, has_met_wall) = (distance_to_segment(behind, ahead), std::mem::take(&mut body.has_met_wall));
    if aside <= point_tolerance(body.place.at()) {
        return;
    }
    // A flier keeps to its curve unless it has been pushed well off it.
    let is_slack = if V::IS_FLYING {
        aside > agent.radius
    } else {
        is_slack(&corners[body.cursor.saturating_sub(1)..], body.place.at())
    };
    if is_slack && cut_corners(input, index, body) {
        return;
    }
    let may_be_hidden = V::IS_FLYING || has_met_wall || agent.driver != Driver::Crowd || aside > 4.0 * agent.radius;
    let space = match input.space(index, body) {
        AgentSpace::Air(air) if !body.avoidance.is_crowded => {
            AgentSpace::Air(AirSpace { radius: SLIDING * air.radius, ..air })
        }
        space => space,
    };
    if may_be_hidden && !space.sees(body.place, corner.position) {
        go_back(input, index, body);
    } else {
        body.is_lost = !V::IS_FLYING && is_slack && aside > 2.0 * agent.radius;
    }
}

/// How many corners an agent may skip, or go back, in one check.
fn corners_per_check(agent: &Agent) -> usize {
    if agent.fly { FLIGHT_CORNERS } else { 1 }
}

/// Heads for a later corner if that is in sight and the way there costs no more. Returns whether it does.
fn cut_corners(input: &TickInput, index: usize, body: &mut AgentBody) -> bool {
    let (space, ahead) = (input.space(index, body), &input.routes[index].corners[body.cursor..]);
    let is_shortcut = |next: &RouteCorner| {
        let agent = &input.params[index];
        let ground = match &space {
            AgentSpace::Ground(ground) => ground,
            AgentSpace::Air(air) if agent.altitude.is_some() || air.has_areas() => {
                return next.position.distance(body.position) < SHORT_CUT * agent.radius;
            }
            _ => return true,
        };
        if ground.rules().max_rate == ground.rules().min_rate {
            return true;
        }
        let first = ground.trace(body.place, ahead[0].at(), |_| {});
        let second = ground.trace(ground.place(first.poly_ref, first.at), next.at(), |_| {});
        first.hit.is_some() || ground.trace(body.place, next.at(), |_| {}).cost <= first.cost + second.cost
    };
    let legs = ahead.windows(2).take(corners_per_check(&input.params[index]));
    let onward = legs.take_while(|leg| leg[0].link.is_none() && !leg[0].is_bypass);
    let skipped = onward.take_while(|leg| space.sees(body.place, leg[1].position) && is_shortcut(&leg[1])).count();
    body.cursor += skipped;
    skipped > 0
}

/// Heads for an earlier corner that is in sight. If there is none, the agent is lost, and will get a new route.
fn go_back(input: &TickInput, index: usize, body: &mut AgentBody) {
    let (agent, space, corners) = (&input.params[index], input.space(index, body), &input.routes[index].corners);
    let is_near = |corner: &RouteCorner| corner.position.distance(body.place.position) < BACK_RADII * agent.radius;
    let behind = (1..body.cursor).rev().take(corners_per_check(agent));
    let mut behind = behind.take_while(|&k| corners[k].link.is_none() && is_near(&corners[k]));
    let seen = behind.find(|&k| space.sees(body.place, corners[k].position));
    (body.is_lost, body.cursor) = (seen.is_none(), seen.unwrap_or(body.cursor));
}

/// Whether the way from a point bends the wrong way at the second of these corners, so that the agent need not pass
/// that corner.
fn is_slack(corners: &[RouteCorner], from: Vec2) -> bool {
    let [last, corner, next, ..] = corners else { return false };
    let (planned, real, onward) = (corner.at() - last.at(), corner.at() - from, next.at() - corner.at());
    corner.link.is_none() && !corner.is_bypass && planned.perp_dot(onward) * real.perp_dot(onward) <= 0.0
}
