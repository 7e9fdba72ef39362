//! Flights through public voxel maps, against A* on the grid; and what volumes cost.

use anyhow::{Context, Result};
use fastrand::Rng;
use pathfinding::directed::astar::astar;
use wayfare::{
    Affine3A, FlightPath, Level, Obstacle, PathStatus, Quat, Shape, TriMesh, Vec3, Volume, VolumeSettings, World,
};

use crate::report::Report;
use crate::scenes::{Scene, public_file};
use crate::timing::{Clock, Sides, race};

/// Every this many of a map's queries is asked. The grid takes seconds for each.
const STRIDE: usize = 1000;

/// What a step along one, two and three axes costs, in thousandths.
const STEPS: [u32; 4] = [0, 1000, 1414, 1732];

type Voxel = [i32; 3];

struct Grid {
    size: Voxel,
    filled: Vec<bool>,
}

impl Grid {
    fn index(&self, [x, y, z]: Voxel) -> usize {
        ((z * self.size[1] + y) * self.size[0] + x) as usize
    }

    fn is_free(&self, voxel: Voxel) -> bool {
        (0..3).all(|axis| (0..self.size[axis]).contains(&voxel[axis])) && !self.filled[self.index(voxel)]
    }

    /// The 26 ways that cut no corner. Each is free if its end is, and so are the ways along one axis fewer.
    fn steps(&self, from: Voxel) -> impl Iterator<Item = (Voxel, u32)> + use<> {
        let offset = |k: usize| [k % 3, k / 3 % 3, k / 9].map(|digit| [0, 1, -1][digit]);
        let end = move |k: usize| std::array::from_fn(|axis| from[axis] + offset(k)[axis]);
        let mut is_open = [true; 27];
        for k in 1..27 {
            let shorter = [k - k % 3, k - k / 3 % 3 * 3, k % 9];
            is_open[k] = shorter.iter().all(|&other| is_open[other]) && self.is_free(end(k));
        }
        let cost = move |k: usize| STEPS[offset(k).iter().filter(|&&step| step != 0).count()];
        (1..27).filter(move |&k| is_open[k]).map(move |k| (end(k), cost(k)))
    }

    fn length(&self, [start, goal]: [Voxel; 2]) -> Option<f64> {
        let octile = |at: &Voxel| {
            let mut gaps = [0, 1, 2].map(|axis| at[axis].abs_diff(goal[axis]));
            gaps.sort_unstable();
            gaps[0] * STEPS[3] + (gaps[1] - gaps[0]) * STEPS[2] + (gaps[2] - gaps[1]) * STEPS[1]
        };
        astar(&start, |&at| self.steps(at), octile, |at| *at == goal).map(|way| f64::from(way.1) / 1000.0)
    }
}

/// The whole numbers that start each line.
fn rows(name: &str, skipped: usize) -> Result<Vec<Vec<i32>>> {
    let text = std::fs::read_to_string(public_file(name)?)?;
    Ok(text
        .lines()
        .skip(skipped)
        .map(|line| line.split_whitespace().filter_map(|word| word.parse().ok()).collect())
        .collect())
}

pub fn against_grid(map: &str, sides: Sides) -> Result<Report> {
    let voxels: Vec<Voxel> =
        rows(&format!("voxel/{map}.3dmap"), 0)?.iter().map(|row| [row[0], row[1], row[2]]).collect();
    let (&size, voxels) = voxels.split_first().context("the map is empty")?;
    let mut grid = Grid { size, filled: vec![false; size.iter().product::<i32>() as usize] };
    for &voxel in voxels {
        let index = grid.index(voxel);
        grid.filled[index] = true;
    }
    let unsigned = |voxel: Voxel| voxel.map(i32::unsigned_abs);
    let volume = Volume::from_voxels(unsigned(size), 1.0, voxels.iter().copied().map(unsigned))?;
    let queries = rows(&format!("voxel/{map}.3dmap.3dscen"), 2)?;
    let ends: Vec<_> =
        queries.iter().step_by(STRIDE).map(|row| [0, 3].map(|k| [row[k], row[k + 1], row[k + 2]])).collect();

    let (mut query, mut path) = (volume.query(), FlightPath::default());
    let mut fly = |ends: &[Voxel; 2]| {
        let [from, to] = ends.map(|voxel| voxel.map(|coordinate| coordinate as f32 + 0.5));
        query.path_into(from, to, 0.0, &mut path).ok()?;
        (path.status() == PathStatus::Complete).then(|| f64::from(path.length()))
    };
    let ours = || Clock::Cpu.time(|| Ok(ends.iter().filter_map(&mut fly).collect::<Vec<_>>()));
    let peer = |_| Clock::Cpu.time(|| Ok(ends.iter().filter_map(|&ends| grid.length(ends)).collect::<Vec<_>>()));
    let race = race(sides, ours, 1, peer)?;

    let mut report = Report::new(&race, ends.len(), "pathfinding", |_| "26-way grid".into());
    let (ours, peer) = (race.ours.output, race.peer.map(|best| best.output));
    let mean = |lengths: &Vec<f64>| lengths.iter().sum::<f64>() / lengths.len() as f64;
    report.count("complete", ours.len(), peer.as_ref().map(Vec::len), ends.len());
    report.compare("mean_length_m", mean(&ours), peer.as_ref().map(mean), 0.1);
    report.show("memory_mb", volume.memory() as f64 / 1e6, Some(grid.filled.len() as f64 / 8e6));
    Ok(report)
}

/// 2,000 rocks, from 10 to 80 m across, in a cube of 2 km.
fn asteroids() -> Result<(Level, VolumeSettings)> {
    let (mut level, mut rng, rock) = (Level::new(), Rng::with_seed(1), TriMesh::sphere(1.0)?);
    for _ in 0..2000 {
        let mut point = || Vec3::new(rng.f32(), rng.f32(), rng.f32());
        let (size, turn) =
            ((5.0 + 25.0 * point().x.powi(3)) * (point() * 0.4 + 1.0), Quat::from_scaled_axis(3.0 * point()));
        level.add(&rock, Affine3A::from_scale_rotation_translation(size, turn, 2000.0 * (point() - 0.5)))?;
    }
    let mut settings = VolumeSettings::new(Vec3::ZERO, Vec3::splat(2000.0));
    (settings.cell, settings.max_radius, settings.threads) = (2.0, 4.0, 1);
    Ok((level, settings))
}

pub fn bake_dungeon(scene: &Scene) -> Result<Report> {
    let (min, max) = scene.level()?.bounds().context("the level is empty")?;
    let mut settings = VolumeSettings::new(min.midpoint(max), max - min);
    settings.threads = 1;
    bake(scene.level()?, &settings)
}

pub fn bake_asteroids() -> Result<Report> {
    asteroids().and_then(|(level, settings)| bake(&level, &settings))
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
    let mut sail = || {
        (0..100).try_for_each(|k| {
            world.move_obstacle(
                ship,
                settings.center + Vec3::X * settings.cell * 0.5 * k as f32,
                Quat::from_rotation_y(0.5),
            )?;
            Ok(world.publish().map(drop)?)
        })
    };
    report.show("move_obstacle_ms", 10.0 * best(&mut sail)?, None);
    Ok(report)
}
