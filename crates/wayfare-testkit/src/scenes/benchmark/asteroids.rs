//! Generates a large, sparse space for fliers.

use fastrand::Rng;
use wayfare::{Affine3A, Error, Level, Quat, TriMesh, Vec3, VolumeSettings};

/// Builds 2,000 rocks, from 10 to 80 m across, in a cube of 2 km, and the settings to bake them with.
pub fn scene() -> Result<(Level, VolumeSettings), Error> {
    let (mut level, mut rng, rock) = (Level::new(), Rng::with_seed(1), TriMesh::sphere(1.0)?);
    for _ in 0..2000 {
        let mut point = || Vec3::new(rng.f32(), rng.f32(), rng.f32());
        // Cubing makes most rocks small.
        let scale = point().x;
        let size = (5.0 + 25.0 * (scale * scale * scale)) * (point() * 0.4 + 1.0);
        let turn = Quat::from_scaled_axis(3.0 * point());
        level.add(&rock, Affine3A::from_scale_rotation_translation(size, turn, 2000.0 * (point() - 0.5)))?;
    }
    let mut settings = VolumeSettings::new(Vec3::ZERO, Vec3::splat(2000.0));
    (settings.cell, settings.max_radius, settings.threads) = (2.0, 4.0, 1);
    Ok((level, settings))
}
