//! Times flights through public voxel maps against A* on the grid, and measures what volumes cost.

use anyhow::{Context, Result};
use wayfare::{FlightPath, Level, Obstacle, PathStatus, Quat, Shape, Vec3, Volume, VolumeSettings, World};
use wayfare_testkit::scenes::benchmark::asteroids;

use crate::grids::{Voxel, Voxels};
use crate::report::Report;
use crate::scenes::{Scene, public_file};
use crate::timing::{Clock, Sides, time_sides};

/// The whole numbers that start each line.
fn rows(name: &str, skipped: usize) -> Result<Vec<Vec<u32>>> {
    let text = std::fs::read_to_string(public_file(name)?)?;
    Ok(text
        .lines()
        .skip(skipped)
        .map(|line| line.split_whitespace().filter_map(|word| word.parse().ok()).collect())
        .collect())
}

/// One in every `stride` of the map's queries is asked.
pub fn against_grid(map: &str, stride: usize, sides: Sides) -> Result<Report> {
    let voxels: Vec<Voxel> =
        rows(&format!("voxel/{map}.3dmap"), 0)?.iter().map(|row| [row[0], row[1], row[2]]).collect();
    let (&size, voxels) = voxels.split_first().context("the map is empty")?;
    let (grid, volume) = (Voxels::new(size, voxels), Volume::from_voxels(size, 1.0, voxels.iter().copied())?);
    let queries = rows(&format!("voxel/{map}.3dmap.3dscen"), 2)?;
    let ends: Vec<_> =
        queries.iter().step_by(stride).map(|row| [0, 3].map(|k| [row[k], row[k + 1], row[k + 2]])).collect();

    let (mut query, mut path, mut search) = (volume.query(), FlightPath::default(), grid.search());
    let mut fly = |ends: &[Voxel; 2]| {
        let [from, to] = ends.map(|voxel| voxel.map(|coordinate| coordinate as f32 + 0.5));
        query.path_into(from, to, 0.0, &mut path).ok()?;
        (path.status() == PathStatus::Complete).then(|| f64::from(path.length()))
    };
    let ours = || Clock::Cpu.time(|| Ok(ends.iter().filter_map(&mut fly).collect::<Vec<_>>()));
    let peer =
        |_| Clock::Cpu.time(|| Ok(ends.iter().filter_map(|&ends| grid.length(&mut search, ends)).collect::<Vec<_>>()));
    let timings = time_sides(sides, ours, 1, peer)?;

    let mut report = Report::new(&timings, ends.len(), "grid", |_| "A*, 26 ways".into());
    let (ours, peer) = (timings.ours.output, timings.peer.map(|best| best.output));
    let mean = |lengths: &Vec<f64>| lengths.iter().sum::<f64>() / lengths.len() as f64;
    report.count("complete", ours.len(), peer.as_ref().map(Vec::len), ends.len());
    report.compare("mean_length_m", mean(&ours), peer.as_ref().map(mean), 0.1);
    report.show("memory_mb", volume.memory() as f64 / 1e6, Some(size.map(f64::from).iter().product::<f64>() / 8e6));
    Ok(report)
}

pub fn bake_dungeon(scene: &Scene) -> Result<Report> {
    let (min, max) = scene.level()?.bounds().context("the level is empty")?;
    let mut settings = VolumeSettings::new(min.midpoint(max), max - min);
    settings.threads = 1;
    bake(scene.level()?, &settings)
}

pub fn bake_asteroids() -> Result<Report> {
    let (level, settings) = asteroids::scene()?;
    bake(&level, &settings)
}

/// The best of three bakes; then loading, and moving an obstacle of 8 cells across.
fn bake(level: &Level, settings: &VolumeSettings) -> Result<Report> {
    let best = |work: &mut dyn FnMut() -> Result<()>| {
        (0..3).try_fold(f64::MAX, |best, _| anyhow::Ok(best.min(Clock::Cpu.time(&mut *work)?.1)))
    };
    let mut report = Report::alone(best(&mut || Ok(Volume::bake(level, settings).map(drop)?))?);
    let volume = Volume::bake(level, settings)?;
    let bytes = volume.to_bytes();
    report.show("load_ms", 1e3 * best(&mut || Ok(Volume::from_bytes(&bytes).map(drop)?))?, None);
    report.show("memory_mb", volume.memory() as f64 / 1e6, None);
    report.show("dense_bits_mb", f64::from((settings.size / settings.cell).element_product()) / 8e6, None);

    let (mut world, mut ship) =
        (World::from_volume(volume), Obstacle::new(Shape::cuboid([8.0 * settings.cell; 3]), settings.center));
    ship.carve_only_when_stationary = false;
    world.set_threads(1)?;
    let ship = world.add_obstacle(ship)?;
    let mut move_ship = || {
        (0..100).try_for_each(|k| {
            world.move_obstacle(
                ship,
                settings.center + Vec3::X * settings.cell * 0.5 * k as f32,
                Quat::from_rotation_y(0.5),
            )?;
            Ok(world.publish().map(drop)?)
        })
    };
    report.show("move_obstacle_ms", 10.0 * best(&mut move_ship)?, None);
    Ok(report)
}
