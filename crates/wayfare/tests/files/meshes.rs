//! Tests the answers of the stored level, mesh and volume.

use crate::fixture_scene;
use crate::fixtures::*;
use wayfare_testkit::prelude::*;

/// Checks the ground that the scene has for its small agent, with or without its items.
pub fn assert_ground(mesh: &NavMesh) {
    let heights = [
        (vec3(12.0, 0.2, 4.0), 0.0),
        (vec3(12.0, 2.8, 4.0), 3.0),
        (vec3(4.25, 1.0, 3.0), 0.75),
        (vec3(7.75, 2.3, 3.0), 2.5),
        (vec3(12.0, 0.0, 14.0), 0.3),
        (vec3(11.5, 0.0, 14.0), 0.15),
    ];
    for (point, height) in heights {
        let found = mesh.query().nearest_in_box(point, [0.001, 0.5, 0.001], &Filter::default()).unwrap().unwrap();
        assert_near(found.position.y, height, 0.06);
    }
    let blocked = [vec3(7.0, 0.0, 3.0), vec3(18.8, 0.0, 10.0), vec3(25.5, 0.0, 11.0), vec3(12.0, 3.0, 6.8)];
    assert_eq!(blocked.map(|point| is_walkable(mesh, point)), [false; 4]);
    let areas = [vec3(4.0, 0.0, 9.5), vec3(7.5, 0.0, 9.5)].map(|point| area_at(mesh, point));
    assert_eq!(areas, [mesh.areas().find("mud"), Some(Area::GROUND)]);
    assert_length(mesh, [vec3(1.0, 0.0, 3.0), vec3(12.0, 3.0, 3.0)], &Filter::default(), 11.4);
    assert_length(mesh, [vec3(1.0, 0.0, 3.0), vec3(12.0, 0.0, 3.0)], &Filter::default(), 12.9);
}

pub fn assert_mesh(mesh: &NavMesh) {
    assert_eq!(
        (mesh.origin(), mesh.settings(), mesh.tile_count()),
        (fixture_scene::ORIGIN, Some(&fixture_scene::agents()[0]), 8)
    );
    assert_eq!(mesh.areas(), fixture_scene::level().areas());
    assert_ground(mesh);
    assert_near(mesh.walkable_area() as f32, 421.0, 4.0);
    assert_length(mesh, [vec3(1.0, 0.0, 9.5), vec3(8.0, 0.0, 9.5)], &fixture_scene::without_mud(mesh.areas()), 8.6);
    assert_length(mesh, [vec3(12.0, 3.0, 3.0), vec3(22.0, 0.0, 2.0)], &Filter::default(), 30.8);
    assert!(!reaches(mesh, vec3(22.0, 0.0, 2.0), vec3(29.0, 0.0, 2.0)));
}

#[test]
fn a_mesh_has_its_storeys_stairs_and_areas() -> TestResult {
    each_version(|version| {
        let mesh = NavMesh::from_bytes(&read("mesh.nav", version))?;
        assert_mesh(&mesh);
        assert_mesh(&NavMesh::from_bytes(&mesh.to_bytes())?);
        Ok(())
    })
}

#[test]
fn a_level_has_every_triangle() -> TestResult {
    each_version(|version| {
        let (level, expected) = (Level::from_bytes(&read("level.bin", version))?, fixture_scene::level());
        assert_eq!((level.origin(), level.areas()), (expected.origin(), expected.areas()));
        assert!(level.triangles().eq(expected.triangles()));
        Ok(())
    })
}

pub fn assert_volume(volume: &Volume) -> TestResult {
    // Version 1 did not refine openings.
    let settings = with(volume.settings().clone(), |settings| settings.refine = true);
    assert_eq!((volume.origin(), settings), (fixture_scene::ORIGIN, fixture_scene::volume_settings()));
    let mut query = volume.query();
    let points = [
        vec3(19.25, 1.5, 6.5),
        vec3(28.0, 5.0, 8.0),
        vec3(19.25, 1.5, 10.0),
        vec3(12.0, 2.9, 4.0),
        vec3(8.0, 1.0, 3.0),
    ];
    assert_eq!(points.map(|point| query.is_free(point, 0.3).unwrap()), [true, true, false, false, false]);
    let over_the_wall = query.path(vec3(16.0, 1.5, 10.0), vec3(22.0, 1.5, 10.0), 0.3)?;
    assert_eq!(over_the_wall.status(), PathStatus::Complete);
    assert_near(over_the_wall.length(), 7.1, 0.7);
    assert_ne!(query.path(vec3(16.0, 5.0, 8.0), vec3(28.0, 5.0, 8.0), 0.3)?.status(), PathStatus::Complete);
    Ok(())
}

#[test]
fn a_volume_has_its_solids_and_its_sealed_room() -> TestResult {
    each_version(|version| assert_volume(&Volume::from_bytes(&read("volume.nav", version))?))
}
