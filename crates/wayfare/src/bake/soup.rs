//! One tile's triangles, in the tile's own coordinates, with a grid for finding them by place.

use glam::{Vec2, Vec3};

use super::bins::extent_in_band;
use super::metrics::{CRACK, Metrics, SLACK};
use super::topology::{Facing, Traits};
use crate::area::Area;
use crate::geometry::{Plane, Rect, height_range, lesser, narrow, plan, ring, turn};
use crate::sets::Buckets;

/// The most bins along a side of the grid.
const MAX_BINS: usize = 128;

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
    grid: Buckets<u32>,
    entries: Vec<(u32, u32)>,
    bounds: Rect,
    bins: usize,
    bins_per_metre: f32,
}

/// Lets a search meet each triangle once, though it is in several bins.
#[derive(Default)]
pub struct Seen {
    marks: Vec<u32>,
    search: u32,
}

impl Soup {
    pub fn fill(&mut self, triangles: impl Iterator<Item = ([Vec3; 3], Area, Traits)>, metrics: &Metrics) {
        self.triangles.clear();
        self.triangles.extend(triangles.map(|(corners, area, traits)| Triangle {
            plane: Plane::through(corners),
            rect: Rect::around(corners.map(plan)),
            heights: height_range(corners.map(|corner| corner.y)),
            corners,
            area,
            traits,
        }));
        self.build_grid(Rect { min: Vec2::ZERO, max: Vec2::splat(metrics.tile_size) }.grown(metrics.reach()));
        self.promote_steps(metrics);
    }

    fn build_grid(&mut self, bounds: Rect) {
        let flat = || self.triangles.iter().zip(0..).filter(|(t, _)| t.traits.facing != Facing::Vertical);
        self.bins = flat().count().isqrt().clamp(1, MAX_BINS);
        self.bins_per_metre = self.bins as f32 / (bounds.max.x - bounds.min.x);
        self.bounds = bounds;
        let mut entries = std::mem::take(&mut self.entries);
        entries.clear();
        for (triangle, index) in flat() {
            self.visit_bins(&triangle.corners.map(plan), triangle.rect, 0.0, |first, last| {
                entries.extend((first..=last).map(|bin| (bin as u32, index)));
            });
        }
        self.grid.fill(self.bins * self.bins, &entries);
        self.entries = entries;
    }

    /// Visits, a row at a time, the first and last bin within `margin` of an outline whose bounds are `rect`.
    fn visit_bins(&self, outline: &[Vec2], rect: Rect, margin: f32, mut visit: impl FnMut(usize, usize)) {
        let bin = |at: f32, axis| (((at - self.bounds.min[axis]) * self.bins_per_metre) as usize).min(self.bins - 1);
        let rect = rect.grown(margin);
        let ([left, right], [top, bottom]) =
            ([rect.min.x, rect.max.x].map(|x| bin(x, 0)), [rect.min.y, rect.max.y].map(|z| bin(z, 1)));
        let is_large = right - left > 2 && bottom - top > 2;
        for row in top..=bottom {
            let (mut first, mut last) = (left, right);
            if is_large {
                let margin = margin + CRACK;
                let [low, high] = [row, row + 1].map(|row| self.bounds.min.y + row as f32 / self.bins_per_metre);
                let [from, to] = extent_in_band(outline, low - margin, high + margin);
                (first, last) = (bin(from - margin, 0), bin(to + margin, 0));
            }
            if first <= last {
                visit(row * self.bins + first, row * self.bins + last);
            }
        }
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
        seen.search = seen.search.wrapping_add(1);
        if seen.search <= 1 || seen.marks.len() < self.triangles.len() {
            (seen.marks, seen.search) = (vec![0; self.triangles.len()], 1);
        }
        let rect = Rect::around(outline.iter().copied());
        let near = rect.grown(margin);
        self.visit_bins(outline, rect, margin, |first, last| {
            for &index in self.grid.range(first, last) {
                let triangle = &self.triangles[index as usize];
                let is_near = (triangle.heights[0] <= heights[1])
                    & (triangle.heights[1] >= heights[0])
                    & triangle.rect.overlaps(near);
                if is_near && std::mem::replace(&mut seen.marks[index as usize], seen.search) != seen.search {
                    visit(triangle);
                }
            }
        });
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
        let mut found = false;
        self.visit_bins(&[at], Rect { min: at, max: at }, 0.0, |bin, _| {
            found = self.grid.get(bin).iter().map(|&index| &self.triangles[index as usize]).any(|triangle| {
                triangle.is_floor()
                    && triangle.rect.contains(at)
                    && (low..=high).contains(&triangle.height(at))
                    && triangle.depths(at).iter().all(|&depth| depth >= 0.0)
            });
        });
        found
    }
}
