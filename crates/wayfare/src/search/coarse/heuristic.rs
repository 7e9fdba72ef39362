//! The heuristic of the coarse search: the greater of the straight line and the bound from the landmarks.

use wide::f32x4;

use crate::math::geometry::{greater, lesser};
use crate::mesh::filter::{FilterRules, set_bits};
use crate::mesh::{LandmarkCosts, LinkedTile, MeshData, UNKNOWN};
use crate::search::input::{Heuristic, SearchInput};

#[derive(Clone, Debug, Default)]
pub struct LandmarkHeuristic {
    straight: Heuristic,
    /// The index of the filter whose landmarks are used, and the least ratio of the search's costs to that filter's.
    landmarks: Option<(usize, f32)>,
    goal: [f32x4; 4],
}

impl LandmarkHeuristic {
    /// Prepares for a goal. `legs` has the cost from each node of the goal's tile to the goal.
    pub fn aim(&mut self, input: &SearchInput, legs: &[f32]) {
        self.straight.aim(input);
        self.landmarks = nearest_filter(input.mesh, input.rules);
        let Some((filter_index, factor)) = self.landmarks else { return };
        self.goal = [f32x4::splat(UNKNOWN); 4];
        for (landmark_costs, leg) in
            input.mesh.linked_tile(input.goal.poly_ref.slot).landmark_costs[filter_index].iter().zip(legs)
        {
            let (ours, leg) = (lanes(landmark_costs), f32x4::splat(leg / factor));
            self.goal = std::array::from_fn(|k| self.goal[k].fast_min(ours[k] + leg));
        }
    }

    /// The estimates for four nodes from `first` on. Past the last node, they are those of the last.
    #[inline]
    pub fn from(&self, linked: &LinkedTile, first: usize) -> f32x4 {
        let last = linked.nodes.len() - 1;
        let nodes = [first, last.min(first + 1), last.min(first + 2), last.min(first + 3)];
        let at = |k: usize| linked.nodes[nodes[k]].at;
        let straight = self.straight.at_four([at(0), at(1), at(2), at(3)]);
        let Some((filter_index, factor)) = self.landmarks else { return straight };
        let landmark_costs = &linked.landmark_costs[filter_index];
        let gaps = |node: usize| self.gaps(&landmark_costs[node]);
        let [a, b, c, d] = f32x4::transpose([gaps(nodes[0]), gaps(nodes[1]), gaps(nodes[2]), gaps(nodes[3])]);
        let widest = a.fast_max(b).fast_max(c.fast_max(d));
        // A landmark that reaches only one of the two says nothing of how far apart they are.
        straight.fast_max((widest & widest.simd_lt(f32x4::splat(UNKNOWN / 2.0))) * factor)
    }

    /// Four differences between a node's landmark costs and the goal's, the widest of all among them.
    #[inline(always)]
    fn gaps(&self, landmark_costs: &LandmarkCosts) -> f32x4 {
        let ([a, b, c, d], [e, f, g, h]) = (lanes(landmark_costs), self.goal);
        (a - e).abs().fast_max((b - f).abs()).fast_max((c - g).abs().fast_max((d - h).abs()))
    }
}

#[inline(always)]
fn lanes(landmark_costs: &LandmarkCosts) -> [f32x4; 4] {
    let (fours, _) = landmark_costs.as_chunks();
    [fours[0].into(), fours[1].into(), fours[2].into(), fours[3].into()]
}

/// Of the filters that have landmarks, the one whose costs are most nearly in proportion to those of `rules`. One that
/// excludes what the rules allow is of no use. Keys do not matter, since landmarks take every door to be open.
fn nearest_filter(mesh: &MeshData, rules: &FilterRules) -> Option<(usize, f32)> {
    let mut best = (0.0, None);
    for (filter_index, (_, known)) in mesh.filters.iter().enumerate() {
        let areas = set_bits(mesh.areas_in_use)
            .filter(|&area| rules.rates[area] != f32::INFINITY || known.rates[area] != f32::INFINITY);
        let ratios = areas.map(|area| lesser(rules.rates[area] / known.rates[area], 1e9));
        let (least, most) =
            ratios.fold((f32::MAX, 0.0), |(least, most), ratio| (lesser(least, ratio), greater(most, ratio)));
        if least / most > best.0 {
            best = (least / most, Some((filter_index, least)));
        }
    }
    best.1
}
