//! The faces near one tile, in the tile's coordinates, with the edges at which floors end.

use glam::{Vec2, Vec3};
use rustc_hash::{FxHashMap, FxHashSet};

use super::face::{CornerLanes, FaceKind, LevelFace, ShellId, corner_lanes, edges_in};
use super::quads::quad_of;
use crate::bake::metrics::BakeMetrics;
use crate::bake::solids::SolidKind;
use crate::level::area::Area;
use crate::math::geometry::{Plane, from_xz, greater, height_range, lesser, position_hash};
use crate::mesh::{Facet, Occluder};

/// An unwalkable face takes the ground that lies up to this far above it, in metres, so it wins over a floor that it is
/// level with.
pub const UNWALKABLE_DEPTH: f32 = 0.01;

/// A triangle of the level, in the world's coordinates.
#[derive(Clone, Copy)]
pub struct InputTriangle {
    pub corners: [Vec3; 3],
    pub area: Area,
    pub solid: SolidKind,
    pub is_unwalkable: bool,
}

#[derive(Default)]
pub struct FaceSoup {
    pub faces: Vec<LevelFace>,
    /// The plane of each open shell's rim.
    pub rims: Vec<Plane>,
    /// The lowest and the highest point of the faces that look up.
    pub ground_heights: [f32; 2],
    /// The indices of the faces that are floors.
    floors: Vec<u32>,
    /// The indices of the faces that are steep.
    pub(super) steep_faces: Vec<u32>,
    /// The indices of the large faces that are not floors.
    occluders: Vec<u32>,
    /// The indices of the faces that are unwalkable.
    unwalkable: Vec<u32>,
    /// The ends of each floor's edges, as hashes.
    floor_ends: Vec<[u64; 4]>,
    floor_edges: FxHashSet<u64>,
    rim_numbers: FxHashMap<[u32; 5], u32>,
}

impl FaceSoup {
    /// Replaces the faces with these triangles, moved into the coordinates of the tile whose corner is `origin`.
    /// Consecutive triangles may be joined into quads.
    pub fn fill(&mut self, triangles: impl Iterator<Item = InputTriangle>, origin: Vec2, metrics: &BakeMetrics) {
        self.clear();
        let mut waiting: Option<(CornerLanes, InputTriangle)> = None;
        triangles.for_each(
            #[inline(always)]
            |next| {
                let [a, b, c] = next.corners;
                let lanes = corner_lanes([a, b, c, c]);
                if let Some((corners, first)) = &waiting {
                    let is_alike = |_: &_| {
                        (first.area, first.solid, first.is_unwalkable) == (next.area, next.solid, next.is_unwalkable)
                    };
                    let quad = quad_of(corners, &lanes).filter(is_alike);
                    self.add(quad.unwrap_or(*corners), first, origin, metrics);
                    if quad.is_some() {
                        return waiting = None;
                    }
                }
                waiting = Some((lanes, next));
            },
        );
        if let Some((corners, last)) = &waiting {
            self.add(*corners, last, origin, metrics);
        }
        self.find_open_edges(metrics);
    }

    /// As `fill`, with a face for each facet.
    pub fn fill_with_facets<'a>(
        &mut self,
        facets: impl Iterator<Item = &'a Facet>,
        origin: Vec2,
        metrics: &BakeMetrics,
    ) {
        self.clear();
        for &Facet { corners: corners @ [a, b, c], area } in facets {
            let triangle = InputTriangle { corners, area, solid: SolidKind::None, is_unwalkable: false };
            self.add(corner_lanes([a, b, c, c]), &triangle, origin, metrics);
        }
        self.find_open_edges(metrics);
    }

    /// Adds a floor that closes a slot or a hole.
    pub fn add_floor(&mut self, corners: [Vec3; 4], metrics: &BakeMetrics) {
        let face = LevelFace::new(corner_lanes(corners), Area::GROUND, ShellId::NONE, metrics);
        self.faces.push(LevelFace { padding: metrics.padding, ..face });
    }

    /// The level's own floors.
    pub(super) fn floor_faces(&self) -> impl Iterator<Item = &LevelFace> {
        self.floors.iter().map(|&floor| &self.faces[floor as usize])
    }

    /// Puts a ceiling just over a step above each unwalkable face that looks up. No agent fits under that, so the later
    /// stages treat the face's border as a wall, and need no rule of their own for it.
    pub fn cover_unwalkable(&mut self, metrics: &BakeMetrics) {
        let lift = Vec3::Y * (metrics.climb + UNWALKABLE_DEPTH);
        for &index in &self.unwalkable {
            let face = self.faces[index as usize];
            if face.kind.is_up() {
                let [a, b, c, d] = [0, 1, 2, 3].map(|corner| face.corner(corner) + lift);
                let reversed = if c == d { [b, a, c, c] } else { [d, c, b, a] };
                self.faces.push(LevelFace::new(corner_lanes(reversed), Area::GROUND, ShellId::NONE, metrics));
            }
        }
    }

    /// The level's walls and ceilings that are large enough to be worth keeping, moved back into the world.
    pub fn occluders(&self, origin: Vec2) -> Vec<Occluder> {
        let occluder = |&index: &u32| {
            let ([a, b, c, d], shift) = (self.faces[index as usize].all_corners(), from_xz(origin, 0.0));
            Occluder([a + shift, b + shift, c + shift, d + shift])
        };
        self.occluders.iter().map(occluder).collect()
    }

    fn clear(&mut self) {
        self.faces.clear();
        self.ground_heights = height_range([]);
        self.floors.clear();
        self.steep_faces.clear();
        self.occluders.clear();
        self.unwalkable.clear();
        self.rims.clear();
        self.rim_numbers.clear();
    }

    /// Adds a face with these corners, and with the other properties of a triangle.
    #[inline(always)]
    fn add(&mut self, [x, y, z]: CornerLanes, like: &InputTriangle, origin: Vec2, metrics: &BakeMetrics) {
        let shell = match like.solid {
            SolidKind::None => ShellId::NONE,
            SolidKind::Closed => ShellId::CLOSED,
            SolidKind::Open(rim) => {
                ShellId::open(self.rim_number(Plane { point: rim.point - from_xz(origin, 0.0), ..rim }))
            }
        };
        // Adding zero turns a negative zero, which targets would treat differently, into a positive one.
        let (face, index) =
            (LevelFace::new([x - origin.x, y + 0.0, z - origin.y], like.area, shell, metrics), self.faces.len() as u32);
        if face.kind.is_up() {
            let [low, high] = self.ground_heights;
            self.ground_heights = [lesser(low, face.heights[0]), greater(high, face.heights[1])];
        }
        if face.is_floor() {
            self.floors.push(index);
        } else if face.is_large {
            self.occluders.push(index);
        }
        if face.kind == FaceKind::Steep {
            self.steep_faces.push(index);
        }
        if like.is_unwalkable {
            self.unwalkable.push(index);
        }
        self.faces.push(face);
    }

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

    /// Clears the open bit of each edge that two floors share, and pads the floors that still have an open edge.
    fn find_open_edges(&mut self, metrics: &BakeMetrics) {
        let key = |from: u64, to: u64| from.wrapping_add(to.rotate_left(29));
        self.floor_edges.clear();
        self.floor_edges.reserve(4 * self.floors.len());
        self.floor_ends.clear();
        for floor in self.floors.iter().map(|&floor| &self.faces[floor as usize]) {
            let [a, b, c, d] = floor.all_corners();
            let ends = [position_hash(a), position_hash(b), position_hash(c), position_hash(d)];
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
