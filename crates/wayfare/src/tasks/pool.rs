//! The library's own threads, for a game that has set no job system. They start on demand, and end when they are idle.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use arc_swap::ArcSwapOption;

use super::job::Job;
use super::process::process_id;

/// A thread ends after this long without a job. That is far longer than a frame, so a running game keeps its threads.
const KEEP_ALIVE: Duration = Duration::from_secs(5);

#[derive(Default)]
pub struct ThreadPool {
    process: u32,
    state: Mutex<PoolState>,
    has_jobs: Condvar,
}

#[derive(Default)]
struct PoolState {
    jobs: VecDeque<Job>,
    threads: usize,
    idle: usize,
}

impl ThreadPool {
    /// Returns the pool of this process. This takes no lock, since a forked process may have inherited one that is
    /// held.
    pub fn current() -> Arc<Self> {
        static CURRENT: ArcSwapOption<ThreadPool> = ArcSwapOption::const_empty();
        let process = process_id();
        CURRENT.load_full().filter(|pool| pool.process == process).unwrap_or_else(|| {
            let pool = Arc::new(Self { process, ..Self::default() });
            CURRENT.store(Some(pool.clone()));
            pool
        })
    }

    /// How many cores the process may use. The answer is kept, since finding it reads files.
    pub fn cores() -> usize {
        static CORES: AtomicUsize = AtomicUsize::new(0);
        if CORES.load(Relaxed) == 0 {
            CORES.store(std::thread::available_parallelism().map_or(1, usize::from), Relaxed);
        }
        CORES.load(Relaxed)
    }

    /// Queues a job. If no thread is idle, another is started, up to `most` or the number of cores, whichever is more.
    /// Where there is no thread and none can start, the job is dropped and the result is false.
    pub fn submit(self: Arc<Self>, job: Job, most: usize) -> bool {
        let mut state = self.lock();
        if state.idle <= state.jobs.len() && state.threads < most.max(Self::cores()) {
            let pool = self.clone();
            let started = std::thread::Builder::new().name("wayfare".into()).spawn(move || pool.work());
            state.threads += usize::from(started.is_ok());
        }
        if state.threads == 0 {
            return false;
        }
        state.jobs.push_back(job);
        drop(state);
        self.has_jobs.notify_one();
        true
    }

    fn work(&self) {
        while let Some(job) = self.next_job() {
            job.run();
        }
    }

    /// Waits for a job. After `None` the calling thread no longer counts as one of the pool's, and must end.
    fn next_job(&self) -> Option<Job> {
        let mut state = self.lock();
        state.idle += 1;
        let waited = self.has_jobs.wait_timeout_while(state, KEEP_ALIVE, |state| state.jobs.is_empty());
        let (mut state, _) = waited.unwrap_or_else(PoisonError::into_inner);
        let job = state.jobs.pop_front();
        state.idle -= 1;
        state.threads -= usize::from(job.is_none());
        job
    }

    fn lock(&self) -> MutexGuard<'_, PoolState> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
