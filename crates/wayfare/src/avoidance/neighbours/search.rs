//! Finds every agent's nearest neighbours. Four agents that are close together share one search of the grid, with a
//! SIMD lane for each.

use wide::{f32x4, i32x4};

use super::grid::{GridTier, PILE_OVERLAP, SpatialGrid};
use super::k_nearest::MAX_NEIGHBOURS;
use super::k_nearest_x4::{KNearestX4, MAX_OFFER};
use crate::avoidance::marked::Marked;
use crate::avoidance::vector::Vector;
use crate::math::geometry::{greater, lesser};
use crate::tasks::{CHUNK, ForkJoin};

/// In a dense crowd a search reaches only so far that it expects this many times the neighbours that it wants.
const SURPLUS: f32 = 1.5;

/// Agents share a search only within this many cells of the first, since the search covers a box round them all.
const SHARING_CELLS: f32 = 2.0;

/// For each mask of four lanes, the indices of the lanes that are set.
const SET_LANES: [[i32; 4]; 16] = {
    let (mut table, mut mask) = ([[0; 4]; 16], 1usize);
    while mask < 16 {
        let [a, b, c, _] = table[mask & (mask - 1)];
        table[mask] = [mask.trailing_zeros() as i32, a, b, c];
        mask += 1;
    }
    table
};
/// For each mask of four lanes, how many are set.
const SET_COUNT: [u8; 16] = [0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4];

/// A body that looks for neighbours and can be found by others.
#[derive(Clone, Copy, Debug, Default)]
pub struct NeighbourQuery<V> {
    pub position: V,
    /// The body's radius. A negative value leaves it out of the search altogether.
    pub radius: f32,
    /// How many neighbours to find, up to [`MAX_NEIGHBOURS`]. With 0, the body can only be found.
    pub wanted: u32,
    pub layers: u32,
    pub extent: [f32; 2],
}

/// Where a body looks, and for whom. It is worked out for each search, and only for a body that wants neighbours.
#[derive(Clone, Copy, Debug)]
pub struct QueryScope {
    /// The least and the most distance to search, from this centre to the others' edges. The denser the crowd, the
    /// nearer to the least the search stops.
    pub reach: [f32; 2],
    /// A body finds only those whose `layers` share a bit with this.
    pub avoids: u32,
    /// A body finds only those whose `extent` overlaps this. In a crowd both are ranges of height.
    pub view: [f32; 2],
}

/// The neighbours that each query has found.
#[derive(Clone, Debug, Default)]
pub struct NeighbourLists {
    /// Each list takes `stride` numbers, of which the first is its length.
    lists: Vec<u32>,
    stride: usize,
    /// For each query, the index of its list; `u32::MAX` if it took no part.
    pub places: Vec<u32>,
}

impl NeighbourLists {
    /// Packs one list for each query. Returns `None` if a list is longer than [`MAX_NEIGHBOURS`].
    pub fn from_lists(found: &[Vec<u32>]) -> Option<Self> {
        let stride =
            Some(1 + found.iter().map(Vec::len).max().unwrap_or(0)).filter(|&stride| stride <= 1 + MAX_NEIGHBOURS)?;
        let mut lists = vec![0; found.len() * stride];
        for (list, found) in lists.chunks_mut(stride).zip(found) {
            list[0] = found.len() as u32;
            list[1..][..found.len()].copy_from_slice(found);
        }
        Some(Self { lists, stride, places: (0..found.len() as u32).collect() })
    }

    /// Returns the neighbours that a query has found, nearest first.
    #[inline]
    pub fn of(&self, number: usize) -> &[u32] {
        self.places.get(number).map_or(&[], |&place| self.at(place))
    }

    /// Returns the list with this index. It is empty for a query that took no part.
    #[inline]
    pub fn at(&self, place: u32) -> &[u32] {
        let list = self.lists.get((place as usize).saturating_mul(self.stride)..).and_then(<[u32]>::split_first);
        list.map_or(&[], |(&length, items)| &items[..length as usize])
    }

    /// Copies another's lists without giving up this one's memory.
    pub fn copy(&mut self, other: &Self) {
        self.lists.clone_from(&other.lists);
        self.places.clone_from(&other.places);
        self.stride = other.stride;
    }
}

/// What a search needs to know of a body that it finds, apart from its centre.
#[derive(Clone, Copy, Debug)]
struct Candidate {
    radius: f32,
    layers: u32,
    extent: [f32; 2],
}

/// The memory of the neighbour search.
#[derive(Debug, Default)]
pub struct NeighbourSearch<V> {
    grid: SpatialGrid<V>,
    /// The bodies in the order of the grid, so that a search reads memory in sequence. A *place* is an index into this.
    candidates: Vec<Candidate>,
    /// The caller's index for each of the bodies.
    numbers: Vec<u32>,
    /// How many neighbours each of them wants.
    wanted: Vec<u8>,
    /// Their centres, axis by axis. Each axis has three values of padding, so that four can always be loaded.
    axes: [Vec<f32>; 3],
}

impl<V: Vector> NeighbourSearch<V> {
    /// Answers all queries into `found`. `reach` is the radius of a typical search.
    pub fn find(
        &mut self,
        fork_join: &mut ForkJoin,
        queries: &[NeighbourQuery<V>],
        scope: impl Fn(usize) -> QueryScope + Sync,
        reach: f32,
        found: &mut NeighbourLists,
    ) {
        self.fill_grid(queries, reach);
        self.answer(fork_join, queries, scope, found);
    }

    /// The first half of [`find`](Self::find), which puts the bodies into the grid.
    pub fn fill_grid(&mut self, queries: &[NeighbourQuery<V>], reach: f32) {
        let present = (0..).zip(queries).filter(|(_, query)| query.radius >= 0.0);
        self.grid.fill(present.map(|(number, query)| (number, query.position, query.radius)), reach);
    }

    pub fn grid(&self) -> &SpatialGrid<V> {
        &self.grid
    }

    /// The second half of [`find`](Self::find). The queries must have the centres and radii that they had in the first.
    pub fn answer(
        &mut self,
        fork_join: &mut ForkJoin,
        queries: &[NeighbourQuery<V>],
        scope: impl Fn(usize) -> QueryScope + Sync,
        found: &mut NeighbourLists,
    ) {
        self.arrange(queries);
        found.places.clear();
        found.places.resize(queries.len(), u32::MAX);
        (0..).zip(&self.numbers).for_each(|(place, &number)| found.places[number as usize] = place);
        let stride = 1 + usize::from(self.wanted.iter().copied().max().unwrap_or(0));
        found.stride = stride;
        found.lists.resize(self.numbers.len() * stride, 0);
        let chunks = found.lists.chunks_mut(CHUNK * stride);
        fork_join.each(chunks, |first, lists| self.search_chunk(&scope, first, lists, stride));
    }

    /// Copies the bodies into the order of the grid.
    fn arrange(&mut self, queries: &[NeighbourQuery<V>]) {
        self.numbers.clear();
        self.grid.tiers.iter().for_each(|tier| self.numbers.extend(tier.entries.iter().map(|entry| entry.1)));
        self.wanted.resize(self.numbers.len(), 0);
        self.candidates.clear();
        self.candidates.extend(self.numbers.iter().zip(&mut self.wanted).map(|(&number, wanted)| {
            let query = &queries[number as usize];
            *wanted = query.wanted as u8;
            Candidate { radius: query.radius, layers: query.layers, extent: query.extent }
        }));
        for (k, axis) in self.axes.iter_mut().enumerate().take(V::AXES) {
            axis.clear();
            axis.reserve(self.numbers.len() + 3);
            self.grid.tiers.iter().for_each(|tier| axis.extend(tier.entries.iter().map(|entry| entry.0[k])));
            axis.extend([0.0; 3]);
        }
    }

    /// Fills the lists of the queries from the place `first` on.
    fn search_chunk(&self, scope: &impl Fn(usize) -> QueryScope, first: usize, lists: &mut [u32], stride: usize) {
        let (mut best, width) = (KNearestX4::new(), SHARING_CELLS / self.grid.tiers[0].cells_per_metre);
        lists.iter_mut().step_by(stride).for_each(|length| *length = 0);
        let position = |place: usize| V::from_axes(|k| self.axes[k][place]);
        let waiting = Marked::among(&self.wanted[first..][..lists.len() / stride], |&wanted| wanted > 0);
        let mut waiting = waiting.map(|k| first + k).peekable();
        while let Some(leader) = waiting.next() {
            let (mut places, at) = ([leader; 4], position(leader));
            for place in &mut places[1..] {
                *place = waiting.next_if(|&next| (position(next) - at).squared() < width * width).unwrap_or(leader);
            }
            let group = self.group(places, scope);
            best.start(group.wanted);
            let [usual, large] = &self.grid.tiers;
            for (tier, offset) in [(usual, 0), (large, usual.entries.len())] {
                if !tier.entries.is_empty() {
                    self.search(&group, tier, offset, &mut best);
                }
            }
            for (lane, count) in best.counts().into_iter().enumerate() {
                let list = &mut lists[(places[lane] - first) * stride..][..stride];
                list[0] = u32::from(self.wanted[places[lane]]).min(count as u32);
                let found = list[1..].iter_mut().zip(best.items(lane));
                found.for_each(|(item, place)| *item = self.numbers[place as usize]);
            }
        }
    }

    #[inline]
    fn group(&self, places: [usize; 4], scope: &impl Fn(usize) -> QueryScope) -> QueryX4 {
        let ([p, q, r, s], scope) = (places, |place: usize| scope(self.numbers[place] as usize));
        let ([a, b, c, d], wanted) = ([scope(p), scope(q), scope(r), scope(s)], &self.wanted);
        let lanes = |axis: &[f32]| f32x4::from([axis[p], axis[q], axis[r], axis[s]]);
        QueryX4 {
            places: places.map(|place| place as i32).into(),
            at: std::array::from_fn(|k| if k < V::AXES { lanes(&self.axes[k]) } else { f32x4::ZERO }),
            reach: std::array::from_fn(|k| [a.reach[k], b.reach[k], c.reach[k], d.reach[k]].into()),
            avoids: [a.avoids as i32, b.avoids as i32, c.avoids as i32, d.avoids as i32].into(),
            view: std::array::from_fn(|k| [a.view[k], b.view[k], c.view[k], d.view[k]].into()),
            wanted: wanted[p].max(wanted[q]).max(wanted[r].max(wanted[s])).into(),
        }
    }

    /// Searches one tier of the grid, whose entries start at the place `offset`.
    #[inline]
    fn search(&self, group: &QueryX4, tier: &GridTier<V>, offset: usize, best: &mut KNearestX4) {
        let middle = V::from_axes(|k| group.at[k].as_array().iter().sum::<f32>() / 4.0);
        let plenty = f32x4::splat(tier.reach_for(middle, SURPLUS * group.wanted as f32));
        let reach = plenty.fast_max(group.reach[0] + tier.max_radius).fast_min(group.reach[1] + tier.max_radius);
        let fold = |lanes: f32x4, pick: fn(f32, f32) -> f32| {
            let [a, b, c, d] = lanes.to_array();
            pick(pick(a, b), pick(c, d))
        };
        let bounds =
            [V::from_axes(|k| fold(group.at[k] - reach, lesser)), V::from_axes(|k| fold(group.at[k] + reach, greater))];
        let (mut found, mut count, most) = ([0; MAX_OFFER], 0, reach * reach);
        let axes: [&[f32]; 3] = std::array::from_fn(|k| &self.axes[k.min(V::AXES - 1)][..self.numbers.len() + 3]);
        tier.runs(bounds, |run| {
            let (mut first, end) = (offset + run.start, offset + run.end);
            while first < end {
                let centres = std::array::from_fn(|k| f32x4::from(&axes[k][first..first + 4]));
                let mask = group.reaches::<V>(centres, most) & [0, 1, 3, 7, 15][(end - first).min(4)];
                let places = i32x4::from(SET_LANES[mask & 15]) + i32x4::splat(first as i32);
                first += 4;
                found[count..][..4].copy_from_slice(places.as_array());
                count += usize::from(SET_COUNT[mask & 15]);
                if count > MAX_OFFER - 4 {
                    self.offer_candidates(group, most, &found[..std::mem::take(&mut count)], best);
                    if best.is_all_under(-PILE_OVERLAP * tier.max_radius) {
                        return false;
                    }
                }
            }
            true
        });
        self.offer_candidates(group, most, &found[..count], best);
    }

    /// Offers the bodies at these places to each of the four queries whose filters they pass.
    #[inline(never)]
    fn offer_candidates(&self, group: &QueryX4, most: f32x4, places: &[i32], best: &mut KNearestX4) {
        let axes: [&[f32]; 3] = std::array::from_fn(|k| &self.axes[k.min(V::AXES - 1)][..self.candidates.len()]);
        best.offer(places, |place| {
            let other = &self.candidates[place as usize];
            let squared = sum_of_squares::<V>(|k| group.at[k] - axes[k][place as usize]);
            let gap = squared.sqrt() - other.radius;
            let is_near = squared.simd_le(most) & gap.simd_le(group.reach[1]);
            let is_level = group.view[0].simd_lt(f32x4::splat(other.extent[1]))
                & group.view[1].simd_gt(f32x4::splat(other.extent[0]));
            let is_ignored = group.places.simd_eq(i32x4::splat(place))
                | (group.avoids & i32x4::splat(other.layers as i32)).simd_eq(i32x4::ZERO);
            let is_ignored = f32x4::from(is_ignored.to_array().map(|bits| f32::from_bits(bits as u32)));
            (gap, is_near & is_level & !is_ignored)
        });
    }
}

/// Four queries, with a SIMD lane for each. The first is repeated where fewer than four are close together.
struct QueryX4 {
    places: i32x4,
    at: [f32x4; 3],
    reach: [f32x4; 2],
    avoids: i32x4,
    view: [f32x4; 2],
    /// The most neighbours that any of the four wants.
    wanted: usize,
}

impl QueryX4 {
    /// Returns a bit for each of four centres that is in reach of any query. `most` holds the queries' squared reaches.
    #[inline(always)]
    fn reaches<V: Vector>(&self, centres: [f32x4; 3], most: f32x4) -> usize {
        let by = |lane: usize| {
            sum_of_squares::<V>(|k| centres[k] - self.at[k].as_array()[lane])
                .simd_le(f32x4::splat(most.as_array()[lane]))
        };
        (by(0) | by(1) | by(2) | by(3)).to_bitmask() as usize & 15
    }
}

#[inline(always)]
fn sum_of_squares<V: Vector>(axis: impl Fn(usize) -> f32x4) -> f32x4 {
    (1..V::AXES).fold(axis(0) * axis(0), |sum, k| sum + axis(k) * axis(k))
}

#[cfg(test)]
mod tests {
    use glam::{Vec2, Vec3};

    use super::*;
    use crate::avoidance::fixture::{point, range};
    use crate::math::random::Random;

    fn queries<V: Vector>(random: &mut Random, count: usize, spread: f32) -> (Vec<NeighbourQuery<V>>, Vec<QueryScope>) {
        let mut query = |k: usize| {
            let (floor, reach) = (range(random, 0.0, 3.0).floor() * 3.0, range(random, 1.0, 6.0));
            let query = NeighbourQuery {
                position: point(random, spread),
                radius: [-1.0, 4.0].get(k % 50).copied().unwrap_or(range(random, 0.1, 0.3)),
                wanted: k as u32 % 17,
                layers: 1 + k as u32 % 3,
                extent: [floor, floor + 2.0],
            };
            (query, QueryScope { reach: [reach; 2], avoids: 1 + k as u32 % 5, view: query.extent })
        };
        (0..count).map(&mut query).collect()
    }

    fn check_neighbours<V: Vector>(seed: u64, count: usize, spread: f32) {
        let ((all, scopes), mut found) = (queries::<V>(&mut Random(seed), count, spread), NeighbourLists::default());
        NeighbourSearch::default().find(
            &mut ForkJoin::new(1 + seed as usize % 3),
            &all,
            |k| scopes[k],
            3.0,
            &mut found,
        );
        for (index, me) in all.iter().enumerate().filter(|(_, me)| me.radius >= 0.0) {
            let gap = |other: &NeighbourQuery<V>| (other.position - me.position).length() - other.radius;
            let counts = |&(k, other): &(usize, &NeighbourQuery<V>)| {
                k != index
                    && other.radius >= 0.0
                    && scopes[index].avoids & other.layers != 0
                    && other.extent == scopes[index].view
            };
            let mut gaps: Vec<f32> = all.iter().enumerate().filter(counts).map(|(_, other)| gap(other)).collect();
            gaps.retain(|&gap| gap <= scopes[index].reach[1]);
            gaps.sort_by(f32::total_cmp);
            gaps.truncate(me.wanted as usize);
            assert_eq!(found.of(index).len(), gaps.len(), "seed {seed}, query {index}");
            for (&other, wanted) in found.of(index).iter().zip(gaps) {
                let other = (other as usize, &all[other as usize]);
                assert!(counts(&other) && (gap(other.1) - wanted).abs() < 1e-3, "seed {seed}, query {index}");
            }
        }
    }

    #[test]
    fn neighbours_are_the_nearest_that_count() {
        // From so sparse that the grid wraps round to so dense that a search meets hundreds.
        for (seed, (count, spread)) in (0..).zip([(1, 1.0), (9, 3.0), (300, 200.0), (700, 25.0), (1500, 9.0)]) {
            check_neighbours::<Vec2>(seed, count, spread);
            check_neighbours::<Vec3>(seed, count, spread / 2.0);
        }
    }
}
