//! The height of the ground under polygons, kept apart from them.

use glam::{Vec2, Vec3};

use super::extents::Extents;
use crate::area::Area;
use crate::geometry::{Plane, Rect, closest_on_segment, floor, greater, height_range, lesser, plan, turn};

/// A marked area laid flat on plain ground is what one walks on, even if it lies this many metres lower.
pub const MARKED_LIFT: f32 = 0.005;

/// How far from a sample its facet may give the height, in samples.
const REACH: f32 = 1.01;

/// A stretch of ground that does not overlap itself.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Surface {
    /// Present if all of the ground lies in it.
    pub plane: Option<Plane>,
    pub facets: Vec<Facet>,
    /// Finds facets by place. An imported polygon has so few that it goes without.
    pub samples: Option<Samples>,
}

/// One of the level's own triangles, facing up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Facet {
    pub corners: [Vec3; 3],
    pub area: Area,
}

/// Which facet lies under each point of a grid, as runs along X.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Samples {
    /// The point in column 0 of row 0.
    pub origin: Vec2,
    pub spacing: f32,
    /// Where each row's runs start, and where the last row's end.
    pub rows: Vec<u32>,
    pub runs: Vec<Run>,
    /// For the patches near a step: every facet in them, in order of patch.
    pub near_steps: Vec<Near>,
}

/// The side of a patch, in samples.
pub const PATCH: i32 = 2;

/// A facet that reaches into a patch, which is given by row and column.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Near {
    pub patch: [u16; 2],
    pub facet: u32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Run {
    pub first: u16,
    pub last: u16,
    pub facet: u32,
}

impl Samples {
    pub fn row(&self, row: usize) -> &[Run] {
        &self.runs[self.rows[row] as usize..self.rows[row + 1] as usize]
    }

    /// Visits the runs of samples in and next to `rect`, each with its row.
    fn visit(&self, rect: Rect, mut visit: impl FnMut(&Run, i32)) {
        let [low, high] = [rect.min, rect.max].map(|p| (p - self.origin) / self.spacing);
        let last_row = self.rows.len() as i32 - 2;
        let (first, last) = (floor(low.x), floor(high.x).saturating_add(1));
        for row in floor(low.y).max(0)..=floor(high.y).saturating_add(1).min(last_row) {
            let runs = self.row(row as usize);
            let runs = &runs[runs.partition_point(|run| i32::from(run.last) < first)..];
            runs.iter().take_while(|run| i32::from(run.first) <= last).for_each(|run| visit(run, row));
        }
    }

    /// The facets listed for the patch that a point is in.
    #[inline]
    fn listed(&self, at: Vec2) -> impl Iterator<Item = &Near> {
        let patch = ((at - self.origin) / self.spacing + 0.5) / PATCH as f32;
        self.listed_between([patch.y as u16, patch.x as u16], patch.x as u16)
    }

    /// The facets listed for a patch, and for those after it in its row up to a column.
    #[inline]
    fn listed_between(&self, patch: [u16; 2], last: u16) -> impl Iterator<Item = &Near> {
        // As one number, so that the search takes no branch.
        let key = |[row, column]: [u16; 2]| u32::from(row) << 16 | u32::from(column);
        let rest = &self.near_steps[self.near_steps.partition_point(|near| key(near.patch) < key(patch))..];
        rest.iter().take_while(move |near| key(near.patch) <= key([patch[0], last]))
    }
}

impl Facet {
    /// The nearest point of its outline, seen from above.
    fn nearest_on_outline(&self, at: Vec2) -> Vec2 {
        let [a, b, c] = self.corners.map(plan);
        let nearer = |p: Vec2, q: Vec2| if p.distance_squared(at) <= q.distance_squared(at) { p } else { q };
        nearer(nearer(closest_on_segment(at, a, b), closest_on_segment(at, b, c)), closest_on_segment(at, c, a))
    }

    /// Between the samples of finely cut ground, a facet stands in for its neighbours, so its plane goes on a little.
    fn height(&self, at: Vec2) -> f32 {
        let [low, high] = self.reach();
        lesser(greater(Plane::through(self.corners).height(at), low), high)
    }

    #[inline]
    fn reach(&self) -> [f32; 2] {
        const OVERSHOOT: f32 = 0.15;
        let [low, high] = self.heights();
        if low < high && high - low < 2.0 * OVERSHOOT { [low - OVERSHOOT, high + OVERSHOOT] } else { [low, high] }
    }

    /// Widens a range of heights by its own, as far as they are both within a rectangle and within a convex polygon.
    fn widen(&self, range: &mut [f32; 2], Rect { min, max }: Rect, corners: impl Iterator<Item = Vec2>) {
        const ROUNDING: f32 = 0.001;
        let [low, high] = self.reach();
        if low == high {
            *range = [lesser(range[0], low), greater(range[1], high)];
            return;
        }
        let plane = Plane::through(self.corners);
        let (middle, rise) = (plane.height(min.midpoint(max)), plane.slope.abs().dot((max - min).abs()) / 2.0);
        let clamped = |y: f32| lesser(greater(y, low), high);
        let (bottom, top) = (clamped(middle - rise - ROUNDING), clamped(middle + rise + ROUNDING));
        if (bottom < range[0]) | (top > range[1]) {
            let [least, most] = height_range(corners.map(|at| clamped(plane.height(at))));
            *range = [lesser(range[0], greater(bottom, least)), greater(range[1], lesser(top, most))];
        }
    }

    fn holds(&self, at: Vec2) -> bool {
        let (a, b, c) = (plan(self.corners[0]), plan(self.corners[1]), plan(self.corners[2]));
        (turn(a, b, at) <= 0.0) & (turn(b, c, at) <= 0.0) & (turn(c, a, at) <= 0.0)
    }

    #[inline]
    fn heights(&self) -> [f32; 2] {
        let [a, b, c] = self.corners;
        [lesser(lesser(a.y, b.y), c.y), greater(greater(a.y, b.y), c.y)]
    }
}

impl Surface {
    pub fn of_plane(plane: Plane) -> Self {
        Self { plane: Some(plane), ..Self::default() }
    }

    #[inline]
    pub fn height(&self, at: Vec2) -> f32 {
        match &self.plane {
            Some(plane) => plane.height(at),
            None => self.ground_at(at).map_or(0.0, |(_, y)| y),
        }
    }

    /// The highest facet over `at`, or failing that the nearest.
    pub fn facet_at(&self, at: Vec2) -> Option<&Facet> {
        self.ground_at(at).map(|(facet, _)| facet)
    }

    /// That facet, and its height there.
    fn ground_at(&self, at: Vec2) -> Option<(&Facet, f32)> {
        let top = |(facet, y): (&Facet, f32)| y + if facet.area == Area::GROUND { 0.0 } else { MARKED_LIFT };
        let (mut highest, mut ceiling) = (None, f32::NEG_INFINITY);
        self.visit_near(at, |facet| {
            ceiling = greater(ceiling, facet.heights()[1]);
            if facet.holds(at) {
                let ground = (facet, facet.height(at));
                highest = highest.filter(|&other| top(other) >= top(ground)).or(Some(ground));
            }
        });
        if let (Some((_, y)), Some(samples)) = (highest, &self.samples)
            && ceiling > y + samples.spacing
        {
            highest = self.slot_side(at, y + samples.spacing, samples.spacing / 2.0).or(highest);
        }
        highest.or_else(|| {
            let mut nearest = (None, f32::INFINITY);
            self.visit_near(at, |facet| {
                let miss = facet.nearest_on_outline(at).distance_squared(at);
                if miss < nearest.1 {
                    nearest = (Some(facet), miss);
                }
            });
            nearest.0.map(|facet| (facet, facet.height(at)))
        })
    }

    /// The side of a bridged slot that a point lies in, so that the floor far below does not count. Both sides are
    /// above a height, and within `reach`.
    #[cold]
    fn slot_side(&self, at: Vec2, above: f32, reach: f32) -> Option<(&Facet, f32)> {
        let nearest = |is_wanted: &dyn Fn(Vec2) -> bool| {
            let (mut nearest, mut least) = (None, reach * reach);
            self.visit_near(at, |facet| {
                let way = facet.nearest_on_outline(at) - at;
                if way.length_squared() < least && is_wanted(way) && facet.height(at) > above {
                    (nearest, least) = (Some((facet, way)), way.length_squared());
                }
            });
            nearest
        };
        let (facet, way) = nearest(&|_| true)?;
        nearest(&|other| other.dot(way) < 0.0).map(|_| (facet, facet.height(at)))
    }

    /// Visits the facets that may lie under a point.
    #[inline]
    fn visit_near<'a>(&'a self, at: Vec2, mut visit: impl FnMut(&'a Facet)) {
        let (point, mut previous) = (Rect { min: at, max: at }, u32::MAX);
        if let Some(samples) = &self.samples {
            for near in samples.listed(at) {
                previous = near.facet;
                visit(&self.facets[near.facet as usize]);
            }
            if previous == u32::MAX {
                samples.visit(point, |run, _| {
                    if std::mem::replace(&mut previous, run.facet) != run.facet {
                        visit(&self.facets[run.facet as usize]);
                    }
                });
            }
        }
        if previous == u32::MAX {
            self.facets.iter().for_each(visit);
        }
    }

    /// Bounds on the height within a convex, counter-clockwise polygon.
    pub fn heights_within(&self, corners: impl Iterator<Item = Vec2> + Clone) -> [f32; 2] {
        if let Some(plane) = &self.plane {
            return height_range(corners.map(|corner| plane.height(corner)));
        }
        let range = self.samples.as_ref().map_or(height_range([]), |samples| self.sampled_heights(samples, corners));
        if range[0] <= range[1] { range } else { height_range(self.facets.iter().flat_map(Facet::heights)) }
    }

    /// Bounds on the facets of the runs and patches that a polygon comes within a sample of.
    fn sampled_heights(&self, samples: &Samples, corners: impl Iterator<Item = Vec2> + Clone) -> [f32; 2] {
        let outline = Extents::new(corners.clone().map(|at| (at - samples.origin) / samples.spacing));
        let mut range = height_range([]);
        let mut include = |facet: u32, within: Rect, [first, last]: [u16; 2]| {
            let facet = &self.facets[facet as usize];
            let [low, high] = facet.reach();
            if (low < range[0]) | (high > range[1]) {
                let min = within.min.with_x(greater(within.min.x, f32::from(first) - REACH));
                let max = within.max.with_x(lesser(within.max.x, f32::from(last) + REACH));
                let [min, max] = [min, max].map(|at| samples.origin + at * samples.spacing);
                facet.widen(&mut range, Rect { min, max }, corners.clone());
            }
        };
        let (top, bottom) = (floor(outline.bounds.min.y).max(0), floor(outline.bounds.max.y).saturating_add(1));
        let bottom = bottom.min(samples.rows.len() as i32 - 2);
        for row in top..=bottom {
            let (within, runs) = (outline.between(row as f32 - REACH, row as f32 + REACH), samples.row(row as usize));
            let runs = runs[runs.partition_point(|run| f32::from(run.last) + REACH < within.min.x)..].iter();
            for run in runs.take_while(|run| f32::from(run.first) - REACH <= within.max.x) {
                include(run.facet, within, [run.first, run.last]);
            }
        }
        for row in (top / PATCH..=bottom / PATCH).filter(|_| !samples.near_steps.is_empty()) {
            let within = outline.between((row * PATCH) as f32 - 0.5, ((row + 1) * PATCH) as f32 - 0.5);
            let [left, right] = [within.min.x, within.max.x].map(|at| ((at + 0.5) / PATCH as f32) as u16);
            for near in samples.listed_between([row as u16, left], right) {
                let first = near.patch[1].saturating_mul(PATCH as u16);
                include(near.facet, within, [first, first.saturating_add(PATCH as u16 - 1)]);
            }
        }
        range
    }
}
