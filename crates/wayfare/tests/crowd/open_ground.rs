//! Tests avoidance on open ground.

use wayfare_testkit::prelude::*;

#[test]
fn four_streams_that_cross_keep_moving() {
    for rate in [10.0, 30.0, 120.0] {
        let (mut sim, mut random) = (CrowdSim::new(flat_world(72.0, 72.0)).at_rate(rate), Random::for_test(1));
        for back in [Vec3::X, -Vec3::X, Vec3::Z, -Vec3::Z] {
            for at in start_positions(&mut random, 36, 6, vec3(36.0, 0.0, 36.0) + back * 12.0, back) {
                sim.spawn_walker(at, at - back * 42.0);
            }
        }
        sim.assert_all_succeed(3.5 * 42.0 / 3.5);
    }
}

#[test]
fn fast_agents_overtake_slow_ones() {
    for is_goal_shared in [false, true] {
        let mut sim = CrowdSim::new(flat_world(80.0, 16.0));
        let goal = |z: f32| vec3(76.0, 0.0, if is_goal_shared { 8.0 } else { z });
        for (k, z) in [8.0, 6.9, 9.1, 8.0].into_iter().enumerate() {
            sim.spawn_with_move(Agent::at([10.0 + 1.2 * k as f32, 0.0, z]).speed(1.0), Move::to(goal(z)));
        }
        let fast = sim.spawn_with_move(Agent::at([4.0, 0.0, 8.0]).speed(5.0), Move::to(goal(8.0)));
        sim.run(1.15 * 72.0 / 5.0);
        assert_eq!(sim.result(fast), MoveResult::Success);
        assert!(sim.overlap < 0.05);
    }
}

#[test]
fn mixed_agents_with_random_goals_all_arrive() {
    let world =
        World::bake(&level_of(&[slab(48.0, 48.0)]), &[settings_for_radius(0.3), settings_for_radius(1.0)]).unwrap();
    let (mut sim, mut random) = (CrowdSim::new(world), Random::for_test(2));
    let spots: Vec<Vec3> =
        (0..196).map(|k| vec3(4.0 + 3.0 * (k % 14) as f32, 0.0, 4.0 + 3.0 * (k / 14) as f32)).collect();
    let goals = with(spots.clone(), |goals| random.shuffle(goals));
    for (at, goal) in spots.into_iter().zip(goals) {
        sim.spawn_with_move(Agent::at(at).radius(random.range(0.2, 1.0)).speed(random.range(2.0, 6.0)), Move::to(goal));
    }
    sim.assert_all_succeed(45.0);
}

#[test]
fn the_more_important_agent_does_not_steer_round_the_lesser() {
    let mut sim = CrowdSim::new(flat_world(24.0, 16.0));
    let greater = sim.spawn_with_move(Agent::at([2.0, 0.0, 8.0]).priority(20), Move::to([22.0, 0.0, 8.0])).agent();
    sim.spawn_walker(vec3(22.0, 0.0, 8.0), vec3(2.0, 0.0, 8.0));
    sim.run_until(8.0, |sim| {
        assert!((sim.position(greater).z - 8.0).abs() < 0.02);
        sim.finished_moves().count() == 2
    });
    sim.assert_all_succeed(0.1);
}

#[test]
fn layers_say_who_avoids_whom() {
    let mut sim = CrowdSim::new(flat_world(24.0, 16.0));
    sim.spawn_with_move(Agent::at([2.0, 0.0, 8.0]).layers(1).avoids(1), Move::to([22.0, 0.0, 8.0]));
    sim.spawn_with_move(Agent::at([22.0, 0.0, 8.0]).layers(2).avoids(2), Move::to([2.0, 0.0, 8.0]));
    sim.run_until_idle(7.0);
    assert!(sim.overlap > 0.85);
}

#[test]
fn agents_steer_round_a_rolling_barrel() -> TestResult {
    let mut sim = CrowdSim::new(flat_world(32.0, 16.0));
    let barrel = with(Obstacle::new(Shape::cylinder(1.0, 2.0), [26.0, 1.0, 8.0]), |barrel| barrel.carves = false);
    let (barrel, id) = (
        sim.crowd.world_mut().add_obstacle(barrel)?,
        sim.spawn_walker(vec3(2.0, 0.0, 8.0), vec3(30.0, 0.0, 8.0)).agent(),
    );
    for tick in 0..270 {
        let at = vec3(26.0 - 2.0 * tick as f32 * sim.dt, 1.0, 8.0);
        sim.crowd.world_mut().move_obstacle(barrel, at, Quat::IDENTITY)?;
        sim.step();
        assert!(xz(sim.position(id) - at).length() > 1.45);
    }
    sim.assert_all_succeed(0.5);
    Ok(())
}

#[test]
fn separation_keeps_a_gap_at_rest() {
    let mut sim = CrowdSim::new(flat_world(24.0, 24.0));
    for at in start_positions(&mut Random::for_test(3), 9, 3, vec3(12.0, 0.0, 11.0), Vec3::Z) {
        sim.spawn(Agent::at(at).separation(1.0));
    }
    sim.run(6.0);
    sim.overlap = -1.0;
    sim.assert_still();
    assert!(sim.overlap < -0.8, "{}", sim.overlap);
}

#[test]
fn goals_spread_in_rings_are_each_reached() -> TestResult {
    let (mut sim, goal) = (CrowdSim::new(flat_world(40.0, 40.0)), vec3(20.0, 0.0, 28.0));
    let spots = start_positions(&mut Random::for_test(4), 37, 8, vec3(20.0, 0.0, 10.0), -Vec3::Z);
    let agents: Vec<_> = spots.into_iter().map(|at| sim.spawn(Agent::at(at).keep_place(true))).collect();
    sim.crowd.start_moves_in_rings(&agents, Move::to(goal).accept_within(0.1), 2.0)?;
    sim.assert_all_succeed(14.0);
    sim.run(6.0);
    let rings = agents.iter().map(|&id| (sim.position(id).distance(goal) / 2.0).round() as usize);
    assert_eq!(rings.fold([0; 4], |counts, ring| with(counts, |counts| counts[ring] += 1)), [1, 6, 12, 18]);
    Ok(())
}
