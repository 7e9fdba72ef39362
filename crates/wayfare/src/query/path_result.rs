//! The result of a path query.

use std::fmt;

use glam::Vec3;

use crate::math::geometry::to_xz;
use crate::mesh::{DoorId, LinkId, MeshData, PolygonId};

/// How a search ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PathStatus {
    /// The path ends at the goal.
    Complete,
    /// The goal cannot be reached; the path ends at the nearest point that can.
    Partial,
    /// There is no path at all.
    Invalid(InvalidReason),
}

/// Why there is no path.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum InvalidReason {
    /// Nothing has been asked yet.
    NotSearched,
    /// A flow field has no way from the start.
    NoWay,
    /// No ground that the filter allows is within the snap distance of the start.
    StartOffMesh,
    /// No ground that the filter allows is within the snap distance of the goal.
    GoalOffMesh,
    /// The start is in a tile that is not loaded.
    StartUnloaded,
    /// The goal is in a tile that is not loaded.
    GoalUnloaded,
    /// A flier has no room within the snap distance of the start.
    StartNotFree,
    /// A flier has no room within the snap distance of the goal.
    GoalNotFree,
}

impl Default for PathStatus {
    fn default() -> Self {
        Self::Invalid(InvalidReason::NotSearched)
    }
}

impl fmt::Display for InvalidReason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::NotSearched => "nothing has been searched yet",
            Self::NoWay => "no goal can be reached from the start",
            Self::StartOffMesh => "the start is too far from the mesh",
            Self::StartUnloaded => "the start is in a tile that is not loaded",
            Self::GoalUnloaded => "the goal is in a tile that is not loaded",
            Self::StartNotFree => "the start is too far from free space",
            Self::GoalNotFree => "the goal is too far from free space",
            Self::GoalOffMesh => "the goal is too far from the mesh",
        })
    }
}

/// Where a path takes a link.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct PathLink {
    /// The link runs from the path's point of this index to the next.
    pub point: usize,
    /// The link.
    pub link: LinkId,
    /// The user's tag for the link.
    pub tag: u64,
}

/// A way over the mesh. Reuse one with [`Query::path_into`](crate::Query::path_into) to avoid allocating.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Path {
    pub(crate) status: PathStatus,
    pub(crate) points: Vec<Vec3>,
    /// For each point: the index of the polygon in which the path goes on from it.
    pub(crate) anchors: Vec<u32>,
    pub(crate) polygons: Vec<PolygonId>,
    pub(crate) links: Vec<PathLink>,
    pub(crate) doors: Vec<DoorId>,
    pub(crate) cost: f32,
    pub(crate) is_exact: bool,
}

impl Path {
    /// Whether it reaches the goal.
    pub fn status(&self) -> PathStatus {
        self.status
    }

    /// The start, the corners, the ends of links and the end: at least two points, unless the path is invalid.
    pub fn points(&self) -> &[Vec3] {
        &self.points
    }

    /// The polygons that it runs through, in order.
    pub fn polygons(&self) -> &[PolygonId] {
        &self.polygons
    }

    /// The links that it takes, in order.
    pub fn links(&self) -> &[PathLink] {
        &self.links
    }

    /// The doors that it passes through, in order. A shut one is among them only if the filter has its key.
    pub fn doors(&self) -> &[DoorId] {
        &self.doors
    }

    /// The sum of the distances between its points, in metres.
    pub fn length(&self) -> f32 {
        self.points.windows(2).map(|leg| f64::from(leg[0].distance(leg[1]))).fold(0.0, |sum, leg| sum + leg) as f32
    }

    /// The point this many metres along it, or else its nearer end; `None` if it is invalid, or the distance is NaN.
    pub fn point_at(&self, distance: f32) -> Option<Vec3> {
        crate::math::geometry::point_along_polyline(&self.points, distance)
    }

    /// The cost of the path: the length of each leg times the cost of its ground, plus the cost of the links.
    pub fn cost(&self) -> f32 {
        self.cost
    }

    /// Whether the path is the true shortest one. If rounding on a degenerate polygon hides the way from
    /// [`exact_path`](crate::Query::exact_path), that returns the default search's path, and this is false.
    pub fn is_exact(&self) -> bool {
        self.is_exact
    }

    pub(crate) fn list_doors(&mut self, mesh: &MeshData) {
        if mesh.door_parts == 0
            || self.polygons.iter().all(|id| mesh.linked_tile(id.poly_ref.slot).content.doors.is_empty())
        {
            return;
        }
        for (k, (ends, anchors)) in self.points.windows(2).zip(self.anchors.windows(2)).enumerate() {
            if self.links.iter().all(|link| link.point != k) {
                let polygons = self.polygons[anchors[0] as usize..=anchors[1] as usize].iter();
                polygons.for_each(|id| mesh.list_doors(id.poly_ref, [to_xz(ends[0]), to_xz(ends[1])], &mut self.doors));
            }
        }
    }

    pub(crate) fn reset(&mut self, status: PathStatus) {
        self.points.clear();
        self.anchors.clear();
        self.polygons.clear();
        self.links.clear();
        self.doors.clear();
        (self.status, self.cost, self.is_exact) = (status, 0.0, false);
    }
}
