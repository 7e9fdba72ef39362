//! Ends the crossings of links, and adapts those under way to edits.

use glam::Vec3;

use super::displace::{displace, leave_link, report_crossing};
use crate::crowd::agents::LinkCrossing;
use crate::crowd::api::{Cause, MoveResult};
use crate::crowd::moves::MoveContext;
use crate::error::Error;
use crate::math::geometry::{from_xz, to_xz};

/// However slow an agent is, it comes back from a link at no less than this many metres a second.
const LEAST_RETURN_SPEED: f32 = 0.5;

/// Carries out [`Crowd::complete_crossing`](crate::Crowd::complete_crossing).
pub fn complete_crossing(cx: &mut MoveContext, index: usize, landing: Vec3) -> Result<(), Error> {
    let (ground, far_end) = (cx.agents.ground(index), cx.agents.bodies[index].place);
    let snap = cx.settings.snap;
    let Some(place) = ground.nearest_where(landing, snap, |place| ground.sees(far_end, place.position)) else {
        return Err(match ground.nearest(landing, snap) {
            Some(_) => Error::value("landing", format!("{landing} is not in sight of the link's far end")),
            None => Error::TooFar { distance: ground.gap(landing) },
        });
    };
    let body = &mut cx.agents.bodies[index];
    body.place = place;
    body.reset_at(place.position);
    cx.agents.positions.note_moved(index);
    leave_link(cx, index, true);
    if place.position != far_end.position {
        cx.searches.replan(cx.agents, index);
    }
    Ok(())
}

pub fn abandon_crossing(cx: &mut MoveContext, index: usize, cause: Cause) {
    let move_state = &cx.agents.move_states[index];
    let is_to_blame =
        move_state.active.as_ref().zip(move_state.crossing.get()).is_some_and(|(active, on)| active.id == on.request);
    turn_back(cx, index);
    if is_to_blame {
        cx.finish(index, MoveResult::Blocked, cause);
    }
}

/// Lets a tick pass for an agent on a link.
pub fn review_crossing(cx: &mut MoveContext, index: usize) {
    let (body, Some(crossing)) = (&mut cx.agents.bodies[index], cx.agents.move_states[index].crossing.get_mut()) else {
        return;
    };
    crossing.seconds += cx.agents.dt;
    if body.transit_seconds == 0.0 {
        body.velocity = from_xz(to_xz(body.velocity).clamp_length_max(cx.agents.params[index].speed), 0.0);
        leave_link(cx, index, true);
    } else if body.transit_seconds.is_infinite() && crossing.seconds > cx.settings.crossing_limit {
        abandon_crossing(cx, index, Cause::CrossingExpired);
    }
}

/// Sends an agent back to where it entered. If no ground is left there, it is set down there all the same.
fn turn_back(cx: &mut MoveContext, index: usize) {
    let Some(crossing) = cx.agents.move_states[index].crossing.get() else { return };
    let snap_place = cx.agents.ground(index).snap_place(crossing.start, cx.settings.snap);
    let Ok(place) = snap_place else { return displace(cx, index, snap_place, crossing.start) };
    let (body, speed) = (&mut cx.agents.bodies[index], cx.agents.params[index].speed.max(LEAST_RETURN_SPEED));
    body.place = place;
    if !crossing.is_returning {
        // The agent is never further from its start than it has come, so the way back takes no longer.
        body.transit_seconds = (body.position.distance(place.position) / speed).min(crossing.seconds);
    }
    cx.agents.move_states[index].crossing.set(LinkCrossing { is_returning: true, ..crossing });
    report_crossing(cx, index, crossing, false);
    cx.agents.routes[index].clear();
    cx.searches.replan(cx.agents, index);
}

/// Finds an agent's landing on a new version of the mesh. The agent follows a link's end that has moved, goes on over a
/// link that is disabled or gone, and turns back if there is nowhere to land.
pub fn relocate_landing(cx: &mut MoveContext, index: usize) {
    let Some(crossing) = cx.agents.move_states[index].crossing.get() else { return };
    let old = cx.agents.bodies[index].place.position;
    let link = cx.world.link(crossing.link).ok().filter(|_| !crossing.is_returning);
    let far_end = link.map_or(crossing.far_end, |link| if crossing.is_forward { link.to } else { link.from });
    let (ground, wanted) = (cx.agents.ground(index), old + (far_end - crossing.far_end));
    let found = ground.under(wanted).or_else(|| ground.snap_place(wanted, cx.settings.snap).ok());
    // Over a narrow gap, the nearest ground that is left may be the side that the agent came from.
    let is_across = |at: Vec3| crossing.is_returning || at.distance(wanted) <= at.distance(crossing.start);
    let Some(place) = found.filter(|place| is_across(place.position)) else { return turn_back(cx, index) };
    cx.agents.bodies[index].place = place;
    cx.agents.move_states[index].crossing.set(LinkCrossing { far_end, ..crossing });
    if place.position.distance(old) > 0.01 {
        cx.agents.routes[index].clear();
        cx.searches.replan(cx.agents, index);
    }
}
