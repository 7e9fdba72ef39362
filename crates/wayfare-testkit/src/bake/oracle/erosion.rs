//! Keeps the body's radius from walls and ledges.

use std::collections::VecDeque;

use glam::{Vec2, Vec3Swizzles};

use super::clip::Clipped;
use super::columns::Columns;
use super::grid::CELL;
use super::slopes::without_foothold;
use super::surface::Surface;

/// Whether the body's centre can be at each span.
pub fn erode(surface: &Surface, columns: &Columns) -> Vec<bool> {
    let barrier = |(span, side)| (span, wall_point(surface, columns, span, side).unwrap_or(surface.centre(span)));
    let mut barriers: Vec<_> = surface.open_sides().map(barrier).collect();
    if surface.body.is_strict {
        barriers.extend(without_foothold(surface).map(|span| (span, surface.centre(span))));
    }
    let is_near = within(surface, &barriers, surface.body.radius);
    // A span that has been removed has no neighbours.
    (0..surface.spans.len()).map(|span| !is_near[span] && surface.neighbour(span, 0).is_some()).collect()
}

/// The nearest corner of what blocks the body in the next cell. At a ledge there is none.
fn wall_point(surface: &Surface, columns: &Columns, span: usize, side: usize) -> Option<Vec2> {
    let (own, centre) = (&surface.spans[span], surface.centre(span));
    let cell = own.cell.beside(side);
    let (min, max) = (surface.grid.centre(cell) - CELL / 2.0, surface.grid.centre(cell) + CELL / 2.0);
    let knee = surface.body.climb + if surface.body.is_strict { own.low } else { own.high };
    let head = own.high + surface.body.height;
    let blocking = columns.at(cell).iter().filter(|fragment| fragment.high > knee && fragment.low < head);
    let parts = blocking.filter_map(|fragment| columns.faces.get(fragment.face as usize)).map(|face| {
        Clipped::new(face.corners).between(0, min.x, max.x).between(2, min.y, max.y).between(1, knee, head)
    });
    let by_distance = |a: &Vec2, b: &Vec2| a.distance_squared(centre).total_cmp(&b.distance_squared(centre));
    parts.filter_map(|part| part.corners().iter().map(|corner| corner.xz()).min_by(by_distance)).min_by(by_distance)
}

/// Whether each span is within a distance, seen from above, of one of some points.
///
/// Each point comes with a span, and is passed on from there by steps only, so it never affects another storey.
pub fn within(surface: &Surface, points: &[(usize, Vec2)], distance: f32) -> Vec<bool> {
    let limit = distance * distance;
    let mut spread = Spread {
        nearest: vec![Nearest { offset: Vec2::ZERO, squared: limit, is_queued: false }; surface.spans.len()],
        queue: VecDeque::new(),
    };
    points.iter().for_each(|&(span, point)| spread.offer(span, point - surface.centre(span)));
    while let Some(span) = spread.queue.pop_front() {
        spread.nearest[span].is_queued = false;
        for (side, direction) in [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y].into_iter().enumerate() {
            if let Some(other) = surface.neighbour(span, side) {
                spread.offer(other, spread.nearest[span].offset - direction * CELL);
            }
        }
    }
    spread.nearest.iter().map(|nearest| nearest.squared < limit).collect()
}

/// The nearest point that a span has been offered, as an offset from its centre.
#[derive(Clone, Copy)]
struct Nearest {
    offset: Vec2,
    squared: f32,
    is_queued: bool,
}

struct Spread {
    nearest: Vec<Nearest>,
    /// The spans that have yet to offer their points to their neighbours.
    queue: VecDeque<usize>,
}

impl Spread {
    fn offer(&mut self, span: usize, offset: Vec2) {
        // The slack keeps rounding from making one point look nearer each time that it comes round.
        const SLACK: f32 = 1e-6;
        let (nearest, squared) = (&mut self.nearest[span], offset.length_squared());
        if squared < nearest.squared - SLACK {
            if !nearest.is_queued {
                self.queue.push_back(span);
            }
            *nearest = Nearest { offset, squared, is_queued: true };
        }
    }
}
