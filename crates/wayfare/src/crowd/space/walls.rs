//! Finds the walls near a point of the ground. Edges are tested, and walls measured, four at a time.

use glam::Vec2;
use wide::f32x4;

use super::ground::{GroundSpace, point_tolerance};
use crate::avoidance::set_bits;
use crate::math::geometry::next_index;
use crate::mesh::{Edge, MeshPoint, PolyRef};

/// Walls are sought in at most this many polygons, the nearest by their count of portals.
const MAX_POLYGONS: usize = 8;

/// How many of a polygon's edges are tested before any is followed. Each has a bit of a mask.
const BLOCK: usize = u64::BITS as usize;

impl GroundSpace<'_> {
    /// Visits the walls within `reach` in the nearest few polygons, each with the direction away from it and its
    /// distance.
    pub fn walls(&self, from: MeshPoint, reach: f32, mut visit: impl FnMut(Vec2, f32)) {
        let (mut queue, mut batch) = (PolygonQueue::new(from.poly_ref), WallBatch::default());
        while let Some(poly_ref) = queue.pop() {
            let linked = self.mesh.linked_tile(poly_ref.slot);
            let (edges, is_open) = (linked.edges(linked.polygon(poly_ref.index)), self.allows_all_of(linked));
            for first in (0..edges.len().div_ceil(BLOCK)).map(|block| block * BLOCK) {
                let (mut walls, portals) = near_edges(edges, first, from.at(), reach);
                for k in set_bits(portals) {
                    let to = edges[first + k].to;
                    let is_known_open = is_open & (to.slot == poly_ref.slot);
                    debug_assert!(!is_known_open || self.allows(to), "an open tile has no forbidden polygon");
                    if is_known_open || self.allows(to) { queue.offer(to) } else { walls |= 1 << k }
                }
                for k in set_bits(walls).map(|k| first + k) {
                    if batch.push([edges[k].at, edges[next_index(k, edges.len())].at]) {
                        batch.drain(from.at(), &mut visit);
                    }
                }
            }
        }
        if batch.count > 0 {
            batch.drain(from.at(), &mut visit);
        }
    }

    /// The nearest point of a wall and that of one opposite it, if they are less than `width` apart.
    pub fn facing_walls(&self, from: MeshPoint, width: f32) -> Option<[Vec2; 2]> {
        /// Two walls are opposite if the cosine between their normals is under this.
        const OPPOSITE: f32 = -0.5;
        let (mut walls, mut count) = ([(Vec2::ZERO, 0.0); 16], 0);
        self.walls(from, width, |away, distance| (walls[count % 16], count) = ((away, distance), count + 1));
        let walls = &walls[..count.min(16)];
        let near = nearest(walls, |_| true)?;
        let far = nearest(walls, |away| away.dot(near.0) < OPPOSITE)?;
        let [a, b] = [near, far].map(|wall| from.at() - wall.0 * wall.1);
        (2.0 * point_tolerance(a)..width).contains(&a.distance(b)).then_some([a, b])
    }
}

/// The first of the nearest walls whose direction is wanted. Distance and index make one key, so that the search takes
/// no branch.
#[inline(always)]
fn nearest(walls: &[(Vec2, f32)], is_wanted: impl Fn(Vec2) -> bool) -> Option<(Vec2, f32)> {
    let key = |(index, &(away, distance)): (u64, &(Vec2, f32))| {
        u64::from(distance.to_bits()) << 32 | index | u64::from(is_wanted(away)).wrapping_sub(1)
    };
    walls.get((0..).zip(walls).map(key).fold(u64::MAX, u64::min) as u32 as usize).copied()
}

/// The polygons of a breadth-first search.
struct PolygonQueue {
    /// The last entry takes the offers that come when the queue is full.
    polygons: [PolyRef; MAX_POLYGONS + 1],
    count: usize,
    next: usize,
}

impl PolygonQueue {
    #[inline(always)]
    fn new(first: PolyRef) -> Self {
        Self { polygons: [first; MAX_POLYGONS + 1], count: 1, next: 0 }
    }

    #[inline(always)]
    fn pop(&mut self) -> Option<PolyRef> {
        self.next += 1;
        (self.next <= self.count).then(|| self.polygons[self.next - 1])
    }

    /// Adds a polygon if it is new and there is room. One that is known is harmless past the end of the queue.
    #[inline(always)]
    fn offer(&mut self, poly_ref: PolyRef) {
        let known = self.polygons[..MAX_POLYGONS].iter();
        let is_new = known.fold(true, |is_new, &other| is_new & (other.key() != poly_ref.key()));
        self.polygons[self.count] = poly_ref;
        self.count += usize::from(is_new & (self.count < MAX_POLYGONS));
    }
}

/// Up to four walls that wait to be measured, each with the ground on its left.
#[derive(Default)]
struct WallBatch {
    ends: [[Vec2; 2]; 4],
    count: usize,
}

impl WallBatch {
    /// Adds a wall, and returns whether the batch is now full.
    #[inline(always)]
    fn push(&mut self, ends: [Vec2; 2]) -> bool {
        (self.ends[self.count % 4], self.count) = (ends, self.count + 1);
        self.count == 4
    }

    /// Visits the walls that face a point, and empties the batch. From a point on a wall, the way leads along its normal.
    #[inline(always)]
    fn drain(&mut self, at: Vec2, visit: &mut impl FnMut(Vec2, f32)) {
        let ([p, q, r, s], slack) = (self.ends, point_tolerance(at));
        let lanes = |end: usize, axis: usize| f32x4::from([p[end][axis], q[end][axis], r[end][axis], s[end][axis]]);
        let (ax, az, bx, bz) = (lanes(0, 0), lanes(0, 1), lanes(1, 0), lanes(1, 1));
        let (run, rise, x, z) = (bx - ax, bz - az, at.x - ax, at.y - az);
        let (squared, inward_x) = (run * run + rise * rise, rise * -1.0);
        let share = (x * run + z * rise) / squared;
        let closest = |a: f32x4, b: f32x4| {
            share.simd_ge(f32x4::ONE).select(b, share.simd_gt(f32x4::ZERO).select(a + (b - a) * share, a))
        };
        let (off_x, off_z) = (at.x - closest(ax, bx), at.y - closest(az, bz));
        let (distance, side) = ((off_x * off_x + off_z * off_z).sqrt(), inward_x * x + run * z);
        let is_clear = distance.simd_gt(f32x4::splat(slack));
        let scale = f32x4::ONE / is_clear.select(distance, squared.sqrt());
        let (away_x, away_z) = (is_clear.select(off_x, inward_x) * scale, is_clear.select(off_z, run) * scale);
        let facing = (side * side.abs()).simd_gt(squared * (-slack * slack)).to_bitmask();
        for k in set_bits(u64::from(facing) & ((1 << std::mem::take(&mut self.count)) - 1)).map(|k| k % 4) {
            visit(Vec2::new(away_x.as_array()[k], away_z.as_array()[k]), distance.as_array()[k]);
        }
    }
}

/// Of the block of a polygon's edges from `first` on, the walls and the portals that come within `reach` of a point.
#[inline(always)]
fn near_edges(edges: &[Edge], first: usize, at: Vec2, reach: f32) -> (u64, u64) {
    let (rest, mut near, mut walls, mut done) = (&edges[first..], 0, 0, 0);
    let (count, start) = (rest.len().min(BLOCK), &edges[0]);
    while done < count {
        let edge = |k: usize| rest.get(done + k).unwrap_or(start);
        let [a, b, c, d, e] = [edge(0), edge(1), edge(2), edge(3), edge(4)];
        let lanes = |[a, b, c, d]: [&Edge; 4], k: usize| f32x4::from([a.at[k], b.at[k], c.at[k], d.at[k]]) - at[k];
        let (x, z) = (lanes([a, b, c, d], 0), lanes([a, b, c, d], 1));
        let (run, rise) = (lanes([b, c, d, e], 0) - x, lanes([b, c, d, e], 1) - z);
        let share = -(x * run + z * rise) / (run * run + rise * rise + 1e-20);
        let share = share.fast_max(f32x4::ZERO).fast_min(f32x4::ONE);
        let (x, z) = (x + run * share, z + rise * share);
        near |= u64::from((x * x + z * z).simd_le(f32x4::splat(reach * reach)).to_bitmask()) << done;
        walls |= [d, c, b, a].iter().fold(0, |bits, edge| bits << 1 | u64::from(edge.to.is_none())) << done;
        done += 4;
    }
    near &= u64::MAX >> (BLOCK - count);
    (near & walls, near & !walls)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::level::area::{Area, Areas};
    use crate::math::geometry::{closest_on_segment, cyclic_pairs, from_xz};
    use crate::math::random::Random;
    use crate::mesh::NavMesh;
    use crate::mesh::filter::Filter;

    /// The same search, one edge at a time.
    fn plain_walls(ground: &GroundSpace, from: MeshPoint, reach: f32) -> Vec<(Vec2, f32)> {
        let (at, mut polygons, mut walls) = (from.at(), vec![from.poly_ref], Vec::new());
        for next in 0..MAX_POLYGONS {
            let Some(&poly_ref) = polygons.get(next) else { break };
            for (a, b) in cyclic_pairs(ground.mesh.edges(poly_ref)) {
                let (away, distance) = (at - closest_on_segment(at, a.at, b.at)).normalize_and_length();
                let (inward, slack) = ((b.at - a.at).perp().normalize(), point_tolerance(at));
                match ground.allows(a.to) {
                    _ if distance > reach => {}
                    true if !polygons.contains(&a.to) => polygons.push(a.to),
                    false if inward.dot(at - a.at) > -slack => {
                        walls.push((if distance > slack { away } else { inward }, distance))
                    }
                    _ => {}
                }
            }
        }
        walls
    }

    #[test]
    fn the_walls_are_those_that_a_plain_search_finds() {
        let mut random = Random(1);
        let cells = Vec::from_iter((0..40 * 40).map(|_| (random.unit() > 0.25).then_some(Area::GROUND)));
        let mesh = NavMesh::from_grid(40, &cells, 1.0, &Areas::default()).unwrap();
        let ground = GroundSpace::new(&mesh, &Filter::default());
        for _ in 0..2000 {
            let [x, z, reach] = [40.0, 40.0, 5.0].map(|most| most * random.unit() as f32);
            let (from, mut found) = (ground.nearest(from_xz(Vec2::new(x, z), 0.0), 10.0).unwrap(), Vec::new());
            ground.walls(from, reach, |away, distance| found.push((away, distance)));
            assert_eq!(found, plain_walls(&ground, from, reach), "at {x}, {z} within {reach}");
        }
    }
}
