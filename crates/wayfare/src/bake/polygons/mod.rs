//! Cuts the free shapes of a layer into convex polygons.

mod areas;

use glam::Vec2;

pub use self::areas::LayerGround;
use self::areas::{area_at, cut_areas};
use super::metrics::BakeMetrics;
use crate::math::clip::{Clipper, LatticeShape, from_lattice};
use crate::math::geometry::exact_orientation;
use crate::math::partition::{BOUNDARY, ConvexPartition};
use crate::mesh::{HeightSurface, Marking, OPEN, PolyAttributes, PolyVertex, Polygons};

/// Gathers the polygons and surfaces of a tile.
#[derive(Default)]
pub struct PolygonBuilder {
    /// The marked triangles near the tile, in order of area.
    pub markings: Vec<Marking>,
    pub polygons: Polygons,
    pub surfaces: Vec<HeightSurface>,
    clipper: Clipper,
    partition: ConvexPartition,
}

impl PolygonBuilder {
    /// Adds a layer's surface and the polygons of its shapes, which `origin` moves into the world.
    pub fn add(
        &mut self,
        shapes: Vec<LatticeShape>,
        surface: HeightSurface,
        layer: LayerGround,
        origin: Vec2,
        metrics: &BakeMetrics,
    ) {
        let shapes = cut_areas(shapes, layer, &self.markings, &mut self.clipper, metrics);
        let (out, ground) =
            (&mut self.polygons, PolyAttributes { surface: self.surfaces.len() as u32, ..PolyAttributes::default() });
        let first_of_layer = out.polys.len();
        for shape in &shapes {
            let first = out.polys.len();
            self.partition.run(shape, |corners| {
                let points = corners.iter().map(|&(point, _)| from_lattice(point) + origin);
                let across = corners.iter().map(|&(_, poly)| if poly == BOUNDARY { OPEN } else { first as u32 + poly });
                let corners = points.clone().zip(across).map(|(at, across)| PolyVertex { at, across });
                out.push(corners, ground, surface.heights_within(points));
            });
            if !self.markings.is_empty()
                && let Some(at) = inner_point(out, first)
            {
                let area = area_at(at, &surface, &self.markings, origin, metrics);
                out.polys[first..].iter_mut().for_each(|poly| poly.attributes.area = area);
            }
        }
        if shapes.len() > 1 && !self.markings.is_empty() {
            out.join_equal_edges(first_of_layer, |_, _, _| true);
        }
        self.surfaces.push(surface);
    }
}

/// A point well inside the polygons from `first` on: the centre of the largest triangle in them.
fn inner_point(polygons: &Polygons, first: usize) -> Option<Vec2> {
    let triangles = (first..polygons.polys.len()).flat_map(|poly| {
        let corners = polygons.corners_of(poly);
        corners[1..].windows(2).map(|pair| [corners[0].at, pair[0].at, pair[1].at])
    });
    let [a, b, c] =
        triangles.max_by(|p, q| exact_orientation(p[0], p[1], p[2]).total_cmp(&exact_orientation(q[0], q[1], q[2])))?;
    Some(a + ((b - a) + (c - a)) / 3.0)
}
