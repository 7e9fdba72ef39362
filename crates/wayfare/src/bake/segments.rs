//! The segments of a sheet's chains, for asking what is within reach of them.

use glam::Vec2;

use super::chains::Chains;
use super::grid::Grid;
use crate::geometry::{Rect, closest_on_segment, greater, lesser, narrow};
use crate::offset::Offset;

struct Segment {
    rect: Rect,
    start: Vec2,
    direction: Vec2,
    length: f32,
}

#[derive(Default)]
pub struct Segments {
    segments: Vec<Segment>,
    pub grid: Grid,
}

impl Segments {
    pub fn fill(&mut self, chains: &Chains, bounds: Rect, radius: f32) {
        let ends = || chains.iter().flat_map(|chain| chain.windows(2)).map(|pair| [pair[0], pair[1]]);
        self.segments.clear();
        self.segments.extend(ends().map(|[a, b]| {
            let (direction, length) = (b - a).normalize_and_length();
            Segment { rect: Rect::around([a, b]), start: a, direction, length }
        }));
        let bins = (self.segments.len() / 3).isqrt().min(((bounds.max - bounds.min).max_element() / radius) as usize);
        self.grid.fill(bounds, bins, (0..).zip(ends()));
    }

    /// Whether an ordinary arc round this corner could close a gap that the agent fits through.
    pub fn is_tight(&self, corner: Vec2, normals: [Vec2; 2], offset: &Offset) -> bool {
        let reach = 2.1 * offset.reach();
        let near = Rect { min: corner, max: corner }.grown(reach);
        self.grid.any(&[corner], reach, |index| {
            let Segment { rect, start, direction, length } = self.segments[index];
            rect.overlaps(near)
                && offset.narrows(closest_on_segment(corner, start, start + direction * length) - corner, normals)
        })
    }

    /// The part of an edge that is within `reach` of a segment, as fractions of the edge. `near` is the edge's
    /// rectangle grown by the reach.
    #[inline]
    pub fn cover(&self, index: usize, edge: [Vec2; 2], near: Rect, reach: f32) -> Option<[f32; 2]> {
        let segment = self.segments.get(index).filter(|segment| segment.rect.overlaps(near))?;
        // The edge, where the segment runs from zero along X.
        let local = |point: Vec2| {
            Vec2::new(segment.direction.dot(point - segment.start), segment.direction.perp_dot(point - segment.start))
        };
        let (a, b) = (local(edge[0]), local(edge[1]));
        if lesser(a.y, b.y) >= reach || greater(a.y, b.y) <= -reach {
            return None;
        }
        let mut span = [0.0, 1.0];
        narrow(&mut span, reach - a.y, reach - b.y);
        narrow(&mut span, reach + a.y, reach + b.y);
        narrow(&mut span, a.x, b.x);
        narrow(&mut span, segment.length - a.x, segment.length - b.x);
        if span[0] >= span[1] {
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
