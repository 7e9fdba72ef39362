//! Identifies the level that a world was baked from, so that a saved world need not hold its triangles.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::bake::{MeshInstance, TiledLevel};
use crate::error::Error;
use crate::file::{LevelHash, require};
use crate::level::TriMesh;

/// The hash of a level, and the edits that lead from that level to a world's geometry.
#[derive(Clone, Default)]
pub struct LevelRecord {
    /// The ordered hash of the level before the edits.
    pub original_hash: u64,
    /// The mesh of each id that was edited since, or `None` if it was removed.
    pub edits: BTreeMap<u32, Option<Arc<TriMesh>>>,
    /// The unordered hash of the level after the edits, as a file gave it. A world that has its level works it out.
    pub edited_hash: Option<u64>,
}

impl LevelRecord {
    pub fn new(original_hash: u64) -> Arc<Self> {
        Arc::new(Self { original_hash, ..Self::default() })
    }

    /// Makes a record for a snapshot of format version 1, which has only the level as last edited.
    pub fn of_source(source: &TiledLevel) -> Arc<Self> {
        let removed = (0..source.len()).filter(|&number| !source.has(number));
        let edits = removed.map(|number| (number as u32, None)).collect();
        Arc::new(Self { original_hash: LevelHash::of_instances(source.meshes()).ordered(), edits, edited_hash: None })
    }

    /// Repeats the edits on the original level.
    pub fn apply(&self, source: &mut TiledLevel) -> Result<(), Error> {
        for (&number, mesh) in &self.edits {
            require(number as usize <= source.len(), "an id of geometry is out of range")?;
            source.set(number as usize, mesh.clone().map(|mesh| Arc::new(MeshInstance::new(mesh))), |_| {})?;
        }
        source.update_skybox(|_| {});
        Ok(())
    }
}
