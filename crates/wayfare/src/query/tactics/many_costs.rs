//! The costs from one start to many points, read from a single field that grows until it has settled them all.

use glam::Vec3;

use super::memory::TacticsMemory;
use crate::error::{Error, check_finite};
use crate::mesh::filter::Filter;
use crate::mesh::{MeshData, MeshPoint, Pricing};
use crate::query::{Endpoint, Query};
use crate::search::CostField;

/// A field grows by this many expansions between two looks at a point that it has not reached. Fewer would cost more
/// looks, and more would overshoot.
const SLICE: u64 = 16;

/// Grows a field until its cost at a point is final, and returns that cost. It is infinite if there is no way.
pub(super) fn settle(field: &mut CostField, mesh: &MeshData, pricing: &impl Pricing, point: MeshPoint) -> f32 {
    loop {
        let cost = field.cost_at(point.poly_ref, point.at());
        if cost <= field.settled_cost() {
            return cost;
        }
        field.grow_priced(mesh, pricing, cost, SLICE);
    }
}

impl Query {
    /// The cost of walking from one start to each of many points, from a single search. Each is within 2% of the cheapest,
    /// seen from above. It is `None` for a point that cannot be reached or is too far from the mesh.
    ///
    /// The search covers all ground that is cheaper than the most expensive point. So it is faster than a
    /// [`path_cost`](Self::path_cost) for each when the points are many or near, and slower for a few distant ones.
    /// A start too far from the mesh is [`Error::OffMesh`].
    pub fn costs(
        &mut self,
        from: impl Into<Endpoint>,
        points: &[Vec3],
        filter: &Filter,
    ) -> Result<Vec<Option<f32>>, Error> {
        let mut costs = Vec::new();
        self.costs_into(from, points, filter, &mut costs).map(|()| costs)
    }

    /// Does the same as [`costs`](Self::costs), reusing the memory of `costs`.
    pub fn costs_into(
        &mut self,
        from: impl Into<Endpoint>,
        points: &[Vec3],
        filter: &Filter,
        costs: &mut Vec<Option<f32>>,
    ) -> Result<(), Error> {
        self.use_filter(filter);
        points.iter().try_for_each(|&point| check_finite("points", point).map(drop))?;
        let start = self.place("from", from.into())?.ok_or(Error::OffMesh)?;
        let (mut memory, mesh) = (TacticsMemory::take(&mut self.tactics, &self.rules), &self.mesh.0);
        memory.own.start_forward(mesh, &self.rules, &[start], f32::INFINITY);
        costs.clear();
        costs.extend(points.iter().map(|&point| {
            let goal = self.snapped(point).filter(|goal| mesh.island(goal.poly_ref) == mesh.island(start.poly_ref))?;
            Some(settle(&mut memory.own, mesh, &self.rules, goal)).filter(|cost| cost.is_finite())
        }));
        self.planner.expansions = memory.own.expansions;
        self.tactics = Some(memory);
        Ok(())
    }
}
