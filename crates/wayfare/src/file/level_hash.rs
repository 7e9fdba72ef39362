//! Hashes a level, so that shards and saved worlds can recognise the one that they were baked from.

use super::bytes::Writer;
use super::level::write_unnamed_tri_mesh;
use crate::level::{Level, TriMesh};
use crate::tasks::Workers;

/// The hash of each of a level's instances.
pub struct LevelHash(Vec<u64>);

impl LevelHash {
    pub fn new(level: &Level, workers: Workers) -> Self {
        Self(workers.map(&level.instances, |mesh| hash(mesh)))
    }

    /// Hashes instances in the order of their ids. One that was removed counts as an empty mesh.
    pub fn of_instances<'a>(meshes: impl Iterator<Item = Option<&'a TriMesh>>) -> Self {
        Self(meshes.map(|mesh| hash(mesh.unwrap_or(&TriMesh::default()))).collect())
    }

    /// Returns a hash that is the same for levels in which each id names the same mesh.
    pub fn ordered(&self) -> u64 {
        let mut out = Writer::default();
        out.put(&self.0);
        out.digest()
    }

    /// Returns a hash that is the same for levels that have the same meshes under any ids, apart from empty ones.
    pub fn unordered(&self) -> u64 {
        let empty = hash(&TriMesh::default());
        self.0.iter().filter(|&&hash| hash != empty).fold(0, |sum, &hash| sum.wrapping_add(hash))
    }
}

fn hash(mesh: &TriMesh) -> u64 {
    let mut out = Writer::default();
    write_unnamed_tri_mesh(&mut out, mesh);
    out.digest()
}
