//! The object that describes an order to an agent.

use godot::builtin::AnyArray;
use godot::prelude::*;
use wayfare::{AgentId, Facing, Flee, FormationId, Patrol, Projection};
use wayfare_godot_common::{Outcome, count};

use crate::space::{METRE, Points, Space, Vector};

/// Finds the library's ids for the agents' nodes that a move names.
pub trait Names {
    fn agent(&self, node: Option<InstanceId>) -> Outcome<AgentId>;
    fn formation(&self, leader: Option<InstanceId>) -> Outcome<FormationId>;
}

/// Nodes are held by id, so that a move is safe to keep after they are freed.
enum Goal {
    Point(Vector),
    Nearest(Points),
    Agent(Option<InstanceId>),
    Slot(Option<InstanceId>),
    Patrol { waypoints: Points, wait: f32, is_looping: bool },
    Flee { threats: Vec<Variant>, distance: f32 },
}

#[derive(Clone, Copy, Default)]
enum Face {
    #[default]
    Ahead,
    Point(Vector),
    Agent(Option<InstanceId>),
    OnArrival(Vector),
}

/// An order for an agent: where to go, and how.
///
/// Make one with `to`, `follow` or another static method, set its options, and pass it to an agent's `start_move`.
#[derive(GodotClass)]
#[cfg_attr(feature = "2d", class(init, rename = WayfareMove2D))]
#[cfg_attr(feature = "3d", class(init, rename = WayfareMove3D))]
pub struct Move {
    goal: Option<Goal>,
    face: Face,
    /// The agent has arrived when it is this near, with no wall in between.
    #[var]
    #[init(val = 0.5 * METRE)]
    accept: f32,
    /// Whether the agent's radius is added to `accept`.
    #[var]
    add_agent_radius: bool,
    /// Whether the radius of the agent that is followed is added to `accept`.
    #[var]
    add_target_radius: bool,
    /// Whether the agent goes as near as it can to a goal that is unreachable.
    #[var]
    #[init(val = true)]
    allow_partial: bool,
    /// If this is over 0, the move succeeds within this straight distance of the goal, whatever lies between. It
    /// is the manual's `range`, which in GDScript is the name of a function.
    #[var]
    within_range: f32,
    /// If this is over 0, being `within_range` also needs a clear line of sight at this height.
    #[var]
    eye_height: f32,
    /// Whether the move goes on after the agent has arrived, so that it stays with its goal.
    #[var]
    keep_following: bool,
    /// Whether agents with one goal succeed on touching the group that has gathered there.
    #[var]
    #[init(val = true)]
    gather: bool,
    /// Where the goal lies from the agent that is followed: x to its right, y above it and z ahead of it.
    #[var]
    offset: Vector3,
    /// From 0, the most important, to 99. A move cannot replace a more important one.
    #[var]
    #[init(val = 50)]
    priority: i64,
    /// How far the goal may lie from the mesh. With 0, it is 2 m.
    #[var]
    snap: f32,
    /// Whether the agent walks straight to the goal, with no search.
    #[var]
    straight: bool,
    /// A time limit in seconds, or 0 for none.
    #[var]
    timeout: f32,
    /// The seconds between renewals of the path to a goal that moves.
    #[var]
    #[init(val = 0.5)]
    repath_interval: f32,
    /// The path is renewed sooner if the goal has moved this far.
    #[var]
    #[init(val = METRE)]
    repath_distance: f32,
    /// Whether a patrol that was interrupted goes on at its nearest waypoint, and not at the one that was next.
    #[var]
    resume_at_nearest: bool,
    /// The agent is stuck after this many seconds without progress.
    #[var]
    #[init(val = 2.0)]
    stuck_seconds: f32,
    /// How often a stuck agent tries again before its move ends as blocked.
    #[var]
    #[init(val = 3)]
    stuck_retries: i64,
    /// Whether an agent that has used up its retries jumps to the end of its route.
    #[var]
    stuck_teleport: bool,
}

#[godot_api]
impl Move {
    /// Goes to a place.
    #[func]
    pub fn to(position: Vector) -> Gd<Self> {
        Self::with(Goal::Point(position))
    }

    /// Goes to whichever of several places is cheapest to reach.
    #[func]
    fn to_nearest(positions: Points) -> Gd<Self> {
        Self::with(Goal::Nearest(positions))
    }

    /// Goes to another agent, wherever that moves.
    #[func]
    fn follow(agent: Option<Gd<Node>>) -> Gd<Self> {
        Self::with(Goal::Agent(id_of(agent)))
    }

    /// Stays with another agent, at an `offset` from it.
    #[func]
    fn escort(agent: Option<Gd<Node>>, offset: Vector3) -> Gd<Self> {
        let mut escort = Self::follow(agent);
        escort.bind_mut().offset = offset;
        escort.bind_mut().keep_following = true;
        escort
    }

    /// Goes from waypoint to waypoint, and waits at each for some seconds. It goes round in a loop, or back and forth.
    #[func]
    fn patrol(waypoints: Points, #[opt(default = 0.0)] wait: f32, #[opt(default = true)] looping: bool) -> Gd<Self> {
        Self::with(Goal::Patrol { waypoints, wait, is_looping: looping })
    }

    /// Runs until every threat is a distance away. A threat is an agent or a point.
    #[func]
    fn flee(threats: AnyArray, safe_distance: f32) -> Gd<Self> {
        Self::with(Goal::Flee { threats: threats.iter_shared().collect(), distance: safe_distance })
    }

    /// Takes a slot in the `formation` of another agent. Its `accept` is a tenth of a metre.
    #[func]
    fn in_formation(leader: Option<Gd<Node>>) -> Gd<Self> {
        let mut order = Self::with(Goal::Slot(id_of(leader)));
        order.bind_mut().accept = 0.1 * METRE;
        order
    }

    /// Makes the agent face a point as it goes.
    #[func]
    fn face_point(&mut self, position: Vector) {
        self.face = Face::Point(position);
    }

    /// Makes the agent face another as it goes.
    #[func]
    fn face_agent(&mut self, agent: Option<Gd<Node>>) {
        self.face = Face::Agent(id_of(agent));
    }

    /// Makes the agent turn to a direction when it arrives.
    #[func]
    fn face_on_arrival(&mut self, direction: Vector) {
        self.face = Face::OnArrival(direction);
    }
}

impl Move {
    fn with(goal: Goal) -> Gd<Self> {
        let mut order = Self::new_gd();
        order.bind_mut().goal = Some(goal);
        order
    }

    /// Returns the library's move.
    pub fn resolve(&self, space: Space, names: &impl Names) -> Outcome<wayfare::Move> {
        let mut order = self
            .resolve_goal(space, names)?
            .accept_within(space.to_metres(self.accept))
            .add_agent_radius(self.add_agent_radius)
            .add_target_radius(self.add_target_radius)
            .allow_partial(self.allow_partial)
            .keep_following(self.keep_following)
            .gather(self.gather)
            .offset(self.offset.to_array().map(|length| space.to_metres(length)))
            .priority(count("priority", self.priority)?)
            .straight(self.straight)
            .repath_interval(self.repath_interval)
            .repath_distance(space.to_metres(self.repath_distance));
        (order.range, order.eye_height) = (space.to_metres(self.within_range), space.to_metres(self.eye_height));
        order.timeout = (self.timeout != 0.0).then_some(self.timeout);
        order.stuck.retries = count("stuck_retries", self.stuck_retries)?;
        (order.stuck.seconds, order.stuck.teleport) = (self.stuck_seconds, self.stuck_teleport);
        if self.snap != 0.0 {
            order.projection = Projection::Within(space.to_metres(self.snap));
        }
        Ok(order.facing(match self.face {
            Face::Ahead => Facing::Ahead,
            Face::Point(point) => Facing::Point(space.to_local(point)),
            Face::Agent(agent) => Facing::Agent(names.agent(agent)?),
            Face::OnArrival(direction) => Facing::OnArrival(space.vector_to_local(direction)),
        }))
    }

    fn resolve_goal(&self, space: Space, names: &impl Names) -> Outcome<wayfare::Move> {
        Ok(match self.goal.as_ref().ok_or("the move has no goal; make it with `to`, `follow` or the like")? {
            Goal::Point(point) => wayfare::Move::to(space.to_local(*point)),
            Goal::Nearest(points) => wayfare::Move::to_nearest(space.points_to_local(points)),
            Goal::Agent(agent) => wayfare::Move::follow(names.agent(*agent)?),
            Goal::Slot(leader) => wayfare::Move::in_formation(names.formation(*leader)?),
            Goal::Patrol { waypoints, wait, is_looping } => {
                let empty = if *is_looping { Patrol::looping() } else { Patrol::back_and_forth() };
                let round = space.points_to_local(waypoints).into_iter().fold(empty, |all, at| all.through(at, *wait));
                wayfare::Move::patrol(round.resume_at_nearest(self.resume_at_nearest))
            }
            Goal::Flee { threats, distance } => {
                let mut flee = Flee::until(space.to_metres(*distance));
                for threat in threats {
                    flee = match threat.try_to::<Vector>() {
                        Ok(point) => flee.from_point(space.to_local(point)),
                        Err(_) => flee.from_agent(names.agent(id_of(threat.try_to().ok()))?),
                    };
                }
                wayfare::Move::flee(flee)
            }
        })
    }
}

pub fn id_of(node: Option<Gd<Node>>) -> Option<InstanceId> {
    node.map(|node| node.instance_id_unchecked())
}
