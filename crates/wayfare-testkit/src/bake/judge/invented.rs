//! Finds what the mesh allows and the lenient body cannot do.

use glam::{Vec3, Vec3Swizzles};

use super::fault::{Fault, FaultKind, place};
use super::samples::{Sample, Samples};
use crate::bake::oracle::Ground;

/// Samples that are off the ground are reported together while they are this near to the first, in metres.
const PATCH_RADIUS: f32 = 2.0;

pub fn ground(lenient: &Ground, samples: &Samples) -> Vec<Fault> {
    let mut patches: Vec<Vec<Vec3>> = Vec::new();
    for sample in samples.all.iter().filter(|sample| region_of(lenient, sample).is_none()) {
        match patches.iter_mut().find(|patch| patch[0].distance(sample.position) < PATCH_RADIUS) {
            Some(patch) => patch.push(sample.position),
            None => patches.push(vec![sample.position]),
        }
    }
    patches.iter().map(|patch| explained(lenient, Fault::of_patch(FaultKind::InventedGround, patch))).collect()
}

/// Tells mesh that is too near an edge from mesh that is not on ground at all.
fn explained(lenient: &Ground, mut fault: Fault) -> Fault {
    let (surface, position) = (&lenient.surface, fault.position);
    let rises = surface.at(surface.grid.cell_at(position.xz())).map(|span| surface.spans[span].high - position.y);
    fault.detail += &match (surface.locate(position), rises.min_by(|a, b| a.abs().total_cmp(&b.abs()))) {
        (Some(_), _) => ", too near a wall or a ledge".into(),
        (None, Some(rise)) => format!(", with the nearest ground at {rise:+.2} m"),
        (None, None) => ", with no ground".into(),
    };
    fault
}

/// A fault for each region that an island has beyond its first.
pub fn connections(lenient: &Ground, samples: &Samples) -> Vec<Fault> {
    let mut faults = Vec::new();
    // For each polygon, this is the last place on the body's ground that the flood passed on its way there.
    let mut last = vec![None; samples.polygons.len()];
    for island in &samples.islands {
        let (mut regions, mut first) = (Vec::new(), None);
        for &(polygon, before) in island {
            last[polygon] = last[before];
            for sample in &samples.all[samples.polygons[polygon].samples.clone()] {
                let Some(region) = region_of(lenient, sample) else { continue };
                if !regions.contains(&region) {
                    regions.push(region);
                    faults.extend(last[polygon].or(first).map(|other| joined(sample.position, other)));
                }
                (last[polygon], first) = (Some(sample.position), first.or(Some(sample.position)));
            }
        }
    }
    faults
}

fn joined(position: Vec3, other: Vec3) -> Fault {
    Fault::new(FaultKind::InventedConnection, position, format!("the mesh joins it to {}", place(other)))
}

fn region_of(lenient: &Ground, sample: &Sample) -> Option<u32> {
    lenient.region_of[sample.span?]
}
