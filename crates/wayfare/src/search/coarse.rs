//! A* over the coarse graph, guided by landmarks, for long paths.

use wide::f32x8;

use super::legs::Legs;
use super::marks::Marks;
use super::task::{Estimate, Outcome, Step, Task};
use crate::geometry::{greater, lesser};
use crate::mesh::{Bearings, FaceKey, Flood, LANDMARKS, Place, Sector, UNKNOWN, UNREACHED};
use crate::queue::Queue;

/// The estimate is raised by this factor, so that the search does not try every one of many nearly equal ways.
const HASTE: f32 = 1.01;

const NONE: u32 = u32::MAX;

/// The search's notes on one node.
#[derive(Clone, Copy, Debug, Default)]
struct Note {
    /// The least cost of getting here from within the tile, to leave it; negative once it has been left.
    leaving: f32,
    /// The least cost of entering the tile here.
    entering: f32,
}

/// One way into a tile.
#[derive(Clone, Copy, Debug)]
struct Entry {
    slot: u32,
    node: u32,
    /// The way into the tile before, or `NONE` if the search started there; and the node by which that was left.
    parent: u32,
    exit: u32,
}

/// One way out of a tile. Most are never taken, so what lies beyond is not read until one is.
#[derive(Clone, Copy, Debug)]
struct Exit {
    slot: u32,
    node: u32,
    cost: f32,
    /// The way into its tile.
    parent: u32,
}

#[derive(Clone, Debug, Default)]
pub struct Coarse {
    layer: usize,
    entries: Vec<Entry>,
    exits: Vec<Exit>,
    notes: Marks<Note>,
    queue: Queue,
    estimate: Estimate,
    /// The ways within the first tile; only needed, and only found, if that is the last too or the search fails.
    from_start: Flood,
    /// The cost between each end and each node of its tile.
    last_legs: Vec<f32>,
    first_legs: Vec<f32>,
    legs: Legs,
    goal_bearings: Bearings,
    /// The best complete way so far: its cost and its last entry.
    best: (f32, u32),
    chain: Vec<Entry>,
}

const BLANK: Note = Note { leaving: f32::INFINITY, entering: f32::INFINITY };

impl Coarse {
    /// Returns how many expansions it took to connect the two ends to the graph.
    pub fn start(&mut self, task: &Task, layer: usize) -> u64 {
        self.layer = layer;
        self.entries.clear();
        self.exits.clear();
        self.notes.clear(task.mesh.sectors.slot_count());
        self.queue.clear();
        self.estimate.aim(task);
        let (first, last) = (task.mesh.sector(task.start.key.slot), task.mesh.sector(task.goal.key.slot));
        let mut work = self.legs.measure(task, task.goal, layer, &mut self.last_legs);
        self.goal_bearings = [UNKNOWN; LANDMARKS];
        for (bearings, leg) in last.layers[layer].bearings.iter().zip(&self.last_legs) {
            self.goal_bearings.iter_mut().zip(bearings).for_each(|(goal, node)| *goal = lesser(*goal, node + leg));
        }
        let mut first_legs = std::mem::take(&mut self.first_legs);
        work += self.legs.measure(task, task.start, layer, &mut first_legs);
        self.best = (f32::INFINITY, NONE);
        if task.start.key.slot == task.goal.key.slot {
            work += self.flood_first_tile(task);
            self.best.0 = self.from_start.cost_to(task.goal.key.index as usize, task.goal.at());
        }
        self.offer(task.start.key.slot, first, &first_legs, 0.0, NONE);
        self.first_legs = first_legs;
        work
    }

    fn flood_first_tile(&mut self, task: &Task) -> u64 {
        let sector = task.mesh.sector(task.start.key.slot);
        sector.load_flood(task.rules, &mut self.from_start);
        self.from_start.run(task.start.key.index as usize, task.start.at()).into()
    }

    pub fn run(&mut self, task: &Task, budget: &mut u64) -> Outcome {
        while *budget > 0 {
            let Some((_, index)) = self.queue.pop().filter(|&(priority, _)| priority < self.best.0) else {
                if self.best.0.is_finite() {
                    return Outcome::Found;
                }
                self.flood_first_tile(task);
                return Outcome::Exhausted;
            };
            let exit = self.exits[index as usize];
            let (sector, node) = (task.mesh.sector(exit.slot), exit.node as usize);
            let note = self.notes.first(exit.slot, sector.nodes.len(), BLANK) + node;
            if self.notes.values[note].leaving != exit.cost {
                continue;
            }
            self.notes.values[note].leaving = -1.0;
            *budget -= 1;
            if sector.end_of(node).is_none_or(|end| end.departs) {
                for mate in sector.mates(node) {
                    let entry = Entry { slot: mate.slot, node: mate.node, parent: exit.parent, exit: exit.node };
                    self.enter(task, entry, exit.cost + sector.crossing_cost(node, mate, task.rules));
                }
            }
        }
        Outcome::Unfinished
    }

    #[inline]
    fn enter(&mut self, task: &Task, entry: Entry, cost: f32) {
        let (sector, node, index) = (task.mesh.sector(entry.slot), entry.node as usize, self.entries.len() as u32);
        let count = sector.nodes.len();
        let first = self.notes.first(entry.slot, count, BLANK);
        let note = &mut self.notes.values[first + node];
        if cost >= note.entering {
            return;
        }
        note.entering = cost;
        if sector.mates(node).len() == 1 {
            // There is no use in turning straight back.
            note.leaving = lesser(note.leaving, cost);
        }
        self.entries.push(entry);
        if entry.slot == task.goal.key.slot && cost + self.last_legs[node] < self.best.0 {
            self.best = (cost + self.last_legs[node], index);
        }
        self.offer(entry.slot, sector, &sector.layers[self.layer].graph.costs[node * count..][..count], cost, index);
    }

    /// Queues the ways out of a tile, given the cost of getting to each of its nodes from where it was entered.
    #[inline]
    fn offer(&mut self, slot: u32, sector: &Sector, legs: &[f32], spent: f32, parent: u32) {
        let first = self.notes.first(slot, legs.len(), BLANK);
        for (start, legs) in (0..).step_by(64).zip(legs.chunks(64)) {
            // No predictor can learn which are better, so that is found without a branch.
            let notes = legs.iter().zip(&self.notes.values[first + start..]).rev();
            let mut better = notes.fold(0u64, |bits, (leg, note)| bits << 1 | u64::from(spent + leg < note.leaving));
            while better != 0 {
                let k = better.trailing_zeros() as usize;
                let (node, cost) = (start + k, spent + legs[k]);
                better &= better - 1;
                self.notes.values[first + node].leaving = cost;
                self.queue.push(cost + HASTE * self.to_go(sector, node), self.exits.len() as u32);
                self.exits.push(Exit { slot, node: node as u32, cost, parent });
            }
        }
    }

    #[inline]
    fn to_go(&self, sector: &Sector, node: usize) -> f32 {
        let (ours, _) = sector.layers[self.layer].bearings[node].as_chunks::<8>();
        let gaps = ours
            .iter()
            .zip(self.goal_bearings.as_chunks::<8>().0)
            .map(|(a, b)| (f32x8::from_array(*a) - f32x8::from_array(*b)).abs());
        let widest = gaps.fold(f32x8::ZERO, f32x8::fast_max).to_array().into_iter().fold(0.0, greater);
        // A landmark that reaches only one of the two says nothing of how far apart they are.
        greater(self.estimate.from(sector.nodes[node].at), if widest < UNKNOWN / 2.0 { widest } else { 0.0 })
    }

    pub fn cost(&self) -> f32 {
        self.best.0
    }

    /// After an exhausted search: whether a face can be reached.
    pub fn has_reached(&self, task: &Task, key: FaceKey) -> bool {
        let (sector, index) = (task.mesh.sector(key.slot), key.index as usize);
        let ways = sector.layers[self.layer].graph.ways.chunks(sector.tile().len());
        (key.slot == task.start.key.slot && self.from_start.parents[index] != UNREACHED)
            || self.notes.of(key.slot).is_some_and(|notes| {
                ways.zip(notes).any(|(ways, note)| note.entering.is_finite() && ways[index] != UNREACHED)
            })
    }

    fn trace_back(&mut self) {
        let entries = std::iter::successors(self.entries.get(self.best.1 as usize), |entry| {
            self.entries.get(entry.parent as usize)
        });
        self.chain.clear();
        self.chain.extend(entries);
        self.chain.reverse();
    }

    /// Visits the places at which the way found enters each tile.
    pub fn portals(&mut self, task: &Task, mut visit: impl FnMut(Place)) {
        self.trace_back();
        for entry in &self.chain {
            let node = task.mesh.sector(entry.slot).nodes[entry.node as usize];
            let key = FaceKey { slot: entry.slot, index: node.poly };
            visit(Place { key, position: task.mesh.on_ground(key, node.at) });
        }
    }

    pub fn corridor(&mut self, task: &Task, steps: &mut Vec<Step>) {
        self.trace_back();
        let mut key = task.start.key;
        steps.push(Step::on_foot(key));
        for entry in &self.chain {
            let (sector, exit) = (task.mesh.sector(key.slot), entry.exit as usize);
            follow(sector.ways_to(self.layer, exit), key, steps);
            key = FaceKey { slot: entry.slot, index: task.mesh.sector(entry.slot).nodes[entry.node as usize].poly };
            steps.push(Step { key, link: sector.end_of(exit).map(|_| entry.exit) });
        }
        // The last stretch is known from the goal backwards.
        let (sector, last) = (task.mesh.sector(key.slot), steps.len());
        steps.push(Step::on_foot(task.goal.key));
        follow(
            self.chain.last().map_or(&self.from_start.parents, |entry| sector.ways_to(self.layer, entry.node as usize)),
            task.goal.key,
            steps,
        );
        steps.pop();
        steps[last..].reverse();
    }
}

/// Appends the faces after `from` on the way that a table of next polygons leads.
fn follow(ways: &[u16], from: FaceKey, steps: &mut Vec<Step>) {
    let mut index = from.index as u16;
    for _ in 1..ways.len() {
        let next = ways[usize::from(index)];
        if next == index || next == UNREACHED {
            break;
        }
        index = next;
        steps.push(Step::on_foot(FaceKey { index: index.into(), ..from }));
    }
}
