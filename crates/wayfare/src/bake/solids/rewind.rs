//! Repairs the winding of two-sided triangles, so that they are baked as an engine draws them.

use super::closed::{ClosedShell, find_closed};
use super::topology::MeshTopology;
use super::{SolidKind, TriangleSolids};
use crate::error::Error;
use crate::level::TriMesh;
use crate::math::sets::DisjointSets;

/// A shell that is lower than this is no room, in metres.
const ROOM_HEIGHT: f32 = 2.0;

impl TriMesh {
    /// Repairs the winding of the triangles that your engine draws from both sides. `two_sided` has an entry for each
    /// triangle.
    ///
    /// Such a triangle then counts as ground whichever way it was wound. A closed shell becomes a solid, even if it is
    /// inside out in whole or in part, unless it is a room that holds most of the mesh.
    pub fn rewound(mut self, two_sided: &[bool]) -> Result<Self, Error> {
        self.check_entries("two_sided", two_sided.len())?;
        self.unify_shells(two_sided);
        let wanted = two_sided.len();
        let (solids, mut is_loose) = (TriangleSolids::find(&self), two_sided.to_vec());
        (0..wanted).for_each(|triangle| is_loose[triangle] &= solids.get(triangle) == SolidKind::None);
        let mut inward = find_closed(&self, &MeshTopology::new(&self)).0;
        inward.retain(|shell| shell.triangles.iter().all(|&triangle| is_loose[triangle as usize]));
        inward.sort_by(|a, b| a.volume.total_cmp(&b.volume));
        for (rank, shell) in inward.iter().enumerate() {
            shell.triangles.iter().for_each(|&triangle| is_loose[triangle as usize] = false);
            if rank > 0 || !self.is_room(shell) {
                shell.triangles.iter().for_each(|&triangle| self.flip(triangle as usize));
            }
        }
        // Steeper faces stay as they are, or the inside of a vault would become a prop that hides its floor.
        for triangle in (0..wanted).filter(|&triangle| is_loose[triangle]) {
            let [a, b, c] = self.corners(triangle);
            let normal = (b - a).cross(c - a);
            if normal.y < -0.5 * normal.length() {
                self.flip(triangle);
            }
        }
        Ok(self)
    }

    /// Gives one winding to each two-sided shell that would be closed if its patches agreed.
    fn unify_shells(&mut self, two_sided: &[bool]) {
        let topology = MeshTopology::new(self);
        // Item `2 * patch` stands for a patch as it is, and the next item for the patch turned over.
        let item = |triangle: u32| 2 * topology.patch_of[triangle as usize];
        let mut sets = DisjointSets::new(2 * topology.patch_count);
        // A patch that is joined to its own reverse has no right winding, and neither has any patch beside it.
        for triangle in (0..two_sided.len() as u32).filter(|&triangle| !two_sided[triangle as usize]) {
            sets.union(item(triangle), item(triangle) + 1);
        }
        for edge in topology.rim() {
            match edge {
                [a, b] => (0..2).for_each(|k| sets.union(item(a.triangle) + k, item(b.triangle) + 1 - k)),
                _ => edge.iter().for_each(|own| sets.union(item(own.triangle), item(own.triangle) + 1)),
            }
        }
        // Of a shell's two windings, the one that more of its triangles have already is kept.
        let (labels, count) = sets.labels();
        let (mut votes, triangles) = (vec![0_u32; count], 0..two_sided.len() as u32);
        triangles.clone().for_each(|triangle| votes[labels[item(triangle) as usize] as usize] += 1);
        let rank = |item: u32| (votes[labels[item as usize] as usize], labels[item as usize]);
        triangles.filter(|&k| rank(item(k)) < rank(item(k) + 1)).for_each(|triangle| self.flip(triangle as usize));
    }

    fn is_room(&self, shell: &ClosedShell) -> bool {
        let (min, max) = (shell.bounds.0 - 0.1, shell.bounds.1 + 0.1);
        let is_within = |&k: &usize| self.corners(k).iter().all(|at| at.cmpge(min).all() && at.cmple(max).all());
        let within = (0..self.triangles().len()).filter(is_within).count() - shell.triangles.len();
        shell.bounds.1.y - shell.bounds.0.y >= ROOM_HEIGHT
            && 2 * within + shell.triangles.len() >= self.triangles().len()
    }
}
