//! A path with costs of its own still heeds them when it is given a clearance or curves.

use wayfare_testkit::prelude::*;

/// Adds up the cost of a path on plain ground, in small steps.
fn cost_among(dangers: &[Danger], path: &Path) -> f32 {
    let points = Vec::from_iter(points_along(path.points(), 0.01));
    let factor =
        |at: Vec3| dangers.iter().filter(|it| it.center.distance(at) < it.radius).map(|it| it.factor).product::<f32>();
    points.windows(2).map(|step| step[0].distance(step[1]) * factor(step[0].midpoint(step[1]))).sum()
}

#[test]
fn a_shaped_path_keeps_out_of_danger_and_is_priced_with_it() {
    for_each_seed(3, |random| {
        let (mesh, filter) = (bake_mesh_tiled(&floor_with_obstacles(random, 12.0, 8), 8.0), Filter::default());
        let (mut query, mut taut, mut shaped) = (mesh.query(), Path::default(), Path::default());
        for _ in 0..25 {
            let [from, to, at] = [0; 3].map(|_| random_position(&mut query, &filter, random));
            let dangers = [Danger::new(at, random.range(2.0, 6.0), 10.0)];
            let (costs, clearance) = (PathCosts::default().dangers(&dangers), random.pick(&[0.0, 0.5, 1.5]));
            query.path_with(from, to, &filter, &costs, &mut taut).unwrap();
            let style = costs.clearance(clearance).smooth(clearance == 0.0 || random.chance(0.5));
            query.path_with(from, to, &filter, &style, &mut shaped).unwrap();
            assert_walkable(&mut query, &shaped, &filter);
            // The sphere is cut as a polygon, so a path is held against a slightly smaller and a slightly larger one.
            let cost = |path, change: f32| cost_among(&[Danger::new(at, dangers[0].radius + change, 10.0)], path);
            let (least, most) = (cost(&shaped, -0.1), cost(&shaped, 0.1));
            assert!(least - 0.3 <= shaped.cost() && shaped.cost() <= most + 0.3, "{least} {} {most}", shaped.cost());
            assert!(taut.cost() > taut.length() + 0.01 || least < shaped.length() + 0.01, "it has strayed into danger");
        }
    });
}

#[test]
fn a_path_between_a_wall_and_a_danger_is_not_pushed_into_it() {
    let (world, mut path) = (flat_world(30.0, 20.0), Path::default());
    let dangers = [Danger::new([15.0, 0.0, 5.0], 4.0, 50.0)];
    let costs = PathCosts::default().dangers(&dangers).clearance(2.0).smooth(true);
    world.mesh().query().path_with([1.0, 0.0, 0.6], [29.0, 0.0, 0.6], &Filter::default(), &costs, &mut path).unwrap();
    assert!(path.points().iter().any(|point| point.z > 1.5), "it leaves the wall where there is room");
    assert_near(cost_among(&dangers, &path), path.length(), 0.05);
}
