//! Tells steps from slopes that rise more than the climb.

use glam::{Vec2, Vec3Swizzles};

use super::columns::Columns;
use super::grid::CELL;
use super::spans::Span;
use super::surface::Surface;

/// How many cells a fall line is followed for. Any slope over 15 degrees has risen more than a step by then.
const FALL_LINE_CELLS: usize = 48;

/// The length of a foot, in cells. For a strict body, steps that are closer together than this add up.
const FOOT_CELLS: usize = 4;

/// Removes the spans on slopes over the limit that rise more than the climb.
///
/// A strict body loses the whole of such a slope. A lenient one keeps the part within a step of the slope's foot, but
/// counts as standing at the foot while it is there.
pub fn remove_steep(surface: &mut Surface, columns: &Columns) {
    let verdict = |span: usize| {
        let downhill = columns.faces[surface.spans[span].steep_face? as usize].normal.xz().normalize_or(Vec2::X);
        let keep = if surface.body.is_strict { strict_step } else { lenient_step };
        Some((span, keep(surface, &surface.spans[span], downhill)))
    };
    for (span, kept) in (0..surface.spans.len()).filter_map(verdict).collect::<Vec<_>>() {
        match kept {
            Some(kept) => surface.spans[span] = kept,
            None => surface.remove(span),
        }
    }
}

fn strict_step(surface: &Surface, span: &Span, downhill: Vec2) -> Option<Span> {
    let (mut low, mut high) = (span.low, span.high);
    for direction in [downhill, -downhill] {
        let end = fall_line(surface, span, direction).find(|other| {
            (low, high) = (low.min(other.low), high.max(other.high));
            other.steep_face.is_none() || high - low > surface.body.climb
        });
        end?;
    }
    (high - low <= surface.body.climb).then_some(*span)
}

fn lenient_step(surface: &Surface, span: &Span, downhill: Vec2) -> Option<Span> {
    let mut foot = span.low;
    for other in fall_line(surface, span, downhill) {
        if other.steep_face.is_none() {
            foot = foot.min(other.high);
            break;
        }
        if other.low > foot + CELL || span.high - foot > surface.body.climb {
            break;
        }
        foot = foot.min(other.low);
    }
    (span.high - foot <= surface.body.climb).then_some(Span { low: foot, high: foot, ..*span })
}

/// The spans that steps in one direction lead to, for as long as there are any.
fn fall_line<'a>(surface: &'a Surface, start: &'a Span, direction: Vec2) -> impl Iterator<Item = &'a Span> {
    let (origin, stride) = (surface.grid.centre(start.cell), direction * CELL / direction.abs().max_element());
    (1..=FALL_LINE_CELLS).scan(start, move |at, count| {
        *at = &surface.spans[surface.step(at, surface.grid.cell_at(origin + stride * count as f32))?];
        Some(*at)
    })
}

/// The spans from which the ground rises or falls by more than the climb within the length of a foot.
pub fn without_foothold(surface: &Surface) -> impl Iterator<Item = usize> {
    let is_too_high = |span: usize, side: usize| {
        let line = std::iter::successors(Some(span), |&at| surface.neighbour(at, side)).take(FOOT_CELLS + 1);
        line.map(|at| surface.spans[span].step_to(&surface.spans[at], &surface.body)).any(|it| it > surface.body.climb)
    };
    (0..surface.spans.len())
        .filter(move |&span| is_at_step(surface, span) && (0..4).any(|side| is_too_high(span, side)))
}

/// Whether the heights in a span and a neighbour differ by more than a walkable slope accounts for.
pub fn is_at_step(surface: &Surface, span: usize) -> bool {
    let own = &surface.spans[span];
    surface.neighbours(span).map(|other| &surface.spans[other]).any(|other| {
        let rise = (own.top - own.low).max((own.low - other.low).abs());
        rise > 2.0 * CELL
    })
}
