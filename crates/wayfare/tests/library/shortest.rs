//! Both kinds of path against a visibility graph, and weighted paths against a fine grid.

use wayfare::{Area, NavMesh, PathStatus, Vec3};

use crate::support::*;

fn compare(mesh: &NavMesh, excluded: Option<Area>, rng: &mut Rng) {
    let (plan, filter, mut query) = (Plan::new(mesh, excluded), excluded.map_or(any(), without), mesh.query());
    let (mut found, mut best) = (0.0, 0.0);
    for _ in 0..60 {
        let [from, to]: [Vec3; 2] = [0; 2].map(|_| somewhere(&mut query, &filter, rng));
        let (path, exact) = (query.path(from, to, &filter).unwrap(), query.exact_path(from, to, &filter).unwrap());
        let status = if plan.distance(from, to).is_finite() { PathStatus::Complete } else { PathStatus::Partial };
        assert_eq!((path.status(), exact.status()), (status, status), "{from} to {to}");
        assert_walkable(&mut query, &path, &filter);
        assert_walkable(&mut query, &exact, &filter);
        if status == PathStatus::Complete {
            let (shortest, length) = (plan.distance(from, to), flat_length(&path));
            assert!((flat_length(&exact) - shortest).abs() < 0.002, "{:?} is not {shortest} long", exact.points());
            assert!((shortest - 0.002..1.25 * shortest + 0.002).contains(&length), "{:?}: {shortest}", path.points());
            assert!(!plan.sees(flat(from), flat(to)) || path.points().len() == 2, "{:?}", path.points());
            assert_near(path.cost(), length, 0.01);
            (found, best) = (found + length, best + shortest);
        }
    }
    assert!(found <= 1.01 * best, "default paths are {} times the shortest", found / best);
}

#[test]
fn paths_on_baked_levels_match_a_visibility_graph() {
    // Exact paths are the shortest, and default ones are on average within 1% of them.
    cases(8, |rng| compare(&bake_tiled(&yard(rng, 24.0, 30), rng.pick(&[4.0, 8.0, 16.0])), None, rng));
}

#[test]
fn paths_on_grids_match_a_visibility_graph() {
    // The same holds where many corners lie on one line.
    cases(8, |rng| compare(&Grid::random(rng, 48).mesh(), None, rng));
}

/// Round and diamond caves in a row, whose walls are staircases of dead ends.
fn caves(rng: &mut Rng) -> NavMesh {
    let mut at = [24.0f32; 2];
    let caves = [0; 14].map(|_| {
        at = at.map(|k| (k + rng.range(-8.0, 8.0)).clamp(4.0, 44.0));
        (at, rng.range(2.0, 7.0), rng.pick(&[1, 2]))
    });
    let raised = |value: f32, power: i32| if power == 2 { value * value } else { value };
    let is_free = |x: usize, z: usize| {
        let gap = |from: usize, to: f32, power: i32| raised((from as f32 - to).abs(), power);
        caves.iter().any(|&(at, reach, power)| gap(x, at[0], power) + gap(z, at[1], power) < raised(reach, power))
    };
    Grid::new(48, |x, z, _| is_free(x, z).then_some(Area::GROUND)).unpinched().mesh()
}

#[test]
fn paths_in_ragged_caves_match_a_visibility_graph() {
    // An exact search shuts the dead ends that hold neither end.
    cases(12, |rng| compare(&caves(rng), None, rng));
}

#[test]
fn an_exact_path_does_not_depend_on_earlier_ones() {
    cases(6, |rng| {
        let mesh = if rng.chance(0.5) { caves(rng) } else { Grid::random(rng, 48).mesh() };
        let mut used = mesh.query();
        for _ in 0..40 {
            let ([from, to], mut fresh) = ([0; 2].map(|_| somewhere(&mut used, &any(), rng)), mesh.query());
            let [a, b] = [&mut used, &mut fresh].map(|query| query.exact_path(from, to, &any()).unwrap());
            assert_eq!((a.points(), a.polygons(), used.expansions()), (b.points(), b.polygons(), fresh.expansions()));
        }
    });
}

#[test]
fn paths_round_excluded_areas_match_a_visibility_graph() {
    // Excluded ground is a wall, whether or not the filter is registered.
    cases(8, |rng| {
        let grid = Grid::random(rng, 48);
        let mut mesh = grid.mesh();
        if rng.chance(0.5) {
            mesh.register_filter(&without(grid.mud)).unwrap();
        }
        compare(&mesh, Some(grid.mud), rng);
    });
}

#[test]
fn weighted_paths_state_their_cost() {
    // A path's cost is that of the ground under its line, for dear and for cheap areas, in both modes.
    cases(8, |rng| {
        let (grid, cost) = (Grid::random(rng, 40), rng.pick(&[0.25, 1.5, 4.0]));
        let (mut query, filter) = (grid.mesh().query(), priced(grid.mud, cost));
        for _ in 0..30 {
            let [from, to] = [0; 2].map(|_| somewhere(&mut query, &filter, rng));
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
    // With dear or cheap areas, paths cost on average within 1% of the cheapest, registered or not.
    cases(12, |rng| {
        let (grid, cost) = (Grid::random(rng, 40), rng.pick(&[0.25, 1.5, 4.0, 50.0]));
        let (mut mesh, filter, is_registered) = (grid.mesh(), priced(grid.mud, cost), rng.chance(0.5));
        if is_registered {
            mesh.register_filter(&filter).unwrap();
        }
        let (mut query, mut found, mut best) = (mesh.query(), 0.0, 0.0);
        for _ in 0..3 {
            let start = grid.free_cell(rng);
            let costs = grid.costs_from(start, cost.into());
            for goal in (0..30).map(|_| grid.free_cell(rng)).filter(|&goal| costs[goal].is_finite()) {
                let path = query.path(grid.centre(start), grid.centre(goal), &filter).unwrap();
                assert_eq!(path.status(), PathStatus::Complete);
                assert!(f64::from(path.cost()) >= 0.95 * costs[goal], "{path:?} beats {}", costs[goal]);
                (found, best) = (found + f64::from(path.cost()), best + costs[goal]);
            }
        }
        assert!(found <= 1.01 * best, "{} times the cheapest at {cost}, registered: {is_registered}", found / best);
    });
}

#[test]
fn exact_paths_over_storeys_are_never_beaten() {
    // With stairs and ledges, the exact path is as long both ways, and no default path or way by a third point is shorter.
    cases(10, |rng| {
        let mut query = bake_tiled(&clutter(rng, 14.0, 18), rng.pick(&[4.0, 16.0])).query();
        for _ in 0..40 {
            let [a, b, c] = [0; 3].map(|_| somewhere(&mut query, &any(), rng));
            let paths = [(a, b), (b, a), (a, c), (c, b)].map(|(from, to)| query.exact_path(from, to, &any()).unwrap());
            let default = query.path(a, b, &any()).unwrap();
            paths.iter().chain([&default]).for_each(|path| assert_walkable(&mut query, path, &any()));
            if paths.iter().all(|path| path.status() == PathStatus::Complete) {
                let [there, back, first, second] = paths.each_ref().map(flat_length);
                assert_near(there, back, 0.002);
                assert!(there <= (first + second).min(flat_length(&default)) + 0.002, "{a} to {b}");
            }
        }
    });
}
