//! Tests rays and slides along the surface.

use wayfare_testkit::prelude::*;

#[test]
fn rays_stop_where_the_ground_does() {
    // A ray gets as far as allowed polygons cover its line, also from corner to corner and along walls.
    let counts = for_each_seed(10, |random| {
        let mut compared = 0;
        let grid = AreaGrid::random(random, 24);
        let mesh =
            if random.chance(0.6) { grid.mesh() } else { bake_mesh_tiled(&floor_with_obstacles(random, 12.0, 8), 4.0) };
        let (graph, mut query, filter) =
            (VisibilityGraph::new(&mesh, Some(grid.mud)), mesh.query(), filter_excluding(grid.mud));
        let (vertices, is_grid) = (graph.outlines.concat(), mesh.settings().is_none());
        for _ in 0..1000 {
            let on_vertices = is_grid && random.chance(0.7);
            let [from, to] = [0; 2].map(|_| match random.pick(&vertices).as_vec2() {
                vertex if on_vertices => vec3(vertex.x, 0.0, vertex.y),
                _ => random_position(&mut query, &filter, random),
            });
            let ray = query.raycast(from, to, &filter).unwrap();
            // A ray that meets a wall at a slant may run on while it is within rounding of the wall.
            let reached = from.lerp(to, graph.clear_fraction(xz_f64(from), xz_f64(to)) as f32);
            let aside = xz_f64(to - from).normalize_or_zero().perp() * 3e-4;
            let grazes =
                |side| graph.clear_fraction(xz_f64(from) + side, xz_f64(to) + side) * f64::from(from.distance(to));
            let is_close_call = !on_vertices && (grazes(aside) - grazes(-aside)).abs() > 0.01;
            assert!(
                ray.end.position.distance(reached) < 0.02 || is_close_call,
                "{from} to {to}: {ray:?}, not {reached}"
            );
            compared += usize::from(!is_close_call);
            assert_near(ray.distance, from.distance(ray.end.position), 0.001);
            assert_eq!(ray.blocked, ray.end.position != to, "{from} to {to}: {ray:?}");
            assert_eq!(
                ray.normal.is_some_and(|normal| normal.dot(to - from) < 0.0),
                ray.blocked,
                "{from} to {to}: {ray:?}"
            );
        }
        compared
    });
    assert_at_least(counts.iter().sum(), 9500, "rays that are no close call");
}

#[test]
fn a_ray_passes_through_a_vertex_fan() {
    // A ray through, from or to a vertex of many polygons is clear in every direction, along the spokes too.
    let rim: Vec<Vec3> = directions(24).map(|way| vec3(way.x as f32, 0.0, way.y as f32) * 3.0).collect();
    for hub in [Vec3::ZERO, vec3(101.3, 0.0, -7.7)] {
        let mut source = PolygonMesh::new(rim.iter().map(|&point| hub + point).chain([hub]));
        (0..24).for_each(|k| _ = source.add_polygon(&[24, k, (k + 1) % 24], Area::GROUND));
        let mut query = NavMesh::from_polygons(&source).unwrap().query();
        for way in directions(96).map(|way| vec3(way.x as f32, 0.0, way.y as f32) * 2.9) {
            for (from, to) in [(hub - way, hub + way), (hub, hub + way), (hub + way, hub)] {
                let ray = query.raycast(from, to, &Filter::default()).unwrap();
                assert!(!ray.blocked, "{from} to {to}: {ray:?}");
                assert_near(ray.cost, from.distance(to), 0.001);
            }
        }
    }
}

#[test]
fn rays_along_walls_and_borders_are_clear() {
    // A ray that grazes the mesh's edge, runs along a tile border or has no length is clear.
    for_each_seed(6, |random| {
        let mesh = bake_mesh_tiled(&floor_with_obstacles(random, 12.0, 8), 4.0);
        let mut query = mesh.query();
        for ([a, b], _) in mesh.polygons().flat_map(polygon_edges) {
            for (from, to) in [(a, b), (b, a), (a, a), (a.midpoint(b), b), (a.lerp(b, 0.3), a.lerp(b, 0.7))] {
                assert!(!query.raycast(from, to, &Filter::default()).unwrap().blocked, "{from} to {to}");
            }
        }
    });
    let mut query = bake_mesh_tiled(&[square_floor(12.0)], 4.0).query();
    for (from, to) in [([-11.5, 0.0, 4.0], [11.5, 0.0, 4.0]), ([0.0, 0.0, 11.0], [0.0, 0.0, -8.0])] {
        assert!(!query.raycast(from, to, &Filter::default()).unwrap().blocked);
    }
}

#[test]
fn a_ray_says_what_stopped_it() {
    // It gives the wall's normal, the blocking area or none, and the cost up to there. A bad start is an error.
    let grid = AreaGrid::new(10, |x, _, mud| Some(if (4..6).contains(&x) { mud } else { Area::GROUND }));
    let (mut query, from) = (grid.mesh().query(), vec3(1.0, 0.0, 5.5));
    let ray = query.raycast(from, [1e9, 0.0, 5.5], &filter_with_cost(grid.mud, 3.0)).unwrap();
    assert_eq!((ray.blocked, ray.normal, ray.blocking_area), (true, Some(Vec3::NEG_X), None));
    assert_near(ray.distance, 9.0, 0.001);
    assert_near(ray.cost, 13.0, 0.001);
    let ray = query.raycast(from, [9.0, 0.0, 5.5], &filter_excluding(grid.mud)).unwrap();
    assert_eq!((ray.blocked, ray.normal, ray.blocking_area), (true, Some(Vec3::NEG_X), Some(grid.mud)));
    assert_near_point(ray.end.position, [4.0, 0.0, 5.5], 0.001);
    assert_eq!(query.raycast([-3.0, 0.0, 5.0], from, &Filter::default()), Err(Error::OffMesh));
}

#[test]
fn a_far_target_does_not_let_a_ray_through_walls() {
    // How far away the target is changes nothing about where a ray is stopped.
    for_each_seed(4, |random| {
        let mut query = bake_mesh(&floor_with_obstacles(random, 12.0, 12)).query();
        for _ in 0..500 {
            let (from, way) =
                (random_position(&mut query, &Filter::default(), random), random.point_xz(1.0).normalize());
            let mut end = |target: Vec3| query.raycast(from, from + target, &Filter::default()).unwrap().end.position;
            // A ray that grazes a corner may go either way, so the near ones fan out by a few millimetres.
            let near = [-1.0, 0.0, 1.0].map(|side| end(way * 40.0 + way.cross(Vec3::Y) * 0.005 * side));
            let far = end(way * 1e6);
            assert!(near.iter().any(|near| near.distance(far) < 0.05), "from {from}: {far}, not {near:?}");
        }
    });
}

#[test]
fn a_ray_climbs_slopes_but_reaches_no_other_storey() {
    // A ray up a ramp is clear; one that ends above or below its target, on another storey, is not.
    let mut query = bake_mesh(&deck_with_ramp()).query();
    let ray = query.raycast([-12.0, 0.0, 0.0], [5.0, 3.0, 0.0], &Filter::default()).unwrap();
    assert_eq!((ray.blocked, ray.end.position), (false, vec3(5.0, 3.0, 0.0)));
    for (from, to) in
        [([15.0, 0.0, 0.0], [5.0, 3.0, 0.0]), ([2.0, 3.0, 0.0], [5.0, 0.0, 0.0]), ([5.0, 0.0, 0.0], [5.0, 3.0, 0.0])]
    {
        assert!(query.raycast(from, to, &Filter::default()).unwrap().blocked, "{from:?} to {to:?}");
    }
    assert!(!query.raycast([15.0, 0.0, 0.0], [5.0, 1.0, 0.0], &Filter::default()).unwrap().blocked);
}

#[test]
fn rays_agree_with_paths() {
    // Between points of the mesh, a ray is clear just when the shortest path is that straight line.
    for_each_seed(8, |random| {
        let mut query = bake_mesh(&random_clutter(random, 12.0, 14)).query();
        for _ in 0..300 {
            let [from, to] = [0; 2].map(|_| random_position(&mut query, &Filter::default(), random));
            let (ray, path) = (
                query.raycast(from, to, &Filter::default()).unwrap(),
                query.exact_path(from, to, &Filter::default()).unwrap(),
            );
            let is_line = path.points().len() == 2 && path.points()[1].distance(to) < 0.001;
            assert_eq!(ray.blocked, !is_line, "{from} to {to}: {ray:?}, {:?}", path.points());
        }
    });
}

#[test]
fn the_buffer_keeps_the_first_polygons() {
    // The buffer holds the first polygons crossed, in order, says when there were more, and changes no answer.
    let mesh = bake_mesh_tiled(&[square_floor(20.0)], 4.0);
    let (mut query, from, to) = (mesh.query(), vec3(-18.0, 0.0, 1.0), vec3(18.0, 0.0, 2.0));
    let mut all = CrossedPolygons::with_capacity(usize::MAX);
    let ray = query.raycast_into(from, to, &Filter::default(), &mut all).unwrap();
    let count = all.polygons().len();
    assert!(count >= 10 && all.polygons()[count - 1] == ray.end.polygon);
    assert!(all.polygons().windows(2).all(|pair| mesh.polygon(pair[0]).unwrap().portal_to(pair[1]).is_some()));
    for capacity in [0, 3, count - 1, count] {
        let mut some = CrossedPolygons::with_capacity(capacity);
        for _ in 0..2 {
            assert_eq!(query.raycast_into(from, to, &Filter::default(), &mut some), Ok(ray));
            assert_eq!((some.polygons(), some.overflowed()), (&all.polygons()[..capacity], capacity < count));
        }
    }
}

#[test]
fn a_slide_follows_a_wall_into_a_corner() {
    // A move into a wall keeps its part along the wall, across tiles, and stops in a corner.
    let mut query = bake_mesh_tiled(&[square_floor(10.5)], 4.0).query();
    assert_near_point(
        query.slide([1.0, 0.0, 1.0], [2.0, 0.0, 3.0], &Filter::default()).unwrap().position,
        [2.0, 0.0, 3.0],
        0.0,
    );
    assert_near_point(
        query.slide([9.0, 0.0, -5.0], [14.0, 0.0, 5.0], &Filter::default()).unwrap().position,
        [10.0, 0.0, 5.0],
        0.002,
    );
    assert_near_point(
        query.slide([9.0, 0.0, 7.0], [14.0, 0.0, 12.0], &Filter::default()).unwrap().position,
        [10.0, 0.0, 10.0],
        0.002,
    );
}

#[test]
fn a_slide_is_not_caught_where_a_turned_wall_crosses_a_tile_border() {
    for_each_seed(40, |random| {
        let turn = yaw_transform(random.point_xz(2.0), random.range(0.0, 6.3));
        let mut query =
            bake_mesh_tiled(&[transformed(&horizontal_quad([-30.0, -3.0], [30.0, 3.0], 0.0), turn)], 4.0).query();
        let (step, mut at) = (
            turn.transform_vector3(vec3(0.1, 0.0, random.pick(&[0.0003, 0.05]))),
            turn.transform_point3(vec3(-25.0, 0.0, 2.5)),
        );
        (0..500).for_each(|_| at = query.slide(at, at + step, &Filter::default()).unwrap().position);
        assert_near(turn.inverse().transform_point3(at).x, 25.0, 1.0);
    });
}

#[test]
fn a_slide_is_not_caught_by_a_wall_that_runs_nearly_along_a_tile_border() {
    for_each_seed(60, |random| {
        let turn = yaw_transform(vec3(0.0, 0.0, random.range(1.0, 2.0)), random.range(-0.1, 0.1));
        let mut query =
            bake_mesh_tiled(&[transformed(&horizontal_quad([-30.0, -3.0], [30.0, 3.0], 0.0), turn)], 4.0).query();
        for way in [1.0, -1.0] {
            let (step, mut at) = (
                turn.transform_vector3(vec3(0.02 * way, 0.0, 0.004)),
                turn.transform_point3(vec3(-25.0 * way, 0.0, 2.5)),
            );
            (0..2500).for_each(|_| at = query.slide(at, at + step, &Filter::default()).unwrap().position);
            assert_near(turn.inverse().transform_point3(at).x * way, 25.0, 1.0);
        }
    });
}

#[test]
fn sliding_never_leaves_the_mesh() {
    // Fed its own result for thousands of frames, a slide stays in its polygon, on its island, and loses no ground.
    for_each_seed(6, |random| {
        let mesh = bake_mesh_tiled(&random_clutter(random, 8.0, 10), 4.0);
        let mut query = mesh.query();
        let (mut at, mut step) = (query.random_point(&Filter::default(), random.bits()).unwrap(), Vec3::ZERO);
        let island = mesh.polygon(at.polygon).unwrap().island();
        for frame in 0..5000 {
            step = if frame % 100 == 0 { random.point_xz(0.3) } else { step };
            let (from, to) = (at.position, at.position + step);
            at = query.slide(at, to, &Filter::default()).unwrap();
            let polygon = mesh.polygon(at.polygon).unwrap();
            let inside = closest_in_polygon(&polygon.vertices().map(xz_f64).collect::<Vec<_>>(), xz_f64(at.position));
            assert!(
                inside.distance(xz_f64(at.position)) < 0.002 && polygon.island() == island,
                "{from} to {to}: {at:?}"
            );
            assert!(
                xz_f64(at.position).distance(xz_f64(to)) <= f64::from(step.length()) + 0.001,
                "{from} to {to}: {at:?}"
            );
        }
    });
}

#[test]
fn nothing_passes_between_cells_that_touch_at_a_corner() {
    // Two obstacles that touch at a point stop rays and paths, which go round.
    let cells: Vec<_> = (0..16).map(|k| (k != 6 && k != 9).then_some(Area::GROUND)).collect();
    let mut query = NavMesh::from_grid(4, &cells, 1.0, &Areas::default()).unwrap().query();
    let (from, to) = (vec3(1.5, 0.0, 1.5), vec3(2.5, 0.0, 2.5));
    assert_near_point(query.raycast(from, to, &Filter::default()).unwrap().end.position, [2.0, 0.0, 2.0], 0.001);
    for path in
        [query.path(from, to, &Filter::default()).unwrap(), query.exact_path(from, to, &Filter::default()).unwrap()]
    {
        assert_near(path.length(), 2.0 + 2f64.sqrt(), 0.001);
    }
}

#[test]
fn a_ray_along_the_border_of_two_areas_pays_for_the_cheaper() {
    let mut areas = Areas::default();
    let mud = areas.define_with_cost("mud", 5.0).unwrap();
    for rows in [[Area::GROUND, mud], [mud, Area::GROUND]] {
        let mesh = NavMesh::from_grid(8, rows.map(|area| [Some(area); 8]).as_flattened(), 1.0, &areas).unwrap();
        for (from, to) in [(0.0, 8.0), (8.0, 0.0), (2.5, 7.0), (7.0, 2.5)] {
            let ray = mesh.query().raycast([from, 0.0, 1.0], [to, 0.0, 1.0], &Filter::default()).unwrap();
            assert_eq!((ray.blocked, ray.cost), (false, ray.distance));
        }
    }
}
