//! Agents, formations and the step.

use bevy_ecs::prelude::*;
use bevy_time::Time;
use bevy_transform::prelude::*;
use wayfare::{Agent, Driver, Formation, FormationId, Vec3};

use crate::messages::{NavFailed, report};
use crate::navigation::{Navigation, key};
use crate::stale::Stale;

/// An agent, which starts where its entity is and faces as that does. The entity must have no parent.
///
/// If the crowd drives it, each step writes its `Transform`: a walker's feet, or a flier's centre. If the game does,
/// each step reads that.
#[derive(Component, Clone, Debug)]
#[require(Transform)]
pub struct NavAgent(pub Agent);

impl Default for NavAgent {
    fn default() -> Self {
        Self(Agent::at(Vec3::ZERO))
    }
}

/// Makes an agent lead a formation, which others join by [`NavMove::InFormation`](crate::NavMove::InFormation).
#[derive(Component, Clone, Debug)]
#[require(NavAgent)]
pub struct NavFormation(pub Formation);

pub fn sync(
    agents: Query<(Entity, &NavAgent, &Transform)>,
    mut stale: ResMut<Stale<NavAgent>>,
    mut navigation: ResMut<Navigation>,
    mut failed: MessageWriter<NavFailed>,
) {
    let Navigation { crowd: Some(crowd), ids, generation, .. } = &mut *navigation else { return };
    for entity in stale.take_for(*generation, agents.iter().map(|agent| agent.0)) {
        // Adding zero turns -0 into 0, which a hash tells apart.
        let placed =
            |agent: &NavAgent, at: &Transform| agent.0.clone().moved_to(at.translation).facing(*at.forward() + 0.0);
        let done = match (ids.agents.get(&entity).copied(), agents.get(entity)) {
            (Some(id), Ok((_, agent, at))) => crowd.set_agent(id, placed(agent, at)),
            (None, Ok((_, agent, at))) => crowd.spawn(placed(agent, at)).map(|id| {
                ids.agents.insert(entity, id);
                ids.entities.insert(id, entity);
            }),
            (_, Err(_)) => {
                ids.agents.remove(&entity).map_or(Ok(()), |id| crowd.despawn(id).map(|()| ids.gone.push(id)))
            }
        };
        report(&mut failed, Some(entity), done);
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
                // It may have gone with its leader.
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
    let Navigation { crowd: Some(crowd), ids, .. } = &mut *navigation else { return };
    for (&id, &entity) in &ids.entities {
        if let Some((_, at)) = agents.get(entity).ok().filter(|agent| agent.0.0.driver != Driver::Crowd) {
            report(&mut failed, Some(entity), crowd.report_position(id, at.translation));
        }
    }
    report(&mut failed, None, crowd.step(time.delta_secs()));
    for view in crowd.agents().filter(|view| view.settings().driver == Driver::Crowd) {
        if let Some((_, mut at)) = ids.entities.get(&view.id()).and_then(|&entity| agents.get_mut(entity).ok()) {
            at.set_if_neq(at.with_translation(view.position()).looking_to(view.facing(), Vec3::Y));
        }
    }
}
