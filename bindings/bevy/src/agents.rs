//! Keeps the crowd's agents and formations in step with their entities, and steps the crowd.

use std::collections::BTreeMap;

use bevy_ecs::prelude::*;
use bevy_time::Time;
use bevy_transform::prelude::*;
use wayfare::{Agent, Coordinates, Crowd, Driver, Error, FormationId, Vec3};

use crate::components::{NavAgent, NavFormation};
use crate::geometry::LevelGeometry;
use crate::messages::{NavFailed, report};
use crate::navigation::{EntityIds, Navigation, key};
use crate::stale::Stale;

/// An agent that found no ground where it was put. It is tried again when the world changes or the entity moves.
pub struct PendingAgent {
    /// The world's version and the entity's position at the last attempt.
    tried: (u64, Vec3),
    /// The error that has yet to be reported. It is held back while geometry is still coming, and reported once.
    error: Option<Error>,
}

pub fn sync(
    agents: Query<(Entity, &NavAgent, &Transform)>,
    (mut stale, mut formations): (ResMut<Stale<NavAgent>>, ResMut<Stale<NavFormation>>),
    (mut navigation, geometry): (ResMut<Navigation>, LevelGeometry),
    mut failed: MessageWriter<NavFailed>,
    mut waiting: Local<BTreeMap<Entity, PendingAgent>>,
) {
    let coordinates = navigation.coordinates();
    let Navigation { crowd: Some(crowd), ids, generation, takes_geometry } = &mut *navigation else { return };
    let attempt = |crowd: &Crowd, entity| Some((crowd.world().version(), agents.get(entity).ok()?.2.translation));
    let due = waiting.iter().filter(|&(&entity, own)| attempt(crowd, entity) != Some(own.tried));
    due.for_each(|(&entity, _)| stale.mark(entity));
    for entity in stale.take_for(*generation, agents.iter().map(|agent| agent.0)) {
        let is_reported = waiting.remove(&entity).is_some_and(|own| own.error.is_none());
        let agent = agents.get(entity).ok().map(|(_, agent, at)| placed(agent, at, coordinates));
        let is_new = !ids.agents.contains_key(&entity);
        match (edit(crowd, ids, entity, agent), attempt(crowd, entity)) {
            (Err(error @ Error::TooFar { .. }), Some(tried)) => {
                waiting.insert(entity, PendingAgent { tried, error: (!is_reported).then_some(error) });
            }
            (Ok(()), _) if is_new => formations.mark(entity),
            (done, _) => _ = report(&mut failed, Some(entity), done),
        }
    }
    let is_ground_coming =
        || crowd.world().has_edits() || crowd.world().is_publishing() || (*takes_geometry && geometry.is_loading());
    if waiting.values().any(|own| own.error.is_some()) && !is_ground_coming() {
        for (&entity, own) in waiting.iter_mut() {
            report(&mut failed, Some(entity), own.error.take().map_or(Ok(()), Err));
        }
    }
}

fn placed(agent: &NavAgent, at: &Transform, coordinates: Coordinates) -> Agent {
    // Adding zero turns -0 into 0, since the state hash tells the two apart.
    agent.0.clone().moved_to(coordinates.to_local(at.translation)).facing(*at.forward() + 0.0)
}

/// Spawns, changes or despawns an entity's agent.
fn edit(crowd: &mut Crowd, ids: &mut EntityIds, entity: Entity, agent: Option<Agent>) -> Result<(), Error> {
    match (ids.agents.get(&entity).copied(), agent) {
        (Some(id), Some(agent)) => crowd.set_agent(id, agent),
        (None, Some(agent)) => crowd.spawn(agent).map(|id| {
            ids.agents.insert(entity, id);
            ids.entities.insert(id, entity);
        }),
        (_, None) => ids.agents.remove(&entity).map_or(Ok(()), |id| crowd.despawn(id).map(|()| ids.despawned.push(id))),
    }
}

pub fn sync_formations(
    leaders: Query<(Entity, &NavFormation)>,
    mut stale: ResMut<Stale<NavFormation>>,
    mut navigation: ResMut<Navigation>,
    mut failed: MessageWriter<NavFailed>,
) {
    let Navigation { crowd: Some(crowd), ids, generation, .. } = &mut *navigation else { return };
    for entity in stale.take_for(*generation, leaders.iter().map(|leader| leader.0)) {
        let (key, led) = (key::<NavFormation>(entity), ids.agents.get(&entity).zip(leaders.get(entity).ok()));
        let done = match (ids.items.get(&key).copied().map(FormationId::from_bits), led) {
            (Some(id), Some((&leader, (_, shape)))) => crowd.set_formation(id, leader, shape.0.clone()),
            (None, Some((&leader, (_, shape)))) => {
                crowd.add_formation(leader, shape.0.clone()).map(|id| _ = ids.items.insert(key, id.to_bits()))
            }
            (id, None) => {
                ids.items.remove(&key);
                // The formation may have been removed with its leader.
                id.into_iter().for_each(|id| _ = crowd.remove_formation(id));
                Ok(())
            }
        };
        report(&mut failed, Some(entity), done);
    }
}

pub fn step(
    time: Res<Time>,
    mut agents: Query<(&NavAgent, &mut Transform)>,
    mut navigation: ResMut<Navigation>,
    mut failed: MessageWriter<NavFailed>,
) {
    let coordinates = navigation.coordinates();
    let Navigation { crowd: Some(crowd), ids, .. } = &mut *navigation else { return };
    for (&id, &entity) in &ids.entities {
        if let Some((_, at)) = agents.get(entity).ok().filter(|agent| agent.0.0.driver != Driver::Crowd) {
            report(&mut failed, Some(entity), crowd.report_position(id, coordinates.to_local(at.translation)));
        }
    }
    report(&mut failed, None, crowd.step(time.delta_secs()));
    for view in crowd.agents().filter(|view| view.settings().driver == Driver::Crowd) {
        if let Some((_, mut at)) = ids.entities.get(&view.id()).and_then(|&entity| agents.get_mut(entity).ok()) {
            let position = coordinates.to_game(view.position());
            at.set_if_neq(at.with_translation(position).looking_to(view.facing(), Vec3::Y));
        }
    }
}
