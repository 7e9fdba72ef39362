//! Tests cover against trying every triangle from every point of a fine grid.

use wayfare_testkit::prelude::*;

/// The spacing of the grid, in metres.
const STEP: f32 = 0.3;

/// Lists the points of the grid that are in range, on every storey, from the cheapest on.
fn grid_in_range(reach: &Reach, half: f32) -> Vec<(f32, Vec3)> {
    let (mut query, count, mut points) = (reach.mesh().query(), (half / STEP) as i32, Vec::new());
    for (x, z) in (-count..=count).flat_map(|x| (-count..=count).map(move |z| (x as f32 * STEP, z as f32 * STEP))) {
        for y in [0.5, 2.5, 4.5] {
            let found = query.nearest_in_box([x, y, z], [0.001, 1.0, 0.001], &Filter::default()).unwrap();
            points.extend(found.and_then(|at| Some((reach.cost_at(at).unwrap()?, at.position))));
        }
    }
    points.sort_by(|a, b| a.0.total_cmp(&b.0));
    points
}

#[test]
fn cover_is_hidden_and_as_cheap_as_brute_force_finds() {
    let cases = for_each_seed(6, |random| {
        let level = level_of_meshes(&random_clutter(random, 8.0, 7));
        let (world, filter) = (bake_world(&level), Filter::default());
        let (sight, mut query) = (world.sight().unwrap(), world.mesh().query());
        let (mut reach, triangles) = (Reach::new(query.clone()), Vec::from_iter(level.triangles().map(|each| each.0)));
        reach.build(random_position(&mut query, &filter, random), random.range(6.0, 12.0), &filter).unwrap();
        let grid = grid_in_range(&reach, 8.0);
        [1, 1, 2].map(|count| {
            let threats = Vec::from_iter((0..count).map(|_| random.point([-9.0, 0.5, -9.0], [9.0, 2.0, 9.0])));
            let eye = random.range(0.3, 1.7);
            let is_hidden = |ground: Vec3| {
                let is_cut = |&threat| first_crossing(triangles.iter().copied(), threat, ground + Vec3::Y * eye);
                threats.iter().all(|threat| is_cut(threat).is_some())
            };
            let found = reach.cover(&sight, &threats, eye, 0.0).unwrap();
            if let Some(found) = found {
                assert!(is_hidden(found.location.position));
                assert_near(reach.cost_at(found.location).unwrap().unwrap(), found.cost, 0.01);
            }
            // The search may miss a sliver of shadow, but no patch that is a body wide.
            let is_roomy = |at: Vec3| directions(6).all(|to| is_hidden(at + vec3(to.x as f32, 0.0, to.y as f32) * 0.5));
            let cost = found.map_or(f32::INFINITY, |found| found.cost);
            let cheaper = Vec::from_iter(grid.iter().filter(|point| point.0 < cost - 0.2 && is_hidden(point.1)));
            assert_eq!(cheaper.iter().find(|point| is_roomy(point.1)), None, "cover costs {cost}");
            (cost.is_finite() && cost > 0.0, cheaper.is_empty())
        })
    });
    let cases = cases.as_flattened();
    assert_at_least(cases.iter().filter(|case| case.0).count(), 4, "cases that have to walk to cover");
    assert_at_least(cases.iter().filter(|case| case.1).count(), cases.len() - 2, "cases that miss not even a sliver");
}

#[test]
fn a_shut_door_is_cover_and_an_open_one_is_not() -> TestResult {
    let mut world = flat_world(16.0, 16.0);
    let door = world.add_door(Door::new(Shape::cuboid([4.0, 2.0, 0.2]), [8.0, 1.0, 8.0]))?;
    let threat = [vec3(8.0, 1.6, 1.0)];
    for (open, eye, is_found) in [(true, 1.6, false), (false, 1.6, true), (false, 4.0, false)] {
        world.set_door_open(door, open).and_then(|()| world.publish())?;
        let (mut reach, sight) = (Reach::new(world.mesh().query()), world.sight()?);
        reach.build([14.0, 0.0, 10.0], 8.0, &Filter::default())?;
        assert_eq!(reach.cover(&sight, &threat, eye, 0.0)?.is_some(), is_found);
        assert_error_contains(reach.cover(&sight, &[], eye, 0.0), "threats must number");
        assert_error_contains(reach.cover(&sight, &[Vec3::NAN], eye, 0.0), "threats must be finite");
        assert_error_contains(reach.cover(&sight, &threat, -1.0, 0.0), "eye");
        assert_error_contains(reach.cover(&sight, &threat, eye, f32::NAN), "margin");
    }
    Ok(())
}

#[test]
fn an_agent_that_is_sent_to_cover_stops_out_of_sight() {
    let cases = for_each_seed(12, |random| {
        let level = level_of_meshes(&random_clutter(random, 8.0, 7));
        let (mut crowd, filter, eye) = (Crowd::new(bake_world(&level)), Filter::default(), Vec3::Y * 0.8);
        let (sight, mut query) = (crowd.world().sight().unwrap(), crowd.world().mesh().query());
        let (start, threat) =
            (random_position(&mut query, &filter, random), random.point([-9.0, 1.0, -9.0], [9.0, 1.5, 9.0]));
        let mut reach = Reach::new(query);
        reach.build(start, 15.0, &filter).unwrap();
        let cover = reach.cover(&sight, &[threat], eye.y, Move::to(start).accept).unwrap()?;
        let agent = crowd.spawn(Agent::at(start)).unwrap();
        crowd.start_move(agent, Move::to(cover.location.position)).unwrap();
        (0..300).for_each(|_| crowd.step(1.0 / 30.0).unwrap());
        let head = crowd.agent(agent).unwrap().position() + eye;
        assert!(first_crossing(level.triangles().map(|each| each.0), threat, head).is_some(), "{head} is in view");
        (cover.cost > 0.0).then_some(())
    });
    assert_at_least(cases.iter().flatten().count(), 4, "cases that have to walk to cover");
}
