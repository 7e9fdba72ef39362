//! Tests that stale ids and values out of range are refused.

use wayfare_testkit::prelude::*;

/// The id of something removed is refused, also after more has been added and after saving and loading.
#[test]
fn stale_ids() -> TestResult {
    let (mut world, shape, at) = (flat_world(8.0, 8.0), Shape::cylinder(0.5, 2.0), vec3(4.0, 0.0, 4.0));
    let (obstacle, door) = (Obstacle::new(shape.clone(), at), Door::new(shape.clone(), at));
    let (volume, link, (mesh, place)) = (AreaVolume::new(shape, at, Area::GROUND), Link::new(at, at), slab(2.0, 2.0));
    let add = |world: &mut World| -> Result<_, Error> {
        Ok((
            world.add_obstacle(obstacle.clone())?,
            world.add_door(door.clone())?,
            world.add_area_volume(volume.clone())?,
            world.add_link(link.clone())?,
        ))
    };
    let (old, geometry) = (add(&mut world)?, world.add_geometry(&mesh, place)?);
    world.remove_geometry(geometry)?;
    world.add_geometry(&mesh, place)?;
    assert_eq!(
        [world.remove_geometry(geometry), world.set_geometry(geometry, &mesh, place)],
        [const { Err(Error::StaleId) }; 2]
    );
    let remove = |world: &mut World| {
        [
            world.remove_obstacle(old.0).err(),
            world.remove_door(old.1).err(),
            world.remove_area_volume(old.2).err(),
            world.remove_link(old.3).err(),
        ]
    };
    assert_eq!(remove(&mut world), [const { None }; 4]);
    world.publish()?;
    let mut world = World::from_bytes(&world.to_bytes()?)?;
    add(&mut world)?;
    assert_eq!(remove(&mut world), [const { Some(Error::StaleId) }; 4]);
    let results = [
        world.set_obstacle(old.0, obstacle.clone()),
        world.move_obstacle(old.0, at, Quat::IDENTITY),
        world.set_door(old.1, door.clone()),
        world.set_door_open(old.1, false),
        world.set_area_volume(old.2, volume.clone()),
        world.set_link(old.3, link.clone()),
        world.set_link_enabled(old.3, false),
    ];
    assert_eq!(results, [const { Err(Error::StaleId) }; 7]);
    Ok(())
}

/// A number that is not finite or is huge is refused, and the world stays as it was.
#[test]
fn bad_numbers() -> TestResult {
    let (mut world, at) = (flat_world(8.0, 8.0), vec3(4.0, 0.0, 4.0));
    let good = box_obstacle(4.0, 4.0, 1.0, 1.0);
    let (id, link) = (world.add_obstacle(good.clone())?, world.add_link(Link::new(at, at))?);
    world.publish()?;
    let before = world.to_bytes()?;
    for bad in [f32::NAN, f32::INFINITY, -1e30, 1e30] {
        let shapes = [
            Shape::cuboid([1.0, bad, 1.0]),
            Shape::cylinder(bad, 1.0),
            Shape::capsule(1.0, bad),
            Shape::convex([at, at * bad]),
            Shape::prism([[0.0, 0.0], [1.0, 0.0], [0.0, bad]], 1.0),
            Shape::prism([[0.0, 0.0], [1.0, 1.0], [2.0, 2.0]], 1.0),
            Shape::convex([at; 257]),
        ];
        let mut results = Vec::new();
        for shape in shapes {
            results.push(world.add_door(Door::new(shape.clone(), at)).map(drop));
            results.push(world.add_area_volume(AreaVolume::new(shape.clone(), at, Area::GROUND)).map(drop));
            let obstacle = Obstacle::new(shape, at);
            results.push(world.try_obstacle(&obstacle, AgentType::default(), &[], &Filter::default()).map(drop));
            results.push(world.set_obstacle(id, obstacle));
        }
        let edits: [fn(&mut Link, f32); 5] = [
            |l, x| l.to.x = x,
            |l, x| l.width = x,
            |l, x| l.snap = x,
            |l, x| l.cost = Some(x),
            |l, x| l.seconds = Some(x),
        ];
        results.extend(edits.map(|edit| world.set_link(link, with(Link::new(at, at), |link| edit(link, bad)))));
        results.extend([
            world.move_obstacle(id, at * bad, Quat::IDENTITY),
            world.move_obstacle(id, at, Quat::from_xyzw(bad, 0.0, 0.0, 1.0)),
            world.set_obstacle(id, with(good.clone(), |o| o.move_threshold = bad)),
            world.set_obstacle(id, with(good.clone(), |o| o.time_to_stationary = bad)),
            world.advance(bad),
            world.add_geometry(&slab(1.0, 1.0).0, Affine3A::from_translation(at * bad)).map(drop),
            world.add_door(with(Door::new(good.shape.clone(), at), |door| door.key = Some(32))).map(drop),
        ]);
        assert_eq!(results.iter().position(Result::is_ok), None, "{bad}");
        assert!(world.to_bytes()? == before);
    }
    Ok(())
}

/// The largest and smallest shapes that are allowed carve as they should, and can be removed.
#[test]
fn extreme_shapes() -> TestResult {
    let (mut world, mut random, at) = (flat_world(16.0, 16.0), Random::for_test(0), vec3(8.0, 0.5, 8.0));
    let before = world.mesh().clone();
    let star =
        (0..4096).map(|k| Vec2::from_angle(k as f32 * std::f32::consts::TAU / 4096.0) * (3.0 + 0.02 * (k % 2) as f32));
    let shapes = [
        Shape::cuboid([32_768.0; 3]),
        Shape::capsule(16_384.0, 32_768.0),
        Shape::cuboid([32_768.0, 0.001, 0.001]),
        Shape::capsule(0.001, 0.002),
        Shape::convex([Vec3::ZERO]),
        Shape::convex([Vec3::ZERO, Vec3::Y * 9.0]),
        Shape::convex([-Vec3::ONE, Vec3::ONE]),
        Shape::convex((0..256).map(|_| random.point([-1.0; 3], [1.0; 3]).normalize() * 4.0)),
        Shape::prism(star, 1.0),
    ];
    for shape in shapes {
        let id = world.add_obstacle(Obstacle::new(shape, at))?;
        world.publish()?;
        assert_valid_mesh(world.mesh());
        assert!(
            !is_walkable(world.mesh(), vec3(8.3, 0.0, 8.3)) && !is_walkable(world.mesh(), vec3(7.7, 0.0, 8.3)),
            "{id:?}"
        );
        world.remove_obstacle(id)?;
        world.publish()?;
        assert_same_mesh(world.mesh(), &before);
    }
    Ok(())
}

/// An area that the world does not define cannot be used, and one that it does cannot be taken away.
#[test]
fn undefined_areas() -> TestResult {
    let (mut world, mud) = (flat_world(8.0, 8.0), Areas::default().define("mud")?);
    let volume = AreaVolume::new(Shape::cylinder(1.0, 1.0), vec3(4.0, 0.0, 4.0), mud);
    assert!(world.add_area_volume(volume.clone()).is_err());
    assert!(world.add_link(with(Link::new(Vec3::ZERO, Vec3::X), |link| link.area = mud)).is_err());
    world.areas_mut().define("mud")?;
    world.add_area_volume(volume)?;
    *world.areas_mut() = Areas::default();
    assert!(matches!(world.publish(), Err(Error::InvalidValue { name: "area", .. })));
    world.areas_mut().define("mud")?;
    world.publish()?;
    World::from_bytes(&world.to_bytes()?).map(drop)
}
