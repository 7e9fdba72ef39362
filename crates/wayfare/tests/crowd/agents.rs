//! Tests spawning, pooling and facing, and agents that the game or a player moves.

use wayfare_testkit::prelude::*;

#[test]
fn a_spawn_too_far_from_the_mesh_says_how_far() {
    let error = CrowdSim::new(flat_world(16.0, 16.0)).crowd.spawn(Agent::at([8.0, 5.0, 8.0])).unwrap_err();
    assert!(matches!(error, Error::TooFar { distance, .. } if (distance - 5.0).abs() < 0.01), "{error}");
}

#[test]
fn an_agent_in_the_air_says_so_and_recovers() -> TestResult {
    let mut sim = CrowdSim::new(flat_world(16.0, 16.0));
    let first = sim.spawn_with_move(Agent::at([4.0, 5.0, 4.0]).allow_off_mesh(true), Move::to([12.0, 0.0, 12.0]));
    sim.step();
    assert_eq!((sim.agent(first.agent()).state(), sim.result(first)), (AgentState::OffMesh, MoveResult::Invalid));
    sim.crowd.report_position(first.agent(), [4.0, 0.1, 4.0])?;
    let second = sim.crowd.start_move(first.agent(), Move::to([12.0, 0.0, 12.0]))?;
    sim.run_until_idle(6.0);
    assert_eq!(sim.result(second), MoveResult::Success);
    Ok(())
}

#[test]
fn an_agent_spawned_before_its_tile_waits_for_it() -> TestResult {
    let mut world = flat_world(24.0, 8.0);
    let tile = world.tile(world.mesh().tile_at([4.0, 0.0, 4.0]).unwrap()).unwrap();
    world.unload_tile(tile.coord());
    world.publish()?;
    let mut sim = CrowdSim::new(world);
    let request = sim.spawn_walker(vec3(4.0, 0.0, 4.0), vec3(20.0, 0.0, 4.0));
    sim.run(10.0);
    assert_eq!((sim.agent(request.agent()).state(), sim.finished_moves().count()), (AgentState::Unloaded, 0));
    sim.crowd.world_mut().load_tile(tile)?;
    sim.assert_all_succeed(7.0);
    Ok(())
}

#[test]
fn a_slow_turner_does_not_orbit_a_goal_beside_it() {
    let mut sim = CrowdSim::new(flat_world(16.0, 16.0));
    sim.spawn_with_move(Agent::at([8.0, 0.0, 8.0]).turn_rate(120.0), Move::to([8.3, 0.0, 8.0]).accept_within(0.05));
    sim.assert_all_succeed(1.0);
    sim.run(0.3);
    sim.assert_still();
    assert_eq!(sim.finished_moves().count(), 1);
}

#[test]
fn facing_turns_no_faster_than_the_turn_rate() {
    let mut sim = CrowdSim::new(flat_world(16.0, 16.0));
    let id = sim.spawn_with_move(Agent::at([8.0, 0.0, 14.0]).turn_rate(90.0), Move::to([8.0, 0.0, 2.0])).agent();
    sim.run(1.0);
    assert!((sim.agent(id).facing().angle_between(Vec3::Z).to_degrees() - 90.0).abs() < 0.1);
}

#[test]
fn a_strafing_agent_faces_its_focus() {
    let (mut sim, focus) = (CrowdSim::new(flat_world(16.0, 16.0)), vec3(8.0, 0.0, 12.0));
    let id = sim
        .spawn_with_move(Agent::at([2.0, 0.0, 4.0]), Move::to([14.0, 0.0, 4.0]).facing(Facing::Point(focus)))
        .agent();
    sim.run(3.0);
    assert!(sim.agent(id).facing().angle_between(focus - sim.position(id)) < 0.01);
}

#[test]
fn a_position_fed_back_at_hip_height_stays_under_a_balcony() -> TestResult {
    let level = level_of(&[slab(24.0, 12.0), block([6.0, 2.3, 0.0], [18.0, 2.5, 12.0])]);
    let mut sim = CrowdSim::new(bake_world(&level));
    let id = sim.spawn_with_move(Agent::at([2.0, 0.0, 6.0]).driver(Driver::Game), Move::to([22.0, 0.0, 6.0])).agent();
    for _ in 0..240 {
        let next = sim.position(id) + sim.agent(id).desired_velocity() * sim.dt;
        sim.crowd.report_position(id, next.with_y(1.4))?;
        sim.step();
        assert_eq!(sim.position(id).y, 0.0);
    }
    sim.assert_all_succeed(0.1);
    Ok(())
}

#[test]
fn an_agent_that_the_game_never_moves_ends_blocked_with_that_cause() {
    let mut sim = CrowdSim::new(flat_world(16.0, 16.0));
    let request = sim.spawn_with_move(Agent::at([2.0, 0.0, 2.0]).driver(Driver::Game), Move::to([14.0, 0.0, 14.0]));
    sim.run_until_idle(12.0);
    assert_eq!((sim.outcome(request), sim.count_events("stuck")), ((MoveResult::Blocked, Cause::NotMoved), 4));
}

#[test]
fn a_stuck_agent_teleports_only_if_its_move_allows() {
    let (mut sim, goal) = (CrowdSim::new(flat_world(16.0, 16.0)), vec3(14.0, 0.0, 14.0));
    let policy = with(StuckPolicy::default(), |policy| policy.teleport = true);
    let request = sim.spawn_with_move(Agent::at([2.0, 0.0, 2.0]).driver(Driver::Game), Move::to(goal).stuck(policy));
    sim.assert_all_succeed(12.0);
    assert_eq!((sim.position(request.agent()), sim.count_events("teleported")), (goal, 1));
}

#[test]
fn a_stopped_agent_stands_and_is_walked_round() -> TestResult {
    let mut sim = CrowdSim::new(flat_world(16.0, 16.0));
    let stopped = sim.spawn_walker(vec3(8.0, 0.0, 8.0), vec3(8.0, 0.0, 14.0));
    sim.crowd.stop(stopped.agent())?;
    let mover = sim.spawn_walker(vec3(2.0, 0.0, 8.0), vec3(14.0, 0.0, 8.0));
    sim.run(6.0);
    assert_eq!((sim.position(stopped.agent()), sim.result(mover)), (vec3(8.0, 0.0, 8.0), MoveResult::Success));
    sim.crowd.resume(stopped.agent())?;
    sim.assert_all_succeed(3.0);
    Ok(())
}

#[test]
fn a_player_is_avoided_and_never_pushed() {
    let mut sim = CrowdSim::new(flat_world(16.0, 16.0));
    let player = sim.spawn(Agent::at([8.0, 0.0, 8.0]).driver(Driver::Player));
    sim.spawn_walker(vec3(2.0, 0.0, 8.0), vec3(14.0, 0.0, 8.0));
    sim.assert_all_succeed(5.0);
    assert_eq!(sim.position(player), vec3(8.0, 0.0, 8.0));
}

#[test]
fn a_pooled_agent_comes_back_idle_and_a_despawned_id_is_stale() -> TestResult {
    let mut sim = CrowdSim::new(flat_world(16.0, 16.0));
    let request = sim.spawn_walker(vec3(2.0, 0.0, 2.0), vec3(14.0, 0.0, 14.0));
    let id = request.agent();
    sim.run(1.0);
    sim.crowd.disable(id)?;
    sim.crowd.warp(id, [14.0, 0.0, 2.0])?;
    sim.crowd.enable(id)?;
    sim.assert_still();
    assert_eq!(
        (sim.outcome(request), sim.position(id)),
        ((MoveResult::Aborted, Cause::AgentDisabled), vec3(14.0, 0.0, 2.0))
    );
    sim.crowd.despawn(id)?;
    let next = sim.spawn(Agent::at([2.0, 0.0, 2.0]));
    assert_eq!((next.index(), sim.crowd.stop(id)), (id.index(), Err(Error::StaleId)));
    Ok(())
}

#[test]
fn values_out_of_range_are_refused_by_name() {
    let mut sim = CrowdSim::new(flat_world(16.0, 16.0));
    let (agent, id) = (Agent::at([2.0, 0.0, 2.0]), sim.spawn(Agent::at([2.0, 0.0, 2.0])));
    for bad in [f32::NAN, f32::INFINITY, -1.0, 1e30] {
        let errors = [
            ("speed", sim.crowd.spawn(agent.clone().speed(bad)).err()),
            ("radius", sim.crowd.spawn(agent.clone().radius(bad)).err()),
            ("acceleration", sim.crowd.spawn(agent.clone().acceleration(bad)).err()),
            ("accept", sim.crowd.start_move(id, Move::to(Vec3::ONE).accept_within(bad)).err()),
            ("timeout", sim.crowd.start_move(id, Move::to(Vec3::ONE).timeout(bad)).err()),
            ("dt", sim.crowd.step(bad).err()),
        ];
        for (name, error) in errors {
            assert!(error.is_some_and(|error| error.to_string().starts_with(name)), "{name} = {bad}");
        }
    }
}
