//! Baking and loading.

use anyhow::Result;
use wayfare::{BakeSettings, Level, NavMesh};

use crate::detour::{self, LAYOUTS};
use crate::points::{our_census, peer_census};
use crate::report::Report;
use crate::scenes::Scene;
use crate::timing::{Clock, Race, Sides, race};

/// Recast erodes by whole cells, and keeps the floor inside closed solids.
const AREA_TOLERANCE: f64 = 0.2;

pub fn against_recast(scene: &Scene, sides: Sides) -> Result<Report> {
    let level = scene.level()?;
    let input = detour::Input::new(level, &BakeSettings::default())?;
    let peer = |setting: usize| Clock::Cpu.time(|| detour::bake(&input, LAYOUTS[setting]));
    let race = race(sides, || bake(level, 1, Clock::Cpu), LAYOUTS.len(), peer)?;

    let mut report = Report::new(&race, 1, "recast", |setting| LAYOUTS[setting].to_string());
    let (ours, peer) = (our_census(&race.ours.output), race.peer.map(|best| peer_census(&best.output)));
    let peer = peer.as_ref();
    report.compare("area_m2", ours.area, peer.map(|peer| peer.area), AREA_TOLERANCE);
    report.show("main_island_m2", ours.main_area, peer.map(|peer| peer.main_area));
    report.show("polygons", ours.polygons as f64, peer.map(|peer| peer.polygons as f64));
    report.show("main_island_polygons", ours.main.len() as f64, peer.map(|peer| peer.main.len() as f64));
    Ok(report)
}

pub fn on_all_cores(scene: &Scene, sides: Sides) -> Result<Report> {
    let level = scene.level()?;
    let race = race(sides, || bake(level, 0, Clock::Wall), 1, |_| bake(level, 1, Clock::Wall))?;
    let mut report = against_own_bake(&race);
    report.show("cores", std::thread::available_parallelism()?.get() as f64, None);
    Ok(report)
}

pub fn load(scene: &Scene, sides: Sides) -> Result<Report> {
    let (level, bytes) = (scene.level()?, scene.ours()?.to_bytes());
    let load = || Clock::Cpu.time(|| Ok(NavMesh::from_bytes(&bytes)?));
    let mut report = against_own_bake(&race(sides, load, 1, |_| bake(level, 1, Clock::Cpu))?);
    report.show("file_mb", bytes.len() as f64 / 1e6, None);
    Ok(report)
}

/// The best of three loads.
pub fn load_alone(scene: &Scene) -> Result<Report> {
    let (bytes, mut best) = (scene.ours()?.to_bytes(), f64::INFINITY);
    for _ in 0..3 {
        best = best.min(Clock::Cpu.time(|| Ok(NavMesh::from_bytes(&bytes)?))?.1);
    }
    let mut report = Report::alone(best);
    report.show("file_mb", bytes.len() as f64 / 1e6, None);
    Ok(report)
}

/// A single run, for a level so large that noise matters little.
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

fn against_own_bake(race: &Race<NavMesh, NavMesh>) -> Report {
    let mut report = Report::new(race, 1, "wayfare", |_| "bake on one thread".to_owned());
    let (ours, peer) = (&race.ours.output, race.peer.as_ref().map(|best| &best.output));
    report.show("area_m2", ours.walkable_area(), peer.map(NavMesh::walkable_area));
    report.require(peer.is_none_or(|peer| peer.to_bytes() == ours.to_bytes()), "the two meshes differ");
    report
}
