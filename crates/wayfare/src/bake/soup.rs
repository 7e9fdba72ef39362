//! One tile's triangles, in the tile's own coordinates, with a grid for finding them by place.

use glam::{Vec2, Vec3};

use super::grid::{Grid, Seen};
use super::metrics::{CRACK, Metrics, SLACK};
use super::topology::{Facing, Traits};
use crate::area::Area;
use crate::geometry::{Plane, Rect, height_range, lesser, narrow, plan, ring, turn};

#[derive(Clone, Copy, Debug)]
pub struct Triangle {
    pub corners: [Vec3; 3],
    pub plane: Plane,
    pub rect: Rect,
    pub heights: [f32; 2],
    pub area: Area,
    pub traits: Traits,
}

impl Triangle {
    pub fn new(corners: [Vec3; 3], area: Area, traits: Traits) -> Self {
        let (rect, heights) = (Rect::around(corners.map(plan)), height_range(corners.map(|corner| corner.y)));
        Self { plane: Plane::through(corners), rect, heights, corners, area, traits }
    }

    pub fn is_floor(&self) -> bool {
        self.traits.facing == Facing::Floor
    }

    /// Its plane's height, kept within its own range, since a steep plane soon leaves that.
    pub fn height(&self, at: Vec2) -> f32 {
        crate::geometry::greater(lesser(self.plane.height(at), self.heights[1]), self.heights[0])
    }

    /// For an upward triangle: how far inside each edge a point is, times that edge's length.
    pub fn depths(&self, at: Vec2) -> [f32; 3] {
        let [a, b, c] = self.corners.map(plan);
        [turn(b, a, at), turn(c, b, at), turn(a, c, at)]
    }

    /// For an upward triangle: the part of a segment that is over it, as fractions of its length.
    pub fn clip_segment(&self, a: Vec2, b: Vec2) -> Option<[f32; 2]> {
        let mut span = [0.0, 1.0];
        self.depths(a).into_iter().zip(self.depths(b)).for_each(|(start, end)| narrow(&mut span, start, end));
        (span[0] < span[1]).then_some(span)
    }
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
        self.grid.fill(metrics.window(), flat().count().isqrt(), flat().map(|(index, t)| (index, t.corners.map(plan))));
        self.promote_steps(metrics);
    }

    /// Visits the triangles, other than vertical ones, that may come within `margin` of an outline and reach into
    /// a range of heights.
    #[inline]
    pub fn visit(
        &self,
        outline: &[Vec2],
        margin: f32,
        heights: [f32; 2],
        seen: &mut Seen,
        mut visit: impl FnMut(&Triangle),
    ) {
        let near = Rect::around(outline.iter().copied()).grown(margin);
        let is_near = |index: usize| {
            let triangle = &self.triangles[index];
            (triangle.heights[0] <= heights[1]) & (triangle.heights[1] >= heights[0]) & triangle.rect.overlaps(near)
        };
        self.grid.visit(outline, margin, seen, is_near, |index| visit(&self.triangles[index]));
    }

    /// A steep face that rises no more than `climb` above the floor at its foot is walked like floor.
    fn promote_steps(&mut self, metrics: &Metrics) {
        let (mut outline, mut steps) = (Vec::new(), Vec::new());
        for (index, triangle) in self.triangles.iter().enumerate().filter(|(_, t)| t.traits.facing == Facing::Steep) {
            outline.clear();
            outline.extend(triangle.corners.map(plan));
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
            let corners = steep.corners.map(plan);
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

    fn has_floor(&self, at: Vec2, [low, high]: [f32; 2]) -> bool {
        self.grid.at(at).iter().map(|&index| &self.triangles[index as usize]).any(|triangle| {
            triangle.is_floor()
                && triangle.rect.contains(at)
                && (low..=high).contains(&triangle.height(at))
                && triangle.depths(at).iter().all(|&depth| depth >= 0.0)
        })
    }
}
