//! Tests crowds at gates, bridges, stairs and corners.

use wayfare_testkit::prelude::*;

/// Sends two blocks to trade places along Z, each agent to a spot of its own.
fn swap_sides(sim: &mut CrowdSim, centre: Vec3, each: usize, front: f32, make_agent: impl Fn(usize, Vec3) -> Agent) {
    let (mut random, depth) = (Random::for_test(2), 1.4 * (each / 10) as f32);
    for back in [Vec3::Z, -Vec3::Z] {
        for (k, at) in start_positions(&mut random, each, 10, centre + back * front, back).into_iter().enumerate() {
            let goal = centre + 1.5 * (at - centre) - back * (3.0 * front + 1.5 * depth + 2.0);
            sim.spawn_with_move(make_agent(k, at), Move::to(goal));
        }
    }
}

#[test]
fn a_gate_flows_at_any_tick_rate() {
    for rate in [10.0, 30.0, 120.0] {
        let mut sim = CrowdSim::new(bake_world(&wall_with_doorways(48.0, &[(24.0, 2.4)]))).at_rate(rate);
        for at in start_positions(&mut Random::for_test(1), 80, 10, vec3(24.0, 0.0, 19.0), -Vec3::Z) {
            sim.spawn_walker(at, vec3(24.0, 0.0, 40.0));
        }
        let through =
            |count| move |sim: &CrowdSim| sim.crowd.agents().filter(|a| a.position().z > 24.0).count() >= count;
        let flow = -60.0 / (sim.run_until(10.0, through(10)) - sim.run_until(30.0, through(70)));
        println!("{flow} a second at {rate} ticks");
        assert!(flow > 4.5, "{flow} a second at {rate} ticks");
        sim.assert_all_succeed(15.0);
        sim.run(2.0);
        sim.assert_still();
    }
}

#[test]
fn mixed_sizes_and_speeds_share_a_gate_both_ways() {
    for rate in [10.0, 30.0, 120.0] {
        let world = World::bake(
            &wall_with_doorways(64.0, &[(32.0, 3.0)]),
            &[settings_for_radius(0.3), settings_for_radius(0.6)],
        )
        .unwrap();
        let mut sim = CrowdSim::new(world).at_rate(rate);
        swap_sides(&mut sim, vec3(32.0, 0.0, 32.0), 30, 6.0, |k, at| {
            Agent::at(at).radius([0.3, 0.45, 0.6][k % 3]).speed([2.0, 3.5, 5.0, 3.0][k % 4])
        });
        sim.assert_all_succeed(60.0);
    }
}

#[test]
fn opposing_streams_take_turns_in_one_lane() {
    for rate in [10.0, 30.0, 120.0] {
        let mut sim = CrowdSim::new(bake_world(&wall_with_doorways(64.0, &[(32.0, 1.3)]))).at_rate(rate);
        swap_sides(&mut sim, vec3(32.0, 0.0, 32.0), 20, 6.0, |_, at| Agent::at(at));
        sim.assert_all_succeed(70.0);
    }
}

#[test]
fn nobody_is_pushed_off_a_bridge() {
    let parts =
        [slab(40.0, 40.0), block([19.0, -1.0, 40.0], [21.0, 0.0, 46.0]), block([0.0, -1.0, 46.0], [40.0, 0.0, 86.0])];
    let mut sim = CrowdSim::new(bake_world(&level_of(&parts)));
    swap_sides(&mut sim, vec3(20.0, 0.0, 43.0), 100, 8.0, |_, at| Agent::at(at));
    sim.assert_all_succeed(240.0);
}

#[test]
fn nobody_is_pushed_through_a_thin_wall() {
    let parts = [slab(24.0, 90.0), block([14.0, 0.0, 0.0], [14.05, 3.0, 90.0])];
    let (mut sim, mut random) = (CrowdSim::new(bake_world(&level_of(&parts))), Random::for_test(3));
    for (z, back) in [(40.0, -Vec3::Z), (50.0, Vec3::Z)] {
        for at in start_positions(&mut random, 100, 9, vec3(7.0, 0.0, z), back) {
            sim.spawn_walker(at, vec3(13.5, 0.0, 45.0) - back * 38.0);
        }
    }
    sim.run_until(90.0, |sim| {
        assert!(sim.crowd.agents().all(|agent| agent.position().x < 13.53));
        sim.finished_moves().count() == 200
    });
    sim.assert_all_succeed(0.1);
}

#[test]
fn streams_pass_on_stairs() {
    let (mut sim, mut random) = (CrowdSim::new(bake_world(&level_of(&deck_with_stairs()))), Random::for_test(4));
    let above = start_positions(&mut random, 20, 5, vec3(15.0, 3.0, 12.0), Vec3::X);
    for (above, below) in above.into_iter().zip(start_positions(&mut random, 20, 10, vec3(10.0, 0.0, 20.5), Vec3::Z)) {
        sim.spawn_walker(above, below);
        sim.spawn_walker(below, above);
    }
    sim.assert_all_succeed(50.0);
}

#[test]
fn streams_pass_round_a_corner() {
    let parts = [slab(40.0, 40.0), block([-1.0, 0.0, -1.0], [26.0, 3.0, 26.0])];
    let (mut sim, mut random) = (CrowdSim::new(bake_world(&level_of(&parts))), Random::for_test(5));
    let south = start_positions(&mut random, 48, 8, vec3(33.0, 0.0, 12.0), -Vec3::Z);
    for (south, west) in south.into_iter().zip(start_positions(&mut random, 48, 8, vec3(5.0, 0.0, 33.0), Vec3::X)) {
        sim.spawn_walker(south, west);
        sim.spawn_walker(west, south);
    }
    sim.assert_all_succeed(50.0);
}

/// A mover, and stopped agents in the door before it.
fn plugged(doors: &[(f32, f32)]) -> (CrowdSim, RequestId) {
    let mut sim = CrowdSim::new(bake_world(&wall_with_doorways(32.0, doors)));
    for x in [7.45, 8.55] {
        let id = sim.spawn(Agent::at([x, 0.0, 16.0]));
        sim.crowd.stop(id).unwrap();
    }
    let request = sim.spawn_walker(vec3(8.0, 0.0, 8.0), vec3(8.0, 0.0, 24.0));
    (sim, request)
}

#[test]
fn a_plugged_door_sends_the_mover_to_another() {
    plugged(&[(8.0, 2.4), (24.0, 2.4)]).0.assert_all_succeed(20.0);
}

#[test]
fn a_plug_with_no_way_round_blocks_the_move() {
    let (mut sim, request) = plugged(&[(8.0, 2.4)]);
    sim.run_until_idle(20.0);
    assert_eq!(sim.outcome(request), (MoveResult::Blocked, Cause::Plugged));
}

#[test]
fn congestion_spreads_a_crowd_over_two_gates() {
    let [plain, spread] = [0.0, 1.0].map(|congestion| {
        let mut sim =
            CrowdSim::with_settings(bake_world(&wall_with_doorways(48.0, &[(18.0, 1.6), (32.0, 1.6)])), |s| {
                s.congestion = congestion
            });
        for at in start_positions(&mut Random::for_test(6), 100, 10, vec3(16.0, 0.0, 17.0), -Vec3::Z) {
            sim.spawn_walker(at, vec3(20.0, 0.0, 39.0));
        }
        sim.assert_all_succeed(60.0)
    });
    assert!(spread < 0.85 * plain, "{spread} s against {plain} s");
}
