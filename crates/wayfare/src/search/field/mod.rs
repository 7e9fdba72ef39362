//! A cost field: one search back from the goals, which can then be read from anywhere that it has reached. Flow fields
//! are built on it.
//!
//! A *label* is one way from a polygon to a goal, priced by a funnel. A polygon keeps each label that is the cheapest
//! at one of its samples: its corners, the middles of its long edges, and the ends of its links.

mod grow;
mod read;

use super::tile_values::TileValues;
use crate::math::queue::PriorityQueue;
use crate::mesh::filter::FilterRules;
use crate::mesh::{Funnel, MeshData, MeshPoint, PolyRef, TileCoord};

pub use read::FieldSample;

const NONE: u32 = u32::MAX;

#[derive(Clone, Copy, Debug)]
struct Label {
    funnel: Funnel,
    poly_ref: PolyRef,
    /// The label of the next polygon on the way.
    onward: u32,
    /// The node of this polygon's tile at which the way takes a link, or `NONE`.
    link: u32,
    /// The polygon's next label.
    sibling: u32,
    goal: u32,
}

#[derive(Clone, Debug)]
pub struct CostField {
    pub rules: FilterRules,
    /// The goals. One that is off the mesh is `None`.
    pub goals: Vec<Option<MeshPoint>>,
    pub expansions: u64,
    labels: Vec<Label>,
    /// For each polygon: its last label. A tile has these once a label is queued for it.
    polygons: TileValues<u32>,
    /// For each edge its start and its middle, then each node: the least cost so far.
    samples: TileValues<f32>,
    queue: PriorityQueue,
}

impl CostField {
    /// A field with no goals.
    pub fn new(rules: FilterRules) -> Self {
        let (goals, labels, polygons, samples, queue) = Default::default();
        Self { rules, goals, expansions: 0, labels, polygons, samples, queue }
    }

    pub fn start(&mut self, mesh: &MeshData, rules: FilterRules, goals: impl Iterator<Item = Option<MeshPoint>>) {
        (self.rules, self.expansions) = (rules, 0);
        self.goals.clear();
        self.labels.clear();
        self.queue.clear();
        self.polygons.clear(mesh.linked_tiles.slot_count());
        self.samples.clear(mesh.linked_tiles.slot_count());
        goals.for_each(|goal| self.add_goal(mesh, goal, 0.0));
    }

    /// Adds a goal that costs something to arrive at. The field must not have grown yet.
    pub fn add_goal(&mut self, mesh: &MeshData, place: Option<MeshPoint>, cost: f32) {
        debug_assert_eq!(self.expansions, 0, "goals are added before a field grows");
        let goal = self.goals.len() as u32;
        self.goals.push(place);
        if let Some(place) = place {
            let funnel = Funnel::from(place.at(), cost);
            self.offer(
                mesh,
                cost,
                Label { funnel, poly_ref: place.poly_ref, onward: NONE, link: NONE, sibling: NONE, goal },
            );
        }
    }

    /// The cost up to which it is complete; infinite once it is whole.
    pub fn settled_cost(&self) -> f32 {
        self.queue.lowest_priority()
    }

    /// Returns its size in bytes. This counts only what is in use, so that it is the same on every machine.
    pub fn memory(&self) -> usize {
        (size_of::<Label>() + 8) * self.labels.len() + 4 * (self.polygons.values.len() + self.samples.values.len())
    }

    /// Whether it would have come out the same on a later version, in which these tiles differ.
    pub fn survives(&self, mesh: &MeshData, changed: &[TileCoord]) -> bool {
        let near = changed.iter().flat_map(|&coord| (0..4).map(move |side| coord.beside(side)).chain([coord]));
        near.filter_map(|coord| mesh.linked_tiles.slot(coord)).all(|slot| self.polygons.of(slot).is_none())
    }
}
