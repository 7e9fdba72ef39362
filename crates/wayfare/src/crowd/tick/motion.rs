//! Moves all agents, in phases that threads share. Each phase writes only to its own agent, and reads of the others
//! only what an earlier phase wrote, so the number of threads changes nothing.

use glam::{Vec2, Vec3};

use super::lane::Lane;
use crate::crowd::handle::Crowd;
use crate::crowd::state::Hazard;
use crate::team::Team;

/// The threads, and memory that is filled anew in each tick.
pub struct Motion {
    team: Team,
    walkers: Lane<Vec2>,
    fliers: Lane<Vec3>,
    hazards: Vec<Hazard>,
    /// By agent: whether its move needs more than the routine look.
    pub(super) is_due: Vec<bool>,
}

impl Motion {
    pub fn new(threads: usize) -> Self {
        let (walkers, fliers, hazards, is_due) = Default::default();
        Self { team: Team::new(threads), walkers, fliers, hazards, is_due }
    }
}

impl Crowd {
    pub(in crate::crowd) fn move_agents(&mut self) {
        self.follow_hazards();
        let (Motion { team, walkers, fliers, is_due, .. }, shared) =
            (&mut self.motion, (&self.society, &self.settings));
        is_due.resize(self.agents.len(), false);
        if self.agents.specs.iter().any(|agent| !agent.fly) {
            walkers.run(team, self.agents.split(), shared, is_due);
        }
        if self.agents.specs.iter().any(|agent| agent.fly) {
            fliers.run(team, self.agents.split(), shared, is_due);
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
