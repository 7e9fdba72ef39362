//! The progress and the cancellation of long work.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use crate::error::Error;

/// Watches or cancels long work from another thread. Clones share one state.
#[derive(Clone, Debug, Default)]
pub struct Progress(Arc<ProgressState>);

#[derive(Debug, Default)]
struct ProgressState {
    done: AtomicUsize,
    total: AtomicUsize,
    cancelled: AtomicBool,
}

impl Progress {
    /// Makes a progress with nothing done, which is not cancelled.
    pub fn new() -> Self {
        Self::default()
    }

    /// How much of the work is done, from 0 to 1.
    pub fn fraction(&self) -> f32 {
        (self.0.done.load(Relaxed) as f32 / self.0.total.load(Relaxed).max(1) as f32).min(1.0)
    }

    /// Asks the work to stop. The work returns [`Error::Cancelled`] once the tiles in hand are finished.
    pub fn cancel(&self) {
        self.0.cancelled.store(true, Relaxed);
    }

    /// Starts the count anew, for work of this many steps.
    pub(crate) fn begin(&self, steps: usize) {
        self.0.done.store(0, Relaxed);
        self.0.total.store(steps, Relaxed);
    }

    pub(crate) fn advance(&self) {
        self.advance_by(1);
    }

    pub(crate) fn advance_by(&self, steps: usize) {
        if steps > 0 {
            self.0.done.fetch_add(steps, Relaxed);
        }
    }

    /// Fails if the work has been cancelled.
    pub(crate) fn check(&self) -> Result<(), Error> {
        if self.0.cancelled.load(Relaxed) { Err(Error::Cancelled) } else { Ok(()) }
    }
}
