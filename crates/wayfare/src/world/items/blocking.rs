//! Says which items block sight, and notes each change to them.

use super::store::ItemStore;
use crate::mesh::{DoorId, ObstacleId};
use crate::sight::SightBlocker;
use crate::world::edits::EditRecorder;
use crate::world::replaced::BlockingItem;

impl ItemStore {
    /// The enabled obstacles and shut doors as last edited, with their ids.
    pub fn blocking_items(&self) -> impl Iterator<Item = (u64, BlockingItem)> {
        self.obstacles.keys().chain(self.doors.keys()).filter_map(|&id| Some((id, self.blocking_item(id)?)))
    }

    /// How many edits of obstacles have taken effect without a publish.
    pub fn immediate_edits(&self) -> u64 {
        self.immediate_edits
    }

    /// Must be called just before an obstacle or a door is changed. `will_cut` says whether it has a cutter afterwards.
    ///
    /// An edit that involves no cutter is never published, and so takes effect at once.
    pub(super) fn note_change(&mut self, id: u64, will_cut: bool, edits: &mut EditRecorder) {
        if will_cut || self.cutters.contains_key(&id) {
            edits.pending.replaced.items.entry(id).or_insert_with(|| self.blocking_item(id));
        } else {
            self.immediate_edits += 1;
        }
    }

    fn blocking_item(&self, id: u64) -> Option<BlockingItem> {
        let (blocker, shape, pose) = if let Some(tracked) = self.obstacles.get(&id) {
            let blocker = tracked.obstacle.enabled.then_some(SightBlocker::Obstacle(ObstacleId(id)))?;
            (blocker, &tracked.obstacle.shape, tracked.anchor)
        } else {
            let door = self.doors.get(&id).filter(|door| !door.open)?;
            (SightBlocker::Door(DoorId(id)), &door.shape, (door.position, door.rotation))
        };
        Some(BlockingItem { blocker, shape: shape.clone(), pose })
    }
}
