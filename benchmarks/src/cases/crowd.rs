//! Times whole ticks of a crowd, against DetourCrowd.

use anyhow::Result;
use wayfare::{BakeSettings, Filter, NavMesh, Path, PathStatus, Vec3};
use wayfare_testkit::scenes::benchmark::open_ground;

use crate::crowds::{self, DT, overlap, positions};
use crate::detour::{self, Layout, NEIGHBOUR_RANGES};
use crate::report::{Report, agree};
use crate::scenes::Scene;
use crate::shared_floor::SharedFloor;
use crate::timing::{Clock, Sides, time_sides, time_sides_checked};

/// The ticks before the clock starts, in which agents get up to speed and meet.
const WARM_UP: usize = 30;
/// The ticks that are timed, which make two seconds.
const TICKS: usize = 60;
/// The fraction by which the distances gained may differ. The sides give way differently, so one may gain much more
/// than the other in the same time.
const GAIN_TOLERANCE: f64 = 0.5;
/// An agent this near its goal has arrived, in metres.
const ARRIVED: f32 = 1.0;
/// A real level has an agent for this many square metres, which is half as dense as on open ground.
const AREA_PER_AGENT: f64 = 8.0;
/// The most agents on a real level, which keeps the runs on large levels short.
const MOST_AGENTS: usize = 1000;
/// The least distance between starts, in metres, so that agents 1 m wide start clear of each other.
const SPACING: f32 = 1.1;

/// Agents' starts and goals, and our mesh under them. One whose goal is its start is idle.
struct CrowdScene {
    mesh: NavMesh,
    trips: Vec<[Vec3; 2]>,
}

/// What a crowd did in the timed ticks.
#[derive(Clone, Copy)]
struct Work {
    /// The mean of the metres by which agents' ways to their goals got shorter.
    gained: f64,
    /// How many agents are at their goals at the end.
    arrived: usize,
    /// The deepest overlap at the end, in metres.
    overlap: f64,
}

impl CrowdScene {
    fn on_level_ground(count: usize) -> Result<Self> {
        Ok(Self { mesh: crowds::bake(&open_ground::level(count)?)?, trips: open_ground::trips(count, 2) })
    }

    /// Ways are measured on our mesh for both sides, since a straight line says little among walls.
    fn work(&self, before: &[Vec3], after: &[Vec3]) -> Work {
        let (mut query, filter, mut path) = (self.mesh.query(), Filter::default(), Path::default());
        let mut way = |from: Vec3, goal: Vec3| {
            query.path_into(from, goal, &filter, &mut path).ok()?;
            matches!(path.status(), PathStatus::Complete).then(|| f64::from(path.length()))
        };
        let goals = self.trips.iter().map(|trip| trip[1]);
        let gain = |(goal, (&from, &to))| Some(way(from, goal)? - way(to, goal)?);
        let all = self.trips.iter().zip(goals.clone().zip(before.iter().zip(after)));
        let moving = all.filter(|([start, goal], _)| start != goal).map(|(_, way)| way);
        let gained = moving.clone().filter_map(gain).sum::<f64>() / moving.count() as f64;
        let arrived = goals.zip(after).filter(|&(goal, at)| at.distance(goal) < ARRIVED).count();
        Work { gained, arrived, overlap: overlap(after) }
    }

    /// Returns a function that runs the same timed ticks whenever it is called.
    fn our_timer(&self, threads: usize, clock: Clock) -> Result<impl FnMut() -> Result<(Work, f64)>> {
        let mut crowd = crowds::crowd(&self.mesh, &self.trips, threads)?;
        crowds::find_all_paths(&mut crowd)?;
        (0..WARM_UP).try_for_each(|_| crowd.step(DT))?;
        let (start, before) = (crowd.snapshot(), positions(&crowd));
        Ok(move || {
            crowd.restore(&start);
            let ((), seconds) = clock.time(|| Ok((0..TICKS).try_for_each(|_| crowd.step(DT))?))?;
            Ok((self.work(&before, &positions(&crowd)), seconds))
        })
    }

    fn time_peer(&self, (mesh, range): (&detour::Mesh, f32)) -> Result<(Work, f64)> {
        let mut crowd = detour::Crowd::new(mesh, range, &self.trips)?;
        (0..WARM_UP).for_each(|_| crowd.step(DT));
        let before = crowd.positions();
        let ((), seconds) = Clock::Cpu.time(|| {
            (0..TICKS).for_each(|_| crowd.step(DT));
            Ok(())
        })?;
        Ok((self.work(&before, &crowd.positions()), seconds))
    }

    /// Times our crowd against each neighbour range on each mesh. Overlap is shown, but rules no setting out.
    fn time_against_detour(&self, meshes: &[detour::Mesh], sides: Sides) -> Result<Report> {
        let settings: Vec<_> = meshes.iter().flat_map(|mesh| NEIGHBOUR_RANGES.map(|range| (mesh, range))).collect();
        let peer = |setting: usize| self.time_peer(settings[setting]);
        // Among idle agents the peer's movers gain far less than ours, which is not held against it.
        let has_idle = self.trips.iter().any(|[start, goal]| start == goal);
        let does_work = |ours: &Work, peer: &Work| {
            agree(ours.gained, peer.gained, GAIN_TOLERANCE) || (has_idle && ours.gained > peer.gained)
        };
        let timings =
            time_sides_checked(sides, self.our_timer(1, Clock::Cpu)?, &vec![0; settings.len()], peer, does_work)?;
        let name = |setting: usize| format!("range {} m, {}", settings[setting].1, settings[setting].0.setting);
        let mut report = Report::new(&timings, TICKS, "detour-crowd", name);
        let (ours, peer) = (timings.ours.output, timings.peer.map(|best| best.output));
        report.show("agents", self.trips.len() as f64, None);
        report.show("gained_m", ours.gained, peer.map(|peer| peer.gained));
        report.require(peer.is_none_or(|peer| does_work(&ours, &peer)), "the sides gain very different distances");
        report.show("arrived", ours.arrived as f64, peer.map(|peer| peer.arrived as f64));
        report.show("overlap_m", ours.overlap, peer.map(|peer| peer.overlap));
        Ok(report)
    }
}

pub fn against_detour(count: usize, sides: Sides) -> Result<Report> {
    time_on_level_ground(&CrowdScene::on_level_ground(count)?, sides)
}

/// Nine agents in ten have nowhere to go.
pub fn resting(count: usize, sides: Sides) -> Result<Report> {
    let mut scene = CrowdScene::on_level_ground(count)?;
    let mut rng = fastrand::Rng::with_seed(2);
    scene.trips.iter_mut().filter(|_| rng.u8(..10) > 0).for_each(|trip| trip[1] = trip[0]);
    time_on_level_ground(&scene, sides)
}

fn time_on_level_ground(scene: &CrowdScene, sides: Sides) -> Result<Report> {
    let input = detour::Input::new(&open_ground::level(scene.trips.len())?, &BakeSettings::default())?;
    // On level ground the kind of regions makes no difference.
    let meshes =
        Layout::all().into_iter().filter(|layout| !layout.watershed).map(|layout| detour::bake(&input, layout));
    scene.time_against_detour(&meshes.collect::<Result<Vec<_>>>()?, sides)
}

pub fn real(scene: &Scene, sides: Sides) -> Result<Report> {
    let (mesh, meshes) = (scene.ours()?, scene.peers()?);
    let floor = SharedFloor::new(scene.level()?, mesh, meshes)?;
    // Starts are taken from the front of the points, so goals are taken from the back.
    let (starts, goals) = (floor.scatter(AREA_PER_AGENT, MOST_AGENTS, SPACING)?, floor.points.iter().rev());
    let trips = starts.into_iter().zip(goals).map(|(start, &goal)| [start, goal]).collect();
    CrowdScene { mesh: mesh.clone(), trips }.time_against_detour(meshes, sides)
}

pub fn on_all_cores(count: usize, sides: Sides) -> Result<Report> {
    let scene = CrowdScene::on_level_ground(count)?;
    let mut one = scene.our_timer(1, Clock::Wall)?;
    let timings = time_sides(sides, scene.our_timer(0, Clock::Wall)?, 1, |_| one())?;
    let mut report = Report::new(&timings, TICKS, "wayfare", |_| "one thread".to_owned());
    report.compare("gained_m", timings.ours.output.gained, timings.peer.map(|best| best.output.gained), 0.0);
    report.show("cores", std::thread::available_parallelism()?.get() as f64, None);
    Ok(report)
}

pub fn alone(count: usize) -> Result<Report> {
    let scene = CrowdScene::on_level_ground(count)?;
    let (work, seconds) = scene.our_timer(1, Clock::Cpu)?()?;
    let mut report = Report::alone(seconds / TICKS as f64);
    report.show("all_cores_ms", 1e3 * scene.our_timer(0, Clock::Wall)?()?.1 / TICKS as f64, None);
    report.show("gained_m", work.gained, None);
    report.show("memory_mb", super::memory::count("crowd", count as u32)?[0], None);
    Ok(report)
}
