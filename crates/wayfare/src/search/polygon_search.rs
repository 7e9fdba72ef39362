//! A* from polygon to polygon, for short paths and for those that pay penalties.
//!
//! Each portal is priced at the point where the shortest line to the goal would cross it, so the search's costs stay
//! close to those of the final path.

use glam::Vec2;

use super::goal_surcharge::GoalSurcharge;
use super::input::{CorridorStep, Heuristic, SearchInput, SearchOutcome};
use super::penalty::{Penalty, charge, charge_link};
use super::refraction::{crossing, refracted};
use super::tile_values::TileValues;
use crate::math::geometry::{closest_on_segment, greater, lerp_clamped, lesser, next_index};
use crate::math::queue::PriorityQueue;
use crate::mesh::{Funnel, PolyRef};

/// The estimate is raised by this factor. It spares most of the search on long paths, and costs far less length
/// than it allows.
const HEURISTIC_WEIGHT: f32 = 1.02;

/// Where costs differ, a further label of a polygon must be cheaper by this share. Smaller gains are not worth the
/// expansions.
const MARGIN: f32 = 0.005;
/// A polygon keeps at most this many labels, which bounds the work in a very large one.
const MAX_LABELS: usize = 32;

/// Two points of a portal count as one within this many metres, since a second label so near gains next to nothing.
const SAME_BEND: f32 = 0.3;

const NONE: u32 = u32::MAX;

/// One way into a polygon.
#[derive(Clone, Copy, Debug)]
struct Label {
    funnel: Funnel,
    /// Where it enters, and at what cost.
    entry: Vec2,
    cost: f32,
    /// Where it would enter if all ground ahead cost the same.
    onward: Vec2,
    step: CorridorStep,
    parent: u32,
    /// Its place in `portals`, or `NONE` if it need not be the only one through its portal.
    portal: u32,
    /// The label that was expanded in its polygon before it.
    sibling: u32,
}

impl Label {
    /// Makes a label that spreads from a point in all directions.
    fn at(entry: Vec2, cost: f32, step: CorridorStep) -> Self {
        Self {
            funnel: Funnel::from(entry, cost),
            entry,
            cost,
            onward: entry,
            step,
            parent: NONE,
            portal: NONE,
            sibling: NONE,
        }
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
    /// Whether costs differ, and no penalties are paid.
    is_weighted: bool,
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
        self.surcharge.measure(input);
        self.is_weighted = input.rules.max_rate > input.rules.min_rate && self.penalties.is_empty();
        self.best = (f32::INFINITY, NONE);
        self.labels.push(Label::at(input.start.at(), 0.0, CorridorStep::on_foot(input.start.poly_ref)));
        self.queue.push(0.0, 0);
    }

    pub fn run(&mut self, input: &SearchInput, budget: &mut u64) -> SearchOutcome {
        match self.is_weighted || !self.penalties.is_empty() {
            true => self.search::<false>(input, budget),
            false => self.search::<true>(input, budget),
        }
    }

    /// `EVEN` promises that all ground costs the same and that there are no penalties. That is the usual case, and it
    /// is compiled apart.
    #[inline(never)]
    fn search<const EVEN: bool>(&mut self, input: &SearchInput, budget: &mut u64) -> SearchOutcome {
        while *budget > 0 {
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

    /// Files a label under its polygon, unless one that was expanded there gets to where it enters as cheaply.
    ///
    /// On even ground the first label of a polygon stands for all. Where costs differ, the best way into a large polygon
    /// depends on which part of it is wanted, so a polygon keeps several.
    #[inline(always)]
    fn admit<const EVEN: bool>(&mut self, polygon: usize, index: u32, rate: f32) -> bool {
        let (&Label { ref funnel, entry, cost, onward, .. }, first) =
            (&self.labels[index as usize], self.polygons.values[polygon]);
        if EVEN {
            self.polygons.values[polygon] = if first == NONE { index } else { first };
            return first == NONE || self.labels[first as usize].funnel.cost_to(entry, rate) > cost + 1e-3;
        }
        if first != NONE && self.penalties.is_empty() {
            let others = || {
                std::iter::successors(self.labels.get(first as usize), |label| self.labels.get(label.sibling as usize))
            };
            let margin = if self.is_weighted { 1.0 + MARGIN } else { 1.0 };
            let is_beaten =
                |at: Vec2, cost: f32| others().any(|other| other.funnel.cost_to(at, rate) <= cost * margin + 1e-3);
            if (is_beaten(entry, cost) && (onward == entry || is_beaten(onward, funnel.cost_to(onward, rate))))
                || others().count() == MAX_LABELS
            {
                return false;
            }
        }
        if first == NONE || self.is_weighted {
            self.labels[index as usize].sibling = std::mem::replace(&mut self.polygons.values[polygon], index);
        }
        true
    }

    #[inline(always)]
    fn expand<const EVEN: bool>(&mut self, input: &SearchInput, index: u32) {
        let is_weighted = !EVEN && self.is_weighted;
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
            if edge.to.is_none() || (edge.to == came_from && !is_weighted) || self.portals.values[portal] < 0.0 {
                continue;
            }
            let beyond = if edge.to.slot == poly_ref.slot { linked } else { input.mesh.linked_tile(edge.to.slot) }
                .polygon(edge.to.index);
            let next_rate = input.rules.rate_of(beyond);
            // A way may step out onto cheaper ground and come back, but gains nothing by any other return.
            let is_return = (edge.to == came_from && next_rate <= rate)
                || (beyond.is_dead_end && edge.to != input.goal.poly_ref && next_rate >= rate);
            if next_rate.is_infinite() || is_return {
                continue;
            }
            let (right, left) = (edge.at, edges[next_index(k, edges.len())].at);
            let (portal, step) = (if is_weighted { NONE } else { portal as u32 }, CorridorStep::on_foot(edge.to));
            let mut funnel = funnel.through(right, left, rate);
            if EVEN || next_rate == rate {
                let onward = crossing(funnel.root, goal, right, left);
                // The ground ahead may be the cheapest, and then the way crosses sooner.
                let sooner =
                    || lerp_clamped(closest_on_segment(funnel.root, right, left), onward, input.rules.min_rate / rate);
                let entry = if is_weighted { sooner() } else { onward };
                funnel.root_cost += if EVEN { 0.0 } else { self.penalty(input, index, entry) };
                let cost = funnel.cost_to(entry, rate);
                self.offer(Label { funnel, entry, onward, cost, step, parent: index, portal, sibling: NONE });
            } else {
                let label = Label {
                    funnel,
                    entry: right,
                    onward: right,
                    cost: 0.0,
                    step,
                    parent: index,
                    portal,
                    sibling: NONE,
                };
                self.refract(input, label, [right, left], [rate, next_rate]);
            }
        }
        if polygon.has_links {
            self.take_links(input, index, portals + linked.adjacency.edges.len());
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

    /// Offers a label that passes onto ground of another cost, at each point of its portal where the way may bend.
    #[cold]
    fn refract(&mut self, input: &SearchInput, label: Label, [right, left]: [Vec2; 2], [rate, next_rate]: [f32; 2]) {
        // Expensive ground may be a thin strip, unless the goal is on such ground too.
        let ahead = lesser(next_rate, greater(rate, input.mesh.rate(input.goal.poly_ref, input.rules)));
        let onward = |root: Vec2| refracted(root, input.goal.at(), right, left, [rate, ahead]);
        let nearest = |root: Vec2| closest_on_segment(root, right, left);
        // A point that a corner hides is chosen again from that corner.
        let choose = |from: &dyn Fn(Vec2) -> Vec2| {
            let entry = from(label.funnel.root);
            let corner = label.funnel.through(entry, entry, rate).root;
            if corner == label.funnel.root { entry } else { from(corner) }
        };
        // The way may also lead elsewhere than straight on, as along a road.
        let (onward, nearest) = (choose(&onward), choose(&nearest));
        for entry in
            std::iter::once(onward).chain((self.is_weighted && nearest.distance(onward) > SAME_BEND).then_some(nearest))
        {
            let cost = label.funnel.cost_to(entry, rate) + self.penalty(input, label.parent, entry);
            self.offer(Label { funnel: Funnel::from(entry, cost), entry, onward: entry, cost, ..label });
        }
    }

    /// Offers a label for each link that starts in a label's polygon. `nodes` is the index in `portals` of the first
    /// node of its tile.
    fn take_links(&mut self, input: &SearchInput, parent: u32, nodes: usize) {
        let Label { funnel, step: CorridorStep { poly_ref, .. }, .. } = self.labels[parent as usize];
        let (linked, rate) = (input.mesh.linked_tile(poly_ref.slot), input.mesh.rate(poly_ref, input.rules));
        for way in input.departures(linked, poly_ref.index) {
            let wait = linked.end_of(way.node as usize).map_or(0.0, |end| charge_link(&self.penalties, end.link));
            let cost = funnel.cost_to(way.from, rate) + self.penalty(input, parent, way.from) + way.cost + wait;
            let step = CorridorStep { poly_ref: way.to.poly_ref, link: Some(way.node) };
            self.offer(Label { parent, portal: nodes as u32 + way.node, ..Label::at(way.to.at(), cost, step) });
        }
    }

    #[inline(always)]
    fn offer(&mut self, label: Label) {
        let priority =
            label.cost + HEURISTIC_WEIGHT * (self.estimate.from(label.entry) + self.surcharge.surcharge(label.entry));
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
