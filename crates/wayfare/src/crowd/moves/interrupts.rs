//! Setting a move aside for another, and taking it up again.

use glam::Vec3;

use crate::crowd::api::{AgentId, Cause, Move, MoveResult, Patrol, RequestId, Target};
use crate::crowd::handle::Crowd;
use crate::crowd::state::Order;
use crate::error::Error;

impl Crowd {
    /// As [`start_move`](Self::start_move), but the move that the agent has is set aside, and goes on by itself once the
    /// new one ends. Its time limit halts meanwhile.
    ///
    /// Only one move is ever set aside. So a second interruption replaces the first, and a guard's search can follow its
    /// chase before it goes back to its patrol. `start_move` replaces both.
    pub fn interrupt(&mut self, agent: AgentId, request: Move) -> Result<RequestId, Error> {
        let (index, order) = self.new_order(agent, request)?;
        Ok(self.begin_move(index, order, true))
    }

    /// Takes an agent's move out of play, if none is set aside yet. Any other is given back.
    pub(super) fn set_aside(&mut self, index: usize, mut order: Order) -> Option<Order> {
        let mind = &mut self.agents.minds[index];
        if mind.set_aside.is_some() {
            return Some(order);
        }
        // A patrol that waits at a waypoint has passed it.
        let has_passed = order.wait.take().is_some() && matches!(order.request.target, Target::Patrol(_));
        (order.leg, order.is_admitted) = (order.leg + u64::from(has_passed), false);
        mind.set_aside = Some(Box::new(order));
        None
    }

    /// Aborts the move that an agent has set aside, if any.
    pub(in crate::crowd) fn abort_set_aside(&mut self, index: usize, cause: Cause) {
        if let Some(order) = self.agents.minds[index].set_aside.take() {
            self.report(&order, (MoveResult::Aborted, cause), None);
        }
    }

    /// Lets the move that an idle agent has set aside go on.
    pub(super) fn take_up(&mut self, index: usize) {
        let Some(mut order) = self.agents.minds[index].set_aside.take() else { return };
        if let Target::Patrol(patrol) = &order.request.target {
            if patrol.resumes_at_nearest {
                order.leg = patrol.leg_to(self.nearest_waypoint(index, patrol), order.leg);
            }
            order.goal = patrol.waypoints[patrol.waypoint(order.leg)].0;
        }
        (order.is_admitted, order.misses, order.is_bypassing, order.is_plugged) =
            (self.admit(order.id), 0, false, false);
        self.agents.minds[index].order = Some(*order);
        self.set_off(index);
    }

    /// The cheapest to walk to. For a flier, and where none can be reached, it is the nearest in a straight line.
    fn nearest_waypoint(&mut self, index: usize, patrol: &Patrol) -> usize {
        let points: Vec<Vec3> = patrol.waypoints.iter().map(|waypoint| waypoint.0).collect();
        let (agent, at, scratch) =
            (&self.agents.specs[index], self.agents.bodies[index].destination(), &mut self.scratch);
        scratch.query.set_mesh(self.agents.mesh(index));
        let walked = (!agent.fly).then(|| scratch.query.path_to_nearest(at, &points, &agent.filter, &mut scratch.path));
        let straight = || (0..points.len()).min_by_key(|&k| points[k].distance(at).to_bits());
        walked.and_then(Result::ok).flatten().or_else(straight).unwrap_or(0)
    }
}
