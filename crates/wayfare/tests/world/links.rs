//! Tests links, and the paths that take them.

use wayfare_testkit::prelude::*;

/// Floors of 40 m by 24 that start every 56 m along X.
fn floors(count: usize) -> Level {
    level_of(
        &(0..count)
            .map(|k| block([56.0 * k as f32, -1.0, 0.0], [56.0 * k as f32 + 40.0, 0.0, 24.0]))
            .collect::<Vec<_>>(),
    )
}

/// A point on the first floor, 9 m before the bridge.
const WEST: Vec3 = Vec3::new(30.0, 0.0, 12.0);
/// A point on the second floor, 9 m after the bridge.
const EAST: Vec3 = Vec3::new(66.0, 0.0, 12.0);

fn bridge() -> Link {
    Link::new(vec3(39.0, 0.0, 12.0), vec3(57.0, 0.0, 12.0))
}

/// A path marks the link that it takes, and follows its direction, switch, cost and area.
#[test]
fn direction_switch_cost_and_area() -> TestResult {
    let mut world = bake_world(&floors(2));
    let rope = world.areas_mut().define("rope")?;
    world.areas_mut().set_cost(rope, 3.0)?;
    let id = world.add_link(with(bridge(), |link| (link.two_way, link.tag) = (false, 77)))?;
    assert_eq!(world.publish()?.links, [id]);
    let found = find_path(world.mesh(), WEST, EAST);
    assert_eq!((found.points(), found.cost()), (&[WEST, bridge().from, bridge().to, EAST][..], 36.0));
    assert_eq!(found.links().iter().map(|link| (link.point, link.link, link.tag)).collect::<Vec<_>>(), [(1, id, 77)]);
    assert!(!reaches(world.mesh(), EAST, WEST) && !world.mesh().query().is_reachable(EAST, WEST, &Filter::default())?);
    world.set_link(id, with(bridge(), |link| (link.area, link.cost) = (rope, Some(2.0))))?;
    world.publish()?;
    assert_eq!(find_path(world.mesh(), EAST, WEST).cost(), 24.0);
    let no_rope = with(Filter::default(), |filter| filter.set_included(rope, false));
    assert_eq!(world.mesh().query().path(WEST, EAST, &no_rope)?.status(), PathStatus::Partial);
    for enabled in [false, true] {
        world.set_link_enabled(id, enabled)?;
        world.publish()?;
        assert_eq!((reaches(world.mesh(), WEST, EAST), world.mesh().island_count() == 1), (enabled, enabled));
    }
    Ok(())
}

/// A wide link is taken where it suits the path, and still works with part of it blocked.
#[test]
fn width() -> TestResult {
    let mut world = bake_world(&floors(2));
    world.add_link(with(bridge(), |link| link.width = 8.0))?;
    world.publish()?;
    for z in [8.0, 11.0, 16.0] {
        let cost = world.mesh().query().exact_path(WEST.with_z(z), EAST.with_z(z), &Filter::default())?.cost();
        assert!(
            (cost - 36.0).abs() < 0.01 && find_path(world.mesh(), WEST.with_z(z), EAST.with_z(z)).cost() < 36.5,
            "{cost}"
        );
    }
    world.add_obstacle(box_obstacle(39.0, 10.0, 6.0, 9.0))?;
    assert_eq!(world.publish()?.dangling, []);
    assert!(reaches(world.mesh(), WEST, EAST));
    Ok(())
}

/// Only the agent types that a link names may use it, and `ALL` covers types added later.
#[test]
fn agent_types() -> TestResult {
    let mut world = World::bake(&floors(2), &[settings_for_radius(0.5), settings_for_radius(1.0)])?;
    let large: AgentTypes = world.agent_types().skip(1).collect();
    let id = world.add_link(with(bridge(), |link| link.agent_types = large))?;
    world.add_agent_radius(AgentType::default(), 0.7)?;
    world.publish()?;
    let passing = |world: &World| {
        world.agent_types().map(|a| reaches(world.mesh_for(a).unwrap(), WEST, EAST)).collect::<Vec<_>>()
    };
    assert_eq!(passing(&world), [false, true, false]);
    world.set_link(id, bridge())?;
    world.publish()?;
    world.add_agent_radius(AgentType::default(), 2.0)?;
    world.publish()?;
    assert_eq!(passing(&world), [true; 4]);
    Ok(())
}

/// An end without mesh is reported by name, attaches when ground appears, and comes loose under an obstacle.
#[test]
fn dangling_ends() -> TestResult {
    let mut world = bake_world(&floors(1));
    let id = world.add_link(with(bridge(), |link| link.name = "ferry".into()))?;
    assert_eq!(world.publish()?.dangling, [id]);
    let ends: Vec<_> = world.dangling_ends().into_iter().map(|end| (end.link, end.name, end.position)).collect();
    assert_eq!(ends, [(id, "ferry".to_owned(), bridge().to)]);
    let (mesh, transform) = block([56.0, -1.0, 8.0], [70.0, 0.0, 16.0]);
    world.add_geometry(&mesh, transform)?;
    assert_eq!(world.publish()?.links, [id]);
    assert!(world.dangling_ends().is_empty() && reaches(world.mesh(), WEST, EAST));
    let cover = world.add_obstacle(box_obstacle(57.0, 12.0, 4.0, 4.0))?;
    assert_eq!(world.publish()?.dangling, [id]);
    assert!(!reaches(world.mesh(), WEST, EAST));
    world.remove_obstacle(cover)?;
    world.publish()?;
    assert!(reaches(world.mesh(), WEST, EAST));
    Ok(())
}

/// A link across many tiles works whichever end's tile is loaded first.
#[test]
fn far_link_in_either_load_order() -> TestResult {
    let (from, to) = (vec3(4.0, 0.0, 4.0), vec3(9004.0, 0.0, -7004.0));
    let mut world = bake_world(&level_of(&[slab(8.0, 8.0), block([9000.0, -1.0, -7008.0], [9008.0, 0.0, -7000.0])]));
    let tiles = [from, to].map(|end| world.tile(world.mesh().tile_at(end).unwrap()).unwrap());
    world.add_link(Link::new(from, to))?;
    for order in [[0, 1], [1, 0]] {
        tiles.iter().for_each(|tile| world.unload_tile(tile.coord()));
        for k in order {
            world.publish()?;
            assert!(!world.dangling_ends().is_empty());
            world.load_tile(tiles[k].clone())?;
        }
        world.publish()?;
        assert!(reaches(world.mesh(), from + Vec3::X, to) && reaches(world.mesh(), to - Vec3::X, from));
    }
    Ok(())
}

/// Four lift stops above one spot each attach to their own storey.
#[test]
fn stacked_lift_stops() -> TestResult {
    let decks = [0.0, 3.0, 6.0, 9.0].map(|y| block([0.0, y - 0.2, 0.0], [8.0, y, 8.0]));
    let (mut world, stop) = (bake_world(&level_of(&decks)), |k: usize| vec3(4.0, 3.0 * k as f32, 4.0));
    (0..3).try_for_each(|k| world.add_link(Link::new(stop(k), stop(k + 1))).map(drop))?;
    world.publish()?;
    for (a, b) in (0..16usize).map(|k| (k / 4, k % 4)).filter(|(a, b)| a != b) {
        let (mut query, from, to) = (world.mesh().query(), stop(a) + Vec3::X, stop(b) - Vec3::X);
        for found in [query.path(from, to, &Filter::default())?, query.exact_path(from, to, &Filter::default())?] {
            assert_eq!((found.links().len(), found.cost()), (a.abs_diff(b), 2.0 + 3.0 * a.abs_diff(b) as f32));
        }
    }
    Ok(())
}

/// The least cost over open floors, by relaxing every link until nothing improves.
fn cheapest(links: &[Link], from: Vec3, to: Vec3) -> f32 {
    let walk =
        |a: Vec3, b: Vec3| if (a.x / 56.0).floor() == (b.x / 56.0).floor() { a.distance(b) } else { f32::INFINITY };
    let ways = links.iter().flat_map(|link| {
        let cost = link.cost.unwrap_or(link.from.distance(link.to));
        [Some((link.from, link.to, cost)), link.two_way.then_some((link.to, link.from, cost))]
    });
    let (ways, mut reached): (Vec<_>, _) = (ways.flatten().collect(), vec![(from, 0.0)]);
    let best = |reached: &[(Vec3, f32)], goal| {
        reached.iter().map(|&(at, cost)| cost + walk(at, goal)).fold(f32::INFINITY, f32::min)
    };
    for _ in 0..ways.len() {
        reached = ways.iter().map(|&(a, b, cost)| (b, best(&reached, a) + cost)).chain([(from, 0.0)]).collect();
    }
    best(&reached, to)
}

/// With teleporters and chains of them, exact paths are the cheapest, and the others nearly so.
#[test]
fn teleporters_against_brute_force() -> TestResult {
    let mesh = bake_world(&floors(3)).mesh().clone();
    let mut ratios = [const { Vec::new() }; 3];
    for (stream, count) in [2, 4, 8, 16].into_iter().enumerate() {
        let (mut world, mut random, mut links) =
            (World::new(mesh.clone()), Random::for_test(stream as u64), Vec::new());
        let spot = |random: &mut Random| {
            random.point([1.0, 0.0, 1.0], [39.0, 0.0, 23.0]) + Vec3::X * 56.0 * random.below(3) as f32
        };
        for _ in 0..count {
            let mut link = Link::new(spot(&mut random), spot(&mut random));
            (link.two_way, link.cost) = (random.one_in(2), [None, Some(0.0), Some(3.0), Some(30.0)][random.below(4)]);
            world.add_link(link.clone())?;
            world.publish()?;
            links.push(link);
        }
        let (mut query, plain) = (world.mesh().query(), Filter::default());
        for _ in 0..150 {
            let (from, to) = (spot(&mut random), spot(&mut random));
            let wanted = cheapest(&links, from, to);
            let paths = [
                query.exact_path(from, to, &plain)?,
                query.path(from, to, &plain)?,
                query.path(from, to, &filter_with_key(0))?,
            ];
            for (mode, found) in paths.iter().enumerate() {
                assert_eq!(found.status() == PathStatus::Complete, wanted.is_finite(), "mode {mode}, {from} to {to}");
                let most = if mode == 0 { wanted + 0.01 } else { 1.15 * wanted + 3.0 };
                let is_close = !wanted.is_finite() || (wanted - 0.01..most).contains(&found.cost());
                assert!(is_close, "mode {mode}, stream {stream}: {} for {wanted}, {:?}", found.cost(), found.points());
                ratios[mode].extend(wanted.is_finite().then_some(found.cost() / wanted));
            }
        }
    }
    let means = ratios.map(|ratios| ratios.iter().sum::<f32>() / ratios.len() as f32);
    assert!(means.iter().all(|&mean| mean < 1.01), "{means:?}");
    Ok(())
}

/// The links of a bare mesh become its world's, and follow carving.
#[test]
fn a_mesh_keeps_its_links() -> TestResult {
    let mut world = bake_world(&floors(2));
    let id = world.add_link(with(bridge(), |link| (link.two_way, link.width, link.tag) = (false, 2.0, 5)))?;
    world.publish()?;
    let mut world = World::new(NavMesh::from_bytes(&world.to_bytes()?)?);
    assert_eq!(world.link(id).map(|link| (link.two_way, link.width, link.tag))?, (false, 2.0, 5));
    world.add_obstacle(box_obstacle(35.0, 12.0, 1.0, 1.0))?;
    world.publish()?;
    assert!(reaches(world.mesh(), WEST, EAST) && !reaches(world.mesh(), EAST, WEST));
    world.remove_link(id)?;
    world.publish()?;
    assert_eq!(world.mesh().island_count(), 2);
    Ok(())
}

/// A tile with too many link ends for a whole coarse graph is still searched well, and its file grows with the links.
#[test]
fn hundreds_of_links_in_one_tile() -> TestResult {
    let (mut world, mut random, mut sizes) = (flat_world(80.0, 16.0), Random::for_test(0), Vec::new());
    world.add_obstacle(box_obstacle(40.0, 8.0, 1.0, 20.0))?;
    for count in [150, 450] {
        for _ in 0..count {
            let ends = [[33.0, 38.0], [42.0, 47.0]].map(|[low, high]| random.point([low, 0.0, 1.0], [high, 0.0, 15.0]));
            world.add_link(Link::new(ends[0], ends[1]))?;
        }
        world.publish()?;
        sizes.push(world.mesh().to_bytes().len());
        let mut query = world.mesh().query();
        for _ in 0..10 {
            let [from, to] = [1.0, 60.0].map(|x| random.point([x, 0.0, 1.0], [x + 18.0, 0.0, 15.0]));
            let (path, exact) =
                (query.path(from, to, &Filter::default())?, query.exact_path(from, to, &Filter::default())?);
            assert!(path.status() == PathStatus::Complete && path.length() < 1.05 * exact.length(), "{path:?}");
        }
    }
    assert!(sizes[1] < 4 * sizes[0], "{sizes:?}");
    Ok(())
}

#[test]
fn nobody_flees_down_a_drop_to_a_threat_that_waits_there() {
    let ledge = block([0.0, 0.0, 0.0], [5.0, 3.0, 3.0]);
    let (mut world, mut path) = (bake_world(&level_of(&[slab(40.0, 3.0), ledge])), Path::default());
    let drop = with(Link::new([4.4, 3.0, 1.5], [6.0, 0.0, 1.5]), |link| link.two_way = false);
    world.add_link(drop).and_then(|_| world.publish()).unwrap();
    let refuge =
        world.mesh().query().flee([3.0, 3.0, 1.5], &[vec3(7.0, 0.0, 1.5)], 30.0, &Filter::default(), &mut path);
    assert_near(refuge.unwrap().unwrap().position.y, 3.0, 0.1);
}
