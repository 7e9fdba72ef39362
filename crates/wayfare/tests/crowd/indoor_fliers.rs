//! Tests fliers in narrow ways, at doors, and among walkers and things that do not give way.

use wayfare_testkit::prelude::*;

/// A floor of 32 m, and a wall of this depth across the air above it, with a square tunnel whose middle is 6 m up.
fn tunnel(width: f32, depth: f32) -> World {
    let ([x0, x1], [y0, y1]) = ([16.0 - width / 2.0, 16.0 + width / 2.0], [6.0 - width / 2.0, 6.0 + width / 2.0]);
    let parts = [[-2.0, 0.0, x0, 20.0], [x1, 0.0, 34.0, 20.0], [x0, 0.0, x1, y0], [x0, y1, x1, 20.0]];
    let walls = parts.map(|[x0, y0, x1, y1]| block([x0, y0, 16.0 - depth / 2.0], [x1, y1, 16.0 + depth / 2.0]));
    with_air(&level_of(&[&walls[..], &[slab(32.0, 32.0)]].concat()))
}

fn with_air(level: &Level) -> World {
    let volume = Volume::bake(level, &VolumeSettings::new([16.0, 8.0, 16.0], [32.0, 16.0, 32.0])).unwrap();
    with(bake_world(level), |world| world.set_volume(volume).unwrap())
}

fn open_air() -> World {
    with_air(&level_of(&[slab(32.0, 32.0)]))
}

fn blockers(sim: &CrowdSim) -> Vec<Option<Blocker>> {
    let blocker =
        |event: &Event| if let EventKind::MoveFinished { blocker, .. } = event.kind { Some(blocker) } else { None };
    sim.events.iter().filter_map(blocker).collect()
}

fn shut_door() -> Door {
    with(Door::new(Shape::cuboid([3.0, 3.0, 0.2]), [16.0, 6.0, 16.0]), |door| (door.open, door.key) = (false, Some(1)))
}

#[test]
fn fliers_take_turns_in_a_tunnel_that_is_too_narrow_to_pass_in() {
    for rate in [10.0, 30.0] {
        let (mut sim, mut has_waited) = (CrowdSim::new(tunnel(1.4, 12.0)).at_rate(rate), false);
        for k in 0..12 {
            let at = vec3(13.0 + 3.0 * (k % 3) as f32, 4.0 + 4.0 * (k / 3 % 2) as f32, [3.0, 29.0][k / 6]);
            sim.spawn_with_move(flier(at), Move::to(at.with_z(32.0 - at.z) + Vec3::X * 8.0));
        }
        sim.run_until(10.0, |sim| {
            has_waited |= sim.crowd.agents().any(|agent| agent.wait() == Some(Wait::Lane));
            has_waited
        });
        sim.assert_all_succeed(40.0);
        assert_eq!(sim.count_events("stuck"), 0);
    }
}

#[test]
fn an_idle_flier_clears_a_tunnel_and_a_stopped_one_ends_the_move_in_good_time() -> TestResult {
    for is_stopped in [false, true] {
        let mut sim = CrowdSim::new(tunnel(1.4, 12.0));
        let (other, request) = (
            sim.spawn(flier([16.0, 6.0, 16.0])),
            sim.spawn_with_move(flier([14.0, 5.0, 3.0]), Move::to([16.0, 6.0, 29.0])),
        );
        if is_stopped {
            sim.crowd.stop(other)?;
        }
        sim.run_until_idle(30.0);
        let wanted =
            if is_stopped { (MoveResult::Blocked, Some(Blocker::Agent(other))) } else { (MoveResult::Success, None) };
        assert_eq!((sim.result(request), blockers(&sim)[0]), wanted);
    }
    Ok(())
}

#[test]
fn a_flier_goes_round_a_wall_of_stopped_ones() -> TestResult {
    for side in [1, 2, 7] {
        let mut sim = CrowdSim::new(open_air());
        for k in 0..side * side {
            let [x, y] = [k % side, k / side].map(|k| 1.05 * (k as f32 - (side - 1) as f32 / 2.0));
            let id = sim.spawn(flier([16.0 + x, 8.0 + y, 16.0 - 0.3 * (x.abs() + y.abs())]));
            sim.crowd.stop(id)?;
        }
        sim.spawn_with_move(flier([16.0, 8.0, 3.0]), Move::to([16.0, 8.0, 29.0]));
        sim.assert_all_succeed(16.0);
    }
    Ok(())
}

#[test]
fn a_flier_goes_round_a_slab_that_drifts() -> TestResult {
    let mut random = Random::for_test(1);
    for case in 0..8 {
        let (mut sim, drift) = (CrowdSim::new(open_air()), random.point([-0.4; 3], [0.4; 3]));
        let turn = if case < 3 { Quat::IDENTITY } else { Quat::from_scaled_axis(random.point([-0.6; 3], [0.6; 3])) };
        let slab = with(Obstacle::new(Shape::cuboid([12.0, 10.0, 0.4]), [16.0, 8.0, 16.0]), |slab| slab.carves = false);
        let (slab, id) = (
            sim.crowd.world_mut().add_obstacle(slab)?,
            sim.spawn_with_move(flier([16.0, 8.0, 3.0]), Move::to([16.0, 8.0, 29.0])).agent(),
        );
        while sim.agent(id).request().is_some() && sim.crowd.time() < 20.0 {
            let at = vec3(16.0, 8.0, 16.0) + drift * sim.crowd.time() as f32;
            sim.crowd.world_mut().move_obstacle(slab, at, turn)?;
            sim.step();
            let gap = ((turn.inverse() * (sim.position(id) - at)).abs() - vec3(6.0, 5.0, 0.2)).max(Vec3::ZERO).length();
            assert!(gap > 0.45, "case {case}: {gap} m");
        }
        sim.assert_all_succeed(0.1);
    }
    Ok(())
}

#[test]
fn fliers_that_an_obstacle_covers_come_out_apart() -> TestResult {
    let mut sim = CrowdSim::new(open_air());
    (0..8).for_each(|k| _ = sim.spawn(flier([17.5 + 1.1 * (k % 4) as f32, 8.0, 15.4 + 1.2 * (k / 4) as f32])));
    sim.crowd.world_mut().add_obstacle(Obstacle::new(Shape::cuboid([12.0, 30.0, 28.0]), [16.0, 8.0, 16.0]))?;
    for _ in 0..90 {
        sim.step();
        let all = Vec::from_iter(sim.crowd.agents().map(|agent| agent.position()));
        assert!((0..8).all(|k| all[..k].iter().all(|other| other.distance(all[k]) > 0.94)), "{all:?}");
    }
    assert!(sim.crowd.agents().all(|agent| agent.is_on_mesh()));
    Ok(())
}

#[test]
fn a_shut_door_is_found_out_once_and_named_and_forgotten_when_it_opens() -> TestResult {
    let expansions = |count: usize| {
        let mut world = tunnel(2.0, 1.0);
        let (door, mut sim, mut spent) = (world.add_door(shut_door())?, CrowdSim::new(world), 0);
        let request = Move::to([16.0, 6.0, 29.0]).allow_partial(false);
        let spot = |k: usize| vec3(2.0 + 3.0 * (k % 10) as f32, 2.0 + 1.4 * (k / 10) as f32, 4.0);
        let ids = Vec::from_iter((0..count).map(|k| sim.spawn_with_move(flier(spot(k)), request.clone()).agent()));
        sim.run_until(20.0, |sim| {
            spent += sim.crowd.stats().expansions;
            sim.finished_moves().count() == count
        });
        assert_eq!(blockers(&sim), vec![Some(Blocker::Door(door)); count]);
        sim.crowd.world_mut().set_door_open(door, true)?;
        sim.run(0.5);
        sim.events.clear();
        sim.crowd.start_move(ids[0], request)?;
        sim.assert_all_succeed(20.0);
        Ok::<_, Error>(spent)
    };
    let (one, hundred) = (expansions(1)?, expansions(100)?);
    assert!(hundred < 10 * one, "{one} and {hundred}");
    Ok(())
}

#[test]
fn a_flier_with_the_key_passes_a_door_or_waits_for_the_game_to_open_it() -> TestResult {
    for waits in [false, true] {
        let mut world = tunnel(2.0, 1.0);
        let (door, mut sim) = (world.add_door(shut_door())?, CrowdSim::new(world));
        let agent = flier([12.0, 5.0, 3.0]).filter(filter_with_key(1)).wait_at_doors(waits);
        let id = sim.spawn_with_move(agent, Move::to([16.0, 6.0, 29.0])).agent();
        sim.run(9.0);
        assert_eq!((sim.agent(id).wait() == Some(Wait::Door), sim.position(id).z < 15.5), (waits, waits));
        sim.crowd.world_mut().set_door_open(door, true)?;
        sim.assert_all_succeed(10.0);
        assert_eq!((sim.count_events("door_ahead"), sim.count_events("door_left")), (1, 1));
    }
    Ok(())
}

#[test]
fn walkers_and_low_fliers_keep_apart_and_high_ones_ignore_each_other() {
    for (height, is_idle) in [(0.6, false), (1.2, false), (2.2, false), (1.2, true), (4.0, false)] {
        let (mut sim, mut swerve) = (CrowdSim::new(open_air()), 0.0_f32);
        let walker = sim.spawn_walker(vec3(16.0, 0.0, 4.0), vec3(16.0, 0.0, 28.0)).agent();
        let drone = sim
            .spawn_with_move(flier([16.0, height, 22.0]), Move::to([16.0, height, if is_idle { 22.0 } else { 2.0 }]))
            .agent();
        sim.run_until(12.0, |sim| {
            let (feet, centre) = (sim.position(walker), sim.position(drone));
            assert!(feet.with_y(centre.y.clamp(0.5, 1.5)).distance(centre) > 0.94, "{feet} and {centre}");
            swerve = swerve.max((feet.x - 16.0).abs()).max(xz(centre).x - 16.0);
            sim.finished_moves().count() == 2
        });
        sim.assert_all_succeed(0.1);
        assert!(height < 3.0 || swerve < 1e-3, "{swerve}");
    }
}

#[test]
fn a_drone_hovers_over_a_walker_on_a_balcony_and_another_catches_it() {
    let mut sim = CrowdSim::new(with_air(&level_of(&[slab(32.0, 32.0), block([6.0, 4.0, 6.0], [26.0, 4.2, 26.0])])));
    let walker = sim.spawn_with_move(Agent::at([8.0, 4.2, 8.0]).speed(1.5), Move::to([24.0, 4.2, 20.0])).agent();
    let drone = sim.spawn_with_move(flier([10.0, 2.0, 10.0]), Move::escort(walker, [0.0, 3.5, 0.0])).agent();
    let chaser = sim.spawn_with_move(flier([20.0, 2.0, 16.0]), Move::follow(walker));
    sim.run(18.0);
    assert!(sim.position(drone).distance(sim.position(walker) + Vec3::Y * 3.5) < 0.8, "{}", sim.position(drone));
    assert!(sim.result(chaser) == MoveResult::Success && sim.position(chaser.agent()).y > 4.2);
}

#[test]
fn a_flier_keeps_to_its_altitude_and_out_of_an_excluded_area() -> TestResult {
    let mut world = open_air();
    let zone = world.areas_mut().define("zone")?;
    world.add_area_volume(AreaVolume::new(Shape::cylinder(4.0, 40.0), [16.0, 8.0, 16.0], zone))?;
    let (mut sim, filter) = (CrowdSim::new(world), with(Filter::default(), |filter| filter.set_included(zone, false)));
    let id = sim
        .spawn_with_move(flier([16.0, 1.0, 1.0]).altitude(4.0, 6.0).filter(filter), Move::to([16.0, 1.0, 31.0]))
        .agent();
    sim.run_until(15.0, |sim| {
        let at = sim.position(id);
        assert!(
            xz(at).distance(Vec2::splat(16.0)) > 4.0 && (!(8.0..24.0).contains(&at.z) || (4.0..6.0).contains(&at.y)),
            "{at}"
        );
        sim.finished_moves().count() == 1
    });
    sim.assert_all_succeed(0.1);
    Ok(())
}
