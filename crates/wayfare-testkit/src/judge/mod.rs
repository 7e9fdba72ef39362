//! Comparing a baked mesh with the oracle.

mod finding;
mod heights;
mod invented;
mod lost;
mod paths;
mod samples;

use std::panic::{AssertUnwindSafe, catch_unwind};

use glam::Vec3;
use wayfare::NavMesh;

pub use finding::{Finding, FindingKind};
pub(crate) use {lost::lost_spans, samples::Samples};

use crate::oracle::Oracle;
use crate::scene::Scene;

/// Bakes a scene, and lists all that is clearly wrong with the mesh.
pub fn judge(scene: &Scene) -> Vec<Finding> {
    let failure = |cause: String| vec![Finding::new(FindingKind::BakeFailed, Vec3::ZERO, cause)];
    match catch_unwind(AssertUnwindSafe(|| scene.bake())) {
        Ok(Ok(mesh)) => judge_mesh(&Oracle::new(scene), mesh.as_ref()),
        Ok(Err(error)) => failure(error.to_string()),
        Err(_) => failure("it panicked".into()),
    }
}

/// Lists all that is clearly wrong with a mesh, or with there being none.
pub fn judge_mesh(oracle: &Oracle, mesh: Option<&NavMesh>) -> Vec<Finding> {
    let samples = Samples::new(oracle, mesh);
    let mut findings = lost::connections(&oracle.strict, &samples);
    findings.extend(lost::ground(&oracle.strict, &samples));
    findings.extend(invented::connections(&oracle.lenient, &samples));
    findings.extend(invented::ground(&oracle.lenient, &samples));
    findings.extend(heights::of_ground(&oracle.lenient, &samples));
    if let Some(mesh) = mesh {
        findings.extend(heights::of_portals(mesh, oracle.lenient.surface.body.climb));
        findings.extend(paths::check(oracle, mesh, &samples));
    }
    findings.sort_by_key(|finding| finding.kind);
    findings
}
