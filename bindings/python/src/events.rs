//! The crowd's events as Python objects.

use pyo3::prelude::*;
use wayfare::EventKind;

/// Something that happened to an agent. The fields that do not apply to its kind are None.
#[pyclass(module = "wayfare", frozen, get_all)]
#[derive(Default)]
pub struct Event {
    /// The kind of event, such as "move_finished".
    kind: &'static str,
    /// When the event happened, in seconds.
    time: f64,
    agent: u64,
    request: Option<u128>,
    /// How a move ended, such as "success".
    result: Option<&'static str>,
    /// Why the move ended, or why the agent is stuck.
    cause: Option<&'static str>,
    /// The waypoint that a patrol passed.
    waypoint: Option<usize>,
    /// Whether that waypoint, or a link's far end, was reached.
    reached: Option<bool>,
    crossing: Option<u128>,
    link: Option<u64>,
    /// Whether the game must complete or cancel the crossing.
    manual: Option<bool>,
    /// Where a crossing or a teleport leads.
    to: Option<(f32, f32, f32)>,
    /// The agent's new state, such as "off_mesh".
    state: Option<&'static str>,
}

#[pymethods]
impl Event {
    fn __repr__(&self) -> String {
        let details: String =
            [self.result, self.cause, self.state].into_iter().flatten().flat_map(|word| [", ", word]).collect();
        format!("<Event: {} of agent {} at {:.2} s{details}>", self.kind, self.agent, self.time)
    }
}

impl From<&wayfare::Event> for Event {
    fn from(event: &wayfare::Event) -> Self {
        let base = Self { kind: event.kind.name(), time: event.time, agent: event.agent.to_bits(), ..Self::default() };
        let of_move = |request: wayfare::RequestId| Self { request: Some(request.to_bits()), ..base };
        let on_link = |id: wayfare::CrossingId, link: wayfare::LinkId| Self {
            crossing: Some(id.to_bits()),
            link: Some(link.to_bits()),
            ..base
        };
        match event.kind {
            EventKind::MoveFinished { request, result, cause, .. } => {
                Self { result: Some(result.name()), cause: Some(cause.name()), ..of_move(request) }
            }
            EventKind::Stuck { request, cause, .. } => Self { cause: Some(cause.name()), ..of_move(request) },
            EventKind::Teleported { request, to, .. } => Self { to: Some(to.into()), ..of_move(request) },
            EventKind::WaypointPassed { request, waypoint, reached, .. } => {
                Self { waypoint: Some(waypoint), reached: Some(reached), ..of_move(request) }
            }
            EventKind::CrossingStarted { crossing, link, to, manual, .. } => {
                Self { to: Some(to.into()), manual: Some(manual), ..on_link(crossing, link) }
            }
            EventKind::CrossingFinished { crossing, link, completed, .. } => {
                Self { reached: Some(completed), ..on_link(crossing, link) }
            }
            EventKind::StateChanged { state, .. } => Self { state: Some(state.name()), ..base },
            _ => base,
        }
    }
}
