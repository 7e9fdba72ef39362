//! The open nodes of a coarse search.
//!
//! Entering a tile lowers the cost of many of its nodes, and few of those are ever left. So the queue holds tiles, each
//! under its best node, and a tile's nodes are lowered and compared four at a time.

use wide::f32x4;

use super::heuristic::LandmarkHeuristic;
use crate::math::geometry::lesser;
use crate::math::queue::PriorityQueue;
use crate::mesh::LinkedTile;
use crate::search::tile_values::TileValues;

/// The estimate is raised by this factor, so that the search does not try every one of many nearly equal ways.
const HEURISTIC_WEIGHT: f32 = 1.01;

const INFINITE: f32x4 = f32x4::from_array([f32::INFINITY; 4]);

/// The search's notes on four nodes.
#[derive(Clone, Copy, Debug)]
struct NodeBlock {
    /// The least cost of getting there so far.
    cost: f32x4,
    /// The estimate from there; infinite once the node is closed.
    to_go: f32x4,
    /// The number of the entry that gave the cost. An `f32` holds it exactly, and is selected along with the cost.
    entry: f32x4,
}

/// A tile that the search has entered.
#[derive(Clone, Copy, Debug)]
struct TileVisit {
    slot: u32,
    /// Its stretch of the blocks.
    first: u32,
    end: u32,
    /// The priority under which it was last queued.
    priority: f32,
}

/// A node by which the search leaves a tile.
#[derive(Clone, Copy, Debug)]
pub struct TileExit {
    pub slot: u32,
    pub node: usize,
    pub cost: f32,
    pub entry: u32,
}

#[derive(Clone, Debug, Default)]
pub struct OpenNodes {
    pub heuristic: LandmarkHeuristic,
    /// A bit for each area of the tiles that have been visited.
    pub areas: u32,
    /// By slot: its place in `visits`.
    places: TileValues<()>,
    visits: Vec<TileVisit>,
    blocks: Vec<NodeBlock>,
    queue: PriorityQueue,
}

impl OpenNodes {
    pub fn clear(&mut self, slots: usize) {
        self.places.clear(slots);
        self.areas = 0;
        self.visits.clear();
        self.blocks.clear();
        self.queue.clear();
    }

    /// The number by which a tile is known in this search.
    #[inline(always)]
    pub fn visit(&mut self, slot: u32, linked: &LinkedTile) -> usize {
        let visit = self.places.first(slot, 1, ());
        if visit == self.visits.len() {
            self.add_tile(slot, linked);
        }
        visit
    }

    #[inline(never)]
    fn add_tile(&mut self, slot: u32, linked: &LinkedTile) {
        let first = self.blocks.len() as u32;
        self.heuristic.visit(linked, |estimate| {
            self.blocks.push(NodeBlock { cost: INFINITE, to_go: estimate * HEURISTIC_WEIGHT, entry: f32x4::ZERO })
        });
        self.areas |= linked.areas;
        self.visits.push(TileVisit { slot, first, end: self.blocks.len() as u32, priority: f32::INFINITY });
    }

    #[inline]
    pub fn cost(&self, visit: usize, node: usize) -> f32 {
        self.blocks[self.visits[visit].first as usize + node / 4].cost.as_array()[node % 4]
    }

    /// Keeps the search from leaving by a node.
    #[inline]
    pub fn close(&mut self, visit: usize, node: usize) {
        let to_go = &mut self.blocks[self.visits[visit].first as usize + node / 4].to_go;
        let lanes = f32x4::from_array([0.0, 1.0, 2.0, 3.0]);
        *to_go = lanes.simd_eq(f32x4::splat((node % 4) as f32)).select(INFINITE, *to_go);
    }

    /// Lowers the costs of a tile's nodes to those by way of an entry.
    #[inline]
    pub fn lower(&mut self, visit: usize, costs: impl Iterator<Item = f32x4>, entry: u32) {
        let (TileVisit { first, end, .. }, entry, mut least) =
            (self.visits[visit], f32x4::splat(entry as f32), INFINITE);
        for (block, cost) in self.blocks[first as usize..end as usize].iter_mut().zip(costs) {
            block.entry = cost.simd_lt(block.cost).select(entry, block.entry);
            block.cost = block.cost.fast_min(cost);
            least = least.fast_min(block.cost + block.to_go);
        }
        self.requeue(visit, least);
    }

    #[inline(always)]
    fn requeue(&mut self, visit: usize, priorities: f32x4) {
        let [a, b, c, d] = priorities.to_array();
        let priority = lesser(lesser(a, b), lesser(c, d));
        if std::mem::replace(&mut self.visits[visit].priority, priority) != priority && priority < f32::INFINITY {
            self.queue.push(priority, visit as u32);
        }
    }

    /// Closes and returns the best open node, if its priority is under `limit`.
    #[inline]
    pub fn pop(&mut self, limit: f32) -> Option<TileExit> {
        loop {
            let (priority, visit) = self.queue.pop().filter(|&(priority, _)| priority < limit)?;
            let TileVisit { slot, first, end, priority: current } = self.visits[visit as usize];
            if priority != current {
                continue;
            }
            let blocks = &self.blocks[first as usize..end as usize];
            let matches = |block: &NodeBlock| (block.cost + block.to_go).simd_eq(f32x4::splat(priority)).to_bitmask();
            let (index, lanes) = blocks.iter().map(matches).enumerate().find(|&(_, lanes)| lanes != 0)?;
            let lane = lanes.trailing_zeros() as usize % 4;
            let (cost, entry) = (blocks[index].cost.as_array()[lane], blocks[index].entry.as_array()[lane] as u32);
            self.close(visit as usize, 4 * index + lane);
            let rest = self.blocks[first as usize..end as usize].iter().map(|block| block.cost + block.to_go);
            let least = rest.fold(INFINITE, f32x4::fast_min);
            self.visits[visit as usize].priority = f32::INFINITY;
            self.requeue(visit as usize, least);
            return Some(TileExit { slot, node: 4 * index + lane, cost, entry });
        }
    }
}
