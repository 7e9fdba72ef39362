//! Reads a cost field: the cost of a point, the corridor and the next corner of its way, and the ground within a cost.

use glam::{Vec2, Vec3};

use super::{CostField, Label, NONE};
use crate::math::geometry::{clip_convex, lesser};
use crate::mesh::{LinkId, MeshData, MeshPoint, PolyRef};
use crate::search::input::CorridorStep;
use crate::search::trace::tolerance;

/// The edge of the ground within a cost lies at most this many metres inside the true one.
const EDGE_ERROR: f32 = 0.02;
/// For a small cost, it lies at most this share of the cost inside, so that a small circle is round too.
const EDGE_SHARE: f32 = 0.002;
/// A polygon is cut at most this often. A circle of 100 m in radius needs half as many cuts.
const MAX_CUTS: usize = 512;

/// The cheapest way between a point and a source that the field knows so far. It is final once the field is settled up
/// to its cost.
#[derive(Clone, Copy, Debug)]
pub struct FieldSample {
    pub cost: f32,
    /// The index of the source.
    pub goal: usize,
    label: u32,
}

impl CostField {
    #[inline]
    pub fn sample(&self, point: MeshPoint) -> Option<FieldSample> {
        self.sample_at(point.poly_ref, point.at())
    }

    #[inline]
    fn sample_at(&self, poly_ref: PolyRef, at: Vec2) -> Option<FieldSample> {
        let samples = self.labels_of(poly_ref).map(|(index, label)| FieldSample {
            cost: self.price(index, at).cost.abs(),
            goal: label.source as usize,
            label: index,
        });
        samples.min_by_key(|sample| sample.cost.to_bits())
    }

    /// Returns the cost of a point so far, which is infinite if no way is known.
    #[inline]
    pub fn cost_at(&self, poly_ref: PolyRef, at: Vec2) -> f32 {
        self.sample_at(poly_ref, at).map_or(f32::INFINITY, |sample| sample.cost)
    }

    /// Returns the labels from a sample's polygon to its source.
    fn way(&self, sample: FieldSample) -> impl Iterator<Item = &Label> {
        std::iter::successors(self.labels.get(sample.label as usize), |label| self.labels.get(label.parent as usize))
    }

    /// Fills `steps` with the corridor of a sample, in the direction in which it is walked.
    pub fn corridor(&self, sample: FieldSample, steps: &mut Vec<CorridorStep>) {
        let mut last_link = None;
        steps.clear();
        steps.extend(self.way(sample).map(|label| {
            let link = Some(label.link).filter(|&node| node != NONE);
            let link = if self.is_forward { link } else { std::mem::replace(&mut last_link, link) };
            CorridorStep { poly_ref: label.poly_ref, link }
        }));
        if self.is_forward {
            steps.reverse();
        }
    }

    /// Fills `steps` with the corridor of a point that the field has reached.
    pub fn corridor_to(&self, point: MeshPoint, steps: &mut Vec<CorridorStep>) {
        self.corridor(self.sample(point).expect("the point has a cost in this field"), steps);
    }

    /// Returns the first corner on the way from a point to its goal, and the link that starts there, if any.
    pub fn next_corner(&self, mesh: &MeshData, from: MeshPoint, sample: FieldSample) -> (Vec3, Option<LinkId>) {
        debug_assert!(!self.is_forward);
        let (at, mut index) = (from.at(), sample.label);
        loop {
            let corner = self.tree.last_corner(self.labels[index as usize].gate, at);
            let (node, next) = (self.tree.node(corner), self.tree.start_of_leg(corner, at));
            let label = &self.labels[node.label as usize];
            let is_border = label.link == NONE && label.parent != NONE && node.is_root();
            // A point on the border between two costs is as good as across it.
            if is_border && next.distance(at) <= 4.0 * tolerance(at, at) {
                index = label.parent;
                continue;
            }
            let link = mesh.linked_tile(label.poly_ref.slot).end_of(label.link as usize).filter(|_| node.is_root());
            return (mesh.on_ground(label.poly_ref, next), link.map(|end| end.link));
        }
    }

    /// Visits the parts of a polygon that cost at most `limit`. They are convex, and may overlap. If the whole polygon is
    /// such a part, that is the last to be visited and the result is true. `part` is memory to work in.
    pub fn visit_parts(
        &self,
        mesh: &MeshData,
        poly_ref: PolyRef,
        limit: f32,
        part: &mut Vec<Vec2>,
        mut visit: impl FnMut(&[Vec2]),
    ) -> bool {
        self.labels_of(poly_ref).any(|(index, _)| {
            part.clear();
            part.extend(mesh.edges(poly_ref).iter().map(|edge| edge.at));
            let is_whole = self.cut_to_cost(index, limit, part) == 0;
            if part.len() >= 3 {
                visit(part);
            }
            is_whole
        })
    }

    /// Cuts a convex outline down to where a label costs at most `limit`, and returns the number of cuts. That cost is
    /// convex, so a corner that is too expensive is cut off along the cost's tangent there (Kelley's cutting planes).
    fn cut_to_cost(&self, label: u32, limit: f32, outline: &mut Vec<Vec2>) -> usize {
        let rate = self.labels[label as usize].rate;
        let inset = lesser(EDGE_ERROR, EDGE_SHARE * limit / rate) + 2.0 * tolerance(outline[0], outline[0]);
        for cuts in 0..MAX_CUTS {
            let Some(worst) = outline.iter().map(|&at| self.price(label, at)).find(|node| node.cost > limit) else {
                return cuts;
            };
            let excess = (worst.cost - limit) / rate + inset;
            clip_convex(outline, |at| -excess - worst.slope(at - worst.at));
        }
        MAX_CUTS
    }
}
