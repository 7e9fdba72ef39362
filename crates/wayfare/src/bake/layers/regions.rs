//! Finds the regions, which are the connected components of the linked nodes.

use super::bounds::{ColumnBounds, column_of};
use crate::bake::heightfield::GroundNode;
use crate::bake::metrics::BakeMetrics;
use crate::math::buckets::BucketLists;
use crate::math::sets::DisjointSets;

/// A region with fewer nodes has no use even for an agent of half the radius.
const LEAST_NODES: usize = 3;

/// The sets of nodes that are linked to each other.
#[derive(Default)]
pub struct GroundRegions {
    /// The region of each node.
    pub of_node: Vec<u32>,
    /// Each region's nodes, in order.
    members: BucketLists<u32>,
    /// Whether each region is large enough and reaches into the tile itself.
    pub is_wanted: Vec<bool>,
}

impl GroundRegions {
    pub fn fill(&mut self, nodes: &[GroundNode], metrics: &BakeMetrics) {
        let mut sets = DisjointSets::new(nodes.len());
        for (node, index) in nodes.iter().zip(0..) {
            let (west, north) = (node.links[2].node(), node.links[3].node());
            west.into_iter().for_each(|west| sets.attach(index, west as u32));
            // If all four sides of the cell are linked, the two neighbours are in one set already.
            let is_joined = |north: usize| {
                let corner = nodes[north].links[2];
                corner.node().is_some() && west.is_some_and(|west| nodes[west].links[3] == corner)
            };
            north.filter(|&north| !is_joined(north)).into_iter().for_each(|north| sets.union(index, north as u32));
        }
        let count;
        (self.of_node, count) = sets.labels();
        self.members.fill_with_positions(count, &self.of_node);
        let tile = ColumnBounds::of_tile(metrics);
        let is_wanted = |members: &[u32]| {
            members.len() >= LEAST_NODES && members.iter().any(|&node| tile.contains(column_of(&nodes[node as usize])))
        };
        self.is_wanted.clear();
        self.is_wanted.extend((0..count).map(|region| is_wanted(self.members.get(region))));
    }

    pub fn members(&self, region: usize) -> &[u32] {
        self.members.get(region)
    }
}
