//! The parts of a volume that the level seals off from its largest one.
//!
//! They only ever prove that a goal is out of reach. Obstacles cannot open a way, so they leave them as they are, and a
//! pocket near which the level changes is forgotten.

use glam::Vec3;

use super::octree::Octree;
use super::sealed::Pockets;
use super::span::Span;
use super::tree::{Cube, rank};
use crate::sets::Sets;
use crate::work::Workers;

/// Past this many leaves, finding pockets would take more memory than the volume is worth.
const MAX_LEAVES: usize = 1 << 24;

/// How many leaves are looked at in one piece of work, and how many such pieces are held at once.
const BATCH: usize = 4096;
const BATCHES: usize = 64;

/// The number of the largest part, and of whatever is in no known pocket.
pub const OPEN: u32 = u32::MAX;

impl Pockets {
    pub fn new(tree: &Octree, workers: Workers) -> Self {
        let leaves = tree.free_leaves(MAX_LEAVES);
        if leaves.len() == MAX_LEAVES {
            return Self::default();
        }
        let ranks: Vec<u64> = leaves.iter().map(|leaf| rank(leaf.min)).collect();
        let (parts, count) = join(tree, &leaves, &ranks, workers).labels();
        let (mut spans, mut sizes) = (vec![None::<Span>; count], vec![0.0; count]);
        for (span, &part) in leaves.iter().map(|leaf| leaf.span()).zip(&parts) {
            let own = spans[part as usize].get_or_insert(span);
            *own = Span { min: own.min.min(span.min), max: own.max.max(span.max) };
            sizes[part as usize] += span.shared(tree.frame.bounds).as_dvec3().element_product();
        }
        (0..count).max_by(|&a, &b| sizes[a].total_cmp(&sizes[b])).into_iter().for_each(|largest| spans[largest] = None);
        let mut runs: Vec<_> = ranks.into_iter().zip(parts).collect();
        runs.dedup_by_key(|run| run.1);
        Self { runs: runs.into(), spans }
    }
}

fn join(tree: &Octree, leaves: &[Cube], ranks: &[u64], workers: Workers) -> Sets {
    let (mut sets, firsts) = (Sets::new(leaves.len()), (0..leaves.len()).step_by(BATCH).collect::<Vec<_>>());
    let pairs = |&first: &usize| {
        let mut pairs = Vec::new();
        for (index, &leaf) in (first..).zip(&leaves[first..]).take(BATCH) {
            tree.neighbours(leaf, |other, face| {
                // The smaller of two leaves sees only the one, so it does the looking up.
                if (other.level, face.is_upper) > (leaf.level, false) {
                    pairs.push((index as u32, find(ranks, index, rank(other.min)) as u32));
                }
            });
        }
        pairs
    };
    firsts.chunks(BATCHES).flat_map(|firsts| workers.map(firsts, pairs)).flatten().for_each(|(a, b)| sets.join(a, b));
    sets
}

/// The index of a rank, which is most often close to `near`.
fn find(ranks: &[u64], near: usize, wanted: u64) -> usize {
    let (first, last) = (near.saturating_sub(32), (near + 32).min(ranks.len() - 1));
    let (first, last) =
        if (ranks[first]..=ranks[last]).contains(&wanted) { (first, last) } else { (0, ranks.len() - 1) };
    first + ranks[first..=last].partition_point(|&rank| rank < wanted)
}

impl Octree {
    /// The pocket of a free point. No way leads between points that differ in this.
    pub fn pocket(&self, point: Vec3) -> u32 {
        let (cell, Pockets { runs, spans }) = (self.cell_at(point), &*self.pockets);
        let run = runs[..runs.partition_point(|run| run.0 <= rank(cell))].last();
        let is_in = |part: &u32| spans[*part as usize].is_some_and(|span| span.holds(cell.as_vec3() + 0.5));
        run.map(|run| run.1).filter(is_in).unwrap_or(OPEN)
    }

    /// A box round the pocket of a free point.
    pub fn pocket_span(&self, point: Vec3) -> Span {
        self.pockets.spans.get(self.pocket(point) as usize).copied().flatten().unwrap_or(self.frame.bounds)
    }
}
