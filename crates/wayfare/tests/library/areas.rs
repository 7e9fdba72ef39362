//! Tests areas from the level's triangles, and filters over them.

use wayfare_testkit::prelude::*;

fn nearest_area(mesh: &NavMesh, point: Vec3) -> Area {
    mesh.polygon(mesh.query().nearest(point, &Filter::default()).unwrap().unwrap().polygon).unwrap().area()
}

/// A floor with a band of mud from X = -2 to 2, which reaches from Z = -10 to `end`.
fn floor_with_mud(end: f32, prepare: impl FnOnce(&mut Level, Area)) -> (NavMesh, Area) {
    let mut level = level_of_meshes(&[square_floor(10.0)]);
    let mud = level.areas_mut().define("mud").unwrap();
    level.add(&horizontal_quad([-2.0, -10.0], [2.0, end], 0.0).with_area(mud), Affine3A::IDENTITY).unwrap();
    prepare(&mut level, mud);
    (NavMesh::bake(&level, &settings_with_tile_size(16.0)).unwrap(), mud)
}

#[test]
fn each_triangle_keeps_its_area() {
    // Areas follow the triangles that carry them, on hills too, and take nothing from the walkable ground.
    for_each_seed(6, |random| {
        let (mut level, relief) = (Level::new(), random.pick(&[0.0, 1.0]));
        let kinds = ["ground", "mud", "road"].map(|name| level.areas_mut().define(name).unwrap());
        let ground = terrain(10.0, 2.0, |x, z| relief * gentle_hills(x, z));
        let areas: Vec<Area> = ground.triangles().iter().map(|_| random.pick(&kinds)).collect();
        let place = yaw_transform(random.point_xz(8.0), random.pick(&[0.0, 33.0]));
        level.add(&ground.with_triangle_areas(areas).unwrap(), place).unwrap();
        let mesh = NavMesh::bake(&level, &settings_with_tile_size(8.0)).unwrap();
        assert_valid_mesh(&mesh);
        assert_eq!(mesh.island_count(), 1);
        assert_near(mesh.walkable_area(), 19.0 * 19.0, 0.2);
        let perimeter: f64 = boundary_edges(&mesh).iter().map(|&[a, b]| xz_f64(a).distance(xz_f64(b))).sum();
        assert_near(perimeter, 4.0 * 19.0, 0.1);
        for ([a, b, c], area) in level.triangles() {
            let centre = (a + b + c) / 3.0;
            assert_eq!(nearest_area(&mesh, centre), area, "at {centre}");
        }
    });
}

#[test]
fn a_decal_marks_the_ground_under_it() {
    // A marked face lying on plain ground gives its area to just the ground that it covers, not grown by the radius.
    for_each_seed(16, |random| {
        let (mut level, place) = (Level::new(), yaw_transform(random.point_xz(4.0), random.range(0.0, 360.0)));
        let (mud, width, lift) =
            (level.areas_mut().define("mud").unwrap(), random.pick(&[0.1, 3.0]), random.pick(&[0.0, 0.01]));
        let mut parts = [square_floor(10.0), horizontal_quad([0.0, 0.0], [width, 4.0], lift).with_area(mud)];
        parts.rotate_left(random.below(2));
        parts.iter().for_each(|part| _ = level.add(part, place).unwrap());
        let mesh = NavMesh::bake(&level, &settings_with_tile_size(16.0)).unwrap();
        assert_near(mesh.walkable_area(), 19.0 * 19.0, 0.2);
        for (x, area) in [(-0.02, Area::GROUND), (0.02, mud), (width - 0.02, mud), (width + 0.02, Area::GROUND)] {
            assert_eq!(nearest_area(&mesh, place.transform_point3(vec3(x, 0.0, 2.0))), area, "at {x} of {width}");
        }
    });
}

#[test]
fn a_high_cost_never_forbids() {
    // The dearest ground is crossed when there is no other way; only exclusion stops a path, at the area's edge.
    let (mesh, mud) = floor_with_mud(10.0, |_, _| {});
    let (mut query, from, to) = (mesh.query(), vec3(-6.0, 0.0, 1.0), vec3(6.0, 0.0, 1.0));
    let path = query.path(from, to, &filter_with_cost(mud, 1000.0)).unwrap();
    assert_eq!(path.status(), PathStatus::Complete);
    assert_near(path.cost(), 4008.0, 1.0);
    let path = query.path(from, to, &filter_excluding(mud)).unwrap();
    assert_eq!(path.status(), PathStatus::Partial);
    assert_near_point(*path.points().last().unwrap(), [-2.0, 0.0, 1.0], 0.01);
    query.set_snap(1.0).unwrap();
    let path = query.path(from, [0.0; 3], &filter_excluding(mud)).unwrap();
    assert_eq!(path.status(), PathStatus::Invalid(InvalidReason::GoalOffMesh));
}

#[test]
fn a_filter_overrides_the_defaults_of_the_mesh() {
    // The level's costs and include bits are the mesh's defaults, and one query's filter leaves the next alone.
    let (mesh, mud) = floor_with_mud(4.0, |level, mud| {
        level.areas_mut().set_cost(mud, 1.1).unwrap();
        level.areas_mut().set_included(mud, false);
    });
    let mut allowed = Filter::default();
    allowed.set_included(mud, true);
    let mut query = mesh.query();
    for (filter, cost) in
        [(Filter::default(), 4.0 + 2.0 * 32f64.sqrt()), (allowed, 12.4), (Filter::default(), 4.0 + 2.0 * 32f64.sqrt())]
    {
        assert_near(query.path([-6.0, 0.0, 0.0], [6.0, 0.0, 0.0], &filter).unwrap().cost(), cost, 0.02);
    }
}

#[test]
fn paths_seek_out_cheap_ground() {
    // A road that costs less than 1 is taken although the straight line is clear; the exact path ignores it.
    let (mesh, road) = floor_with_mud(10.0, |_, _| {});
    let (mut query, from, to) = (mesh.query(), vec3(4.0, 0.0, -9.0), vec3(4.0, 0.0, 9.0));
    let best = 0.1 * 18.0 + 4.0 * 0.99f64.sqrt();
    assert_near(query.path(from, to, &filter_with_cost(road, 0.1)).unwrap().cost(), best, 0.02 * best);
    assert_eq!(query.exact_path(from, to, &filter_with_cost(road, 0.1)).unwrap().points(), [from, to]);
}

#[test]
fn an_area_stays_on_its_storey() {
    // A marked deck does not mark the ground below it, nor marked ground the deck above.
    let mut level = level_of_meshes(&deck_with_ramp());
    let mud = level.areas_mut().define("mud").unwrap();
    let marked: [TriMesh; 2] =
        [horizontal_quad([1.0, -3.0], [4.0, 3.0], 3.0), horizontal_quad([5.0, -3.0], [8.0, 3.0], 0.0)];
    marked.into_iter().for_each(|part| _ = level.add(&part.with_area(mud), Affine3A::IDENTITY).unwrap());
    let mesh = NavMesh::bake(&level, &settings_with_tile_size(16.0)).unwrap();
    let points = [vec3(2.0, 3.0, 0.0), vec3(2.0, 0.0, 0.0), vec3(6.0, 0.0, 0.0), vec3(6.0, 3.0, 0.0)];
    assert_eq!(points.map(|point| nearest_area(&mesh, point)), [mud, Area::GROUND, mud, Area::GROUND]);
}

#[test]
fn a_platform_covers_a_marked_area() {
    // Marked ground keeps its area up to the edge of a plain platform that stands on it.
    let mut level = level_of_meshes(&[square_floor(10.0), box_mesh([4.0, 0.0, -3.0], [8.0, 0.3, 3.0])]);
    let mud = level.areas_mut().define("mud").unwrap();
    level.add(&horizontal_quad([2.0, -5.0], [9.0, 5.0], 0.0).with_area(mud), Affine3A::IDENTITY).unwrap();
    let mesh = NavMesh::bake(&level, &settings_with_tile_size(16.0)).unwrap();
    assert_eq!([vec3(3.0, 0.0, 0.0), vec3(6.0, 0.3, 0.0)].map(|point| nearest_area(&mesh, point)), [mud, Area::GROUND]);
}
