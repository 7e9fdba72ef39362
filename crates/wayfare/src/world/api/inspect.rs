//! Shows the checks what lies behind a published mesh: the level, and each tile at the stages of its making.

use std::sync::Arc;

use glam::Vec3;

use crate::bake::{MeshInstance, TiledLevel};
use crate::carve::{Cutter, Effect};
use crate::error::Error;
use crate::math::geometry::{Rect, to_xz};
use crate::mesh::filter::UNLOCKED;
use crate::mesh::{Tile, TileCoord};
use crate::world::agent_type::AgentType;
use crate::world::items::ObstacleId;
use crate::world::state::World;
use crate::world::streaming::large_islands;

/// In how many steps the search for the nearest item widens.
const SEARCH_STEPS: usize = 16;

/// One tile at each stage that can take ground from it, from the last to the first.
pub struct TileStages {
    /// The tile before obstacles were cut into it.
    pub uncut: Arc<Tile>,
    /// The tile before its unreachable ground was dropped.
    pub large_islands: Arc<Tile>,
    /// The tile before its small islands were dropped.
    pub baked: Arc<Tile>,
}

impl World {
    /// The level's triangles as last edited, if the world has them.
    pub(crate) fn tiled_level(&self) -> Option<&TiledLevel> {
        self.geometry.tiled_level()
    }

    /// The meshes that the game has supplied for a tile.
    pub(crate) fn supplied_meshes(&self, coord: TileCoord) -> &[Arc<MeshInstance>] {
        let mut tiles = self.geometry.around.iter().flat_map(|around| around.supplied_tiles());
        tiles.find(|tile| tile.0 == coord).map_or(&[], |(_, meshes)| meshes)
    }

    /// The nearest obstacle that can have been carved out of a type's mesh at a point of the ground.
    pub(crate) fn carving_obstacle_near(&self, agent: AgentType, ground: Vec3) -> Option<ObstacleId> {
        let clearance = self.published.agent_mesh(agent).ok()?.clearance();
        // On uneven ground an obstacle is carved a little wide, and it reaches further from uphill and downhill.
        let heights = |gap: f32| [ground.y - gap, ground.y + clearance.height + gap];
        let is_obstacle = |_, cutter: &Cutter| cutter.effect == Effect::Remove;
        self.nearest_item(ground, 2.0 * clearance.radius + 1.0, heights, is_obstacle).map(ObstacleId)
    }

    /// The id of the nearest obstacle or shut door within about `reach` of a point.
    pub(crate) fn blocking_item_near(&self, point: Vec3, reach: f32) -> Option<u64> {
        let blocks = |id, cutter: &Cutter| {
            cutter.effect == Effect::Remove || self.items.door_lock(id).is_some_and(|lock| lock != UNLOCKED)
        };
        self.nearest_item(point, reach, |gap| [point.y - gap, point.y + gap], blocks)
    }

    /// Widens an upright cylinder round a point until it meets a wanted item. `heights` gives its ends for each radius.
    fn nearest_item(
        &self,
        point: Vec3,
        reach: f32,
        heights: impl Fn(f32) -> [f32; 2],
        is_wanted: impl Fn(u64, &Cutter) -> bool,
    ) -> Option<u64> {
        let tiles = TileCoord::within(Rect::around([to_xz(point)]).grown(reach), self.mesh().tile_size());
        let near =
            Vec::from_iter(tiles.flat_map(|coord| self.items.cutters_in(coord)).filter(|own| is_wanted(own.0, own.1)));
        (1..=SEARCH_STEPS).map(|step| reach * step as f32 / SEARCH_STEPS as f32).find_map(|gap| {
            near.iter().find(|(_, cutter)| cutter.body.is_near([to_xz(point); 2], gap, heights(gap))).map(|own| own.0)
        })
    }

    pub(crate) fn tile_stages(&self, agent: AgentType, coord: TileCoord) -> Result<Option<TileStages>, Error> {
        let agent_mesh = self.published.agent_mesh(agent)?;
        let Some(base) = agent_mesh.base(coord) else { return Ok(None) };
        let large = match self.geometry.keep_from.is_empty() {
            true => None,
            false => large_islands(agent_mesh, coord, &agent_mesh.mesh.0.unloaded)?,
        };
        let large_islands = large.unwrap_or_else(|| base.tile.clone());
        Ok(Some(TileStages { uncut: base.tile.clone(), large_islands, baked: base.unfiltered.clone() }))
    }
}
