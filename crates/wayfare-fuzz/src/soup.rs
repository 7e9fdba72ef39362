//! Fuzzes the bake with arbitrary triangles.

use wayfare::{Affine3A, BakeSettings, Error, LeapSettings, Level, Progress, TriMesh, Vec3, VolumeSettings, World};

use crate::exercise;

/// Four bytes of settings, then nine for each triangle. The grid is coarse, so that edges and planes often coincide.
pub fn bake(bytes: &[u8]) {
    let Some((&[radius, climb, slope, step], rest)) = bytes.split_first_chunk() else { return };
    let unit = Vec3::new(1.0, 0.25, 1.0) * [0.125, 0.1, 0.0501, 0.004][usize::from(step % 4)];
    let corner = |bytes: &[u8; 3]| Vec3::from(bytes.map(|byte| f32::from(byte) - 100.0)) * unit;
    let corners: Vec<Vec3> = rest.as_chunks().0.iter().take(300).map(corner).collect();
    let triangles = (0..corners.len() as u32 / 3).map(|t| [3 * t, 3 * t + 1, 3 * t + 2]);
    let mut level = Level::new();
    TriMesh::new(corners, triangles).and_then(|mesh| level.add(&mesh, Affine3A::IDENTITY)).expect("a sound mesh");

    let mut agent = BakeSettings::for_agent(0.2 + f32::from(radius) / 256.0, 2.0);
    (agent.climb, agent.slope, agent.threads) = (f32::from(climb) / 256.0, f32::from(slope) / 4.0, 1);
    let mut air = VolumeSettings::new([0.0; 3], [16.0; 3]);
    air.threads = 1;
    match World::bake_with_volume(&level, &[agent], (step >= 192).then_some(&air), &Progress::new()) {
        Ok(mut world) => {
            let bytes = world.to_bytes().expect("a world without edits");
            assert!(World::from_bytes(&bytes).and_then(|loaded| loaded.to_bytes()).expect("its own file") == bytes);
            let mut leaps = LeapSettings::new(f32::from(step & 4), f32::from(step & 8) / 4.0);
            leaps.threads = 1;
            world.add_generated_links(&level, &leaps).and_then(|_| world.publish()).expect("links");
            exercise::world(world);
        }
        Err(error) => assert!(matches!(error, Error::NothingWalkable(_)), "{error}"),
    }
}
