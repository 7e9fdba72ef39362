//! Repairs the winding of two-sided triangles, so that they are baked as an engine draws them.

use super::closed::{ClosedShell, find_closed};
use super::topology::MeshTopology;
use super::{SolidKind, TriangleSolids};
use crate::error::Error;
use crate::level::TriMesh;

/// A shell that is lower than this is no room, in metres.
const ROOM_HEIGHT: f32 = 2.0;

impl TriMesh {
    /// Repairs the winding of the triangles that your engine draws from both sides. `two_sided` has an entry for each
    /// triangle.
    ///
    /// Such a triangle then counts as ground whichever way it was wound. A closed shell that is inside out becomes a
    /// solid, unless it is a room that holds most of the mesh.
    pub fn rewound(mut self, two_sided: &[bool]) -> Result<Self, Error> {
        let (given, wanted) = (two_sided.len(), self.triangles().len());
        if given != wanted {
            return Err(Error::value("two_sided", format!("has {given} entries for {wanted} triangles")));
        }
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

    fn is_room(&self, shell: &ClosedShell) -> bool {
        let (min, max) = (shell.bounds.0 - 0.1, shell.bounds.1 + 0.1);
        let is_within = |&k: &usize| self.corners(k).iter().all(|at| at.cmpge(min).all() && at.cmple(max).all());
        let within = (0..self.triangles().len()).filter(is_within).count() - shell.triangles.len();
        shell.bounds.1.y - shell.bounds.0.y >= ROOM_HEIGHT
            && 2 * within + shell.triangles.len() >= self.triangles().len()
    }
}
