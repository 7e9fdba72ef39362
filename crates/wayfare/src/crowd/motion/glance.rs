//! Puts right which corner an agent heads for, after it has been pushed off its line.

use glam::Vec2;

use super::medium::Medium;
use crate::avoidance::off_line;
use crate::crowd::api::{Agent, Driver};
use crate::crowd::state::{Body, Cast, Corner, Sky, Space, slack};

/// A flier's curve has many corners, so it skips or goes back up to this many at once.
const FLIGHT_CORNERS: usize = 16;

/// A flier whose curve heeds more than its length cuts only to corners within this many radii.
const SHORT_CUT: f32 = 8.0;

/// A flier that nobody is in the way of slides past what leaves a way for this share of its radius, and so keeps to its corner.
const SLIDING: f32 = 0.7;

/// An agent goes back only to a corner within this many radii.
const BACK_RADII: f32 = 2.0;

/// Cuts a corner that an agent no longer needs, goes back to one that it needs again, or finds that it is lost.
pub fn glance<V: Medium>(cast: Cast, index: usize, body: &mut Body) {
    let (agent, corners) = (&cast.specs[index], &cast.walks[index].corners);
    let (last, corner) = (&corners[body.cursor.saturating_sub(1)], &corners[body.cursor]);
    let [behind, ahead] = [last, corner].map(|corner| V::from_world(corner.position - body.place.position));
    let (aside, has_met_wall) = (off_line(behind, ahead), std::mem::take(&mut body.has_met_wall));
    if aside <= slack(body.place.at()) {
        return;
    }
    // A flier keeps to its curve unless it has been pushed well off it.
    let is_slack = if V::IS_ALOFT {
        aside > agent.radius
    } else {
        is_slack(&corners[body.cursor.saturating_sub(1)..], body.place.at())
    };
    if is_slack && cut_corners(cast, index, body) {
        return;
    }
    let may_be_hidden = V::IS_ALOFT || has_met_wall || agent.driver != Driver::Crowd || aside > 4.0 * agent.radius;
    let space = match cast.space(index, body) {
        Space::Sky(sky) if !body.jostle.is_crowded => Space::Sky(Sky { radius: SLIDING * sky.radius, ..sky }),
        space => space,
    };
    if may_be_hidden && !space.sees(body.place, corner.position) {
        go_back(cast, index, body);
    } else {
        body.is_lost = !V::IS_ALOFT && is_slack && aside > 2.0 * agent.radius;
    }
}

/// How many corners an agent skips, or goes back, at one glance.
fn glance_corners(agent: &Agent) -> usize {
    if agent.fly { FLIGHT_CORNERS } else { 1 }
}

/// Heads for a later corner if that is in sight and no dearer. Says whether it does.
fn cut_corners(cast: Cast, index: usize, body: &mut Body) -> bool {
    let (space, ahead) = (cast.space(index, body), &cast.walks[index].corners[body.cursor..]);
    let is_shortcut = |next: &Corner| {
        let agent = &cast.specs[index];
        let ground = match &space {
            Space::Ground(ground) => ground,
            Space::Sky(sky) if agent.altitude.is_some() || sky.has_areas() => {
                return next.position.distance(body.position) < SHORT_CUT * agent.radius;
            }
            _ => return true,
        };
        if ground.rules().dearest == ground.rules().cheapest {
            return true;
        }
        let first = ground.trace(body.place, ahead[0].at(), |_| {});
        let second = ground.trace(ground.place(first.key, first.at), next.at(), |_| {});
        first.hit.is_some() || ground.trace(body.place, next.at(), |_| {}).cost <= first.cost + second.cost
    };
    let legs = ahead.windows(2).take(glance_corners(&cast.specs[index]));
    let onward = legs.take_while(|leg| leg[0].link.is_none() && !leg[0].is_bypass);
    let skipped = onward.take_while(|leg| space.sees(body.place, leg[1].position) && is_shortcut(&leg[1])).count();
    body.cursor += skipped;
    skipped > 0
}

/// Heads for an earlier corner that is in sight. With none, the agent is lost, and gets a new route.
fn go_back(cast: Cast, index: usize, body: &mut Body) {
    let (agent, space, corners) = (&cast.specs[index], cast.space(index, body), &cast.walks[index].corners);
    let is_near = |corner: &Corner| corner.position.distance(body.place.position) < BACK_RADII * agent.radius;
    let behind = (1..body.cursor).rev().take(glance_corners(agent));
    let mut behind = behind.take_while(|&k| corners[k].link.is_none() && is_near(&corners[k]));
    let seen = behind.find(|&k| space.sees(body.place, corners[k].position));
    (body.is_lost, body.cursor) = (seen.is_none(), seen.unwrap_or(body.cursor));
}

/// Whether a way from a point turns the wrong way round the second of these corners, so that it need not pass that.
fn is_slack(corners: &[Corner], from: Vec2) -> bool {
    let [last, corner @ Corner { link: None, is_bypass: false, .. }, next, ..] = corners else { return false };
    let (planned, real, onward) = (corner.at() - last.at(), corner.at() - from, next.at() - corner.at());
    planned.perp_dot(onward) * real.perp_dot(onward) <= 0.0
}
