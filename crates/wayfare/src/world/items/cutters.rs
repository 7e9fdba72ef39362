//! Keeps the cutters, which are the shapes that items cut into the mesh, and finds those near a place.

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::Vec3;

use super::link::Link;
use super::shaped::ObstacleId;
use super::store::ItemStore;
use crate::carve::{Clearance, Cutter, Effect, PlacedShape};
use crate::flight::volume::{ItemShape, VolumeItemDef, VolumeItemKind};
use crate::math::geometry::{Rect, to_xz};
use crate::mesh::TileCoord;
use crate::world::edits::EditRecorder;

/// The distances, in agent radii, at which to look in turn for the obstacle that made a hole. A hole reaches about
/// one radius beyond its obstacle; the larger distances are for holes in uneven ground.
const HOLE_MARGINS: [f32; 5] = [0.0, 0.9, 1.15, 3.0, 8.0];

impl ItemStore {
    /// Replaces what an item does to the mesh, and marks the tiles under its old and its new shape.
    pub(super) fn set_cutter(&mut self, id: u64, new: Option<(PlacedShape, Effect)>, edits: &mut EditRecorder) {
        if let Some(old) = self.cutters.remove(&id) {
            self.cutter_index.remove(id, old.body.rect());
            let tiles = edits.mark_cutter(&old, &self.cutter_index);
            edits.pending.recut_tiles.extend(tiles);
            edits.pending.may_open = true;
        }
        if let Some(new) = new.map(|(body, effect)| Cutter { body: Arc::new(body), effect }) {
            self.cutter_index.insert(id, new.body.rect());
            let tiles = edits.mark_cutter(&new, &self.cutter_index);
            edits.pending.recut_tiles.extend(tiles);
            edits.pending.may_open |= matches!(new.effect, Effect::Paint(_));
            self.cutters.insert(id, new);
        }
    }

    pub fn has_cutters(&self) -> bool {
        !self.cutters.is_empty()
    }

    /// The cutters that reach a tile, with their ids, in the order in which they apply.
    pub fn cutters_in(&self, coord: TileCoord) -> Vec<(u64, &Cutter)> {
        let mut cutters: Vec<_> = self.cutter_index.at(coord).map(|id| (id, &self.cutters[&id])).collect();
        cutters.sort_by_key(|&(id, cutter)| cutter.rank(id));
        cutters
    }

    /// The obstacles and shut doors that may be in a link's way.
    pub fn blockers_near(&self, link: &Link) -> Vec<Arc<PlacedShape>> {
        let [way, _] = link.rects();
        let rect = way.grown(2.0 * self.margin());
        let ids: BTreeSet<u64> = self.link_index.tiles(way).flat_map(|coord| self.cutter_index.at(coord)).collect();
        let is_shut_door = |id: u64| self.doors.get(&id).is_some_and(|door| !door.open);
        let cutters = ids.into_iter().map(|id| (id, &self.cutters[&id]));
        let blockers = cutters.filter(|&(id, cutter)| cutter.effect == Effect::Remove || is_shut_door(id));
        blockers.map(|(_, cutter)| &cutter.body).filter(|body| body.rect().overlaps(rect)).cloned().collect()
    }

    /// Finds the obstacle whose hole contains or borders `point`, which lies in the tile `coord`.
    pub fn obstacle_at(&self, coord: TileCoord, point: Vec3, agent: Clearance) -> Option<ObstacleId> {
        let covers = |cutter: &Cutter, margin: f32| {
            let heights = [point.y, point.y + agent.height];
            cutter.effect == Effect::Remove
                && cutter.body.is_near([to_xz(point); 2], margin * agent.radius + 0.02, heights)
        };
        let within = |margin| self.cutter_index.at(coord).filter(|id| covers(&self.cutters[id], margin)).min();
        HOLE_MARGINS.into_iter().find_map(within).map(ObstacleId)
    }

    /// The box round each item that has a cutter, and those items in the form that the flight volume takes.
    pub fn flight_items(&self) -> (Vec<(Vec3, Vec3)>, Vec<VolumeItemDef>) {
        self.cutters.iter().map(|(&id, cutter)| (cutter.body.bounds, self.flight_item(id))).unzip()
    }

    /// The items in the tiles that any of these rectangles reach, in the form that the flight volume takes.
    pub fn flight_items_near(&self, rects: impl Iterator<Item = Rect>) -> Vec<VolumeItemDef> {
        let mut ids = BTreeSet::new();
        for rect in rects {
            if self.cutter_index.is_oversized(rect) {
                ids.extend(self.cutters.keys());
            } else {
                ids.extend(self.cutter_index.tiles(rect).flat_map(|coord| self.cutter_index.at(coord)));
            }
        }
        ids.into_iter().map(|id| self.flight_item(id)).collect()
    }

    fn flight_item(&self, id: u64) -> VolumeItemDef {
        let (role, shape, (position, rotation)) = match self.cutters[&id].effect {
            Effect::Remove => {
                let tracked = &self.obstacles[&id];
                (VolumeItemKind::Obstacle, &tracked.obstacle.shape, tracked.anchor)
            }
            Effect::Door(_) => {
                let door = &self.doors[&id];
                (VolumeItemKind::Door(door.lock()), &door.shape, (door.position, door.rotation))
            }
            Effect::Paint(area) => {
                let volume = &self.area_volumes[&id];
                (VolumeItemKind::Area(area), &volume.shape, (volume.position, volume.rotation))
            }
        };
        VolumeItemDef { id, kind: role, geometry: ItemShape { shape: shape.clone(), position, rotation } }
    }
}
