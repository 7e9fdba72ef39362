//! Tests lanes, the choice of way, truthful results, and motion that looks right.

use wayfare_testkit::prelude::*;

/// A floor 3 m up at negative Z, above one at positive Z.
fn plateau() -> World {
    bake_world(&level_of(&[slab(24.0, 16.0), block([0.0, -1.0, -16.0], [24.0, 3.0, 0.0])]))
}

fn ladder(x: f32) -> Link {
    with(Link::new([x, 0.0, 0.6], [x, 3.0, -0.6]), |link| (link.capacity, link.seconds) = (Some(1), Some(2.0)))
}

#[test]
fn one_that_waits_for_a_lane_says_so_and_is_not_stuck() {
    let walls = [block([0.0, 0.0, 10.0], [9.3, 3.0, 30.0]), block([10.7, 0.0, 10.0], [20.0, 3.0, 30.0])];
    let mut sim = CrowdSim::new(bake_world(&level_of(&[slab(20.0, 40.0), walls[0].clone(), walls[1].clone()])));
    let first = sim.spawn_with_move(Agent::at(vec3(10.0, 0.0, 8.0)).speed(1.5), Move::to(vec3(4.0, 0.0, 37.0))).agent();
    sim.run(2.0);
    let second = sim.spawn_walker(vec3(12.0, 0.0, 37.0), vec3(10.0, 0.0, 3.0)).agent();
    sim.run(8.0);
    assert!(sim.agent(first).holds_lane() && !sim.agent(second).holds_lane());
    assert_eq!(sim.agent(second).wait(), Some(Wait::Lane));
    assert!(sim.position(second).z > 30.0);
    sim.assert_all_succeed(30.0);
    assert_eq!(sim.count_events("stuck"), 0);
}

#[test]
fn only_an_agent_that_keeps_its_place_goes_back() {
    for keeps in [false, true] {
        let (mut sim, place) =
            (CrowdSim::new(bake_world(&wall_with_doorways(24.0, &[(12.0, 1.4)]))), vec3(12.0, 0.0, 12.0));
        let guard = sim.spawn(with(Agent::at(place), |agent| agent.keep_place = keeps));
        sim.spawn_walker(vec3(12.0, 0.0, 4.0), vec3(12.0, 0.0, 22.0));
        sim.assert_all_succeed(20.0);
        sim.run(8.0);
        assert_eq!(sim.position(guard).distance(place) < 0.3, keeps);
        assert_eq!(sim.count_events("move_finished"), 1);
        sim.assert_still();
    }
}

#[test]
fn a_shorter_way_that_opens_is_taken() -> TestResult {
    let mut sim = CrowdSim::new(bake_world(&wall_with_doorways(60.0, &[(8.0, 3.0), (55.0, 3.0)])));
    let crate_ = sim.crowd.world_mut().add_obstacle(Obstacle::new(Shape::cuboid([4.0, 2.0, 1.0]), [8.0, 1.0, 30.0]))?;
    sim.spawn_walker(vec3(8.0, 0.0, 20.0), vec3(8.0, 0.0, 40.0));
    sim.run(2.0);
    sim.crowd.world_mut().remove_obstacle(crate_)?;
    sim.assert_all_succeed(9.0);
    Ok(())
}

#[test]
fn a_wide_obstacle_that_does_not_carve_is_rounded_by_the_side_with_room() -> TestResult {
    for (side, drift) in [(-1.0, 0.0), (1.0, 0.0), (-1.0, 0.2), (1.0, 0.2)] {
        let (mut sim, at) = (CrowdSim::new(flat_world(30.0, 40.0)), vec3(15.0 + 3.0 * side, 1.0, 20.0));
        let barge = with(Obstacle::new(Shape::cuboid([24.0, 2.0, 2.0]), at), |barge| barge.carves = false);
        let barge = sim.crowd.world_mut().add_obstacle(barge)?;
        let request = sim.spawn_walker(vec3(15.0 + 6.0 * side, 0.0, 8.0), vec3(15.0 + 6.0 * side, 0.0, 34.0));
        for tick in 0..750 {
            let at = at - Vec3::Z * drift * tick as f32 * sim.dt;
            sim.crowd.world_mut().move_obstacle(barge, at, Quat::IDENTITY)?;
            sim.step();
            assert!((xz(sim.position(request.agent()) - at).abs() - Vec2::new(12.0, 1.0)).max_element() > 0.3);
        }
        assert_eq!(sim.result(request), MoveResult::Success);
    }
    Ok(())
}

#[test]
fn avoidance_keeps_off_ground_that_routes_avoid() -> TestResult {
    let mut level = level_of(&[slab(40.0, 50.0)]);
    let fire = level.areas_mut().define("fire")?;
    level.areas_mut().set_cost(fire, 100.0)?;
    let mut sim = CrowdSim::new(bake_world(&level));
    sim.crowd.world_mut().add_area_volume(AreaVolume::new(
        Shape::cuboid([10.0, 2.0, 10.0]),
        [20.0, 0.0, 25.0],
        fire,
    ))?;
    for at in start_positions(&mut Random::for_test(1), 24, 6, vec3(21.0, 0.0, 12.0), -Vec3::Z) {
        sim.spawn_walker(at, vec3(20.0, 0.0, 42.0));
    }
    sim.run_until(30.0, |sim| {
        assert!(sim.crowd.agents().all(|agent| xz(agent.position() - vec3(20.0, 0.0, 25.0)).abs().max_element() > 4.5));
        sim.count_events("move_finished") == 24
    });
    sim.assert_all_succeed(0.1);
    Ok(())
}

#[test]
fn climbers_spread_over_ladders() -> TestResult {
    let mut sim = CrowdSim::new(plateau());
    for x in [8.0, 12.0, 16.0] {
        sim.crowd.world_mut().add_link(ladder(x))?;
    }
    for at in start_positions(&mut Random::for_test(2), 20, 5, vec3(7.0, 0.0, 6.0), Vec3::Z) {
        sim.spawn_walker(at, vec3(8.0, 3.0, -11.0));
    }
    // One ladder alone needs over 40 s.
    sim.run_until_idle(35.0);
    assert_eq!((sim.count_successes(), sim.finished_moves().count()), (20, 20));
    Ok(())
}

#[test]
fn nobody_lands_inside_one_that_has_stopped() -> TestResult {
    let mut sim = CrowdSim::new(plateau());
    sim.crowd.world_mut().add_link(ladder(8.0))?;
    let stopped = sim.spawn(Agent::at(vec3(8.0, 3.0, -0.6)));
    sim.crowd.stop(stopped)?;
    sim.spawn_walker(vec3(8.0, 0.0, 6.0), vec3(8.0, 3.0, -10.0));
    sim.assert_all_succeed(15.0);
    Ok(())
}

#[test]
fn a_drop_passes_over_its_ledge() -> TestResult {
    let mut sim = CrowdSim::new(plateau());
    let drop = with(Link::new([8.0, 3.0, -0.6], [8.0, 0.0, 0.6]), |link| link.kind = LinkKind::Drop);
    sim.crowd.world_mut().add_link(drop)?;
    let id = sim.spawn_walker(vec3(8.0, 3.0, -5.0), vec3(8.0, 0.0, 6.0)).agent();
    sim.run_until(10.0, |sim| {
        assert!(sim.position(id).y > 2.95 || sim.position(id).z > 0.0, "{}", sim.position(id));
        sim.count_events("move_finished") == 1
    });
    sim.assert_all_succeed(0.1);
    Ok(())
}

#[test]
fn a_building_evicts_a_group_without_piling_it_up() -> TestResult {
    let mut sim = CrowdSim::new(flat_world(40.0, 40.0));
    for at in start_positions(&mut Random::for_test(3), 64, 8, vec3(20.0, 0.0, 15.1), Vec3::Z) {
        sim.spawn(Agent::at(at));
    }
    sim.run(1.0);
    sim.crowd.world_mut().add_obstacle(Obstacle::new(Shape::cuboid([7.0, 3.0, 7.0]), [20.0, 1.5, 20.0]))?;
    sim.run(5.0);
    assert!(sim.crowd.agents().all(|agent| agent.is_on_mesh()));
    assert!(sim.overlap < 0.5, "{}", sim.overlap);
    Ok(())
}

#[test]
fn braking_is_not_being_stuck() -> TestResult {
    let mut sim = CrowdSim::new(flat_world(20.0, 160.0));
    let lorry = sim.spawn_with_move(
        Agent::at(vec3(10.0, 0.0, 10.0)).speed(10.0).acceleration(3.0),
        Move::to(vec3(10.0, 0.0, 155.0)),
    );
    sim.run(5.0);
    let back = sim.crowd.start_move(lorry.agent(), Move::to(vec3(10.0, 0.0, 5.0)))?;
    sim.run_until_idle(20.0);
    assert_eq!((sim.result(back), sim.count_events("stuck")), (MoveResult::Success, 0));
    Ok(())
}

#[test]
fn chasers_succeed_only_near_where_their_target_is_now() -> TestResult {
    let mut sim = CrowdSim::new(bake_world(&wall_with_doorways(90.0, &[(45.0, 1.6)])));
    let target = sim.spawn(Agent::at(vec3(45.0, 0.0, 42.5)).speed(6.0).avoidance(Avoidance::Off));
    for at in start_positions(&mut Random::for_test(4), 60, 10, vec3(45.0, 0.0, 36.0), -Vec3::Z) {
        sim.spawn_with_move(Agent::at(at).speed(2.5), Move::follow(target).accept_within(1.2));
    }
    sim.run(3.0);
    sim.crowd.start_move(target, Move::to(vec3(45.0, 0.0, 88.0)))?;
    for _ in 0..900 {
        sim.step();
        for event in sim.crowd.events() {
            let has_caught = matches!(event.kind, EventKind::MoveFinished { result: MoveResult::Success, .. });
            assert!(!has_caught || sim.position(event.agent).distance(sim.position(target)) < 12.0);
        }
    }
    assert_at_least(sim.count_successes(), 21, "chasers that succeed");
    Ok(())
}

/// A room with a closet of this side at its far end, whose doorway is for one at a time.
fn room_with_closet(side: f32) -> Vec<Instance> {
    let (left, right, back) = (6.0 - side / 2.0, 6.0 + side / 2.0, 10.2 + side);
    let walls = [
        [[0.0, 10.0], [5.3, 10.2]],
        [[6.7, 10.0], [12.0, 10.2]],
        [[0.0, 10.2], [left, back]],
        [[right, 10.2], [12.0, back]],
    ];
    Vec::from_iter(
        walls
            .map(|[min, max]| block([min[0], 0.0, min[1]], [max[0], 3.0, max[1]]))
            .into_iter()
            .chain([slab(12.0, back)]),
    )
}

#[test]
fn agents_that_are_packed_into_a_closet_all_get_out() {
    for_each_seed(20, |random| {
        let side = random.range(2.0, 2.3);
        let mut sim = CrowdSim::new(bake_world(&level_of(&room_with_closet(side))));
        for (x, z) in [(-0.5, 0.0), (0.5, 0.0), (-0.5, 1.0), (0.5, 1.0)].into_iter().take(2 + random.below(3)) {
            sim.spawn_walker(
                vec3(6.0 + x, 0.0, 10.7 + z),
                vec3(6.0 - 4.0 * x + random.signed(0.4), 0.0, 2.0 + 3.0 * z),
            );
        }
        sim.run_until_idle(70.0);
        assert_eq!(sim.count_successes(), sim.crowd.agents().count());
    });
}

#[test]
fn a_lift_between_two_closets_carries_everybody() {
    for_each_seed(16, |random| {
        let (side, up) = (random.range(2.0, 2.6), Affine3A::from_translation(Vec3::Y * 5.0));
        let upper = room_with_closet(side).into_iter().map(|(mesh, place)| (mesh, up * place));
        let mut world = bake_world(&level_of(&Vec::from_iter(upper.chain(room_with_closet(side)))));
        let mut lift = Link::new([6.0, 0.0, 10.2 + side / 2.0], [6.0, 5.0, 10.2 + side / 2.0]);
        (lift.capacity, lift.seconds) = (Some(random.pick(&[1, 4])), Some(2.0));
        world.add_link(lift).unwrap();
        let mut sim = CrowdSim::new(world);
        for k in 0..6 {
            let (x, y) = (1.5 + 1.8 * k as f32, if k < 2 { random.pick(&[0.0, 5.0]) } else { 0.0 });
            sim.spawn_walker(vec3(x, y, random.range(4.0, 8.0)), vec3(x, 5.0 - y, 1.5));
        }
        sim.run_until_idle(120.0);
        assert_eq!(sim.count_successes(), 6);
    });
}

#[test]
fn nobody_squeezes_through_an_agent_that_never_yields_in_a_doorway() {
    let mut sim = CrowdSim::new(bake_world(&level_of(&room_with_closet(4.0))));
    let guard = sim.spawn(Agent::at(vec3(6.0, 0.0, 10.1)).priority(0));
    sim.step();
    let patient = with(Move::to(vec3(6.0, 0.0, 2.0)), |request| request.stuck.seconds = 60.0);
    let ids = [5.4, 6.6].map(|x| sim.spawn_with_move(Agent::at(vec3(x, 0.0, 13.0)), patient.clone()).agent());
    sim.run(50.0);
    assert!(ids.iter().all(|&id| sim.position(id).z > sim.position(guard).z + 0.5));
}

#[test]
fn those_with_different_goals_behind_a_shut_door_gather_at_it() {
    for_each_seed(10, |random| {
        let mut level = room_with_closet(10.0);
        level.push(block([5.3, 0.0, 10.1], [6.7, 3.0, 10.2]));
        level.extend([4.0, 6.7].map(|x| block([x, 0.0, 7.0], [x + 1.3, 3.0, 10.0])));
        let mut sim = CrowdSim::new(bake_world(&level_of(&level)));
        for k in 0..10 {
            let (x, z) = (3.0 + 1.5 * (k % 5) as f32, 1.0 + 1.5 * (k / 5) as f32);
            sim.spawn_walker(vec3(x, 0.0, z), vec3(6.0 + random.signed(0.6), 0.0, 11.0 + 0.8 * k as f32));
        }
        sim.run_until(15.0, |sim| sim.finished_moves().count() == 10);
        assert!(sim.finished_moves().all(|(_, result, _)| result == MoveResult::Partial));
    });
}

#[test]
fn an_agent_that_waits_at_one_door_sets_off_at_once_for_another() -> TestResult {
    let mut sim = CrowdSim::new(bake_world(&wall_with_doorways(40.0, &[(14.0, 1.3), (24.0, 1.3)])));
    for x in [14.0, 24.0] {
        sim.spawn_with_move(Agent::at([x, 0.0, 21.0]).speed(0.2), Move::to([x, 0.0, 10.0]));
    }
    sim.run(0.5);
    let id = sim.spawn_walker(vec3(15.5, 0.0, 14.0), vec3(14.0, 0.0, 30.0)).agent();
    sim.run(2.5);
    assert_eq!(sim.crowd.agent(id)?.wait(), Some(Wait::Lane));
    sim.crowd.start_move(id, Move::to([25.0, 0.0, 24.0]))?;
    sim.run(3.0);
    assert!(sim.position(id).x > 19.0, "{}", sim.position(id));
    Ok(())
}
