//! A flow field over the castle, against Dijkstra's search of a grid.

use anyhow::{Context, Result};
use pathfinding::directed::dijkstra::dijkstra_all;
use wayfare::{Filter, FlowField, Vec3};

use crate::report::Report;
use crate::timing::{Clock, Sides, race};

/// The castle's 64 m square, in cells of half a metre.
const SIDE: i32 = 128;

/// The cell in the courtyard that all make for.
const GOAL: (i32, i32) = (64, 64);

/// What a step along an axis and a diagonal one cost, in millimetres.
const STEPS: [u32; 2] = [500, 707];

pub fn siege(sides: Sides) -> Result<Report> {
    let (mesh, filter) = (crate::throng::bake(&wayfare_formats::castle())?, Filter::default());
    let mut query = mesh.query();
    // A grid has one storey: the ground, up to the height of the courtyard.
    let mut ground = |k: i32| {
        let centre = Vec3::new((k % SIDE - GOAL.0) as f32 / 2.0, -4.0, (k / SIDE - GOAL.1) as f32 / 2.0);
        query.nearest_in_box(centre, [0.001, 4.5, 0.001], &filter).expect("a finite point").map(|found| found.position)
    };
    let cells: Vec<Option<Vec3>> = (0..SIDE * SIDE).map(&mut ground).collect();
    let point = |(x, z): (i32, i32)| cells[(z * SIDE + x) as usize];
    let is_free = |(x, z): (i32, i32)| (0..SIDE).contains(&x) && (0..SIDE).contains(&z) && point((x, z)).is_some();
    let goal = point(GOAL).context("the goal is off the mesh")?;

    let mut field = FlowField::new(query);
    let ours = || Clock::Cpu.time(|| Ok(field.build(&[goal], &filter)?));
    let steps = |&(x, z): &(i32, i32)| {
        let ways = [(1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (1, -1), (-1, 1), (-1, -1)].into_iter();
        ways.map(move |(i, j)| ((x + i, z + j), STEPS[usize::from(i * j != 0)])).filter(move |step| is_free(step.0))
    };
    let race = race(sides, ours, 1, |_| Clock::Cpu.time(|| Ok(dijkstra_all(&GOAL, steps))))?;

    let mut report = Report::new(&race, 1, "pathfinding", |_| "128 by 128 cells".into());
    let costs = dijkstra_all(&GOAL, steps);
    let sample = |&cell| field.sample(point(cell)?).ok().flatten().map(|sample| f64::from(sample.cost));
    let ours: Vec<f64> = costs.keys().filter_map(sample).collect();
    let peer = costs.values().map(|way| f64::from(way.1) / 1000.0).sum::<f64>() / costs.len() as f64;
    report.compare("cells_reached", ours.len() as f64, Some(costs.len() as f64), 0.01);
    report.compare("mean_cost_m", ours.iter().sum::<f64>() / ours.len() as f64, Some(peer), 0.1);
    Ok(report)
}
