//! Seeded crowds, and what can be measured of one from its positions.

use anyhow::Result;
use fastrand::Rng;
use wayfare::{Affine3A, Agent, BakeSettings, Crowd, CrowdSettings, Level, Move, NavMesh, TriMesh, Vec3, World};

pub const DT: f32 = 1.0 / 30.0;

/// Between neighbouring starts, in metres: one agent for each 4 m², or one flier for each 8 m³.
const SPACING: f32 = 2.0;

/// How far each goal is, in metres, unless that is out of the square.
const TRIP: f32 = 40.0;

/// Starts on a shaken grid, each with a goal in a random direction. With 3 `axes` they fill a cube.
pub fn trips(count: usize, axes: u32) -> Vec<[Vec3; 2]> {
    let (side, mut rng) = ((1..).find(|side: &usize| side.pow(axes) >= count).unwrap_or(1), Rng::with_seed(1));
    let mask = Vec3::new(1.0, (axes - 2) as f32, 1.0);
    let mut shake = || (Vec3::new(rng.f32(), rng.f32(), rng.f32()) - 0.5) * mask;
    let trip = |k: usize| {
        let cell = Vec3::new((k % side) as f32, (k / side / side) as f32, (k / side % side) as f32);
        let (start, width) = (SPACING * cell + 0.8 * shake(), SPACING * side as f32);
        let goal = (start + shake().normalize() * TRIP.min(width)).abs();
        [start, goal.min(2.0 * width - goal)]
    };
    (0..count).map(trip).collect()
}

/// Level ground under the [`trips`] of this many agents.
pub fn ground(count: usize) -> Result<Level> {
    let mut level = Level::new();
    let floor = TriMesh::heightmap(&[0.0; 4], 2, SPACING * (count as f32).sqrt() + 16.0)?;
    level.add(&floor, Affine3A::from_translation(Vec3::new(-8.0, 0.0, -8.0)))?;
    Ok(level)
}

pub fn bake(level: &Level) -> Result<NavMesh> {
    Ok(NavMesh::bake(level, &BakeSettings::default())?)
}

/// Default agents on their way. One whose goal is its start is idle.
pub fn crowd(mesh: &NavMesh, trips: &[[Vec3; 2]], threads: usize) -> Result<Crowd> {
    let mut settings = CrowdSettings::default();
    settings.threads = threads;
    let mut crowd = Crowd::with_settings(World::new(mesh.clone()), settings)?;
    for &[start, goal] in trips {
        let id = crowd.spawn(Agent::at(start))?;
        if goal != start {
            crowd.start_move(id, Move::to(goal))?;
        }
    }
    Ok(crowd)
}

/// Makes one step in which every agent gets its path.
pub fn set_off(crowd: &mut Crowd) -> Result<()> {
    let (usual, mut unlimited) = (crowd.settings().clone(), crowd.settings().clone());
    unlimited.search_budget = u32::MAX;
    crowd.set_settings(unlimited)?;
    crowd.step(DT)?;
    Ok(crowd.set_settings(usual)?)
}

pub fn positions(crowd: &Crowd) -> Vec<Vec3> {
    crowd.agents().map(|agent| agent.position()).collect()
}

/// The mean of the metres that agents have gained on their goals.
pub fn progress(trips: &[[Vec3; 2]], before: &[Vec3], after: &[Vec3]) -> f64 {
    let gains = trips.iter().zip(before).zip(after).map(|((trip, a), b)| a.distance(trip[1]) - b.distance(trip[1]));
    gains.map(f64::from).sum::<f64>() / trips.len() as f64
}

/// The deepest that two bodies 1 m wide stand in each other, in metres.
pub fn overlap(positions: &[Vec3]) -> f64 {
    let mut sorted = positions.to_vec();
    sorted.sort_by(|a, b| a.x.total_cmp(&b.x));
    let near = |k: usize| {
        sorted[k + 1..].iter().take_while({
            let x = sorted[k].x;
            move |other| other.x < x + 1.0
        })
    };
    let sorted = &sorted;
    (0..sorted.len()).flat_map(|k| near(k).map(move |other| 1.0 - other.distance(sorted[k]))).fold(0.0, f32::max).into()
}
