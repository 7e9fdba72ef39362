//! Carries a cost field across a border between ground of two costs.
//!
//! A way may bend at any point of such a border. The border is halved until the cost along each stretch is nearly
//! linear, and each stretch then starts a wave of parallel lines, as light is refracted.

use super::CostField;
use super::grow::Passage;
use super::tree::TreeNode;
use crate::math::geometry::lesser;
use crate::mesh::MeshData;

/// The cost along a stretch may be this share above the truth. The errors of all borders on a way add up.
const RELATIVE_ERROR: f32 = 0.002;
/// It may always be this many metres of its ground above, which ends the halving beside a source.
const ABSOLUTE_ERROR: f32 = 0.004;
/// A border is halved at most this often, which bounds the work for one edge.
const MAX_HALVINGS: u32 = 7;
/// A wave must leave its border at an angle whose sine is below this. A flatter one would have no width.
const MAX_SINE: f32 = 0.9999;

impl CostField {
    /// Passes a label on into a polygon of another cost.
    #[cold]
    pub(super) fn refract(&mut self, mesh: &MeshData, passage: &Passage) {
        let [right, left] = passage.ends.map(|end| self.corners[end].probe.node.at);
        let Some(along) = (left - right).try_normalize() else { return };
        // A corner's own heading is that of its arrival, and says nothing of the slope in its shadow.
        let inset = along * lesser(0.01, right.distance(left) / 4.0);
        let ends = [(right, inset), (left, -inset)].map(|(at, inset)| {
            let mut end = self.price(passage.label, at);
            end.heading = self.price(passage.label, at + inset).heading;
            end
        });
        let [from_right, from_left] = self.is_reflected(passage, &ends);
        match (from_right, from_left) {
            (false, false) => self.refract_stretch(mesh, passage, ends, MAX_HALVINGS),
            _ => self.start_point(mesh, passage, ends[usize::from(!from_right)]),
        }
    }

    /// Returns whether the cost rises from the right end of a stretch, or from its left end, faster than walking along
    /// its far side would. All ways then cross at that end or beyond it.
    fn is_reflected(&self, passage: &Passage, [right, left]: &[TreeNode; 2]) -> [bool; 2] {
        let along = (left.at - right.at).normalize_or_zero() * self.labels[passage.label as usize].rate;
        [right.slope(along) >= passage.next_rate, left.slope(-along) >= passage.next_rate]
    }

    fn refract_stretch(&mut self, mesh: &MeshData, passage: &Passage, ends: [TreeNode; 2], halvings: u32) {
        let ([right, left], rate) = (ends, self.labels[passage.label as usize].rate);
        let middle = self.price(passage.label, right.at.midpoint(left.at));
        let chord = right.cost.midpoint(left.cost);
        if halvings > 0 && chord - middle.cost > RELATIVE_ERROR * middle.cost + ABSOLUTE_ERROR * rate {
            let halves = [[right, middle], [middle, left]];
            let is_reflected = halves.map(|half| self.is_reflected(passage, &half).contains(&true));
            if is_reflected == [true; 2] {
                self.start_point(mesh, passage, middle);
            }
            for (half, _) in halves.into_iter().zip(is_reflected).filter(|&(_, is_reflected)| !is_reflected) {
                self.refract_stretch(mesh, passage, half, halvings - 1);
            }
        } else if (left.cost - right.cost).abs() >= MAX_SINE * passage.next_rate * right.at.distance(left.at) {
            self.start_point(mesh, passage, if right.cost < left.cost { right } else { left });
        } else if let Some(priority) = self.priority(passage, &ends, lesser(right.cost, left.cost))
            && self.wins_on(passage.label, [&self.probe(passage.label, right.at), &self.probe(passage.label, left.at)])
        {
            let gate = self.tree.add_wave([&right, &left], passage.next_rate, self.labels.len() as u32);
            self.offer_beyond(mesh, passage, priority, gate);
        }
    }

    fn start_point(&mut self, mesh: &MeshData, passage: &Passage, point: TreeNode) {
        if let Some(priority) = self.priority(passage, &[point; 2], point.cost)
            && self.probe(passage.label, point.at).wins()
        {
            let gate = self.tree.add_point(point.at, point.cost, self.labels.len() as u32);
            self.offer_beyond(mesh, passage, priority, gate);
        }
    }
}
