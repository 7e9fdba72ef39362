//! The basic changes of an agent's place and state, which the rest of placement is built from.

use glam::Vec3;

use crate::crowd::agents::{AgentBody, LinkCrossing};
use crate::crowd::api::{AgentState, EventKind, Target};
use crate::crowd::moves::MoveContext;
use crate::mesh::MeshPoint;

/// Takes an agent off its link and its route, and puts it at rest at `snap_place`. If that is an error, the agent waits
/// at `point` in that state.
pub fn displace(cx: &mut MoveContext, index: usize, snap_place: Result<MeshPoint, AgentState>, point: Vec3) {
    leave_link(cx, index, false);
    set_state(cx, index, snap_place.err().unwrap_or(AgentState::OnMesh));
    stand(&mut cx.agents.bodies[index], snap_place, point);
    cx.agents.mark_dirty();
    cx.agents.positions.note_moved(index);
    cx.leave_doors(index);
    let move_state = &mut cx.agents.move_states[index];
    move_state.forget_place();
    if let Some(active) = &mut move_state.active {
        // The agent is no longer where it had halted, but a patrol has passed its waypoint all the same.
        active.wait.set(active.wait.get().filter(|_| matches!(active.request.target, Target::Patrol(_))));
        active.is_displaced = true;
    }
    cx.agents.routes[index].clear();
    cx.searches.replan(cx.agents, index);
    cx.sync_body(index);
}

/// Sets the state and the place of a body, and puts it at rest there. It raises no event.
pub fn stand(body: &mut AgentBody, snap_place: Result<MeshPoint, AgentState>, point: Vec3) {
    body.state = snap_place.err().unwrap_or(AgentState::OnMesh);
    body.place = snap_place.unwrap_or(body.place);
    body.reset_at(snap_place.map_or(point, |place| place.position));
}

/// Frees an agent's place on a link or in its queue.
pub fn leave_link(cx: &mut MoveContext, index: usize, completed: bool) {
    let (body, move_state) = (&mut cx.agents.bodies[index], &mut cx.agents.move_states[index]);
    move_state.ticket.take();
    body.link_wait.set(None);
    if let Some(crossing) = move_state.crossing.take() {
        body.state = AgentState::OnMesh;
        report_crossing(cx, index, crossing, completed);
    }
}

pub fn report_crossing(cx: &mut MoveContext, index: usize, crossing: LinkCrossing, completed: bool) {
    if !crossing.is_returning {
        cx.log.emit(
            cx.agents,
            index,
            EventKind::CrossingFinished { crossing: crossing.id, link: crossing.link, completed },
        );
    }
}

pub fn set_state(cx: &mut MoveContext, index: usize, state: AgentState) {
    if std::mem::replace(&mut cx.agents.bodies[index].state, state) != state {
        cx.log.emit(cx.agents, index, EventKind::StateChanged { state });
    }
}
