//! Vertical cuts through the level, parallel to a line, made four triangles at a time.

use glam::Vec2;
use wide::f32x4;

use super::metrics::{CRACK, Metrics, SLACK};
use super::soup::Triangle;
use super::spans::{Span, Spans, Trace};
use super::topology::Facing;
use crate::geometry::{greater, lesser};

const LANES: usize = 4;

/// One corner of each of four triangles, as seen from the line.
#[derive(Clone, Copy)]
struct Corners {
    along: f32x4,
    left: f32x4,
    y: f32x4,
}

impl Corners {
    #[inline(always)]
    fn either(mask: f32x4, yes: Self, no: Self) -> Self {
        Self {
            along: mask.bitselect(yes.along, no.along),
            left: mask.bitselect(yes.left, no.left),
            y: mask.bitselect(yes.y, no.y),
        }
    }

    /// The one further right, then the other.
    #[inline(always)]
    fn ordered(a: Self, b: Self) -> (Self, Self) {
        let swap = a.left.simd_gt(b.left);
        (Self::either(swap, b, a), Self::either(swap, a, b))
    }

    /// Where the edges from these corners to others are `left` of the line.
    #[inline(always)]
    fn towards(self, other: Self, left: f32x4) -> Self {
        let t = (left - self.left) / (other.left - self.left);
        Self { along: self.along + (other.along - self.along) * t, left, y: self.y + (other.y - self.y) * t }
    }
}

/// Four triangles.
#[derive(Clone, Copy)]
struct Batch {
    /// From right to left.
    corners: [Corners; 3],
    /// A bit for each lane that is in use, that is a floor, that bounds a solid, and that faces down.
    used: u32,
    floors: u32,
    solid: u32,
    down: u32,
}

/// The triangles beside a line.
#[derive(Default)]
pub struct Flanks {
    chosen: Vec<u32>,
    batches: Vec<Batch>,
}

impl Flanks {
    /// Takes those of the `found` triangles that come within `reach` of a line. Floors count as such only if
    /// they start below `top`. Says whether any does; if none does, it takes nothing.
    pub fn fill(
        &mut self,
        all: &[Triangle],
        found: &[u32],
        [origin, direction]: [Vec2; 2],
        reach: f32,
        top: f32,
    ) -> bool {
        let left = |x: f32x4, z: f32x4| (z - origin.y) * direction.x - (x - origin.x) * direction.y;
        let is_floor = |triangle: &Triangle| triangle.is_floor() & (triangle.heights[0] <= top);
        self.chosen.resize(self.chosen.len().max(found.len()), 0);
        let (chosen, mut count, mut has_floor) = (&mut self.chosen[..], 0, false);
        for &index in found {
            let triangle = &all[index as usize];
            let left = left(triangle.lanes[0], triangle.lanes[2]);
            let is_near = left.simd_le(f32x4::splat(reach)).any() & left.simd_gt(f32x4::splat(-reach)).any();
            chosen[count] = index;
            count += usize::from(is_near);
            has_floor |= is_near & is_floor(triangle);
        }
        self.batches.clear();
        for chunk in chosen[..if has_floor { count } else { 0 }].chunks(LANES) {
            let lane = |k: usize| &all[chunk[k.min(chunk.len() - 1)] as usize];
            let (a, b, c, d) = (lane(0), lane(1), lane(2), lane(3));
            let axis = |k: usize| f32x4::transpose([a.lanes[k], b.lanes[k], c.lanes[k], d.lanes[k]]);
            let (x, y, z) = (axis(0), axis(1), axis(2));
            let corner = |k: usize| Corners {
                along: (x[k] - origin.x) * direction.x + (z[k] - origin.y) * direction.y,
                left: left(x[k], z[k]),
                y: y[k],
            };
            let (first, second) = Corners::ordered(corner(0), corner(1));
            let (second, leftmost) = Corners::ordered(second, corner(2));
            let (rightmost, middle) = Corners::ordered(first, second);
            let bits = |is: &dyn Fn(&Triangle) -> bool| {
                u32::from(is(a)) | u32::from(is(b)) << 1 | u32::from(is(c)) << 2 | u32::from(is(d)) << 3
            };
            self.batches.push(Batch {
                corners: [rightmost, middle, leftmost],
                used: (1 << chunk.len()) - 1,
                floors: bits(&is_floor),
                solid: bits(&|triangle| triangle.traits.solid),
                down: bits(&|triangle| triangle.traits.facing == Facing::Down),
            });
        }
        has_floor
    }

    /// Whether a triangle starts between two offsets on one side of the line.
    pub fn any_between(&self, near: f32, far: f32) -> bool {
        let (low, high) = (f32x4::splat(lesser(near, far)), f32x4::splat(greater(near, far)));
        let starts = self.batches.iter().map(|batch| batch.corners[if near > 0.0 { 0 } else { 2 }].left);
        starts.fold(f32x4::ZERO, |any, start| any | (low.simd_le(start) & start.simd_le(high))).any()
    }
}

/// The traces of four triangles.
#[derive(Clone, Copy)]
struct Traces {
    from: f32x4,
    to: f32x4,
    height: f32x4,
    slope: f32x4,
    /// As in a [`Batch`].
    used: u32,
    floors: u32,
    /// The upper and the lower faces of solids.
    tops: u32,
    bottoms: u32,
}

impl Traces {
    #[inline]
    fn new(batch: &Batch, offset: f32, [start, end]: Span) -> Self {
        let ([right, middle, left], offset) = (batch.corners, f32x4::splat(offset));
        let is_early = offset.simd_lt(middle.left);
        let p = right.towards(left, offset);
        let q = Corners::either(is_early, right, middle).towards(Corners::either(is_early, middle, left), offset);
        let (from, to) = (p.along.fast_min(q.along), p.along.fast_max(q.along));
        let is_cut = right.left.simd_le(offset) & offset.simd_lt(left.left) & from.simd_lt(to);
        let used =
            batch.used & (is_cut & from.simd_lt(f32x4::splat(end)) & to.simd_gt(f32x4::splat(start))).to_bitmask();
        let (height, slope) = (p.along.simd_lt(q.along).bitselect(p.y, q.y), (q.y - p.y) / (q.along - p.along));
        let (tops, bottoms) = (batch.solid & used & !batch.down, batch.solid & used & batch.down);
        Self { from, to, height, slope, used, floors: batch.floors & used, tops, bottoms }
    }

    #[inline(always)]
    fn lane(&self, k: usize) -> Trace {
        let of = |lanes: &f32x4| lanes.as_array()[k % LANES];
        Trace { span: [of(&self.from), of(&self.to)], height: of(&self.height), slope: of(&self.slope) }
    }

    /// A bit for each that is somewhere more than `least` and less than `most` above `other`.
    #[inline(always)]
    fn above(&self, other: &Trace, [least, most]: [f32; 2]) -> u32 {
        let (from, to) = (self.from.fast_max(other.span[0].into()), self.to.fast_min(other.span[1].into()));
        let gap = |at: f32x4| {
            (self.height + (at - self.from) * self.slope) - (other.height + (at - other.span[0]) * other.slope)
        };
        let (start, end) = (gap(from), gap(to));
        let is_within =
            start.fast_max(end).simd_gt(f32x4::splat(least)) & start.fast_min(end).simd_lt(f32x4::splat(most));
        self.used & (from.simd_lt(to) & is_within).to_bitmask()
    }
}

#[inline(always)]
fn lanes(mut bits: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (bits != 0).then_some(bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        lane
    })
}

#[derive(Default)]
pub struct Cut {
    traces: Vec<Traces>,
    /// The stretches of floor with nothing over them up to the agent's height.
    pub standable: Vec<Trace>,
}

impl Cut {
    /// Cuts `offset` left of the line, over one span of it. `rest` is scratch memory.
    pub fn fill(&mut self, flanks: &Flanks, offset: f32, [start, end]: Span, metrics: &Metrics, rest: &mut Spans) {
        self.traces.clear();
        self.traces.extend(flanks.batches.iter().map(|batch| Traces::new(batch, offset, [start, end])));
        self.standable.clear();
        for k in 0..self.traces.len() {
            for lane in lanes(self.traces[k].floors) {
                let floor = self.traces[k].lane(lane);
                rest.reset([greater(floor.span[0], start), lesser(floor.span[1], end)]);
                self.remove_covered(&floor, CRACK, metrics, rest, |_| {});
                rest.0.iter().for_each(|&span| self.standable.push(floor.part(span)));
            }
        }
    }

    /// Takes out of `rest` where something is more than `least` above `floor` and below the agent's head. Says whether
    /// any is left.
    #[inline(always)]
    pub fn remove_covered(
        &self,
        floor: &Trace,
        least: f32,
        metrics: &Metrics,
        rest: &mut Spans,
        mut removed: impl FnMut(Span),
    ) -> bool {
        let gap = [least, metrics.height - SLACK];
        for traces in &self.traces {
            for lane in lanes(traces.above(floor, gap)) {
                if !rest.remove(traces.lane(lane).above(floor, gap), &mut removed) {
                    return false;
                }
            }
        }
        true
    }

    /// The same, where the top of a solid is from `least` to `reach` above `floor`, with no bottom between. The cut
    /// must have every triangle in that range. `inside` is scratch memory.
    pub fn remove_buried(&self, floor: &Trace, [least, reach]: [f32; 2], rest: &mut Spans, inside: &mut Spans) -> bool {
        let gap = [CRACK, reach];
        for traces in self.traces.iter().filter(|traces| traces.tops != 0) {
            for top in lanes(traces.tops & traces.above(floor, [least, reach])) {
                let Some(span) = traces.lane(top).above(floor, [least, reach]) else { continue };
                inside.reset(span);
                for others in &self.traces {
                    lanes(others.bottoms).all(|k| inside.remove(others.lane(k).above(floor, gap), |_| {}));
                }
                if !inside.0.iter().all(|&span| rest.remove(Some(span), |_| {})) {
                    return false;
                }
            }
        }
        true
    }

    /// The same, where there is standable ground within a step of `floor`.
    #[inline(always)]
    pub fn remove_continued(&self, floor: &Trace, metrics: &Metrics, rest: &mut Spans) -> bool {
        let climb = metrics.climb + SLACK;
        self.standable.iter().all(|other| rest.remove(other.above(floor, [-climb, climb]), |_| {}))
    }
}
