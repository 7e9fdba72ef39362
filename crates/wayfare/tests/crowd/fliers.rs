//! Tests agents that fly in open space.

use wayfare_testkit::prelude::*;

/// A cube of 48 m with a floor, and a wall across it that has a square hole, if that has a size.
fn hall(hole: Option<f32>) -> World {
    let parts = hole.into_iter().flat_map(|hole| {
        let (low, high) = (24.0 - hole / 2.0, 24.0 + hole / 2.0);
        [[-2.0, 0.0, low, 50.0], [high, 0.0, 50.0, 50.0], [low, 0.0, high, low], [low, high, high, 50.0]]
    });
    let walls = parts.map(|[x0, y0, x1, y1]| block([x0, y0, 24.0], [x1, y1, 24.5]));
    let level = level_of(&walls.chain([slab(48.0, 48.0)]).collect::<Vec<_>>());
    with(bake_world(&level), |world| {
        world.set_volume(Volume::bake(&level, &VolumeSettings::new([24.0; 3], [48.0; 3])).unwrap()).unwrap()
    })
}

#[test]
fn an_exactly_head_on_pair_passes_along_any_axis() {
    for axis in Vec3::AXES {
        let mut sim = CrowdSim::new(hall(None));
        [-10.0, 10.0]
            .into_iter()
            .for_each(|side| _ = sim.spawn_with_move(flier(24.0 + axis * side), Move::to(24.0 - axis * side)));
        sim.assert_all_succeed(7.0);
        sim.run(0.5);
        sim.assert_still();
    }
}

#[test]
fn flocks_pass_each_other_through_a_hole() {
    for (hole, rate) in [(2.0, 30.0), (3.0, 10.0), (3.0, 120.0)] {
        let mut sim = CrowdSim::new(hall(Some(hole))).at_rate(rate);
        for k in 0..32 {
            let at = vec3(21.0 + 2.0 * (k % 4) as f32, 21.0 + 2.0 * (k / 4 % 4) as f32, [12.0, 36.0][k / 16]);
            sim.spawn_with_move(flier(at), Move::to(at.with_z([44.0, 4.0][k / 16])));
        }
        sim.assert_all_succeed(50.0);
    }
}

#[test]
fn a_flier_keeps_within_its_speed_acceleration_and_turn_rate() {
    let mut sim = CrowdSim::new(hall(Some(3.0)));
    let agent = flier([6.0, 10.0, 20.0]).speed(8.0).acceleration(5.0).turn_rate(60.0);
    let (id, mut last) = (sim.spawn_with_move(agent, Move::to([6.0, 10.0, 28.0])).agent(), Vec3::ZERO);
    sim.run_until(25.0, |sim| {
        let velocity = sim.agent(id).velocity();
        assert!(velocity.length() <= 8.001 && velocity.length() - last.length() <= 5.01 * sim.dt);
        assert!(velocity.distance(last) <= 15.01 * sim.dt, "{last} to {velocity}");
        assert!(
            last.length() < 0.6
                || velocity.length() < 0.1
                || velocity.angle_between(last).to_degrees() <= 61.0 * sim.dt
        );
        last = velocity;
        sim.finished_moves().count() == 1
    });
    sim.assert_all_succeed(0.1);
}

#[test]
fn moves_end_as_they_do_on_the_ground() {
    let mut sim = CrowdSim::new(hall(Some(0.5)));
    let moves = [
        (Move::to([10.0, 10.0, 40.0]), MoveResult::Partial),
        (Move::to([10.0, 10.0, 40.0]).allow_partial(false), MoveResult::Unreachable),
        (Move::to([10.0, 90.0, 10.0]), MoveResult::Invalid),
        (Move::to([40.0, 40.0, 10.0]).timeout(1.0), MoveResult::TimedOut),
        (Move::to([20.0, 20.0, 40.0]).straight(true), MoveResult::Partial),
        (Move::to_nearest([[46.0, 46.0, 2.0], [14.0, 20.0, 4.0]]), MoveResult::Success),
        (Move::follow(sim.spawn(Agent::at([30.0, 0.0, 10.0]))).accept_within(1.0), MoveResult::Success),
    ];
    let requests: Vec<_> = (1..)
        .zip(&moves)
        .map(|(k, own)| sim.spawn_with_move(flier([2.0 * k as f32, 9.0, 4.0]), own.0.clone()))
        .collect();
    sim.run_until_idle(20.0);
    assert_eq!(requests.into_iter().map(|request| sim.result(request)).collect::<Vec<_>>(), moves.map(|own| own.1));
    assert!(sim.crowd.spawn(flier([9.0; 3]).radius(0.6)).unwrap_err().to_string().contains("baked for fliers"));
    assert!(
        CrowdSim::new(flat_world(8.0, 8.0))
            .crowd
            .spawn(flier([4.0; 3]))
            .unwrap_err()
            .to_string()
            .contains("has a volume")
    );
}

#[test]
fn only_a_flier_whose_path_is_cut_replans_and_one_that_is_covered_gets_out() -> TestResult {
    let mut sim = CrowdSim::new(hall(None));
    (1..5).for_each(|k| {
        _ = sim.spawn_with_move(flier([2.0, 9.0 * k as f32, 24.0]), Move::to([46.0, 9.0 * k as f32, 24.0]))
    });
    let idle = sim.spawn(flier([24.0, 19.5, 25.5]));
    sim.run(1.0);
    sim.crowd.world_mut().add_obstacle(Obstacle::new(Shape::cuboid([5.0; 3]), [24.0, 18.0, 24.0]))?;
    sim.step();
    assert_eq!((sim.crowd.stats().searches, sim.agent(idle).state()), (1, AgentState::SteppingOut));
    sim.assert_all_succeed(14.0);
    assert!(sim.agent(idle).is_on_mesh());
    Ok(())
}

#[test]
fn a_flier_steers_round_a_drifting_rock() -> TestResult {
    let mut sim = CrowdSim::new(hall(None));
    let rock = with(Obstacle::new(Shape::capsule(2.0, 4.0), [40.0, 24.0, 24.0]), |rock| rock.carves = false);
    let (rock, id) = (
        sim.crowd.world_mut().add_obstacle(rock)?,
        sim.spawn_with_move(flier([4.0, 24.0, 24.0]), Move::to([44.0, 24.0, 24.0])).agent(),
    );
    for tick in 0..420 {
        let at = vec3(40.0 - 2.0 * tick as f32 * sim.dt, 24.0, 24.0);
        sim.crowd.world_mut().move_obstacle(rock, at, Quat::IDENTITY)?;
        sim.step();
        assert!(sim.position(id).distance(at) > 2.45);
    }
    sim.assert_all_succeed(0.1);
    Ok(())
}

#[test]
fn a_formation_flies_through_a_hole_and_forms_again() -> TestResult {
    let mut sim = CrowdSim::new(hall(Some(2.0)));
    let leader = sim.spawn_with_move(flier([24.0, 24.0, 10.0]).speed(2.5), Move::to([24.0, 24.0, 44.0])).agent();
    let formation = sim.crowd.add_formation(leader, Formation::line())?;
    let members = [20.0, 22.0, 26.0, 28.0]
        .map(|x| sim.spawn_with_move(flier([x, 20.0, 6.0]), Move::in_formation(formation)).agent());
    sim.run(24.0);
    let mut offsets = members.map(|id| (sim.position(id) - sim.position(leader)).round().to_array());
    offsets.sort_by(|a, b| a[0].total_cmp(&b[0]));
    assert_eq!(offsets, [-4.0, -2.0, 2.0, 4.0].map(|x| [x, 0.0, 0.0]));
    Ok(())
}

#[test]
fn an_agent_takes_off_and_lands() -> TestResult {
    let mut sim = CrowdSim::new(hall(None));
    let id = sim.spawn(Agent::at([4.0, 0.0, 4.0]));
    for (fly, goal) in [(true, vec3(9.0, 9.0, 9.0)), (true, vec3(9.0, 1.0, 20.0)), (false, vec3(4.0, 0.0, 20.0))] {
        sim.crowd.set_agent(id, Agent::at(Vec3::ZERO).fly(fly))?;
        sim.crowd.start_move(id, Move::to(goal))?;
        sim.assert_all_succeed(6.0);
    }
    assert_eq!(sim.position(id).y, 0.0);
    Ok(())
}
