//! Times ranges and costs to many points against Detour, and lines of sight alone.

use std::collections::HashSet;
use std::f32::consts::TAU;

use anyhow::{Result, ensure};
use fastrand::Rng;
use wayfare::{Filter, Quat, Reach, Sight, Vec3};
use wayfare_testkit::oracles::first_crossing;

use crate::detour;
use crate::points::{self, Place};
use crate::report::{Report, agree};
use crate::scenes::Scene;
use crate::timing::{Clock, Sides, time_sides, time_sides_checked};

/// How many ranges make one timed run, and how far each reaches, in metres.
const RANGES: usize = 200;
const RANGE: f32 = 40.0;
/// The fraction by which the areas may differ. Detour's is the larger, since it measures in a straight line and takes whole
/// polygons.
const AREA_TOLERANCE: f64 = 0.5;
/// Our range is sampled at points this many metres apart, and at least this share of them must be in Detour's polygons.
const SAMPLE_SPACING: f32 = 5.0;
const LEAST_SHARED: f64 = 0.95;

/// How many starts make one timed run of costs, how many goals each has, and how far those are at most, in metres.
const STARTS: usize = 5;
const GOALS: usize = 200;
const GOAL_RADIUS: f32 = 100.0;
/// The goals are chosen among this many points, which leaves enough near a corner of the town.
const GOAL_POOL: usize = 12_000;
/// The fraction by which costs may differ. Detour's paths are not the shortest, and Recast closes some narrow gaps.
const COST_TOLERANCE: f64 = 0.15;

/// How many lines of sight make one timed run, and how many of them are checked against every triangle.
const LINES: usize = 100_000;
const CHECKED_LINES: usize = 200;
/// The length of a line seen from above, in metres.
const LINE_LENGTH: f32 = 40.0;
/// A line starts at the height of a person's eyes, and ends between that and the height of a flier, in metres.
const EYE: f32 = 1.6;
const HIGHEST_TARGET: f32 = 20.0;

pub fn reach(scene: &Scene, sides: Sides) -> Result<Report> {
    let (mesh, meshes) = (scene.ours()?, scene.peers()?);
    let starts = points::draw(scene.level()?, mesh, meshes, Place::OnMain, RANGES)?;
    let (mut reach, filter, our_starts) =
        (Reach::new(mesh.query()), Filter::default(), points::locate_ours(mesh, &starts)?);
    let mut queries = meshes.iter().map(detour::Query::new).collect::<Result<Vec<_>>>()?;
    let peer_starts = queries.iter().map(|query| points::locate_peer(query, &starts)).collect::<Result<Vec<_>>>()?;

    let ours =
        || Clock::Cpu.time(|| Ok(our_starts.iter().try_for_each(|&start| reach.build(start, RANGE, &filter))?));
    let peer = |setting: usize| {
        let (query, mut starts) = (&mut queries[setting], peer_starts[setting].iter());
        Clock::Cpu.time(|| starts.try_for_each(|start| query.polygons_around(start, RANGE).map(drop)))
    };
    let timings = time_sides(sides, ours, meshes.len(), peer)?;
    let mut report = Report::new(&timings, RANGES, "detour", |setting| meshes[setting].setting.clone());

    let (area, seconds) = best_of_three(|| {
        let mut area_from = |start| reach.build(start, RANGE, &filter).map(|()| reach.area());
        Ok(our_starts.iter().map(|&start| area_from(start)).sum::<Result<f64, _>>()?)
    })?;
    report.show("with_outlines_us", 1e6 * seconds / RANGES as f64, None);
    let Some(setting) = timings.peer.map(|best| best.setting) else { return Ok(report) };

    let (query, areas) = (&mut queries[setting], points::peer_areas(&meshes[setting]));
    let (mut peer_area, mut samples, mut shared) = (0.0, 0, 0);
    for (&ours, theirs) in our_starts.iter().zip(&peer_starts[setting]) {
        let polygons: HashSet<_> = query.polygons_around(theirs, RANGE)?.iter().copied().collect();
        peer_area += polygons.iter().map(|polygon| areas[polygon]).sum::<f64>();
        reach.build(ours, RANGE, &filter)?;
        for point in reach.candidates(SAMPLE_SPACING, 0)? {
            samples += 1;
            shared +=
                u32::from(query.nearest(point.location.position).is_some_and(|at| polygons.contains(&at.polygon)));
        }
    }
    report.compare("mean_area_m2", area / RANGES as f64, Some(peer_area / RANGES as f64), AREA_TOLERANCE);
    let share = f64::from(shared) / f64::from(samples);
    report.show("share_in_both", share, None);
    report.require(share >= LEAST_SHARED, "Detour's polygons should hold our range");
    Ok(report)
}

/// How many goals were reached, and the sum of their costs.
#[derive(Clone, Copy, Default)]
struct Reached {
    count: usize,
    cost: f64,
}

impl Reached {
    fn add(&mut self, cost: f32) {
        (self.count, self.cost) = (self.count + 1, self.cost + f64::from(cost));
    }

    fn mean(self) -> f64 {
        self.cost / self.count as f64
    }
}

pub fn costs(scene: &Scene, sides: Sides) -> Result<Report> {
    let (mesh, meshes) = (scene.ours()?, scene.peers()?);
    let drawn = points::draw(scene.level()?, mesh, meshes, Place::OnMain, STARTS + GOAL_POOL)?;
    let (starts, pool) = drawn.split_at(STARTS);
    let near = |&start| pool.iter().copied().filter(move |goal| goal.distance(start) <= GOAL_RADIUS).take(GOALS);
    let goals: Vec<Vec3> = starts.iter().flat_map(near).collect();
    ensure!(goals.len() == STARTS * GOALS, "a start has too few points near it");

    let (mut query, filter, mut costs) = (mesh.query(), Filter::default(), Vec::new());
    let mut queries = meshes.iter().map(detour::Query::new).collect::<Result<Vec<_>>>()?;
    let locate = |query| Ok((points::locate_peer(query, starts)?, points::locate_peer(query, &goals)?));
    let located = queries.iter().map(locate).collect::<Result<Vec<_>>>()?;
    let ours = || {
        Clock::Cpu.time(|| {
            let mut reached = Reached::default();
            for (&start, goals) in starts.iter().zip(goals.chunks(GOALS)) {
                query.costs_into(start, goals, &filter, &mut costs)?;
                costs.iter().flatten().for_each(|&cost| reached.add(cost));
            }
            Ok(reached)
        })
    };
    let peer = |setting: usize| Clock::Cpu.time(|| path_to_each(&mut queries[setting], &located[setting]));
    let does_work =
        |ours: &Reached, peer: &Reached| ours.count == peer.count && agree(ours.cost, peer.cost, COST_TOLERANCE);
    let timings = time_sides_checked(sides, ours, &vec![0; meshes.len()], peer, does_work)?;

    let mut report = Report::new(&timings, STARTS, "detour", |setting| meshes[setting].setting.clone());
    let (ours, peer) = (timings.ours.output, timings.peer.map(|best| best.output));
    report.count("reached", ours.count, peer.map(|peer| peer.count), goals.len());
    report.compare("mean_cost_m", ours.mean(), peer.map(Reached::mean), COST_TOLERANCE);
    Ok(report)
}

fn path_to_each(
    query: &mut detour::Query,
    (starts, goals): &(Vec<detour::Location>, Vec<detour::Location>),
) -> Result<Reached> {
    let mut reached = Reached::default();
    for (index, goal) in goals.iter().enumerate() {
        if let (true, corners) = query.path(&starts[index / GOALS], goal)? {
            reached.add(corners.windows(2).map(|leg| leg[0].distance(leg[1])).sum());
        }
    }
    Ok(reached)
}

pub fn sight(scene: &Scene) -> Result<Report> {
    let (level, mut rng) = (scene.level()?, Rng::with_seed(5));
    let line_from = |ground: Vec3| {
        let way = Quat::from_rotation_y(TAU * rng.f32()) * Vec3::X * LINE_LENGTH;
        (ground + Vec3::Y * EYE, ground + way + Vec3::Y * (EYE + (HIGHEST_TARGET - EYE) * rng.f32()))
    };
    let lines =
        Vec::from_iter(points::draw(level, scene.ours()?, &[], Place::OnMain, LINES)?.into_iter().map(line_from));
    let (sight, index_seconds) = best_of_three(|| Ok(Sight::new(level)))?;
    let (clear, seconds) = best_of_three(|| Ok(sight.are_clear(&lines, 1)?))?;
    let (hits, hit_seconds) = best_of_three(|| Ok(sight.first_hits(&lines, 1)?))?;

    let mut report = Report::alone(seconds / LINES as f64);
    report.show("first_hit_us", 1e6 * hit_seconds / LINES as f64, None);
    report.show("index_ms", 1e3 * index_seconds, None);
    report.show("share_clear", clear.iter().filter(|&&is_clear| is_clear).count() as f64 / LINES as f64, None);
    let is_right = |&index: &usize| {
        let wanted = first_crossing(level.triangles().map(|triangle| triangle.0), lines[index].0, lines[index].1);
        let is_same_hit = hits[index].zip(wanted).is_some_and(|(hit, at)| agree(hit.distance.into(), at, 1e-4));
        if clear[index] { wanted.is_none() && hits[index].is_none() } else { is_same_hit }
    };
    report.count("as_brute_force", (0..CHECKED_LINES).filter(is_right).count(), None, CHECKED_LINES);
    Ok(report)
}

/// Returns the output of some work, and the least seconds that it took in three runs.
fn best_of_three<T>(mut work: impl FnMut() -> Result<T>) -> Result<(T, f64)> {
    let least = Clock::Cpu.time(&mut work)?.1.min(Clock::Cpu.time(&mut work)?.1);
    Clock::Cpu.time(work).map(|(output, seconds)| (output, seconds.min(least)))
}
