//! The cap on how many moves run at once. Moves over the cap wait, first come, first served.

use std::collections::VecDeque;

use crate::crowd::api::{CrowdSettings, RequestId};

#[derive(Clone, Debug, Default)]
pub struct Admission {
    /// How many of the game's moves have been admitted and are under way.
    pub running: u32,
    /// The moves that wait. An entry whose move has ended or been set aside is skipped when its turn comes.
    pub waiting: VecDeque<RequestId>,
}

impl Admission {
    /// Admits a move and returns true if there is room and no other waits. Otherwise the move joins the queue.
    pub fn admit(&mut self, request: RequestId, settings: &CrowdSettings) -> bool {
        let has_room = self.waiting.is_empty() && self.has_room(settings);
        if has_room {
            self.running += 1;
        } else {
            self.waiting.push_back(request);
        }
        has_room
    }

    pub fn has_room(&self, settings: &CrowdSettings) -> bool {
        settings.max_active_moves.is_none_or(|most| self.running < most)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::crowd::api::AgentId;

    #[test]
    fn a_new_move_does_not_jump_the_queue() {
        let settings = CrowdSettings { max_active_moves: Some(1), ..CrowdSettings::default() };
        let request = |number| RequestId { number, agent: AgentId { index: 0, generation: 0 } };
        let mut admission = Admission::default();
        assert!(admission.admit(request(0), &settings));
        assert!(!admission.admit(request(1), &settings));
        admission.running = 0;
        assert!(!admission.admit(request(2), &settings));
        assert_eq!(admission.waiting, [request(1), request(2)]);
    }
}
