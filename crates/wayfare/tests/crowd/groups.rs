//! Group orders.

use crate::play::*;

fn shapes() -> [Formation; 5] {
    [Formation::block(), Formation::line(), Formation::wedge(), Formation::triangle(), Formation::circle()]
}

/// Gives the order, and plays until all have formed up. Returns the seconds that this takes.
#[track_caller]
fn form_up(play: &mut Play, agents: &[AgentId], request: Move, formation: Formation, limit: f32) -> f32 {
    let (start, order) =
        (play.crowd.time() as f32, play.crowd.start_moves_in_formation(agents, request, formation).unwrap());
    play.events.clear();
    let end = play.succeed(limit);
    let is_report =
        |event: &&Event| matches!(event.kind, EventKind::FormedUp { formation, .. } if formation == order.formation);
    assert_eq!((play.events.iter().filter(is_report).count(), play.endings().count()), (1, agents.len()));
    assert!(play.crowd.formation_members(order.formation).is_err());
    play.assert_still();
    end - start
}

fn least_gap(play: &Play, agents: &[AgentId]) -> f32 {
    let pairs = (0..agents.len()).flat_map(|k| agents[..k].iter().map(move |&other| (agents[k], other)));
    pairs.map(|(a, b)| play.at(a).distance(play.at(b))).fold(f32::INFINITY, f32::min)
}

#[test]
fn a_selection_forms_up_at_its_goal_with_its_facing_and_its_own_spacing() -> Outcome {
    let (world, mut random) =
        (World::bake(&level_of(&[slab(120.0, 120.0)]), &[agent(0.25), agent(0.7)])?, Random::new(1));
    for (case, formation) in shapes().into_iter().cycle().take(20).enumerate() {
        let (mut play, count) = (Play::new(world.clone()).at_rate(random.between(10.0, 60.0)), 1 + random.below(16));
        let (radius, goal, front) = ([0.25, 0.7][case % 2], v(60.0, 0.0, 60.0), random.heading());
        let starts = ranks(&mut random.clone(), count, 4, goal + random.heading() * 30.0, Vec3::Z);
        let mut spawn = |at: Vec3| play.spawn(Agent::at(at).radius(radius).speed(random.between(2.5, 5.0)));
        let agents: Vec<_> = starts.into_iter().map(&mut spawn).collect();
        let seconds = form_up(&mut play, &agents, Move::to(goal).facing(Facing::OnArrival(front)), formation, 30.0);
        let middle = agents.iter().map(|&id| play.at(id)).sum::<Vec3>() / count as f32;
        assert!(middle.distance(goal) < 0.2 && seconds < 24.0, "case {case}: {middle} after {seconds} s");
        assert!(agents.iter().all(|&id| play.view(id).facing().dot(front) > 0.999), "case {case}");
        let gap = least_gap(&play, &agents) / radius;
        assert!(count < 3 || (3.1..7.5).contains(&gap), "case {case}: {gap} radii");
    }
    Ok(())
}

#[test]
fn a_line_marches_at_the_pace_of_its_slowest_and_keeps_its_wings() {
    let mut play = Play::new(yard(80.0, 80.0));
    let agents: Vec<_> =
        (0..9).map(|k| play.spawn(Agent::at([32.0 + 2.0 * k as f32, 0.0, 10.0]).speed(2.0 + (k % 3) as f32))).collect();
    let is_in_order = |play: &Play| agents.windows(2).all(|pair| play.at(pair[1]).x - play.at(pair[0]).x > 1.7);
    play.crowd.start_moves_in_formation(&agents, Move::to([40.0, 0.0, 60.0]), Formation::line()).unwrap();
    play.until(30.0, |play| {
        assert!(is_in_order(play) && agents.iter().all(|&id| (play.at(id).z - play.at(agents[0]).z).abs() < 0.5));
        play.count("formed_up") == 1
    });
    // A short step back, and then a march back.
    for (z, facing) in [(57.0, 1.0), (30.0, -1.0)] {
        form_up(&mut play, &agents, Move::to([40.0, 0.0, z]), Formation::line(), 17.0);
        assert!(is_in_order(&play) && agents.iter().all(|&id| play.view(id).facing().z * facing > 0.99));
    }
}

#[test]
fn a_group_gets_through_a_gate_and_fits_where_walls_leave_room() {
    let mut random = Random::new(2);
    // The goals are in the open, against the wall, and in a corner.
    for (count, goal) in
        [(24, v(30.0, 0.0, 45.0)), (24, v(15.0, 0.0, 31.5)), (24, v(58.0, 0.0, 58.0)), (120, v(30.0, 0.0, 48.0))]
    {
        for formation in [Formation::block(), Formation::line()] {
            let mut play = Play::new(bake(&walled(60.0, &[(40.0, 3.0)])));
            let agents = Vec::from_iter(
                ranks(&mut random, count, 12, v(20.0, 0.0, 20.0), -Vec3::Z).iter().map(|&at| play.spawn(Agent::at(at))),
            );
            form_up(&mut play, &agents, Move::to(goal), formation, 40.0 + count as f32 / 3.0);
            assert!(
                agents.iter().all(|&id| play.at(id).z > 30.0) && least_gap(&play, &agents) > 1.3,
                "{count} to {goal}"
            );
        }
    }
}

#[test]
fn a_group_goes_on_without_those_who_leave_it_or_cannot_come() -> Outcome {
    let mut play = Play::new(banks());
    let agents = [2.0, 4.0, 6.0, 8.0, 25.0].map(|x| play.spawn(Agent::at([x, 0.0, 2.0])));
    assert!(
        play.crowd.start_moves_in_formation(&[agents[0]; 2], Move::to([7.0, 0.0, 12.0]), Formation::line()).is_err()
    );
    let order = play.crowd.start_moves_in_formation(&agents, Move::to([7.0, 0.0, 12.0]), Formation::line())?;
    play.run(1.0);
    play.crowd.despawn(agents[0])?;
    play.crowd.interrupt(agents[1], Move::to([1.0, 0.0, 1.0]).timeout(9.0).keep_following(true))?;
    play.finish(20.0);
    let results = Vec::from_iter(order.requests.iter().map(|&request| play.result(request).name()));
    assert_eq!((results, play.count("formed_up")), (vec!["aborted", "success", "success", "success", "partial"], 1));
    Ok(())
}

#[test]
fn a_leader_waits_for_slow_members_and_turns_about_without_swapping_its_wings() -> Outcome {
    let mut play = Play::new(yard(60.0, 80.0));
    let leader = play.spawn(Agent::at([30.0, 0.0, 10.0]).speed(6.0));
    let id = play.crowd.add_formation(leader, Formation::line())?;
    let wings = [26.0, 28.0, 32.0, 34.0]
        .map(|x| play.send(Agent::at([x, 0.0, 10.0]).speed(2.5), Move::in_formation(id)).agent());
    for (z, reports) in [(60.0, 2), (57.0, 3)] {
        play.run(1.0);
        play.crowd.start_move(leader, Move::to([30.0, 0.0, z]))?;
        play.until(30.0, |play| {
            assert!(wings.iter().all(|&wing| play.at(wing).distance(play.at(leader)) < 5.5));
            assert!(wings.windows(2).all(|pair| play.at(pair[0]).x < play.at(pair[1]).x));
            play.count("formed_up") == reports
        });
    }
    Ok(())
}
