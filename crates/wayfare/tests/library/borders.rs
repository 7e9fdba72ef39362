//! Tile borders never show in the result.

use wayfare_testkit::prelude::*;

#[test]
fn a_box_slid_over_a_tile_corner_changes_nothing() {
    // Connectivity and area depend neither on where a box stands among the tiles, nor on their size.
    let mut areas = Vec::new();
    for step in -160..=160 {
        let shift = yaw_transform(vec3(step as f32, 0.0, step as f32) / 100.0, 0.0);
        let scene = |half: f32| {
            let parts =
                [horizontal_quad([-5.0, -2.1], [5.0, 2.1], 0.0), box_mesh([-0.4, 0.0, -half], [0.4, 3.0, half])];
            bake_mesh_tiled(&parts.map(|part| transformed(&part, shift)), [4.0, 5.0, 16.0][(step + 160) as usize % 3])
        };
        let (open, shut) = (scene(1.0), scene(1.2));
        assert_eq!((open.island_count(), shut.island_count()), (1, 2), "at {step} cm");
        assert_valid_mesh(&open);
        for z in [-1.55, 1.55] {
            let [from, to] = [-4.0, 4.0].map(|x| shift.transform_point3(vec3(x, 0.0, z)));
            assert!(!open.query().raycast(from, to, &Filter::default()).unwrap().blocked, "at {step} cm");
        }
        areas.push(open.walkable_area());
    }
    areas.iter().for_each(|&area| assert_near(area, areas[0], 0.15));
}

#[test]
fn tile_size_and_order_of_geometry_do_not_change_the_ground() {
    // The same level has the same area under any tiling, and added in any order. So it has the same connections,
    // where they have 10 cm to spare.
    let counts = for_each_seed(10, |random| {
        let mut reachable = 0;
        let mut parts = random_clutter(random, 12.0, 12);
        let first = bake_mesh_tiled(&parts, 32.0);
        parts.reverse();
        let second = bake_mesh_tiled(&parts, random.pick(&[4.0, 5.0, 8.0]));
        assert_near(second.walkable_area(), first.walkable_area(), 1.0);
        let mut wider = BakeSettings::for_agent(0.55, 2.0);
        wider.climb = 0.37;
        let wider = NavMesh::bake(&level_of_meshes(&parts), &wider).unwrap();
        for _ in 0..100 {
            let [from, to] = [0; 2].map(|_| random_position(&mut wider.query(), &Filter::default(), random));
            let is_reachable = |mesh: &NavMesh| mesh.query().is_reachable(from, to, &Filter::default()).unwrap();
            reachable += usize::from(is_reachable(&wider));
            assert!(!is_reachable(&wider) || (is_reachable(&first) && is_reachable(&second)), "{from} to {to}");
        }
        reachable
    });
    assert_at_least(counts.iter().sum(), 500, "reachable pairs");
}

/// Returns the greatest difference in height between two neighbours along their portal.
fn highest_step(mesh: &NavMesh) -> f32 {
    let mut portals = 0;
    let mut highest = 0.0f32;
    for polygon in mesh.polygons() {
        for ([a, b], across) in polygon_edges(polygon) {
            let Some(other) = across.map(|id| mesh.polygon(id).unwrap()) else { continue };
            portals += 1;
            for at in (0..=8).map(|k| a.lerp(b, k as f32 / 8.0)) {
                highest = highest.max((polygon.height_at(at.x, at.z) - other.height_at(at.x, at.z)).abs());
            }
        }
    }
    assert_at_least(portals, 4, "portals");
    highest
}

#[test]
fn storeys_do_not_join_at_a_border() {
    // A humped road under a sagging ledge, both over one border: no step exceeds the climb.
    for_each_seed(12, |random| {
        let (gap, shift) =
            (random.range(0.6, 2.6), yaw_transform(random.point_xz(1.0) * random.pick(&[0.0, 1.0]), 0.0));
        let road = terrain(8.0, 1.0, |x, z| 2.0 - (x * x + z * z) / 40.0);
        let ledge = terrain(6.0, 1.0, |x, z| 2.0 + gap + (x * x + z * z) / 40.0);
        let mesh = bake_mesh(&[transformed(&road, shift), transformed(&ledge, shift)]);
        assert!(highest_step(&mesh) <= 0.401, "a step of {}", highest_step(&mesh));
        assert_eq!(mesh.island_count(), 2);
        assert_valid_mesh(&mesh);
    });
}

#[test]
fn no_portal_is_higher_than_the_climb() {
    // In any level, neighbouring polygons meet within the climb.
    for_each_seed(20, |random| {
        let step = highest_step(&bake_mesh_tiled(&random_clutter(random, 12.0, 16), random.pick(&[4.0, 16.0])));
        assert!(step <= 0.41, "a step of {step}");
    });
}

fn check_touching_boxes(random: &mut Random) {
    let place = yaw_transform(random.point_xz(4.0).round(), random.pick(&[0.0, 0.0, 45.0, 17.0]));
    let cube = |(x, z): (i32, i32)| box_mesh([x as f32, 0.0, z as f32], [x as f32 + 1.0, 1.0, z as f32 + 1.0]);
    let cells = || (-5..5).flat_map(|x| (-5..5).map(move |z| (x, z)));
    let baked = |parts: Vec<TriMesh>, is_one_mesh: bool| {
        let parts: Vec<_> =
            parts.iter().chain(&parts[..parts.len() / 2]).map(|part| transformed(part, place)).collect();
        if is_one_mesh { bake_mesh(&[merged(&parts)]) } else { bake_mesh(&parts) }
    };
    let paving = baked(cells().map(cube).collect(), random.chance(0.5));
    assert_eq!(paving.island_count(), 1);
    // The mesh is a square without a hole, and each side is a radius from the rim to within the error budget.
    for at in boundary_edges(&paving).into_iter().flat_map(|[a, b]| [a, a.midpoint(b)]) {
        let gap = 5.0 - xz(place.inverse().transform_point3(at)).abs().max_element();
        assert!((0.49..=0.5 + MAX_EDGE_SETBACK).contains(&gap), "the edge at {at} is {gap} m from the rim");
    }
    let slab = bake_mesh(&[transformed(&box_mesh([-5.0, 0.0, -5.0], [5.0, 1.0, 5.0]), place)]);
    assert_near(paving.walkable_area(), slab.walkable_area(), 0.1);
    let diamond = cells().filter(|(x, z): &(i32, i32)| x.abs() + z.abs() == 4).map(cube);
    let fenced = baked(diamond.chain([square_floor(9.0)]).collect(), random.chance(0.5));
    assert!(!connects(
        &fenced,
        place.transform_point3(vec3(0.5, 0.0, 0.5)),
        place.transform_point3(vec3(7.0, 0.0, 7.0))
    ));
}

#[test]
fn touching_and_duplicate_boxes_leave_no_leak() {
    // Boxes that share corners and edges, and duplicates, give the right area and seal what they surround.
    for_each_seed(8, check_touching_boxes);
}

#[test]
fn a_spiral_stair_is_one_island() {
    // Ground that winds over itself stays connected from bottom to top, and only by the way round.
    for_each_seed(6, |random| {
        let centre = random.point_xz(8.0) * random.pick(&[0.0, 1.0]);
        let tread = |k: usize| yaw_transform(centre + vec3(0.0, 0.15 * k as f32, 0.0), 15.0 * k as f32);
        let parts: Vec<_> =
            (0..60).map(|k| transformed(&box_mesh([1.0, -0.2, -0.7], [4.0, 0.0, 0.7]), tread(k))).collect();
        let mesh = bake_mesh_tiled(&parts, random.pick(&[4.0, 16.0]));
        let [from, to] = [1, 58].map(|k| tread(k).transform_point3(vec3(2.5, 0.0, 0.0)));
        let mut query = mesh.query();
        assert_eq!(mesh.island_count(), 1);
        for path in
            [query.path(from, to, &Filter::default()).unwrap(), query.exact_path(from, to, &Filter::default()).unwrap()]
        {
            assert_near_point(*path.points().last().unwrap(), to, 0.2);
            assert!((20.0..28.0).contains(&xz_length(&path)), "{}", xz_length(&path));
            assert_walkable(&mut query, &path, &Filter::default());
        }
    });
}

#[test]
fn a_round_corner_beside_a_border_stays_in_its_tile() {
    // The post's margin all but touches the border, so that its corners would stand out beyond it.
    for_each_seed(300, |random| {
        let at = vec3(random.range(0.3, 0.7), 0.0, random.range(1.0, 7.0));
        let post =
            transformed(&box_mesh([-0.1, 0.0, -0.1], [0.1, 3.0, 0.1]), yaw_transform(at, random.range(0.0, 360.0)));
        let bytes = bake_mesh(&[square_floor(9.0), post]).to_bytes();
        assert_eq!(NavMesh::from_bytes(&bytes).unwrap().to_bytes(), bytes);
    });
}

#[test]
fn a_corner_about_a_radius_from_a_border_keeps_its_clearance() {
    // The mesh's corners round it then lie just beyond the tile.
    for k in 0..120 {
        let (corner, mut level) =
            (Vec3::new(8.0 + 0.013 * k as f32, 0.0, 15.47 + 0.005 * (k % 7) as f32), Level::new());
        level
            .add(&TriMesh::cuboid([14.0, 2.0, 14.0]).unwrap(), Affine3A::from_translation(Vec3::new(8.0, -1.0, 16.0)))
            .unwrap();
        let turned = Affine3A::from_translation(corner) * Affine3A::from_rotation_y(-0.05 - 0.012 * k as f32);
        let wall = turned * Affine3A::from_translation(Vec3::new(-1.5, 2.0, -0.45));
        level.add(&TriMesh::cuboid([3.0, 4.0, 0.9]).unwrap(), wall).unwrap();
        let mesh = NavMesh::bake(&level, &BakeSettings::default()).unwrap();
        for polygon in mesh.polygons() {
            let points: Vec<Vec3> = polygon.vertices().collect();
            for (&a, &b) in points.iter().zip(points.iter().cycle().skip(1)) {
                let nearest = a + (b - a) * ((corner - a).dot(b - a) / a.distance_squared(b)).clamp(0.0, 1.0);
                assert!(nearest.distance(corner) > 0.485, "case {k}: an edge passes {nearest}, beside {corner}");
            }
        }
    }
}
