//! One square of the mesh, with its polygons and what it keeps of the level. A tile is immutable and knows nothing of
//! its neighbours.

use std::sync::Arc;

use glam::{DVec2, Vec2, Vec3};
use wide::f32x4;

use super::boxes::{Boxes, LazyBoxes};
use super::occluders::Occluder;
use super::polygon_list::{OPEN, Poly, PolyVertex, Polygons, WALL};
use super::seams::{Seam, SeamLine};
use super::surface::HeightSurface;
use crate::error::Error;
use crate::level::area::Area;
use crate::limits::{MAX_COORDINATE, MAX_TILE_POLYGONS};
use crate::math::geometry::{
    Rect, cyclic_pairs, exact_orientation, floor, greater, lerp_clamped, lesser, next_index, to_xz,
};
use crate::math::sets::DisjointSets;

/// A tile's place in the grid: it covers X from `x` to `x + 1` times the tile size, and Z likewise.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TileCoord {
    /// The column.
    pub x: i32,
    /// The row.
    pub z: i32,
}

impl TileCoord {
    pub(crate) fn containing(point: Vec2, size: f32) -> Self {
        Self { x: floor(point.x / size), z: floor(point.y / size) }
    }

    /// The tiles that a rectangle touches, in order.
    pub(crate) fn within(rect: Rect, size: f32) -> impl Iterator<Item = Self> {
        let (low, high) = (Self::containing(rect.min, size), Self::containing(rect.max, size));
        (low.x..=high.x).flat_map(move |x| (low.z..=high.z).map(move |z| Self { x, z }))
    }

    pub(crate) fn rect(self, size: f32) -> Rect {
        let min = Vec2::new(self.x as f32, self.z as f32) * size;
        Rect { min, max: min + size }
    }

    /// Whether some of the tile is within the limit on coordinates.
    pub(crate) fn is_in_range(self, size: f32) -> bool {
        let Rect { min, max } = self.rect(size);
        min.max_element() < MAX_COORDINATE && max.min_element() > -MAX_COORDINATE
    }

    /// The tile and its eight neighbours, in order.
    pub(crate) fn around(self) -> impl Iterator<Item = Self> {
        (0..9).map(move |k| Self { x: self.x + k / 3 - 1, z: self.z + k % 3 - 1 })
    }

    /// The neighbour on a [`Seam`]'s side.
    pub(crate) fn beside(self, side: u8) -> Self {
        let (x, z) = [(0, -1), (1, 0), (0, 1), (-1, 0)][usize::from(side % 4)];
        Self { x: self.x + x, z: self.z + z }
    }
}

/// A line on the ground that the agent cannot cross: the foot of a wall, a ledge, or the start of a low ceiling.
/// The ground is on its left, except in tiles of format version 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Barrier {
    pub ends: [Vec3; 2],
    /// Whether a wall or a ceiling stops the agent there. Otherwise the line is a ledge.
    pub solid: bool,
}

/// A triangle of the level that carries a marked area.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Marking {
    pub corners: [Vec3; 3],
    pub area: Area,
}

/// What a tile keeps of the level. It does not depend on the agent's radius, and carving shares it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TileGeometry {
    pub surfaces: Vec<HeightSurface>,
    pub barriers: Vec<Barrier>,
    pub markings: Vec<Marking>,
    /// The large walls and ceilings in and near the tile. A tile of format version 1 has none.
    pub occluders: Vec<Occluder>,
}

impl TileGeometry {
    /// Frees the spare capacity of its lists, since a mesh keeps them for a long time.
    pub fn shrink_to_fit(&mut self) {
        self.barriers.shrink_to_fit();
        self.occluders.shrink_to_fit();
        self.surfaces.shrink_to_fit();
        for surface in &mut self.surfaces {
            surface.facets.shrink_to_fit();
            if let Some(samples) = &mut surface.samples {
                samples.rows.shrink_to_fit();
                samples.runs.shrink_to_fit();
                samples.near_steps.shrink_to_fit();
            }
        }
    }
}

#[derive(Debug)]
pub struct Tile {
    pub coord: TileCoord,
    pub polygons: Polygons,
    pub geometry: Arc<TileGeometry>,
    /// The edges on the border, ordered by side.
    pub seams: Vec<Seam>,
    pub boxes: Boxes,
    /// Each polygon's region: the part of the tile that it is connected to within the tile.
    pub regions: Vec<u32>,
    /// The area of each region, in square metres.
    pub region_areas: Vec<f32>,
    /// A bit for each area in use.
    pub areas: u32,
    /// A hash of the polygons, by which a stale id is known.
    pub stamp: u32,
    occluder_boxes: LazyBoxes,
    barrier_boxes: LazyBoxes,
}

impl Tile {
    /// Makes a tile of finished polygons. Open edges that are not on the tile's border become walls.
    pub fn new(
        coord: TileCoord,
        size: f32,
        mut polygons: Polygons,
        geometry: Arc<TileGeometry>,
    ) -> Result<Self, Error> {
        let (rect, count) = (coord.rect(size), polygons.polys.len());
        if count > MAX_TILE_POLYGONS {
            let (x, z) = (rect.min.x, rect.min.y);
            let limit = format!("the limit is {MAX_TILE_POLYGONS}, so use smaller tiles");
            return Err(Error::TooLarge(format!("the tile at x {x}, z {z} has {count} polygons; {limit}")));
        }
        polygons.polys.shrink_to_fit();
        polygons.corners.shrink_to_fit();
        let (mut sets, mut measures) = (DisjointSets::new(count), Vec::with_capacity(count));
        let (mut stamp, mut areas) = (u64::from(coord.x as u32) << 32 | u64::from(coord.z as u32), 0);
        let mut open = Vec::with_capacity(64);
        for (poly, index) in polygons.polys.iter().zip(0..) {
            let corners = &mut polygons.corners[poly.first as usize..][..poly.count as usize];
            let (mut measure, mut root) = (PolygonMeasure::new(poly, corners[0].at), index);
            for k in 0..corners.len() {
                let PolyVertex { at, across } = corners[k];
                if across < index {
                    root = sets.union_with_root(across, root);
                } else if across == OPEN && faces_out(rect, at, corners[next_index(k, corners.len())].at) {
                    open.push((index, poly.first + k as u32));
                } else if across == OPEN {
                    corners[k].across = WALL;
                }
                measure.add(at);
            }
            stamp = (stamp.rotate_left(23) ^ measure.hash).wrapping_mul(0x9e37_79b9_7f4a_7c15);
            areas |= poly.attributes.area.bit();
            measures.push((measure.bounds(poly), measure.area()));
        }
        let (regions, region_count) = sets.labels();
        let mut region_areas = vec![0.0; region_count];
        regions.iter().zip(&measures).for_each(|(&region, (_, area))| region_areas[region as usize] += area);
        let (seams, boxes) = (polygons.seams_at(&open), Boxes::of(measures.iter().map(|measure| measure.0)));
        let stamp = (stamp >> 32) as u32;
        let (occluder_boxes, barrier_boxes) = Default::default();
        Ok(Self {
            coord,
            polygons,
            geometry,
            seams,
            boxes,
            regions,
            region_areas,
            areas,
            stamp,
            occluder_boxes,
            barrier_boxes,
        })
    }

    pub fn len(&self) -> usize {
        self.polygons.polys.len()
    }

    pub fn has_same_geometry(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.geometry, &other.geometry) || self.geometry == other.geometry
    }

    pub fn surface_of(&self, poly: usize) -> &HeightSurface {
        &self.geometry.surfaces[self.polygons.polys[poly].attributes.surface as usize]
    }

    pub fn height(&self, poly: usize, at: Vec2) -> f32 {
        let [low, high] = self.polygons.polys[poly].heights;
        if low == high { low } else { lesser(greater(self.surface_of(poly).height(at), low), high) }
    }

    /// Returns the lowest and highest ground of a polygon along a line. This can be much tighter than the polygon's own
    /// bounds, since one polygon may hold a stair and the whole floor above it.
    pub fn heights_along(&self, poly: usize, [a, b]: [Vec2; 2]) -> [f32; 2] {
        let [low, high] = self.polygons.polys[poly].heights;
        if high - low < 0.5 {
            return [low, high];
        }
        let bounds = Rect::around(self.polygons.corners_of(poly).iter().map(|corner| corner.at));
        let Some(span) = bounds.clip_segment(a, b) else { return [low, high] };
        let ([from, to], aside) = (span.map(|t| lerp_clamped(a, b, t)), (b - a).normalize_or(Vec2::X).perp() * 0.01);
        let strip = [from - aside, to - aside, to + aside, from + aside];
        let [least, most] = self.surface_of(poly).heights_within(strip.into_iter());
        if least <= most { [least.max(low), most.min(high)] } else { [low, high] }
    }

    /// The polygon straight above or below a point and within `tolerance` metres of it, with its height there.
    pub fn polygon_at(&self, point: Vec3, tolerance: f32) -> Option<(usize, f32)> {
        let (at, reach, mut found) = (to_xz(point), Vec3::Y * tolerance, None);
        self.boxes.visit(point - reach, point + reach, 0.0, |poly, _| {
            let mut edges = cyclic_pairs(self.polygons.corners_of(poly));
            if edges.all(|(a, b)| exact_orientation(a.at, b.at, at) >= 0.0) {
                found = found.or(Some((poly, self.height(poly, at))).filter(|(_, y)| (y - point.y).abs() <= tolerance));
            }
            0.0
        });
        found
    }

    /// Visits the occluders that may touch a box.
    pub fn visit_occluders(&self, within: (Vec3, Vec3), visit: impl FnMut(&Occluder)) {
        self.occluder_boxes.visit(&self.geometry.occluders, Occluder::bounds, within, visit);
    }

    /// Visits in order the barriers that may touch a box.
    pub fn visit_barriers(&self, within: (Vec3, Vec3), visit: impl FnMut(&Barrier)) {
        let bounds = |&Barrier { ends: [a, b], .. }: &Barrier| (a.min(b), a.max(b));
        self.barrier_boxes.visit(&self.geometry.barriers, bounds, within, visit);
    }

    pub fn border(&self, side: u8) -> SeamLine<'_> {
        let seams = &self.seams[self.seams.partition_point(|seam| seam.side < side)..];
        (&self.polygons, &self.geometry.surfaces, &seams[..seams.partition_point(|seam| seam.side == side)])
    }
}

/// The hash, the box and the area of a polygon, which are found in one pass over its corners.
struct PolygonMeasure {
    hash: u64,
    /// The least X and Z, and the greatest negated.
    sides: f32x4,
    first: DVec2,
    /// The last corner, measured from the first.
    last: DVec2,
    twice_area: f64,
}

impl PolygonMeasure {
    #[inline]
    fn new(poly: &Poly, first: Vec2) -> Self {
        let hash = u64::from(poly.heights[0].to_bits()) << 8 | u64::from(poly.attributes.area.0);
        Self { hash, sides: f32x4::splat(f32::INFINITY), first: first.as_dvec2(), last: DVec2::ZERO, twice_area: 0.0 }
    }

    #[inline]
    fn add(&mut self, at: Vec2) {
        self.hash = self.hash.rotate_left(7) ^ (u64::from(at.x.to_bits()) << 32 | u64::from(at.y.to_bits()));
        self.sides = self.sides.fast_min(f32x4::from_array([at.x, at.y, -at.x, -at.y]));
        let next = at.as_dvec2() - self.first;
        self.twice_area += std::mem::replace(&mut self.last, next).perp_dot(next);
    }

    #[inline]
    fn bounds(&self, poly: &Poly) -> (Vec3, Vec3) {
        // Adding zero makes a negative zero positive, since targets differ in which of the two is less.
        let [left, top, right, bottom] = (self.sides * f32x4::from_array([1.0, 1.0, -1.0, -1.0]) + 0.0).to_array();
        (Vec3::new(left, poly.heights[0], top), Vec3::new(right, poly.heights[1], bottom))
    }

    fn area(&self) -> f32 {
        (self.twice_area / 2.0) as f32
    }
}

/// Whether an edge lies on the rectangle's border with its polygon inside.
fn faces_out(rect: Rect, a: Vec2, b: Vec2) -> bool {
    (a.y == b.y && a.y == if a.x < b.x { rect.min.y } else { rect.max.y })
        || (a.x == b.x && a.x == if a.y < b.y { rect.max.x } else { rect.min.x })
}
