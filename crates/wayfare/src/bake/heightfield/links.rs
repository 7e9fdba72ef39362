//! Links each node to those that a walker reaches from it, and finds where the walker is stopped otherwise.

use std::ops::Range;

use glam::Vec2;

use super::face::{Facing, edges_in};
use super::profile::Line;
use super::walker::{Stop, Walker};
use super::{Crossing, DIRECTIONS, Heightfield, Kinds, Link, Marks, Node, Soup};
use crate::bake::metrics::{Metrics, SLACK};
use crate::geometry::{greater, lesser, lift, plan};

/// Across a higher step than this, in metres, a surface lists its facets so that heights are exact.
const NOTABLE_STEP: f32 = 0.04;

/// Two storeys that pass each other by less than this, in metres, only meet.
const OVERLAP: f32 = 0.005;

impl Heightfield {
    #[inline(never)]
    pub(super) fn link_nodes(&mut self, metrics: &Metrics) {
        self.link_open_ground::<0>(metrics);
        self.link_open_ground::<1>(metrics);
        for index in 0..self.nodes.len() {
            let node @ Node { climbed, links, .. } = self.nodes[index];
            if !node.has_missing_link() || climbed == f32::INFINITY {
                continue;
            }
            if links[0] == Link::NONE && self.may_link(&node, 0, metrics) {
                self.walk_from(index, 0, true, metrics);
            }
            if links[1] == Link::NONE && self.may_link(&node, 1, metrics) {
                self.walk_from(index, 1, true, metrics);
            }
            self.border_nodes.push(index as u32);
        }
    }

    /// Whether the next column has a node that a walker could get to.
    #[inline(always)]
    fn may_link(&self, node: &Node, direction: usize, metrics: &Metrics) -> bool {
        let [east, south] = DIRECTIONS[direction];
        let column = self.in_column(i32::from(node.x) + east, i32::from(node.z) + south);
        self.nearest(column, node.y, walker_reach(metrics) + metrics.climb).is_some()
    }

    /// Finds where the ways end that lead to no node. Only the nodes that are wanted need that.
    #[inline(never)]
    pub fn find_crossings(&mut self, is_wanted: impl Fn(usize) -> bool, metrics: &Metrics) {
        let last = self.width as u16 - 1;
        for k in 0..self.border_nodes.len() {
            let index = self.border_nodes[k] as usize;
            let Node { x, z, links, .. } = self.nodes[index];
            let is_open = [x < last, z < last, x > 0, z > 0];
            let open = (0..4).fold(0, |bits, k| bits | u8::from((links[k] == Link::NONE) & is_open[k]) << k);
            for direction in edges_in(open * u8::from(is_wanted(index))) {
                self.walk_from(index, direction, false, metrics);
            }
        }
    }

    /// Makes the links in one direction that need no walker.
    #[inline(never)]
    fn link_open_ground<const DIRECTION: usize>(&mut self, metrics: &Metrics) {
        let (mut index, mut distance) = (0, 1);
        while let Some(next) = link_level_run::<DIRECTION>(&mut self.nodes, &self.marks, index, distance) {
            distance = self.link_plainly(next, DIRECTION, metrics).map_or(distance, |other| other - next);
            index = next + 1;
        }
    }

    /// Links a node that has nothing in its way to the neighbour on the same floor, and gives that.
    #[inline(always)]
    fn link_plainly(&mut self, index: usize, direction: usize, metrics: &Metrics) -> Option<usize> {
        let (Node { x, y, z, .. }, [east, south]) = (self.nodes[index], DIRECTIONS[direction]);
        let is_nearly_busy = self.marks[index].has(Marks::NEARLY_BUSY << direction);
        let reach = if is_nearly_busy { SLACK } else { metrics.cell * metrics.gradient };
        let other = self.nearest(self.in_column(i32::from(x) + east, i32::from(z) + south), y, reach)?;
        let is_free = !self.marks[other].has(Marks::STEEP) && self.nodes[other].links[direction + 2] == Link::NONE;
        is_free.then(|| self.join(index, direction, other)).map(|()| other)
    }

    /// The first node of a column within `reach` of a height.
    #[inline(always)]
    pub(super) fn nearest(&self, mut column: Range<usize>, y: f32, reach: f32) -> Option<usize> {
        if column.len() > 4 {
            column.start += self.nodes[column.clone()].partition_point(|node| node.y > y + reach);
        }
        column.find(|&k| self.nodes[k].y <= y + reach).filter(|&k| self.nodes[k].y >= y - reach)
    }

    #[inline]
    pub(super) fn join(&mut self, from: usize, direction: usize, to: usize) {
        self.nodes[from].links[direction] = Link::to(to);
        self.nodes[to].links[direction ^ 2] = Link::to(from);
    }

    /// Walks from a node towards the next column. It gives the node a crossing, or a link if that is allowed.
    #[inline(never)]
    fn walk_from(&mut self, index: usize, direction: usize, may_join: bool, metrics: &Metrics) {
        let (node, [east, south]) = (self.nodes[index], DIRECTIONS[direction]);
        let (x, z) = (i32::from(node.x), i32::from(node.z));
        let line =
            Line { start: metrics.column(x, z), direction: Vec2::new(east as f32, south as f32), length: metrics.cell };
        self.cut_profile(&line, [x + east.min(0), z + south.min(0)], direction % 2, node.y, metrics);
        let column = self.in_column(x + east, z + south);
        let crossing = match self.walk(index, column.clone(), metrics) {
            Ok((other, step)) => match self.nodes[other].links[direction ^ 2] {
                Link::NONE if may_join => {
                    let mark = if step > NOTABLE_STEP { Marks::STEPPED } else { 0 };
                    [index, other].into_iter().for_each(|node| self.marks[node].0 |= mark);
                    return self.join(index, direction, other);
                }
                // A way is open only if it is so in both directions.
                back => self.crossing(back).copied().unwrap_or(Crossing {
                    at: lift(line.point(line.length / 2.0), node.y),
                    tangent: Vec2::ZERO,
                    face: node.face,
                    is_wall: false,
                }),
            },
            Err(Stop { at, y, face, is_wall }) => {
                let (at, tangent) = self.soup.faces[face as usize].border_at(line.point(at));
                Crossing { at: lift(at, y), tangent, face, is_wall }
            }
        };
        self.nodes[index].links[direction] = Link(Link::BLOCKED | self.crossings.len() as u32);
        self.crossings.push(crossing);
        if direction >= 2 {
            for other in column {
                let theirs =
                    self.crossing(self.nodes[other].links[direction ^ 2]).map(|theirs| crossing.at - theirs.at);
                if theirs.is_some_and(|apart| {
                    plan(apart).dot(line.direction) > OVERLAP && apart.y.abs() > metrics.storey_gap
                }) {
                    self.mark_overlap(index, direction, other);
                }
            }
        }
    }

    /// Cuts the ground along a side of a cell, and then what may stop a walker who is anywhere on that ground.
    #[inline(always)]
    fn cut_profile(&mut self, line: &Line, [x, z]: [i32; 2], axis: usize, y: f32, metrics: &Metrics) {
        let Self { soup: Soup { faces, .. }, bins, pieces, .. } = self;
        let (entries, reach) = (bins.in_cell(x, z), walker_reach(metrics));
        let (mut low, mut high) = (y, y);
        pieces.clear();
        for entry in
            entries.select([bins.wanted(Kinds::crossing(1 << axis, true), [y - reach, y + reach + metrics.height])])
        {
            let Some(piece) = line.cut_entry(faces, entry) else { continue };
            let [a, b] = piece.heights;
            low = lesser(low, lesser(a, b));
            high = greater(high, if lesser(a, b) <= y + reach { greater(a, b) } else { y });
            pieces.push(piece);
        }
        let knees = greater(low + metrics.climb - SLACK, y - reach);
        let head = lesser(high + SLACK, y + reach) + metrics.height;
        for entry in entries.select([bins.wanted(Kinds::crossing(1 << axis, false), [knees, head])]) {
            if let Some(piece) = line.cut_face(&faces[entry.face as usize], entry.face) {
                pieces.push(piece);
            }
        }
    }

    pub(super) fn mark_overlap(&mut self, from: usize, direction: usize, to: usize) {
        self.marks[from].0 |= Marks::OVERLAPS << direction;
        self.marks[to].0 |= Marks::OVERLAPS << (direction ^ 2);
    }

    /// Walks the profile in hand to the next column. Gives the node there, and the largest step on the way.
    #[inline(never)]
    fn walk(&self, index: usize, column: Range<usize>, metrics: &Metrics) -> Result<(usize, f32), Stop> {
        let (from, facing) =
            (&self.nodes[index], if self.marks[index].has(Marks::STEEP) { Facing::Steep } else { Facing::Floor });
        let mut walker = Walker::new(&self.pieces, metrics.cell, (from.face, facing, from.y), from.climbed, metrics);
        while !walker.has_arrived() {
            walker.advance()?;
        }
        let found = self.nearest(column, walker.y, metrics.climb + metrics.padding * metrics.gradient);
        // A node on a steep face lies above a foot, which must be within a step of the last foothold.
        let is_reached = |&other: &usize| walker.climbed - self.nodes[other].climbed >= -metrics.climb;
        found.filter(is_reached).map(|other| (other, walker.largest_step)).ok_or_else(|| walker.refusal())
    }
}

/// Links the nodes from `first` on for as long as each has a level neighbour `distance` later, as is usual on open
/// ground. It passes by those that need a walker, and gives the first whose neighbour must be looked up.
#[inline(always)]
fn link_level_run<const DIRECTION: usize>(
    nodes: &mut [Node],
    marks: &[Marks],
    first: usize,
    distance: usize,
) -> Option<usize> {
    let marks = &marks[..nodes.len()];
    let column = |node: &Node| u32::from(node.x) | u32::from(node.z) << 16;
    for index in first..nodes.len() {
        if marks[index].has(Marks::BUSY << DIRECTION | Marks::STEEP) {
            continue;
        }
        let (own, other) = (&nodes[index], index + distance);
        let is_neighbour = |next: &Node| {
            column(next) == column(own) + (1 << (16 * DIRECTION))
                && next.y == own.y
                && next.links[DIRECTION + 2] == Link::NONE
                && !marks[other].has(Marks::STEEP)
        };
        if !nodes.get(other).is_some_and(is_neighbour) {
            return Some(index);
        }
        (nodes[index].links[DIRECTION], nodes[other].links[DIRECTION + 2]) = (Link::to(other), Link::to(index));
    }
    None
}

/// How far above or below its node a walker looks for ground.
#[inline]
fn walker_reach(metrics: &Metrics) -> f32 {
    2.0 * metrics.climb + metrics.cell * metrics.gradient
}
