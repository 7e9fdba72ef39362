//! Adding and changing area volumes and doors.

use super::items::{AreaVolume, AreaVolumeId, Door};
use super::state::World;
use crate::carve::{Body, Effect};
use crate::error::Error;
use crate::level::area::Area;
use crate::mesh::DoorId;
use crate::mesh::filter::check_key;

impl World {
    /// Marks the ground within a shape with an area of this world.
    pub fn add_area_volume(&mut self, volume: AreaVolume) -> Result<AreaVolumeId, Error> {
        self.place_volume(self.next_id, volume)?;
        Ok(AreaVolumeId(self.new_id()))
    }

    /// Replaces a volume. It keeps its place in the order of volumes.
    pub fn set_area_volume(&mut self, id: AreaVolumeId, volume: AreaVolume) -> Result<(), Error> {
        if *self.area_volume(id)? == volume { Ok(()) } else { self.place_volume(id.0, volume) }
    }

    /// Removes a volume; its ground gets back the area that it had.
    pub fn remove_area_volume(&mut self, id: AreaVolumeId) -> Result<AreaVolume, Error> {
        let volume = self.volumes.remove(&id.0).ok_or(Error::StaleId)?;
        self.set_cutter(id.0, None);
        Ok(volume)
    }

    /// A volume, as last edited.
    pub fn area_volume(&self, id: AreaVolumeId) -> Result<&AreaVolume, Error> {
        self.volumes.get(&id.0).ok_or(Error::StaleId)
    }

    /// Every volume, in the order of adding.
    pub fn area_volumes(&self) -> impl Iterator<Item = (AreaVolumeId, &AreaVolume)> {
        self.volumes.iter().map(|(&id, volume)| (AreaVolumeId(id), volume))
    }

    pub(super) fn place_volume(&mut self, id: u64, volume: AreaVolume) -> Result<(), Error> {
        self.check_area(volume.area)?;
        let body = Body::new(&volume.shape, volume.position, volume.rotation)?;
        self.set_cutter(id, Some((body, Effect::Paint(volume.area))));
        self.highest_area = self.highest_area.max(volume.area);
        self.volumes.insert(id, volume);
        Ok(())
    }

    pub(super) fn check_area(&self, area: Area) -> Result<(), Error> {
        let cause = || Error::value("area", format!("number {} is not defined in this world", area.index()));
        self.areas.name(area).map(drop).ok_or_else(cause)
    }

    /// Adds a door.
    pub fn add_door(&mut self, door: Door) -> Result<DoorId, Error> {
        self.place_door(self.next_id, door)?;
        Ok(DoorId(self.new_id()))
    }

    /// Replaces a door, to move it or change its key.
    pub fn set_door(&mut self, id: DoorId, door: Door) -> Result<(), Error> {
        if *self.door(id)? == door { Ok(()) } else { self.place_door(id.0, door) }
    }

    /// Opens or shuts a door. No polygon changes.
    pub fn set_door_open(&mut self, id: DoorId, open: bool) -> Result<(), Error> {
        let door = self.doors.get_mut(&id.0).ok_or(Error::StaleId)?;
        if std::mem::replace(&mut door.open, open) != open {
            let tiles = self.cutters.get(&id.0).cloned().map(|cutter| self.touch(&cutter));
            self.pending.locked.extend(tiles.into_iter().flatten());
            self.pending.may_open |= open;
        }
        Ok(())
    }

    /// Removes a door.
    pub fn remove_door(&mut self, id: DoorId) -> Result<Door, Error> {
        let door = self.doors.remove(&id.0).ok_or(Error::StaleId)?;
        self.set_cutter(id.0, None);
        Ok(door)
    }

    /// A door, as last edited.
    pub fn door(&self, id: DoorId) -> Result<&Door, Error> {
        self.doors.get(&id.0).ok_or(Error::StaleId)
    }

    /// Every door, in the order of adding.
    pub fn doors(&self) -> impl Iterator<Item = (DoorId, &Door)> {
        self.doors.iter().map(|(&id, door)| (DoorId(id), door))
    }

    pub(super) fn place_door(&mut self, id: u64, door: Door) -> Result<(), Error> {
        door.key.map(check_key).transpose()?;
        let body = Body::new(&door.shape, door.position, door.rotation)?;
        self.set_cutter(id, Some((body, Effect::Door(id))));
        self.doors.insert(id, door);
        Ok(())
    }
}
