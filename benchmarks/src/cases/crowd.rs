//! Whole ticks of a crowd, against DetourCrowd.

use anyhow::{Context, Result};
use wayfare::{Affine3A, BakeSettings, Level, TriMesh, Vec3};

use crate::detour::{self, Layout};
use crate::report::Report;
use crate::throng::{self, DT, overlap, positions, progress};
use crate::timing::{Clock, Sides, race};

/// Ticks before the clock starts, in which agents get up to speed and meet; and ticks that are timed.
const WARM_UP: usize = 30;
const TICKS: usize = 60;

/// The metres gained and the overlap at the end.
type Work = [f64; 2];

fn time_ours(count: usize, threads: usize, clock: Clock) -> Result<impl Fn() -> Result<(Work, f64)>> {
    let trips = throng::trips(count, 2);
    let mut crowd = throng::crowd(&throng::bake(&throng::ground(count)?)?, &trips, threads)?;
    throng::set_off(&mut crowd)?;
    (0..WARM_UP).try_for_each(|_| crowd.step(DT))?;
    let (start, before, crowd) = (crowd.snapshot(), positions(&crowd), std::cell::RefCell::new(crowd));
    Ok(move || {
        let crowd = &mut crowd.borrow_mut();
        crowd.restore(&start);
        let ((), seconds) = clock.time(|| Ok((0..TICKS).try_for_each(|_| crowd.step(DT))?))?;
        Ok(([progress(&trips, &before, &positions(crowd)), overlap(&positions(crowd))], seconds))
    })
}

/// Recast's mesh with each size of cell and tile. On level ground the kind of regions makes no difference.
fn peer_meshes(level: &Level) -> Result<Vec<detour::Mesh>> {
    let input = detour::Input::new(level, &BakeSettings::default())?;
    Layout::all().into_iter().filter(|layout| layout.watershed).map(|layout| detour::bake(&input, layout)).collect()
}

pub fn against_detour(count: usize, sides: Sides) -> Result<Report> {
    let (trips, meshes) = (throng::trips(count, 2), peer_meshes(&throng::ground(count)?)?);
    let peer = |setting: usize| {
        let mut crowd = detour::Crowd::new(&meshes[setting], &trips)?;
        (0..WARM_UP).for_each(|_| crowd.step(DT));
        let before = crowd.positions();
        let ((), seconds) = Clock::Cpu.time(|| {
            (0..TICKS).for_each(|_| crowd.step(DT));
            Ok(())
        })?;
        Ok(([progress(&trips, &before, &crowd.positions()), overlap(&crowd.positions())], seconds))
    };
    let race = race(sides, time_ours(count, 1, Clock::Cpu)?, meshes.len(), peer)?;
    let mut report = Report::new(&race, TICKS, "detour-crowd", |setting| meshes[setting].setting.clone());
    let (ours, peer) = (race.ours.output, race.peer.map(|best| best.output));
    report.compare("gained_m", ours[0], peer.map(|peer| peer[0]), 0.5);
    report.show("overlap_m", ours[1], peer.map(|peer| peer[1]));
    Ok(report)
}

pub fn on_all_cores(count: usize, sides: Sides) -> Result<Report> {
    let one = time_ours(count, 1, Clock::Wall)?;
    let race = race(sides, time_ours(count, 0, Clock::Wall)?, 1, |_| one())?;
    let mut report = Report::new(&race, TICKS, "wayfare", |_| "one thread".to_owned());
    report.compare("gained_m", race.ours.output[0], race.peer.map(|best| best.output[0]), 0.0);
    report.show("cores", std::thread::available_parallelism()?.get() as f64, None);
    Ok(report)
}

pub fn alone(count: usize) -> Result<Report> {
    let (work, seconds) = time_ours(count, 1, Clock::Cpu)?()?;
    let mut report = Report::alone(seconds / TICKS as f64);
    report.show("all_cores_ms", 1e3 * time_ours(count, 0, Clock::Wall)?()?.1 / TICKS as f64, None);
    report.show("gained_m", work[0], None);
    report.show("memory_mb", super::memory::count("crowd", count as u32)?[0], None);
    Ok(report)
}

/// 200 agents that share a goal behind a gate 2.4 m wide.
fn gate_scene() -> Result<(Level, Vec<[Vec3; 2]>)> {
    let mut level = Level::new();
    level.add(&TriMesh::heightmap(&[0.0; 4], 2, 80.0)?, Affine3A::from_translation(Vec3::new(-40.0, 0.0, -40.0)))?;
    for x in [-21.2, 21.2] {
        level.add(&TriMesh::cuboid([40.0, 3.0, 0.5])?, Affine3A::from_translation(Vec3::new(x, 1.5, 0.0)))?;
    }
    let mut rng = fastrand::Rng::with_seed(1);
    let mut start = |k: u32| {
        Vec3::new(1.4 * ((k % 14) as f32 - 6.5) + 0.3 * rng.f32(), 0.0, -6.0 - 1.4 * (k / 14) as f32 + 0.3 * rng.f32())
    };
    Ok((level, (0..200).map(|k| [start(k), Vec3::Z * 25.0]).collect()))
}

/// Agents a second between the 20th and the 180th, and the worst overlap until then.
fn watch_gate(mut step: impl FnMut() -> Result<Vec<Vec3>>) -> Result<[f64; 2]> {
    let (mut counts, mut worst) = (Vec::new(), 0.0);
    while counts.last().is_none_or(|&count| count < 180) && counts.len() < 9000 {
        let positions = step()?;
        counts.push(positions.iter().filter(|at| at.z > 0.0).count());
        worst = overlap(&positions).max(worst);
    }
    let tick = |count| counts.iter().position(|&through| through >= count).context("the gate jams");
    Ok([160.0 / ((tick(180)? - tick(20)?) as f64 * f64::from(DT)), worst])
}

pub fn gate() -> Result<Report> {
    let (level, trips) = gate_scene()?;
    let (mut crowd, meshes) = (throng::crowd(&throng::bake(&level)?, &trips, 1)?, peer_meshes(&level)?);
    let ours = watch_gate(|| Ok(crowd.step(DT).map(|()| positions(&crowd))?))?;
    let mut crowd = detour::Crowd::new(&meshes[0], &trips)?;
    let peer = watch_gate(|| {
        crowd.step(DT);
        Ok(crowd.positions())
    })?;
    let mut report = Report::default();
    report.show("agents_a_second", ours[0], Some(peer[0]));
    report.show("overlap_m", ours[1], Some(peer[1]));
    Ok(report)
}

/// One frame of a game that goes back 8 ticks and plays them again, saving after each, with the gate jammed.
pub fn rollback(sides: Sides) -> Result<Report> {
    let (level, trips) = gate_scene()?;
    let mut crowd = throng::crowd(&throng::bake(&level)?, &trips, 1)?;
    (0..300).try_for_each(|_| crowd.step(DT))?;
    let start = crowd.snapshot();
    let frame = || {
        Clock::Cpu.time(|| {
            crowd.restore(&start);
            let saved = (0..8).map(|_| crowd.step(DT).map(|()| crowd.snapshot()));
            Ok(saved.collect::<Result<Vec<_>, _>>()?.len())
        })
    };
    let mut report = Report::alone(race(sides, frame, 0, |_| Ok(((), 0.0)))?.ours.seconds);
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
