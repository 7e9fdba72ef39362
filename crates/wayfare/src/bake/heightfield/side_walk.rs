//! Walks from a node along one side of a cell, to the next column.

use std::ops::Range;

use glam::Vec2;

use super::face::FaceKind;
use super::gratings::BAR_OFFSET;
use super::profile::{LENGTH_EPSILON, ProfileLine};
use super::walker::{LEAST_STEP, ProfileWalker, WalkEnd, WalkStart};
use super::{DIRECTIONS, FaceTags, GroundNode, Heightfield, NodeFlags};
use crate::bake::metrics::{BakeMetrics, SLACK};
use crate::math::geometry::{from_xz, greater, lesser};

/// One of the two low sides of a cell, in either sense.
#[derive(Clone, Copy)]
pub struct CellSide {
    cell: [i32; 2],
    /// 0 for the side along X, and 1 for that along Z.
    axis: usize,
    pub line: ProfileLine,
}

impl CellSide {
    /// The side that leads from a node in one of the `DIRECTIONS`.
    #[inline(always)]
    pub fn from_node(node: &GroundNode, direction: usize, metrics: &BakeMetrics) -> Self {
        let ([dx, dz], x, z) = (DIRECTIONS[direction % 4], i32::from(node.x), i32::from(node.z));
        let line = ProfileLine {
            start: metrics.column(x, z),
            direction: Vec2::new(dx as f32, dz as f32),
            length: metrics.cell,
        };
        Self { cell: [x + dx.min(0), z + dz.min(0)], axis: direction % 2, line }
    }

    #[inline(always)]
    fn crossed_by(&self, kind: FaceKind) -> FaceTags {
        FaceTags::crossing(kind, 1 << self.axis)
    }
}

impl Heightfield {
    /// Returns the node of `column` at which the walk from a node arrives, and the [relief](ProfileWalker::relief) of
    /// the way.
    #[inline(always)]
    pub(super) fn walk(
        &mut self,
        index: usize,
        side: &CellSide,
        column: Range<usize>,
        metrics: &BakeMetrics,
    ) -> Result<(usize, f32), WalkEnd> {
        if let Some(end) = self.end_on_level_floor(&self.nodes[index], side, metrics) {
            return Err(end);
        }
        self.walk_profile(index, side, column, metrics)
    }

    /// As `walk`, whatever is on the way.
    #[inline(always)]
    fn walk_profile(
        &mut self,
        index: usize,
        side: &CellSide,
        column: Range<usize>,
        metrics: &BakeMetrics,
    ) -> Result<(usize, f32), WalkEnd> {
        let node = self.nodes[index];
        self.cut_profile(side, node.y, metrics);
        let kind = if self.flags[index].has(NodeFlags::STEEP) { FaceKind::Steep } else { FaceKind::Floor };
        let start = WalkStart { face: node.face, kind, y: node.y };
        let mut walker = ProfileWalker::new(&self.profile, metrics.cell, start, node.climbed, metrics);
        while !walker.has_arrived() {
            if let Err(end) = walker.advance() {
                if !end.is_wall && walker.has_floor_ahead(metrics.pit_width, BAR_OFFSET) {
                    self.narrow_gaps.push(from_xz(side.line.point(end.at), end.y));
                }
                return Err(end);
            }
        }
        let found = self.node_near_height(column, walker.y, metrics.climb + metrics.padding * metrics.gradient);
        // A node on a steep face lies above a foot, which must be within a step of the last foothold.
        let is_reached = |&other: &usize| walker.climbed - self.nodes[other].climbed >= -metrics.climb;
        found.filter(is_reached).map(|other| (other, walker.relief())).ok_or_else(|| walker.dead_end())
    }

    /// Settles the commonest walk without a profile: one on a level floor, which ends at a vertical wall or at a bare
    /// ledge. The result is `None` for any other walk.
    #[inline(always)]
    fn end_on_level_floor(&self, node: &GroundNode, side: &CellSide, metrics: &BakeMetrics) -> Option<WalkEnd> {
        let (Self { soup, bins, .. }, y) = (self, node.y);
        let (floor, entries) = (&soup.faces[node.face as usize], bins.in_cell(side.cell[0], side.cell[1]));
        if floor.slope != Vec2::ZERO {
            return None;
        }
        let own = side.line.cut_floor(floor, node.face).filter(|own| own.span[0] <= LENGTH_EPSILON)?;
        let (knees, head, end) = (y + metrics.climb, y + metrics.height, lesser(own.span[1], side.line.length));
        let higher = bins.filter(side.crossed_by(FaceKind::Floor), [y + lesser(LEAST_STEP, metrics.climb), head]);
        let others = bins.filter(side.crossed_by(FaceKind::Vertical) | side.crossed_by(FaceKind::Down), [knees, head]);
        let mut wall: Option<(f32, u32)> = None;
        for entry in entries.select([higher, others]).filter(|entry| entry.face != node.face) {
            if !entry.is(FaceKind::Vertical) {
                return None;
            }
            let Some(segment) = side.line.cut_face(&soup.faces[entry.face as usize], entry.face) else { continue };
            if segment.span[1] - segment.span[0] > LENGTH_EPSILON {
                return None;
            }
            let ([a, b], at) = (segment.heights, greater(segment.span[0], 0.0));
            if (greater(a, b) > knees) & (lesser(a, b) < head) & (at < wall.map_or(end, |wall| wall.0 - LENGTH_EPSILON))
            {
                wall = Some((at, entry.face));
            }
        }
        if let Some((at, face)) = wall {
            return Some(WalkEnd { at, y, face, is_wall: true });
        }
        let ground = || entries.select([bins.filter(side.crossed_by(FaceKind::Floor), [y - metrics.climb, knees])]);
        let is_ledge = end < side.line.length - LENGTH_EPSILON && ground().all(|entry| entry.face == node.face);
        is_ledge.then_some(WalkEnd { at: end, y, face: node.face, is_wall: false })
    }

    /// Cuts the ground along a side near a height, and then whatever may stop a walker who is anywhere on that ground.
    #[inline(always)]
    fn cut_profile(&mut self, side: &CellSide, y: f32, metrics: &BakeMetrics) {
        let Self { soup, bins, profile, .. } = self;
        let (faces, entries) = (&soup.faces[..], bins.in_cell(side.cell[0], side.cell[1]));
        let (reach, mut low, mut high) = (2.0 * metrics.climb + metrics.cell * metrics.gradient, y, y);
        profile.clear();
        let ground = bins.filter(side.crossed_by(FaceKind::Floor), [y - reach, y + reach + metrics.height]);
        for entry in entries.select([ground]) {
            let Some(segment) = side.line.cut(faces, entry) else { continue };
            let [a, b] = segment.heights;
            low = lesser(low, lesser(a, b));
            high = greater(high, if lesser(a, b) <= y + reach { greater(a, b) } else { y });
            profile.push(segment);
        }
        let band = [greater(low + metrics.climb - SLACK, y - reach), lesser(high + SLACK, y + reach) + metrics.height];
        let obstacles = bins.filter(side.crossed_by(FaceKind::Vertical) | side.crossed_by(FaceKind::Down), band);
        for entry in entries.select([obstacles]) {
            if let Some(segment) = side.line.cut_face(&faces[entry.face as usize], entry.face) {
                profile.push(segment);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use glam::{Affine3A, Quat, Vec3};

    use super::*;
    use crate::bake::heightfield::InputTriangle;
    use crate::bake::solids::SolidKind;
    use crate::level::TriMesh;
    use crate::level::area::Area;
    use crate::math::random::Random;
    use crate::mesh::bake_settings::BakeSettings;

    /// A floor with turned boxes on it and over it, from kerbs to walls.
    fn boxes(random: &mut Random) -> Vec<InputTriangle> {
        let mut vector = |size: [f32; 3]| Vec3::from(size.map(|most| most * random.unit() as f32));
        let place = |size: Vec3, at: Vec3, turn: f32| {
            let transform = Affine3A::from_rotation_translation(Quat::from_rotation_y(turn), at);
            TriMesh::cuboid(size).unwrap().placed(transform).unwrap()
        };
        let mut meshes = vec![place(Vec3::new(14.0, 1.0, 14.0), Vec3::new(8.0, -0.5, 8.0), 0.1)];
        meshes.extend(
            (0..12).map(|_| place(vector([4.0, 3.0, 4.0]) + 0.05, vector([16.0, 1.5, 16.0]), vector([3.0; 3]).x)),
        );
        let corners = meshes.iter().flat_map(|mesh| (0..12).map(|triangle| mesh.corners(triangle)));
        corners
            .map(|corners| InputTriangle {
                corners,
                area: Area::GROUND,
                solid: SolidKind::Closed,
                is_unwalkable: false,
            })
            .collect()
    }

    #[test]
    fn the_short_cut_on_level_floors_ends_where_a_walker_does() {
        let metrics = BakeMetrics::new(&BakeSettings { tile_size: 16.0, ..BakeSettings::default() });
        let (mut random, mut field, mut counts) = (Random(1), Heightfield::default(), [0; 2]);
        for _ in 0..60 {
            field.soup.fill(boxes(&mut random).into_iter(), Vec2::ZERO, &metrics);
            field.sample(&metrics);
            for (index, direction) in (0..field.nodes.len()).flat_map(|index| (0..4).map(move |way| (index, way))) {
                let (node, [dx, dz]) = (field.nodes[index], DIRECTIONS[direction]);
                let side = CellSide::from_node(&node, direction, &metrics);
                let (x, z) = (i32::from(node.x) + dx, i32::from(node.z) + dz);
                // No walk leaves the window, and the cells beyond it hold no faces.
                if x.min(z) < 0 || x.max(z) >= metrics.width() {
                    continue;
                }
                let Some(quick) = field.end_on_level_floor(&node, &side, &metrics) else { continue };
                let column = field.in_column(x, z);
                let plain = field.walk_profile(index, &side, column, &metrics).unwrap_err();
                assert!((quick.at - plain.at).abs() < 1e-4, "{quick:?} against {plain:?}");
                assert_eq!((quick.y, quick.is_wall), (plain.y, plain.is_wall));
                counts[usize::from(quick.is_wall)] += 1;
            }
        }
        assert!(counts.iter().all(|&count| count > 1000), "{counts:?}");
    }
}
