//! What changes about an agent in every tick.

use glam::Vec3;

use super::bottleneck::Bottleneck;
use super::claims::{LaneClaims, RightOfWay};
use crate::crowd::api::{Agent, AgentState, Driver};
use crate::mesh::MeshPoint;
use crate::world::AgentType;

/// Where an agent turns.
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

/// What passes between an agent's move and its avoidance.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct AvoidanceState {
    /// Names the goal that it makes for or has gathered at; 0 for none.
    pub goal_key: u64,
    /// The agent that it follows.
    pub chased: Option<u32>,
    /// It keeps a slot in a formation or keeps following, so it ranks after those with a goal of their own.
    pub is_member: bool,
    /// Rises to 1 while it is held up, and falls to 0 while it is not. It queues from the one until the other.
    pub pressure: f32,
    pub is_queueing: bool,
    /// Over 0 while its stream is meeting another.
    pub contest: f32,
    /// What it adds to the velocity that it wants, to pass others.
    pub deflection: Vec3,
    /// The way from the wall on its left, as it last found that in a contest; longer where the wall is near.
    pub off_wall: Option<Vec3>,
    /// Seconds since it, or one that it waits for, got further.
    pub stall: f32,
    /// The least stall among those that it waits for.
    pub stall_ahead: Option<f32>,
    pub has_neighbours: bool,
    /// It is up against one that could make way.
    pub is_crowded: bool,
    pub has_mover_near: bool,
    /// It is on an errand out of a dead end, which lasts as long as its rank.
    pub is_retreating: bool,
    pub touches_group: bool,
    /// An agent that does not budge stands in its way.
    pub is_plugged: bool,
    /// It has taken part in avoidance since it was put here.
    pub has_chosen: bool,
    /// The velocity that it wanted at its last choice, what avoidance added to that, and the seconds since. Those are
    /// infinite if that choice no longer holds.
    pub intended: Vec3,
    pub correction: Vec3,
    pub elapsed: f32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct AgentBody {
    pub agent_type: AgentType,
    pub state: AgentState,
    /// Where it stands; on a link or stepping out, where it will. Meaningless unless it `has_place`.
    pub place: MeshPoint,
    pub position: Vec3,
    /// Its position at the end of the last step.
    pub previous_position: Vec3,
    pub velocity: Vec3,
    /// The velocity that its route asks for, and what avoidance makes of that.
    pub preferred: Vec3,
    pub desired: Vec3,
    /// The speed that keeps it with its formation, or with the agent that it escorts.
    pub pace: Option<f32>,
    /// The longest step that does not pass a point which it must touch at speed.
    pub max_step: f32,
    pub facing: Vec3,
    pub look_target: LookTarget,
    /// Seconds until it reaches its place; infinite while the game takes it over a link.
    pub transit_seconds: f32,
    /// The corner of its walk that it heads for.
    pub cursor: usize,
    /// Metres from its place to the end of the route.
    pub remaining: f32,
    /// How far before the next link it must wait, if it may not enter.
    pub link_wait: Option<f32>,
    /// The metres that are left of the route where it must wait for a door to open.
    pub door_stop: Option<f32>,
    /// The velocity that the game steers it by, in place of a move.
    pub steering: Option<Vec3>,
    /// Whether it slows down for the goal.
    pub brakes_at_goal: bool,
    /// The game has stopped it, so it gives way to nobody.
    pub is_stopped: bool,
    /// Its move is paused, or waits before a retry or at a waypoint.
    pub is_resting: bool,
    /// A wall has come between it and its corner.
    pub is_lost: bool,
    /// It has walked into a wall since it last looked for its corner.
    pub has_met_wall: bool,
    /// It has got as near to unloaded tiles as those before it allow.
    pub is_at_frontier: bool,
    pub detail: DetailLevel,
    pub avoidance: AvoidanceState,
    pub bottleneck: Option<Bottleneck>,
    pub claims: LaneClaims,
    pub right_of_way: RightOfWay,
    /// Ground that costs more than this for each metre is a wall to its steering.
    pub max_ground_cost: Option<f32>,
    /// It crosses its link level and upright, so that it clears the ledge.
    pub is_leaping: bool,
    /// Where it arrived or was put.
    pub home: Vec3,
}

impl AgentBody {
    pub fn has_place(&self) -> bool {
        matches!(self.state, AgentState::OnMesh | AgentState::OnLink | AgentState::SteppingOut)
    }

    /// Where to go to meet it.
    pub fn destination(&self) -> Vec3 {
        if self.has_place() { self.place.position } else { self.position }
    }

    /// Whether it is too far from where it arrived or was put to count as being there.
    pub fn has_strayed(&self, agent: &Agent) -> bool {
        /// In metres.
        const LEAST: f32 = 0.2;
        self.position.distance(self.home) > LEAST.max(agent.radius / 2.0)
    }

    /// Whether the crowd moves it over the ground, and not the game.
    #[inline]
    pub fn is_carried(&self, agent: &Agent) -> bool {
        agent.driver == Driver::Crowd || (agent.driver == Driver::Player && self.steering.is_some())
    }

    /// How far it goes on if it brakes as hard as it can.
    pub fn braking_offset(&self, agent: &Agent) -> Vec3 {
        self.velocity * (self.velocity.length() / (2.0 * agent.grip()))
    }

    /// The velocity that its route asks for, or that with which it gives way.
    pub fn intended_velocity(&self) -> Vec3 {
        self.right_of_way.giving_way.map_or(self.preferred, |way| self.preferred.lerp(way.velocity, way.weight))
    }

    pub fn is_held(&self) -> bool {
        self.is_stopped || self.is_resting || self.is_at_frontier
    }

    /// Puts it at rest at a point.
    pub fn reset_at(&mut self, position: Vec3) {
        (self.position, self.previous_position, self.velocity) = (position, position, Vec3::ZERO);
        (self.avoidance, self.bottleneck, self.claims, self.right_of_way) = Default::default();
        (self.home, self.max_ground_cost) = (position, None);
        self.halt();
    }

    /// Goes over to a route that has this many metres left.
    pub fn reroute(&mut self, remaining: f32) {
        let shift = remaining - self.remaining;
        (self.bottleneck, self.door_stop) = (None, self.door_stop.map(|stop| stop + shift));
        (self.right_of_way.best, self.right_of_way.until) =
            (self.right_of_way.best + shift, self.right_of_way.until + shift);
        self.remaining = remaining;
    }

    /// Takes away its wish to move.
    pub fn halt(&mut self) {
        (self.preferred, self.desired) = (Vec3::ZERO, Vec3::ZERO);
    }
}
