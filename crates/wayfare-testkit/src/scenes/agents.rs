//! Makes agents, and places for them to start from.

use wayfare::{Agent, Vec3};

use crate::random::Random;

/// The distance between neighbouring starts, in metres. Default agents then have 0.4 m between them.
const SPACING: f32 = 1.4;
/// How far a start may be moved along X and Z, in metres, so that no scene is exactly symmetric.
const JITTER: f32 = 0.1;

/// Returns a default agent that flies.
pub fn flier(at: impl Into<Vec3>) -> Agent {
    Agent::at(at).fly(true)
}

/// Lists `count` points in rows. The first row is centred on `front`, and the others lie behind it along `back`.
pub fn start_positions(random: &mut Random, count: usize, columns: usize, front: Vec3, back: Vec3) -> Vec<Vec3> {
    let position = |k: usize| {
        let across = (k % columns) as f32 - (columns - 1) as f32 / 2.0;
        front + SPACING * (back * (k / columns) as f32 + back.cross(Vec3::Y) * across) + random.point_xz(JITTER)
    };
    (0..count).map(position).collect()
}
