//! Measures, with paths and rays alone, whether a level's single-file ways could carry a scenario's traffic.

use std::collections::BTreeMap;

use anyhow::Result;
use wayfare::{Filter, Location, Query, Vec3};
use wayfare_testkit::traffic::Scenario;

/// How many trips between the scenario's places stand for its traffic.
const TRIPS: usize = 1000;
/// A path's width is measured at this interval, in metres.
const STEP: f32 = 0.1;
/// Measurements whose middles are in one cube of this side, in metres, count as the same place.
const CELL: f32 = 0.5;

/// The traffic that wants to pass the busiest single-file place, as a multiple of the most that could.
///
/// The demand is that of people who never wait. The capacity is that of bodies which touch, zigzag from wall to wall and
/// all go one way at the mean speed. No real crowd reaches it, so a load over 1 means that queues must grow.
pub fn busiest_lane(scenario: &Scenario) -> Result<f64> {
    let (mut query, mut rng) = (scenario.world.mesh().query(), fastrand::Rng::with_seed(1));
    let diameter = 2.0 * scenario.people[0].agent.radius;
    // For each place, the length of the file that all trips through it would make.
    let (mut files, mut walked) = (BTreeMap::<[i32; 3], f32>::new(), 0.0);
    for _ in 0..TRIPS {
        let [from, to] = [0; 2].map(|_| scenario.places[rng.usize(..scenario.places.len())]);
        let (path, mut widths) = (query.path(from, to, &Filter::default())?, BTreeMap::<[i32; 3], f32>::new());
        walk(&mut query, path.points(), |middle, width| {
            let least = widths.entry((middle / CELL).floor().as_ivec3().to_array()).or_insert(width);
            *least = least.min(width);
        })?;
        for (cell, width) in widths.into_iter().filter(|&(_, width)| width < diameter) {
            *files.entry(cell).or_default() += (diameter * diameter - width * width).sqrt();
        }
        walked += path.length();
    }
    Ok(f64::from(scenario.people.len() as f32 * files.into_values().fold(0.0, f32::max) / walked))
}

/// Visits the middle of the way, and its room for centres, at short intervals along a path.
fn walk(query: &mut Query, corners: &[Vec3], mut visit: impl FnMut(Vec3, f32)) -> Result<()> {
    for leg in corners.windows(2) {
        let (heading, length) = (leg[1] - leg[0]).with_y(0.0).normalize_and_length();
        let mut at = query.raycast(leg[0], leg[0], &Filter::default())?.end;
        let mut cast = |from: Location, by: Vec3| query.raycast(from, from.position + by, &Filter::default());
        for _ in 0..(length / STEP) as usize {
            at = cast(at, heading * STEP)?.end;
            let (left, right) = (cast(at, heading.cross(Vec3::Y))?.end, cast(at, Vec3::Y.cross(heading))?.end);
            visit(left.position.midpoint(right.position), (left.position - right.position).with_y(0.0).length());
        }
    }
    Ok(())
}
