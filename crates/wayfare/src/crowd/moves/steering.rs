//! Moving an agent by a velocity, with no goal.

use glam::Vec3;

use crate::crowd::api::{AbortReason, AgentId, AgentState, Cause};
use crate::crowd::handle::Crowd;
use crate::crowd::state::Gaze;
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
        let steering = self.agents.bodies[index].steering;
        self.abort_all(index, Cause::Abort(AbortReason::ControllerChange));
        let body = &mut self.agents.bodies[index];
        if body.state != AgentState::Disabled && (steering.is_some() || velocity != Vec3::ZERO) {
            (body.steering, body.gaze) = (Some(velocity), Gaze::Ahead);
        }
        Ok(())
    }
}
