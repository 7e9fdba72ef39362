//! The state that all moves share, and what starting or ending a move borrows from the crowd.

use super::admission::Admission;
use crate::crowd::agents::Agents;
use crate::crowd::api::CrowdSettings;
use crate::crowd::blame::{BlameCache, BlameContext};
use crate::crowd::events::EventLog;
use crate::crowd::obstacles::LooseObstacle;
use crate::crowd::searches::SearchQueue;
use crate::query::{Path, Query};
use crate::world::World;

/// What the crowd knows of moves beyond each agent's own [`MoveState`](crate::crowd::agents::MoveState).
#[derive(Default)]
pub struct Moves {
    /// The number that the next move gets.
    pub next_request: u64,
    pub admission: Admission,
    pub blame: BlameCache,
    /// Scratch memory for finding a patrol's nearest waypoint.
    pub path: Path,
}

impl Moves {
    /// Takes the state of a snapshot, and drops what was cached for another.
    pub fn restore(&mut self, admission: &Admission, next_request: u64) {
        self.admission.clone_from(admission);
        self.next_request = next_request;
        self.blame.forget_meshes();
    }
}

/// What starting, changing or ending a move borrows. Placement and formations work through it too.
pub struct MoveContext<'a> {
    pub world: &'a World,
    pub settings: &'a CrowdSettings,
    pub obstacles: &'a [LooseObstacle],
    pub agents: &'a mut Agents,
    pub searches: &'a mut SearchQueue,
    pub log: &'a mut EventLog,
    pub query: &'a mut Query,
    pub moves: &'a mut Moves,
}

impl MoveContext<'_> {
    pub fn blame_context(&mut self) -> BlameContext<'_> {
        let Self { world, settings, obstacles, agents, searches, query, moves, .. } = self;
        BlameContext {
            world,
            settings,
            obstacles,
            agents,
            enclosures: &searches.enclosures,
            query,
            cache: &mut moves.blame,
        }
    }
}
