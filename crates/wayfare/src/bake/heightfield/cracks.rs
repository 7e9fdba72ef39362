//! Closes the slots that have a bevel at their side, such as those between paving slabs or logs.
//!
//! Floors are padded, which closes the slots between them. Steep faces are not, since that would thicken walls. So a
//! slot at the foot of a low steep face gets a floor of its own.

use glam::{Vec2, Vec3};
use wide::f32x4;

use super::face::{FaceKind, LevelFace, edges_in};
use super::profile::ProfileLine;
use super::{FaceTags, Heightfield};
use crate::bake::metrics::{BakeMetrics, SLACK};
use crate::math::geometry::{Rect, from_xz, greater, height_range, lesser, to_xz};
use crate::mesh::LEAST_SLOT_DEPTH;

/// The far side of a slot is sought this share of the way along an edge. Other slots tend to meet it at its middle.
const PROBE_SHARE: f32 = 0.37;

/// An edge is at the foot of its face if it looks downhill to within the angle of this cosine.
const DOWNHILL: f32 = 0.7;

/// The part of a bevel's lower edge that is in the window.
struct BevelFoot {
    face: u32,
    ends: [Vec3; 2],
    outward: Vec2,
}

impl BevelFoot {
    fn probe(&self) -> Vec3 {
        self.ends[0].lerp(self.ends[1], PROBE_SHARE)
    }
}

impl Heightfield {
    /// Returns the corners of a floor for each slot beside a bevel.
    pub(super) fn find_cracks(&self, metrics: &BakeMetrics) -> Vec<[Vec3; 4]> {
        let mut floors = Vec::new();
        for &index in &self.soup.steep_faces {
            for foot in feet_of(&self.soup.faces[index as usize], index, metrics) {
                if self.is_near_nodes(&foot, metrics)
                    && let Some(width) = self.crack_width(&foot, metrics)
                {
                    self.add_floors_along(&foot, width, metrics, &mut floors);
                }
            }
        }
        floors
    }

    /// Whether a column that passes through a new floor has no node there, and so may have fallen through the slot.
    pub(super) fn lacks_node(&self, floor: &LevelFace, metrics: &BakeMetrics) -> bool {
        let [first, last] = metrics.cells_in(floor.rect.grown(SLACK));
        let mut columns = (first.y + 1..=last.y).flat_map(|z| (first.x + 1..=last.x).map(move |x| (x, z)));
        columns.any(|(x, z)| {
            let (at, heights) = (metrics.column(x, z), self.in_column(x, z).map(|node| self.nodes[node].y));
            let is_over = |y: f32| (-SLACK..metrics.climb).contains(&(y - floor.height(at)));
            floor.distances(at).simd_le(f32x4::splat(SLACK)).all() && !heights.into_iter().any(is_over)
        })
    }

    /// Whether there is a place to stand beside a foot, and at most a step above it. Most bevels are on walls.
    fn is_near_nodes(&self, foot: &BevelFoot, metrics: &BakeMetrics) -> bool {
        let at = foot.probe();
        let [cell, _] = metrics.cells_in(Rect::around([to_xz(at)]));
        let mut nodes = (0..4).flat_map(|k| self.in_column(cell.x + k % 2, cell.y + k / 2));
        nodes.any(|node| (at.y..at.y + metrics.climb + metrics.cell * metrics.gradient).contains(&self.nodes[node].y))
    }

    /// How far beyond a foot the ground goes on, if it has a slot there. A floor that shows at the bottom of the slot, as
    /// under paving, is not its far side.
    fn crack_width(&self, foot: &BevelFoot, metrics: &BakeMetrics) -> Option<f32> {
        let (start, gap) = (foot.probe(), 2.0 * metrics.padding);
        let offsets = [SLACK / 2.0, gap / 3.0, 2.0 * gap / 3.0, gap];
        let probes = offsets.map(|offset| to_xz(start) + foot.outward * offset);
        let [first, last] = metrics.cells_in(Rect::around([probes[0], probes[3]]));
        let ground = self.bins.filter(FaceTags::UP, [start.y - metrics.climb, start.y + metrics.climb]);
        let (mut covered, mut level) = (0, 0);
        for z in first.y..last.y + 1 {
            for entry in self.bins.in_cells(first.x..last.x + 1, z).select([ground]) {
                let face = &self.soup.faces[entry.face as usize];
                let rise = |k: usize| face.height(probes[k]) - start.y;
                let holds =
                    |&k: &usize| face.distances(probes[k]).simd_le(f32x4::ZERO).all() && rise(k).abs() <= metrics.climb;
                let Some(k) = (0..4).find(holds) else { continue };
                (covered, level) = (covered | 1 << k, level | u8::from(rise(k) > -LEAST_SLOT_DEPTH) << k);
                if level & 1 != 0 {
                    return None;
                }
            }
        }
        edges_in(if covered & 1 == 0 { covered } else { level }).next().map(|k| offsets[k])
    }

    /// Adds a floor for each stretch of a foot that has ground `width` beyond it.
    fn add_floors_along(&self, foot: &BevelFoot, width: f32, metrics: &BakeMetrics, floors: &mut Vec<[Vec3; 4]>) {
        let ([a, b], aside) = (foot.ends, foot.outward * width);
        let (direction, length) = to_xz(b - a).normalize_and_length();
        let line = ProfileLine { start: to_xz(a) + aside, direction, length };
        let [first, last] = metrics.cells_in(Rect::around([line.start, line.point(length)]));
        let ([low, high], mut spans) = (height_range([a.y, b.y]), Vec::new());
        let ground = self.bins.filter(FaceTags::UP, [low - metrics.climb, high + metrics.climb]);
        for z in first.y..last.y + 1 {
            let entries = self.bins.in_cells(first.x..last.x + 1, z).select([ground]);
            let cuts = entries.filter(|entry| entry.face != foot.face).filter_map(|it| line.cut(&self.soup.faces, it));
            spans.extend(cuts.map(|cut| [greater(cut.span[0], 0.0), lesser(cut.span[1], length)]));
        }
        spans.sort_unstable_by(|p, q| p[0].total_cmp(&q[0]));
        spans.dedup_by(|later, span| {
            let is_joined = later[0] <= span[1] + 2.0 * metrics.padding;
            span[1] = if is_joined { greater(span[1], later[1]) } else { span[1] };
            is_joined
        });
        for span in spans.into_iter().filter(|span| span[1] - span[0] > metrics.padding) {
            let ([from, to], aside) = (span.map(|at| a.lerp(b, at / length)), from_xz(aside, 0.0));
            floors.push([to, from, from + aside, to + aside]);
        }
    }
}

/// The feet of a steep face, if it is no higher than a step. Short and steep edges border on no slot that matters.
fn feet_of(face: &LevelFace, index: u32, metrics: &BakeMetrics) -> impl Iterator<Item = BevelFoot> {
    debug_assert!(face.kind == FaceKind::Steep);
    let downhill = -(face.normals[0] * face.slope.x + face.normals[1] * face.slope.y);
    let edges = downhill.simd_gt(f32x4::splat(DOWNHILL * face.slope.length())).to_bitmask() as u8;
    edges_in(edges).filter_map(move |edge| {
        let [a, b] = face.edge(edge);
        let length = to_xz(b - a).length();
        let is_foot = length > metrics.foothold && (b.y - a.y).abs() < length * (metrics.gradient - 0.01);
        let is_bevel = is_foot && face.narrowest_rise() <= metrics.climb;
        let span = is_bevel.then(|| metrics.window().clip_segment(to_xz(a), to_xz(b)))??;
        let outward = Vec2::new(face.normals[0].as_array()[edge], face.normals[1].as_array()[edge]);
        let ends = span.map(|share| a.lerp(b, share));
        (to_xz(ends[1] - ends[0]).length() > metrics.padding).then_some(BevelFoot { face: index, ends, outward })
    })
}
