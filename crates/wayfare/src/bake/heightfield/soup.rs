//! The faces near a tile.

use glam::{Vec2, Vec3};
use rustc_hash::{FxHashMap, FxHashSet};
use wide::f32x4;

use super::face::{Face, Shell, area_vector, edges_in, lanes_of};
use super::quads::quad_of;
use crate::area::Area;
use crate::bake::metrics::Metrics;
use crate::bake::solids::Solid;
use crate::bake::source::Parcel;
use crate::geometry::{Plane, Rect, fingerprint, greater, lesser, lift};
use crate::mesh::{Facet, Occluder};

#[derive(Default)]
pub struct Soup {
    pub faces: Vec<Face>,
    /// The plane of each open shell's rim.
    pub rims: Vec<Plane>,
    floors: Vec<u32>,
    occluders: Vec<u32>,
    /// The ends of each floor's edges, as hashes.
    floor_ends: Vec<[u64; 4]>,
    floor_edges: FxHashSet<u64>,
    rim_numbers: FxHashMap<[u32; 5], u32>,
}

impl Soup {
    /// Takes triangles into the coordinates of the tile whose corner is `origin`. Those that follow each other may be
    /// joined into quads.
    pub fn fill(&mut self, parcel: &Parcel, origin: Vec2, metrics: &Metrics) {
        self.clear();
        self.faces.reserve(parcel.len());
        let (shift, mut waiting) = (shift_to(origin), None::<([f32x4; 3], Area, Shell)>);
        for (instance, triangles) in parcel.instances() {
            let (mesh, mut known) = (instance.mesh(), (None, Shell::NONE));
            for triangle in triangles.iter().map(|&triangle| triangle as usize) {
                if !parcel.needs(mesh, triangle, metrics) {
                    continue;
                }
                let point =
                    |corner: usize| lanes_of(mesh.vertices()[mesh.triangles()[triangle][corner] as usize], shift);
                let (points, code) = ([point(0), point(1), point(2)], instance.solid_code(triangle));
                if known.0 != Some(code) {
                    known = (Some(code), self.shell_of(instance.solid(triangle), origin));
                }
                let next = (points, mesh.area(triangle), known.1);
                let Some((first @ [a, b, c], area, shell)) = waiting.replace(next) else { continue };
                let quad = if area == next.1 && shell == next.2 { quad_of(&first, &points) } else { None };
                if quad.is_some() {
                    waiting = None;
                }
                self.add(quad.unwrap_or([a, b, c, c]), area, shell, metrics);
            }
        }
        waiting.into_iter().for_each(|([a, b, c], area, shell)| self.add([a, b, c, c], area, shell, metrics));
        self.find_open_edges(metrics);
    }

    /// As `fill`, with a face for each facet.
    pub fn fill_with_facets<'a>(&mut self, facets: impl Iterator<Item = &'a Facet>, origin: Vec2, metrics: &Metrics) {
        self.clear();
        for &Facet { corners: [a, b, c], area } in facets {
            self.add([a, b, c, c].map(|corner| lanes_of(corner, shift_to(origin))), area, Shell::NONE, metrics);
        }
        self.find_open_edges(metrics);
    }

    /// Adds a level floor at a height.
    pub fn add_floor(&mut self, rect: Rect, y: f32, metrics: &Metrics) {
        let [a, b, c, d] = rect.corners().map(|corner| lanes_of(lift(corner, y), f32x4::ZERO));
        self.faces.push(Face::new([d, c, b, a], Area::GROUND, Shell::NONE, metrics));
    }

    /// The walls and ceilings that are large enough to be worth keeping, moved back into the world.
    pub fn occluders(&self, origin: Vec2) -> Vec<Occluder> {
        let occluder = |&face: &u32| {
            let [x, y, z] = self.faces[face as usize].corners;
            let [x, y, z] = [x + origin.x, y, z + origin.y].map(f32x4::to_array);
            Occluder(std::array::from_fn(|corner| Vec3::new(x[corner], y[corner], z[corner])))
        };
        self.occluders.iter().map(occluder).collect()
    }

    /// The lowest and the highest point of any floor; zero if there is none.
    pub fn floor_heights(&self) -> [f32; 2] {
        let heights = self.floors.iter().map(|&floor| self.faces[floor as usize].heights);
        heights.reduce(|a, b| [lesser(a[0], b[0]), greater(a[1], b[1])]).unwrap_or_default()
    }

    fn clear(&mut self) {
        self.faces.clear();
        self.floors.clear();
        self.occluders.clear();
        self.rims.clear();
        self.rim_numbers.clear();
    }

    #[inline(always)]
    fn add(&mut self, points: [f32x4; 4], area: Area, shell: Shell, metrics: &Metrics) {
        let face = Face::new(points, area, shell, metrics);
        if face.is_floor() {
            self.floors.push(self.faces.len() as u32);
        } else if area_vector(points).length_squared() >= least_occluder(metrics) {
            self.occluders.push(self.faces.len() as u32);
        }
        self.faces.push(face);
    }

    #[inline(never)]
    fn shell_of(&mut self, solid: Solid, origin: Vec2) -> Shell {
        match solid {
            Solid::None => Shell::NONE,
            Solid::Closed => Shell::CLOSED,
            Solid::Open(rim) => Shell::open(self.rim_number(Plane { point: rim.point - lift(origin, 0.0), ..rim })),
        }
    }

    #[inline]
    fn rim_number(&mut self, rim: Plane) -> u32 {
        if self.rims.last() == Some(&rim) {
            return self.rims.len() as u32 - 1;
        }
        let key = [rim.point.x, rim.point.y, rim.point.z, rim.slope.x, rim.slope.y].map(f32::to_bits);
        *self.rim_numbers.entry(key).or_insert_with(|| {
            self.rims.push(rim);
            self.rims.len() as u32 - 1
        })
    }

    fn find_open_edges(&mut self, metrics: &Metrics) {
        let key = |from: u64, to: u64| from.wrapping_add(to.rotate_left(29));
        self.floor_edges.clear();
        self.floor_edges.reserve(4 * self.floors.len());
        self.floor_ends.clear();
        for floor in self.floors.iter().map(|&floor| &self.faces[floor as usize]) {
            let end = |corner: usize| fingerprint(floor.corner(corner));
            let ends = [end(0), end(1), end(2), end(3)];
            self.floor_ends.push(ends);
            edges_in(floor.open_edges).for_each(|k| _ = self.floor_edges.insert(key(ends[k], ends[(k + 1) % 4])));
        }
        for (&floor, ends) in self.floors.iter().zip(&self.floor_ends) {
            let floor = &mut self.faces[floor as usize];
            let is_shared = |k: usize| self.floor_edges.contains(&key(ends[(k + 1) % 4], ends[k]));
            edges_in(floor.open_edges).for_each(|k| floor.open_edges ^= u8::from(is_shared(k)) << k);
            floor.padding = if floor.open_edges == 0 { floor.padding } else { greater(metrics.padding, floor.padding) };
        }
    }
}

/// What takes a point of the world into the tile whose corner is `origin`.
fn shift_to(origin: Vec2) -> f32x4 {
    f32x4::ZERO - f32x4::from_array([origin.x, 0.0, origin.y, 0.0])
}

/// The squared length of the area vector of the smallest occluder, which is a square of half a radius.
#[inline]
fn least_occluder(metrics: &Metrics) -> f32 {
    let twice_area = metrics.radius * metrics.radius / 2.0;
    twice_area * twice_area
}
