//! A cost field: one search from some sources, which can then be read at any point that it has reached. Flow fields
//! search backwards from their goals, and ranges forwards from their start.
//!
//! A *label* is one way into a polygon, and prices all of that polygon through a funnel of the `tree`. A polygon keeps
//! each label that is the cheapest somewhere in it, as `compare` decides. The cost of a point is the least over its
//! polygon's labels.

mod compare;
mod grow;
mod read;
mod refract;
mod tree;

use super::goal_surcharge::GoalSurcharge;
use super::input::{Heuristic, SearchInput};
use super::tile_values::TileValues;
use crate::math::queue::PriorityQueue;
use crate::mesh::filter::FilterRules;
use crate::mesh::{MeshData, MeshPoint, PolyRef, TileCoord};
use compare::Record;
pub use read::FieldSample;
use tree::{Gate, PathTree, TreeNode};

const NONE: u32 = u32::MAX;

#[derive(Clone, Copy, Debug)]
struct Label {
    gate: Gate,
    poly_ref: PolyRef,
    /// The cost of a metre in its polygon.
    rate: f32,
    /// The label of the polygon before, on the way from the source.
    parent: u32,
    /// If a link leads between the two polygons, this is the node at which that link is entered. Otherwise it is `NONE`.
    link: u32,
    /// The polygon's next label.
    sibling: u32,
    source: u32,
}

#[derive(Clone, Debug)]
pub struct CostField {
    pub rules: FilterRules,
    /// The sources. One that is off the mesh is `None`.
    pub goals: Vec<Option<MeshPoint>>,
    pub expansions: u64,
    /// Whether the costs are those of walking from the sources, and not of walking to them.
    is_forward: bool,
    /// No way that costs more than this is followed.
    limit: f32,
    /// If the field is aimed at one point, it grows towards that as A* does.
    target: Option<Heuristic>,
    surcharge: GoalSurcharge,
    tree: PathTree,
    labels: Vec<Label>,
    /// For each polygon, its last label. A tile has these once a label is queued for it.
    heads: TileValues<u32>,
    /// The least cost so far at the start of each edge, then at each node.
    records: TileValues<Record>,
    /// The polygons that have labels, each with the priority of its first, in that order.
    reached: Vec<(f32, PolyRef)>,
    queue: PriorityQueue,
    /// The corners of the polygon that is being expanded.
    corners: Vec<grow::PricedCorner>,
}

impl CostField {
    /// Makes a field with no sources.
    pub fn new(rules: FilterRules) -> Self {
        let (goals, tree, labels, heads, records, reached, queue, corners) = Default::default();
        let (expansions, is_forward, limit, target) = (0, false, f32::INFINITY, None);
        Self {
            rules,
            goals,
            expansions,
            is_forward,
            limit,
            target,
            surcharge: GoalSurcharge::default(),
            tree,
            labels,
            heads,
            records,
            reached,
            queue,
            corners,
        }
    }

    /// Starts a field of the costs of walking to the nearest goal.
    pub fn start(&mut self, mesh: &MeshData, rules: FilterRules, goals: impl Iterator<Item = Option<MeshPoint>>) {
        self.clear(mesh, rules);
        goals.for_each(|goal| self.add_goal(mesh, goal, 0.0));
    }

    /// Starts a field of the costs, up to `limit`, of walking from the nearest start.
    pub fn start_forward(&mut self, mesh: &MeshData, rules: &FilterRules, starts: &[MeshPoint], limit: f32) {
        self.clear(mesh, rules.clone());
        (self.is_forward, self.limit) = (true, limit);
        starts.iter().for_each(|&start| self.add_goal(mesh, Some(start), 0.0));
    }

    /// Makes a forward field grow towards a search's goal. Its costs are then settled only at that goal, until it is whole.
    pub fn aim(&mut self, input: &SearchInput) {
        debug_assert!(self.is_forward && self.expansions == 0);
        self.target.get_or_insert_default().aim(input);
    }

    /// Lets an aimed field allow for expensive ground round its goal. It must then grow under the input's own rules.
    pub fn add_goal_surcharge(&mut self, input: &SearchInput) {
        debug_assert!(self.target.is_some() && self.expansions == 0);
        self.surcharge.measure(input);
    }

    /// A lower bound on the cost from a point to the goal that the field is aimed at.
    #[inline]
    fn estimate(&self, target: &Heuristic, from: glam::Vec2) -> f32 {
        target.from(from) + self.surcharge.surcharge(from)
    }

    fn clear(&mut self, mesh: &MeshData, rules: FilterRules) {
        (self.rules, self.expansions, self.is_forward, self.limit, self.target) =
            (rules, 0, false, f32::INFINITY, None);
        self.surcharge.clear();
        self.goals.clear();
        self.tree.nodes.clear();
        self.labels.clear();
        self.reached.clear();
        self.queue.clear();
        self.heads.clear(mesh.linked_tiles.slot_count());
        self.records.clear(mesh.linked_tiles.slot_count());
    }

    /// Adds a source that has a cost of its own. The field must not have grown yet.
    pub fn add_goal(&mut self, mesh: &MeshData, place: Option<MeshPoint>, cost: f32) {
        debug_assert_eq!(self.expansions, 0, "sources are added before a field grows");
        let source = self.goals.len() as u32;
        self.goals.push(place);
        if let Some(place) = place {
            let gate = self.tree.add_point(place.at(), cost, self.labels.len() as u32);
            let (poly_ref, rate) = (place.poly_ref, f32::NAN);
            self.offer(mesh, cost, Label { gate, poly_ref, rate, parent: NONE, link: NONE, sibling: NONE, source });
        }
    }

    /// Returns the cost up to which it is complete. That is infinite once it is whole.
    pub fn settled_cost(&self) -> f32 {
        self.queue.lowest_priority()
    }

    /// Returns the polygons that it has entered, in order, each with a lower bound on the cost of its points. The bounds
    /// do not hold for a field that is [aimed](Self::aim).
    pub fn reached(&self) -> &[(f32, PolyRef)] {
        &self.reached
    }

    pub fn has_entered(&self, poly_ref: PolyRef) -> bool {
        self.labels_of(poly_ref).next().is_some()
    }

    /// Returns its size in bytes. This counts only what is in use, so that it is the same on every machine.
    pub fn memory(&self) -> usize {
        (size_of::<Label>() + 8) * self.labels.len()
            + size_of::<TreeNode>() * self.tree.nodes.len()
            + size_of::<(f32, PolyRef)>() * self.reached.len()
            + 4 * self.heads.values.len()
            + size_of::<Record>() * self.records.values.len()
    }

    /// Returns whether it would have come out the same on a later version, in which these tiles differ.
    pub fn survives(&self, mesh: &MeshData, changed: &[TileCoord]) -> bool {
        // The slot of a tile that was dropped may have gone to another.
        if mesh.baked.is_some() && changed.iter().any(|&coord| mesh.linked_tiles.slot(coord).is_none()) {
            return false;
        }
        let near = changed.iter().flat_map(|&coord| (0..4).map(move |side| coord.beside(side)).chain([coord]));
        near.filter_map(|coord| mesh.linked_tiles.slot(coord)).all(|slot| self.heads.of(slot).is_none())
    }

    /// Returns the labels that a polygon keeps, each with its index.
    #[inline]
    fn labels_of(&self, poly_ref: PolyRef) -> impl Iterator<Item = (u32, &Label)> {
        let entry = |index: u32| Some((index, self.labels.get(index as usize)?));
        let head = self.heads.of(poly_ref.slot).and_then(|heads| entry(heads[poly_ref.index as usize]));
        std::iter::successors(head, move |(_, label)| entry(label.sibling))
    }

    /// Returns the cost of a point of a label's polygon by way of that label, as a node that could be added to the tree.
    #[inline(always)]
    fn price(&self, index: u32, at: glam::Vec2) -> TreeNode {
        let label = &self.labels[index as usize];
        self.tree.extend(label.gate, at, label.rate, index)
    }
}
