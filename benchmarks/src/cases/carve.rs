//! Obstacles that carve the town, against DetourTileCache.

use anyhow::Result;
use wayfare::{BakeSettings, Filter, NavMesh, Obstacle, Quat, Shape, Vec3, World};

use super::path::{self, TOWN_PAIRS};
use crate::detour::{self, Grid, TileCache};
use crate::points::{self, Place};
use crate::report::Report;
use crate::scenes::Scene;
use crate::timing::{Clock, Sides, race};

const OBSTACLES: usize = 200;
/// An obstacle is an upright cylinder of this size, in metres.
const RADIUS: f32 = 0.5;
const HEIGHT: f32 = 2.0;
const BARRELS: usize = 12;
const TICKS: usize = 150;
/// How far a barrel rolls in a tick, in metres: past the move threshold.
const ROLL: f32 = 0.12;
/// How often a case without a peer is run.
const ROUNDS: usize = 5;
/// Small tiles rebuild fastest, and large ones give the fewest polygons to search.
/// Below 16 cells the streets have more polygons than Detour can have nodes, and long paths fail.
const CARVE_TILES: [u8; 4] = [16, 24, 32, 48];
const PATH_TILES: [u8; 3] = [48, 64, 128];

/// The time to add one obstacle, as the mean over a set that is added one at a time.
/// Wayfare's tiles are this many metres wide.
pub fn add_one(scene: &Scene, tile_size: f32, sides: Sides) -> Result<Report> {
    let (feet, mut settings) = (obstacles(scene)?, BakeSettings::default());
    settings.tile_size = tile_size;
    let bare = NavMesh::bake(scene.level()?, &settings)?;
    let mut caches = tile_caches(scene, &CARVE_TILES)?;
    let settings = caches.len();
    let ours = || {
        let (mesh, seconds) = carve_ours(&bare, &feet)?;
        let (mut query, filter) = (mesh.query(), Filter::default());
        Ok((holes(&feet, |foot| query.nearest(foot, &filter).expect("a finite point").map(|at| at.position)), seconds))
    };
    let peer = |setting: usize| {
        let cache = &mut caches[setting];
        let (ids, seconds) = Clock::Cpu.time(|| carve_peer(cache, &feet))?;
        let query = detour::Query::new(&cache.mesh)?;
        let holes = holes(&feet, |foot| query.nearest(foot).map(|at| at.position));
        drop(query);
        ids.into_iter().try_for_each(|id| cache.remove(id))?;
        Ok((holes, seconds))
    };
    let race = race(sides, ours, settings, peer)?;
    let mut report = Report::new(&race, OBSTACLES, "detour", |setting| caches[setting].mesh.setting.clone());
    report.count("holes", race.ours.output, race.peer.map(|best| best.output), OBSTACLES);
    Ok(report)
}

pub fn paths(scene: &Scene, sides: Sides) -> Result<Report> {
    let feet = obstacles(scene)?;
    let (mesh, _) = carve_ours(scene.ours()?, &feet)?;
    let carved = |mut cache: TileCache| carve_peer(&mut cache, &feet).map(|_| cache.mesh);
    let meshes = tile_caches(scene, &PATH_TILES)?.into_iter().map(carved).collect::<Result<Vec<_>>>()?;
    path::across_main_island(scene.level()?, &mesh, &meshes, TOWN_PAIRS, sides)
}

/// Where the obstacles stand: seeded points in the streets, other than those that paths start from.
fn obstacles(scene: &Scene) -> Result<Vec<Vec3>> {
    let count = 2 * TOWN_PAIRS + OBSTACLES;
    Ok(points::draw(scene.level()?, scene.ours()?, &[], Place::OnMain, count)?.split_off(2 * TOWN_PAIRS))
}

fn tile_caches(scene: &Scene, sizes: &[u8]) -> Result<Vec<TileCache>> {
    let input = detour::Input::new(scene.level()?, &BakeSettings::default())?;
    Grid::each(sizes).map(|grid| TileCache::new(&input, grid, OBSTACLES)).collect()
}

/// The mesh with every obstacle in it, and the seconds that adding and publishing them one at a time took.
fn carve_ours(mesh: &NavMesh, feet: &[Vec3]) -> Result<(NavMesh, f64)> {
    let mut world = World::new(mesh.clone());
    world.set_threads(1)?;
    let ((), seconds) = Clock::Cpu.time(|| {
        for &foot in feet {
            world.add_obstacle(barrel(foot))?;
            world.publish()?;
        }
        Ok(())
    })?;
    Ok((world.mesh().clone(), seconds))
}

fn barrel(foot: Vec3) -> Obstacle {
    Obstacle::new(Shape::cylinder(RADIUS, HEIGHT), foot + Vec3::Y * HEIGHT / 2.0)
}

/// As [`add_one`], without a peer.
pub fn add_one_alone(scene: &Scene) -> Result<Report> {
    let feet = obstacles(scene)?;
    let mut best = f64::INFINITY;
    for _ in 0..ROUNDS {
        best = best.min(carve_ours(scene.ours()?, &feet)?.1);
    }
    Ok(Report::alone(best / OBSTACLES as f64))
}

/// The worst tick while barrels roll and their holes follow them, so that each is an edit in every tick.
pub fn barrels(scene: &Scene) -> Result<Report> {
    let feet = &obstacles(scene)?[..BARRELS];
    // Each tick's best of several runs, so that the worst is the work's and not the machine's.
    let mut ticks = [f64::INFINITY; TICKS];
    for _ in 0..ROUNDS {
        let mut world = World::new(scene.ours()?.clone());
        world.set_threads(1)?;
        let mut ids = Vec::new();
        for &foot in feet {
            let mut barrel = barrel(foot);
            barrel.carve_only_when_stationary = false;
            ids.push(world.add_obstacle(barrel)?);
        }
        world.publish()?;
        for (tick, best) in ticks.iter_mut().enumerate() {
            let rolled = Vec3::new(0.8, 0.0, 0.6) * ROLL * (tick + 1) as f32;
            let (_, seconds) = Clock::Cpu.time(|| {
                for (&id, &foot) in ids.iter().zip(feet) {
                    world.move_obstacle(id, barrel(foot).position + rolled, Quat::IDENTITY)?;
                }
                Ok(world.publish()?)
            })?;
            *best = best.min(seconds);
        }
    }
    let mut report = Report::alone(ticks.into_iter().fold(0.0, f64::max));
    report.show("mean_tick_ms", 1e3 * ticks.iter().sum::<f64>() / TICKS as f64, None);
    Ok(report)
}

fn carve_peer(cache: &mut TileCache, feet: &[Vec3]) -> Result<Vec<u32>> {
    feet.iter().map(|&foot| cache.add(foot, RADIUS, HEIGHT)).collect()
}

/// How many obstacles have no mesh under them.
fn holes(feet: &[Vec3], mut nearest: impl FnMut(Vec3) -> Option<Vec3>) -> usize {
    feet.iter().filter(|&&foot| nearest(foot).is_none_or(|at| at.distance(foot) > RADIUS)).count()
}
