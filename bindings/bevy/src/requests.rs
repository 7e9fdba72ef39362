//! Turns a [`NavMove`], which names entities, into the library's move, which names ids.

use bevy_ecs::prelude::*;
use wayfare::{AgentId, Coordinates, Facing, Flee, Move, Patrol};

use crate::components::{NavFacing, NavFlee, NavMove, NavPatrol, NavTarget};
use crate::ids::EntityIds;

/// What a move needs and the crowd does not have.
#[derive(Clone, Copy)]
pub enum Missing {
    Agent(Entity),
    Formation(Entity),
}

impl From<Missing> for wayfare::Error {
    fn from(missing: Missing) -> Self {
        let cause = match missing {
            Missing::Agent(entity) => format!("{entity} is not an agent of the crowd"),
            Missing::Formation(entity) => format!("{entity} leads no formation"),
        };
        crate::error::invalid_value("entity", cause)
    }
}

pub fn agent_of(ids: &EntityIds, entity: Entity) -> Result<AgentId, Missing> {
    ids.id(entity).ok_or(Missing::Agent(entity))
}

/// Returns the library's move, in local positions.
pub fn request(wanted: &NavMove, ids: &EntityIds, coordinates: Coordinates) -> Result<Move, Missing> {
    let request = match &wanted.target {
        NavTarget::Point(goal) => Move::to(*goal),
        NavTarget::Nearest(goals) => Move::to_nearest(goals.iter().copied()),
        NavTarget::Agent(target) => Move::follow(agent_of(ids, *target)?),
        NavTarget::Patrol(route) => Move::patrol(patrol(route)),
        NavTarget::Flee(threats) => Move::flee(flee(threats, ids)?),
        NavTarget::Formation(leader) => Move::in_formation(ids.id(*leader).ok_or(Missing::Formation(*leader))?),
    };
    let facing = match wanted.facing {
        NavFacing::Ahead => Facing::Ahead,
        NavFacing::Point(point) => Facing::Point(point),
        NavFacing::Agent(target) => Facing::Agent(agent_of(ids, target)?),
        NavFacing::Game => Facing::Game,
        NavFacing::OnArrival(direction) => Facing::OnArrival(direction),
    };
    Ok(coordinates.move_to_local(wanted.configure(request).facing(facing)))
}

fn patrol(route: &NavPatrol) -> Patrol {
    let empty = if route.back_and_forth { Patrol::back_and_forth() } else { Patrol::looping() };
    let patrol = route.waypoints.iter().fold(empty, |patrol, stop| patrol.through(stop.position, stop.wait));
    patrol.resume_at_nearest(route.resume_at_nearest)
}

fn flee(threats: &NavFlee, ids: &EntityIds) -> Result<Flee, Missing> {
    let mut flee = Flee::until(threats.safe_distance);
    for &entity in &threats.agents {
        flee = flee.from_agent(agent_of(ids, entity)?);
    }
    let flee = threats.points.iter().copied().fold(flee, Flee::from_point);
    Ok(threats.within.into_iter().fold(flee, Flee::within))
}
