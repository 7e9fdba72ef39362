//! What an agent is asked to do.

use std::sync::Arc;

use glam::Vec3;

use super::flee::Flee;
use super::ids::{AgentId, FormationId};
use super::patrol::Patrol;
use super::{check_direction, check_point};
use crate::error::{Error, check_range};
use crate::query::MAX_DISTANCE;

/// What a move leads to.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Target {
    Point(Vec3),
    Agent(AgentId),
    Patrol(Arc<Patrol>),
    Nearest(Arc<Vec<Vec3>>),
    Slot(FormationId),
    Flee(Arc<Flee>),
}

/// How a goal is snapped to the ground that the agent may walk on.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Projection {
    /// To the nearest point within the crowd's [`snap`](crate::CrowdSettings::snap).
    #[default]
    Nearest,
    /// To the nearest point within this many metres.
    Within(f32),
    /// To ground at most this many metres below the goal, and within the crowd's `snap` sideways. It never picks a
    /// storey above.
    Below(f32),
    /// To the nearest point in a box that reaches this far from the goal along each axis.
    InBox(Vec3),
}

/// Which way an agent faces during a move. An agent that has arrived ends its move once it faces that way.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Facing {
    /// The agent faces the way that it is going.
    #[default]
    Ahead,
    /// The agent faces a point, so that it strafes.
    Point(Vec3),
    /// The agent faces another agent, or ahead once that one is gone.
    Agent(AgentId),
    /// The crowd does not turn the agent. The game [sets its facing](crate::Crowd::set_facing).
    Game,
    /// The agent faces the way that it is going, and turns to this direction on arrival.
    OnArrival(Vec3),
}

/// When an agent counts as stuck, and what it does then.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct StuckPolicy {
    /// How many seconds the agent may go without progress, or be off the mesh, before it is stuck. Waiting for a path,
    /// a link or a tile does not count. Default: 2.
    pub seconds: f32,
    /// How many metres along its route count as progress; less is asked of a very slow agent. Default: 0.25.
    pub progress: f32,
    /// How often the agent tries again at one spot, up to 16. Default: 3.
    pub retries: u32,
    /// How many seconds it rests before the first retry. Each later rest is twice as long. Default: 0.25.
    pub backoff: f32,
    /// Whether an agent that has used up its retries jumps to a free spot at the end of its route. Default: false.
    pub teleport: bool,
}

impl Default for StuckPolicy {
    fn default() -> Self {
        Self { seconds: 2.0, progress: 0.25, retries: 3, backoff: 0.25, teleport: false }
    }
}

/// A request to move. It ends in exactly one [`MoveResult`](crate::MoveResult).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[must_use]
pub struct Move {
    pub(crate) target: Target,
    /// The acceptance radius, in metres. The move succeeds within this distance of the goal as you gave it, unless the
    /// agent would still have to go round something to get there. Where the mesh does not come so near to the goal, the
    /// move succeeds as near as the mesh allows. Default: 0.5.
    pub accept: f32,
    /// Whether the agent's radius is added to `accept`. Default: false.
    pub add_agent_radius: bool,
    /// Whether the radius of the agent that is followed is added to `accept`. Default: false.
    pub add_target_radius: bool,
    /// Whether the agent goes in a straight line, without a search. A wall on that line makes the goal unreachable.
    /// Default: false.
    pub straight: bool,
    /// Whether the agent goes as near as it can to an unreachable goal. If not, it stays where it is. Default: true.
    pub allow_partial: bool,
    /// Whether the move also succeeds when the agent joins others that have arrived at the same goal. This lets many
    /// agents share one goal. Default: true.
    pub gather: bool,
    /// How the goal is snapped to the mesh. Default: to the nearest point.
    pub projection: Projection,
    /// Which way the agent faces. Default: ahead.
    pub facing: Facing,
    /// The most seconds that the move may take, not counting pauses. Default: no limit.
    pub timeout: Option<f32>,
    /// What to do when stuck.
    pub stuck: StuckPolicy,
    /// The move's priority, from 0 (highest) to 99 (lowest). A move cannot replace one with a higher priority. Default:
    /// 50.
    pub priority: u8,
    /// The path to a goal that has moved is renewed after about this many seconds. Default: 0.5.
    pub repath_interval: f32,
    /// The path is renewed sooner if the goal has moved about this many metres, or fewer when the goal is near.
    /// Default: 1.
    pub repath_distance: f32,
    /// If this is over 0, it takes the place of `accept`: the move succeeds within this many metres of the goal in a
    /// straight line, whatever lies between. The goal need not be on the mesh. Default: 0.
    pub range: f32,
    /// If this is over 0, being in `range` also needs a clear line of sight. The line runs from this many metres above
    /// a walker's feet to the same height above the goal, or to the top of a shorter agent. Fliers see, and are seen, at
    /// their centres. Default: 0.
    pub eye_height: f32,
    /// Whether a move to an agent or to a place goes on after arriving. The agent then keeps within `accept` or `range`
    /// of its goal, and waits while the goal is out of reach. Default: false.
    pub keep_following: bool,
    /// Where the goal lies relative to the agent that is followed, in metres: `x` to its right, `y` above it and `z`
    /// ahead of it. A wall in between shortens the offset. Default: zero.
    pub offset: Vec3,
}

impl Move {
    /// Goes to a place. Call [`Crowd::move_goal`](crate::Crowd::move_goal) to move that place while the agent is on its
    /// way.
    pub fn to(goal: impl Into<Vec3>) -> Self {
        Self::new(Target::Point(goal.into()))
    }

    /// Goes to whichever of these places is cheapest to reach. Moves with the same list share one flow field.
    pub fn to_nearest(goals: impl IntoIterator<Item = impl Into<Vec3>>) -> Self {
        Self::new(Target::Nearest(Arc::new(goals.into_iter().map(Into::into).collect())))
    }

    /// Goes to a slot in a formation and stays with it, until the move is aborted or the formation is gone.
    pub fn in_formation(formation: FormationId) -> Self {
        Self::new(Target::Slot(formation)).accept_within(0.1)
    }

    /// Goes to another agent, wherever that one moves. Touching it always counts as arriving.
    pub fn follow(target: AgentId) -> Self {
        Self::new(Target::Agent(target))
    }

    /// Stays with another agent, at an [`offset`](#structfield.offset) from it, until the move is aborted or that agent
    /// is gone.
    pub fn escort(target: AgentId, offset: impl Into<Vec3>) -> Self {
        Self::follow(target).keep_following(true).offset(offset)
    }

    /// Goes from waypoint to waypoint, until the move is aborted or times out. The agent skips the waypoints that it
    /// cannot reach, and waits while it can reach none.
    pub fn patrol(patrol: Patrol) -> Self {
        Self::new(Target::Patrol(Arc::new(patrol)))
    }

    /// Runs from threats, by ways that pass none of them, and chooses again as they move. The move succeeds once every
    /// threat is at the safe distance or gone. It ends as `Partial` if the agent is [cornered](crate::Cause::Cornered).
    ///
    /// Only walkers can flee. The move is aborted if its agent takes off.
    pub fn flee(flee: Flee) -> Self {
        Self::new(Target::Flee(Arc::new(flee)))
    }

    fn new(target: Target) -> Self {
        Self {
            target,
            accept: 0.5,
            add_agent_radius: false,
            add_target_radius: false,
            straight: false,
            allow_partial: true,
            gather: true,
            projection: Projection::Nearest,
            facing: Facing::Ahead,
            timeout: None,
            stuck: StuckPolicy::default(),
            priority: 50,
            repath_interval: 0.5,
            repath_distance: 1.0,
            range: 0.0,
            eye_height: 0.0,
            keep_following: false,
            offset: Vec3::ZERO,
        }
    }

    /// Sets [`accept`](#structfield.accept).
    pub fn accept_within(self, accept: f32) -> Self {
        Self { accept, ..self }
    }

    /// Sets [`add_agent_radius`](#structfield.add_agent_radius).
    pub fn add_agent_radius(self, add_agent_radius: bool) -> Self {
        Self { add_agent_radius, ..self }
    }

    /// Sets [`add_target_radius`](#structfield.add_target_radius).
    pub fn add_target_radius(self, add_target_radius: bool) -> Self {
        Self { add_target_radius, ..self }
    }

    /// Sets [`straight`](#structfield.straight).
    pub fn straight(self, straight: bool) -> Self {
        Self { straight, ..self }
    }

    /// Sets [`allow_partial`](#structfield.allow_partial).
    pub fn allow_partial(self, allow_partial: bool) -> Self {
        Self { allow_partial, ..self }
    }

    /// Sets [`gather`](#structfield.gather).
    pub fn gather(self, gather: bool) -> Self {
        Self { gather, ..self }
    }

    /// Sets [`projection`](#structfield.projection).
    pub fn projection(self, projection: Projection) -> Self {
        Self { projection, ..self }
    }

    /// Sets [`facing`](#structfield.facing).
    pub fn facing(self, facing: Facing) -> Self {
        Self { facing, ..self }
    }

    /// Sets [`timeout`](#structfield.timeout).
    pub fn timeout(self, timeout: f32) -> Self {
        Self { timeout: Some(timeout), ..self }
    }

    /// Sets [`stuck`](#structfield.stuck).
    pub fn stuck(self, stuck: StuckPolicy) -> Self {
        Self { stuck, ..self }
    }

    /// Sets [`priority`](#structfield.priority).
    pub fn priority(self, priority: u8) -> Self {
        Self { priority, ..self }
    }

    /// Sets [`repath_interval`](#structfield.repath_interval).
    pub fn repath_interval(self, repath_interval: f32) -> Self {
        Self { repath_interval, ..self }
    }

    /// Sets [`repath_distance`](#structfield.repath_distance).
    pub fn repath_distance(self, repath_distance: f32) -> Self {
        Self { repath_distance, ..self }
    }

    /// Sets [`range`](#structfield.range).
    pub fn within_range(self, range: f32) -> Self {
        Self { range, ..self }
    }

    /// Sets [`eye_height`](#structfield.eye_height).
    pub fn in_sight(self, eye_height: f32) -> Self {
        Self { eye_height, ..self }
    }

    /// Sets [`keep_following`](#structfield.keep_following).
    pub fn keep_following(self, keep_following: bool) -> Self {
        Self { keep_following, ..self }
    }

    /// Sets [`offset`](#structfield.offset).
    pub fn offset(self, offset: impl Into<Vec3>) -> Self {
        Self { offset: offset.into(), ..self }
    }

    #[inline]
    pub(crate) fn as_flee(&self) -> Option<&Flee> {
        if let Target::Flee(flee) = &self.target { Some(flee) } else { None }
    }

    pub(crate) fn has_range(&self) -> bool {
        self.range > 0.0
    }

    /// Refuses a setting that this kind of move has no use for.
    fn check_fit(&self) -> Result<(), Error> {
        let (is_follow, is_place) = (matches!(self.target, Target::Agent(_)), matches!(self.target, Target::Point(_)));
        let misfits = [
            ("range", self.has_range() && !(is_follow || is_place), "needs a move to one place or to an agent"),
            (
                "keep_following",
                self.keep_following && !(is_follow || is_place),
                "needs a move to one place or to an agent",
            ),
            ("offset", self.offset != Vec3::ZERO && !is_follow, "needs a move to an agent"),
            ("straight", self.straight && self.as_flee().is_some(), "does not go with fleeing"),
            ("eye_height", self.eye_height > 0.0 && !self.has_range(), "needs a range"),
        ];
        misfits.into_iter().find(|misfit| misfit.1).map_or(Ok(()), |(name, _, cause)| Err(Error::value(name, cause)))
    }

    pub(crate) fn validate(&self) -> Result<(), Error> {
        check_range("range", self.range, 0.0, 1000.0)?;
        check_range("eye_height", self.eye_height, 0.0, 1000.0)?;
        self.offset
            .to_array()
            .into_iter()
            .try_for_each(|part| check_range("offset", part, -1000.0, 1000.0).map(drop))?;
        self.check_fit()?;
        match &self.target {
            Target::Point(goal) => check_point("goal", *goal).map(drop)?,
            Target::Agent(_) | Target::Slot(_) => {}
            Target::Nearest(goals) if goals.is_empty() => return Err(Error::value("goals", "is empty")),
            Target::Nearest(goals) => goals.iter().try_for_each(|&goal| check_point("goals", goal).map(drop))?,
            Target::Patrol(patrol) => patrol.validate()?,
            Target::Flee(flee) => flee.validate()?,
        }
        let reaches = match self.projection {
            Projection::Nearest => Vec3::ZERO,
            Projection::Within(reach) | Projection::Below(reach) => Vec3::splat(reach),
            Projection::InBox(half_size) => half_size,
        };
        for reach in reaches.to_array() {
            check_range("projection", reach, 0.0, MAX_DISTANCE)?;
        }
        match self.facing {
            Facing::Point(focus) => check_point("facing", focus).map(drop)?,
            Facing::OnArrival(direction) => check_direction(direction, true).map(drop)?,
            _ => {}
        }
        check_range("accept", self.accept, 0.0, 1e6)?;
        check_range("timeout", self.timeout.unwrap_or(0.0), 0.0, 1e9)?;
        check_range("stuck.seconds", self.stuck.seconds, 0.01, 1e9)?;
        check_range("stuck.progress", self.stuck.progress, 0.0, 1e6)?;
        check_range("stuck.retries", self.stuck.retries as f32, 0.0, 16.0)?;
        check_range("stuck.backoff", self.stuck.backoff, 0.0, 1e6)?;
        check_range("repath_interval", self.repath_interval, 0.0, 1e9)?;
        check_range("repath_distance", self.repath_distance, 0.0, 1e6)?;
        check_range("priority", self.priority.into(), 0.0, 99.0).map(drop)
    }
}
