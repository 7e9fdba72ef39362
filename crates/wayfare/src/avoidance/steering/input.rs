//! The input from which an agent chooses its velocity.

use crate::avoidance::disc::AgentDisc;
use crate::avoidance::linear_program::VelocityConstraints;

/// An agent steps aside this many seconds before an agent with the right of way would reach it. No rule looks
/// further ahead.
pub const SIDESTEP_SECONDS: f32 = 2.0;

/// The walls and obstacles near an agent.
pub trait Environment<V> {
    /// Adds the constraints from obstacles, for an agent that wants this velocity.
    fn obstacles(&self, wanted: V, constraints: &mut VelocityConstraints<V>);

    /// Visits the walls within `reach`, giving the unit vector away from each and its distance.
    fn walls(&self, reach: f32, visit: impl FnMut(V, f32));
}

/// An agent's own settings and memory, which its neighbours do not see.
#[derive(Clone, Copy, Debug)]
pub struct SteeringInput<V> {
    pub index: u32,
    /// The seconds since the agent's last choice.
    pub elapsed: f32,
    /// The most seconds until its next choice.
    pub interval: f32,
    /// The seconds that the agent keeps behind the one ahead.
    pub headway: f32,
    /// How much the agent has been held up lately, from 0 to 1.
    pub pressure: f32,
    /// The gap that the agent likes to keep from others, in metres.
    pub separation: f32,
    /// The deflection of the last choice.
    pub deflection: V,
    /// The last push away from the wall on the left, or `None` if it is to be found anew.
    pub off_wall: Option<V>,
}

/// A neighbour, as an agent sees it.
pub struct Neighbour<'a, V> {
    pub disc: &'a AgentDisc<V>,
    /// The vector to the neighbour, at least a millimetre long.
    pub offset: V,
    /// The unit vector to the neighbour.
    pub toward: V,
    /// The distance between their edges, which is negative if they overlap.
    pub gap: f32,
    /// The sum of both radii.
    pub radii: f32,
}
