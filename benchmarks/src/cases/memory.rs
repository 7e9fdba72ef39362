//! Reports heap use, as counted by the `memory` program.

use std::process::Command;

use anyhow::{Context, Result, ensure};
use wayfare_testkit::scenes::benchmark::town;

use crate::report::Report;
use crate::scenes::Scene;

/// Runs the `memory` program, and returns the figures that it prints, in megabytes.
pub fn count(what: &str, size: u32) -> Result<Vec<f64>> {
    let program = std::env::current_exe()?.with_file_name("memory");
    let output = Command::new(&program).args([what, &size.to_string()]).output();
    let output = output.with_context(|| format!("cannot run {}", program.display()))?;
    ensure!(output.status.success(), "{}: {}", output.status, String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout)?.split_whitespace().map(|bytes| Ok(bytes.parse::<f64>()? / 1e6)).collect()
}

/// The town's mesh, against the smallest of Detour's.
pub fn against_detour(scene: &Scene) -> Result<Report> {
    let counts = count("town", town::LOTS)?;
    let (ours, shipped) = (counts[1], counts[3]);
    let peer = scene.peers()?.iter().map(|mesh| mesh.bytes() as f64 / 1e6).fold(f64::INFINITY, f64::min);
    let mut report = Report::default();
    report.show("mesh_mb", ours, Some(peer));
    report.show_ratio("times_as_large", Some(ours / peer));
    report.show("fixed_radius_mb", shipped, Some(peer));
    report.show_ratio("fixed_radius_times_as_large", Some(shipped / peer));
    Ok(report)
}

pub fn town(lots: u32) -> Result<Report> {
    let mut report = Report::default();
    for (name, megabytes) in ["bake_peak_mb", "mesh_mb", "query_peak_mb"].into_iter().zip(count("town", lots)?) {
        report.show(name, megabytes, None);
    }
    Ok(report)
}
