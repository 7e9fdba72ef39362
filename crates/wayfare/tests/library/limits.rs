//! Bad input is refused at once, by name.

use wayfare_testkit::prelude::*;

#[track_caller]
fn assert_refuses<T>(result: Result<T, Error>, wanted: &str) {
    match result.err() {
        Some(Error::InvalidValue { name, .. }) => assert_eq!(name, wanted),
        other => panic!("{other:?} does not refuse {wanted}"),
    }
}

#[test]
fn a_setting_out_of_range_is_refused_by_name() {
    // Each setting is checked, NaN and infinity included.
    type Field = fn(&mut BakeSettings) -> &mut f32;
    let fields: [(&str, Field, f32); 6] = [
        ("radius", |s| &mut s.radius, 0.0),
        ("height", |s| &mut s.height, 0.0),
        ("climb", |s| &mut s.climb, 2.0),
        ("slope", |s| &mut s.slope, 90.0),
        ("min_island_area", |s| &mut s.min_island_area, 1e9),
        ("tile_size", |s| &mut s.tile_size, 7.5),
    ];
    for (name, field, bad) in fields {
        for value in [bad, -1.0, f32::NAN, f32::INFINITY] {
            let mut settings = BakeSettings::default();
            *field(&mut settings) = value;
            assert_refuses(NavMesh::bake(&level_of_meshes(&[square_floor(5.0)]), &settings), name);
        }
    }
    let mut settings = BakeSettings::default();
    settings.threads = usize::MAX;
    assert_refuses(settings.validate(), "threads");
}

#[test]
fn every_agent_in_range_bakes() {
    // The settings derived for any allowed agent are valid, and keep the mesh that agent's radius from a ledge.
    for (radius, height) in [(0.05, 0.1), (0.05, 200.0), (0.3, 1.0), (3.0, 8.0), (50.0, 200.0), (10.0, 0.5)] {
        let mesh =
            NavMesh::bake(&level_of_meshes(&[square_floor(4.0 * radius)]), &BakeSettings::for_agent(radius, height))
                .unwrap();
        assert_near(mesh.bounds().unwrap().1.x, 3.0 * radius, 0.04 * f64::from(radius));
        assert_eq!(mesh.island_count(), 1);
    }
}

#[test]
fn bad_triangles_are_named() {
    // The error names the vertex, the triangle or the argument.
    assert_error_contains(TriMesh::new([[0.0; 3], [f32::NAN, 0.0, 0.0]], []), "vertex 1");
    assert_error_contains(TriMesh::new([[0.0; 3]; 3], [[0, 1, 2], [0, 1, 3]]), "triangle 1");
    assert_refuses(square_floor(1.0).with_triangle_areas([Area::GROUND]), "areas");
    assert_refuses(TriMesh::cuboid([1.0, -1.0, 1.0]), "size");
    assert_refuses(TriMesh::sphere(f32::NAN), "radius");
    assert_refuses(TriMesh::capsule(1.0, 1.0), "height");
    assert_refuses(TriMesh::cylinder(1.0, 0.0), "height");
    assert_refuses(TriMesh::heightmap(&[0.0; 5], 2, 1.0), "heights");
    assert_refuses(TriMesh::heightmap(&[], 0, 1.0), "heights");
    assert_refuses(TriMesh::heightmap(&[0.0; 4], 2, 0.0), "spacing");
}

#[test]
fn a_level_past_the_limits_is_refused() {
    // Extent, origin and tiles have limits, and a refused mesh leaves the level as it was.
    let mut level = level_of_meshes(&[square_floor(limits::MAX_COORDINATE)]);
    for shift in [vec3(limits::MAX_COORDINATE, 0.0, 0.0), Vec3::NAN] {
        assert_error_contains(level.add(&square_floor(1.0), Affine3A::from_translation(shift)), "the limit is 16384 m");
    }
    assert_eq!(level.triangle_count(), 2);
    assert_error_contains(NavMesh::bake(&level, &settings_with_tile_size(4.0)), "tiles");
    assert_refuses(Level::with_origin([0.0, f64::NAN, 0.0]), "origin");
    assert_refuses(Level::with_origin([2.0 * limits::MAX_ORIGIN, 0.0, 0.0]), "origin");
}

#[test]
fn a_level_at_the_limit_works() {
    // Ground in the very corner of the allowed space bakes, loads and is walked.
    for sign in [-1.0, 1.0] {
        let centre = Vec3::splat(sign * limits::MAX_COORDINATE) - sign * vec3(10.0, 0.0, 10.0);
        let mesh =
            NavMesh::from_bytes(&bake_mesh(&[transformed(&square_floor(10.0), yaw_transform(centre, 0.0))]).to_bytes())
                .unwrap();
        assert!(connects(&mesh, centre - vec3(9.0, 0.0, 9.0), centre + vec3(9.0, 0.0, 9.0)));
    }
}

#[test]
fn areas_costs_and_filters_are_bounded() {
    // There are 32 areas and 15 registered filters, and costs are positive and finite.
    let mut areas = Areas::default();
    let defined: Vec<Area> = (1..limits::MAX_AREAS).map(|k| areas.define(&format!("area {k}")).unwrap()).collect();
    assert_error_contains(areas.define("one more"), "\"one more\"");
    assert_eq!(areas.define("area 1"), Ok(defined[0]));
    assert_refuses(Areas::default().define(""), "area name");
    for cost in [0.0, -1.0, 1001.0, f32::NAN, f32::INFINITY] {
        assert_refuses(areas.set_cost(Area::GROUND, cost), "cost");
        assert_refuses(Filter::default().set_cost(Area::GROUND, cost), "cost");
    }
    assert_refuses(Filter::default().set_key(32, true), "key");
    let mut mesh = NavMesh::from_grid(1, &[Some(defined[30])], 1.0, &areas).unwrap();
    (0..limits::MAX_FILTERS).for_each(|k| mesh.register_filter(&filter_excluding(defined[k])).unwrap());
    assert_eq!(mesh.register_filter(&filter_excluding(defined[0])), Ok(()));
    assert_error_contains(mesh.register_filter(&filter_excluding(defined[20])), "15");
    assert_eq!(NavMesh::from_bytes(&mesh.to_bytes()).unwrap().areas(), &areas);
}

#[test]
fn queries_refuse_numbers_that_are_not_finite() {
    // NaN and infinity are errors that name the argument, or are near nothing; the query object stays usable.
    let mesh = bake_mesh(&[square_floor(5.0)]);
    let (mut query, good, filter) = (mesh.query(), Vec3::ZERO, &Filter::default());
    for bad in [
        vec3(f32::NAN, 0.0, 0.0),
        vec3(0.0, f32::NAN, 0.0),
        vec3(0.0, 0.0, f32::NEG_INFINITY),
        vec3(f32::MAX, 0.0, 0.0),
    ] {
        assert_refuses(query.nearest(bad, filter), "point");
        assert_refuses(query.nearest_in_box(bad, Vec3::ONE, filter), "point");
        assert_refuses(query.height_at(bad, filter), "point");
        for (from, to, name) in [(bad, good, "from"), (good, bad, "to")] {
            assert_refuses(query.path(from, to, filter), name);
            assert_refuses(query.exact_path(from, to, filter), name);
            assert_refuses(query.is_reachable(from, to, filter), name);
            assert_refuses(query.path_cost(from, to, filter), name);
            assert_refuses(query.raycast(from, to, filter), name);
            assert_refuses(query.slide(from, to, filter), name);
            assert_refuses(query.route_into(from, to, filter, &mut Default::default()), name);
            assert_refuses(mesh.paths(&[(from, to)], filter, &BatchSettings::default()), name);
        }
        assert_refuses(query.path_to_nearest(good, &[good, bad], filter, &mut Default::default()), "goals");
    }
    for bad in [-1.0, f32::NAN, f32::INFINITY] {
        assert_refuses(query.set_snap(bad), "snap");
        assert_refuses(query.nearest_wall(good, bad, filter), "radius");
        assert_refuses(query.random_point_near(good, bad, filter, 1), "radius");
    }
    assert_eq!(query.path(good, Vec3::X, filter).unwrap().points(), [good, Vec3::X]);
}
