//! Compares a baked mesh with the oracle.

mod fault;
mod heights;
mod invented;
mod lost;
mod paths;
mod samples;

use std::panic::{AssertUnwindSafe, catch_unwind};

use glam::Vec3;
use wayfare::NavMesh;

pub use fault::{Fault, FaultKind};
pub(crate) use {lost::lost_spans, samples::Samples};

use crate::bake::oracle::Oracle;
use crate::bake::scene::Scene;

/// Bakes a scene, and lists all that is clearly wrong with the mesh.
pub fn judge(scene: &Scene) -> Vec<Fault> {
    let failure = |cause: String| vec![Fault::new(FaultKind::BakeFailed, Vec3::ZERO, cause)];
    match catch_unwind(AssertUnwindSafe(|| scene.bake())) {
        Ok(Ok(mesh)) => judge_mesh(&Oracle::new(scene), mesh.as_ref()),
        Ok(Err(error)) => failure(error.to_string()),
        Err(_) => failure("it panicked".into()),
    }
}

/// Lists all that is clearly wrong with a mesh, or with there being none.
pub fn judge_mesh(oracle: &Oracle, mesh: Option<&NavMesh>) -> Vec<Fault> {
    let samples = Samples::new(oracle, mesh);
    let mut faults = lost::connections(&oracle.strict, &samples);
    faults.extend(lost::ground(&oracle.strict, &samples));
    faults.extend(invented::connections(&oracle.lenient, &samples));
    faults.extend(invented::ground(&oracle.lenient, &samples));
    faults.extend(heights::of_ground(&oracle.lenient, &samples));
    if let Some(mesh) = mesh {
        faults.extend(heights::of_portals(mesh, oracle.lenient.surface.body.climb));
        faults.extend(paths::check(oracle, mesh, &samples));
    }
    faults.sort_by_key(|fault| fault.kind);
    faults
}
