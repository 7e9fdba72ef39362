//! Finds near misses: openings, steps and ceilings that an agent only just fails to pass.
//!
//! The agent's mesh is compared with those of a slimmer agent, one that climbs higher, and a shorter one.

use glam::Vec3;

use super::finding::{Finding, FindingKind};
use super::pinches::{MAX_WAY_RADII, Pinch, pinches};
use super::unbaked::bake_as_far_as;
use crate::error::Error;
use crate::level::Level;
use crate::links::LevelCollider;
use crate::math::geometry::{cyclic_pairs, from_xz, to_xz};
use crate::mesh::bake_settings::BakeSettings;
use crate::mesh::filter::Filter;
use crate::mesh::{MeshPoint, NavMesh};
use crate::query::{Location, Query};
use crate::world::{AgentType, World};

/// Heights along a way are measured this many metres apart, which is finer than any step.
const PROBE_SPACING: f32 = 0.02;

/// A way between two points of the agent's mesh that only a slightly easier agent can take.
#[derive(Clone)]
pub struct NearMiss {
    pub finding: Finding,
    /// A point of the agent's mesh at each end of the way.
    pub sides: [Location; 2],
    /// The share by which the width or height misses what the agent needs.
    pub shortfall: f32,
}

/// Finds all near misses, of which one place may give many. Steps and ceilings are found only with the level.
pub fn misses(
    world: &World,
    agent_type: AgentType,
    level: Option<&Level>,
    tolerance: f32,
) -> Result<Vec<NearMiss>, Error> {
    let mesh = world.mesh_for(agent_type)?;
    let Some(agent) = mesh.settings() else { return Ok(Vec::new()) };
    let mut found = Vec::new();
    if let Some(slimmer) = slimmer_mesh(world, agent_type, agent.radius * (1.0 - tolerance)) {
        found.extend(gaps(mesh, &slimmer, agent));
    }
    // A bake of the level would lack the triangles that the game supplies.
    let supplied = world.around_settings().is_some_and(|around| around.supplied);
    let Some(level) = level.filter(|_| !supplied) else { return Ok(found) };
    let solids = LevelCollider::new(level, agent);
    let climb = (agent.climb * (1.0 + 2.0 * tolerance)).min(0.9 * agent.height);
    let height = (agent.height * (1.0 - tolerance)).max(agent.climb / 0.89).max(0.1);
    for (easier, is_step) in
        [(BakeSettings { climb, ..agent.clone() }, true), (BakeSettings { height, ..agent.clone() }, false)]
    {
        let easier = match bake_as_far_as(mesh, level, &easier) {
            Err(Error::NothingWalkable(_)) => continue,
            baked => baked?,
        };
        let measure = |line: &[Vec3]| if is_step { step(line, &solids, mesh) } else { ceiling(line, &solids, mesh) };
        for (sides, line) in crossings(mesh, &easier, agent.radius) {
            found.extend(measure(&line).map(|(finding, shortfall)| NearMiss { finding, sides, shortfall }));
        }
    }
    Ok(found)
}

fn slimmer_mesh(world: &World, agent_type: AgentType, radius: f32) -> Option<NavMesh> {
    let mut world = world.clone();
    let slimmer = world.add_agent_radius(agent_type, radius).ok()?;
    world.publish().and_then(|_| world.mesh_for(slimmer).cloned()).ok()
}

/// Finds the pinches of the slimmer mesh that lead to the agent's own mesh on both sides.
fn gaps(mesh: &NavMesh, slimmer: &NavMesh, agent: &BakeSettings) -> Vec<NearMiss> {
    let (mut own, mut theirs, filter, needed) = (mesh.query(), slimmer.query(), Filter::default(), 2.0 * agent.radius);
    let spare = needed - slimmer.settings().map_or(0.0, |slim| 2.0 * slim.radius);
    let miss = |pinch: &Pinch| {
        let mut side = |sign: f32| {
            pinch.follow(&mut theirs, sign, agent.radius, |theirs, at, _| {
                let near = own.locate_in_box(at.position, [0.6 * spare, agent.climb + 0.1, 0.6 * spare], &filter)?;
                (!theirs.raycast(at, near.position, &filter).ok()?.blocked).then_some(near)
            })
        };
        let (sides, width) = ([side(1.0)?, side(-1.0)?], pinch.width(slimmer));
        let message = |at: &str| match width < needed - 0.005 {
            true => format!("the opening at {at} is {width:.2} m wide; this agent needs {needed:.2}"),
            false => {
                format!("the opening at {at} is {width:.2} m wide; this agent needs a little more than {needed:.2}")
            }
        };
        let finding = Finding::new(FindingKind::NarrowGap { width }, mesh.origin(), pinch.middle.position, message);
        Some(NearMiss { finding, sides, shortfall: 1.0 - width / needed })
    };
    pinches(slimmer, spare + 0.06, &filter).iter().filter_map(miss).collect()
}

/// Finds straight ways that leave a mesh's edge and come back onto it over an easier mesh. Each comes with its ends,
/// and with points of the ground along it.
fn crossings(mesh: &NavMesh, easier: &NavMesh, radius: f32) -> Vec<([Location; 2], Vec<Vec3>)> {
    let (mut own, mut theirs, mut found) = (mesh.query(), easier.query(), Vec::new());
    for poly_ref in mesh.polygons().map(|polygon| polygon.id().poly_ref) {
        for (a, b) in cyclic_pairs(mesh.0.edges(poly_ref)).filter(|(a, _)| a.to.is_none()) {
            let (count, outward) =
                ((a.at.distance(b.at) / radius) as u32 + 1, (a.at - b.at).perp().normalize_or_zero());
            for at in (0..count).map(|k| a.at.lerp(b.at, (k as f32 + 0.5) / count as f32)) {
                let start = Location::new(&mesh.0, MeshPoint { poly_ref, position: mesh.0.on_ground(poly_ref, at) });
                found.extend(cross(&mut own, &mut theirs, start, from_xz(outward, 0.0), radius));
            }
        }
    }
    found
}

/// Follows one such way from `start`, on the edge of the agent's own mesh.
fn cross(
    own: &mut Query,
    theirs: &mut Query,
    start: Location,
    outward: Vec3,
    radius: f32,
) -> Option<([Location; 2], Vec<Vec3>)> {
    let (filter, column, stride) = (Filter::default(), [0.01, 0.15, 0.01], radius / 2.0);
    let from = theirs.locate_in_box(start.position, column, &filter)?;
    let open = theirs.raycast(from, from.position + outward * MAX_WAY_RADII * radius, &filter).ok()?.end.position;
    let strides = (to_xz(open - from.position).length() / stride) as u32;
    let mut ground = |distance: f32| {
        theirs.raycast(from, from.position + outward * distance, &filter).map(|ray| ray.end.position).ok()
    };
    let end = (2..=strides).find_map(|k| own.locate_in_box(ground(k as f32 * stride)?, column, &filter))?;
    let probes = (to_xz(end.position - from.position).length() / PROBE_SPACING) as u32;
    Some(([start, end], (0..=probes.min(2000)).filter_map(|k| ground(k as f32 * PROBE_SPACING)).collect()))
}

/// Returns the highest step along a line, with its shortfall, if the agent cannot climb it.
fn step(line: &[Vec3], solids: &LevelCollider, mesh: &NavMesh) -> Option<(Finding, f32)> {
    // A steep face counts with its whole rise, over however many probes.
    let rises = line.windows(2).map(|pair| pair[1].y - pair[0].y).collect::<Vec<_>>();
    let (mut first, mut best) = (0, (0.0, 0));
    for run in
        rises.chunk_by(|a, b| a * b > 0.0 && a.abs().min(b.abs()) > 1.2 * solids.walkable_gradient * PROBE_SPACING)
    {
        let rise = run.iter().sum::<f32>().abs();
        best = if rise > best.0 + 0.005 { (rise, first + run.len() / 2) } else { best };
        first += run.len();
    }
    let ((height, index), climb) = (best, solids.agent.climb);
    let message = |at: &str| format!("the step at {at} is {height:.2} m high; this agent climbs {climb:.2}");
    let position = line.get(index)?.with_y(line[index].y.max(line.get(index + 1)?.y));
    // Any nearer, and the message would give the same figure twice.
    (height > climb + 0.005).then(|| {
        (Finding::new(FindingKind::HighStep { height }, mesh.origin(), position, message), height / climb - 1.0)
    })
}

/// Returns the lowest ceiling along a line, with its shortfall.
fn ceiling(line: &[Vec3], solids: &LevelCollider, mesh: &NavMesh) -> Option<(Finding, f32)> {
    let needed = solids.agent.height;
    let rooms: Vec<_> = line.iter().filter_map(|&at| Some((solids.headroom(at)?, at))).collect();
    let height = rooms.iter().map(|room| room.0).reduce(f32::min)?;
    let lowest: Vec<_> = rooms.iter().filter(|room| room.0 < height + 0.01).collect();
    let message =
        |at: &str| format!("the ceiling at {at} is {height:.2} m above the ground; this agent needs {needed:.2}");
    Some((
        Finding::new(FindingKind::LowCeiling { height }, mesh.origin(), lowest[lowest.len() / 2].1, message),
        1.0 - height / needed,
    ))
}
