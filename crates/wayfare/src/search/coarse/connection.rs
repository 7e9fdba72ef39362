//! Connects the start or the goal of a path to the nodes of its tile.

use glam::Vec2;

use crate::math::geometry::{next_index, position_in_prefix};
use crate::mesh::{Flood, Funnel, MeshPoint, NextPolygons, Poly, RowFinder, TileGraph, UNREACHED};

#[derive(Clone, Debug, Default)]
pub struct EndConnection {
    /// The cost between the end and each node.
    pub costs: Vec<f32>,
    /// Whether the ways are those of `flood`, which spreads from the end. Otherwise they are those of the tile's rows.
    pub is_flooded: bool,
    pub flood: Flood,
    /// The polygons of the last way, each with the view into it. The way to the next node mostly starts alike.
    walked: Vec<(usize, Funnel)>,
}

impl EndConnection {
    /// Finds the cost from an end to each node. Following the rows is quicker than a flood, but only on ground of one
    /// cost is their way the best from any point.
    pub fn measure(&mut self, graph: TileGraph, end: MeshPoint, must_flood: bool, finder: &mut RowFinder) {
        let (nodes, first) = (&graph.linked.nodes, end.poly_ref.index as usize);
        self.costs.clear();
        self.is_flooded = must_flood || !graph.is_plain || graph.linked.is_crowded();
        if self.is_flooded {
            graph.load(&mut self.flood);
            self.flood.run(first, end.at());
            self.costs.extend(nodes.iter().map(|node| graph.scale * self.flood.cost_to(node.poly as usize, node.at)));
            return;
        }
        self.walked.clear();
        self.walked.push((first, Funnel::from(end.at(), 0.0)));
        for (index, node) in nodes.iter().enumerate() {
            let ways = graph.row(index, finder).ways;
            let length = if ways.next(first) == UNREACHED { f32::INFINITY } else { self.walk(graph, ways, node.at) };
            self.costs.push(graph.scale * length);
        }
    }

    /// The length of the way to a node.
    #[inline]
    fn walk(&mut self, graph: TileGraph, ways: NextPolygons, to: Vec2) -> f32 {
        let shared = self.walked.windows(2).take_while(|pair| usize::from(ways.next(pair[0].0)) == pair[1].0).count();
        self.walked.truncate(shared + 1);
        let ((mut poly, mut funnel), polygons) = (self.walked[shared], &graph.linked.tile().polygons);
        for _ in shared..polygons.polys.len() {
            let next = usize::from(ways.next(poly));
            if next == poly {
                return funnel.cost_to(to, 1.0);
            }
            let Poly { first, count, .. } = polygons.polys[poly];
            let (corners, count) = (&polygons.corners[first as usize..], count as usize);
            let Some(k) = position_in_prefix(corners, count, |corner| corner.across == next as u32) else { break };
            (poly, funnel) = (next, funnel.through(corners[k].at, corners[next_index(k, count)].at, 1.0));
            self.walked.push((poly, funnel));
        }
        f32::INFINITY
    }
}
