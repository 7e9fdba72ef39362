//! A volume that is baked around agents has the cells of a whole bake, and leads fliers to far goals. Tiles are 4 m wide
//! here, and are baked only 6.4 m round an agent.

use wayfare_testkit::prelude::*;

use crate::exploring::maze;

const DT: f32 = 0.1;

fn plain() -> Instance {
    block([-1e4, -1.0, -1e4], [1e4, 0.0, 1e4])
}

fn world_in(level: &Level, air: &VolumeSettings, supplied: bool) -> World {
    let agent = with(BakeSettings::default(), |agent| agent.tile_size = 4.0);
    let around = with(AroundSettings::new(0.0), |it| (it.tiles_per_tick, it.delay_ticks) = (4, 2));
    World::bake_around_with_volume(level, &[agent], air, with(around, |it| it.supplied = supplied)).unwrap()
}

/// A crowd under a sky that is 20 km wide and 12 m high.
fn crowd_among(parts: &[Instance], supplied: bool) -> Crowd {
    Crowd::new(world_in(&level_of(parts), &VolumeSettings::new([0.0, 6.0, 0.0], [2e4, 12.0, 2e4]), supplied))
}

/// Flies to a goal and returns the result, with `each_tick` called before each step. The flier must stay in free air.
fn travel(crowd: &mut Crowd, agent: AgentId, request: Move, mut each_tick: impl FnMut(&mut Crowd)) -> MoveResult {
    let request = crowd.start_move(agent, request).unwrap();
    for _ in 0..5000 {
        each_tick(crowd);
        crowd.step(DT).unwrap();
        let (view, query) = (crowd.agent(agent).unwrap(), crowd.world().volume().unwrap().query());
        assert!(view.state() == AgentState::Unloaded || query.is_free(view.position(), 0.45).unwrap());
        for event in crowd.events() {
            if let EventKind::MoveFinished { request: ended, result, .. } = event.kind
                && ended == request
            {
                crowd.validate().unwrap();
                return result;
            }
        }
    }
    panic!("still under way at {}", crowd.agent(agent).unwrap().position());
}

fn spawn(crowd: &mut Crowd, at: [f32; 3]) -> AgentId {
    crowd.spawn(flier(at).radius(0.5).speed(6.0)).unwrap()
}

fn wall([x0, z0]: [f32; 2], [x1, z1]: [f32; 2]) -> Instance {
    block([x0, -1.0, z0], [x1, 30.0, z1])
}

#[test]
fn the_air_over_baked_tiles_is_that_of_a_whole_bake() {
    for_each_seed(2, |random| {
        let level = level_of(&random_debris(random, 8));
        let air = VolumeSettings::new(random.point([11.0; 3], [13.0; 3]), [30.0, 10.0, 30.0]);
        let mut worlds = [World::from_volume(Volume::bake(&level, &air).unwrap()), world_in(&level, &air, false)];
        worlds[0].set_level(&level).unwrap();
        for at in [vec3(6.0, 12.0, 6.0), vec3(10.0, 12.0, 6.0), vec3(18.0, 12.0, 18.0)] {
            let corner = at + random.point([-3.0; 3], [0.0; 3]);
            let (mesh, pose) = block(corner.to_array(), (corner + 2.2).to_array());
            let rock = Obstacle::new(Shape::cuboid([2.0; 3]), at + random.point([-4.0; 3], [4.0; 3]));
            worlds[1].set_bake_points(&[at]).and_then(|()| worlds[1].finish_baking()).unwrap();
            for world in &mut worlds {
                world.add_obstacle(rock.clone()).and_then(|_| world.publish()).unwrap();
                world.add_geometry(&mesh, pose).and_then(|_| world.publish()).unwrap();
            }
            worlds[1] = World::from_bytes(&worlds[1].to_bytes().unwrap()).unwrap();
            worlds[1].set_level(&level).and_then(|()| worlds[1].validate()).unwrap();
            let queries = worlds.each_ref().map(|world| world.volume().unwrap().query());
            for point in (0..3000).map(|_| at + random.point([-4.5; 3], [4.5; 3])) {
                assert_eq!(queries[0].is_free(point, 0.1), queries[1].is_free(point, 0.1), "{point}");
            }
        }
        assert_eq!(worlds[1].why_no_room([1.0, 12.0, 1.0], 0.1).unwrap().unwrap().kind, FindingKind::NotBaked);
    });
}

#[test]
fn a_flier_crosses_supplied_ridges_to_a_far_goal_in_flat_memory() {
    let (mut crowd, mut memory) = (crowd_among(&[], true), Vec::new());
    let agent = spawn(&mut crowd, [0.0, 2.0, 1.0]);
    let mut highest = 0.0;
    let result = travel(&mut crowd, agent, Move::to([190.0, 2.0, 30.0]), |crowd| {
        for tile in crowd.world().wanted_tiles() {
            let x = (tile.min.x / 40.0).floor() * 40.0 + 20.0;
            let triangles = level_of(&[plain(), block([x - 2.0, -1.0, -1e3], [x + 2.0, 7.0, 1e3])]);
            crowd.world_mut().supply_tile(tile.coord, &triangles).unwrap();
        }
        highest = crowd.agent(agent).unwrap().position().y.max(highest);
        memory.push(crowd.world().volume().unwrap().memory());
    });
    assert!(result == MoveResult::Success && highest > 7.0, "{result:?} {highest}");
    let [first, second] = <[_; 2]>::from(memory.split_at(memory.len() / 2)).map(|half| *half.iter().max().unwrap());
    assert!(2 * second < 3 * first, "{first} then {second}");
}

#[test]
fn a_flier_that_is_shut_in_ends_its_move_and_leaves_by_a_door() {
    // The smaller yard is baked whole, and the larger never is.
    for half in [3.0, 14.0] {
        let far = half + 1.0;
        let sides =
            [wall([-far, -far], [far, -half]), wall([-far, half], [far, far]), wall([-far, -far], [-half, far])];
        let mut crowd = crowd_among(&[&[plain()], &sides[..]].concat(), false);
        let door = Door::new(Shape::cuboid([1.0, 60.0, 2.0 * far]), [half + 0.5, 0.0, 0.0]);
        let door = crowd.world_mut().add_door(with(door, |door| door.open = false)).unwrap();
        let (agent, goal) = (spawn(&mut crowd, [0.0, 3.0, 0.0]), vec3(40.0, 3.0, 1.0));
        assert_eq!(travel(&mut crowd, agent, Move::to(goal), |_| {}), MoveResult::Partial);
        assert_near(crowd.agent(agent).unwrap().position().x, half - 0.75, 0.5);
        let whole_way = Move::to(goal).allow_partial(false);
        assert_eq!(travel(&mut crowd, agent, whole_way, |_| {}), MoveResult::Unreachable);
        crowd.world_mut().set_door_open(door, true).unwrap();
        assert_eq!(travel(&mut crowd, agent, Move::to(goal), |_| {}), MoveResult::Success);
    }
}

/// Flies a new flier from `start` to `goal`, and returns the result and the metres flown.
fn trip(crowd: &mut Crowd, radius: f32, [start, goal]: [Vec3; 2]) -> (MoveResult, f32) {
    let agent = crowd.spawn(flier(start).radius(radius).speed(6.0)).unwrap();
    let (mut last, mut metres) = (start, 0.0);
    let result = travel(crowd, agent, Move::to(goal), |crowd| {
        let now = crowd.agent(agent).unwrap().position();
        metres += std::mem::replace(&mut last, now).distance(now);
    });
    crowd.despawn(agent).unwrap();
    (result, metres)
}

#[test]
fn a_valley_is_left_and_the_next_flier_does_not_enter_it() {
    let sides = [-21.0, 20.0].map(|x| wall([x, -40.0], [x + 1.0, 0.0]));
    let mut crowd = crowd_among(&[&[plain(), wall([-21.0, -0.5], [21.0, 0.0])], &sides[..]].concat(), false);
    let [first, second] = [(); 2].map(|()| trip(&mut crowd, 0.5, [vec3(0.0, 3.0, -50.0), vec3(1.0, 3.0, 1.5)]));
    assert_eq!([first.0, second.0], [MoveResult::Success; 2]);
    // The shortest way is 84 m.
    assert!((150.0..400.0).contains(&first.1) && second.1 < 100.0, "{first:?} {second:?}");
}

#[test]
fn a_flier_follows_a_range_that_is_too_high_and_does_not_look_for_a_way_under_it() {
    let range = terrain(60.0, 2.0, |x, z| (20.0 - 3.0 * x.abs().max(z.abs() - 30.0)).max(2.0));
    let mut crowd = crowd_among(&[(range, Affine3A::IDENTITY)], false);
    let (result, metres) = trip(&mut crowd, 0.5, [vec3(-30.0, 4.0, 3.0), vec3(30.0, 4.0, 0.0)]);
    assert!(result == MoveResult::Success && metres < 250.0, "{result:?} after {metres} m");
}

/// A wall of a maze, which has a square window of this side if that is over zero.
fn wall_with_window(random: &mut Random, [a, b]: [[f32; 2]; 2], side: f32) -> Vec<Instance> {
    let (a, b) = (Vec2::from(a).min(b.into()), Vec2::from(a).max(b.into()));
    let (along, length) = ((b - a).normalize(), a.distance(b));
    let (start, sill) = (random.range(0.3, length - side - 0.3), random.range(0.5, 5.5 - side));
    let part = |[from, to]: [f32; 2], [bottom, top]: [f32; 2]| {
        let [min, max] = [a + along * from - along.perp().abs() * 0.1, a + along * to + along.perp().abs() * 0.1];
        block([min.x, bottom, min.y], [max.x, top, max.y])
    };
    let (whole, full) = ([-0.1, length + 0.1], [-1.0, 9.0]);
    let frame = [
        ([whole[0], start], full),
        ([start + side, whole[1]], full),
        (whole, [-1.0, sill]),
        (whole, [sill + side, 9.0]),
    ];
    if side > 0.0 { frame.map(|(span, heights)| part(span, heights)).to_vec() } else { vec![part(whole, full)] }
}

#[test]
fn a_flier_in_a_maze_with_windows_gets_wherever_a_whole_bake_has_a_way() {
    for_each_seed(4, |random| {
        let (cell, radius) = (random.range(5.0, 8.0), random.range(0.46, 1.0));
        let turn = if random.one_in(3) { 0.0 } else { random.range(0.0, 6.3) };
        let pose = Affine3A::from_translation(random.point_xz(50.0)) * Affine3A::from_rotation_y(turn);
        let mut parts = vec![plain()];
        for ends in maze(random, 4, cell) {
            let side = if random.one_in(3) { random.range(0.5, 3.5) } else { 0.0 };
            parts.extend(wall_with_window(random, ends, side).into_iter().map(|(mesh, place)| (mesh, pose * place)));
        }
        let air = VolumeSettings::new(pose.transform_point3(Vec3::Y * 3.0), [8.0 * cell, 6.0, 8.0 * cell]);
        let (level, air) = (level_of(&parts), with(air, |air| air.max_radius = 1.0));
        let agent = with(BakeSettings::default(), |agent| agent.tile_size = 6.0);
        let around = with(AroundSettings::new(0.0), |it| (it.tiles_per_tick, it.delay_ticks) = (4, 2));
        let mut crowd = Crowd::new(World::bake_around_with_volume(&level, &[agent], &air, around).unwrap());
        let mut whole = Volume::bake(&level, &air).unwrap().query();
        let corner = |share: f32| pose.transform_point3(vec3(share * cell, 3.0, share * cell));
        for ends in [[-1.5, 1.5], [0.5, -2.5], [2.5, -0.5]].map(|shares| shares.map(corner)) {
            let is_reachable = whole.is_reachable(ends[0], ends[1], radius).unwrap();
            let (result, metres) = trip(&mut crowd, radius, ends);
            let expected = if is_reachable { MoveResult::Success } else { MoveResult::Partial };
            assert!(result == expected && metres < 80.0 * cell, "{result:?} after {metres} m, for {ends:?}");
        }
    });
}

#[test]
fn a_flock_crosses_a_sheet_of_hills_and_ends_its_moves_at_a_high_wall() {
    // The straight line leads through the free space under the hills.
    let hills = terrain(60.0, 2.0, |x, z| (7.0 - ((x + 60.0) % 30.0 - 15.0).abs() * 0.7 + 0.02 * z).max(0.3));
    let parts = [(hills, Affine3A::IDENTITY), wall([45.0, -1e3], [46.0, 1e3])];
    let air = VolumeSettings::new([0.0, 6.0, 4.0], [2e3, 12.0, 24.0]);
    let mut crowd = Crowd::new(world_in(&level_of(&parts), &air, false));
    let flock =
        Vec::from_iter((0..9).map(|k| spawn(&mut crowd, [-30.0, 2.0 + (k / 3) as f32 * 1.5, (k % 3) as f32 * 1.5])));
    for (goal, expected) in [([30.0, 2.5, 8.0], MoveResult::Success), ([300.0, 2.5, 8.0], MoveResult::Partial)] {
        flock.iter().for_each(|&agent| _ = crowd.start_move(agent, Move::to(goal)).unwrap());
        let mut results = Vec::new();
        for _ in 0..600 {
            crowd.step(DT).unwrap();
            results.extend(crowd.events().iter().filter_map(|event| match event.kind {
                EventKind::MoveFinished { result, .. } => Some(result),
                _ => None,
            }));
        }
        assert_eq!(results, [expected; 9]);
    }
    assert!(flock.iter().all(|&agent| crowd.agent(agent).unwrap().position().x > 38.0));
}

#[test]
fn air_that_is_not_baked_is_not_taken_for_a_mistake() -> TestResult {
    let mut world = crowd_among(&[plain()], false).world().clone();
    world.set_bake_points(&[Vec3::ZERO, Vec3::X * 100.0]).and_then(|()| world.finish_baking())?;
    world.publish()?;
    for x in [50.0, 100.0] {
        let finding = world.explain(None, &flier([0.0, 3.0, 0.0]), [x, 3.0, 0.0], 2.0)?;
        assert_eq!(finding.unwrap().kind, FindingKind::NotBaked);
    }
    Ok(())
}

#[test]
fn a_flier_waits_for_air_that_is_baked_round_points_alone() {
    let mut crowd = crowd_among(&[plain()], false);
    let settings = with(*crowd.world().around_settings().unwrap(), |it| it.follows_agents = false);
    crowd.world_mut().set_around_settings(settings).unwrap();
    crowd.world_mut().set_bake_points(&[Vec3::ONE]).unwrap();
    let agent = spawn(&mut crowd, [1.0, 3.0, 1.0]);
    let result = travel(&mut crowd, agent, Move::to([17.0, 3.0, 1.0]), |crowd| {
        if crowd.tick() == 100 {
            assert_eq!(crowd.agent(agent).unwrap().wait(), Some(Wait::Tiles));
            crowd.world_mut().set_bake_points(&[vec3(13.0, 0.0, 1.0)]).unwrap();
        }
    });
    assert!(result == MoveResult::Success && crowd.tick() > 100);
    crowd.world_mut().set_bake_points(&[]).and_then(|()| crowd.step(DT)).unwrap();
    assert_eq!(crowd.agent(agent).unwrap().state(), AgentState::Unloaded);
}

#[test]
fn a_snapshot_goes_on_with_the_same_bits() {
    for publishing in [Publishing::InStep, Publishing::Background] {
        let mut crowd = crowd_among(&[plain(), wall([12.0, -30.0], [13.0, 4.0])], false);
        let settings = with(CrowdSettings::default(), |it| (it.publishing, it.background_ticks) = (publishing, 2));
        crowd.set_settings(with(settings, |it| it.search_budget = 200)).unwrap();
        let agent = spawn(&mut crowd, [0.0, 3.0, 0.0]);
        crowd.start_move(agent, Move::to([300.0, 3.0, 0.0])).unwrap();
        for _ in 0..5 {
            let mut copy = Crowd::from_snapshot(&Snapshot::from_bytes(&crowd.snapshot().to_bytes()).unwrap());
            for _ in 0..13 {
                crowd.step(DT).and_then(|()| copy.step(DT)).unwrap();
                assert_eq!(copy.state_hash(), crowd.state_hash(), "tick {}", crowd.tick());
                assert!(copy.world().volume() == crowd.world().volume());
            }
        }
        assert!(crowd.agent(agent).unwrap().position().x > 10.0);
    }
}
