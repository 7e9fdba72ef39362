//! Links nodes again without the level, from their heights and the barriers that a bake found.

use glam::{IVec2, Vec2};

use super::{DIRECTIONS, GroundNode, Heightfield, NodeLink};
use crate::bake::metrics::BakeMetrics;
use crate::math::geometry::{ceil, floor, greater, lesser, to_xz};
use crate::mesh::Barrier;

impl Heightfield {
    /// Links nodes of about the same height, then removes the links that barriers cross. A wrong link that survives is
    /// harmless, because it crosses a barrier that erodes both of its ends.
    pub(super) fn relink(&mut self, barriers: &[Barrier], metrics: &BakeMetrics) {
        self.for_each_forward_column(|field, index, direction, column| {
            let other = field.node_near_height(column, field.nodes[index].y, metrics.max_rise());
            if let Some(other) = other.filter(|&other| field.nodes[other].links[direction + 2] == NodeLink::NONE) {
                field.join(index, direction, other);
            }
        });
        for barrier in barriers {
            (0..2).for_each(|direction| self.cut_links(barrier, direction, metrics));
        }
        // Where ground ends, any other storey in the next column may reach over or under it.
        self.for_each_forward_column(|field, index, direction, column| {
            for other in column {
                let (from, to) = (&field.nodes[index], &field.nodes[other]);
                let both_end = from.links[direction] == NodeLink::NONE && to.links[direction + 2] == NodeLink::NONE;
                if both_end && (from.y - to.y).abs() > metrics.height {
                    field.mark_overlap(index, direction, other);
                }
            }
        });
    }

    /// Visits each node with each direction forwards, and the nodes of the column there.
    fn for_each_forward_column(&mut self, mut visit: impl FnMut(&mut Self, usize, usize, std::ops::Range<usize>)) {
        for index in 0..self.nodes.len() {
            let GroundNode { x, z, .. } = self.nodes[index];
            for (direction, [dx, dz]) in DIRECTIONS.into_iter().enumerate().take(2) {
                let column = self.in_column(i32::from(x) + dx, i32::from(z) + dz);
                visit(self, index, direction, column);
            }
        }
    }

    /// Removes the links along one axis that a barrier crosses on their storey.
    fn cut_links(&mut self, barrier: &Barrier, axis: usize, metrics: &BakeMetrics) {
        let [a, b]: [Vec2; 2] = barrier.ends.map(|end| metrics.in_cells(to_xz(end)));
        let (from, to) = (a[1 - axis], b[1 - axis]);
        for line in
            (ceil(lesser(from, to)).max(0)..=floor(greater(from, to)).min(self.width - 1)).filter(|_| from != to)
        {
            let fraction = (line as f32 - from) / (to - from);
            let (mut column, y) = (IVec2::splat(line), barrier.ends[0].lerp(barrier.ends[1], fraction).y);
            column[axis] = floor(a.lerp(b, fraction)[axis]);
            for index in self.in_column(column.x, column.y) {
                let Some(other) = self.nodes[index].links[axis].node() else { continue };
                if [index, other].iter().any(|&node| (self.nodes[node].y - y).abs() <= metrics.max_rise()) {
                    (self.nodes[index].links[axis], self.nodes[other].links[axis + 2]) =
                        (NodeLink::NONE, NodeLink::NONE);
                }
            }
        }
    }
}
