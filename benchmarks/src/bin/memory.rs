//! Prints heap bytes. It is a program of its own so that counting allocations slows no timed case.

use anyhow::{Context, Result};
use peak_alloc::PeakAlloc;
use wayfare::{BakeSettings, Filter, NavMesh, Path};
use wayfare_benchmarks::crowds;
use wayfare_testkit::scenes::benchmark::{endless, open_ground, town};

#[global_allocator]
static HEAP: PeakAlloc = PeakAlloc;

/// How many paths are found while the peak is measured. It is as many as `path/town` times.
const PATHS: u64 = 200;

fn main() -> Result<()> {
    match &std::env::args().collect::<Vec<_>>()[..] {
        [_, what, size] if what == "town" => count_town(size.parse()?),
        [_, what, size] if what == "crowd" => count_crowd(size.parse()?),
        [_, what, size] if what == "walk" => count_walk(size.parse()?),
        _ => anyhow::bail!("usage: memory town LOTS | memory crowd AGENTS | memory walk METRES"),
    }
}

/// Prints the mean heap bytes over the second tenth and over the last tenth of a walk, and the peak. The first tenth is
/// left out, since buffers are still finding their size in it.
fn count_walk(metres: f32) -> Result<()> {
    let before = HEAP.current_usage();
    let (mut walk, mut tenths) = (endless::Walk::standard(metres)?, [(0, 0); 10]);
    while !walk.has_arrived {
        walk.supply().and_then(|()| walk.step(crowds::DT))?;
        anyhow::ensure!(!walk.is_overdue(), "the walker does not arrive");
        let (bytes, ticks) = &mut tenths[((10.0 * walk.share_done()?) as usize).min(9)];
        (*bytes, *ticks) = (*bytes + HEAP.current_usage().saturating_sub(before), *ticks + 1);
    }
    let [early, late] = [tenths[1], tenths[9]].map(|(bytes, ticks)| bytes / usize::max(ticks, 1));
    println!("{early} {late} {}", HEAP.peak_usage() - before);
    Ok(())
}

/// Prints the heap bytes of a crowd in which every agent has its path.
fn count_crowd(agents: usize) -> Result<()> {
    let (mesh, trips) = (crowds::bake(&open_ground::level(agents)?)?, open_ground::trips(agents, 2));
    let before = HEAP.current_usage();
    let mut crowd = crowds::crowd(&mesh, &trips, 0)?;
    crowds::find_all_paths(&mut crowd)?;
    println!("{}", HEAP.current_usage() - before);
    Ok(())
}

/// Prints the heap bytes at the bake's peak, of the finished mesh, and at the peak of finding paths. Last come those
/// of a mesh whose radius is fixed.
fn count_town(lots: u32) -> Result<()> {
    let level = town::plain(lots)?;
    let with_level = HEAP.current_usage();
    HEAP.reset_peak_usage();
    let mesh = NavMesh::bake(&level, &BakeSettings::default())?;
    let (bake_peak, with_mesh) = (HEAP.peak_usage(), HEAP.current_usage());

    HEAP.reset_peak_usage();
    find_paths(&mesh)?;
    let query_peak = HEAP.peak_usage() - with_mesh;

    let (mut settings, before) = (BakeSettings::default(), HEAP.current_usage());
    settings.fixed_radius = true;
    let _shipped = NavMesh::bake(&level, &settings)?;
    println!("{bake_peak} {} {query_peak} {}", with_mesh - with_level, HEAP.current_usage() - before);
    Ok(())
}

/// Finds paths between points anywhere on the mesh, so that some goals are on roofs and out of reach.
fn find_paths(mesh: &NavMesh) -> Result<()> {
    let (mut query, filter, mut path) = (mesh.query(), Filter::default(), Path::default());
    for seed in 0..PATHS {
        let from = query.random_point(&filter, 2 * seed).context("the mesh is empty")?;
        let to = query.random_point(&filter, 2 * seed + 1).context("the mesh is empty")?;
        query.path_into(from, to, &filter, &mut path)?;
    }
    Ok(())
}
