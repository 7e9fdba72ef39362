//! Tests both kinds of path against a visibility graph, and weighted paths against a fine grid.

use wayfare_testkit::prelude::*;

fn compare(mesh: &NavMesh, excluded: Option<Area>, random: &mut Random) {
    let mut complete = 0;
    let (graph, filter, mut query) =
        (VisibilityGraph::new(mesh, excluded), excluded.map_or(Filter::default(), filter_excluding), mesh.query());
    let (mut found, mut best) = (0.0, 0.0);
    for _ in 0..60 {
        let [from, to]: [Vec3; 2] = [0; 2].map(|_| random_position(&mut query, &filter, random));
        let (path, exact) = (query.path(from, to, &filter).unwrap(), query.exact_path(from, to, &filter).unwrap());
        let status = if graph.distance(from, to).is_finite() { PathStatus::Complete } else { PathStatus::Partial };
        assert_eq!((path.status(), exact.status()), (status, status), "{from} to {to}");
        assert_walkable(&mut query, &path, &filter);
        assert_walkable(&mut query, &exact, &filter);
        if status == PathStatus::Complete {
            let (shortest, length) = (graph.distance(from, to), xz_length(&path));
            assert!((xz_length(&exact) - shortest).abs() < 0.002, "{:?} is not {shortest} long", exact.points());
            assert!((shortest - 0.002..1.25 * shortest + 0.002).contains(&length), "{:?}: {shortest}", path.points());
            assert!(!graph.is_visible(xz_f64(from), xz_f64(to)) || path.points().len() == 2, "{:?}", path.points());
            assert_near(path.cost(), length, 0.01);
            complete += 1;
            (found, best) = (found + length, best + shortest);
        }
    }
    assert!(found <= 1.01 * best, "default paths are {} times the shortest", found / best);
    assert_at_least(complete, 10, "complete paths");
}

#[test]
fn paths_on_baked_levels_match_a_visibility_graph() {
    // Exact paths are the shortest, and default ones are on average within 1% of them.
    for_each_seed(8, |random| {
        compare(&bake_mesh_tiled(&floor_with_obstacles(random, 24.0, 30), random.pick(&[4.0, 8.0, 16.0])), None, random)
    });
}

#[test]
fn paths_on_grids_match_a_visibility_graph() {
    // The same holds where many corners lie on one line.
    for_each_seed(8, |random| compare(&AreaGrid::random(random, 48).mesh(), None, random));
}

/// Round and diamond caves in a row, whose walls are staircases of dead ends.
fn caves(random: &mut Random) -> NavMesh {
    let mut at = [24.0f32; 2];
    let caves = [0; 14].map(|_| {
        at = at.map(|k| (k + random.range(-8.0, 8.0)).clamp(4.0, 44.0));
        (at, random.range(2.0, 7.0), random.pick(&[1, 2]))
    });
    let raised = |value: f32, power: i32| if power == 2 { value * value } else { value };
    let is_free = |x: usize, z: usize| {
        let gap = |from: usize, to: f32, power: i32| raised((from as f32 - to).abs(), power);
        caves.iter().any(|&(at, reach, power)| gap(x, at[0], power) + gap(z, at[1], power) < raised(reach, power))
    };
    AreaGrid::new(48, |x, z, _| is_free(x, z).then_some(Area::GROUND)).without_corner_contacts().mesh()
}

#[test]
fn paths_in_ragged_caves_match_a_visibility_graph() {
    // An exact search shuts the dead ends that hold neither end.
    for_each_seed(12, |random| compare(&caves(random), None, random));
}

#[test]
fn an_exact_path_does_not_depend_on_earlier_ones() {
    for_each_seed(6, |random| {
        let mesh = if random.chance(0.5) { caves(random) } else { AreaGrid::random(random, 48).mesh() };
        let mut used = mesh.query();
        for _ in 0..40 {
            let ([from, to], mut fresh) =
                ([0; 2].map(|_| random_position(&mut used, &Filter::default(), random)), mesh.query());
            let [a, b] = [&mut used, &mut fresh].map(|query| query.exact_path(from, to, &Filter::default()).unwrap());
            assert_eq!((a.points(), a.polygons(), used.expansions()), (b.points(), b.polygons(), fresh.expansions()));
        }
    });
}

#[test]
fn paths_round_excluded_areas_match_a_visibility_graph() {
    // Excluded ground is a wall, whether or not the filter is registered.
    for_each_seed(8, |random| {
        let grid = AreaGrid::random(random, 48);
        let mut mesh = grid.mesh();
        if random.chance(0.5) {
            mesh.register_filter(&filter_excluding(grid.mud)).unwrap();
        }
        compare(&mesh, Some(grid.mud), random);
    });
}

#[test]
fn weighted_paths_state_their_cost() {
    // A path's cost is that of the ground under its line, for costly and for cheap areas, in both modes.
    for_each_seed(8, |random| {
        let (grid, cost) = (AreaGrid::random(random, 40), random.pick(&[0.25, 1.5, 4.0]));
        let (mut query, filter) = (grid.mesh().query(), filter_with_cost(grid.mud, cost));
        for _ in 0..30 {
            let [from, to] = [0; 2].map(|_| random_position(&mut query, &filter, random));
            for path in [query.path(from, to, &filter).unwrap(), query.exact_path(from, to, &filter).unwrap()] {
                assert_walkable(&mut query, &path, &filter);
                let [low, high] = [f64::min, f64::max].map(|side| grid.cost_of(path.points(), cost.into(), side));
                let stated = f64::from(path.cost());
                assert!(
                    (low - 0.15..high + 0.15).contains(&stated),
                    "{stated} for {low} at {cost}: {:?}",
                    path.points()
                );
            }
        }
    });
}

#[test]
fn weighted_paths_match_a_fine_grid() {
    // With costly or cheap areas, paths cost on average within 1% of the cheapest, registered or not.
    let counts = for_each_seed(12, |random| {
        let mut compared = 0;
        let (grid, cost) = (AreaGrid::random(random, 40), random.pick(&[0.25, 1.5, 4.0, 50.0]));
        let (mut mesh, filter, is_registered) = (grid.mesh(), filter_with_cost(grid.mud, cost), random.chance(0.5));
        if is_registered {
            mesh.register_filter(&filter).unwrap();
        }
        let (mut query, mut found, mut best) = (mesh.query(), 0.0, 0.0);
        for _ in 0..3 {
            let start = grid.free_cell(random);
            let costs = grid.costs_from(start, cost.into());
            for goal in (0..30).map(|_| grid.free_cell(random)).filter(|&goal| costs[goal].is_finite()) {
                let path = query.path(grid.centre(start), grid.centre(goal), &filter).unwrap();
                assert_eq!(path.status(), PathStatus::Complete);
                assert!(f64::from(path.cost()) >= 0.95 * costs[goal], "{path:?} beats {}", costs[goal]);
                compared += 1;
                (found, best) = (found + f64::from(path.cost()), best + costs[goal]);
            }
        }
        assert!(found <= 1.01 * best, "{} times the cheapest at {cost}, registered: {is_registered}", found / best);
        compared
    });
    assert_at_least(counts.iter().sum(), 700, "paths");
}

#[test]
fn exact_paths_over_storeys_are_never_beaten() {
    // With stairs and ledges, the exact path is as long both ways, and no default path or way by a third point is shorter.
    let counts = for_each_seed(10, |random| {
        let mut compared = 0;
        let mut query = bake_mesh_tiled(&random_clutter(random, 14.0, 18), random.pick(&[4.0, 16.0])).query();
        for _ in 0..40 {
            let [a, b, c] = [0; 3].map(|_| random_position(&mut query, &Filter::default(), random));
            let paths = [(a, b), (b, a), (a, c), (c, b)]
                .map(|(from, to)| query.exact_path(from, to, &Filter::default()).unwrap());
            let default = query.path(a, b, &Filter::default()).unwrap();
            paths.iter().chain([&default]).for_each(|path| assert_walkable(&mut query, path, &Filter::default()));
            if paths.iter().all(|path| path.status() == PathStatus::Complete) {
                let [there, back, first, second] = paths.each_ref().map(xz_length);
                compared += 1;
                assert_near(there, back, 0.002);
                assert!(there <= (first + second).min(xz_length(&default)) + 0.002, "{a} to {b}");
            }
        }
        compared
    });
    assert_at_least(counts.iter().sum(), 150, "connected triples");
}
