//! A* over the coarse graph, guided by landmarks, for long paths under any rules.
//!
//! The two ends are first connected to the nodes of their tiles. Entering a tile by a node then lowers the costs of all
//! its other nodes from one row of its graph, and the corridor is read from the same rows.

mod connection;
mod frontier;
mod heuristic;

use wide::f32x4;

use super::input::{CorridorStep, SearchInput, SearchOutcome};
use super::tile_values::TileValues;
use crate::mesh::{MeshPoint, PolyRef, RowFinder, UNREACHED};
use connection::EndConnection;
use frontier::OpenNodes;

/// One way into a tile. The first entry of a search is its start, and has no node, parent or exit.
#[derive(Clone, Copy, Debug, Default)]
struct TileEntry {
    slot: u32,
    node: u32,
    /// The way into the tile before, and the node by which that was left.
    parent: u32,
    exit: u32,
}

#[derive(Clone, Debug, Default)]
pub struct CoarseSearch {
    entries: Vec<TileEntry>,
    frontier: OpenNodes,
    finder: RowFinder,
    start_connection: EndConnection,
    goal_connection: EndConnection,
    /// The best complete way so far: its cost and its last entry.
    best: (f32, u32),
    /// After an exhausted search, this says which polygons of the tiles that it entered can be reached.
    reached: TileValues<bool>,
    pending: Vec<PolyRef>,
    chain: Vec<TileEntry>,
}

impl CoarseSearch {
    /// Returns how many expansions it took to connect the two ends to the graph.
    pub fn start(&mut self, input: &SearchInput) -> u64 {
        let SearchInput { mesh, rules, start, goal } = *input;
        let (first, last) =
            (mesh.linked_tile(start.poly_ref.slot).graph(rules), mesh.linked_tile(goal.poly_ref.slot).graph(rules));
        let is_one_tile = start.poly_ref.slot == goal.poly_ref.slot;
        self.start_connection.measure(first, start, is_one_tile, &mut self.finder);
        self.goal_connection.measure(last, goal, false, &mut self.finder);
        let direct = is_one_tile
            .then(|| first.scale * self.start_connection.flood.cost_to(goal.poly_ref.index as usize, goal.at()));
        self.best = (direct.unwrap_or(f32::INFINITY), 0);
        self.entries.clear();
        self.entries.push(TileEntry { slot: start.poly_ref.slot, ..TileEntry::default() });
        self.frontier.clear(mesh.linked_tiles.slot_count());
        self.frontier.heuristic.aim(input, &self.goal_connection.costs);
        let (visit, legs) = (self.frontier.visit(start.poly_ref.slot, first.linked), &self.start_connection.costs);
        let block = |four: &[f32]| f32x4::from_array(std::array::from_fn(|k| *four.get(k).unwrap_or(&f32::INFINITY)));
        self.frontier.lower(visit, legs.chunks(4).map(block), 0);
        (legs.len() + self.goal_connection.costs.len()) as u64
    }

    pub fn run(&mut self, input: &SearchInput, budget: &mut u64) -> SearchOutcome {
        while *budget > 0 {
            let Some(exit) = self.frontier.pop(self.best.0) else {
                if self.best.0.is_finite() {
                    return SearchOutcome::Found;
                }
                self.mark_reached(input);
                return SearchOutcome::Exhausted;
            };
            *budget -= 1;
            let linked = input.mesh.linked_tile(exit.slot);
            if linked.end_of(exit.node).is_none_or(|end| end.departs) {
                for adjacent in linked.adjacent_nodes(exit.node) {
                    let entry = TileEntry {
                        slot: adjacent.slot,
                        node: adjacent.node,
                        parent: exit.entry,
                        exit: exit.node as u32,
                    };
                    self.enter(input, entry, exit.cost + linked.crossing_cost(exit.node, adjacent, input.rules));
                }
            }
        }
        SearchOutcome::Unfinished
    }

    #[inline]
    fn enter(&mut self, input: &SearchInput, entry: TileEntry, cost: f32) {
        let (linked, node, number) =
            (input.mesh.linked_tile(entry.slot), entry.node as usize, self.entries.len() as u32);
        let visit = self.frontier.visit(entry.slot, linked);
        // An earlier entry that gets to this node as cheaply gets to all the rest as cheaply too.
        if cost >= self.frontier.cost(visit, node) {
            return;
        }
        if linked.adjacent_nodes(node).len() == 1 {
            // There is no use in turning straight back.
            self.frontier.close(visit, node);
        }
        debug_assert!(number < 1 << 24, "the frontier keeps the numbers of entries in an `f32`");
        self.entries.push(entry);
        if entry.slot == input.goal.poly_ref.slot && cost + self.goal_connection.costs[node] < self.best.0 {
            self.best = (cost + self.goal_connection.costs[node], number);
        }
        let graph = linked.graph(input.rules);
        let costs = graph.row(node, &mut self.finder).blocks().map(|legs| legs * graph.scale + cost);
        self.frontier.lower(visit, costs, number);
    }

    /// A bit for each area of the tiles that the search has entered.
    pub fn areas_met(&self) -> u32 {
        self.frontier.areas
    }

    pub fn cost(&self) -> f32 {
        self.best.0
    }

    /// Spreads within each tile from where the search entered it.
    fn mark_reached(&mut self, input: &SearchInput) {
        self.reached.clear(input.mesh.linked_tiles.slot_count());
        self.pending.push(input.start.poly_ref);
        self.pending.extend(self.entries[1..].iter().map(|entry| polygon_of(input, entry.slot, entry.node)));
        while let Some(poly_ref) = self.pending.pop() {
            let linked = input.mesh.linked_tile(poly_ref.slot);
            let (polygon, first) = (
                linked.polygon(poly_ref.index),
                self.reached.first(poly_ref.slot, linked.adjacency.polygons.len(), false),
            );
            let is_reached = &mut self.reached.values[first + poly_ref.index as usize];
            if input.rules.rate_of(polygon).is_finite() && !std::mem::replace(is_reached, true) {
                self.pending
                    .extend(linked.edges(polygon).iter().map(|edge| edge.to).filter(|to| to.slot == poly_ref.slot));
            }
        }
    }

    /// Returns whether a polygon can be reached. The search must be exhausted.
    pub fn has_reached(&self, poly_ref: PolyRef) -> bool {
        self.reached.of(poly_ref.slot).is_some_and(|polygons| polygons[poly_ref.index as usize])
    }

    /// Fills `chain` with the entries of the way found, but for the start.
    fn trace_back(&mut self) {
        let numbers = std::iter::successors(Some(self.best.1), |&number| Some(self.entries[number as usize].parent));
        self.chain.clear();
        self.chain.extend(numbers.take_while(|&number| number != 0).map(|number| self.entries[number as usize]));
        self.chain.reverse();
    }

    /// Visits the places at which the way found enters each tile.
    pub fn portals(&mut self, input: &SearchInput, mut visit: impl FnMut(MeshPoint)) {
        self.trace_back();
        for entry in &self.chain {
            let (poly_ref, at) = (
                polygon_of(input, entry.slot, entry.node),
                input.mesh.linked_tile(entry.slot).nodes[entry.node as usize].at,
            );
            visit(MeshPoint { poly_ref, position: input.mesh.on_ground(poly_ref, at) });
        }
    }

    pub fn corridor(&mut self, input: &SearchInput, steps: &mut Vec<CorridorStep>) {
        self.trace_back();
        let Self { chain, finder, start_connection, goal_connection, .. } = self;
        let graph = |slot: u32| input.mesh.linked_tile(slot).graph(input.rules);
        match chain.first() {
            Some(next) if !start_connection.is_flooded => {
                let ways = graph(input.start.poly_ref.slot).row(next.exit as usize, finder).ways;
                follow(input, input.start.poly_ref, |polygon| ways.next(polygon), steps);
            }
            next => {
                let last =
                    next.map_or(input.goal.poly_ref, |next| polygon_of(input, input.start.poly_ref.slot, next.exit));
                follow_back(input, last, |polygon| start_connection.flood.parents[polygon], steps);
            }
        }
        let mut before = input.start.poly_ref.slot;
        for (k, entry) in chain.iter().enumerate() {
            let (first, next) = (steps.len(), chain.get(k + 1));
            if next.is_none() && goal_connection.is_flooded {
                follow(
                    input,
                    polygon_of(input, entry.slot, entry.node),
                    |polygon| goal_connection.flood.parents[polygon],
                    steps,
                );
            } else {
                let ways = graph(entry.slot).row(entry.node as usize, finder).ways;
                let last = next.map_or(input.goal.poly_ref, |next| polygon_of(input, entry.slot, next.exit));
                follow_back(input, last, |polygon| ways.next(polygon), steps);
            }
            steps[first].link = input.mesh.linked_tile(before).end_of(entry.exit as usize).map(|_| entry.exit);
            before = entry.slot;
        }
    }
}

#[inline]
fn polygon_of(input: &SearchInput, slot: u32, node: u32) -> PolyRef {
    PolyRef { slot, index: input.mesh.linked_tile(slot).nodes[node as usize].poly }
}

/// Appends `from`, and the polygons after it on the way that a table of next polygons leads.
#[inline]
fn follow(input: &SearchInput, from: PolyRef, next: impl Fn(usize) -> u16, steps: &mut Vec<CorridorStep>) {
    let mut poly_ref = from;
    // The rows of a damaged file may go in a circle, and cannot be checked for that on loading.
    for _ in 0..input.mesh.linked_tile(from.slot).adjacency.polygons.len() {
        steps.push(CorridorStep::on_foot(poly_ref));
        let index = next(poly_ref.index as usize);
        if u32::from(index) == poly_ref.index || index == UNREACHED {
            break;
        }
        poly_ref.index = index.into();
    }
}

/// As [`follow`], in the opposite order.
#[inline]
fn follow_back(input: &SearchInput, to: PolyRef, next: impl Fn(usize) -> u16, steps: &mut Vec<CorridorStep>) {
    let first = steps.len();
    follow(input, to, next, steps);
    steps[first..].reverse();
}
