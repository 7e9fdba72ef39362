//! Times paths with their corners, against Detour.

use anyhow::{Context, Result};
use wayfare::{Filter, Level, NavMesh, Vec3};
use wayfare_testkit::scenes::benchmark::town;

use crate::detour;
use crate::points::{self, Place};
use crate::report::Report;
use crate::routes::{self, Detour, Ours, Route, time_routers};
use crate::scenes::Scene;
use crate::shared_floor::SharedFloor;
use crate::timing::Sides;

/// How many paths are timed in the town, where they are long and slow for Detour.
pub const TOWN_PAIRS: usize = 200;
/// The most paths that are timed on a real level, where they are short.
const REAL_PAIRS: usize = 1000;
/// How many paths to unreachable goals are timed. They are few, since Detour searches the whole town for each.
const UNREACHABLE_PAIRS: usize = 40;
/// The fraction by which lengths may differ. Neither side's paths are the shortest, and Recast closes some narrow gaps.
const LENGTH_TOLERANCE: f64 = 0.15;
/// The cost of a metre of mud, which makes most ways round it worth taking.
const MUD_COST: f32 = 3.0;
/// How often to look for mud along a path, in metres.
const MUD_STEP: f32 = 0.25;

pub fn reachable(scene: &Scene, count: usize, sides: Sides) -> Result<Report> {
    across_main_island(scene.level()?, (scene.ours()?, Filter::default()), scene.peers()?, count, sides)
}

pub fn real(scene: &Scene, sides: Sides) -> Result<Report> {
    let (mesh, meshes) = (scene.ours()?, scene.peers()?);
    let floor = SharedFloor::new(scene.level()?, mesh, meshes)?;
    let pairs: Vec<[Vec3; 2]> = floor.points.as_chunks().0.iter().copied().take(REAL_PAIRS).collect();
    let (mut ours, mut peers) = (Ours::new(mesh, &pairs)?, Detour::each(meshes, &pairs)?);
    let (mut report, _) = time_pairs(&mut ours, &mut peers, pairs.len(), pairs.len(), sides)?;
    ours.is_fresh = true;
    let fresh = routes::time_alone(&mut ours, pairs.len())?;
    report.show_ratio("speedup_fresh", report.peer.as_ref().map(|peer| peer.seconds / fresh));
    report.show("floor_m2", floor.area, None);
    Ok(report)
}

pub fn alone(scene: &Scene, sides: Sides) -> Result<Report> {
    across_main_island(scene.level()?, (scene.ours()?, Filter::default()), &[], TOWN_PAIRS, sides)
}

pub fn across_main_island(
    level: &Level,
    (mesh, filter): (&NavMesh, Filter),
    meshes: &[detour::Mesh],
    count: usize,
    sides: Sides,
) -> Result<Report> {
    let points = points::draw(level, mesh, meshes, Place::OnMain, 2 * count)?;
    let (pairs, _) = points.as_chunks();
    let (mut ours, mut peers) = (Ours::new(mesh, pairs)?, Detour::each(meshes, pairs)?);
    ours.filter = filter;
    Ok(time_pairs(&mut ours, &mut peers, count, count, sides)?.0)
}

pub fn filtered(scene: &Scene, sides: Sides) -> Result<Report> {
    let (mesh, meshes) = (scene.ours()?, scene.peers()?);
    let points = points::draw(scene.level()?, mesh, meshes, Place::OnMain, 2 * TOWN_PAIRS)?;
    let (pairs, _) = points.as_chunks();
    let (mut ours, mut peers) = (Ours::new(mesh, pairs)?, Detour::each(meshes, pairs)?);
    let unfiltered = routes::keep(&mut ours, TOWN_PAIRS)?.iter().map(length_in_mud).sum::<f64>() / TOWN_PAIRS as f64;

    let mud = mesh.areas().find(town::MUD).context("the town has no mud")?;
    ours.filter.set_cost(mud, MUD_COST)?;
    peers.iter_mut().for_each(|peer| peer.query.set_cost(mud, MUD_COST));
    let (mut report, routes) = time_pairs(&mut ours, &mut peers, TOWN_PAIRS, TOWN_PAIRS, sides)?;

    let (ours, peer) = routes.mean(|_, route| route.length() + f64::from(MUD_COST - 1.0) * length_in_mud(route));
    report.compare("mean_cost", ours, peer, LENGTH_TOLERANCE);
    let (ours, peer) = routes.mean(|_, route| length_in_mud(route));
    report.show("mean_mud_m", ours, peer);
    report.show("mean_mud_unfiltered_m", unfiltered, None);
    report.require(ours.max(peer.unwrap_or(0.0)) < unfiltered / 2.0, "the filter should halve the way through mud");
    Ok(report)
}

pub fn unreachable(scene: &Scene, sides: Sides) -> Result<Report> {
    let (level, mesh, meshes) = (scene.level()?, scene.ours()?, scene.peers()?);
    let starts = points::draw(level, mesh, meshes, Place::OnMain, UNREACHABLE_PAIRS)?;
    let goals = points::draw(level, mesh, meshes, Place::OnOther, UNREACHABLE_PAIRS)?;
    let pairs: Vec<[Vec3; 2]> = starts.iter().zip(&goals).map(|(&start, &goal)| [start, goal]).collect();
    let (mut ours, mut peers) = (Ours::new(mesh, &pairs)?, Detour::each(meshes, &pairs)?);
    let (mut report, routes) = time_pairs(&mut ours, &mut peers, UNREACHABLE_PAIRS, 0, sides)?;

    let gap = |k: usize, route: &Route| route.corners.last().map_or(f32::NAN, |end| end.distance(goals[k])).into();
    let (ours, peer) = routes.mean(gap);
    report.compare("mean_gap_to_goal_m", ours, peer, LENGTH_TOLERANCE);
    Ok(report)
}

/// Times `count` pairs, of which `complete` have a way between them.
fn time_pairs(
    ours: &mut Ours,
    peers: &mut [Detour],
    count: usize,
    complete: usize,
    sides: Sides,
) -> Result<(Report, routes::Routes)> {
    let (mut report, routes) = time_routers(sides, count, ours, ("detour", peers), LENGTH_TOLERANCE)?;
    let (ours, peer) = routes.count(|_, route| route.complete);
    report.count("complete", ours, peer, complete);
    let (ours, peer) = routes.mean(|_, route| route.length());
    report.compare("mean_length_m", ours, peer, LENGTH_TOLERANCE);
    Ok((report, routes))
}

/// Measures the metres in mud against the town's own layout, not against either mesh.
fn length_in_mud(route: &Route) -> f64 {
    let in_mud = |leg: &[Vec3]| {
        let length = leg[0].distance(leg[1]);
        let steps = (length / MUD_STEP).ceil().max(1.0);
        let muddy = (0..steps as u32).filter(|&k| town::is_mud(leg[0].lerp(leg[1], (k as f32 + 0.5) / steps)));
        f64::from(muddy.count() as f32 * length / steps)
    };
    route.corners.windows(2).map(in_mud).sum()
}
