//! Finds the places in one cell that have ground, and room above it.

use super::body::Body;
use super::columns::Fragment;
use super::grid::Cell;

/// Ground in one cell, with the steps that lie on it.
#[derive(Clone, Copy)]
pub struct Span {
    pub cell: Cell,
    /// The lowest height that a foot may be at.
    pub low: f32,
    /// The highest.
    pub high: f32,
    /// The top of all that lies on the ground as a step.
    pub top: f32,
    /// The triangle underfoot, if it is over the slope limit.
    pub steep_face: Option<u32>,
}

impl Span {
    /// The step to another span: the greatest that it can be for a strict body, and the least for a lenient one.
    pub fn step_to(&self, other: &Self, body: &Body) -> f32 {
        match body.is_strict {
            true => self.high.max(other.high) - self.low.min(other.low),
            false => (self.low - other.high).max(other.low - self.high),
        }
    }

    /// How far a height is from the ground and its steps.
    pub fn distance_to(&self, y: f32) -> f32 {
        (self.low - y).max(y - self.top).max(0.0)
    }
}

/// The span on ground from `low` to `high` in a cell, unless something stands between the climb and the height.
pub fn stand(cell: Cell, column: &[Fragment], low: f32, high: f32, body: &Body) -> Option<Span> {
    let knee = body.climb + if body.is_strict { low } else { high };
    let (above, below) = column.split_at(column.iter().take_while(|fragment| fragment.high > knee).count());
    let top = below.first().map_or(high, |fragment| fragment.high.max(high));
    // A strict body may have to stand on the steps, and needs its height above them.
    let high = if body.is_strict { top } else { high };
    let has_room = above.iter().all(|fragment| fragment.low >= high + body.height);
    has_room.then_some(Span { cell, low, high, top, steep_face: None })
}

/// Adds a cell's spans to a list.
pub fn find(cell: Cell, column: &[Fragment], body: &Body, spans: &mut Vec<Span>) {
    if body.is_strict { find_strict(cell, column, body, spans) } else { find_lenient(cell, column, body, spans) }
}

/// A strict body stands only on what covers the cell's centre, and on the uppermost of that.
fn find_strict(cell: Cell, column: &[Fragment], body: &Body, spans: &mut Vec<Span>) {
    let hits = || column.iter().filter(|it| it.faces_up()).filter_map(|it| Some((it.centre()?, it)));
    let is_gentle = |fragment: &Fragment| fragment.normal_y >= body.least_normal_y;
    for (y, fragment) in hits() {
        let covers = |(other, its): (f32, &Fragment)| (other, its.face) > (y, fragment.face) && other < y + body.height;
        if hits().any(covers) {
            continue;
        }
        let beneath = hits().filter(|&(other, its)| is_gentle(its) && other <= y && y - other <= body.climb);
        let low = beneath.map(|hit| hit.0).reduce(f32::max).unwrap_or(y);
        let steep_face = (!is_gentle(fragment)).then_some(fragment.face);
        spans.extend(stand(cell, column, low, y, body).map(|span| Span { steep_face, ..span }));
    }
}

/// A lenient body stands on whatever touches the cell, and takes its pick of surfaces within a step of each other.
fn find_lenient(cell: Cell, column: &[Fragment], body: &Body, spans: &mut Vec<Span>) {
    let first = spans.len();
    for fragment in column.iter().filter(|fragment| fragment.faces_up()) {
        let Some(span) = stand(cell, column, fragment.low, fragment.high, body) else { continue };
        let steep_face = (fragment.normal_y < body.least_normal_y).then_some(fragment.face);
        match spans[first..].last_mut().filter(|above| above.high - span.high <= body.climb) {
            None => spans.push(Span { steep_face, ..span }),
            Some(_) if steep_face.is_some() => {}
            Some(above) if above.steep_face.is_some() => *above = Span { top: above.top, ..span },
            Some(above) => above.low = above.low.min(span.low),
        }
    }
}
