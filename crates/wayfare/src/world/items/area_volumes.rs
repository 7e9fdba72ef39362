//! Adds, changes and removes area volumes.

use super::shaped::{AreaVolume, AreaVolumeId};
use super::store::ItemStore;
use crate::carve::{Effect, PlacedShape};
use crate::error::Error;
use crate::world::edits::EditRecorder;

impl ItemStore {
    pub fn add_area_volume(&mut self, volume: AreaVolume, edits: &mut EditRecorder) -> Result<AreaVolumeId, Error> {
        self.put_area_volume(self.next_id, volume, edits)?;
        Ok(AreaVolumeId(self.take_id()))
    }

    pub fn set_area_volume(
        &mut self,
        id: AreaVolumeId,
        volume: AreaVolume,
        edits: &mut EditRecorder,
    ) -> Result<(), Error> {
        if *self.area_volume(id)? == volume { Ok(()) } else { self.put_area_volume(id.0, volume, edits) }
    }

    pub fn remove_area_volume(&mut self, id: AreaVolumeId, edits: &mut EditRecorder) -> Result<AreaVolume, Error> {
        let volume = self.area_volumes.remove(&id.0).ok_or(Error::StaleId)?;
        self.set_cutter(id.0, None, edits);
        Ok(volume)
    }

    pub fn area_volume(&self, id: AreaVolumeId) -> Result<&AreaVolume, Error> {
        self.area_volumes.get(&id.0).ok_or(Error::StaleId)
    }

    pub fn area_volumes(&self) -> impl Iterator<Item = (AreaVolumeId, &AreaVolume)> {
        self.area_volumes.iter().map(|(&id, volume)| (AreaVolumeId(id), volume))
    }

    /// Checks an area volume, and stores it under an id.
    pub(super) fn put_area_volume(
        &mut self,
        id: u64,
        volume: AreaVolume,
        edits: &mut EditRecorder,
    ) -> Result<(), Error> {
        self.check_area(volume.area)?;
        let body = PlacedShape::new(&volume.shape, volume.position, volume.rotation)?;
        self.set_cutter(id, Some((body, Effect::Paint(volume.area))), edits);
        self.note_area_in_use(volume.area);
        self.area_volumes.insert(id, volume);
        Ok(())
    }
}
