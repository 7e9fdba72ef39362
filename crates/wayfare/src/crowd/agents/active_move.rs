//! The state of one move from its start to its result: its goal, its clocks, and what routing has learnt about it.

use glam::{Vec2, Vec3};

use super::compact::Compact;
use crate::crowd::api::{Move, Projection, RequestId, Target};
use crate::math::random::Random;

/// A move that has started and has not ended.
#[derive(Clone, Debug)]
pub struct ActiveMove {
    pub id: RequestId,
    pub request: Move,
    pub started: f64,
    /// The seconds that the move has run, without pauses.
    pub elapsed: f64,
    /// The seconds that it has spent waiting for searches.
    pub search_wait: f32,
    pub is_paused: bool,
    /// Whether the cap on moves lets this move run.
    pub is_admitted: bool,
    /// The goal before projection. For a move that follows an agent, this is where to go to meet that agent.
    pub goal: Vec3,
    /// The point that the route leads to, or the position of the followed agent.
    pub target_point: Vec3,
    /// How near the agent must come to [`centre`](Self::centre), in metres.
    pub reach: f32,
    /// The direction from the goal in which the agent should get in range, so that it leaves room for others. It is
    /// zero if any direction will do.
    pub bearing: Vec2,
    /// If the route leads to a first guess at the goal's near side, the agent chooses again within this many metres of
    /// the goal. It is 0 if the choice is final.
    pub reaim_within: f32,
    /// The agent next looks for doors when this many metres are left of its route.
    pub next_door_check: f32,
    /// How many legs in a row have failed to get the agent anywhere.
    pub misses: u32,
    /// Whether a move that keeps following was last reported as in range.
    pub is_in_range: bool,
    /// Whether the goal has ever been on the mesh, or need not be. If so, a goal off the mesh makes the move
    /// unreachable and not invalid.
    pub was_on_mesh: bool,
    /// Whether the last route reached the goal.
    pub was_reachable: bool,
    /// Whether the agent has been put somewhere else since it got its last route.
    pub is_displaced: bool,
    /// Whether its routes go round immovable agents and loose obstacles.
    pub is_bypassing: bool,
    /// Whether those leave no way that is worth taking.
    pub is_plugged: bool,
    /// Whether an edit may have opened a shorter way.
    pub may_have_shortcut: bool,
    /// How many search results in a row were discarded because an edit had made them stale.
    pub discards: u32,
    /// How often the agent has changed its way to this goal to avoid a queue.
    pub detours: u8,
    /// The number of the flow field that the move waits for.
    pub awaited: Compact<u64>,
    /// A patrol counts its legs here, a member of a formation its returns to its slot, and a move with a range the
    /// steps that it has taken further in.
    pub leg: u64,
    /// The seconds until the agent goes on, if it stands at a waypoint or has halted.
    pub wait: Compact<f32>,
    /// The value of `elapsed` when the last route was planned.
    pub planned: f64,
    /// A random factor on the interval and the distance after which the route is renewed.
    pub jitter: f32,
    pub random: Random,
    pub watch: ProgressWatch,
}

impl ActiveMove {
    /// The request number of every idle move, which is one that the crowd starts itself and hides from the game.
    pub const IDLE_MOVE: u64 = u64::MAX;

    pub fn is_idle_move(&self) -> bool {
        self.id.number == Self::IDLE_MOVE
    }

    /// A move that starts at the time `started`, in a crowd with this seed.
    pub fn new(id: RequestId, request: Move, goal: Vec3, started: f64, seed: u64) -> Self {
        Self {
            id,
            was_on_mesh: request.keep_following || matches!(request.target, Target::Patrol(_) | Target::Flee(_)),
            request,
            started,
            elapsed: 0.0,
            search_wait: 0.0,
            is_paused: false,
            is_admitted: false,
            goal,
            target_point: goal,
            reach: 0.0,
            bearing: Vec2::ZERO,
            reaim_within: 0.0,
            next_door_check: f32::INFINITY,
            misses: 0,
            is_in_range: false,
            was_reachable: false,
            is_displaced: false,
            is_bypassing: false,
            is_plugged: false,
            may_have_shortcut: false,
            discards: 0,
            detours: 0,
            awaited: Compact::NONE,
            leg: 0,
            wait: Compact::NONE,
            planned: 0.0,
            jitter: 1.0,
            random: Random(Random(seed).next() ^ id.number),
            watch: ProgressWatch::default(),
        }
    }

    pub fn shift_goal(&mut self, goal: Vec3) {
        // The route grows by at most this much. Without the correction, that could hide that the agent has got past
        // where it was stuck.
        self.watch.stuck_at += self.goal.distance(goal);
        self.detours = if goal == self.goal { self.detours } else { 0 };
        self.goal = goal;
    }

    /// A hash that is the same for all moves with one goal, and is never 0. For a chase it includes the chased agent's
    /// anchor, so that chasers who are left behind no longer count as the group at that goal.
    pub fn goal_key(&self, anchor_of: impl Fn(usize) -> Vec3) -> u64 {
        let (first, point) = match self.request.target {
            Target::Agent(id) => (u64::from(id.index) + 1, anchor_of(id.index())),
            _ => (0, self.goal),
        };
        let parts = point.to_array().map(|coordinate| (coordinate + 0.0).to_bits());
        parts.into_iter().fold(first << 32, |name, part| Random(name ^ u64::from(part)).next()) | 1
    }

    /// Whether a route that ends at the nearest point to the goal is worth walking.
    pub fn settles_for(&self, nearest: Vec3) -> bool {
        self.takes_partial() || nearest.distance(self.centre()) <= self.reach
    }

    /// Whether the move accepts a partial route. A patrol that has tried all of its waypoints in vain does not, and so
    /// stays where it is.
    pub fn takes_partial(&self) -> bool {
        self.request.allow_partial && !(matches!(self.request.target, Target::Patrol(_)) && self.is_cut_off())
    }

    /// Whether this is a patrol that can reach no waypoint, or a follower whose goal is out of reach. Such a move goes
    /// on trying, but raises no more events for its failures.
    pub fn is_cut_off(&self) -> bool {
        match &self.request.target {
            Target::Patrol(patrol) => self.misses as usize >= patrol.lap(),
            _ => self.misses > 0,
        }
    }

    /// The point that distances to the goal are measured from.
    #[inline]
    pub fn centre(&self) -> Vec3 {
        match (&self.request.target, self.request.projection) {
            (Target::Agent(_), _) => self.target_point,
            (_, Projection::Below(_)) if !self.request.has_range() => self.goal.with_y(self.target_point.y),
            _ => self.goal,
        }
    }

    pub fn is_member(&self) -> bool {
        matches!(self.request.target, Target::Slot(_))
    }
}

/// The measurements by which the review notices that an agent is stuck.
#[derive(Clone, Copy, Debug, Default)]
pub struct ProgressWatch {
    /// Where the agent stood when it set off.
    pub origin: Vec3,
    /// The metres that were left of the route in the last tick.
    pub last: f32,
    /// The metres that the agent has gained since it last made progress.
    pub gained: f32,
    /// The seconds that have passed since then.
    pub seconds: f32,
    /// The fewest metres that have been left of the route since no bypass was found.
    pub nearest: Compact<f32>,
    /// Whether the game has reported a position since the agent last made progress.
    pub has_report: bool,
    /// How many attempts have failed.
    pub attempts: u32,
    /// The metres that were left of the route at the first failure.
    pub stuck_at: f32,
    /// The seconds until the next attempt.
    pub backoff: f32,
    /// How long the agent has been off the mesh.
    pub off_mesh_seconds: f32,
    pub has_teleported: bool,
    /// The seconds until the agent may look again for something immovable on its route.
    pub next_blocker_check: f32,
}
