//! Gives the agents that an edit has covered places apart from each other to step out to.

use glam::Vec3;
use rustc_hash::FxHashMap;

use crate::crowd::handle::Crowd;
use crate::crowd::terms::AgentState;
use crate::geometry::{floor, greater, plan};
use crate::mesh::Place;

/// An agent steps out at its own speed, or faster if that would take more than this many seconds.
const STEP_OUT_SECONDS: f32 = 1.8;

/// How many places, half a radius apart, an agent tries along its way out.
const TRIES: u32 = 64;

/// The seconds that stepping out takes.
pub fn step_out_seconds(distance: f32, speed: f32) -> f32 {
    (distance / speed).min(STEP_OUT_SECONDS)
}

impl Crowd {
    /// Those who are deepest take the nearest places, and those before them go on further, so that none overtakes.
    pub(super) fn spread_evicted(&mut self, mut evicted: Vec<usize>) {
        let (bodies, specs) = (&self.agents.bodies, &self.agents.specs);
        evicted.retain(|&index| bodies[index].state == AgentState::SteppingOut && !specs[index].fly);
        evicted.sort_by_key(|&index| !bodies[index].position.distance(bodies[index].place.position).to_bits());
        let cell = evicted.iter().fold(0.01, |cell, &index| greater(cell, 2.0 * specs[index].radius));
        let mut taken = Taken { cell, cells: FxHashMap::default() };
        for index in evicted {
            let (agent, ground, body) =
                (&self.agents.specs[index], self.agents.ground(index), &self.agents.bodies[index]);
            let step = plan(body.place.position - body.position).normalize_or_zero() * agent.radius / 2.0;
            let onward = std::iter::successors(Some(body.place), |&place| Some(ground.slide(place, place.at() + step)));
            let is_free = |place: &Place| taken.is_free(place.position, agent.radius);
            let place = onward.take(TRIES as usize).find(is_free).unwrap_or(body.place);
            taken.add(place.position, agent.radius);
            let is_in_sight = ground.sees(body.place, place.position);
            let body = &mut self.agents.bodies[index];
            if is_in_sight {
                (body.place, body.home) = (place, place.position);
                body.transit = step_out_seconds(body.position.distance(place.position), agent.speed);
            }
        }
    }
}

/// Balls in a grid whose cells are as wide as the largest.
struct Taken {
    cell: f32,
    cells: FxHashMap<[i32; 2], Vec<(Vec3, f32)>>,
}

impl Taken {
    fn cell_of(&self, at: Vec3) -> [i32; 2] {
        (plan(at) / self.cell).to_array().map(floor)
    }

    fn add(&mut self, at: Vec3, radius: f32) {
        self.cells.entry(self.cell_of(at)).or_default().push((at, radius));
    }

    fn is_free(&self, at: Vec3, radius: f32) -> bool {
        let [x, z] = self.cell_of(at);
        let mut near = (0..9).filter_map(|k| self.cells.get(&[x + k % 3 - 1, z + k / 3 - 1])).flatten();
        near.all(|&(other, theirs)| other.distance(at) >= radius + theirs)
    }
}
