//! Lists the lines, seen from above, along which walkable ground can end. Probing decides where it does.

use glam::{Vec2, Vec3};

use super::grid::Seen;
use super::metrics::{CRACK, Metrics};
use super::soup::{Soup, Triangle};
use super::topology::Facing;
use crate::geometry::{Rect, after, height_range, plan};

/// A face steeper than this, as rise over run, shades a strip of floor too thin for probes to find.
const SHEER: f32 = 20.0;

/// A piece of geometry that is a line when seen from above: an edge, or part of a vertical face.
#[derive(Clone, Copy, Debug)]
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
    found: Vec<Crease>,
    window: Rect,
}

impl Creases {
    pub fn fill(&mut self, soup: &Soup, metrics: &Metrics, seen: &mut Seen) {
        self.found.clear();
        self.window = metrics.window();
        let floors = height_range(soup.triangles.iter().filter(|t| t.is_floor()).flat_map(|t| t.heights));
        for triangle in &soup.triangles {
            let [low, high] = triangle.heights;
            if !triangle.rect.overlaps(self.window) || high < floors[0] - CRACK || low > floors[1] + metrics.height {
                continue;
            }
            if triangle.traits.facing == Facing::Vertical {
                self.add_wall(triangle);
                continue;
            }
            for k in (0..3).filter(|k| triangle.traits.continued >> k & 1 == 0) {
                self.add_edge(triangle.corners[k], triangle.corners[after(k, 3)]);
            }
            self.add_contours(triangle, floors[0], soup, metrics, seen);
        }
        let bottom = |crease: &Crease| crease.low[0] + crease.low[1];
        self.found.sort_by(|a, b| a.key().cmp(&b.key()).then_with(|| bottom(a).total_cmp(&bottom(b))));
        self.found.dedup_by(|upper, lower| lower.ends == upper.ends && absorb(lower, upper));
    }

    /// The creases, with those on one line together.
    pub fn lines(&self) -> impl Iterator<Item = &[Crease]> {
        self.found.chunk_by(|a, b| a.ends == b.ends)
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
        self.found.push(crease);
    }

    fn add_edge(&mut self, a: Vec3, b: Vec3) {
        self.add(Crease { ends: [plan(a), plan(b)], low: [a.y, b.y], high: [a.y, b.y] });
    }

    /// A vertical triangle is two pieces, which meet at its middle corner.
    fn add_wall(&mut self, wall: &Triangle) {
        let size = wall.rect.max - wall.rect.min;
        let axis = if size.x >= size.y { 0 } else { 2 };
        let mut corners = wall.corners;
        corners.sort_by(|a, b| a[axis].total_cmp(&b[axis]));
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
    fn add_contours(&mut self, over: &Triangle, lowest_floor: f32, soup: &Soup, metrics: &Metrics, seen: &mut Seen) {
        let lifts: &[f32] = match over.is_floor() {
            true => &[metrics.height],
            false if over.plane.slope.length_squared() > SHEER * SHEER => {
                &[metrics.climb + CRACK, metrics.height - CRACK]
            }
            false => &[CRACK, metrics.height],
        };
        let heights = [over.heights[0] - metrics.height, over.heights[1] - lifts[0]];
        if heights[1] < lowest_floor {
            return;
        }
        soup.visit(&over.corners.map(plan), 0.0, heights, seen, |floor| {
            if !floor.is_floor() {
                return;
            }
            let above = over.corners.map(|corner| corner.y - floor.plane.height(plan(corner)));
            for &lift in lifts {
                if let Some([a, b]) = contour(over.corners, above.map(|above| above - lift))
                    && let Some([from, to]) = floor.clip_segment(plan(a), plan(b))
                {
                    self.add_edge(a.lerp(b, from), a.lerp(b, to));
                }
            }
        });
    }
}

/// The line across a triangle on which a value, given at its corners, is zero.
fn contour(corners: [Vec3; 3], values: [f32; 3]) -> Option<[Vec3; 2]> {
    let mut crossings = (0..3).filter(|&k| (values[k] < 0.0) != (values[after(k, 3)] < 0.0)).map(|k| {
        // From the negative end, so that both triangles of an edge get the same point.
        let (a, b) = if values[k] < 0.0 { (k, after(k, 3)) } else { (after(k, 3), k) };
        corners[a].lerp(corners[b], values[a] / (values[a] - values[b]))
    });
    Some([crossings.next()?, crossings.next()?])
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
