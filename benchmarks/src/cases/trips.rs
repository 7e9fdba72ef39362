//! Counts the failures among people who make trip after trip through a real level.

use anyhow::Result;
use wayfare_testkit::traffic::{FaultKind, judge};

use crate::lane_load::busiest_lane;
use crate::report::Report;
use crate::scenes::Scene;

/// How many people are on the level, which is enough to fill its narrow places.
const PEOPLE: usize = 200;
/// The simulated seconds, which give each person several trips.
const SECONDS: f32 = 300.0;

/// Of the moves that end, at most this share may fail.
const MOST_FAILED: f64 = 0.001;

pub fn on_level(scene: &Scene) -> Result<Report> {
    let scenario = wayfare_testkit::traffic::on_level(scene.level()?, PEOPLE, SECONDS, 1)?;
    let record = scenario.run()?;
    let faults = judge(&scenario, &record);
    let count = |kind: FaultKind| faults.iter().filter(|fault| fault.kind == kind).count() as f64;
    let ended = record.trips.iter().filter(|trip| trip.result.is_some()).count() as f64;
    let failed = count(FaultKind::Failed) + count(FaultKind::FalseSuccess);
    let mut report = Report::default();
    report.show("ended", ended, None);
    report.show("failed", failed, None);
    report.show("slow", count(FaultKind::Slow), None);
    report.show("lane_load", busiest_lane(&scenario)?, None);
    report.show("overlap_m", record.overlap.into(), None);
    report.require(failed <= MOST_FAILED * ended, "over one move in a thousand fails");
    Ok(report)
}
