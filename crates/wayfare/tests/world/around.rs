//! A world that is baked around chosen points has the tiles of a whole bake, on time and within its budgets.

use wayfare_testkit::prelude::*;

const TILE: f32 = 4.0;

fn agents() -> [BakeSettings; 2] {
    [0.5, 0.8].map(|radius| with(BakeSettings::for_agent(radius, 2.0), |agent| agent.tile_size = TILE))
}

fn plain() -> Level {
    level_of(&[block([-1e4, -1.0, -1e4], [1e4, 0.0, 1e4])])
}

fn world_around(level: &Level, change: impl FnOnce(&mut AroundSettings)) -> World {
    World::bake_around(level, &agents()[..1], with(AroundSettings::new(0.0), change)).unwrap()
}

fn bake_at(world: &mut World, point: Vec3) {
    world.set_bake_points(&[point]).and_then(|()| world.finish_baking()).and_then(|()| world.publish()).unwrap();
    world.validate().unwrap();
}

fn tick(world: &mut World) {
    world.advance_baking().and_then(|()| world.publish()).unwrap();
}

fn is_ground(world: &World, agent: AgentType, point: Vec3) -> bool {
    let found = world.mesh_for(agent).unwrap().query().nearest(point, &Filter::default()).unwrap();
    found.is_some_and(|found| found.position.distance(point) < 1e-3)
}

#[test]
fn tiles_and_items_are_those_of_a_whole_bake() {
    for_each_seed(2, |random| {
        let mut parts = vec![slab(40.0, 12.0)];
        for _ in 0..8 {
            let (min, size) = (random.point([0.0; 3], [38.0, 0.0, 10.0]), random.point([0.3; 3], [3.0; 3]));
            parts.push(block(min.to_array(), (min + size).to_array()));
        }
        let level = level_of(&parts);
        let around = World::bake_around(&level, &agents(), AroundSettings::new(11.0)).unwrap();
        let mut worlds = [World::bake(&level, &agents()).unwrap(), around];
        for x in [2.0, 18.0, 38.0, 10.0] {
            let (at, (mesh, pose)) = (vec3(x, 0.0, 6.0), block([x, 0.0, 4.0], [x + 1.0, 1.0, 5.0]));
            let obstacle = box_obstacle(random.range(0.0, 40.0), random.range(0.0, 12.0), 1.0, 1.0);
            for world in &mut worlds {
                world.add_obstacle(obstacle.clone()).unwrap();
                world.add_geometry(&mesh, pose).unwrap();
                if x == 18.0 {
                    world.add_agent_radius(AgentType::default(), 0.3).unwrap();
                }
            }
            worlds[0].publish().unwrap();
            bake_at(&mut worlds[1], at);
            let middle = worlds[0].mesh().tile_at(at).unwrap();
            for coord in (0..9).map(|k| TileCoord { x: middle.x + k % 3 - 1, z: middle.z + k / 3 - 1 }) {
                let [whole, around] = worlds.each_ref().map(|world| world.tile(coord).map(|tile| tile.to_bytes()));
                assert!(whole == around, "{coord:?}");
            }
            for (agent, _) in worlds[0].agent_types().flat_map(|agent| (0..60).map(move |k| (agent, k))) {
                let point = at + random.point_xz(TILE);
                assert_eq!(is_ground(&worlds[0], agent, point), is_ground(&worlds[1], agent, point), "{point}");
            }
        }
    });
}

#[test]
fn tiles_come_on_a_fixed_tick_within_both_budgets_and_go_behind() {
    let mut world =
        world_around(&plain(), |it| (it.radius, it.max_tiles, it.tiles_per_tick, it.delay_ticks) = (50.0, 30, 4, 3));
    let state = |world: &World, x: f32| world.mesh().tile_state(world.mesh().tile_at([x, 0.0, 1.0]).unwrap());
    assert_eq!((state(&world, 1.0), state(&world, 2e4)), (TileState::Unloaded, TileState::Empty));
    world.set_bake_points(&[vec3(1.0, 0.0, 1.0)]).unwrap();
    for expected in [0, 0, 0, 4, 8, 12, 16, 20, 24, 28, 30, 30] {
        tick(&mut world);
        assert_eq!(world.mesh().tile_count(), expected);
        assert_eq!(state(&world, 1.0) == TileState::Loaded, expected > 0, "the nearest tile comes first");
    }
    assert!(!world.is_baking());
    bake_at(&mut world, vec3(9000.0, 0.0, 1.0));
    assert_eq!((world.tiles().len(), state(&world, 1.0)), (30, TileState::Unloaded));
}

#[test]
fn a_small_piece_at_the_frontier_stays_until_it_is_known_to_end() {
    // The tiles round zero end at x = 12, and of each floor 0.2 square metres of mesh lie before that.
    let level = level_of(&[block([11.3, -1.0, 0.0], [30.0, 0.0, 2.0]), block([11.3, -1.0, -4.0], [12.7, 0.0, -2.0])]);
    let mut world = world_around(&level, |_| {});
    let has_ground = |world: &World| [1.0, -3.0].map(|z| is_ground(world, AgentType::default(), vec3(11.9, 0.0, z)));
    bake_at(&mut world, vec3(1.0, 0.0, 1.0));
    assert_eq!(has_ground(&world), [true, true]);
    bake_at(&mut world, vec3(9.0, 0.0, 1.0));
    assert_eq!(has_ground(&world), [true, false]);
}

#[test]
fn supplied_tiles_wait_for_their_triangles_and_survive_saving() {
    let mut world = world_around(&Level::new(), |it| (it.supplied, it.delay_ticks) = (true, 2));
    world.set_bake_points(&[vec3(1.0, 0.0, 1.0)]).unwrap();
    (0..5).for_each(|_| tick(&mut world));
    let wanted = world.wanted_tiles();
    assert_eq!((wanted.len(), wanted[0].min, wanted[0].max), (21, Vec2::ZERO, Vec2::splat(TILE)));
    let floor = |y: f32| {
        let (min, max) = (wanted[0].min - wanted[0].margin, wanted[0].max + wanted[0].margin);
        level_of(&[block([min.x, y - 1.0, min.y], [max.x, y, max.y])])
    };
    assert_eq!(world.supply_tile(TileCoord { x: 9, z: 9 }, &floor(0.0)), Ok(false));
    assert_eq!(world.supply_tile(wanted[0].coord, &floor(0.0)), Ok(true));
    tick(&mut world);

    let mut world = World::from_bytes(&world.to_bytes().unwrap()).unwrap();
    for area in [0.0, 16.0] {
        tick(&mut world);
        assert_eq!((world.mesh().walkable_area(), world.wanted_tiles().len()), (area, 20));
    }
    world.supply_tile(wanted[0].coord, &floor(5.0)).and_then(|_| world.publish()).unwrap();
    assert!(is_ground(&world, AgentType::default(), vec3(1.0, 5.0, 1.0)) && world.mesh().walkable_area() == 16.0);
}

#[test]
fn an_edit_during_a_bake_is_not_lost() {
    let mut world = world_around(&plain(), |it| it.tiles_per_tick = 30);
    world.set_bake_points(&[Vec3::ONE]).unwrap();
    tick(&mut world);
    let (mesh, pose) = block([1.0, 0.0, 1.0], [2.0, 1.0, 2.0]);
    world.add_geometry(&mesh, pose).unwrap();
    (0..8).for_each(|_| tick(&mut world));
    assert_eq!([1.5, 3.5].map(|x| is_ground(&world, AgentType::default(), vec3(x, 0.0, 1.5))), [false, true]);
}

#[test]
fn misuse_is_refused_by_name() {
    let name = |result: Result<(), Error>| match result {
        Err(Error::InvalidValue { name, .. }) => name,
        other => panic!("{other:?}"),
    };
    for radius in [f32::NAN, -1.0, 1e6] {
        assert_eq!(name(World::bake_around(&plain(), &agents(), AroundSettings::new(radius)).map(drop)), "radius");
    }
    assert_eq!(name(flat_world(4.0, 4.0).set_bake_points(&[Vec3::ZERO])), "world");
    let mut world = world_around(&plain(), |_| {});
    assert_eq!(name(world.set_bake_points(&[Vec3::NAN])), "points");
    assert_eq!(name(world.bake_tile(TileCoord::default())), "tile");

    let mut loaded = World::from_bytes(&world.to_bytes().unwrap()).unwrap();
    assert_eq!(name(loaded.set_bake_points(&[Vec3::ZERO]).and_then(|()| loaded.advance_baking())), "world");
    loaded.set_level(&plain()).unwrap();
    bake_at(&mut loaded, Vec3::ZERO);
    assert_eq!(loaded.mesh().tile_count(), 21);
}
