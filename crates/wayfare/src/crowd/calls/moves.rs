//! The public calls that start, change and end moves.

use glam::Vec3;

use crate::crowd::api::{AbortReason, AgentId, Cause, Driver, Move, RequestId, check_point};
use crate::crowd::formations::FormationMember;
use crate::crowd::moves::OldMove;
use crate::crowd::simulation::Crowd;
use crate::error::{Error, check_range};

impl Crowd {
    /// Has an agent go at a velocity, in metres a second, until its next order. Call it as often as that changes, and
    /// give zero to stop. Its moves are aborted, whatever their priority.
    ///
    /// The agent keeps to its speed, its acceleration and its filter, slides along walls, and takes no links. It avoids
    /// others as its [`avoidance`](crate::Agent#structfield.avoidance) says, unless it is a
    /// [`Player`](crate::Driver::Player). It turns the way that it goes; with a `turn_rate` of 0 the game
    /// [turns it](Self::set_facing).
    pub fn steer(&mut self, agent: AgentId, velocity: impl Into<Vec3>) -> Result<(), Error> {
        let (index, velocity) = (self.find(agent)?, velocity.into());
        velocity.to_array().into_iter().try_for_each(|part| check_range("velocity", part, -1e4, 1e4).map(drop))?;
        self.move_context().steer(index, velocity);
        Ok(())
    }

    /// Asks an agent to move, in place of the move that it has. The request ends in exactly one
    /// [`MoveFinished`](crate::EventKind::MoveFinished) event, even if it cannot succeed or its priority is too low to
    /// start.
    ///
    /// The only errors are a stale id, a value out of range, an agent that is a player, and a flier that is to flee.
    pub fn start_move(&mut self, agent: AgentId, request: Move) -> Result<RequestId, Error> {
        self.request_move(agent, request, OldMove::Replace)
    }

    /// Ends a move as aborted. One that has already ended is [`Error::StaleId`].
    pub fn abort_move(&mut self, request: RequestId, reason: AbortReason) -> Result<(), Error> {
        self.catch_up();
        self.move_context().abort(request, Cause::Abort(reason))
    }

    /// Drops an agent's path, aborts its moves whatever their priority, and stops [steering](Self::steer) it.
    pub fn reset_path(&mut self, agent: AgentId) -> Result<(), Error> {
        self.find(agent).map(|index| self.move_context().abort_all(index, Cause::PathReset))
    }

    /// Makes the agent brake and stand, and halts the move's clocks. An agent on a link first finishes crossing.
    pub fn pause_move(&mut self, request: RequestId) -> Result<(), Error> {
        self.catch_up();
        self.move_context().set_paused(request, true)
    }

    /// Lets a paused move go on.
    pub fn resume_move(&mut self, request: RequestId) -> Result<(), Error> {
        self.catch_up();
        self.move_context().set_paused(request, false)
    }

    /// Moves the goal of a [`Move::to`], for chasing something that is not an agent. Call it whenever the goal moves:
    /// the move's `repath_interval` and `repath_distance` limit how often the path is renewed. While the goal is off
    /// the mesh, it counts as unreachable.
    pub fn move_goal(&mut self, request: RequestId, goal: impl Into<Vec3>) -> Result<(), Error> {
        let goal = check_point("goal", goal.into())?;
        self.catch_up();
        self.move_context().move_goal(request, goal)
    }

    /// As [`start_move`](Self::start_move), but the move that the agent has is set aside, and goes on by itself once
    /// the new one ends. Its time limit halts meanwhile.
    ///
    /// Only one move is ever set aside. So a second interruption replaces the first, and a guard's search can follow
    /// its chase before it goes back to its patrol. `start_move` replaces both.
    pub fn interrupt(&mut self, agent: AgentId, request: Move) -> Result<RequestId, Error> {
        self.request_move(agent, request, OldMove::SetAside)
    }

    fn request_move(&mut self, agent: AgentId, request: Move, old_move: OldMove) -> Result<RequestId, Error> {
        let index = request.validate().and(self.find(agent))?;
        if self.agents.params[index].driver == Driver::Player {
            return Err(Error::value("agent", "is a player, and takes no moves"));
        }
        let joined = self.formations.joined_by(agent, &request)?;
        let (formations, mut cx) = self.formation_context();
        let active = cx.new_move(index, request)?;
        let id = active.id;
        if cx.begin_move(index, active, old_move)
            && let Some(formation) = joined
        {
            formations.get_mut(formation)?.members.push(FormationMember { request: id, slot: None });
        }
        Ok(id)
    }
}
