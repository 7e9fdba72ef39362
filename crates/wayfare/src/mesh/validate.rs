//! Checks the invariants of a mesh that searches rely on, from the tiles' polygons up to the coarse graph.

use super::ids::PolyRef;
use super::linked_tile::LinkedTile;
use super::navmesh::{MeshData, NavMesh};
use crate::error::Error;
use crate::math::geometry::{cyclic_pairs, exact_orientation};

/// How far a polygon may be from convex, in metres, near the origin. Carving leaves straight sides this crooked.
const MAX_DENT: f32 = 0.005;

/// The name of the invariant that is broken, if any.
type Verdict = Result<(), &'static str>;

fn require(holds: bool, invariant: &'static str) -> Verdict {
    holds.then_some(()).ok_or(invariant)
}

impl NavMesh {
    /// Checks that the mesh is consistent: its polygons are convex, neighbours agree on their edges, and connected
    /// polygons are on one island.
    ///
    /// This is an aid for tests and bug reports, and visits every polygon. An error is a fault in Wayfare.
    pub fn validate(&self) -> Result<(), Error> {
        self.0.linked_tiles.iter().try_for_each(|(slot, linked)| {
            check_tile(&self.0, slot, linked).map_err(|invariant| {
                let coord = linked.tile().coord;
                Error::value("mesh", format!("breaks an invariant in tile {}, {}: {invariant}", coord.x, coord.z))
            })
        })
    }
}

fn check_tile(mesh: &MeshData, slot: u32, linked: &LinkedTile) -> Verdict {
    let tile = linked.tile();
    require(mesh.linked_tiles.slot(tile.coord) == Some(slot), "a tile is in the slot of its coordinates")?;
    require(linked.adjacency.polygons.len() == tile.len(), "every polygon is linked")?;
    require(linked.islands.len() == tile.region_areas.len(), "every region has an island")?;
    require(linked.content.areas() & !mesh.areas_in_use == 0, "the mesh knows every area that it uses")?;
    (0..tile.len() as u32).try_for_each(|index| check_polygon(mesh, PolyRef { slot, index }))?;
    check_nodes(mesh, slot, linked)
}

fn check_polygon(mesh: &MeshData, poly_ref: PolyRef) -> Verdict {
    let edges = mesh.edges(poly_ref);
    require(edges.len() >= 3, "a polygon has at least three edges")?;
    for (a, b) in cyclic_pairs(edges) {
        require(mesh.on_ground(poly_ref, a.at).is_finite(), "every vertex is finite")?;
        // The direction of a short edge is uncertain, so the allowance grows with the distance from it.
        let dent = MAX_DENT + 1e-6 * a.at.abs().max_element();
        let is_inside =
            |at| exact_orientation(a.at, b.at, at) >= -f64::from(dent * (a.at.distance(b.at) + a.at.distance(at)));
        require(edges.iter().all(|edge| is_inside(edge.at)), "a polygon is convex")?;
        if !a.to.is_none() {
            let beside = mesh.linked_tiles.get(a.to.slot).filter(|other| (a.to.index as usize) < other.tile().len());
            require(beside.is_some(), "an edge leads to a polygon that exists")?;
            let leads_back = cyclic_pairs(mesh.edges(a.to)).any(|(c, d)| (c.to, c.at, d.at) == (poly_ref, b.at, a.at));
            require(leads_back, "two neighbours share a whole edge")?;
            require(mesh.island(a.to) == mesh.island(poly_ref), "two neighbours are on one island")?;
        }
    }
    Ok(())
}

fn check_nodes(mesh: &MeshData, slot: u32, linked: &LinkedTile) -> Verdict {
    require(linked.landmark_costs.len() == mesh.filters.len(), "every registered filter has landmark costs")?;
    let is_complete = linked.landmark_costs.iter().all(|costs| costs.len() == linked.nodes.len());
    require(is_complete, "every node has landmark costs")?;
    for (number, node) in linked.nodes.iter().enumerate() {
        for adjacent in linked.adjacent_nodes(number) {
            let far = mesh.linked_tiles.get(adjacent.slot).filter(|far| (adjacent.node as usize) < far.nodes.len());
            let far = far.ok_or("a node leads to a node that exists")?;
            let mut back = far.adjacent_nodes(adjacent.node as usize).iter();
            require(back.any(|back| (back.slot, back.node as usize) == (slot, number)), "adjacent nodes agree")?;
            let far_island = far.island(far.nodes[adjacent.node as usize].poly);
            require(far_island == linked.island(node.poly), "adjacent nodes are on one island")?;
        }
    }
    Ok(())
}
