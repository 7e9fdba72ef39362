//! What each triangle is within its whole mesh: which way it faces, where it is continued, whether it bounds a solid.

use glam::Vec3;
use rustc_hash::FxHashMap;

use super::shells::{Shell, Side, find_shells};
use crate::geometry::{after, greater, plan};
use crate::level::TriMesh;
use crate::sets::Buckets;
use crate::work::Workers;

/// A steep triangle thinner than this, seen from above, is a line.
const THIN: f32 = 0.002;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Facing {
    Floor,
    /// Up, but too steep to walk.
    Steep,
    Vertical,
    Down,
}

#[derive(Clone, Copy, Debug)]
pub struct Traits {
    pub facing: Facing,
    /// A bit for each edge that is shared with a triangle of the same facing.
    pub continued: u8,
    /// Whether it is part of a closed shell that bounds a solid.
    pub solid: bool,
}

/// One mesh's triangles, before it is known which inward shells are cavities of solids.
#[derive(Debug)]
pub struct Topology {
    pub traits: Vec<Traits>,
    pub shells: Vec<Shell>,
}

impl Topology {
    pub fn new(mesh: &TriMesh, upright: f32) -> Self {
        let mut traits: Vec<Traits> = (0..mesh.triangles().len())
            .map(|t| Traits { facing: facing(mesh.corners(t), upright), continued: 0, solid: false })
            .collect();
        let sides = sorted_sides(mesh);
        for edge in sides.chunk_by(|a, b| a.edge == b.edge) {
            let bit = |side: &Side, forward| 1 << (2 * traits[side.triangle as usize].facing as u8 + u8::from(forward));
            let present = edge.iter().fold(0u8, |bits, side| bits | bit(side, side.forward));
            for side in edge {
                let traits = &mut traits[side.triangle as usize];
                if present >> (2 * traits.facing as u8 + u8::from(!side.forward)) & 1 != 0 {
                    traits.continued |= 1 << side.corner;
                }
            }
        }
        Self { shells: find_shells(mesh, &sides), traits }
    }
}

/// The traits of every triangle of every mesh.
pub fn survey(meshes: &[&TriMesh], upright: f32, workers: Workers) -> Vec<Vec<Traits>> {
    let mut all = workers.map(meshes, |mesh| Topology::new(mesh, upright));
    let mut solids: Vec<_> =
        all.iter().flat_map(|t| &t.shells).filter(|s| s.volume > 0.0).map(|s| (s.volume, s.bounds)).collect();
    solids.sort_by(|a, b| b.0.total_cmp(&a.0));
    for Topology { traits, shells } in &mut all {
        // An inward shell is a room. Inside a solid it must count too, to hollow the solid out.
        for shell in shells.iter().filter(|shell| shell.volume > 0.0 || shell.is_cavity(&solids)) {
            shell.triangles.iter().for_each(|&triangle| traits[triangle as usize].solid = true);
        }
    }
    all.into_iter().map(|topology| topology.traits).collect()
}

pub fn facing([a, b, c]: [Vec3; 3], upright: f32) -> Facing {
    let normal = (b - a).cross(c - a);
    if normal.y > 0.0 && normal.y >= upright * normal.length() {
        return Facing::Floor;
    }
    let longest = [b - a, c - b, a - c].into_iter().map(|edge| plan(edge).length_squared()).fold(0.0, greater);
    let is_steep = normal.y * normal.y <= plan(normal).length_squared();
    match normal.y {
        y if is_steep && y * y <= THIN * THIN * longest => Facing::Vertical,
        y if y > 0.0 => Facing::Steep,
        _ => Facing::Down,
    }
}

/// Every side of every triangle, with the sides of one edge together. Vertices are matched by position.
fn sorted_sides(mesh: &TriMesh) -> Vec<Side> {
    let mut known = FxHashMap::with_capacity_and_hasher(mesh.vertices().len(), Default::default());
    let welded: Vec<u32> = (mesh.vertices().iter().zip(0..))
        .map(|(&vertex, index)| {
            let [x, y, z] = (vertex + 0.0).to_array().map(f32::to_bits);
            *known.entry((u64::from(x) << 32 | u64::from(z), y)).or_insert(index)
        })
        .collect();
    let mut entries = Vec::with_capacity(3 * mesh.triangles().len());
    for (indices, triangle) in mesh.triangles().iter().zip(0..) {
        let [a, b, c] = indices.map(|index| welded[index as usize]);
        if a != b && b != c && c != a {
            entries.extend((0..3).map(|k| {
                let (from, to) = ([a, b, c][k], [a, b, c][after(k, 3)]);
                (from.min(to), Side { edge: from.max(to), triangle, corner: k as u8, forward: from < to })
            }));
        }
    }
    let mut by_vertex = Buckets::new(welded.len(), &entries);
    drop(entries);
    let (mut sides, mut edge) = (Vec::with_capacity(3 * mesh.triangles().len()), 0);
    for vertex in 0..welded.len() {
        let fan = by_vertex.get_mut(vertex);
        fan.sort_unstable_by_key(|side| u64::from(side.edge) << 32 | u64::from(side.triangle));
        for shared in fan.chunk_by(|a, b| a.edge == b.edge) {
            sides.extend(shared.iter().map(|&side| Side { edge, ..side }));
            edge += 1;
        }
    }
    sides
}
