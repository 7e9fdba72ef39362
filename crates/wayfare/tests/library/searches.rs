//! Tests long, hopeless and awkward searches, and searches in slices, stages and batches.

use wayfare_testkit::prelude::*;

/// One winding corridor of unit squares. Returns its far end too.
fn serpentine(columns: u32, lanes: u32) -> (NavMesh, Vec3) {
    let (width, rows) = (columns + 1, 2 * lanes - 1);
    let mut source =
        PolygonMesh::new((0..width * (rows + 1)).map(|k| vec3((k % width) as f32, 0.0, (k / width) as f32)));
    // Squares of one area would be merged.
    let areas = [Area::GROUND, source.areas_mut().define("tiles").unwrap()];
    for (x, z) in (0..rows).flat_map(|z| (0..columns).map(move |x| (x, z))) {
        if z % 2 == 0 || x == if z % 4 == 1 { columns - 1 } else { 0 } {
            let k = z * width + x;
            source.add_polygon(&[k, k + 1, k + width + 1, k + width], areas[(x + z) as usize % 2]);
        }
    }
    (NavMesh::from_polygons(&source).unwrap(), vec3(0.5, 0.0, rows as f32 - 0.5))
}

#[test]
fn a_serpentine_of_70_000_polygons_is_walked_to_its_end() {
    // There is no node limit; under a budget the answer is "not finished", never "unreachable", and it resumes.
    let ((mesh, to), from) = (serpentine(350, 200), vec3(0.5, 0.0, 0.5));
    assert!(mesh.polygon_count() >= 70_000);
    let shortest = 198.0 * 348.0 + 199.0 + 2.0 * 348.5 + 198.0 * 0.0015;
    let mut query = mesh.query();
    assert_near(query.exact_path(from, to, &Filter::default()).unwrap().length(), shortest, 1.0);
    let mut one_off = filter_with_cost(Area::GROUND, 2.0);
    one_off.set_cost(mesh.areas().find("tiles").unwrap(), 2.0).unwrap();
    for filter in [Filter::default(), one_off] {
        let (mut search, mut path, mut slices) = (Search::new(mesh.query()), Path::default(), 0);
        search.start(from, to, &filter).unwrap();
        while search.step(100) == SearchStatus::Unfinished {
            assert_eq!(search.finish(&mut path), Err(Error::Unfinished));
            slices += 1;
        }
        search.finish(&mut path).unwrap();
        assert!(slices > 10 && path.status() == PathStatus::Complete && path.polygons().len() >= 70_000);
        assert_near(path.length(), shortest, 1.0);
    }
}

#[test]
fn an_unreachable_goal_does_not_flood_the_map() {
    // 200 agents chase a target on a sealed island: each expands a small part of the mesh.
    let counts = for_each_seed(1, |random| {
        let mut searches = 0;
        let mut grid = AreaGrid::random(random, 256);
        for k in 0..81 {
            let is_inside = (1..8).contains(&(k % 9)) && (1..8).contains(&(k / 9));
            grid.cells[(124 + k / 9) * 256 + 124 + k % 9] = is_inside.then_some(Area::GROUND);
        }
        let (mesh, target, mut total) = (grid.mesh(), vec3(128.5, 0.0, 128.5), 0);
        let mut query = mesh.query();
        for from in (0..200).map(|_| grid.centre(grid.free_cell(random))).filter(|from| from.distance(target) > 6.0) {
            assert_eq!((query.is_reachable(from, target, &Filter::default()), query.expansions()), (Ok(false), 0));
            assert_eq!(query.path(from, target, &Filter::default()).unwrap().status(), PathStatus::Partial);
            searches += 1;
            total += query.expansions() as usize;
        }
        assert!(total / 200 < mesh.polygon_count() / 10, "{} of {} each", total / 200, mesh.polygon_count());
        searches
    });
    assert_at_least(counts.iter().sum(), 190, "searches");
}

#[test]
fn searches_end_on_and_near_vertices_and_edges() {
    // With ends on, and 1 mm from, vertices and edges, both modes end, agree with the islands and are symmetric.
    let counts = for_each_seed(12, |random| {
        let mut joined = 0;
        let mesh = if random.chance(0.5) {
            AreaGrid::random(random, 32).mesh()
        } else {
            bake_mesh_tiled(&floor_with_obstacles(random, 14.0, 16), 4.0)
        };
        let (edges, mut query): (Vec<_>, _) = (mesh.polygons().flat_map(polygon_edges).collect(), mesh.query());
        for _ in 0..150 {
            let [from, to] = [0; 2].map(|_| {
                let ([a, b], _) = random.pick(&edges);
                let point =
                    a.lerp(b, random.pick(&[0.0, 0.0, 0.5, 0.3])) + random.point_xz(0.001) * random.pick(&[0.0, 1.0]);
                query.nearest(point, &Filter::default()).unwrap().unwrap()
            });
            let is_joined = mesh.polygon(from.polygon).unwrap().island() == mesh.polygon(to.polygon).unwrap().island();
            let [there, back] =
                [(from, to), (to, from)].map(|(a, b)| query.exact_path(a, b, &Filter::default()).unwrap());
            let default = query.path(from, to, &Filter::default()).unwrap();
            for path in [&there, &back, &default] {
                assert_eq!(path.status() == PathStatus::Complete, is_joined);
                assert_walkable(&mut query, path, &Filter::default());
            }
            joined += usize::from(is_joined);
            let is_shortest =
                (there.length() - back.length()).abs() < 0.003 && there.length() < default.length() + 0.003;
            assert!(!is_joined || is_shortest, "{:?}\n{:?}\n{:?}", there.points(), back.points(), default.points());
        }
        joined
    });
    assert_at_least(counts.iter().sum(), 900, "pairs on one island");
}

#[test]
fn a_sliced_search_equals_an_unsliced_one() {
    // Whatever the budgets and the filter, the path and the work are those of `Query::path`.
    for_each_seed(6, |random| {
        let grid = AreaGrid::random(random, 80);
        let mesh = grid.mesh();
        let (mut query, mut search, mut path) = (mesh.query(), Search::new(mesh.query()), Path::default());
        for k in 0..60 {
            let filter = &[Filter::default(), filter_excluding(grid.mud), filter_with_cost(grid.mud, 3.0)][k % 3];
            let [from, to] = [0; 2].map(|_| grid.centre(grid.free_cell(random)));
            search.start(from, to, filter).unwrap();
            while search.step(random.pick(&[0, 1, 7, 300])) == SearchStatus::Unfinished {}
            search.finish(&mut path).unwrap();
            assert_eq!(path, query.path(from, to, filter).unwrap());
            assert_eq!(search.expansions(), query.expansions());
        }
    });
}

#[test]
fn a_search_keeps_to_its_budget_and_can_be_cancelled() {
    // A step expands no more than its budget, and a cancelled search has no result.
    let ((mesh, to), mut path) = (serpentine(20, 10), Path::default());
    let mut search = Search::new(mesh.query());
    assert_eq!((search.step(9), search.finish(&mut path)), (SearchStatus::Idle, Err(Error::Unfinished)));
    assert_eq!(search.start([0.5, 0.0, 0.5], to, &filter_with_cost(Area::GROUND, 2.0)), Ok(SearchStatus::Unfinished));
    assert_eq!((search.step(9), search.expansions()), (SearchStatus::Unfinished, 9));
    search.cancel();
    assert_eq!((search.step(999), search.finish(&mut path)), (SearchStatus::Idle, Err(Error::Unfinished)));
    assert_eq!(search.start([0.0, 50.0, 0.0], to, &Filter::default()), Ok(SearchStatus::Finished));
    search.finish(&mut path).unwrap();
    assert_eq!(path.status(), PathStatus::Invalid(InvalidReason::StartOffMesh));
}

#[test]
fn stages_add_up_to_the_whole_way() {
    // A route refined a few portals at a time ends where the path does, and is about as long.
    for_each_seed(4, |random| {
        let grid = AreaGrid::random(random, 192);
        let (mut query, mut route, mut stage) = (grid.mesh().query(), Route::default(), Path::default());
        let (mut staged, mut whole, mut stages) = (0.0, 0.0, 0);
        for _ in 0..30 {
            let [mut at, to] = [0; 2].map(|_| grid.centre(grid.free_cell(random)));
            let path = query.path(at, to, &Filter::default()).unwrap();
            query.route_into(at, to, &Filter::default(), &mut route).unwrap();
            assert_eq!(route.status(), path.status());
            while !route.portals().is_empty() {
                query.refine(&mut route, at, 1 + random.below(3), &Filter::default(), &mut stage).unwrap();
                assert_eq!(stage.status(), PathStatus::Complete);
                (at, staged, stages) = (*stage.points().last().unwrap(), staged + stage.length(), stages + 1);
            }
            assert_near_point(at, *path.points().last().unwrap(), 0.001);
            whole += path.length();
        }
        assert!(stages > 45 && staged < 1.1 * whole, "{stages} stages, {staged} m for {whole} m");
    });
}

#[test]
fn a_batch_answers_in_order() {
    // A batch gives what single queries give, on any number of threads.
    let counts = for_each_seed(4, |random| {
        let mut complete = 0;
        let (mesh, mut settings) = (bake_mesh(&random_clutter(random, 20.0, 30)), BatchSettings::default());
        let ends: Vec<_> = (0..60).map(|_| (random.point_xz(23.0), random.point_xz(23.0))).collect();
        (settings.exact, settings.follow_ground, settings.snap) = (random.chance(0.5), random.chance(0.5), 1.0);
        let single = |&(from, to): &(Vec3, Vec3)| {
            let mut query = mesh.query();
            query.set_snap(1.0).unwrap();
            let found = if settings.exact {
                query.exact_path(from, to, &Filter::default())
            } else {
                query.path(from, to, &Filter::default())
            };
            let mut path = found.unwrap();
            if settings.follow_ground {
                query.follow_ground(&mut path).unwrap();
            }
            path
        };
        let wanted: Vec<Path> = ends.iter().map(single).collect();
        complete += wanted.iter().filter(|path| path.status() == PathStatus::Complete).count();
        for threads in [0, 1, 3] {
            settings.threads = threads;
            assert!(mesh.paths(&ends, &Filter::default(), &settings).unwrap() == wanted);
        }
        assert_eq!(mesh.paths(&[], &Filter::default(), &settings), Ok(Vec::new()));
        complete
    });
    assert_at_least(counts.iter().sum(), 80, "complete paths");
}

#[test]
fn a_registered_filter_searches_less() {
    // Registering a filter cuts the work of long paths, changes no verdict, and leaves earlier clones alone.
    for_each_seed(1, |random| {
        let grid = AreaGrid::random(random, 256);
        let (plain, filter) = (grid.mesh(), filter_excluding(grid.mud));
        let (mut registered, before) = (plain.clone(), plain.to_bytes());
        registered.register_filter(&filter).unwrap();
        assert!(plain.to_bytes() == before);
        let (mut queries, mut work) = ([plain.query(), registered.query()], [0, 0]);
        for _ in 0..40 {
            let [from, to] = [0; 2].map(|_| grid.centre(grid.free_cell(random)));
            let [slow, fast] = queries.each_mut().map(|query| query.path(from, to, &filter).unwrap());
            assert_eq!(slow.status(), fast.status());
            work = [0, 1].map(|k| work[k] + queries[k].expansions());
        }
        assert!(work[1] < work[0], "{work:?}");
    });
}
