//! Tests carved meshes against the true shapes of their obstacles.

use wayfare_testkit::prelude::*;

/// Whether an agent standing at `foot` is in the solid by more than a few millimetres.
fn collides(solid: &AnalyticShape, foot: Vec3, radius: f32, height: f32) -> bool {
    let rim = (0..16)
        .map(|k| Quat::from_rotation_y(k as f32 * std::f32::consts::FRAC_PI_8) * Vec3::X * (radius - 0.015).max(0.0));
    let mut body = rim
        .chain([Vec3::ZERO])
        .flat_map(|at| (0..9).map(move |k| at + Vec3::Y * (0.06 + (height - 0.08) * k as f32 / 8.0)));
    let is_deep = |at: Vec3| {
        [Vec3::ONE, vec3(-1.0, 1.0, 1.0), vec3(1.0, -1.0, 1.0), vec3(1.0, 1.0, -1.0)]
            .iter()
            .all(|&axis| [-0.003, 0.003].iter().all(|&by| solid.distance(at + axis * by) == 0.0))
    };
    xz(foot - solid.position).length() < solid.extent() + radius && body.any(|at| is_deep(foot + at))
}

/// Every vertex, the middle of every edge, and points between those and the middle of the polygon.
fn samples(mesh: &NavMesh) -> Vec<Vec3> {
    let mut points = Vec::new();
    for polygon in mesh.polygons() {
        let corners: Vec<Vec3> = polygon.vertices().collect();
        let middle = corners[0] + corners.iter().map(|&c| c - corners[0]).sum::<Vec3>() / corners.len() as f32;
        for (k, &corner) in corners.iter().enumerate() {
            let halfway = corner.midpoint(corners[(k + 1) % corners.len()]);
            let own = [corner, halfway, corner.midpoint(middle), middle];
            points.extend(own.map(|at| vec3(at.x, polygon.height_at(at.x, at.z), at.z)));
        }
    }
    points
}

/// Carves random solids. No agent on the mesh touches one, and ground is gone only within `slack` of touching.
fn check(world: World, stream: u64, count: usize, slack: f32) -> TestResult {
    check_with(world, Random::for_test(stream), count, slack)
}

fn check_with(mut world: World, mut random: Random, count: usize, slack: f32) -> TestResult {
    let filter = Filter::default();
    let (radius, height) = world.mesh().settings().map_or((0.0, 0.5), |agent| (agent.radius, agent.height));
    let mut query = world.mesh().query();
    let mut ground = |random: &mut Random| query.random_point(&filter, random.bits()).unwrap().position;
    let solid = |_| {
        let position = ground(&mut random) + Vec3::Y * random.range(-0.5, 2.5);
        AnalyticShape::random(&mut random, position, if count > 100 { 0.4 } else { 3.0 })
    };
    let solids: Vec<AnalyticShape> = (0..count).map(solid).collect();
    solids.iter().try_for_each(|solid| world.add_obstacle(solid.obstacle()).map(drop))?;
    world.publish()?;
    assert_valid_mesh(world.mesh());
    assert_queries_agree(world.mesh(), &filter, &mut random, 40);
    let (kept, gone): (Vec<_>, Vec<_>) =
        (0..2000).map(|_| ground(&mut random)).partition(|&at| is_walkable(world.mesh(), at));
    assert!(!kept.is_empty() && !gone.is_empty());
    for foot in samples(world.mesh()).into_iter().chain(kept) {
        let hit = solids.iter().find(|solid| collides(solid, foot, radius, height));
        assert!(hit.is_none(), "an agent at {foot} is in {hit:?}");
    }
    for foot in gone {
        let gaps = solids
            .iter()
            .flat_map(|solid| (0..=40).map(move |k| solid.distance(foot + Vec3::Y * height * k as f32 / 40.0)));
        let gap = gaps.fold(f32::INFINITY, f32::min);
        assert!(gap < radius + slack, "the ground at {foot} is gone, {gap} m from any obstacle");
    }
    Ok(())
}

/// On level ground the hole is the shape grown by the radius, to within its facets.
#[test]
fn level_ground() -> TestResult {
    (0..4).try_for_each(|stream| check(flat_world(24.0, 24.0), stream, 20, 0.1))
}

/// On slopes, hills and stairs the hole may be a little larger, but never smaller.
#[test]
fn uneven_ground() -> TestResult {
    let levels = [terrain_level(|x, z| 0.5 * x + 0.2 * z), terrain_level(steep_hills), level_of(&deck_with_stairs())];
    (0..9).try_for_each(|stream| check(bake_world(&levels[stream % 3]), stream as u64, 20, 0.3))
}

/// In these cases a tilted obstacle is partly sunk into a steep slope, or partly above the agent's head.
#[test]
fn tilted_obstacles_on_a_slope() -> TestResult {
    let world = bake_world(&terrain_level(|x, z| 0.5 * x + 0.2 * z));
    let mut seeds =
        [30, 83, 131, 152, 187, 198].into_iter().flat_map(|seed| [0, 3, 6].map(|stream| (seed << 20) ^ stream));
    seeds.try_for_each(|seed| check_with(world.clone(), Random::new(seed), 20, 0.15))
}

/// In these cases an obstacle hangs over a stair, and leaves too little headroom on the front of one step.
#[test]
fn low_obstacle_over_a_stair() -> TestResult {
    let world = bake_world(&level_of(&deck_with_stairs()));
    let mut seeds = [4, 22, 36, 40].into_iter().flat_map(|seed| [2, 5, 8].map(|stream| (seed << 20) ^ stream));
    seeds.try_for_each(|seed| check_with(world.clone(), Random::new(seed), 20, 0.4))
}

/// A mesh made from polygons has no agent, so its holes are the shapes themselves.
#[test]
fn imported_mesh() -> TestResult {
    let cells: Vec<_> = (0..400).map(|k| (k % 17 != 0).then_some(Area::GROUND)).collect();
    let mesh = NavMesh::from_grid(20, &cells, 1.0, &Areas::default())?;
    (0..3).try_for_each(|stream| check(World::new(mesh.clone()), stream, 30, 2.0))
}

/// Checks a floor whose lowest corner is this far along X and Z from an origin that is 1,000 km from zero.
fn check_far_floor(corner: f32, random: Random) -> TestResult {
    let (floor, place) = block([corner, -1.0, corner], [corner + 24.0, 0.0, corner + 24.0]);
    let mut level = Level::with_origin([1e6, 0.0, -1e6])?;
    level.add(&floor, place)?;
    check_with(bake_world(&level), random, 20, 0.11)
}

/// Carving is as good 1,000 km from zero, and at the limit of 16 km from the origin.
#[test]
fn far_from_zero() -> TestResult {
    let mut corners = [0.0, 16_000.0, -16_000.0].into_iter().zip(0..);
    corners.try_for_each(|(corner, stream)| check_far_floor(corner, Random::for_test(stream)))
}

/// In these cases a leg of a path grazes a vertex, and goes on through a sliver or past an edge of a millimetre.
#[test]
fn legs_that_graze_slivers_are_clear() -> TestResult {
    let east = [2, 28, 95].map(|seed| (16_000.0, (seed << 20) ^ 1));
    let west = [4, 19, 29, 37].map(|seed| (-16_000.0, (seed << 20) ^ 2));
    east.into_iter().chain(west).try_for_each(|(corner, seed)| check_far_floor(corner, Random::new(seed)))
}

/// Crates that are nearly in line leave pieces of ground a few millimetres wide between them. A post removes those too.
#[test]
fn no_sliver_is_left_between_obstacles_far_from_zero() {
    for_each_seed(60, |random| {
        let corner = random.pick(&[0.0, 8_200.0, 16_000.0, -16_000.0]);
        let (floor, place) = block([corner, -1.0, corner], [corner + 16.0, 0.0, corner + 16.0]);
        let mut level = Level::with_origin([0.0; 3]).unwrap();
        level.add(&floor, place).unwrap();
        let (mut world, turn) = (bake_world(&level), Quat::from_rotation_y(random.range(0.0, 6.3)));
        let at = |x: f32, z: f32| vec3(corner + 8.0, 1.0, corner + 8.0) + turn * vec3(x, 0.0, z);
        for x in [-5.0, 5.0, -2.5, 2.5, 0.0] {
            let mut obstacle = Obstacle::new(Shape::cuboid([1.0, 2.0, 1.0]), at(x, random.signed(0.005)));
            obstacle.rotation = turn * Quat::from_rotation_y(random.signed(0.003));
            world.add_obstacle(obstacle).unwrap();
        }
        let posts = [0; 8].map(|_| at(random.signed(7.0), random.pick(&[-1.0, 1.0]) + random.signed(0.4)));
        for post in posts {
            world.add_obstacle(Obstacle::new(Shape::cylinder(0.1, 2.0), post)).unwrap();
        }
        world.publish().unwrap();
        assert_valid_mesh(world.mesh());
        for ([a, b], _) in world.mesh().polygons().flat_map(polygon_edges) {
            for post in posts {
                let edge = [a, b].map(|end| xz(end - post).as_dvec2());
                let gap = closest_on_segment(edge, Vec2::ZERO.as_dvec2()).length();
                assert!(gap > 0.1 + 0.48, "the edge from {a} to {b} passes {gap} m from the post at {post}");
            }
        }
    });
}

/// Hundreds of overlapping obstacles in one tile leave a sound mesh.
#[test]
fn crowded_tile() -> TestResult {
    check(World::bake(&level_of(&[slab(16.0, 16.0)]), &[BakeSettings::for_agent(0.25, 2.0)])?, 0, 400, 0.1)
}

/// An obstacle carves the storey that it stands on, and neither the one above nor the one below.
#[test]
fn own_storey_only() -> TestResult {
    let mut world = bake_world(&level_of(&deck_with_stairs()));
    world.add_obstacle(box_obstacle(16.0, 8.0, 2.0, 2.0))?;
    world.add_obstacle(Obstacle::new(Shape::cylinder(1.0, 2.0), vec3(16.0, 4.0, 16.0)))?;
    world.publish()?;
    let walkable = [vec3(16.0, 0.0, 8.0), vec3(16.0, 3.0, 8.0), vec3(16.0, 0.0, 16.0), vec3(16.0, 3.0, 16.0)];
    assert_eq!(walkable.map(|at| is_walkable(world.mesh(), at)), [false, true, true, false]);
    Ok(())
}

/// A level beam blocks a slope only where it hangs low, and a hill that rises into one is blocked.
#[test]
fn beams_over_uneven_ground() -> TestResult {
    let hill = |x: f32, _: f32| (1.5 - 0.75 * (x - 10.0).abs()).max(0.0);
    for (ground, clear, blocked) in [
        (&(|x: f32, _: f32| 0.5 * x - 4.0) as &dyn Fn(f32, f32) -> f32, [8.3, 15.7], 12.0),
        (&hill, [14.5, 15.5], 10.0),
    ] {
        let mut world = bake_world(&terrain_level(ground));
        world.add_obstacle(Obstacle::new(Shape::cuboid([24.0, 0.2, 1.0]), vec3(12.0, 2.9, 12.0)))?;
        world.publish()?;
        let walkable = |x: f32| is_walkable(world.mesh(), vec3(x, ground(x, 12.0), 12.0));
        assert_eq!((clear.map(walkable), walkable(blocked)), ([true; 2], false));
    }
    Ok(())
}

/// After a carve on rolling terrain, heights are still those of the level.
#[test]
fn heights_survive_a_carve() -> TestResult {
    let mut checked = 0;
    let (mut world, mut random) = (bake_world(&terrain_level(steep_hills)), Random::for_test(0));
    for _ in 0..20 {
        let at = random.point([0.0; 3], [24.0; 3]);
        world.add_obstacle(
            AnalyticShape::random(&mut random, vec3(at.x, steep_hills(at.x, at.z), at.z), 2.0).obstacle(),
        )?;
    }
    assert!(!world.publish()?.is_empty());
    for at in samples(world.mesh()) {
        checked += 1;
        // The level's triangles are themselves up to 5.2 cm from the formula.
        assert!((at.y - steep_hills(at.x, at.z)).abs() < 0.06, "{at}");
    }
    assert_at_least(checked, 500, "points");
    Ok(())
}
