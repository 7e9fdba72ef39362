//! Tests what a path says, and the questions that need no path.

use wayfare_testkit::prelude::*;

#[test]
fn open_ground_is_one_straight_line() {
    // A clear line over ground of one cost is a path of two points, whatever the tiling, on hills too.
    for_each_seed(4, |random| {
        let relief = random.pick(&[0.0, 1.0]);
        let mut query =
            bake_mesh_tiled(&[terrain(24.0, 2.0, |x, z| relief * gentle_hills(x, z))], random.pick(&[4.0, 7.0]))
                .query();
        for _ in 0..200 {
            let [from, to] = [0; 2]
                .map(|_| if random.chance(0.5) { random.point_xz(23.0) } else { random.point_xz(5.0).round() * 4.0 });
            assert_eq!(query.path(from, to, &Filter::default()).unwrap().points().len(), 2, "{from} to {to}");
            assert_eq!(query.exact_path(from, to, &Filter::default()).unwrap().points().len(), 2, "{from} to {to}");
        }
    });
}

#[test]
fn an_end_off_the_mesh_gives_the_reason() {
    // A path is invalid, and empty, if an end is further than the snap distance from the mesh.
    let (mut query, far) = (bake_mesh(&[square_floor(5.0)]).query(), vec3(0.0, 2.1, 0.0));
    let mut path = query.path(Vec3::X, Vec3::X, &Filter::default()).unwrap();
    assert_eq!((path.status(), path.points(), path.length()), (PathStatus::Complete, &[Vec3::X; 2][..], 0.0));
    for (from, to, reason) in [(far, Vec3::X, InvalidReason::StartOffMesh), (Vec3::X, far, InvalidReason::GoalOffMesh)]
    {
        query.path_into(from, to, &Filter::default(), &mut path).unwrap();
        assert_eq!((path.status(), path.points().len(), path.polygons().len()), (PathStatus::Invalid(reason), 0, 0));
        assert_eq!(
            (query.is_reachable(from, to, &Filter::default()), query.path_cost(from, to, &Filter::default())),
            (Ok(false), Ok(None))
        );
    }
    query.set_snap(2.2).unwrap();
    assert_eq!(query.path(far, Vec3::X, &Filter::default()).unwrap().points(), [Vec3::ZERO, Vec3::X]);
}

#[test]
fn a_path_to_the_storey_above_takes_the_ramp() {
    // A goal right overhead is not reached by standing still.
    let (mut query, from, to) = (bake_mesh(&deck_with_ramp()).query(), vec3(5.0, 0.0, 0.0), vec3(5.0, 3.0, 0.0));
    for path in
        [query.path(from, to, &Filter::default()).unwrap(), query.exact_path(to, from, &Filter::default()).unwrap()]
    {
        assert_eq!(path.status(), PathStatus::Complete);
        assert!((24.0..30.0).contains(&path.length()), "{:?}", path.points());
        assert_walkable(&mut query, &path, &Filter::default());
    }
}

#[test]
fn a_partial_path_ends_at_the_nearest_reachable_point() {
    // Whether walls or a filter cut the goal off, the verdict and the end agree with a flood of the grid's cells.
    let counts = for_each_seed(12, |random| {
        let mut partial = 0;
        let mut grid = AreaGrid::random(random, 48);
        let (fence, column) = (random.pick(&[None, Some(grid.mud)]), 10 + random.below(28));
        (0..48).for_each(|row| grid.cells[row * 48 + column] = fence);
        let (mut mesh, filter) = (grid.mesh(), filter_excluding(grid.mud));
        if random.chance(0.5) {
            mesh.register_filter(&filter).unwrap();
        }
        let mut query = mesh.query();
        for _ in 0..40 {
            let (start, goal) = (grid.free_cell(random), grid.free_cell(random));
            let (reached, from, to) = (grid.flood(start, false), grid.centre(start), grid.centre(goal));
            let gap = |k: usize| ((xz_f64(grid.centre(k)) - xz_f64(to)).abs() - 0.5).max(Default::default()).length();
            let nearest = minimum((0..reached.len()).filter(|&k| reached[k]).map(gap));
            partial += usize::from(!reached[goal]);
            assert_eq!(query.is_reachable(from, to, &filter), Ok(reached[goal]));
            assert_eq!(query.is_reachable(from, to, &Filter::default()), Ok(grid.flood(start, true)[goal]));
            assert_eq!(query.path_cost(from, to, &filter).unwrap().is_some(), reached[goal]);
            for path in [query.path(from, to, &filter).unwrap(), query.exact_path(from, to, &filter).unwrap()] {
                assert_eq!(path.status(), if reached[goal] { PathStatus::Complete } else { PathStatus::Partial });
                assert_near(path.points().last().unwrap().distance(to), nearest, 0.002);
            }
        }
        partial
    });
    assert_at_least(counts.iter().sum(), 120, "partial paths");
}

#[test]
fn the_nearest_of_many_goals_is_the_cheapest_to_reach() {
    // The goal chosen is the one whose own path costs least; goals off the mesh or cut off are passed over.
    let counts = for_each_seed(6, |random| {
        let mut reachable = 0;
        let grid = AreaGrid::random(random, 48);
        let (mut query, mut path) = (grid.mesh().query(), Path::default());
        for k in 0..30 {
            let filter = &[Filter::default(), filter_excluding(grid.mud), filter_with_cost(grid.mud, 0.2)][k % 3];
            let from = grid.centre(grid.free_cell(random));
            let goals: Vec<Vec3> = (0..6).map(|_| random.point_xz(28.0) + vec3(24.0, 0.0, 24.0)).collect();
            let each: Vec<Path> = goals.iter().map(|&goal| query.path(from, goal, filter).unwrap()).collect();
            let best = minimum(each.iter().filter(|p| p.status() == PathStatus::Complete).map(|p| p.cost().into()));
            reachable += usize::from(best.is_finite());
            match query.path_to_nearest(from, &goals, filter, &mut path).unwrap() {
                Some(index) => assert!(path == each[index] && f64::from(path.cost()) <= best + 0.001),
                None => assert!(best.is_infinite() && path.status() != PathStatus::Complete),
            }
        }
        assert_eq!(
            query.path_to_nearest(grid.centre(grid.free_cell(random)), &[], &Filter::default(), &mut path),
            Ok(None)
        );
        assert_eq!(path.status(), PathStatus::Invalid(InvalidReason::GoalOffMesh));
        reachable
    });
    assert_at_least(counts.iter().sum(), 120, "searches with a reachable goal");
}

/// Checks every 5 cm of some paths, given how far a point is from the ground.
fn assert_follows(mesh: &NavMesh, random: &mut Random, error: impl Fn(Vec3) -> f64) {
    let mut query = mesh.query();
    for _ in 0..30 {
        let [from, to] = [0; 2].map(|_| random_position(&mut query, &Filter::default(), random));
        let corners = query.path(from, to, &Filter::default()).unwrap();
        assert!(corners.points().len() >= 2, "{corners:?}");
        let mut path = corners.clone();
        query.follow_ground(&mut path).unwrap();
        assert_near(xz_length(&path), xz_length(&corners), 0.01);
        assert!(path.cost() == corners.cost() && corners.points().iter().all(|point| path.points().contains(point)));
        for leg in path.points().windows(2) {
            let steps = (leg[0].distance(leg[1]) * 20.0) as usize + 1;
            for point in (0..steps).map(|k| leg[0].lerp(leg[1], k as f32 / steps as f32)) {
                assert!(error(point) <= 0.25, "{point} is {} from the ground, on {leg:?}", error(point));
            }
        }
    }
}

#[test]
fn ids_from_another_mesh_are_stale() {
    // A location, a polygon id or a path of another mesh is refused, never misread.
    let (old, new) = (bake_mesh(&[square_floor(5.0)]), bake_mesh(&[square_floor(6.0)]));
    let (mut query, to) = (old.query(), vec3(2.0, 0.0, 2.0));
    let (at, mut path) = (
        query.nearest([1.0, 0.0, 1.0], &Filter::default()).unwrap().unwrap(),
        query.path(Vec3::X, to, &Filter::default()).unwrap(),
    );
    query.set_mesh(&new);
    let errors = [
        new.polygon(at.polygon).err(),
        query.path(at, to, &Filter::default()).err(),
        query.exact_path(to, at, &Filter::default()).err(),
        query.is_reachable(at, to, &Filter::default()).err(),
        query.raycast(at, to, &Filter::default()).err(),
        query.slide(at, to, &Filter::default()).err(),
        query.nearest_wall(at, 1.0, &Filter::default()).err(),
        query.random_point_near(at, 1.0, &Filter::default(), 1).err(),
        query.follow_ground(&mut path).err(),
    ];
    assert!(errors.iter().all(|error| *error == Some(Error::StaleId)), "{errors:?}");
    assert!(new.polygons().all(|polygon| polygon.portal_to(at.polygon).is_none()));
    assert_eq!(query.path(at.position, to, &Filter::default()).unwrap().status(), PathStatus::Complete);
}

#[test]
fn a_query_remembers_nothing_of_earlier_meshes() {
    // One query object turned from mesh to mesh answers as a new one does.
    for_each_seed(2, |random| {
        let meshes = [
            AreaGrid::random(random, 64).mesh(),
            bake_mesh(&random_clutter(random, 12.0, 9)),
            AreaGrid::random(random, 20).mesh(),
        ];
        let mut query = meshes[0].query();
        for mesh in meshes.iter().cycle().take(60) {
            query.set_mesh(mesh);
            let [from, to] = [0; 2].map(|_| random_position(&mut query, &Filter::default(), random));
            assert_eq!(query.path(from, to, &Filter::default()), mesh.query().path(from, to, &Filter::default()));
            assert_eq!(
                query.exact_path(from, to, &Filter::default()),
                mesh.query().exact_path(from, to, &Filter::default())
            );
            assert_eq!(
                query.nearest_wall(from, 9.0, &Filter::default()),
                mesh.query().nearest_wall(from, 9.0, &Filter::default())
            );
        }
    });
}

#[test]
fn a_path_can_follow_the_ground() {
    // With points added, the line stays within 0.25 m of hills, and is the same seen from above.
    for_each_seed(4, |random| {
        assert_follows(&bake_mesh(&[terrain(16.0, 1.0, gentle_hills)]), random, |p| {
            (p.y - gentle_hills(p.x, p.z)).abs().into()
        });
    });
}

#[test]
fn path_cost_keeps_its_stated_bound() {
    // The figure is within 15% of the cost of the path.
    let counts = for_each_seed(8, |random| {
        let mut compared = 0;
        let mesh = if random.chance(0.5) {
            AreaGrid::random(random, 64).mesh()
        } else {
            bake_mesh(&floor_with_obstacles(random, 40.0, 70))
        };
        let mut query = mesh.query();
        for _ in 0..100 {
            let [from, to] = [0; 2].map(|_| random_position(&mut query, &Filter::default(), random));
            let Some(cost) = query.path_cost(from, to, &Filter::default()).unwrap() else { continue };
            compared += 1;
            let real = query.path(from, to, &Filter::default()).unwrap().cost();
            assert!((cost - real).abs() <= 0.15 * real, "{from} to {to}: {cost} for {real}");
        }
        compared
    });
    assert_at_least(counts.iter().sum(), 500, "costs");
}

#[test]
fn a_path_can_follow_stairs() {
    // With points added, the line stays within 0.25 m of stairs and ramps, and is the same seen from above.
    for_each_seed(8, |random| {
        let parts = random_clutter(random, 12.0, 14);
        let solids = ConvexSolids::new(&parts);
        assert_follows(&bake_mesh(&parts), random, |point| {
            let near = directions(4).flat_map(|way| solids.floors(xz_f64(point) + way * 0.02, 1.9));
            minimum(near.map(|y| (y - f64::from(point.y)).abs()))
        });
    });
}

#[test]
fn a_point_is_found_by_its_distance_along_a_path() -> Result<(), Error> {
    let cells = [Some(Area::GROUND), Some(Area::GROUND), None, Some(Area::GROUND)];
    let mesh = NavMesh::from_grid(2, &cells, 4.0, &Areas::default())?;
    let path = mesh.query().path([0.0, 0.0, 1.0], [7.0, 0.0, 8.0], &Filter::default())?;
    let wanted = [(-1.0, 0.0, 1.0), (2.5, 2.0, 2.5), (7.5, 5.5, 6.0), (99.0, 7.0, 8.0)];
    assert!(
        wanted.iter().all(|&(at, x, z)| path.point_at(at).is_some_and(|point| point.distance(vec3(x, 0.0, z)) < 0.01))
    );
    assert_eq!((path.point_at(f32::NAN), Path::default().point_at(0.0)), (None, None));
    Ok(())
}
