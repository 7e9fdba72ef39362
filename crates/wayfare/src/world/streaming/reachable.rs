//! Drops the ground that cannot be reached from a world's chosen points, and keeps it dropped through later edits.
//!
//! A flood runs over the regions of the base tiles, across tile borders and along links. Obstacles and doors are not
//! cut into those tiles, so they never stop it. A dropped region stays in its tile's `unfiltered` polygons, from where a
//! later flood can bring it back. After an edit the flood also starts from all ground that was kept before, so no edit
//! takes the ground from under an agent by cutting it off.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glam::{Vec2, Vec3};

use crate::bake::{BakeMetrics, without_small_islands};
use crate::error::Error;
use crate::math::geometry::{Rect, from_xz, to_xz};
use crate::mesh::{MeshData, MeshHeader, Tile, TileContent, TileCoord, TileTable, match_seams};
use crate::tasks::Workers;
use crate::world::items::Link;
use crate::world::meshes::{AgentMesh, BaseTile};

/// How far a chosen point may lie from the mesh, in metres. It is the default snap distance of a query.
pub const POINT_SNAP: f32 = 2.0;

/// A tile, and a region of it.
type RegionRef = (TileCoord, u32);

/// Says for each region of a tile whether it is kept from the start.
type KeptRegions<'a> = &'a dyn Fn(&Tile) -> Vec<bool>;

/// One way over a link.
#[derive(Clone, Copy)]
struct Crossing {
    ends: [Vec3; 2],
    /// How far from its ends it attaches to the mesh, in metres.
    reach: f32,
}

/// A tile that the flood has looked at.
struct FloodedTile {
    /// All of its ground but the small islands.
    tile: Arc<Tile>,
    /// Whether each region of `tile` is kept.
    is_kept: Vec<bool>,
}

/// A flood over the base tiles of one agent type.
pub struct ReachFlood<'a> {
    agent_mesh: &'a AgentMesh,
    unloaded: &'a TileTable<TileCoord>,
    was_kept: KeptRegions<'a>,
    /// The ways over links that may start in each tile.
    crossings: BTreeMap<TileCoord, Vec<Crossing>>,
    tiles: BTreeMap<TileCoord, FloodedTile>,
    /// The tiles from whose kept regions the flood has yet to spread.
    open: BTreeSet<TileCoord>,
    /// Small meshes to snap points to, by their first and last tile.
    meshes: BTreeMap<[TileCoord; 2], MeshData>,
}

impl<'a> ReachFlood<'a> {
    /// Prepares a flood along these links, whether they are enabled or not.
    pub fn new<'b>(
        agent_mesh: &'a AgentMesh,
        unloaded: &'a TileTable<TileCoord>,
        links: impl Iterator<Item = &'b Link>,
        was_kept: KeptRegions<'a>,
    ) -> Self {
        let mut crossings = BTreeMap::<_, Vec<_>>::new();
        for link in links {
            let reach = link.snap + agent_mesh.clearance().radius;
            let ways = link.lanes().flat_map(|[a, b]| [[a, b], [b, a]].into_iter().take(1 + usize::from(link.two_way)));
            for ends in ways {
                for coord in tiles_near(agent_mesh, ends[0], reach) {
                    crossings.entry(coord).or_default().push(Crossing { ends, reach });
                }
            }
        }
        let (tiles, open, meshes) = Default::default();
        Self { agent_mesh, unloaded, was_kept, crossings, tiles, open, meshes }
    }

    /// Has the flood spread from whatever is kept in these tiles.
    pub fn start_in(&mut self, coords: impl IntoIterator<Item = TileCoord>) {
        self.open.extend(coords);
    }

    /// Keeps the ground at a point, and says whether there is any.
    pub fn start_at(&mut self, point: Vec3) -> Result<bool, Error> {
        Ok(self.region_at(point, POINT_SNAP)?.map(|region| self.keep(region)).is_some())
    }

    /// Spreads until no more ground is reached.
    pub fn spread(&mut self) -> Result<(), Error> {
        while let Some(coord) = self.open.pop_first() {
            if self.tile(coord)?.is_some() {
                self.cross_borders(coord)?;
                self.cross_links(coord)?;
            }
        }
        Ok(())
    }

    /// Whether there is ground within `reach` of a point, and the nearest such ground is dropped.
    pub fn is_dropped(&mut self, point: Vec3, reach: f32) -> Result<bool, Error> {
        Ok(self.region_at(point, reach)?.is_some_and(|region| !self.is_kept(region)))
    }

    /// Returns the base tiles that change, each with only its kept regions.
    pub fn finish(self) -> Result<Vec<BaseTile>, Error> {
        let mut changed = Vec::new();
        for (coord, FloodedTile { mut tile, is_kept }) in self.tiles {
            if is_kept.contains(&false) {
                let kept = Vec::from_iter((0..tile.len()).filter(|&poly| is_kept[tile.regions[poly] as usize]));
                let (size, geometry) = (self.agent_mesh.mesh.tile_size(), tile.geometry.clone());
                tile = Arc::new(Tile::new(coord, size, tile.polygons.selected(&kept), geometry)?);
            }
            let base = self.agent_mesh.base(coord).filter(|base| base.tile.polygons != tile.polygons);
            changed.extend(base.map(|base| BaseTile { tile, ..base.clone() }));
        }
        Ok(changed)
    }

    /// Looks at a tile, and returns its ground without the small islands.
    fn tile(&mut self, coord: TileCoord) -> Result<Option<Arc<Tile>>, Error> {
        Ok(match self.tiles.entry(coord) {
            Entry::Occupied(entry) => Some(entry.get().tile.clone()),
            Entry::Vacant(entry) => large_islands(self.agent_mesh, coord, self.unloaded)?
                .map(|tile| entry.insert(FloodedTile { is_kept: (self.was_kept)(&tile), tile }).tile.clone()),
        })
    }

    fn is_kept(&self, (coord, region): RegionRef) -> bool {
        self.tiles[&coord].is_kept[region as usize]
    }

    fn keep(&mut self, (coord, region): RegionRef) {
        let flooded = self.tiles.get_mut(&coord).expect("a region comes from a tile that was looked at");
        if !std::mem::replace(&mut flooded.is_kept[region as usize], true) {
            self.open.insert(coord);
        }
    }

    fn cross_borders(&mut self, coord: TileCoord) -> Result<(), Error> {
        let (tile, gap) = (self.tiles[&coord].tile.clone(), self.agent_mesh.mesh.0.header.storey_gap);
        for side in 0..4 {
            let Some(beside) = self.tile(coord.beside(side))? else { continue };
            match_seams(tile.border(side), beside.border((side + 2) % 4), gap, |ours, theirs, _, _| {
                if self.is_kept((coord, tile.regions[ours.poly as usize])) {
                    self.keep((beside.coord, beside.regions[theirs.poly as usize]));
                }
            });
        }
        Ok(())
    }

    fn cross_links(&mut self, coord: TileCoord) -> Result<(), Error> {
        let mut waiting = Vec::new();
        for crossing @ Crossing { ends: [from, to], reach } in self.crossings.remove(&coord).unwrap_or_default() {
            match self.region_at(from, reach)? {
                Some(start) if self.is_kept(start) => self.region_at(to, reach)?.into_iter().for_each(|r| self.keep(r)),
                Some(_) => waiting.push(crossing),
                None => {}
            }
        }
        self.crossings.insert(coord, waiting);
        Ok(())
    }

    /// The region that a point snaps to, on its own side of walls, as if no ground were dropped.
    fn region_at(&mut self, point: Vec3, reach: f32) -> Result<Option<RegionRef>, Error> {
        let coords = Vec::from_iter(tiles_near(self.agent_mesh, point, reach));
        let key = [coords[0], coords[coords.len() - 1]];
        if !self.meshes.contains_key(&key) {
            let tiles = coords.into_iter().filter_map(|coord| self.tile(coord).transpose());
            let contents = tiles.map(|tile| tile.map(TileContent::bare)).collect::<Result<_, _>>()?;
            let header = MeshHeader::clone(&self.agent_mesh.mesh.0.header);
            self.meshes.insert(key, MeshData::assemble(header, contents, Workers::ONE));
        }
        let mesh = &self.meshes[&key];
        Ok(mesh.snap(point, reach, |_, _, _| true, |_| false).map(|found| {
            let tile = mesh.linked_tile(found.poly_ref.slot).tile();
            (tile.coord, tile.regions[found.poly_ref.index as usize])
        }))
    }
}

/// The tiles within `reach` of a point, in order. There is at least one.
pub fn tiles_near(agent_mesh: &AgentMesh, point: Vec3, reach: f32) -> impl Iterator<Item = TileCoord> + use<> {
    TileCoord::within(Rect::around([to_xz(point)]).grown(reach), agent_mesh.mesh.tile_size())
}

/// A base tile with its unreachable ground, but without its small islands.
pub fn large_islands(
    agent_mesh: &AgentMesh,
    coord: TileCoord,
    unloaded: &TileTable<TileCoord>,
) -> Result<Option<Arc<Tile>>, Error> {
    let Some(base) = agent_mesh.base(coord) else { return Ok(None) };
    let Some(settings) = agent_mesh.mesh.0.header.baked_settings() else { return Ok(Some(base.unfiltered.clone())) };
    if !base.has_dropped_ground() {
        return Ok(Some(base.tile.clone()));
    }
    let find = |coord| agent_mesh.base(coord).map(|base| &*base.unfiltered);
    let (is_unloaded, metrics) = (|coord| unloaded.at(coord).is_some(), BakeMetrics::new(settings));
    without_small_islands(&base.unfiltered, find, is_unloaded, settings.min_island_area, &metrics).map(Some)
}

/// Says for each region of a tile whether the middle of one of its polygons lies on one of the `others`, to within
/// `tolerance` metres of height.
pub fn regions_on(tile: &Tile, others: &[&Tile], tolerance: f32) -> Vec<bool> {
    let mut is_on = vec![false; tile.region_areas.len()];
    for (poly, &region) in tile.regions.iter().enumerate() {
        if !is_on[region as usize] {
            let at = tile.polygons.points_of(poly).sum::<Vec2>() / tile.polygons.corners_of(poly).len() as f32;
            let middle = from_xz(at, tile.height(poly, at));
            is_on[region as usize] = others.iter().any(|other| other.polygon_at(middle, tolerance).is_some());
        }
    }
    is_on
}
