//! Turns a level's triangles into solid cells: those that a triangle crosses, and those inside a closed solid.

use glam::{DVec3, IVec3, U16Vec3, Vec3};

use super::builder::SolidSource;
use super::openings::Opening;
use super::raster;
use crate::flight::volume::aabb::Aabb;
use crate::flight::volume::brick;
use crate::flight::volume::frame::VolumeFrame;
use crate::flight::volume::geometry::IndexedGeometry;
use crate::flight::volume::node::Cube;
use crate::tasks::Workers;

/// The point of a cube, in shares of its side, that is tested for being inside a solid. It is off the middle, since an
/// edge of the level is likely to pass through that.
const SAMPLE: DVec3 = DVec3::new(0.513_701_7, 0.5, 0.470_913_1);

/// A bit for each child in the lower half along each axis.
const LOWER: [u8; 3] = [0x55, 0x33, 0x0f];

#[derive(Clone, Copy)]
struct TriangleRef {
    instance: u32,
    number: u32,
    /// The first and the last cell of the triangle's box.
    cells: [U16Vec3; 2],
}

pub struct TriangleSource<'a> {
    frame: &'a VolumeFrame,
    geometry: &'a IndexedGeometry,
}

/// The triangles and openings that affect one cube.
#[derive(Default)]
pub struct CubeTriangles {
    /// All triangles that cross the cube, and perhaps some that only come close.
    triangles: Vec<TriangleRef>,
    /// The boxes of openings, each with the level that its cells are to have.
    finer: Vec<(Aabb, u32)>,
}

impl<'a> TriangleSource<'a> {
    /// Returns the source, and the triangles and openings for the root. Only triangles that reach into `wanted` are
    /// taken.
    pub fn new(
        frame: &'a VolumeFrame,
        geometry: &'a IndexedGeometry,
        openings: &[Opening],
        wanted: &[Aabb],
        workers: Workers,
    ) -> (Self, CubeTriangles) {
        let numbers = Vec::from_iter(0..geometry.instances.len() as u32);
        let lists = workers.map(&numbers, |&instance| {
            let mesh = geometry.instances[instance as usize].mesh();
            let triangles = (0..mesh.triangles().len() as u32).filter_map(|number| {
                let [low, high] = reach(frame, mesh.corners(number as usize));
                let aabb = Aabb { min: low.as_vec3(), max: high.as_vec3() }.grown(20.0 * frame.graze as f32);
                let cells = [low, high].map(|corner| corner.as_u16vec3());
                let is_in_tree = high.min_element() >= 0.0 && low.max_element() < f64::from(frame.root.side());
                (is_in_tree && wanted.iter().any(|wanted| wanted.overlaps(aabb))).then_some(TriangleRef {
                    instance,
                    number,
                    cells,
                })
            });
            triangles.collect::<Vec<_>>()
        });
        let finer = openings.iter().map(|opening| {
            (frame.aabb_to_cells(opening.bounds), frame.coarse - opening.halvings.min(frame.refinement))
        });
        (Self { frame, geometry }, CubeTriangles { triangles: lists.concat(), finer: finer.collect() })
    }

    #[inline]
    fn corners(&self, triangle: &TriangleRef) -> [Vec3; 3] {
        self.geometry.instances[triangle.instance as usize].mesh().corners(triangle.number as usize)
    }

    /// The cells that a triangle crosses, of the 4 by 4 by 4 that make up a cube, as bits `x + 4y + 16z`.
    #[inline]
    fn crossed(&self, triangle: &TriangleRef, cube: Cube) -> u64 {
        let (level, side) = (cube.level - 2, f64::from(cube.side() / 4));
        let within =
            triangle.cells.map(|cell| ((cell.as_ivec3() - cube.min) >> level).clamp(IVec3::ZERO, IVec3::splat(3)));
        let (first, scale) = (cube.min.as_dvec3() + side / 2.0, 1.0 / side);
        let corners =
            self.corners(triangle).map(|corner| (self.frame.to_exact_cells(corner.as_dvec3()) - first) * scale);
        raster::crossed(corners, within, 0.5 + 4.0 * self.frame.graze * scale + 1e-6)
    }

    /// A bit for each child of a cube that a triangle may cross.
    #[inline]
    fn children(&self, triangle: &TriangleRef, cube: Cube) -> u8 {
        let ([low, high], half) = (triangle.cells.map(|cell| cell.as_ivec3()), cube.side() / 2);
        let along = |axis: usize| {
            let middle = cube.min[axis] + half;
            (if low[axis] < middle { LOWER[axis] } else { 0 }) | if high[axis] >= middle { !LOWER[axis] } else { 0 }
        };
        let by_box = along(0) & along(1) & along(2);
        if (high - low).max_element() <= half {
            return by_box;
        }
        let cells = brick::from_rows(self.crossed(triangle, cube)).to_le_bytes();
        (0..8).fold(0, |children, k| children | u8::from(cells[k] != 0) << k)
    }

    fn is_in_solid(&self, cube: Cube) -> bool {
        self.geometry.is_in_solid(self.frame.to_exact_metres(cube.min.as_dvec3() + SAMPLE * f64::from(cube.side())))
    }
}

/// Returns a triangle's box in cells, without the cells that it only grazes. A triangle that lies in a plane of the
/// grid goes to the cell behind it.
#[inline]
fn reach(frame: &VolumeFrame, corners: [Vec3; 3]) -> [DVec3; 2] {
    let ([a, b, c], graze) = (corners.map(|corner| frame.to_exact_cells(corner.as_dvec3())), frame.graze);
    let (low, high) = (a.min(b).min(c), a.max(b).max(c));
    let is_flat = (high - low).cmplt(DVec3::splat(4.0 * graze));
    if !is_flat.any() {
        return [low + graze, high - graze];
    }
    let behind = DVec3::select((b - a).cross(c - a).cmplt(DVec3::ZERO), DVec3::splat(graze), DVec3::splat(-graze));
    [DVec3::select(is_flat, low + behind, low + graze), DVec3::select(is_flat, high + behind, high - graze)]
}

impl SolidSource for TriangleSource<'_> {
    type Subset = CubeTriangles;

    fn is_split(&self, _: Cube, near: &CubeTriangles) -> bool {
        !near.triangles.is_empty()
    }

    fn is_solid(&self, cube: Cube, _: &CubeTriangles) -> bool {
        self.is_in_solid(cube)
    }

    fn wants_finer(&self, cube: Cube, near: &CubeTriangles) -> bool {
        near.finer.iter().any(|&(_, level)| cube.level > level + 2)
    }

    fn split(&self, cube: Cube, near: &CubeTriangles) -> [CubeTriangles; 8] {
        let masks: Vec<u8> = near.triangles.iter().map(|triangle| self.children(triangle, cube)).collect();
        let mut parts: [CubeTriangles; 8] = std::array::from_fn(|k| {
            let (count, aabb) = (masks.iter().map(|mask| usize::from(mask >> k & 1)).sum(), cube.child(k).aabb());
            let finer =
                near.finer.iter().filter(|finer| count > 0 && cube.level > finer.1 + 3 && finer.0.overlaps(aabb));
            CubeTriangles { triangles: Vec::with_capacity(count), finer: finer.copied().collect() }
        });
        for (&triangle, mut mask) in near.triangles.iter().zip(masks) {
            while mask != 0 {
                parts[mask.trailing_zeros() as usize % 8].triangles.push(triangle);
                mask &= mask - 1;
            }
        }
        parts
    }

    fn brick(&self, cube: Cube, near: &CubeTriangles) -> u64 {
        let crossed =
            brick::from_rows(near.triangles.iter().fold(0, |cells, triangle| cells | self.crossed(triangle, cube)));
        // No surface runs between connected free cells, so one test serves for all of them.
        brick::components(!crossed).fold(crossed, |solid, cells| {
            let (place, level) = (brick::cell_of(cells.trailing_zeros()), cube.level - 2);
            solid | if self.is_in_solid(Cube { min: cube.min + (place << level), level }) { cells } else { 0 }
        })
    }
}
