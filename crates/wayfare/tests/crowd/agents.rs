//! Putting agents in play, and who moves them.

use crate::play::*;

#[test]
fn a_spawn_too_far_from_the_mesh_says_how_far() {
    let error = Play::new(yard(16.0, 16.0)).crowd.spawn(Agent::at([8.0, 5.0, 8.0])).unwrap_err();
    assert!(matches!(error, Error::TooFar { distance, .. } if (distance - 5.0).abs() < 0.01), "{error}");
}

#[test]
fn an_agent_in_the_air_says_so_and_recovers() -> Outcome {
    let mut play = Play::new(yard(16.0, 16.0));
    let first = play.send(Agent::at([4.0, 5.0, 4.0]).allow_off_mesh(true), Move::to([12.0, 0.0, 12.0]));
    play.step();
    assert_eq!((play.view(first.agent()).state(), play.result(first)), (AgentState::OffMesh, MoveResult::Invalid));
    play.crowd.report_position(first.agent(), [4.0, 0.1, 4.0])?;
    let second = play.crowd.start_move(first.agent(), Move::to([12.0, 0.0, 12.0]))?;
    play.finish(6.0);
    assert_eq!(play.result(second), MoveResult::Success);
    Ok(())
}

#[test]
fn an_agent_spawned_before_its_tile_waits_for_it() -> Outcome {
    let mut world = yard(24.0, 8.0);
    let tile = world.tile(world.mesh().tile_at([4.0, 0.0, 4.0]).unwrap()).unwrap();
    world.unload_tile(tile.coord());
    world.publish()?;
    let mut play = Play::new(world);
    let request = play.go(v(4.0, 0.0, 4.0), v(20.0, 0.0, 4.0));
    play.run(10.0);
    assert_eq!((play.view(request.agent()).state(), play.endings().count()), (AgentState::Unloaded, 0));
    play.crowd.world_mut().load_tile(tile)?;
    play.succeed(7.0);
    Ok(())
}

#[test]
fn a_slow_turner_does_not_orbit_a_goal_beside_it() {
    let mut play = Play::new(yard(16.0, 16.0));
    play.send(Agent::at([8.0, 0.0, 8.0]).turn_rate(120.0), Move::to([8.3, 0.0, 8.0]).accept_within(0.05));
    play.succeed(1.0);
    play.run(0.3);
    play.assert_still();
    assert_eq!(play.endings().count(), 1);
}

#[test]
fn facing_turns_no_faster_than_the_turn_rate() {
    let mut play = Play::new(yard(16.0, 16.0));
    let id = play.send(Agent::at([8.0, 0.0, 14.0]).turn_rate(90.0), Move::to([8.0, 0.0, 2.0])).agent();
    play.run(1.0);
    assert!((play.view(id).facing().angle_between(Vec3::Z).to_degrees() - 90.0).abs() < 0.1);
}

#[test]
fn a_strafing_agent_faces_its_focus() {
    let (mut play, focus) = (Play::new(yard(16.0, 16.0)), v(8.0, 0.0, 12.0));
    let id = play.send(Agent::at([2.0, 0.0, 4.0]), Move::to([14.0, 0.0, 4.0]).facing(Facing::Point(focus))).agent();
    play.run(3.0);
    assert!(play.view(id).facing().angle_between(focus - play.at(id)) < 0.01);
}

#[test]
fn a_position_fed_back_at_hip_height_stays_under_a_balcony() -> Outcome {
    let level = level_of(&[slab(24.0, 12.0), block([6.0, 2.3, 0.0], [18.0, 2.5, 12.0])]);
    let mut play = Play::new(bake(&level));
    let id = play.send(Agent::at([2.0, 0.0, 6.0]).driver(Driver::Game), Move::to([22.0, 0.0, 6.0])).agent();
    for _ in 0..240 {
        let next = play.at(id) + play.view(id).desired_velocity() * play.dt;
        play.crowd.report_position(id, next.with_y(1.4))?;
        play.step();
        assert_eq!(play.at(id).y, 0.0);
    }
    play.succeed(0.1);
    Ok(())
}

#[test]
fn an_agent_that_the_game_never_moves_ends_blocked_with_that_cause() {
    let mut play = Play::new(yard(16.0, 16.0));
    let request = play.send(Agent::at([2.0, 0.0, 2.0]).driver(Driver::Game), Move::to([14.0, 0.0, 14.0]));
    play.finish(12.0);
    assert_eq!((play.ending(request), play.count("stuck")), ((MoveResult::Blocked, Cause::NotMoved), 4));
}

#[test]
fn a_stuck_agent_teleports_only_if_its_move_allows() {
    let (mut play, goal) = (Play::new(yard(16.0, 16.0)), v(14.0, 0.0, 14.0));
    let policy = with(StuckPolicy::default(), |policy| policy.teleport = true);
    let request = play.send(Agent::at([2.0, 0.0, 2.0]).driver(Driver::Game), Move::to(goal).stuck(policy));
    play.succeed(12.0);
    assert_eq!((play.at(request.agent()), play.count("teleported")), (goal, 1));
}

#[test]
fn a_stopped_agent_stands_and_is_walked_round() -> Outcome {
    let mut play = Play::new(yard(16.0, 16.0));
    let stopped = play.go(v(8.0, 0.0, 8.0), v(8.0, 0.0, 14.0));
    play.crowd.stop(stopped.agent())?;
    let mover = play.go(v(2.0, 0.0, 8.0), v(14.0, 0.0, 8.0));
    play.run(6.0);
    assert_eq!((play.at(stopped.agent()), play.result(mover)), (v(8.0, 0.0, 8.0), MoveResult::Success));
    play.crowd.resume(stopped.agent())?;
    play.succeed(3.0);
    Ok(())
}

#[test]
fn a_player_is_avoided_and_never_pushed() {
    let mut play = Play::new(yard(16.0, 16.0));
    let player = play.spawn(Agent::at([8.0, 0.0, 8.0]).driver(Driver::Player));
    play.go(v(2.0, 0.0, 8.0), v(14.0, 0.0, 8.0));
    play.succeed(5.0);
    assert_eq!(play.at(player), v(8.0, 0.0, 8.0));
}

#[test]
fn a_pooled_agent_comes_back_idle_and_a_despawned_id_is_stale() -> Outcome {
    let mut play = Play::new(yard(16.0, 16.0));
    let request = play.go(v(2.0, 0.0, 2.0), v(14.0, 0.0, 14.0));
    let id = request.agent();
    play.run(1.0);
    play.crowd.disable(id)?;
    play.crowd.warp(id, [14.0, 0.0, 2.0])?;
    play.crowd.enable(id)?;
    play.assert_still();
    assert_eq!((play.ending(request), play.at(id)), ((MoveResult::Aborted, Cause::AgentDisabled), v(14.0, 0.0, 2.0)));
    play.crowd.despawn(id)?;
    let next = play.spawn(Agent::at([2.0, 0.0, 2.0]));
    assert_eq!((next.index(), play.crowd.stop(id)), (id.index(), Err(Error::StaleId)));
    Ok(())
}

#[test]
fn values_out_of_range_are_refused_by_name() {
    let mut play = Play::new(yard(16.0, 16.0));
    let (agent, id) = (Agent::at([2.0, 0.0, 2.0]), play.spawn(Agent::at([2.0, 0.0, 2.0])));
    for bad in [f32::NAN, f32::INFINITY, -1.0, 1e30] {
        let errors = [
            ("speed", play.crowd.spawn(agent.clone().speed(bad)).err()),
            ("radius", play.crowd.spawn(agent.clone().radius(bad)).err()),
            ("acceleration", play.crowd.spawn(agent.clone().acceleration(bad)).err()),
            ("accept", play.crowd.start_move(id, Move::to(Vec3::ONE).accept_within(bad)).err()),
            ("timeout", play.crowd.start_move(id, Move::to(Vec3::ONE).timeout(bad)).err()),
            ("dt", play.crowd.step(bad).err()),
        ];
        for (name, error) in errors {
            assert!(error.is_some_and(|error| error.to_string().starts_with(name)), "{name} = {bad}");
        }
    }
}
