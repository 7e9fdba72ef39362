//! Work that goes on while its owner does something else.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use super::job::{Job, Work};
use super::process::process_id;
use super::progress::Progress;
use super::system::submit;
use crate::error::Error;

type TaskFunction<T> = Arc<dyn Fn(&Progress) -> Result<T, Error> + Send + Sync>;

/// A result that another thread is working on. Dropping this cancels the work.
pub struct Background<T>(Arc<BackgroundTask<T>>);

struct BackgroundTask<T> {
    /// Gives the same result each time it is called, unless it is cancelled.
    function: TaskFunction<T>,
    progress: Progress,
    /// The process that started the work, to detect a fork.
    process: u32,
    is_begun: AtomicBool,
    /// Holds `None` if the work has panicked.
    result: OnceLock<Option<Result<T, Error>>>,
}

impl<T: Send + Sync> Work for BackgroundTask<T> {
    fn run(&self) {
        if !self.is_begun.swap(true, Ordering::AcqRel) {
            _ = self.result.set(catch_unwind(AssertUnwindSafe(|| (self.function)(&self.progress))).ok());
        }
    }
}

impl<T: Clone + Send + Sync + 'static> Background<T> {
    /// Starts the work on another thread. Where no thread can be had, the work is done at once.
    pub fn start(function: impl Fn(&Progress) -> Result<T, Error> + Send + Sync + 'static) -> Self {
        Self::new(Arc::new(function)).submitted()
    }

    /// Wraps a result that is already known.
    pub fn finished(result: Result<T, Error>) -> Self {
        let done = Self::new(Arc::new(move |_| result.clone()));
        done.0.run();
        done
    }

    fn new(function: TaskFunction<T>) -> Self {
        let (progress, is_begun, result) = Default::default();
        Self(Arc::new(BackgroundTask { function, progress, process: process_id(), is_begun, result }))
    }

    fn submitted(self) -> Self {
        // The job gets a thread of its own if need be, so that it does not wait behind a long bake.
        if !submit(Job(self.0.clone()), usize::MAX) {
            self.0.run();
        }
        self
    }

    pub fn progress(&self) -> &Progress {
        &self.0.progress
    }

    /// Starts the same work anew if it has been cancelled, and otherwise returns this.
    pub fn restarted_if_cancelled(self: &Arc<Self>) -> Arc<Self> {
        if self.progress().check().is_ok() {
            return self.clone();
        }
        Arc::new(Self::new(self.0.function.clone()).submitted())
    }

    /// Whether another thread has yet to finish the work.
    pub fn is_busy(&self) -> bool {
        self.0.result.get().is_none() && !self.is_orphaned()
    }

    /// Whether the work was unfinished when this process was forked, so that no thread here is doing it.
    fn is_orphaned(&self) -> bool {
        self.0.result.get().is_none() && self.0.process != process_id()
    }

    /// Waits for the result. The caller does the work itself if no other thread has begun it.
    pub fn wait(&self) -> Result<T, Error> {
        let result = if self.is_orphaned() {
            (self.0.function)(self.progress())
        } else {
            self.0.run();
            self.0.result.wait().clone().expect("background work does not panic")
        };
        self.progress().check().and(result)
    }
}

impl<T> Drop for Background<T> {
    fn drop(&mut self) {
        self.0.progress.cancel();
    }
}
