//! Which level a world was baked from, and giving that back to a world that was loaded.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::state::World;
use crate::bake::{Instance, Source, read_level};
use crate::error::Error;
use crate::file::{LevelHash, require};
use crate::level::{Level, TriMesh};
use crate::tasks::Workers;

/// What a world knows of its geometry without holding the level.
#[derive(Clone, Default)]
pub struct LevelRecord {
    /// The ordered hash of the level before the edits.
    pub original: u64,
    /// The mesh of each id that was edited since, or `None` if it was removed.
    pub edits: BTreeMap<u32, Option<Arc<TriMesh>>>,
    /// The unordered hash of the level after the edits, as a file gave it. A world that has its level works it out.
    pub edited: Option<u64>,
}

impl LevelRecord {
    pub fn new(original: u64) -> Arc<Self> {
        Arc::new(Self { original, ..Self::default() })
    }

    /// For a snapshot of format version 1, which has the level as last edited and no record.
    pub fn of_source(source: &Source) -> Arc<Self> {
        let removed = (0..source.len()).filter(|&number| !source.has(number));
        let edits = removed.map(|number| (number as u32, None)).collect();
        Arc::new(Self { original: LevelHash::of_instances(source.meshes()).ordered(), edits, edited: None })
    }

    fn apply(&self, source: &mut Source) -> Result<(), Error> {
        for (&number, mesh) in &self.edits {
            require(number as usize <= source.len(), "an id of geometry is out of range")?;
            source.set(number as usize, mesh.clone().map(|mesh| Arc::new(Instance::new(mesh))), |_| {})?;
        }
        source.update_sky(|_| {}).map(drop)
    }
}

impl World {
    /// Gives a world that was loaded or merged the level that it was baked from, so that its geometry can be edited.
    /// The world applies its earlier edits to that, and every [`GeometryId`](crate::GeometryId) keeps its meaning.
    /// Nothing is baked until the next edit.
    ///
    /// A level that has those edits already is taken too. It then counts as the original, with its own ids. Any other
    /// level is refused, unless the world has no record of its own: one made from a bare mesh or a volume, or read from
    /// a file of format version 1.
    pub fn set_level(&mut self, level: &Level) -> Result<(), Error> {
        let (level, agents) = (level.relative_to(self.mesh().origin())?, self.baked_agents()?);
        let workers = Workers::new(self.threads);
        let record = self.record_for(&LevelHash::new(&level, workers))?;
        let mut source = read_level(&level, agents, workers)?;
        record.apply(&mut source)?;
        (self.level, self.source) = (Some(record), Some(Arc::new(source)));
        Ok(())
    }

    /// The record that leads from a level to this world's geometry.
    fn record_for(&self, level: &LevelHash) -> Result<Arc<LevelRecord>, Error> {
        match &self.level {
            Some(record) if record.original == level.ordered() => Ok(record.clone()),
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
        let record = self.level.as_ref().filter(|record| !record.edits.is_empty())?;
        self.source.as_ref().map(|source| LevelHash::of_instances(source.meshes()).unordered()).or(record.edited)
    }
}
