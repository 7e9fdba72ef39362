//! Closes the holes of gratings. They lie so close together that their outlines run into each other, so they cannot be
//! found one by one as pits are. Instead, the floors are united where walks have stopped at narrow gaps.

use glam::{Vec2, Vec3};
use wide::f32x4;

use super::Heightfield;
use super::face::LevelFace;
use crate::bake::metrics::BakeMetrics;
use crate::math::bvh::Bvh;
use crate::math::clip::{Clipper, from_lattice, to_lattice};
use crate::math::geometry::{Rect, from_xz, height_range, orientation, to_xz};

/// The bars of a grating lie within this many metres of each other's height.
pub const BAR_OFFSET: f32 = 0.1;

/// A grating stops at least this many walks. Fewer are a lone pit or a slot, and not worth uniting floors for.
const LEAST_STOPS: usize = 4;

/// A grating is sought this many cells round the places where walks have stopped.
const REACH: f32 = 3.0;

impl Heightfield {
    /// Returns the corners of floors that fill the small holes near `narrow_gaps`.
    pub fn find_gratings(&mut self, metrics: &BakeMetrics) -> Vec<[Vec3; 4]> {
        self.narrow_gaps.sort_unstable_by(|a, b| a.y.total_cmp(&b.y));
        let storeys = self.narrow_gaps.chunk_by(|lower, upper| upper.y - lower.y <= metrics.climb);
        let mut floors = Vec::new();
        for stops in storeys.filter(|stops| stops.len() >= LEAST_STOPS) {
            // Where a grating is parallel to the grid, few walks may meet its holes. So it is sought again in the whole tile.
            let near = Rect::around(stops.iter().map(|&stop| to_xz(stop))).grown(REACH * metrics.cell);
            if holes_between(&self.floors_near(stops, near)).any(|hole| is_pit(&hole, metrics)) {
                fill_pits(&self.floors_near(stops, metrics.window()), metrics, &mut floors);
            }
        }
        floors
    }

    /// The floors in a rectangle that are level with some stops.
    fn floors_near(&self, stops: &[Vec3], rect: Rect) -> Vec<&LevelFace> {
        let [low, high] = height_range(stops.iter().map(|stop| stop.y));
        let is_level = |face: &&LevelFace| face.heights[1] >= low - BAR_OFFSET && face.heights[0] <= high + BAR_OFFSET;
        self.soup.floor_faces().filter(|face| face.rect.overlaps(rect)).filter(is_level).collect()
    }
}

/// Adds floors over the small holes between some bars. Each lies in the plane of the highest bar at its first corner.
fn fill_pits(bars: &[&LevelFace], metrics: &BakeMetrics, floors: &mut Vec<[Vec3; 4]>) {
    let flat = |Rect { min, max }: Rect| (from_xz(min, 0.0), from_xz(max, 0.0));
    let bvh = Bvh::new(&Vec::from_iter(bars.iter().map(|bar| flat(bar.rect))));
    for hole in holes_between(bars).filter(|hole| is_pit(hole, metrics)) {
        let (at, mut rim) = (hole[0], None::<&LevelFace>);
        bvh.in_box(flat(Rect { min: at, max: at }.grown(metrics.padding)), |bar| {
            let is_higher = rim.is_none_or(|rim| bars[bar].height(at) > rim.height(at));
            if is_higher && bars[bar].distances(at).simd_le(f32x4::splat(metrics.padding)).all() {
                rim = Some(bars[bar]);
            }
        });
        floors.extend(rim.into_iter().flat_map(|rim| fan(&hole, rim)));
    }
}

/// The holes in the union of some floors, seen from above. They run the same way round as floors do.
fn holes_between(floors: &[&LevelFace]) -> impl Iterator<Item = Vec<Vec2>> + use<> {
    let mut clipper = Clipper::default();
    floors.iter().for_each(|floor| clipper.add(&[3, 2, 1, 0].map(|corner| to_lattice(to_xz(floor.corner(corner))))));
    let holes = clipper.finish().into_iter().flat_map(|shape| shape.into_iter().skip(1));
    holes.map(|hole| hole.into_iter().map(from_lattice).collect())
}

/// Whether a foot spans a hole, and the floors' padding does not close it already.
fn is_pit(hole: &[Vec2], metrics: &BakeMetrics) -> bool {
    let Rect { min, max } = Rect::around(hole.iter().copied());
    let is_spanned = || hole.iter().all(|a| hole.iter().all(|b| a.distance(*b) <= metrics.pit_width));
    (2.0 * metrics.padding..=metrics.pit_width).contains(&(max - min).max_element()) && is_spanned()
}

/// Triangles that cover a hole, in the plane of a face.
fn fan(hole: &[Vec2], rim: &LevelFace) -> impl Iterator<Item = [Vec3; 4]> {
    let sides = hole[1..].windows(2).filter(|side| orientation(hole[0], side[0], side[1]) < 0.0);
    sides.map(move |side| [hole[0], side[0], side[1], side[1]].map(|corner| from_xz(corner, rim.height(corner))))
}
