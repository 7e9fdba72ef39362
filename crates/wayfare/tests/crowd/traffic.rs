//! Lanes, the choice of way, true results, and motion that looks right.

use crate::play::*;

/// A floor 3 m up at negative Z, above one at positive Z.
fn plateau() -> World {
    bake(&level_of(&[slab(24.0, 16.0), block([0.0, -1.0, -16.0], [24.0, 3.0, 0.0])]))
}

fn ladder(x: f32) -> Link {
    with(Link::new([x, 0.0, 0.6], [x, 3.0, -0.6]), |link| (link.capacity, link.seconds) = (Some(1), Some(2.0)))
}

#[test]
fn one_that_waits_for_a_lane_says_so_and_is_not_stuck() {
    let walls = [block([0.0, 0.0, 10.0], [9.3, 3.0, 30.0]), block([10.7, 0.0, 10.0], [20.0, 3.0, 30.0])];
    let mut play = Play::new(bake(&level_of(&[slab(20.0, 40.0), walls[0].clone(), walls[1].clone()])));
    let first = play.send(Agent::at(v(10.0, 0.0, 8.0)).speed(1.5), Move::to(v(4.0, 0.0, 37.0))).agent();
    play.run(2.0);
    let second = play.go(v(12.0, 0.0, 37.0), v(10.0, 0.0, 3.0)).agent();
    play.run(8.0);
    assert!(play.view(first).holds_lane() && !play.view(second).holds_lane());
    assert_eq!(play.view(second).wait(), Some(Wait::Lane));
    assert!(play.at(second).z > 30.0);
    play.succeed(30.0);
    assert_eq!(play.count("stuck"), 0);
}

#[test]
fn only_an_agent_that_keeps_its_place_goes_back() {
    for keeps in [false, true] {
        let (mut play, place) = (Play::new(bake(&walled(24.0, &[(12.0, 1.4)]))), v(12.0, 0.0, 12.0));
        let guard = play.spawn(with(Agent::at(place), |agent| agent.keep_place = keeps));
        play.go(v(12.0, 0.0, 4.0), v(12.0, 0.0, 22.0));
        play.succeed(20.0);
        play.run(8.0);
        assert_eq!(play.at(guard).distance(place) < 0.3, keeps);
        assert_eq!(play.count("move_finished"), 1);
        play.assert_still();
    }
}

#[test]
fn a_shorter_way_that_opens_is_taken() -> Outcome {
    let mut play = Play::new(bake(&walled(60.0, &[(8.0, 3.0), (55.0, 3.0)])));
    let crate_ =
        play.crowd.world_mut().add_obstacle(Obstacle::new(Shape::cuboid([4.0, 2.0, 1.0]), [8.0, 1.0, 30.0]))?;
    play.go(v(8.0, 0.0, 20.0), v(8.0, 0.0, 40.0));
    play.run(2.0);
    play.crowd.world_mut().remove_obstacle(crate_)?;
    play.succeed(9.0);
    Ok(())
}

#[test]
fn a_wide_obstacle_that_does_not_carve_is_rounded_by_the_side_with_room() -> Outcome {
    for (side, drift) in [(-1.0, 0.0), (1.0, 0.0), (-1.0, 0.2), (1.0, 0.2)] {
        let (mut play, at) = (Play::new(yard(30.0, 40.0)), v(15.0 + 3.0 * side, 1.0, 20.0));
        let barge = with(Obstacle::new(Shape::cuboid([24.0, 2.0, 2.0]), at), |barge| barge.carves = false);
        let barge = play.crowd.world_mut().add_obstacle(barge)?;
        let request = play.go(v(15.0 + 6.0 * side, 0.0, 8.0), v(15.0 + 6.0 * side, 0.0, 34.0));
        for tick in 0..750 {
            let at = at - Vec3::Z * drift * tick as f32 * play.dt;
            play.crowd.world_mut().move_obstacle(barge, at, Quat::IDENTITY)?;
            play.step();
            assert!((plan(play.at(request.agent()) - at).abs() - Vec2::new(12.0, 1.0)).max_element() > 0.3);
        }
        assert_eq!(play.result(request), MoveResult::Success);
    }
    Ok(())
}

#[test]
fn avoidance_keeps_off_ground_that_routes_avoid() -> Outcome {
    let mut level = level_of(&[slab(40.0, 50.0)]);
    let fire = level.areas_mut().define("fire")?;
    level.areas_mut().set_cost(fire, 100.0)?;
    let mut play = Play::new(bake(&level));
    play.crowd.world_mut().add_area_volume(AreaVolume::new(
        Shape::cuboid([10.0, 2.0, 10.0]),
        [20.0, 0.0, 25.0],
        fire,
    ))?;
    for at in ranks(&mut Random::new(1), 24, 6, v(21.0, 0.0, 12.0), -Vec3::Z) {
        play.go(at, v(20.0, 0.0, 42.0));
    }
    play.until(30.0, |play| {
        assert!(play.crowd.agents().all(|agent| plan(agent.position() - v(20.0, 0.0, 25.0)).abs().max_element() > 4.5));
        play.count("move_finished") == 24
    });
    play.succeed(0.1);
    Ok(())
}

#[test]
fn climbers_spread_over_ladders() -> Outcome {
    let mut play = Play::new(plateau());
    for x in [8.0, 12.0, 16.0] {
        play.crowd.world_mut().add_link(ladder(x))?;
    }
    for at in ranks(&mut Random::new(2), 20, 5, v(7.0, 0.0, 6.0), Vec3::Z) {
        play.go(at, v(8.0, 3.0, -11.0));
    }
    // One ladder alone needs over 40 s.
    play.finish(35.0);
    assert!(play.endings().all(|ending| ending.1 == MoveResult::Success));
    Ok(())
}

#[test]
fn nobody_lands_inside_one_that_has_stopped() -> Outcome {
    let mut play = Play::new(plateau());
    play.crowd.world_mut().add_link(ladder(8.0))?;
    let stopped = play.spawn(Agent::at(v(8.0, 3.0, -0.6)));
    play.crowd.stop(stopped)?;
    play.go(v(8.0, 0.0, 6.0), v(8.0, 3.0, -10.0));
    play.succeed(15.0);
    Ok(())
}

#[test]
fn a_drop_passes_over_its_ledge() -> Outcome {
    let mut play = Play::new(plateau());
    let drop = with(Link::new([8.0, 3.0, -0.6], [8.0, 0.0, 0.6]), |link| link.kind = LinkKind::Drop);
    play.crowd.world_mut().add_link(drop)?;
    let id = play.go(v(8.0, 3.0, -5.0), v(8.0, 0.0, 6.0)).agent();
    play.until(10.0, |play| {
        assert!(play.at(id).y > 2.95 || play.at(id).z > 0.0, "{}", play.at(id));
        play.count("move_finished") == 1
    });
    play.succeed(0.1);
    Ok(())
}

#[test]
fn a_building_evicts_a_group_without_piling_it_up() -> Outcome {
    let mut play = Play::new(yard(40.0, 40.0));
    for at in ranks(&mut Random::new(3), 64, 8, v(20.0, 0.0, 15.1), Vec3::Z) {
        play.spawn(Agent::at(at));
    }
    play.run(1.0);
    play.crowd.world_mut().add_obstacle(Obstacle::new(Shape::cuboid([7.0, 3.0, 7.0]), [20.0, 1.5, 20.0]))?;
    play.run(5.0);
    assert!(play.crowd.agents().all(|agent| agent.is_on_mesh()));
    assert!(play.overlap < 0.5, "{}", play.overlap);
    Ok(())
}

#[test]
fn braking_is_not_being_stuck() -> Outcome {
    let mut play = Play::new(yard(20.0, 160.0));
    let lorry = play.send(Agent::at(v(10.0, 0.0, 10.0)).speed(10.0).acceleration(3.0), Move::to(v(10.0, 0.0, 155.0)));
    play.run(5.0);
    let back = play.crowd.start_move(lorry.agent(), Move::to(v(10.0, 0.0, 5.0)))?;
    play.finish(20.0);
    assert_eq!((play.result(back), play.count("stuck")), (MoveResult::Success, 0));
    Ok(())
}

#[test]
fn chasers_succeed_only_near_where_their_quarry_is_now() -> Outcome {
    let mut play = Play::new(bake(&walled(90.0, &[(45.0, 1.6)])));
    let quarry = play.spawn(Agent::at(v(45.0, 0.0, 42.5)).speed(6.0).avoidance(Avoidance::Off));
    for at in ranks(&mut Random::new(4), 60, 10, v(45.0, 0.0, 36.0), -Vec3::Z) {
        play.send(Agent::at(at).speed(2.5), Move::follow(quarry).accept_within(1.2));
    }
    play.run(3.0);
    play.crowd.start_move(quarry, Move::to(v(45.0, 0.0, 88.0)))?;
    for _ in 0..900 {
        play.step();
        for event in play.crowd.events() {
            let has_caught = matches!(event.kind, EventKind::MoveFinished { result: MoveResult::Success, .. });
            assert!(!has_caught || play.at(event.agent).distance(play.at(quarry)) < 12.0);
        }
    }
    assert!(play.count("move_finished") > 20);
    Ok(())
}
