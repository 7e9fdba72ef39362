//! A piece of work that any thread may run.

use std::sync::Arc;

/// A share of a bake, a publish, a batch of paths or a crowd's step.
///
/// Every job should be run in the end, but no call waits for one that has not begun: the thread that wants the result
/// does that work itself. A job that comes too late returns at once.
pub struct Job(pub(super) Arc<dyn Work>);

pub(super) trait Work: Send + Sync {
    /// It does not unwind.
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
