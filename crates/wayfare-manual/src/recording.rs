//! Records what the running program prints, and the state of its crowd after each step.

use std::cell::RefCell;
use std::fmt::Arguments;

use wayfare::{AgentId, Crowd, Level, Snapshot, Vec3};

/// What one program has done.
#[derive(Default)]
pub struct Recording {
    pub printed: String,
    /// The level that its crowd walked on, if it stepped one.
    pub level: Option<Level>,
    pub steps: Vec<Step>,
}

/// A crowd after one step.
pub struct Step {
    pub snapshot: Snapshot,
    pub positions: Vec<(AgentId, Vec3)>,
}

thread_local! {
    static RECORDING: RefCell<Recording> = RefCell::default();
}

pub fn record_line(line: Arguments) {
    let line = format!("{line}\n");
    RECORDING.with_borrow_mut(|recording| recording.printed += &line);
}

/// The build script adds a call of this after each `crowd.step` of a program.
pub fn record_step(level: &Level, crowd: &Crowd) {
    let positions = crowd.agents().map(|agent| (agent.id(), agent.position())).collect();
    RECORDING.with_borrow_mut(|recording| {
        recording.level.get_or_insert_with(|| level.clone());
        recording.steps.push(Step { snapshot: crowd.snapshot(), positions });
    });
}

/// Ends the recording, and starts an empty one.
pub fn take() -> Recording {
    RECORDING.take()
}
