//! A point keeps its side of every surface.

use wayfare_testkit::prelude::*;

#[test]
fn a_point_on_or_near_a_thin_surface_stays_on_its_side() -> TestResult {
    let mut random = Random::for_test(1);
    for case in 0..24 {
        let (depth, turn) = ([0.0, 0.05, 0.3][case % 3], if case < 9 { Quat::IDENTITY } else { random.rotation() });
        let place = Affine3A::from_rotation_translation(turn, random.point([11.0; 3], [13.0; 3]));
        let mesh = if depth > 0.0 { TriMesh::cuboid([60.0, depth, 60.0])? } else { square_floor(30.0) };
        let baked = Volume::bake(&level_of(&[(mesh, place)]), &cube_volume_settings(24.0))?;
        let mut world = World::from_volume(Volume::bake(&Level::new(), &cube_volume_settings(24.0))?);
        let wall = Obstacle::new(Shape::cuboid([60.0, depth.max(0.01), 60.0]), place.translation);
        world.add_obstacle(with(wall, |wall| wall.rotation = turn)).and_then(|_| world.publish())?;
        let filled = world.volume().unwrap();
        for volume in
            [&baked, &Volume::from_bytes(&baked.to_bytes())?, filled, &Volume::from_bytes(&filled.to_bytes())?]
        {
            for height in [0.02, 0.1, 0.3, -0.02, -0.1, -0.3] {
                let point =
                    random.point([-4.0, 0.0, -4.0], [4.0, 0.0, 4.0]).with_y(height + f32::signum(height) * depth / 2.0);
                let snapped = volume.query().nearest(place.transform_point3(point), 0.5)?.unwrap();
                assert!(place.inverse().transform_point3(snapped).y * height > 0.0, "case {case}, {height} m");
            }
        }
        let on_face = baked.query().nearest(place.transform_point3(Vec3::Y * depth / 2.0), 0.5)?.unwrap();
        assert!(place.inverse().transform_point3(on_face).y > 0.0, "case {case}");
    }
    Ok(())
}

#[test]
fn a_point_just_under_the_top_of_a_floor_is_on_it() -> TestResult {
    let query =
        Volume::bake(&level_of(&[block([0.0, 12.0, 0.0], [24.0, 12.15, 24.0])]), &cube_volume_settings(24.0))?.query();
    assert!(query.nearest([12.0, 12.07, 12.0], 0.5)?.unwrap().y > 12.15);
    Ok(())
}

#[test]
fn a_point_in_a_cupboard_is_not_snapped_out_of_it() -> TestResult {
    let walls = (0..6).map(|k| {
        let axis = Vec3::AXES[k / 2];
        let (middle, half) = (12.0 + axis * [-0.4, 0.4][k % 2], 0.45 - 0.4 * axis);
        block((middle - half).into(), (middle + half).into())
    });
    let query = Volume::bake(&level_of(&Vec::from_iter(walls)), &cube_volume_settings(24.0))?.query();
    assert_eq!(query.nearest([12.0; 3], 0.5)?, None);
    Ok(())
}

#[test]
fn surfaces_follow_edits_of_the_geometry() -> TestResult {
    let mut world = World::bake_with_volume(&Level::new(), &[], Some(&cube_volume_settings(24.0)), &Progress::new())?;
    let floor = |y: f32| Affine3A::from_translation(vec3(12.0, y, 12.0));
    let id = world.add_geometry(&square_floor(20.0), floor(12.05))?;
    for (y, is_above) in [(12.05, true), (12.45, false), (12.1, true)] {
        world.set_geometry(id, &square_floor(20.0), floor(y)).and_then(|()| world.publish())?;
        for point in [12.15, 12.4] {
            assert_eq!(world.volume().unwrap().query().nearest([12.0, point, 12.0], 0.5)?.unwrap().y > y, is_above);
        }
    }
    Ok(())
}
