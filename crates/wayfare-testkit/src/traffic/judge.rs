//! Checks what must hold of any traffic.

use wayfare::{Error, MoveResult};

use super::person::Goal;
use super::record::{Record, Trip};
use super::scenario::Scenario;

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
    Asymmetric,
}

/// One fault that the judge has found.
#[derive(Clone, Debug)]
pub struct Fault {
    /// What is wrong.
    pub kind: FaultKind,
    /// Whom it concerns, where, and by how much.
    pub detail: String,
}

/// The faults in the record of a scenario whose goals can all be reached.
pub fn judge(scenario: &Scenario, record: &Record) -> Vec<Fault> {
    let mut faults = Vec::new();
    for trip in &record.trips {
        let Trip { person, end, seconds, seconds_alone, result, goal_distance, max_lost_distance, reversals, .. } =
            *trip;
        // These take as long as another does, or have more legs than their trip knows of.
        let is_open_ended = matches!(
            scenario.people[person].goal,
            Goal::Chase(_) | Goal::Escort(..) | Goal::FormUp(_) | Goal::Patrol(_)
        );
        // A flier cannot get down to a goal on the floor, or a walker up to one in the air.
        let rise = if scenario.world.volume().is_some() { 2.0 } else { 0.0 };
        let checks = [
            (
                FaultKind::Failed,
                result.map_or(scenario.places.is_empty(), |result| result != MoveResult::Success),
                format!("{result:?}"),
            ),
            (
                FaultKind::FalseSuccess,
                result == Some(MoveResult::Success) && goal_distance > reach(scenario, trip) + rise,
                format!("{goal_distance} m"),
            ),
            (
                FaultKind::Slow,
                !is_open_ended && seconds > 5.0 * seconds_alone + 60.0,
                format!("{seconds_alone:.0} s alone"),
            ),
            (FaultKind::CarriedBack, max_lost_distance > 3.0, format!("{max_lost_distance:.1} m")),
            (FaultKind::Shaking, reversals as f32 > 6.0 + seconds, format!("{reversals} turns")),
        ];
        for (kind, _, what) in checks.into_iter().filter(|check| check.1) {
            faults.push(Fault { kind, detail: format!("person {person} at {end:.1} after {seconds:.0} s: {what}") });
        }
    }
    if record.trips.is_empty() {
        faults.push(Fault { kind: FaultKind::Failed, detail: "no move was started".into() });
    }
    if record.overlap > 0.15 {
        faults.push(Fault { kind: FaultKind::Overlap, detail: format!("{:.2} m", record.overlap) });
    }
    faults.sort_by_key(|fault| fault.kind);
    faults
}

/// The faults of a scenario and of its mirror image.
pub fn judge_mirrored(scenarios: &[Scenario; 2]) -> Result<Vec<Fault>, Error> {
    let records = [scenarios[0].run()?, scenarios[1].run()?];
    let mut faults: Vec<Fault> =
        scenarios.iter().zip(&records).flat_map(|(scenario, record)| judge(scenario, record)).collect();
    let [a, b] =
        records.map(|record| record.trips.iter().map(|trip| trip.seconds).sum::<f32>() / record.trips.len() as f32);
    if a.max(b) > 2.0 * a.min(b) + 10.0 {
        faults.push(Fault { kind: FaultKind::Asymmetric, detail: format!("trips take {a:.0} s and {b:.0} s") });
    }
    Ok(faults)
}

/// How near its goal a move must end. Those who share one may stand in a file.
fn reach(scenario: &Scenario, trip: &Trip) -> f32 {
    let own = &scenario.people[trip.person];
    let shares =
        |goal: Goal| goal == own.goal || matches!(goal, Goal::Patrol([first, _]) if Goal::Point(first) == own.goal);
    let sharing = scenario.people.iter().filter(|other| shares(other.goal));
    let widest = scenario.people.iter().fold(0.0, |widest, other| other.agent.radius.max(widest));
    match own.goal {
        // A few wanderers may happen to have picked one place.
        Goal::Wander => 0.55 + 8.0 * widest,
        Goal::Chase(_) => 1.1 + 2.2 * widest + 2.2 * sharing.map(|other| other.agent.radius).sum::<f32>(),
        Goal::GetInRange(_, range) => range,
        Goal::FormUp(_) => 0.55 + 4.0 * widest * sharing.count() as f32,
        Goal::Escort(_, offset) => offset.length() + 2.0 + 4.4 * widest,
        Goal::Patrol(_) => 1.0 + 2.2 * scenario.people.iter().map(|other| other.agent.radius).sum::<f32>(),
        _ => 0.55 + 2.2 * (sharing.map(|other| other.agent.radius).sum::<f32>() - own.agent.radius),
    }
}
