//! Sets a move aside for an interruption, and resumes it afterwards.

use glam::Vec3;

use super::context::MoveContext;
use crate::crowd::agents::ActiveMove;
use crate::crowd::api::{Cause, MoveResult, Patrol, Target};

impl MoveContext<'_> {
    /// Sets a move aside. If another is already set aside, this returns the move instead.
    pub(super) fn set_aside(&mut self, index: usize, mut active: ActiveMove) -> Option<ActiveMove> {
        let move_state = &mut self.agents.move_states[index];
        if move_state.set_aside.is_some() {
            return Some(active);
        }
        // A patrol that waits at a waypoint has passed it.
        let has_passed = active.wait.take().is_some() && matches!(active.request.target, Target::Patrol(_));
        (active.leg, active.is_admitted) = (active.leg + u64::from(has_passed), false);
        move_state.set_aside = Some(Box::new(active));
        None
    }

    /// Aborts the move that an agent has set aside, if any.
    pub(super) fn abort_set_aside(&mut self, index: usize, cause: Cause) {
        if let Some(active) = self.agents.move_states[index].set_aside.take() {
            self.report(&active, (MoveResult::Aborted, cause), None);
        }
    }

    /// Lets the move that an idle agent has set aside go on.
    pub(super) fn resume_set_aside(&mut self, index: usize) {
        let Some(mut active) = self.agents.move_states[index].set_aside.take() else { return };
        if let Target::Patrol(patrol) = &active.request.target {
            if patrol.resumes_at_nearest {
                active.leg = patrol.leg_to(self.nearest_waypoint(index, patrol), active.leg);
            }
            active.goal = patrol.waypoints[patrol.waypoint(active.leg)].0;
        }
        (active.is_admitted, active.misses, active.is_bypassing, active.is_plugged) =
            (self.moves.admission.admit(active.id, self.settings), 0, false, false);
        self.agents.move_states[index].active = Some(*active);
        self.start_walking(index);
    }

    /// The index of the waypoint that is cheapest to walk to. For a flier, and where none can be reached, it is the
    /// nearest in a straight line.
    fn nearest_waypoint(&mut self, index: usize, patrol: &Patrol) -> usize {
        let points: Vec<Vec3> = patrol.waypoints.iter().map(|waypoint| waypoint.0).collect();
        let (agent, at) = (&self.agents.params[index], self.agents.bodies[index].destination());
        self.query.set_mesh(self.agents.mesh(index));
        let walked = (!agent.fly).then(|| self.query.path_to_nearest(at, &points, &agent.filter, &mut self.moves.path));
        let straight = || (0..points.len()).min_by_key(|&k| points[k].distance(at).to_bits());
        walked.and_then(Result::ok).flatten().or_else(straight).unwrap_or(0)
    }
}
