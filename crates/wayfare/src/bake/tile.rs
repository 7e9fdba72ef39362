//! Bakes one tile from the triangles near it.

use std::sync::Arc;

use glam::{Vec2, Vec3};

use super::columns::Columns;
use super::creases::Creases;
use super::erode::Eroder;
use super::grid::Seen;
use super::heights::Heights;
use super::metrics::{CRACK, Metrics};
use super::open::open_ground;
use super::probe::Probe;
use super::report::{Stage, Stopwatch};
use super::resize::{recover_barriers, recover_spots};
use super::sheets::Sheets;
use super::soup::Soup;
use super::topology::Traits;
use super::vicinity::Vicinity;
use crate::area::Area;
use crate::error::Error;
use crate::geometry::{Rect, lift, plan};
use crate::mesh::{Barrier, Footing, Marking, Polygons, Tile, TileCoord};

/// The memory that one thread reuses from tile to tile.
#[derive(Default)]
pub struct Baker {
    soup: Soup,
    seen: Seen,
    creases: Creases,
    probe: Probe,
    barriers: Vec<Barrier>,
    markings: Vec<Marking>,
    columns: Columns,
    sheets: Sheets,
    heights: Heights,
    eroder: Eroder,
    vicinity: Vicinity,
}

impl Baker {
    pub fn bake(
        &mut self,
        coord: TileCoord,
        triangles: impl Iterator<Item = ([Vec3; 3], Area, Traits)>,
        metrics: &Metrics,
        watch: &mut Stopwatch,
    ) -> Result<Tile, Error> {
        let origin = coord.rect(metrics.tile_size).min;
        let local = |corners: [Vec3; 3]| corners.map(|corner| corner - lift(origin, 0.0));
        self.soup.fill(triangles.map(|(corners, area, traits)| (local(corners), area, traits)), metrics);
        watch.charge(Stage::Barriers);
        if let Some((polygons, surface)) = open_ground(&self.soup, origin, metrics) {
            let footing = Footing { surfaces: vec![surface], ..Footing::default() };
            return Tile::new(coord, metrics.tile_size, polygons, Arc::new(footing));
        }
        self.columns.fill(&self.soup, metrics);
        watch.charge(Stage::Sampling);
        self.find_barriers(metrics);
        watch.charge(Stage::Barriers);
        let marked = self.soup.triangles.iter().filter(|t| t.is_floor() && t.area != Area::GROUND);
        self.markings.clear();
        self.markings.extend(marked.map(|t| Marking { corners: t.corners, area: t.area }));
        self.markings.sort_by_key(|marking| marking.area);
        self.finish(coord, metrics, watch)
    }

    /// Bakes a tile again for another radius. `around` has the tile and its neighbours.
    pub fn resize(&mut self, tile: &Tile, around: &[&Tile], metrics: &Metrics) -> Result<Tile, Error> {
        let origin = tile.coord.rect(metrics.tile_size).min;
        self.soup.triangles.clear();
        self.columns.adopt(recover_spots(around, origin, metrics, &mut self.soup.triangles), metrics);
        self.barriers = recover_barriers(around, origin).collect();
        let local = |marking: &Marking| Marking {
            corners: marking.corners.map(|corner| corner - lift(origin, 0.0)),
            ..*marking
        };
        self.markings = tile.footing.markings.iter().map(local).collect();
        self.finish(tile.coord, metrics, &mut Stopwatch::start())
    }

    fn find_barriers(&mut self, metrics: &Metrics) {
        self.barriers.clear();
        self.creases.fill(&self.soup, &self.columns, metrics, &mut self.seen);
        for creases in self.creases.lines() {
            self.probe.run(creases, &self.soup, metrics, &mut self.seen, &mut self.barriers);
        }
    }

    /// The stages that depend on the radius.
    fn finish(&mut self, coord: TileCoord, metrics: &Metrics, watch: &mut Stopwatch) -> Result<Tile, Error> {
        let origin = coord.rect(metrics.tile_size).min;
        let (mut polygons, mut surfaces) = (Polygons::default(), Vec::new());
        self.vicinity.start_tile(self.soup.triangles.len());
        self.sheets.visit(&self.columns.spots, metrics, &mut |sheet| {
            watch.charge(Stage::Sampling);
            let (barriers, near) = self.vicinity.of(sheet, (&self.barriers, &self.soup.triangles), metrics);
            let Some(shapes) = self.eroder.outline(sheet, barriers, &self.soup.triangles, metrics) else {
                return false;
            };
            let shapes = self.eroder.cut_areas(shapes, sheet, &self.markings, &self.soup.triangles, metrics);
            watch.charge(Stage::Erosion);
            let surface = self.heights.surface(sheet, (&self.soup.triangles, near), origin, metrics);
            self.eroder.polygonize(
                &shapes,
                (sheet, &surface, surfaces.len() as u32),
                &self.markings,
                origin,
                metrics,
                &mut polygons,
            );
            surfaces.push(surface);
            watch.charge(Stage::Polygons);
            true
        });
        polygons.join_seams(&surfaces, metrics.storey_gap);
        let footing = Footing { surfaces, ..self.keepsakes(origin, metrics) };
        let tile = Tile::new(coord, metrics.tile_size, polygons, Arc::new(footing));
        watch.charge(Stage::Polygons);
        tile
    }

    /// The barriers and markings within the tile, moved into the world.
    fn keepsakes(&self, origin: Vec2, metrics: &Metrics) -> Footing {
        let (rect, shift) =
            (Rect { min: Vec2::ZERO, max: Vec2::splat(metrics.tile_size) }.grown(CRACK), lift(origin, 0.0));
        let barriers = self.barriers.iter().filter_map(|&Barrier { ends: [a, b], solid }| {
            let ends = rect.clip_segment(plan(a), plan(b))?.map(|t| if t == 1.0 { b } else { a + (b - a) * t } + shift);
            Some(Barrier { ends, solid })
        });
        let markings = self.markings.iter().map(|m| Marking { corners: m.corners.map(|corner| corner + shift), ..*m });
        Footing { surfaces: Vec::new(), barriers: barriers.collect(), markings: markings.collect() }
    }
}
