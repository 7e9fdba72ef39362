//! Sums up a case that ran on many levels in one result.

use crate::report::{Figure, Report, Row};

/// The geometric means of the levels' times and ratios, with the worst level. It is absent if nothing was timed.
pub fn summarise(levels: &[Row]) -> Option<Report> {
    let first = &levels.first()?.report;
    let mean = |value: &dyn Fn(&Report) -> Option<f64>| {
        let logs: Option<f64> = levels.iter().map(|row| value(&row.report).map(f64::ln)).sum();
        Some((logs? / levels.len() as f64).exp())
    };
    let mut summary = Report::alone(mean(&|report| report.ours_seconds)?);
    if let (Some(mut peer), Some(seconds)) = (first.peer.clone(), mean(&|report| Some(report.peer.as_ref()?.seconds))) {
        (peer.seconds, peer.setting) = (seconds, format!("geometric mean of {} levels", levels.len()));
        summary.peer = Some(peer);
    }
    for &Figure { name, .. } in first.figures.iter().filter(|figure| figure.is_ratio) {
        summary.show_ratio(name, mean(&|report| Some(report.figure(name)?.ours)));
    }
    let speedups =
        levels.iter().filter_map(|row| Some((row.case.rsplit('/').next()?.to_owned(), row.report.speedup()?)));
    summary.worst = speedups.min_by(|a, b| a.1.total_cmp(&b.1));
    summary.require(levels.iter().all(|row| row.report.faults.is_empty()), "some levels failed their checks");
    Some(summary)
}
