//! The segments of a sheet's chains, for asking what is within reach of them.

use glam::Vec2;
use wide::f32x4;

use super::chains::Chains;
use super::grid::{Grid, Place};
use crate::geometry::{Rect, greater, lesser};
use crate::offset::Offset;

/// With more segments than this, a search first tries the likeliest place. It would otherwise wade through a crowd.
const CROWD: usize = 1000;

struct Segment {
    start: Vec2,
    direction: Vec2,
    length: f32,
}

#[derive(Default)]
pub struct Segments {
    segments: Vec<Segment>,
    grid: Grid,
}

impl Segments {
    pub fn fill(&mut self, chains: &Chains, bounds: Rect) {
        let ends = || chains.iter().flat_map(|chain| chain.windows(2)).map(|pair| [pair[0], pair[1]]);
        self.segments.clear();
        self.segments.extend(ends().map(|[a, b]| {
            let (direction, length) = (b - a).normalize_and_length();
            Segment { start: a, direction, length }
        }));
        let bins = (self.segments.len() / 12).isqrt();
        self.grid.fill((bounds, [0.0; 2]), bins, (0..).zip(ends().map(Place::flat)));
    }

    /// Offers the segments that may be within `reach` of an outline, until `test` holds. It may offer one twice.
    #[inline]
    pub fn any<const N: usize>(
        &self,
        outline: [Vec2; N],
        reach: f32,
        likeliest: Vec2,
        mut test: impl FnMut(usize) -> bool,
    ) -> bool {
        (self.segments.len() > CROWD && self.grid.any(Place::flat([likeliest]), reach / 8.0, &mut test))
            || self.grid.any(Place::flat(outline), reach, test)
    }

    /// Whether an ordinary arc round this corner could close a gap that the agent fits through.
    pub fn is_tight(&self, corner: Vec2, normals: [Vec2; 2], offset: &Offset) -> bool {
        let opposite = corner + (normals[0] - normals[1]).perp().normalize() * 2.0 * offset.reach();
        self.any([corner], 2.1 * offset.reach(), opposite, |index| {
            let Segment { start, direction, length } = self.segments[index];
            let nearest = start + direction * lesser(greater(direction.dot(corner - start), 0.0), length);
            offset.narrows(nearest - corner, normals)
        })
    }

    /// The part of an edge that is within `reach` of a segment, as fractions of the edge.
    #[inline]
    pub fn cover(&self, index: usize, edge: [Vec2; 2], reach: f32) -> Option<[f32; 2]> {
        let segment = self.segments.get(index)?;
        // The edge, where the segment runs from zero along X.
        let local = |point: Vec2| {
            Vec2::new(segment.direction.dot(point - segment.start), segment.direction.perp_dot(point - segment.start))
        };
        let (a, b) = (local(edge[0]), local(edge[1]));
        let is_beside = (lesser(a.y, b.y) < reach) & (greater(a.y, b.y) > -reach);
        if !(is_beside & (greater(a.x, b.x) > -reach) & (lesser(a.x, b.x) < segment.length + reach)) {
            return None;
        }
        // How far each end of the edge is inside the four sides of the strip along the segment.
        let depths = |p: Vec2| f32x4::from_array([reach - p.y, reach + p.y, p.x, segment.length - p.x]);
        let (start, end) = (depths(a), depths(b));
        let (crossing, enters, leaves) = (start / (start - end), start.simd_lt(f32x4::ZERO), end.simd_lt(f32x4::ZERO));
        let ([p, q, r, s], [t, u, v, w]) =
            ((enters & crossing).to_array(), leaves.bitselect(crossing, f32x4::ONE).to_array());
        let mut span = [greater(greater(p, q), greater(r, s)), lesser(lesser(t, u), lesser(v, w))];
        if (enters & leaves).any() | (span[0] >= span[1]) {
            span = [1.0, 0.0];
        }
        let (step, size) = (b - a, (b - a).length_squared());
        for from_end in [a, a - Vec2::X * segment.length] {
            let room = size * reach * reach - step.perp_dot(from_end) * step.perp_dot(from_end);
            if room > 0.0 {
                let (middle, half) = (-step.dot(from_end) / size, room.sqrt() / size);
                if middle + half > 0.0 && middle - half < 1.0 {
                    span = [lesser(span[0], middle - half), greater(span[1], middle + half)];
                }
            }
        }
        (span[0] < span[1]).then_some(span)
    }
}
