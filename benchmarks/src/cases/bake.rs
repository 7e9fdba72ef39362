//! Times baking against Recast, and loading against baking.

use anyhow::Result;
use wayfare::{BakeSettings, Level, NavMesh};
use wayfare_testkit::scenes::benchmark::town;

use crate::detour::{self, Layout};
use crate::points::{MeshStats, our_stats, peer_stats};
use crate::report::{Report, agree};
use crate::scenes::Scene;
use crate::timing::{Clock, Sides, Timings, time_sides, time_sides_checked};

/// The fraction by which the sides' areas may differ. Recast erodes by whole cells, and keeps the floor inside closed
/// solids.
const AREA_TOLERANCE: f64 = 0.2;

pub fn against_recast(scene: &Scene, sides: Sides) -> Result<Report> {
    let (level, layouts) = (scene.level()?, Layout::all());
    let input = detour::Input::new(level, &BakeSettings::default())?;
    // A layout is judged against Recast's own finest mesh, so that no fault in our mesh can rule out a fast one.
    let finest = peer_stats(&detour::bake_or_load(&input, Layout::FINEST)?);
    let peer = |setting: usize| {
        let (mesh, seconds) = Clock::Cpu.time(|| detour::bake(&input, layouts[setting]))?;
        Ok((peer_stats(&mesh), seconds))
    };
    let cells: Vec<u8> = layouts.iter().map(|layout| layout.grid.cells_per_radius).collect();
    let does_work = |_: &NavMesh, peer: &MeshStats<u32>| covers(peer, &finest);
    let timings = time_sides_checked(sides, || bake(level, 1, Clock::Cpu), &cells, peer, does_work)?;

    let mut report = Report::new(&timings, 1, "recast", |setting| layouts[setting].to_string());
    compare_with_third(&mut report, &timings, &cells);
    Ok(report)
}

/// Coarse cells may lose a roof or close a narrow door. Either alone still leaves a mesh that a user might accept.
fn covers(mesh: &MeshStats<u32>, finest: &MeshStats<u32>) -> bool {
    agree(mesh.area, finest.area, AREA_TOLERANCE) || agree(mesh.main_area, finest.main_area, AREA_TOLERANCE)
}

/// Adds the figures against cells of a third of the radius, which are nearer our quality than those of a half.
fn compare_with_third(report: &mut Report, timings: &Timings<NavMesh, MeshStats<u32>>, cells: &[u8]) {
    let thirds = || timings.peer.iter().chain(&timings.others).filter(|best| cells[best.setting] == 3);
    let seconds = thirds().next().map(|fastest| fastest.seconds);
    report.show_ratio("speedup_at_third", seconds.map(|seconds| seconds / timings.ours.seconds));

    // The fewest polygons count, since which layout is fastest changes from run to run.
    let (ours, peer) =
        (our_stats(&timings.ours.output), thirds().map(|best| &best.output).min_by_key(|peer| peer.polygons));
    report.show("polygons", ours.polygons as f64, peer.map(|peer| peer.polygons as f64));
    report.show_ratio("polygon_ratio", peer.map(|peer| ours.polygons as f64 / peer.polygons as f64));
    report.compare("area_m2", ours.area, peer.map(|peer| peer.area), AREA_TOLERANCE);
    report.show("main_island_m2", ours.main_area, peer.map(|peer| peer.main_area));
}

/// As [`against_recast`], with the most heap that our bake holds at once.
pub fn town(scene: &Scene, sides: Sides) -> Result<Report> {
    let mut report = against_recast(scene, sides)?;
    report.show("peak_mb", super::memory::count("town", town::LOTS)?[0], None);
    Ok(report)
}

pub fn on_all_cores(scene: &Scene, sides: Sides) -> Result<Report> {
    let level = scene.level()?;
    let timings = time_sides(sides, || bake(level, 0, Clock::Wall), 1, |_| bake(level, 1, Clock::Wall))?;
    let mut report = against_own_bake(&timings);
    report.show("cores", std::thread::available_parallelism()?.get() as f64, None);
    Ok(report)
}

pub fn load(scene: &Scene, sides: Sides) -> Result<Report> {
    let (level, bytes) = (scene.level()?, scene.ours()?.to_bytes());
    let load = || Clock::Cpu.time(|| Ok(NavMesh::from_bytes(&bytes)?));
    let mut report = against_own_bake(&time_sides(sides, load, 1, |_| bake(level, 1, Clock::Cpu))?);
    report.show("file_mb", bytes.len() as f64 / 1e6, None);
    Ok(report)
}

/// Times the best of three loads, without a peer.
pub fn load_alone(scene: &Scene) -> Result<Report> {
    let (bytes, mut best) = (scene.ours()?.to_bytes(), f64::INFINITY);
    for _ in 0..3 {
        best = best.min(Clock::Cpu.time(|| Ok(NavMesh::from_bytes(&bytes)?))?.1);
    }
    let mut report = Report::alone(best);
    report.show("file_mb", bytes.len() as f64 / 1e6, None);
    Ok(report)
}

/// Times a single bake, for a level so large that noise matters little.
pub fn alone(scene: &Scene) -> Result<Report> {
    let (mesh, seconds) = bake(scene.level()?, 1, Clock::Cpu)?;
    let mut report = Report::alone(seconds);
    report.show("area_m2", mesh.walkable_area(), None);
    report.show("polygons", mesh.polygon_count() as f64, None);
    Ok(report)
}

fn bake(level: &Level, threads: usize, clock: Clock) -> Result<(NavMesh, f64)> {
    let mut settings = BakeSettings::default();
    settings.threads = threads;
    clock.time(|| Ok(NavMesh::bake(level, &settings)?))
}

fn against_own_bake(timings: &Timings<NavMesh, NavMesh>) -> Report {
    let mut report = Report::new(timings, 1, "wayfare", |_| "bake on one thread".to_owned());
    let (ours, peer) = (&timings.ours.output, timings.peer.as_ref().map(|best| &best.output));
    report.show("area_m2", ours.walkable_area(), peer.map(NavMesh::walkable_area));
    report.require(peer.is_none_or(|peer| peer.to_bytes() == ours.to_bytes()), "the two meshes differ");
    report
}
