//! Cuts the items that reach one tile into its base tile, and gathers the tile's locks and upright prisms.

use std::sync::Arc;

use crate::carve::{ConvexPart, Cutter, Effect, cut};
use crate::error::Error;
use crate::math::geometry::Rect;
use crate::mesh::filter::{BOLTED, UNLOCKED};
use crate::mesh::{DoorId, DoorPart, LockSet, Prism, Tile, TileContent, TileCoord};
use crate::world::items::ItemStore;
use crate::world::meshes::{AgentMesh, CachedCut};

/// A copy of the cutters that reach one tile.
pub struct TileCutters {
    coord: TileCoord,
    /// They are in the order in which they apply.
    cutters: Vec<Cutter>,
    /// The id and the lock of each door among them.
    locks: Vec<(u64, u8)>,
}

impl TileCutters {
    pub fn new(items: &ItemStore, coord: TileCoord) -> Self {
        let cutters = items.cutters_in(coord);
        let locks = cutters.iter().filter_map(|&(id, _)| Some((id, items.door_lock(id)?))).collect();
        Self { coord, locks, cutters: cutters.into_iter().map(|(_, cutter)| cutter.clone()).collect() }
    }

    fn lock_of(&self, door: u64) -> u8 {
        let lock = self.locks.iter().find(|lock| lock.0 == door).map(|lock| lock.1);
        debug_assert!(lock.is_some(), "every door that is cut into a tile is among its cutters");
        lock.unwrap_or(UNLOCKED)
    }

    /// Returns the tile's content without links, and the cut that made it; `None` if the type has no such tile.
    pub fn cut_tile(&self, agent_mesh: &AgentMesh) -> Result<Option<(TileContent, CachedCut)>, Error> {
        let Some(base) = agent_mesh.base(self.coord) else { return Ok(None) };
        let cached = agent_mesh.cuts.at(self.coord).filter(|(_, cached)| cached.is_prefix_of(base, &self.cutters));
        let mut result = cached.map_or_else(|| CachedCut::new(base), |(_, cached)| cached.clone());
        let (new, tile_size) = (&self.cutters[result.cutters.len()..], agent_mesh.mesh.tile_size());
        if !new.is_empty()
            && let Some(tile) = cut(&result.tile, new, agent_mesh.clearance(), tile_size, &mut result.door_sets)?
        {
            result.tile = Arc::new(tile);
        }
        result.cutters.extend_from_slice(new);
        let locks = (result.door_sets.iter())
            .map(|door_set| door_set.doors.iter().map(|&door| self.lock_of(door)).fold(door_set.locks, LockSet::with))
            .collect();
        let prisms = blocking_prisms(agent_mesh, &base.tile, &self.cutters, |door| self.lock_of(door)).into();
        let doors = self.door_parts(agent_mesh).into();
        Ok(Some((TileContent { tile: result.tile.clone(), ends: Vec::new(), locks, prisms, doors }, result)))
    }

    /// The convex parts of the doors that may have ground in the tile.
    pub fn door_parts(&self, agent_mesh: &AgentMesh) -> Vec<DoorPart> {
        let rect = self.coord.rect(agent_mesh.mesh.tile_size()).grown(agent_mesh.clearance().radius);
        let mut doors = Vec::new();
        for cutter in &self.cutters {
            let Effect::Door(id) = cutter.effect else { continue };
            let parts = cutter.body.parts.iter().filter(|part| overlaps(part, rect));
            doors.extend(parts.map(|part| DoorPart { id: DoorId(id), prism: prism_of(part, self.lock_of(id)) }));
        }
        doors
    }
}

/// The convex parts of a tile's obstacles and shut doors that are at the height of its agents.
pub fn blocking_prisms(
    agent_mesh: &AgentMesh,
    tile: &Tile,
    cutters: &[Cutter],
    lock_of: impl Fn(u64) -> u8,
) -> Vec<Prism> {
    let (rect, headroom) = (tile.coord.rect(agent_mesh.mesh.tile_size()), agent_mesh.clearance().height);
    let ((low, high), mut prisms) = (tile.boxes.bounds, Vec::with_capacity(cutters.len()));
    let is_level = |part: &ConvexPart| part.heights[1] > low.y && part.heights[0] < high.y + headroom;
    for cutter in cutters {
        let lock = match cutter.effect {
            Effect::Remove => BOLTED,
            Effect::Door(door) => lock_of(door),
            Effect::Paint(_) => UNLOCKED,
        };
        let parts = cutter.body.parts.iter().filter(|part| lock != UNLOCKED && is_level(part) && overlaps(part, rect));
        prisms.extend(parts.map(|part| prism_of(part, lock)));
    }
    prisms
}

fn overlaps(part: &ConvexPart, rect: Rect) -> bool {
    Rect::around(part.outline.iter().copied()).overlaps(rect)
}

fn prism_of(part: &ConvexPart, lock: u8) -> Prism {
    Prism { outline: part.outline.clone(), heights: part.heights, lock }
}
