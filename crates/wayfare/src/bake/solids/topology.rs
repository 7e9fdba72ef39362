//! Which triangles of a mesh share edges. Vertices are matched by position.

use glam::Vec3;

use crate::level::TriMesh;
use crate::math::buckets::BucketLists;
use crate::math::geometry::{next_index, position_hash};
use crate::math::sets::DisjointSets;

/// One triangle's use of an edge.
#[derive(Clone, Copy, Debug, Default)]
pub struct EdgeUse {
    /// The edge's vertices, the lesser first.
    pub ends: [u32; 2],
    pub triangle: u32,
    pub is_forward: bool,
}

/// A patch is a set of triangles that are joined by edges which two of them use, once in each direction.
pub struct MeshTopology {
    pub patch_of: Vec<u32>,
    pub patch_count: usize,
    /// The uses of all other edges, with those of one edge together.
    rim: Vec<EdgeUse>,
}

impl MeshTopology {
    pub fn new(mesh: &TriMesh) -> Self {
        let mut fans = edge_uses_by_vertex(mesh);
        let (mut sets, mut rim) = (DisjointSets::new(mesh.triangles().len()), Vec::new());
        for vertex in 0..mesh.vertices().len() {
            let fan = fans.get_mut(vertex);
            fan.sort_unstable();
            for edge in fan.chunk_by(|a, b| a >> 32 == b >> 32) {
                match *edge {
                    [a, b] if (a ^ b) & 1 != 0 => sets.union(a as u32 >> 1, b as u32 >> 1),
                    _ => rim.extend(edge.iter().map(|&edge_use| EdgeUse {
                        ends: [vertex as u32, (edge_use >> 32) as u32],
                        triangle: edge_use as u32 >> 1,
                        is_forward: edge_use & 1 != 0,
                    })),
                }
            }
        }
        let (patch_of, patch_count) = sets.labels();
        Self { patch_of, patch_count, rim }
    }

    /// The uses of each edge at which patches meet or end.
    pub fn rim(&self) -> impl Iterator<Item = &[EdgeUse]> {
        self.rim.chunk_by(|a, b| a.ends == b.ends)
    }
}

/// For each vertex, the uses of the edges whose lesser end it is. Each use packs the other end into the high 32 bits,
/// then the triangle, and the direction into the lowest bit.
fn edge_uses_by_vertex(mesh: &TriMesh) -> BucketLists<u64> {
    let welded = weld(mesh.vertices());
    let mut entries = Vec::with_capacity(3 * mesh.triangles().len());
    for (indices, triangle) in mesh.triangles().iter().zip(0u64..) {
        let corners @ [a, b, c] = indices.map(|index| welded[index as usize]);
        if a != b && b != c && c != a {
            entries.extend((0..3).map(|k| {
                let (from, to) = (corners[k], corners[next_index(k, 3)]);
                (from.min(to), u64::from(from.max(to)) << 32 | triangle << 1 | u64::from(from < to))
            }));
        }
    }
    BucketLists::new(welded.len(), &entries)
}

/// For each vertex: the index of the first vertex at the same position.
pub fn weld(vertices: &[Vec3]) -> Vec<u32> {
    // Slots hold only an index, so that the table of a large mesh stays in the cache.
    let mut slots = vec![u32::MAX; (vertices.len() * 3 / 2 + 1).next_power_of_two()];
    let mask = slots.len() - 1;
    let first = |(&vertex, index): (&Vec3, u32)| {
        let mut slot = position_hash(vertex) as usize & mask;
        while vertices.get(slots[slot] as usize).is_some_and(|&other| other != vertex) {
            slot = (slot + 1) & mask;
        }
        slots[slot] = slots[slot].min(index);
        slots[slot]
    };
    vertices.iter().zip(0..).map(first).collect()
}
