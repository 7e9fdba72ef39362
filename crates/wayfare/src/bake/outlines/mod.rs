//! Traces the outlines, which are the lines at which ground ends before it is eroded.
//!
//! `trace` joins the heightfield's crossings from cell to cell, and `corners` adds the corners inside each cell. Each
//! outline is then simplified by the Douglas-Peucker method. Its remaining segments are the *barriers*.

mod candidates;
mod cell;
mod corners;
mod floor_edges;
mod free_side;
mod trace;

use std::ops::Range;

use glam::Vec3;

use self::corners::CornerFinder;
use super::heightfield::Heightfield;
use super::metrics::{BakeMetrics, SLACK};
use crate::math::geometry::{Rect, from_xz, greater, height_range, lesser, to_xz};
use crate::mesh::Barrier;

/// How far simplifying may move an outline, as a fraction of the radius.
const TOLERANCE: f32 = 0.006;

/// How far simplifying may move an outline up or down, as a fraction of the agent's height.
const HEIGHT_TOLERANCE: f32 = 0.1;

/// A node that is less than this far below the rim of a pit has not fallen into it, in metres.
const PIT_DEPTH: f32 = 0.01;

#[derive(Clone, Copy, Debug)]
pub struct OutlineVertex {
    /// The position, at the height of the ground.
    pub at: Vec3,
    /// A node of the ground that ends here.
    pub node: u32,
    /// Whether something stands here, and the ground does not just fall away.
    pub is_wall: bool,
    /// Whether the vertex survives simplifying.
    pub is_kept: bool,
}

/// Polylines that have the ground on their left. A closed one repeats its first vertex at the end.
#[derive(Default)]
pub struct Outlines {
    vertices: Vec<OutlineVertex>,
    ranges: Vec<Range<u32>>,
    /// For each node: a bit for each direction whose crossing has been traced.
    traced: Vec<u8>,
    /// The corners of a floor for each small hole that a column has fallen through.
    pub pits: Vec<[Vec3; 4]>,
    /// Whether the outlines were traced round the nodes. Those that are recovered from tiles may have gaps, and may run
    /// either way.
    pub are_traced: bool,
    corners: CornerFinder,
    stack: Vec<[usize; 2]>,
}

impl Outlines {
    pub fn clear(&mut self) {
        self.vertices.clear();
        self.ranges.clear();
        self.pits.clear();
        self.are_traced = false;
    }

    /// Traces the outlines of the nodes that are wanted.
    pub fn fill(&mut self, field: &Heightfield, is_wanted: impl Fn(usize) -> bool, metrics: &BakeMetrics) {
        self.clear();
        self.are_traced = true;
        self.traced.clear();
        self.traced.resize(field.nodes.len(), 0);
        for node in field.border_nodes.iter().map(|&node| node as usize).filter(|&node| is_wanted(node)) {
            self.trace_from(field, node, metrics);
        }
    }

    /// Adds a straight outline of which only the ends are kept.
    pub fn add_straight(&mut self, vertices: impl Iterator<Item = OutlineVertex>) {
        let first = self.vertices.len();
        self.vertices.extend(vertices);
        if let [start, .., end] = &mut self.vertices[first..] {
            (start.is_kept, end.is_kept) = (true, true);
            self.ranges.push(first as u32..self.vertices.len() as u32);
        }
    }

    pub fn len(&self) -> usize {
        self.ranges.len()
    }

    pub fn get(&self, outline: usize) -> &[OutlineVertex] {
        &self.vertices[self.ranges[outline].start as usize..self.ranges[outline].end as usize]
    }

    /// Visits the simplified segments of an outline, as far as they run between nodes that are wanted.
    #[inline]
    pub fn visit(&self, outline: usize, is_wanted: impl Fn(u32) -> bool, mut visit: impl FnMut(Barrier)) {
        let (vertices, mut start) = (self.get(outline), None);
        let is_near =
            |k: usize| k + 1 < vertices.len() && is_wanted(vertices[k].node) && is_wanted(vertices[k + 1].node);
        let mut is_in = is_near(0);
        for k in 0..vertices.len() - 1 {
            let (was_in, end) = (std::mem::replace(&mut is_in, is_near(k + 1)), &vertices[k + 1]);
            let from: &OutlineVertex = if was_in { start.get_or_insert(&vertices[k]) } else { continue };
            if end.is_kept || !is_in {
                visit(Barrier { ends: [from.at, end.at], solid: from.is_wall || end.is_wall });
                start = None;
            }
        }
    }

    /// Whether the vertices from `first` on go round a hole that a foot spans, as where four bevelled blocks meet. Such
    /// a hole is added to `pits` if a column has fallen through it.
    fn is_pit(&mut self, field: &Heightfield, first: usize, metrics: &BakeMetrics) -> bool {
        let vertices = &self.vertices[first..];
        let is_near = |a: &OutlineVertex, b: &OutlineVertex| {
            to_xz(a.at - b.at).length_squared() <= metrics.pit_width * metrics.pit_width
        };
        let is_closed = vertices[0].at == vertices[vertices.len() - 1].at;
        if !is_closed || !vertices.iter().all(|a| !a.is_wall && vertices.iter().all(|b| is_near(a, b))) {
            return false;
        }
        let rect = Rect::around(vertices.iter().map(|vertex| to_xz(vertex.at))).grown(SLACK);
        let ([first, last], y) =
            (metrics.cells_in(rect.grown(metrics.padding)), height_range(vertices.iter().map(|vertex| vertex.at.y))[0]);
        let is_level = |node: usize| (-PIT_DEPTH..metrics.climb).contains(&(field.nodes[node].y - y));
        let mut columns = (first.y + 1..=last.y).flat_map(|z| (first.x + 1..=last.x).map(move |x| (x, z)));
        if columns.any(|(x, z)| !field.in_column(x, z).any(is_level)) {
            let [a, b, c, d] = rect.corners().map(|corner| from_xz(corner, y));
            self.pits.push([d, c, b, a]);
        }
        true
    }

    /// Makes an outline of the vertices from `first` on, if there are any, and simplifies it.
    fn finish(&mut self, field: &Heightfield, first: usize, metrics: &BakeMetrics) {
        if self.vertices.len() == first + 1 {
            self.vertices.push(self.vertices[first]);
        }
        if self.vertices.len() == first || self.is_pit(field, first, metrics) {
            return self.vertices.truncate(first);
        }
        self.ranges.push(first as u32..self.vertices.len() as u32);
        let vertices = &mut self.vertices[first..];
        let mut start = 0;
        vertices[0].is_kept = true;
        for k in 1..vertices.len() {
            if vertices.get(k + 1).is_none_or(|next| next.is_wall != vertices[k].is_wall)
                || vertices[k - 1].is_wall != vertices[k].is_wall
            {
                vertices[k].is_kept = true;
                self.stack.push([std::mem::replace(&mut start, k), k]);
            }
        }
        while let Some([from, to]) = self.stack.pop() {
            if let Some(split) = furthest_from_chord(&vertices[from..=to], metrics) {
                vertices[from + split].is_kept = true;
                self.stack.extend([[from, from + split], [from + split, to]]);
            }
        }
    }
}

/// The vertex that lies furthest from the segment between the first and the last, if it is beyond the tolerance.
fn furthest_from_chord(vertices: &[OutlineVertex], metrics: &BakeMetrics) -> Option<usize> {
    let [first, between @ .., last] = vertices else { return None };
    let along = last.at - first.at;
    let scale = 1.0 / (to_xz(along).length_squared() + 1e-12);
    let (across, up) = (1.0 / (TOLERANCE * metrics.radius), 1.0 / (HEIGHT_TOLERANCE * metrics.height));
    let (mut furthest, mut most) = (None, 1.0);
    for (k, vertex) in between.iter().enumerate() {
        let offset = vertex.at - first.at;
        let fraction = lesser(greater(to_xz(offset).dot(to_xz(along)) * scale, 0.0), 1.0);
        let error = ((offset - along * fraction) * Vec3::new(across, up, across)).length_squared();
        if error > most {
            (furthest, most) = (Some(k + 1), error);
        }
    }
    furthest
}
