//! What an agent is doing. Only the serial phases of a tick change it.

use glam::Vec3;

use super::active_move::ActiveMove;
use super::sparse::Sparse;
use crate::crowd::api::{Cause, CrossingId, MoveResult, RequestId};
use crate::mesh::{DoorId, LinkId};

/// How a walk or a move has ended.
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
    /// The search that it waits for.
    pub search_kind: Option<SearchKind>,
    /// Whether its index is in the search queue. That outlasts a move, so a new one keeps the old one's turn.
    pub is_queued: bool,
    /// The same for the queue of long searches.
    pub is_postponed: bool,
    pub is_searching: bool,
    pub dead_end: Sparse<DeadEnd>,
    pub ticket: Sparse<LinkTicket>,
    pub crossing: Sparse<LinkCrossing>,
    /// It is covered with no way out, so ground that is merely near may be behind a wall.
    pub is_buried: bool,
    /// Where its chasers gather. That moves only when the agent has gone some way.
    pub anchor: Vec3,
}

impl MoveState {
    /// Its move, if the game has asked for that.
    pub fn request(&self) -> Option<&ActiveMove> {
        self.active.as_ref().filter(|active| !active.is_idle_move())
    }

    /// Drops what held only where it stood.
    pub fn forget_place(&mut self) {
        self.is_buried = false;
        self.forget_dead_end();
    }

    /// Has a goal that was out of reach tried again, at once if the move only waits for that.
    pub fn forget_dead_end(&mut self) {
        self.dead_end.take();
        if let Some(active) = self.active.as_mut().filter(|active| active.is_cut_off()) {
            active.wait = active.wait.map(|_| 0.0);
        }
    }

    pub fn is_pending(&self) -> bool {
        self.search_kind.is_some() || self.is_searching
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SearchKind {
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

/// The end of a walk, at which an agent stands although its move goes on: it turns to its facing, keeps its slot, or
/// waits for what it follows to move.
#[derive(Clone, Copy, Debug)]
pub struct Halt {
    pub result: MoveResult,
    pub cause: Cause,
    /// Where the move's goal was then.
    pub goal: Vec3,
}

/// The doors that an agent has announced and has not yet left.
#[derive(Clone, Copy, Debug, Default)]
pub struct AnnouncedDoors {
    pub doors: [Option<DoorId>; 4],
    /// The one that it waits at, and for how many seconds it has.
    pub awaited: Option<(DoorId, f32)>,
}

/// A place in the queue for a link of limited capacity.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LinkTicket {
    pub link: LinkId,
    /// Lower numbers came first.
    pub number: u64,
    /// Whether it waits at the link's `from`.
    pub is_forward: bool,
    pub is_granted: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct LinkCrossing {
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
