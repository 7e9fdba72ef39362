//! The current version of a world's meshes and flight volume. Readers on other threads are told of each change.

use std::sync::Arc;

use super::agent_mesh::{AgentMesh, BaseTile};
use super::reader::WorldReader;
use super::tile_data::TileData;
use crate::bake::BakeMetrics;
use crate::error::Error;
use crate::flight::volume::{TileGrid, Volume};
use crate::mesh::filter::Filter;
use crate::mesh::{DoorPart, MeshHeader, NavMesh, TileCoord};
use crate::world::agent_type::AgentType;

/// What queries see of a world. A clone has the same readers until it [detaches](Self::detach_readers) them.
#[derive(Clone)]
pub struct PublishedMeshes {
    /// There is one for each agent type, and always at least one.
    agent_meshes: Vec<AgentMesh>,
    volume: Option<Volume>,
    version: u64,
    reader: WorldReader,
}

impl PublishedMeshes {
    pub fn new(agent_meshes: Vec<AgentMesh>) -> Self {
        let published = Self { agent_meshes, volume: None, version: 0, reader: WorldReader::empty() };
        published.update_readers();
        published
    }

    /// The mesh of the first agent type. Its origin, tile size and areas stand for the world's.
    pub fn mesh(&self) -> &NavMesh {
        &self.agent_meshes[0].mesh
    }

    pub fn agent_meshes(&self) -> &[AgentMesh] {
        &self.agent_meshes
    }

    pub fn agent_mesh(&self, agent: AgentType) -> Result<&AgentMesh, Error> {
        self.agent_meshes.get(agent.index()).ok_or(Error::StaleId)
    }

    /// Whether any type is made by resizing another's tiles.
    pub fn has_resized_type(&self) -> bool {
        self.agent_meshes.iter().any(|agent_mesh| agent_mesh.parent.is_some())
    }

    pub fn volume(&self) -> Option<&Volume> {
        self.volume.as_ref()
    }

    /// How tiles divide the volume, if there is one that is baked around agents.
    pub fn air_grid(&self) -> Option<&TileGrid> {
        self.volume.as_ref()?.0.tile_grid()
    }

    pub fn version(&self) -> u64 {
        self.version
    }

    pub fn reader(&self) -> &WorldReader {
        &self.reader
    }

    /// Installs the result of a publish.
    pub fn replace(&mut self, agent_meshes: Vec<AgentMesh>, volume: Option<Volume>) {
        debug_assert!(agent_meshes.len() >= self.agent_meshes.len(), "an agent type is never removed");
        self.agent_meshes = agent_meshes;
        self.set_volume(volume);
    }

    pub fn set_volume(&mut self, volume: Option<Volume>) {
        self.volume = volume;
        self.update_readers();
    }

    pub fn set_version(&mut self, version: u64) {
        self.version = version;
    }

    /// Registers a filter with the published meshes, and then with those of types that are not yet published.
    pub fn register_filter(&mut self, filter: &Filter, unpublished: &mut [AgentMesh]) -> Result<(), Error> {
        let mut all = self.agent_meshes.iter_mut().chain(unpublished);
        all.try_for_each(|agent_mesh| agent_mesh.mesh.register_filter(filter))?;
        self.update_readers();
        Ok(())
    }

    /// Gives door outlines to tiles that were read without them. Each entry has a tile's slot and its doors.
    pub fn add_door_parts(&mut self, agent: AgentType, tiles: Vec<(u32, Vec<DoorPart>)>) {
        for (slot, doors) in tiles.into_iter().filter(|(_, doors)| !doors.is_empty()) {
            let mesh = Arc::make_mut(&mut self.agent_meshes[agent.index()].mesh.0);
            mesh.door_parts += doors.len();
            mesh.update(slot, |linked| linked.content.doors = doors.into());
        }
        self.update_readers();
    }

    /// Leaves the existing readers with the original of this clone.
    pub fn detach_readers(&mut self) {
        self.attach_readers(WorldReader::empty());
    }

    /// Makes `reader` and its clones follow these meshes.
    pub fn attach_readers(&mut self, reader: WorldReader) {
        self.reader = reader;
        self.update_readers();
    }

    fn update_readers(&self) {
        let meshes = self.agent_meshes.iter().map(|agent_mesh| agent_mesh.mesh.clone());
        self.reader.store(meshes.collect(), self.volume.clone());
    }

    /// The types that were baked from the level, and not resized from another.
    fn baked_types(&self) -> impl Iterator<Item = &AgentMesh> {
        self.agent_meshes.iter().filter(|agent_mesh| agent_mesh.parent.is_none())
    }

    /// Whether the world was made from a volume, and so has no ground.
    pub fn is_for_fliers_alone(&self) -> bool {
        self.volume.is_some() && self.mesh().settings().is_none() && self.mesh().tile_count() == 0
    }

    /// The agents to bake the level for. A world for fliers alone has none.
    pub fn bake_metrics(&self) -> Result<Vec<BakeMetrics>, Error> {
        if self.is_for_fliers_alone() {
            return Ok(Vec::new());
        }
        let metrics = |agent_mesh: &AgentMesh| agent_mesh.mesh.0.header.baked_settings().map(BakeMetrics::new);
        let agents: Option<_> = self.baked_types().map(metrics).collect();
        agents.ok_or_else(|| Error::value("level", "cannot be given to a mesh made from polygons"))
    }

    /// The tiles that any type has, in order.
    pub fn tiles(&self) -> Vec<TileCoord> {
        let mut tiles: Vec<_> = self.agent_meshes.iter().flat_map(AgentMesh::coords).collect();
        tiles.sort_unstable();
        tiles.dedup();
        tiles
    }

    pub fn has_tile(&self, coord: TileCoord) -> bool {
        self.agent_meshes.iter().any(|agent_mesh| agent_mesh.base(coord).is_some())
    }

    pub fn is_unloaded(&self, coord: TileCoord) -> bool {
        self.mesh().0.is_unloaded(coord)
    }

    pub fn tile(&self, coord: TileCoord) -> Option<TileData> {
        let tile = self.tile_with(coord, |agent_mesh| agent_mesh.base(coord).cloned());
        tile.bases.iter().any(|base| base.1.is_some()).then_some(tile)
    }

    /// Makes a tile that fits these meshes and has no ground.
    pub fn empty_tile(&self, coord: TileCoord) -> TileData {
        self.tile_with(coord, |_| None)
    }

    fn tile_with(&self, coord: TileCoord, base: impl Fn(&AgentMesh) -> Option<BaseTile>) -> TileData {
        let bases = self.baked_types().map(|agent_mesh| (agent_mesh.mesh.0.header.clone(), base(agent_mesh)));
        TileData { coord, bases: bases.collect() }
    }

    /// Refuses a tile that does not fit these meshes.
    pub fn check_tile(&self, tile: &TileData) -> Result<(), Error> {
        let poly_ref = |header: &MeshHeader| (header.origin, header.tile_size, header.settings.clone());
        let expected = self.baked_types().map(|agent_mesh| poly_ref(&agent_mesh.mesh.0.header));
        if expected.eq(tile.bases.iter().map(|base| poly_ref(&base.0))) {
            return Ok(());
        }
        let TileCoord { x, z } = tile.coord;
        Err(Error::value("tile", format!("{x}, {z} was baked with another origin, tile size or agent than this world")))
    }
}
