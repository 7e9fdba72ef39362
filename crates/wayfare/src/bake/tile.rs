//! Bakes one tile from the triangles near it, by running the stages in order.

use std::sync::Arc;

use glam::Vec2;

use super::detail_surface::SurfaceBuilder;
use super::erosion::Eroder;
use super::flat_tile::flat_tile;
use super::heightfield::{Heightfield, InputTriangle};
use super::layers::{GroundRegions, LayerBuilder};
use super::metrics::{BakeMetrics, SLACK};
use super::outlines::Outlines;
use super::polygons::{LayerGround, PolygonBuilder};
use super::report::{BakeStage, Stopwatch};
use super::resize::{recover_barriers, recover_nodes, recover_outlines};
use crate::error::Error;
use crate::level::area::Area;
use crate::math::buckets::BucketLists;
use crate::math::geometry::{Rect, from_xz, to_xz};
use crate::mesh::{Barrier, Marking, Tile, TileCoord, TileGeometry};

/// The memory that one thread reuses from tile to tile.
#[derive(Default)]
pub struct TileBaker {
    field: Heightfield,
    regions: GroundRegions,
    outlines: Outlines,
    /// The outlines of each region.
    by_region: BucketLists<u32>,
    layers: LayerBuilder,
    eroder: Eroder,
    heights: SurfaceBuilder,
    polygon_builder: PolygonBuilder,
}

impl TileBaker {
    pub fn bake(
        &mut self,
        coord: TileCoord,
        triangles: impl Iterator<Item = InputTriangle>,
        metrics: &BakeMetrics,
        watch: &mut Stopwatch,
    ) -> Result<Tile, Error> {
        let origin = coord.rect(metrics.tile_size).min;
        self.field.soup.fill(triangles, origin, metrics);
        let occluders = self.field.soup.occluders(origin);
        self.field.soup.cover_unwalkable(metrics);
        if let Some((polygons, surface)) = flat_tile(&self.field.soup, origin, metrics) {
            let geometry = TileGeometry { surfaces: vec![surface], occluders, ..TileGeometry::default() };
            return Tile::new(coord, metrics.tile_size, polygons, Arc::new(geometry));
        }
        self.field.sample(metrics);
        let gratings = self.field.find_gratings(metrics);
        if !gratings.is_empty() {
            self.field.sample_with(gratings, metrics);
        }
        self.find_outlines(metrics, watch);
        if !self.outlines.pits.is_empty() {
            // A column that falls through a pit has no node, so the pit gets a floor and the tile is sampled again.
            self.field.sample_with(self.outlines.pits.drain(..), metrics);
            self.find_outlines(metrics, watch);
        }
        let marked = self.field.soup.faces.iter().filter(|face| face.is_floor() && face.area != Area::GROUND);
        self.polygon_builder.markings.clear();
        self.polygon_builder
            .markings
            .extend(marked.flat_map(|face| face.triangles().map(|corners| Marking { corners, area: face.area })));
        self.polygon_builder.markings.sort_by_key(|marking| marking.area);
        let barriers = self.barriers_in_tile(origin, metrics);
        watch.charge(BakeStage::Barriers);
        self.finish(coord, TileGeometry { barriers, occluders, ..TileGeometry::default() }, metrics, watch)
    }

    fn find_outlines(&mut self, metrics: &BakeMetrics, watch: &mut Stopwatch) {
        self.regions.fill(&self.field, metrics);
        watch.charge(BakeStage::Sampling);
        let regions = &self.regions;
        self.outlines.fill(&self.field, |node| regions.is_wanted[regions.of_node(node) as usize], metrics);
        watch.charge(BakeStage::Barriers);
    }

    /// Bakes a tile again for another radius. `around` has the tile and its neighbours.
    pub fn resize(&mut self, tile: &Tile, around: &[&Tile], metrics: &BakeMetrics) -> Result<Tile, Error> {
        let origin = tile.coord.rect(metrics.tile_size).min;
        // Its columns stay where they are, whichever release has baked it.
        let spacing = tile.geometry.surfaces.iter().find_map(|surface| Some(surface.samples.as_ref()?.spacing));
        let metrics = &metrics.with_cell(spacing.unwrap_or(metrics.cell));
        let barriers = recover_barriers(around, origin);
        recover_nodes(&mut self.field, around, &barriers, origin, metrics);
        self.regions.fill(&self.field, metrics);
        recover_outlines(&mut self.outlines, &self.field, &self.regions, &barriers, metrics);
        self.polygon_builder.markings = moved(&tile.geometry.markings, -origin);
        let (barriers, occluders) = (tile.geometry.barriers.clone(), tile.geometry.occluders.clone());
        self.finish(
            tile.coord,
            TileGeometry { barriers, occluders, ..TileGeometry::default() },
            metrics,
            &mut Stopwatch::start(),
        )
    }

    /// The stages that depend on the radius. They add the surfaces and the markings to `geometry`.
    fn finish(
        &mut self,
        coord: TileCoord,
        geometry: TileGeometry,
        metrics: &BakeMetrics,
        watch: &mut Stopwatch,
    ) -> Result<Tile, Error> {
        let origin = coord.rect(metrics.tile_size).min;
        let region_of = |outline: usize| self.regions.of_node(self.outlines.get(outline)[0].node as usize);
        self.by_region.fill_with_positions(
            self.regions.is_wanted.len(),
            &Vec::from_iter((0..self.outlines.len()).map(region_of)),
        );
        self.layers.start_tile(metrics);
        for region in 0..self.regions.is_wanted.len() {
            if self.regions.is_wanted[region] {
                self.add_region(region, origin, metrics, watch);
            }
        }
        let (mut polygons, surfaces) =
            (std::mem::take(&mut self.polygon_builder.polygons), std::mem::take(&mut self.polygon_builder.surfaces));
        let rect = coord.rect(metrics.tile_size);
        debug_assert!(polygons.corners.iter().all(|corner| rect.contains(corner.at)), "polygons lie within their tile");
        polygons.join_seams(&surfaces, metrics.storey_gap);
        let mut geometry =
            TileGeometry { surfaces, markings: moved(&self.polygon_builder.markings, origin), ..geometry };
        geometry.shrink_to_fit();
        let tile = Tile::new(coord, metrics.tile_size, polygons, Arc::new(geometry));
        watch.charge(BakeStage::Polygons);
        tile
    }

    fn add_region(&mut self, region: usize, origin: Vec2, metrics: &BakeMetrics, watch: &mut Stopwatch) {
        let Self { field, regions, outlines, by_region, layers, eroder, heights, polygon_builder } = self;
        layers.visit(field, regions, region, metrics, |layer| {
            let Some(bounds) = layer.bounds else { return };
            eroder.barriers.clear();
            for &outline in by_region.get(region) {
                let is_wanted = |node| layer.is_whole || layer.has(&field.nodes, node);
                outlines.visit(outline as usize, is_wanted, |barrier| {
                    eroder.barriers.push([to_xz(barrier.ends[0]), to_xz(barrier.ends[1])])
                });
            }
            let shapes = eroder.erode(layer, layer.is_whole && outlines.are_traced, &field.nodes, metrics);
            watch.charge(BakeStage::Erosion);
            let surface = heights.surface(layer, bounds, field, origin, metrics);
            polygon_builder.add(shapes, surface, LayerGround { layer, field }, origin, metrics);
            watch.charge(BakeStage::Polygons);
        });
    }

    /// The segments of the outlines that are within the tile, moved into the world.
    fn barriers_in_tile(&self, origin: Vec2, metrics: &BakeMetrics) -> Vec<Barrier> {
        // The tile in which a barrier's ground lies keeps it, although the barrier may be in the next.
        let rect = Rect { min: Vec2::ZERO, max: Vec2::splat(metrics.tile_size) }
            .grown(metrics.cell / 2.0 + metrics.padding + SLACK);
        let mut barriers = Vec::new();
        for outline in 0..self.outlines.len() {
            self.outlines.visit(
                outline,
                |_| true,
                |Barrier { ends: [a, b], solid }| {
                    let place =
                        |fraction: f32| if fraction == 1.0 { b } else { a + (b - a) * fraction } + from_xz(origin, 0.0);
                    barriers.extend(
                        rect.clip_segment(to_xz(a), to_xz(b)).map(|span| Barrier { ends: span.map(place), solid }),
                    );
                },
            );
        }
        barriers
    }
}

fn moved(markings: &[Marking], by: Vec2) -> Vec<Marking> {
    markings
        .iter()
        .map(|marking| Marking { corners: marking.corners.map(|corner| corner + from_xz(by, 0.0)), ..*marking })
        .collect()
}
