//! Generates a crowd that jams at a gate.

use wayfare::{Affine3A, Error, Level, TriMesh, Vec3};

/// Builds a wall with a gate 2.4 m wide, and the trips of 200 agents that share a goal behind it.
pub fn scene() -> Result<(Level, Vec<[Vec3; 2]>), Error> {
    let mut level = Level::new();
    level.add(&TriMesh::heightmap(&[0.0; 4], 2, 80.0)?, Affine3A::from_translation(Vec3::new(-40.0, 0.0, -40.0)))?;
    for x in [-21.2, 21.2] {
        level.add(&TriMesh::cuboid([40.0, 3.0, 0.5])?, Affine3A::from_translation(Vec3::new(x, 1.5, 0.0)))?;
    }
    let mut rng = fastrand::Rng::with_seed(1);
    let mut start = |k: u32| {
        Vec3::new(1.4 * ((k % 14) as f32 - 6.5) + 0.3 * rng.f32(), 0.0, -6.0 - 1.4 * (k / 14) as f32 + 0.3 * rng.f32())
    };
    Ok((level, (0..200).map(|k| [start(k), Vec3::Z * 25.0]).collect()))
}
