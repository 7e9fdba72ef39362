//! Runs the stages of a bake over all tiles.

use std::sync::Arc;

use super::bounds::cut_to_bounds;
use super::diagnose::likely_cause;
use super::instance::{MeshInstance, instances_of};
use super::metrics::BakeMetrics;
use super::report::{BakeReport, BakeStage, Stopwatch};
use super::resize::drop_resize_data;
use super::small_islands::drop_small_islands;
use super::tile::TileBaker;
use super::tiled_level::{TileInput, TiledLevel};
use crate::error::Error;
use crate::level::Level;
use crate::mesh::bake_settings::{BakeSettings, resolve_agents};
use crate::mesh::filter::Filter;
use crate::mesh::{MeshData, MeshHeader, NavMesh, Tile, TileContent, TileCoord};
use crate::tasks::{Progress, Workers};

impl NavMesh {
    /// Bakes the ground that an agent can walk on.
    ///
    /// ```
    /// use wayfare::{Affine3A, BakeSettings, Level, NavMesh, TriMesh};
    ///
    /// let mut level = Level::new();
    /// level.add(&TriMesh::cuboid([11.0, 1.0, 11.0])?, Affine3A::IDENTITY)?;
    /// let mesh = NavMesh::bake(&level, &BakeSettings::for_agent(0.5, 2.0))?;
    /// assert_eq!(mesh.walkable_area(), 100.0);
    /// # Ok::<(), wayfare::Error>(())
    /// ```
    pub fn bake(level: &Level, settings: &BakeSettings) -> Result<Self, Error> {
        Ok(Self::bake_with(level, settings, &Progress::new())?.0)
    }

    /// As [`bake`](Self::bake), with progress, cancellation and the time of each stage.
    pub fn bake_with(level: &Level, settings: &BakeSettings, progress: &Progress) -> Result<(Self, BakeReport), Error> {
        let mut baked = bake_level(level, std::slice::from_ref(settings), progress)?;
        Ok((baked.meshes.swap_remove(0).0, baked.report))
    }
}

/// A mesh, and the original form of each tile from which small islands were dropped.
pub type AssembledMesh = (NavMesh, Vec<Arc<Tile>>);

pub struct BakedLevel {
    /// The mesh of each agent.
    pub meshes: Vec<AssembledMesh>,
    pub source: TiledLevel,
    pub report: BakeReport,
}

/// Baked tiles, each `None` where there is no ground.
type OptionalTiles = Vec<Option<Arc<Tile>>>;

/// Bakes a mesh for each agent. Solids and binning are done once for all of them.
pub fn bake_level(level: &Level, agents: &[BakeSettings], progress: &Progress) -> Result<BakedLevel, Error> {
    let agents = &resolve_agents(agents)?;
    let workers = Workers::new(agents[0].threads);
    let (mut watch, metrics) = (Stopwatch::start(), agents.iter().map(BakeMetrics::new).collect::<Vec<_>>());
    let instances = instances_of(level, workers);
    watch.charge(BakeStage::Solids);
    let source = bin_instances(instances, metrics)?;
    let coords = source.tiles();
    watch.charge(BakeStage::Binning);
    progress.begin(coords.len() + agents.len());
    let tiles = bake_tiles(&source, &coords, progress, workers, &mut watch)?;
    let mut meshes = Vec::new();
    for (tiles, settings) in tiles.into_iter().zip(agents) {
        progress.check()?;
        let mesh = assemble(mesh_header(level, settings), tiles, workers, &mut watch)?;
        meshes.push(mesh.ok_or_else(|| Error::NothingWalkable(likely_cause(level, settings)))?);
        progress.advance();
    }
    Ok(BakedLevel { meshes, source, report: watch.report() })
}

/// Bakes these tiles, and returns for each agent those that have ground. Small islands are not yet dropped.
pub(super) fn bake_tiles(
    source: &TiledLevel,
    coords: &[TileCoord],
    progress: &Progress,
    workers: Workers,
    watch: &mut Stopwatch,
) -> Result<Vec<Vec<Arc<Tile>>>, Error> {
    let bake = |baker: &mut TileBaker, &coord: &TileCoord| {
        bake_for_agents(baker, &source.tile_input(coord), &source.agents, progress)
    };
    let results = workers.map_with(coords, TileBaker::default, bake).into_iter().collect::<Result<Vec<_>, _>>()?;
    results.iter().for_each(|(_, timed)| watch.absorb(timed));
    let of_agent = |agent: usize| results.iter().filter_map(|(tiles, _)| tiles[agent].clone()).collect();
    Ok((0..source.agents.len()).map(of_agent).collect())
}

pub(super) fn bin_instances(instances: Vec<Arc<MeshInstance>>, agents: Vec<BakeMetrics>) -> Result<TiledLevel, Error> {
    let mut source = TiledLevel::new(agents);
    instances.into_iter().enumerate().try_for_each(|(number, instance)| source.set(number, Some(instance), |_| {}))?;
    Ok(source)
}

/// Makes a level ready for baking, and bakes nothing.
pub fn read_level(level: &Level, agents: Vec<BakeMetrics>, workers: Workers) -> Result<TiledLevel, Error> {
    bin_instances(instances_of(level, workers), agents)
}

/// Bakes one tile once for each agent.
fn bake_for_agents(
    baker: &mut TileBaker,
    input: &TileInput,
    agents: &[BakeMetrics],
    progress: &Progress,
) -> Result<(OptionalTiles, Stopwatch), Error> {
    progress.check()?;
    let (mut watch, mut tiles) = (Stopwatch::start(), Vec::with_capacity(agents.len()));
    for metrics in agents {
        let tile =
            input.has_floor(metrics).then(|| baker.bake(input.coord, input.triangles(metrics), metrics, &mut watch));
        tiles.push(finished(tile.transpose()?, metrics)?);
    }
    progress.advance();
    Ok((tiles, watch))
}

/// Cuts a tile to the bounds and leaves out what it need not keep, or discards it if it has no ground.
fn finished(tile: Option<Tile>, metrics: &BakeMetrics) -> Result<Option<Arc<Tile>>, Error> {
    let tile = tile.filter(|tile| !tile.geometry.surfaces.is_empty());
    let mut tile = tile.map(|tile| cut_to_bounds(tile, metrics)).transpose()?;
    tile.iter_mut().filter(|_| metrics.is_radius_fixed).for_each(drop_resize_data);
    Ok(tile.map(Arc::new))
}

pub fn mesh_header(level: &Level, settings: &BakeSettings) -> MeshHeader {
    let BakeMetrics { tile_size, storey_gap, .. } = BakeMetrics::new(settings);
    let (baked_radius, settings) = (settings.radius, Some(BakeSettings { threads: 0, ..settings.clone() }));
    MeshHeader { origin: level.origin(), tile_size, storey_gap, settings, baked_radius, areas: level.areas().clone() }
}

/// Drops small islands from sorted tiles, and joins the tiles into a mesh; `None` if nothing is walkable.
pub(super) fn assemble(
    header: MeshHeader,
    whole: Vec<Arc<Tile>>,
    workers: Workers,
    watch: &mut Stopwatch,
) -> Result<Option<AssembledMesh>, Error> {
    let Some(settings) = &header.settings else { return Ok(None) };
    let tiles = drop_small_islands(whole.clone(), settings.min_island_area, &BakeMetrics::new(settings), workers)?;
    if tiles.iter().all(|tile| tile.len() == 0) {
        return Ok(None);
    }
    let originals =
        whole.into_iter().zip(&tiles).filter(|(whole, tile)| !Arc::ptr_eq(whole, tile)).map(|pair| pair.0).collect();
    let mut mesh = MeshData::assemble(header, tiles.into_iter().map(TileContent::bare).collect(), workers);
    watch.charge(BakeStage::Linking);
    mesh.add_landmarks(Filter::default(), workers);
    watch.charge(BakeStage::Hierarchy);
    Ok(Some((NavMesh(Arc::new(mesh)), originals)))
}

/// For each agent, a tile for each input. Small islands are not yet dropped.
pub fn bake_tile_inputs(
    inputs: &[TileInput],
    agents: &[BakeMetrics],
    progress: &Progress,
    workers: Workers,
) -> Result<Vec<OptionalTiles>, Error> {
    // Most publishes bake nothing, and a baker is large even while it is empty.
    if inputs.is_empty() {
        return Ok(vec![Vec::new(); agents.len()]);
    }
    let results =
        workers.map_with(inputs, TileBaker::default, |baker, input| bake_for_agents(baker, input, agents, progress));
    let results = results.into_iter().collect::<Result<Vec<_>, _>>()?;
    Ok((0..agents.len()).map(|agent| results.iter().map(|(tiles, _)| tiles[agent].clone()).collect()).collect())
}

/// Bakes tiles again for another radius, from what they and their neighbours keep. Small islands are not yet dropped.
pub fn resize_tiles<'a>(
    coords: &[TileCoord],
    find: impl Fn(TileCoord) -> Option<&'a Tile> + Sync,
    metrics: &BakeMetrics,
    progress: &Progress,
    workers: Workers,
) -> Result<OptionalTiles, Error> {
    let tiles = workers.map_with(coords, TileBaker::default, |baker, &coord| {
        progress.check()?;
        let around: Vec<&Tile> = coord.around().filter_map(&find).collect();
        finished(find(coord).map(|tile| baker.resize(tile, &around, metrics)).transpose()?, metrics)
    });
    tiles.into_iter().collect()
}
