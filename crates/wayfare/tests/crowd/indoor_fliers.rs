//! Fliers in narrow ways, at doors, and among walkers and things that do not budge.

use crate::play::*;

/// A floor of 32 m, and a wall of this depth across the air above it, with a square tunnel whose middle is 6 m up.
fn tunnel(width: f32, depth: f32) -> World {
    let ([x0, x1], [y0, y1]) = ([16.0 - width / 2.0, 16.0 + width / 2.0], [6.0 - width / 2.0, 6.0 + width / 2.0]);
    let parts = [[-2.0, 0.0, x0, 20.0], [x1, 0.0, 34.0, 20.0], [x0, 0.0, x1, y0], [x0, y1, x1, 20.0]];
    let walls = parts.map(|[x0, y0, x1, y1]| block([x0, y0, 16.0 - depth / 2.0], [x1, y1, 16.0 + depth / 2.0]));
    with_air(&level_of(&[&walls[..], &[slab(32.0, 32.0)]].concat()))
}

fn with_air(level: &Level) -> World {
    let volume = Volume::bake(level, &VolumeSettings::new([16.0, 8.0, 16.0], [32.0, 16.0, 32.0])).unwrap();
    with(bake(level), |world| world.set_volume(volume).unwrap())
}

fn open_air() -> World {
    with_air(&level_of(&[slab(32.0, 32.0)]))
}

fn flier(at: impl Into<Vec3>) -> Agent {
    Agent::at(at).fly(true)
}

fn blockers(play: &Play) -> Vec<Option<Blocker>> {
    let blocker =
        |event: &Event| if let EventKind::MoveFinished { blocker, .. } = event.kind { Some(blocker) } else { None };
    play.events.iter().filter_map(blocker).collect()
}

fn shut_door() -> Door {
    with(Door::new(Shape::cuboid([3.0, 3.0, 0.2]), [16.0, 6.0, 16.0]), |door| (door.open, door.key) = (false, Some(1)))
}

#[test]
fn fliers_take_turns_in_a_tunnel_that_is_too_narrow_to_pass_in() {
    for rate in [10.0, 30.0] {
        let (mut play, mut has_waited) = (Play::new(tunnel(1.4, 12.0)).at_rate(rate), false);
        for k in 0..12 {
            let at = v(13.0 + 3.0 * (k % 3) as f32, 4.0 + 4.0 * (k / 3 % 2) as f32, [3.0, 29.0][k / 6]);
            play.send(flier(at), Move::to(at.with_z(32.0 - at.z) + Vec3::X * 8.0));
        }
        play.until(10.0, |play| {
            has_waited |= play.crowd.agents().any(|agent| agent.wait() == Some(Wait::Lane));
            has_waited
        });
        play.succeed(40.0);
        assert_eq!(play.count("stuck"), 0);
    }
}

#[test]
fn an_idle_flier_clears_a_tunnel_and_a_stopped_one_ends_the_move_in_good_time() -> Outcome {
    for is_stopped in [false, true] {
        let mut play = Play::new(tunnel(1.4, 12.0));
        let (other, request) =
            (play.spawn(flier([16.0, 6.0, 16.0])), play.send(flier([14.0, 5.0, 3.0]), Move::to([16.0, 6.0, 29.0])));
        if is_stopped {
            play.crowd.stop(other)?;
        }
        play.finish(30.0);
        let wanted =
            if is_stopped { (MoveResult::Blocked, Some(Blocker::Agent(other))) } else { (MoveResult::Success, None) };
        assert_eq!((play.result(request), blockers(&play)[0]), wanted);
    }
    Ok(())
}

#[test]
fn a_flier_goes_round_a_wall_of_stopped_ones() -> Outcome {
    for side in [1, 2, 7] {
        let mut play = Play::new(open_air());
        for k in 0..side * side {
            let [x, y] = [k % side, k / side].map(|k| 1.05 * (k as f32 - (side - 1) as f32 / 2.0));
            let id = play.spawn(flier([16.0 + x, 8.0 + y, 16.0 - 0.3 * (x.abs() + y.abs())]));
            play.crowd.stop(id)?;
        }
        play.send(flier([16.0, 8.0, 3.0]), Move::to([16.0, 8.0, 29.0]));
        play.succeed(16.0);
    }
    Ok(())
}

#[test]
fn a_flier_goes_round_a_slab_that_drifts() -> Outcome {
    let mut random = Random::new(1);
    for case in 0..8 {
        let (mut play, drift) = (Play::new(open_air()), random.point([-0.4; 3], [0.4; 3]));
        let turn = if case < 3 { Quat::IDENTITY } else { Quat::from_scaled_axis(random.point([-0.6; 3], [0.6; 3])) };
        let slab = with(Obstacle::new(Shape::cuboid([12.0, 10.0, 0.4]), [16.0, 8.0, 16.0]), |slab| slab.carves = false);
        let (slab, id) = (
            play.crowd.world_mut().add_obstacle(slab)?,
            play.send(flier([16.0, 8.0, 3.0]), Move::to([16.0, 8.0, 29.0])).agent(),
        );
        while play.view(id).request().is_some() && play.crowd.time() < 20.0 {
            let at = v(16.0, 8.0, 16.0) + drift * play.crowd.time() as f32;
            play.crowd.world_mut().move_obstacle(slab, at, turn)?;
            play.step();
            let gap = ((turn.inverse() * (play.at(id) - at)).abs() - v(6.0, 5.0, 0.2)).max(Vec3::ZERO).length();
            assert!(gap > 0.45, "case {case}: {gap} m");
        }
        play.succeed(0.1);
    }
    Ok(())
}

#[test]
fn fliers_that_an_obstacle_covers_come_out_apart() -> Outcome {
    let mut play = Play::new(open_air());
    (0..8).for_each(|k| _ = play.spawn(flier([17.5 + 1.1 * (k % 4) as f32, 8.0, 15.4 + 1.2 * (k / 4) as f32])));
    play.crowd.world_mut().add_obstacle(Obstacle::new(Shape::cuboid([12.0, 30.0, 28.0]), [16.0, 8.0, 16.0]))?;
    for _ in 0..90 {
        play.step();
        let all = Vec::from_iter(play.crowd.agents().map(|agent| agent.position()));
        assert!((0..8).all(|k| all[..k].iter().all(|other| other.distance(all[k]) > 0.94)), "{all:?}");
    }
    assert!(play.crowd.agents().all(|agent| agent.is_on_mesh()));
    Ok(())
}

#[test]
fn a_shut_door_is_found_out_once_and_named_and_forgotten_when_it_opens() -> Outcome {
    let expansions = |count: usize| {
        let mut world = tunnel(2.0, 1.0);
        let (door, mut play, mut spent) = (world.add_door(shut_door())?, Play::new(world), 0);
        let request = Move::to([16.0, 6.0, 29.0]).allow_partial(false);
        let spot = |k: usize| v(2.0 + 3.0 * (k % 10) as f32, 2.0 + 1.4 * (k / 10) as f32, 4.0);
        let ids = Vec::from_iter((0..count).map(|k| play.send(flier(spot(k)), request.clone()).agent()));
        play.until(20.0, |play| {
            spent += play.crowd.stats().expansions;
            play.endings().count() == count
        });
        assert_eq!(blockers(&play), vec![Some(Blocker::Door(door)); count]);
        play.crowd.world_mut().set_door_open(door, true)?;
        play.run(0.5);
        play.events.clear();
        play.crowd.start_move(ids[0], request)?;
        play.succeed(20.0);
        Ok::<_, Error>(spent)
    };
    let (one, hundred) = (expansions(1)?, expansions(100)?);
    assert!(hundred < 10 * one, "{one} and {hundred}");
    Ok(())
}

#[test]
fn a_flier_with_the_key_passes_a_door_or_waits_for_the_game_to_open_it() -> Outcome {
    for waits in [false, true] {
        let mut world = tunnel(2.0, 1.0);
        let (door, mut play) = (world.add_door(shut_door())?, Play::new(world));
        let agent = flier([12.0, 5.0, 3.0]).filter(with_key(1)).wait_at_doors(waits);
        let id = play.send(agent, Move::to([16.0, 6.0, 29.0])).agent();
        play.run(9.0);
        assert_eq!((play.view(id).wait() == Some(Wait::Door), play.at(id).z < 15.5), (waits, waits));
        play.crowd.world_mut().set_door_open(door, true)?;
        play.succeed(10.0);
        assert_eq!((play.count("door_ahead"), play.count("door_left")), (1, 1));
    }
    Ok(())
}

#[test]
fn walkers_and_low_fliers_keep_apart_and_high_ones_ignore_each_other() {
    for (height, is_idle) in [(0.6, false), (1.2, false), (2.2, false), (1.2, true), (4.0, false)] {
        let (mut play, mut swerve) = (Play::new(open_air()), 0.0_f32);
        let walker = play.go(v(16.0, 0.0, 4.0), v(16.0, 0.0, 28.0)).agent();
        let drone =
            play.send(flier([16.0, height, 22.0]), Move::to([16.0, height, if is_idle { 22.0 } else { 2.0 }])).agent();
        play.until(12.0, |play| {
            let (feet, centre) = (play.at(walker), play.at(drone));
            assert!(feet.with_y(centre.y.clamp(0.5, 1.5)).distance(centre) > 0.94, "{feet} and {centre}");
            swerve = swerve.max((feet.x - 16.0).abs()).max(plan(centre).x - 16.0);
            play.endings().count() == 2
        });
        play.succeed(0.1);
        assert!(height < 3.0 || swerve < 1e-3, "{swerve}");
    }
}

#[test]
fn a_drone_hovers_over_a_walker_on_a_balcony_and_another_catches_it() {
    let mut play = Play::new(with_air(&level_of(&[slab(32.0, 32.0), block([6.0, 4.0, 6.0], [26.0, 4.2, 26.0])])));
    let walker = play.send(Agent::at([8.0, 4.2, 8.0]).speed(1.5), Move::to([24.0, 4.2, 20.0])).agent();
    let drone = play.send(flier([10.0, 2.0, 10.0]), Move::escort(walker, [0.0, 3.5, 0.0])).agent();
    let chaser = play.send(flier([20.0, 2.0, 16.0]), Move::follow(walker));
    play.run(18.0);
    assert!(play.at(drone).distance(play.at(walker) + Vec3::Y * 3.5) < 0.8, "{}", play.at(drone));
    assert!(play.result(chaser) == MoveResult::Success && play.at(chaser.agent()).y > 4.2);
}

#[test]
fn a_flier_keeps_to_its_altitude_and_out_of_an_excluded_area() -> Outcome {
    let mut world = open_air();
    let zone = world.areas_mut().define("zone")?;
    world.add_area_volume(AreaVolume::new(Shape::cylinder(4.0, 40.0), [16.0, 8.0, 16.0], zone))?;
    let (mut play, filter) = (Play::new(world), with(Filter::default(), |filter| filter.set_included(zone, false)));
    let id = play.send(flier([16.0, 1.0, 1.0]).altitude(4.0, 6.0).filter(filter), Move::to([16.0, 1.0, 31.0])).agent();
    play.until(15.0, |play| {
        let at = play.at(id);
        assert!(
            plan(at).distance(Vec2::splat(16.0)) > 4.0 && (!(8.0..24.0).contains(&at.z) || (4.0..6.0).contains(&at.y)),
            "{at}"
        );
        play.endings().count() == 1
    });
    play.succeed(0.1);
    Ok(())
}
