//! The system parameter for queries, and worlds that have an origin.

use crate::support::*;

#[test]
fn the_game_sees_its_own_coordinates_whatever_the_origin_of_a_file() {
    for origin in [Vec3::new(2048.0, 0.0, -3072.0), Vec3::new(0.0, 1024.0, 102_400.0)] {
        let mut level = Level::with_origin(origin.as_dvec3()).unwrap();
        level.add(&TriMesh::cuboid([20.0, 2.0, 8.0]).unwrap(), Affine3A::from_translation(-Vec3::Y)).unwrap();
        let (mut app, world) = (app(), wayfare::World::bake(&level, &[BakeSettings::default()]).unwrap());
        app.add_plugins((bevy_gizmos::GizmoPlugin, WayfareGizmoPlugin));
        let file = app.world_mut().resource_mut::<Assets<NavFile>>().add(NavFile(world));
        app.world_mut().resource_mut::<NavSettings>().file = Some(file);
        let wall = NavObstacle::new(NavShape::cuboid([2.0, 2.0, 8.0]), Vec3::Y);
        let mut link = NavLink::new([-3.0, 0.0, 0.0], [3.0, 0.0, 0.0]);
        link.manual = true;
        app.world_mut().spawn((wall, link, Transform::from_translation(origin)));
        let agent =
            app.world_mut().spawn((NavMove::to(origin + EAST), Transform::from_translation(origin + WEST))).id();

        let EventKind::CrossingStarted { crossing, to, .. } = next::<NavEvent>(&mut app).event.kind else { panic!() };
        assert_eq!(to, origin + 3.0 * Vec3::X);
        let mut navigation = app.world_mut().resource_mut::<Navigation>();
        assert_eq!(navigation.agent(agent).unwrap().goal(), Some(origin + EAST));
        navigation.complete_crossing(crossing, to).unwrap();
        assert_eq!(next::<MoveFinished>(&mut app).result, MoveResult::Success);
        assert!(position(&app, agent).distance(origin + EAST) < 0.6);
        app.world_mut().resource_mut::<Navigation>().warp(agent, origin + WEST).unwrap();
        run(&mut app, 2);
        assert_eq!(position(&app, agent), origin + WEST);

        let (ends, filter) = ([origin + WEST, origin + EAST], Filter::default());
        assert_eq!(query(&app).path(ends[0], ends[1], &filter).unwrap().points().last(), Some(&ends[1]));
        let ray = query(&app).raycast(ends[0], ends[1], &filter).unwrap();
        assert!(ray.end.position.distance(origin - 1.5 * Vec3::X) < 0.1);
        let gizmos = app.world().resource::<Assets<bevy_gizmos::GizmoAsset>>();
        let drawn = Vec::from_iter(gizmos.iter().flat_map(|(_, gizmo)| &gizmo.buffer().list_positions));
        assert!(drawn.len() >= 8 && drawn.iter().all(|point| point.distance(origin) < 12.0));
    }
}

/// A yard with a wall of 1 by 3 by 6 m in its middle, and air over it, whose zero point is at `origin`.
fn yard(origin: Vec3) -> App {
    let mut level = Level::with_origin(origin.as_dvec3()).unwrap();
    level.add(&TriMesh::cuboid([24.0, 2.0, 16.0]).unwrap(), Affine3A::from_translation(-Vec3::Y)).unwrap();
    level.add(&TriMesh::cuboid([1.0, 3.0, 6.0]).unwrap(), Affine3A::from_translation(1.5 * Vec3::Y)).unwrap();
    let air = VolumeSettings::new([0.0, 4.0, 0.0], [24.0, 8.0, 4.0]);
    let world = wayfare::World::bake_with_volume(&level, &[BakeSettings::default()], Some(&air), &Progress::new());
    let mut app = app();
    let file = app.world_mut().resource_mut::<Assets<NavFile>>().add(NavFile(world.unwrap()));
    settings(&mut app).file = Some(file);
    next::<NavReady>(&mut app);
    app
}

/// Runs a system that is given the yard's zero point, in a yard at zero and in one far from it.
fn in_yards(ask: fn(In<Vec3>, NavQueries)) {
    for origin in [Vec3::ZERO, Vec3::new(2048.0, 1024.0, -3072.0)] {
        yard(origin).world_mut().run_system_once_with(ask, origin).unwrap();
    }
}

#[test]
fn paths_are_found_and_priced() {
    in_yards(|In(zero), mut queries| {
        let (ground, filter, [west, east]) = (queries.ground().unwrap(), Filter::default(), [zero + WEST, zero + EAST]);
        let cost = ground.path_cost(west, east, &filter).unwrap().unwrap();
        assert!((17.3..17.9).contains(&cost), "{cost}");
        assert!((ground.height_at(west + Vec3::Y, &filter).unwrap().unwrap() - zero.y).abs() < 0.01);
        assert_near(ground.nearest_in_box(west + Vec3::Y, Vec3::splat(2.0), &filter).unwrap().unwrap(), west, 0.01);
        let costs = ground.costs(west, &[zero + 0.5 * WEST, zero + 9.0 * EAST], &filter).unwrap();
        assert!((costs[0].unwrap() - 4.0).abs() < 0.1 && costs[1].is_none());
        let (goal, path) = ground.path_to_nearest(west, &[east, zero + 0.5 * WEST], &filter).unwrap().unwrap();
        assert_eq!((goal, path.points()), (1, &[west, zero + 0.5 * WEST][..]));
        let batch = ground.paths(&[(west, east)], &filter, &BatchSettings::default()).unwrap();
        assert_eq!(batch[0].points(), ground.path(west, east, &filter).unwrap().points());
    });
}

#[test]
fn dangers_and_threats_are_avoided() {
    in_yards(|In(zero), mut queries| {
        let (ground, filter, [west, east]) = (queries.ground().unwrap(), Filter::default(), [zero + WEST, zero + EAST]);
        for side in [-1.0, 1.0] {
            let turret = [Danger::new(zero + 5.0 * side * Vec3::Z, 4.0, 50.0)];
            let path = ground.path_with(west, east, &filter, &PathCosts::default().dangers(&turret)).unwrap();
            assert!((path.point_at(path.length() / 2.0).unwrap() - zero).z * side < -3.0);
        }
        let escape = ground.flee(east, &[east + Vec3::X], 5.0, &filter).unwrap().unwrap();
        assert!(escape.points()[0] == east && escape.points().last().unwrap().x < east.x - 3.0);
    });
}

#[test]
fn cover_is_found_behind_the_wall() {
    in_yards(|In(zero), mut queries| {
        let (me, sniper) = (zero + Vec3::new(3.0, 0.0, 6.0), zero + WEST + 1.6 * Vec3::Y);
        let sight = queries.sight().unwrap().unwrap();
        let mut reach = queries.ground().unwrap().reach(me, 5.0, &Filter::default()).unwrap();
        let cover = reach.cover(&sight, &[sniper], 1.6, 0.5).unwrap().unwrap().location.position;
        let lines = [me, cover].map(|feet| (sniper, feet + 1.6 * Vec3::Y));
        assert_eq!(sight.are_clear(&lines, 1).unwrap(), [true, false]);
        assert_near(*reach.path(cover).unwrap().unwrap().points().last().unwrap(), cover, 0.01);
        assert!(reach.contains(cover).unwrap() && reach.path(zero + WEST).unwrap().is_none());
        assert!((reach.cost_at(me + Vec3::X).unwrap().unwrap() - 1.0).abs() < 0.01);
        let eastmost = reach.best(0.5, 0, |place| Some(place.location.position.x - me.x)).unwrap().unwrap();
        assert!((4.0..=5.01).contains(&(eastmost.location.position.x - me.x)));
        assert!((1.9..2.8).contains(&reach.cheapest(|point| point.x > me.x + 2.0).unwrap().cost));
        let places = reach.candidates(1.0, 0).unwrap().into_iter().map(|place| place.location.position);
        places.chain(reach.outlines().concat()).for_each(|point| assert_near(point, me, 5.1));
    });
}

#[test]
fn a_flier_goes_over_the_wall() {
    in_yards(|In(zero), mut queries| {
        let (air, [west, east]) = (queries.flight().unwrap(), [WEST, EAST].map(|end| zero + end + 1.5 * Vec3::Y));
        let path = air.path(west, east, 0.5).unwrap();
        assert_eq!((path.status(), path.corners()[0], path.points().pop()), (PathStatus::Complete, west, Some(east)));
        assert!(path.point_at(path.length() / 2.0).unwrap().y - zero.y > 3.4);
        assert!((-1.6..-0.9).contains(&(air.sphere_cast(west, east, 0.5).unwrap().unwrap().position.x - zero.x)));
        assert!(air.is_free(west, 0.5).unwrap() && !air.is_free(zero + Vec3::Y, 0.5).unwrap());
        assert_eq!((air.nearest(west, 0.5), air.is_reachable(west, east, 0.5)), (Ok(Some(west)), Ok(true)));
        assert_near(air.random_point(0.5, 1).unwrap().unwrap(), zero, 15.0);
    });
}

#[test]
fn a_system_sees_each_new_version_and_the_entity_that_it_hits() {
    let mut app = app();
    let look = app.register_system(|mut queries: NavQueries| {
        let is_open = queries.ground()?.is_reachable(WEST, EAST, &Filter::default()).unwrap();
        let hit = queries.sight().unwrap()?.first_hit(WEST + Vec3::Y, EAST + Vec3::Y).unwrap();
        Some((is_open, hit.map(|found| (found.entity.unwrap(), found.hit.position.x))))
    });
    let seen = |app: &mut App| {
        run(app, 10);
        app.world_mut().run_system(look).unwrap()
    };
    assert_eq!(seen(&mut app), None);
    app.world_mut().spawn(cuboid([20.0, 2.0, 8.0], -1.0));
    next::<NavReady>(&mut app);
    assert_eq!(seen(&mut app), Some((true, None)));
    let wall = spawn(&mut app, [4.0, 0.0, 0.0], NavGeometry::from(slab()));
    assert_eq!(seen(&mut app), Some((false, Some((wall, 3.5)))));
    let door = spawn(&mut app, Vec3::ZERO, NavDoor { open: false, ..NavDoor::new(slab(), Vec3::ZERO) });
    assert_eq!(seen(&mut app), Some((false, Some((door, -0.5)))));
}
