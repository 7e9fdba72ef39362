//! The nodes of the coarse graph, which lie on a tile's border and at its links.

use glam::Vec2;

use crate::math::geometry::{floor, greater, lesser};
use crate::mesh::Tile;

/// How many nodes an open border has. More give shorter paths, and cost their square in every tile.
const NODES_PER_SIDE: f32 = 3.0;

/// How many landmarks guide a long search. Sixteen costs fill one cache line.
pub const LANDMARKS: usize = 16;

/// The cost from each landmark to one node.
pub type LandmarkCosts = [f32; LANDMARKS];

/// The `side` of a node that is the end of a link.
pub const AT_LINK: u8 = 4;

#[derive(Clone, Copy, Debug)]
pub struct GraphNode {
    pub at: Vec2,
    pub poly: u32,
    pub side: u8,
    /// The stretch of the border that the node stands for, as coordinates along that side.
    pub low: f32,
    pub high: f32,
}

/// The nodes on a tile's border, ordered by side. Long edges are cut at fixed places, so that neighbours agree.
pub fn border_nodes(tile: &Tile, tile_size: f32) -> Vec<GraphNode> {
    let spacing = tile_size / NODES_PER_SIDE;
    let mut nodes = Vec::with_capacity(tile.seams.len() + 8);
    for seam in &tile.seams {
        // A cut near an end would make a node that adds nothing.
        let (first, last) = (floor(seam.low / spacing + 0.5), floor(seam.high / spacing + 0.5));
        for piece in first..last.max(first + 1) {
            let low = if piece == first { seam.low } else { greater(piece as f32 * spacing, seam.low) };
            let high = if piece + 1 >= last { seam.high } else { lesser((piece + 1) as f32 * spacing, seam.high) };
            nodes.push(GraphNode { at: seam.point(low.midpoint(high)), poly: seam.poly, side: seam.side, low, high });
        }
    }
    nodes
}
