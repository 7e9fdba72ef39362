//! Bounds the height of a surface within a convex polygon, by reading the surface's grid row by row.

use glam::Vec2;
use wide::f32x4;

use super::facets::{Facet, FacetGrid, PATCH};
use super::surface::HeightSurface;
use crate::math::geometry::{Plane, Rect, floor, greater, height_range, lesser};

/// How far from a sample its facet may give the height, in samples.
const REACH: f32 = 1.01;

/// The bounds are widened by this many metres to cover rounding.
const ROUNDING: f32 = 0.001;

impl HeightSurface {
    /// Bounds on the height within a convex, counter-clockwise polygon.
    pub fn heights_within(&self, corners: impl Iterator<Item = Vec2> + Clone) -> [f32; 2] {
        if let Some(plane) = &self.plane {
            return height_range(corners.map(|corner| plane.height(corner)));
        }
        let range = self.samples.as_ref().map_or(height_range([]), |samples| self.sampled_heights(samples, corners));
        if range[0] <= range[1] { range } else { height_range(self.facets.iter().flat_map(Facet::heights)) }
    }

    /// Bounds on the facets of the runs and patches that a polygon comes within a sample of.
    fn sampled_heights(&self, samples: &FacetGrid, corners: impl Iterator<Item = Vec2> + Clone) -> [f32; 2] {
        let outline = RowExtents::new(corners.clone().map(|at| (at - samples.origin) / samples.spacing));
        let mut range = height_range([]);
        let mut include = |facet: u32, within: Rect, [first, last]: [u16; 2]| {
            let facet = &self.facets[facet as usize];
            let reach = facet.reach();
            if (reach[0] < range[0]) | (reach[1] > range[1]) {
                let min = within.min.with_x(greater(within.min.x, f32::from(first) - REACH));
                let max = within.max.with_x(lesser(within.max.x, f32::from(last) + REACH));
                let rect =
                    Rect { min: samples.origin + min * samples.spacing, max: samples.origin + max * samples.spacing };
                widen(&mut range, facet, reach, rect, &corners);
            }
        };
        let (top, bottom) = (floor(outline.bounds.min.y).max(0), floor(outline.bounds.max.y).saturating_add(1));
        let bottom = bottom.min(samples.rows.len() as i32 - 2);
        for row in top..bottom + 1 {
            let (within, runs) = (outline.between(row as f32 - REACH, row as f32 + REACH), samples.row(row as usize));
            let runs = runs[runs.partition_point(|run| f32::from(run.last) + REACH < within.min.x)..].iter();
            for run in runs.take_while(|run| f32::from(run.first) - REACH <= within.max.x) {
                include(run.facet, within, [run.first, run.last]);
            }
        }
        for row in (top / PATCH..bottom / PATCH + 1).filter(|_| !samples.near_steps.is_empty()) {
            let within = outline.between((row * PATCH) as f32 - 0.5, ((row + 1) * PATCH) as f32 - 0.5);
            let key = |[row, column]: [u16; 2]| u32::from(row) << 16 | u32::from(column);
            let key_at = |x: f32| key([row as u16, ((x + 0.5) / PATCH as f32) as u16]);
            let (first, last) = (key_at(within.min.x), key_at(within.max.x));
            let listed = &samples.near_steps[samples.near_steps.partition_point(|near| key(near.patch) < first)..];
            for near in listed.iter().take_while(|near| key(near.patch) <= last) {
                let column = near.patch[1].saturating_mul(PATCH as u16);
                include(near.facet, within, [column, column.saturating_add(PATCH as u16 - 1)]);
            }
        }
        range
    }
}

/// Widens a range by a facet's heights, as far as they are within its reach, over a rectangle and over a polygon.
#[inline(always)]
fn widen(
    range: &mut [f32; 2],
    facet: &Facet,
    [low, high]: [f32; 2],
    Rect { min, max }: Rect,
    corners: &(impl Iterator<Item = Vec2> + Clone),
) {
    if low == high {
        *range = [lesser(range[0], low), greater(range[1], high)];
        return;
    }
    let plane = Plane::through(facet.corners);
    let (middle, rise) = (plane.height(min.midpoint(max)), plane.slope.abs().dot((max - min).abs()) / 2.0);
    let clamped = |y: f32| lesser(greater(y, low), high);
    let (bottom, top) = (clamped(middle - rise - ROUNDING), clamped(middle + rise + ROUNDING));
    if (bottom < range[0]) | (top > range[1]) {
        let [least, most] = height_range(corners.clone().map(|at| plane.height(at)));
        *range = [lesser(range[0], greater(bottom, clamped(least))), greater(range[1], lesser(top, clamped(most)))];
    }
}

/// How far a convex polygon reaches along X, between any two lines of Z.
struct RowExtents {
    bounds: Rect,
    /// For each group of four edges: the X and the Z of their starts, their run along X for each step along Z, and then
    /// their run along Z.
    edges: [[[f32; 4]; 4]; Self::GROUPS],
    groups: usize,
}

impl RowExtents {
    /// This many groups of four edges are heeded. To leave an edge out only makes an extent wider.
    const GROUPS: usize = 4;

    /// Every extent is this much wider on each side, which covers rounding.
    const MARGIN: f32 = 0.01;

    /// The corners run counter-clockwise.
    fn new(corners: impl Iterator<Item = Vec2> + Clone) -> Self {
        let mut extents =
            Self { bounds: Rect::around(corners.clone()), edges: [[[0.0; 4]; 4]; Self::GROUPS], groups: 0 };
        let mut from = corners.clone().last().unwrap_or_default();
        for (k, to) in corners.take(4 * Self::GROUPS).enumerate() {
            let ([x, z, slope, rise], along) = (&mut extents.edges[k / 4], to - from);
            (x[k % 4], z[k % 4], rise[k % 4]) = (from.x, from.y, along.y);
            slope[k % 4] = if along.y.abs() > Self::MARGIN { along.x / along.y } else { 0.0 };
            (extents.groups, from) = (k / 4 + 1, to);
        }
        extents
    }

    /// A rectangle round the part of the polygon between two lines, or round its nearest point if there is none.
    #[inline(always)]
    fn between(&self, low: f32, high: f32) -> Rect {
        let (Rect { min, max }, splat) = (self.bounds, f32x4::splat);
        let (low, high) = (lesser(greater(low, min.y), max.y), lesser(greater(high, min.y), max.y));
        let (mut lefts, mut rights) = (splat(min.x), splat(max.x));
        for &[x, z, slope, rise] in &self.edges[..self.groups] {
            let (x, z, slope, rise) =
                (f32x4::from_array(x), f32x4::from_array(z), f32x4::from_array(slope), f32x4::from_array(rise));
            let (first, second) = (x + (low - z) * slope, x + (high - z) * slope);
            lefts = rise.simd_lt(splat(-Self::MARGIN)).select(lefts.fast_max(first.fast_min(second)), lefts);
            rights = rise.simd_gt(splat(Self::MARGIN)).select(rights.fast_min(first.fast_max(second)), rights);
        }
        let (left, right) = (height_range(lefts.to_array())[1], height_range(rights.to_array())[0]);
        Rect { min: Vec2::new(left - Self::MARGIN, low), max: Vec2::new(right + Self::MARGIN, high) }
    }
}

#[cfg(test)]
mod tests {
    use glam::{Affine3A, Quat, Vec3};

    use crate::level::{Level, TriMesh};
    use crate::math::random::Random;
    use crate::mesh::NavMesh;
    use crate::mesh::bake_settings::BakeSettings;

    #[test]
    fn bounds_hold_every_height_in_their_polygon() {
        let (mut random, mut level) = (Random(1), Level::new());
        let mut unit = || random.unit() as f32;
        level.add(&TriMesh::cuboid([30.0, 1.0, 30.0]).unwrap(), Affine3A::from_translation(Vec3::NEG_Y / 2.0)).unwrap();
        for _ in 0..40 {
            let slab = TriMesh::cuboid([1.0 + 5.0 * unit(), 0.4, 1.0 + 5.0 * unit()]).unwrap();
            let turn = Quat::from_rotation_y(6.0 * unit()) * Quat::from_rotation_x(0.4 * unit());
            let at = Vec3::new(26.0 * unit() - 13.0, 0.3 * unit(), 26.0 * unit() - 13.0);
            level.add(&slab, Affine3A::from_rotation_translation(turn, at)).unwrap();
        }
        let (mesh, mut uneven) = (NavMesh::bake(&level, &BakeSettings::default()).unwrap(), 0);
        for tile in mesh.0.linked_tiles.iter().map(|(_, linked)| linked.tile()) {
            for (poly, _) in (0..tile.len()).flat_map(|poly| (0..200).map(move |k| (poly, k))) {
                let ([low, high], corners) = (tile.polygons.polys[poly].heights, tile.polygons.corners_of(poly));
                let mut corner = || corners[(unit() * corners.len() as f32) as usize % corners.len()].at;
                let (a, b, c) = (corner(), corner(), corner());
                let at = a.lerp(b, unit()).lerp(c, unit());
                let y = tile.surface_of(poly).height(at);
                assert!((low - 0.002..high + 0.002).contains(&y), "{y} at {at} is not from {low} to {high}");
                uneven += usize::from(high - low > 0.3);
            }
        }
        assert!(uneven > 2000, "{uneven}");
    }
}
