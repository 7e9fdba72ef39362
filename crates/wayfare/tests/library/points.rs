//! Tests nearest points, heights, polygons, walls and random points.

use glam::DVec2;

use wayfare_testkit::prelude::*;

/// Each polygon's point that is nearest seen from above.
fn offers(mesh: &NavMesh, point: Vec3) -> impl Iterator<Item = Vec3> {
    mesh.polygons().map(move |polygon| {
        let at = closest_in_polygon(&polygon.vertices().map(xz_f64).collect::<Vec<_>>(), xz_f64(point)).as_vec2();
        vec3(at.x, polygon.height_at(at.x, at.y), at.y)
    })
}

#[test]
fn nearest_matches_brute_force() {
    // Where nothing of the level is near the way to it, the point found is the nearest in three dimensions, and there is
    // none just when all are past the snap distance.
    for_each_seed(6, |random| {
        let parts = random_clutter(random, 12.0, 14);
        let (mesh, level, mut compared) =
            (bake_mesh_tiled(&parts, random.pick(&[4.0, 16.0])), level_of_meshes(&parts), 0);
        let mut query = mesh.query();
        for _ in 0..300 {
            let (point, snap) =
                (random.point_xz(18.0).with_y(random.range(-1.0, 5.0)), random.pick(&[0.5, 2.0, 100.0]));
            let best = offers(&mesh, point).min_by_key(|offer| offer.distance(point).to_bits()).unwrap();
            // A raised floor is in the way of a point under it.
            let bottom = if best.y > point.y.max(0.1) { point.y } else { best.y + 0.3 };
            let (min, max) = ((point.min(best) - 0.6).with_y(bottom), point.max(best) + 0.6);
            let is_near = |([a, b, c], _): ([Vec3; 3], Area)| {
                a.min(b).min(c).cmple(max).all() && a.max(b).max(c).cmpge(min).all()
            };
            query.set_snap(snap).unwrap();
            let (found, least) = (query.nearest(point, &Filter::default()).unwrap(), best.distance(point));
            let distance = found.map_or(snap, |found| found.position.distance(point));
            assert!(distance <= snap + 0.002 && distance >= least.min(snap) - 0.05, "{point}");
            if !level.triangles().any(is_near) {
                assert!(found.is_some() || least > snap - 0.002, "{point} is {least} from the mesh");
                assert!((distance - least.min(snap)).abs() <= 0.002, "{point} goes to {found:?}, not {best}");
                compared += 1;
            }
        }
        assert!(compared > 100, "{compared}");
    });
}

#[test]
fn nearest_in_a_box_matches_the_cells() {
    // The point found is the nearest allowed one within the box, however long and thin that is.
    for_each_seed(6, |random| {
        let grid = AreaGrid::random(random, 32);
        let mut query = grid.mesh().query();
        for _ in 0..300 {
            let point = random.point_xz(19.0) + vec3(16.0, random.range(-1.0, 1.0), 16.0);
            let half = vec3(random.pick(&[0.1, 1.0, 30.0]), 0.8, random.pick(&[0.1, 1.0, 30.0]));
            let cells = (0..grid.cells.len()).filter(|&k| grid.cells[k] == Some(Area::GROUND));
            let gaps = cells.map(|k| ((grid.centre(k) - point).abs() - vec3(0.5, 0.0, 0.5)).max(Vec3::ZERO));
            let best = minimum(gaps.filter(|gap| gap.cmple(half).all()).map(|gap| gap.length().into()));
            match query.nearest_in_box(point, half, &filter_excluding(grid.mud)).unwrap() {
                Some(found) => assert_near(found.position.distance(point), best, 0.002),
                None => assert!(best.is_infinite(), "nothing within {half} of {point}"),
            }
        }
    });
}

#[test]
fn height_is_that_of_the_nearest_storey() {
    // The height is read right above or below the point, and never from ground beside it.
    let mut query = bake_mesh(&deck_with_ramp()).query();
    assert_eq!(query.height_at([5.0, 1.4, 0.0], &Filter::default()).unwrap(), Some(0.0));
    assert_eq!(query.height_at([5.0, 1.6, 0.0], &Filter::default()).unwrap(), Some(3.0));
    assert_near(query.height_at([-4.0, 2.0, 0.0], &Filter::default()).unwrap().unwrap(), 1.5, 0.01);
    assert_eq!(query.height_at([5.0, 5.1, 0.0], &Filter::default()).unwrap(), None);
    assert_eq!(query.height_at([19.6, 0.0, 0.0], &Filter::default()).unwrap(), None);
    query.set_snap(0.0).unwrap();
    assert_eq!(query.height_at([16.0, 0.0, 0.0], &Filter::default()).unwrap(), Some(0.0));
    assert_eq!(query.nearest([16.0, 0.0, 0.0], &Filter::default()).unwrap().unwrap().position, vec3(16.0, 0.0, 0.0));
}

#[test]
fn polygons_describe_the_mesh() {
    // Polygons add up to the mesh's area and bounds, and a portal is their shared edge, left end first.
    let counts = for_each_seed(4, |random| {
        let mut portals = 0;
        let (mesh, mut area) = (bake_mesh_tiled(&random_clutter(random, 12.0, 14), 8.0), 0.0);
        let (min, max) = mesh.bounds().unwrap();
        assert_eq!(mesh.polygons().count(), mesh.polygon_count());
        for polygon in mesh.polygons() {
            assert_eq!(polygon.portal_to(polygon.id()), None);
            for ([a, b], across) in polygon_edges(polygon) {
                assert!(a.cmpge(min - 0.01).all() && a.cmple(max + 0.01).all());
                area += xz_f64(b).perp_dot(xz_f64(a)) / 2.0;
                let Some([left, right]) = across.map(|id| polygon.portal_to(id).unwrap().map(xz_f64)) else { continue };
                portals += 1;
                // Seen from above the polygon is on the left of its edge, which so ends on the left of one leaving.
                assert!(
                    (left - right).dot(xz_f64(b) - xz_f64(a)) > 0.0,
                    "{left}, {right} for the edge from {a} to {b}"
                );
                assert!(
                    [a, b]
                        .iter()
                        .all(|&end| closest_on_segment([left, right], xz_f64(end)).distance(xz_f64(end)) < 0.002)
                );
            }
        }
        assert_near(area, mesh.walkable_area(), 0.01);
        portals
    });
    assert_at_least(counts.iter().sum(), 200, "portals");
}

#[test]
fn the_nearest_wall_matches_brute_force() {
    // The wall is the nearest edge of allowed ground within the radius, and its normal points into the mesh.
    for_each_seed(6, |random| {
        let grid = AreaGrid::random(random, 24);
        let (mesh, filter) = (grid.mesh(), filter_excluding(grid.mud));
        let (graph, mut query) = (VisibilityGraph::new(&mesh, Some(grid.mud)), mesh.query());
        for _ in 0..200 {
            let (from, radius) = (random_position(&mut query, &filter, random), random.pick(&[0.5, 50.0]));
            let best =
                minimum(graph.walls.iter().map(|&wall| closest_on_segment(wall, xz_f64(from)).distance(xz_f64(from))));
            let Some(wall) = query.nearest_wall(from, radius, &filter).unwrap() else {
                assert!(best > f64::from(radius) - 0.001);
                continue;
            };
            assert_near(wall.distance, best, 0.001);
            assert_near(wall.position.distance(from), best, 0.001);
            assert_near(wall.normal.length(), 1.0, 0.001);
            assert!(wall.normal.dot(from - wall.position) >= -0.001, "{wall:?} from {from}");
        }
    });
}

#[test]
fn walls_of_other_storeys_do_not_count() {
    // Under the edge of a deck there is no wall, and a point off the mesh is an error.
    let mut query = bake_mesh(&deck_with_ramp()).query();
    assert_eq!(query.nearest_wall([9.0, 0.0, 0.0], 3.0, &Filter::default()), Ok(None));
    assert_near(query.nearest_wall([9.0, 3.0, 0.0], 3.0, &Filter::default()).unwrap().unwrap().distance, 0.5, 0.01);
    assert_eq!(query.nearest_wall([9.0, 9.0, 0.0], 3.0, &Filter::default()), Err(Error::OffMesh));
}

#[test]
fn random_points_are_even_and_repeatable() {
    // Every square metre of allowed ground is as likely as any other, and a seed fixes the point.
    for_each_seed(2, |random| {
        let grid = AreaGrid::random(random, 20);
        let (mut query, filter, first) = (grid.mesh().query(), filter_excluding(grid.mud), random.bits());
        let mut counts = vec![0.0; grid.cells.len()];
        for seed in first..first + 20_000 {
            let point = query.random_point(&filter, seed).unwrap().position;
            counts[(point.z as usize).min(19) * 20 + (point.x as usize).min(19)] += 1.0;
        }
        let (free, shut): (Vec<_>, Vec<_>) = (0..counts.len()).partition(|&k| grid.cells[k] == Some(Area::GROUND));
        let mean = 20_000.0 / free.len() as f64;
        let spread = free.iter().map(|&k| (counts[k] - mean) * (counts[k] - mean)).sum::<f64>() / 20_000.0;
        assert!(spread < 1.5, "the counts vary {spread} times as much as chance would have it");
        assert!(shut.iter().map(|&k| counts[k]).sum::<f64>() <= 1.0);
        assert_eq!(query.random_point(&filter, first), grid.mesh().query().random_point(&filter, first));
        let mut nothing = filter;
        nothing.set_included(Area::GROUND, false);
        assert_eq!(query.random_point(&nothing, first), None);
    });
}

#[test]
fn random_points_nearby_are_reachable() {
    // A point drawn near another is within the radius and can be walked to; on open ground the draws fill the circle.
    for_each_seed(4, |random| {
        let grid = AreaGrid::random(random, 32);
        let (mut query, filter) = (grid.mesh().query(), filter_excluding(grid.mud));
        for _ in 0..200 {
            let (from, radius) = (grid.centre(grid.free_cell(random)), random.pick(&[0.0, 0.3, 4.0, 100.0]));
            let found = query.random_point_near(from, radius, &filter, random.bits()).unwrap();
            assert!(found.position.distance(from) <= radius + 0.001 && (radius == 0.0 || found.position != from));
            assert_eq!(query.is_reachable(from, found, &filter), Ok(true));
        }
        let (mut query, centre) = (bake_mesh_tiled(&[square_floor(12.0)], 4.0).query(), random.point_xz(4.0));
        let draw = |_| {
            xz_f64(query.random_point_near(centre, 6.0, &Filter::default(), random.bits()).unwrap().position - centre)
        };
        let draws: Vec<DVec2> = (0..2000).map(draw).collect();
        assert!((draws.iter().sum::<DVec2>() / 2000.0).length() < 0.35);
        assert_near(draws.iter().map(|draw| draw.length()).sum::<f64>() / 2000.0, 4.0, 0.15);
    });
}
