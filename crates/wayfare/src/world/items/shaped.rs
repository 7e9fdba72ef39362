//! The items that have a shape: obstacles, area volumes and doors.

use glam::{Quat, Vec3};

use crate::carve::Shape;
use crate::level::area::Area;
pub use crate::mesh::ObstacleId;
use crate::mesh::filter::{BOLTED, UNLOCKED};

/// An area volume of a world. Ids are never reused, so a stale one is refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct AreaVolumeId(pub(crate) u64);

/// Something in the way that comes, goes or moves. It carves the ground that it stands on or hangs low over, and
/// agents keep their radius from it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Obstacle {
    /// For messages and scene files.
    pub name: String,
    /// Its shape.
    pub shape: Shape,
    /// Where the shape's zero point is.
    pub position: Vec3,
    /// How the shape is turned.
    pub rotation: Quat,
    /// A disabled obstacle has no effect at all. Default: on.
    pub enabled: bool,
    /// Whether it cuts the mesh, so that paths go round it. Default: on.
    pub carves: bool,
    /// Whether agents steer round it while it is not carving. Default: on.
    pub avoided: bool,
    /// It counts as having moved once any part of it is this far from where it was, in metres. Default: 0.1.
    pub move_threshold: f32,
    /// If this is on, the obstacle's hole closes while it moves. If it is off, the hole follows the obstacle, at the
    /// cost of an edit each time. Default: on.
    pub carve_only_when_stationary: bool,
    /// It is stationary after this many seconds without moving. Default: 0.5.
    pub time_to_stationary: f32,
}

impl Obstacle {
    /// An obstacle with the defaults.
    pub fn new(shape: Shape, position: impl Into<Vec3>) -> Self {
        Self {
            name: String::new(),
            shape,
            position: position.into(),
            rotation: Quat::IDENTITY,
            enabled: true,
            carves: true,
            avoided: true,
            move_threshold: 0.1,
            carve_only_when_stationary: true,
            time_to_stationary: 0.5,
        }
    }
}

/// Gives the ground and the air within a shape an area. The shape is not grown by an agent's radius. Where volumes
/// overlap, the one added last counts.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct AreaVolume {
    /// Its shape.
    pub shape: Shape,
    /// Where the shape's zero point is.
    pub position: Vec3,
    /// How the shape is turned.
    pub rotation: Quat,
    /// The area that it marks.
    pub area: Area,
}

impl AreaVolume {
    /// A volume that is not turned.
    pub fn new(shape: Shape, position: impl Into<Vec3>, area: Area) -> Self {
        Self { shape, position: position.into(), rotation: Quat::IDENTITY, area }
    }
}

/// Blocks like an obstacle while it is shut. Its ground is cut out once, so opening and shutting it changes no
/// polygon and leaves their ids valid.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Door {
    /// For messages and scene files.
    pub name: String,
    /// Its shape when shut.
    pub shape: Shape,
    /// Where the shape's zero point is.
    pub position: Vec3,
    /// How the shape is turned.
    pub rotation: Quat,
    /// Whether it is open. Default: it is.
    pub open: bool,
    /// A [`Filter`](crate::Filter) that holds this key, from 0 to 31, passes while it is shut. Default: no key.
    pub key: Option<u8>,
}

impl Door {
    /// The door's state as a tile stores it: unlocked, the key that opens it, or bolted against all keys.
    pub(crate) fn lock(&self) -> u8 {
        if self.open { UNLOCKED } else { self.key.unwrap_or(BOLTED) }
    }

    /// An open door without a key.
    pub fn new(shape: Shape, position: impl Into<Vec3>) -> Self {
        Self { name: String::new(), shape, position: position.into(), rotation: Quat::IDENTITY, open: true, key: None }
    }
}
