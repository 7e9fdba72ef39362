//! A* from polygon to polygon, for short paths over ground of one cost, and for those that pay penalties.
//!
//! Each portal is priced at the point where the shortest line to the goal would cross it, so the search's costs stay
//! close to those of the final path.

use glam::Vec2;

use super::goal_surcharge::GoalSurcharge;
use super::input::{CorridorStep, Heuristic, SearchInput, SearchOutcome};
use super::penalty::{Penalty, charge, charge_link};
use super::refraction::{crossing, refracted};
use super::tile_values::TileValues;
use crate::math::geometry::{greater, lesser, next_index};
use crate::math::queue::PriorityQueue;
use crate::mesh::{Funnel, PolyRef};

/// The estimate is raised by this factor. It spares most of the search on long paths, and costs far less length
/// than it allows.
const HEURISTIC_WEIGHT: f32 = 1.02;

const NONE: u32 = u32::MAX;

/// One way into a polygon.
#[derive(Clone, Copy, Debug)]
struct Label {
    funnel: Funnel,
    /// Where it enters, and at what cost.
    entry: Vec2,
    cost: f32,
    step: CorridorStep,
    parent: u32,
    /// Its place in `portals`, or `NONE` for the start.
    portal: u32,
}

impl Label {
    /// Makes a label that spreads from a point in all directions.
    fn at(entry: Vec2, cost: f32, step: CorridorStep) -> Self {
        Self { funnel: Funnel::from(entry, cost), entry, cost, step, parent: NONE, portal: NONE }
    }
}

#[derive(Clone, Debug, Default)]
pub struct PolygonSearch {
    pub penalties: Vec<Penalty>,
    labels: Vec<Label>,
    /// For each edge, then each node: the best priority of a label that leaves by it; negative once expanded.
    portals: TileValues<f32>,
    /// For each polygon: the first label to be expanded in it.
    polygons: TileValues<u32>,
    queue: PriorityQueue,
    estimate: Heuristic,
    surcharge: GoalSurcharge,
    /// Whether a search without penalties has come to ground of another cost, which ends it.
    pub has_met_other_cost: bool,
    /// The best complete way so far: its cost, and its last label.
    best: (f32, u32),
}

impl PolygonSearch {
    pub fn start(&mut self, input: &SearchInput) {
        self.labels.clear();
        self.portals.clear(input.mesh.linked_tiles.slot_count());
        self.polygons.clear(input.mesh.linked_tiles.slot_count());
        self.queue.clear();
        self.estimate.aim(input);
        if !self.penalties.is_empty() {
            self.surcharge.measure(input);
        }
        (self.best, self.has_met_other_cost) = ((f32::INFINITY, NONE), false);
        self.labels.push(Label::at(input.start.at(), 0.0, CorridorStep::on_foot(input.start.poly_ref)));
        self.queue.push(0.0, 0);
    }

    pub fn run(&mut self, input: &SearchInput, budget: &mut u64) -> SearchOutcome {
        if self.penalties.is_empty() { self.search::<true>(input, budget) } else { self.search::<false>(input, budget) }
    }

    /// `EVEN` promises that there are no penalties, so the search keeps to ground of one cost. That is the usual case,
    /// and it is compiled apart.
    #[inline(never)]
    fn search<const EVEN: bool>(&mut self, input: &SearchInput, budget: &mut u64) -> SearchOutcome {
        while *budget > 0 && !self.has_met_other_cost {
            let Some((priority, index)) = self.queue.pop().filter(|&(priority, _)| priority < self.best.0) else {
                return if self.best.1 == NONE { SearchOutcome::Exhausted } else { SearchOutcome::Found };
            };
            let is_current = match self.portals.values.get_mut(self.labels[index as usize].portal as usize) {
                Some(best) => *best == priority && std::mem::replace(best, -1.0) == priority,
                None => true,
            };
            if is_current {
                *budget -= 1;
                self.expand::<EVEN>(input, index);
            }
        }
        SearchOutcome::Unfinished
    }

    /// Files a label under its polygon. Returns false if the polygon's first label gets to where it enters as cheaply,
    /// which penalties on the way there would make it impossible to tell.
    #[inline(always)]
    fn admit<const EVEN: bool>(&mut self, polygon: usize, index: u32, rate: f32) -> bool {
        let (Label { entry, cost, .. }, first) = (self.labels[index as usize], self.polygons.values[polygon]);
        self.polygons.values[polygon] = if first == NONE { index } else { first };
        !EVEN || first == NONE || self.labels[first as usize].funnel.cost_to(entry, rate) > cost + 1e-3
    }

    #[inline(always)]
    fn expand<const EVEN: bool>(&mut self, input: &SearchInput, index: u32) {
        let Label { funnel, step: CorridorStep { poly_ref, link }, parent, .. } = self.labels[index as usize];
        let linked = input.mesh.linked_tile(poly_ref.slot);
        let polygon = linked.polygon(poly_ref.index);
        let (rate, edges, goal) = (input.rules.rate_of(polygon), linked.edges(polygon), input.goal.at());
        let first = self.polygons.first(poly_ref.slot, linked.adjacency.polygons.len(), NONE);
        if !self.admit::<EVEN>(first + poly_ref.index as usize, index, rate) {
            return;
        }
        if poly_ref == input.goal.poly_ref {
            let cost = funnel.cost_to(goal, rate) + self.penalty(input, index, goal);
            self.best = if cost < self.best.0 { (cost, index) } else { self.best };
        }
        let came_from = self
            .labels
            .get(parent as usize)
            .filter(|_| link.is_none())
            .map_or(PolyRef::NONE, |label| label.step.poly_ref);
        let portals =
            self.portals.first(poly_ref.slot, linked.adjacency.edges.len() + linked.nodes.len(), f32::INFINITY);
        for (k, edge) in edges.iter().enumerate() {
            let portal = portals + polygon.first as usize + k;
            if edge.to.is_none() || edge.to == came_from || self.portals.values[portal] < 0.0 {
                continue;
            }
            let beyond = if edge.to.slot == poly_ref.slot { linked } else { input.mesh.linked_tile(edge.to.slot) }
                .polygon(edge.to.index);
            let next_rate = input.rules.rate_of(beyond);
            // A dead end is worth entering only for the goal, or for cheaper ground.
            if next_rate.is_infinite() || (beyond.is_dead_end && edge.to != input.goal.poly_ref && next_rate >= rate) {
                continue;
            }
            let (right, left) = (edge.at, edges[next_index(k, edges.len())].at);
            let (portal, step) = (portal as u32, CorridorStep::on_foot(edge.to));
            let mut funnel = funnel.through(right, left, rate);
            if next_rate == rate {
                let entry = crossing(funnel.root, goal, right, left);
                funnel.root_cost += if EVEN { 0.0 } else { self.penalty(input, index, entry) };
                self.offer::<EVEN>(Label {
                    funnel,
                    entry,
                    cost: funnel.cost_to(entry, rate),
                    step,
                    parent: index,
                    portal,
                });
            } else if EVEN {
                self.has_met_other_cost = true;
            } else {
                let label = Label { funnel, entry: right, cost: 0.0, step, parent: index, portal };
                self.refract(input, label, [right, left], [rate, next_rate]);
            }
        }
        if polygon.has_links {
            self.take_links::<EVEN>(input, index, portals + linked.adjacency.edges.len());
        }
    }

    /// What is paid between a label's entry and a point of its polygon.
    #[inline]
    fn penalty(&self, input: &SearchInput, index: u32, to: Vec2) -> f32 {
        if self.penalties.is_empty() {
            return 0.0;
        }
        let Label { entry, step: CorridorStep { poly_ref, .. }, .. } = self.labels[index as usize];
        charge(
            &self.penalties,
            [entry, to],
            input.mesh.linked_tile(poly_ref.slot).tile().polygons.polys[poly_ref.index as usize].heights,
        )
    }

    /// Offers a label that passes onto ground of another cost, at the point of its portal where the way bends.
    #[cold]
    fn refract(&mut self, input: &SearchInput, label: Label, [right, left]: [Vec2; 2], [rate, next_rate]: [f32; 2]) {
        // Expensive ground may be a thin strip, unless the goal is on such ground too.
        let ahead = lesser(next_rate, greater(rate, input.mesh.rate(input.goal.poly_ref, input.rules)));
        let onward = |root: Vec2| refracted(root, input.goal.at(), right, left, [rate, ahead]);
        // A point that a corner hides is chosen again from that corner.
        let entry = onward(label.funnel.root);
        let corner = label.funnel.through(entry, entry, rate).root;
        let entry = if corner == label.funnel.root { entry } else { onward(corner) };
        let cost = label.funnel.cost_to(entry, rate) + self.penalty(input, label.parent, entry);
        self.offer::<false>(Label { funnel: Funnel::from(entry, cost), entry, cost, ..label });
    }

    /// Offers a label for each link that starts in a label's polygon. `nodes` is the index in `portals` of the first
    /// node of its tile.
    fn take_links<const EVEN: bool>(&mut self, input: &SearchInput, parent: u32, nodes: usize) {
        let Label { funnel, step: CorridorStep { poly_ref, .. }, .. } = self.labels[parent as usize];
        let (linked, rate) = (input.mesh.linked_tile(poly_ref.slot), input.mesh.rate(poly_ref, input.rules));
        for way in input.departures(linked, poly_ref.index) {
            let wait = linked.end_of(way.node as usize).map_or(0.0, |end| charge_link(&self.penalties, end.link));
            let cost = funnel.cost_to(way.from, rate) + self.penalty(input, parent, way.from) + way.cost + wait;
            let step = CorridorStep { poly_ref: way.to.poly_ref, link: Some(way.node) };
            self.has_met_other_cost |= EVEN && input.mesh.rate(way.to.poly_ref, input.rules) != rate;
            self.offer::<EVEN>(Label { parent, portal: nodes as u32 + way.node, ..Label::at(way.to.at(), cost, step) });
        }
    }

    #[inline(always)]
    fn offer<const EVEN: bool>(&mut self, label: Label) {
        let surcharge = if EVEN { 0.0 } else { self.surcharge.surcharge(label.entry) };
        let priority = label.cost + HEURISTIC_WEIGHT * (self.estimate.from(label.entry) + surcharge);
        match self.portals.values.get_mut(label.portal as usize) {
            Some(best) if priority >= *best => return,
            Some(best) => *best = priority,
            None => {}
        }
        self.queue.push(priority, self.labels.len() as u32);
        self.labels.push(label);
    }

    pub fn cost(&self) -> f32 {
        self.best.0
    }

    /// Returns whether a polygon can be reached. The search must be exhausted.
    pub fn has_reached(&self, input: &SearchInput, poly_ref: PolyRef) -> bool {
        let was_expanded = |poly_ref: PolyRef| {
            !poly_ref.is_none()
                && self.polygons.of(poly_ref.slot).is_some_and(|polygons| polygons[poly_ref.index as usize] != NONE)
        };
        let (polygon, edges) = input.mesh.polygon(poly_ref);
        was_expanded(poly_ref)
            || (polygon.is_dead_end
                && input.rules.rate_of(polygon).is_finite()
                && edges.iter().any(|edge| was_expanded(edge.to)))
    }

    pub fn corridor(&self, steps: &mut Vec<CorridorStep>) {
        let labels = std::iter::successors(self.labels.get(self.best.1 as usize), |label| {
            self.labels.get(label.parent as usize)
        });
        steps.extend(labels.map(|label| label.step));
        steps.reverse();
    }
}
