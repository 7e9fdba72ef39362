//! Agents on links.

use crate::play::*;

fn bridged(change: impl FnOnce(&mut Link)) -> (Play, LinkId) {
    let (mut world, mut link) = (banks(), Link::new([13.0, 0.0, 8.0], [19.0, 0.0, 8.0]));
    (link.capacity, link.seconds) = (Some(1), Some(1.0));
    let link = world.add_link(with(link, change)).unwrap();
    (Play::new(world), link)
}

fn crossing(play: &Play) -> Option<CrossingId> {
    play.events.iter().find_map(|event| match event.kind {
        EventKind::CrossingStarted { crossing, .. } => Some(crossing),
        _ => None,
    })
}

#[test]
fn a_link_for_one_serves_both_sides_in_turn() {
    let (mut play, _) = bridged(|_| {});
    for k in 0..6 {
        let z = 3.0 + 2.0 * k as f32;
        play.go(v(8.0, 0.0, z), v(30.0, 0.0, z));
        play.go(v(24.0, 0.0, z), v(2.0, 0.0, z));
    }
    play.until(45.0, |play| {
        assert!(play.crowd.agents().filter(|agent| agent.link().is_some()).count() <= 1);
        play.endings().count() == 12
    });
    assert!(play.endings().all(|ending| ending.1 == MoveResult::Success));
    let started = play.events.iter().filter(|event| event.kind.name() == "crossing_started");
    let eastward = started.take(6).filter(|event| event.agent.index() % 2 == 0).count();
    assert!((2..=4).contains(&eastward), "{eastward} of the first 6");
}

#[test]
fn no_edit_at_any_phase_of_a_crossing_leaks() -> Outcome {
    for (edit, tick) in (0..7).flat_map(|edit| [5, 30, 44, 50, 65, 74, 80].map(|tick| (edit, tick))) {
        let (mut play, link) = bridged(|_| {});
        let request = play.go(v(8.0, 0.0, 8.0), v(28.0, 0.0, 8.0));
        (0..tick).for_each(|_| play.step());
        let (id, world) = (request.agent(), play.crowd.world_mut());
        let (old, far) =
            (world.link(link)?.clone(), world.tile(world.mesh().tile_at([19.0, 0.0, 8.0]).unwrap()).unwrap());
        match edit {
            0 => world.set_link_enabled(link, false)?,
            1 => _ = world.remove_link(link)?,
            2 => world.set_link(link, with(old.clone(), |link| link.to.z = 13.0))?,
            3 => world.unload_tile(far.coord()),
            4 => _ = play.crowd.start_move(id, Move::to([2.0, 0.0, 2.0]))?,
            5 => play.crowd.warp(id, [2.0, 0.0, 2.0])?,
            _ => play.crowd.despawn(id)?,
        }
        play.run(3.0);
        let world = play.crowd.world_mut();
        world.load_tile(far)?;
        world.set_link(link, old.clone()).or_else(|_| world.add_link(old).map(drop))?;
        play.finish(15.0);
        play.ending(request);
        let next = play.go(v(8.0, 0.0, 4.0), v(28.0, 0.0, 3.0));
        play.finish(9.0);
        assert_eq!(play.result(next), MoveResult::Success, "edit {edit} at tick {tick}");
        assert_eq!(play.count("crossing_started"), play.count("crossing_finished"));
        assert!(play.crowd.agents().all(|agent| agent.is_on_mesh()));
    }
    Ok(())
}

#[test]
fn the_game_completes_a_manual_crossing_once_and_on_the_far_side() -> Outcome {
    let (mut play, _) = bridged(|link| link.manual = true);
    play.go(v(8.0, 0.0, 8.0), v(28.0, 0.0, 8.0));
    play.run(5.0);
    let crossing = crossing(&play).unwrap();
    assert!(play.crowd.complete_crossing(crossing, [10.0, 0.0, 8.0]).is_err());
    assert!(play.crowd.complete_crossing(crossing, [20.0, 9.0, 8.0]).is_err());
    play.crowd.complete_crossing(crossing, [20.0, 0.0, 9.0])?;
    assert_eq!(play.crowd.complete_crossing(crossing, [20.0, 0.0, 9.0]), Err(Error::StaleId));
    assert_eq!(play.crowd.cancel_crossing(crossing), Err(Error::StaleId));
    play.succeed(4.0);
    Ok(())
}

#[test]
fn a_cancelled_crossing_blocks_the_move_and_brings_the_agent_back() -> Outcome {
    let (mut play, _) = bridged(|link| link.manual = true);
    let request = play.go(v(8.0, 0.0, 8.0), v(28.0, 0.0, 8.0));
    play.run(3.0);
    play.crowd.report_position(request.agent(), [16.0, 1.0, 8.0])?;
    play.crowd.cancel_crossing(crossing(&play).unwrap())?;
    play.run(2.0);
    assert_eq!(play.ending(request), (MoveResult::Blocked, Cause::CrossingCancelled));
    assert!(play.view(request.agent()).is_on_mesh() && play.at(request.agent()).x <= 13.5);
    Ok(())
}
