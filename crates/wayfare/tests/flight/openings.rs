//! Openings are refined without being asked for, and the search finds every way that the cells leave.

use wayfare_testkit::prelude::*;

/// A wall of this depth across a cube of 24 m, with a square hole in its middle.
fn pierced(hole: f32, depth: f32, place: Affine3A) -> Level {
    let half = hole / 2.0;
    let parts = [
        [-40.0, -40.0, -half, 40.0],
        [half, -40.0, 40.0, 40.0],
        [-half, -40.0, half, -half],
        [-half, half, half, 40.0],
    ];
    let parts = parts.map(|[x0, y0, x1, y1]| block([x0, y0, -depth / 2.0], [x1, y1, depth / 2.0]));
    level_of(&parts.map(|(mesh, own)| (mesh, place * own)))
}

fn passes(volume: &Volume, place: Affine3A, radius: f32) -> bool {
    let [from, to] = [vec3(2.0, 1.0, -8.0), vec3(-1.0, -2.0, 8.0)].map(|point| place.transform_point3(point));
    volume.query().is_reachable(from, to, radius).unwrap()
}

#[test]
fn a_hole_that_the_flier_could_just_pass_is_open() -> TestResult {
    let (mut random, mut closed) = (Random::for_test(1), 0);
    for case in 0..12 {
        let turn = if case < 4 { Quat::IDENTITY } else { random.rotation() };
        let place = Affine3A::from_rotation_translation(turn, random.point([11.0; 3], [13.0; 3]));
        let (level, settings) =
            (pierced(1.3, [0.1, 4.0][case % 2], place), with(cube_volume_settings(24.0), |it| it.max_radius = 0.5));
        assert!(passes(&Volume::bake(&level, &settings)?, place, 0.5), "case {case}");
        closed += usize::from(!passes(&Volume::bake(&level, &with(settings, |it| it.refine = false))?, place, 0.5));
    }
    assert!(closed >= 8, "{closed}");
    Ok(())
}

#[test]
fn smaller_fliers_get_their_openings_once_they_are_declared() -> TestResult {
    let place = Affine3A::from_translation(vec3(12.1, 12.1, 12.1));
    let level = pierced(0.6, 0.2, place);
    for (radii, is_open) in [(vec![], false), (vec![0.2], true)] {
        assert_eq!(
            passes(&Volume::bake(&level, &with(cube_volume_settings(24.0), |it| it.radii = radii))?, place, 0.2),
            is_open
        );
    }
    Ok(())
}

#[test]
fn corners_wedges_and_the_gap_between_two_boulders_are_not_refined() -> TestResult {
    let boulder = |x: f32| (TriMesh::sphere(3.0).unwrap(), Affine3A::from_translation(vec3(x, 12.0, 12.0)));
    let floor = block([-9.0, -2.0, -9.0], [33.0, 2.1, 33.0]);
    let leaning = with(floor.clone(), |wall| wall.1 = Affine3A::from_rotation_z(0.9) * wall.1);
    let wall = block([2.1, -9.0, -9.0], [3.0, 33.0, 33.0]);
    for parts in [[boulder(7.8), boulder(16.2)], [floor.clone(), leaning], [floor, wall]] {
        let [refined, plain] = [true, false]
            .map(|refine| Volume::bake(&level_of(&parts), &with(cube_volume_settings(24.0), |it| it.refine = refine)));
        assert_eq!(leaf_count(&refined?), leaf_count(&plain?));
    }
    Ok(())
}

#[test]
fn a_tunnel_is_found_from_anywhere_for_a_flier_many_cells_wide() -> TestResult {
    let mut random = Random::for_test(2);
    for case in 0..8 {
        let turn = if case < 4 { Quat::IDENTITY } else { random.rotation() };
        let place = Affine3A::from_rotation_translation(turn, random.point([11.5; 3], [12.5; 3]));
        let settings = with(cube_volume_settings(24.0), |it| (it.cell, it.refine) = (0.25, false));
        assert!(passes(&Volume::bake(&pierced(3.0, 8.0, place), &settings)?, place, 1.0), "case {case}");
    }
    Ok(())
}
