//! Leads a flier to its goal through a volume that is baked around agents.
//!
//! The flier aims at the place where the straight line to its goal leaves the baked air, and plans again as more
//! appears. If it cannot get there, the search ends as near to the goal as it can.
//!
//! No dead ends are remembered. Instead a flier keeps its route until it finds one that ends nearer to the goal, and
//! the world holds the tiles under that route, so it cannot go round in circles. Its move ends when it is at the end of
//! its route, all air round it is baked, and it still finds nothing better.

use std::sync::Arc;

use glam::Vec3;

use super::context::RouteContext;
use crate::crowd::agents::RouteEnd;
use crate::crowd::api::AgentState;
use crate::crowd::searches::SearchJob;
use crate::crowd::space::{AgentSpace, AirSpace};
use crate::flight::search::Enclosure;
use crate::math::geometry::{ceil, greater, to_xz};
use crate::mesh::MeshPoint;

/// The line to a goal is tested for baked air at steps of this share of a tile.
const STEP: f32 = 0.125;

impl RouteContext<'_> {
    /// Where a flier is to head, if the straight line to its goal leads through air that is not baked.
    pub(super) fn air_frontier_towards(
        &mut self,
        index: usize,
        goal: Result<MeshPoint, AgentState>,
        asked: Vec3,
    ) -> Option<MeshPoint> {
        let (AgentSpace::Air(air), start) = (self.agents.space(index), self.agents.bodies[index].place) else {
            return None;
        };
        let step = STEP * air.tree().tile_grid().filter(|_| goal != Err(AgentState::OffMesh))?.tile_size;
        let (min, max) = air.volume.bounds();
        let (from, to) = (start.position, goal.map_or(asked, |goal| goal.position).clamp(min, max));
        let length = greater(to_xz(to - from).length(), step);
        let count = ceil(length / step);
        let is_unbaked = |&k: &i32| air.tree().is_unbaked_near(from.lerp(to, k as f32 / count as f32), 0.0);
        let first_unbaked = (1..=count).find(is_unbaked).or(goal.is_err().then_some(count))?;
        let share = (first_unbaked - 1) as f32 / count as f32 - air.clearance() / length;
        let aim = place_for(&air, from, from.lerp(to, greater(share, 0.0))).unwrap_or(start);
        self.look_again_soon(index);
        Some(aim)
    }

    /// Has a flier plan again before long even if no tile appears, so that it learns if it can get no further.
    fn look_again_soon(&mut self, index: usize) {
        self.agents.move_states[index].active.iter_mut().for_each(|active| active.may_have_shortcut = true);
    }

    /// Says what is at the end of the flight in the router's `route`, which the search in `slot` has found and which
    /// does not reach the goal. It may put the flier's present route in its place.
    pub(super) fn judge_short_flight(&mut self, slot: usize, job: SearchJob) -> RouteEnd {
        let (index, body) = (job.agent, &self.agents.bodies[job.agent]);
        let AgentSpace::Air(air) = self.agents.space(index) else { return RouteEnd::Nearest };
        let Some(grid) = air.tree().tile_grid().filter(|_| job.ending != RouteEnd::Nearest) else {
            return RouteEnd::Nearest;
        };
        let mut enclosures = self.searches.slots[slot].flying().into_iter().flat_map(|flight| flight.enclosures());
        if enclosures.any(|enclosure| is_sealed_between(&air, enclosure, [body.place.position, job.projected])) {
            return RouteEnd::Nearest;
        }
        if let Some(points) = self.route_to_keep(&air, job) {
            // A flier that waits for air is no further from it than its aim was set back.
            let waiting_distance = 2.0 * STEP * grid.tile_size + air.clearance() + air.radius;
            let is_stuck = (body.is_at_frontier || body.remaining <= air.radius)
                && !air.tree().is_unbaked_near(body.position, waiting_distance)
                && !self.world.expects_air_near(body.position);
            self.router.route.set_points(&points, true);
            if is_stuck {
                return RouteEnd::Nearest;
            }
        }
        self.look_again_soon(index);
        RouteEnd::Frontier
    }

    /// The rest of a flier's route, if that is still clear and the one that was just found ends no nearer to the goal.
    /// Height does not count, since the way over a mountain leads away from the goal at first.
    fn route_to_keep(&self, air: &AirSpace, job: SearchJob) -> Option<Vec<Vec3>> {
        let (body, old) = (&self.agents.bodies[job.agent], &self.agents.routes[job.agent]);
        let (old_end, new_end) = (old.end()?, self.router.route.end()?);
        let left = |end: Vec3| to_xz(job.projected - end).length();
        if old.asked != job.asked || left(new_end) < left(old_end) - air.volume.settings().cell {
            return None;
        }
        let ahead = &old.corners[body.cursor.min(old.corners.len() - 1)..];
        let points =
            Vec::from_iter([body.place.position].into_iter().chain(ahead.iter().map(|corner| corner.position)));
        points.windows(2).all(|leg| air.sees(leg[0], leg[1])).then_some(points)
    }
}

/// A place to aim at for a point on the line to the goal. If that is out of sight, a place under the open sky is the
/// most likely to be reachable: the point itself may be inside a hill, or in the free space under the terrain.
fn place_for(air: &AirSpace, from: Vec3, point: Vec3) -> Option<MeshPoint> {
    let in_sight = air.nearest(point, air.clearance()).filter(|place| air.sees(from, place.position));
    let from_above = || {
        let top = air.nearest(point.with_y(air.volume.bounds().1.y), air.clearance())?.position;
        air.nearest(air.fly(top, Vec3::Y * (point.y - top.y)), air.clearance())
    };
    in_sight.or_else(from_above).or_else(|| air.nearest_where(point, from.distance(point), |_| true))
}

/// Whether an enclosure holds just one of two points, and is closed by something other than air that is not baked.
fn is_sealed_between(air: &AirSpace, enclosure: &Arc<Enclosure>, ends: [Vec3; 2]) -> bool {
    let (tree, frame) = (air.tree(), &air.tree().frame);
    let ([first, second], (min, max)) =
        (ends.map(|end| enclosure.holds(tree, frame.to_cells(end))), frame.aabb_to_metres(enclosure.aabb));
    first != second && !tree.is_unbaked_in((min - 2.0 * air.clearance(), max + 2.0 * air.clearance()))
}
