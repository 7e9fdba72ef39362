//! Carries the agents over to a newly published version of the world. Each finds its place again, steps out of what now
//! covers it, and gets a new route if the edit touches its old one.

use glam::{Vec2, Vec3};

use super::crossings::relocate_landing;
use super::displace::{displace, set_state};
use super::eviction::{WayOut, spread_evicted, step_out_reach, step_out_seconds, way_out};
use crate::crowd::agents::{AgentBody, OldVersion, RouteEnd, route_distance};
use crate::crowd::api::{Agent, AgentState, Driver};
use crate::crowd::moves::MoveContext;
use crate::crowd::space::{AgentSpace, point_tolerance};
use crate::error::Error;
use crate::math::geometry::{greater, lesser, to_xz};
use crate::world::{AgentType, Changes, Link, World};

/// A way that has opened is worth a search if it may be under this share of the length of the agent's route.
const CLEARLY_SHORTER: f32 = 0.9;

/// The smallest agent type that fits a walker. A flier gets the first type, and must fit the volume.
pub fn agent_type_for(world: &World, agent: &Agent) -> Result<AgentType, Error> {
    match world.volume() {
        _ if !agent.fly => world.agent_type_for(agent.radius, agent.height),
        Some(volume) => volume.check_radius(agent.radius).map(|()| AgentType::default()),
        None => Err(Error::value("fly", "needs a world that has a volume")),
    }
}

fn carry_over(cx: &mut MoveContext, index: usize, old: &OldVersion, changes: &Changes) {
    let body = cx.agents.bodies[index];
    let (old, volume) = (&old.meshes[body.agent_type.index()], old.volume.as_ref());
    let stands = body.state == AgentState::OnMesh
        && match cx.agents.space(index) {
            AgentSpace::Ground(ground) => {
                ground.mesh.poly_ref(old.0.id(body.place.poly_ref)).is_ok() && ground.allows(body.place.poly_ref)
            }
            AgentSpace::Air(air) => !changes.crosses_flight([body.position; 2]) || air.at(body.position).is_some(),
            AgentSpace::Void => false,
        };
    if !stands {
        let reach = step_out_reach(changes, body.position);
        relocate_within(cx, index, &AgentSpace::new(&cx.agents.params[index], old, volume), reach);
    }
    let (body, move_state) = (&cx.agents.bodies[index], &mut cx.agents.move_states[index]);
    if changes.may_have_opened {
        move_state.forget_dead_end();
    }
    if cx.agents.routes[index].is_outdated_by(changes, body.cursor, body.place.position) {
        if move_state.is_searching {
            // The search goes on, and its result is checked against the edits.
            cx.agents.routes[index].ending = RouteEnd::Outdated;
        } else {
            cx.searches.replan(cx.agents, index);
        }
    } else if changes.may_have_opened && may_be_shortened(cx, index, changes) {
        cx.agents.move_states[index].active.iter_mut().for_each(|active| active.may_have_shortcut = true);
    }
}

/// Whether a straight way through something that has changed would be clearly shorter than an agent's route.
fn may_be_shortened(cx: &MoveContext, index: usize, changes: &Changes) -> bool {
    let (body, route) = (&cx.agents.bodies[index], &cx.agents.routes[index]);
    let Some(end) = route.end() else { return false };
    if route.is_flying {
        let gap = |point: Vec3, &(min, max): &(Vec3, Vec3)| point.distance(point.clamp(min, max));
        let through = |bounds| greater(gap(body.position, bounds) + gap(end, bounds), body.position.distance(end));
        return changes.air.iter().any(|bounds| through(bounds) < CLEARLY_SHORTER * body.remaining);
    }
    let (at, end) = (body.place.at(), to_xz(end));
    let through_box = |&(min, max): &(Vec3, Vec3)| {
        let gap = |point: Vec2| point.distance(point.clamp(to_xz(min), to_xz(max)));
        greater(gap(at) + gap(end), at.distance(end))
    };
    let through_link = |link: &Link| {
        let [from, to] = [link.from, link.to].map(to_xz);
        lesser(at.distance(from) + to.distance(end), at.distance(to) + from.distance(end))
    };
    let links = changes.links.iter().filter_map(|&id| cx.world.link(id).ok()).filter(|link| link.enabled);
    let mut lengths = changes.bounds.iter().map(through_box).chain(links.map(through_link));
    lengths.any(|length| length < CLEARLY_SHORTER * body.remaining)
}

/// Puts an agent into a world that has taken the place of its own.
fn enter_new_world(cx: &mut MoveContext, index: usize) {
    cx.agents.bodies[index].agent_type = agent_type_for(cx.world, &cx.agents.params[index]).unwrap_or_default();
    let body = &cx.agents.bodies[index];
    if body.state != AgentState::Disabled {
        let point = body.destination();
        displace(cx, index, cx.agents.space(index).snap_place(point, cx.settings.snap), point);
    }
}

/// Finds an agent's place again. Its present place is in the space `old`.
pub fn relocate(cx: &mut MoveContext, index: usize, old: &AgentSpace) {
    relocate_within(cx, index, old, f32::INFINITY);
}

/// As [`relocate`], when any way out of what covers the agent is known to be within `reach` metres.
fn relocate_within(cx: &mut MoveContext, index: usize, old: &AgentSpace, reach: f32) {
    let body = cx.agents.bodies[index];
    match body.state {
        AgentState::Disabled => {}
        AgentState::OnLink => relocate_landing(cx, index),
        _ => match find_new_place(cx, index, old, lesser(reach, cx.settings.step_out_distance)) {
            Ok(way) => step_out(cx, index, way),
            Err(state) if state == body.state => {}
            Err(state) => {
                displace(cx, index, Err(state), body.position);
                cx.agents.move_states[index].is_buried = state == AgentState::OffMesh && body.has_place();
            }
        },
    }
}

/// The ground under an agent, or the nearest that it can get to without passing through a wall.
fn find_new_place(cx: &MoveContext, index: usize, old: &AgentSpace, furthest: f32) -> Result<WayOut, AgentState> {
    let (space, body) = (cx.agents.space(index), &cx.agents.bodies[index]);
    if !body.has_place() {
        let is_buried = cx.agents.move_states[index].is_buried;
        let reach = if is_buried { cx.agents.params[index].radius.max(0.1) } else { cx.settings.snap };
        return space.snap_place(body.position, reach).map(|place| (place, None));
    }
    if let Some(place) = space.under(body.position).or_else(|| space.under(body.place.position)) {
        return Ok((place, None));
    }
    // An agent on a tile's border is in the tile of its polygon, whichever one its position rounds to.
    if let (AgentSpace::Ground(old), AgentSpace::Ground(ground)) = (old, &space)
        && ground.mesh.is_unloaded(old.mesh.linked_tile(body.place.poly_ref.slot).tile().coord)
    {
        return Err(AgentState::Unloaded);
    }
    if matches!(&space, AgentSpace::Air(air) if air.tree().is_unbaked_near(body.position, 0.0)) {
        return Err(AgentState::Unloaded);
    }
    way_out(&space, old, body, furthest).ok_or(AgentState::OffMesh)
}

fn step_out(cx: &mut MoveContext, index: usize, (place, corner): WayOut) {
    let (agent, body) = (&cx.agents.params[index], &mut cx.agents.bodies[index]);
    let AgentBody { state: was, place: old, position, .. } = *body;
    let is_same = |point| route_distance(place.position, point, agent.fly) <= point_tolerance(place.at());
    let goes_on = body.has_place() && is_same(old.position);
    body.place = place;
    let state = if is_same(position) || agent.driver != Driver::Crowd {
        (body.position, body.previous_position) =
            (place.position, body.previous_position + (place.position - position));
        body.transit_corner.set(None);
        AgentState::OnMesh
    } else {
        body.transit_corner.set(if goes_on { body.transit_corner.get() } else { corner });
        let seconds = step_out_seconds(body.step_out_distance(), agent.speed);
        body.transit_seconds = if goes_on && was == AgentState::SteppingOut { body.transit_seconds } else { seconds };
        AgentState::SteppingOut
    };
    set_state(cx, index, state);
    if !goes_on {
        let move_state = &mut cx.agents.move_states[index];
        move_state.ticket.take();
        move_state.forget_place();
        cx.agents.bodies[index].home = place.position;
        cx.agents.routes[index].clear();
        cx.searches.replan(cx.agents, index);
    }
}

/// Finds every agent's place on the version that the agents have just switched to. Without `changes`, the whole world
/// has been replaced.
pub fn carry_over_agents(cx: &mut MoveContext, old: &OldVersion, changes: Option<&Changes>) {
    let mut evicted = Vec::new();
    for index in 0..cx.agents.len() {
        let state = cx.agents.bodies[index].state;
        match changes {
            Some(changes) => carry_over(cx, index, old, changes),
            None => enter_new_world(cx, index),
        }
        evicted.extend((cx.agents.bodies[index].state != state).then_some(index));
    }
    spread_evicted(cx.agents, evicted);
}
