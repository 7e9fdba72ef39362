//! Raises `RangeChanged` for moves that keep following. The limits for coming into range and for leaving it differ, so
//! that the events do not flicker.

use super::arrival::is_goal_in_view;
use super::context::ReviewContext;
use crate::crowd::moves::{FOLLOWING_MARGIN, SLACK, following_distance};

/// A follower that was in range falls out of it this many metres beyond its acceptance radius.
const BEHIND: f32 = 1.0;

impl ReviewContext<'_> {
    /// Reports when a move that keeps following has come into range, or has fallen out of it.
    pub(super) fn watch_range(&mut self, index: usize) {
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
        // A follower that goes round a corner after its target stays in range, but one that stands behind a wall does
        // not.
        let needs_view = !active.is_in_range || active.request.has_range() || active.wait.is_some();
        if position.distance(active.centre()) > limit {
            self.move_context().report_range(index, false);
        } else if needs_view && self.agents.is_turn_of(index) {
            let in_range = is_goal_in_view(self.agents, index, active, position);
            self.move_context().report_range(index, in_range);
        }
    }
}
