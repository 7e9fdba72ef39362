//! The events that users read, and the clock that dates them.

use super::agents::Agents;
use super::api::{AgentId, Event, EventKind, MoveResult};

#[derive(Clone, Debug, Default)]
pub struct EventLog {
    pub time: f64,
    /// The first `shown` events are those that [`Crowd::events`](crate::Crowd::events) returns. The rest come from
    /// calls since the last step.
    pub events: Vec<Event>,
    pub shown: usize,
}

impl EventLog {
    /// Records an event of the agent with this index.
    pub fn emit(&mut self, agents: &Agents, agent: usize, kind: EventKind) {
        self.push(agents.tick, agents.id(agent), kind);
    }

    pub fn push(&mut self, tick: u64, agent: AgentId, kind: EventKind) {
        let time = self.time;
        if let EventKind::MoveFinished { request, result, cause, started, search_wait, blocker } = kind {
            macro_rules! report {
                ($level:ident) => {
                    tracing::$level!(
                        target: "wayfare::crowd", time, agent = agent.index, request = request.number,
                        result = result.name(), %cause, ?blocker, seconds = time - started, search_wait, "move_finished"
                    )
                };
            }
            match result {
                MoveResult::Invalid | MoveResult::Blocked | MoveResult::OffPath => report!(warn),
                _ => report!(debug),
            }
        } else {
            tracing::debug!(target: "wayfare::crowd", time, agent = agent.index, details = ?kind, "{}", kind.name());
        }
        self.events.push(Event { time, tick, agent, kind });
    }
}
