//! Finds a flier's bypass. The blockers are filled into a private copy of the volume, which is searched like any other.

use super::bypass_cache::BESIDE_OCCUPANT_RADII;
use super::context::RouteContext;
use crate::crowd::space::AirSpace;
use crate::flight::search::FlightSearch;
use crate::math::geometry::greater;
use crate::mesh::MeshPoint;
use crate::query::{PathStatus, SearchStatus};

/// A bypass that takes more expansions than this to find counts as none. The search must finish within one tick.
const MAX_EXPANSIONS: u64 = 4096;
/// A filled shape reaches up to this many cells beyond its true surface.
const GROWTH: f32 = 2.0;

impl RouteContext<'_> {
    /// As `search_bypass`, for a flier.
    pub(super) fn search_air_bypass(&mut self, index: usize, aim: MeshPoint, cost: &mut u64) -> Option<f32> {
        let volume = self.router.bypasses.volume_with_blockers(self.agents, index)?;
        let (agent, start) = (&self.agents.params[index], self.agents.bodies[index].position);
        let (air, growth) = (AirSpace::new(Some(&volume), agent)?, GROWTH * volume.settings().cell);
        let active = self.agents.move_states[index].active.as_ref()?;
        let slack = greater(active.reach - active.centre().distance(aim.position), 0.0) + growth;
        let from = air.nearest(start, agent.radius + growth)?;
        let to = air.nearest(
            aim.position,
            if self.router.bypasses.is_occupied(self.agents, index, aim) {
                BESIDE_OCCUPANT_RADII * agent.radius
            } else {
                slack
            },
        )?;
        let mut search = FlightSearch::new(volume.query());
        search.cancel().set_altitude(agent.altitude).ok()?;
        search.start(from.position, to.position, agent.radius).ok()?;
        let status = search.step(MAX_EXPANSIONS);
        *cost += search.expansions();
        let (path, route) = (&mut self.router.flight, &mut self.router.route);
        if status != SearchStatus::Finished || search.finish(path).is_err() || path.status() != PathStatus::Complete {
            return None;
        }
        // The cells of a blocker may keep the path from an aim that the blocker itself leaves free.
        let ends_short = to.position.distance(aim.position) > 0.0 && to.position.distance(aim.position) <= growth;
        let last = ends_short.then_some(aim.position).filter(|&aim| self.agents.space(index).sees(to, aim));
        route.set_points(&Vec::from_iter([start].iter().chain(path.points()).copied().chain(last)), true);
        route.corners.dedup_by_key(|corner| corner.position);
        route.corners.iter_mut().for_each(|corner| corner.is_bypass = true);
        route.measure();
        (route.corners.len() > 1).then(|| route.corners[0].to_last_corner)
    }
}
