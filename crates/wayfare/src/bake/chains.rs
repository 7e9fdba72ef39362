//! Joins a sheet's rails end to end, and simplifies the result.

use glam::Vec2;

use super::fence::Rail;
use super::metrics::CRACK;
use super::simplify::Simplifier;
use crate::clip::{Point, from_lattice};
use crate::geometry::Rect;

/// How far simplifying may move a barrier, in metres.
const TOLERANCE: f32 = 0.005;

/// A lone drop no longer than this is the end of a crack, or two cracks meeting.
const CRACK_END: f32 = 2.5 * CRACK;

/// Polylines; a closed one ends with its first point.
#[derive(Default)]
pub struct Chains {
    points: Vec<Vec2>,
    ends: Vec<usize>,
    /// Both ends of each rail, ordered by place: the place, and twice the rail's index plus which end it is.
    joints: Vec<(u64, u32)>,
    /// For each end of each rail: where its place starts in `joints`.
    places: Vec<u32>,
    used: Vec<bool>,
    chain: Vec<Vec2>,
    simplifier: Simplifier,
}

fn key(point: Point) -> u64 {
    u64::from(point.x as u32 ^ 1 << 31) << 32 | u64::from(point.y as u32 ^ 1 << 31)
}

impl Chains {
    pub fn iter(&self) -> impl Iterator<Item = &[Vec2]> + Clone {
        let starts = std::iter::once(0).chain(self.ends.iter().copied());
        starts.zip(&self.ends).map(|(start, &end)| &self.points[start..end])
    }

    pub fn fill(&mut self, rails: &mut Vec<Rail>) {
        self.points.clear();
        self.ends.clear();
        self.index(rails);
        for first in 0..rails.len() {
            if std::mem::replace(&mut self.used[first], true) {
                continue;
            }
            self.chain.clear();
            self.chain.extend(rails[first].ends.map(from_lattice));
            let mut solid = rails[first].solid | self.extend(2 * first + 1, rails);
            if self.chain.first() != self.chain.last() {
                self.chain.reverse();
                solid |= self.extend(2 * first, rails);
            }
            let bounds = Rect::around(self.chain.iter().copied());
            if solid || bounds.min.distance(bounds.max) > CRACK_END {
                self.points.push(self.chain[0]);
                self.simplifier.run(&self.chain, TOLERANCE, |point| self.points.push(point));
                self.ends.push(self.points.len());
            }
        }
    }

    fn index(&mut self, rails: &mut Vec<Rail>) {
        rails.retain(|rail| rail.ends[0] != rail.ends[1]);
        rails.iter_mut().filter(|rail| key(rail.ends[0]) > key(rail.ends[1])).for_each(|rail| rail.ends.reverse());
        rails.sort_unstable_by_key(|rail| (rail.ends.map(key), !rail.solid));
        rails.dedup_by_key(|rail| rail.ends);
        self.joints.clear();
        self.joints.extend(rails.iter().flat_map(|rail| rail.ends.map(key)).zip(0..));
        self.joints.sort_unstable();
        self.places.resize(self.joints.len(), 0);
        let mut start = 0;
        for place in self.joints.chunk_by(|a, b| a.0 == b.0) {
            place.iter().for_each(|&(_, end)| self.places[end as usize] = start);
            start += place.len() as u32;
        }
        self.used.clear();
        self.used.resize(rails.len(), false);
    }

    /// Follows unused rails from an end, the straightest at each fork. Says whether any was solid.
    fn extend(&mut self, mut end: usize, rails: &[Rail]) -> bool {
        let mut solid = false;
        while let [first, .., last] = self.chain[..]
            && first != last
        {
            let heading = last - self.chain[self.chain.len() - 2];
            let far = |end: usize| from_lattice(rails[end / 2].ends[1 - end % 2]);
            let straightness = |end: usize| (far(end) - last).normalize().dot(heading);
            let joints = &self.joints[self.places[end] as usize..];
            let here = joints.iter().take_while(|joint| joint.0 == joints[0].0).map(|joint| joint.1 as usize);
            let unused = here.filter(|&end| !self.used[end / 2]);
            let Some(next) = unused.max_by(|&a, &b| straightness(a).total_cmp(&straightness(b))) else { break };
            self.chain.push(far(next));
            self.used[next / 2] = true;
            solid |= rails[next / 2].solid;
            end = next ^ 1;
        }
        solid
    }
}
