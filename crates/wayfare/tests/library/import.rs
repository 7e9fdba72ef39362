//! Tests meshes made from the user's own polygons and grids.

use wayfare_testkit::prelude::*;

/// Two squares of 10 m side by side, which share the vertices 1 and 4.
fn squares() -> PolygonMesh {
    let mut source = PolygonMesh::new((0..6).map(|k| vec3((k % 3) as f32, 0.0, (k / 3) as f32) * 10.0));
    source.add_polygon(&[0, 1, 4, 3], Area::GROUND);
    source.add_polygon(&[1, 4, 5, 2], Area::GROUND);
    source
}

fn from_outlines(outlines: &[&[Vec3]]) -> Result<NavMesh, Error> {
    let (mut source, mut first) = (PolygonMesh::new(outlines.concat()), 0);
    for count in outlines.iter().map(|outline| outline.len() as u32) {
        source.add_polygon(&(first..first + count).collect::<Vec<_>>(), Area::GROUND);
        first += count;
    }
    NavMesh::from_polygons(&source)
}

#[test]
fn a_grid_becomes_just_its_free_cells() {
    // The mesh covers each free cell with its area, is not eroded, and has the islands that a flood finds.
    for_each_seed(10, |random| {
        let (mut grid, size) = (AreaGrid::new(30, |_, _, _| None), random.pick(&[0.1, 0.3, 1.0, 2.5, 70.0]));
        grid.cells.fill_with(|| random.pick(&[None, Some(grid.mud), Some(Area::GROUND), Some(Area::GROUND)]));
        let mesh = NavMesh::from_grid(30, &grid.cells, size, &grid.areas).unwrap();
        let (mut query, free) = (mesh.query(), (0..900).filter(|&k| grid.cells[k].is_some()));
        assert_valid_mesh(&mesh);
        assert_near(mesh.walkable_area() / f64::from(size * size), free.clone().count() as f64, 0.05);
        assert_eq!(mesh.island_count(), free.filter(|&k| !grid.flood(k, true)[..k].contains(&true)).count());
        for (k, &cell) in grid.cells.iter().enumerate() {
            let found =
                query.nearest_in_box(grid.centre(k) * size, Vec3::splat(0.4 * size), &Filter::default()).unwrap();
            assert_eq!(found.map(|at| mesh.polygon(at.polygon).unwrap().area()), cell);
        }
    });
}

#[test]
fn a_triangulation_is_joined_across_tiles() {
    // Irregular triangles of either winding, cut by tile borders, stay one piece with their heights and no inner wall.
    for_each_seed(10, |random| {
        let ground = terrain(15.0, 1.5, |_, _| 0.0);
        let place =
            yaw_transform(random.point_xz(1.0) * random.pick(&[0.0, 10.0, 5000.0]), random.pick(&[0.0, 45.0, 20.0]));
        let shake = random.pick(&[0.0, 0.3]);
        let shaken = |&p: &Vec3| if p.abs().max_element() < 15.0 { p + random.point_xz(shake) } else { p };
        let lifted = ground.vertices().iter().map(shaken).map(|p| place.transform_point3(p.with_y(0.2 * p.x)));
        let mut source = PolygonMesh::new(lifted);
        for &[a, b, c] in ground.triangles() {
            source.add_polygon(&random.pick(&[[a, b, c], [c, b, a]]), Area::GROUND);
        }
        let mesh = NavMesh::from_polygons(&source).unwrap();
        assert_valid_mesh(&mesh);
        assert_near(
            boundary_edges(&mesh).iter().map(|&[a, b]| xz_f64(a).distance(xz_f64(b))).sum::<f64>(),
            120.0,
            0.02,
        );
        let mut query = mesh.query();
        for _ in 0..200 {
            let [from, to] =
                [0; 2].map(|_| random.point_xz(9.0).round() * 1.5).map(|p| place.transform_point3(p.with_y(0.2 * p.x)));
            let path = query.exact_path(from, to, &Filter::default()).unwrap();
            assert_eq!(path.points().len(), 2, "{:?}", path.points());
            assert_near_point(path.points()[1], to, 0.01);
        }
    });
}

#[test]
fn a_wall_shuts_a_shared_edge() {
    // An edge marked as a wall from either polygon, of either winding, is shut both ways.
    assert_eq!(NavMesh::from_polygons(&squares()).unwrap().island_count(), 1);
    for (polygon, edge) in [(0, 1), (1, 0)] {
        let mut source = squares();
        source.set_wall(polygon, edge);
        let mesh = NavMesh::from_polygons(&source).unwrap();
        assert_valid_mesh(&mesh);
        assert_eq!(mesh.island_count(), 2);
        assert_eq!(
            mesh.query().path([15.0, 0.0, 5.0], [5.0, 0.0, 5.0], &Filter::default()).unwrap().status(),
            PathStatus::Partial
        );
    }
}

#[test]
fn ground_triangles_give_the_height() {
    // A polygon's height comes from the triangles given for it, and the origin is kept.
    let (mut source, rim) =
        (squares(), [vec3(0.0, 0.0, 0.0), vec3(10.0, 0.0, 0.0), vec3(10.0, 0.0, 10.0), vec3(0.0, 0.0, 10.0)]);
    source.set_ground(0, &cyclic_pairs(&rim).map(|[a, b]| [a, b, vec3(5.0, 1.0, 5.0)]).collect::<Vec<_>>());
    source.set_origin([1e6, 0.0, 0.0]).unwrap();
    let mesh = NavMesh::from_polygons(&source).unwrap();
    assert_near(mesh.query().height_at([5.0, 0.0, 2.5], &Filter::default()).unwrap().unwrap(), 0.5, 0.001);
    assert_eq!((mesh.origin().x, mesh.settings()), (1e6, None));
}

#[test]
fn edges_join_only_on_one_storey() {
    // Edges that overlap along X or Z are joined without sharing their ends, unless they are over 1 m apart in height.
    let square =
        |x: f32, y: f32, z: f32| [vec3(x, y, z), vec3(x + 5.0, y, z), vec3(x + 5.0, y, z + 5.0), vec3(x, y, z + 5.0)];
    for x in [0.5, 59.0] {
        for (y, z, islands) in [(0.0, 2.0, 1), (0.9, 0.0, 1), (1.1, 0.0, 2), (1.1, 2.0, 2), (0.0, 5.0, 2)] {
            let mesh = from_outlines(&[&square(x, 0.0, 0.0), &square(x + 5.0, y, z)]).unwrap();
            assert_eq!(mesh.island_count(), islands, "at {x}, {y}, {z}");
            assert_valid_mesh(&mesh);
        }
    }
}

#[test]
fn a_bad_polygon_is_named() {
    // The error names the polygon and the cause.
    let with = |change: &dyn Fn(&mut PolygonMesh)| {
        let mut source = squares();
        change(&mut source);
        NavMesh::from_polygons(&source)
    };
    assert_error_contains(with(&|s| _ = s.add_polygon(&[0, 1], Area::GROUND)), "polygon 2 has 2 vertices");
    assert_error_contains(with(&|s| _ = s.add_polygon(&[0, 1, 6], Area::GROUND)), "polygon 2 uses vertex 6");
    assert_error_contains(with(&|s| _ = s.add_polygon(&[0, 1, 3, 4], Area::GROUND)), "polygon 2");
    assert_error_contains(with(&|s| s.set_wall(1, 4)), "polygon 1 has no edge 4");
    assert_error_contains(with(&|s| s.set_ground(7, &[])), "polygon 7 does not exist");
    assert_error_contains(with(&|s| s.set_ground(1, &[[Vec3::NAN; 3]])), "polygon 1 has ground");
    let (good, rim): (_, Vec<_>) = ([Vec3::ZERO, Vec3::X, Vec3::Z], directions(5).map(|p| p.as_vec2()).collect());
    let star = [0, 2, 4, 1, 3].map(|k| vec3(rim[k].x, 0.0, rim[k].y));
    assert_error_contains(from_outlines(&[&good, &star]), "polygon 1 crosses itself");
    assert_error_contains(
        from_outlines(&[&good, &[Vec3::ZERO, Vec3::X, vec3(0.2, 0.0, 0.2), Vec3::Z]]),
        "polygon 1 is not convex",
    );
    assert_error_contains(from_outlines(&[&good, &[Vec3::ZERO, Vec3::X, Vec3::NAN]]), "polygon 1 uses vertex 5");
    assert_error_contains(from_outlines(&[&good, &[Vec3::ZERO, Vec3::X, Vec3::Z * 1e5]]), "polygon 1 uses vertex 5");
    assert_error_contains(from_outlines(&[&[Vec3::ZERO, Vec3::X, Vec3::X * 2.0], &[Vec3::X; 3]]), "no polygons");
}

#[test]
fn a_bad_grid_is_refused() {
    // Ragged rows, a bad cell size and a grid without free cells are errors.
    let (cells, areas) = ([Some(Area::GROUND); 6], Areas::default());
    [0, 4]
        .into_iter()
        .for_each(|columns| assert_error_contains(NavMesh::from_grid(columns, &cells, 1.0, &areas), "cells"));
    for size in [0.0, f32::NAN, 1e4] {
        assert_error_contains(NavMesh::from_grid(3, &cells, size, &areas), "cell_size");
    }
    assert_error_contains(NavMesh::from_grid(2, &[None; 4], 1.0, &areas), "nothing is walkable");
    assert_error_contains(NavMesh::from_grid(2, &[], 1.0, &areas), "nothing is walkable");
}

#[test]
fn overlapping_polygons_never_panic_or_hang() {
    // Triangles that overlap, repeat and share edges three ways make a mesh on which every query ends.
    for_each_seed(20, |random| {
        let corners: Vec<Vec3> =
            (0..12).map(|_| (random.point_xz(3.0).round() * 2.0).with_y(random.pick(&[0.0, 0.0, 0.8]))).collect();
        let outlines: Vec<[Vec3; 3]> = (0..40).map(|_| [0; 3].map(|_| random.pick(&corners))).collect();
        let mesh = from_outlines(&outlines.iter().map(|outline| &outline[..]).collect::<Vec<_>>()).unwrap();
        run_all_queries(&NavMesh::from_bytes(&mesh.to_bytes()).unwrap(), random);
    });
}

#[test]
fn a_grid_past_the_limit_is_refused_with_its_size() {
    let error = NavMesh::from_grid(30_000, &[Some(Area::GROUND); 30_000], 1.0, &Areas::default()).unwrap_err();
    assert!(matches!(&error, Error::TooLarge(text) if text.contains("30000 cells across")), "{error}");
}
