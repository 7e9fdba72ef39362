//! The places where the loaded mesh meets tiles that are not loaded. An agent whose way can only lead through such
//! tiles walks to one of these places, and waits. In a world that is baked around agents, `survey` chooses the place.

use std::collections::{BTreeMap, BTreeSet};

use glam::{IVec2, Vec3};

use crate::crowd::space::GroundSpace;
use crate::mesh::{MeshData, MeshPoint, PolyRef};
use crate::world::{AgentType, World, attach_point};

/// A metre from the frontier to the goal weighs this many times one to the frontier, since the unknown way is likely to
/// wind.
const UNKNOWN_WEIGHT: f32 = 2.0;

/// The places from which unloaded ground may go on, each with its island, sorted by island.
#[derive(Clone, Debug)]
pub struct LoadFrontier {
    places: Vec<(u32, MeshPoint)>,
    /// In a mesh that is baked around agents: the islands that lie within two tiles by two, in order.
    small_islands: Vec<u32>,
}

impl LoadFrontier {
    pub fn new(world: &World, agent_type: AgentType, mesh: &MeshData) -> Self {
        let mut places = Vec::new();
        let beside_baked =
            mesh.baked.iter().flat_map(|baked| baked.iter()).flat_map(|at| [0, 1, 2, 3].map(|side| at.beside(side)));
        let not_baked = BTreeSet::from_iter(beside_baked.filter(|&coord| mesh.is_unloaded(coord)));
        for coord in mesh.unloaded.iter().map(|(_, &coord)| coord).chain(not_baked) {
            for (slot, linked) in (0..4).filter_map(|side| mesh.linked_tiles.at(coord.beside(side))) {
                let on_border = (0..).zip(linked.nodes.iter()).filter(|&(node, _)| linked.end_of(node).is_none());
                for (_, node) in on_border.filter(|(_, node)| linked.tile().coord.beside(node.side) == coord) {
                    let poly_ref = PolyRef { slot, index: node.poly };
                    places.push(MeshPoint { poly_ref, position: mesh.on_ground(poly_ref, node.at) });
                }
            }
        }
        let radius = mesh.header.settings.as_ref().map_or(0.0, |agent| agent.radius);
        let is_unloaded = |end: Vec3| mesh.is_unloaded(world.mesh().coord_at(end));
        for (_, link) in world.links().filter(|(_, link)| link.enabled && link.agent_types.contains(agent_type)) {
            for (near, _) in [(link.from, link.to), (link.to, link.from)].into_iter().filter(|way| is_unloaded(way.1)) {
                places.extend(attach_point(mesh, near, link.snap + radius));
            }
        }
        let mut places: Vec<_> = places.into_iter().map(|place| (mesh.island(place.poly_ref), place)).collect();
        places.sort_by_key(|&(island, _)| island);
        Self { places, small_islands: if mesh.baked.is_some() { small_islands(mesh) } else { Vec::new() } }
    }

    fn of(&self, island: u32) -> impl Iterator<Item = MeshPoint> {
        let rest = &self.places[self.places.partition_point(|entry| entry.0 < island)..];
        rest.iter().take_while(move |entry| entry.0 == island).map(|entry| entry.1)
    }

    pub fn touches(&self, island: u32) -> bool {
        self.of(island).next().is_some()
    }

    /// Whether an island is small, and is known to go on nowhere. Most such islands are roofs.
    pub fn is_pocket(&self, island: u32) -> bool {
        self.small_islands.binary_search(&island).is_ok() && !self.touches(island)
    }

    /// The most promising place for getting from `start` to `goal`.
    pub fn towards(&self, ground: &GroundSpace, start: MeshPoint, goal: Vec3) -> Option<MeshPoint> {
        let way = |at: Vec3| start.position.distance(at) + UNKNOWN_WEIGHT * at.distance(goal);
        let allowed = self.of(ground.mesh.island(start.poly_ref)).filter(|place| ground.allows(place.poly_ref));
        allowed.min_by_key(|place| way(place.position).to_bits())
    }
}

fn small_islands(mesh: &MeshData) -> Vec<u32> {
    let mut bounds = BTreeMap::new();
    for (_, linked) in mesh.linked_tiles.iter() {
        let at = IVec2::new(linked.tile().coord.x, linked.tile().coord.z);
        for &island in &linked.islands {
            let (min, max) = bounds.entry(island).or_insert((at, at));
            (*min, *max) = (at.min(*min), at.max(*max));
        }
    }
    bounds.into_iter().filter(|(_, (min, max))| (max - min).max_element() < 2).map(|(island, _)| island).collect()
}
