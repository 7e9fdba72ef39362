//! Cuts a profile, which is a vertical section through the level along a short line. Each face gives one segment.

use glam::Vec2;
use wide::f32x4;

use super::cell_face::{CellFace, select};
use super::face::{FaceKind, LevelFace, next_lanes};
use crate::math::geometry::{greater, lesser};

/// A segment that is shorter than this along the line, in metres, counts as vertical.
pub const LENGTH_EPSILON: f32 = 2e-5;

/// Where the section cuts one face. A floor's segment includes its padding.
#[derive(Clone, Copy, Debug)]
pub struct ProfileSegment {
    /// The segment's two ends, in metres along the line.
    pub span: [f32; 2],
    pub heights: [f32; 2],
    /// The rise for each metre; 0 for a vertical segment.
    pub gradient: f32,
    pub face: u32,
    pub kind: FaceKind,
}

impl ProfileSegment {
    #[inline]
    pub fn height(&self, at: f32) -> f32 {
        self.heights[0] + self.gradient * greater(at - self.span[0], 0.0)
    }
}

/// The line that a profile is cut along, seen from above.
#[derive(Clone, Copy, Debug, Default)]
pub struct ProfileLine {
    pub start: Vec2,
    /// A unit vector.
    pub direction: Vec2,
    pub length: f32,
}

impl ProfileLine {
    #[inline]
    pub fn point(&self, at: f32) -> Vec2 {
        self.start + self.direction * at
    }

    /// The segment of a floor, including the floor's padding.
    #[inline(always)]
    pub fn cut_floor(&self, floor: &LevelFace, index: u32) -> Option<ProfileSegment> {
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
            let fractions = [greater(greater(a, b), greater(c, d)), lesser(lesser(e, f), lesser(g, h))];
            span = [fractions[0] * self.length, fractions[1] * self.length];
        }
        let (y, rise) = (floor.height(self.start), floor.slope.dot(self.direction));
        let heights = [y + rise * span[0], y + rise * span[1]];
        (span[1] - span[0] > LENGTH_EPSILON).then_some(ProfileSegment {
            span,
            heights,
            gradient: rise,
            face: index,
            kind: FaceKind::Floor,
        })
    }

    /// The segment of a face that is not a floor.
    #[inline(always)]
    pub fn cut_face(&self, face: &LevelFace, index: u32) -> Option<ProfileSegment> {
        let (dx, dz) = (f32x4::splat(self.direction.x), f32x4::splat(self.direction.y));
        let [x, y, z] = face.corners;
        let (x, z) = (x - f32x4::splat(self.start.x), z - f32x4::splat(self.start.y));
        let (sides, along) = (dx * z - dz * x, dx * x + dz * z);
        let crossed = (sides.simd_gt(f32x4::ZERO) ^ next_lanes(sides).simd_gt(f32x4::ZERO)).to_bitmask();
        if crossed == 0 {
            return None;
        }
        let fraction = sides / (sides - next_lanes(sides));
        let [along, y] = [along, y].map(|lanes| (lanes + (next_lanes(lanes) - lanes) * fraction).to_array());
        let [a, b] = [crossed.trailing_zeros(), crossed.ilog2()]
            .map(|edge| Vec2::new(along[edge as usize % 4], y[edge as usize % 4]));
        let (a, b) = if a.x <= b.x { (a, b) } else { (b, a) };
        let (kind, gradient) = if b.x - a.x <= LENGTH_EPSILON {
            (FaceKind::Vertical, 0.0)
        } else {
            (face.kind, (b.y - a.y) / (b.x - a.x))
        };
        (b.x >= 0.0 && a.x <= self.length).then_some(ProfileSegment {
            span: [a.x, b.x],
            heights: [a.y, b.y],
            gradient,
            face: index,
            kind,
        })
    }

    /// Appends the segments of the entries that are wanted.
    #[inline(always)]
    pub fn cut(
        &self,
        all: &[LevelFace],
        entries: &[CellFace],
        is_wanted: impl Fn(&CellFace) -> bool,
        out: &mut Vec<ProfileSegment>,
    ) {
        for entry in select(entries, is_wanted) {
            let (face, index) = (&all[entry.face as usize], entry.face);
            let segment =
                if entry.kind == FaceKind::Floor { self.cut_floor(face, index) } else { self.cut_face(face, index) };
            if let Some(segment) = segment {
                out.push(segment);
            }
        }
    }
}
