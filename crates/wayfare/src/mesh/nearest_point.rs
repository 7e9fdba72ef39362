//! Finds the point of the mesh that is nearest to a given point, whatever lies between them. `snap` adds the test for
//! walls.

use glam::{Vec2, Vec3};

use super::ids::PolyRef;
use super::linked_tile::LinkedTile;
use super::navmesh::MeshData;
use super::polygon_list::PolyVertex;
use super::tile::TileCoord;
use crate::math::geometry::{Rect, closest_on_segment, cyclic_pairs, exact_orientation, from_xz, orientation, to_xz};

/// A point on the mesh.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct MeshPoint {
    pub poly_ref: PolyRef,
    pub position: Vec3,
}

impl MeshPoint {
    pub fn at(&self) -> Vec2 {
        to_xz(self.position)
    }
}

/// The point of a polygon nearest to `point`, seen from above.
#[inline]
pub fn closest_in(corners: &[PolyVertex], point: Vec2) -> Vec2 {
    let (mut closest, mut least) = (point, f32::INFINITY);
    for (a, b) in cyclic_pairs(corners).filter(|(a, b)| orientation(a.at, b.at, point) < 0.0) {
        let candidate = closest_on_segment(point, a.at, b.at);
        if candidate.distance_squared(point) < least {
            (closest, least) = (candidate, candidate.distance_squared(point));
        }
    }
    // Rounding leaves a side with several vertices slightly crooked, so the line of one edge can pass a point by that
    // lies on the next, or inside. The polygon then reaches further towards the point than what was found.
    let reaches_further = |corner: &PolyVertex| (corner.at - closest).dot(point - closest) > 0.5 * least;
    if least.is_finite() && corners.iter().any(reaches_further) { closest_in_any(corners, point) } else { closest }
}

/// As [`closest_in`], for a polygon that need not be convex.
#[cold]
fn closest_in_any(corners: &[PolyVertex], point: Vec2) -> Vec2 {
    let edges = || cyclic_pairs(corners).map(|(a, b)| (a.at, b.at));
    let passes_right = |&(a, b): &(Vec2, Vec2)| {
        (a.y > point.y) != (b.y > point.y) && (exact_orientation(a, b, point) > 0.0) == (b.y > a.y)
    };
    let nearest =
        edges().map(|(a, b)| closest_on_segment(point, a, b)).min_by_key(|at| at.distance_squared(point).to_bits());
    nearest.filter(|_| edges().filter(passes_right).count() % 2 == 0).unwrap_or(point)
}

impl MeshData {
    /// The nearest point within `reach` on a polygon that `accept` allows. Each polygon offers its point that is
    /// nearest seen from above; those are compared in three dimensions.
    #[inline]
    pub fn locate(&self, point: Vec3, reach: f32, accept: impl Fn(u32, &LinkedTile, u32) -> bool) -> Option<MeshPoint> {
        let (mut best, mut limit, at) = (None, reach * reach, to_xz(point));
        let mut search =
            |slot: u32, linked: &LinkedTile, limit: &mut f32, boxes: (Vec3, Vec3), within: f32, skip_holders: bool| {
                let tile = linked.tile();
                tile.boxes.visit(boxes.0, boxes.1, within, |poly, gap| {
                    if !(skip_holders && gap == 0.0) && accept(slot, linked, poly as u32) {
                        let closest = closest_in(tile.polygons.corners_of(poly), at);
                        if closest.distance_squared(at) <= *limit {
                            let position = from_xz(closest, tile.height(poly, closest));
                            let distance = position.distance_squared(point);
                            if distance < *limit || (distance == *limit && best.is_none()) {
                                (best, *limit) = (
                                    Some(MeshPoint { poly_ref: PolyRef { slot, index: poly as u32 }, position }),
                                    distance,
                                );
                            }
                        }
                    }
                    *limit
                });
            };
        // The polygons right above and below come first: one of them usually leaves nothing else in reach.
        let home = self.linked_tiles.at(TileCoord::containing(at, self.header.tile_size));
        if let Some((slot, linked)) = home {
            search(slot, linked, &mut limit, (point - Vec3::Y * reach, point + Vec3::Y * reach), 0.0, false);
            if limit > 0.0 {
                let within = limit;
                search(slot, linked, &mut limit, (point, point), within, true);
            }
        }
        if limit > 0.0 || reach == 0.0 {
            let near = Rect { min: at, max: at }.grown(limit.sqrt() + 0.002);
            for (slot, linked) in self.linked_tiles.within(near, self.header.tile_size) {
                let (min, max) = linked.tile().boxes.bounds;
                let within = limit;
                if home.is_none_or(|home| home.0 != slot) && point.max(min).min(max).distance_squared(point) <= within {
                    search(slot, linked, &mut limit, (point, point), within, false);
                }
            }
        }
        best
    }

    /// Does the same as [`locate`](Self::locate) with a growing radius, so that a large `reach` costs little when the
    /// mesh is near.
    pub fn locate_far(
        &self,
        point: Vec3,
        reach: f32,
        accept: impl Fn(u32, &LinkedTile, u32) -> bool,
    ) -> Option<MeshPoint> {
        let mut radius = self.header.tile_size / 2.0;
        loop {
            let found = self.locate(point, radius.min(reach), &accept);
            if found.is_some() || radius >= reach {
                return found;
            }
            radius *= 3.0;
        }
    }
}
