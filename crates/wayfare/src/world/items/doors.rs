//! Adds, changes and removes doors. A door keeps its cutter whether it is open or shut; only its lock changes.

use super::shaped::Door;
use super::store::ItemStore;
use crate::carve::{Effect, PlacedShape};
use crate::error::Error;
use crate::mesh::DoorId;
use crate::mesh::filter::check_key;
use crate::world::edits::EditRecorder;

impl ItemStore {
    pub fn add_door(&mut self, door: Door, edits: &mut EditRecorder) -> Result<DoorId, Error> {
        self.put_door(self.next_id, door, edits)?;
        Ok(DoorId(self.take_id()))
    }

    pub fn set_door(&mut self, id: DoorId, door: Door, edits: &mut EditRecorder) -> Result<(), Error> {
        if *self.door(id)? == door { Ok(()) } else { self.put_door(id.0, door, edits) }
    }

    pub fn set_door_open(&mut self, id: DoorId, open: bool, edits: &mut EditRecorder) -> Result<(), Error> {
        if self.door(id)?.open != open {
            self.note_change(id.0, true, edits);
        }
        let door = self.doors.get_mut(&id.0).ok_or(Error::StaleId)?;
        if std::mem::replace(&mut door.open, open) != open {
            let tiles = edits.mark_cutter(&self.cutters[&id.0], &self.cutter_index);
            edits.pending.door_tiles.extend(tiles);
            edits.pending.may_open |= open;
        }
        Ok(())
    }

    pub fn remove_door(&mut self, id: DoorId, edits: &mut EditRecorder) -> Result<Door, Error> {
        self.door(id)?;
        self.note_change(id.0, false, edits);
        let door = self.doors.remove(&id.0).ok_or(Error::StaleId)?;
        self.set_cutter(id.0, None, edits);
        Ok(door)
    }

    pub fn door(&self, id: DoorId) -> Result<&Door, Error> {
        self.doors.get(&id.0).ok_or(Error::StaleId)
    }

    pub fn doors(&self) -> impl Iterator<Item = (DoorId, &Door)> {
        self.doors.iter().map(|(&id, door)| (DoorId(id), door))
    }

    /// The lock of the item with this id, if that is a door.
    pub fn door_lock(&self, id: u64) -> Option<u8> {
        self.doors.get(&id).map(Door::lock)
    }

    /// Checks a door, and stores it under an id.
    pub(super) fn put_door(&mut self, id: u64, door: Door, edits: &mut EditRecorder) -> Result<(), Error> {
        door.key.map(check_key).transpose()?;
        let body = PlacedShape::new(&door.shape, door.position, door.rotation)?;
        self.note_change(id, true, edits);
        self.set_cutter(id, Some((body, Effect::Door(id))), edits);
        self.doors.insert(id, door);
        Ok(())
    }
}
