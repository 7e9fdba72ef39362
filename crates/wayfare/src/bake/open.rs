//! The short cut for a tile that is nothing but level, plain ground.

use glam::Vec2;

use super::metrics::Metrics;
use super::soup::{Soup, Triangle};
use crate::area::Area;
use crate::geometry::{Plane, Rect, after, lift, plan};
use crate::mesh::{Corner, Facet, Ground, OPEN, Polygons, Run, Samples, Surface};

/// The one polygon and surface of such a tile, moved by `origin` into the world.
pub fn open_ground(soup: &Soup, origin: Vec2, metrics: &Metrics) -> Option<(Polygons, Surface)> {
    let first = soup.triangles.first()?;
    let heights = [first.heights[0]; 2];
    let is_plain = |t: &Triangle| t.is_floor() && t.area == Area::GROUND && t.heights == heights;
    let window = metrics.window();
    let ends_here = |t: &Triangle| {
        let mut edges = (0..3).filter(|k| t.traits.continued >> k & 1 == 0);
        edges.any(|k| window.clip_segment(plan(t.corners[k]), plan(t.corners[after(k, 3)])).is_some())
    };
    // Floor that ends nowhere in the tile is either all over it or not in it at all.
    if !soup.triangles.iter().all(|t| is_plain(t) && !ends_here(t)) || !soup.has_floor(Vec2::ZERO, heights) {
        return None;
    }
    let (mut polygons, rect) = (Polygons::default(), Rect { min: origin, max: origin + metrics.tile_size });
    polygons.push(rect.corners().map(|at| Corner { at, across: OPEN }), Ground::default(), heights);
    // As for any sheet, the samples include a ring round the tile.
    let count = metrics.cells as u16 + 2;
    let samples = Samples {
        origin: origin + metrics.sample(metrics.margin - 1),
        spacing: metrics.cell,
        rows: (0..=count.into()).collect(),
        runs: vec![Run { first: 0, last: count - 1, facet: 0 }; count.into()],
        near_steps: Vec::new(),
    };
    let facet = Facet { corners: first.corners.map(|corner| corner + lift(origin, 0.0)), area: Area::GROUND };
    Some((
        polygons,
        Surface { plane: Some(Plane::through(facet.corners)), facets: vec![facet], samples: Some(samples) },
    ))
}
