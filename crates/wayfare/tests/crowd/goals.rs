//! Tests where a move ends: by its goal as that was given, beside those who stand on it, in range of it, and facing as
//! asked.

use wayfare_testkit::prelude::*;

/// The centre of the floor of 60 m on which these tests run.
const MIDDLE: Vec3 = Vec3::new(30.0, 0.0, 30.0);

/// A box that stands on the floor, turned about Y.
fn building(size: Vec3, at: Vec3, yaw: f32) -> Instance {
    let pose = Affine3A::from_rotation_translation(Quat::from_rotation_y(yaw), at + Vec3::Y * size.y / 2.0);
    (TriMesh::cuboid(size).unwrap(), pose)
}

fn floor_with(parts: &[Instance]) -> World {
    bake_world(&level_of(parts.iter().chain([&slab(60.0, 60.0)])))
}

#[test]
fn a_goal_beside_a_wall_is_accepted_by_its_own_distance() {
    let (mut random, world) = (Random::for_test(1), floor_with(&[block([0.0, 0.0, 30.0], [60.0, 3.0, 31.0])]));
    for _ in 0..20 {
        let (goal, accept) = (vec3(30.0, 0.0, random.range(29.3, 29.99)), random.range(0.1, 2.0));
        let mut sim = CrowdSim::new(world.clone()).at_rate(random.range(10.0, 60.0));
        let from = random.point([20.0, 0.0, 20.0], [40.0, 0.0, 29.4]);
        let walker = sim.spawn_with_move(Agent::at(from), Move::to(goal).accept_within(accept)).agent();
        sim.assert_all_succeed(8.0);
        sim.run(1.0);
        let gap = sim.position(walker).distance(goal);
        assert!(gap <= accept.max(goal.z - 29.5 + 0.05) + 0.01, "{gap} from {goal}, accepting {accept}");
    }
}

#[test]
fn an_agent_sent_to_a_building_stops_at_the_wall_that_it_comes_to() -> TestResult {
    let mut random = Random::for_test(2);
    for case in 0..24 {
        let (size, yaw) = (random.point([3.0, 2.5, 3.0], [12.0, 6.0, 12.0]), random.range(0.0, 6.3));
        let mut world = floor_with(&Vec::from_iter((case % 2 == 0).then(|| building(size, MIDDLE, yaw))));
        if case % 2 == 1 {
            let house = Obstacle::new(Shape::cuboid(size), MIDDLE + Vec3::Y * size.y / 2.0);
            world.add_obstacle(with(house, |house| house.rotation = Quat::from_rotation_y(yaw)))?;
        }
        let (mut sim, way) = (CrowdSim::new(world), random.heading());
        let request = Move::to(MIDDLE).projection(Projection::Within(10.0));
        let walker = sim.spawn_with_move(Agent::at(MIDDLE + way * 28.0).flow(case % 3 == 0), request).agent();
        sim.assert_all_succeed(9.0);
        sim.run(1.0);
        let own = Quat::from_rotation_y(-yaw) * (sim.position(walker) - MIDDLE);
        let to_wall = (own.abs() - size / 2.0).with_y(0.0).max(Vec3::ZERO).length();
        assert!(to_wall < 0.6, "case {case}: {to_wall} m from the wall");
        assert!((sim.position(walker) - MIDDLE).normalize().dot(way) > 0.7, "case {case}: it is on another side");
    }
    Ok(())
}

#[test]
fn a_building_is_reached_round_a_corner_and_by_a_whole_army() {
    let parts = [building(vec3(8.0, 4.0, 8.0), MIDDLE, 0.0), block([0.0, 0.0, 22.0], [36.0, 3.0, 23.0])];
    let (mut sim, request) = (CrowdSim::new(floor_with(&parts)), Move::to(MIDDLE).projection(Projection::Within(7.0)));
    let scout = sim.spawn_with_move(Agent::at([30.0, 0.0, 18.0]), request.clone()).agent();
    sim.assert_all_succeed(6.0);
    assert!(sim.position(scout).x > 33.0 && sim.position(scout).z < 27.0, "{}", sim.position(scout));
    for at in start_positions(&mut Random::for_test(1), 100, 10, vec3(48.0, 0.0, 16.0), -Vec3::Z) {
        sim.spawn_with_move(Agent::at(at), request.clone());
    }
    sim.assert_all_succeed(40.0);
    assert!(sim.crowd.agents().all(|agent| agent.position().distance(MIDDLE) < 20.0));
}

#[test]
fn a_stopping_distance_is_kept_from_the_goal_as_given() {
    let (mut random, world) = (Random::for_test(3), floor_with(&[building(vec3(3.0, 6.0, 3.0), MIDDLE, 0.4)]));
    for _ in 0..12 {
        let (mut sim, distance) = (CrowdSim::new(world.clone()), random.range(3.0, 12.0));
        let agent = Agent::at(MIDDLE + random.heading() * 25.0).stopping_distance(distance);
        let walker = sim.spawn_with_move(agent, Move::to(MIDDLE).projection(Projection::Within(3.0))).agent();
        sim.assert_all_succeed(9.0);
        sim.run(1.0);
        assert!(
            (sim.position(walker).distance(MIDDLE) - distance).abs() < 0.06,
            "{} for {distance}",
            sim.position(walker)
        );
    }
}

#[test]
fn a_large_agent_catches_a_small_one_by_a_wall_but_not_through_it() -> TestResult {
    let level = level_of(&[
        slab(60.0, 60.0),
        block([20.0, 0.0, 30.0], [40.0, 3.0, 30.1]),
        block([20.0, 0.0, 25.0], [20.1, 3.0, 30.0]),
    ]);
    let (world, mut random) = (
        World::bake(&level, &[0.3, 0.8, 2.5].map(|radius| BakeSettings::for_agent(radius, 2.0)))?,
        Random::for_test(4),
    );
    for case in 0..24 {
        let (mut sim, radius) = (CrowdSim::new(world.clone()), if case % 4 == 3 { 2.5 } else { 0.8 });
        let hideout = vec3(if case % 2 == 0 { 20.42 } else { random.range(24.0, 39.0) }, 0.0, 29.68);
        let thief = sim.spawn(Agent::at(hideout).radius(0.3).driver(Driver::Player));
        let from = hideout + random.heading() * 15.0;
        let guard = sim.spawn_with_move(Agent::at(from).radius(radius), Move::follow(thief)).agent();
        sim.assert_all_succeed(20.0);
        let at = sim.position(guard);
        assert!(at.distance(hideout) <= 1.11 * (radius + 0.3) && at.z < 30.0 && at.x > 20.0, "case {case}: {at}");
    }
    Ok(())
}

#[test]
fn a_goal_that_somebody_stands_on_is_reached_beside_them() -> TestResult {
    let mut random = Random::for_test(5);
    for side in [1, 1, 1, 1, 1, 1, 2, 2, 3, 3, 5, 5] {
        let mut sim = CrowdSim::new(flat_world(60.0, 60.0)).at_rate(random.range(10.0, 60.0));
        let goal = MIDDLE + random.point([-0.6, 0.0, -0.6], [0.6, 0.0, 0.6]);
        for k in 0..side * side {
            let place = vec3((k % side) as f32, 0.0, (k / side) as f32) - vec3(1.0, 0.0, 1.0) * (side - 1) as f32 / 2.0;
            let statue = sim.spawn(Agent::at(MIDDLE + place * 1.2));
            sim.crowd.stop(statue)?;
        }
        let request = sim.spawn_walker(goal + random.heading() * 12.0, goal);
        sim.assert_all_succeed(10.0);
        let gap = sim.position(request.agent()).distance(goal);
        assert!(gap < 1.4 + 0.85 * side as f32, "{gap} m from a block of {side}");
        assert!(gap <= 0.5 || sim.outcome(request).1 == Cause::GoalOccupied, "{:?}", sim.outcome(request));
        assert_eq!(sim.count_events("stuck"), 0);
    }
    Ok(())
}

#[test]
fn a_move_ends_facing_as_it_was_asked_to() {
    let mut random = Random::for_test(6);
    for case in 0..18 {
        let mut sim = CrowdSim::new(flat_world(60.0, 60.0)).at_rate(random.range(10.0, 60.0));
        let (way, focus) = (random.heading(), MIDDLE + random.heading() * 2.5);
        let other = sim.spawn(Agent::at(focus).avoidance(Avoidance::Off).layers(0));
        let facing = [Facing::OnArrival(way), Facing::Point(focus), Facing::Agent(other)][case % 3];
        let agent = Agent::at(MIDDLE + random.heading() * random.range(0.0, 5.0)).turn_rate(random.range(30.0, 400.0));
        let walker = sim.spawn_with_move(agent, Move::to(MIDDLE).facing(facing)).agent();
        sim.run_until_idle(10.0);
        assert_eq!((sim.count_successes(), sim.finished_moves().count()), (1, 1));
        for _ in 0..2 {
            let wanted = if case % 3 == 0 { way } else { (focus - sim.position(walker)).normalize() };
            assert!(sim.agent(walker).facing().dot(wanted) > 0.999, "case {case}");
            sim.run(1.0);
        }
    }
}

#[test]
fn an_agent_steps_out_of_a_building_of_any_size() -> TestResult {
    for (size, pieces) in [(24.0, 1), (150.0, 1), (60.0, 5)] {
        let mut sim = CrowdSim::new(flat_world(200.0, 200.0));
        let (id, piece) = (sim.spawn(Agent::at([101.0, 0.0, 100.0])), size / pieces as f32);
        for k in 0..pieces * pieces {
            let [x, z] = [k % pieces, k / pieces].map(|k| 100.0 - size / 2.0 + piece * (k as f32 + 0.5));
            sim.crowd.world_mut().add_obstacle(box_obstacle(x, z, piece, piece))?;
        }
        sim.run(2.0);
        assert!(
            sim.agent(id).is_on_mesh() && (sim.position(id).x - (100.5 + size / 2.0)).abs() < 0.1,
            "{}",
            sim.position(id)
        );
    }
    Ok(())
}

#[test]
fn an_agent_steps_out_round_the_end_of_a_wall() {
    for_each_seed(10, |random| {
        // A corridor turns back round a wall, and a crate fills the turn.
        let walls = [block([0.0, 0.0, 1.55], [6.0, 3.0, 1.65])];
        let mut sim = CrowdSim::new(bake_world(&level_of(walls.iter().chain(&[slab(7.5, 3.2)]))));
        let at = vec3(6.75, 0.0, 1.6 + random.signed(0.1));
        let agent = sim.spawn(Agent::at(at));
        sim.crowd.world_mut().add_obstacle(box_obstacle(at.x, 1.6, 1.5, random.range(1.2, 2.0))).unwrap();
        sim.step();
        sim.run_until(2.0, |sim| {
            let here = sim.position(agent);
            assert!(here.x > 6.2 || (here.z - 1.6).abs() > 0.25, "{here} is in the wall");
            sim.agent(agent).state() == AgentState::OnMesh
        });
        assert!(sim.position(agent).x < 6.0);
    });
}

#[test]
fn those_who_end_at_one_wall_all_end_soon() {
    for_each_seed(10, |random| {
        let mut sim =
            CrowdSim::new(bake_world(&level_of(&[slab(10.0, 3.1), block([11.5, -1.0, 0.0], [16.0, 0.0, 3.1])])));
        for (x, z) in [(7.0, 0.5), (7.0, 2.6), (2.0, random.range(0.6, 1.3))] {
            sim.spawn_walker(vec3(x, 0.0, z), vec3(14.0, 0.0, z));
        }
        sim.run_until(8.0, |sim| sim.finished_moves().count() == 3);
        assert!(sim.finished_moves().all(|(_, result, _)| result == MoveResult::Partial));
    });
}

#[test]
fn a_shooter_does_not_walk_round_a_low_wall() {
    let mut random = Random::for_test(7);
    for case in 0..16 {
        let (yaw, range) = (random.range(0.0, 6.3), random.range(6.0, 14.0));
        let (way, is_closed) = (Quat::from_rotation_y(yaw) * Vec3::Z, case % 4 == 0);
        let wall = building(vec3(if is_closed { 100.0 } else { 40.0 }, 1.0, 0.4), MIDDLE + way * 3.0, yaw);
        let mut sim = CrowdSim::new(floor_with(&[wall]));
        let request = Move::to(MIDDLE).within_range(range).in_sight(if case % 2 == 0 { 1.6 } else { 0.0 });
        let from = MIDDLE + way * 25.0 + random.heading() * 3.0;
        let shooter = sim.spawn_with_move(Agent::at(from), request).agent();
        let time = sim.assert_all_succeed(10.0);
        sim.run(1.0);
        assert!(
            (range - 0.6..=range).contains(&sim.position(shooter).distance(MIDDLE)),
            "case {case}: {}",
            sim.position(shooter)
        );
        assert!(time < (from.distance(MIDDLE) - range) / 3.5 + 0.8, "case {case}: {time} s");
    }
}

/// Whether a level line passes through a turned box.
fn is_cut(from: Vec3, to: Vec3, (size, at, yaw): (Vec3, Vec3, f32)) -> bool {
    let is_inside = |point: Vec3| (Quat::from_rotation_y(-yaw) * (point - at)).abs().cmplt(size / 2.0).all();
    (0..=2000).any(|k| is_inside(from.lerp(to, k as f32 / 2000.0)))
}

#[test]
fn a_shooter_that_needs_a_clear_line_gets_one() -> TestResult {
    let mut random = Random::for_test(8);
    for case in 0..24 {
        let way = random.heading();
        let mut place = |centre: Vec3| (random.point([1.0, 3.0, 0.3], [7.0, 4.0, 2.0]), centre, random.range(0.0, 6.3));
        let screens = [5.0, 12.0].map(|distance| place(MIDDLE + way * distance));
        let mut world = floor_with(&[building(screens[0].0, screens[0].1, screens[0].2)]);
        let cart = Obstacle::new(Shape::cuboid(screens[1].0), screens[1].1 + Vec3::Y * screens[1].0.y / 2.0);
        world.add_obstacle(with(cart, |cart| cart.rotation = Quat::from_rotation_y(screens[1].2)))?;
        let mut sim = CrowdSim::new(world).at_rate(random.range(10.0, 60.0));
        let target = sim.spawn(Agent::at(MIDDLE).driver(Driver::Player));
        let request = if case % 2 == 0 { Move::to(MIDDLE) } else { Move::follow(target) };
        let (range, from) = (random.range(8.0, 25.0), MIDDLE + way * 20.0);
        let shooter = sim.spawn_with_move(Agent::at(from), request.within_range(range).in_sight(1.6)).agent();
        sim.assert_all_succeed(9.0);
        sim.run(1.0);
        let at = sim.position(shooter);
        assert!(
            at.distance(MIDDLE) <= range && !screens.iter().any(|&screen| is_cut(at, MIDDLE, screen)),
            "case {case}"
        );
    }
    Ok(())
}

#[test]
fn a_range_reaches_to_a_tower_top_and_a_building_and_sight_not_through_a_hill() {
    let world = floor_with(&[building(vec3(4.0, 8.0, 4.0), MIDDLE, 0.0)]);
    for (goal, distance) in [(MIDDLE + Vec3::Y * 8.0, 18.33), (MIDDLE, 20.0)] {
        let mut sim = CrowdSim::new(world.clone());
        let shooter =
            sim.spawn_with_move(Agent::at([30.0, 0.0, 3.0]), Move::to(goal).within_range(20.0).in_sight(1.6)).agent();
        sim.assert_all_succeed(9.0);
        assert!(
            (distance - 0.8..=distance).contains(&sim.position(shooter).distance(MIDDLE)),
            "{}",
            sim.position(shooter)
        );
    }
    let mut sim = CrowdSim::new(bake_world(&terrain_level(|x, _| (4.0 - 0.6 * (x - 12.0).abs()).max(0.0))));
    let request = Move::to([22.0, 0.0, 12.0]).within_range(30.0).in_sight(1.6);
    let shooter = sim.spawn_with_move(Agent::at([2.0, 0.0, 12.0]), request).agent();
    sim.assert_all_succeed(9.0);
    assert!((9.0..12.5).contains(&sim.position(shooter).x), "{}", sim.position(shooter));
}

#[test]
fn a_range_that_cannot_be_got_into_is_a_partial_move() {
    let mut sim = CrowdSim::new(world_with_gap());
    let request = sim.spawn_with_move(Agent::at([2.0, 0.0, 8.0]), Move::to([28.0, 0.0, 8.0]).within_range(10.0));
    sim.run_until_idle(6.0);
    assert_eq!(sim.result(request), MoveResult::Partial);
}

#[test]
fn two_hundred_shooters_all_get_in_range() {
    let mut sim = CrowdSim::new(flat_world(60.0, 80.0));
    for at in start_positions(&mut Random::for_test(1), 200, 14, vec3(30.0, 0.0, 22.0), -Vec3::Z) {
        sim.spawn_with_move(Agent::at(at), Move::to([30.0, 0.0, 60.0]).within_range(20.0));
    }
    sim.assert_all_succeed(22.0);
    assert!(sim.finished_moves().all(|finished| finished.2 == Cause::Arrived));
}
