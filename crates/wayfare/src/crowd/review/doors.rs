//! Announces the doors that an agent comes to, and has it wait at those that the game is to open.

use super::halts::Outcome;
use crate::crowd::api::{Cause, EventKind, MoveResult};
use crate::crowd::handle::Crowd;
use crate::crowd::state::{Doorways, Sky, Space, aloft};
use crate::math::geometry::{greater, lesser, plan};
use crate::mesh::DoorId;
use crate::mesh::filter::UNLOCKED;

/// A door is announced this many seconds before the agent would have to brake for it.
const NOTICE_SECONDS: f32 = 1.0;

/// An agent looks this many times as far. It keeps a door that it has announced while that stays so near.
const LOOKAHEAD: f32 = 2.0;

/// It waits this many radii before it would be in the doorway, which leaves a door some room to swing.
const WAITING_GAP: f32 = 1.5;

#[derive(Clone, Copy)]
struct DoorAhead {
    id: DoorId,
    /// Metres along the route.
    distance: f32,
    is_open: bool,
}

impl Crowd {
    /// The move's result, if the agent has waited too long.
    pub(super) fn watch_doors(&mut self, index: usize) -> Option<Outcome> {
        let (agent, remaining) = (&self.agents.specs[index], self.agents.bodies[index].remaining);
        let order = self.agents.minds[index].order.as_ref()?;
        if order.is_errand() || remaining > order.door_look {
            return None;
        }
        let notice = 2.0 * agent.radius + agent.braking_distance() + (NOTICE_SECONDS + self.agents.dt) * agent.speed;
        let ahead = self.doors_ahead(index, LOOKAHEAD * notice);
        let known = self.announce_doors(index, &ahead, notice);
        let is_known = |door: &&DoorAhead| known.doors.contains(&Some(door.id));
        let clear = ahead.iter().flatten().fold(LOOKAHEAD * notice, |clear, door| lesser(clear, door.distance));
        self.agents.minds[index].order.as_mut()?.door_look = match known.doors.iter().flatten().next() {
            _ if self.world.doors().next().is_none() && known.doors == [None; 4] => f32::NEG_INFINITY,
            Some(_) => f32::INFINITY,
            None => remaining - (clear - notice),
        };
        self.wait_at_door(index, known, ahead.iter().flatten().filter(is_known).find(|door| !door.is_open))
    }

    /// The first doors within so many metres along an agent's route, up to its next link.
    fn doors_ahead(&self, index: usize, metres: f32) -> [Option<DoorAhead>; 4] {
        let (space, body) = (self.agents.space(index), &self.agents.bodies[index]);
        let (mut found, mut place, mut walked) = ([None::<DoorAhead>; 4], body.place, 0.0);
        for corner in self.agents.walks[index].corners.iter().skip(body.cursor) {
            let mut note = |id: DoorId, distance: f32, lock: u8| {
                let slot = found.iter_mut().find(|slot| slot.is_none_or(|known| known.id == id));
                slot.map(|slot| {
                    slot.get_or_insert(DoorAhead { id, distance: walked + distance, is_open: lock == UNLOCKED })
                });
            };
            let leg = corner.position - place.position;
            let leg =
                if self.agents.specs[index].fly { leg } else { leg.with_y(0.0) }.clamp_length_max(metres - walked);
            place = match &space {
                Space::Ground(ground) => {
                    let ends = [place.at(), place.at() + plan(leg)];
                    let end = ground.trace(place, ends[1], |key| {
                        let crossed = ground.mesh.doors_crossed(key, ends);
                        crossed.for_each(|(door, share)| note(door.id, share * leg.length(), door.prism.lock));
                    });
                    ground.place(end.key, end.at)
                }
                Space::Sky(sky) => {
                    sky.doors_along([place.position, place.position + leg], note);
                    aloft(place.position + leg)
                }
                Space::Void => break,
            };
            walked += leg.length();
            if walked >= 0.999 * metres || corner.link.is_some() {
                break;
            }
        }
        found
    }

    /// Raises the events for the doors that have come near, and for those that are no longer.
    fn announce_doors(&mut self, index: usize, ahead: &[Option<DoorAhead>], notice: f32) -> Doorways {
        let mut known = self.agents.minds[index].doorways.get().unwrap_or_default();
        for slot in &mut known.doors {
            let stays =
                |id: &mut DoorId| ahead.iter().flatten().any(|door| door.id == *id) || self.is_in_door(index, *id);
            if let Some(door) = slot.take_if(|id| !stays(id)) {
                self.emit(index, EventKind::DoorLeft { door });
            }
        }
        for door in ahead.iter().flatten().filter(|door| door.distance <= notice) {
            if !known.doors.contains(&Some(door.id))
                && let Some(slot) = known.doors.iter_mut().find(|slot| slot.is_none())
            {
                *slot = Some(door.id);
                self.emit(index, EventKind::DoorAhead { door: door.id, open: door.is_open });
            }
        }
        known
    }

    /// Whether shutting a door would take an agent's place.
    fn is_in_door(&self, index: usize, id: DoorId) -> bool {
        let place = self.agents.bodies[index].place;
        match self.agents.space(index) {
            Space::Ground(ground) => ground.mesh.doors_at(place.key).any(|door| door.id == id),
            Space::Sky(sky) => sky.is_in_door(place.position, id),
            Space::Void => false,
        }
    }

    fn wait_at_door(&mut self, index: usize, known: Doorways, shut: Option<&DoorAhead>) -> Option<Outcome> {
        let (agent, place) = (&self.agents.specs[index], self.agents.bodies[index].place);
        // One that a door has shut on walks out of it.
        let is_inside = || match self.agents.space(index) {
            Space::Ground(ground) => ground.mesh.face(place.key).0.lock != UNLOCKED,
            Space::Sky(sky) => {
                self.agents.volume.as_ref().is_some_and(|volume| Sky { volume, ..sky }.at(place.position).is_none())
            }
            Space::Void => false,
        };
        let shut = shut.filter(|_| agent.wait_at_doors && !is_inside());
        let before = known.awaited.map_or(0.0, |(_, seconds)| seconds);
        let awaited = shut.map(|door| (door.id, before + self.agents.dt));
        let (body, doorways) = (&mut self.agents.bodies[index], &mut self.agents.minds[index].doorways);
        body.door_stop = shut.map(|door| body.remaining - greater(door.distance - WAITING_GAP * agent.radius, 0.0));
        if known.doors == [None; 4] {
            doorways.take();
        } else {
            doorways.set(Doorways { awaited, ..known });
        }
        awaited
            .filter(|wait| wait.1 > self.settings.crossing_limit)
            .map(|_| (MoveResult::Blocked, Cause::DoorNotOpened))
    }

    /// Has an agent that no longer walks give up the doors that it has announced.
    pub(in crate::crowd) fn leave_doors(&mut self, index: usize) {
        self.agents.bodies[index].door_stop = None;
        for door in self.agents.minds[index].doorways.take().into_iter().flat_map(|known| known.doors).flatten() {
            self.emit(index, EventKind::DoorLeft { door });
        }
    }
}
