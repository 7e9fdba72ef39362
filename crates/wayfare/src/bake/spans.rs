//! Heights that run linearly along a line, and sets of stretches of that line.

use crate::geometry::{greater, lesser};

/// From one distance along the line to a greater one.
pub type Span = [f32; 2];

/// A surface as it shows in a vertical cut.
#[derive(Clone, Copy, Default)]
pub struct Trace {
    pub span: Span,
    /// At the start of the span.
    pub height: f32,
    pub slope: f32,
}

impl Trace {
    #[inline]
    pub fn at(&self, distance: f32) -> f32 {
        self.height + (distance - self.span[0]) * self.slope
    }

    #[inline]
    pub fn part(&self, span: Span) -> Self {
        Self { span, height: self.at(span[0]), slope: self.slope }
    }

    /// Where it is more than `least` and less than `most` above another.
    #[inline(always)]
    pub fn above(&self, other: &Self, [least, most]: [f32; 2]) -> Option<Span> {
        let (from, to) = (greater(self.span[0], other.span[0]), lesser(self.span[1], other.span[1]));
        let (start, end) = (self.at(from) - other.at(from), self.at(to) - other.at(to));
        if !((from < to) & (greater(start, end) > least) & (lesser(start, end) < most)) {
            return None;
        }
        if (lesser(start, end) >= least) & (greater(start, end) <= most) {
            return Some([from, to]);
        }
        let reaching = |limit: f32| from + (to - from) * ((limit - start) / (end - start));
        let (a, b) = (reaching(least), reaching(most));
        Some([greater(from, lesser(a, b)), lesser(to, greater(a, b))])
    }
}

/// What is left of a span as parts are taken out of it, in no order.
#[derive(Default)]
pub struct Spans(pub Vec<Span>);

impl Spans {
    #[inline]
    pub fn reset(&mut self, span: Span) {
        self.0.clear();
        self.0.push(span);
    }

    /// Takes out a part, if there is one, and reports what of it was still there. Says whether anything is left.
    #[inline(always)]
    pub fn remove(&mut self, part: Option<Span>, mut removed: impl FnMut(Span)) -> bool {
        let Some([from, to]) = part else { return true };
        for k in (0..self.0.len()).rev() {
            let [start, end] = self.0[k];
            if greater(from, start) >= lesser(to, end) {
                continue;
            }
            removed([greater(from, start), lesser(to, end)]);
            match (start < from, to < end) {
                (false, false) => drop(self.0.swap_remove(k)),
                (true, false) => self.0[k][1] = from,
                (false, true) => self.0[k][0] = to,
                (true, true) => {
                    self.0[k][1] = from;
                    self.0.push([to, end]);
                }
            }
        }
        !self.0.is_empty()
    }
}
