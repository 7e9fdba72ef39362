//! Reads the cost, the corridor and the next corner from a cost field, for any point that it has reached.

use glam::{Vec2, Vec3};

use super::{CostField, Label, NONE};
use crate::math::geometry::orientation;
use crate::mesh::{LinkId, MeshData, MeshPoint, portal};
use crate::search::input::CorridorStep;
use crate::search::trace::tolerance;

/// The cheapest way from a place that the field knows so far. It is final once the field reaches its cost.
#[derive(Clone, Copy, Debug)]
pub struct FieldSample {
    pub cost: f32,
    pub goal: usize,
    label: u32,
}

/// One side of a funnel: its vertex, and the label of a polygon that has it.
type Bound<'a> = Option<(Vec2, &'a Label)>;

impl CostField {
    pub fn sample(&self, mesh: &MeshData, from: MeshPoint) -> Option<FieldSample> {
        let (first, rate) = (
            self.polygons.of(from.poly_ref.slot)?[from.poly_ref.index as usize],
            mesh.rate(from.poly_ref, &self.rules),
        );
        let entry = |index: u32| Some((index, self.labels.get(index as usize)?));
        let leads = std::iter::successors(entry(first), |(_, label)| entry(label.sibling)).map(|(index, label)| {
            FieldSample { cost: label.funnel.cost_to(from.at(), rate), goal: label.goal as usize, label: index }
        });
        leads.min_by_key(|lead| lead.cost.to_bits())
    }

    fn way(&self, lead: FieldSample) -> impl Iterator<Item = &Label> {
        std::iter::successors(self.labels.get(lead.label as usize), |label| self.labels.get(label.onward as usize))
    }

    pub fn corridor(&self, lead: FieldSample, steps: &mut Vec<CorridorStep>) {
        let mut link = None;
        steps.clear();
        steps.extend(self.way(lead).map(|label| CorridorStep {
            poly_ref: label.poly_ref,
            link: std::mem::replace(&mut link, Some(label.link).filter(|&node| node != NONE)),
        }));
    }

    /// The first corner of the way, and the link that starts there if any: a funnel that stops at its first bend.
    pub fn next_corner(&self, mesh: &MeshData, from: MeshPoint, lead: FieldSample) -> (Vec3, Option<LinkId>) {
        let (at, near) = (from.at(), 4.0 * tolerance(from.at(), from.at()));
        let (mut right, mut left): (Bound, Bound) = (None, None);
        for label in self.way(lead) {
            let onward = self.labels.get(label.onward as usize).filter(|_| label.link == NONE);
            let (root, rate) = (label.funnel.root, mesh.rate(label.poly_ref, &self.rules));
            // The line ends at the goal, at a link, and where the cost changes unless it starts there.
            let goes_on = |next: &&Label| mesh.rate(next.poly_ref, &self.rules) == rate || root.distance(at) <= near;
            let gate = onward.filter(goes_on).and_then(|next| portal(mesh.edges(label.poly_ref), next.poly_ref));
            let [new_right, new_left] = gate.unwrap_or([root; 2]);
            let bend = (left.filter(|bound| orientation(at, bound.0, new_right) > 0.0))
                .or(right.filter(|bound| orientation(at, bound.0, new_left) < 0.0));
            if let Some((corner, label)) = bend {
                return (mesh.on_ground(label.poly_ref, corner), None);
            }
            if gate.is_none() {
                let link = mesh.linked_tile(label.poly_ref.slot).end_of(label.link as usize).map(|end| end.link);
                return (mesh.on_ground(label.poly_ref, root), link);
            }
            // A portal that the place is on hides nothing.
            if crate::math::geometry::closest_on_segment(at, new_right, new_left).distance(at) > near {
                right = right.filter(|bound| orientation(at, bound.0, new_right) < 0.0).or(Some((new_right, label)));
                left = left.filter(|bound| orientation(at, bound.0, new_left) > 0.0).or(Some((new_left, label)));
            }
        }
        (from.position, None)
    }
}
