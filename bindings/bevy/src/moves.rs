//! Starts and aborts moves as [`NavMove`] components come and go, and turns the crowd's events into messages.

use bevy_ecs::prelude::*;
use wayfare::{AbortReason, EventKind, FormationId, Move, Vec3};

use crate::components::{NavAgent, NavFormation};
use crate::messages::{self, MoveFinished, NavEvent, NavFailed};
use crate::navigation::{EntityIds, Navigation, key};
use crate::stale::Stale;

/// What an agent is asked to do. Inserting or changing this component starts a move, and removing it aborts the move.
/// It waits until there is a world, and is removed when the move ends.
#[derive(Component, Clone, Debug)]
#[require(NavAgent)]
#[non_exhaustive]
pub enum NavMove {
    /// Any move of the library, with its settings.
    Start(Move),
    /// Follows another agent, wherever that one goes.
    Follow(Entity),
    /// Takes a slot in the [`NavFormation`] of this leader.
    InFormation(Entity),
}

impl NavMove {
    /// Makes a move to a point, with the default settings.
    pub fn to(goal: Vec3) -> Self {
        Self::Start(Move::to(goal))
    }

    /// Returns the library's move, or `None` while its target or formation is not in the crowd.
    fn request(&self, ids: &EntityIds) -> Option<Move> {
        match self {
            Self::Start(request) => Some(request.clone()),
            Self::Follow(target) => ids.agents.get(target).copied().map(Move::follow),
            Self::InFormation(leader) => {
                ids.items.get(&key::<NavFormation>(*leader)).map(|&id| Move::in_formation(FormationId::from_bits(id)))
            }
        }
    }
}

pub fn sync(
    moves: Query<(Entity, &NavMove)>,
    agents: Query<Has<NavFormation>, With<NavAgent>>,
    mut stale: ResMut<Stale<NavMove>>,
    mut navigation: ResMut<Navigation>,
    mut failed: MessageWriter<NavFailed>,
    mut commands: Commands,
) {
    let coordinates = navigation.coordinates();
    let Navigation { crowd: Some(crowd), ids, generation, .. } = &mut *navigation else { return };
    for entity in stale.take_for(*generation, moves.iter().map(|own| own.0)) {
        let Ok((_, wanted)) = moves.get(entity) else {
            // The move may have ended already, with its agent.
            ids.requests.remove(&entity).into_iter().for_each(|id| _ = crowd.abort_move(id, AbortReason::User(0)));
            continue;
        };
        let may_come = match *wanted {
            NavMove::Start(_) => true,
            NavMove::Follow(target) => agents.contains(target),
            NavMove::InFormation(leader) => agents.get(leader) == Ok(true),
        };
        let started = match ids.agents.get(&entity).zip(wanted.request(ids)) {
            Some((&agent, request)) => crowd.start_move(agent, coordinates.move_to_local(request)),
            None if may_come => {
                // The last move's end must not take this one's component away.
                ids.requests.remove(&entity);
                stale.mark(entity);
                continue;
            }
            None => Err(wayfare::Error::StaleId),
        };
        match messages::report(&mut failed, Some(entity), started) {
            Some(request) => _ = ids.requests.insert(entity, request),
            None => _ = commands.entity(entity).try_remove::<NavMove>(),
        }
    }
}

pub fn report(
    mut navigation: ResMut<Navigation>,
    (mut events, mut finished): (MessageWriter<NavEvent>, MessageWriter<MoveFinished>),
    mut commands: Commands,
) {
    let coordinates = navigation.coordinates();
    let Navigation { crowd: Some(crowd), ids, .. } = &mut *navigation else { return };
    for (&event, &entity) in crowd.events().iter().filter_map(|event| Some((event, ids.entities.get(&event.agent)?))) {
        events.write(NavEvent { entity, event: coordinates.event_to_game(event) });
        if let EventKind::MoveFinished { request, result, cause, .. } = event.kind {
            finished.write(MoveFinished { entity, result, cause });
            if ids.requests.get(&entity) == Some(&request) {
                ids.requests.remove(&entity);
                commands.entity(entity).try_remove::<NavMove>();
            }
        }
    }
    ids.despawned.drain(..).for_each(|agent| _ = ids.entities.remove(&agent));
}
