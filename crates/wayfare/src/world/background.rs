//! A batch of edits that is being built on another thread.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, OnceLock};

use super::rebuild::{Built, Job};
use crate::error::Error;
use crate::work::Progress;

/// A world shares it with its snapshots. The work is cancelled once none of them is left.
pub struct Background {
    /// `None` if the result was read from a file.
    job: Option<Arc<Job>>,
    pub progress: Progress,
    /// It is set to `None` if the work panics.
    result: Arc<OnceLock<Option<Result<Built, Error>>>>,
}

impl Background {
    /// Where no thread can be started, the work is done at once.
    pub fn start(job: Arc<Job>) -> Self {
        let (progress, result) = (Progress::new(), Arc::new(OnceLock::new()));
        let (theirs, watched, slot) = (job.clone(), progress.clone(), result.clone());
        let work = move || _ = slot.set(catch_unwind(AssertUnwindSafe(|| theirs.run(&watched))).ok());
        if std::thread::Builder::new().spawn(work.clone()).is_err() {
            work();
        }
        Self { job: Some(job), progress, result }
    }

    pub fn finished(result: Result<Built, Error>) -> Self {
        Self { job: None, progress: Progress::new(), result: Arc::new(OnceLock::from(Some(result))) }
    }

    /// The same work begun anew, if it has been cancelled.
    pub fn revived(self: &Arc<Self>) -> Arc<Self> {
        let job = self.job.clone().filter(|_| self.progress.check().is_err());
        job.map_or_else(|| self.clone(), |job| Arc::new(Self::start(job)))
    }

    pub fn is_busy(&self) -> bool {
        self.result.get().is_none()
    }

    pub fn wait(&self) -> Result<Built, Error> {
        let result = self.result.wait().clone().expect("a background publish does not panic");
        self.progress.check().and(result)
    }
}

impl Drop for Background {
    fn drop(&mut self) {
        self.progress.cancel();
    }
}
