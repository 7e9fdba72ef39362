//! The answer to a flight query.

use glam::Vec3;

use crate::mesh::DoorId;
use crate::query::PathStatus;

/// A path through a [`Volume`](crate::Volume). The flier touches nothing, whether it follows the smooth
/// [`points`](Self::points) or the sharp [`corners`](Self::corners).
#[derive(Clone, Debug, Default, PartialEq)]
pub struct FlightPath {
    pub(super) status: PathStatus,
    pub(super) corners: Vec<Vec3>,
    pub(super) points: Vec<Vec3>,
    pub(super) cost: f32,
    pub(super) doors: Vec<DoorId>,
}

impl FlightPath {
    /// How the search ended.
    pub fn status(&self) -> PathStatus {
        self.status
    }

    /// The smooth curve to fly along. It turns at most 15 degrees at each point where there is room for that. It is
    /// empty if the path is invalid.
    pub fn points(&self) -> &[Vec3] {
        &self.points
    }

    /// The shortened line that the curve was fitted to, with its sharp corners.
    pub fn corners(&self) -> &[Vec3] {
        &self.corners
    }

    /// The sum of the distances between its [`points`](Self::points), in metres.
    pub fn length(&self) -> f32 {
        super::shorten::length(&self.points)
    }

    /// The path's length, with each metre in an area volume counted at that area's cost.
    pub fn cost(&self) -> f32 {
        self.cost
    }

    /// The doors that the path passes through, open or shut, in order.
    pub fn doors(&self) -> &[DoorId] {
        &self.doors
    }

    /// As [`Path::point_at`](crate::Path::point_at), along the curve.
    pub fn point_at(&self, distance: f32) -> Option<Vec3> {
        crate::math::geometry::point_along_polyline(&self.points, distance)
    }
}
