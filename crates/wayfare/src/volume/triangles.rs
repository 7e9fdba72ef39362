//! A level's triangles as a filler: the cells that they cross, and the inside of closed solids.

use glam::{DVec3, Vec3, Vec3Swizzles};
use wide::f64x4;

use super::frame::Frame;
use super::grow::Filler;
use super::span::Span;
use super::tree::Cube;

/// A triangle that reaches no further than this into a cell, in cells, does not fill it. So a box that is laid on the
/// grid fills just its own cells.
pub const GRAZE: f64 = 5e-4;

/// Where in a cube it is asked whether that is inside a solid: off any line that an edge is likely to follow.
const SAMPLE: DVec3 = DVec3::new(0.513_701_7, 0.5, 0.470_913_1);

/// A bit for each child in the lower half along each axis.
const LOWER: [u8; 3] = [0x55, 0x33, 0x0f];

struct Triangle {
    /// In cells, as is the next.
    corners: [DVec3; 3],
    /// What counts of its box.
    reach: [DVec3; 2],
}

pub struct Triangles {
    all: Vec<Triangle>,
}

#[derive(Default)]
pub struct Near {
    /// Those that cross the cube, then those of solids that a ray upwards from it may meet.
    triangles: Vec<u32>,
    crossing: usize,
}

impl Triangles {
    /// Takes the triangles that bear on the boxes `wanted`, each with whether it bounds a solid.
    pub fn new(frame: &Frame, triangles: impl Iterator<Item = ([Vec3; 3], bool)>, wanted: &[Span]) -> (Self, Near) {
        let (mut all, mut crossing, mut overhead) = (Vec::new(), Vec::new(), Vec::new());
        for (corners, is_solid) in triangles {
            let span = Span::around(corners.map(|corner| frame.to_cells(corner))).grown(0.01);
            let column = Span { min: span.min.with_y(f32::NEG_INFINITY), ..span };
            let crosses = wanted.iter().any(|wanted| wanted.overlaps(span));
            let is_over = is_solid && wanted.iter().any(|wanted| wanted.overlaps(column));
            crossing.extend(crosses.then_some(all.len() as u32));
            overhead.extend(is_over.then_some(all.len() as u32));
            if crosses || is_over {
                let corners = corners.map(|corner| frame.to_exact_cells(corner.as_dvec3()));
                all.push(Triangle { corners, reach: reach(corners) });
            }
        }
        (Self { all }, Near { crossing: crossing.len(), triangles: [crossing, overhead].concat() })
    }

    /// Each one's box and area.
    pub fn surfaces(&self) -> impl Iterator<Item = (Span, f32)> {
        self.all.iter().map(|triangle| {
            let [a, b, c] = triangle.corners.map(|corner| corner.as_vec3());
            (Span::around([a, b, c]), (b - a).cross(c - a).length() / 2.0)
        })
    }
}

impl Triangle {
    /// 1 if a ray upwards leaves a solid through it, and -1 if it enters one.
    #[inline]
    fn winding(&self, from: DVec3) -> i32 {
        let (a, b, c) = (self.corners[0] - from, self.corners[1] - from, self.corners[2] - from);
        let (u, v, w) = (c.xz().perp_dot(b.xz()), a.xz().perp_dot(c.xz()), b.xz().perp_dot(a.xz()));
        let signs = f64x4::from([u, v, w, u * a.y + v * b.y + w * c.y]);
        i32::from(signs.simd_gt(f64x4::ZERO).all()) - i32::from(signs.simd_lt(f64x4::ZERO).all())
    }

    /// A bit for each child that it crosses, by the separating axes of a triangle and a box.
    #[inline]
    fn crossed(&self, middle: DVec3, half: f64) -> u8 {
        let (low, high) = (self.reach[0] - middle, self.reach[1] - middle);
        let mut children = (0..3).fold(u8::MAX, |children, axis| children & halves(low, high, half, axis));
        if children == 0 || (children.is_power_of_two() && (-low).max(high).max_element() <= half) {
            return children;
        }
        let corners @ [a, b, c] = [self.corners[0] - middle, self.corners[1] - middle, self.corners[2] - middle];
        children &= overlapping((b - a).cross(c - b), corners, half);
        for edge in [b - a, c - b, a - c] {
            if children != 0 {
                let across = [
                    DVec3::new(0.0, edge.z, -edge.y),
                    DVec3::new(-edge.z, 0.0, edge.x),
                    DVec3::new(edge.y, -edge.x, 0.0),
                ];
                children &= overlapping(across[0], corners, half)
                    & overlapping(across[1], corners, half)
                    & overlapping(across[2], corners, half);
            }
        }
        children
    }
}

/// A bit for each child that overlaps a triangle along an axis. Its corners are measured from the cube's middle.
#[inline(always)]
fn overlapping(axis: DVec3, [a, b, c]: [DVec3; 3], half: f64) -> u8 {
    let (p, q, r) = (f64x4::splat(a.dot(axis)), f64x4::splat(b.dot(axis)), f64x4::splat(c.dot(axis)));
    let (reach, step) = (axis.abs().element_sum() * (half / 2.0 + 4.0 * GRAZE), axis * (half / 2.0));
    let (low, high) = (p.fast_min(q).fast_min(r) - reach, p.fast_max(q).fast_max(r) + reach);
    let layer = f64x4::from([-step.x, step.x, -step.x, step.x]) + f64x4::from([-step.y, -step.y, step.y, step.y]);
    let within = |middles: f64x4| (low.simd_le(middles) & middles.simd_le(high)).to_bitmask() as u8;
    within(layer - step.z) | within(layer + step.z) << 4
}

/// A triangle's box without what grazes. One that lies on a face of the grid goes to the cell behind it.
fn reach([a, b, c]: [DVec3; 3]) -> [DVec3; 2] {
    let (low, high, normal) = (a.min(b).min(c), a.max(b).max(c), (b - a).cross(c - a));
    let is_flat = (high - low).cmplt(DVec3::splat(4.0 * GRAZE));
    let behind = DVec3::select(normal.cmplt(DVec3::ZERO), DVec3::splat(GRAZE), DVec3::splat(-GRAZE));
    [DVec3::select(is_flat, low + behind, low + GRAZE), DVec3::select(is_flat, high + behind, high - GRAZE)]
}

/// A bit for each child that a box reaches along one axis. Its corners are measured from the cube's middle.
#[inline]
fn halves(low: DVec3, high: DVec3, half: f64, axis: usize) -> u8 {
    let (low, high) = (low[axis], high[axis]);
    (if low <= 0.0 && high >= -half { LOWER[axis] } else { 0 })
        | if low <= half && high >= 0.0 { !LOWER[axis] } else { 0 }
}

impl Filler for Triangles {
    type Part = Near;

    fn verdict(&self, cube: Cube, near: &Near) -> Option<bool> {
        let from = cube.min.as_dvec3() + SAMPLE * f64::from(cube.side());
        let windings = near.triangles.iter().map(|&index| self.all[index as usize].winding(from));
        (near.crossing == 0).then(|| windings.sum::<i32>() > 0)
    }

    fn split(&self, cube: Cube, near: &Near) -> [Near; 8] {
        let (half, (crossing, overhead)) = (f64::from(cube.side()) / 2.0, near.triangles.split_at(near.crossing));
        let (middle, mut children) = (cube.min.as_dvec3() + half, Vec::with_capacity(near.triangles.len()));
        children.extend(crossing.iter().map(|&index| self.all[index as usize].crossed(middle, half)));
        children.extend(overhead.iter().map(|&index| {
            let [low, high] = self.all[index as usize].reach;
            let (low, high) = ((low - middle).with_y(f64::NEG_INFINITY), high - middle);
            (0..3).fold(u8::MAX, |children, axis| children & halves(low, high, half, axis))
        }));
        std::array::from_fn(|k| {
            let count = |children: &[u8]| children.iter().map(|bits| usize::from(bits >> k & 1)).sum::<usize>();
            // One to spare, so that each can be written without a branch.
            let (mut triangles, mut end) = (vec![0; count(&children) + 1], 0);
            for (&index, bits) in near.triangles.iter().zip(&children) {
                triangles[end] = index;
                end += usize::from(bits >> k & 1);
            }
            triangles.pop();
            Near { triangles, crossing: count(&children[..near.crossing]) }
        })
    }
}
