//! Makes traffic from a seed: in rooms that are joined by corridors, or on any level.

use wayfare::*;

use super::indoors;
use super::person::{Goal, Person};
use super::scenario::{FloorPlan, Scenario};
use crate::random::Random;

/// The radii of people, smallest first.
const RADII: [f32; 2] = [0.3, 0.45];

/// Each person has at least this many square metres of mesh.
const AREA_PER_PERSON: f64 = 6.0;

/// Up to `most` people in rooms, and the mirror image of that.
pub fn rooms(seed: u64, most: usize) -> Result<[Scenario; 2], Error> {
    rooms_for(Random::new(seed), most, 0.0)
}

/// Generates the same as [`rooms`] under a roof, where half of the people fly, or all. With no walkers, the corridors
/// may be low tunnels.
pub fn rooms_with_fliers(seed: u64, most: usize) -> Result<[Scenario; 2], Error> {
    let mut random = Random::new(seed);
    let share = random.pick(&[0.5, 1.0, 1.0]);
    rooms_for(random, most, share)
}

/// `fliers` is the share of the people that fly.
fn rooms_for(mut random: Random, most: usize, fliers: f32) -> Result<[Scenario; 2], Error> {
    let count = libm::powf(most as f32 / 2.0, random.range(0.0, 1.0)) * 2.0;
    let radii = &RADII[..random.integer(1, 2)];
    // Cells take something from each side of a corridor.
    let body = 2.0 * radii[radii.len() - 1] + if fliers > 0.0 { 0.25 } else { 0.0 };
    let plan = floor_plan(&mut random, count, body);
    let (turn, mirror) = (Affine3A::from_rotation_y(random.range(0.0, 6.3)), Vec3::new(-1.0, 1.0, 1.0));
    let mut scenario = populate(plan.bake(turn, radii)?, count as usize, &mut random)?;
    let mut world = plan.bake(Affine3A::from_scale(mirror) * turn, radii)?;
    if fliers > 0.0 {
        let height = if fliers < 1.0 { random.pick(&[2.4, 3.5]) } else { body * random.pick(&[1.3, 1.6, 2.5]) };
        let volume = indoors::volume(&plan, height, turn, radii)?;
        indoors::make_fliers(&mut scenario.people, fliers, &volume, &mut random)?;
        scenario.world.set_volume(volume)?;
        world.set_volume(indoors::volume(&plan, height, Affine3A::from_scale(mirror) * turn, radii)?)?;
    }
    if random.chance(0.4) {
        give_orders(&mut scenario.people, &mut random);
    }
    let flip = |person: &Person| Person {
        agent: person.agent.clone().moved_to(person.agent.position * mirror),
        goal: person.goal.mirrored(),
    };
    let people = scenario.people.iter().map(flip).collect();
    let mirrored = Scenario { world, people, places: Vec::new(), ..scenario };
    Ok([scenario, mirrored])
}

/// People of 0.3 m in radius who make trip after trip over a level's largest island.
pub fn on_level(level: &Level, count: usize, seconds: f32, seed: u64) -> Result<Scenario, Error> {
    let (world, mut random) = (World::bake(level, &[BakeSettings::for_agent(0.3, 1.8)])?, Random::new(seed));
    let places = places(world.mesh(), 4 * count, 0.0, &mut random)?;
    let person = |at: Vec3| Person {
        agent: Agent::at(at).radius(0.3).height(1.8).speed(random.range(1.1, 1.6)),
        goal: Goal::Wander,
    };
    let people = self::places(world.mesh(), count, 0.7, &mut Random::new(!seed))?.into_iter().map(person).collect();
    Ok(Scenario { world, people, places, rate: 30.0, seconds })
}

/// A grid of rooms. Corridors of one to four bodies, some of them with two bends, join each to those before it.
fn floor_plan(random: &mut Random, people: f32, body: f32) -> FloorPlan {
    let side = ((people / 12.0).sqrt() as usize + 1).max(2);
    let (mut plan, pitch, rows) = (FloorPlan::default(), random.range(16.0, 24.0), random.integer(side - 1, side));
    for (x, z) in (0..side).flat_map(|x| (0..rows).map(move |z| (x, z))) {
        let (middle, half) = ([x, z].map(|k| k as f32 * pitch), [0; 2].map(|_| random.range(3.5, 6.0)));
        plan.floors.push([middle[0] - half[0], middle[0] + half[0], middle[1] - half[1], middle[1] + half[1]]);
        let is_spare = |random: &mut Random| random.chance(0.6);
        for axis in [(x > 0, 0), (z > 0 && (x == 0 || is_spare(random)), 1)].into_iter().filter(|way| way.0) {
            let half_width = body * random.pick(&[1.2, 1.5, 1.9, 2.3, 3.0, 4.0]) / 2.0;
            let first = random.signed(1.5);
            let second = if random.chance(0.4) { random.signed(1.5) } else { first };
            let (end, bend) = (middle[axis.1], middle[axis.1] - pitch / 2.0);
            let pieces = [
                [end - pitch, bend, first, first],
                [bend, bend, first.min(second), first.max(second)],
                [bend, end, second, second],
            ];
            for [a, b, c, d] in pieces {
                let ([a, b], across) = ([a - half_width, b + half_width], middle[1 - axis.1]);
                let [c, d] = [across + c - half_width, across + d + half_width];
                plan.floors.push(if axis.1 == 0 { [a, b, c, d] } else { [c, d, a, b] });
            }
        }
    }
    plan
}

/// People of mixed sizes and speeds with goals of their own, one goal, or another person to chase. Some stand about.
fn populate(world: World, count: usize, random: &mut Random) -> Result<Scenario, Error> {
    let mesh = world.mesh_for(world.agent_types().last().unwrap_or_default())?;
    let (count, kinds) = (count.min((mesh.walkable_area() / AREA_PER_PERSON) as usize), world.agent_types().count());
    let (starts, goals) = (places(mesh, count, 1.0, random)?, places(mesh, count, 1.6, random)?);
    let (sharing, chasing) = (random.pick(&[0.0, 0.0, 0.5, 1.0]), random.pick(&[0.0, 0.0, 0.2]));
    let (slowest, mut people) = (random.pick(&[1.1, 2.5]), Vec::new());
    for (&at, &own) in starts.iter().zip(&goals) {
        let agent = Agent::at(at).radius(random.pick(&RADII[..kinds])).speed(slowest * random.range(1.0, 1.6));
        let goal = match people.len() {
            2.. if random.chance(0.1) => Goal::Idle,
            2.. if random.chance(chasing) => Goal::Chase(1),
            1 => Goal::Point(own),
            _ => Goal::Point(if random.chance(sharing) { goals[0] } else { own }),
        };
        people.push(Person { agent, goal });
    }
    let rate = random.pick(&[10.0, 20.0, 30.0, 60.0]);
    Ok(Scenario { world, people, places: Vec::new(), rate, seconds: 900.0 })
}

/// Turns some of the plain trips into the other orders that games give. The person who is chased keeps its own.
fn give_orders(people: &mut [Person], random: &mut Random) {
    let assembly = people.iter().find(|person| !person.agent.fly).unwrap_or(&people[0]).agent.position;
    for index in (0..people.len()).filter(|&index| index != 1) {
        let Goal::Point(goal) = people[index].goal else { continue };
        let (start, offset) = (people[index].agent.position, Vec3::new(random.signed(2.0), 0.0, -1.5));
        let is_escorted = |other: usize| {
            matches!(people[other].goal, Goal::Point(_)) && people[other].agent.fly <= people[index].agent.fly
        };
        people[index].goal = match random.integer(0, 7) {
            0 => Goal::GetInRange(goal, random.range(3.0, 15.0)),
            1 | 2 => Goal::FormUp(assembly),
            3 => Goal::Patrol([goal, start]),
            4 if index > 0 && is_escorted(index - 1) => Goal::Escort(index - 1, offset * random.pick(&[0.0, 1.0])),
            _ => continue,
        };
    }
}

/// Up to `count` random places on the largest island, this far apart.
fn places(mesh: &NavMesh, count: usize, spacing: f32, random: &mut Random) -> Result<Vec<Vec3>, Error> {
    let (mut query, mut found) = (mesh.query(), Vec::new());
    for _ in 0..60 * count + 400 {
        let Some(place) = query.random_point(&Filter::default(), random.bits()) else { break };
        found.push((mesh.polygon(place.polygon)?.island(), place.position));
    }
    let size = |island: &IslandId| found.iter().filter(|place| place.0 == *island).count();
    let largest = found.iter().take(50).map(|place| place.0).max_by_key(size);
    let mut places: Vec<Vec3> = Vec::new();
    for &(_, at) in found.iter().filter(|place| Some(place.0) == largest) {
        if places.len() < count && places.iter().all(|other| other.distance(at) >= spacing) {
            places.push(at);
        }
    }
    Ok(places)
}
