//! What a world holds for one agent type.

use std::sync::Arc;

use crate::carve::{Clearance, Gate};
use crate::mesh::{Header, NavMesh, Table, Tile, TileCoord};

/// A tile as it was baked, before anything was cut into it.
#[derive(Clone, Debug)]
pub struct Base {
    pub tile: Arc<Tile>,
    /// The same with its specks, which may stop being specks when a neighbour changes.
    pub whole: Arc<Tile>,
    /// The locks of doors that came with the mesh.
    pub locks: Vec<u8>,
}

impl Base {
    pub fn new(tile: Arc<Tile>) -> Self {
        Self { whole: tile.clone(), tile, locks: Vec::new() }
    }
}

#[derive(Clone)]
pub struct Kind {
    pub mesh: NavMesh,
    pub bases: Table<Base>,
    /// For each cut tile: the doors behind each of its door numbers. Where it is missing, the tile is cut again.
    pub gates: Table<Vec<Gate>>,
    /// The type whose tiles this one's are made from, if it was not baked from the level itself.
    pub parent: Option<usize>,
}

impl Kind {
    /// Whatever is cut into the mesh already becomes part of its base.
    pub fn new(mesh: NavMesh) -> Self {
        let mut bases = Table::default();
        let contents = || mesh.0.sectors.iter().map(|(_, sector)| &sector.content);
        bases.reserve(contents().map(|content| content.tile.coord));
        contents()
            .for_each(|c| bases.put(c.tile.coord, Some(Base { locks: c.locks.clone(), ..Base::new(c.tile.clone()) })));
        Self { mesh, bases, gates: Table::default(), parent: None }
    }

    pub fn base(&self, coord: TileCoord) -> Option<&Base> {
        self.bases.at(coord).map(|(_, base)| base)
    }

    /// On a mesh without an agent, obstacles are not grown, and block within a storey.
    pub fn clearance(&self) -> Clearance {
        let header = &self.mesh.0.header;
        let of_polygons = Clearance { radius: 0.0, height: header.storey_gap };
        header.settings.as_ref().map_or(of_polygons, |agent| Clearance { radius: agent.radius, height: agent.height })
    }
}

/// One tile of a world as it was baked, for all of its agent types: what streaming loads.
/// Obstacles, areas, doors and links belong to the world, and apply to a tile whenever it is loaded.
#[derive(Clone, Debug)]
pub struct TileData {
    pub(crate) coord: TileCoord,
    /// For each type that was baked from the level.
    pub(crate) bases: Vec<(Arc<Header>, Option<Base>)>,
}

impl TileData {
    /// Where it belongs.
    pub fn coord(&self) -> TileCoord {
        self.coord
    }
}
