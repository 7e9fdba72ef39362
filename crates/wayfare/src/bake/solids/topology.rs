//! Which triangles of a mesh share edges. Vertices are matched by position.

use glam::Vec3;

use crate::geometry::fingerprint;
use crate::level::TriMesh;
use crate::sets::{Buckets, Sets};

/// What a side adds to its edge's tally. Only one of each makes their sum.
const FORWARD: u32 = 3;
const BACKWARD: u32 = 2;

/// One triangle's use of an edge.
#[derive(Clone, Copy, Debug, Default)]
pub struct Side {
    /// The edge's vertices, the lesser first.
    pub ends: [u32; 2],
    pub triangle: u32,
    pub is_forward: bool,
}

/// A patch is a set of triangles that are joined by edges which two of them use, once in each direction.
pub struct Topology {
    pub patch_of: Vec<u32>,
    pub patch_count: usize,
    /// The sides of all other edges, with those of one edge together.
    rim: Vec<Side>,
}

impl Topology {
    pub fn new(mesh: &TriMesh) -> Self {
        let mut sets = Sets::new(mesh.triangles().len());
        let sides = sides_by_vertex(mesh, &mut sets);
        let (firsts, tallies) = match_sides(&sides, mesh.vertices().len());
        // Whether a side is its edge's second is hard to predict, so those are picked out without a branch.
        let (mut rim, mut pairs, mut count) = (Vec::new(), vec![[0; 2]; sides.len() / 2 + 1], 0);
        for (index, (side, &first)) in sides.iter().zip(&firsts).enumerate() {
            if tallies[first as usize] == FORWARD + BACKWARD {
                pairs[count] = [sides[first as usize].triangle, side.triangle];
                count += usize::from(index != first as usize);
            } else {
                rim.push(*side);
            }
        }
        pairs[..count].iter().for_each(|&[a, b]| sets.join(a, b));
        for fan in rim.chunk_by_mut(|a, b| a.ends[0] == b.ends[0]) {
            fan.sort_by_key(|side| side.ends[1]);
        }
        let (patch_of, patch_count) = sets.labels();
        Self { patch_of, patch_count, rim }
    }

    /// The sides of each edge at which patches meet or end.
    pub fn rim(&self) -> impl Iterator<Item = &[Side]> {
        self.rim.chunk_by(|a, b| a.ends == b.ends)
    }
}

/// The sides, in order of their lesser ends. Two triangles that follow each other and make a quad are joined at once,
/// and their diagonal is left out.
fn sides_by_vertex(mesh: &TriMesh, sets: &mut Sets) -> Vec<Side> {
    let (welded, triangles) = (weld(mesh.vertices()), mesh.triangles());
    let corners = |indices: &[u32; 3]| indices.map(|index| welded[index as usize]);
    let (mut sides, mut next) = (Vec::with_capacity(3 * triangles.len()), 0);
    let side = |from: u32, to: u32, triangle: usize| Side {
        ends: [from.min(to), from.max(to)],
        triangle: triangle as u32,
        is_forward: from < to,
    };
    while let Some(first @ [a, b, c]) = triangles.get(next).map(corners) {
        let own = next;
        next += 1;
        if a == b || b == c || c == a {
            continue;
        }
        if let Some([a, b, c, d]) = triangles.get(next).and_then(|second| quad_of(first, corners(second))) {
            sets.attach(next as u32, own as u32);
            sides.extend([side(a, b, own), side(b, c, own), side(c, d, next), side(d, a, next)]);
            next += 1;
        } else {
            sides.extend([side(a, b, own), side(b, c, own), side(c, a, own)]);
        }
    }
    Buckets::by_key(welded.len(), &sides, |side| side.ends[0]).into_values()
}

/// The four corners of two triangles that share just one edge, once in each direction.
#[inline]
fn quad_of([a, b, c]: [u32; 3], [p, q, r]: [u32; 3]) -> Option<[u32; 4]> {
    for [a, b, c] in [[a, b, c], [b, c, a], [c, a, b]] {
        for [p, q, d] in [[p, q, r], [q, r, p], [r, p, q]] {
            if p == a && q == c {
                return (d != a && d != b && d != c).then_some([a, b, c, d]);
            }
        }
    }
    None
}

/// For each side: the first of its edge. And for each such first: the tally of the edge's sides.
fn match_sides(sides: &[Side], vertex_count: usize) -> (Vec<u32>, Vec<u32>) {
    // For each greater end: the latest edge that has it, as its lesser end and its first side.
    let (mut latest, mut tallies) = (vec![[u32::MAX; 2]; vertex_count], vec![0u32; sides.len()]);
    let first = |(index, &Side { ends: [lesser, greater], is_forward, .. }): (usize, &Side)| {
        let edge = &mut latest[greater as usize];
        *edge = [lesser, std::hint::select_unpredictable(edge[0] == lesser, edge[1], index as u32)];
        tallies[edge[1] as usize] += if is_forward { FORWARD } else { BACKWARD };
        edge[1]
    };
    (sides.iter().enumerate().map(first).collect(), tallies)
}

/// For each vertex: the first that is at the same place.
fn weld(vertices: &[Vec3]) -> Vec<u32> {
    // Slots hold only an index, so that the table of a large mesh stays in the cache.
    let mut slots = vec![u32::MAX; (vertices.len() * 3 / 2 + 1).next_power_of_two()];
    let mask = slots.len() - 1;
    let first = |(&vertex, index): (&Vec3, u32)| {
        let mut slot = fingerprint(vertex) as usize & mask;
        while vertices.get(slots[slot] as usize).is_some_and(|&other| other != vertex) {
            slot = (slot + 1) & mask;
        }
        slots[slot] = slots[slot].min(index);
        slots[slot]
    };
    vertices.iter().zip(0..).map(first).collect()
}
