//! Tests how moves end, and what they cost in search.

use wayfare_testkit::prelude::*;

#[test]
fn a_lesser_move_cannot_replace_a_greater_one() -> TestResult {
    let mut sim = CrowdSim::new(flat_world(16.0, 16.0));
    let greater = sim.spawn_with_move(Agent::at([2.0, 0.0, 2.0]), Move::to([14.0, 0.0, 2.0]).priority(10));
    let lesser = sim.crowd.start_move(greater.agent(), Move::to([2.0, 0.0, 14.0]))?;
    sim.run_until_idle(5.0);
    assert_eq!(sim.outcome(lesser), (MoveResult::Aborted, Cause::Outranked(greater)));
    assert_eq!(sim.result(greater), MoveResult::Success);
    Ok(())
}

#[test]
fn a_pause_halts_the_agent_and_its_time_limit() -> TestResult {
    let mut sim = CrowdSim::new(flat_world(16.0, 16.0));
    let request = sim.spawn_with_move(Agent::at([2.0, 0.0, 2.0]), Move::to([14.0, 0.0, 2.0]).timeout(5.0));
    sim.run(1.0);
    sim.crowd.pause_move(request)?;
    sim.run(9.0);
    sim.assert_still();
    sim.crowd.resume_move(request)?;
    sim.assert_all_succeed(4.0);
    Ok(())
}

#[test]
fn despawning_the_target_ends_the_chase() -> TestResult {
    let mut sim = CrowdSim::new(flat_world(32.0, 16.0));
    let target = sim.spawn(Agent::at([30.0, 0.0, 8.0]));
    let chase = sim.spawn_with_move(Agent::at([2.0, 0.0, 2.0]), Move::follow(target));
    sim.run(1.0);
    sim.crowd.despawn(target)?;
    sim.step();
    assert_eq!(sim.outcome(chase), (MoveResult::Aborted, Cause::TargetGone));
    Ok(())
}

#[test]
fn a_straight_move_stops_at_a_wall() {
    let mut sim = CrowdSim::new(bake_world(&wall_with_doorways(16.0, &[(13.0, 2.0)])));
    let request = sim.spawn_with_move(Agent::at([4.0, 0.0, 2.0]), Move::to([4.0, 0.0, 14.0]).straight(true));
    sim.run_until_idle(4.0);
    assert_eq!(sim.result(request), MoveResult::Partial);
    assert!(sim.position(request.agent()).distance(vec3(4.0, 0.0, 7.25)) < 0.06);
}

#[test]
fn a_patrol_goes_back_and_forth_and_waits() {
    let mut sim = CrowdSim::new(flat_world(16.0, 16.0));
    let points = [vec3(2.0, 0.0, 2.0), vec3(8.0, 0.0, 2.0), vec3(8.0, 0.0, 8.0)];
    let patrol = points.into_iter().fold(Patrol::back_and_forth(), |patrol, point| patrol.through(point, 1.0));
    sim.spawn_with_move(Agent::at(points[0]), Move::patrol(patrol));
    let time = sim.run_until(20.0, |sim| sim.count_events("waypoint_passed") == 6);
    let passed = sim.events.iter().filter_map(|event| match event.kind {
        EventKind::WaypointPassed { waypoint, reached: true, .. } => Some(waypoint),
        _ => None,
    });
    assert_eq!(passed.collect::<Vec<_>>(), [0, 1, 2, 1, 0, 1]);
    assert!(time > 5.0 * (1.0 + 5.0 / 3.5), "{time}");
}

#[test]
fn requests_over_the_budget_wait_their_turn() {
    let mut sim = CrowdSim::with_settings(bake_world(&wall_with_doorways(40.0, &[(4.0, 6.0)])), |settings| {
        settings.search_budget = 40
    });
    let spots = start_positions(&mut Random::for_test(1), 30, 10, vec3(28.0, 0.0, 14.0), -Vec3::Z);
    let requests: Vec<_> = spots.iter().map(|&at| sim.spawn_walker(at, vec3(at.x, 0.0, 50.0 - 1.5 * at.z))).collect();
    let (mut served, mut spent) = (vec![0; 30], 0);
    sim.run_until(10.0, |sim| {
        spent += sim.crowd.stats().expansions;
        for (tick, request) in served.iter_mut().zip(&requests) {
            *tick += u64::from(sim.agent(request.agent()).path_status().is_none());
        }
        sim.crowd.stats().waiting == 0
    });
    assert!(spent <= 40 * sim.crowd.tick() + 100 && sim.crowd.tick() > 10, "{spent} in {}", sim.crowd.tick());
    // Four searches run side by side, so only those may change places.
    assert!(served.windows(9).all(|run| run[0] <= run[8]), "{served:?}");
    sim.assert_all_succeed(45.0);
}

#[test]
fn an_edit_makes_only_the_agents_whose_routes_it_crosses_replan() -> TestResult {
    let mut sim = CrowdSim::new(flat_world(40.0, 40.0));
    (0..5).for_each(|k| {
        _ = sim.spawn_walker(vec3(2.0, 0.0, 4.0 + 8.0 * k as f32), vec3(38.0, 0.0, 4.0 + 8.0 * k as f32))
    });
    sim.run(1.0);
    sim.crowd.world_mut().add_obstacle(box_obstacle(20.0, 12.0, 2.0, 2.0))?;
    sim.step();
    assert_eq!(sim.crowd.stats().searches, 1);
    sim.assert_all_succeed(12.0);
    Ok(())
}

#[test]
fn a_partial_path_is_tried_again_when_a_way_opens() -> TestResult {
    let mut world = bake_world(&wall_with_doorways(32.0, &[(4.0, 2.0)]));
    let plug = world.add_obstacle(box_obstacle(4.0, 16.0, 3.0, 1.0))?;
    let mut sim = CrowdSim::new(world);
    let request = sim.spawn_walker(vec3(28.0, 0.0, 2.0), vec3(28.0, 0.0, 30.0));
    sim.run(1.0);
    assert_eq!(sim.agent(request.agent()).path_status(), Some(PathStatus::Partial));
    sim.run_until(2.0, |sim| {
        assert_eq!(sim.crowd.stats().searches, 0);
        sim.crowd.time() > 2.0
    });
    sim.crowd.world_mut().remove_obstacle(plug)?;
    sim.assert_all_succeed(20.0);
    Ok(())
}

#[test]
fn a_long_route_is_refined_a_stage_at_a_time() {
    let walls = (1..20).map(|k| {
        block([10.0 * k as f32, 0.0, (k % 2 * 4) as f32], [10.0 * k as f32 + 0.5, 3.0, (k % 2 * 4 + 12) as f32])
    });
    let mut sim = CrowdSim::new(bake_world(&level_of(&walls.chain([slab(200.0, 16.0)]).collect::<Vec<_>>())));
    let (from, to) = (vec3(2.0, 0.0, 8.0), vec3(198.0, 0.0, 8.0));
    let (request, length) = (sim.spawn_walker(from, to), find_path(sim.crowd.world().mesh(), from, to).length());
    sim.run(0.5);
    assert!(sim.agent(request.agent()).corners().last().unwrap().x < 60.0);
    sim.assert_all_succeed(1.2 * length / 3.5);
}
