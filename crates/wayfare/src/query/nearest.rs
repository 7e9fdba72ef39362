//! The queries that find a point of the mesh: the nearest one, the nearest in a box, and the height of the ground.

use super::location::Location;
use super::query_object::Query;
use crate::error::{Error, check_finite, check_range};
use crate::math::geometry::{Rect, from_xz, to_xz};
use crate::math::geometry::{closest_on_segment, cyclic_pairs, lerp_clamped};
use crate::mesh::filter::Filter;
use crate::mesh::{MeshPoint, PolyRef, SnapOrigin, closest_in};
use glam::Vec3;

impl Query {
    /// The nearest point of the mesh that the filter allows, within the snap distance. A point in the open keeps to its
    /// own side of walls, floors, obstacles and shut doors.
    ///
    /// Storeys and polygons are compared by distance in three dimensions. A point over sloping ground drops straight
    /// down.
    pub fn nearest(&mut self, point: impl Into<Vec3>, filter: &Filter) -> Result<Option<Location>, Error> {
        Ok(self.locate(check_finite("point", point.into())?, filter))
    }

    /// Does the same as [`nearest`](Self::nearest), for a point that is known to be finite.
    pub(crate) fn locate(&mut self, point: Vec3, filter: &Filter) -> Option<Location> {
        self.use_filter(filter);
        self.snapped(point).map(|place| Location::new(&self.mesh.0, place))
    }

    /// As [`nearest`](Self::nearest), within a box that reaches `half_size` from the point along each axis.
    pub fn nearest_in_box(
        &mut self,
        point: impl Into<Vec3>,
        half_size: impl Into<Vec3>,
        filter: &Filter,
    ) -> Result<Option<Location>, Error> {
        let (point, half_size) = (check_finite("point", point.into())?, check_finite("half_size", half_size.into())?);
        check_range("half_size", half_size.min_element(), 0.0, 1e12)?;
        Ok(self.snap_in_box(point, half_size, filter))
    }

    /// Returns the nearest point within a box that is on the given point's own side of walls and floors.
    pub(crate) fn snap_in_box(&mut self, point: Vec3, half_size: Vec3, filter: &Filter) -> Option<Location> {
        self.use_filter(filter);
        let (mesh, is_shut) = (&self.mesh.0, |lock| !self.rules.opens(lock));
        let nearest = self.search_box(point, half_size, |_| true)?;
        if mesh.is_beside(point, nearest) {
            return Some(Location::new(mesh, nearest));
        }
        let search = |side: &SnapOrigin| self.search_box(point, half_size, |position| side.sees(position));
        SnapOrigin::new(mesh, point, &is_shut).find(search).map(|place| Location::new(mesh, place))
    }

    /// The nearest point within a box, on whichever side.
    pub(crate) fn locate_in_box(
        &mut self,
        point: Vec3,
        half_size: impl Into<Vec3>,
        filter: &Filter,
    ) -> Option<Location> {
        self.use_filter(filter);
        self.search_box(point, half_size.into(), |_| true).map(|place| Location::new(&self.mesh.0, place))
    }

    fn search_box(&self, point: Vec3, half_size: Vec3, accept: impl Fn(Vec3) -> bool) -> Option<MeshPoint> {
        let mesh = &self.mesh.0;
        let (min, max, at) = (point - half_size, point + half_size, to_xz(point));
        let rect = Rect { min: to_xz(min), max: to_xz(max) };
        let mut best = (f32::INFINITY, None);
        for (slot, linked) in mesh.linked_tiles.within(rect.grown(0.002), mesh.header.tile_size) {
            let tile = linked.tile();
            tile.boxes.visit(min, max, 0.0, |poly, _| {
                let corners = tile.polygons.corners_of(poly);
                let closest = Some(closest_in(corners, at)).filter(|&closest| rect.contains(closest)).or_else(|| {
                    let sides = cyclic_pairs(corners).filter_map(|(a, b)| {
                        let [from, to] = rect.clip_segment(a.at, b.at)?.map(|t| lerp_clamped(a.at, b.at, t));
                        Some(closest_on_segment(at, from, to))
                    });
                    sides.min_by_key(|point| point.distance_squared(at).to_bits())
                });
                if let Some(position) = closest.map(|closest| from_xz(closest, tile.height(poly, closest)))
                    && (min.y..=max.y).contains(&position.y)
                    && position.distance_squared(point) < best.0
                    && self.rules.rate_of(linked.polygon(poly as u32)).is_finite()
                    && accept(position)
                {
                    best = (
                        position.distance_squared(point),
                        Some(MeshPoint { poly_ref: PolyRef { slot, index: poly as u32 }, position }),
                    );
                }
                0.0
            });
        }
        best.1
    }

    /// The height of the mesh right above or below a point, on the nearest storey within the snap distance.
    pub fn height_at(&mut self, point: impl Into<Vec3>, filter: &Filter) -> Result<Option<f32>, Error> {
        let point = check_finite("point", point.into())?;
        let near = crate::search::tolerance(to_xz(point), to_xz(point));
        Ok(self.locate_in_box(point, [near, self.snap, near], filter).map(|found| found.position.y))
    }
}
