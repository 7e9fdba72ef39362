//! Where a move ends: by its goal as that was given, beside those who stand on it, in range of it, and facing as asked.

use crate::play::*;

const MIDDLE: Vec3 = Vec3::new(30.0, 0.0, 30.0);

/// A box that stands on the floor, turned about Y.
fn building(size: Vec3, at: Vec3, yaw: f32) -> (TriMesh, Affine3A) {
    let pose = Affine3A::from_rotation_translation(Quat::from_rotation_y(yaw), at + Vec3::Y * size.y / 2.0);
    (TriMesh::cuboid(size).unwrap(), pose)
}

fn field(parts: &[(TriMesh, Affine3A)]) -> World {
    bake(&level_of(parts.iter().chain([&slab(60.0, 60.0)])))
}

#[test]
fn a_goal_beside_a_wall_is_accepted_by_its_own_distance() {
    let (mut random, world) = (Random::new(1), field(&[block([0.0, 0.0, 30.0], [60.0, 3.0, 31.0])]));
    for _ in 0..20 {
        let (goal, accept) = (v(30.0, 0.0, random.between(29.3, 29.99)), random.between(0.1, 2.0));
        let mut play = Play::new(world.clone()).at_rate(random.between(10.0, 60.0));
        let from = random.point([20.0, 0.0, 20.0], [40.0, 0.0, 29.4]);
        let walker = play.send(Agent::at(from), Move::to(goal).accept_within(accept)).agent();
        play.succeed(8.0);
        play.run(1.0);
        let gap = play.at(walker).distance(goal);
        assert!(gap <= accept.max(goal.z - 29.5 + 0.05) + 0.01, "{gap} from {goal}, accepting {accept}");
    }
}

#[test]
fn an_agent_sent_to_a_building_stops_at_the_wall_that_it_comes_to() -> Outcome {
    let mut random = Random::new(2);
    for case in 0..24 {
        let (size, yaw) = (random.point([3.0, 2.5, 3.0], [12.0, 6.0, 12.0]), random.between(0.0, 6.3));
        let mut world = field(&Vec::from_iter((case % 2 == 0).then(|| building(size, MIDDLE, yaw))));
        if case % 2 == 1 {
            let house = Obstacle::new(Shape::cuboid(size), MIDDLE + Vec3::Y * size.y / 2.0);
            world.add_obstacle(with(house, |house| house.rotation = Quat::from_rotation_y(yaw)))?;
        }
        let (mut play, way) = (Play::new(world), random.heading());
        let request = Move::to(MIDDLE).projection(Projection::Within(10.0));
        let walker = play.send(Agent::at(MIDDLE + way * 28.0).flow(case % 3 == 0), request).agent();
        play.succeed(9.0);
        play.run(1.0);
        let own = Quat::from_rotation_y(-yaw) * (play.at(walker) - MIDDLE);
        let to_wall = (own.abs() - size / 2.0).with_y(0.0).max(Vec3::ZERO).length();
        assert!(to_wall < 0.6, "case {case}: {to_wall} m from the wall");
        assert!((play.at(walker) - MIDDLE).normalize().dot(way) > 0.7, "case {case}: it is on another side");
    }
    Ok(())
}

#[test]
fn a_building_is_reached_round_a_corner_and_by_a_whole_army() {
    let parts = [building(v(8.0, 4.0, 8.0), MIDDLE, 0.0), block([0.0, 0.0, 22.0], [36.0, 3.0, 23.0])];
    let (mut play, request) = (Play::new(field(&parts)), Move::to(MIDDLE).projection(Projection::Within(7.0)));
    let scout = play.send(Agent::at([30.0, 0.0, 18.0]), request.clone()).agent();
    play.succeed(6.0);
    assert!(play.at(scout).x > 33.0 && play.at(scout).z < 27.0, "{}", play.at(scout));
    for at in ranks(&mut Random::new(1), 100, 10, v(48.0, 0.0, 16.0), -Vec3::Z) {
        play.send(Agent::at(at), request.clone());
    }
    play.succeed(40.0);
    assert!(play.crowd.agents().all(|agent| agent.position().distance(MIDDLE) < 20.0));
}

#[test]
fn a_stopping_distance_is_kept_from_the_goal_as_given() {
    let (mut random, world) = (Random::new(3), field(&[building(v(3.0, 6.0, 3.0), MIDDLE, 0.4)]));
    for _ in 0..12 {
        let (mut play, distance) = (Play::new(world.clone()), random.between(3.0, 12.0));
        let agent = Agent::at(MIDDLE + random.heading() * 25.0).stopping_distance(distance);
        let walker = play.send(agent, Move::to(MIDDLE).projection(Projection::Within(3.0))).agent();
        play.succeed(9.0);
        play.run(1.0);
        assert!((play.at(walker).distance(MIDDLE) - distance).abs() < 0.06, "{} for {distance}", play.at(walker));
    }
}

#[test]
fn a_large_agent_catches_a_small_one_by_a_wall_but_not_through_it() -> Outcome {
    let level = level_of(&[
        slab(60.0, 60.0),
        block([20.0, 0.0, 30.0], [40.0, 3.0, 30.1]),
        block([20.0, 0.0, 25.0], [20.1, 3.0, 30.0]),
    ]);
    let (world, mut random) =
        (World::bake(&level, &[0.3, 0.8, 2.5].map(|radius| BakeSettings::for_agent(radius, 2.0)))?, Random::new(4));
    for case in 0..24 {
        let (mut play, radius) = (Play::new(world.clone()), if case % 4 == 3 { 2.5 } else { 0.8 });
        let hideout = v(if case % 2 == 0 { 20.42 } else { random.between(24.0, 39.0) }, 0.0, 29.68);
        let thief = play.spawn(Agent::at(hideout).radius(0.3).driver(Driver::Player));
        let from = hideout + random.heading() * 15.0;
        let guard = play.send(Agent::at(from).radius(radius), Move::follow(thief)).agent();
        play.succeed(20.0);
        let at = play.at(guard);
        assert!(at.distance(hideout) <= 1.11 * (radius + 0.3) && at.z < 30.0 && at.x > 20.0, "case {case}: {at}");
    }
    Ok(())
}

#[test]
fn a_goal_that_somebody_stands_on_is_reached_beside_them() -> Outcome {
    let mut random = Random::new(5);
    for side in [1, 1, 1, 1, 1, 1, 2, 2, 3, 3, 5, 5] {
        let mut play = Play::new(yard(60.0, 60.0)).at_rate(random.between(10.0, 60.0));
        let goal = MIDDLE + random.point([-0.6, 0.0, -0.6], [0.6, 0.0, 0.6]);
        for k in 0..side * side {
            let place = v((k % side) as f32, 0.0, (k / side) as f32) - v(1.0, 0.0, 1.0) * (side - 1) as f32 / 2.0;
            let statue = play.spawn(Agent::at(MIDDLE + place * 1.2));
            play.crowd.stop(statue)?;
        }
        let request = play.go(goal + random.heading() * 12.0, goal);
        play.succeed(10.0);
        let gap = play.at(request.agent()).distance(goal);
        assert!(gap < 1.4 + 0.85 * side as f32, "{gap} m from a block of {side}");
        assert!(gap <= 0.5 || play.ending(request).1 == Cause::GoalOccupied, "{:?}", play.ending(request));
        assert_eq!(play.count("stuck"), 0);
    }
    Ok(())
}

#[test]
fn a_move_ends_facing_as_it_was_asked_to() {
    let mut random = Random::new(6);
    for case in 0..18 {
        let mut play = Play::new(yard(60.0, 60.0)).at_rate(random.between(10.0, 60.0));
        let (way, focus) = (random.heading(), MIDDLE + random.heading() * 2.5);
        let other = play.spawn(Agent::at(focus).avoidance(Avoidance::Off).layers(0));
        let facing = [Facing::OnArrival(way), Facing::Point(focus), Facing::Agent(other)][case % 3];
        let agent =
            Agent::at(MIDDLE + random.heading() * random.between(0.0, 5.0)).turn_rate(random.between(30.0, 400.0));
        let walker = play.send(agent, Move::to(MIDDLE).facing(facing)).agent();
        play.finish(10.0);
        assert!(play.endings().all(|ending| ending.1 == MoveResult::Success));
        for _ in 0..2 {
            let wanted = if case % 3 == 0 { way } else { (focus - play.at(walker)).normalize() };
            assert!(play.view(walker).facing().dot(wanted) > 0.999, "case {case}");
            play.run(1.0);
        }
    }
}

#[test]
fn an_agent_steps_out_of_a_building_of_any_size() -> Outcome {
    for (size, pieces) in [(24.0, 1), (150.0, 1), (60.0, 5)] {
        let mut play = Play::new(yard(200.0, 200.0));
        let (id, piece) = (play.spawn(Agent::at([101.0, 0.0, 100.0])), size / pieces as f32);
        for k in 0..pieces * pieces {
            let [x, z] = [k % pieces, k / pieces].map(|k| 100.0 - size / 2.0 + piece * (k as f32 + 0.5));
            play.crowd.world_mut().add_obstacle(crate_at(x, z, piece, piece))?;
        }
        play.run(2.0);
        assert!(play.view(id).is_on_mesh() && (play.at(id).x - (100.5 + size / 2.0)).abs() < 0.1, "{}", play.at(id));
    }
    Ok(())
}

#[test]
fn a_shooter_does_not_walk_round_a_low_wall() {
    let mut random = Random::new(7);
    for case in 0..16 {
        let (yaw, range) = (random.between(0.0, 6.3), random.between(6.0, 14.0));
        let (way, is_closed) = (Quat::from_rotation_y(yaw) * Vec3::Z, case % 4 == 0);
        let wall = building(v(if is_closed { 100.0 } else { 40.0 }, 1.0, 0.4), MIDDLE + way * 3.0, yaw);
        let mut play = Play::new(field(&[wall]));
        let request = Move::to(MIDDLE).within_range(range).in_sight(if case % 2 == 0 { 1.6 } else { 0.0 });
        let from = MIDDLE + way * 25.0 + random.heading() * 3.0;
        let shooter = play.send(Agent::at(from), request).agent();
        let time = play.succeed(10.0);
        play.run(1.0);
        assert!(
            (range - 0.6..=range).contains(&play.at(shooter).distance(MIDDLE)),
            "case {case}: {}",
            play.at(shooter)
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
fn a_shooter_that_needs_a_clear_line_gets_one() -> Outcome {
    let mut random = Random::new(8);
    for case in 0..24 {
        let way = random.heading();
        let mut place =
            |centre: Vec3| (random.point([1.0, 3.0, 0.3], [7.0, 4.0, 2.0]), centre, random.between(0.0, 6.3));
        let screens = [5.0, 12.0].map(|distance| place(MIDDLE + way * distance));
        let mut world = field(&[building(screens[0].0, screens[0].1, screens[0].2)]);
        let cart = Obstacle::new(Shape::cuboid(screens[1].0), screens[1].1 + Vec3::Y * screens[1].0.y / 2.0);
        world.add_obstacle(with(cart, |cart| cart.rotation = Quat::from_rotation_y(screens[1].2)))?;
        let mut play = Play::new(world).at_rate(random.between(10.0, 60.0));
        let target = play.spawn(Agent::at(MIDDLE).driver(Driver::Player));
        let request = if case % 2 == 0 { Move::to(MIDDLE) } else { Move::follow(target) };
        let (range, from) = (random.between(8.0, 25.0), MIDDLE + way * 20.0);
        let shooter = play.send(Agent::at(from), request.within_range(range).in_sight(1.6)).agent();
        play.succeed(9.0);
        play.run(1.0);
        let at = play.at(shooter);
        assert!(
            at.distance(MIDDLE) <= range && !screens.iter().any(|&screen| is_cut(at, MIDDLE, screen)),
            "case {case}"
        );
    }
    Ok(())
}

#[test]
fn a_range_reaches_to_a_tower_top_and_a_building_and_sight_not_through_a_hill() {
    let world = field(&[building(v(4.0, 8.0, 4.0), MIDDLE, 0.0)]);
    for (goal, distance) in [(MIDDLE + Vec3::Y * 8.0, 18.33), (MIDDLE, 20.0)] {
        let mut play = Play::new(world.clone());
        let shooter = play.send(Agent::at([30.0, 0.0, 3.0]), Move::to(goal).within_range(20.0).in_sight(1.6)).agent();
        play.succeed(9.0);
        assert!((distance - 0.8..=distance).contains(&play.at(shooter).distance(MIDDLE)), "{}", play.at(shooter));
    }
    let mut play = Play::new(bake(&terrain(|x, _| (4.0 - 0.6 * (x - 12.0).abs()).max(0.0))));
    let request = Move::to([22.0, 0.0, 12.0]).within_range(30.0).in_sight(1.6);
    let shooter = play.send(Agent::at([2.0, 0.0, 12.0]), request).agent();
    play.succeed(9.0);
    assert!((9.0..12.5).contains(&play.at(shooter).x), "{}", play.at(shooter));
}

#[test]
fn a_range_that_cannot_be_got_into_is_a_partial_move() {
    let mut play = Play::new(banks());
    let request = play.send(Agent::at([2.0, 0.0, 8.0]), Move::to([28.0, 0.0, 8.0]).within_range(10.0));
    play.finish(6.0);
    assert_eq!(play.result(request), MoveResult::Partial);
}

#[test]
fn two_hundred_shooters_all_get_in_range() {
    let mut play = Play::new(yard(60.0, 80.0));
    for at in ranks(&mut Random::new(1), 200, 14, v(30.0, 0.0, 22.0), -Vec3::Z) {
        play.send(Agent::at(at), Move::to([30.0, 0.0, 60.0]).within_range(20.0));
    }
    play.succeed(22.0);
    assert!(play.endings().all(|ending| ending.2 == Cause::Arrived));
}
