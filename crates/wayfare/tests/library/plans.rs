//! A plan's mesh holds just the points that are a radius inside its ground, as measured on the shapes themselves.

use wayfare_testkit::prelude::*;

fn edges(ring: &[Vec2]) -> impl Iterator<Item = (Vec2, Vec2)> {
    (0..ring.len()).map(|k| (ring[k], ring[(k + 1) % ring.len()]))
}

fn segment_distance(point: Vec2, (a, b): (Vec2, Vec2)) -> f32 {
    point.distance(a.lerp(b, ((point - a).dot(b - a) / a.distance_squared(b)).clamp(0.0, 1.0)))
}

/// The distance to a polygon's edge, which is negative inside it.
fn signed_distance(point: Vec2, ring: &[Vec2]) -> f32 {
    let crossed = edges(ring).filter(|(a, b)| (a.y > point.y) != (b.y > point.y));
    let winding: f32 = crossed.map(|(a, b)| (b - a).perp_dot(point - a).signum()).sum();
    let distance = edges(ring).map(|edge| segment_distance(point, edge)).fold(f32::MAX, f32::min);
    if winding == 0.0 { distance } else { -distance }
}

/// A polygon of either winding, which is usually concave.
fn star(random: &mut Random, center: Vec2, size: f32) -> Vec<Vec2> {
    let (count, turn) = (random.integer(3, 8), random.pick(&[-1.0, 1.0]) * std::f32::consts::TAU);
    let start = random.range(0.0, 7.0);
    let point = |k| center + Vec2::from_angle(start + turn * k as f32 / count as f32) * random.range(0.4, 1.0) * size;
    (0..count).map(point).collect()
}

fn area_under(query: &mut Query, at: Vec3) -> Option<Area> {
    let found = query.nearest(at, &Filter::default()).unwrap().filter(|found| found.position.distance(at) < 1e-3)?;
    Some(query.mesh().polygon(found.polygon).unwrap().area())
}

fn status(mesh: &NavMesh, from: Vec3, to: Vec3) -> PathStatus {
    mesh.query().path(from, to, &Filter::default()).unwrap().status()
}

#[test]
fn the_mesh_keeps_a_radius_from_overlapping_shapes_of_any_winding() {
    for_each_seed(6, |random| {
        let (pixels, radius) = (PlanScale::new(32.0).unwrap(), random.range(6.0, 16.0));
        let place = |random: &mut Random| Vec2::new(random.signed(250.0), random.signed(250.0));
        let rim = [[-300.0, -300.0], [-300.0, 300.0], [300.0, 300.0], [300.0, -300.0]].map(Vec2::from);
        let stars = Vec::from_iter((0..14).map(|_| (place(random), random.range(30.0, 90.0))));
        let stars = Vec::from_iter(stars.into_iter().map(|(center, size)| star(random, center, size)));
        let (holes, walls, marks) = (&stars[..3], &stars[3..10], &stars[10..]);
        let (fence, well) = ((place(random), place(random)), place(random));

        let mut plan = Plan::new(pixels);
        let areas = ["mud", "road"].map(|name| plan.areas_mut().define(name).unwrap());
        walls.iter().for_each(|wall| plan.add_wall(&PlanShape::polygon(wall.clone())).unwrap());
        plan.add_floor(&holes.iter().cloned().fold(PlanShape::polygon(rim), PlanShape::with_hole)).unwrap();
        plan.add_wall(&PlanShape::line([fence.0, fence.1], 0.0)).unwrap();
        plan.add_wall(&PlanShape::circle(well, 40.0)).unwrap();
        (0..4).rev().for_each(|k| plan.add_area(&PlanShape::polygon(marks[k].clone()), areas[k / 2]).unwrap());
        let settings = with(pixels.bake_settings(radius), |settings| settings.min_island_area = 0.0);
        let mut query = NavMesh::bake(&plan.to_level().unwrap(), &settings).unwrap().query();

        for point in (0..1500).map(|_| place(random) * 1.25) {
            let others = [-signed_distance(point, &rim), segment_distance(point, fence), point.distance(well) - 40.0];
            let room = stars[..10].iter().map(|ring| signed_distance(point, ring)).chain(others).fold(1e9, f32::min);
            let (spare, found) = (pixels.to_metres(room - radius), area_under(&mut query, pixels.to_world(point)));
            assert!(if found.is_some() { spare > -0.04 } else { spare < 0.11 }, "{point} has {spare} m to spare");
            let depths = Vec::from_iter(marks.iter().map(|ring| signed_distance(point, ring)));
            if found.is_some() && depths.iter().all(|depth| depth.abs() > 0.5) {
                let wanted = depths.iter().position(|&depth| depth < 0.0).map_or(Area::GROUND, |k| areas[k / 2]);
                assert_eq!(found, Some(wanted), "at {point}");
            }
        }
    });
}

#[test]
fn cells_connect_through_their_sides_and_never_through_corners() {
    const SIDE: usize = 12;
    for_each_seed(6, |random| {
        let (cell, corner) = (random.pick(&[0.16, 0.5, 1.0]), Vec2::new(random.signed(9.0), -3.0));
        let is_wall = Vec::from_iter((0..SIDE * SIDE).map(|_| random.chance(0.42)));
        let cells = |wanted| PlanShape::cells(corner, [cell; 2], SIDE, is_wall.iter().map(|&wall| wall == wanted));
        let mut plan = Plan::default();
        if cell > 0.2 && random.one_in(2) {
            plan.add_floor(&cells(false)).unwrap();
        } else {
            plan.add_floor(&PlanShape::rectangle(corner, corner + cell * SIDE as f32)).unwrap();
            plan.add_wall(&cells(true)).unwrap();
        }
        let settings = with(PlanScale::default().bake_settings(cell / 3.0), |settings| settings.min_island_area = 0.0);
        let mut query = NavMesh::bake(&plan.to_level().unwrap(), &settings).unwrap().query();

        let free = Vec::from_iter((0..SIDE * SIDE).filter(|&k| !is_wall[k]));
        let center = |k: usize| corner + (Vec2::new((k % SIDE) as f32, (k / SIDE) as f32) + 0.5) * cell;
        let pairs = || free.iter().flat_map(|&a| free.iter().map(move |&b| (a, b)));
        let touching = Vec::from_iter(pairs().filter(|&(a, b)| center(a).distance(center(b)) < 1.1 * cell));
        let mut room = Vec::from_iter(0..SIDE * SIDE);
        free.iter().for_each(|_| touching.iter().for_each(|&(a, b)| room[a] = room[a].min(room[b])));
        for (a, b) in pairs().filter(|&(a, b)| a < b && center(a).distance(center(b)) < 2.1 * cell) {
            let [from, to] = [a, b].map(|k| PlanScale::default().to_world(center(k)));
            let is_reachable = query.is_reachable(from, to, &Filter::default()).unwrap();
            assert_eq!(is_reachable, room[a] == room[b], "from {from} to {to}, with cells of {cell} m");
        }
    });
}

#[test]
fn floors_that_touch_are_joined_and_the_thinnest_wall_parts_them() -> TestResult {
    let (from, to) = (vec3(1.0, 0.0, 5.0), vec3(9.0, 0.0, 5.0));
    let (top, bottom) = (Vec2::new(4.0, 0.0), Vec2::new(6.1, 10.0));
    let mut plan = Plan::default();
    plan.add_floor(&PlanShape::polygon([Vec2::ZERO, top, bottom, Vec2::new(0.0, 10.0)]))?;
    let (near, far) = (top.lerp(bottom, 0.13), top.lerp(bottom, 0.87));
    plan.add_floor(&PlanShape::polygon([near, far, far.with_x(10.0), near.with_x(10.0)]))?;
    assert_eq!(status(&NavMesh::bake(&plan.to_level()?, &BakeSettings::default())?, from, to), PathStatus::Complete);

    for wall in [PlanShape::line([top, bottom], 0.0), PlanShape::rectangle([3.0, 0.0], [3.0, 10.0])] {
        let mut parted = plan.clone();
        parted.add_wall(&wall)?;
        let mesh = NavMesh::bake(&parted.to_level()?, &BakeSettings::default())?;
        assert_eq!(status(&mesh, from, to), PathStatus::Partial);
    }
    Ok(())
}

#[test]
fn a_goal_beside_a_wall_snaps_to_its_own_side() -> TestResult {
    let mut plan = Plan::default();
    plan.add_floor(&PlanShape::rectangle([0.0, 0.0], [10.0, 10.0]))?;
    // The nook between these is too narrow for a mesh, and opens towards +x.
    plan.add_wall(&PlanShape::line([[6.2, 4.6], [5.0, 4.6], [5.0, 5.4], [6.2, 5.4]], 0.0))?;
    let mesh = NavMesh::bake(&plan.to_level()?, &BakeSettings::default())?;
    let found = mesh.query().nearest([5.1, 0.0, 5.0], &Filter::default())?.unwrap();
    assert!(found.position.x > 6.2, "{}", found.position);
    Ok(())
}

#[test]
fn cells_are_merged_into_few_triangles() -> TestResult {
    let mut plan = Plan::default();
    plan.add_floor(&PlanShape::cells([0.0, 0.0], [1.0, 1.0], 300, vec![true; 300 * 300]))?;
    plan.add_wall(&PlanShape::cells([0.0, 0.0], [1.0, 1.0], 300, (0..300 * 300).map(|k| k % 300 == 7)))?;
    assert_eq!(plan.to_level()?.triangle_count(), 2 * 2 + 4 * 2);
    Ok(())
}

#[test]
fn items_and_agents_are_placed_in_the_games_unit() -> TestResult {
    let pixels = PlanScale::new(20.0)?;
    let mut plan = Plan::new(pixels);
    plan.add_floor(&PlanShape::rectangle([0.0, 0.0], [300.0, 300.0]))?;
    let mut world = World::bake(&plan.to_level()?, &[pixels.bake_settings(8.0)])?;
    let beam = Obstacle::new(pixels.rectangle([200.0, 10.0]), pixels.to_world([150.0, 150.0]));
    world.add_obstacle(with(beam, |beam| beam.rotation = pixels.rotation(45.0)))?;
    let wedge = pixels.polygon([[0.0, 0.0], [40.0, 0.0], [0.0, 40.0]]);
    world.add_obstacle(Obstacle::new(wedge, pixels.to_world([20.0, 240.0])))?;
    world.add_obstacle(Obstacle::new(pixels.circle(20.0), pixels.to_world([260.0, 40.0])))?;
    world.publish()?;
    let mut query = world.mesh().query();
    let points = [[200.0, 200.0], [200.0, 100.0], [30.0, 250.0], [58.0, 278.0], [234.0, 40.0], [229.0, 40.0]];
    let is_free = points.map(|point| area_under(&mut query, pixels.to_world(point)).is_some());
    assert_eq!(is_free, [false, true, false, true, false, true]);

    let mut crowd = Crowd::new(world);
    let agent = crowd.spawn(pixels.agent([20.0, 20.0], 8.0, 100.0))?;
    crowd.start_move(agent, Move::to(pixels.to_world([200.0, 20.0])))?;
    (0..30).try_for_each(|_| crowd.step(1.0 / 30.0))?;
    assert!(pixels.to_plan(crowd.agent(agent)?.velocity()).distance(Vec2::new(100.0, 0.0)) < 1.0);
    Ok(())
}

#[test]
fn bad_shapes_and_tangled_plans_are_refused_by_name() {
    let mut plan = Plan::new(PlanScale::new(2.0).unwrap());
    for (shape, wanted) in [
        (PlanShape::polygon([[0.0, 0.0], [1.0, 1.0]]), "polygon must have at least 3 points"),
        (PlanShape::rectangle([0.0, 0.0], [f32::NAN, 1.0]), "polygon has a point at [NaN, 0]"),
        (PlanShape::rectangle([0.0, 0.0], [4e4, 1.0]), "32768 at this scale"),
        (PlanShape::circle([0.0, 0.0], -1.0), "radius must be"),
        (PlanShape::circle([0.0, 0.0], 1.0).with_hole([[0.0, 0.0]]), "hole must have"),
        (PlanShape::cells([0.0, 0.0], [1.0, 1.0], 2, [true; 3]), "whole rows"),
        (PlanShape::cells([0.0, 0.0], [1.0, 0.0], 2, [true; 4]), "cell_size must be"),
    ] {
        let message = plan.add_wall(&shape).unwrap_err().to_string();
        assert!(message.contains(wanted), "{message}");
    }
    let mut random = Random::new(1);
    plan.add_wall(&PlanShape::polygon((0..20_000).map(|_| [random.signed(900.0), random.signed(900.0)]))).unwrap();
    assert!(plan.to_mesh().unwrap_err().to_string().contains("cross each other"));
}
