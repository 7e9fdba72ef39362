//! From a level's triangles to tiles.

mod bins;
mod chains;
mod columns;
mod creases;
mod diagnose;
mod erode;
mod fence;
mod grid;
mod heights;
mod metrics;
mod probe;
mod report;
mod segments;
mod sheets;
mod shells;
mod shore;
mod simplify;
mod soup;
mod specks;
mod tile;
mod topology;

use std::sync::Arc;

use crate::error::Error;
use crate::filter::Filter;
use crate::level::{Level, TriMesh};
use crate::mesh::{Content, Header, NavMesh, Tile, Version};
use crate::settings::BakeSettings;
use crate::work::{Progress, Workers};
use metrics::Metrics;
pub use report::BakeReport;
use report::{Stage, Stopwatch};
use tile::Baker;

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
        settings.validate()?;
        Workers::run(settings.threads, |workers| {
            let (mut watch, metrics) = (Stopwatch::start(), Metrics::new(settings));
            let tiles = bake_tiles(level, &metrics, progress, workers, &mut watch)?;
            let tiles = specks::drop_specks(tiles, settings.min_island_area, &metrics, workers)?;
            if tiles.iter().all(|tile| tile.len() == 0) {
                return Err(Error::NothingWalkable(diagnose::likely_cause(level, settings)));
            }
            let header = Header {
                origin: level.origin(),
                tile_size: metrics.tile_size,
                storey_gap: metrics.storey_gap,
                settings: Some(BakeSettings { threads: 0, ..settings.clone() }),
                areas: level.areas().clone(),
            };
            let mut mesh = Version::assemble(header, tiles.into_iter().map(Content::bare).collect(), workers);
            watch.charge(Stage::Linking);
            progress.check()?;
            mesh.add_layer(Filter::default(), workers);
            watch.charge(Stage::Hierarchy);
            progress.advance();
            Ok((Self(Arc::new(mesh)), watch.report()))
        })
    }
}

fn bake_tiles(
    level: &Level,
    metrics: &Metrics,
    progress: &Progress,
    workers: Workers,
    watch: &mut Stopwatch,
) -> Result<Vec<Arc<Tile>>, Error> {
    let meshes: Vec<&TriMesh> = level.instances.iter().map(|mesh| &**mesh).collect();
    let traits = topology::survey(&meshes, metrics.upright, workers);
    watch.charge(Stage::Solids);
    let bins = bins::bin(&meshes, &traits, metrics)?;
    watch.charge(Stage::Binning);
    progress.begin(bins.len() + 1);
    let baked = workers.map_with(&bins, Baker::default, |baker, (coord, sources)| {
        progress.check()?;
        let triangles = sources.iter().map(|&(mesh, triangle)| {
            let (mesh, triangle) = (mesh as usize, triangle as usize);
            (meshes[mesh].corners(triangle), meshes[mesh].area(triangle), traits[mesh][triangle])
        });
        let mut watch = Stopwatch::start();
        let tile = baker.bake(*coord, triangles, metrics, &mut watch)?;
        progress.advance();
        Ok::<_, Error>((Arc::new(tile), watch))
    });
    let mut tiles = Vec::with_capacity(baked.len());
    for result in baked {
        let (tile, tile_watch) = result?;
        watch.absorb(&tile_watch);
        tiles.extend((!tile.footing.surfaces.is_empty()).then_some(tile));
    }
    Ok(tiles)
}
