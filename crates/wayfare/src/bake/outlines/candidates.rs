//! The points of a cell that may be corners of an outline. Each lies on an edge of a face.

use glam::{Vec2, Vec3};

use super::cell::{OutlineCell, in_band};
use super::floor_edges::{FloorEdge, LedgeFinder};
use super::free_side::FreeSide;
use crate::bake::heightfield::{CellFace, FaceKind, edges_in, select};
use crate::bake::metrics::BakeMetrics;
use crate::math::geometry::{greater, lesser, to_xz};

/// The most floor edges that are examined in one cell. Where there are more, the links find the ledges well enough.
const MAX_LEDGES: u32 = 48;

#[derive(Clone, Copy)]
pub struct CornerCandidate {
    pub at: Vec2,
    /// If the point is still to be checked against the ground: the edge that it lies on, starting at the point's end.
    pub edge: Option<[Vec3; 2]>,
}

#[derive(Default)]
pub struct CornerCandidates {
    pub list: Vec<CornerCandidate>,
    pub ledges: LedgeFinder,
}

impl CornerCandidates {
    /// Gathers the candidates on the free side. `is_closed` says that all four sides of the cell are linked.
    #[inline]
    pub fn gather(&mut self, cell: &OutlineCell, free: &FreeSide, is_closed: bool) {
        self.list.clear();
        self.ledges.has_drop_off = false;
        let BakeMetrics { climb, height, .. } = *cell.metrics;
        let band = [cell.ground[0] + climb, cell.ground[1] + height];
        let mut ledges = 0;
        let may_end_here = |entry: &CellFace| {
            let lowest = if entry.kind == FaceKind::Floor { cell.ground[0] - climb } else { band[0] };
            (entry.edges != 0) & entry.reaches([lowest, band[1]])
        };
        for &CellFace { face: index, edges, .. } in select(cell.entries, may_end_here) {
            let face = &cell.field.soup.faces[index as usize];
            for edge in edges_in(edges & free.may_meet(face, cell.tolerance)).map(|edge| face.edge(edge)) {
                self.add_ends_in_band(cell, edge, band, free, is_closed);
                if face.is_floor() && ledges < MAX_LEDGES && may_be_ledge(cell, edge, is_closed) {
                    ledges += 1;
                    self.add_ledge(cell, index, edge, free);
                }
            }
        }
    }

    /// Adds the ends of the part of an edge in the cell that may be between the agent's knees and its head.
    #[inline]
    fn add_ends_in_band(
        &mut self,
        cell: &OutlineCell,
        [a, b]: [Vec3; 2],
        band: [f32; 2],
        free: &FreeSide,
        is_closed: bool,
    ) {
        let Some(span) = in_band([a, b], band) else { return };
        // Each cell has its own ground height, so both cells could miss a corner on their border. They overlap a
        // little.
        let Some(inside) = cell.rect.grown(cell.metrics.cell / 16.0).clip_segment(to_xz(a), to_xz(b)) else { return };
        let fractions = [greater(span[0], inside[0]), lesser(span[1], inside[1])];
        for end in (0..2).filter(|&end| fractions[0] <= fractions[1] && (!is_closed || fractions[end] == span[end])) {
            let at = to_xz(a).lerp(to_xz(b), fractions[end]);
            if free.depth(at) > cell.tolerance {
                let edge = [a.lerp(b, inside[end]), a.lerp(b, inside[1 - end])];
                self.list.push(CornerCandidate { at, edge: Some(edge) });
            }
        }
    }

    fn add_ledge(&mut self, cell: &OutlineCell, floor: u32, edge: [Vec3; 2], free: &FreeSide) {
        if let Some(edge) = FloorEdge::within(cell, floor, edge) {
            self.ledges.add(cell, &edge, free);
            self.list.extend(self.ledges.points.drain(..).map(|at| CornerCandidate { at, edge: None }));
        }
    }
}

/// Whether a floor's edge is worth testing for a ledge. An edge that passes right through a closed cell is no ledge at
/// the cell's sides, so between them it can only be one as the top of a steep face.
#[inline]
fn may_be_ledge(cell: &OutlineCell, [a, b]: [Vec3; 2], is_closed: bool) -> bool {
    let BakeMetrics { climb, padding, .. } = *cell.metrics;
    let ends_here = || cell.rect.contains(to_xz(a)) || cell.rect.contains(to_xz(b));
    lesser(a.y, b.y) <= cell.ground[1] + climb
        && a.distance_squared(b) > 4.0 * padding * padding
        && (!is_closed || ends_here() || greater(a.y, b.y) > cell.lowest_drop_off())
}
