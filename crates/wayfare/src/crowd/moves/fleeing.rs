//! Moves that flee. Such a move is a series of routes, each to the best place in reach. It ends when the agent is safe,
//! or when no place is better than where it stands.

use glam::Vec3;

use super::context::MoveContext;
use crate::crowd::agents::{Agents, MoveOutcome};
use crate::crowd::api::{AbortReason, Cause, Flee, MoveResult, Threat};
use crate::error::Error;

pub const CORNERED: MoveOutcome = (MoveResult::Partial, Cause::Cornered);

/// Where a threat is now, unless it is gone.
pub fn threat_position(agents: &Agents, threat: &Threat) -> Option<Vec3> {
    threat.agent.map_or(Some(threat.position), |id| agents.enabled_body(id).map(|body| body.position))
}

/// Refuses an order to flee that an agent cannot carry out.
pub fn check_flee(agents: &Agents, index: usize, flee: &Flee) -> Result<(), Error> {
    if agents.params[index].fly {
        return Err(Error::value("agent", "flies, and only walkers can flee"));
    }
    flee.agents().try_for_each(|id| match agents.index(id)? {
        threat if threat == index => Err(Error::value("threats", "include the agent itself")),
        _ => Ok(()),
    })
}

/// The outcome of an agent's move, if that is to flee and the agent is safe or has taken off.
pub fn flee_outcome(agents: &Agents, index: usize) -> Option<MoveOutcome> {
    let (flee, at) = (agents.move_states[index].active.as_ref()?.request.as_flee()?, agents.bodies[index].position);
    if agents.params[index].fly {
        return Some((MoveResult::Aborted, Cause::Abort(AbortReason::ControllerChange)));
    }
    let mut threats = flee.threats.iter().filter_map(|threat| threat_position(agents, threat));
    threats.all(|threat| threat.distance(at) >= flee.safe_distance).then_some((MoveResult::Success, Cause::Escaped))
}

impl MoveContext<'_> {
    /// Follows up the end of a fleeing agent's route. Returns the outcome of the move, unless the agent runs on.
    pub(super) fn end_flee_route(&mut self, index: usize, outcome: MoveOutcome) -> Option<MoveOutcome> {
        match outcome.1 {
            Cause::Arrived => {
                self.start_walking(index);
                None
            }
            // Others have fled into the same corner first.
            Cause::Gathered | Cause::GoalOccupied => Some(CORNERED),
            Cause::Escaped => {
                // The agent stops short of its goal, so others must not gather round it.
                self.agents.bodies[index].avoidance.goal_key = 0;
                Some(outcome)
            }
            _ => Some(outcome),
        }
    }
}
