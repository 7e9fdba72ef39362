//! Moves that keep following, steering by a velocity, and finding agents.

use crate::play::*;

fn ranges(play: &Play) -> Vec<bool> {
    let changes = play.events.iter().filter_map(|event| match event.kind {
        EventKind::RangeChanged { in_range, .. } => Some(in_range),
        _ => None,
    });
    changes.collect()
}

#[test]
fn a_follower_holds_its_distance_or_its_offset_at_an_even_pace() -> Outcome {
    let mut random = Random::new(1);
    for case in 0..12 {
        let mut play = Play::new(yard(120.0, 120.0)).at_rate([10.0, 30.0, 60.0][case % 3]);
        let (way, speed, start) = (random.heading(), random.between(0.8, 3.0), v(60.0, 0.0, 60.0));
        let lord = play.spawn(Agent::at(start).facing(way).driver(Driver::Player));
        let (offset, distance) = (random.heading() * random.between(1.5, 4.0), random.between(1.5, 5.0));
        let request = match case % 2 {
            0 => Move::escort(lord, offset),
            _ => Move::follow(lord).keep_following(true).accept_within(distance),
        };
        let guard = play.send(Agent::at(start - way * 9.0).speed(4.5), request).agent();
        let error = |play: &Play| match case % 2 {
            0 => play.at(guard).distance(play.at(lord) + way.cross(Vec3::Y) * offset.x + way * offset.z),
            _ => (play.at(guard).distance(play.at(lord)) - distance).abs(),
        };
        play.run(6.0);
        assert!(error(&play) < 0.6 && play.view(guard).wait() == Some(Wait::Post), "case {case}: {}", error(&play));
        play.crowd.steer(lord, way * speed)?;
        play.run(5.0);
        play.until(9.0, |play| {
            let own = play.view(guard).velocity().length();
            assert!(
                error(play) < 0.5 && (own - speed).abs() < 0.25 * speed,
                "case {case}: {} m, {own} for {speed} m/s",
                error(play)
            );
            play.crowd.time() > 16.0
        });
        play.crowd.steer(lord, Vec3::ZERO)?;
        play.run(3.0);
        play.assert_still();
        assert!(error(&play) < 0.8 && play.overlap < 0.05, "case {case}: {}", error(&play));
        assert_eq!((ranges(&play), play.events.len()), (vec![true], 1), "case {case}");
    }
    Ok(())
}

#[test]
fn escorts_file_through_a_door_and_do_not_hold_up_their_lord() -> Outcome {
    let mut play = Play::new(bake(&walled(40.0, &[(20.0, 1.5)])));
    let lord = play.spawn(Agent::at([20.0, 0.0, 6.0]).speed(2.0));
    let offsets = [v(2.0, 0.0, 0.0), v(-2.0, 0.0, 0.0), v(0.0, 0.0, 2.5), v(0.0, 0.0, -2.5)];
    let guards = offsets.map(|offset| play.send(Agent::at(play.at(lord) + offset), Move::escort(lord, offset)).agent());
    for goal in [v(20.0, 0.0, 34.0), v(20.0, 0.0, 6.0)] {
        let trip = play.crowd.start_move(lord, Move::to(goal))?;
        play.until(22.0, |play| play.view(lord).request().is_none());
        assert_eq!(play.result(trip), MoveResult::Success);
        play.run(6.0);
        play.assert_still();
        let ahead = play.view(lord).facing();
        for (guard, offset) in guards.into_iter().zip(offsets) {
            assert!(play.at(guard).distance(play.at(lord) + ahead.cross(Vec3::Y) * offset.x + ahead * offset.z) < 0.8);
        }
    }
    Ok(())
}

#[test]
fn a_follower_waits_while_its_target_is_out_of_reach() -> Outcome {
    for (hideout, allow_partial) in [(v(25.0, 0.0, 8.0), true), (v(25.0, 0.0, 8.0), false), (v(7.0, 40.0, 8.0), true)] {
        let mut play = Play::new(banks());
        let thief = play.spawn(Agent::at([5.0, 0.0, 8.0]).driver(Driver::Player).allow_off_mesh(true));
        let request = Move::follow(thief).keep_following(true).allow_partial(allow_partial);
        let guard = play.send(Agent::at([1.0, 0.0, 8.0]), request).agent();
        play.run(3.0);
        play.crowd.warp(thief, hideout)?;
        play.run(5.0);
        (0..12).for_each(|_| play.assert_still());
        assert_eq!(play.view(guard).wait(), Some(Wait::NoWay));
        play.crowd.warp(thief, [2.0, 0.0, 14.0])?;
        play.run(6.0);
        assert_eq!((ranges(&play), play.count("move_finished") + play.count("stuck")), (vec![true, false, true], 0));
    }
    Ok(())
}

#[test]
fn an_archer_keeps_in_range_and_in_sight() -> Outcome {
    let mut play = Play::new(bake(&walled(40.0, &[(20.0, 3.0)])));
    let prey = play.spawn(Agent::at([20.0, 0.0, 14.0]).speed(2.0));
    let request = Move::follow(prey).within_range(10.0).in_sight(1.6).keep_following(true);
    let archer = play.send(Agent::at([8.0, 0.0, 3.0]), request).agent();
    play.run(4.0);
    assert!((8.0..9.1).contains(&play.at(archer).distance(play.at(prey))));
    play.crowd.start_move(prey, Move::to([12.0, 0.0, 22.0]))?;
    play.run(16.0);
    play.assert_still();
    assert!(play.at(archer).z > 19.5 && play.at(archer).distance(play.at(prey)) <= 10.0, "{}", play.at(archer));
    assert!(ranges(&play).ends_with(&[false, true]) && ranges(&play).len() <= 7, "{:?}", ranges(&play));
    Ok(())
}

#[test]
fn a_steered_agent_slides_along_walls_until_its_next_order() -> Outcome {
    let mut random = Random::new(2);
    for case in 0..12 {
        let turn = Affine3A::from_rotation_y(random.between(0.0, 6.3));
        let parts = [block([-30.0, -1.0, -30.0], [30.0, 0.0, 30.0]), block([-30.0, 0.0, 3.0], [30.0, 3.0, 4.0])];
        let mut play = Play::new(bake(&level_of(&parts.map(|(mesh, pose)| (mesh, turn * pose)))))
            .at_rate(random.between(10.0, 60.0));
        let hero = play.spawn(Agent::at(Vec3::ZERO).driver([Driver::Crowd, Driver::Player][case % 2]));
        play.crowd.steer(hero, turn.transform_vector3(v(2.0, 0.0, 2.0)))?;
        play.run(8.0);
        let at = turn.inverse().transform_point3(play.at(hero));
        assert!((15.0..16.1).contains(&at.x) && (2.45..2.53).contains(&at.z), "case {case}: {at}");
        play.crowd.steer(hero, turn.transform_vector3(v(0.0, 0.0, -90.0)))?;
        play.run(2.0);
        assert!((play.view(hero).velocity().length() - 3.5).abs() < 0.01);
        play.crowd.reset_path(hero)?;
        play.run(0.5);
        play.assert_still();
        assert!(play.events.is_empty());
    }
    Ok(())
}

#[test]
fn a_steered_agent_avoids_others_only_if_it_is_set_to() -> Outcome {
    for avoidance in [Avoidance::Medium, Avoidance::Off] {
        let mut play = Play::new(yard(40.0, 16.0));
        let (hero, post) =
            (play.spawn(Agent::at([2.0, 0.0, 8.0]).avoidance(avoidance)), play.spawn(Agent::at([10.0, 0.0, 8.0])));
        play.crowd.stop(post).and(play.crowd.steer(hero, [3.0, 0.0, 0.0]))?;
        play.run(6.0);
        assert!(play.at(hero).x > 18.0 && (play.overlap < 0.05) == (avoidance == Avoidance::Medium));
        play.crowd.start_move(hero, Move::to([20.0, 0.0, 2.0]))?;
        play.finish(4.0);
        play.run(0.5);
        play.assert_still();
    }
    Ok(())
}

#[test]
fn finding_agents_matches_a_look_at_each() -> Outcome {
    let (mut play, mut random, mut found) = (Play::new(yard(40.0, 24.0)), Random::new(3), Vec::new());
    let point = |random: &mut Random| random.point([1.0, 0.0, 1.0], [39.0, 0.0, 23.0]);
    let mut ids: Vec<_> = (0..60).map(|_| play.go(point(&mut random), point(&mut random)).agent()).collect();
    for _ in 0..3000 {
        let (id, at) = (ids[random.below(ids.len())], point(&mut random));
        match random.below(300) {
            0 => play.step(),
            1 => ids.push(play.spawn(Agent::at(at))),
            2..9 => play.crowd.disable(id)?,
            9..40 => play.crowd.enable(id)?,
            40..150 => play.crowd.warp(id, at)?,
            _ => play.crowd.report_position(id, at)?,
        }
        let (a, b, radius) = (point(&mut random) - Vec3::Y, point(&mut random) + Vec3::Y, random.between(0.0, 12.0));
        let all = || play.crowd.agents().filter(|agent| agent.state() != AgentState::Disabled).map(|agent| agent.id());
        play.crowd.agents_in_box(a, b, &mut found)?;
        assert_eq!(found, Vec::from_iter(all().filter(|&id| play.at(id).clamp(a.min(b), a.max(b)) == play.at(id))));
        play.crowd.agents_within(a, radius, &mut found)?;
        let mut wanted = Vec::from_iter(all().filter(|&id| play.at(id).distance(a) <= radius));
        wanted.sort_by_key(|&id| play.at(id).distance(a).to_bits());
        assert_eq!(found, wanted);
    }
    Ok(())
}
