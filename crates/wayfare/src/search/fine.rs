//! A* from polygon to polygon, for short paths and for filters that have no coarse graph.
//!
//! Each portal is priced where the taut line to the goal would cross it, so the estimate stays close to the truth.

use glam::Vec2;

use super::marks::Marks;
use super::refraction::{crossing, refracted};
use super::task::{Estimate, Outcome, Step, Task};
use super::toll::{Toll, charge, charge_link};
use crate::geometry::{after, greater, lesser};
use crate::mesh::{FaceKey, Sight};
use crate::queue::Queue;

/// The estimate is raised by this factor. It spares most of the search on long paths, and costs far less length
/// than it allows.
const HASTE: f32 = 1.02;

const NONE: u32 = u32::MAX;

/// One way into a face.
#[derive(Clone, Copy, Debug)]
struct Label {
    sight: Sight,
    /// Where it enters, and at what cost.
    entry: Vec2,
    cost: f32,
    step: Step,
    parent: u32,
    /// Its place in `portals`, or `NONE` at the start and at the goal.
    portal: u32,
}

#[derive(Clone, Debug, Default)]
pub struct Fine {
    pub tolls: Vec<Toll>,
    labels: Vec<Label>,
    /// For each edge, then each node: the best priority of a label that leaves by it; negative once expanded.
    portals: Marks<f32>,
    /// For each face: the first label to be expanded in it.
    faces: Marks<u32>,
    queue: Queue,
    estimate: Estimate,
    /// The best complete way so far: its cost, and its last label.
    best: (f32, u32),
}

impl Fine {
    pub fn start(&mut self, task: &Task) {
        self.labels.clear();
        self.portals.clear(task.mesh.sectors.slot_count());
        self.faces.clear(task.mesh.sectors.slot_count());
        self.queue.clear();
        self.estimate.aim(task);
        self.best = (f32::INFINITY, NONE);
        let (entry, step) = (task.start.at(), Step::on_foot(task.start.key));
        self.labels.push(Label { sight: Sight::from(entry, 0.0), entry, cost: 0.0, step, parent: NONE, portal: NONE });
        self.queue.push(0.0, 0);
    }

    pub fn run(&mut self, task: &Task, budget: &mut u64) -> Outcome {
        while *budget > 0 {
            let Some((priority, index)) = self.queue.pop().filter(|&(priority, _)| priority < self.best.0) else {
                return if self.best.1 == NONE { Outcome::Exhausted } else { Outcome::Found };
            };
            let is_current = match self.portals.values.get_mut(self.labels[index as usize].portal as usize) {
                Some(best) => std::mem::replace(best, -1.0) == priority,
                None => true,
            };
            if is_current {
                *budget -= 1;
                self.expand(task, index);
            }
        }
        Outcome::Unfinished
    }

    /// Whether an expanded label of the face gets to this point as cheaply.
    #[inline]
    fn is_beaten(&self, first: u32, entry: Vec2, cost: f32, rate: f32) -> bool {
        self.labels.get(first as usize).is_some_and(|other| other.sight.cost_to(entry, rate) <= cost + 1e-3)
    }

    fn expand(&mut self, task: &Task, index: u32) {
        let Label { sight, step: Step { key, link }, parent, entry, cost, .. } = self.labels[index as usize];
        let sector = task.mesh.sector(key.slot);
        let face = sector.face(key.index);
        let (rate, edges, goal) = (task.rules.rate_of(face), sector.edges(face), task.goal.at());
        let first = self.faces.first(key.slot, sector.tile().len(), NONE) + key.index as usize;
        match self.faces.values[first] {
            NONE => self.faces.values[first] = index,
            other if self.tolls.is_empty() && self.is_beaten(other, entry, cost, rate) => return,
            _ => {}
        }
        let toll = |tolls: &[Toll], to: Vec2| match tolls {
            [] => 0.0,
            _ => charge(tolls, [entry, to], sector.tile().polygons.polys[key.index as usize].heights),
        };
        if key == task.goal.key && sight.cost_to(goal, rate) + toll(&self.tolls, goal) < self.best.0 {
            self.best = (sight.cost_to(goal, rate) + toll(&self.tolls, goal), index);
        }
        let came_from =
            self.labels.get(parent as usize).filter(|_| link.is_none()).map_or(FaceKey::NONE, |label| label.step.key);
        let portals = self.portals.first(key.slot, sector.joins.edges.len() + sector.nodes.len(), f32::INFINITY);
        for (k, edge) in edges.iter().enumerate() {
            let portal = portals + face.first as usize + k;
            if edge.to.is_none() || edge.to == came_from || self.portals.values[portal] < 0.0 {
                continue;
            }
            let beyond =
                if edge.to.slot == key.slot { sector } else { task.mesh.sector(edge.to.slot) }.face(edge.to.index);
            let next_rate = task.rules.rate_of(beyond);
            if next_rate.is_infinite() || (beyond.is_dead_end && edge.to != task.goal.key) {
                continue;
            }
            let (right, left) = (edge.at, edges[after(k, edges.len())].at);
            let mut next = sight.through(right, left, rate);
            let entry = if next_rate == rate {
                crossing(next.root, goal, right, left)
            } else {
                // Dear ground may be a thin strip, unless the goal is on such ground too.
                let ahead = lesser(next_rate, greater(rate, task.mesh.rate(task.goal.key, task.rules)));
                refracted(next.root, goal, right, left, [rate, ahead])
            };
            next.spent += toll(&self.tolls, entry);
            let cost = next.cost_to(entry, rate);
            if next_rate != rate {
                next = Sight::from(entry, cost);
            }
            self.offer(Label {
                sight: next,
                entry,
                cost,
                step: Step::on_foot(edge.to),
                parent: index,
                portal: portal as u32,
            });
        }
        if face.has_links {
            for way in task.departures(sector, key.index) {
                let wait = sector.end_of(way.node as usize).map_or(0.0, |end| charge_link(&self.tolls, end.link));
                let (entry, cost) =
                    (way.to.at(), sight.cost_to(way.from, rate) + toll(&self.tolls, way.from) + way.cost + wait);
                let (step, portal) = (
                    Step { key: way.to.key, link: Some(way.node) },
                    (portals + sector.joins.edges.len()) as u32 + way.node,
                );
                self.offer(Label { sight: Sight::from(entry, cost), entry, cost, step, parent: index, portal });
            }
        }
    }

    #[inline(always)]
    fn offer(&mut self, label: Label) {
        let priority = label.cost + HASTE * self.estimate.from(label.entry);
        if priority < self.portals.values[label.portal as usize] {
            self.portals.values[label.portal as usize] = priority;
            self.queue.push(priority, self.labels.len() as u32);
            self.labels.push(label);
        }
    }

    pub fn cost(&self) -> f32 {
        self.best.0
    }

    /// After an exhausted search: whether a face can be reached.
    pub fn has_reached(&self, task: &Task, key: FaceKey) -> bool {
        let was_expanded = |key: FaceKey| {
            !key.is_none() && self.faces.of(key.slot).is_some_and(|faces| faces[key.index as usize] != NONE)
        };
        let (face, edges) = task.mesh.face(key);
        was_expanded(key)
            || (face.is_dead_end
                && task.rules.rate_of(face).is_finite()
                && edges.iter().any(|edge| was_expanded(edge.to)))
    }

    pub fn corridor(&self, steps: &mut Vec<Step>) {
        let labels = std::iter::successors(self.labels.get(self.best.1 as usize), |label| {
            self.labels.get(label.parent as usize)
        });
        steps.extend(labels.map(|label| label.step));
        steps.reverse();
    }
}
