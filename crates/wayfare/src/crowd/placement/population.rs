//! Adds, changes, places and removes agents as the game asks.

use glam::Vec3;

use super::displace::{displace, leave_link, stand};
use super::relocation::{agent_type_for, relocate};
use crate::crowd::agents::{AgentBody, AgentRoute, MoveState};
use crate::crowd::api::{AbortReason, Agent, AgentId, AgentState, Cause, Driver, check_direction};
use crate::crowd::moves::MoveContext;
use crate::crowd::space::AgentSpace;
use crate::error::Error;
use crate::limits::MAX_AGENTS;
use crate::math::geometry::to_xz;
use crate::mesh::MeshPoint;
use crate::world::AgentType;

/// How much further than its radius a reported position may lie beyond the mesh's edge, in metres.
const OVERHANG: f32 = 0.1;

/// Carries out [`Crowd::spawn`](crate::Crowd::spawn).
pub fn spawn(cx: &mut MoveContext, agent: Agent) -> Result<AgentId, Error> {
    let agent_type = agent_type_for(cx.world, &agent)?;
    let snap_place = snap_place(cx, &agent, agent_type, agent.position)?;
    let mut body = AgentBody { agent_type, facing: check_direction(agent.facing, agent.fly)?, ..AgentBody::default() };
    stand(&mut body, snap_place, agent.position);
    let index = match cx.agents.free.pop() {
        Some(index) => index as usize,
        None => grow(cx, &agent)?,
    };
    (cx.agents.params[index], cx.agents.bodies[index]) = (agent, body);
    (cx.agents.move_states[index].is_alive, cx.agents.is_asleep[index]) = (true, false);
    cx.agents.mark_dirty();
    cx.agents.positions.note_moved(index);
    Ok(cx.agents.id(index))
}

/// Adds an index for one more agent. It also reserves room in the search queue and the events, so that a tick need not
/// allocate.
fn grow(cx: &mut MoveContext, agent: &Agent) -> Result<usize, Error> {
    let index = cx.agents.len();
    if index == MAX_AGENTS {
        return Err(Error::TooLarge(format!("a crowd can have at most {MAX_AGENTS} agents")));
    }
    cx.agents.push(agent.clone(), AgentBody::default(), AgentRoute::default(), MoveState::default());
    cx.searches.queue.reserve((index + 1).saturating_sub(cx.searches.queue.len()));
    cx.log.events.reserve((index / 8 + 64).saturating_sub(cx.log.events.len()));
    Ok(index)
}

/// Where an agent that is put at a point stands, or the state in which it waits there.
fn snap_place(
    cx: &MoveContext,
    agent: &Agent,
    agent_type: AgentType,
    point: Vec3,
) -> Result<Result<MeshPoint, AgentState>, Error> {
    let space = AgentSpace::new(agent, &cx.agents.meshes[agent_type.index()], cx.agents.volume.as_ref());
    match space.snap_place(point, cx.settings.snap) {
        Err(AgentState::OffMesh) if !agent.allow_off_mesh => Err(Error::TooFar { distance: space.gap(point) }),
        snap_place => Ok(snap_place),
    }
}

/// Carries out [`Crowd::despawn`](crate::Crowd::despawn).
pub fn despawn(cx: &mut MoveContext, index: usize) {
    retire(cx, index, Cause::Despawned);
    let move_state = &mut cx.agents.move_states[index];
    *move_state = MoveState {
        generation: move_state.generation.wrapping_add(1),
        is_queued: move_state.is_queued,
        is_postponed: move_state.is_postponed,
        ..MoveState::default()
    };
    cx.agents.free.push(index as u32);
}

/// Carries out [`Crowd::set_agent`](crate::Crowd::set_agent).
pub fn set_agent(cx: &mut MoveContext, index: usize, agent: Agent) -> Result<(), Error> {
    let agent_type = agent_type_for(cx.world, &agent)?;
    if agent.driver == Driver::Player && cx.agents.params[index].driver != Driver::Player {
        cx.abort_all(index, Cause::Abort(AbortReason::ControllerChange));
    }
    // Games set speeds in every tick, so only a change that neighbours can see forces a neighbour search.
    let shape = |agent: &Agent| (agent.fly, agent.radius, agent.height, agent.priority, agent.layers, agent.avoids);
    if shape(&agent) != shape(&cx.agents.params[index]) || agent.separation != cx.agents.params[index].separation {
        cx.agents.bodies[index].avoidance.has_chosen = false;
        cx.agents.mark_dirty();
    }
    let old = std::mem::replace(&mut cx.agents.params[index], agent);
    let old_type = std::mem::replace(&mut cx.agents.bodies[index].agent_type, agent_type);
    let (new, body) = (&cx.agents.params[index], &mut cx.agents.bodies[index]);
    if new.fly != old.fly && body.state != AgentState::Disabled {
        // A walker's position is at its feet, and a flier's at its centre.
        let point = body.position + Vec3::Y * if new.fly { new.radius } else { -old.radius };
        body.facing = check_direction(body.facing, new.fly).unwrap_or(Vec3::Z);
        displace(cx, index, cx.agents.space(index).snap_place(point, cx.settings.snap), point);
    } else if agent_type != old_type || old.filter != new.filter || (new.fly && new.radius != old.radius) {
        let (old_mesh, volume) = (cx.agents.meshes[old_type.index()].clone(), cx.agents.volume.clone());
        relocate(cx, index, &AgentSpace::new(&old, &old_mesh, volume.as_ref()));
        cx.agents.move_states[index].forget_dead_end();
        cx.agents.positions.note_moved(index);
        cx.searches.replan(cx.agents, index);
    } else if (new.stopping_distance, new.altitude, new.path_style())
        != (old.stopping_distance, old.altitude, old.path_style())
    {
        cx.searches.replan(cx.agents, index);
    }
    cx.sync_body(index);
    Ok(())
}

/// Carries out [`Crowd::warp`](crate::Crowd::warp).
pub fn warp(cx: &mut MoveContext, index: usize, point: Vec3) -> Result<(), Error> {
    let snap_place = snap_place(cx, &cx.agents.params[index], cx.agents.bodies[index].agent_type, point)?;
    if cx.agents.bodies[index].state == AgentState::Disabled {
        cx.agents.bodies[index].reset_at(snap_place.map_or(point, |place| place.position));
    } else {
        displace(cx, index, snap_place, point);
    }
    Ok(())
}

pub fn retire(cx: &mut MoveContext, index: usize, cause: Cause) {
    leave_link(cx, index, false);
    cx.abort_all(index, cause);
    let (body, move_state) = (&mut cx.agents.bodies[index], &mut cx.agents.move_states[index]);
    body.reset_at(body.destination());
    (body.state, body.is_stopped) = (AgentState::Disabled, false);
    body.steering.set(None);
    move_state.forget_place();
}

/// Carries out [`Crowd::enable`](crate::Crowd::enable).
pub fn enable(cx: &mut MoveContext, index: usize) -> Result<(), Error> {
    let AgentBody { state, agent_type, position, .. } = cx.agents.bodies[index];
    if state == AgentState::Disabled {
        let snap_place = snap_place(cx, &cx.agents.params[index], agent_type, position)?;
        stand(&mut cx.agents.bodies[index], snap_place, position);
        cx.agents.bodies[index].is_stopped = false;
        cx.agents.mark_dirty();
        cx.agents.positions.note_moved(index);
    }
    Ok(())
}

/// Carries out [`Crowd::report_position`](crate::Crowd::report_position).
pub fn report_position(cx: &mut MoveContext, index: usize, point: Vec3) {
    if let Some(active) = &mut cx.agents.move_states[index].active {
        active.watch.has_report = true;
    }
    cx.agents.positions.note_moved(index);
    let body = &cx.agents.bodies[index];
    match body.state {
        AgentState::SteppingOut | AgentState::OnLink if body.transit_seconds.is_finite() => {}
        AgentState::SteppingOut | AgentState::OnLink | AgentState::Disabled => {
            cx.agents.bodies[index].position = point;
        }
        _ => match track_reported(cx, index, point) {
            Ok(place) => {
                let body = &mut cx.agents.bodies[index];
                (body.place, body.position) = (place, place.position);
            }
            Err(snap_place) => displace(cx, index, snap_place, point),
        },
    }
}

/// Returns the place under a reported point if the agent can have walked there. Otherwise the error holds where the
/// point snaps to.
fn track_reported(cx: &MoveContext, index: usize, point: Vec3) -> Result<MeshPoint, Result<MeshPoint, AgentState>> {
    let (space, agent, body) = (cx.agents.space(index), &cx.agents.params[index], &cx.agents.bodies[index]);
    let (snap, overhang) = (cx.settings.snap, agent.radius + OVERHANG);
    let AgentSpace::Ground(ground) = &space else {
        let found = space.snap_place(point, snap);
        return found.ok().filter(|place| body.has_place() && space.sees(body.place, place.position)).ok_or(found);
    };
    let walked = body.has_place().then(|| ground.slide(body.place, to_xz(point)));
    let beneath = walked.filter(|place| place.at().distance(to_xz(point)) <= overhang);
    let height = |place: &MeshPoint| point.y - place.position.y;
    if let Some(place) = beneath.filter(|place| (-agent.height / 2.0..=agent.height).contains(&height(place))) {
        return Ok(place);
    }
    let found = match ground.below(point, snap.max(agent.height), overhang) {
        Some(place) => Ok(place),
        // An agent that is high in the air is still over its floor.
        None => beneath.filter(|place| height(place) > 0.0).map_or_else(|| ground.snap_place(point, snap), Ok),
    };
    let is_walked = |place: &MeshPoint| walked.is_some_and(|end| end.position.distance(place.position) <= OVERHANG);
    found.ok().filter(is_walked).ok_or(found)
}
