//! A move under way.

use glam::{Vec2, Vec3};

use crate::crowd::api::{Move, Projection, RequestId, Target};
use crate::math::random::Random;

/// A move under way.
#[derive(Clone, Debug)]
pub struct ActiveMove {
    pub id: RequestId,
    pub request: Move,
    pub started: f64,
    /// Seconds so far, without pauses.
    pub elapsed: f64,
    pub search_wait: f32,
    pub is_paused: bool,
    /// Whether the cap on moves lets it be carried out.
    pub is_admitted: bool,
    /// The goal as it was given. For a move that follows an agent, it is where to go to meet that.
    pub goal: Vec3,
    /// The place that the route leads to, or the position of the agent that it follows.
    pub target_point: Vec3,
    /// How near the agent must come to [`centre`](Self::centre), in metres.
    pub reach: f32,
    /// The direction from its goal in which it gets in range, to leave room for others. It is zero if any will do.
    pub bearing: Vec2,
    /// The route leads to a first guess at the goal's near side. Within this many metres of the goal, the agent
    /// chooses again. It is 0 if the choice is final.
    pub reaim_within: f32,
    /// The metres that are left of the route where the agent next looks for doors.
    pub next_door_check: f32,
    /// How many legs in a row got it nowhere.
    pub misses: u32,
    /// It keeps following, and has been reported as near enough.
    pub is_in_range: bool,
    /// Whether the goal has been on the mesh, or need not be. If it then is not, it is unreachable and not invalid.
    pub was_on_mesh: bool,
    pub was_reachable: bool,
    /// The game has put the agent somewhere else since its last path.
    pub is_displaced: bool,
    /// Its routes go round agents that do not budge and obstacles that do not carve; and whether those leave no way.
    pub is_bypassing: bool,
    pub is_plugged: bool,
    /// A shorter way may have opened.
    pub may_have_shortcut: bool,
    /// How many results in a row were overtaken by edits.
    pub discards: u32,
    /// The flow field that it waits for.
    pub awaited: Option<u64>,
    /// A patrol's legs so far. A member of a formation counts its returns to its slot, and a move with a range its
    /// steps further in.
    pub leg: u64,
    /// If it stands at a waypoint or has halted: the seconds until it goes on.
    pub wait: Option<f32>,
    /// When the last route was asked for, by `elapsed`; and the factor on the limits for the next.
    pub planned: f64,
    pub jitter: f32,
    pub random: Random,
    pub watch: ProgressWatch,
}

impl ActiveMove {
    /// The number of a move that the game has not asked for.
    pub const IDLE_MOVE: u64 = u64::MAX;

    pub fn is_idle_move(&self) -> bool {
        self.id.number == Self::IDLE_MOVE
    }

    /// A move that starts at the time `started`, in a crowd with this seed.
    pub fn new(id: RequestId, request: Move, goal: Vec3, started: f64, seed: u64) -> Self {
        Self {
            id,
            was_on_mesh: request.keep_following || matches!(request.target, Target::Patrol(_)),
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
            awaited: None,
            leg: 0,
            wait: None,
            planned: 0.0,
            jitter: 1.0,
            random: Random(Random(seed).next() ^ id.number),
            watch: ProgressWatch::default(),
        }
    }

    pub fn shift_goal(&mut self, goal: Vec3) {
        // The way grows by at most this much, which must not hide that the agent has got past where it was stuck.
        self.watch.stuck_at += self.goal.distance(goal);
        self.goal = goal;
    }

    /// The same for all orders with one goal, and never 0. Those who have caught an agent stay behind when it runs
    /// off, so they are then no longer the group at that goal.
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

    /// A patrol that has tried all of its waypoints in vain stays where it is.
    pub fn takes_partial(&self) -> bool {
        self.request.allow_partial && !(matches!(self.request.target, Target::Patrol(_)) && self.is_cut_off())
    }

    /// Whether it is a patrol that can reach no waypoint, or a follower whose goal is out of reach. It goes on trying,
    /// but raises no event for that.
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

/// Notices that an agent is stuck.
#[derive(Clone, Copy, Debug, Default)]
pub struct ProgressWatch {
    /// Where the move began.
    pub origin: Vec3,
    /// The remaining distance at the last look.
    pub last: f32,
    /// Metres gained, and seconds passed, since it last made progress.
    pub gained: f32,
    pub seconds: f32,
    /// The least remaining distance since it found that no way leads round those who do not budge.
    pub nearest: Option<f32>,
    /// Whether the game has reported a position in that time.
    pub has_report: bool,
    /// How many attempts have failed, and the remaining distance at the first.
    pub attempts: u32,
    pub stuck_at: f32,
    /// Seconds until the next attempt.
    pub backoff: f32,
    /// Seconds off the mesh.
    pub off_mesh_seconds: f32,
    pub has_teleported: bool,
    /// The seconds until it may look again for something that does not budge on its route.
    pub next_blocker_check: f32,
}
