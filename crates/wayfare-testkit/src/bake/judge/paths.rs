//! Checks that the mesh's paths are complete, and can be walked.

use glam::{Vec3, Vec3Swizzles};
use wayfare::{Filter, NavMesh, PathStatus};

use super::fault::{Fault, FaultKind, place};
use super::samples::Samples;
use crate::bake::oracle::{CELL, Ground, Oracle};
use crate::random::Random;

/// A region gets one path, and one more for each so many of its cells, which are about 12 m².
const CELLS_PER_PATH: usize = 10_000;

pub fn check(oracle: &Oracle, mesh: &NavMesh, samples: &Samples) -> Vec<Fault> {
    let (mut faults, mut query, mut random) = (Vec::new(), mesh.query(), Random::new(0));
    for region in &oracle.strict.regions {
        for _ in 0..=region.len() / CELLS_PER_PATH {
            let [Some(from), Some(to)] = [0; 2].map(|_| samples.at_strict(random.pick(region))) else { continue };
            // Ends on different islands have been reported already.
            if from.island != to.island {
                continue;
            }
            match query.path(from.position, to.position, &Filter::default()) {
                Ok(path) if path.status() == PathStatus::Complete => {
                    faults.extend(path.points().windows(2).find_map(|leg| walk(&oracle.lenient, leg[0], leg[1])));
                }
                _ => {
                    let detail = format!("its island has no complete path to {}", place(to.position));
                    faults.push(Fault::new(FaultKind::LostConnection, from.position, detail));
                }
            }
        }
    }
    faults
}

/// Follows a leg cell by cell. Each step must be within the climb, and the last must end on the leg's storey.
fn walk(lenient: &Ground, from: Vec3, to: Vec3) -> Option<Fault> {
    let surface = &lenient.surface;
    let fault = |at| Some(Fault::new(FaultKind::ImpassableLeg, at, format!("{} to {}", place(from), place(to))));
    let Some(mut span) = surface.locate(from) else { return fault(from) };
    let count = (from.xz().distance(to.xz()) / CELL) as usize + 1;
    for k in 1..=count {
        let cell = surface.grid.cell_at(from.xz().lerp(to.xz(), k as f32 / count as f32));
        let Some(next) = surface.step(&surface.spans[span], cell) else { return fault(surface.position(span)) };
        span = next;
    }
    if surface.spans[span].distance_to(to.y) > surface.body.climb { fault(to) } else { None }
}
