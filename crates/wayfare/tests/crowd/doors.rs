//! Tests agents at doors, and what a failed move names as being in its way.

use wayfare_testkit::prelude::*;

/// A door in the wall of `wall_with_doorways`, shut and with key 1.
fn door(x: f32, z: f32) -> Door {
    with(Door::new(Shape::cuboid([2.0, 3.0, 0.5]), [x, 1.5, z]), |door| (door.open, door.key) = (false, Some(1)))
}

fn blocker(sim: &CrowdSim, wanted: RequestId) -> Option<Blocker> {
    sim.events.iter().find_map(|event| match event.kind {
        EventKind::MoveFinished { request, blocker, .. } if request == wanted => blocker,
        _ => None,
    })
}

#[test]
fn paths_and_rays_name_the_doors_that_they_pass_through() -> TestResult {
    let mut world = bake_world(&wall_with_doorways(32.0, &[(8.0, 2.0), (24.0, 2.0)]));
    let [left, right, inner] =
        [(8.0, 16.0), (24.0, 16.0), (8.0, 20.0)].map(|(x, z)| world.add_door(door(x, z)).unwrap());
    world.set_door_open(inner, true).and_then(|()| world.publish())?;
    for mesh in [world.mesh().clone(), NavMesh::from_bytes(&world.to_bytes()?)?] {
        let (mut query, mut crossed) = (mesh.query(), CrossedPolygons::with_capacity(0));
        let mut doors =
            |from: [f32; 3], to: [f32; 3]| query.path(from, to, &filter_with_key(1)).unwrap().doors().to_vec();
        assert_eq!(doors([8.0, 0.0, 4.0], [8.0, 0.0, 28.0]), [left, inner]);
        assert_eq!(doors([8.0, 0.0, 28.0], [2.0, 0.0, 4.0]), [inner, left]);
        assert_eq!(doors([30.0, 0.0, 4.0], [30.0, 0.0, 28.0]), [right]);
        assert_eq!(doors([2.0, 0.0, 15.25], [30.0, 0.0, 15.25]), []);
        let ray = query.raycast_into([8.0, 0.0, 28.0], [8.0, 0.0, 4.0], &Filter::default(), &mut crossed)?;
        assert_eq!((crossed.doors(), ray.blocking_door), (&[inner][..], Some(left)));
        assert_eq!(query.raycast([4.0, 0.0, 28.0], [4.0, 0.0, 4.0], &Filter::default())?.blocking_door, None);
    }
    Ok(())
}

#[test]
fn agents_announce_a_door_and_wait_until_the_game_has_opened_it() -> TestResult {
    let mut random = Random::for_test(1);
    for (count, rate) in [(1, 10.0), (1, 30.0), (1, 60.0), (30, 10.0), (30, 30.0)] {
        let mut world = bake_world(&wall_with_doorways(32.0, &[(16.0, 2.0)]));
        let (id, mut sim) = (world.add_door(door(16.0, 16.0))?, CrowdSim::new(world).at_rate(rate));
        for at in start_positions(&mut random, count, 6, vec3(10.0, 0.0, 9.0), -Vec3::Z) {
            sim.spawn_with_move(
                Agent::at(at).filter(filter_with_key(1)).wait_at_doors(true),
                Move::to(vec3(at.x, 0.0, 32.0 - at.z)),
            );
        }
        sim.run_until(4.0, |sim| sim.count_events("door_ahead") > 0);
        assert!(matches!(sim.events[0].kind, EventKind::DoorAhead { door, open: false, .. } if door == id));
        let first = sim.events[0].agent;
        assert!(sim.position(first).distance(vec3(16.0, 0.0, 16.0)) > 3.0);
        sim.run(10.0);
        assert_eq!(sim.agent(first).wait(), Some(Wait::Door));
        assert!(sim.crowd.agents().all(|agent| agent.position().z <= 15.26));
        sim.crowd.world_mut().set_door_open(id, true)?;
        sim.assert_all_succeed(40.0);
        assert_eq!((sim.count_events("door_left"), sim.count_events("stuck")), (sim.count_events("door_ahead"), 0));
        assert!((count..=2 * count).contains(&sim.count_events("door_ahead")), "{}", sim.count_events("door_ahead"));
    }
    Ok(())
}

#[test]
fn a_door_that_is_shut_when_it_is_left_evicts_nobody() -> TestResult {
    let mut world = bake_world(&wall_with_doorways(32.0, &[(16.0, 2.0)]));
    let (id, mut sim) = (world.add_door(door(16.0, 16.0))?, CrowdSim::new(world));
    let warden =
        sim.spawn_with_move(Agent::at([9.0, 0.0, 4.0]).filter(filter_with_key(1)), Move::to([9.0, 0.0, 17.0])).agent();
    sim.run_until(9.0, |sim| sim.count_events("door_left") == 1);
    assert!(sim.position(warden).z >= 16.74, "{}", sim.position(warden));
    sim.assert_all_succeed(5.0);
    assert_eq!(sim.count_events("door_ahead"), 1);

    sim.crowd.set_settings(with(sim.crowd.settings().clone(), |settings| settings.crossing_limit = 5.0))?;
    sim.crowd.change_agent(warden, |agent| agent.wait_at_doors(true))?;
    let back = sim.crowd.start_move(warden, Move::to([9.0, 0.0, 4.0]))?;
    sim.run_until_idle(9.0);
    assert_eq!((sim.outcome(back).1, blocker(&sim, back)), (Cause::DoorNotOpened, Some(Blocker::Door(id))));
    assert_eq!(sim.count_events("door_left"), 2);
    Ok(())
}

#[test]
fn a_key_that_is_given_opens_the_way() -> TestResult {
    let mut world = bake_world(&wall_with_doorways(32.0, &[(16.0, 2.0)]));
    world.add_door(door(16.0, 16.0))?;
    let mut sim = CrowdSim::new(world);
    let thief = sim.spawn_walker(vec3(4.0, 0.0, 2.0), vec3(4.0, 0.0, 28.0)).agent();
    sim.run(1.0);
    assert!(sim.crowd.set_key(thief, 32, true).is_err());
    sim.crowd.set_key(thief, 1, true)?;
    sim.assert_all_succeed(14.0);
    Ok(())
}

/// The one doorway in a wall is blocked, and harmless things lie on the way to it.
#[test]
fn a_failed_move_names_what_is_in_its_way() -> TestResult {
    let mut random = Random::for_test(2);
    for case in 0..40 {
        let (gap, from) = (random.range(4.0, 28.0), random.point([2.0, 0.0, 1.0], [30.0, 0.0, 3.0]));
        let (mut world, at) = (bake_world(&wall_with_doorways(32.0, &[(gap, 2.0)])), vec3(gap, 1.0, 16.0));
        let (lava, goal) = (world.areas_mut().define("lava")?, random.point([2.0, 0.0, 24.0], [30.0, 0.0, 30.0]));
        world.areas_mut().set_included(lava, false);
        world.add_obstacle(Obstacle::new(Shape::cylinder(0.6, 2.0), from.lerp(at, 0.5)))?;
        world.add_obstacle(Obstacle::new(Shape::cylinder(0.6, 2.0), goal.lerp(at, 0.4)))?;
        world.add_door(door(from.x, 6.0))?;
        let (mut sim, plug) = (CrowdSim::new(world), Shape::cuboid([2.5, 2.0, 0.4]));
        let wanted = match case % 5 {
            0 => Blocker::Door(sim.crowd.world_mut().add_door(door(gap, 16.0))?),
            1 => Blocker::Obstacle(sim.crowd.world_mut().add_obstacle(Obstacle::new(plug, at))?),
            2 => sim
                .crowd
                .world_mut()
                .add_area_volume(AreaVolume::new(Shape::cuboid([2.5, 3.0, 0.1]), at, lava))
                .map(|_| Blocker::Area(lava))?,
            3 => Blocker::Obstacle(
                sim.crowd.world_mut().add_obstacle(with(Obstacle::new(plug, at), |it| it.carves = false))?,
            ),
            _ => Blocker::Agent(sim.spawn(Agent::at(at.with_y(0.0)).driver(Driver::Player))),
        };
        let request = sim.spawn_with_move(Agent::at(from), Move::to(goal).allow_partial(case % 2 == 0));
        sim.run_until_idle(60.0);
        assert_eq!(blocker(&sim, request), Some(wanted), "case {case}: {:?}", sim.outcome(request));
    }
    Ok(())
}

#[test]
fn a_goal_deep_in_an_obstacle_names_it_and_a_gulf_names_nothing() -> TestResult {
    let mut world = world_with_gap();
    let hall = world.add_obstacle(box_obstacle(7.0, 8.0, 7.0, 7.0))?;
    world.publish()?;
    let mut sim = CrowdSim::new(world);
    let [inside, across] = [7.0, 25.0].map(|x| sim.spawn_walker(vec3(1.0, 0.0, x / 2.0), vec3(x, 0.0, 8.0)));
    let straight = sim.spawn_with_move(Agent::at([1.0, 0.0, 8.0]), Move::to([13.0, 0.0, 8.0]).straight(true));
    sim.run_until_idle(9.0);
    let hall = Some(Blocker::Obstacle(hall));
    assert_eq!([inside, across, straight].map(|request| blocker(&sim, request)), [hall, None, hall]);
    Ok(())
}

#[test]
fn a_shooter_goes_on_through_a_door_that_has_shut_across_its_line_of_sight() -> TestResult {
    let mut sim = CrowdSim::new(bake_world(&wall_with_doorways(40.0, &[(20.0, 3.0)])));
    let shape = Door::new(Shape::cuboid([3.0, 3.0, 0.3]), [20.0, 1.5, 20.0]);
    let door = sim.crowd.world_mut().add_door(with(shape, |door| (door.key, door.open) = (Some(1), true)))?;
    let shooter = sim.spawn(Agent::at([20.0, 0.0, 2.0]));
    sim.crowd.set_key(shooter, 1, true)?;
    sim.crowd.start_move(shooter, Move::to([20.0, 0.0, 26.0]).within_range(10.0).in_sight(1.6))?;
    sim.run(1.0);
    sim.crowd.world_mut().set_door_open(door, false)?;
    sim.assert_all_succeed(12.0);
    assert!(sim.position(shooter).z > 20.0, "{}", sim.position(shooter));
    Ok(())
}
