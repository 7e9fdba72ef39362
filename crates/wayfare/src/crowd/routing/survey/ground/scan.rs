//! Finds the regions of a baked tile and the openings of its border, for one set of keys and areas.

use glam::Vec2;

use crate::crowd::routing::survey::outline::{CLOSED, Opening};
use crate::level::area::Areas;
use crate::math::geometry::{greater, lesser};
use crate::math::sets::DisjointSets;
use crate::mesh::filter::{Filter, FilterRules};
use crate::mesh::{LinkedPoly, LinkedTile, MeshData, PolyRef};
use crate::world::AgentType;

/// All that decides where an agent can go. Costs make no difference to that.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Access {
    pub agent_type: AgentType,
    /// A bit for each lock that the agent passes.
    pub keys: u64,
    /// A bit for each area that it may enter.
    pub areas: u32,
}

impl Access {
    pub fn new(agent_type: AgentType, filter: &Filter, areas: &Areas) -> Self {
        // Areas that no baked tile has yet count too, so that an agent keeps its survey when one appears.
        let rules = FilterRules::new(filter, areas, u32::MAX);
        let open = rules.rates.iter().enumerate().filter(|(_, rate)| rate.is_finite());
        Self { agent_type, keys: rules.keys, areas: open.fold(0, |bits, (area, _)| bits | 1 << area) }
    }

    pub fn allows(self, polygon: LinkedPoly) -> bool {
        self.areas & polygon.area.bit() != 0 && polygon.locks.opens_with(self.keys)
    }
}

/// An opening of a baked tile, with the polygon behind it and a point of its line.
pub struct Crossing {
    pub opening: Opening,
    pub poly_ref: PolyRef,
    pub at: Vec2,
}

/// The regions and the crossings of a baked tile.
#[derive(Default)]
pub struct TileScan {
    /// The region of each polygon.
    pub regions: Vec<u32>,
    /// They are in the order of the tile's nodes, which is by side.
    pub crossings: Vec<Crossing>,
}

impl TileScan {
    pub fn new(mesh: &MeshData, slot: u32, access: Access) -> Self {
        let linked = mesh.linked_tile(slot);
        let (regions, mut crossings) = (find_regions(linked, slot, access), Vec::new());
        for (index, node) in linked.nodes.iter().enumerate().filter(|&(index, _)| linked.end_of(index).is_none()) {
            for adjacent in linked.adjacent_nodes(index) {
                let other = mesh.linked_tile(adjacent.slot).nodes[adjacent.node as usize];
                let sides = [PolyRef { slot, index: node.poly }, PolyRef { slot: adjacent.slot, index: other.poly }];
                if !sides.iter().all(|&poly_ref| access.allows(mesh.polygon(poly_ref).0)) {
                    continue;
                }
                // Both tiles work out the same stretch and the same height.
                let (low, high) = (greater(node.low, other.low), lesser(node.high, other.high));
                let at = along_side(node.at, node.side, low.midpoint(high));
                let height = mesh.on_ground(sides[0], at).y.midpoint(mesh.on_ground(sides[1], at).y);
                // Openings on different storeys must not overlap.
                let [bottom, top] = [-0.25, 0.25].map(|share| height + share * mesh.header.storey_gap);
                let opening = Opening { side: node.side, region: regions[node.poly as usize], low, high, bottom, top };
                crossings.push(Crossing { opening, poly_ref: sides[0], at });
            }
        }
        Self { regions, crossings }
    }
}

/// Moves a point of a tile's side to this coordinate along it.
pub fn along_side(point: Vec2, side: u8, along: f32) -> Vec2 {
    if side.is_multiple_of(2) { point.with_x(along) } else { point.with_y(along) }
}

/// Names each polygon's region by its first polygon. That name holds for as long as the tile does not change.
fn find_regions(linked: &LinkedTile, slot: u32, access: Access) -> Vec<u32> {
    let (count, allows) = (linked.adjacency.polygons.len() as u32, |index| access.allows(linked.polygon(index)));
    let mut sets = DisjointSets::new(count as usize);
    for index in (0..count).filter(|&index| allows(index)) {
        let edges = linked.edges(linked.polygon(index)).iter();
        edges
            .filter(|edge| edge.to.slot == slot && allows(edge.to.index))
            .for_each(|it| sets.union(index, it.to.index));
    }
    (0..count).map(|index| if allows(index) { sets.find(index) } else { CLOSED }).collect()
}
