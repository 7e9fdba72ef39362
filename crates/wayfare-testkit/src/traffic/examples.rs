//! Builds ordinary scenes from games, each varied slightly by a seed.

use wayfare::*;

use super::person::{Goal, Person};
use super::scenario::{FloorPlan, Scenario};
use crate::random::Random;

fn at(x: f32, z: f32) -> Vec3 {
    Vec3::new(x, 0.0, z)
}

fn bake(plan: &FloorPlan, radius: f32) -> Result<World, Error> {
    plan.bake(Affine3A::IDENTITY, &[radius])
}

fn person(random: &mut Random, at: Vec3) -> Agent {
    Agent::at(at).radius(0.3).speed(random.range(1.1, 1.6))
}

/// A loose block of places round a middle.
pub fn jittered_grid(seed: u64, count: usize, columns: usize, middle: Vec3) -> Vec<Vec3> {
    let (mut random, rows) = (Random::new(seed), count.div_ceil(columns));
    let mut place = |k: usize, of: usize| 1.4 * (k as f32 - (of - 1) as f32 / 2.0) + random.signed(0.15);
    (0..count).map(|k| middle + at(place(k % columns, columns), place(k / columns, rows))).collect()
}

/// Four people meet four in 12 m of corridor.
pub fn corridor(seed: u64, width: f32) -> Result<Scenario, Error> {
    let (plan, mut random) =
        (FloorPlan { floors: vec![[-8.0, 8.0, -30.0, 30.0]], walls: Vec::new() }, Random::new(seed));
    let walkers = [1.0, -1.0].into_iter().flat_map(|side| (0..4).map(move |k| (side, k as f32))).map(|(side, k)| {
        let start = at(random.signed(2.0), side * (8.0 + 2.0 * k + random.range(0.0, 1.0)));
        (person(&mut random, start), at(side * (k - 2.0), -side * 15.0))
    });
    Ok(Scenario::new(bake(&plan.gate(9.0, width, 12.0), 0.3)?, walkers, 120.0))
}

/// Two people meet on a walkway with a right angle in it. They start this far from the corner.
pub fn bend(seed: u64, width: f32, distance: f32) -> Result<Scenario, Error> {
    let (half, mut random) = (width / 2.0, Random::new(seed));
    let floors =
        vec![[-6.0, 6.0, -20.0, -6.0], [-half, half, -6.0, half], [half, 6.0, -half, half], [6.0, 20.0, -5.5, 6.0]];
    let [a, b] =
        [0; 2].map(|_| (if distance > 7.0 { random.signed(2.0) } else { 0.0 }, distance + random.range(0.0, 0.5)));
    let ways = [(at(a.0, -a.1), at(16.0, -0.5)), (at(b.1, b.0), at(-0.5, -16.0))];
    let walkers = ways.map(|(start, goal)| (person(&mut random, start), goal));
    Ok(Scenario::new(bake(&FloorPlan { floors, walls: Vec::new() }, 0.3)?, walkers, 90.0))
}

/// One person walks to the end of a blind alley in which others stand about.
pub fn dead_end(seed: u64, idlers: usize) -> Result<Scenario, Error> {
    let (floors, mut random) = (vec![[-6.0, 6.0, -12.0, 0.0], [-0.5, 0.5, 0.0, 10.0]], Random::new(seed));
    let world = bake(&FloorPlan { floors, walls: Vec::new() }, 0.3)?;
    let mut scenario = Scenario::new(world, [(person(&mut random, at(1.0, -5.0)), at(0.0, 9.6))], 180.0);
    let idler = |k| Person { agent: person(&mut random, at(0.0, 8.0 - 2.0 * k as f32)), goal: Goal::Idle };
    scenario.people.extend((0..idlers).map(idler));
    Ok(scenario)
}

/// One unit meets a squad on open ground.
pub fn one_against_many(seed: u64, count: usize, columns: usize) -> Result<Scenario, Error> {
    let squad =
        jittered_grid(seed, count, columns, at(0.0, 15.0)).into_iter().map(|start| (Agent::at(start), at(0.0, -60.0)));
    let one = (Agent::at(at(0.0, -15.0)), at(0.0, 30.0));
    Ok(Scenario::new(bake(&FloorPlan::square(80.0), 0.5)?, [one].into_iter().chain(squad), 40.0))
}

/// A block turns round the end of a wall, from negative X to positive for a `side` of 1, and back for -1.
pub fn turn(seed: u64, count: usize, columns: usize, side: f32) -> Result<Scenario, Error> {
    let (middle, mirror) = (at(-0.7 * columns as f32 - 1.0, -10.0), Vec3::new(side, 1.0, 1.0));
    let plan = FloorPlan { floors: vec![[-40.0, 40.0, -40.0, 20.0]], walls: vec![[-0.5, 0.5, -41.0, 0.0]] };
    let walker = |start: Vec3| (Agent::at(start * mirror), (at(14.0, -20.0) + 1.3 * (start - middle)) * mirror);
    Ok(Scenario::new(bake(&plan, 0.5)?, jittered_grid(seed, count, columns, middle).into_iter().map(walker), 60.0))
}

/// 120 units of mixed speeds go through a gate at zero, to one goal.
pub fn gate(seed: u64, width: f32) -> Result<Scenario, Error> {
    let mut random = Random::new(seed);
    let walker = |start| (Agent::at(start).speed(random.range(2.8, 4.2)), at(0.0, 35.0));
    let walkers = jittered_grid(seed, 120, 24, at(0.0, -15.0)).into_iter().map(walker);
    Ok(Scenario::new(bake(&FloorPlan::square(50.0).gate(51.0, width, 4.0), 0.5)?, walkers, 90.0))
}

/// A unit comes to a line of stopped ones, which bends towards it by this much for each metre.
pub fn stopped_line(seed: u64, count: usize, bend: f32) -> Result<Scenario, Error> {
    let walker = (Agent::at(at(Random::new(seed).signed(0.4), -12.0)), at(0.0, 12.0));
    let mut scenario = Scenario::new(bake(&FloorPlan::square(80.0), 0.5)?, [walker], 60.0);
    let places = (0..count).map(|k| 1.05 * (k as f32 - (count - 1) as f32 / 2.0)).map(|x| at(x, -bend * x.abs()));
    scenario.people.extend(places.map(|place| Person { agent: Agent::at(place), goal: Goal::Stopped }));
    Ok(scenario)
}

/// Two armies cross open ground at this angle, in degrees.
pub fn crossing_groups(seed: u64, each: usize, angle: f32) -> Result<Scenario, Error> {
    let walkers = [0.0, angle].into_iter().flat_map(|angle: f32| {
        let (turn, starts) = (Quat::from_rotation_y(angle.to_radians()), jittered_grid(seed, each, 8, at(0.0, -20.0)));
        starts.into_iter().map(move |start| (Agent::at(turn * start), turn * (1.4 * start + at(0.0, 52.0))))
    });
    Ok(Scenario::new(bake(&FloorPlan::square(60.0), 0.5)?, walkers, 90.0))
}

/// Units cross from one roof to another by links, over up to two small roofs. Mostly, as many come the other way.
pub fn roofs(seed: u64) -> Result<Scenario, Error> {
    let (mut random, mut floors) = (Random::new(seed), vec![[-8.0, 8.0, -12.0, 0.0]]);
    let small = Vec::from_iter((0..random.integer(0, 2)).map(|_| [random.range(0.9, 2.5), random.range(2.5, 12.0)]));
    for [half_width, length] in small.into_iter().chain([[8.0, 12.0]]) {
        let start = floors[floors.len() - 1][3] + random.range(1.0, 2.0);
        floors.push([-half_width, half_width, start, start + length]);
    }
    let mut world = bake(&FloorPlan { floors: floors.clone(), walls: Vec::new() }, 0.5)?;
    for pair in floors.windows(2) {
        let mut link = Link::new(at(0.0, pair[0][3] - 0.55), at(0.0, pair[1][2] + 0.55));
        link.capacity = random.pick(&[None, None, Some(1)]);
        world.add_link(link)?;
    }
    world.publish()?;
    let (count, streams) = (random.integer(2, 12), random.pick(&[1, 2, 2]));
    let [near, far] = [-7.0, floors[floors.len() - 1][3] - 5.0].map(|z| jittered_grid(seed, count, 4, at(0.0, z)));
    let ways = near.iter().zip(&far).chain(far.iter().zip(&near)).take(streams * count);
    Ok(Scenario::new(world, ways.map(|(&start, &goal)| (Agent::at(start), goal)), 300.0))
}

/// A vehicle of priority 0 drives through a block of people who stand about, and who walk at 1.4 m/s.
pub fn vehicle_in_a_crowd(seed: u64, radius: f32, speed: f32) -> Result<Scenario, Error> {
    let world = FloorPlan::square(40.0).bake(Affine3A::IDENTITY, &[0.5, 2.0])?;
    let vehicle = Agent::at(at(0.0, -25.0)).radius(radius).speed(speed).priority(0);
    let mut scenario = Scenario::new(world, [(vehicle, at(0.0, 25.0))], 90.0);
    let idler = |place: Vec3| Person { agent: Agent::at(place).speed(1.4), goal: Goal::Idle };
    scenario.people.extend(jittered_grid(seed, 144, 12, Vec3::ZERO).into_iter().map(idler));
    Ok(scenario)
}

/// A unit walks through a passage in which two to four guards keep their places.
pub fn guarded_passage(seed: u64, width: f32) -> Result<Scenario, Error> {
    let mut random = Random::new(seed);
    let world = bake(&FloorPlan::square(20.0).gate(21.0, width, random.range(6.0, 16.0)), 0.5)?;
    let mut scenario = Scenario::new(world, [(Agent::at(at(0.0, -12.0)), at(random.signed(5.0), 15.0))], 120.0);
    let guard = |k| Person { agent: Agent::at(at(0.0, 1.7 * k as f32 - 2.5)).keep_place(true), goal: Goal::Idle };
    scenario.people.extend((0..random.integer(2, 4)).map(guard));
    Ok(scenario)
}
