//! Sets up Wayfare's crowds, and measures any crowd from its positions.

use anyhow::Result;

use wayfare::{Agent, BakeSettings, Crowd, CrowdSettings, Level, Move, NavMesh, Vec3, World};

/// The time step, in seconds. Many games tick their AI 30 times a second.
pub const DT: f32 = 1.0 / 30.0;

/// Bakes with default settings.
pub fn bake(level: &Level) -> Result<NavMesh> {
    Ok(NavMesh::bake(level, &BakeSettings::default())?)
}

/// Makes a crowd of default agents with their moves started. One whose goal is its start is idle.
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
pub fn find_all_paths(crowd: &mut Crowd) -> Result<()> {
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
