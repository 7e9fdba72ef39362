//! Crowds at narrow places.

use crate::play::*;

/// Sends two blocks to trade places along Z, each agent to a spot of its own.
fn swap(play: &mut Play, centre: Vec3, each: usize, front: f32, agent: impl Fn(usize, Vec3) -> Agent) {
    let (mut random, depth) = (Random::new(2), 1.4 * (each / 10) as f32);
    for back in [Vec3::Z, -Vec3::Z] {
        for (k, at) in ranks(&mut random, each, 10, centre + back * front, back).into_iter().enumerate() {
            let goal = centre + 1.5 * (at - centre) - back * (3.0 * front + 1.5 * depth + 2.0);
            play.send(agent(k, at), Move::to(goal));
        }
    }
}

#[test]
fn a_gate_flows_at_any_tick_rate() {
    for rate in [10.0, 30.0, 120.0] {
        let mut play = Play::new(bake(&walled(48.0, &[(24.0, 2.4)]))).at_rate(rate);
        for at in ranks(&mut Random::new(1), 80, 10, v(24.0, 0.0, 19.0), -Vec3::Z) {
            play.go(at, v(24.0, 0.0, 40.0));
        }
        let through = |count| move |play: &Play| play.crowd.agents().filter(|a| a.position().z > 24.0).count() >= count;
        let flow = -60.0 / (play.until(10.0, through(10)) - play.until(30.0, through(70)));
        println!("{flow} a second at {rate} ticks");
        assert!(flow > 4.5, "{flow} a second at {rate} ticks");
        play.succeed(15.0);
        play.run(2.0);
        play.assert_still();
    }
}

#[test]
fn mixed_sizes_and_speeds_share_a_gate_both_ways() {
    for rate in [10.0, 30.0, 120.0] {
        let world = World::bake(&walled(64.0, &[(32.0, 3.0)]), &[agent(0.3), agent(0.6)]).unwrap();
        let mut play = Play::new(world).at_rate(rate);
        swap(&mut play, v(32.0, 0.0, 32.0), 30, 6.0, |k, at| {
            Agent::at(at).radius([0.3, 0.45, 0.6][k % 3]).speed([2.0, 3.5, 5.0, 3.0][k % 4])
        });
        play.succeed(60.0);
    }
}

#[test]
fn opposing_streams_take_turns_in_one_lane() {
    for rate in [10.0, 30.0, 120.0] {
        let mut play = Play::new(bake(&walled(64.0, &[(32.0, 1.3)]))).at_rate(rate);
        swap(&mut play, v(32.0, 0.0, 32.0), 20, 6.0, |_, at| Agent::at(at));
        play.succeed(70.0);
    }
}

#[test]
fn nobody_is_pushed_off_a_bridge() {
    let parts =
        [slab(40.0, 40.0), block([19.0, -1.0, 40.0], [21.0, 0.0, 46.0]), block([0.0, -1.0, 46.0], [40.0, 0.0, 86.0])];
    let mut play = Play::new(bake(&level_of(&parts)));
    swap(&mut play, v(20.0, 0.0, 43.0), 100, 8.0, |_, at| Agent::at(at));
    play.succeed(240.0);
}

#[test]
fn nobody_is_pushed_through_a_thin_wall() {
    let parts = [slab(24.0, 90.0), block([14.0, 0.0, 0.0], [14.05, 3.0, 90.0])];
    let (mut play, mut random) = (Play::new(bake(&level_of(&parts))), Random::new(3));
    for (z, back) in [(40.0, -Vec3::Z), (50.0, Vec3::Z)] {
        for at in ranks(&mut random, 100, 9, v(7.0, 0.0, z), back) {
            play.go(at, v(13.5, 0.0, 45.0) - back * 38.0);
        }
    }
    play.until(90.0, |play| {
        assert!(play.crowd.agents().all(|agent| agent.position().x < 13.53));
        play.endings().count() == 200
    });
    play.succeed(0.1);
}

#[test]
fn streams_pass_on_stairs() {
    let (mut play, mut random) = (Play::new(bake(&level_of(&storeys()))), Random::new(4));
    let above = ranks(&mut random, 20, 5, v(15.0, 3.0, 12.0), Vec3::X);
    for (above, below) in above.into_iter().zip(ranks(&mut random, 20, 10, v(10.0, 0.0, 20.5), Vec3::Z)) {
        play.go(above, below);
        play.go(below, above);
    }
    play.succeed(50.0);
}

#[test]
fn streams_pass_round_a_corner() {
    let parts = [slab(40.0, 40.0), block([-1.0, 0.0, -1.0], [26.0, 3.0, 26.0])];
    let (mut play, mut random) = (Play::new(bake(&level_of(&parts))), Random::new(5));
    let south = ranks(&mut random, 48, 8, v(33.0, 0.0, 12.0), -Vec3::Z);
    for (south, west) in south.into_iter().zip(ranks(&mut random, 48, 8, v(5.0, 0.0, 33.0), Vec3::X)) {
        play.go(south, west);
        play.go(west, south);
    }
    play.succeed(50.0);
}

/// A mover, and stopped agents in the door before it.
fn plugged(doors: &[(f32, f32)]) -> (Play, RequestId) {
    let mut play = Play::new(bake(&walled(32.0, doors)));
    for x in [7.45, 8.55] {
        let id = play.spawn(Agent::at([x, 0.0, 16.0]));
        play.crowd.stop(id).unwrap();
    }
    let request = play.go(v(8.0, 0.0, 8.0), v(8.0, 0.0, 24.0));
    (play, request)
}

#[test]
fn a_plugged_door_sends_the_mover_to_another() {
    plugged(&[(8.0, 2.4), (24.0, 2.4)]).0.succeed(20.0);
}

#[test]
fn a_plug_with_no_way_round_blocks_the_move() {
    let (mut play, request) = plugged(&[(8.0, 2.4)]);
    play.finish(20.0);
    assert_eq!(play.ending(request), (MoveResult::Blocked, Cause::Plugged));
}

#[test]
fn congestion_spreads_a_crowd_over_two_gates() {
    let [plain, spread] = [0.0, 1.0].map(|congestion| {
        let mut play = Play::with(bake(&walled(48.0, &[(18.0, 1.6), (32.0, 1.6)])), |s| s.congestion = congestion);
        for at in ranks(&mut Random::new(6), 100, 10, v(16.0, 0.0, 17.0), -Vec3::Z) {
            play.go(at, v(20.0, 0.0, 39.0));
        }
        play.succeed(60.0)
    });
    assert!(spread < 0.85 * plain, "{spread} s against {plain} s");
}
