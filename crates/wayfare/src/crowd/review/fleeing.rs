//! Watches a fleeing agent's threats, and asks for a new route when they have moved or the old one is running out.

use super::context::ReviewContext;
use super::progress::repath_scale;
use crate::crowd::agents::{Agents, SearchKind};
use crate::crowd::api::Flee;
use crate::crowd::moves::threat_position;
use crate::crowd::space::point_tolerance;
use crate::math::geometry::{greater, to_xz};

/// An agent chooses again this many seconds before it would have to brake, so that it runs on without a pause.
const LEAD_SECONDS: f32 = 0.3;
/// A threat cuts an agent off within this many radii beyond its braking distance.
const CUT_OFF_RADII: f32 = 6.0;
/// A threat is ahead if the cosine between the way to it and the agent's heading is over this.
const AHEAD: f32 = 0.5;

impl ReviewContext<'_> {
    /// Renews the route of an agent whose move is to flee, if that is due.
    pub(super) fn renew_escape(&mut self, index: usize) -> Option<()> {
        let (agents, move_state) = (&*self.agents, &self.agents.move_states[index]);
        let (agent, body, active) = (&agents.params[index], &agents.bodies[index], move_state.active.as_ref()?);
        let (flee, request) = (active.request.as_flee()?, &active.request);
        if move_state.is_pending() {
            if is_cut_off(agents, index, flee) {
                // Standing until the search is done is better than running into the threat.
                self.agents.routes[index].clear();
                self.agents.bodies[index].claims = Default::default();
            }
            return None;
        }
        let shifts = flee.threats.iter().filter_map(|it| Some(threat_position(agents, it)?.distance(it.position)));
        let (moved, scale) = (shifts.fold(0.0, greater), repath_scale(active, body));
        let is_ending = body.remaining < agent.braking_distance() + LEAD_SECONDS * agent.speed + active.reach;
        let is_old = active.elapsed - active.planned >= f64::from(request.repath_interval * scale);
        let has_moved = moved > point_tolerance(body.place.at());
        if (has_moved && moved >= request.repath_distance * scale) || (is_old && (has_moved || is_ending)) {
            self.searches.ask(index, &mut self.agents.move_states[index], SearchKind::Route);
        }
        Some(())
    }
}

/// Whether a threat has come to stand close ahead of an agent since that chose its route.
fn is_cut_off(agents: &Agents, index: usize, flee: &Flee) -> bool {
    let (agent, body, route) = (&agents.params[index], &agents.bodies[index], &agents.routes[index]);
    let (heading, reach) =
        (to_xz(body.preferred).normalize_or_zero(), agent.braking_distance() + CUT_OFF_RADII * agent.radius);
    !route.corners.is_empty()
        && flee.threats.iter().any(|threat| {
            threat_position(agents, threat).filter(|&now| now != threat.position).is_some_and(|now| {
                let (direction, distance) = to_xz(now - body.position).normalize_and_length();
                distance < reach && direction.dot(heading) > AHEAD && agents.space(index).sees(body.place, now)
            })
        })
}
