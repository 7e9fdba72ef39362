//! Patrols that meet trouble, and moves that are set aside for others.

use crate::play::*;

fn patrol(points: &[[f32; 2]], wait: f32) -> Patrol {
    points.iter().fold(Patrol::looping(), |patrol, &[x, z]| patrol.through([x, 0.0, z], wait))
}

fn passed(play: &Play) -> Vec<(usize, bool)> {
    let passed = play.events.iter().filter_map(|event| match event.kind {
        EventKind::WaypointPassed { waypoint, reached, .. } => Some((waypoint, reached)),
        _ => None,
    });
    passed.collect()
}

#[test]
fn one_bad_waypoint_does_not_end_a_patrol() -> Outcome {
    // One is off the mesh, one is behind a wall, and one is behind a door that somebody fills.
    for (bad, doors) in [([90.0, 4.0], &[][..]), ([12.0, 20.0], &[]), ([12.0, 20.0], &[(12.0, 1.4)])] {
        for allow_partial in [false, true] {
            let mut play = Play::new(bake(&walled(24.0, doors)));
            let plug = play.spawn(Agent::at([12.0, 0.0, 11.9]));
            play.crowd.stop(plug)?;
            let request = Move::patrol(patrol(&[[4.0, 4.0], bad, [20.0, 4.0]], 0.0)).allow_partial(allow_partial);
            play.send(Agent::at([4.0, 0.0, 6.0]), request);
            play.until(70.0, |play| passed(play).len() >= 6);
            assert_eq!(passed(&play)[..6], [(0, true), (1, false), (2, true)].repeat(2));
            assert_eq!(play.count("move_finished"), 0);
        }
    }
    Ok(())
}

#[test]
fn a_patrol_with_no_waypoint_on_the_mesh_is_invalid() {
    let mut play = Play::new(yard(16.0, 16.0));
    let request = play.send(Agent::at([4.0, 0.0, 6.0]), Move::patrol(patrol(&[[50.0, 4.0], [60.0, 4.0]], 0.0)));
    play.step();
    assert_eq!(play.result(request), MoveResult::Invalid);
}

#[test]
fn a_patrol_that_is_cut_off_waits_quietly_until_a_way_opens() -> Outcome {
    for (wait, allow_partial) in [(0.0, true), (0.0, false), (0.5, true)] {
        let mut world = bake(&walled(24.0, &[(12.0, 2.0)]));
        let door = Door::new(Shape::cuboid([2.0, 3.0, 0.2]), [12.0, 1.5, 12.0]);
        let door = world.add_door(with(door, |door| door.open = false))?;
        let mut play = Play::new(world);
        let request =
            Move::patrol(patrol(&[[6.0, 20.0], [18.0, 20.0], [12.0, 16.0]], wait)).allow_partial(allow_partial);
        let guard = play.send(Agent::at([12.0, 0.0, 4.0]), request).agent();
        play.run(12.0);
        (0..12).for_each(|_| play.assert_still());
        assert_eq!((play.events.len(), play.view(guard).wait()), (3, Some(Wait::NoWay)));
        assert!(
            matches!(play.events[0].kind, EventKind::WaypointPassed { blocker: Some(Blocker::Door(id)), .. } if id == door)
        );
        play.crowd.world_mut().set_door_open(door, true)?;
        play.until(6.0, |play| passed(play).last().is_some_and(|last| last.1));
    }
    Ok(())
}

#[test]
fn a_patrol_that_never_has_to_move_does_not_spin() {
    let mut play = Play::new(yard(16.0, 16.0));
    play.send(Agent::at([4.0, 0.0, 4.0]), Move::patrol(patrol(&[[4.0, 4.1], [4.1, 4.0]], 0.0)));
    play.run(20.0);
    assert_eq!(play.events.len(), 2);
}

#[test]
fn guards_share_a_patrol() {
    let mut play = Play::new(yard(24.0, 24.0));
    for at in ranks(&mut Random::new(1), 6, 3, v(12.0, 0.0, 12.0), -Vec3::Z) {
        play.send(Agent::at(at), Move::patrol(patrol(&[[4.0, 4.0], [20.0, 4.0], [12.0, 20.0]], 3.0)));
    }
    play.run(60.0);
    assert!(passed(&play).len() >= 6 * 7 && passed(&play).iter().all(|passed| passed.1), "{:?}", passed(&play));
    assert_eq!(play.events.len(), passed(&play).len());
}

#[test]
fn an_interrupted_patrol_goes_on_from_its_next_or_its_nearest_waypoint() -> Outcome {
    // The last waypoint is the nearest to the noise in a straight line, but is behind the wall.
    let points = [[4.0, 4.0], [12.0, 2.0], [20.0, 4.0], [20.0, 13.5]];
    for (is_nearest, wanted) in [(false, 1), (true, 2)] {
        let mut play = Play::new(bake(&walled(24.0, &[(3.0, 2.0)])));
        let request = Move::patrol(patrol(&points, 1.0).resume_at_nearest(is_nearest)).timeout(12.0);
        let round = play.send(Agent::at([4.0, 0.0, 4.0]), request);
        play.run(0.5);
        let chase = play.crowd.interrupt(round.agent(), Move::to([10.0, 0.0, 10.0]))?;
        play.run(1.0);
        let search = play.crowd.interrupt(round.agent(), Move::to([20.0, 0.0, 10.5]))?;
        assert_eq!(play.view(round.agent()).interrupted(), Some(round));
        let back = play.until(9.0, |play| play.view(round.agent()).request() == Some(round));
        assert_eq!((play.ending(chase).1, play.result(search)), (Cause::Replaced(search), MoveResult::Success));
        play.until(9.0, |play| passed(play).len() == 2);
        assert_eq!(passed(&play), [(0, true), (wanted, true)]);
        let end = play.finish(12.0);
        assert!((end - back - 11.5).abs() < 0.1 && play.result(round) == MoveResult::TimedOut);
    }
    Ok(())
}

#[test]
fn a_move_that_is_set_aside_still_ends_exactly_once() -> Outcome {
    let ends: [fn(&mut Crowd, RequestId) -> Outcome; 5] = [
        |crowd, old| crowd.abort_move(old, AbortReason::Damage),
        |crowd, old| crowd.start_move(old.agent(), Move::to([2.0, 0.0, 9.0])).map(drop),
        |crowd, old| crowd.despawn(old.agent()),
        |crowd, old| crowd.reset_path(old.agent()),
        |crowd, old| crowd.steer(old.agent(), Vec3::X),
    ];
    for end in ends {
        let mut play = Play::with(yard(16.0, 16.0), |settings| settings.max_active_moves = Some(1));
        let old = play.go(v(2.0, 0.0, 2.0), v(14.0, 0.0, 2.0));
        let new = play.crowd.interrupt(old.agent(), Move::to([2.0, 0.0, 14.0]))?;
        let other = play.go(v(14.0, 0.0, 14.0), v(10.0, 0.0, 10.0));
        play.run(1.0);
        end(&mut play.crowd, old)?;
        play.finish(9.0);
        assert_eq!((play.result(old), play.result(other)), (MoveResult::Aborted, MoveResult::Success));
        play.ending(new);
    }
    Ok(())
}
