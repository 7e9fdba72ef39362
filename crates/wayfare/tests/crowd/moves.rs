//! How moves end, and what they cost in search.

use crate::play::*;

#[test]
fn a_lesser_move_cannot_replace_a_greater_one() -> Outcome {
    let mut play = Play::new(yard(16.0, 16.0));
    let greater = play.send(Agent::at([2.0, 0.0, 2.0]), Move::to([14.0, 0.0, 2.0]).priority(10));
    let lesser = play.crowd.start_move(greater.agent(), Move::to([2.0, 0.0, 14.0]))?;
    play.finish(5.0);
    assert_eq!(play.ending(lesser), (MoveResult::Aborted, Cause::Outranked(greater)));
    assert_eq!(play.result(greater), MoveResult::Success);
    Ok(())
}

#[test]
fn a_pause_halts_the_agent_and_its_time_limit() -> Outcome {
    let mut play = Play::new(yard(16.0, 16.0));
    let request = play.send(Agent::at([2.0, 0.0, 2.0]), Move::to([14.0, 0.0, 2.0]).timeout(5.0));
    play.run(1.0);
    play.crowd.pause_move(request)?;
    play.run(9.0);
    play.assert_still();
    play.crowd.resume_move(request)?;
    play.succeed(4.0);
    Ok(())
}

#[test]
fn despawning_the_target_ends_the_chase() -> Outcome {
    let mut play = Play::new(yard(32.0, 16.0));
    let prey = play.spawn(Agent::at([30.0, 0.0, 8.0]));
    let chase = play.send(Agent::at([2.0, 0.0, 2.0]), Move::follow(prey));
    play.run(1.0);
    play.crowd.despawn(prey)?;
    play.step();
    assert_eq!(play.ending(chase), (MoveResult::Aborted, Cause::TargetGone));
    Ok(())
}

#[test]
fn a_straight_move_stops_at_a_wall() {
    let mut play = Play::new(bake(&walled(16.0, &[(13.0, 2.0)])));
    let request = play.send(Agent::at([4.0, 0.0, 2.0]), Move::to([4.0, 0.0, 14.0]).straight(true));
    play.finish(4.0);
    assert_eq!(play.result(request), MoveResult::Partial);
    assert!(play.at(request.agent()).distance(v(4.0, 0.0, 7.25)) < 0.06);
}

#[test]
fn a_patrol_goes_back_and_forth_and_waits() {
    let mut play = Play::new(yard(16.0, 16.0));
    let points = [v(2.0, 0.0, 2.0), v(8.0, 0.0, 2.0), v(8.0, 0.0, 8.0)];
    let patrol = points.into_iter().fold(Patrol::back_and_forth(), |patrol, point| patrol.through(point, 1.0));
    play.send(Agent::at(points[0]), Move::patrol(patrol));
    let time = play.until(20.0, |play| play.count("waypoint_passed") == 6);
    let passed = play.events.iter().filter_map(|event| match event.kind {
        EventKind::WaypointPassed { waypoint, reached: true, .. } => Some(waypoint),
        _ => None,
    });
    assert_eq!(passed.collect::<Vec<_>>(), [0, 1, 2, 1, 0, 1]);
    assert!(time > 5.0 * (1.0 + 5.0 / 3.5), "{time}");
}

#[test]
fn requests_over_the_budget_wait_their_turn() {
    let mut play = Play::with(bake(&walled(40.0, &[(4.0, 6.0)])), |settings| settings.search_budget = 40);
    let spots = ranks(&mut Random::new(1), 30, 10, v(28.0, 0.0, 14.0), -Vec3::Z);
    let requests: Vec<_> = spots.iter().map(|&at| play.go(at, v(at.x, 0.0, 50.0 - 1.5 * at.z))).collect();
    let (mut served, mut spent) = (vec![0; 30], 0);
    play.until(10.0, |play| {
        spent += play.crowd.stats().expansions;
        for (tick, request) in served.iter_mut().zip(&requests) {
            *tick += u64::from(play.view(request.agent()).path_status().is_none());
        }
        play.crowd.stats().waiting == 0
    });
    assert!(spent <= 40 * play.crowd.tick() + 100 && play.crowd.tick() > 10, "{spent} in {}", play.crowd.tick());
    // Four searches run side by side, so only those may change places.
    assert!(served.windows(9).all(|run| run[0] <= run[8]), "{served:?}");
    play.succeed(45.0);
}

#[test]
fn an_edit_makes_only_the_agents_whose_routes_it_crosses_replan() -> Outcome {
    let mut play = Play::new(yard(40.0, 40.0));
    (0..5).for_each(|k| _ = play.go(v(2.0, 0.0, 4.0 + 8.0 * k as f32), v(38.0, 0.0, 4.0 + 8.0 * k as f32)));
    play.run(1.0);
    play.crowd.world_mut().add_obstacle(crate_at(20.0, 12.0, 2.0, 2.0))?;
    play.step();
    assert_eq!(play.crowd.stats().searches, 1);
    play.succeed(12.0);
    Ok(())
}

#[test]
fn a_partial_path_is_tried_again_when_a_way_opens() -> Outcome {
    let mut world = bake(&walled(32.0, &[(4.0, 2.0)]));
    let plug = world.add_obstacle(crate_at(4.0, 16.0, 3.0, 1.0))?;
    let mut play = Play::new(world);
    let request = play.go(v(28.0, 0.0, 2.0), v(28.0, 0.0, 30.0));
    play.run(1.0);
    assert_eq!(play.view(request.agent()).path_status(), Some(PathStatus::Partial));
    play.until(2.0, |play| {
        assert_eq!(play.crowd.stats().searches, 0);
        play.crowd.time() > 2.0
    });
    play.crowd.world_mut().remove_obstacle(plug)?;
    play.succeed(20.0);
    Ok(())
}

#[test]
fn a_long_route_is_refined_a_stage_at_a_time() {
    let walls = (1..20).map(|k| {
        block([10.0 * k as f32, 0.0, (k % 2 * 4) as f32], [10.0 * k as f32 + 0.5, 3.0, (k % 2 * 4 + 12) as f32])
    });
    let mut play = Play::new(bake(&level_of(&walls.chain([slab(200.0, 16.0)]).collect::<Vec<_>>())));
    let (from, to) = (v(2.0, 0.0, 8.0), v(198.0, 0.0, 8.0));
    let (request, length) = (play.go(from, to), path(play.crowd.world().mesh(), from, to).length());
    play.run(0.5);
    assert!(play.view(request.agent()).corners().last().unwrap().x < 60.0);
    play.succeed(1.2 * length / 3.5);
}
