//! The state of an agent that changes in every tick: where it is, how it moves, and what its move asks of steering.

use glam::Vec3;

use super::bottleneck::Bottleneck;
use super::claims::{LaneClaims, RightOfWay};
use super::compact::Compact;
use super::move_state::MoveState;
use crate::crowd::api::{Agent, AgentState, Driver};
use crate::mesh::MeshPoint;
use crate::world::AgentType;

/// What an agent turns to face.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum LookTarget {
    #[default]
    Fixed,
    Ahead,
    At(Vec3),
    Along(Vec3),
}

/// How much of the simulation an agent gets. Each level also saves what the ones before it do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum DetailLevel {
    #[default]
    Full,
    FewerRepaths,
    NoAvoidance,
    PlainFollowing,
}

/// What avoidance needs to know of an agent's move, and what it remembers between choices of velocity.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct AvoidanceState {
    /// The key of the goal that the agent makes for or has gathered at, or 0 if there is none.
    pub goal_key: u64,
    /// The index of the agent that this one chases. The two do not avoid each other.
    pub chased: Compact<u32>,
    /// Whether the agent keeps a slot in a formation or keeps following, and so ranks after agents with a goal of their
    /// own.
    pub is_member: bool,
    /// This rises to 1 while the agent is held up, and falls to 0 while it is not.
    pub pressure: f32,
    /// This becomes true when `pressure` reaches 1, and false when that is back at 0.
    pub is_queueing: bool,
    /// This is over 0 while the agent's stream meets another.
    pub counterflow: f32,
    /// What the agent adds to the velocity that it wants, in order to pass others.
    pub deflection: Vec3,
    /// The direction away from the wall on the agent's left, as last found while two streams met. It is longer where
    /// the wall is near.
    pub off_wall: Compact<Vec3>,
    /// The seconds since the agent, or one that it waits for, made progress.
    pub stall: f32,
    /// The least `stall` among the agents that this one waits for.
    pub stall_ahead: Compact<f32>,
    pub has_neighbours: bool,
    /// Whether the agent is up against another that could make way.
    pub is_crowded: bool,
    pub has_mover_near: bool,
    /// Whether the agent is on an idle move out of a dead end.
    pub is_retreating: bool,
    pub touches_group: bool,
    /// Whether an immovable agent stands in this one's way.
    pub is_plugged: bool,
    /// Whether the agent has taken part in avoidance since it was put here.
    pub has_chosen: bool,
    /// The velocity that the agent wanted at its last choice.
    pub intended: Vec3,
    /// What avoidance added to that velocity.
    pub correction: Vec3,
    /// The seconds since that choice. They are infinite if the choice no longer holds.
    pub elapsed: f32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct AgentBody {
    pub agent_type: AgentType,
    pub state: AgentState,
    /// Where the agent stands on the mesh, or where it will land if it is on a link or stepping out. This is valid only
    /// if [`has_place`](Self::has_place) is true.
    pub place: MeshPoint,
    pub position: Vec3,
    /// The position at the end of the last step.
    pub previous_position: Vec3,
    pub velocity: Vec3,
    /// The velocity that the route asks for.
    pub preferred: Vec3,
    /// The preferred velocity after avoidance has changed it.
    pub desired: Vec3,
    /// The speed that keeps the agent with its formation, or with the agent that it follows.
    pub pace: Compact<f32>,
    /// The longest step, in metres, that does not overshoot a corner which the agent must touch.
    pub max_step: f32,
    pub facing: Vec3,
    pub look_target: LookTarget,
    /// The seconds until the agent reaches `place`. They are infinite while the game takes it over a manual link.
    pub transit_seconds: f32,
    /// The corner by which the agent steps out to `place`, if a wall is in the straight way.
    pub transit_corner: Compact<Vec3>,
    /// The index of the route's corner that the agent heads for.
    pub cursor: usize,
    /// The metres from `place` to the end of the route.
    pub remaining: f32,
    /// How many metres before the next link the agent must wait, if it may not enter yet.
    pub link_wait: Compact<f32>,
    /// The agent must wait for a door to open when this many metres are left of its route.
    pub door_stop: Compact<f32>,
    /// The velocity that the game steers the agent by, in place of a move.
    pub steering: Compact<Vec3>,
    /// Whether the agent slows down for its goal.
    pub brakes_at_goal: bool,
    /// Whether the game has stopped the agent. A stopped agent gives way to nobody.
    pub is_stopped: bool,
    /// Whether the move is paused, or waits for the cap on moves, for a retry, or at a halt.
    pub is_resting: bool,
    /// Whether the agent has been pushed so far off its route that it needs a new one.
    pub is_lost: bool,
    /// Whether the agent has walked into a wall since it last checked its corner.
    pub has_met_wall: bool,
    /// Whether the agent has got as near to unloaded tiles as the agents before it allow.
    pub is_at_frontier: bool,
    pub detail: DetailLevel,
    pub avoidance: AvoidanceState,
    pub bottleneck: Option<Bottleneck>,
    pub claims: LaneClaims,
    pub right_of_way: RightOfWay,
    /// Steering treats ground that costs more than this for each metre as a wall.
    pub max_ground_cost: Compact<f32>,
    /// Whether the agent crosses its link in one level and one upright stretch, so that it clears the ledge.
    pub is_leaping: bool,
    /// Where the agent last arrived or was put. One that keeps its place goes back there.
    pub home: Vec3,
}

impl AgentBody {
    pub fn has_place(&self) -> bool {
        matches!(self.state, AgentState::OnMesh | AgentState::OnLink | AgentState::SteppingOut)
    }

    /// Where the agent stands, or where it will land if it is on a link or stepping out.
    pub fn destination(&self) -> Vec3 {
        if self.has_place() { self.place.position } else { self.position }
    }

    /// The metres of the way by which the agent steps out to `place`.
    pub fn step_out_distance(&self) -> f32 {
        let corner = self.transit_corner.get().unwrap_or(self.position);
        self.position.distance(corner) + corner.distance(self.place.position)
    }

    /// Whether the agent is too far from `home` to count as being there.
    pub fn has_strayed(&self, agent: &Agent) -> bool {
        /// Even the smallest agent may be this many metres away.
        const LEAST: f32 = 0.2;
        self.position.distance(self.home) > LEAST.max(agent.radius / 2.0)
    }

    /// Whether the crowd moves the agent, and not the game.
    #[inline]
    pub fn is_carried(&self, agent: &Agent) -> bool {
        agent.driver == Driver::Crowd || (agent.driver == Driver::Player && self.steering.is_some())
    }

    /// The offset from the agent to where it would stop if it braked as hard as it can.
    pub fn braking_offset(&self, agent: &Agent) -> Vec3 {
        self.velocity * (self.velocity.length() / (2.0 * agent.grip()))
    }

    /// The preferred velocity, blended with the velocity by which the agent gives way.
    pub fn intended_velocity(&self) -> Vec3 {
        self.right_of_way.giving_way.map_or(self.preferred, |way| self.preferred.lerp(way.velocity, way.weight))
    }

    /// Whether the agent has no reason of its own to move, and so may sleep.
    #[inline(always)]
    pub fn is_at_rest(&self, agent: &Agent, move_state: &MoveState) -> bool {
        self.velocity == Vec3::ZERO
            && self.desired == Vec3::ZERO
            && self.position == self.previous_position
            && self.avoidance.has_chosen
            && self.avoidance.correction == Vec3::ZERO
            && self.right_of_way.giving_way.is_none()
            && !matches!(self.state, AgentState::OnLink | AgentState::SteppingOut)
            && !(agent.keep_place && self.has_strayed(agent))
            && agent.driver == Driver::Crowd
            && self.steering.is_none()
            && move_state.active.is_none()
    }

    pub fn is_held(&self) -> bool {
        self.is_stopped || self.is_resting || self.is_at_frontier
    }

    /// Puts the agent at rest at a point, and forgets its dealings with other agents.
    pub fn reset_at(&mut self, position: Vec3) {
        (self.position, self.previous_position, self.velocity) = (position, position, Vec3::ZERO);
        (self.avoidance, self.bottleneck, self.claims, self.right_of_way) = Default::default();
        self.home = position;
        self.max_ground_cost.set(None);
        self.transit_corner.set(None);
        self.halt();
    }

    /// Switches to a route that has this many metres left, and shifts the marks that are measured from the route's end.
    pub fn reroute(&mut self, remaining: f32) {
        let shift = remaining - self.remaining;
        self.bottleneck = None;
        self.door_stop.set(self.door_stop.get().map(|stop| stop + shift));
        (self.right_of_way.best, self.right_of_way.until) =
            (self.right_of_way.best + shift, self.right_of_way.until + shift);
        self.remaining = remaining;
    }

    /// Sets the preferred and the desired velocity to zero.
    pub fn halt(&mut self) {
        (self.preferred, self.desired) = (Vec3::ZERO, Vec3::ZERO);
    }
}
