//! The height of the ground under polygons.
//!
//! Heights are kept apart from the polygons, so that one polygon can span a hill or a stair. A surface is a plane, or
//! else a list of the level's own triangles with a grid that finds the triangle under a point.

use glam::Vec2;

use super::facets::{Facet, FacetGrid};
use super::patch_table::{PatchGround, PatchTable};
use crate::level::area::Area;
use crate::math::geometry::{Plane, greater, height_range, lesser};

/// A marked area laid flat on plain ground is what one walks on, even if it lies this many metres lower.
pub const MARKED_LIFT: f32 = 0.005;

/// The bottom of a slot that is shallower than this is the ground, in metres. It is within the mesh's error in height.
pub const LEAST_SLOT_DEPTH: f32 = 0.08;

/// A slot of any depth is bridged up to this many metres wide, which is a little over the default `gap`.
const NARROW_SLOT: f32 = 0.065;

/// A stretch of ground that does not overlap itself.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct HeightSurface {
    /// The plane that all of the ground lies in, if there is one.
    pub plane: Option<Plane>,
    pub facets: Vec<Facet>,
    /// The grid that finds facets by position. An imported polygon has so few facets that it needs none.
    pub samples: Option<FacetGrid>,
    /// This follows from the other fields, and is empty for a plane.
    pub(super) table: PatchTable,
}

impl HeightSurface {
    pub fn new(plane: Option<Plane>, facets: Vec<Facet>, samples: Option<FacetGrid>) -> Self {
        let table = samples.as_ref().filter(|_| plane.is_none()).map(|grid| PatchTable::new(grid, &facets));
        Self { plane, facets, samples, table: table.unwrap_or_default() }
    }

    pub fn of_plane(plane: Plane) -> Self {
        Self { plane: Some(plane), ..Self::default() }
    }

    #[inline]
    pub fn height(&self, at: Vec2) -> f32 {
        match &self.plane {
            Some(plane) => plane.height(at),
            None => self.uneven_height(at),
        }
    }

    fn uneven_height(&self, at: Vec2) -> f32 {
        let ground = match self.samples.as_ref().map(|grid| (grid, self.table.at(grid, at))) {
            Some((_, PatchGround::Level(y))) => return y,
            Some((_, PatchGround::Sloped(facet))) => return self.facets[facet as usize].height(at),
            Some((grid, PatchGround::Sampled)) => self.sampled_ground(grid, at),
            Some((grid, PatchGround::Stepped { start, count })) => {
                let listed = grid.near_steps[start as usize..][..count.into()].iter();
                ground_among(listed.map(|near| &self.facets[near.facet as usize]), at, grid.spacing)
            }
            _ => self.ground_at(at),
        };
        ground.map_or(0.0, |(_, y)| y)
    }

    /// The highest facet over `at`, or failing that the nearest.
    pub fn facet_at(&self, at: Vec2) -> Option<&Facet> {
        self.ground_at(at).map(|(facet, _)| facet)
    }

    /// Returns the facet of [`facet_at`](Self::facet_at) with its height at the point.
    pub(super) fn ground_at(&self, at: Vec2) -> Option<(&Facet, f32)> {
        let Some(samples) = &self.samples else { return ground_among(self.facets.iter(), at, f32::INFINITY) };
        let (facet, listed) = (|index: u32| &self.facets[index as usize], samples.listed_at(at));
        if !listed.is_empty() {
            return ground_among(listed.iter().map(|near| facet(near.facet)), at, samples.spacing);
        }
        self.sampled_ground(samples, at)
    }

    /// As [`ground_at`](Self::ground_at), away from steps.
    fn sampled_ground(&self, samples: &FacetGrid, at: Vec2) -> Option<(&Facet, f32)> {
        let facet = |index: u32| &self.facets[index as usize];
        match samples.sampled_at(at) {
            (_, 0) => ground_among(self.facets.iter(), at, samples.spacing),
            ([only, ..], 1) => Some((facet(only), facet(only).height(at))),
            (sampled, count) => {
                let near = sampled[..count].iter().map(|&index| facet(index));
                highest_over(near.clone(), at).or_else(|| nearest_ground(near, at))
            }
        }
    }
}

/// Of the facets that may lie under a point, the highest that does or else the nearest, with its height there. A slot
/// is bridged if it is [narrow](NARROW_SLOT), or is both narrower and deeper than `spacing`.
#[inline(always)]
fn ground_among<'a>(near: impl Iterator<Item = &'a Facet> + Clone, at: Vec2, spacing: f32) -> Option<(&'a Facet, f32)> {
    let Some(highest) = highest_over(near.clone(), at) else { return nearest_ground(near, at) };
    let depth = near.clone().map(|facet| facet.heights()[1]).fold(f32::MIN, greater) - highest.1;
    // Facets with no grid are those of an imported polygon, which has no slots.
    let may_be_slot = depth > LEAST_SLOT_DEPTH && spacing.is_finite();
    may_be_slot.then(|| slot_side(near, at, highest.1, spacing)).flatten().or(Some(highest))
}

/// The highest of the facets that lie under a point, with its height there.
#[inline(always)]
fn highest_over<'a>(near: impl Iterator<Item = &'a Facet>, at: Vec2) -> Option<(&'a Facet, f32)> {
    let top = |(facet, y): (&Facet, f32)| y + if facet.area == Area::GROUND { 0.0 } else { MARKED_LIFT };
    let mut highest = None;
    for facet in near {
        if facet.holds(at) {
            let ground = (facet, facet.height(at));
            highest = highest.filter(|&other| top(other) >= top(ground)).or(Some(ground));
        }
    }
    highest
}

/// The facet that is nearest to a point, with its plane's height there. That height is kept within those of the facets'
/// nearest points, since the plane of a narrow facet, such as the side of a log, soon leaves the ground.
#[inline(never)]
fn nearest_ground<'a>(near: impl Iterator<Item = &'a Facet>, at: Vec2) -> Option<(&'a Facet, f32)> {
    let (mut nearest, mut least, [mut low, mut high]) = (None, f32::INFINITY, height_range([]));
    for facet in near {
        let point = facet.nearest_on_outline(at);
        (low, high) = (lesser(low, facet.height(point)), greater(high, facet.height(point)));
        if point.distance_squared(at) < least {
            (nearest, least) = (Some(facet), point.distance_squared(at));
        }
    }
    nearest.map(|facet| (facet, lesser(greater(facet.height(at), low), high)))
}

/// If a point lies in a bridged slot, returns the facet at the slot's nearer side, so that the floor at `bottom` does
/// not count. A slot has higher facets on two opposite sides.
#[inline(never)]
fn slot_side<'a>(
    near: impl Iterator<Item = &'a Facet> + Clone,
    at: Vec2,
    bottom: f32,
    spacing: f32,
) -> Option<(&'a Facet, f32)> {
    let reach = |top: f32| match top - bottom {
        depth if depth > spacing => Some(greater(spacing / 2.0, NARROW_SLOT)),
        depth => (depth > LEAST_SLOT_DEPTH).then_some(NARROW_SLOT),
    };
    // On a stair most points have the next step nearby, but nothing opposite it. These cheap tests show that.
    let may_be_side = |facet: &&Facet| reach(facet.heights()[1]).is_some_and(|reach| !facet.is_far_from(at, reach));
    if near.clone().filter(may_be_side).count() < 2 {
        return None;
    }
    let ways = near.filter(may_be_side).map(|facet| (facet, facet.nearest_on_outline(at) - at));
    let mut sides = ways.filter(|&(facet, way)| {
        reach(facet.height(at + way)).is_some_and(|reach| way.length_squared() < reach * reach)
    });
    let (facet, way) = sides.clone().min_by_key(|(_, way)| way.length_squared().to_bits())?;
    let y = facet.height(at + way);
    let widest = if y - bottom > spacing { greater(spacing, NARROW_SLOT) } else { NARROW_SLOT };
    sides.any(|(_, other)| other.dot(way) < 0.0 && other.distance(way) <= widest).then_some((facet, y))
}
