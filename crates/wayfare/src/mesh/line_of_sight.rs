//! Whether a straight line through the air is clear, as far as a mesh knows the level.
//!
//! A mesh knows its ground, the level's large faces, and its obstacles and shut doors. Of a finely cut wall it knows
//! only the foot, so such a wall counts as being as tall as the agent.

use glam::Vec3;

use super::navmesh::MeshData;
use super::tile::Barrier;
use crate::math::geometry::{from_xz, orientation, to_xz};

/// The line is compared with the ground at points this many metres apart. Closer points would cost more lookups, and
/// hills are wider.
const STEP: f32 = 0.5;

/// A point this many metres under the ground is inside it. No step passes through that much of a walkable slope.
const GROUND_DEPTH: f32 = 0.75;

impl MeshData {
    /// Whether nothing lies between two points.
    pub fn is_line_clear(&self, from: Vec3, to: Vec3) -> bool {
        let meets_item = self
            .linked_tiles_along(from, to)
            .any(|linked| linked.content.prisms.iter().any(|prism| prism.meets(from, to)));
        !(meets_item || self.meets_occluder(from, to) || self.meets_fine_wall(from, to) || self.meets_ground(from, to))
    }

    fn meets_occluder(&self, from: Vec3, to: Vec3) -> bool {
        let mut faces = self.linked_tiles_along(from, to).flat_map(|linked| &linked.tile().geometry.occluders);
        faces.any(|face| face.crossing(from, to).is_some())
    }

    /// Whether the line passes low over the foot of a wall that no occluder stands for.
    fn meets_fine_wall(&self, from: Vec3, to: Vec3) -> bool {
        let Some(agent) = &self.header.settings else { return false };
        let across = from_xz(to_xz(to - from).normalize_or_zero() * agent.radius, 0.0);
        let is_met = |barrier: &Barrier| {
            let [a, b] = barrier.ends;
            let [left, right] = [a, b].map(|corner| orientation(to_xz(from), to_xz(to), to_xz(corner)));
            let [before, after] = [from, to].map(|end| orientation(to_xz(a), to_xz(b), to_xz(end)));
            if (left < 0.0) == (right < 0.0) || (before < 0.0) == (after < 0.0) {
                return false;
            }
            let foot = a + (b - a) * (left / (left - right));
            let rise = from.y + (to.y - from.y) * (before / (before - after)) - foot.y;
            let knee = foot + Vec3::Y * agent.climb;
            (0.0..agent.height).contains(&rise) && !self.meets_occluder(knee - across, knee + across)
        };
        let barriers = self.linked_tiles_along(from, to).flat_map(|linked| &linked.tile().geometry.barriers);
        barriers.filter(|barrier| barrier.solid).any(is_met)
    }

    fn meets_ground(&self, from: Vec3, to: Vec3) -> bool {
        let count = (from.distance(to) / STEP) as u32 + 1;
        let mut points = (1..count).map(|k| from + (to - from) * (k as f32 / count as f32));
        points.any(|point| self.storeys_round(point, 0.0)[1] - point.y < GROUND_DEPTH)
    }
}
