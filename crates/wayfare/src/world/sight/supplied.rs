//! Keeps a forest of the triangles that the game has supplied for tiles, with one body for each tile.

use std::sync::{Arc, Weak};

use crate::bake::MeshInstance;
use crate::error::Error;
use crate::level::TriMesh;
use crate::mesh::TileCoord;
use crate::sight::{Forest, SightBlocker};
use crate::world::around::SuppliedMeshes;

#[derive(Clone, Default)]
pub struct SuppliedForest {
    pub forest: Arc<Forest>,
    /// The tiles that the forest was made from, in order.
    tiles: Arc<[SuppliedTile]>,
}

struct SuppliedTile {
    coord: TileCoord,
    /// A weak reference tells whether the tile has been supplied again, without keeping its meshes alive.
    source: Weak<[Arc<MeshInstance>]>,
    body: Arc<TriMesh>,
}

impl SuppliedTile {
    fn is(&self, (coord, meshes): (TileCoord, &SuppliedMeshes)) -> bool {
        self.coord == coord && std::ptr::addr_eq(self.source.as_ptr(), Arc::as_ptr(meshes))
    }
}

impl SuppliedForest {
    /// Makes the forest hold exactly these tiles, which must be in order.
    pub fn update<'a>(
        &mut self,
        tiles: impl Iterator<Item = (TileCoord, &'a SuppliedMeshes)> + Clone,
    ) -> Result<(), Error> {
        let mut old = self.tiles.iter();
        if tiles.clone().all(|tile| old.next().is_some_and(|old| old.is(tile))) && old.next().is_none() {
            return Ok(());
        }
        let with_body = |tile @ (coord, meshes)| {
            let old = self.tiles.binary_search_by_key(&coord, |old| old.coord).map(|index| &self.tiles[index]);
            let body = old.ok().filter(|old| old.is(tile)).map_or_else(|| joined(meshes), |old| Ok(old.body.clone()));
            body.map(|body| SuppliedTile { coord, source: Arc::downgrade(meshes), body })
        };
        self.tiles = tiles.map(with_body).collect::<Result<_, _>>()?;
        let bodies = Vec::from_iter(self.tiles.iter().map(|tile| (SightBlocker::Tile(tile.coord), tile.body.clone())));
        self.forest = Arc::new(self.forest.updated(&bodies));
        Ok(())
    }
}

fn joined(meshes: &SuppliedMeshes) -> Result<Arc<TriMesh>, Error> {
    if let [only] = &meshes[..] {
        return Ok(only.shared_mesh());
    }
    let (mut vertices, mut triangles) = (Vec::new(), Vec::new());
    for mesh in meshes.iter().map(|instance| instance.mesh()) {
        let first = vertices.len() as u32;
        triangles.extend(mesh.triangles().iter().map(|triangle| triangle.map(|index| first + index)));
        vertices.extend_from_slice(mesh.vertices());
    }
    TriMesh::new(vertices, triangles).map(Arc::new)
}
