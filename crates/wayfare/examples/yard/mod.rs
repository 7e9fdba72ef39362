//! The level that the examples share.

use wayfare::{Affine3A, BakeSettings, Error, Level, TriMesh, Vec3, World};

/// Seconds in a tick.
pub const DT: f32 = 1.0 / 30.0;

/// A floor 40 m square round zero. A wall along z = 0 has a gap at x = 0, and a platform 3 m high stands at (12, -12).
pub fn world() -> Result<World, Error> {
    let mut level = Level::new();
    for (size, centre) in [
        ([40.0, 1.0, 40.0], [0.0, -0.5, 0.0]),
        ([19.0, 3.0, 0.5], [-10.5, 1.5, 0.0]),
        ([19.0, 3.0, 0.5], [10.5, 1.5, 0.0]),
        ([8.0, 3.0, 8.0], [12.0, 1.5, -12.0]),
    ] {
        level.add(&TriMesh::cuboid(size)?, Affine3A::from_translation(Vec3::from(centre)))?;
    }
    World::bake(&level, &[BakeSettings::default()])
}
