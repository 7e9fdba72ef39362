//! Announces the doors that an agent comes to, and has it wait at those that the game is to open.

use super::context::ReviewContext;
use crate::crowd::agents::{Agents, AnnouncedDoors, MoveOutcome};
use crate::crowd::api::{Cause, EventKind, MoveResult};
use crate::crowd::space::{AgentSpace, AirSpace, air_point};
use crate::math::geometry::{greater, lesser, to_xz};
use crate::mesh::DoorId;
use crate::mesh::filter::UNLOCKED;

/// A door is announced this many seconds before the agent would have to brake for it.
const NOTICE_SECONDS: f32 = 1.0;
/// An agent looks for doors this many times as far as it announces them. An announced door is not left while it stays
/// so near.
const LOOKAHEAD: f32 = 2.0;
/// An agent waits this many radii before it would be in the doorway, which leaves the door some room to swing.
const WAITING_GAP: f32 = 1.5;

#[derive(Clone, Copy)]
struct DoorAhead {
    id: DoorId,
    /// Metres along the route.
    distance: f32,
    is_open: bool,
}

impl ReviewContext<'_> {
    /// Announces the doors ahead of an agent, and stops it at a shut one. Returns an outcome if it has waited too long.
    pub(super) fn watch_doors(&mut self, index: usize) -> Option<MoveOutcome> {
        let (agent, remaining) = (&self.agents.params[index], self.agents.bodies[index].remaining);
        let active = self.agents.move_states[index].active.as_ref()?;
        if active.is_idle_move() || remaining > active.next_door_check {
            return None;
        }
        let notice = 2.0 * agent.radius + agent.braking_distance() + (NOTICE_SECONDS + self.agents.dt) * agent.speed;
        let ahead = doors_ahead(self.agents, index, LOOKAHEAD * notice);
        let known = self.announce_doors(index, &ahead, notice);
        let is_known = |door: &&DoorAhead| known.doors.contains(&Some(door.id));
        let clear = ahead.iter().flatten().fold(LOOKAHEAD * notice, |clear, door| lesser(clear, door.distance));
        self.agents.move_states[index].active.as_mut()?.next_door_check = match known.doors.iter().flatten().next() {
            _ if self.world.doors().next().is_none() && known.doors == [None; 4] => f32::NEG_INFINITY,
            Some(_) => f32::INFINITY,
            None => remaining - (clear - notice),
        };
        self.wait_at_door(index, known, ahead.iter().flatten().filter(is_known).find(|door| !door.is_open))
    }

    /// Raises `DoorAhead` for the doors that have come near, and `DoorLeft` for those that no longer are.
    fn announce_doors(&mut self, index: usize, ahead: &[Option<DoorAhead>], notice: f32) -> AnnouncedDoors {
        let mut known = self.agents.move_states[index].announced_doors.get().unwrap_or_default();
        for slot in &mut known.doors {
            let stays = |id: &mut DoorId| {
                ahead.iter().flatten().any(|door| door.id == *id) || is_in_door(self.agents, index, *id)
            };
            if let Some(door) = slot.take_if(|id| !stays(id)) {
                self.log.emit(self.agents, index, EventKind::DoorLeft { door });
            }
        }
        for door in ahead.iter().flatten().filter(|door| door.distance <= notice) {
            if !known.doors.contains(&Some(door.id))
                && let Some(slot) = known.doors.iter_mut().find(|slot| slot.is_none())
            {
                *slot = Some(door.id);
                self.log.emit(self.agents, index, EventKind::DoorAhead { door: door.id, open: door.is_open });
            }
        }
        known
    }

    fn wait_at_door(&mut self, index: usize, known: AnnouncedDoors, shut: Option<&DoorAhead>) -> Option<MoveOutcome> {
        let (agent, place) = (&self.agents.params[index], self.agents.bodies[index].place);
        // An agent that a door has shut on walks out of it.
        let is_inside = || match self.agents.space(index) {
            AgentSpace::Ground(ground) => !ground.mesh.polygon(place.poly_ref).0.locks.is_empty(),
            AgentSpace::Air(air) => self
                .agents
                .volume
                .as_ref()
                .is_some_and(|volume| AirSpace { volume, ..air }.at(place.position).is_none()),
            AgentSpace::Void => false,
        };
        let shut = shut.filter(|_| agent.wait_at_doors && !is_inside());
        let before = known.awaited.map_or(0.0, |(_, seconds)| seconds);
        let awaited = shut.map(|door| (door.id, before + self.agents.dt));
        let (body, announced_doors) =
            (&mut self.agents.bodies[index], &mut self.agents.move_states[index].announced_doors);
        body.door_stop.set(shut.map(|door| body.remaining - greater(door.distance - WAITING_GAP * agent.radius, 0.0)));
        if known.doors == [None; 4] {
            announced_doors.take();
        } else {
            announced_doors.set(AnnouncedDoors { awaited, ..known });
        }
        awaited
            .filter(|wait| wait.1 > self.settings.crossing_limit)
            .map(|_| (MoveResult::Blocked, Cause::DoorNotOpened))
    }
}

/// The first doors within so many metres along an agent's route, up to its next link.
fn doors_ahead(agents: &Agents, index: usize, metres: f32) -> [Option<DoorAhead>; 4] {
    let (space, body) = (agents.space(index), &agents.bodies[index]);
    let (mut found, mut place, mut walked) = ([None::<DoorAhead>; 4], body.place, 0.0);
    for corner in agents.routes[index].corners.iter().skip(body.cursor) {
        let mut note = |id: DoorId, distance: f32, lock: u8| {
            let slot = found.iter_mut().find(|slot| slot.is_none_or(|known| known.id == id));
            slot.map(|slot| {
                slot.get_or_insert(DoorAhead { id, distance: walked + distance, is_open: lock == UNLOCKED })
            });
        };
        let leg = corner.position - place.position;
        let leg = if agents.params[index].fly { leg } else { leg.with_y(0.0) }.clamp_length_max(metres - walked);
        place = match &space {
            AgentSpace::Ground(ground) => {
                let ends = [place.at(), place.at() + to_xz(leg)];
                let end = ground.trace(place, ends[1], |poly_ref| {
                    let crossed = ground.mesh.doors_crossed(poly_ref, ends);
                    crossed.for_each(|(door, share)| note(door.id, share * leg.length(), door.prism.lock));
                });
                ground.place(end.poly_ref, end.at)
            }
            AgentSpace::Air(air) => {
                air.doors_along([place.position, place.position + leg], note);
                air_point(place.position + leg)
            }
            AgentSpace::Void => break,
        };
        walked += leg.length();
        if walked >= 0.999 * metres || corner.link.is_some() {
            break;
        }
    }
    found
}

/// Whether shutting a door would take an agent's place.
fn is_in_door(agents: &Agents, index: usize, id: DoorId) -> bool {
    let place = agents.bodies[index].place;
    match agents.space(index) {
        AgentSpace::Ground(ground) => ground.mesh.doors_at(place.poly_ref).any(|door| door.id == id),
        AgentSpace::Air(air) => air.is_in_door(place.position, id),
        AgentSpace::Void => false,
    }
}
