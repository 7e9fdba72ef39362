//! A layer: connected ground that has at most one node in each column, so it can be treated as flat.

use glam::IVec2;

use super::bounds::{ColumnBounds, column_of};
use crate::bake::heightfield::{GroundNode, Heightfield, NodeFlags};
use crate::bake::metrics::BakeMetrics;

const NONE: u32 = u32::MAX;

/// What a node is to a layer.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum NodeRole {
    /// The node is borrowed, and only its barriers matter.
    Far,
    /// The node may be next to one of the layer's own, so its height matters too.
    Near,
    /// The layer makes the mesh for this node.
    Own,
}

/// A layer owns some of the tile's nodes, and borrows those round them whose barriers may reach its own.
#[derive(Default)]
pub struct GroundLayer {
    /// All of the layer's nodes, sorted by index.
    pub members: Vec<u32>,
    /// The nodes that the layer did not own when it took them.
    pub borrowed: Vec<u32>,
    /// For each column: the layer's node there, and that node's role.
    columns: Vec<(u32, NodeRole)>,
    width: i32,
    storey_gap: f32,
    /// The bounds of the nodes that the layer owns.
    pub bounds: Option<ColumnBounds>,
}

impl GroundLayer {
    pub(super) fn start_tile(&mut self, metrics: &BakeMetrics) {
        debug_assert!(self.members.is_empty(), "a layer is cleared after its visit");
        (self.width, self.storey_gap) = (metrics.width(), metrics.storey_gap);
        self.columns.resize((self.width * self.width) as usize, (NONE, NodeRole::Far));
    }

    #[inline]
    fn index(&self, at: IVec2) -> usize {
        (at.y * self.width + at.x) as usize
    }

    /// The layer's node in a column of the window.
    #[inline]
    fn node_at(&self, at: IVec2) -> Option<u32> {
        Some(self.columns[self.index(at)].0).filter(|&node| node != NONE)
    }

    #[inline]
    pub fn owns(&self, at: IVec2) -> bool {
        self.columns[self.index(at)].1 == NodeRole::Own
    }

    /// The layer's node in a column, if that node's height matters.
    #[inline]
    pub fn sample_at(&self, at: IVec2) -> Option<u32> {
        let (node, role) = self.columns[self.index(at)];
        (role != NodeRole::Far).then_some(node)
    }

    /// Whether the layer owns each column, from `first` onwards.
    #[inline]
    pub fn owned_in_row(&self, first: IVec2) -> impl Iterator<Item = bool> {
        self.columns[self.index(first)..].iter().map(|column| column.1 == NodeRole::Own)
    }

    #[inline]
    pub fn has(&self, nodes: &[GroundNode], node: u32) -> bool {
        self.node_at(column_of(&nodes[node as usize])) == Some(node)
    }

    /// Adds a node, unless its column has another.
    #[inline]
    pub(super) fn add(&mut self, node: u32, at: IVec2, role: NodeRole) {
        let index = self.index(at);
        if self.columns[index].0 == NONE {
            self.columns[index].0 = node;
            self.members.push(node);
            self.borrowed.extend((role != NodeRole::Own).then_some(node));
        }
        if self.columns[index].0 == node {
            self.columns[index].1 = self.columns[index].1.max(role);
        }
        if role == NodeRole::Own {
            debug_assert_eq!(self.columns[index].0, node, "a layer owns one node in a column");
            self.bounds = Some(self.bounds.unwrap_or(ColumnBounds::EMPTY).with(at));
        }
    }

    /// Whether a node's ground lies neither over nor under any that the layer has.
    #[inline]
    pub(super) fn has_room_for(&self, field: &Heightfield, node: u32) -> bool {
        let is_in_layer = |other: usize| self.has(&field.nodes, other as u32);
        self.node_at(column_of(&field.nodes[node as usize])).is_none_or(|other| other == node)
            && (field.flags[node as usize].0 < NodeFlags::OVERLAPS
                || !field.overlapping(node as usize, self.storey_gap).any(is_in_layer))
    }

    /// Takes a whole region, and returns true. If the region overlaps itself, this returns false and the layer must be
    /// cleared.
    pub(super) fn take_all(&mut self, field: &Heightfield, region: &[u32], tile: ColumnBounds) -> bool {
        let (mut bounds, mut taken) = (ColumnBounds::EMPTY, 0);
        for &node in region.iter() {
            if !self.has_room_for(field, node) {
                break;
            }
            let at = column_of(&field.nodes[node as usize]);
            let index = self.index(at);
            self.columns[index] = (node, if tile.contains(at) { NodeRole::Own } else { NodeRole::Near });
            if tile.contains(at) {
                bounds = bounds.with(at)
            } else {
                self.borrowed.push(node)
            }
            taken += 1;
        }
        self.members.extend(&region[..taken]);
        self.bounds = Some(bounds);
        taken == region.len()
    }

    pub(super) fn clear(&mut self, nodes: &[GroundNode]) {
        if 4 * self.members.len() > self.columns.len() {
            self.members.clear();
            self.columns.fill((NONE, NodeRole::Far));
        }
        for node in self.members.drain(..) {
            let at = column_of(&nodes[node as usize]);
            self.columns[(at.y * self.width + at.x) as usize] = (NONE, NodeRole::Far);
        }
        self.borrowed.clear();
        self.bounds = None;
    }
}
