//! Goals spread in rings round one point.

use glam::{Vec2, Vec3};

use super::matching::match_slots;
use crate::crowd::api::{AgentId, Move, RequestId, Target};
use crate::crowd::handle::Crowd;
use crate::crowd::state::{Space, slack};
use crate::error::{Error, check_range};
use crate::math::geometry::plan;
use crate::mesh::MeshPoint;

impl Crowd {
    /// Gives each agent a [`Move::to`] like `request`, but to a place of its own in rings round the goal, `spacing`
    /// metres apart. Those in front go furthest, so that they seldom cross. Returns the requests in the agents' order.
    ///
    /// The places are in sight of the goal. Agents for whom there is no room go to the goal itself, and gather there.
    /// After an error no move has started.
    pub fn start_moves_in_rings(
        &mut self,
        agents: &[AgentId],
        request: Move,
        spacing: f32,
    ) -> Result<Vec<RequestId>, Error> {
        check_range("spacing", spacing, 0.01, 1000.0)?;
        let (indices, goal) = self.check_group(agents, &request)?;
        let Some(widest) = self.widest(&indices) else { return Ok(Vec::new()) };
        let centre = self.project(widest, goal, request.projection);
        let mut places =
            centre.map_or(Vec::new(), |centre| rings(&self.agents.space(widest), centre, spacing, agents.len()));
        places.resize(agents.len(), goal);
        let starts: Vec<Vec2> = indices.iter().map(|&index| plan(self.agents.bodies[index].position)).collect();
        let chosen = match_slots(&starts, &Vec::from_iter(places.iter().map(|&place| plan(place))));
        let start = |(&agent, place): (&AgentId, usize)| {
            self.start_move(agent, Move { target: Target::Point(places[place]), ..request.clone() })
        };
        agents.iter().zip(chosen).map(start).collect()
    }
}

/// Up to `count` places, from the centre outwards.
fn rings(space: &Space, centre: MeshPoint, spacing: f32, count: usize) -> Vec<Vec3> {
    let mut places = vec![centre.position];
    for ring in 1.. {
        let (before, around) = (places.len(), 6 * ring);
        let offsets = (0..around).map(|k| Vec2::from(libm::sincosf(std::f32::consts::TAU * k as f32 / around as f32)));
        let ends = offsets.map(|way| space.walk(centre, way * spacing * ring as f32));
        let is_clear = |end: &MeshPoint| end.at().distance(centre.at()) >= spacing * ring as f32 - slack(end.at());
        let clear = ends.filter(is_clear).map(|end| end.position);
        places.extend(clear.take(count - before));
        if places.len() == before {
            break;
        }
    }
    places
}
