//! Avoidance alone, against the dodgy crates. They get their neighbours from Wayfare's own grid.

use std::borrow::Cow;

use anyhow::Result;
use wayfare::{Mover, Orca, OrcaSettings, Vec2, Vec3};

use crate::report::Report;
use crate::steer::{Grid, Nearest, Vector};
use crate::throng::{self, DT, overlap, progress};
use crate::timing::{Clock, Sides, race};

const WARM_UP: usize = 15;
const TICKS: usize = 30;

/// Moves everybody, and times only `avoid`. Gives the metres gained and the overlap at the end.
fn fly(trips: &[[Vec3; 2]], mut avoid: impl FnMut(&mut [Mover]) -> Result<()>) -> Result<([f64; 2], f64)> {
    let mut movers: Vec<Mover> = trips.iter().map(|trip| Mover::new(trip[0], 0.5, 3.5)).collect();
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

/// Asks `velocity` for each mover, given the same neighbours that Wayfare takes.
fn with_neighbours<V: Vector, A: Clone>(
    grid: &mut Grid<V>,
    movers: &mut [Mover],
    convert: impl Fn(&Mover) -> A,
    velocity: impl Fn(&A, &[Cow<A>], &Mover) -> Vec3,
) {
    let (settings, agents) = (OrcaSettings::default(), movers.iter().map(convert).collect::<Vec<_>>());
    grid.fill((0..).zip(&*movers).map(|(k, mover)| (k, V::from_world(mover.position), mover.radius)), settings.reach);
    let mut neighbours = Vec::new();
    for (index, mover) in (0..).zip(movers) {
        let (mut near, width) = (Nearest::new(settings.neighbours), 2.0 * mover.radius);
        let gap = |other, distance: f32| Some(distance - width).filter(|&gap| other != index && gap <= settings.reach);
        let reach = [width + 0.25 * mover.speed, mover.radius + settings.reach];
        grid.find(V::from_world(mover.position), reach, gap, &mut near);
        neighbours.clear();
        neighbours.extend(near.items().iter().map(|&other| Cow::Borrowed(&agents[other as usize])));
        mover.velocity = velocity(&agents[index as usize], &neighbours, mover);
    }
}

fn dodgy_on_ground(grid: &mut Grid<Vec2>, movers: &mut [Mover]) {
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
    with_neighbours(grid, movers, convert, |agent, neighbours, mover| {
        let velocity =
            agent.compute_avoiding_velocity(neighbours, &[], flat(mover.preferred), mover.speed, DT, &options);
        Vec3::new(velocity.x, 0.0, velocity.y)
    });
}

fn dodgy_in_air(grid: &mut Grid<Vec3>, movers: &mut [Mover]) {
    let options = dodgy_3d::AvoidanceOptions { time_horizon: OrcaSettings::default().horizon };
    let convert = |&Mover { position, velocity, radius, .. }: &Mover| dodgy_3d::Agent {
        position: position.to_array().into(),
        velocity: velocity.to_array().into(),
        radius,
        avoidance_responsibility: 1.0,
    };
    with_neighbours(grid, movers, convert, |agent, neighbours, mover| {
        let preferred = mover.preferred.to_array().into();
        agent.compute_avoiding_velocity(neighbours, preferred, mover.speed, DT, &options).to_array().into()
    });
}

pub fn against_dodgy(count: usize, axes: u32, sides: Sides) -> Result<Report> {
    let (trips, mut settings) = (throng::trips(count, axes), OrcaSettings::default());
    settings.threads = 1;
    let (mut orca, mut discs, mut balls) = (Orca::new(settings)?, Grid::default(), Grid::default());
    let ours = || fly(&trips, |movers| Ok(if axes == 2 { orca.on_ground(movers, &[]) } else { orca.in_air(movers) }?));
    let peer = |_| {
        fly(&trips, |movers| {
            if axes == 2 {
                dodgy_on_ground(&mut discs, movers)
            } else {
                dodgy_in_air(&mut balls, movers)
            }
            Ok(())
        })
    };
    let race = race(sides, ours, 1, peer)?;
    let mut report =
        Report::new(&race, TICKS, if axes == 2 { "dodgy_2d" } else { "dodgy_3d" }, |_| "10 neighbours".into());
    let (ours, peer) = (race.ours.output, race.peer.map(|best| best.output));
    report.show("gained_m", ours[0], peer.map(|peer| peer[0]));
    report.require(peer.is_none_or(|peer| ours[0] > 0.8 * peer[0]), "our movers get less far");
    report.show("overlap_m", ours[1], peer.map(|peer| peer[1]));
    Ok(report)
}
