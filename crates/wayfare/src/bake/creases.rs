//! Lists the lines, seen from above, along which walkable ground can end. Probing decides where it does.

use glam::{Vec2, Vec3};
use rustc_hash::FxHashMap;
use wide::f32x4;

use super::columns::Columns;
use super::grid::Seen;
use super::metrics::{CRACK, Metrics, SLACK};
use super::soup::{Kinds, Soup, Triangle};
use super::topology::Facing;
use crate::geometry::{Plane, Rect, after, height_range, plan};
use crate::sets::Buckets;

/// A face steeper than this, as rise over run, may shade a strip of floor too thin for probes to find, so it
/// also gets contours that count as walls.
const SHEER: f32 = 20.0;

/// A piece of geometry that is a line when seen from above: an edge, or part of a vertical face.
#[derive(Clone, Copy, Debug, Default)]
pub struct Crease {
    pub ends: [Vec2; 2],
    /// Its bottom and top at each end.
    pub low: [f32; 2],
    pub high: [f32; 2],
}

impl Crease {
    fn key(&self) -> u128 {
        let bits = |p: Vec2| u64::from(p.x.to_bits()) << 32 | u64::from(p.y.to_bits());
        u128::from(bits(self.ends[0])) << 64 | u128::from(bits(self.ends[1]))
    }
}

#[derive(Default)]
pub struct Creases {
    /// Each with the number of its line.
    found: Vec<(u32, Crease)>,
    numbers: FxHashMap<u128, u32>,
    by_line: Buckets<Crease>,
    /// Line by line, with those that touch made one.
    merged: Vec<Crease>,
    window: Rect,
    floors: Storeys,
}

impl Creases {
    pub fn fill(&mut self, soup: &Soup, columns: &Columns, metrics: &Metrics, seen: &mut Seen) {
        self.found.clear();
        self.numbers.clear();
        self.window = metrics.window();
        self.floors = Storeys::new(soup);
        for triangle in &soup.triangles {
            let [low, high] = triangle.heights;
            if !triangle.rect.overlaps(self.window) || !self.floors.any_within([low - metrics.height, high + CRACK]) {
                continue;
            }
            // A barrier counts only for the spots round it.
            if !columns.any_near(triangle.rect, [low - metrics.height - metrics.stride, high + metrics.stride], metrics)
            {
                continue;
            }
            if triangle.traits.facing == Facing::Vertical {
                self.add_wall(triangle);
                continue;
            }
            for k in (0..3).filter(|k| triangle.traits.continued >> k & 1 == 0) {
                self.add_edge(triangle.corners[k], triangle.corners[after(k, 3)]);
            }
            self.add_contours(triangle, soup, metrics, seen);
        }
        self.merge();
    }

    fn merge(&mut self) {
        self.by_line.fill(self.numbers.len(), &self.found);
        self.merged.clear();
        for line in 0..self.numbers.len() {
            let (creases, bottom) = (self.by_line.get_mut(line), |crease: &Crease| crease.low[0] + crease.low[1]);
            creases.sort_by(|a, b| bottom(a).total_cmp(&bottom(b)));
            self.merged.push(creases[0]);
            for upper in &creases[1..] {
                if !self.merged.last_mut().is_some_and(|lower| absorb(lower, upper)) {
                    self.merged.push(*upper);
                }
            }
        }
    }

    /// The creases, with those on one line together.
    pub fn lines(&self) -> impl Iterator<Item = &[Crease]> {
        self.merged.chunk_by(|a, b| a.ends == b.ends)
    }

    fn add(&mut self, mut crease: Crease) {
        let [a, b] = crease.ends;
        if a.distance_squared(b) < 1e-7 || !Rect::around([a, b]).overlaps(self.window) {
            return;
        }
        if (a.x, a.y) > (b.x, b.y) {
            crease.ends.reverse();
            crease.low.reverse();
            crease.high.reverse();
        }
        let next = self.numbers.len() as u32;
        self.found.push((*self.numbers.entry(crease.key()).or_insert(next), crease));
    }

    fn add_edge(&mut self, a: Vec3, b: Vec3) {
        self.add(Crease { ends: [plan(a), plan(b)], low: [a.y, b.y], high: [a.y, b.y] });
    }

    /// A vertical triangle is two pieces, which meet at its middle corner.
    fn add_wall(&mut self, wall: &Triangle) {
        let size = wall.rect.max - wall.rect.min;
        let axis = if size.x >= size.y { 0 } else { 2 };
        let mut corners = wall.corners;
        for (i, j) in [(0, 1), (1, 2), (0, 1)] {
            if corners[i][axis] > corners[j][axis] {
                corners.swap(i, j);
            }
        }
        let [first, middle, last] = corners;
        let opposite = match (middle[axis] - first[axis]) / (last[axis] - first[axis]) {
            t if t >= 1.0 => last.y,
            t => first.y + (last.y - first.y) * t,
        };
        let [low, high] = height_range([middle.y, opposite]);
        for tip in [first, last] {
            self.add(Crease { ends: [plan(tip), plan(middle)], low: [tip.y, low], high: [tip.y, high] });
        }
    }

    /// Adds the lines where a triangle starts to cover a floor, and where it clears the agent's head.
    fn add_contours(&mut self, over: &Triangle, soup: &Soup, metrics: &Metrics, seen: &mut Seen) {
        // Exactly the heights at which probes find cover, or a gentle slope would put both cuts on one side.
        let lifts: &[f32] = match over.is_floor() {
            true => &[metrics.height - SLACK],
            false if over.plane.slope.length_squared() > SHEER * SHEER => {
                &[CRACK, metrics.climb + CRACK, metrics.height - CRACK]
            }
            false => &[CRACK, metrics.height - SLACK],
        };
        let [x, y, z] = over.lanes;
        for &lift in lifts {
            let heights = [over.heights[0] - lift, over.heights[1] - lift];
            if !self.floors.any_within(heights) {
                continue;
            }
            for &floor in soup.gather(over.outline(), 0.0, heights, Kinds::Upward, seen) {
                let floor = &soup.triangles[floor as usize];
                let Plane { point, slope } = floor.plane;
                let above = y - (point.y + ((x - point.x) * slope.x + (z - point.z) * slope.y));
                if let Some([a, b]) = contour(&over.corners, above - lift)
                    && floor.is_floor()
                    && let Some(span) = floor.clip_segment(plan(a), plan(b))
                {
                    // Level floors at one height share a contour, which is then probed once.
                    let [from, to] = if slope == Vec2::ZERO { [0.0, 1.0] } else { span };
                    self.add_edge(a.lerp(b, from), a.lerp(b, to));
                }
            }
        }
    }
}

/// The heights at which a tile has floor, to within a step of 1/128 of their range.
#[derive(Default)]
struct Storeys {
    range: [f32; 2],
    steps_per_metre: f32,
    steps: u128,
}

impl Storeys {
    fn new(soup: &Soup) -> Self {
        let floors = || soup.triangles.iter().filter(|t| t.is_floor()).map(|t| t.heights);
        let range = height_range(floors().flatten());
        let empty = Self { range, steps_per_metre: 128.0 / (range[1] - range[0] + 1.0), steps: 0 };
        Self { steps: floors().fold(0, |steps, heights| steps | empty.steps_of(heights)), ..empty }
    }

    fn steps_of(&self, [low, high]: [f32; 2]) -> u128 {
        let step = |y: f32| (((y - self.range[0]) * self.steps_per_metre) as u8).min(127);
        u128::MAX << step(low) & u128::MAX >> (127 - step(high))
    }

    fn any_within(&self, [low, high]: [f32; 2]) -> bool {
        (high >= self.range[0]) & (low <= self.range[1]) && self.steps & self.steps_of([low, high]) != 0
    }
}

/// The line across a triangle on which a value, given at its corners, is zero.
#[inline]
fn contour(corners: &[Vec3; 3], values: f32x4) -> Option<[Vec3; 2]> {
    // Two edges, each from its negative end, so that both triangles of an edge get the same point.
    const EDGES: [[usize; 4]; 6] = [[0, 1, 0, 2], [1, 0, 1, 2], [1, 2, 0, 2], [2, 1, 2, 0], [0, 1, 2, 1], [1, 0, 2, 0]];
    let negative = values.simd_lt(f32x4::ZERO).to_bitmask() as usize & 7;
    let (&[a, b, c, d], values) = (EDGES.get(negative.wrapping_sub(1))?, values.to_array());
    let crossing = |a: usize, b: usize| corners[a].lerp(corners[b], values[a] / (values[a] - values[b]));
    Some([crossing(a, b), crossing(c, d)])
}

/// Grows `lower` to include `upper` if they touch all along, as the two triangles of a wall do.
fn absorb(lower: &mut Crease, upper: &Crease) -> bool {
    let touch = (0..2).all(|k| lower.low[k] <= upper.low[k] && upper.low[k] <= lower.high[k]);
    let taller = (0..2).all(|k| upper.high[k] >= lower.high[k]);
    if touch && taller {
        lower.high = upper.high;
    }
    touch && (taller || (0..2).all(|k| upper.high[k] <= lower.high[k]))
}
