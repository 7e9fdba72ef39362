//! Times obstacles that carve a mesh, against DetourTileCache.

use anyhow::{Result, ensure};
use wayfare::{BakeSettings, Door, Filter, NavMesh, Obstacle, Path, Quat, Shape, Vec3, World};

use super::path::{self, TOWN_PAIRS};
use crate::detour::{self, Grid, TileCache};
use crate::points::{self, Place};
use crate::report::{Report, agree};
use crate::scenes::Scene;
use crate::shared_floor::SharedFloor;
use crate::timing::{Clock, Sides, time_sides_checked};

/// How many obstacles are added. Their mean evens out the differences between tiles.
const OBSTACLES: usize = 200;
/// The radius of an obstacle, in metres. It is an upright cylinder the size of a default agent.
const RADIUS: f32 = 0.5;
/// The height of an obstacle, in metres.
const HEIGHT: f32 = 2.0;
/// A real level has an obstacle for this many square metres, so that most of its floor stays open.
const AREA_PER_OBSTACLE: f64 = 20.0;
/// The least distance between obstacles on a real level, in metres, so that each makes a new hole.
const SPACING: f32 = 2.0;
/// About how long the path after a carve is, in metres.
const TRIP: f32 = 50.0;
/// How many barrels roll at once.
const BARRELS: usize = 12;
/// How many ticks the barrels roll for. They cover 18 m, and so cross a tile border.
const TICKS: usize = 150;
/// How far a barrel rolls in a tick, in metres: past the move threshold.
const ROLL: f32 = 0.12;
/// How often a case without a peer is run.
const ROUNDS: usize = 5;
/// The sides of Detour's tiles for carving, in cells. Small tiles rebuild fastest. Below 16 cells the streets have more
/// polygons than Detour can have nodes, and long paths fail.
const CARVE_TILES: [u8; 4] = [16, 24, 32, 48];
/// The sides of Detour's tiles for paths, in cells. Large tiles give the fewest polygons to search.
const PATH_TILES: [u8; 3] = [48, 64, 128];

/// The time to add one obstacle, as the mean over a set that is added one at a time.
/// Wayfare's tiles are this many metres wide.
pub fn add_one(scene: &Scene, tile_size: f32, sides: Sides) -> Result<Report> {
    let (feet, mut settings) = (obstacles(scene)?, BakeSettings::default());
    settings.tile_size = tile_size;
    let bare = NavMesh::bake(scene.level()?, &settings)?;
    time_carves(&bare, &mut tile_caches(scene, &CARVE_TILES)?, &feet, sides)
}

/// As [`add_one`] with default tiles, and with as many obstacles as suit the level's size.
pub fn real(scene: &Scene, sides: Sides) -> Result<Report> {
    let mut caches = tile_caches(scene, &CARVE_TILES)?;
    let floor = SharedFloor::new(scene.level()?, scene.ours()?, caches.iter().map(|cache| &cache.mesh))?;
    time_carves(scene.ours()?, &mut caches, &floor.scatter(AREA_PER_OBSTACLE, OBSTACLES, SPACING)?, sides)
}

fn time_carves(bare: &NavMesh, caches: &mut [TileCache], feet: &[Vec3], sides: Sides) -> Result<Report> {
    let classes = vec![0; caches.len()];
    let peer = |setting: usize| time_peer(&mut caches[setting], feet);
    let timings = time_sides_checked(sides, || time_ours(bare, feet), &classes, peer, |_, &holes| holes == feet.len())?;
    let mut report = Report::new(&timings, feet.len(), "detour", |setting| caches[setting].mesh.setting.clone());
    report.count("holes", timings.ours.output, timings.peer.map(|best| best.output), feet.len());
    Ok(report)
}

/// How many holes the obstacles made, and the seconds that it took.
fn time_ours(bare: &NavMesh, feet: &[Vec3]) -> Result<(usize, f64)> {
    let (mesh, seconds) = carve_ours(bare, feet)?;
    let (mut query, filter) = (mesh.query(), Filter::default());
    Ok((holes(feet, |foot| query.nearest(foot, &filter).expect("a finite point").map(|at| at.position)), seconds))
}

/// As [`time_ours`]. It leaves the cache as it found it.
fn time_peer(cache: &mut TileCache, feet: &[Vec3]) -> Result<(usize, f64)> {
    let (ids, seconds) = Clock::Cpu.time(|| carve_peer(cache, feet))?;
    let query = detour::Query::new(&cache.mesh)?;
    let holes = holes(feet, |foot| query.nearest(foot).map(|at| at.position));
    drop(query);
    ids.into_iter().try_for_each(|id| cache.remove(id))?;
    Ok((holes, seconds))
}

pub fn paths(scene: &Scene, sides: Sides) -> Result<Report> {
    let feet = obstacles(scene)?;
    let (mesh, _) = carve_ours(scene.ours()?, &feet)?;
    let carved = |mut cache: TileCache| carve_peer(&mut cache, &feet).map(|_| cache.mesh);
    let meshes = tile_caches(scene, &PATH_TILES)?.into_iter().map(carved).collect::<Result<Vec<_>>>()?;
    path::across_main_island(scene.level()?, (&mesh, Filter::default()), &meshes, TOWN_PAIRS, sides)
}

/// Paths among shut doors, for a filter that is not registered and has the key to half of them. The peer is spared
/// those, and has obstacles in place of the rest.
pub fn paths_with_key(scene: &Scene, sides: Sides) -> Result<Report> {
    let (feet, mut world, mut filter) = (obstacles(scene)?, World::new(scene.ours()?.clone()), Filter::default());
    for (&foot, key) in feet.iter().zip([0, 1].into_iter().cycle()) {
        let mut door = Door::new(Shape::cylinder(RADIUS, HEIGHT), barrel(foot).position);
        (door.open, door.key) = (false, Some(key));
        world.add_door(door)?;
    }
    world.publish()?;
    filter.set_key(1, true)?;
    let shut: Vec<Vec3> = feet.into_iter().step_by(2).collect();
    let carved = |mut cache: TileCache| carve_peer(&mut cache, &shut).map(|_| cache.mesh);
    let meshes = tile_caches(scene, &PATH_TILES)?.into_iter().map(carved).collect::<Result<Vec<_>>>()?;
    path::across_main_island(scene.level()?, (world.mesh(), filter), &meshes, TOWN_PAIRS, sides)
}

/// As [`add_one`], with a path after each obstacle that starts beside it. That path needs the whole coarse graph of the
/// obstacle's tile, so it pays for all that the carve has put off.
pub fn add_one_then_path(scene: &Scene, sides: Sides) -> Result<Report> {
    let (feet, bare) = (obstacles(scene)?, scene.ours()?);
    let mut caches = tile_caches(scene, &CARVE_TILES)?;
    // Each goal is the spot of an obstacle that is still to come, or of the first.
    let goal = |k: usize| {
        let off = |goal: &&Vec3| (goal.distance(feet[k]) - TRIP).abs().to_bits();
        *feet[k + 1..].iter().min_by_key(off).unwrap_or(&feet[0])
    };
    let trips: Vec<[Vec3; 2]> = (0..feet.len()).map(|k| [feet[k], goal(k)]).collect();
    let classes = vec![0; caches.len()];
    let peer = |setting: usize| carve_and_walk_peer(&mut caches[setting], &trips);
    let timings = time_sides_checked(
        sides,
        || carve_and_walk(bare, &trips),
        &classes,
        peer,
        |&ours, &peer| agree(ours, peer, 0.15),
    )?;
    let mut report = Report::new(&timings, feet.len(), "detour", |setting| caches[setting].mesh.setting.clone());
    report.compare("mean_length_m", timings.ours.output, timings.peer.map(|best| best.output), 0.15);
    Ok(report)
}

/// The mean length of the paths, and the seconds that it all took.
fn carve_and_walk(bare: &NavMesh, trips: &[[Vec3; 2]]) -> Result<(f64, f64)> {
    let (mut world, mut query, mut path) = (World::new(bare.clone()), bare.query(), Path::default());
    world.set_threads(1)?;
    Clock::Cpu.time(|| {
        let mut length = 0.0;
        for &[foot, goal] in trips {
            world.add_obstacle(barrel(foot))?;
            world.publish()?;
            query.set_mesh(world.mesh());
            query.path_into(foot, goal, &Filter::default(), &mut path)?;
            length += f64::from(path.length());
        }
        Ok(length / trips.len() as f64)
    })
}

/// As [`carve_and_walk`]. Making the query and warming it up are not timed.
fn carve_and_walk_peer(cache: &mut TileCache, trips: &[[Vec3; 2]]) -> Result<(f64, f64)> {
    let (mut ids, mut length, mut seconds) = (Vec::new(), 0.0, 0.0);
    for &[foot, goal] in trips {
        let (id, carving) = Clock::Cpu.time(|| cache.add(foot, RADIUS, HEIGHT))?;
        let mut query = detour::Query::new(&cache.mesh)?;
        let mut walk = || {
            let Some((from, to)) = query.nearest(foot).zip(query.nearest(goal)) else { return Ok(0.0) };
            Ok(query.path(&from, &to)?.1.windows(2).map(|leg| f64::from(leg[0].distance(leg[1]))).sum::<f64>())
        };
        walk()?;
        let (walked, searching) = Clock::Cpu.time(walk)?;
        (length, seconds) = (length + walked, seconds + carving + searching);
        ids.push(id);
    }
    ids.into_iter().try_for_each(|id| cache.remove(id))?;
    Ok((length / trips.len() as f64, seconds))
}

/// Where the obstacles stand: seeded points in the streets, other than those that paths start from.
fn obstacles(scene: &Scene) -> Result<Vec<Vec3>> {
    let count = 2 * TOWN_PAIRS + OBSTACLES;
    Ok(points::draw(scene.level()?, scene.ours()?, &[], Place::OnMain, count)?.split_off(2 * TOWN_PAIRS))
}

/// A cache for each grid that can hold the level. Recast limits the layers and regions of a tile.
fn tile_caches(scene: &Scene, sizes: &[u8]) -> Result<Vec<TileCache>> {
    let input = detour::Input::new(scene.level()?, &BakeSettings::default())?;
    let build = |grid| {
        let cache = TileCache::new(&input, grid, OBSTACLES);
        cache.inspect_err(|error| eprintln!("no tile cache with {grid}: {error:#}")).ok()
    };
    let caches: Vec<TileCache> = Grid::each(sizes).filter_map(build).collect();
    ensure!(!caches.is_empty(), "no tile cache can hold the level");
    Ok(caches)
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
