//! Times a flow field over the castle, against Dijkstra's search of a grid.

use anyhow::{Context, Result};
use wayfare::{Filter, FlowField, NavMesh, Vec3};

use crate::grids::Plane;
use crate::report::Report;
use crate::timing::{Clock, Sides, time_sides};

/// The number of cells along each side of the castle's 64 m square.
const SIDE: i32 = 128;
/// The side of a cell, in metres, which is a default agent's radius.
const CELL: f32 = 0.5;

/// The cell in the courtyard that all make for.
const GOAL: [i32; 2] = [64, 64];

pub fn siege(sides: Sides) -> Result<Report> {
    let (mesh, filter) = (crate::crowds::bake(&wayfare_formats::castle())?, Filter::default());
    let points = ground(&mesh);
    let point = |[x, z]: [i32; 2]| points[(z * SIDE + x) as usize];
    let (grid, goal) =
        (Plane::new(SIDE, |cell| point(cell).is_some()), point(GOAL).context("the goal is off the mesh")?);

    let (mut field, mut search) = (FlowField::new(mesh.query()), grid.search());
    // The checks need the grid's costs even when only our side is timed.
    grid.flood(&mut search, GOAL);
    let ours = || Clock::Cpu.time(|| Ok(field.build(&[goal], &filter)?));
    let peer = |_| {
        Clock::Cpu.time(|| {
            grid.flood(&mut search, GOAL);
            Ok(())
        })
    };
    let mut report =
        Report::new(&time_sides(sides, ours, 1, peer)?, 1, "grid", |_| "Dijkstra, 128 by 128 cells".into());

    let (reached, peer): (Vec<_>, Vec<f64>) =
        cells().filter_map(|cell| Some((cell, f64::from(CELL) * grid.distance(&search, cell)?))).unzip();
    let sample = |cell| field.sample(point(cell)?).ok().flatten().map(|sample| f64::from(sample.cost));
    let ours: Vec<f64> = reached.into_iter().filter_map(sample).collect();
    let mean = |costs: &[f64]| costs.iter().sum::<f64>() / costs.len() as f64;
    report.compare("cells_reached", ours.len() as f64, Some(peer.len() as f64), 0.01);
    report.compare("mean_cost_m", mean(&ours), Some(mean(&peer)), 0.1);
    Ok(report)
}

fn cells() -> impl Iterator<Item = [i32; 2]> {
    (0..SIDE * SIDE).map(|k| [k % SIDE, k / SIDE])
}

/// The point of the mesh in each cell. A grid has one storey: the ground, up to the height of the courtyard.
fn ground(mesh: &NavMesh) -> Vec<Option<Vec3>> {
    let (mut query, filter) = (mesh.query(), Filter::default());
    let point = |[x, z]: [i32; 2]| {
        let centre = Vec3::new((x - GOAL[0]) as f32 * CELL, -4.0, (z - GOAL[1]) as f32 * CELL);
        query.nearest_in_box(centre, [0.001, 4.5, 0.001], &filter).expect("a finite point").map(|found| found.position)
    };
    cells().map(point).collect()
}
