//! The search for a path over ground of several costs. It grows a cost field towards the goal, since the best way into
//! a polygon there depends on which part of it is wanted.

use super::field::CostField;
use super::input::{CorridorStep, SearchInput, SearchOutcome};
use crate::math::geometry::lesser;
use crate::mesh::PolyRef;
use crate::mesh::filter::FilterRules;

/// The search ends once no way can be cheaper than the best known by more than this factor. That spares the
/// many ways that cost nearly the same.
const SLACK: f32 = 1.03;

#[derive(Clone, Debug)]
pub struct WeightedSearch {
    field: CostField,
    /// The cost of a way that was found by other means, or infinity.
    known: f32,
    /// The least cost of the goal in the field so far.
    cost: f32,
}

impl WeightedSearch {
    pub fn new(rules: FilterRules) -> Self {
        Self { field: CostField::new(rules), known: f32::INFINITY, cost: f32::INFINITY }
    }

    /// Starts to look for a way that is cheaper than `known`.
    pub fn start(&mut self, input: &SearchInput, known: f32) {
        self.field.start_forward(input.mesh, input.rules, &[input.start], f32::INFINITY);
        self.field.aim(input);
        self.field.add_goal_surcharge(input);
        (self.known, self.cost) = (known, f32::INFINITY);
    }

    /// The outcome is `Found` also if the known way proves good enough. The search then has no way of its own.
    pub fn run(&mut self, input: &SearchInput, budget: &mut u64) -> SearchOutcome {
        loop {
            let best = lesser(self.known, self.cost);
            if self.field.settled_cost() * SLACK >= best {
                return if best.is_finite() { SearchOutcome::Found } else { SearchOutcome::Exhausted };
            }
            if *budget == 0 {
                return SearchOutcome::Unfinished;
            }
            *budget -= 1;
            self.field.grow_priced(input.mesh, input.rules, f32::INFINITY, 1);
            self.cost = self.field.cost_at(input.goal.poly_ref, input.goal.at());
        }
    }

    /// The cost of its own best way, which is infinite if it has none.
    pub fn cost(&self) -> f32 {
        self.cost
    }

    /// Returns whether a polygon can be reached. The search must be exhausted.
    pub fn has_reached(&self, poly_ref: PolyRef) -> bool {
        self.field.has_entered(poly_ref)
    }

    pub fn corridor(&self, input: &SearchInput, steps: &mut Vec<CorridorStep>) {
        self.field.corridor_to(input.goal, steps);
    }
}
