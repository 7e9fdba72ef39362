//! What an agent is doing. Only the serial phases of a tick change it.

use glam::Vec3;

use super::sparse::Sparse;
use crate::crowd::terms::{CrossingId, Move, RequestId, Target};
use crate::mesh::LinkId;
use crate::random::Random;

#[derive(Clone, Debug, Default)]
pub struct Mind {
    pub generation: u32,
    pub is_alive: bool,
    pub order: Option<Order>,
    /// The search that it waits for.
    pub need: Option<Need>,
    /// Whether its index is in the search queue. That outlasts a move, so a new one keeps the old one's turn.
    pub is_queued: bool,
    /// The same for the queue of long searches.
    pub is_postponed: bool,
    pub is_searching: bool,
    pub dead_end: Sparse<DeadEnd>,
    pub ticket: Sparse<Ticket>,
    pub crossing: Sparse<Crossing>,
    /// It is covered with no way out, so ground that is merely near may be behind a wall.
    pub is_buried: bool,
    /// Where its chasers gather. That moves only when the agent has gone some way.
    pub anchor: Vec3,
}

impl Mind {
    /// Its move, if the game has asked for that.
    pub fn request(&self) -> Option<&Order> {
        self.order.as_ref().filter(|order| !order.is_errand())
    }

    /// Drops what held only where it stood.
    pub fn forget_place(&mut self) {
        self.dead_end.take();
        self.is_buried = false;
    }

    pub fn is_pending(&self) -> bool {
        self.need.is_some() || self.is_searching
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Need {
    /// The next stage of its route.
    Stage,
    Route,
    /// A route in one piece, since its stages did not work out.
    WholeRoute,
    /// A route in one piece that reckons with queues.
    Detour,
}

/// A goal that was found unreachable, with nothing opened since.
#[derive(Clone, Copy, Debug)]
pub struct DeadEnd {
    pub goal: Vec3,
    pub nearest: Vec3,
}

/// A move under way.
#[derive(Clone, Debug)]
pub struct Order {
    pub id: RequestId,
    pub request: Move,
    pub started: f64,
    /// Seconds so far, without pauses.
    pub elapsed: f64,
    pub search_wait: f32,
    pub is_paused: bool,
    /// Whether the cap on moves lets it be carried out.
    pub is_admitted: bool,
    /// What the search is to aim at, before projection.
    pub goal: Vec3,
    /// What the agent must come near: the projected goal, or the agent that it follows.
    pub spot: Vec3,
    /// How near, in metres.
    pub reach: f32,
    /// Whether the goal has been on the mesh. If it then is not, it is unreachable and not invalid.
    pub was_on_mesh: bool,
    pub was_reachable: bool,
    /// The game has put the agent somewhere else since its last path.
    pub is_displaced: bool,
    /// Its routes go round agents that do not budge and obstacles that do not carve; and whether those leave no way.
    pub is_bypassing: bool,
    pub is_plugged: bool,
    /// A shorter way may have opened.
    pub is_in_doubt: bool,
    /// How many results in a row were overtaken by edits.
    pub discards: u32,
    /// The flow field that it waits for.
    pub awaited: Option<u64>,
    /// A patrol's legs so far, and the seconds left at its waypoint if it is at one. A member of a formation counts
    /// its returns to its slot, and waits there without end.
    pub leg: u64,
    pub wait: Option<f32>,
    /// When the last route was asked for, by `elapsed`; and the factor on the limits for the next.
    pub planned: f64,
    pub jitter: f32,
    pub random: Random,
    pub watch: Watch,
}

impl Order {
    /// The number of a move that the game has not asked for.
    pub const ERRAND: u64 = u64::MAX;

    pub fn is_errand(&self) -> bool {
        self.id.number == Self::ERRAND
    }

    /// A move that starts at the time `started`, in a crowd with this seed.
    pub fn new(id: RequestId, request: Move, goal: Vec3, started: f64, seed: u64) -> Self {
        Self {
            id,
            request,
            started,
            elapsed: 0.0,
            search_wait: 0.0,
            is_paused: false,
            is_admitted: false,
            goal,
            spot: goal,
            reach: 0.0,
            was_on_mesh: false,
            was_reachable: false,
            is_displaced: false,
            is_bypassing: false,
            is_plugged: false,
            is_in_doubt: false,
            discards: 0,
            awaited: None,
            leg: 0,
            wait: None,
            planned: 0.0,
            jitter: 1.0,
            random: Random(Random(seed).next() ^ id.number),
            watch: Watch::default(),
        }
    }

    pub fn shift_goal(&mut self, goal: Vec3) {
        // The way grows by at most this much, which must not hide that the agent has got past where it was stuck.
        self.watch.stuck_at += self.goal.distance(goal);
        self.goal = goal;
    }

    /// The same for all orders with one goal, and never 0. Those who have caught an agent stay behind when it runs
    /// off, so they are then no longer the group at that goal.
    pub fn goal_name(&self, minds: &[Mind]) -> u64 {
        let (first, point) = match self.request.target {
            Target::Agent(id) => (u64::from(id.index) + 1, minds[id.index()].anchor),
            _ => (0, self.spot),
        };
        let parts = point.to_array().map(|coordinate| (coordinate + 0.0).to_bits());
        parts.into_iter().fold(first << 32, |name, part| Random(name ^ u64::from(part)).next()) | 1
    }

    /// Whether a route that ends at the nearest point to the goal is worth walking.
    pub fn settles_for(&self, nearest: Vec3) -> bool {
        self.request.allow_partial || nearest.distance(self.spot) <= self.reach
    }
}

/// Notices that an agent is stuck.
#[derive(Clone, Copy, Debug, Default)]
pub struct Watch {
    /// Where the move began.
    pub origin: Vec3,
    /// The remaining distance at the last look.
    pub last: f32,
    /// Metres gained, and seconds passed, since it last made progress.
    pub gained: f32,
    pub seconds: f32,
    /// Whether the game has reported a position in that time.
    pub has_report: bool,
    /// How many attempts have failed, and the remaining distance at the first.
    pub attempts: u32,
    pub stuck_at: f32,
    /// Seconds until the next attempt.
    pub backoff: f32,
    /// Seconds off the mesh.
    pub adrift: f32,
    pub has_teleported: bool,
    /// The seconds until it may look again for something that does not budge on its route.
    pub next_look: f32,
}

/// A place in the queue for a link of limited capacity.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ticket {
    pub link: LinkId,
    /// Lower numbers came first.
    pub number: u64,
    /// Whether it waits at the link's `from`.
    pub is_forward: bool,
    pub is_granted: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Crossing {
    pub id: CrossingId,
    pub link: LinkId,
    /// The move that began it. The crossing goes on if that ends.
    pub request: RequestId,
    /// Where the agent left the ground.
    pub start: Vec3,
    pub is_forward: bool,
    /// Where the link's far end was when the landing was chosen.
    pub far_end: Vec3,
    pub seconds: f32,
    pub is_manual: bool,
    /// It has been reported as finished, and the agent is on its way back.
    pub is_returning: bool,
}
