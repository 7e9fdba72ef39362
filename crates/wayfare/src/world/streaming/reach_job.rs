//! The stage of a publish that keeps unreachable ground dropped, and brings back what an edit has joined to the rest.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glam::Vec3;

use super::level_geometry::LevelGeometry;
use super::reachable::{ReachFlood, regions_on, tiles_near};
use crate::error::Error;
use crate::mesh::{Tile, TileCoord, TileTable};
use crate::world::agent_type::AgentType;
use crate::world::edits::EditBatch;
use crate::world::items::{ItemStore, Link};
use crate::world::meshes::{AgentMesh, BaseTile, PublishedMeshes, TileData};

/// New ground is the same as old ground if it is this near to it in height, in metres. That is the mesh's own error.
const SAME_HEIGHT: f32 = 0.1;

/// The floods that one batch needs, with a copy of all that they read.
pub struct ReachJob {
    points: Vec<Vec3>,
    /// Every link, with whether the batch edited it.
    links: Vec<(Arc<Link>, bool)>,
    /// The tiles to load, or with `None` to unload.
    streamed_tiles: BTreeMap<TileCoord, Option<TileData>>,
}

impl ReachJob {
    /// Returns `None` if the world keeps all of its ground, or if the batch can neither make ground nor join any.
    pub fn plan(
        batch: &EditBatch,
        geometry: &LevelGeometry,
        items: &ItemStore,
        published: &PublishedMeshes,
    ) -> Option<Self> {
        let may_join = |link: Arc<Link>| {
            published.agent_meshes().iter().any(|agent_mesh| {
                let mut bases = tiles_of(&link, agent_mesh).filter_map(|coord| agent_mesh.base(coord));
                bases.any(BaseTile::has_dropped_ground)
            })
        };
        let is_needed = !geometry.keep_from.is_empty()
            && (!batch.rebake_tiles.is_empty()
                || !batch.new_agent_meshes.is_empty()
                || batch.streamed_tiles.values().any(Option::is_some)
                || batch.edited_links.iter().filter_map(|&id| items.shared_link(id)).any(may_join));
        let links =
            items.links().filter_map(|(id, _)| Some((items.shared_link(id.0)?, batch.edited_links.contains(&id.0))));
        is_needed.then(|| Self {
            points: geometry.keep_from.clone(),
            links: links.collect(),
            streamed_tiles: batch.streamed_tiles.clone(),
        })
    }

    /// The tiles in which the job can bring ground back, besides those that the batch loads or bakes.
    pub fn affected_tiles(published: &PublishedMeshes) -> impl Iterator<Item = TileCoord> {
        let bases = published.agent_meshes().iter().flat_map(|agent_mesh| agent_mesh.bases.iter());
        bases.filter(|(_, base)| base.has_dropped_ground()).map(|(_, base)| base.tile.coord)
    }

    /// Filters each type's base tiles, of which those in `changed` differ from the ones in `before`. The tiles that this
    /// changes are added to `changed`.
    pub fn run(
        &self,
        agent_meshes: &mut [AgentMesh],
        before: &[AgentMesh],
        unloaded: &TileTable<TileCoord>,
        changed: &mut [BTreeSet<TileCoord>],
    ) -> Result<(), Error> {
        for (index, changed) in changed.iter_mut().enumerate() {
            let was_kept = |tile: &Tile| {
                let known = self.known_tiles(tile.coord, index, agent_meshes, before);
                if known.is_empty() { regions_beside(tile, unloaded) } else { regions_on(tile, &known, SAME_HEIGHT) }
            };
            for base in self.flood(&agent_meshes[index], AgentType(index as u8), unloaded, changed, &was_kept)? {
                changed.insert(base.tile.coord);
                agent_meshes[index].bases.put(base.tile.coord, Some(base));
            }
        }
        Ok(())
    }

    fn flood(
        &self,
        agent_mesh: &AgentMesh,
        agent: AgentType,
        unloaded: &TileTable<TileCoord>,
        changed: &BTreeSet<TileCoord>,
        was_kept: &dyn Fn(&Tile) -> Vec<bool>,
    ) -> Result<Vec<BaseTile>, Error> {
        let links = || self.links.iter().filter(|(link, _)| link.agent_types.contains(agent));
        let mut flood = ReachFlood::new(agent_mesh, unloaded, links().map(|(link, _)| &**link), was_kept);
        flood.start_in(changed.iter().flat_map(|coord| coord.around()));
        for (link, is_edited) in links() {
            if *is_edited || tiles_of(link, agent_mesh).any(|coord| changed.contains(&coord)) {
                flood.start_in(tiles_of(link, agent_mesh));
            }
        }
        self.points.iter().try_for_each(|&point| flood.start_at(point).map(drop))?;
        flood.spread()?;
        flood.finish()
    }

    /// The tiles that show which ground was kept at a place: the one that is loaded there or else the one that was
    /// there before, and for a resized type that of its parent.
    fn known_tiles<'a>(
        &'a self,
        coord: TileCoord,
        index: usize,
        agent_meshes: &'a [AgentMesh],
        before: &'a [AgentMesh],
    ) -> Vec<&'a Tile> {
        let parent = agent_meshes[index].parent;
        let baked_index = agent_meshes[..index].iter().filter(|other| other.parent.is_none()).count();
        let own = match self.streamed_tiles.get(&coord) {
            Some(Some(data)) if parent.is_none() => data.bases[baked_index].1.as_ref().or(before[index].base(coord)),
            _ => before[index].base(coord),
        };
        own.into_iter()
            .chain(parent.and_then(|parent| agent_meshes[parent].base(coord)))
            .map(|base| &*base.tile)
            .collect()
    }
}

/// The tiles in which the ends of a link may attach.
fn tiles_of<'a>(link: &Link, agent_mesh: &'a AgentMesh) -> impl Iterator<Item = TileCoord> + use<'a> {
    let reach = link.snap + link.width / 2.0 + agent_mesh.clearance().radius;
    [link.from, link.to].into_iter().flat_map(move |end| tiles_near(agent_mesh, end, reach))
}

/// Says for each region whether it leads into an unloaded tile, through which it may be reached for all that is known.
fn regions_beside(tile: &Tile, unloaded: &TileTable<TileCoord>) -> Vec<bool> {
    let mut is_beside = vec![false; tile.region_areas.len()];
    for seam in tile.seams.iter().filter(|seam| unloaded.at(tile.coord.beside(seam.side)).is_some()) {
        is_beside[tile.regions[seam.poly as usize] as usize] = true;
    }
    is_beside
}
