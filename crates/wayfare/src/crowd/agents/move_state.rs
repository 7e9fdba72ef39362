//! What an agent is doing: its moves, the search that it waits for, and its state at doors and links.

use glam::Vec3;

use super::active_move::ActiveMove;
use super::sparse::Sparse;
use crate::crowd::api::{Cause, CrossingId, MoveResult, RequestId};
use crate::mesh::{DoorId, LinkId};

/// How a route or a move has ended.
pub type MoveOutcome = (MoveResult, Cause);

#[derive(Clone, Debug, Default)]
pub struct MoveState {
    pub generation: u32,
    pub is_alive: bool,
    pub active: Option<ActiveMove>,
    /// The move that is taken up again when `active` ends.
    pub set_aside: Option<Box<ActiveMove>>,
    pub halt: Sparse<Halt>,
    pub announced_doors: Sparse<AnnouncedDoors>,
    /// The kind of search that the agent is queued for.
    pub search_kind: Option<SearchKind>,
    /// Whether the agent's index is in the search queue. The entry outlasts a move, so a new move keeps the old one's
    /// turn.
    pub is_queued: bool,
    /// Whether the agent's index is in the queue of long searches.
    pub is_postponed: bool,
    /// Whether a search slot is working for the agent.
    pub is_searching: bool,
    pub dead_end: Sparse<DeadEnd>,
    pub ticket: Sparse<LinkTicket>,
    pub crossing: Sparse<LinkCrossing>,
    /// Whether an edit has covered the agent and left no way out. Ground that is merely near may then be behind a wall.
    pub is_buried: bool,
    /// Where this agent's chasers gather. The point moves only when the agent has gone some way from it.
    pub anchor: Vec3,
}

impl MoveState {
    /// The active move, unless that is an idle move, which the game does not see.
    pub fn request(&self) -> Option<&ActiveMove> {
        self.active.as_ref().filter(|active| !active.is_idle_move())
    }

    /// The active move and the one that is set aside.
    pub fn moves(&self) -> impl Iterator<Item = &ActiveMove> {
        self.active.iter().chain(self.set_aside.as_deref())
    }

    /// Forgets what was true only where the agent stood.
    pub fn forget_place(&mut self) {
        self.is_buried = false;
        self.forget_dead_end();
    }

    /// Lets an unreachable goal be tried again. A move that only waits for a way to open tries at once.
    pub fn forget_dead_end(&mut self) {
        self.dead_end.take();
        if let Some(active) = self.active.as_mut().filter(|active| active.is_cut_off()) {
            active.wait.set(active.wait.get().map(|_| 0.0));
        }
    }

    pub fn is_pending(&self) -> bool {
        self.search_kind.is_some() || self.is_searching
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SearchKind {
    /// The next stage of a long route.
    Stage,
    /// A new route, which is refined in stages if it is long.
    Route,
    /// A route in one piece, for when stages have not worked out.
    WholeRoute,
    /// A route in one piece, with penalties for congested passages.
    Detour,
}

/// A goal that was found unreachable, and the nearest point to it. It holds until an edit may have opened a way.
#[derive(Clone, Copy, Debug)]
pub struct DeadEnd {
    pub goal: Vec3,
    pub nearest: Vec3,
}

/// The outcome of a route at whose end the agent stands while its move goes on. The agent is turning to its facing,
/// keeping its slot, or waiting for what it follows to move.
#[derive(Clone, Copy, Debug)]
pub struct Halt {
    pub result: MoveResult,
    pub cause: Cause,
    /// Where the move's goal was when the agent halted.
    pub goal: Vec3,
}

/// The doors that an agent has announced and has not yet left.
#[derive(Clone, Copy, Debug, Default)]
pub struct AnnouncedDoors {
    pub doors: [Option<DoorId>; 4],
    /// The door that the agent waits at, and for how many seconds it has waited.
    pub awaited: Option<(DoorId, f32)>,
}

/// A place in the queue for a link of limited capacity.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LinkTicket {
    pub link: LinkId,
    /// Lower numbers came first.
    pub number: u64,
    /// Whether the agent waits at the link's `from`.
    pub is_forward: bool,
    pub is_granted: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct LinkCrossing {
    pub id: CrossingId,
    pub link: LinkId,
    /// The move that began the crossing. The crossing goes on even if that move ends.
    pub request: RequestId,
    /// Where the agent left the ground.
    pub start: Vec3,
    pub is_forward: bool,
    /// Where the link's far end was when the landing was chosen.
    pub far_end: Vec3,
    pub seconds: f32,
    pub is_manual: bool,
    /// Whether the crossing has been given up and reported as finished, and the agent is on its way back.
    pub is_returning: bool,
}
