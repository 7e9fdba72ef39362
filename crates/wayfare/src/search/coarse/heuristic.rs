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

    /// Visits the estimates for a tile's nodes, four at a time. Past the last node, they are those of the last.
    #[inline(always)]
    pub fn visit(&self, linked: &LinkedTile, mut visit: impl FnMut(f32x4)) {
        let Some((filter_index, factor)) = self.landmarks else {
            return linked
                .nodes
                .chunks(4)
                .for_each(|nodes| visit(self.straight.at_four(four(nodes).map(|node| node.at))));
        };
        for (nodes, landmark_costs) in linked.nodes.chunks(4).zip(linked.landmark_costs[filter_index].chunks(4)) {
            let ([a, b, c, d], [e, f, g, h]) = (four(nodes), four(landmark_costs));
            let straight = self.straight.at_four([a.at, b.at, c.at, d.at]);
            let [e, f, g, h] = f32x4::transpose([self.gaps(e), self.gaps(f), self.gaps(g), self.gaps(h)]);
            let widest = e.fast_max(f).fast_max(g.fast_max(h));
            // A landmark that reaches only one of the two says nothing of how far apart they are.
            visit(straight.fast_max((widest & widest.simd_lt(f32x4::splat(UNKNOWN / 2.0))) * factor));
        }
    }

    /// Four differences between a node's landmark costs and the goal's, the widest of all among them.
    #[inline(always)]
    fn gaps(&self, landmark_costs: &LandmarkCosts) -> f32x4 {
        let ([a, b, c, d], [e, f, g, h]) = (lanes(landmark_costs), self.goal);
        (a - e).abs().fast_max((b - f).abs()).fast_max((c - g).abs().fast_max((d - h).abs()))
    }
}

/// One to four items, with the last repeated to make four.
#[inline(always)]
fn four<T>(items: &[T]) -> [&T; 4] {
    let item = |k: usize| &items[k.min(items.len() - 1)];
    [item(0), item(1), item(2), item(3)]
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
