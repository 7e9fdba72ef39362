//! What a world holds for one agent type.

use std::sync::Arc;

use crate::carve::{Clearance, Cutter, Effect, Gate};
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

/// A tile as it was last cut.
#[derive(Clone, Debug)]
pub struct Cut {
    pub base: Arc<Tile>,
    pub cutters: Vec<Cutter>,
    pub tile: Arc<Tile>,
    /// The doors behind each of the tile's door numbers.
    pub gates: Vec<Gate>,
}

impl Cut {
    /// A tile that nothing has been cut into.
    pub fn new(base: &Base) -> Self {
        let gates = base.locks.iter().map(|&lock| Gate { lock, doors: Vec::new() }).collect();
        Self { base: base.tile.clone(), cutters: Vec::new(), tile: base.tile.clone(), gates }
    }

    /// Whether cutting this base with these cutters can go on from here.
    pub fn leads_to(&self, base: &Base, cutters: &[Cutter]) -> bool {
        let Some((done, new)) = cutters.split_at_checked(self.cutters.len()) else { return false };
        Arc::ptr_eq(&self.base, &base.tile)
            && done.iter().zip(&self.cutters).all(|(a, b)| a.is_same(b))
            && new.iter().all(|cutter| !matches!(cutter.effect, Effect::Paint(_)))
    }
}

#[derive(Clone)]
pub struct AgentMesh {
    pub mesh: NavMesh,
    pub bases: Table<Base>,
    /// It only saves work: where it is missing, the tile is cut again from its base, with the same result.
    pub cuts: Table<Cut>,
    /// The type whose tiles this one's are made from, if it was not baked from the level itself.
    pub parent: Option<usize>,
}

impl AgentMesh {
    /// Whatever is cut into the mesh already becomes part of its base.
    pub fn new(mesh: NavMesh) -> Self {
        let mut bases = Table::default();
        let contents = || mesh.0.linked_tiles.iter().map(|(_, linked_tile)| &linked_tile.content);
        bases.reserve(contents().map(|content| content.tile.coord));
        contents()
            .for_each(|c| bases.put(c.tile.coord, Some(Base { locks: c.locks.clone(), ..Base::new(c.tile.clone()) })));
        Self { mesh, bases, cuts: Table::default(), parent: None }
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
