//! What must hold of any traffic.

use wayfare::{Error, MoveResult};

use super::person::Goal;
use super::record::{Record, Trip};
use super::trial::Trial;

/// The ways in which a crowd can fail.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum FaultKind {
    /// A move that could succeed ended otherwise.
    Failed,
    /// A move succeeded far from its goal.
    FalseSuccess,
    /// A move took over five times as long as it would alone, and a minute more.
    Slow,
    /// Two people stood over 15 cm deep in each other.
    Overlap,
    /// A person was carried back by over 3 m.
    CarriedBack,
    /// A person turned about more than once a second.
    Shaking,
    /// The mirror image took over twice as long, or half as long, and 10 s more or less.
    Lopsided,
}

/// One of them, in words.
#[derive(Clone, Debug)]
pub struct Fault {
    /// Which one.
    pub kind: FaultKind,
    /// Who, where and how much.
    pub detail: String,
}

/// The faults in the record of a trial whose goals can all be reached.
pub fn judge(trial: &Trial, record: &Record) -> Vec<Fault> {
    let mut faults = Vec::new();
    for trip in &record.trips {
        let Trip { person, end, seconds, lone_seconds, result, miss, setback, reversals, .. } = *trip;
        // These take as long as another does, or have more legs than their trip knows of.
        let is_open_ended =
            matches!(trial.people[person].goal, Goal::Chase(_) | Goal::Escort(..) | Goal::Muster(_) | Goal::Patrol(_));
        // A flier cannot get down to a goal on the floor, or a walker up to one in the air.
        let rise = if trial.world.volume().is_some() { 2.0 } else { 0.0 };
        let checks = [
            (
                FaultKind::Failed,
                result.map_or(trial.places.is_empty(), |result| result != MoveResult::Success),
                format!("{result:?}"),
            ),
            (
                FaultKind::FalseSuccess,
                result == Some(MoveResult::Success) && miss > reach(trial, trip) + rise,
                format!("{miss} m"),
            ),
            (
                FaultKind::Slow,
                !is_open_ended && seconds > 5.0 * lone_seconds + 60.0,
                format!("{lone_seconds:.0} s alone"),
            ),
            (FaultKind::CarriedBack, setback > 3.0, format!("{setback:.1} m")),
            (FaultKind::Shaking, reversals as f32 > 6.0 + seconds, format!("{reversals} turns")),
        ];
        for (kind, _, what) in checks.into_iter().filter(|check| check.1) {
            faults.push(Fault { kind, detail: format!("person {person} at {end:.1} after {seconds:.0} s: {what}") });
        }
    }
    if record.overlap > 0.15 {
        faults.push(Fault { kind: FaultKind::Overlap, detail: format!("{:.2} m", record.overlap) });
    }
    faults.sort_by_key(|fault| fault.kind);
    faults
}

/// The faults of a trial and of its mirror image.
pub fn judge_mirrored(trials: &[Trial; 2]) -> Result<Vec<Fault>, Error> {
    let records = [trials[0].play()?, trials[1].play()?];
    let mut faults: Vec<Fault> = trials.iter().zip(&records).flat_map(|(trial, record)| judge(trial, record)).collect();
    let [a, b] =
        records.map(|record| record.trips.iter().map(|trip| trip.seconds).sum::<f32>() / record.trips.len() as f32);
    if a.max(b) > 2.0 * a.min(b) + 10.0 {
        faults.push(Fault { kind: FaultKind::Lopsided, detail: format!("trips take {a:.0} s and {b:.0} s") });
    }
    Ok(faults)
}

/// How near its goal a move must end. Those who share one may stand in a file.
fn reach(trial: &Trial, trip: &Trip) -> f32 {
    let own = &trial.people[trip.person];
    let shares =
        |goal: Goal| goal == own.goal || matches!(goal, Goal::Patrol([first, _]) if Goal::Point(first) == own.goal);
    let sharing = trial.people.iter().filter(|other| shares(other.goal));
    let widest = trial.people.iter().fold(0.0, |widest, other| other.agent.radius.max(widest));
    match own.goal {
        // A few wanderers may happen to have picked one place.
        Goal::Wander => 0.55 + 8.0 * widest,
        Goal::Chase(_) => 1.1 + 2.2 * widest + 2.2 * sharing.map(|other| other.agent.radius).sum::<f32>(),
        Goal::Shoot(_, range) => range,
        Goal::Muster(_) => 0.55 + 4.0 * widest * sharing.count() as f32,
        Goal::Escort(_, offset) => offset.length() + 2.0 + 4.4 * widest,
        Goal::Patrol(_) => 1.0 + 2.2 * trial.people.iter().map(|other| other.agent.radius).sum::<f32>(),
        _ => 0.55 + 2.2 * (sharing.map(|other| other.agent.radius).sum::<f32>() - own.agent.radius),
    }
}
