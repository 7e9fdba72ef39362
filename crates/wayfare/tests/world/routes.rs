//! Tests what a publish says it changed, and which routes that crosses.

use wayfare_testkit::prelude::*;

fn index(world: &World, ends: &[(Vec3, Vec3)]) -> RouteIndex {
    let mut routes = RouteIndex::new();
    for (key, &(from, to)) in (0..).zip(ends) {
        routes.set(key, world.mesh(), &find_path(world.mesh(), from, to)).unwrap();
    }
    routes
}

/// An edit names its own tiles, and the routes over it: not others in its tile, nor those of another storey.
#[test]
fn only_what_is_crossed() -> TestResult {
    let mut world = bake_world(&level_of(&deck_with_stairs()));
    let lanes = [(0.0, 9.5), (0.0, 14.0), (3.0, 9.5)].map(|(y, z)| (vec3(11.0, y, z), vec3(20.0, y, z)));
    let mut routes = index(&world, &lanes);
    let id = world.add_obstacle(box_obstacle(13.0, 10.0, 1.0, 1.0))?;
    let changes = world.publish()?;
    assert_eq!(
        (changes.version, &changes.tiles[..], changes.may_have_opened),
        (1, &[TileCoord { x: 1, z: 1 }][..], false)
    );
    assert_eq!(routes.crossed_by(&changes), [0]);
    world.add_door(with(Door::new(Shape::cuboid([0.1, 2.0, 2.0]), vec3(16.0, 4.0, 10.0)), |door| door.open = false))?;
    assert_eq!(routes.crossed_by(&world.publish()?), [2]);
    routes.remove(0);
    world.remove_obstacle(id)?;
    assert_eq!(routes.crossed_by(&world.publish()?), []);
    world.areas_mut().set_cost(Area::GROUND, 2.0)?;
    assert_eq!(routes.crossed_by(&world.publish()?), [1, 2]);
    Ok(())
}

/// Edits that undo each other before a publish change nothing and cross no route, even beside a real edit.
#[test]
fn undone_edits() -> TestResult {
    let mut world = flat_world(32.0, 8.0);
    let routes = index(&world, &[(vec3(1.0, 0.0, 4.0), vec3(7.0, 0.0, 4.0))]);
    for version in [0, 1] {
        let id = world.add_obstacle(box_obstacle(4.0, 4.0, 1.0, 1.0))?;
        world.remove_obstacle(id)?;
        let changes = world.publish()?;
        assert_eq!((changes.version, changes.is_empty(), routes.crossed_by(&changes)), (version, version == 0, vec![]));
        world.add_obstacle(box_obstacle(28.0, 4.0, 1.0, 1.0))?;
    }
    Ok(())
}

/// A route is crossed by an edit to the link that it takes, and not by one to the ground that the link passes over.
#[test]
fn routes_over_links() -> TestResult {
    let mut world = flat_world(64.0, 8.0);
    let id =
        world.add_link(with(Link::new(vec3(4.0, 0.0, 2.0), vec3(60.0, 0.0, 2.0)), |link| link.cost = Some(1.0)))?;
    world.publish()?;
    let routes =
        index(&world, &[(vec3(2.0, 0.0, 2.0), vec3(62.0, 0.0, 2.0)), (vec3(2.0, 0.0, 2.0), vec3(6.0, 0.0, 2.0))]);
    world.add_obstacle(box_obstacle(30.0, 2.0, 1.0, 1.0))?;
    world.add_obstacle(box_obstacle(60.0, 6.0, 1.0, 1.0))?;
    assert_eq!(routes.crossed_by(&world.publish()?), []);
    world.set_link_enabled(id, false)?;
    assert_eq!(routes.crossed_by(&world.publish()?), [0]);
    Ok(())
}

/// After any edit, a route that is not named can still be walked.
#[test]
fn unnamed_routes_stay_clear() -> TestResult {
    let (mut world, mut random, filter) =
        (bake_world(&level_of(&deck_with_stairs())), Random::for_test(0), Filter::default());
    let mut spared = 0;
    for step in 0..30 {
        let mut query = world.mesh().query();
        let mut spot = || query.random_point(&filter, random.bits()).unwrap().position;
        let (ends, at): (Vec<_>, _) = ((0..30).map(|_| (spot(), spot())).collect(), spot());
        let (routes, before) = (index(&world, &ends), world.mesh().clone());
        match step % 10 {
            4 => drop(world.add_geometry(&TriMesh::cylinder(0.5, 2.0)?, Affine3A::from_translation(at))?),
            9 => world.unload_tile(before.tile_at(at).unwrap()),
            _ => drop(world.add_obstacle(AnalyticShape::random(&mut random, at + Vec3::Y, 2.0).obstacle())?),
        }
        let crossed = routes.crossed_by(&world.publish()?);
        for (_, &(from, to)) in (0..).zip(&ends).filter(|(key, _)| !crossed.contains(key)) {
            assert_legs_clear(&mut world.mesh().query(), &find_path(&before, from, to), &filter);
            spared += 1;
        }
    }
    assert!(spared > 450, "{spared}");
    Ok(())
}
