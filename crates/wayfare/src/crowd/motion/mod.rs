//! Moves all agents, in phases that threads share. Each phase writes only to its own agent, and reads of the others
//! only what an earlier phase wrote, so the number of threads changes nothing.

mod advance;
mod avoid;
mod contacts;
mod describe;
mod glance;
mod landing;
mod medium;
mod phases;
mod sleep;
mod steer;

pub use describe::sight;
use glam::{Vec2, Vec3};
pub use medium::hazard_gap;
use phases::{Phases, Tick};

use crate::crowd::handle::Crowd;
use crate::crowd::state::{Census, Hazard};
use crate::tasks::ForkJoin;

/// The threads, and memory that can be filled anew from the agents.
pub struct Motion {
    fork_join: ForkJoin,
    walkers: Phases<Vec2>,
    fliers: Phases<Vec3>,
    hazards: Vec<Hazard>,
    /// By agent.
    pub notes: Vec<Note>,
    /// Whether it still shows those who sleep as they are.
    pub is_current: bool,
}

/// What the serial phases are to do for an agent.
#[derive(Clone, Copy, Default)]
pub struct Note {
    /// Its move needs more than the routine look.
    pub is_due: bool,
    /// It has a claim on a lane, or is to get one.
    pub has_claims: bool,
}

impl Motion {
    pub fn new(threads: usize) -> Self {
        let (walkers, fliers, hazards, notes) = Default::default();
        Self { fork_join: ForkJoin::new(threads), walkers, fliers, hazards, notes, is_current: false }
    }
}

impl Crowd {
    pub(in crate::crowd) fn move_agents(&mut self) {
        self.follow_hazards();
        let has_news = std::mem::take(&mut self.agents.has_news);
        if has_news {
            self.agents.census = Census::of(&self.agents.specs);
        }
        let Motion { fork_join, walkers, fliers, notes, is_current, .. } = &mut self.motion;
        notes.clear();
        notes.resize(self.agents.len(), Note::default());
        let (society, settings) = (&self.society, &self.settings);
        let seeks = has_news || self.agents.split().0.phase == 0;
        let refreshes = !std::mem::replace(is_current, true) || has_news || (seeks && !society.observers.is_empty());
        if self.agents.census.has_walkers {
            fliers.note_woken(&self.agents.is_asleep);
            let (cast, parts) = self.agents.split();
            walkers.run(fork_join, Tick { cast, society, settings, seeks, refreshes }, parts, notes);
        }
        if self.agents.census.has_fliers {
            let (cast, parts) = self.agents.split();
            fliers.run(fork_join, Tick { cast, society, settings, seeks, refreshes }, parts, notes);
        }
    }

    fn follow_hazards(&mut self) {
        let (old, new) = (&self.society.hazards, &mut self.motion.hazards);
        new.clear();
        new.extend(self.world.loose_obstacles().filter_map(|(id, obstacle)| {
            let last = old.binary_search_by_key(&id, |hazard| hazard.id).ok().map(|at| &old[at]);
            Hazard::follow(id, obstacle, last, self.agents.dt)
        }));
        std::mem::swap(&mut self.society.hazards, new);
    }
}
