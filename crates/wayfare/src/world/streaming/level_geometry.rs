//! Holds the level's triangles, applies edits to them, and marks the tiles that must be baked again.

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::{Affine3A, Vec3};

use super::level_record::LevelRecord;
use crate::bake::{BakeMetrics, MeshInstance, TileInput, TiledLevel, instances_of};
use crate::error::Error;
use crate::file::LevelHash;
use crate::level::{GeometryId, Level, TriMesh};
use crate::mesh::TileCoord;
use crate::tasks::Workers;
use crate::world::around::AroundBaker;
use crate::world::edits::EditRecorder;
use crate::world::meshes::PublishedMeshes;

/// What a world knows of its level. The default knows nothing, as for a world made from a bare mesh.
#[derive(Clone, Default)]
pub struct LevelGeometry {
    /// The triangles as last edited, sorted by tile. A loaded or merged world lacks them until it is given its level.
    pub(super) source: Option<Arc<TiledLevel>>,
    /// Whenever there is a source, there is a record too.
    pub(super) record: Option<Arc<LevelRecord>>,
    /// The tiles whose saved [`TileData`](crate::TileData) may be out of date. Loading one of them bakes it again.
    pub(super) outdated_tiles: BTreeSet<TileCoord>,
    /// The points from which ground and air must be reachable to be kept. With none, all is kept.
    pub keep_from: Vec<Vec3>,
    /// What decides which tiles exist, in a world that is baked around agents.
    pub around: Option<AroundBaker>,
}

impl LevelGeometry {
    /// Starts from the unedited level with this ordered hash, and from its triangles if they are at hand.
    pub fn new(level_hash: u64, source: Option<TiledLevel>) -> Self {
        let record = Some(LevelRecord::new(level_hash));
        Self { source: source.map(Arc::new), record, ..Self::default() }
    }

    /// Takes the triangles of the level that `published` was baked from, and repeats the recorded edits on them.
    pub fn set_level(&mut self, level: &Level, published: &PublishedMeshes, threads: usize) -> Result<(), Error> {
        let (level, agents) = (level.relative_to(published.mesh().origin())?, published.bake_metrics()?);
        let workers = Workers::new(threads);
        let record = self.record_for(&LevelHash::new(&level, workers))?;
        let mut source = self.empty_source(agents);
        for (number, instance) in instances_of(&level, workers).into_iter().enumerate() {
            source.set(number, Some(instance), |_| {})?;
        }
        record.apply(&mut source)?;
        (self.record, self.source) = (Some(record), Some(Arc::new(source)));
        Ok(())
    }

    pub(super) fn empty_source(&self, agents: Vec<BakeMetrics>) -> TiledLevel {
        if self.around.is_some() { TiledLevel::unbinned(agents) } else { TiledLevel::new(agents) }
    }

    /// The triangles near a tile; `None` if the world lacks its level.
    pub fn tile_input(&self, coord: TileCoord) -> Option<TileInput> {
        let source = self.source.as_ref()?;
        Some(self.around.as_ref().map_or_else(|| source.tile_input(coord), |around| around.tile_input(coord, source)))
    }

    /// Lends out the state of baking around agents together with the level's triangles, if there is that state.
    pub fn around_with_source(&mut self) -> Option<(&mut AroundBaker, Option<&Arc<TiledLevel>>)> {
        Some((self.around.as_mut()?, self.source.as_ref()))
    }

    /// Returns the record that leads from a level to this geometry, or refuses the level.
    fn record_for(&self, level: &LevelHash) -> Result<Arc<LevelRecord>, Error> {
        match &self.record {
            Some(record) if record.original_hash == level.ordered() => Ok(record.clone()),
            Some(_) if self.edited_hash() != Some(level.unordered()) => Err(Error::value(
                "level",
                "is not the one that this world was baked from: its meshes, their order or their areas differ; \
                 give the original level, or bake this one",
            )),
            _ => Ok(LevelRecord::new(level.ordered())),
        }
    }

    /// The unordered hash of the level as last edited; `None` if it has not been edited.
    pub(super) fn edited_hash(&self) -> Option<u64> {
        let record = self.record.as_ref().filter(|record| !record.edits.is_empty())?;
        self.source.as_ref().map(|source| LevelHash::of_instances(source.meshes()).unordered()).or(record.edited_hash)
    }

    pub fn tiled_level(&self) -> Option<&TiledLevel> {
        self.source.as_deref()
    }

    /// The level's instances in the order of their ids; none if the world lacks its level.
    pub fn instances(&self) -> impl Iterator<Item = &Arc<MeshInstance>> {
        self.source.iter().flat_map(|source| (0..source.len()).filter_map(|number| source.instance(number)))
    }

    /// The mesh of each instance with its id, in order; `None` if the world lacks its level.
    pub fn shared_meshes(&self) -> Option<impl Iterator<Item = (u32, Arc<TriMesh>)>> {
        let source = self.source.as_ref()?;
        Some((0..source.len()).filter_map(|number| Some((number as u32, source.instance(number)?.shared_mesh()))))
    }

    pub fn add(&mut self, mesh: &TriMesh, transform: Affine3A, edits: &mut EditRecorder) -> Result<GeometryId, Error> {
        let id = GeometryId(self.source.as_ref().map_or(0, |source| source.len() as u32));
        self.put_instance(id, Some(mesh.placed(transform)?), edits).map(|()| id)
    }

    pub fn set(
        &mut self,
        id: GeometryId,
        mesh: &TriMesh,
        transform: Affine3A,
        edits: &mut EditRecorder,
    ) -> Result<(), Error> {
        self.check_id(id)?;
        self.put_instance(id, Some(mesh.placed(transform)?), edits)
    }

    pub fn remove(&mut self, id: GeometryId, edits: &mut EditRecorder) -> Result<(), Error> {
        self.check_id(id)?;
        self.put_instance(id, None, edits)
    }

    /// Refuses a stale id. Without a source every id passes, so that the caller reports the missing level instead.
    fn check_id(&self, id: GeometryId) -> Result<(), Error> {
        if self.source.as_ref().is_some_and(|source| !source.has(id.0 as usize)) { Err(Error::StaleId) } else { Ok(()) }
    }

    pub(super) fn source_mut(&mut self) -> Result<&mut TiledLevel, Error> {
        let cause = "cannot be baked without the level; make the world with `World::bake`, or call `set_level`";
        self.source.as_mut().map(Arc::make_mut).ok_or_else(|| Error::value("geometry", cause))
    }

    /// Adds, replaces or with `None` removes an instance.
    fn put_instance(&mut self, id: GeometryId, mesh: Option<TriMesh>, edits: &mut EditRecorder) -> Result<(), Error> {
        debug_assert!(self.source.is_none() || self.record.is_some(), "the edit would be lost on saving");
        let (source, number) = (self.source_mut()?, id.0 as usize);
        let (mesh, is_new) = (mesh.map(Arc::new), number == source.len());
        let instance = mesh.clone().map(|mesh| Arc::new(MeshInstance::new(mesh)));
        let mut tiles = Vec::new();
        let mut boxes = Vec::from_iter(source.instance(number).into_iter().chain(&instance).map(|each| each.bounds));
        let old = source.instance(number).map(|old| old.shared_mesh());
        let result = source.set(number, instance, |coord| tiles.push(coord));
        if result.is_ok() {
            boxes.extend(source.update_skybox(|coord| tiles.push(coord)));
        }
        // A new mesh that is refused has used up its id all the same.
        if let Some(record) = self.record.as_mut().filter(|_| result.is_ok() || is_new) {
            Arc::make_mut(record).edits.insert(id.0, mesh.filter(|_| result.is_ok()));
        }
        result?;
        boxes.retain(|(min, max)| min.x <= max.x);
        if let Some(around) = &mut self.around {
            boxes.iter().for_each(|&bounds| around.mark_geometry(bounds, edits));
        }
        edits.pending.replaced.geometry.entry(id.0).or_insert(old);
        if edits.published.volume().is_some() {
            edits.pending.volume_geometry_bounds.extend(boxes);
        }
        self.outdated_tiles.extend(&tiles);
        edits.pending.rebake_tiles.extend(tiles);
        edits.pending.may_open = true;
        Ok(())
    }

    /// Names the first invariant that is broken, if any is.
    pub fn broken_invariant(&self) -> Option<&'static str> {
        let source = self.source.as_ref()?;
        let Some(record) = &self.record else { return Some("a world that has its level has a record of it") };
        let is_applied = |(&id, mesh): (&u32, &Option<_>)| source.has(id as usize) == mesh.is_some();
        (!record.edits.iter().all(is_applied)).then_some("the level's instances agree with the record of its edits")
    }
}
