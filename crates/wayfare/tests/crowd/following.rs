//! Tests moves that keep following, steering by a velocity, and finding agents.

use wayfare_testkit::prelude::*;

fn ranges(sim: &CrowdSim) -> Vec<bool> {
    let changes = sim.events.iter().filter_map(|event| match event.kind {
        EventKind::RangeChanged { in_range, .. } => Some(in_range),
        _ => None,
    });
    changes.collect()
}

#[test]
fn a_follower_holds_its_distance_or_its_offset_at_an_even_pace() -> TestResult {
    let mut random = Random::for_test(1);
    for case in 0..12 {
        let mut sim = CrowdSim::new(flat_world(120.0, 120.0)).at_rate([10.0, 30.0, 60.0][case % 3]);
        let (way, speed, start) = (random.heading(), random.range(0.8, 3.0), vec3(60.0, 0.0, 60.0));
        let leader = sim.spawn(Agent::at(start).facing(way).driver(Driver::Player));
        let (offset, distance) = (random.heading() * random.range(1.5, 4.0), random.range(1.5, 5.0));
        let request = match case % 2 {
            0 => Move::escort(leader, offset),
            _ => Move::follow(leader).keep_following(true).accept_within(distance),
        };
        let guard = sim.spawn_with_move(Agent::at(start - way * 9.0).speed(4.5), request).agent();
        let error = |sim: &CrowdSim| match case % 2 {
            0 => sim.position(guard).distance(sim.position(leader) + way.cross(Vec3::Y) * offset.x + way * offset.z),
            _ => (sim.position(guard).distance(sim.position(leader)) - distance).abs(),
        };
        sim.run(6.0);
        assert!(error(&sim) < 0.6 && sim.agent(guard).wait() == Some(Wait::Post), "case {case}: {}", error(&sim));
        sim.crowd.steer(leader, way * speed)?;
        sim.run(5.0);
        sim.run_until(9.0, |sim| {
            let own = sim.agent(guard).velocity().length();
            assert!(
                error(sim) < 0.5 && (own - speed).abs() < 0.25 * speed,
                "case {case}: {} m, {own} for {speed} m/s",
                error(sim)
            );
            sim.crowd.time() > 16.0
        });
        sim.crowd.steer(leader, Vec3::ZERO)?;
        sim.run(3.0);
        sim.assert_still();
        assert!(error(&sim) < 0.8 && sim.overlap < 0.05, "case {case}: {}", error(&sim));
        assert_eq!((ranges(&sim), sim.events.len()), (vec![true], 1), "case {case}");
    }
    Ok(())
}

#[test]
fn escorts_file_through_a_door_and_do_not_hold_up_their_leader() -> TestResult {
    let mut sim = CrowdSim::new(bake_world(&wall_with_doorways(40.0, &[(20.0, 1.5)])));
    let leader = sim.spawn(Agent::at([20.0, 0.0, 6.0]).speed(2.0));
    let offsets = [vec3(2.0, 0.0, 0.0), vec3(-2.0, 0.0, 0.0), vec3(0.0, 0.0, 2.5), vec3(0.0, 0.0, -2.5)];
    let guards = offsets.map(|offset| {
        sim.spawn_with_move(Agent::at(sim.position(leader) + offset), Move::escort(leader, offset)).agent()
    });
    for goal in [vec3(20.0, 0.0, 34.0), vec3(20.0, 0.0, 6.0)] {
        let trip = sim.crowd.start_move(leader, Move::to(goal))?;
        sim.run_until(22.0, |sim| sim.agent(leader).request().is_none());
        assert_eq!(sim.result(trip), MoveResult::Success);
        sim.run(6.0);
        sim.assert_still();
        let ahead = sim.agent(leader).facing();
        for (guard, offset) in guards.into_iter().zip(offsets) {
            assert!(
                sim.position(guard).distance(sim.position(leader) + ahead.cross(Vec3::Y) * offset.x + ahead * offset.z)
                    < 0.8
            );
        }
    }
    Ok(())
}

#[test]
fn a_follower_waits_while_its_target_is_out_of_reach() -> TestResult {
    for (hideout, allow_partial) in
        [(vec3(25.0, 0.0, 8.0), true), (vec3(25.0, 0.0, 8.0), false), (vec3(7.0, 40.0, 8.0), true)]
    {
        let mut sim = CrowdSim::new(world_with_gap());
        let thief = sim.spawn(Agent::at([5.0, 0.0, 8.0]).driver(Driver::Player).allow_off_mesh(true));
        let request = Move::follow(thief).keep_following(true).allow_partial(allow_partial);
        let guard = sim.spawn_with_move(Agent::at([1.0, 0.0, 8.0]), request).agent();
        sim.run(3.0);
        sim.crowd.warp(thief, hideout)?;
        sim.run(5.0);
        (0..12).for_each(|_| sim.assert_still());
        assert_eq!(sim.agent(guard).wait(), Some(Wait::NoWay));
        sim.crowd.warp(thief, [2.0, 0.0, 14.0])?;
        sim.run(6.0);
        assert_eq!(
            (ranges(&sim), sim.count_events("move_finished") + sim.count_events("stuck")),
            (vec![true, false, true], 0)
        );
    }
    Ok(())
}

#[test]
fn an_archer_keeps_in_range_and_in_sight() -> TestResult {
    let mut sim = CrowdSim::new(bake_world(&wall_with_doorways(40.0, &[(20.0, 3.0)])));
    let target = sim.spawn(Agent::at([20.0, 0.0, 14.0]).speed(2.0));
    let request = Move::follow(target).within_range(10.0).in_sight(1.6).keep_following(true);
    let archer = sim.spawn_with_move(Agent::at([8.0, 0.0, 3.0]), request).agent();
    sim.run(4.0);
    assert!((8.0..9.1).contains(&sim.position(archer).distance(sim.position(target))));
    sim.crowd.start_move(target, Move::to([12.0, 0.0, 22.0]))?;
    sim.run(16.0);
    sim.assert_still();
    assert!(
        sim.position(archer).z > 19.5 && sim.position(archer).distance(sim.position(target)) <= 10.0,
        "{}",
        sim.position(archer)
    );
    assert!(ranges(&sim).ends_with(&[false, true]) && ranges(&sim).len() <= 7, "{:?}", ranges(&sim));
    Ok(())
}

#[test]
fn a_steered_agent_slides_along_walls_until_its_next_order() -> TestResult {
    let mut random = Random::for_test(2);
    for case in 0..12 {
        let turn = Affine3A::from_rotation_y(random.range(0.0, 6.3));
        let parts = [block([-30.0, -1.0, -30.0], [30.0, 0.0, 30.0]), block([-30.0, 0.0, 3.0], [30.0, 3.0, 4.0])];
        let mut sim = CrowdSim::new(bake_world(&level_of(&parts.map(|(mesh, pose)| (mesh, turn * pose)))))
            .at_rate(random.range(10.0, 60.0));
        let hero = sim.spawn(Agent::at(Vec3::ZERO).driver([Driver::Crowd, Driver::Player][case % 2]));
        sim.crowd.steer(hero, turn.transform_vector3(vec3(2.0, 0.0, 2.0)))?;
        sim.run(8.0);
        let at = turn.inverse().transform_point3(sim.position(hero));
        assert!((15.0..16.1).contains(&at.x) && (2.45..2.53).contains(&at.z), "case {case}: {at}");
        sim.crowd.steer(hero, turn.transform_vector3(vec3(0.0, 0.0, -90.0)))?;
        sim.run(2.0);
        assert!((sim.agent(hero).velocity().length() - 3.5).abs() < 0.01);
        sim.crowd.reset_path(hero)?;
        sim.run(0.5);
        sim.assert_still();
        assert!(sim.events.is_empty());
    }
    Ok(())
}

#[test]
fn a_steered_agent_avoids_others_only_if_it_is_set_to() -> TestResult {
    for avoidance in [Avoidance::Medium, Avoidance::Off] {
        let mut sim = CrowdSim::new(flat_world(40.0, 16.0));
        let (hero, post) =
            (sim.spawn(Agent::at([2.0, 0.0, 8.0]).avoidance(avoidance)), sim.spawn(Agent::at([10.0, 0.0, 8.0])));
        sim.crowd.stop(post).and(sim.crowd.steer(hero, [3.0, 0.0, 0.0]))?;
        sim.run(6.0);
        assert!(sim.position(hero).x > 18.0 && (sim.overlap < 0.05) == (avoidance == Avoidance::Medium));
        sim.crowd.start_move(hero, Move::to([20.0, 0.0, 2.0]))?;
        sim.run_until_idle(4.0);
        sim.run(0.5);
        sim.assert_still();
    }
    Ok(())
}

#[test]
fn finding_agents_matches_a_look_at_each() -> TestResult {
    let mut hits = 0;
    let (mut sim, mut random, mut found) = (CrowdSim::new(flat_world(40.0, 24.0)), Random::for_test(3), Vec::new());
    let point = |random: &mut Random| random.point([1.0, 0.0, 1.0], [39.0, 0.0, 23.0]);
    let mut ids: Vec<_> = (0..60).map(|_| sim.spawn_walker(point(&mut random), point(&mut random)).agent()).collect();
    for _ in 0..3000 {
        let (id, at) = (ids[random.below(ids.len())], point(&mut random));
        match random.below(300) {
            0 => sim.step(),
            1 => ids.push(sim.spawn(Agent::at(at))),
            2..9 => sim.crowd.disable(id)?,
            9..40 => sim.crowd.enable(id)?,
            40..150 => sim.crowd.warp(id, at)?,
            _ => sim.crowd.report_position(id, at)?,
        }
        let (a, b, radius) = (point(&mut random) - Vec3::Y, point(&mut random) + Vec3::Y, random.range(0.0, 12.0));
        let all = || sim.crowd.agents().filter(|agent| agent.state() != AgentState::Disabled).map(|agent| agent.id());
        sim.crowd.agents_in_box(a, b, &mut found)?;
        assert_eq!(
            found,
            Vec::from_iter(all().filter(|&id| sim.position(id).clamp(a.min(b), a.max(b)) == sim.position(id)))
        );
        sim.crowd.agents_within(a, radius, &mut found)?;
        let mut wanted = Vec::from_iter(all().filter(|&id| sim.position(id).distance(a) <= radius));
        wanted.sort_by_key(|&id| sim.position(id).distance(a).to_bits());
        hits += found.len();
        assert_eq!(found, wanted);
    }
    assert_at_least(hits, 5000, "agents found");
    Ok(())
}
