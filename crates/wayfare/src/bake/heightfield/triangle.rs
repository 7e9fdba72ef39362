//! A triangle of the level, made ready for tests from above.

use glam::{Vec2, Vec3};
use wide::f32x4;

use crate::area::Area;
use crate::bake::metrics::Metrics;
use crate::geometry::{Rect, after, closest_on_segment, exact_turn, greater, lesser, plan};

/// A steep triangle that is narrower than this, seen from above, is a line. Distances below it may be rounding.
pub const THIN: f32 = 0.001;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Facing {
    #[default]
    Floor,
    /// Up, but beyond the slope limit.
    Steep,
    Vertical,
    Down,
}

impl Facing {
    #[inline]
    pub fn is_up(self) -> bool {
        matches!(self, Self::Floor | Self::Steep)
    }
}

/// What a triangle is a face of: nothing, a closed solid, or an open shell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shell(u32);

impl Shell {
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

#[derive(Clone, Copy, Debug)]
pub struct Triangle {
    /// The X and Z parts of each edge's outward unit normal, seen from above. The fourth lane never excludes a point.
    pub normals: [f32x4; 2],
    pub offsets: f32x4,
    pub corners: [Vec3; 3],
    pub rect: Rect,
    pub heights: [f32; 2],
    /// Rise for each metre along X and along Z; zero for a vertical triangle.
    pub slope: Vec2,
    /// The most that it rises from the middle of a square that reaches a metre to each side.
    pub steepness: f32,
    /// How far it reaches beyond its edges. Only a floor with an open edge does so by more than rounding.
    pub padding: f32,
    pub facing: Facing,
    /// A bit for each edge of a floor that no other floor shares.
    pub open_edges: u8,
    pub area: Area,
    pub shell: Shell,
}

#[inline]
pub fn is_floor([a, b, c]: [Vec3; 3], upright: f32) -> bool {
    let normal = (b - a).cross(c - a);
    normal.y > 0.0 && normal.y * normal.y >= upright * upright * normal.length_squared()
}

impl Triangle {
    #[inline(always)]
    pub fn new(corners: [Vec3; 3], area: Area, shell: Shell, metrics: &Metrics) -> Self {
        let [a, b, c] = corners;
        let normal = (b - a).cross(c - a);
        let (x, z) = (f32x4::from_array([a.x, b.x, c.x, a.x]), f32x4::from_array([a.z, b.z, c.z, a.z]));
        let (along_x, along_z) =
            (f32x4::from_array([b.x, c.x, a.x, a.x]) - x, f32x4::from_array([b.z, c.z, a.z, a.z]) - z);
        let lengths = (along_x * along_x + along_z * along_z).sqrt();
        let [first, second, third, _] = lengths.to_array();
        let longest = greater(greater(first, second), third);
        let facing = match normal.y {
            _ if is_floor(corners, metrics.upright) => Facing::Floor,
            y if y.abs() <= THIN * longest && y * y <= plan(normal).length_squared() => Facing::Vertical,
            y if y > 0.0 => Facing::Steep,
            _ => Facing::Down,
        };
        let scale = f32x4::splat(if facing == Facing::Down { -1.0 } else { 1.0 }) / (lengths + f32x4::splat(1e-20));
        let mut normals = [-along_z * scale, along_x * scale];
        let mut offsets = normals[0] * x + normals[1] * z + f32x4::from_array([0.0, 0.0, 0.0, 1e30]);
        if facing == Facing::Vertical {
            // Only its longest edge has a direction that can be trusted.
            let edge = if first == longest { 0 } else { 1 + usize::from(second != longest) };
            let [x, z, offset] = [normals[0], normals[1], offsets].map(|lanes| lanes.to_array()[edge]);
            normals = [f32x4::from_array([x, -x, 0.0, 0.0]), f32x4::from_array([z, -z, 0.0, 0.0])];
            offsets = f32x4::from_array([offset + THIN, THIN - offset, 1e30, 1e30]);
        }
        let slope = if facing == Facing::Vertical { Vec2::ZERO } else { plan(normal) * (-1.0 / normal.y) };
        let low = |a: f32, b: f32, c: f32| lesser(lesser(a, b), c);
        let high = |a: f32, b: f32, c: f32| greater(greater(a, b), c);
        Self {
            normals,
            offsets,
            corners,
            rect: Rect {
                min: Vec2::new(low(a.x, b.x, c.x), low(a.z, b.z, c.z)),
                max: Vec2::new(high(a.x, b.x, c.x), high(a.z, b.z, c.z)),
            },
            heights: [low(a.y, b.y, c.y), high(a.y, b.y, c.y)],
            slope,
            steepness: if facing == Facing::Vertical { 1e30 } else { slope.abs().element_sum() },
            padding: THIN,
            facing,
            open_edges: 0,
            area,
            shell,
        }
    }

    #[inline]
    pub fn is_floor(&self) -> bool {
        self.facing == Facing::Floor
    }

    /// How far a point lies outside each edge.
    #[inline]
    pub fn distances(&self, at: Vec2) -> f32x4 {
        self.normals[0] * f32x4::splat(at.x) + self.normals[1] * f32x4::splat(at.y) - self.offsets
    }

    /// The height of its plane.
    #[inline]
    pub fn height(&self, at: Vec2) -> f32 {
        self.corners[0].y + (at - plan(self.corners[0])).dot(self.slope)
    }

    /// The height of its plane, kept within its own heights.
    #[inline]
    pub fn clamped_height(&self, at: Vec2) -> f32 {
        lesser(greater(self.height(at), self.heights[0]), self.heights[1])
    }

    /// Bounds on its height within a square that reaches `half` from a point.
    #[inline]
    pub fn heights_near(&self, at: Vec2, half: f32) -> [f32; 2] {
        let (middle, rise) = (self.height(at), self.steepness * half);
        [greater(middle - rise, self.heights[0]), lesser(middle + rise, self.heights[1])]
    }

    /// How far it rises across its longest edge, which for the side of a kerb on a hill is the kerb's own height.
    pub fn narrowest_rise(&self) -> f32 {
        let [a, b, c] = self.corners;
        let longest = greater(greater(a.distance_squared(b), b.distance_squared(c)), c.distance_squared(a));
        (plan((b - a).cross(c - a)).length_squared() / longest).sqrt()
    }

    #[inline]
    pub fn edge(&self, index: usize) -> [Vec3; 2] {
        [self.corners[index], self.corners[after(index, 3)]]
    }

    /// 1 if a vertical line through the point meets its front from above, -1 for its back, and 0 for a miss. Of the
    /// triangles that share an edge through the point, just one on each side counts it.
    #[cold]
    pub fn winding(&self, at: Vec2) -> i8 {
        let side = |edge: usize| {
            let [a, b] = self.edge(edge).map(plan);
            let is_forward = (a.x, a.y) < (b.x, b.y);
            if is_forward { exact_turn(a, b, at) < 0.0 } else { a != b && exact_turn(b, a, at) >= 0.0 }
        };
        let is_point = |edge: usize| plan(self.corners[edge]) == plan(self.corners[after(edge, 3)]);
        match [side(0), side(1), side(2)] {
            _ if (0..3).any(is_point) || !self.rect.contains(at) => 0,
            [true, true, true] => 1,
            [false, false, false] => -1,
            _ => 0,
        }
    }

    /// Where a walker who is stopped at a point meets it, and the direction in which that border runs.
    #[inline]
    pub fn border_at(&self, at: Vec2) -> (Vec2, Vec2) {
        let direction = |edge: usize| Vec2::new(self.normals[1].to_array()[edge], -self.normals[0].to_array()[edge]);
        if self.facing == Facing::Vertical {
            return (at, direction(0));
        }
        let distances = self.distances(at).to_array();
        if greater(greater(distances[0], distances[1]), distances[2]) < -THIN {
            return (at, self.slope.perp().normalize_or_zero());
        }
        // A shared edge is no border, so an open one comes first.
        let rank = |edge: usize| distances[edge] + f32::from(u8::from(distances[edge] > 0.0) & self.open_edges >> edge);
        let ranks = [rank(0), rank(1), rank(2)];
        let edge = if ranks[2] > greater(ranks[0], ranks[1]) { 2 } else { usize::from(ranks[1] > ranks[0]) };
        let [a, b] = self.edge(edge).map(plan);
        (closest_on_segment(at, a, b), direction(edge))
    }
}
