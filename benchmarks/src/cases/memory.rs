//! Heap use, as counted by the `memory` program.

use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::report::Report;

pub fn town(lots: u32) -> Result<Report> {
    let program = std::env::current_exe()?.with_file_name("memory");
    let output = Command::new(&program).arg(lots.to_string()).output();
    let output = output.with_context(|| format!("cannot run {}", program.display()))?;
    ensure!(output.status.success(), "{}: {}", output.status, String::from_utf8_lossy(&output.stderr));

    let mut report = Report::default();
    let counts = String::from_utf8(output.stdout)?;
    for (name, bytes) in ["bake_peak_mb", "mesh_mb", "query_peak_mb"].into_iter().zip(counts.split_whitespace()) {
        report.show(name, bytes.parse::<f64>()? / 1e6, None);
    }
    Ok(report)
}
