//! Tests that a volume follows the edits of its world.

use wayfare_testkit::prelude::*;

fn rock(random: &mut Random) -> Obstacle {
    let size = random.point([0.5; 3], [7.0; 3]);
    let shape = match random.below(5) {
        0 => Shape::cuboid(size),
        1 => Shape::cylinder(size.x / 2.0, size.y),
        2 => Shape::capsule(size.x / 2.0, size.x + size.y),
        3 => Shape::convex([(); 12].map(|()| random.point([-4.0; 3], [4.0; 3]))),
        _ => Shape::prism([[0.0, 0.0], [6.0, 0.0], [2.0, 2.0], [0.0, 6.0]], size.y),
    };
    let rock = Obstacle::new(shape, random.point([0.0; 3], [24.0; 3]));
    with(rock, |rock| {
        (rock.rotation, rock.carve_only_when_stationary, rock.move_threshold) = (random.rotation(), false, 0.0)
    })
}

#[test]
fn random_edits_leave_the_tree_of_a_fresh_build() -> TestResult {
    let mut compared = 0;
    for case in 0..6 {
        let (mut random, mut level) = (Random::for_test(case), Level::new());
        let settings = with(cube_volume_settings(24.0), |settings| {
            settings.regions.push(VolumeRegion::new([9.0; 3], [5.0; 3], 0.25))
        });
        let mut pieces: Vec<_> = random_debris(&mut random, 6)
            .into_iter()
            .map(|piece| (level.add(&piece.0, piece.1).unwrap(), piece))
            .collect();
        let (mut world, mut rocks) = (World::from_volume(Volume::bake(&level, &settings)?), Vec::new());
        world.set_level(&level)?;
        for _ in 0..30 {
            match random.below(6) {
                0 if !rocks.is_empty() => _ = world.remove_obstacle(rocks.swap_remove(random.below(rocks.len())))?,
                1 if !rocks.is_empty() => {
                    world.move_obstacle(rocks[0], random.point([0.0; 3], [24.0; 3]), random.rotation())?
                }
                2 if !pieces.is_empty() => world.remove_geometry(pieces.swap_remove(random.below(pieces.len())).0)?,
                3 => {
                    let piece = random_debris(&mut random, 2).swap_remove(random.below(2));
                    pieces.push((world.add_geometry(&piece.0, piece.1)?, piece));
                }
                _ => rocks.push(world.add_obstacle(rock(&mut random))?),
            }
            if random.one_in(2) {
                continue;
            }
            world.publish_in_background().and_then(|_| world.finish_publish())?;
            let mut fresh =
                World::from_volume(Volume::bake(&level_of(pieces.iter().map(|piece| &piece.1)), &settings)?);
            world.obstacles().try_for_each(|(_, rock)| fresh.add_obstacle(rock.clone()).map(drop))?;
            fresh.publish()?;
            compared += 1;
            assert!(world.volume() == fresh.volume() && world.reader().volume().as_ref() == fresh.volume());
        }
    }
    assert_at_least(compared, 60, "volumes");
    Ok(())
}

#[test]
fn an_obstacle_fills_its_shape_and_leaves_nothing_behind() -> TestResult {
    let (mut random, mut world) =
        (Random::for_test(7), World::from_volume(Volume::bake(&Level::new(), &cube_volume_settings(24.0))?));
    for _ in 0..25 {
        let rock = rock(&mut random);
        let level =
            level_of(&[(rock.shape.to_mesh()?, Affine3A::from_rotation_translation(rock.rotation, rock.position))]);
        let (id, baked) =
            (world.add_obstacle(rock.clone())?, Volume::bake(&level, &cube_volume_settings(24.0))?.query());
        world.publish()?;
        let filled = World::from_bytes(&world.to_bytes()?)?.volume().unwrap().query();
        for point in
            [(); 400].map(|()| (rock.position + random.point([-5.0; 3], [5.0; 3])).clamp(Vec3::ZERO, Vec3::splat(24.0)))
        {
            assert!(filled.is_free(point, 0.0)? || !baked.is_free(point, 1.0)?, "{rock:?} fills {point}");
            assert!(
                !filled.is_free(point, 0.0)? || clearance(&level, point) < 0.9 || baked.is_free(point, 0.0)?,
                "{rock:?} spares {point}"
            );
        }
        assert!(
            level.triangles().all(|(corners, _)| !filled.is_free(corners[0].midpoint(corners[1]), 0.05).unwrap()),
            "{rock:?}"
        );
        world.remove_obstacle(id).and_then(|_| world.publish())?;
        assert_eq!(leaf_count(world.volume().unwrap()), 1);
    }
    Ok(())
}

#[test]
fn removing_a_wall_opens_a_sealed_pocket_and_a_door_shuts_it() -> TestResult {
    let (mut level, (wall, place)) = (Level::new(), block([-2.0, -2.0, 6.0], [26.0, 26.0, 7.0]));
    let wall = level.add(&wall, place)?;
    let mut world = World::from_volume(Volume::bake(&level, &cube_volume_settings(24.0))?);
    let is_open = |world: &mut World| {
        world.publish().and_then(|_| world.volume().unwrap().query().is_reachable([2.0; 3], [20.0; 3], 0.5))
    };
    assert!(!is_open(&mut world)?);
    world.set_level(&level).and_then(|()| world.remove_geometry(wall))?;
    assert!(is_open(&mut world)?);
    let door = world.add_door(Door::new(Shape::cuboid([30.0, 30.0, 0.1]), [12.0; 3]))?;
    for open in [false, true] {
        world.set_door_open(door, open)?;
        assert_eq!(is_open(&mut world)?, open);
    }
    Ok(())
}

#[test]
fn the_index_names_only_the_flights_that_an_edit_crosses() -> TestResult {
    let (mut world, mut index) =
        (World::from_volume(Volume::bake(&Level::new(), &cube_volume_settings(48.0))?), RouteIndex::new());
    for (key, y) in [(0, 4.0), (1, 14.0), (2, 24.0)] {
        index.set_flight(key, &world.volume().unwrap().query().path([2.0, y, 2.0], [46.0, y, 46.0], 0.5)?);
    }
    world.add_obstacle(Obstacle::new(Shape::cuboid([3.0; 3]), [30.0, 14.0, 30.0]))?;
    assert_eq!(index.crossed_by(&world.publish()?), [1]);
    Ok(())
}
