//! The input of [`Orca`](crate::Orca): movers and settings.

use glam::Vec3;

/// One body for [`Orca`](crate::Orca): a disc on the ground, or a ball in the air.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Mover {
    /// The centre of the disc or ball.
    pub position: Vec3,
    /// Its current velocity, in metres a second. `Orca` replaces this with the new one. Default: zero.
    pub velocity: Vec3,
    /// The velocity that it would take if it were alone, usually towards its goal. Default: zero.
    pub preferred: Vec3,
    /// Its radius, in metres.
    pub radius: f32,
    /// Its top speed, in metres a second.
    pub speed: f32,
    /// Of two movers, the one with the higher number does all of the avoiding, and equals do half each. Default: 50.
    pub priority: u8,
}

impl Mover {
    /// A mover at rest.
    pub fn new(position: impl Into<Vec3>, radius: f32, speed: f32) -> Self {
        Self { position: position.into(), velocity: Vec3::ZERO, preferred: Vec3::ZERO, radius, speed, priority: 50 }
    }

    /// Whether every value is finite and in range.
    pub(super) fn is_valid(&self) -> bool {
        let is_within = |vector: Vec3, most: f32| vector.abs().cmple(Vec3::splat(most)).all();
        is_within(self.position, crate::limits::MAX_COORDINATE)
            & is_within(self.velocity, 1e6)
            & is_within(self.preferred, 1e6)
            & (0.0..=1000.0).contains(&self.radius)
            & (0.0..=1000.0).contains(&self.speed)
    }
}

/// Settings of an [`Orca`](crate::Orca).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct OrcaSettings {
    /// For how many seconds a velocity must stay clear of other movers. With more, they swerve earlier. Default: 2.
    pub horizon: f32,
    /// For how many seconds a velocity must stay clear of walls. It must not be shorter than your time step. Default:
    /// 0.5.
    pub wall_horizon: f32,
    /// How far a mover looks for others, from edge to edge, in metres. In a dense crowd it looks less far. Default: 4.
    pub reach: f32,
    /// How many of its nearest neighbours a mover avoids, from 1 to 16. Default: 10.
    pub neighbours: usize,
    /// How many threads share a large crowd, up to 1024. It never changes a result. Default: 0, for all cores.
    pub threads: usize,
}

impl Default for OrcaSettings {
    fn default() -> Self {
        Self { horizon: 2.0, wall_horizon: 0.5, reach: 4.0, neighbours: 10, threads: 0 }
    }
}
