//! Tells a skybox, which is a shell round the whole level, from a solid. As a solid it would hide all ground.

use glam::{Vec3, Vec3A};

use crate::level::TriMesh;
use crate::math::geometry::{Bounds, Plane, orientation, to_xz};

/// Everything else must be this far inside a skybox's sides and top, in metres. A block that just covers its floor is
/// then no skybox.
const MARGIN: f32 = 0.1;

pub const EMPTY_BOUNDS: Bounds = (Vec3::MAX, Vec3::MIN);

pub fn union(a: Bounds, b: Bounds) -> Bounds {
    (a.0.min(b.0), a.1.max(b.1))
}

/// The solid that reaches highest in its mesh. It is the only one that can be a skybox.
#[derive(Clone, Copy, Debug)]
pub struct OuterShell {
    pub bounds: Bounds,
    /// The bounds of the rest of the mesh.
    rest: Bounds,
    is_open: bool,
}

impl OuterShell {
    pub fn new(mesh: &TriMesh, is_outer: impl Fn(usize) -> bool, is_open: bool) -> Self {
        let mut bounds = [(Vec3A::MAX, Vec3A::MIN); 2];
        for triangle in 0..mesh.triangles().len() {
            let ((min, max), [a, b, c]) =
                (&mut bounds[usize::from(is_outer(triangle))], mesh.corners(triangle).map(Vec3A::from));
            (*min, *max) = (min.min(a.min(b).min(c)), max.max(a.max(b).max(c)));
        }
        let [rest, bounds] = bounds.map(|(min, max)| (min.into(), max.into()));
        Self { bounds, rest, is_open }
    }

    /// Whether the shell encloses the rest of its mesh and `others`. `triangles` are the shell's own.
    pub fn is_skybox(&self, triangles: impl Iterator<Item = [Vec3; 3]>, others: Bounds) -> bool {
        let ((min, max), bottom) = (union(self.rest, others), if self.is_open { f32::MIN } else { self.bounds.0.y });
        let fits = min.cmpge((self.bounds.0 + MARGIN).with_y(bottom)).all() && max.cmple(self.bounds.1 - MARGIN).all();
        // A ring of walls has such bounds too, but does not hold the middle. The offset avoids shared edges.
        min.x <= max.x && fits && holds(triangles, min.midpoint(max) + Vec3::new(0.0137, 0.0, 0.0071))
    }
}

/// Whether more of a shell's faces over a point look up than down.
fn holds(triangles: impl Iterator<Item = [Vec3; 3]>, point: Vec3) -> bool {
    let facing = |corners: [Vec3; 3]| {
        let ([a, b, c], at) = (corners.map(to_xz), to_xz(point));
        let turns = [orientation(a, b, at), orientation(b, c, at), orientation(c, a, at)];
        let facing = i32::from(turns.iter().all(|&t| t < 0.0)) - i32::from(turns.iter().all(|&t| t > 0.0));
        if facing != 0 && Plane::through(corners).height(at) > point.y { facing } else { 0 }
    };
    triangles.map(facing).sum::<i32>() > 0
}
