//! A face of the level, prepared for tests from above. It is one triangle, or two that make a flat and convex quad.
//!
//! The four edges are kept in SIMD lanes, so a point is tested against all of them at once.

use glam::{Vec2, Vec3};
use wide::{f32x4, i32x4};

use crate::bake::metrics::BakeMetrics;
use crate::level::area::Area;
use crate::math::geometry::{Rect, closest_on_segment, exact_orientation, greater, lesser, orientation, to_xz};

/// Distances below this may be rounding, in metres. A steep face that is narrower, seen from above, counts as vertical.
pub const EDGE_EPSILON: f32 = 0.001;

/// A face whose corners differ by no more than this in height is level, in metres. Turning a model from Z up to Y up
/// leaves such errors, and level faces are cheaper in every stage.
const LEVEL_EPSILON: f32 = 4e-5;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum FaceKind {
    /// The face points up, within the slope limit.
    #[default]
    Floor,
    /// The face points up, but is beyond the slope limit.
    Steep,
    Vertical,
    Down,
}

impl FaceKind {
    #[inline]
    pub fn is_up(self) -> bool {
        matches!(self, Self::Floor | Self::Steep)
    }
}

/// The shell that a face belongs to: none, a closed solid, or one of the shells that are open below.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ShellId(u32);

impl ShellId {
    pub const NONE: Self = Self(u32::MAX);
    pub const CLOSED: Self = Self(u32::MAX - 1);

    pub fn open(rim: u32) -> Self {
        Self(rim)
    }

    /// For an open shell: the index of its rim in the soup.
    #[inline]
    pub fn rim(self) -> Option<u32> {
        (self.0 < Self::CLOSED.0).then_some(self.0)
    }
}

/// The X, Y and Z of a face's corners. A triangle has its last corner twice.
pub type CornerLanes = [f32x4; 3];

#[inline(always)]
pub fn corner_lanes([a, b, c, d]: [Vec3; 4]) -> CornerLanes {
    [
        f32x4::from_array([a.x, b.x, c.x, d.x]),
        f32x4::from_array([a.y, b.y, c.y, d.y]),
        f32x4::from_array([a.z, b.z, c.z, d.z]),
    ]
}

#[inline(always)]
pub fn corner_of([x, y, z]: &CornerLanes, index: usize) -> Vec3 {
    Vec3::new(x.as_array()[index % 4], y.as_array()[index % 4], z.as_array()[index % 4])
}

#[derive(Clone, Copy, Debug)]
pub struct LevelFace {
    /// The X and Z parts of each edge's outward unit normal, seen from above. An edge with no length excludes no point.
    pub normals: [f32x4; 2],
    /// Each edge's distance from zero along its normal.
    pub offsets: f32x4,
    pub corners: CornerLanes,
    /// The bounding box, seen from above.
    pub rect: Rect,
    /// The lowest and highest Y.
    pub heights: [f32; 2],
    /// Rise for each metre along X and along Z; zero for a vertical face.
    pub slope: Vec2,
    /// The most that the face rises from the middle of a square that reaches a metre to each side.
    pub steepness: f32,
    /// How far the face reaches beyond its edges, in metres. Only a floor with an open edge does so by more than
    /// rounding.
    pub padding: f32,
    pub kind: FaceKind,
    /// A bit for each edge at which the face ends. A floor does not end at an edge that another floor shares.
    pub open_edges: u8,
    /// Whether the face is as large as a square of half a radius.
    pub is_large: bool,
    pub area: Area,
    pub shell: ShellId,
}

/// Whether a triangle points up, within the slope limit.
#[inline]
pub fn is_floor([a, b, c]: [Vec3; 3], min_normal_y: f32) -> bool {
    is_level((b - a).cross(c - a), min_normal_y)
}

#[inline]
fn is_level(normal: Vec3, min_normal_y: f32) -> bool {
    normal.y > 0.0 && normal.y * normal.y >= min_normal_y * min_normal_y * normal.length_squared()
}

/// The edges that have a bit set.
#[inline]
pub fn edges_in(mut bits: u8) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let edge = (bits != 0).then(|| bits.trailing_zeros() as usize % 4);
        bits &= bits.wrapping_sub(1);
        edge
    })
}

/// Rotates the lanes, so that each corner's lane holds the next corner.
#[inline(always)]
pub fn next_lanes(lanes: f32x4) -> f32x4 {
    let [a, b, c, d] = lanes.to_array();
    f32x4::from_array([b, c, d, a])
}

/// The least and the greatest of the lanes.
#[inline(always)]
pub fn extent(lanes: f32x4) -> [f32; 2] {
    let [a, b, c, d] = lanes.to_array();
    [lesser(lesser(a, c), lesser(b, d)), greater(greater(a, c), greater(b, d))]
}

impl LevelFace {
    #[inline(always)]
    pub fn new(corners @ [x, y, z]: CornerLanes, area: Area, shell: ShellId, metrics: &BakeMetrics) -> Self {
        let (along_x, along_z) = (next_lanes(x) - x, next_lanes(z) - z);
        let lengths = (along_x * along_x + along_z * along_z).sqrt();
        let [a, b, c, d] = f32x4::transpose([x, z, y, lengths]);
        let [west, north, bottom, _] = a.fast_min(b).fast_min(c.fast_min(d)).to_array();
        let [east, south, top, longest] = a.fast_max(b).fast_max(c.fast_max(d)).to_array();
        let vector = |lanes: f32x4| Vec3::new(lanes.as_array()[0], lanes.as_array()[2], lanes.as_array()[1]);
        let normal = vector(c - a).cross(vector(d - b));
        let kind = match normal.y {
            _ if is_level(normal, metrics.min_normal_y) => FaceKind::Floor,
            y if y.abs() <= EDGE_EPSILON * longest && y * y <= to_xz(normal).length_squared() => FaceKind::Vertical,
            y if y > 0.0 => FaceKind::Steep,
            _ => FaceKind::Down,
        };
        let scale = f32x4::splat(if kind == FaceKind::Down { -1.0 } else { 1.0 }) / (lengths + f32x4::splat(1e-20));
        let mut normals = [-along_z * scale, along_x * scale];
        let mut offsets = lengths.simd_gt(f32x4::ZERO).select(normals[0] * x + normals[1] * z, f32x4::splat(1e30));
        let (mut slope, mut steepness) = (Vec2::ZERO, 1e30);
        if kind == FaceKind::Vertical {
            // Only its longest edge has a direction that can be trusted.
            let edge = lengths.simd_eq(f32x4::splat(longest)).to_bitmask().trailing_zeros() as usize % 4;
            let (east, south) = (normals[0].as_array()[edge], normals[1].as_array()[edge]);
            let offset = east * x.as_array()[edge] + south * z.as_array()[edge];
            normals = [f32x4::from_array([east, -east, 0.0, 0.0]), f32x4::from_array([south, -south, 0.0, 0.0])];
            offsets = f32x4::from_array([offset + EDGE_EPSILON, EDGE_EPSILON - offset, 1e30, 1e30]);
        } else if top - bottom <= LEVEL_EPSILON && kind != FaceKind::Steep {
            steepness = 0.0;
        } else {
            slope = to_xz(normal) * (-1.0 / normal.y);
            steepness = slope.abs().element_sum();
        }
        let open_edges = if c.simd_eq(d).to_bitmask() & 0b111 == 0b111 { 0b1011 } else { 0b1111 };
        let rect = Rect { min: Vec2::new(west, north), max: Vec2::new(east, south) };
        let (heights, padding, least_area) = ([bottom, top], EDGE_EPSILON, metrics.radius * metrics.radius / 4.0);
        let is_large = normal.length_squared() >= 4.0 * least_area * least_area;
        Self {
            normals,
            offsets,
            corners,
            rect,
            heights,
            slope,
            steepness,
            padding,
            kind,
            open_edges,
            is_large,
            area,
            shell,
        }
    }

    #[inline]
    pub fn corner(&self, index: usize) -> Vec3 {
        corner_of(&self.corners, index)
    }

    /// Its one or two triangles.
    #[inline]
    pub fn triangles(&self) -> impl Iterator<Item = [Vec3; 3]> + use<> {
        let [a, b, c, d] = self.all_corners();
        [[a, b, c], [a, c, d]].into_iter().take(if c == d { 1 } else { 2 })
    }

    #[inline(always)]
    pub fn all_corners(&self) -> [Vec3; 4] {
        [self.corner(0), self.corner(1), self.corner(2), self.corner(3)]
    }

    /// Which triangle of an upward face is nearer to a point: 0 or 1.
    #[inline]
    pub fn half_at(&self, at: Vec2) -> u32 {
        u32::from(
            self.corner(2) != self.corner(3) && orientation(to_xz(self.corner(0)), to_xz(self.corner(2)), at) < 0.0,
        )
    }

    #[inline]
    pub fn is_floor(&self) -> bool {
        self.kind == FaceKind::Floor
    }

    /// A mask of the edges at which the face ends.
    #[inline]
    pub fn open_lanes(&self) -> f32x4 {
        let bits = i32x4::splat(self.open_edges.into()) & i32x4::from_array([1, 2, 4, 8]);
        bits.round_float().simd_gt(f32x4::ZERO)
    }

    /// How far a point lies outside each edge.
    #[inline]
    pub fn distances(&self, at: Vec2) -> f32x4 {
        self.normals[0] * f32x4::splat(at.x) + self.normals[1] * f32x4::splat(at.y) - self.offsets
    }

    /// The height of its plane.
    #[inline]
    pub fn height(&self, at: Vec2) -> f32 {
        self.corner(0).y + (at - to_xz(self.corner(0))).dot(self.slope)
    }

    /// The height of its plane, kept within its own heights.
    #[inline]
    pub fn clamped_height(&self, at: Vec2) -> f32 {
        lesser(greater(self.height(at), self.heights[0]), self.heights[1])
    }

    /// How far the face rises across its longest edge. For the side of a kerb on a hill, that is the kerb's own height.
    pub fn narrowest_rise(&self) -> f32 {
        let [a, b, c] = [0, 1, 2].map(|corner| self.corner(corner));
        let longest = greater(greater(a.distance_squared(b), b.distance_squared(c)), c.distance_squared(a));
        (to_xz((b - a).cross(c - a)).length_squared() / longest).sqrt()
    }

    #[inline]
    pub fn edge(&self, index: usize) -> [Vec3; 2] {
        [self.corner(index), self.corner(index + 1)]
    }

    /// Returns 1 if a vertical line through the point meets the face's front from above, -1 for its back, and 0 for a
    /// miss. A point on a shared edge counts for exactly one of the faces on either side.
    #[cold]
    pub fn winding(&self, at: Vec2) -> i8 {
        let is_right = |a: Vec2, b: Vec2| {
            if (a.x, a.y) < (b.x, b.y) { exact_orientation(a, b, at) < 0.0 } else { exact_orientation(b, a, at) >= 0.0 }
        };
        let winding = |[a, b, c]: [Vec2; 3]| match [is_right(a, b), is_right(b, c), is_right(c, a)] {
            _ if a == b || b == c || c == a || !self.rect.contains(at) => 0,
            [true, true, true] => 1,
            [false, false, false] => -1,
            _ => 0,
        };
        self.triangles().map(|triangle| winding(triangle.map(to_xz))).sum()
    }

    /// Whether it has any area at all, seen from above.
    #[inline]
    pub fn has_area(&self) -> bool {
        let [a, b, c, d] = self.all_corners();
        let (a, b, c, d) = (to_xz(a), to_xz(b), to_xz(c), to_xz(d));
        exact_orientation(a, b, c) != 0.0 || exact_orientation(a, c, d) != 0.0
    }

    /// How far a point lies past the ends of each edge, measured along that edge.
    #[inline]
    fn beyond_edges(&self, at: Vec2) -> f32x4 {
        let [x, _, z] = self.corners;
        let along = |x: f32x4, z: f32x4| (x - at.x) * self.normals[1] - (z - at.y) * self.normals[0];
        let (start, end) = (along(x, z), along(next_lanes(x), next_lanes(z)));
        start.fast_min(end).fast_max(-start.fast_max(end))
    }

    /// For a walker that this face has stopped at a point: the exact point of the face's border, and the border's
    /// direction.
    #[inline]
    pub fn border_at(&self, at: Vec2) -> (Vec2, Vec2) {
        let direction = |edge: usize| Vec2::new(self.normals[1].as_array()[edge], -self.normals[0].as_array()[edge]);
        if self.kind == FaceKind::Vertical {
            return (at, direction(0));
        }
        let distances = self.distances(at);
        if distances.simd_lt(f32x4::splat(-EDGE_EPSILON)).all() {
            return (at, self.slope.perp().normalize_or_zero());
        }
        // A shared edge is no border, so an open one comes first.
        let ranks = distances + (distances.simd_gt(f32x4::ZERO) & self.open_lanes() & f32x4::ONE);
        // Two edges of a quad may lie on one line, and the point is then beside only one of them.
        let beyond = self.beyond_edges(at);
        let ranks = ranks - (beyond.simd_gt(f32x4::splat(2.0 * self.padding)) & (beyond + 2.0));
        let edge = ranks.simd_eq(f32x4::splat(extent(ranks)[1])).to_bitmask().trailing_zeros() as usize % 4;
        let [a, b] = self.edge(edge);
        (closest_on_segment(at, to_xz(a), to_xz(b)), direction(edge))
    }
}
