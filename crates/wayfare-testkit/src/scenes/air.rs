//! Builds settings and geometry for flight volumes.

use wayfare::{Affine3A, TriMesh, Vec3, VolumeSettings};

use super::levels::Instance;
use crate::random::Random;
use crate::with;

/// Returns the settings for a cube from zero to `size` metres, and for fliers of up to 1 m in radius.
pub fn cube_volume_settings(size: f32) -> VolumeSettings {
    with(VolumeSettings::new(Vec3::splat(size / 2.0), Vec3::splat(size)), |settings| settings.max_radius = 1.0)
}

/// Scatters rotated pieces through a cube of 24 m. Those of even index are boxes, and the others lone triangles.
pub fn random_debris(random: &mut Random, count: usize) -> Vec<Instance> {
    let piece = |k: usize| {
        let place = Affine3A::from_rotation_translation(random.rotation(), random.point([0.0; 3], [24.0; 3]));
        let mesh = match k % 2 {
            0 => TriMesh::cuboid(random.point([0.05; 3], [12.0, 6.0, 9.0])),
            _ => TriMesh::new([(); 3].map(|()| random.point([-9.0; 3], [9.0; 3])), [[0, 1, 2]]),
        };
        (mesh.unwrap(), place)
    };
    (0..count).map(piece).collect()
}
