//! Finds the round things nearest to a point.

use wide::i32x4;

use super::vector::Vector;
use crate::geometry::{floor, greater, lesser};

/// The most neighbours that anyone looks at.
pub const MAX_NEAR: usize = 16;

/// How many candidates are gathered before the furthest are dropped.
const ROOM: usize = 2 * MAX_NEAR;

/// In a crowd, a search reaches only so far that it expects this many times what it is asked for.
const SURPLUS: f32 = 1.5;

#[derive(Clone, Debug, Default)]
pub struct Grid<V> {
    /// Things of about the usual size, then much larger ones, which would make every search among the first wide.
    tiers: [Tier<V>; 2],
}

/// A grid that wraps round, so that its memory depends on the count alone.
#[derive(Clone, Debug, Default)]
struct Tier<V> {
    per_metre: f32,
    widest: f32,
    /// How many bits of a cell's coordinate count, along each axis.
    bits: [u32; 3],
    starts: Vec<u32>,
    entries: Vec<(V, u32)>,
    /// The entries before they are sorted, each with its cell.
    loose: Vec<(V, u32, u32)>,
}

/// The nearest so far, each by its gap and then by the order of finding.
pub struct Nearest {
    wanted: usize,
    count: usize,
    keys: [i32; ROOM],
    items: [u32; ROOM],
}

impl Nearest {
    #[inline]
    pub fn new(wanted: usize) -> Self {
        Self { wanted: wanted.clamp(1, MAX_NEAR), count: 0, keys: [0; ROOM], items: [0; ROOM] }
    }

    /// Nearest first.
    #[inline]
    pub fn items(&self) -> &[u32] {
        &self.items[..self.count]
    }

    /// Sorts by counting the lesser keys, which takes no branch.
    #[inline]
    fn prune(&mut self) {
        if self.count > MAX_NEAR {
            self.sort::<{ ROOM / 4 }>()
        } else {
            self.sort::<{ MAX_NEAR / 4 }>()
        }
        self.count = self.count.min(self.wanted);
    }

    #[inline(always)]
    fn sort<const GROUPS: usize>(&mut self) {
        let (keys, items, mut ranks) = (self.keys, self.items, [i32x4::ZERO; GROUPS]);
        let groups: [i32x4; GROUPS] = std::array::from_fn(|group| keys.as_chunks::<4>().0[group].into());
        for &key in &keys[..self.count] {
            (0..GROUPS).for_each(|group| ranks[group] -= groups[group].simd_gt(i32x4::splat(key)));
        }
        for k in 0..self.count.min(4 * GROUPS) {
            let rank = ranks[k / 4].as_array()[k % 4];
            (self.keys[rank as usize % ROOM], self.items[rank as usize % ROOM]) =
                (keys[k] & -(ROOM as i32) | rank, items[k]);
        }
    }
}

/// Orders gaps as their bits do, and leaves the lowest bits free.
#[inline]
fn key(gap: f32) -> i32 {
    let bits = gap.to_bits() as i32;
    (bits ^ (bits >> 31 & i32::MAX)) & -(ROOM as i32)
}

/// Within 6%: a third of the exponent, and of what the other bits add to it.
#[inline]
fn rough_cube_root(value: f32) -> f32 {
    f32::from_bits(value.to_bits() / 3 + 1f32.to_bits() / 3 * 2)
}

impl<V: Vector> Grid<V> {
    /// Takes each thing's number, centre and radius. `reach` is how far a usual search goes.
    pub fn fill(&mut self, things: impl Iterator<Item = (u32, V, f32)> + Clone, reach: f32) {
        let (sum, count) =
            things.clone().fold((0.0, 0.0), |(sum, count), thing| (sum + f64::from(thing.2), count + 1.0));
        let usual = (2.0 * sum / count) as f32;
        for tier in &mut self.tiers {
            tier.loose.clear();
            tier.widest = 0.0;
        }
        for (item, at, radius) in things {
            let tier = &mut self.tiers[usize::from(radius > usual)];
            tier.loose.push((at, item, 0));
            tier.widest = greater(tier.widest, radius);
        }
        self.tiers.iter_mut().for_each(|tier| tier.sort(reach));
    }

    /// Finds the things whose edge is within the second of `reach` from a point, or within the first where there are
    /// plenty. `gap` gets each with the distance to its centre, and gives what to order it by, if it counts.
    #[inline]
    pub fn find(&self, at: V, reach: [f32; 2], gap: impl Fn(u32, f32) -> Option<f32>, nearest: &mut Nearest) {
        for tier in self.tiers.iter().filter(|tier| !tier.entries.is_empty()) {
            let plenty = tier.reach_for(at, SURPLUS * nearest.wanted as f32);
            tier.find(at, lesser(greater(plenty, reach[0] + tier.widest), reach[1] + tier.widest), &gap, nearest);
        }
        nearest.prune();
    }
}

impl<V: Vector> Tier<V> {
    fn sort(&mut self, reach: f32) {
        self.entries.clear();
        if self.loose.is_empty() {
            return;
        }
        self.per_metre = 1.5 / greater(reach + self.widest, 0.01);
        let mut spans = [(f32::INFINITY, f32::NEG_INFINITY); 3];
        for (at, ..) in &self.loose {
            (0..V::AXES).for_each(|k| spans[k] = (lesser(spans[k].0, at[k]), greater(spans[k].1, at[k])));
        }
        let cells = |(low, high): (f32, f32)| (((high - low) * self.per_metre) as u32).clamp(2, 1 << 20) + 2;
        self.bits = std::array::from_fn(|k| if k < V::AXES { cells(spans[k]).next_power_of_two().ilog2() } else { 0 });
        let most = (4 * self.loose.len()).max(64).ilog2();
        while self.bits.iter().sum::<u32>() > most {
            self.bits.iter_mut().max().into_iter().for_each(|bits| *bits -= 1);
        }
        self.starts.clear();
        self.starts.reserve((1 << most) + 2);
        self.starts.resize((1 << self.bits.iter().sum::<u32>()) + 2, 0);
        for k in 0..self.loose.len() {
            let [x, y, z] = self.cell(self.loose[k].0, 0.0);
            let cell = self.row(y, z) + self.wrap(x, 0);
            self.loose[k].2 = cell as u32;
            self.starts[cell + 2] += 1;
        }
        self.starts.iter_mut().fold(0, |sum, start| {
            *start += sum;
            *start
        });
        self.entries.resize(self.loose.len(), Default::default());
        for &(at, item, cell) in &self.loose {
            let next = &mut self.starts[cell as usize + 1];
            self.entries[*next as usize] = (at, item);
            *next += 1;
        }
    }

    #[inline]
    fn cell(&self, at: V, shift: f32) -> [i32; 3] {
        std::array::from_fn(|k| if k < V::AXES { floor((at[k] + shift) * self.per_metre) } else { 0 })
    }

    #[inline]
    fn wrap(&self, coordinate: i32, axis: usize) -> usize {
        coordinate as usize & ((1 << self.bits[axis]) - 1)
    }

    #[inline]
    fn row(&self, y: i32, z: i32) -> usize {
        (self.wrap(z, 2) << self.bits[1] | self.wrap(y, 1)) << self.bits[0]
    }

    /// Visits the entries of a box of cells, a run at a time, until `visit` says false.
    #[inline]
    fn runs(&self, low: [i32; 3], high: [i32; 3], mut visit: impl FnMut(&[(V, u32)]) -> bool) {
        let counts: [i32; 3] = std::array::from_fn(|k| high[k].saturating_sub(low[k]).min((1 << self.bits[k]) - 1) + 1);
        let (first, width) = (self.wrap(low[0], 0), 1 << self.bits[0]);
        let end = first + counts[0] as usize;
        for z in 0..counts[2] {
            for y in 0..counts[1] {
                let row = self.row(low[1].wrapping_add(y), low[2].wrapping_add(z));
                let run = |from: usize, to: usize| {
                    &self.entries[self.starts[row + from] as usize..self.starts[row + to] as usize]
                };
                if !visit(run(first, end.min(width))) || (end > width && !visit(run(0, end - width))) {
                    return;
                }
            }
        }
    }

    /// The radius that holds about this many things, by how full the cells round a point are.
    #[inline]
    fn reach_for(&self, at: V, count: f32) -> f32 {
        let (half, mut found) = (0.5 / self.per_metre, 0);
        self.runs(self.cell(at, -half), self.cell(at, half), |run| {
            found += run.len();
            true
        });
        // Half of a cell each way covers two cells along each axis.
        let share = count / found as f32;
        let cells =
            if V::AXES == 2 { (share * (4.0 / std::f32::consts::PI)).sqrt() } else { rough_cube_root(share * 1.91) };
        cells / self.per_metre
    }

    #[inline]
    fn find(&self, at: V, reach: f32, gap: &impl Fn(u32, f32) -> Option<f32>, nearest: &mut Nearest) {
        let (mut near, mut count) = ([(0.0, 0); 2 * ROOM], 0);
        // Says false in a pile so deep that looking on would take quadratic time.
        let mut sift = |near: &[(f32, u32)]| {
            for &(squared, item) in near {
                let Some(gap) = gap(item, squared.sqrt()) else { continue };
                if nearest.count == ROOM {
                    nearest.prune();
                    if nearest.keys[nearest.count - 1] < key(-0.2 * self.widest) {
                        return false;
                    }
                }
                (nearest.keys[nearest.count], nearest.items[nearest.count]) = (key(gap) | nearest.count as i32, item);
                nearest.count += 1;
            }
            true
        };
        self.runs(self.cell(at, -reach), self.cell(at, reach), |run| {
            run.chunks(ROOM).all(|part| {
                for &(other, item) in part {
                    let squared = (other - at).squared();
                    near[count % (2 * ROOM)] = (squared, item);
                    count += usize::from(squared <= reach * reach);
                }
                count < ROOM || sift(&near[..std::mem::take(&mut count)])
            })
        });
        sift(&near[..count]);
    }
}
