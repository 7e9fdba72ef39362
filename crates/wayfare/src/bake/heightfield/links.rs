//! Links each node to the neighbours that a walker reaches from it, and records a crossing where the walker is stopped.
//!
//! Nodes on one unobstructed floor are linked directly. Only the others pay for a profile and a walk.

use std::ops::Range;

use glam::Vec2;

use super::side_walk::CellSide;
use super::walker::WalkEnd;
use super::{BarrierCrossing, DIRECTIONS, GroundNode, Heightfield, NodeFlags, NodeLink};
use crate::bake::metrics::{BakeMetrics, SLACK};
use crate::math::geometry::{from_xz, to_xz};

/// A way with more relief than this, in metres, flags its nodes as `STEPPED`, so that the surface keeps exact heights
/// between them.
const MIN_FLAGGED_RELIEF: f32 = 0.04;

/// Two storeys overlap only if one reaches further than this over the other, in metres.
const MIN_OVERLAP: f32 = 0.005;

impl Heightfield {
    #[inline(never)]
    pub(super) fn link_nodes(&mut self, metrics: &BakeMetrics) {
        let (mut index, mut offsets) = (0, [1, 1]);
        while let Some(next) = link_open_ground(&mut self.nodes, &self.flags, index, offsets, metrics) {
            self.link_node(next, metrics);
            for (offset, link) in offsets.iter_mut().zip(self.nodes[next].links) {
                *offset = link.node().map_or(*offset, |other| other - next);
            }
            index = next + 1;
        }
    }

    /// Links a node that may have something in its way.
    #[inline(always)]
    fn link_node(&mut self, index: usize, metrics: &BakeMetrics) {
        let GroundNode { x, z, climbed, links, .. } = self.nodes[index];
        let (x, z, last) = (i32::from(x), i32::from(z), self.width - 1);
        if climbed < f32::INFINITY {
            let column = (z * self.width + x) as usize;
            if x < last && !self.link_directly(index, 0, column + 1, metrics) {
                self.link_by_walking(index, 0, metrics);
            }
            if z < last && !self.link_directly(index, 1, column + self.width as usize, metrics) {
                self.link_by_walking(index, 1, metrics);
            }
            // Earlier nodes have already linked forwards to this one, so a missing backward link is blocked. The walk
            // finds where.
            if (links[2] == NodeLink::NONE) & (x > 0) {
                self.link_by_walking(index, 2, metrics);
            }
            if (links[3] == NodeLink::NONE) & (z > 0) {
                self.link_by_walking(index, 3, metrics);
            }
        }
        if (self.nodes[index].missing_links() != 0)
            | self.flags[index].has(NodeFlags::OBSTRUCTED_ON_SLOPE << NodeFlags::CELL)
        {
            self.border_nodes.push(index as u32);
        }
    }

    /// Links a node forwards if it and its neighbour lie on one unbroken floor with nothing in the way.
    #[inline(always)]
    fn link_directly(&mut self, index: usize, direction: usize, column: usize, metrics: &BakeMetrics) -> bool {
        let (y, flags) = (self.nodes[index].y, self.flags[index]);
        if flags.has(NodeFlags::OBSTRUCTED << direction | NodeFlags::STEEP) {
            return false;
        }
        let reach = if flags.has(NodeFlags::OBSTRUCTED_ON_SLOPE << direction) {
            SLACK
        } else {
            metrics.cell * metrics.gradient
        };
        let other = self.node_near_height(self.starts[column] as usize..self.starts[column + 1] as usize, y, reach);
        let is_free = |&other: &usize| {
            !self.flags[other].has(NodeFlags::STEEP) && self.nodes[other].links[direction + 2] == NodeLink::NONE
        };
        other.filter(is_free).map(|other| self.join(index, direction, other)).is_some()
    }

    /// The first node of a column within `reach` of a height.
    #[inline(always)]
    pub(super) fn node_near_height(&self, mut column: Range<usize>, y: f32, reach: f32) -> Option<usize> {
        if column.len() > 4 {
            column.start += self.nodes[column.clone()].partition_point(|node| node.y > y + reach);
        }
        column.find(|&k| self.nodes[k].y <= y + reach).filter(|&k| self.nodes[k].y >= y - reach)
    }

    /// Links two nodes in both directions.
    #[inline]
    pub(super) fn join(&mut self, from: usize, direction: usize, to: usize) {
        debug_assert!(
            self.nodes[from].links[direction] == NodeLink::NONE
                && self.nodes[to].links[direction ^ 2] == NodeLink::NONE,
            "a node has one link in each direction"
        );
        self.nodes[from].links[direction] = NodeLink::to(to);
        self.nodes[to].links[direction ^ 2] = NodeLink::to(from);
    }

    /// Walks from a node to the next column, and records either a link or the crossing at which the walk ended.
    #[inline(never)]
    fn link_by_walking(&mut self, index: usize, direction: usize, metrics: &BakeMetrics) {
        let (node, [dx, dz]) = (self.nodes[index], DIRECTIONS[direction % 4]);
        let side @ CellSide { line, .. } = CellSide::from_node(&node, direction, metrics);
        let column = self.in_column(i32::from(node.x) + dx, i32::from(node.z) + dz);
        let crossing = match self.walk(index, &side, column.clone(), metrics) {
            Ok((other, relief)) => match self.nodes[other].links[(direction ^ 2) % 4] {
                NodeLink::NONE if direction < 2 => {
                    let mark = if relief > MIN_FLAGGED_RELIEF { NodeFlags::STEPPED } else { 0 };
                    [index, other].into_iter().for_each(|node| self.flags[node].0 |= mark);
                    return self.join(index, direction, other);
                }
                // A way is open only if it is so in both directions.
                back => self.crossing(back).copied().unwrap_or(BarrierCrossing {
                    at: from_xz(line.point(line.length / 2.0), node.y),
                    tangent: Vec2::ZERO,
                    face: node.face,
                    is_wall: false,
                }),
            },
            Err(WalkEnd { at, y, face, is_wall }) => {
                let (at, tangent) = self.soup.faces[face as usize].border_at(line.point(at));
                BarrierCrossing { at: from_xz(at, y), tangent, face, is_wall }
            }
        };
        self.nodes[index].links[direction % 4] = NodeLink(NodeLink::BLOCKED | self.crossings.len() as u32);
        self.crossings.push(crossing);
        if direction >= 2 {
            for other in column {
                let theirs =
                    self.crossing(self.nodes[other].links[(direction ^ 2) % 4]).map(|theirs| crossing.at - theirs.at);
                if theirs.is_some_and(|apart| {
                    to_xz(apart).dot(line.direction) > MIN_OVERLAP && apart.y.abs() > metrics.storey_gap
                }) {
                    self.mark_overlap(index, direction, other);
                }
            }
        }
    }

    /// Flags two nodes in neighbouring columns whose ground passes one over the other.
    pub(super) fn mark_overlap(&mut self, from: usize, direction: usize, to: usize) {
        self.flags[from].0 |= NodeFlags::OVERLAPS << direction;
        self.flags[to].0 |= NodeFlags::OVERLAPS << (direction ^ 2);
    }
}

/// Links the nodes from `first` on for as long as they are on open ground, where a node's neighbours along X and Z come
/// the same `offsets` later as the last node's. Returns the first node of which that is not true.
#[inline(never)]
fn link_open_ground(
    nodes: &mut [GroundNode],
    flags: &[NodeFlags],
    first: usize,
    [east, south]: [usize; 2],
    metrics: &BakeMetrics,
) -> Option<usize> {
    // A face that may obstruct a node at all also may obstruct the node's cell on a slope.
    const NOT_OPEN: u16 = NodeFlags::OBSTRUCTED_ON_SLOPE << NodeFlags::CELL | NodeFlags::STEEP;
    let (flags, reach) = (&flags[..nodes.len()], metrics.cell * metrics.gradient);
    let column = |node: &GroundNode| u32::from(node.x) | u32::from(node.z) << 16;
    for index in first..nodes.len() {
        let node = &nodes[index];
        let is_neighbour = |other: usize, direction: usize| {
            nodes.get(other).is_some_and(|next| {
                column(next) == column(node) + (1 << (16 * direction))
                    && (next.y - node.y).abs() < reach
                    && next.links[direction + 2] == NodeLink::NONE
                    && !flags[other].has(NodeFlags::STEEP)
            })
        };
        let is_reached = node.links[2].node().is_some() && node.links[3].node().is_some();
        if flags[index].has(NOT_OPEN)
            || !is_reached
            || !is_neighbour(index + east, 0)
            || !is_neighbour(index + south, 1)
        {
            return Some(index);
        }
        (nodes[index + east].links[2], nodes[index + south].links[3]) = (NodeLink::to(index), NodeLink::to(index));
        (nodes[index].links[0], nodes[index].links[1]) = (NodeLink::to(index + east), NodeLink::to(index + south));
    }
    None
}
