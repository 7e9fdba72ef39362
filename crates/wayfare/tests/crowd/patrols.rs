//! Tests patrols that meet trouble, and moves that are set aside for others.

use wayfare_testkit::prelude::*;

fn patrol(points: &[[f32; 2]], wait: f32) -> Patrol {
    points.iter().fold(Patrol::looping(), |patrol, &[x, z]| patrol.through([x, 0.0, z], wait))
}

fn passed(sim: &CrowdSim) -> Vec<(usize, bool)> {
    let passed = sim.events.iter().filter_map(|event| match event.kind {
        EventKind::WaypointPassed { waypoint, reached, .. } => Some((waypoint, reached)),
        _ => None,
    });
    passed.collect()
}

#[test]
fn one_bad_waypoint_does_not_end_a_patrol() -> TestResult {
    // One is off the mesh, one is behind a wall, and one is behind a door that somebody fills.
    for (bad, doors) in [([90.0, 4.0], &[][..]), ([12.0, 20.0], &[]), ([12.0, 20.0], &[(12.0, 1.4)])] {
        for allow_partial in [false, true] {
            let mut sim = CrowdSim::new(bake_world(&wall_with_doorways(24.0, doors)));
            let plug = sim.spawn(Agent::at([12.0, 0.0, 11.9]));
            sim.crowd.stop(plug)?;
            let request = Move::patrol(patrol(&[[4.0, 4.0], bad, [20.0, 4.0]], 0.0)).allow_partial(allow_partial);
            sim.spawn_with_move(Agent::at([4.0, 0.0, 6.0]), request);
            sim.run_until(70.0, |sim| passed(sim).len() >= 6);
            assert_eq!(passed(&sim)[..6], [(0, true), (1, false), (2, true)].repeat(2));
            assert_eq!(sim.count_events("move_finished"), 0);
        }
    }
    Ok(())
}

#[test]
fn a_patrol_with_no_waypoint_on_the_mesh_is_invalid() {
    let mut sim = CrowdSim::new(flat_world(16.0, 16.0));
    let request =
        sim.spawn_with_move(Agent::at([4.0, 0.0, 6.0]), Move::patrol(patrol(&[[50.0, 4.0], [60.0, 4.0]], 0.0)));
    sim.step();
    assert_eq!(sim.result(request), MoveResult::Invalid);
}

#[test]
fn a_patrol_that_is_cut_off_waits_quietly_until_a_way_opens() -> TestResult {
    for (wait, allow_partial) in [(0.0, true), (0.0, false), (0.5, true)] {
        let mut world = bake_world(&wall_with_doorways(24.0, &[(12.0, 2.0)]));
        let door = Door::new(Shape::cuboid([2.0, 3.0, 0.2]), [12.0, 1.5, 12.0]);
        let door = world.add_door(with(door, |door| door.open = false))?;
        let mut sim = CrowdSim::new(world);
        let request =
            Move::patrol(patrol(&[[6.0, 20.0], [18.0, 20.0], [12.0, 16.0]], wait)).allow_partial(allow_partial);
        let guard = sim.spawn_with_move(Agent::at([12.0, 0.0, 4.0]), request).agent();
        sim.run(12.0);
        (0..12).for_each(|_| sim.assert_still());
        assert_eq!((sim.events.len(), sim.agent(guard).wait()), (3, Some(Wait::NoWay)));
        assert!(
            matches!(sim.events[0].kind, EventKind::WaypointPassed { blocker: Some(Blocker::Door(id)), .. } if id == door)
        );
        sim.crowd.world_mut().set_door_open(door, true)?;
        sim.run_until(6.0, |sim| passed(sim).last().is_some_and(|last| last.1));
    }
    Ok(())
}

#[test]
fn a_patrol_that_never_has_to_move_does_not_spin() {
    let mut sim = CrowdSim::new(flat_world(16.0, 16.0));
    sim.spawn_with_move(Agent::at([4.0, 0.0, 4.0]), Move::patrol(patrol(&[[4.0, 4.1], [4.1, 4.0]], 0.0)));
    sim.run(20.0);
    assert_eq!(sim.events.len(), 2);
}

#[test]
fn guards_share_a_patrol() {
    let mut sim = CrowdSim::new(flat_world(24.0, 24.0));
    for at in start_positions(&mut Random::for_test(1), 6, 3, vec3(12.0, 0.0, 12.0), -Vec3::Z) {
        sim.spawn_with_move(Agent::at(at), Move::patrol(patrol(&[[4.0, 4.0], [20.0, 4.0], [12.0, 20.0]], 3.0)));
    }
    sim.run(60.0);
    assert!(passed(&sim).len() >= 6 * 7 && passed(&sim).iter().all(|passed| passed.1), "{:?}", passed(&sim));
    assert_eq!(sim.events.len(), passed(&sim).len());
}

#[test]
fn an_interrupted_patrol_goes_on_from_its_next_or_its_nearest_waypoint() -> TestResult {
    // The last waypoint is the nearest to the noise in a straight line, but is behind the wall.
    let points = [[4.0, 4.0], [12.0, 2.0], [20.0, 4.0], [20.0, 13.5]];
    for (is_nearest, wanted) in [(false, 1), (true, 2)] {
        let mut sim = CrowdSim::new(bake_world(&wall_with_doorways(24.0, &[(3.0, 2.0)])));
        let request = Move::patrol(patrol(&points, 1.0).resume_at_nearest(is_nearest)).timeout(12.0);
        let round = sim.spawn_with_move(Agent::at([4.0, 0.0, 4.0]), request);
        sim.run(0.5);
        let chase = sim.crowd.interrupt(round.agent(), Move::to([10.0, 0.0, 10.0]))?;
        sim.run(1.0);
        let search = sim.crowd.interrupt(round.agent(), Move::to([20.0, 0.0, 10.5]))?;
        assert_eq!(sim.agent(round.agent()).interrupted(), Some(round));
        let back = sim.run_until(9.0, |sim| sim.agent(round.agent()).request() == Some(round));
        assert_eq!((sim.outcome(chase).1, sim.result(search)), (Cause::Replaced(search), MoveResult::Success));
        sim.run_until(9.0, |sim| passed(sim).len() == 2);
        assert_eq!(passed(&sim), [(0, true), (wanted, true)]);
        let end = sim.run_until_idle(12.0);
        assert!((end - back - 11.5).abs() < 0.1 && sim.result(round) == MoveResult::TimedOut);
    }
    Ok(())
}

#[test]
fn a_move_that_is_set_aside_still_ends_exactly_once() -> TestResult {
    let ends: [fn(&mut Crowd, RequestId) -> TestResult; 5] = [
        |crowd, old| crowd.abort_move(old, AbortReason::Damage),
        |crowd, old| crowd.start_move(old.agent(), Move::to([2.0, 0.0, 9.0])).map(drop),
        |crowd, old| crowd.despawn(old.agent()),
        |crowd, old| crowd.reset_path(old.agent()),
        |crowd, old| crowd.steer(old.agent(), Vec3::X),
    ];
    for end in ends {
        let mut sim = CrowdSim::with_settings(flat_world(16.0, 16.0), |settings| settings.max_active_moves = Some(1));
        let old = sim.spawn_walker(vec3(2.0, 0.0, 2.0), vec3(14.0, 0.0, 2.0));
        let new = sim.crowd.interrupt(old.agent(), Move::to([2.0, 0.0, 14.0]))?;
        let other = sim.spawn_walker(vec3(14.0, 0.0, 14.0), vec3(10.0, 0.0, 10.0));
        sim.run(1.0);
        end(&mut sim.crowd, old)?;
        sim.run_until_idle(9.0);
        assert_eq!((sim.result(old), sim.result(other)), (MoveResult::Aborted, MoveResult::Success));
        sim.outcome(new);
    }
    Ok(())
}
