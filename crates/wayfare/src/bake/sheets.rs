//! Splits a tile's ground into sheets: connected stretches that do not overlap themselves, margin included.
//!
//! Within a sheet, erosion is a problem in the plane. Ground that does overlap itself, such as a spiral stair, is
//! halved along straight lines until it no longer does; the halves are joined again like tiles.

use super::columns::{NONE, Spot};
use super::metrics::Metrics;

/// A core with no side longer than this, in samples, is halved only if it must be.
const SMALL: i32 = 6;

/// A block of samples, from `min` up to but excluding `max`.
#[derive(Clone, Copy, Debug)]
pub struct Block {
    pub min: [i32; 2],
    pub max: [i32; 2],
}

impl Block {
    pub fn contains(&self, x: i32, z: i32) -> bool {
        (self.min[0] <= x) & (x < self.max[0]) & (self.min[1] <= z) & (z < self.max[1])
    }

    pub fn holds(&self, spot: &Spot) -> bool {
        self.contains(spot.x.into(), spot.z.into())
    }

    pub fn grown(self, margin: i32) -> Self {
        Self { min: self.min.map(|v| v - margin), max: self.max.map(|v| v + margin) }
    }

    pub fn shared_with(self, other: Self) -> Self {
        Self { min: [0, 1].map(|k| self.min[k].max(other.min[k])), max: [0, 1].map(|k| self.max[k].min(other.max[k])) }
    }

    /// `None` if no side is longer than `least`.
    fn halves(self, least: i32) -> Option<[Self; 2]> {
        let axis = usize::from(self.max[1] - self.min[1] > self.max[0] - self.min[0]);
        let (mut low, mut high) = (self, self);
        low.max[axis] = self.min[axis].midpoint(self.max[axis]);
        high.min[axis] = low.max[axis];
        (self.max[axis] - self.min[axis] > least).then_some([low, high])
    }
}

pub struct Sheet<'a> {
    /// The part of the tile that it is responsible for.
    pub core: Block,
    /// The core with its margin.
    pub window: Block,
    /// Round its spots.
    pub bounds: Block,
    /// Whether the visitor may refuse it, to be offered its halves instead.
    pub may_refuse: bool,
    pub members: &'a [u32],
    pub spots: &'a [Spot],
    columns: &'a [(u32, u32)],
    flood: u32,
    width: i32,
}

impl Sheet<'_> {
    /// For each column of a row, from `first` up to `end`: its spot, if it has one.
    #[inline]
    pub fn row(&self, z: i32, [first, end]: [i32; 2]) -> impl Iterator<Item = Option<&Spot>> {
        let (spots, ours) = (self.spots, self.flood);
        let columns = &self.columns[(z * self.width + first) as usize..(z * self.width + end) as usize];
        columns.iter().map(move |&(flood, spot)| (flood == ours).then(|| &spots[spot as usize]))
    }

    #[inline]
    pub fn spot_at(&self, x: i32, z: i32) -> Option<&Spot> {
        let (flood, spot) =
            if self.bounds.contains(x, z) { self.columns[(z * self.width + x) as usize] } else { (0, 0) };
        (flood == self.flood).then(|| &self.spots[spot as usize])
    }
}

#[derive(Default)]
pub struct Sheets {
    /// For each column: the last flood to reach it, and the spot that it took.
    columns: Vec<(u32, u32)>,
    /// For each spot: the last flood to reach it.
    reached: Vec<u32>,
    queue: Vec<u32>,
    members: Vec<u32>,
    flood: u32,
}

impl Sheets {
    /// `visit` says whether it takes the sheet.
    pub fn visit(&mut self, spots: &[Spot], metrics: &Metrics, visit: &mut impl FnMut(&Sheet) -> bool) {
        self.columns.clear();
        self.columns.resize((metrics.width() * metrics.width()) as usize, (0, NONE));
        self.reached.clear();
        self.reached.resize(spots.len(), 0);
        self.queue.resize(spots.len(), 0);
        self.flood = 0;
        let core = Block { min: [metrics.margin; 2], max: [metrics.margin + metrics.cells; 2] };
        self.divide(spots, &mut (0..spots.len() as u32), core, metrics, visit);
    }

    fn divide(
        &mut self,
        spots: &[Spot],
        seeds: &mut dyn Iterator<Item = u32>,
        core: Block,
        metrics: &Metrics,
        visit: &mut impl FnMut(&Sheet) -> bool,
    ) {
        let (earlier, window, width) = (self.flood, core.grown(metrics.margin), metrics.width());
        for seed in seeds {
            if self.reached[seed as usize] > earlier || !core.holds(&spots[seed as usize]) {
                continue;
            }
            // Halving a core much smaller than its margin doubles the work and hardly shrinks the window.
            let halves = core.halves((metrics.margin / 2).max(1));
            let (bounds, overlaps) = self.flood_from(spots, seed, window, width, halves.is_some());
            let Self { columns, members, flood, .. } = &*self;
            let may_refuse = halves.is_some() && (0..2).any(|axis| core.max[axis] - core.min[axis] > SMALL);
            let sheet = Sheet { core, window, bounds, may_refuse, members, spots, columns, flood: *flood, width };
            if overlaps || !visit(&sheet) {
                let members = self.members.clone();
                for half in halves.into_iter().flatten() {
                    self.divide(spots, &mut members.iter().copied(), half, metrics, visit);
                }
            }
        }
    }

    /// Collects the spots connected to `seed`, and says whether two of them share a column.
    /// Unless `may_overlap`, the second of such a pair is left out.
    fn flood_from(&mut self, spots: &[Spot], seed: u32, window: Block, width: i32, may_overlap: bool) -> (Block, bool) {
        self.flood += 1;
        let (flood, columns, reached) = (self.flood, &mut self.columns[..], &mut self.reached[..]);
        let (mut min, mut max, mut overlaps) = ([i32::MAX; 2], [0; 2], false);
        // Spots are queued as soon as they are met, and dropped in their turn if they do not belong.
        let (queue, mut queued, mut next) = (&mut self.queue[..], 1, 0);
        (queue[0], reached[seed as usize]) = (seed, flood);
        self.members.clear();
        while next < queued {
            let (index, spot) = (queue[next], &spots[queue[next] as usize]);
            next += 1;
            let (x, z) = (i32::from(spot.x), i32::from(spot.z));
            let column = &mut columns[(z * width + x) as usize];
            if !window.contains(x, z) || (column.0 == flood && !may_overlap) {
                continue;
            }
            overlaps |= std::mem::replace(column, (flood, index)).0 == flood;
            (min, max) = ([min[0].min(x), min[1].min(z)], [max[0].max(x), max[1].max(z)]);
            self.members.push(index);
            for link in spot.links {
                if let Some(mark) = reached.get_mut(link as usize).filter(|mark| **mark != flood) {
                    (*mark, queue[queued]) = (flood, link);
                    queued += 1;
                }
            }
        }
        (Block { min, max: [max[0] + 1, max[1] + 1] }, overlaps)
    }
}
