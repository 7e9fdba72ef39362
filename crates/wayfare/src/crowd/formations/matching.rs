//! Gives agents slots so that their ways do not cross.
//!
//! It seeks the least sum of squared distances. Agents that then go straight and arrive together keep their order, and
//! never meet (Turpin, Michael and Kumar 2014). Both sets are halved along one axis again and again, and pairs then
//! swap while that gains.

use glam::Vec2;

use crate::math::geometry::Rect;

/// Pairs swap only within blocks of this many, which keeps the time nearly linear.
const BLOCK: usize = 256;
/// The pairs of a block get at most this many passes. They seldom need ten.
const MAX_PASSES: usize = 32;

/// Returns the index of each start's slot. There must be as many slots as starts.
pub fn match_slots(starts: &[Vec2], slots: &[Vec2]) -> Vec<usize> {
    debug_assert_eq!(starts.len(), slots.len());
    let (mut agents, mut places) = (Vec::from_iter(0..starts.len()), Vec::from_iter(0..slots.len()));
    halve(&mut agents, starts, &mut places, slots);
    let mut pairs: Vec<(usize, usize)> = agents.into_iter().zip(places).collect();
    improve(&mut pairs, 0.0, |pair| [starts[pair.0], slots[pair.1]], |a, b| std::mem::swap(&mut a.1, &mut b.1));
    pairs.sort_unstable();
    pairs.into_iter().map(|pair| pair.1).collect()
}

/// Sorts two lists of indices by recursive halving, so that entries with the same position in both lists lie in the
/// same part of their sets of points.
fn halve(agents: &mut [usize], starts: &[Vec2], places: &mut [usize], slots: &[Vec2]) {
    if agents.len() < 2 {
        return;
    }
    let Rect { min, max } = Rect::around(places.iter().map(|&place| slots[place]));
    let axis = usize::from(max.y - min.y > max.x - min.x);
    agents.sort_unstable_by(|&a, &b| starts[a][axis].total_cmp(&starts[b][axis]).then(a.cmp(&b)));
    places.sort_unstable_by(|&a, &b| slots[a][axis].total_cmp(&slots[b][axis]).then(a.cmp(&b)));
    let half = agents.len() / 2;
    let ((first, second), (near, far)) = (agents.split_at_mut(half), places.split_at_mut(half));
    halve(first, starts, near, slots);
    halve(second, starts, far, slots);
}

/// How much swapping the slots of two agents lowers half the sum of squared distances. Each agent is given as its start
/// and its slot.
pub fn gain([start, slot]: [Vec2; 2], [other_start, other_slot]: [Vec2; 2]) -> f32 {
    (start - other_start).dot(other_slot - slot)
}

/// The least gain for which agents on their way swap slots that are `spacing` metres apart.
pub fn least_gain(spacing: f32) -> f32 {
    spacing * spacing / 4.0
}

/// Swaps slots while that gains. `ends` gives an item's start and its slot.
pub fn improve<T>(items: &mut [T], spacing: f32, ends: impl Fn(&T) -> [Vec2; 2], swap: impl Fn(&mut T, &mut T)) {
    for block in items.chunks_mut(BLOCK) {
        for _ in 0..MAX_PASSES {
            let mut has_swapped = false;
            for k in 1..block.len() {
                let (before, rest) = block.split_at_mut(k);
                for other in before {
                    if gain(ends(&rest[0]), ends(other)) > least_gain(spacing) + 1e-4 {
                        swap(&mut rest[0], other);
                        has_swapped = true;
                    }
                }
            }
            if !has_swapped {
                break;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::random::Random;

    #[test]
    fn no_swap_improves_a_matching() {
        let mut random = Random(1);
        for count in [1, 2, 7, 40] {
            let mut points =
                || Vec::from_iter((0..count).map(|_| Vec2::new(random.unit() as f32, random.unit() as f32) * 20.0));
            let (starts, slots) = (points(), points());
            let chosen = match_slots(&starts, &slots);
            assert!((0..count).all(|slot| chosen.contains(&slot)) && chosen.len() == count);
            let cost = |agent: usize, owner: usize| starts[agent].distance_squared(slots[chosen[owner]]);
            for (a, b) in (0..count).flat_map(|a| (0..a).map(move |b| (a, b))) {
                assert!(cost(a, a) + cost(b, b) <= cost(a, b) + cost(b, a) + 0.01, "{a} and {b} of {count}");
            }
        }
    }
}
