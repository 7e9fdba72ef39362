//! A flier's way round what its volume does not show. That is filled into a private copy, which is searched like any other.

use std::sync::Arc;

use super::bypass::{Blocker, HUDDLE};
use crate::crowd::handle::Crowd;
use crate::crowd::state::{Sky, Space};
use crate::flight::search::FlightSearch;
use crate::flight::volume::{Block, Placed, Role, Volume};
use crate::math::geometry::greater;
use crate::mesh::MeshPoint;
use crate::query::{PathStatus, SearchStatus};
use crate::tasks::{Progress, Workers};

/// A way that takes more expansions than this to find counts as none. The search runs within one tick.
const MAX_EXPANSIONS: u64 = 4096;

/// What is filled reaches up to this many cells beyond its shape.
const GROWTH: f32 = 2.0;

/// The last volume that was filled, which a flock that meets one thing shares.
pub(super) struct Filled {
    whole: Volume,
    blockers: Vec<Blocker>,
    volume: Volume,
}

impl Crowd {
    /// As `search_bypass`, for a flier.
    pub(super) fn search_air_bypass(&mut self, index: usize, aim: MeshPoint, cost: &mut u64) -> Option<f32> {
        let volume = self.volume_with_blockers(index)?;
        let (agent, start) = (&self.agents.specs[index], self.agents.bodies[index].position);
        let (sky, growth) = (Sky::new(Some(&volume), agent)?, GROWTH * volume.settings().cell);
        let order = self.agents.minds[index].order.as_ref()?;
        let slack = greater(order.reach - order.centre().distance(aim.position), 0.0) + growth;
        let from = sky.nearest(start, agent.radius + growth)?;
        let to = sky.nearest(aim.position, if self.is_occupied(index, aim) { HUDDLE * agent.radius } else { slack })?;
        let mut search = FlightSearch::new(volume.query());
        search.cancel().set_altitude(agent.altitude).ok()?;
        search.start(from.position, to.position, agent.radius).ok()?;
        let status = search.step(MAX_EXPANSIONS);
        *cost += search.expansions();
        let (path, walk) = (&mut self.scratch.flight, &mut self.scratch.walk);
        if status != SearchStatus::Finished || search.finish(path).is_err() || path.status() != PathStatus::Complete {
            return None;
        }
        // The cells of a blocker may keep the path from an aim that the blocker itself leaves free.
        let ends_short = to.position.distance(aim.position) > 0.0 && to.position.distance(aim.position) <= growth;
        let last = ends_short.then_some(aim.position).filter(|&aim| self.agents.space(index).sees(to, aim));
        walk.lay(&Vec::from_iter([start].iter().chain(path.points()).copied().chain(last)), true);
        walk.corners.dedup_by_key(|corner| corner.position);
        walk.corners.iter_mut().for_each(|corner| corner.is_bypass = true);
        walk.measure();
        (walk.corners.len() > 1).then(|| walk.corners[0].rest)
    }

    fn volume_with_blockers(&mut self, index: usize) -> Option<Volume> {
        let (Space::Sky(sky), own) = (self.agents.space(index), &mut self.scratch.bypasses) else { return None };
        let is_same = |last: &Filled| Arc::ptr_eq(&last.whole.0, &sky.volume.0) && last.blockers == own.blockers;
        if !own.filled.as_ref().is_some_and(is_same) {
            let placed = (0..).zip(&own.blockers).map(|(id, Blocker { shape, position, rotation, .. })| Placed {
                id,
                role: Role::Obstacle,
                block: Block { shape: shape.clone(), position: *position, rotation: *rotation },
            });
            let boxes =
                own.blockers.iter().map(|blocker| (blocker.position - blocker.reach, blocker.position + blocker.reach));
            let mut volume = sky.volume.clone();
            let tree = Arc::make_mut(&mut volume.0);
            tree.harden();
            tree.refill(&Vec::from_iter(boxes), &Vec::from_iter(placed), Workers::ONE, &Progress::new()).ok()?;
            own.filled = Some(Filled { whole: sky.volume.clone(), blockers: own.blockers.clone(), volume });
        }
        own.filled.as_ref().map(|last| last.volume.clone())
    }
}
