//! Keeping the body's radius from walls and ledges.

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
    let mut nearest = vec![limit; surface.spans.len()];
    let mut queue = VecDeque::new();
    for &(span, point) in points {
        let squared = surface.centre(span).distance_squared(point);
        nearest[span] = nearest[span].min(squared);
        queue.push_back((span as u32, point, squared));
    }
    while let Some((span, point, squared)) = queue.pop_front() {
        // A point that is only a little further than the nearest may yet be the nearest for the next span.
        if squared > nearest[span as usize] + CELL * CELL {
            continue;
        }
        for other in surface.neighbours(span as usize) {
            let squared = surface.centre(other).distance_squared(point);
            if squared < nearest[other] {
                nearest[other] = squared;
                queue.push_back((other as u32, point, squared));
            }
        }
    }
    nearest.into_iter().map(|squared| squared < limit).collect()
}
