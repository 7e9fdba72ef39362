//! A piece of work that any thread may run.

use std::sync::Arc;

/// A share of a bake, a publish, a batch of paths or a crowd's step.
///
/// Run every job sooner or later. No call waits for a job that has not begun, since the thread that wants the result
/// does that work itself. A job that is run too late returns at once.
pub struct Job(pub(super) Arc<dyn Work>);

pub(super) trait Work: Send + Sync {
    /// Does the work. It must not unwind, since it may run on a thread of the game's.
    fn run(&self);
}

impl Job {
    /// Does the work. A job of a bake or a background publish may take as long as that does.
    pub fn run(self) {
        self.0.run();
    }
}

impl std::fmt::Debug for Job {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Job").finish_non_exhaustive()
    }
}
