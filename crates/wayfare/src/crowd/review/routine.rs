//! The quick review that runs in the parallel phases, so that the serial review sees only the agents that need it.

use super::idle_moves::wants_home;
use crate::crowd::agents::{AgentBody, MoveState, RouteEnd, TickInput};
use crate::crowd::api::{AgentState, Facing, Target};
use crate::crowd::routing::stage_lookahead;
use crate::crowd::traffic::is_deadlocked;
use crate::math::geometry::greater;

/// If an agent is idle or simply on its way, this does all that the full review would, and returns true. Otherwise it
/// changes nothing.
#[inline(always)]
pub fn review_if_routine(input: &TickInput, index: usize, body: &mut AgentBody, move_state: &mut MoveState) -> bool {
    let (agent, route, is_pending) = (&input.params[index], &input.routes[index], move_state.is_pending());
    let Some(active) = &mut move_state.active else {
        return !matches!(body.state, AgentState::OnLink | AgentState::SteppingOut) && !wants_home(agent, body);
    };
    let (request, elapsed) = (&active.request, active.elapsed + f64::from(input.dt));
    let is_on_its_way = body.state == AgentState::OnMesh
        && !(body.is_held()
            || body.is_lost
            || body.avoidance.touches_group
            || body.avoidance.is_plugged
            || is_pending
            || move_state.ticket.get().is_some())
        && route.ending != RouteEnd::Outdated
        && active.goal == route.asked
        && !(active.is_bypassing
            || active.may_have_shortcut
            || active.is_idle_move()
            || is_deadlocked(body)
            || active.watch.wants_blocker_check(body))
        && route.corners.get(body.cursor).is_some_and(|corner| corner.next_link.is_none() && body.link_wait.is_none());
    let near = greater(active.reach, active.reaim_within);
    let is_routine = is_on_its_way
        && !matches!(request.target, Target::Agent(_) | Target::Flee(_))
        && !matches!(request.facing, Facing::Agent(_))
        && request.timeout.is_none_or(|limit| elapsed + 1e-5 < f64::from(limit))
        && active.watch.seconds + input.dt + 1e-5 < request.stuck.seconds
        && !request.keep_following
        && body.position.distance_squared(active.centre()) > near * near
        && body.remaining > greater(route.short + agent.radius + 0.1, active.next_door_check)
        && (route.portals.is_empty()
            || body.remaining - route.beyond >= stage_lookahead(agent, &input.meshes[body.agent_type.index()]));
    if is_routine {
        (active.elapsed, active.watch.off_mesh_seconds) = (elapsed, 0.0);
        active.watch.gain(body.remaining);
        active.watch.observe(&active.request.stuck, agent, body, false, active.is_plugged, input.dt);
    }
    is_routine
}
