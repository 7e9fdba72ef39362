//! Finds everybody's nearest neighbours. Four that stand together share one search, with a lane for each.

use wide::{f32x4, i32x4};

use super::grid::{Grid, PILE, Tier};
use super::nearest::MAX_NEAR;
use super::shortlist::{MAX_OFFER, Shortlist};
use super::vector::Vector;
use crate::geometry::{greater, lesser};
use crate::team::{CHUNK, Team};

/// In a crowd, a search reaches only so far that it expects this many times what it is asked for.
const SURPLUS: f32 = 1.5;

/// Those that share a search are within this many cells of the first.
const PARTY: f32 = 2.0;

/// For each mask of four lanes: those that are set, and how many they are.
const SET_LANES: [[i32; 4]; 16] = {
    let (mut table, mut mask) = ([[0; 4]; 16], 1usize);
    while mask < 16 {
        let [a, b, c, _] = table[mask & (mask - 1)];
        table[mask] = [mask.trailing_zeros() as i32, a, b, c];
        mask += 1;
    }
    table
};
const SET_COUNT: [u8; 16] = [0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4];

/// One that has neighbours, and is one.
#[derive(Clone, Copy, Debug, Default)]
pub struct Seeker<V> {
    pub at: V,
    /// Negative if it takes no part.
    pub radius: f32,
    /// It finds those whose edge is within the second distance of its centre, or within the first where there are plenty.
    pub reach: [f32; 2],
    /// How many; 0 if it is only sought.
    pub wanted: u32,
    /// It finds only those whose `layers` share a bit with its `avoids`, and whose `extent` overlaps its `view`.
    pub layers: u32,
    pub avoids: u32,
    pub extent: [f32; 2],
    pub view: [f32; 2],
}

#[derive(Clone, Copy, Debug, Default)]
struct List {
    count: u32,
    items: [u32; MAX_NEAR],
}

#[derive(Debug, Default)]
pub struct Neighbours<V> {
    grid: Grid<V>,
    /// In the order of the grid, so that a search reads memory in a row: seekers, their numbers, their centres axis by
    /// axis with three to spare, and what they found.
    seekers: Vec<Seeker<V>>,
    numbers: Vec<u32>,
    axes: [Vec<f32>; 3],
    lists: Vec<List>,
    /// By number: its place in that order.
    places: Vec<u32>,
}

impl<V: Vector> Neighbours<V> {
    /// `reach` is how far a usual search goes.
    pub fn find(&mut self, team: &mut Team, seekers: &[Seeker<V>], reach: f32) {
        let present = (0..).zip(seekers).filter(|(_, seeker)| seeker.radius >= 0.0);
        self.grid.fill(present.map(|(number, seeker)| (number, seeker.at, seeker.radius)), reach);
        self.arrange(seekers);
        let mut lists = std::mem::take(&mut self.lists);
        lists.resize(self.seekers.len(), List::default());
        team.each(lists.chunks_mut(CHUNK), |first, lists| self.search_chunk(first, lists));
        self.lists = lists;
    }

    /// The numbers of those that one which takes part has found, nearest first.
    #[inline]
    pub fn of(&self, number: usize) -> &[u32] {
        let list = &self.lists[self.places[number] as usize];
        &list.items[..list.count as usize]
    }

    fn arrange(&mut self, seekers: &[Seeker<V>]) {
        self.numbers.clear();
        self.grid.tiers.iter().for_each(|tier| self.numbers.extend(tier.entries.iter().map(|entry| entry.1)));
        self.seekers.clear();
        self.seekers.extend(self.numbers.iter().map(|&number| seekers[number as usize]));
        self.places.resize(seekers.len(), 0);
        (0..).zip(&self.numbers).for_each(|(place, &number)| self.places[number as usize] = place);
        for (k, axis) in self.axes.iter_mut().enumerate().take(V::AXES) {
            axis.clear();
            self.grid.tiers.iter().for_each(|tier| axis.extend(tier.entries.iter().map(|entry| entry.0[k])));
            axis.extend([0.0; 3]);
        }
    }

    fn search_chunk(&self, first: usize, lists: &mut [List]) {
        let (mut shortlist, width) = (Shortlist::new(), PARTY / self.grid.tiers[0].per_metre);
        lists.iter_mut().for_each(|list| list.count = 0);
        let mut waiting = (first..first + lists.len()).filter(|&place| self.seekers[place].wanted > 0).peekable();
        while let Some(leader) = waiting.next() {
            let (mut places, at) = ([leader; 4], self.seekers[leader].at);
            for place in &mut places[1..] {
                *place =
                    waiting.next_if(|&next| (self.seekers[next].at - at).squared() < width * width).unwrap_or(leader);
            }
            let party = Party::new(places, &self.seekers);
            shortlist.start(party.wanted);
            let [usual, large] = &self.grid.tiers;
            for (tier, offset) in [(usual, 0), (large, usual.entries.len())] {
                if !tier.entries.is_empty() {
                    self.search(&party, tier, offset, &mut shortlist);
                }
            }
            for (lane, count) in shortlist.counts().into_iter().enumerate() {
                let list = &mut lists[places[lane] - first];
                list.count = self.seekers[places[lane]].wanted.min(count as u32);
                list.items
                    .iter_mut()
                    .zip(shortlist.items(lane))
                    .for_each(|(item, place)| *item = self.numbers[place as usize]);
            }
        }
    }

    /// Searches a tier whose entries start at the place `offset`.
    #[inline]
    fn search(&self, party: &Party, tier: &Tier<V>, offset: usize, shortlist: &mut Shortlist) {
        let middle = V::from_axes(|k| party.at[k].as_array().iter().sum::<f32>() / 4.0);
        let plenty = f32x4::splat(tier.reach_for(middle, SURPLUS * party.wanted as f32));
        let reach = plenty.fast_max(party.reach[0] + tier.widest).fast_min(party.reach[1] + tier.widest);
        let fold = |lanes: f32x4, pick: fn(f32, f32) -> f32| {
            let [a, b, c, d] = lanes.to_array();
            pick(pick(a, b), pick(c, d))
        };
        let bounds =
            [V::from_axes(|k| fold(party.at[k] - reach, lesser)), V::from_axes(|k| fold(party.at[k] + reach, greater))];
        let (mut found, mut count, most) = ([0; MAX_OFFER], 0, reach * reach);
        let axes: [&[f32]; 3] = std::array::from_fn(|k| &self.axes[k.min(V::AXES - 1)][..self.seekers.len() + 3]);
        tier.runs(bounds, |run| {
            let (mut first, end) = (offset + run.start, offset + run.end);
            while first < end {
                let centres = std::array::from_fn(|k| f32x4::from(&axes[k][first..first + 4]));
                let mask = party.reaches::<V>(centres, most) & [0, 1, 3, 7, 15][(end - first).min(4)];
                let places = i32x4::from(SET_LANES[mask & 15]) + i32x4::splat(first as i32);
                first += 4;
                found[count..][..4].copy_from_slice(places.as_array());
                count += usize::from(SET_COUNT[mask & 15]);
                if count > MAX_OFFER - 4 {
                    self.judge(party, most, &found[..std::mem::take(&mut count)], shortlist);
                    if shortlist.is_all_under(-PILE * tier.widest) {
                        return false;
                    }
                }
            }
            true
        });
        self.judge(party, most, &found[..count], shortlist);
    }

    /// Offers the seekers at these places to those of a party that count them.
    #[inline(never)]
    fn judge(&self, party: &Party, most: f32x4, places: &[i32], shortlist: &mut Shortlist) {
        shortlist.offer(places, |place| {
            let other = &self.seekers[place as usize];
            let squared = sum_of_squares::<V>(|k| party.at[k] - other.at[k]);
            let gap = squared.sqrt() - other.radius;
            let is_near = squared.simd_le(most) & gap.simd_le(party.reach[1]);
            let is_level = party.view[0].simd_lt(f32x4::splat(other.extent[1]))
                & party.view[1].simd_gt(f32x4::splat(other.extent[0]));
            let is_ignored = party.places.simd_eq(i32x4::splat(place))
                | (party.avoids & i32x4::splat(other.layers as i32)).simd_eq(i32x4::ZERO);
            let is_ignored = f32x4::from(is_ignored.to_array().map(|bits| f32::from_bits(bits as u32)));
            (gap, is_near & is_level & !is_ignored)
        });
    }
}

/// Four seekers, of which some may be the same.
struct Party {
    places: i32x4,
    at: [f32x4; 3],
    reach: [f32x4; 2],
    avoids: i32x4,
    view: [f32x4; 2],
    /// The most that any wants.
    wanted: usize,
}

impl Party {
    #[inline]
    fn new<V: Vector>(places: [usize; 4], seekers: &[Seeker<V>]) -> Self {
        let [a, b, c, d] = [&seekers[places[0]], &seekers[places[1]], &seekers[places[2]], &seekers[places[3]]];
        Self {
            places: places.map(|place| place as i32).into(),
            at: std::array::from_fn(|k| {
                if k < V::AXES { [a.at[k], b.at[k], c.at[k], d.at[k]].into() } else { f32x4::ZERO }
            }),
            reach: std::array::from_fn(|k| [a.reach[k], b.reach[k], c.reach[k], d.reach[k]].into()),
            avoids: [a.avoids as i32, b.avoids as i32, c.avoids as i32, d.avoids as i32].into(),
            view: std::array::from_fn(|k| [a.view[k], b.view[k], c.view[k], d.view[k]].into()),
            wanted: a.wanted.max(b.wanted).max(c.wanted.max(d.wanted)) as usize,
        }
    }

    /// A bit for each of four centres whose squared distance from any seeker is at most that seeker's lane of `most`.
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
