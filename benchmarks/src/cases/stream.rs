//! Walks 10 km through a generated world that is baked around the walker, and measures the ticks and the heap.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use wayfare::Wait;
use wayfare_testkit::scenes::benchmark::endless::Walk;

use super::memory;
use crate::crowds::DT;
use crate::report::Report;

/// The straight distance from the start to the goal, in metres.
const METRES: u32 = 10_000;

/// While tiles are being baked, a tick starts no sooner than this after the one before. Without a frame's other work
/// between them, ticks would only measure the wait for the bake. A game at 30 Hz leaves the bake 33 times as long.
const FRAME: Duration = Duration::from_millis(1);

/// The heap late in the walk may be at most this many times what it was early on.
const MOST_GROWTH: f64 = 1.1;

/// Ticks are timed by the wall clock, since they overlap the bake on other threads. The game's own work of generating
/// triangles and handing them in is not part of a tick.
pub fn walk() -> Result<Report> {
    let (mut walk, mut ticks, mut waits) = (Walk::standard(METRES as f32)?, Vec::new(), 0);
    while !walk.has_arrived {
        walk.supply()?;
        let start = Instant::now();
        walk.step(DT)?;
        ticks.push(start.elapsed().as_secs_f64());
        ensure!(!walk.is_overdue(), "the walker does not arrive");
        waits += u32::from(walk.crowd.agent(walk.walker)?.wait() == Some(Wait::Tiles));
        if walk.crowd.world().is_baking() {
            std::thread::sleep(FRAME.saturating_sub(start.elapsed()));
        }
    }
    let mean = ticks.iter().sum::<f64>() / ticks.len() as f64;
    let mut report = Report::alone(mean);
    report.show("worst_tick_ms", 1e3 * ticks.iter().copied().fold(0.0, f64::max), None);
    report.show("ticks", ticks.len() as f64, None);
    report.show("ticks_waiting_for_ground", waits.into(), None);
    let heap = memory::count("walk", METRES)?;
    for (name, &megabytes) in ["early_heap_mb", "late_heap_mb", "peak_heap_mb"].into_iter().zip(&heap) {
        report.show(name, megabytes, None);
    }
    report.require(matches!(heap[..], [early, late, _] if late <= MOST_GROWTH * early), "the heap grows with the walk");
    Ok(report)
}
