//! Goals spread in rings round one point.

use glam::{Vec2, Vec3};

use super::handle::Crowd;
use super::state::{Space, slack};
use super::terms::{AgentId, Driver, Move, RequestId, Target};
use crate::error::{Error, check_range};
use crate::geometry::plan;
use crate::mesh::Place;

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
        request.validate().and(check_range("spacing", spacing, 0.01, 1000.0))?;
        let Target::Point(goal) = request.target else {
            return Err(Error::value("request", "is not to a single place, so it has no goal to spread"));
        };
        let indices = agents.iter().map(|&id| self.find(id)).collect::<Result<Vec<_>, _>>()?;
        if indices.iter().any(|&index| self.agents.specs[index].driver == Driver::Player) {
            return Err(Error::value("agents", "has a player, who takes no moves"));
        }
        let Some(&widest) = indices.iter().max_by_key(|&&index| self.agents.specs[index].radius.to_bits()) else {
            return Ok(Vec::new());
        };
        let centre = self.project(widest, goal, request.projection);
        let mut places =
            centre.map_or(Vec::new(), |centre| rings(&self.agents.space(widest), centre, spacing, agents.len()));
        places.resize(agents.len(), goal);
        let starts: Vec<Vec3> = indices.iter().map(|&index| self.agents.bodies[index].position).collect();
        let heading = starts.iter().fold(Vec2::ZERO, |sum, &start| sum + plan(goal - start)).normalize_or(Vec2::X);
        let mut pairs: Vec<_> = in_rows(&starts, heading).into_iter().zip(in_rows(&places, heading)).collect();
        pairs.sort_unstable();
        let start = |(agent, place): (usize, usize)| {
            self.start_move(agents[agent], Move { target: Target::Point(places[place]), ..request.clone() })
        };
        pairs.into_iter().map(start).collect()
    }
}

/// Up to `count` places, from the centre outwards.
fn rings(space: &Space, centre: Place, spacing: f32, count: usize) -> Vec<Vec3> {
    let mut places = vec![centre.position];
    for ring in 1.. {
        let (before, around) = (places.len(), 6 * ring);
        let offsets = (0..around).map(|k| Vec2::from(libm::sincosf(std::f32::consts::TAU * k as f32 / around as f32)));
        let ends = offsets.map(|way| space.walk(centre, way * spacing * ring as f32));
        let is_clear = |end: &Place| end.at().distance(centre.at()) >= spacing * ring as f32 - slack(end.at());
        let clear = ends.filter(is_clear).map(|end| end.position);
        places.extend(clear.take(count - before));
        if places.len() == before {
            break;
        }
    }
    places
}

/// The points' indices, row by row along a heading.
fn in_rows(points: &[Vec3], heading: Vec2) -> Vec<usize> {
    let by = |axis: Vec2| move |&a: &usize, &b: &usize| plan(points[a]).dot(axis).total_cmp(&plan(points[b]).dot(axis));
    let mut order: Vec<usize> = (0..points.len()).collect();
    order.sort_by(by(heading));
    order.chunks_mut(points.len().isqrt()).for_each(|row| row.sort_by(by(heading.perp())));
    order
}
