//! Times nearest points and rays, against Detour.

use std::f32::consts::TAU;

use anyhow::Result;
use fastrand::Rng;
use wayfare::{Filter, Quat, Vec3};

use crate::detour;
use crate::points::{self, Place};
use crate::report::Report;
use crate::scenes::Scene;
use crate::timing::{Clock, Sides, time_sides};

/// How many queries make one timed run. One alone is too short for the clock.
const QUERIES: usize = 20_000;
/// How far above the ground a point may be, in metres: an agent's centre.
const MAX_LIFT: f32 = 1.0;
/// The length of a ray, in metres. It is longer than a lot, so that most rays pass a building or end on one.
const RAY_LENGTH: f32 = 10.0;
/// The fraction by which the sides' figures may differ. Recast's walls lie up to two cells from ours, and its ground a
/// cell higher.
const TOLERANCE: f64 = 0.2;

/// How many queries found something, and the sum of their distances.
#[derive(Clone, Copy, Default)]
struct Tally {
    hits: usize,
    metres: f64,
}

impl Tally {
    /// Times `query` for every index. It says whether it hit, and gives a distance.
    fn time(mut query: impl FnMut(usize) -> Result<(bool, f32)>) -> Result<(Self, f64)> {
        let add = |sum: Self, index| {
            let (hit, metres) = query(index)?;
            Ok(Self { hits: sum.hits + usize::from(hit), metres: sum.metres + f64::from(metres) })
        };
        Clock::Cpu.time(|| (0..QUERIES).try_fold(Self::default(), add))
    }

    fn mean(self) -> f64 {
        self.metres / QUERIES as f64
    }
}

pub fn nearest(scene: &Scene, sides: Sides) -> Result<Report> {
    let (mesh, meshes) = (scene.ours()?, scene.peers()?);
    let mut rng = Rng::with_seed(3);
    let mut points = points::draw(scene.level()?, mesh, meshes, Place::NearMain, QUERIES)?;
    points.iter_mut().for_each(|point| point.y += MAX_LIFT * rng.f32());
    let answer = |k: usize, found: Option<Vec3>| Ok((found.is_some(), found.map_or(0.0, |at| at.distance(points[k]))));

    let (mut query, filter) = (mesh.query(), Filter::default());
    let queries = meshes.iter().map(detour::Query::new).collect::<Result<Vec<_>>>()?;
    let ours =
        || Tally::time(|k| answer(k, query.nearest(points[k], &filter).expect("a finite point").map(|at| at.position)));
    let peer = |setting: usize| Tally::time(|k| answer(k, queries[setting].nearest(points[k]).map(|at| at.position)));
    let timings = time_sides(sides, ours, meshes.len(), peer)?;

    let mut report = Report::new(&timings, QUERIES, "detour", |setting| meshes[setting].setting.clone());
    let (ours, peer) = (timings.ours.output, timings.peer.map(|best| best.output));
    report.count("found", ours.hits, peer.map(|peer| peer.hits), QUERIES);
    report.compare("mean_distance_m", ours.mean(), peer.map(Tally::mean), TOLERANCE);
    Ok(report)
}

pub fn raycast(scene: &Scene, sides: Sides) -> Result<Report> {
    let (mesh, meshes) = (scene.ours()?, scene.peers()?);
    let mut rng = Rng::with_seed(4);
    let starts = points::draw(scene.level()?, mesh, meshes, Place::OnMain, QUERIES)?;
    let ends: Vec<Vec3> =
        starts.iter().map(|&start| start + Quat::from_rotation_y(TAU * rng.f32()) * Vec3::X * RAY_LENGTH).collect();

    let (mut query, filter, our_starts) = (mesh.query(), Filter::default(), points::locate_ours(mesh, &starts)?);
    let queries = meshes.iter().map(detour::Query::new).collect::<Result<Vec<_>>>()?;
    let peer_starts = queries.iter().map(|query| points::locate_peer(query, &starts)).collect::<Result<Vec<_>>>()?;
    let ours = || {
        Tally::time(|k| {
            let ray = query.raycast(our_starts[k], ends[k], &filter)?;
            Ok((ray.blocked, ray.distance))
        })
    };
    let peer = |setting: usize| {
        let (query, starts) = (&queries[setting], &peer_starts[setting]);
        Tally::time(|k| {
            let clear = query.raycast(&starts[k], ends[k])?;
            Ok((clear.is_some(), clear.unwrap_or(1.0) * RAY_LENGTH))
        })
    };
    let timings = time_sides(sides, ours, meshes.len(), peer)?;

    let mut report = Report::new(&timings, QUERIES, "detour", |setting| meshes[setting].setting.clone());
    let (ours, peer) = (timings.ours.output, timings.peer.map(|best| best.output));
    report.compare("blocked", ours.hits as f64, peer.map(|peer| peer.hits as f64), TOLERANCE);
    report.compare("mean_distance_m", ours.mean(), peer.map(Tally::mean), TOLERANCE);
    Ok(report)
}
