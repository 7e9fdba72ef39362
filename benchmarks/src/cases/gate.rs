//! Measures the throughput of a crowd that jams at a gate, and the cost of rolling it back.

use anyhow::{Context, Result};
use wayfare::{BakeSettings, Vec3};
use wayfare_testkit::scenes::benchmark::gate;

use crate::crowds::{self, DT, overlap, positions};
use crate::detour::{self, Layout, NEIGHBOUR_RANGES};
use crate::report::Report;
use crate::timing::{Clock, Sides, time_sides};

/// Agents a second between the 20th and the 180th, and the worst overlap until then.
fn measure_gate(mut step: impl FnMut() -> Result<Vec<Vec3>>) -> Result<[f64; 2]> {
    let (mut counts, mut worst) = (Vec::new(), 0.0);
    while counts.last().is_none_or(|&count| count < 180) && counts.len() < 9000 {
        let positions = step()?;
        counts.push(positions.iter().filter(|at| at.z > 0.0).count());
        worst = overlap(&positions).max(worst);
    }
    let tick = |count| counts.iter().position(|&through| through >= count).context("the gate jams");
    Ok([160.0 / ((tick(180)? - tick(20)?) as f64 * f64::from(DT)), worst])
}

/// Nothing is timed, so the peer is shown at the range that overlaps least, and at the one that passes most agents.
pub fn throughput() -> Result<Report> {
    let (level, trips) = gate::scene()?;
    let mut crowd = crowds::crowd(&crowds::bake(&level)?, &trips, 1)?;
    let ours = measure_gate(|| Ok(crowd.step(DT).map(|()| positions(&crowd))?))?;
    let mesh = detour::bake(&detour::Input::new(&level, &BakeSettings::default())?, Layout::FINEST)?;
    let mut peers = Vec::new();
    for range in NEIGHBOUR_RANGES {
        let mut crowd = detour::Crowd::new(&mesh, range, &trips)?;
        // A range at which the gate jams for good is left out.
        peers.extend(measure_gate(|| {
            crowd.step(DT);
            Ok(crowd.positions())
        }));
    }
    let least_overlap = peers.iter().min_by(|a, b| a[1].total_cmp(&b[1])).context("the peer jams at every range")?;
    let mut report = Report::default();
    report.show("agents_a_second", ours[0], Some(least_overlap[0]));
    report.show("overlap_m", ours[1], Some(least_overlap[1]));
    report.show("most_agents_a_second", ours[0], peers.iter().map(|peer| peer[0]).reduce(f64::max));
    Ok(report)
}

/// One frame of a game that goes back 8 ticks and runs them again, saving after each, with the gate jammed.
pub fn rollback(sides: Sides) -> Result<Report> {
    let (level, trips) = gate::scene()?;
    let mut crowd = crowds::crowd(&crowds::bake(&level)?, &trips, 1)?;
    (0..300).try_for_each(|_| crowd.step(DT))?;
    let start = crowd.snapshot();
    let frame = || {
        Clock::Cpu.time(|| {
            crowd.restore(&start);
            let saved = (0..8).map(|_| crowd.step(DT).map(|()| crowd.snapshot()));
            Ok(saved.collect::<Result<Vec<_>, _>>()?.len())
        })
    };
    let mut report = Report::alone(time_sides(sides, frame, 0, |_| Ok(((), 0.0)))?.ours.seconds);
    let mut micros = |name, work: &mut dyn FnMut()| {
        let ((), seconds) = Clock::Cpu.time(|| {
            (0..1000).for_each(|_| work());
            Ok(())
        })?;
        report.show(name, 1e3 * seconds, None);
        anyhow::Ok(())
    };
    micros("snapshot_us", &mut || drop(crowd.snapshot()))?;
    micros("restore_us", &mut || crowd.restore(&start))?;
    micros("hash_us", &mut || _ = std::hint::black_box(crowd.state_hash()))?;
    Ok(report)
}
