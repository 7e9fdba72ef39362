//! A level's triangles as a filler: the cells that they cross, and the inside of closed solids.

use glam::{DVec3, Vec3, Vec3Swizzles};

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
    corners: [Vec3; 3],
    /// What counts of its box, in cells.
    reach: [DVec3; 2],
}

pub struct Triangles<'a> {
    frame: &'a Frame,
    all: Vec<Triangle>,
}

#[derive(Default)]
pub struct Near {
    crossing: Vec<u32>,
    /// Those of solids that a ray upwards from the cube may meet.
    overhead: Vec<u32>,
}

impl<'a> Triangles<'a> {
    /// Takes the triangles that bear on the boxes `wanted`, each with whether it bounds a solid.
    pub fn new(frame: &'a Frame, triangles: impl Iterator<Item = ([Vec3; 3], bool)>, wanted: &[Span]) -> (Self, Near) {
        let (mut all, mut near) = (Vec::new(), Near::default());
        for (corners, is_solid) in triangles {
            let span = Span::around(corners.map(|corner| frame.to_cells(corner))).grown(0.01);
            let column = Span { min: span.min.with_y(f32::NEG_INFINITY), ..span };
            let crosses = wanted.iter().any(|wanted| wanted.overlaps(span));
            let is_over = is_solid && wanted.iter().any(|wanted| wanted.overlaps(column));
            near.crossing.extend(crosses.then_some(all.len() as u32));
            near.overhead.extend(is_over.then_some(all.len() as u32));
            all.extend((crosses || is_over).then(|| Triangle { corners, reach: reach(in_cells(frame, corners)) }));
        }
        (Self { frame, all }, near)
    }

    /// Each one's box and area.
    pub fn surfaces(&self) -> impl Iterator<Item = (Span, f32)> {
        self.all.iter().map(|triangle| {
            let [a, b, c] = triangle.corners.map(|corner| self.frame.to_cells(corner));
            (Span::around([a, b, c]), (b - a).cross(c - a).length() / 2.0)
        })
    }

    /// 1 if a ray upwards leaves a solid through a triangle, and -1 if it enters one.
    fn winding(&self, triangle: &Triangle, from: DVec3) -> i32 {
        let [a, b, c] = in_cells(self.frame, triangle.corners).map(|corner| corner - from);
        let [u, v, w] = [(b, c), (c, a), (a, b)].map(|(p, q)| q.xz().perp_dot(p.xz()));
        let height = u * a.y + v * b.y + w * c.y;
        i32::from([u, v, w, height].iter().all(|&x| x > 0.0)) - i32::from([u, v, w, height].iter().all(|&x| x < 0.0))
    }

    /// A bit for each child that a triangle crosses, by the separating axes of a triangle and a box.
    fn crossed(&self, triangle: &Triangle, middle: DVec3, half: f64) -> u8 {
        let [low, high] = triangle.reach.map(|corner| corner - middle);
        let mut children = (0..3).fold(u8::MAX, |children, axis| children & halves(low, high, half, axis));
        if children == 0 || (children.is_power_of_two() && (-low).max(high).max_element() <= half) {
            return children;
        }
        let [a, b, c] = in_cells(self.frame, triangle.corners).map(|corner| corner - middle);
        let edges = [b - a, c - b, a - c];
        let across = edges.into_iter().flat_map(|edge| DVec3::AXES.map(|axis| edge.cross(axis)));
        for axis in [edges[0].cross(edges[1])].into_iter().chain(across) {
            let [p, q, r] = [a, b, c].map(|corner| corner.dot(axis));
            let (reach, step) = (axis.abs().element_sum() * (half / 2.0 + 4.0 * GRAZE), axis * (half / 2.0));
            let (low, high) = (p.min(q).min(r) - reach, p.max(q).max(r) + reach);
            let side = |k: usize, axis: usize| if k >> axis & 1 == 0 { -step[axis] } else { step[axis] };
            children &= (0..8).fold(0, |bits, k| {
                bits | u8::from((low..=high).contains(&(side(k, 0) + side(k, 1) + side(k, 2)))) << k
            });
            if children == 0 {
                break;
            }
        }
        children
    }
}

fn in_cells(frame: &Frame, corners: [Vec3; 3]) -> [DVec3; 3] {
    corners.map(|corner| frame.to_exact_cells(corner.as_dvec3()))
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

impl Filler for Triangles<'_> {
    type Part = Near;

    fn verdict(&self, cube: Cube, near: &Near) -> Option<bool> {
        let from = cube.min.as_dvec3() + SAMPLE * f64::from(cube.side());
        let windings = near.overhead.iter().map(|&index| self.winding(&self.all[index as usize], from));
        near.crossing.is_empty().then(|| windings.sum::<i32>() > 0)
    }

    fn split(&self, cube: Cube, near: &Near) -> [Near; 8] {
        let (mut parts, half) = (<[Near; 8]>::default(), f64::from(cube.side()) / 2.0);
        let (middle, each) = (cube.min.as_dvec3() + half, |bits: u8| (0..8).filter(move |k| bits >> k & 1 != 0));
        for &index in &near.crossing {
            each(self.crossed(&self.all[index as usize], middle, half)).for_each(|k| parts[k].crossing.push(index));
        }
        for &index in &near.overhead {
            let [low, high] = self.all[index as usize].reach.map(|corner| corner - middle);
            let low = low.with_y(f64::NEG_INFINITY);
            let under = (0..3).fold(u8::MAX, |children, axis| children & halves(low, high, half, axis));
            each(under).for_each(|k| parts[k].overhead.push(index));
        }
        parts
    }
}
