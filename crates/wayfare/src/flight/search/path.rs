//! The answer to a flight query.

use glam::Vec3;

use crate::mesh::DoorId;
use crate::query::PathStatus;

/// A way through a [`Volume`](crate::Volume). The flier touches nothing along either of its two lines.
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

    /// The curve, as points at which it turns at most 15 degrees where there is room. Empty if the path is invalid.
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

    /// Its length, with each metre in an area volume counted at that area's cost.
    pub fn cost(&self) -> f32 {
        self.cost
    }

    /// The doors that it passes through, open or shut, in order.
    pub fn doors(&self) -> &[DoorId] {
        &self.doors
    }

    /// As [`Path::point_at`](crate::Path::point_at), along the curve.
    pub fn point_at(&self, distance: f32) -> Option<Vec3> {
        crate::math::geometry::point_along(&self.points, distance)
    }
}
