//! One tile's triangles, in the tile's own coordinates, with a grid for finding them by place.

use glam::{Vec2, Vec3};
use wide::f32x4;

use super::grid::{Grid, Place, Seen};
use super::metrics::{CRACK, Metrics, SLACK};
use super::topology::{Facing, Traits};
use crate::area::Area;
use crate::geometry::{Plane, Rect, height_range, lesser, narrow, plan, ring, turn};

#[derive(Clone, Copy, Debug)]
pub struct Triangle {
    pub corners: [Vec3; 3],
    /// The same: X, Y and Z, with a lane for each corner and the first again.
    pub lanes: [f32x4; 3],
    pub plane: Plane,
    pub rect: Rect,
    pub heights: [f32; 2],
    pub area: Area,
    pub traits: Traits,
}

impl Triangle {
    #[inline]
    pub fn new(corners: [Vec3; 3], area: Area, traits: Traits) -> Self {
        let [a, b, c] = corners;
        let lanes = |k: usize| f32x4::from_array([a[k], b[k], c[k], a[k]]);
        let (min, max) = (a.min(b).min(c), a.max(b).max(c));
        let (rect, heights) = (Rect { min: plan(min), max: plan(max) }, height_range([a.y, b.y, c.y]));
        Self {
            corners,
            lanes: [lanes(0), lanes(1), lanes(2)],
            plane: Plane::through(corners),
            rect,
            heights,
            area,
            traits,
        }
    }

    pub fn is_floor(&self) -> bool {
        self.traits.facing == Facing::Floor
    }

    #[inline]
    pub fn outline(&self) -> [Vec2; 3] {
        let [a, b, c] = self.corners;
        [plan(a), plan(b), plan(c)]
    }

    /// Its plane's height, kept within its own range, since a steep plane soon leaves that.
    pub fn height(&self, at: Vec2) -> f32 {
        crate::geometry::greater(lesser(self.plane.height(at), self.heights[1]), self.heights[0])
    }

    /// For an upward triangle: how far inside each edge a point is, times that edge's length.
    #[inline]
    pub fn depths(&self, at: Vec2) -> [f32; 3] {
        let [a, b, c] = self.outline();
        [turn(b, a, at), turn(c, b, at), turn(a, c, at)]
    }

    /// For an upward triangle: the part of a segment that is over it, as fractions of its length.
    #[inline]
    pub fn clip_segment(&self, a: Vec2, b: Vec2) -> Option<[f32; 2]> {
        let (start, end, mut span) = (self.depths(a), self.depths(b), [0.0, 1.0]);
        if (0..3).fold(false, |outside, k| outside | ((start[k] < 0.0) & (end[k] < 0.0))) {
            return None;
        }
        (0..3).for_each(|k| narrow(&mut span, start[k], end[k]));
        (span[0] < span[1]).then_some(span)
    }
}

/// Which triangles a search wants.
#[derive(Clone, Copy)]
pub enum Kinds {
    /// Floors, and steep faces, since some of those become floors.
    Upward,
    /// All but the vertical ones.
    All,
}

#[derive(Default)]
pub struct Soup {
    pub triangles: Vec<Triangle>,
    /// The triangles that are not vertical.
    grid: Grid,
}

impl Soup {
    pub fn fill(&mut self, triangles: impl Iterator<Item = ([Vec3; 3], Area, Traits)>, metrics: &Metrics) {
        self.triangles.clear();
        self.triangles.extend(triangles.map(|(corners, area, traits)| Triangle::new(corners, area, traits)));
        let flat = || (0..).zip(&self.triangles).filter(|(_, t)| t.traits.facing != Facing::Vertical);
        let places = flat().map(|(index, t)| {
            let kinds = if t.traits.facing == Facing::Down { Kinds::All } else { Kinds::Upward };
            (index, Place { outline: t.outline(), heights: t.heights, rank: kinds as u8 })
        });
        let heights = height_range(self.triangles.iter().flat_map(|t| t.heights));
        self.grid.fill((metrics.window(), heights), (flat().count() / 6).isqrt(), places);
        self.promote_steps(metrics);
    }

    /// The triangles that may come within `margin` of an outline and reach into a range of heights.
    #[inline]
    pub fn gather<'a, const N: usize>(
        &self,
        outline: [Vec2; N],
        margin: f32,
        heights: [f32; 2],
        kinds: Kinds,
        seen: &'a mut Seen,
    ) -> &'a [u32] {
        self.grid.gather(Place { outline, heights, rank: kinds as u8 }, margin, seen)
    }

    /// A steep face that rises no more than `climb` above the floor at its foot is walked like floor.
    fn promote_steps(&mut self, metrics: &Metrics) {
        let (mut outline, mut steps) = (Vec::new(), Vec::new());
        for (index, triangle) in self.triangles.iter().enumerate().filter(|(_, t)| t.traits.facing == Facing::Steep) {
            outline.clear();
            outline.extend(triangle.outline());
            let window = metrics.window();
            if !window.contains(triangle.rect.min) || !window.contains(triangle.rect.max) {
                window.clip_convex(&mut outline);
            }
            // A little inside each corner, since the floor at the foot may end where the face does.
            let centre = outline.iter().sum::<Vec2>() / outline.len() as f32;
            let inside = |corner: Vec2| corner + (centre - corner) * lesser(0.1, CRACK / centre.distance(corner));
            if !outline.is_empty() && outline.iter().all(|&corner| self.is_low(triangle, inside(corner), metrics)) {
                steps.push(index);
            }
        }
        for index in steps {
            let traits = &mut self.triangles[index].traits;
            (traits.facing, traits.continued) = (Facing::Floor, 0);
        }
    }

    /// Whether the top of a steep triangle's fall line through `at` is within `climb` of a floor below it.
    fn is_low(&self, steep: &Triangle, at: Vec2, metrics: &Metrics) -> bool {
        let steepness = steep.plane.slope.length();
        let uphill = steep.plane.slope / steepness;
        let run = |direction: Vec2| {
            let corners = steep.outline();
            let exits = ring(&corners).map(|(a, b)| (turn(b, a, at), (b - a).perp_dot(direction)));
            exits.filter(|&(_, speed)| speed > 0.0).map(|(depth, speed)| depth / speed).fold(f32::MAX, lesser)
        };
        let (up, down) = (run(uphill), run(-uphill));
        let top = steep.height(at + uphill * up);
        let heights = [top - metrics.climb - SLACK, steep.heights[1] + metrics.climb];
        let stride = metrics.climb / steepness;
        // The floor starts at the face's own foot, or the face is sunk into it or continued by another.
        [lesser(up + down, stride), stride]
            .into_iter()
            .any(|run| self.has_floor(at + uphill * (up - run - 0.003), heights))
    }

    pub fn has_floor(&self, at: Vec2, [low, high]: [f32; 2]) -> bool {
        self.grid.any(Place { outline: [at], heights: [low, high], rank: Kinds::Upward as u8 }, 0.0, |index| {
            let triangle = &self.triangles[index];
            triangle.is_floor()
                && (low..=high).contains(&triangle.height(at))
                && triangle.depths(at).iter().all(|&depth| depth >= 0.0)
        })
    }
}
