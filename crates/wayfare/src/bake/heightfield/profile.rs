//! A vertical section through the level, along a short line.

use glam::Vec2;
use wide::f32x4;

use super::bins::{Entry, select};
use super::triangle::{Facing, Triangle};
use crate::geometry::{greater, lesser, plan};

/// A piece that is shorter than this, in metres, is vertical.
pub const HAIR: f32 = 2e-5;

/// Where the section cuts one triangle. A floor's piece includes its padding.
#[derive(Clone, Copy, Debug)]
pub struct Piece {
    /// Its two ends, in metres along the line.
    pub span: [f32; 2],
    pub heights: [f32; 2],
    /// Rise for each metre; 0 if it is vertical.
    pub gradient: f32,
    pub triangle: u32,
    pub facing: Facing,
}

impl Piece {
    #[inline]
    pub fn height(&self, at: f32) -> f32 {
        self.heights[0] + self.gradient * greater(at - self.span[0], 0.0)
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Line {
    pub start: Vec2,
    /// A unit vector.
    pub direction: Vec2,
    pub length: f32,
}

impl Line {
    #[inline]
    pub fn point(&self, at: f32) -> Vec2 {
        self.start + self.direction * at
    }

    /// The piece of a floor that is grown by its padding.
    #[inline(always)]
    pub fn cut_floor(&self, floor: &Triangle, index: u32) -> Option<Piece> {
        let (end, padding) = (self.point(self.length), f32x4::splat(floor.padding));
        // The box keeps a sharp corner's padding from becoming a spike.
        let sides =
            f32x4::from_array([-floor.rect.min.x, -floor.rect.min.y, floor.rect.max.x, floor.rect.max.y]) + padding;
        let beyond_box = |at: Vec2| f32x4::from_array([-at.x, -at.y, at.x, at.y]) - sides;
        let edges = [floor.distances(self.start) - padding, floor.distances(end) - padding];
        let sides = [beyond_box(self.start), beyond_box(end)];
        let out = |[from, to]: [f32x4; 2]| [from.simd_gt(f32x4::ZERO), to.simd_gt(f32x4::ZERO)];
        let ([edge_start, edge_end], [side_start, side_end]) = (out(edges), out(sides));
        if ((edge_start & edge_end) | (side_start & side_end)).any() {
            return None;
        }
        let mut span = [0.0, self.length];
        if (edge_start | edge_end | side_start | side_end).any() {
            let [edge, side] = [edges, sides].map(|[from, to]| from / (from - to));
            let [a, b, c, d] = (edge_start & edge).fast_max(side_start & side).to_array();
            let [e, f, g, h] = edge_end.select(edge, f32x4::ONE).fast_min(side_end.select(side, f32x4::ONE)).to_array();
            let shares = [greater(greater(a, b), greater(c, d)), lesser(lesser(e, f), lesser(g, h))];
            span = [shares[0] * self.length, shares[1] * self.length];
        }
        let (y, rise) = (floor.height(self.start), floor.slope.dot(self.direction));
        let heights = [y + rise * span[0], y + rise * span[1]];
        (span[1] - span[0] > HAIR).then_some(Piece {
            span,
            heights,
            gradient: rise,
            triangle: index,
            facing: Facing::Floor,
        })
    }

    /// The piece of any other triangle.
    #[inline(always)]
    pub fn cut_face(&self, face: &Triangle, index: u32) -> Option<Piece> {
        let offset = |k: usize| plan(face.corners[k]) - self.start;
        let offsets = [offset(0), offset(1), offset(2)];
        let side = |k: usize| self.direction.perp_dot(offsets[k]);
        let sides = [side(0), side(1), side(2)];
        let left = usize::from(sides[0] > 0.0) | usize::from(sides[1] > 0.0) << 1 | usize::from(sides[2] > 0.0) << 2;
        if left == 0 || left == 7 {
            return None;
        }
        // The line crosses the two edges of the corner that is alone on its side.
        let [lone, first, second] = [[0, 1, 2], [1, 2, 0], [2, 0, 1]][[0, 0, 1, 2, 2, 1, 0, 0][left]];
        let in_section = |k: usize| Vec2::new(self.direction.dot(offsets[k]), face.corners[k].y);
        let crossing = |other: usize| {
            in_section(lone) + (in_section(other) - in_section(lone)) * (sides[lone] / (sides[lone] - sides[other]))
        };
        let (a, b) = (crossing(first), crossing(second));
        let (a, b) = if a.x <= b.x { (a, b) } else { (b, a) };
        let (facing, gradient) =
            if b.x - a.x <= HAIR { (Facing::Vertical, 0.0) } else { (face.facing, (b.y - a.y) / (b.x - a.x)) };
        (b.x >= 0.0 && a.x <= self.length).then_some(Piece {
            span: [a.x, b.x],
            heights: [a.y, b.y],
            gradient,
            triangle: index,
            facing,
        })
    }

    /// Appends the pieces of the entries that are wanted.
    #[inline(always)]
    pub fn cut(&self, all: &[Triangle], entries: &[Entry], is_wanted: impl Fn(&Entry) -> bool, out: &mut Vec<Piece>) {
        for entry in select(entries, is_wanted) {
            let (triangle, index) = (&all[entry.triangle as usize], entry.triangle);
            let piece = if entry.facing == Facing::Floor {
                self.cut_floor(triangle, index)
            } else {
                self.cut_face(triangle, index)
            };
            if let Some(piece) = piece {
                out.push(piece);
            }
        }
    }
}
