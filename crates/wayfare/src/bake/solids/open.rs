//! Finds the shells that are open only below, such as props whose hidden bottom faces have been deleted.

use glam::{DVec3, Vec2, Vec3};

use super::topology::{Side, Topology};
use crate::level::TriMesh;
use crate::math::geometry::{Plane, greater, plan};
use crate::math::sets::Sets;

/// A shell must rise this far above its rim to hide any ground, in metres.
const LEAST_HEIGHT: f32 = 0.1;

/// Returns each patch's shell, and each shell's rim if the shell rises above it. A rim is a plane that lies on or above
/// all of the shell's open edges.
pub fn find_open(mesh: &TriMesh, topology: &Topology, is_closed: &[bool]) -> (Vec<u32>, Vec<Option<Plane>>) {
    let patch = |side: &Side| topology.patch_of[side.triangle as usize];
    let (mut sets, mut open_sides) = (Sets::new(topology.patch_count), Vec::new());
    for edge in topology.rim() {
        let sides = edge.iter().filter(|side| !is_closed[patch(side) as usize]);
        if sides.clone().map(|side| if side.is_forward { 1 } else { -1 }).sum::<i32>() == 0 {
            sides.clone().zip(sides.skip(1)).for_each(|(a, b)| sets.join(patch(a), patch(b)));
        } else {
            open_sides.extend(sides);
        }
    }
    let (shell_of, count) = sets.labels();
    let ends = |side: &Side| side.ends.map(|end| mesh.vertices()[end as usize]);
    let shell = |side: &Side| shell_of[patch(side) as usize] as usize;
    let mut sums: Vec<Option<(Vec3, DVec3)>> = vec![None; count];
    for side in &open_sides {
        let [a, b] = ends(side);
        let (first, normal) = sums[shell(side)].get_or_insert((a, DVec3::ZERO));
        *normal += (a - *first).as_dvec3().cross((b - *first).as_dvec3()) * if side.is_forward { 1.0 } else { -1.0 };
    }
    let mut rims: Vec<Option<Plane>> = sums.into_iter().map(|sum| plane_facing_up(sum?)).collect();
    for side in &open_sides {
        if let Some(rim) = &mut rims[shell(side)] {
            ends(side).iter().for_each(|&end| rim.point.y += greater(end.y - rim.height(plan(end)), 0.0));
        }
    }
    let mut rises = vec![false; count];
    for (triangle, &patch) in topology.patch_of.iter().enumerate() {
        let shell = shell_of[patch as usize] as usize;
        if let Some(rim) = rims[shell].filter(|_| !rises[shell]) {
            rises[shell] = mesh.corners(triangle).iter().any(|&at| at.y > rim.height(plan(at)) + LEAST_HEIGHT);
        }
    }
    rims.iter_mut().zip(rises).for_each(|(rim, rises)| *rim = rim.filter(|_| rises));
    (shell_of, rims)
}

/// The plane of a rim, if it faces up and slopes by at most 45 degrees. An outward shell that is open below has a rim
/// that runs the same way as the edges of an upward face.
fn plane_facing_up((point, normal): (Vec3, DVec3)) -> Option<Plane> {
    let slope = Vec2::new((normal.x / -normal.y) as f32, (normal.z / -normal.y) as f32);
    (normal.y > 0.0 && slope.length_squared() <= 1.0).then_some(Plane { point, slope })
}
