//! Gives the people of a scenario the settings that games change, and its world some links.

use wayfare::*;

use super::scenario::Scenario;
use crate::random::Random;

/// A link is left out if its ends are nearer to each other than this many metres.
const SHORTEST_LINK: f32 = 6.0;

/// Varies a scenario and its mirror image alike. Each change is made in about a third of the cases, and none can put a
/// goal out of reach.
pub fn vary(scenarios: &mut [Scenario; 2], seed: u64) -> Result<(), Error> {
    let mut random = Random::new(!seed);
    let links = if random.chance(0.3) { links(&scenarios[0].world, &mut random)? } else { Vec::new() };
    let seed = random.bits();
    for (scenario, mirror) in scenarios.iter_mut().zip([Vec3::ONE, Vec3::new(-1.0, 1.0, 1.0)]) {
        vary_people(scenario, &mut Random::new(seed));
        for mut link in links.iter().cloned() {
            (link.from, link.to) = (link.from * mirror, link.to * mirror);
            scenario.world.add_link(link)?;
        }
        scenario.world.publish()?;
    }
    Ok(())
}

fn vary_people(scenario: &mut Scenario, random: &mut Random) {
    let [ranked, flowing, posted, spaced, natural, sluggish] = [(); 6].map(|()| random.chance(0.3));
    for agent in scenario.people.iter_mut().map(|person| &mut person.agent) {
        (agent.flow, agent.keep_place, agent.smooth) = (flowing, posted, natural);
        agent.priority = if ranked { random.pick(&[10, 50, 50, 90]) } else { agent.priority };
        agent.separation = if spaced { random.pick(&[0.5, 1.5]) } else { 0.0 };
        agent.clearance = if natural { random.pick(&[0.3, 1.0]) } else { 0.0 };
        agent.acceleration = if sluggish { random.pick(&[1.0, 2.0]) } else { agent.acceleration };
    }
}

/// Cheap links between random places, some of them one-way and some of limited capacity.
fn links(world: &World, random: &mut Random) -> Result<Vec<Link>, Error> {
    let (mut query, mut links) = (world.mesh_for(world.agent_types().last().unwrap_or_default())?.query(), Vec::new());
    for _ in 0..random.integer(1, 6) {
        let ends = [(); 2].map(|()| query.random_point(&Filter::default(), random.bits()));
        let [Some(from), Some(to)] = ends.map(|end| end.map(|end| end.position)) else { continue };
        let mut link = Link::new(from, to);
        (link.cost, link.seconds) = (Some(3.0), Some(random.range(0.5, 2.0)));
        (link.two_way, link.capacity) = (random.chance(0.7), random.pick(&[None, Some(1), Some(2)]));
        links.extend((from.distance(to) >= SHORTEST_LINK).then_some(link));
    }
    Ok(links)
}
