//! Tests flow fields against the paths of single searches.

use wayfare_testkit::prelude::*;

fn cluttered(random: &mut Random) -> World {
    let mut world = bake_world(&level_of(&deck_with_stairs()));
    for _ in 0..14 {
        let at = random.point([0.0; 3], [24.0, 0.0, 24.0]);
        world.add_obstacle(box_obstacle(at.x, at.z, random.range(0.5, 4.0), random.range(0.5, 2.0))).unwrap();
    }
    world.publish().unwrap();
    world
}

#[test]
fn a_field_leads_from_everywhere_as_shortly_as_the_exact_path() -> TestResult {
    let (mut random, filter, mut excess) = (Random::for_test(1), Filter::default(), Vec::new());
    for _ in 0..6 {
        let mut query = cluttered(&mut random).mesh().query();
        let mut points = (0..63).map(|_| query.random_point(&filter, random.bits()).unwrap().position);
        let (goals, starts): (Vec<_>, Vec<_>) = (points.by_ref().take(3).collect(), points.collect());
        let (mut field, mut led) = (FlowField::new(query.clone()), Path::default());
        field.build(&goals, &filter)?;
        let length = |path: &Path| path.points().windows(2).map(|leg| xz(leg[1] - leg[0]).length()).sum::<f32>();
        for start in starts {
            let exact = goals.iter().map(|&goal| query.exact_path(start, goal, &filter).unwrap());
            let best =
                exact.filter(|path| path.status() == PathStatus::Complete).map(|path| length(&path)).reduce(f32::min);
            let (sample, goal) = (field.sample(start)?, field.path_into(start, &mut led)?);
            assert_eq!((sample.is_some(), goal.is_some()), (best.is_some(), best.is_some()));
            let Some((best, sample)) = best.zip(sample) else { continue };
            assert!(!query.raycast(start, sample.next, &filter)?.blocked);
            assert!((best - 0.01..1.15 * best + 0.5).contains(&length(&led)), "{led:?} against {best}");
            assert!((0.9 * best..1.15 * best + 0.5).contains(&sample.cost), "{} against {best}", sample.cost);
            excess.push(length(&led) / best.max(0.1) - 1.0);
        }
    }
    assert!(excess.len() > 100 && excess.iter().sum::<f32>() / (excess.len() as f32) < 0.01);
    Ok(())
}

#[test]
fn a_field_takes_links_and_keeps_out_of_costly_ground() -> TestResult {
    let mut world = world_with_gap();
    let links = [2.0, 14.0].map(|z| world.add_link(Link::new([13.0, 0.0, z], [19.0, 0.0, z])).unwrap());
    let mud = world.areas_mut().define("mud")?;
    world.add_area_volume(AreaVolume::new(Shape::cuboid([6.0, 2.0, 8.0]), [21.0, 0.0, 4.0], mud))?;
    world.publish()?;
    let mut field = FlowField::new(world.mesh().query());
    for (cost, link) in [1.0, 20.0].into_iter().zip(links) {
        field.build(&[vec3(30.0, 0.0, 4.0)], &with(Filter::default(), |filter| filter.set_cost(mud, cost).unwrap()))?;
        assert_eq!(field.sample([4.0, 0.0, 4.0])?.unwrap().link, Some(link));
    }
    Ok(())
}

#[test]
fn agents_share_one_field_until_an_edit_or_the_goal_calls_for_another() -> TestResult {
    let no_detours = |settings: &mut CrowdSettings| settings.congestion = 0.0;
    let (mut sim, goal) = (
        CrowdSim::with_settings(bake_world(&wall_with_doorways(48.0, &[(8.0, 4.0)])), no_detours),
        vec3(36.0, 0.0, 38.0),
    );
    let spots = start_positions(&mut Random::for_test(2), 40, 10, vec3(34.0, 0.0, 10.0), -Vec3::Z);
    let requests: Vec<_> =
        spots.into_iter().map(|at| sim.spawn_with_move(Agent::at(at).flow(true), Move::to(goal))).collect();
    let spent = |sim: &mut CrowdSim| {
        (0..45).fold((0, 0), |(fields, searches), _| {
            sim.step();
            (fields + sim.crowd.stats().fields, searches + sim.crowd.stats().searches)
        })
    };
    assert_eq!(spent(&mut sim), (1, 0));
    for (shift, fields) in [(1.2, 0), (6.0, 1)] {
        requests.iter().try_for_each(|&request| sim.crowd.move_goal(request, goal + Vec3::X * shift))?;
        assert_eq!(spent(&mut sim), (fields, 0));
    }
    sim.crowd.world_mut().add_obstacle(box_obstacle(24.0, 31.0, 3.0, 6.0))?;
    assert_eq!(spent(&mut sim), (1, 0));
    sim.assert_all_succeed(35.0);
    Ok(())
}

#[test]
fn a_move_to_the_nearest_goes_by_the_way_and_not_by_the_air() {
    let mut sim = CrowdSim::new(bake_world(&wall_with_doorways(32.0, &[(30.0, 2.0)])));
    let goals = [vec3(4.0, 0.0, 18.0), vec3(14.0, 0.0, 4.0)];
    let id = sim.spawn_with_move(Agent::at([4.0, 0.0, 14.0]), Move::to_nearest(goals)).agent();
    sim.assert_all_succeed(6.0);
    assert!(sim.position(id).distance(goals[1]) <= 0.5);
}

#[test]
fn agents_arrive_with_no_memory_for_fields() {
    let mut sim = CrowdSim::with_settings(bake_world(&wall_with_doorways(32.0, &[(30.0, 2.0)])), |settings| {
        settings.flow_memory = 0
    });
    sim.spawn_with_move(Agent::at([4.0, 0.0, 14.0]).flow(true), Move::to([4.0, 0.0, 18.0]));
    sim.assert_all_succeed(18.0);
}
