//! The places where the loaded mesh meets tiles that are not loaded. An agent whose way can only lead through such
//! tiles walks to one of these places, and waits.

use glam::Vec3;

use crate::crowd::space::GroundSpace;
use crate::mesh::{MeshData, MeshPoint, PolyRef};
use crate::world::{AgentType, World, attach_point};

/// A metre from the frontier to the goal weighs this many times one to the frontier, since the unknown way is likely to
/// wind.
const UNKNOWN_WEIGHT: f32 = 2.0;

/// The places from which unloaded ground may go on, each with its island, sorted by island.
#[derive(Clone, Debug)]
pub struct LoadFrontier(Vec<(u32, MeshPoint)>);

impl LoadFrontier {
    pub fn new(world: &World, agent_type: AgentType, mesh: &MeshData) -> Self {
        let mut places = Vec::new();
        for (_, &coord) in mesh.unloaded.iter() {
            for (slot, linked) in (0..4).filter_map(|side| mesh.linked_tiles.at(coord.beside(side))) {
                let on_border = (0..).zip(linked.nodes.iter()).filter(|&(node, _)| linked.end_of(node).is_none());
                for (_, node) in on_border.filter(|(_, node)| linked.tile().coord.beside(node.side) == coord) {
                    let poly_ref = PolyRef { slot, index: node.poly };
                    places.push(MeshPoint { poly_ref, position: mesh.on_ground(poly_ref, node.at) });
                }
            }
        }
        let radius = mesh.header.settings.as_ref().map_or(0.0, |agent| agent.radius);
        let is_unloaded = |end: Vec3| mesh.unloaded.at(world.mesh().coord_at(end)).is_some();
        for (_, link) in world.links().filter(|(_, link)| link.enabled && link.agent_types.contains(agent_type)) {
            for (near, _) in [(link.from, link.to), (link.to, link.from)].into_iter().filter(|way| is_unloaded(way.1)) {
                places.extend(attach_point(mesh, near, link.snap + radius));
            }
        }
        let mut places: Vec<_> = places.into_iter().map(|place| (mesh.island(place.poly_ref), place)).collect();
        places.sort_by_key(|&(island, _)| island);
        Self(places)
    }

    fn of(&self, island: u32) -> impl Iterator<Item = MeshPoint> {
        let rest = &self.0[self.0.partition_point(|entry| entry.0 < island)..];
        rest.iter().take_while(move |entry| entry.0 == island).map(|entry| entry.1)
    }

    pub fn touches(&self, island: u32) -> bool {
        self.of(island).next().is_some()
    }

    /// The most promising place for getting from `start` to `goal`.
    pub fn towards(&self, ground: &GroundSpace, start: MeshPoint, goal: Vec3) -> Option<MeshPoint> {
        let way = |at: Vec3| start.position.distance(at) + UNKNOWN_WEIGHT * at.distance(goal);
        let allowed = self.of(ground.mesh.island(start.poly_ref)).filter(|place| ground.allows(place.poly_ref));
        allowed.min_by_key(|place| way(place.position).to_bits())
    }
}
