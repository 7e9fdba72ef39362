//! Tests the shape of flights, and the work of finding them.

use wayfare_testkit::prelude::*;

/// A wall across a cube of 48 m, with a square hole in its middle.
fn pierced(hole: f32) -> Level {
    let (low, high) = (24.0 - hole / 2.0, 24.0 + hole / 2.0);
    let parts = [[-2.0, -2.0, low, 50.0], [high, -2.0, 50.0, 50.0], [low, -2.0, high, low], [low, high, high, 50.0]];
    level_of(&parts.map(|[x0, y0, x1, y1]| block([x0, y0, 24.0], [x1, y1, 24.5])))
}

#[test]
fn open_sky_is_one_straight_shot() -> TestResult {
    let (mut query, ends) = (
        Volume::bake(&pierced(2.0), &cube_volume_settings(48.0))?.query(),
        [vec3(1.0, 2.0, 3.0), vec3(47.0, 40.0, 20.0)],
    );
    assert_eq!((query.path(ends[0], ends[1], 0.5)?.points(), query.expansions()), (&ends[..], 1));
    Ok(())
}

#[test]
fn the_cheaper_of_over_and_round_wins_and_the_curve_is_gentle() -> TestResult {
    for (width, height) in [(20.0, 6.0), (6.0, 20.0)] {
        let wall = block([24.0 - width, -2.0, 24.0], [24.0 + width, height, 24.5]);
        let path = Volume::bake(&level_of(&[wall]), &cube_volume_settings(48.0))?.query().path(
            [24.0, 0.0, 10.0],
            [24.0, 0.0, 38.5],
            0.5,
        )?;
        assert!(path.length() < 1.03 * (0.5 + 2.0 * Vec2::new(14.0, 6.5).length()), "{path:?}");
        let bends = path.points().windows(3).map(|bend| (bend[1] - bend[0]).angle_between(bend[2] - bend[1]));
        assert!(bends.fold(0.0, f32::max).to_degrees() <= 15.0, "{path:?}");
    }
    Ok(())
}

#[test]
fn a_hole_lets_through_whatever_fits_it() -> TestResult {
    let mut query = Volume::bake(&pierced(1.0), &cube_volume_settings(48.0))?.query();
    for (radius, fits) in [(0.0, true), (0.2, true), (0.3, true), (0.45, true), (0.55, false), (1.0, false)] {
        let path = query.path([5.0, 9.0, 4.0], [40.0, 6.0, 44.0], radius)?;
        assert_eq!(path.status(), if fits { PathStatus::Complete } else { PathStatus::Partial }, "{radius}");
        let end = if fits { vec3(40.0, 6.0, 44.0) } else { vec3(40.0, 6.0, 24.0 - radius) };
        assert!(path.points().last().unwrap().distance(end) < 0.1, "{path:?}");
    }
    Ok(())
}

#[test]
fn a_goal_that_is_sealed_off_or_shut_in_is_cheap() -> TestResult {
    let mut query =
        Volume::bake(&level_of(&[block([-2.0, -2.0, 24.0], [50.0, 50.0, 24.5])]), &cube_volume_settings(48.0))?.query();
    assert_eq!(query.path([5.0; 3], [40.0; 3], 0.5)?.status(), PathStatus::Partial);
    assert!(query.expansions() < 5, "{}", query.expansions());

    let mut world = World::from_volume(Volume::bake(
        &level_of(&random_debris(&mut Random::for_test(1), 20)),
        &cube_volume_settings(48.0),
    )?);
    for k in 0..6 {
        let axis = Vec3::AXES[k / 2];
        world.add_obstacle(Obstacle::new(Shape::cuboid(5.0 - 4.0 * axis), 40.0 + axis * [-2.0, 2.0][k % 2]))?;
    }
    world.publish()?;
    query.set_volume(world.volume().unwrap());
    let path = query.path([2.0, 44.0, 44.0], [40.0; 3], 0.5)?;
    assert!(path.status() == PathStatus::Partial && path.points().last().unwrap().distance(Vec3::splat(40.0)) < 3.1);
    assert!(query.expansions() < 1500, "{}", query.expansions());
    Ok(())
}

#[test]
fn slices_and_batches_give_the_same_paths() -> TestResult {
    let mut compared = 0;
    let mut slices = 0;
    let mut random = Random::for_test(2);
    let volume = Volume::bake(&level_of(&random_debris(&mut random, 20)), &cube_volume_settings(24.0))?;
    let ends = [(); 30].map(|()| (random.point([0.0; 3], [24.0; 3]), random.point([0.0; 3], [24.0; 3])));
    let (mut search, mut path) = (FlightSearch::new(volume.query()), FlightPath::default());
    for (&(from, to), whole) in ends.iter().zip(volume.paths(&ends, 0.4, &BatchSettings::default())?) {
        let mut status = search.start(from, to, 0.4)?;
        while status == SearchStatus::Unfinished {
            assert_eq!(search.finish(&mut path), Err(Error::Unfinished));
            slices += 1;
            status = search.step(3);
        }
        search.finish(&mut path)?;
        compared += 1;
        assert!(path == whole && path == volume.query().path(from, to, 0.4)?);
    }
    assert_at_least(slices, 30, "slices");
    assert_at_least(compared, 30, "paths");
    Ok(())
}
