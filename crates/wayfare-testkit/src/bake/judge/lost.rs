//! Finds what the strict body can do and the mesh does not allow.

use super::fault::{Fault, FaultKind, place};
use super::samples::{Sample, Samples};
use crate::bake::oracle::Ground;

/// Whether the body fits at each span while the mesh is neither there nor in a cell beside it.
pub fn lost_spans(strict: &Ground, samples: &Samples) -> Vec<bool> {
    let is_bare = |span: usize| samples.at_strict(span).is_none();
    let is_lost =
        |span: usize| strict.region_of[span].is_some() && is_bare(span) && strict.surface.neighbours(span).all(is_bare);
    (0..strict.region_of.len()).map(is_lost).collect()
}

pub fn ground(strict: &Ground, samples: &Samples) -> Vec<Fault> {
    let fault = |patch: Vec<usize>| {
        let points: Vec<_> = patch.into_iter().map(|span| strict.surface.position(span)).collect();
        Fault::of_patch(FaultKind::LostGround, &points)
    };
    strict.surface.components(lost_spans(strict, samples)).into_iter().map(fault).collect()
}

/// A fault for each island that a region has beyond its first.
pub fn connections(strict: &Ground, samples: &Samples) -> Vec<Fault> {
    let mut faults = Vec::new();
    for region in &strict.regions {
        // A region lists its spans in the order of a flood, so an island's first sample is next to the break.
        let on_mesh = || region.iter().filter_map(|&span| samples.at_strict(span));
        let mut islands = Vec::new();
        for sample in on_mesh() {
            if islands.contains(&sample.island) {
                continue;
            }
            let distance = |other: &Sample| other.position.distance_squared(sample.position);
            let earlier = on_mesh().filter(|other| islands.contains(&other.island));
            if let Some(other) = earlier.min_by(|a, b| distance(a).total_cmp(&distance(b))) {
                let detail = format!("the mesh does not join it to {}", place(other.position));
                faults.push(Fault::new(FaultKind::LostConnection, sample.position, detail));
            }
            islands.push(sample.island);
        }
    }
    faults
}
