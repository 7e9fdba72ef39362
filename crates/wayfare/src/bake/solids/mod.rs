//! Finds which triangles of a mesh bound a solid.

mod closed;
mod open;
mod topology;

use self::closed::find_closed;
use self::open::find_open;
use self::topology::Topology;
use crate::geometry::Plane;
use crate::level::TriMesh;

/// What a triangle bounds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Solid {
    None,
    Closed,
    /// A shell that is open only below this plane. It is a solid where the ground reaches that high.
    Open(Plane),
}

/// The solid of each triangle of a mesh.
#[derive(Default)]
pub struct Solids {
    /// For each triangle: 0 for none, 1 for a closed solid, or 2 more than the index of its rim.
    codes: Vec<u32>,
    rims: Vec<Plane>,
}

impl Solids {
    pub fn find(mesh: &TriMesh) -> Self {
        let topology = Topology::new(mesh);
        let (closed, is_closed) = find_closed(mesh, &topology);
        let (shell_of, rims) = find_open(mesh, &topology, &is_closed);
        let mut solids = Self::default();
        let codes: Vec<u32> = rims.into_iter().map(|rim| rim.map_or(0, |rim| solids.add_rim(rim))).collect();
        solids.codes = topology.patch_of.iter().map(|&patch| codes[shell_of[patch as usize] as usize]).collect();
        let mut outward: Vec<_> = closed.iter().filter(|s| s.volume > 0.0).map(|s| (s.volume, s.bounds)).collect();
        outward.sort_by(|a, b| b.0.total_cmp(&a.0));
        // An inward shell is a room. Inside a solid it must count too, to hollow the solid out.
        for shell in closed.iter().filter(|shell| shell.volume > 0.0 || shell.is_cavity(&outward)) {
            shell.triangles.iter().for_each(|&triangle| solids.codes[triangle as usize] = 1);
        }
        solids
    }

    #[inline]
    pub fn get(&self, triangle: usize) -> Solid {
        match self.codes[triangle] {
            0 => Solid::None,
            1 => Solid::Closed,
            code => Solid::Open(self.rims[code as usize - 2]),
        }
    }

    /// Adds the next triangle.
    pub fn push(&mut self, solid: Solid) {
        let code = match solid {
            Solid::None => 0,
            Solid::Closed => 1,
            Solid::Open(rim) => self.add_rim(rim),
        };
        self.codes.push(code);
    }

    fn add_rim(&mut self, rim: Plane) -> u32 {
        if self.rims.last() != Some(&rim) {
            self.rims.push(rim);
        }
        self.rims.len() as u32 + 1
    }
}
