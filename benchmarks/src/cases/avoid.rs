//! Avoidance alone, against the dodgy crates. They get their neighbours from Wayfare's own grid.

use std::borrow::Cow;

use anyhow::Result;
use wayfare::{Mover, Orca, OrcaSettings, Vec2, Vec3};

use crate::avoidance::{NearLists, Neighbours, Seeker, Vector};
use crate::report::Report;
use crate::tasks::Team;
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

/// Wayfare's search for neighbours, and what it is given.
struct Search<V> {
    team: Team,
    seekers: Vec<Seeker<V>>,
    neighbours: Neighbours<V>,
    near: NearLists,
}

impl<V: Vector> Search<V> {
    fn new() -> Self {
        Self { team: Team, seekers: Vec::new(), neighbours: Neighbours::default(), near: NearLists::default() }
    }

    /// Asks `velocity` for each mover, given the same neighbours that Wayfare takes.
    fn each<A: Clone>(
        &mut self,
        movers: &mut [Mover],
        convert: impl Fn(&Mover) -> A,
        velocity: impl Fn(&A, &[Cow<A>], &Mover) -> Vec3,
    ) {
        let (settings, agents) = (OrcaSettings::default(), movers.iter().map(convert).collect::<Vec<_>>());
        self.seekers.clear();
        self.seekers.extend(movers.iter().map(|mover| Seeker {
            at: V::from_world(mover.position),
            radius: mover.radius,
            reach: [2.0 * mover.radius + 0.25 * mover.speed, mover.radius + settings.reach],
            wanted: settings.neighbours as u32,
            layers: 1,
            avoids: 1,
            extent: [0.0, 1.0],
            view: [0.0, 1.0],
        }));
        self.neighbours.find(&mut self.team, &self.seekers, settings.reach, &mut self.near);
        let mut near = Vec::new();
        for (index, mover) in movers.iter_mut().enumerate() {
            near.clear();
            near.extend(self.near.of(index).iter().map(|&other| Cow::Borrowed(&agents[other as usize])));
            mover.velocity = velocity(&agents[index], &near, mover);
        }
    }
}

fn dodgy_on_ground(search: &mut Search<Vec2>, movers: &mut [Mover]) {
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
    search.each(movers, convert, |agent, neighbours, mover| {
        let velocity =
            agent.compute_avoiding_velocity(neighbours, &[], flat(mover.preferred), mover.speed, DT, &options);
        Vec3::new(velocity.x, 0.0, velocity.y)
    });
}

fn dodgy_in_air(search: &mut Search<Vec3>, movers: &mut [Mover]) {
    let options = dodgy_3d::AvoidanceOptions { time_horizon: OrcaSettings::default().horizon };
    let convert = |&Mover { position, velocity, radius, .. }: &Mover| dodgy_3d::Agent {
        position: position.to_array().into(),
        velocity: velocity.to_array().into(),
        radius,
        avoidance_responsibility: 1.0,
    };
    search.each(movers, convert, |agent, neighbours, mover| {
        let preferred = mover.preferred.to_array().into();
        agent.compute_avoiding_velocity(neighbours, preferred, mover.speed, DT, &options).to_array().into()
    });
}

pub fn against_dodgy(count: usize, axes: u32, sides: Sides) -> Result<Report> {
    let (trips, mut settings) = (throng::trips(count, axes), OrcaSettings::default());
    settings.threads = 1;
    let (mut orca, mut discs, mut balls) = (Orca::new(settings)?, Search::new(), Search::new());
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
    report.require(peer.is_none_or(|peer| ours[1] <= peer[1]), "our movers overlap more");
    Ok(report)
}
