//! Sight, cover, reasons and checks give the answers of a whole bake in a world that is baked around agents, whether it
//! holds its level or is supplied with it. They take no missing tile for a mistake.

use wayfare_testkit::prelude::*;

fn agents() -> [BakeSettings; 1] {
    let bounds = Some((vec3(-1e3, -5.0, -5.0), vec3(1e4, 9.0, 1e3)));
    [with(BakeSettings::default(), |agent| (agent.tile_size, agent.bounds) = (4.0, bounds))]
}

/// A floor with a wall, an awning and a pond round zero.
fn yard(half: f32) -> Level {
    let named = |name: &str, (mesh, pose): (TriMesh, Affine3A)| (mesh.with_name(name), pose);
    let (pond, pose) = named("pond", block([-4.0, -0.5, 3.0], [-2.0, 0.05, 5.0]));
    level_of(&[
        named("floor", block([-half, -1.0, -half], [half, 0.0, half])),
        named("wall", block([-2.0, 0.0, -0.2], [2.0, 3.0, 0.2])),
        named("awning", block([3.0, 1.4, 2.0], [5.0, 1.6, 5.0])),
        (pond.unwalkable(), pose),
    ])
}

fn bake_at(world: &mut World, points: &[Vec3], triangles: &Level) {
    world.set_bake_points(points).unwrap();
    world.wanted_tiles().iter().for_each(|tile| assert_eq!(world.supply_tile(tile.coord, triangles), Ok(true)));
    world.finish_baking().and_then(|()| world.publish()).unwrap();
}

fn world_around(level: &Level, supplied: bool) -> World {
    let settings = with(AroundSettings::new(9.0), |settings| settings.supplied = supplied);
    let own = if supplied { Level::new() } else { level.clone() };
    let mut world = World::bake_around(&own, &agents(), settings).unwrap();
    bake_at(&mut world, &[Vec3::ONE], level);
    world
}

#[test]
fn reasons_sight_and_cover_are_those_of_a_whole_bake() {
    let (whole, mut random) = (World::bake(&yard(12.0), &agents()).unwrap(), Random::for_test(0));
    let why = |world: &World, at| {
        world.why_no_mesh(AgentType::default(), at).unwrap().map(|why| (why.kind.name(), why.object))
    };
    let cover = |world: &World| {
        let mut reach = Reach::new(world.mesh().query());
        reach.build([4.5, 0.0, 0.0], 4.0, &Filter::default()).unwrap();
        reach.cover(&world.sight().unwrap(), &[vec3(0.0, 1.0, -4.0)], 1.0, 0.0).unwrap().unwrap().cost
    };
    for world in [false, true].map(|supplied| world_around(&yard(1e4), supplied)) {
        for _ in 0..200 {
            let (at, eye) = (random.point_xz(6.0), random.point_xz(6.0) + Vec3::Y * 2.5);
            assert_eq!(why(&world, at), why(&whole, at), "{at}");
            assert_eq!(world.sight().unwrap().is_clear(at, eye), whole.sight().unwrap().is_clear(at, eye));
        }
        assert_near(cover(&world), cover(&whole), 0.05);
        let far = [vec3(500.0, 0.0, 0.0), vec3(500.0, 0.0, -50.0)].map(|at| why(&world, at).unwrap().0);
        assert_eq!(far, ["not_baked", "out_of_bounds"]);
    }
}

#[test]
fn supplied_triangles_block_sight_until_they_are_replaced_or_dropped() {
    let mut world = world_around(&yard(1e4), true);
    let blocker = |world: &World| {
        world.sight().unwrap().first_hit([0.0, 1.0, -3.0], [0.0, 1.0, 3.0]).unwrap().map(|hit| hit.blocker)
    };
    let loaded = World::from_bytes(&world.to_bytes().unwrap()).unwrap();
    assert!(matches!(blocker(&world), Some(SightBlocker::Tile(_))) && blocker(&loaded) == blocker(&world));

    let (empty, wall, coord) =
        (Level::new(), level_of(&[block([-1.0, 0.0, 1.0], [1.0, 2.0, 2.0])]), TileCoord::default());
    bake_at(&mut world, &[Vec3::X * 500.0], &empty);
    assert!(format!("{:?}", world.sight().unwrap()).contains("triangles: 0,"));
    bake_at(&mut world, &[Vec3::ONE], &empty);
    for (triangles, expected) in [(&wall, Some(SightBlocker::Tile(coord))), (&empty, None)] {
        world.supply_tile(coord, triangles).unwrap();
        assert_eq!(blocker(&world), expected);
    }
}

#[test]
fn a_check_keeps_to_the_baked_tiles() {
    // The only door in the long wall is a little too low.
    let level = level_of(&[
        block([-1e4, -1.0, -1e4], [1e4, 0.0, 1e4]),
        block([-1e4, 0.0, 3.0], [0.0, 4.0, 3.4]),
        block([2.0, 0.0, 3.0], [1e4, 4.0, 3.4]),
        block([0.0, 1.8, 3.0], [2.0, 4.0, 3.4]),
    ]);
    let (mut world, [home, other, unbaked]) = (world_around(&level, false), [1.0, 201.0, 900.0].map(|x| Vec3::X * x));
    bake_at(&mut world, &[home, other], &level);
    world.add_link(Link::new(unbaked, unbaked + Vec3::X)).and_then(|_| world.publish()).unwrap();
    let settings = with(CheckSettings::default(), |settings| {
        (settings.agents, settings.goals) = (vec![Agent::at(home)], vec![(0, unbaked)]);
        settings.connections = vec![Connection::new(home, other, true)];
    });
    let findings = world.check(Some(&level), &settings).unwrap();
    let kinds = Vec::from_iter(findings.iter().map(|finding| (finding.kind.name(), finding.severity())));
    assert_eq!(
        kinds,
        [("low_ceiling", Severity::Warning), ("not_baked", Severity::Note), ("not_baked", Severity::Note)]
    );
}
