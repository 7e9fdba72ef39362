//! Routes: long paths that are planned on the coarse graph and refined a stage at a time.

use glam::Vec3;

use super::location::Endpoint;
use super::path_result::{InvalidReason, Path, PathStatus};
use super::query_object::Query;
use crate::error::Error;
use crate::mesh::filter::Filter;

/// The outline of a way: where it enters each tile. [`Query::refine`] turns it into paths, a stage at a time.
///
/// It holds positions and no ids, so it can be refined on a later version of the mesh.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Route {
    status: PathStatus,
    portals: Vec<Vec3>,
    /// How many portals the stages so far have reached.
    reached: usize,
    cost: f32,
}

impl Route {
    /// Whether it leads to the goal.
    pub fn status(&self) -> PathStatus {
        self.status
    }

    /// The portals that no stage has reached yet. The last is where the route ends.
    pub fn portals(&self) -> &[Vec3] {
        &self.portals[self.reached..]
    }

    /// The search's figure for the cost of the whole way. It is usually a few percent too high, and seldom more than 15%.
    pub fn cost(&self) -> f32 {
        self.cost
    }
}

impl Query {
    /// Plans a way without making its path. A short or a straight one has no portal but its end.
    pub fn route_into(
        &mut self,
        from: impl Into<Endpoint>,
        to: impl Into<Endpoint>,
        filter: &Filter,
        route: &mut Route,
    ) -> Result<(), Error> {
        let invalid = self.begin(from.into(), to.into(), filter, false)?;
        if invalid.is_none() {
            self.planner.run(&self.mesh.0, u64::MAX);
        }
        self.write_route(invalid, route);
        Ok(())
    }

    pub(super) fn write_route(&mut self, invalid: Option<InvalidReason>, route: &mut Route) {
        route.portals.clear();
        (route.reached, route.cost, route.status) = (0, 0.0, invalid.map_or(self.status(), PathStatus::Invalid));
        if invalid.is_none() {
            self.planner.portals(&self.mesh.0, |place| route.portals.push(place.position));
            route.portals.push(self.planner.goal.position);
            route.cost = self.planner.cost();
        }
    }

    /// Makes the next stage: the path from `from` to `portals` portals beyond the last stage, or to the route's end.
    ///
    /// Ask for the next stage a little before the last one ends, and the agent cuts the corner between them.
    /// A stage that is not complete means that the mesh has changed; the route then stays as it was.
    pub fn refine(
        &mut self,
        route: &mut Route,
        from: impl Into<Endpoint>,
        portals: usize,
        filter: &Filter,
        path: &mut Path,
    ) -> Result<(), Error> {
        if portals == 0 {
            return Err(Error::value("portals", "must be at least 1"));
        }
        let reached = route.reached.saturating_add(portals).min(route.portals.len());
        let Some(&target) = route.portals[..reached].last() else {
            path.reset(route.status);
            return Ok(());
        };
        self.path_into(from, target, filter, path)?;
        if path.status() == PathStatus::Complete {
            route.reached = reached;
        }
        Ok(())
    }
}
