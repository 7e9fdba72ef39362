//! One agent type's mesh, with what is needed to cut its tiles again after an edit.

use std::sync::Arc;

use crate::carve::{Clearance, Cutter, DoorSet, Effect};
use crate::mesh::{LockSet, NavMesh, Tile, TileCoord, TileTable};

/// A tile as it was baked, before any item was cut into it.
#[derive(Clone, Debug)]
pub struct BaseTile {
    pub tile: Arc<Tile>,
    /// The tile before its small and its unreachable islands were removed. A later edit can bring those back.
    pub unfiltered: Arc<Tile>,
    /// The locks of the doors that were in the mesh before the world got it.
    pub locks: Vec<LockSet>,
}

impl BaseTile {
    pub fn new(tile: Arc<Tile>) -> Self {
        Self { unfiltered: tile.clone(), tile, locks: Vec::new() }
    }

    pub fn has_dropped_ground(&self) -> bool {
        self.tile.len() != self.unfiltered.len()
    }
}

/// The result of the last cut of a tile, from which a later cut may continue.
#[derive(Clone, Debug)]
pub struct CachedCut {
    pub base: Arc<Tile>,
    /// The cutters that turned `base` into `tile`, in order.
    pub cutters: Vec<Cutter>,
    pub tile: Arc<Tile>,
    /// The doors behind each of the tile's door numbers.
    pub door_sets: Vec<DoorSet>,
}

impl CachedCut {
    /// Starts from a tile that nothing has been cut into.
    pub fn new(base: &BaseTile) -> Self {
        let door_sets = base.locks.iter().map(|&locks| DoorSet { locks, doors: Vec::new() }).collect();
        Self { base: base.tile.clone(), cutters: Vec::new(), tile: base.tile.clone(), door_sets }
    }

    /// Whether cutting `base` with `cutters` begins with this cut, and adds no area volume to it.
    pub fn is_prefix_of(&self, base: &BaseTile, cutters: &[Cutter]) -> bool {
        let Some((done, new)) = cutters.split_at_checked(self.cutters.len()) else { return false };
        Arc::ptr_eq(&self.base, &base.tile)
            && done.iter().zip(&self.cutters).all(|(a, b)| a.is_same(b))
            && new.iter().all(|cutter| !matches!(cutter.effect, Effect::Paint(_)))
    }
}

/// All that a world holds for one agent type.
#[derive(Clone)]
pub struct AgentMesh {
    pub mesh: NavMesh,
    pub bases: TileTable<BaseTile>,
    /// This cache only saves work: a tile that is missing here is cut again from its base, with the same result.
    pub cuts: TileTable<CachedCut>,
    /// The index of the type whose tiles are resized to make this one's; `None` if it was baked from the level.
    pub parent: Option<usize>,
}

impl AgentMesh {
    /// Takes the mesh's tiles as its base tiles, so whatever is cut into them already stays for good.
    pub fn new(mesh: NavMesh) -> Self {
        let mut bases = TileTable::default();
        let contents = || mesh.0.linked_tiles.iter().map(|(_, linked)| &linked.content);
        bases.reserve(contents().map(|content| content.tile.coord));
        for content in contents() {
            let base = BaseTile { locks: content.locks.clone(), ..BaseTile::new(content.tile.clone()) };
            bases.put(content.tile.coord, Some(base));
        }
        Self { mesh, bases, cuts: TileTable::default(), parent: None }
    }

    pub fn base(&self, coord: TileCoord) -> Option<&BaseTile> {
        self.bases.at(coord).map(|(_, base)| base)
    }

    /// The coordinates of its base tiles, in the order of their slots.
    pub fn coords(&self) -> impl Iterator<Item = TileCoord> {
        self.bases.iter().map(|(_, base)| base.tile.coord)
    }

    /// The room that its agents need. On a mesh without an agent, obstacles are not grown, and block within a storey.
    pub fn clearance(&self) -> Clearance {
        let header = &self.mesh.0.header;
        let without_agent = Clearance { radius: 0.0, height: header.storey_gap };
        header.settings.as_ref().map_or(without_agent, |agent| Clearance { radius: agent.radius, height: agent.height })
    }
}

/// Whether the parent of each resized type comes before it, and was itself baked from the level.
pub fn have_baked_parents<'a>(agent_meshes: impl IntoIterator<Item = &'a AgentMesh>) -> bool {
    let parents = Vec::from_iter(agent_meshes.into_iter().map(|agent_mesh| agent_mesh.parent));
    parents.iter().enumerate().all(|(k, parent)| parent.is_none_or(|parent| parent < k && parents[parent].is_none()))
}
