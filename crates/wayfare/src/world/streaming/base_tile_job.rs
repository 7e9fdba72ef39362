//! The first stage of a publish, which brings every agent type's base tiles up to date.
//!
//! A baked type loads, unloads and bakes its tiles. A resized type then remakes its own round those that changed in
//! its parent. Each type also decides again which of the islands near its new tiles are too small to keep.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::level_geometry::LevelGeometry;
use crate::bake::{BakeMetrics, TileInput, bake_tile_inputs, resize_tiles, without_small_islands};
use crate::error::Error;
use crate::mesh::{Tile, TileCoord, TileTable};
use crate::tasks::{Progress, Workers};
use crate::world::edits::EditBatch;
use crate::world::meshes::{AgentMesh, BaseTile, PublishedMeshes, TileData};

/// Tiles that were just baked or resized; `None` where there is no ground.
type NewTiles = BTreeMap<TileCoord, Option<Arc<Tile>>>;

/// The geometry edits and the streaming of one batch, with a copy of all that they need.
pub struct BaseTileJob {
    /// The triangles of each tile to bake again.
    tile_inputs: Vec<TileInput>,
    /// The agents to bake those tiles for.
    agents: Vec<BakeMetrics>,
    /// The tiles to load, or with `None` to unload.
    streamed_tiles: BTreeMap<TileCoord, Option<TileData>>,
    /// The loaded tiles round which small islands are filtered again.
    refilter_tiles: BTreeSet<TileCoord>,
    /// How many agent types were published before this batch. Any later type needs all of its tiles.
    published_types: usize,
}

impl BaseTileJob {
    pub fn plan(batch: &EditBatch, geometry: &LevelGeometry, published: &PublishedMeshes) -> Self {
        let will_be_loaded = |coord: &&TileCoord| {
            batch.streamed_tiles.get(coord).map_or(!published.is_unloaded(**coord), Option::is_some)
        };
        let tile_inputs =
            batch.rebake_tiles.iter().filter(will_be_loaded).filter_map(|&coord| geometry.tile_input(coord));
        // A tile that was baked beside an unloaded one has kept the small islands that may continue into that.
        let was_rebaked = !geometry.outdated_tiles.is_empty() || geometry.around.is_some();
        let loaded = batch.streamed_tiles.iter().filter(|(_, data)| data.is_some() && was_rebaked);
        Self {
            tile_inputs: tile_inputs.collect(),
            agents: geometry.source.as_ref().map(|source| source.agents.clone()).unwrap_or_default(),
            streamed_tiles: batch.streamed_tiles.clone(),
            refilter_tiles: loaded.map(|(&coord, _)| coord).collect(),
            published_types: published.agent_meshes().len(),
        }
    }

    /// Every tile whose base the job can change, given the arguments that it was planned with.
    ///
    /// New ground reaches one tile further through small islands. A resized type adds two more tiles: one because it
    /// is made from its parent's neighbouring tiles too, and one for its own small islands.
    pub fn affected_tiles(&self, batch: &EditBatch, published: &PublishedMeshes) -> BTreeSet<TileCoord> {
        let mut tiles = with_neighbours(batch.rebake_tiles.union(&self.refilter_tiles));
        tiles.extend(batch.streamed_tiles.keys());
        if published.has_resized_type() || !batch.new_agent_meshes.is_empty() {
            tiles = with_neighbours(&with_neighbours(&tiles));
        }
        if !batch.new_agent_meshes.is_empty() {
            tiles.extend(published.agent_meshes().iter().flat_map(AgentMesh::coords));
        }
        tiles
    }

    /// How many tiles the job bakes.
    pub fn bake_count(&self) -> usize {
        self.tile_inputs.len()
    }

    /// Tells every type's mesh which tiles are unloaded after this job.
    fn update_unloaded(&self, agent_meshes: &mut [AgentMesh]) {
        let before = &agent_meshes[0].mesh.0;
        let (unloaded, baked) = match &before.baked {
            Some(baked) => (TileTable::default(), Some(self.baked_after(baked))),
            None => (self.unloaded_after(&before.unloaded), None),
        };
        for AgentMesh { mesh, bases, cuts, .. } in agent_meshes {
            let mesh = Arc::make_mut(&mut mesh.0);
            (mesh.unloaded, mesh.baked) = (unloaded.clone(), baked.clone());
            if let Some(baked) = baked.as_ref().filter(|_| !self.streamed_tiles.is_empty()) {
                mesh.linked_tiles.reuse_pages(baked.iter().copied());
                bases.reuse_pages(baked.iter().copied());
                cuts.reuse_pages(baked.iter().copied());
            }
        }
    }

    fn baked_after(&self, before: &Arc<BTreeSet<TileCoord>>) -> Arc<BTreeSet<TileCoord>> {
        let mut baked = before.clone();
        for (coord, data) in &self.streamed_tiles {
            let baked = Arc::make_mut(&mut baked);
            _ = if data.is_some() { baked.insert(*coord) } else { baked.remove(coord) };
        }
        baked
    }

    fn unloaded_after(&self, before: &TileTable<TileCoord>) -> TileTable<TileCoord> {
        let mut unloaded = before.clone();
        unloaded.reserve(self.streamed_tiles.iter().filter(|(_, data)| data.is_none()).map(|(&coord, _)| coord));
        self.streamed_tiles.iter().for_each(|(&coord, data)| unloaded.put(coord, data.is_none().then_some(coord)));
        unloaded
    }

    /// Updates every type's base tiles, and returns for each type the tiles that changed.
    pub fn run(
        &self,
        agent_meshes: &mut [AgentMesh],
        progress: &Progress,
        workers: Workers,
    ) -> Result<Vec<BTreeSet<TileCoord>>, Error> {
        self.update_unloaded(agent_meshes);
        let mut baked = bake_tile_inputs(&self.tile_inputs, &self.agents, progress, workers)?.into_iter();
        let mut changed_by_type: Vec<BTreeSet<TileCoord>> = Vec::with_capacity(agent_meshes.len());
        let mut baked_index = 0;
        for index in 0..agent_meshes.len() {
            let mut changed = BTreeSet::new();
            let new_tiles: NewTiles = match agent_meshes[index].parent {
                None => {
                    self.stream(&mut agent_meshes[index], baked_index, &mut changed);
                    baked_index += 1;
                    // Nothing is baked in a world that lacks its level.
                    self.tile_inputs
                        .iter()
                        .map(|tile_input| tile_input.coord)
                        .zip(baked.next().unwrap_or_default())
                        .collect()
                }
                Some(parent) => {
                    let mut coords = with_neighbours(&changed_by_type[parent]);
                    if index >= self.published_types {
                        coords.extend(agent_meshes[parent].coords());
                    }
                    let radius = agent_meshes[index].clearance().radius;
                    resize(&agent_meshes[parent], radius, &Vec::from_iter(coords), progress, workers)?
                }
            };
            let near = with_neighbours(new_tiles.keys().chain(&self.refilter_tiles));
            install(&mut agent_meshes[index], new_tiles, &mut changed);
            filter_small_islands(&mut agent_meshes[index], near, &mut changed)?;
            changed_by_type.push(changed);
        }
        Ok(changed_by_type)
    }

    /// Loads and unloads one type's tiles. `baked_index` is its place among the types that were baked from the level.
    fn stream(&self, agent_mesh: &mut AgentMesh, baked_index: usize, changed: &mut BTreeSet<TileCoord>) {
        let loaded = self.streamed_tiles.iter().filter(|(_, data)| data.is_some());
        agent_mesh.bases.reserve(loaded.map(|(&coord, _)| coord));
        for (&coord, data) in &self.streamed_tiles {
            agent_mesh.bases.put(coord, data.as_ref().and_then(|data| data.bases[baked_index].1.clone()));
            changed.insert(coord);
        }
    }
}

fn with_neighbours<'a>(tiles: impl IntoIterator<Item = &'a TileCoord>) -> BTreeSet<TileCoord> {
    tiles.into_iter().flat_map(|coord| coord.around()).collect()
}

/// Makes tiles for another radius from the parent type's base tiles.
fn resize(
    parent: &AgentMesh,
    radius: f32,
    coords: &[TileCoord],
    progress: &Progress,
    workers: Workers,
) -> Result<NewTiles, Error> {
    let Some(settings) = parent.mesh.0.header.baked_settings() else { return Ok(NewTiles::new()) };
    let find = |coord| parent.base(coord).map(|base| &*base.tile);
    let tiles = resize_tiles(coords, find, &BakeMetrics::new(settings).for_radius(radius), progress, workers)?;
    Ok(coords.iter().copied().zip(tiles).collect())
}

/// Makes the new tiles the type's base tiles, where they differ from the old ones.
fn install(agent_mesh: &mut AgentMesh, new_tiles: NewTiles, changed: &mut BTreeSet<TileCoord>) {
    agent_mesh.bases.reserve(new_tiles.iter().filter(|(_, tile)| tile.is_some()).map(|(&coord, _)| coord));
    for (coord, tile) in new_tiles {
        let old = agent_mesh.base(coord).map(|base| &base.unfiltered);
        if old.map(|old| (&old.polygons, &old.geometry)) != tile.as_ref().map(|new| (&new.polygons, &new.geometry)) {
            agent_mesh.bases.put(coord, tile.map(BaseTile::new));
            changed.insert(coord);
        }
    }
}

/// Decides again which islands in these tiles are too small to keep.
fn filter_small_islands(
    agent_mesh: &mut AgentMesh,
    coords: BTreeSet<TileCoord>,
    changed: &mut BTreeSet<TileCoord>,
) -> Result<(), Error> {
    let Some(settings) = agent_mesh.mesh.0.header.baked_settings().cloned().filter(|_| !coords.is_empty()) else {
        return Ok(());
    };
    let (metrics, bases) = (BakeMetrics::new(&settings), agent_mesh.bases.clone());
    for (coord, (_, base)) in coords.into_iter().filter_map(|coord| Some((coord, bases.at(coord)?))) {
        let tile = without_small_islands(
            &base.unfiltered,
            |coord| bases.at(coord).map(|(_, base)| &*base.unfiltered),
            |coord| agent_mesh.mesh.0.is_unloaded(coord),
            settings.min_island_area,
            &metrics,
        )?;
        if tile.polygons != base.tile.polygons {
            agent_mesh.bases.put(coord, Some(BaseTile { tile, ..base.clone() }));
            changed.insert(coord);
        }
    }
    Ok(())
}
