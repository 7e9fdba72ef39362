//! Finds the item that keeps a flier from its goal.
//!
//! It searches the volume without the world's items, and then follows that path through the real volume. It blames the
//! last item on the path that the flier is not known to be cut off from.

use std::sync::Arc;

use glam::Vec3;

use super::context::BlameContext;
use crate::crowd::api::Blocker;
use crate::crowd::space::{AgentSpace, AirSpace};
use crate::flight::search::{Enclosure, FlightPath, FlightSearch};
use crate::flight::volume::{Aabb, VolumeItemKind};
use crate::mesh::DoorId;
use crate::query::PathStatus;
use crate::world::ObstacleId;

/// If the path takes more expansions than this to find, nothing is blamed. The search must finish within one tick.
const MAX_EXPANSIONS: u64 = 16_384;

impl BlameContext<'_> {
    pub(super) fn item_between_in_air(&self, index: usize, [from, to]: [Vec3; 2]) -> Option<Blocker> {
        let AgentSpace::Air(air) = self.agents.space(index) else { return None };
        let (mut search, mut path) = (FlightSearch::new(air.volume.without_items()?.query()), FlightPath::default());
        search.start(from, to, air.radius).ok()?;
        search.step(MAX_EXPANSIONS);
        search.finish(&mut path).ok().filter(|()| path.status() == PathStatus::Complete)?;
        let (tree, mut blamed) = (air.tree(), None);
        let is_cut_off = |point: Vec3| {
            let holds = |known: &Arc<Enclosure>, point| known.holds(tree, tree.frame.to_cells(point));
            self.enclosures.of(&air).any(|known| holds(known, from) != holds(known, point))
        };
        let (step, is_known) = (air.volume.settings().cell, path.points().last().is_some_and(|&end| is_cut_off(end)));
        let mut before = None;
        for point in (0..=(path.length() / step) as u32 + 1).filter_map(|k| path.point_at(k as f32 * step)) {
            match (before.take(), air.at(point)) {
                (Some(last), _) if !air.sees(last, point) && (blamed.is_none() || is_known) => {
                    blamed = item_near(&air, air.fly(last, point - last)).or(blamed);
                }
                (_, Some(_)) if !is_cut_off(point) => before = Some(point),
                _ => {}
            }
        }
        blamed
    }
}

/// The nearest item that stops a flier, among those whose cells could touch it at a point.
pub fn item_near(air: &AirSpace, point: Vec3) -> Option<Blocker> {
    let (tree, mut nearest) = (air.tree(), None);
    let (at, reach) = (tree.frame.to_cells(point), (air.radius + 2.0 * air.volume.settings().cell) / tree.frame.unit);
    tree.items.in_box(Aabb { min: at, max: at }.grown(reach), |item| {
        let (id, gap) = (item.def.id, item.aabb.nearest(at).distance(at));
        let blocker = match item.def.kind {
            role if !tree.access.is_stopped_by(role) => return,
            VolumeItemKind::Obstacle => Blocker::Obstacle(ObstacleId(id)),
            VolumeItemKind::Door(_) => Blocker::Door(DoorId(id)),
            VolumeItemKind::Area(area) => Blocker::Area(area),
        };
        nearest = nearest.filter(|&(best, _)| best < (gap, id)).or(Some(((gap, id), blocker)));
    });
    nearest.map(|nearest| nearest.1)
}
