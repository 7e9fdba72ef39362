//! Crowds on open ground.

use crate::play::*;

#[test]
fn four_streams_that_cross_keep_moving() {
    for rate in [10.0, 30.0, 120.0] {
        let (mut play, mut random) = (Play::new(yard(72.0, 72.0)).at_rate(rate), Random::new(1));
        for back in [Vec3::X, -Vec3::X, Vec3::Z, -Vec3::Z] {
            for at in ranks(&mut random, 36, 6, v(36.0, 0.0, 36.0) + back * 12.0, back) {
                play.go(at, at - back * 42.0);
            }
        }
        play.succeed(3.5 * 42.0 / 3.5);
    }
}

#[test]
fn fast_agents_overtake_slow_ones() {
    for is_goal_shared in [false, true] {
        let mut play = Play::new(yard(80.0, 16.0));
        let goal = |z: f32| v(76.0, 0.0, if is_goal_shared { 8.0 } else { z });
        for (k, z) in [8.0, 6.9, 9.1, 8.0].into_iter().enumerate() {
            play.send(Agent::at([10.0 + 1.2 * k as f32, 0.0, z]).speed(1.0), Move::to(goal(z)));
        }
        let fast = play.send(Agent::at([4.0, 0.0, 8.0]).speed(5.0), Move::to(goal(8.0)));
        play.run(1.15 * 72.0 / 5.0);
        assert_eq!(play.result(fast), MoveResult::Success);
        assert!(play.overlap < 0.05);
    }
}

#[test]
fn mixed_agents_with_random_goals_all_arrive() {
    let world = World::bake(&level_of(&[slab(48.0, 48.0)]), &[agent(0.3), agent(1.0)]).unwrap();
    let (mut play, mut random) = (Play::new(world), Random::new(2));
    let spots: Vec<Vec3> = (0..196).map(|k| v(4.0 + 3.0 * (k % 14) as f32, 0.0, 4.0 + 3.0 * (k / 14) as f32)).collect();
    let goals = with(spots.clone(), |goals| random.shuffle(goals));
    for (at, goal) in spots.into_iter().zip(goals) {
        play.send(Agent::at(at).radius(random.between(0.2, 1.0)).speed(random.between(2.0, 6.0)), Move::to(goal));
    }
    play.succeed(45.0);
}

#[test]
fn the_more_important_agent_does_not_steer_round_the_lesser() {
    let mut play = Play::new(yard(24.0, 16.0));
    let greater = play.send(Agent::at([2.0, 0.0, 8.0]).priority(20), Move::to([22.0, 0.0, 8.0])).agent();
    play.go(v(22.0, 0.0, 8.0), v(2.0, 0.0, 8.0));
    play.until(8.0, |play| {
        assert!((play.at(greater).z - 8.0).abs() < 0.02);
        play.endings().count() == 2
    });
    play.succeed(0.1);
}

#[test]
fn layers_say_who_avoids_whom() {
    let mut play = Play::new(yard(24.0, 16.0));
    play.send(Agent::at([2.0, 0.0, 8.0]).layers(1).avoids(1), Move::to([22.0, 0.0, 8.0]));
    play.send(Agent::at([22.0, 0.0, 8.0]).layers(2).avoids(2), Move::to([2.0, 0.0, 8.0]));
    play.finish(7.0);
    assert!(play.overlap > 0.85);
}

#[test]
fn agents_steer_round_a_rolling_barrel() -> Outcome {
    let mut play = Play::new(yard(32.0, 16.0));
    let barrel = with(Obstacle::new(Shape::cylinder(1.0, 2.0), [26.0, 1.0, 8.0]), |barrel| barrel.carves = false);
    let (barrel, id) =
        (play.crowd.world_mut().add_obstacle(barrel)?, play.go(v(2.0, 0.0, 8.0), v(30.0, 0.0, 8.0)).agent());
    for tick in 0..270 {
        let at = v(26.0 - 2.0 * tick as f32 * play.dt, 1.0, 8.0);
        play.crowd.world_mut().move_obstacle(barrel, at, Quat::IDENTITY)?;
        play.step();
        assert!(plan(play.at(id) - at).length() > 1.45);
    }
    play.succeed(0.5);
    Ok(())
}

#[test]
fn separation_keeps_a_gap_at_rest() {
    let mut play = Play::new(yard(24.0, 24.0));
    for at in ranks(&mut Random::new(3), 9, 3, v(12.0, 0.0, 11.0), Vec3::Z) {
        play.spawn(Agent::at(at).separation(1.0));
    }
    play.run(6.0);
    play.overlap = -1.0;
    play.assert_still();
    assert!(play.overlap < -0.8, "{}", play.overlap);
}

#[test]
fn goals_spread_in_rings_are_each_reached() -> Outcome {
    let (mut play, goal) = (Play::new(yard(40.0, 40.0)), v(20.0, 0.0, 28.0));
    let spots = ranks(&mut Random::new(4), 37, 8, v(20.0, 0.0, 10.0), -Vec3::Z);
    let agents: Vec<_> = spots.into_iter().map(|at| play.spawn(Agent::at(at).keep_place(true))).collect();
    play.crowd.start_moves_in_rings(&agents, Move::to(goal).accept_within(0.1), 2.0)?;
    play.succeed(14.0);
    play.run(6.0);
    let rings = agents.iter().map(|&id| (play.at(id).distance(goal) / 2.0).round() as usize);
    assert_eq!(rings.fold([0; 4], |counts, ring| with(counts, |counts| counts[ring] += 1)), [1, 6, 12, 18]);
    Ok(())
}
