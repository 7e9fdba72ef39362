//! Takes from a layer all that is within a radius of its barriers.
//!
//! Each barrier blocks an exact stretch of each line of a grid. The contours are traced from line to line, so they
//! close whatever the rounding, and their corners are then put back from the barriers' own tangents.

mod contour;
mod convex;
mod nearby;
mod raster;
mod reductions;
mod simplify;
mod tangents;

use glam::{IVec2, Vec2};

use self::contour::Tracer;
use self::nearby::Nearby;
use self::raster::Raster;
use self::simplify::Simplifier;
use self::tangents::Curve;
use super::heightfield::Node;
use super::layers::{Bounds, Layer};
use super::metrics::Metrics;
use crate::clip::{Clipper, Point, Shape, to_lattice};
use crate::geometry::signed_area;
use crate::partition::is_convex;

/// The least area of an island, in cells. At half the baked radius, the tip of a square can reach past its barrier.
const LEAST_AREA: f32 = 0.02;

#[derive(Default)]
pub struct Eroder {
    /// The layer's barriers, seen from above.
    pub barriers: Vec<[Vec2; 2]>,
    outline: Vec<Vec2>,
    raster: Raster,
    tracer: Tracer,
    nearby: Nearby,
    curve: Curve,
    simplifier: Simplifier,
    clipper: Clipper,
}

impl Eroder {
    /// What is left of the layer's own squares, in the tile's coordinates. The layer `is_enclosed` if its ground ends
    /// only at its barriers, which have it on their left, and at the border of the tile's window.
    pub fn erode(&mut self, layer: &Layer, is_enclosed: bool, nodes: &[Node], metrics: &Metrics) -> Vec<Shape> {
        // Wherever a body fits, it covers nodes that are linked along both axes.
        let is_linked =
            |node: u32, axis: usize| [axis, axis + 2].iter().any(|&k| nodes[node as usize].links[k].node().is_some());
        let is_wide = metrics.radius < 1.12 * metrics.cell
            || layer.members.iter().any(|&node| is_linked(node, 0) && is_linked(node, 1));
        let Some(bounds) = layer.bounds.filter(|_| is_wide) else { return Vec::new() };
        let loops = is_enclosed.then(|| self.convex_loops(layer, nodes, metrics)).flatten();
        let loops = loops.unwrap_or_else(|| self.traced_loops(layer, bounds, nodes, metrics));
        match &loops[..] {
            [] => Vec::new(),
            [outline] if is_convex(outline) => vec![loops],
            _ => {
                loops.iter().for_each(|outline| self.clipper.add(outline));
                self.clipper.finish()
            }
        }
    }

    fn convex_loops(&mut self, layer: &Layer, nodes: &[Node], metrics: &Metrics) -> Option<Vec<Vec<Point>>> {
        let middle = &nodes[layer.members[layer.members.len() / 2] as usize];
        if !convex::erode(&self.barriers, metrics.column(middle.x.into(), middle.z.into()), metrics, &mut self.outline)
        {
            return None;
        }
        let is_continued = self.outline.iter().any(|&at| convex::is_on_border(at, metrics));
        let is_kept = is_large_enough(self.outline.iter().copied(), is_continued, metrics);
        Some(Vec::from_iter(is_kept.then(|| self.outline.iter().map(|&at| to_lattice(at)).collect())))
    }

    fn traced_loops(&mut self, layer: &Layer, bounds: Bounds, nodes: &[Node], metrics: &Metrics) -> Vec<Vec<Point>> {
        self.raster.reset(bounds, metrics);
        self.barriers.iter().zip(0..).for_each(|(&barrier, number)| self.raster.block(barrier, number, metrics.radius));
        self.nearby.reset();
        // Tangents that meet beside the layer's border may do so just beyond it.
        let [min, max] = [IVec2::ZERO, self.raster.size - 1].map(|vertex| self.raster.position(vertex, Vec2::ZERO));
        let mut loops = Vec::new();
        self.tracer.trace(&self.raster, layer, nodes, |samples, is_continued| {
            self.curve.fit(samples, &self.barriers, &mut self.nearby, &self.raster, metrics.radius);
            let corners = self.simplifier.run(&self.curve, metrics.radius);
            if is_large_enough(corners.iter().map(|corner| corner.at), is_continued, metrics) {
                loops.push(corners.iter().map(|corner| to_lattice(corner.at.clamp(min, max))).collect());
            }
        });
        loops
    }
}

/// Whether a contour is kept. Any is, if other ground goes on from it.
fn is_large_enough(corners: impl Iterator<Item = Vec2>, is_continued: bool, metrics: &Metrics) -> bool {
    let least = if is_continued { 0.0 } else { LEAST_AREA * metrics.cell * metrics.cell };
    signed_area(corners).abs() > f64::from(least)
}
