//! Tests doors and keys.

use wayfare_testkit::prelude::*;

fn shut_door(x: f32, key: Option<u8>) -> Door {
    with(Door::new(Shape::cuboid([0.1, 2.0, 4.0]), vec3(x, 1.0, 2.0)), |door| (door.open, door.key) = (false, key))
}

/// Whether the corridor can be passed, by a short way past `x` and from end to end, in every kind of query.
fn passes(world: &World, x: f32, filter: &Filter) -> bool {
    let (mut query, mut answers) = (world.mesh().query(), Vec::new());
    for [from, to] in [[x - 3.0, x + 3.0], [1.0, 47.0]].map(|ends| ends.map(|x| vec3(x, 0.0, 2.0))) {
        answers.push(query.path(from, to, filter).unwrap().status() == PathStatus::Complete);
        answers.push(query.exact_path(from, to, filter).unwrap().status() == PathStatus::Complete);
        answers.push(query.is_reachable(from, to, filter).unwrap());
        answers.push(!query.raycast(from, to, filter).unwrap().blocked);
    }
    assert!(answers.iter().all(|&answer| answer == answers[0]), "{answers:?}");
    answers[0]
}

/// A door blocks while shut, on a tile's border too. Its polygons keep their ids, also after saving and loading.
#[test]
fn opening_keeps_polygon_ids() -> TestResult {
    for x in [20.0, 24.0, 24.55] {
        let mut world = flat_world(48.0, 4.0);
        let id = world.add_door(shut_door(x, None))?;
        world.publish()?;
        for mut world in [World::from_bytes(&world.to_bytes()?)?, world] {
            let before = polygon_ids(world.mesh());
            for open in [true, false, true] {
                world.set_door_open(id, open)?;
                assert_eq!(world.publish()?.may_have_opened, open);
                assert_eq!((passes(&world, x, &Filter::default()), polygon_ids(world.mesh())), (open, before.clone()));
            }
        }
    }
    Ok(())
}

/// Only its own key passes a shut door, whether or not the filter is registered; others stop a radius short of it.
#[test]
fn keys() -> TestResult {
    let mut world = flat_world(48.0, 4.0);
    world.register_filter(&filter_with_key(31))?;
    let id = world.add_door(shut_door(20.0, None))?;
    for key in [None, Some(0), Some(31)] {
        world.set_door(id, shut_door(20.0, key))?;
        world.publish()?;
        [0, 7, 31]
            .into_iter()
            .for_each(|held| assert_eq!(passes(&world, 20.0, &filter_with_key(held)), key == Some(held)));
        let stopped = find_path(world.mesh(), vec3(1.0, 0.0, 2.0), vec3(47.0, 0.0, 2.0));
        assert!((stopped.points().last().unwrap().x - 19.45).abs() < 0.01);
    }
    Ok(())
}

/// Ground under two doors needs each to be open or unlocked. That holds after saving and loading too.
#[test]
fn overlapping_doors() -> TestResult {
    let mut world = flat_world(48.0, 4.0);
    let doors = [world.add_door(shut_door(20.0, Some(1)))?, world.add_door(shut_door(20.4, Some(2)))?];
    let both = with(filter_with_key(1), |filter| filter.set_key(2, true).unwrap());
    for open in [[true, true], [true, false], [false, true], [false, false]] {
        (0..2).try_for_each(|k| world.set_door_open(doors[k], open[k]))?;
        world.publish()?;
        let of_mesh = World::from_bytes(&World::new(world.mesh().clone()).to_bytes()?)?;
        for world in [&world, &World::from_bytes(&world.to_bytes()?)?, &of_mesh] {
            let passed = [Filter::default(), filter_with_key(1), filter_with_key(2), both.clone()]
                .map(|filter| passes(world, 20.0, &filter));
            assert_eq!(passed, [open[0] && open[1], open[1], open[0], true]);
        }
    }
    world.set_door(doors[1], shut_door(20.4, Some(1)))?;
    world.publish()?;
    assert!(passes(&world, 20.0, &filter_with_key(1)));
    Ok(())
}

/// A door that came with a mesh stays as it was when its tile is carved.
#[test]
fn a_mesh_keeps_its_doors() -> TestResult {
    let mut world = flat_world(48.0, 4.0);
    world.add_door(shut_door(20.0, Some(3)))?;
    world.publish()?;
    let mut world = World::new(world.mesh().clone());
    world.add_obstacle(box_obstacle(20.0, 0.0, 3.0, 1.0))?;
    world.publish()?;
    assert!(passes(&world, 20.0, &filter_with_key(3)) && !passes(&world, 20.0, &Filter::default()));
    Ok(())
}
