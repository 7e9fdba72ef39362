//! Ranges, costs to many points, fleeing and a query's own costs agree with brute force and with exact paths.

use rayon::prelude::*;
use wayfare::*;
use wayfare_formats::{ReadOptions, read_level};
use wayfare_testkit::assertions::{assert_at_least, assert_error_contains, assert_legs_clear, assert_near};
use wayfare_testkit::geometry::xz;
use wayfare_testkit::oracles::first_crossing;
use wayfare_testkit::paths::{AreaCosts, PathScene, ReferenceCosts, generate};
use wayfare_testkit::random::{Random, seed_from_env};
use wayfare_testkit::scenes::levels::{bake_world, level_of};
use wayfare_testkit::{TestResult, bake};

/// Runs a case for each of several seeds, and adds up how many things each has checked.
fn count_over_seeds(count: u64, case: impl Fn(u64) -> Result<usize, Error> + Sync) -> usize {
    let first = seed_from_env().unwrap_or(0);
    (first..first + count).into_par_iter().map(|seed| case(seed).unwrap()).sum()
}

/// Even seeds give ground of one cost, and odd ones ground of several.
fn scene(seed: u64) -> Result<(PathScene, Query, Location), Error> {
    let scene = generate(seed, if seed.is_multiple_of(2) { AreaCosts::Uniform } else { AreaCosts::Weighted })?;
    let mut query = scene.world.mesh().query();
    let start = query.random_point(&scene.filter, seed).unwrap();
    Ok((scene, query, start))
}

/// Half of the points are within 12 m of the start, where errors weigh most.
fn points_round(query: &mut Query, start: Location, filter: &Filter, count: u64) -> Result<Vec<Location>, Error> {
    let point = |k: u64| match k % 2 {
        0 => query.random_point_near(start, 12.0, filter, k),
        _ => Ok(query.random_point(filter, k).unwrap()),
    };
    (0..count).map(point).collect()
}

fn open_floor() -> Result<World, Error> {
    Ok(bake_world(&level_of(&[(TriMesh::cuboid([80.0, 0.2, 80.0])?, Affine3A::IDENTITY)])))
}

/// Returns how often closed lines wind round a point, counter-clockwise as seen from above.
fn winding(outlines: &[Vec<Vec3>], point: Vec3) -> i32 {
    let edges =
        outlines.iter().flat_map(|line| line.windows(2)).map(|edge| [edge[0], edge[1]].map(|end| xz(end - point)));
    edges
        .map(|[a, b]| {
            i32::from((a.y > 0.0) != (b.y > 0.0) && (a.perp_dot(b) > 0.0) == (b.y > a.y))
                * if b.y > a.y { -1 } else { 1 }
        })
        .sum()
}

/// Returns the area that a range's outlines enclose, after checking that each is closed.
fn enclosed_area(reach: &mut Reach) -> f64 {
    let area = |line: &[Vec3]| {
        assert_eq!(line.first(), line.last());
        line.windows(2).map(|edge| f64::from(xz(edge[1] - line[0]).perp_dot(xz(edge[0] - line[0]))) / 2.0).sum::<f64>()
    };
    reach.outlines().map(area).sum()
}

#[test]
fn costs_to_many_points_are_within_two_percent_and_can_be_walked() {
    let reachable = count_over_seeds(10, |seed| {
        let (scene, mut query, start) = scene(seed)?;
        let (reference, filter) = (ReferenceCosts::new(&scene, start)?, &scene.filter);
        let goals = points_round(&mut query, start, filter, 120)?;
        let costs = query.costs(start, &Vec::from_iter(goals.iter().map(|goal| goal.position)), filter)?;
        let (mut reach, mut path) = (Reach::new(query.clone()), Path::default());
        reach.build(start, f32::INFINITY, filter)?;
        for (&goal, &cost) in goals.iter().zip(&costs) {
            let least = reference.to(goal);
            assert_eq!((cost.is_some(), reach.path_into(goal, &mut path)?), (least.is_finite(), least.is_finite()));
            let Some(cost) = cost else { continue };
            assert!(cost <= 1.02 * least + 0.02, "seed {seed}: {cost} against {least} at {goal:?}");
            assert!(path.cost() <= 1.01 * cost + 0.02, "seed {seed}: {cost} is less than {path:?}");
            assert_legs_clear(&mut query, &path, filter);
        }
        Ok(costs.iter().flatten().count())
    });
    assert_at_least(reachable, 900, "reachable points");
}

/// Checks a range from a seeded start on ground of one cost. Returns how many of the points tried were in it.
fn compare_range_with_exact_paths(mesh: &NavMesh, seed: u64, limit: f32) -> Result<usize, Error> {
    let (mut query, mut reach, filter) = (mesh.query(), Reach::new(mesh.query()), Filter::default());
    let (start, mut count) = (query.random_point(&filter, seed).unwrap(), 0);
    reach.build(start, limit, &filter)?;
    assert_near(enclosed_area(&mut reach), reach.area(), 0.002 * reach.area() + 0.05);
    for goal in points_round(&mut query, start, &filter, 150)? {
        let path = query.exact_path(start, goal, &filter)?;
        let legs = path.points().windows(2).enumerate().map(|(k, leg)| {
            let is_link = path.links().iter().any(|link| link.point == k);
            if is_link { leg[0].distance(leg[1]) } else { xz(leg[1] - leg[0]).length() }
        });
        let least = if path.status() == PathStatus::Complete { legs.sum() } else { f32::INFINITY };
        match reach.cost_at(goal)? {
            Some(cost) => assert_near(cost, least, 0.02 * least + 0.02),
            None => assert!(least > 0.98 * limit, "seed {seed}: {goal:?} costs {least}"),
        }
        count += usize::from(least < limit);
    }
    Ok(count)
}

/// Checks lines of sight and cover near a seeded start against every triangle. Returns whether there was cover.
fn compare_cover_with_brute_force(level: &Level, mesh: &NavMesh, seed: u64) -> Result<bool, Error> {
    let (mut query, mut reach, filter, eye) =
        (mesh.query(), Reach::new(mesh.query()), Filter::default(), Vec3::Y * 1.6);
    let (start, sight) = (query.random_point(&filter, seed).unwrap(), Sight::new(level));
    let threat = query.random_point_near(start, 10.0, &filter, seed)?.position + eye;
    let is_hidden = |at: Vec3| first_crossing(level.triangles().map(|triangle| triangle.0), threat, at + eye).is_some();
    reach.build(start, 10.0, &filter)?;
    let cover = reach.cover(&sight, &[threat], eye.y, 0.0)?;
    assert!(cover.is_none_or(|cover| is_hidden(cover.location.position)), "seed {seed}: {cover:?} is in sight");
    for point in reach.candidates(1.5, seed)? {
        let is_hidden = is_hidden(point.location.position);
        assert_eq!(sight.is_clear(threat, point.location.position + eye)?, !is_hidden, "seed {seed}: {point:?}");
        let is_cheaper = cover.is_none_or(|cover| point.cost < cover.cost - 0.5);
        assert!(!(is_hidden && is_cheaper), "seed {seed}: {point:?} is hidden, and cheaper than {cover:?}");
    }
    Ok(cover.is_some())
}

/// Each line of the list is a level's file, relative to the list, then a tab and its scale.
#[test]
#[ignore = "needs a list of real levels in WAYFARE_LEVELS"]
fn on_real_levels_ranges_sight_and_cover_agree_with_brute_force() {
    let list = std::path::PathBuf::from(std::env::var("WAYFARE_LEVELS").unwrap());
    let (mut in_range, mut covers) = (0, 0);
    for (file, scale) in std::fs::read_to_string(&list).unwrap().lines().filter_map(|line| line.split_once('\t')) {
        println!("{file}");
        let options = wayfare_testkit::with(ReadOptions::default(), |options| options.scale = scale.parse().unwrap());
        let level = read_level(&[list.with_file_name(file)], &options).unwrap();
        let mesh = NavMesh::bake(&level, &BakeSettings::default()).unwrap();
        in_range +=
            count_over_seeds(8, |seed| compare_range_with_exact_paths(&mesh, seed, 10.0 * (seed % 8 + 1) as f32));
        covers += count_over_seeds(4, |seed| compare_cover_with_brute_force(&level, &mesh, seed).map(usize::from));
    }
    assert_at_least(in_range, 100, "points in range");
    assert_at_least(covers, 1, "hiding places");
}

#[test]
fn on_storeys_with_links_a_range_agrees_with_exact_paths() {
    let in_range = count_over_seeds(8, |seed| {
        let (mesh, filter, mut random) =
            (bake::generate(seed, bake::Kit::Cluttered).bake()?, Filter::default(), Random::new(seed));
        let Some(mut world) = mesh.map(World::new) else { return Ok(0) };
        let mut query = world.mesh().query();
        for k in 0..3 {
            let [from, to] = [0, 1].map(|_| query.random_point(&filter, random.bits()).unwrap().position);
            world.add_link(wayfare_testkit::with(Link::new(from, to), |link| link.two_way = k == 0))?;
        }
        world.publish()?;
        compare_range_with_exact_paths(world.mesh(), seed, 9.0)
    });
    assert_at_least(in_range, 200, "points in range");
}

#[test]
fn outlines_enclose_just_what_is_in_range() {
    let inside = count_over_seeds(12, |seed| {
        let (scene, mut query, start) = scene(seed)?;
        let (mut reach, mut wider, limit) =
            (Reach::new(query.clone()), Reach::new(query.clone()), 5.0 + 4.0 * (seed % 9) as f32);
        reach.build(start, limit, &scene.filter)?;
        wider.build(start, f32::INFINITY, &scene.filter)?;
        assert_near(enclosed_area(&mut reach), reach.area(), 0.002 * reach.area() + 0.05);
        let (outlines, mut count) = (Vec::from_iter(reach.outlines().map(<[Vec3]>::to_vec)), 0);
        for point in points_round(&mut query, start, &scene.filter, 600)? {
            let cost = wider.cost_at(point)?.unwrap_or(f32::INFINITY);
            if (cost - limit).abs() > 0.5 {
                assert_eq!(reach.contains(point)?, cost < limit, "seed {seed}: {point:?}");
                assert_eq!(winding(&outlines, point.position), i32::from(cost < limit), "seed {seed}: {point:?}");
                count += usize::from(cost < limit);
            }
        }
        Ok(count)
    });
    assert_at_least(inside, 2000, "points in range");
}

#[test]
fn in_the_open_a_range_is_a_disc_with_evenly_spread_candidates() -> TestResult {
    let (mut reach, centre) = (Reach::new(open_floor()?.mesh().query()), Vec3::new(3.3, 0.1, -7.1));
    for radius in [0.5, 4.0, 25.0] {
        reach.build(centre, radius, &Filter::default())?;
        assert_near(reach.area() / f64::from(std::f32::consts::PI * radius * radius), 1.0, 0.005);
        assert_eq!(reach.outlines().count(), 1);
        reach.outlines().flatten().for_each(|point| assert_near(point.distance(centre), radius - 0.01, 0.015));
    }
    let points = reach.candidates(2.0, 7)?.to_vec();
    assert_near(points.len() as f64, reach.area() / 4.0, 12.0);
    for (k, point) in points.iter().enumerate() {
        assert_near(point.cost, point.location.position.distance(centre), 0.1);
        assert!(points[..k].iter().all(|other| other.location.position.distance(point.location.position) >= 1.0));
    }
    assert!(reach.candidates(2.0, 7)? == points && reach.candidates(2.0, 8)? != points);

    let best = reach.best(1.0, 0, |point| (point.location.position.z < 0.0).then_some(point.location.position.x))?;
    assert_near(best.unwrap().location.position.x, centre.x + 24.5, 0.5);
    assert_near(reach.cheapest(|point| point.x + point.z > 6.2).unwrap().cost, 10.0 / 2f32.sqrt(), 0.05);
    assert_eq!(reach.cheapest(|point| point.x > 30.0), None);
    assert_error_contains(reach.candidates(0.01, 0), "the limit is");
    assert_error_contains(reach.build(centre, f32::NAN, &Filter::default()), "within");
    assert_eq!((reach.area(), reach.contains(centre)?), (0.0, false));
    Ok(())
}

#[test]
fn no_safe_place_is_further_from_the_threats_than_the_refuge() {
    let safe = count_over_seeds(8, |seed| {
        let (scene, mut query, start) = scene(seed)?;
        let (filter, mut path) = (&scene.filter, Path::default());
        let threats = (0..=seed % 3).map(|k| query.random_point_near(start, 15.0, filter, 1000 + k));
        let threats = threats.collect::<Result<Vec<_>, _>>()?;
        let fields =
            threats.iter().map(|&threat| ReferenceCosts::new(&scene, threat)).collect::<Result<Vec<_>, _>>()?;
        let for_threats = |point: Location| fields.iter().map(|field| field.to(point)).fold(f32::INFINITY, f32::min);
        let (own, positions) =
            (ReferenceCosts::new(&scene, start)?, Vec::from_iter(threats.iter().map(|at| at.position)));

        let refuge = query.flee(start, &positions, 15.0, filter, &mut path)?.unwrap();
        assert!(path.cost() <= 15.2 && path.points().last() == Some(&refuge.position), "seed {seed}: {path:?}");
        assert!(path.cost() <= 1.02 * for_threats(refuge) + 0.1, "seed {seed}: a threat gets there first");
        let points = points_round(&mut query, start, filter, 1000)?.into_iter();
        let safe = Vec::from_iter(points.filter(|&point| own.to(point) < 15f32.min(0.97 * for_threats(point))));
        let furthest = safe.iter().map(|&point| for_threats(point)).fold(0.0, f32::max);
        assert!(for_threats(refuge) >= 0.95 * furthest, "seed {seed}: {} against {furthest}", for_threats(refuge));
        Ok(safe.len())
    });
    assert_at_least(safe, 1000, "safe points");
}

#[test]
fn a_threat_off_the_mesh_is_fled_in_a_straight_line() -> TestResult {
    let (mut query, mut path, filter) = (open_floor()?.mesh().query(), Path::default(), Filter::default());
    let refuge = query.flee(Vec3::ZERO, &[Vec3::new(-5.0, 20.0, 0.0)], 10.0, &filter, &mut path)?.unwrap();
    assert!(refuge.position.x > 9.9, "{refuge:?}");
    assert_error_contains(query.flee(Vec3::ZERO, &[], 10.0, &filter, &mut path), "threats");
    Ok(())
}

/// On plain ground a sphere of danger is the same as a sphere of an expensive area, which brute force can judge.
#[test]
fn dangers_cost_what_areas_of_their_shape_do() {
    let detours = count_over_seeds(6, |seed| {
        let (mut scene, mut query, _) = scene(2 * seed)?;
        let (mut random, mut filter) = (Random::new(seed), Filter::default());
        let volumes = Vec::from_iter(scene.world.area_volumes().map(|(id, _)| id));
        volumes.into_iter().try_for_each(|id| scene.world.remove_area_volume(id).map(drop))?;
        scene.world.publish()?;
        query.set_mesh(scene.world.mesh());
        let (start, factor) = (query.random_point(&filter, seed).unwrap(), random.pick(&[0.4, 1.5, 4.0, 20.0]));
        let (mud, mut dangers) = (scene.world.areas().find("mud").unwrap(), Vec::new());
        for offset in [Vec3::new(8.0, 0.0, 1.0), Vec3::new(-7.0, 2.0, -3.0)] {
            let danger = Danger::new(start.position + offset, random.range(3.0, 7.0), factor);
            scene.world.add_area_volume(AreaVolume::new(
                Shape::capsule(danger.radius, 2.0 * danger.radius),
                danger.center,
                mud,
            ))?;
            dangers.push(danger);
        }
        scene.world.publish()?;
        filter.set_cost(mud, factor)?;
        (scene.filter, scene.rates[mud.index()]) = (filter, factor);

        let (mut painted, plain) = (scene.world.mesh().query(), Filter::default());
        let reference = ReferenceCosts::new(&scene, painted.nearest(start.position, &plain)?.unwrap())?;
        let (costs, mut path, mut count) = (PathCosts::default().dangers(&dangers), Path::default(), 0);
        for k in 0..30 {
            let goal = query.random_point_near(start, 25.0, &plain, k)?;
            query.path_with(start, goal, &plain, &costs, &mut path)?;
            let least = reference.to(painted.nearest(goal.position, &plain)?.unwrap());
            let usual = query.path(start, goal, &plain)?;
            if path != usual {
                // Brute force is too high just inside expensive ground, so it gives only the upper bound.
                assert!(path.cost() <= 1.02 * least + 0.05, "seed {seed}: {} against {least}", path.cost());
                let through_areas = painted.costs(start.position, &[goal.position], &scene.filter)?[0].unwrap();
                assert_near(path.cost(), through_areas, 0.02 * through_areas + 0.1);
                assert_legs_clear(&mut query, &path, &plain);
                query.follow_ground(&mut path)?;
                count += 1;
            }
        }
        Ok(count)
    });
    assert_at_least(detours, 40, "paths that a danger changes");
}

#[test]
fn a_limited_path_ends_as_near_to_its_goal_as_the_limit_allows() {
    let partial = count_over_seeds(6, |seed| {
        let (scene, mut query, start) = scene(seed)?;
        let (mut reach, filter, mut path, mut count) = (Reach::new(query.clone()), &scene.filter, Path::default(), 0);
        reach.build(start, 12.0, filter)?;
        for goal in points_round(&mut query, start, filter, 20)? {
            let Some(cost) = query.costs(start, &[goal.position], filter)?[0] else { continue };
            query.path_with(start, goal, filter, &PathCosts::default().max_cost(12.0), &mut path)?;
            assert!(
                path.cost() <= 12.1
                    && ((cost - 12.0).abs() < 0.2 || (path.status() == PathStatus::Complete) == (cost < 12.0))
            );
            let gap = |point: Vec3| point.distance(goal.position);
            let nearest =
                reach.candidates(0.5, 0)?.iter().map(|at| gap(at.location.position)).fold(f32::INFINITY, f32::min);
            assert!(gap(*path.points().last().unwrap()) <= nearest + 0.3, "seed {seed}: {path:?}");
            count += usize::from(path.status() == PathStatus::Partial);
        }
        Ok(count)
    });
    assert_at_least(partial, 40, "partial paths");
}

#[test]
fn a_callers_functions_price_ground_and_links() -> TestResult {
    let (mut world, filter, mut path) = (open_floor()?, Filter::default(), Path::default());
    let (from, to) = (Vec3::new(-24.0, 0.1, 8.0), Vec3::new(24.0, 0.1, 8.0));
    let teleport =
        world.add_link(wayfare_testkit::with(Link::new(from + Vec3::Z, to + Vec3::Z), |link| link.cost = Some(1.0)))?;
    world.publish()?;
    let mut query = world.mesh().query();
    for (factor, cost) in [(10.0, 12.0), (100.0, 48.0), (f32::INFINITY, 48.0)] {
        let toll = |link: LinkId, _: u64| if link == teleport { factor } else { 1.0 };
        query.path_with(from, to, &filter, &PathCosts::default().links(&toll), &mut path)?;
        assert_near(path.cost(), cost, 0.01);
    }

    // Two tiles lie across the way, and the path goes round their outer corners.
    let is_in_the_way = |at: Vec3| at.x.abs() <= 16.0 && (0.0..=16.0).contains(&at.z);
    let forbid = |polygon: Polygon<'_>| if polygon.vertices().all(is_in_the_way) { f32::INFINITY } else { 1.0 };
    let costs = PathCosts::default().links(&|_, _| f32::INFINITY);
    query.path_with(from, to, &filter, &costs.ground(&forbid), &mut path)?;
    assert_near(path.length(), 32.0 + 16.0 * 2f32.sqrt(), 0.01);
    assert_error_contains(query.path_with(from, to, &filter, &costs.ground(&|_| 0.5), &mut path), "at least 1");
    Ok(())
}
