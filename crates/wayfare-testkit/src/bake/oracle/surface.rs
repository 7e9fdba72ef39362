//! Holds all spans of a scene, and the steps between them.

use glam::{Vec2, Vec3, Vec3Swizzles, vec3};

use super::body::Body;
use super::columns::Columns;
use super::grid::{Cell, Grid};
use super::spans::{self, Span};

/// The index that stands for no span.
const NONE: u32 = u32::MAX;

/// The graph that a body without width could walk. Spans are named by their indices.
pub struct Surface {
    pub grid: Grid,
    pub body: Body,
    pub spans: Vec<Span>,
    /// The first span of each cell.
    first: Vec<u32>,
    /// For each span, the next in its cell.
    next: Vec<u32>,
    /// For each span, the one that a step to each side leads to.
    links: Vec<[u32; 4]>,
}

impl Surface {
    /// Finds the spans, and links none.
    pub fn new(columns: &Columns, body: Body) -> Self {
        let (grid, mut found) = (columns.grid, Vec::new());
        let (spans, first) = (Vec::with_capacity(grid.count()), vec![NONE; grid.count()]);
        let mut surface = Self { grid, body, spans, first, next: Vec::new(), links: Vec::new() };
        for cell in grid.cells() {
            spans::find(cell, columns.at(cell), &body, &mut found);
            found.drain(..).for_each(|span| surface.add(span));
        }
        surface
    }

    pub fn add(&mut self, span: Span) {
        let first = &mut self.first[self.grid.index(span.cell)];
        self.next.push(std::mem::replace(first, self.spans.len() as u32));
        self.spans.push(span);
        self.links.push([NONE; 4]);
    }

    /// Takes a span out of its cell. Its index stays in use, with no links.
    pub fn remove(&mut self, span: usize) {
        let cell = self.spans[span].cell;
        let before = self.at(cell).find(|&other| self.next[other] == span as u32);
        match before {
            Some(before) => self.next[before] = self.next[span],
            None => self.first[self.grid.index(cell)] = self.next[span],
        }
        self.links[span] = [NONE; 4];
    }

    /// The spans of a cell.
    pub fn at(&self, cell: Cell) -> impl Iterator<Item = usize> {
        std::iter::successors(index(self.first[self.grid.index(cell)]), |&span| index(self.next[span]))
    }

    /// All spans that have not been removed.
    pub fn all(&self) -> impl Iterator<Item = usize> {
        self.grid.cells().flat_map(|cell| self.at(cell))
    }

    /// The span of a cell that is the smallest step away, if that is within the climb.
    #[inline]
    pub fn step(&self, from: &Span, to: Cell) -> Option<usize> {
        self.least(to, |span| from.step_to(span, &self.body))
    }

    /// Works out anew where the steps from a cell lead.
    pub fn link(&mut self, cell: Cell) {
        let mut at = index(self.first[self.grid.index(cell)]);
        while let Some(span) = at {
            let step = |side| self.step(&self.spans[span], cell.beside(side)).map_or(NONE, |to| to as u32);
            self.links[span] = std::array::from_fn(step);
            at = index(self.next[span]);
        }
    }

    pub fn neighbour(&self, span: usize, side: usize) -> Option<usize> {
        index(self.links[span][side])
    }

    pub fn neighbours(&self, span: usize) -> impl Iterator<Item = usize> + use<> {
        self.links[span].into_iter().filter_map(index)
    }

    /// Each span and side from which no step leads on.
    pub fn open_sides(&self) -> impl Iterator<Item = (usize, usize)> {
        let sides = self.all().filter(|&span| self.links[span].contains(&NONE));
        sides.flat_map(|span| (0..4).map(move |side| (span, side))).filter(|&(s, side)| self.links[s][side] == NONE)
    }

    pub fn centre(&self, span: usize) -> Vec2 {
        self.grid.centre(self.spans[span].cell)
    }

    pub fn position(&self, span: usize) -> Vec3 {
        vec3(self.centre(span).x, self.spans[span].low, self.centre(span).y)
    }

    /// The span nearest to a point in its cell, if that is within the climb.
    pub fn locate(&self, point: Vec3) -> Option<usize> {
        self.least(self.grid.cell_at(point.xz()), |span| span.distance_to(point.y))
    }

    /// The span of a cell with the least difference in height, if that is within the climb.
    #[inline]
    fn least(&self, cell: Cell, difference: impl Fn(&Span) -> f32) -> Option<usize> {
        let (mut best, mut least, mut at) = (None, self.body.climb, self.first[self.grid.index(cell)]);
        while let Some(span) = index(at) {
            let own = difference(&self.spans[span]);
            if own <= least {
                (best, least) = (Some(span), own);
            }
            at = self.next[span];
        }
        best
    }

    /// The connected sets of the spans that are chosen.
    pub fn components(&self, mut chosen: Vec<bool>) -> Vec<Vec<usize>> {
        let mut components = Vec::new();
        for start in 0..chosen.len() {
            if !std::mem::take(&mut chosen[start]) {
                continue;
            }
            let (mut members, mut open) = (Vec::new(), vec![start]);
            while let Some(span) = open.pop() {
                members.push(span);
                // The sides along X go on top, since those neighbours are next in memory.
                let neighbours = [1, 3, 2, 0].into_iter().filter_map(|side| self.neighbour(span, side));
                neighbours.filter(|&other| std::mem::take(&mut chosen[other])).for_each(|other| open.push(other));
            }
            components.push(members);
        }
        components
    }
}

fn index(span: u32) -> Option<usize> {
    (span != NONE).then_some(span as usize)
}
