//! The vertices that the exact search meets. Their walls are cached from search to search, and their costs are reset.

use glam::Vec2;

use crate::math::geometry::{exact_orientation, greater};
use crate::search::trace::tolerance;

/// Carving leaves the vertices along a straight wall up to this many metres off its line. Those that end no portal are
/// never roots, so a line along such a wall must be allowed to graze them.
const CROOKEDNESS: f32 = 0.002;

/// The far ends of the two walls that meet at a vertex.
#[derive(Clone, Copy, Debug, Default)]
pub struct Walls {
    pub ends: [Vec2; 2],
    /// Whether the walls form a corner that a shortest path can bend round.
    pub is_corner: bool,
}

impl Walls {
    pub fn new(at: Vec2, [left, right]: [Vec2; 2]) -> Self {
        let bend = exact_orientation(left, at, right);
        let is_crooked = bend != 0.0 && is_straight(left, at, right);
        Self {
            ends: [left, right],
            is_corner: bend < 0.0 || is_crooked || (bend == 0.0 && (left - at).dot(right - at) > 0.0),
        }
    }
}

/// Whether three points lie on one line, as nearly as those of a carved wall do.
#[inline(always)]
pub fn is_straight(from: Vec2, at: Vec2, end: Vec2) -> bool {
    let (turn, longer) =
        (exact_orientation(from, at, end), greater(from.distance_squared(at), end.distance_squared(at)));
    let crookedness = CROOKEDNESS + tolerance(at, at);
    turn * turn <= f64::from(crookedness * crookedness * longer)
}

#[derive(Clone, Copy, Debug)]
pub struct Vertex {
    /// The length of the shortest way here so far.
    pub cost: f64,
    /// The mouths of dead ends count as walls, unless one of them is open.
    pub walls: Walls,
}

#[derive(Clone, Debug, Default)]
pub struct Vertices {
    pub all: Vec<Vertex>,
    /// For each: its walls with dead ends shut, and with them open.
    walls: Vec<[Walls; 2]>,
    reached: Vec<u32>,
    opened: Vec<u32>,
}

impl Vertices {
    pub fn clear(&mut self) {
        self.forget_search();
        self.all.clear();
        self.walls.clear();
    }

    pub fn forget_search(&mut self) {
        self.reached.drain(..).for_each(|number| self.all[number as usize].cost = f64::INFINITY);
        self.opened.drain(..).for_each(|number| self.all[number as usize].walls = self.walls[number as usize][0]);
    }

    pub fn add(&mut self, walls: [Walls; 2]) -> u32 {
        self.all.push(Vertex { cost: f64::INFINITY, walls: walls[0] });
        self.walls.push(walls);
        self.all.len() as u32 - 1
    }

    /// Opens the dead ends at a vertex, for this search.
    pub fn open_dead_ends(&mut self, number: u32) {
        self.all[number as usize].walls = self.walls[number as usize][1];
        self.opened.push(number);
    }

    /// Lowers a vertex's cost, and says whether `cost` was lower by more than rounding. No predictor can learn that,
    /// so it takes no branch.
    #[inline(always)]
    pub fn lower(&mut self, number: u32, cost: f64) -> bool {
        const SAME: f64 = 1e-9;
        let known = &mut self.all[number as usize].cost;
        let is_lower = cost < *known - SAME;
        *known = std::hint::select_unpredictable(is_lower, cost, *known);
        self.reached.push(number);
        is_lower
    }
}
