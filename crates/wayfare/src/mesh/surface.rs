//! The height of the ground under polygons, kept apart from them.

use glam::{Vec2, Vec3};

use crate::area::Area;
use crate::geometry::{Plane, Rect, closest_on_segment, floor, greater, height_range, lesser, plan, ring, turn};

/// A marked area laid flat on plain ground is what one walks on, even if it lies this many metres lower.
pub const MARKED_LIFT: f32 = 0.005;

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

    /// The places that have a sample of this run next to them.
    fn reach(&self, run: &Run, row: i32) -> Rect {
        let place = |column: u16| self.origin + Vec2::new(column.into(), row as f32) * self.spacing;
        Rect { min: place(run.first), max: place(run.last) }.grown(1.01 * self.spacing)
    }
}

impl Facet {
    /// The square of how far `at` is outside, seen from above.
    fn miss(&self, at: Vec2) -> f32 {
        let [a, b, c] = self.corners.map(plan);
        if (turn(a, b, at) <= 0.0) & (turn(b, c, at) <= 0.0) & (turn(c, a, at) <= 0.0) {
            return 0.0;
        }
        ring(&[a, b, c]).map(|(a, b)| closest_on_segment(at, a, b).distance_squared(at)).fold(f32::INFINITY, lesser)
    }

    fn height(&self, at: Vec2) -> f32 {
        let [low, high] = self.heights();
        lesser(greater(Plane::through(self.corners).height(at), low), high)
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
            None => self.facet_at(at).map_or(0.0, |facet| facet.height(at)),
        }
    }

    /// The highest facet over `at`, or failing that the nearest.
    pub fn facet_at(&self, at: Vec2) -> Option<&Facet> {
        let mut best: Option<(&Facet, f32)> = None;
        let top = |facet: &Facet| facet.height(at) + if facet.area == Area::GROUND { 0.0 } else { MARKED_LIFT };
        let mut previous = u32::MAX;
        let mut consider = |index: u32| {
            if std::mem::replace(&mut previous, index) != index {
                let facet = &self.facets[index as usize];
                let miss = facet.miss(at);
                if best.is_none_or(|(other, least)| miss < least || (miss == least && top(facet) > top(other))) {
                    best = Some((facet, miss));
                }
            }
        };
        let mut found = false;
        if let Some(samples) = &self.samples {
            samples.visit(Rect { min: at, max: at }, |run, _| {
                found = true;
                consider(run.facet);
            });
        }
        if !found {
            (0..self.facets.len() as u32).for_each(consider);
        }
        best.map(|(facet, _)| facet)
    }

    /// Bounds on the height within a convex, counter-clockwise polygon.
    pub fn heights_within(&self, corners: impl Iterator<Item = Vec2> + Clone) -> [f32; 2] {
        if let Some(plane) = &self.plane {
            return height_range(corners.map(|corner| plane.height(corner)));
        }
        const ROUNDING: f32 = 0.001;
        let mut range = height_range([]);
        if let Some(samples) = &self.samples {
            let bounds = Rect::around(corners.clone());
            let mut include = |run: &Run, row: i32| {
                let facet = &self.facets[run.facet as usize];
                let [low, high] = facet.heights();
                if (low >= range[0]) & (high <= range[1]) {
                    return;
                }
                let (plane, reach) = (Plane::through(facet.corners), samples.reach(run, row));
                let Rect { min, max } = Rect { min: reach.min.max(bounds.min), max: reach.max.min(bounds.max) };
                let (middle, rise) = (plane.height(min.midpoint(max)), plane.slope.abs().dot((max - min).abs()) / 2.0);
                let clamped = |y: f32| lesser(greater(y, low), high);
                let (bottom, top) = (clamped(middle - rise - ROUNDING), clamped(middle + rise + ROUNDING));
                if (bottom < range[0]) | (top > range[1]) && touches(corners.clone(), reach) {
                    let [least, most] = height_range(corners.clone().map(|at| clamped(plane.height(at))));
                    range = [lesser(range[0], greater(bottom, least)), greater(range[1], lesser(top, most))];
                }
            };
            // The extremes are mostly at corners. With those known, few other facets need a closer look.
            corners.clone().for_each(|at| samples.visit(Rect { min: at, max: at }, &mut include));
            samples.visit(bounds, include);
        }
        if range[0] <= range[1] { range } else { height_range(self.facets.iter().flat_map(Facet::heights)) }
    }
}

/// Whether no edge of a convex, counter-clockwise polygon has all of a rectangle outside it.
fn touches(corners: impl Iterator<Item = Vec2> + Clone, rect: Rect) -> bool {
    corners.clone().zip(corners.cycle().skip(1)).all(|(a, b)| {
        let x = if b.y < a.y { rect.max.x } else { rect.min.x };
        turn(a, b, Vec2::new(x, if b.x > a.x { rect.max.y } else { rect.min.y })) >= 0.0
    })
}
