//! TODO

use super::arrival::is_goal_in_view;
use super::context::ReviewContext;
use crate::crowd::moves::{FOLLOWING_MARGIN, SLACK, following_distance};

const BEHIND: f32 = 1.0;

impl ReviewContext<'_> {
    /// Tells when a move that keeps following has come into range, or has fallen out of it.
    pub fn watch_range(&mut self, index: usize) {
        let Some(active) =
            self.agents.move_states[index].active.as_ref().filter(|active| active.request.keep_following)
        else {
            return;
        };
        let limit = match (active.request.has_range(), active.is_in_range) {
            (true, true) => active.reach,
            (true, false) => active.reach * (1.0 - FOLLOWING_MARGIN),
            (false, true) => following_distance(self.agents, index, active) + BEHIND,
            (false, false) => following_distance(self.agents, index, active) + SLACK,
        };
        let position = self.agents.bodies[index].position;
        // Going round a corner after another does not put a follower out of range, but a wall does when it stands.
        let needs_view = !active.is_in_range || active.request.has_range() || active.wait.is_some();
        if position.distance(active.centre()) > limit {
            self.move_context().report_range(index, false);
        } else if needs_view && self.agents.is_turn_of(index) {
            let in_range = is_goal_in_view(self.agents, index, active, position);
            self.move_context().report_range(index, in_range);
        }
    }
}
