//! Tests agents that cross links.

use wayfare_testkit::prelude::*;

fn bridged(change: impl FnOnce(&mut Link)) -> (CrowdSim, LinkId) {
    let (mut world, mut link) = (world_with_gap(), Link::new([13.0, 0.0, 8.0], [19.0, 0.0, 8.0]));
    (link.capacity, link.seconds) = (Some(1), Some(1.0));
    let link = world.add_link(with(link, change)).unwrap();
    (CrowdSim::new(world), link)
}

fn crossing(sim: &CrowdSim) -> Option<CrossingId> {
    sim.events.iter().find_map(|event| match event.kind {
        EventKind::CrossingStarted { crossing, .. } => Some(crossing),
        _ => None,
    })
}

#[test]
fn a_link_for_one_serves_both_sides_in_turn() {
    let (mut sim, _) = bridged(|_| {});
    for k in 0..6 {
        let z = 3.0 + 2.0 * k as f32;
        sim.spawn_walker(vec3(8.0, 0.0, z), vec3(30.0, 0.0, z));
        sim.spawn_walker(vec3(24.0, 0.0, z), vec3(2.0, 0.0, z));
    }
    sim.run_until(45.0, |sim| {
        assert!(sim.crowd.agents().filter(|agent| agent.link().is_some()).count() <= 1);
        sim.finished_moves().count() == 12
    });
    assert_eq!(sim.count_successes(), 12);
    let started = sim.events.iter().filter(|event| event.kind.name() == "crossing_started");
    let eastward = started.take(6).filter(|event| event.agent.index() % 2 == 0).count();
    assert!((2..=4).contains(&eastward), "{eastward} of the first 6");
}

#[test]
fn no_edit_at_any_phase_of_a_crossing_leaks() -> TestResult {
    for (edit, tick) in (0..7).flat_map(|edit| [5, 30, 44, 50, 65, 74, 80].map(|tick| (edit, tick))) {
        let (mut sim, link) = bridged(|_| {});
        let request = sim.spawn_walker(vec3(8.0, 0.0, 8.0), vec3(28.0, 0.0, 8.0));
        (0..tick).for_each(|_| sim.step());
        let (id, world) = (request.agent(), sim.crowd.world_mut());
        let (old, far) =
            (world.link(link)?.clone(), world.tile(world.mesh().tile_at([19.0, 0.0, 8.0]).unwrap()).unwrap());
        match edit {
            0 => world.set_link_enabled(link, false)?,
            1 => _ = world.remove_link(link)?,
            2 => world.set_link(link, with(old.clone(), |link| link.to.z = 13.0))?,
            3 => world.unload_tile(far.coord()),
            4 => _ = sim.crowd.start_move(id, Move::to([2.0, 0.0, 2.0]))?,
            5 => sim.crowd.warp(id, [2.0, 0.0, 2.0])?,
            _ => sim.crowd.despawn(id)?,
        }
        sim.run(3.0);
        let world = sim.crowd.world_mut();
        world.load_tile(far)?;
        world.set_link(link, old.clone()).or_else(|_| world.add_link(old).map(drop))?;
        sim.run_until_idle(15.0);
        sim.outcome(request);
        let next = sim.spawn_walker(vec3(8.0, 0.0, 4.0), vec3(28.0, 0.0, 3.0));
        sim.run_until_idle(9.0);
        assert_eq!(sim.result(next), MoveResult::Success, "edit {edit} at tick {tick}");
        assert_eq!(sim.count_events("crossing_started"), sim.count_events("crossing_finished"));
        assert!(sim.crowd.agents().all(|agent| agent.is_on_mesh()));
    }
    Ok(())
}

#[test]
fn the_game_completes_a_manual_crossing_once_and_on_the_far_side() -> TestResult {
    let (mut sim, _) = bridged(|link| link.manual = true);
    sim.spawn_walker(vec3(8.0, 0.0, 8.0), vec3(28.0, 0.0, 8.0));
    sim.run(5.0);
    let crossing = crossing(&sim).unwrap();
    assert!(sim.crowd.complete_crossing(crossing, [10.0, 0.0, 8.0]).is_err());
    assert!(sim.crowd.complete_crossing(crossing, [20.0, 9.0, 8.0]).is_err());
    sim.crowd.complete_crossing(crossing, [20.0, 0.0, 9.0])?;
    assert_eq!(sim.crowd.complete_crossing(crossing, [20.0, 0.0, 9.0]), Err(Error::StaleId));
    assert_eq!(sim.crowd.cancel_crossing(crossing), Err(Error::StaleId));
    sim.assert_all_succeed(4.0);
    Ok(())
}

#[test]
fn a_cancelled_crossing_blocks_the_move_and_brings_the_agent_back() -> TestResult {
    let (mut sim, _) = bridged(|link| link.manual = true);
    let request = sim.spawn_walker(vec3(8.0, 0.0, 8.0), vec3(28.0, 0.0, 8.0));
    sim.run(3.0);
    sim.crowd.report_position(request.agent(), [16.0, 1.0, 8.0])?;
    sim.crowd.cancel_crossing(crossing(&sim).unwrap())?;
    sim.run(2.0);
    assert_eq!(sim.outcome(request), (MoveResult::Blocked, Cause::CrossingCancelled));
    assert!(sim.agent(request.agent()).is_on_mesh() && sim.position(request.agent()).x <= 13.5);
    Ok(())
}

/// A floor with a block 4 m high on it, and a lift up the block. The lift starts in a cabin that has one open side.
fn world_with_lift(cabin_width: f32, capacity: Option<u32>) -> World {
    let (mut parts, half) = (vec![slab(24.0, 24.0), block([14.0, 0.0, 4.0], [24.0, 4.0, 20.0])], cabin_width / 2.0);
    parts.extend([12.0 + half, 11.9 - half].map(|z| block([12.0, 0.0, z], [14.0, 3.0, z + 0.1])));
    let (mut world, mut lift) = (bake_world(&level_of(&parts)), Link::new([13.0, 0.0, 12.0], [14.6, 4.0, 12.0]));
    (lift.capacity, lift.seconds) = (capacity, Some(3.0));
    world.add_link(lift).unwrap();
    world
}

#[test]
fn those_who_wait_for_a_lift_let_the_others_out_and_nobody_is_flung() {
    for_each_seed(24, |random| {
        let (width, capacity) = (random.pick(&[1.4, 2.2, 3.0, 12.0]), random.pick(&[Some(1), Some(4), None]));
        let mut sim = CrowdSim::new(world_with_lift(width, capacity));
        for k in 0..2 + random.below(6) {
            let z = 6.0 + 1.6 * k as f32 + random.signed(0.2);
            sim.spawn_walker(vec3(6.0, 0.0, z), vec3(22.0, 4.0, z));
            sim.spawn_walker(vec3(19.0, 4.0, z), vec3(2.0, 0.0, z));
        }
        let count = sim.crowd.agents().count();
        sim.run_until(20.0 + 7.0 * count as f32, |sim| {
            assert!(sim.crowd.agents().all(|agent| xz(agent.velocity()).length() <= 1.1 * agent.settings().speed));
            sim.finished_moves().count() == count
        });
        assert_eq!(sim.count_successes(), count);
    });
}
