//! Generates crowds whose agents cross open ground, or open air, in all directions.

use fastrand::Rng;
use wayfare::{Affine3A, Error, Level, TriMesh, Vec3};

/// The distance between neighbouring starts, in metres. It gives one agent for each 4 m², or one flier for each 8 m³.
const SPACING: f32 = 2.0;

/// How far each goal is, in metres, unless that is out of the square. Few agents then arrive while they are timed.
const TRIP_LENGTH: f32 = 40.0;

/// Lists starts on a jittered grid, each with a goal in a random direction. With 3 `axes` they fill a cube.
pub fn trips(count: usize, axes: u32) -> Vec<[Vec3; 2]> {
    let (side, mut rng) = ((1..).find(|side: &usize| side.pow(axes) >= count).unwrap_or(1), Rng::with_seed(1));
    let mask = Vec3::new(1.0, (axes - 2) as f32, 1.0);
    let mut jitter = || (Vec3::new(rng.f32(), rng.f32(), rng.f32()) - 0.5) * mask;
    let trip = |k: usize| {
        let cell = Vec3::new((k % side) as f32, (k / side / side) as f32, (k / side % side) as f32);
        let (start, width) = (SPACING * cell + 0.8 * jitter(), SPACING * side as f32);
        let goal = (start + jitter().normalize() * TRIP_LENGTH.min(width)).abs();
        [start, goal.min(2.0 * width - goal)]
    };
    (0..count).map(trip).collect()
}

/// Builds flat ground under the [`trips`] of this many agents.
pub fn level(count: usize) -> Result<Level, Error> {
    let mut level = Level::new();
    let floor = TriMesh::heightmap(&[0.0; 4], 2, SPACING * (count as f32).sqrt() + 16.0)?;
    level.add(&floor, Affine3A::from_translation(Vec3::new(-8.0, 0.0, -8.0)))?;
    Ok(level)
}
