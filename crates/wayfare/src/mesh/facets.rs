//! The triangles of uneven ground, and the grid that finds those near a point.

use glam::{Vec2, Vec3};
use wide::f32x4;

use crate::level::area::Area;
use crate::math::geometry::{Plane, closest_on_segment, floor, greater, lesser, to_xz};

/// One of the level's own triangles, facing up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Facet {
    pub corners: [Vec3; 3],
    pub area: Area,
}

/// Which facet lies under each point of a grid, as runs along X.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct FacetGrid {
    /// The point in column 0 of row 0.
    pub origin: Vec2,
    pub spacing: f32,
    /// Where each row's runs start, and where the last row's end.
    pub rows: Vec<u32>,
    pub runs: Vec<FacetRun>,
    /// Every facet of each patch that is near a step, in order of patch. Samples alone would miss the step's exact
    /// edge.
    pub near_steps: Vec<PatchFacet>,
}

/// The side of a patch, in samples. Larger patches would list more facets for each lookup.
pub const PATCH: i32 = 2;

/// A facet that reaches into a patch, which is given by row and column.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PatchFacet {
    pub patch: [u16; 2],
    pub facet: u32,
}

/// The columns from `first` to `last` of one row, which all lie over the same facet.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FacetRun {
    pub first: u16,
    pub last: u16,
    pub facet: u32,
}

impl FacetGrid {
    pub fn row(&self, row: usize) -> &[FacetRun] {
        &self.runs[self.rows[row] as usize..self.rows[row + 1] as usize]
    }

    /// The row and the column of the patch that holds a point.
    #[inline(always)]
    pub(super) fn patch_at(&self, at: Vec2) -> [u16; 2] {
        let patch = ((at - self.origin) / self.spacing + 0.5) / PATCH as f32;
        [patch.y as u16, patch.x as u16]
    }

    /// The facets listed for the patch that holds a point.
    #[inline(always)]
    pub(super) fn listed_at(&self, at: Vec2) -> &[PatchFacet] {
        let key = |[row, column]: [u16; 2]| u32::from(row) << 16 | u32::from(column);
        let wanted = key(self.patch_at(at));
        let rest = &self.near_steps[self.near_steps.partition_point(|near| key(near.patch) < wanted)..];
        &rest[..rest.iter().take_while(|near| key(near.patch) == wanted).count()]
    }

    /// The facets under the four samples round a point, and their count. Samples that share one give it once.
    #[inline(always)]
    pub(super) fn sampled_at(&self, at: Vec2) -> ([u32; 4], usize) {
        let cell = (at - self.origin) / self.spacing;
        let (column, top) = (floor(cell.x), floor(cell.y));
        let (mut facets, mut count) = ([u32::MAX; 4], 0);
        for row in [top, top.saturating_add(1)] {
            let Some(&[start, end, ..]) = self.rows.get(row as usize..) else { continue };
            let runs = &self.runs[start as usize..end as usize];
            let runs = &runs[runs.partition_point(|run| i32::from(run.last) < column)..];
            for run in runs.iter().take(2).take_while(|run| i32::from(run.first) - 1 <= column) {
                let is_new = facets.iter().fold(true, |is_new, &known| is_new & (known != run.facet));
                facets[count % 4] = if is_new { run.facet } else { u32::MAX };
                count += usize::from(is_new);
            }
        }
        (facets, count)
    }
}

impl Facet {
    /// The nearest point of its outline, seen from above.
    pub(super) fn nearest_on_outline(&self, at: Vec2) -> Vec2 {
        let [a, b, c] = self.corners.map(to_xz);
        let nearer = |p: Vec2, q: Vec2| if p.distance_squared(at) <= q.distance_squared(at) { p } else { q };
        nearer(nearer(closest_on_segment(at, a, b), closest_on_segment(at, b, c)), closest_on_segment(at, c, a))
    }

    /// Returns the height of its plane at a point. On finely cut ground a facet stands in for its unsampled neighbours,
    /// so the plane goes on a little past it.
    #[inline]
    pub(super) fn height(&self, at: Vec2) -> f32 {
        let [low, high] = self.reach();
        if low == high { high } else { lesser(greater(Plane::through(self.corners).height(at), low), high) }
    }

    #[inline]
    pub(super) fn reach(&self) -> [f32; 2] {
        /// How far a small facet's plane may rise or fall past its corners, in metres. More would turn a steep sliver
        /// into a spike.
        const OVERSHOOT: f32 = 0.15;
        let [low, high] = self.heights();
        if low < high && high - low < 2.0 * OVERSHOOT { [low - OVERSHOOT, high + OVERSHOOT] } else { [low, high] }
    }

    /// For each edge, with the first one twice: the orientation of a point, and the edge's squared length.
    #[inline(always)]
    fn sides(&self, at: Vec2) -> (f32x4, f32x4) {
        let [a, b, c] = self.corners;
        let (x, z) = (f32x4::from([a.x, b.x, c.x, a.x]), f32x4::from([a.z, b.z, c.z, a.z]));
        let (run, rise) = (f32x4::from([b.x, c.x, a.x, b.x]) - x, f32x4::from([b.z, c.z, a.z, b.z]) - z);
        (run * (at.y - z) - rise * (at.x - x), run * run + rise * rise)
    }

    /// Whether a point is well over `reach` outside the line of some edge. The margin covers rounding.
    #[inline(always)]
    pub(super) fn is_far_from(&self, at: Vec2, reach: f32) -> bool {
        let (side, squared) = self.sides(at);
        (side * side.abs()).simd_gt(squared * (1.5 * reach * reach)).any()
    }

    #[inline(always)]
    pub(super) fn holds(&self, at: Vec2) -> bool {
        // Two facets get exactly opposite values for the edge that they share, so no point falls between them.
        let [a, b, c] = self.corners.map(|corner| to_xz(corner) - at);
        greater(greater(a.perp_dot(b), b.perp_dot(c)), c.perp_dot(a)) <= 0.0
    }

    #[inline]
    pub(super) fn heights(&self) -> [f32; 2] {
        let [a, b, c] = self.corners;
        [lesser(lesser(a.y, b.y), c.y), greater(greater(a.y, b.y), c.y)]
    }
}
