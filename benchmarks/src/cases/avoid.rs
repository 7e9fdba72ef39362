//! Times avoidance alone, against the dodgy crates. They get their neighbours from [`NeighbourSearch`].

use std::borrow::Cow;

use anyhow::Result;
use wayfare::{Mover, Orca, OrcaSettings, Vec3};
use wayfare_testkit::scenes::benchmark::open_ground;

use crate::crowds::{DT, overlap, progress};
use crate::neighbours::NeighbourSearch;
use crate::report::Report;
use crate::timing::{Clock, Sides, time_sides};

/// The ticks before the clock starts, in which movers meet.
const WARM_UP: usize = 15;
/// The ticks that are timed, which make one second.
const TICKS: usize = 30;
/// A default agent's radius, in metres.
const RADIUS: f32 = 0.5;
/// A default agent's speed, in metres a second.
const SPEED: f32 = 3.5;

/// Moves all movers, and times only `avoid`. Returns the metres gained, the overlap at the end, and the seconds.
fn simulate(trips: &[[Vec3; 2]], mut avoid: impl FnMut(&mut [Mover]) -> Result<()>) -> Result<([f64; 2], f64)> {
    let mut movers: Vec<Mover> = trips.iter().map(|trip| Mover::new(trip[0], RADIUS, SPEED)).collect();
    let positions = |movers: &[Mover]| movers.iter().map(|mover| mover.position).collect::<Vec<_>>();
    let (before, mut seconds) = (positions(&movers), 0.0);
    for tick in 0..WARM_UP + TICKS {
        for (mover, trip) in movers.iter_mut().zip(trips) {
            mover.preferred = (trip[1] - mover.position).clamp_length_max(mover.speed);
        }
        seconds += Clock::Cpu.time(|| avoid(&mut movers))?.1 * f64::from(tick >= WARM_UP);
        movers.iter_mut().for_each(|mover| mover.position += mover.velocity * DT);
    }
    Ok(([progress(trips, &before, &positions(&movers)), overlap(&positions(&movers))], seconds))
}

/// Sets each mover's velocity to what `velocity` gives for the peer's form of it and of its neighbours.
fn avoid_each<A: Clone>(
    search: &mut NeighbourSearch,
    movers: &mut [Mover],
    convert: impl Fn(&Mover) -> A,
    velocity: impl Fn(&A, &[Cow<A>], &Mover) -> Vec3,
) {
    let (agents, mut near) = (movers.iter().map(convert).collect::<Vec<_>>(), Vec::new());
    search.update(movers.iter().map(|mover| mover.position));
    for (index, mover) in movers.iter_mut().enumerate() {
        near.clear();
        near.extend(search.nearest(index, mover.position).iter().map(|&other| Cow::Borrowed(&agents[other as usize])));
        mover.velocity = velocity(&agents[index], &near, mover);
    }
}

fn dodgy_on_ground(search: &mut NeighbourSearch, movers: &mut [Mover]) {
    let OrcaSettings { horizon, wall_horizon, .. } = OrcaSettings::default();
    let options =
        dodgy_2d::AvoidanceOptions { obstacle_margin: 0.0, time_horizon: horizon, obstacle_time_horizon: wall_horizon };
    let flat = |vector: Vec3| dodgy_2d::Vec2::new(vector.x, vector.z);
    let convert = |&Mover { position, velocity, radius, .. }: &Mover| dodgy_2d::Agent {
        position: flat(position),
        velocity: flat(velocity),
        radius,
        avoidance_responsibility: 1.0,
    };
    avoid_each(search, movers, convert, |agent, neighbours, mover| {
        let velocity =
            agent.compute_avoiding_velocity(neighbours, &[], flat(mover.preferred), mover.speed, DT, &options);
        Vec3::new(velocity.x, 0.0, velocity.y)
    });
}

fn dodgy_in_air(search: &mut NeighbourSearch, movers: &mut [Mover]) {
    let options = dodgy_3d::AvoidanceOptions { time_horizon: OrcaSettings::default().horizon };
    let convert = |&Mover { position, velocity, radius, .. }: &Mover| dodgy_3d::Agent {
        position: position.to_array().into(),
        velocity: velocity.to_array().into(),
        radius,
        avoidance_responsibility: 1.0,
    };
    avoid_each(search, movers, convert, |agent, neighbours, mover| {
        let preferred = mover.preferred.to_array().into();
        agent.compute_avoiding_velocity(neighbours, preferred, mover.speed, DT, &options).to_array().into()
    });
}

pub fn against_dodgy(count: usize, axes: u32, sides: Sides) -> Result<Report> {
    let (trips, mut settings) = (open_ground::trips(count, axes), OrcaSettings::default());
    settings.threads = 1;
    // Wayfare's reach is from edge to edge, and the search's from centre to centre.
    let mut search = NeighbourSearch::new(settings.neighbours, settings.reach + 2.0 * RADIUS);
    let mut orca = Orca::new(settings)?;
    let ours =
        || simulate(&trips, |movers| Ok(if axes == 2 { orca.on_ground(movers, &[]) } else { orca.in_air(movers) }?));
    let peer = |_| {
        simulate(&trips, |movers| {
            if axes == 2 {
                dodgy_on_ground(&mut search, movers)
            } else {
                dodgy_in_air(&mut search, movers)
            }
            Ok(())
        })
    };
    let timings = time_sides(sides, ours, 1, peer)?;
    let mut report =
        Report::new(&timings, TICKS, if axes == 2 { "dodgy_2d" } else { "dodgy_3d" }, |_| "10 neighbours".into());
    let (ours, peer) = (timings.ours.output, timings.peer.map(|best| best.output));
    report.show("gained_m", ours[0], peer.map(|peer| peer[0]));
    report.require(peer.is_none_or(|peer| ours[0] > 0.8 * peer[0]), "our movers get less far");
    report.show("overlap_m", ours[1], peer.map(|peer| peer[1]));
    report.require(peer.is_none_or(|peer| ours[1] <= peer[1]), "our movers overlap more");
    Ok(report)
}
