//! What ORCA on its own is given.

use glam::Vec3;

/// One body for [`Orca`](crate::Orca): a disc on the ground, or a ball in the air.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Mover {
    /// Its centre.
    pub position: Vec3,
    /// How it moves now, in metres a second. Default: at rest.
    pub velocity: Vec3,
    /// How it would move if it were alone. Default: not at all.
    pub preferred: Vec3,
    /// In metres.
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

    pub(super) fn is_sound(&self) -> bool {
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
    /// For how many seconds a velocity must stay clear of other movers. Default: 2.
    pub horizon: f32,
    /// The same for walls. It must not be shorter than a step. Default: 0.5.
    pub wall_horizon: f32,
    /// How far a mover looks from its edge to those of others, in metres; in a crowd, less far. Default: 4.
    pub reach: f32,
    /// How many of the nearest it avoids, from 1 to 16. Default: 10.
    pub neighbours: usize,
    /// How many threads share a large crowd, up to 1024. It never changes a result. Default: 0, for all cores.
    pub threads: usize,
}

impl Default for OrcaSettings {
    fn default() -> Self {
        Self { horizon: 2.0, wall_horizon: 0.5, reach: 4.0, neighbours: 10, threads: 0 }
    }
}
