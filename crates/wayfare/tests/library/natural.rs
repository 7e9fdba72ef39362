//! A path with clearance or curves is still a whole path, keeps its room where there is some, and stays near the original.

use wayfare_testkit::paths::{AreaCosts, generate};
use wayfare_testkit::prelude::*;

/// The sharpest turn of a path, seen from above, in degrees. Turns at the ends of links do not count.
fn sharpest_turn(path: &Path) -> f64 {
    let on_foot = |k: usize| path.links().iter().all(|link| link.point != k && link.point != k + 1);
    let turns = path.points().windows(3).enumerate().filter(|&(k, _)| on_foot(k)).map(|(_, three)| {
        let [a, b, c] = [0, 1, 2].map(|k| xz_f64(three[k]));
        libm::atan2((b - a).perp_dot(c - b), (b - a).dot(c - b)).abs().to_degrees()
    });
    turns.fold(0.0, f64::max)
}

/// The distance from a point to the nearest of some segments, seen from above.
fn distance_to(segments: impl Iterator<Item = [Vec3; 2]>, point: Vec3) -> f64 {
    minimum(segments.map(|ends| closest_on_segment(ends.map(xz_f64), xz_f64(point)).distance(xz_f64(point))))
}

fn legs(path: &Path) -> impl Iterator<Item = [Vec3; 2]> {
    path.points().windows(2).map(|leg| [leg[0], leg[1]])
}

fn shaped(query: &mut Query, path: &Path, clearance: f32, is_smooth: bool, filter: &Filter) -> Path {
    let shape = if is_smooth { Query::round_corners } else { Query::keep_clearance };
    with(path.clone(), |path| shape(query, path, clearance, filter).unwrap())
}

/// Shapes random paths in a random style, and checks all that holds on any mesh. Returns each with its original.
fn shape_random_paths(mesh: &NavMesh, filter: &Filter, random: &mut Random) -> Vec<(f32, Path, Path)> {
    let mut query = mesh.query();
    let shape_one = |_| {
        let [from, to] = [0; 2].map(|_| random_position(&mut query, filter, random));
        let (clearance, taut) = (random.pick(&[0.0, 0.2, 0.5, 1.0, 3.0]), query.path(from, to, filter).unwrap());
        let is_smooth = clearance == 0.0 || random.chance(0.6);
        let path = shaped(&mut query, &taut, clearance, is_smooth, filter);
        assert_walkable(&mut query, &path, filter);
        let ends = |path: &Path| (path.status(), path.points()[0], path.points()[path.points().len() - 1]);
        assert_eq!(ends(&path), ends(&taut));
        assert!(!is_smooth || sharpest_turn(&path) <= 15.0, "{clearance}: {:?} from {:?}", path.points(), taut.points());
        for point in points_along(path.points(), 0.5) {
            let stray = distance_to(legs(&taut), point);
            assert!(stray < 1.2 * f64::from(clearance) + 0.3, "{clearance}: {point} strays by {stray}");
        }
        let cost: f32 = legs(&path).map(|[a, b]| query.raycast(a, b, filter).unwrap().cost).sum();
        assert_near(path.cost(), cost, 0.01 * cost + 0.01);
        query.follow_ground(&mut path.clone()).unwrap();
        (clearance, taut, path)
    };
    (0..20).map(shape_one).collect()
}

#[test]
fn paths_through_clutter_and_over_storeys_stay_whole() {
    for_each_seed(6, |random| {
        shape_random_paths(&bake_mesh(&random_clutter(random, 12.0, 16)), &Filter::default(), random);
    });
    shape_random_paths(&bake_mesh(&deck_with_ramp()), &Filter::default(), &mut Random::for_test(0));
}

#[test]
fn paths_round_the_sharp_corners_of_a_grid_stay_whole() {
    for_each_seed(12, |random| {
        let cells = Vec::from_iter((0..900).map(|_| random.chance(0.8).then_some(Area::GROUND)));
        let mesh = NavMesh::from_grid(30, &cells, random.pick(&[0.3, 1.0, 2.0]), &Areas::default()).unwrap();
        shape_random_paths(&mesh, &Filter::default(), random);
    });
}

#[test]
fn paths_keep_to_their_filter_and_off_dearer_ground() {
    for_each_seed(4, |random| {
        let scene = generate(random.bits(), AreaCosts::Weighted).unwrap();
        let mesh = scene.world.mesh();
        let dearest = |path: &Path| {
            let areas = points_along(path.points(), 0.1).filter_map(|point| area_at(mesh, point));
            areas.map(|area| scene.rates[area.index()]).fold(0.0, f32::max)
        };
        for (_, taut, path) in shape_random_paths(mesh, &scene.filter, random) {
            let chosen = taut.polygons().iter().map(|&id| scene.rates[mesh.polygon(id).unwrap().area().index()]);
            assert!(dearest(&path) <= chosen.fold(0.0, f32::max), "{:?}", path.points());
        }
    });
}

#[test]
fn pillars_that_stand_apart_are_passed_with_the_whole_clearance() {
    for_each_seed(4, |random| {
        let pillar = |k: usize| {
            let at = vec3((k % 4) as f32 * 10.0 - 15.0, 0.0, (k / 4) as f32 * 10.0 - 15.0) + random.point_xz(0.5);
            let size = [random.range(0.2, 3.5), 3.0, random.range(0.2, 3.5)];
            transformed(&TriMesh::cuboid(size).unwrap(), yaw_transform(at, random.range(0.0, 90.0)))
        };
        let mesh = bake_mesh(&Vec::from_iter((0..16).map(pillar).chain([square_floor(24.0)])));
        let (walls, mut query, filter) = (boundary_edges(&mesh), mesh.query(), Filter::default());
        for _ in 0..8 {
            let [from, to] = [-21.0, 21.0].map(|x| vec3(x, 0.0, random.signed(20.0)));
            let (taut, clearance) = (find_path(&mesh, from, to), random.range(0.3, 1.2));
            let path = shaped(&mut query, &taut, clearance, random.chance(0.5), &filter);
            let room = minimum(points_along(path.points(), 0.2).map(|at| distance_to(walls.iter().copied(), at)));
            assert!(room > 0.95 * f64::from(clearance), "{room} of {clearance}: {:?}", path.points());
            assert!(path.length() < taut.length() + 3.0 * clearance);
        }
    });
}

#[test]
fn a_narrow_door_is_passed_in_its_middle_and_is_listed() -> TestResult {
    for width in [1.15, 1.6, 2.6] {
        let mut world = bake_world(&wall_with_doorways(24.0, &[(12.0, width)]));
        let door = world.add_door(with(Door::new(Shape::cuboid([3.0, 2.0, 0.2]), [12.0, 1.0, 12.0]), |it| it.open = true))?;
        world.publish()?;
        let taut = find_path(world.mesh(), vec3(3.0, 0.0, 10.0), vec3(4.0, 0.0, 20.0));
        for is_smooth in [false, true] {
            let path = shaped(&mut world.mesh().query(), &taut, 1.0, is_smooth, &Filter::default());
            let in_door = points_along(path.points(), 0.02).find(|point| point.z >= 12.0).unwrap();
            assert_near(in_door.x, 12.0, 0.05);
            assert_eq!(path.doors(), [door]);
        }
    }
    Ok(())
}

#[test]
fn the_ends_of_a_link_stay_put_and_its_cost_is_kept() -> TestResult {
    let mut world = world_with_gap();
    let (near, far) = (vec3(13.4, 0.0, 1.0), vec3(18.6, 0.0, 1.0));
    world.add_link(with(Link::new(near, far), |link| link.cost = Some(30.0)))?;
    world.publish()?;
    let (mut query, filter) = (world.mesh().query(), Filter::default());
    let taut = query.path([1.0, 0.0, 0.6], [31.0, 0.0, 0.6], &filter)?;
    let path = shaped(&mut query, &taut, 1.0, true, &filter);
    let [link] = path.links() else { panic!("{path:?}") };
    assert_eq!(path.points()[link.point..][..2], taut.points()[1..3]);
    assert!(link.point > 1 && sharpest_turn(&path) <= 15.0);
    assert_near(path.cost(), path.length() - near.distance(far) + 30.0, 0.01);
    assert_legs_clear(&mut query, &path, &filter);
    Ok(())
}

#[test]
fn a_detour_round_a_danger_survives() -> TestResult {
    let (mesh, filter) = (bake_mesh(&[square_floor(20.0)]), Filter::default());
    let (mut query, mut path, dangers) = (mesh.query(), Path::default(), [Danger::new([0.0, 0.0, 0.5], 5.0, 50.0)]);
    query.path_with([-15.0, 0.0, 0.0], [15.0, 0.0, 0.0], &filter, &PathCosts::default().dangers(&dangers), &mut path)?;
    query.round_corners(&mut path, 1.0, &filter)?;
    let gap = distance_to(legs(&path), vec3(0.0, 0.0, 0.5));
    assert!(gap > 4.6, "{gap}");
    Ok(())
}

#[test]
fn bad_input_is_refused_and_an_empty_path_is_left_alone() -> TestResult {
    let (mut world, filter) = (flat_world(8.0, 8.0), Filter::default());
    let mut query = world.mesh().query();
    let mut path = query.path([1.0, 0.0, 1.0], [1.0, 0.0, 1.0], &filter)?;
    query.round_corners(&mut path, limits::MAX_CLEARANCE, &filter)?;
    assert_eq!((path.points().len(), path.cost()), (2, 0.0));
    query.round_corners(&mut Path::default(), 1.0, &filter)?;
    for clearance in [-1.0, f32::NAN, 1e6] {
        assert_error_contains(query.keep_clearance(&mut path, clearance, &filter), "clearance");
    }
    world.add_obstacle(box_obstacle(4.0, 4.0, 1.0, 1.0))?;
    world.publish()?;
    query.set_mesh(world.mesh());
    assert!(matches!(query.keep_clearance(&mut path, 1.0, &filter), Err(Error::StaleId)));
    Ok(())
}
