//! Sends jobs to the game's own job system if it has set one, and otherwise to the library's pool.

use std::sync::Arc;

use arc_swap::ArcSwapOption;

use super::job::Job;
use super::pool::ThreadPool;

/// A game's own way to run work on other threads. See [`set_job_system`].
pub trait JobSystem: Send + Sync {
    /// How many threads work together where a `threads` setting is 0. The calling thread is one of them.
    fn threads(&self) -> usize;

    /// Has the job [run](Job::run) soon, on any thread. This is called from any thread, and also from within a job.
    fn submit(&self, job: Job);
}

static HOST: ArcSwapOption<Arc<dyn JobSystem>> = ArcSwapOption::const_empty();

/// Sends all later parallel and background work of this process to `system`, so that the library starts no thread.
/// `None` turns back to the library's own threads. Neither changes any result.
///
/// ```
/// use wayfare::{Job, JobSystem, set_job_system};
///
/// struct ThreadEach;
///
/// impl JobSystem for ThreadEach {
///     fn threads(&self) -> usize {
///         4
///     }
///
///     fn submit(&self, job: Job) {
///         std::thread::spawn(|| job.run());
///     }
/// }
///
/// set_job_system(Some(std::sync::Arc::new(ThreadEach)));
/// ```
pub fn set_job_system(system: Option<Arc<dyn JobSystem>>) {
    HOST.store(system.map(Arc::new));
}

/// How many threads a setting stands for, where 0 means all.
pub(super) fn thread_count(setting: usize) -> usize {
    match setting {
        0 => HOST
            .load()
            .as_ref()
            .map_or_else(ThreadPool::cores, |host| host.threads().clamp(1, crate::limits::MAX_THREADS)),
        _ => setting,
    }
}

/// Offers a job to other threads, and returns whether any can run it. The library's own pool may grow to `most`
/// threads, or to the number of cores if that is more.
pub(super) fn submit(job: Job, most: usize) -> bool {
    let Some(host) = HOST.load_full() else { return ThreadPool::current().submit(job, most) };
    host.submit(job);
    true
}
