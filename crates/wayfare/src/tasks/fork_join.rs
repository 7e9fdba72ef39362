//! Shares borrowed work between the calling thread and helper jobs, and returns when all of it is done.
//!
//! A crowd's tick has some twenty phases, each shorter than it takes to wake a sleeping thread. So a helper spins for a
//! moment after one phase, and takes part in the next. A [`ForkJoin`] that is reused allocates nothing.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, PoisonError, RwLock, TryLockError};

use super::job::{Job, Work};
use super::process::process_id;
use super::system::{submit, thread_count};

/// How many items a thread takes at a time. Each chunk costs one lock of a mutex.
pub const CHUNK: usize = 128;

/// With fewer chunks than this, other threads cost more than they save.
const WORTH_SHARING: usize = 4;

/// How often a thread polls before it gives up its core, which takes about a tenth of a millisecond.
const SPINS: usize = 4000;

/// The work that helpers do in one parallel phase.
type Phase<'a> = &'a (dyn Fn() + Sync);

/// Runs parallel phases, one after another.
pub struct ForkJoin {
    /// How many threads to use, including the caller's; 0 means all.
    threads: usize,
    /// Made when a phase is first large enough to share.
    shared: Option<Arc<SharedPhase>>,
}

/// What the caller and its helpers share.
#[derive(Default)]
struct SharedPhase {
    /// The process that made this, to detect a fork.
    process: u32,
    /// The current phase. Helpers run it only while they hold the read lock.
    phase: RwLock<Option<Phase<'static>>>,
    /// How many phases there have been.
    round: AtomicUsize,
    /// How many jobs have been submitted and have not ended.
    helpers: AtomicUsize,
    /// Tells the helpers to stop spinning, because the owner has been dropped.
    should_stop: AtomicBool,
    /// A helper's panic, which is raised again on the caller's thread.
    panic: Mutex<Option<Box<dyn Any + Send>>>,
}

impl SharedPhase {
    /// Sets the phase, after waiting until no helper runs the old one.
    fn replace(&self, phase: Option<Phase<'static>>) {
        for _ in 0..SPINS {
            match self.phase.try_write() {
                Ok(mut current) => return *current = phase,
                Err(TryLockError::WouldBlock) => std::hint::spin_loop(),
                Err(TryLockError::Poisoned(_)) => break,
            }
        }
        *self.phase.write().unwrap_or_else(PoisonError::into_inner) = phase;
    }

    /// Submits jobs until there are `wanted` helpers. A job that no thread can take still counts, so that it is not
    /// tried again.
    fn call_helpers(self: &Arc<Self>, wanted: usize) {
        for _ in self.helpers.load(Ordering::Acquire)..wanted {
            self.helpers.fetch_add(1, Ordering::AcqRel);
            if !submit(Job(self.clone()), wanted + 1) {
                return;
            }
        }
    }
}

impl Work for SharedPhase {
    fn run(&self) {
        let (mut seen, mut idle) = (0, 0);
        while idle < SPINS && !self.should_stop.load(Ordering::Acquire) {
            let round = self.round.load(Ordering::Acquire);
            if round == seen {
                idle += 1;
                std::hint::spin_loop();
                continue;
            }
            (seen, idle) = (round, 0);
            let phase = self.phase.read().unwrap_or_else(PoisonError::into_inner);
            if let Some(Err(payload)) = phase.map(|phase| catch_unwind(AssertUnwindSafe(phase))) {
                *self.panic.lock().unwrap_or_else(PoisonError::into_inner) = Some(payload);
            }
        }
        self.helpers.fetch_sub(1, Ordering::AcqRel);
    }
}

/// Clears the phase when it is dropped, so that helpers cannot use it after its borrow has ended.
struct PhaseGuard<'a>(&'a SharedPhase);

impl Drop for PhaseGuard<'_> {
    fn drop(&mut self) {
        self.0.replace(None);
    }
}

impl ForkJoin {
    /// Uses this many threads, including the caller's; 0 means all.
    pub fn new(threads: usize) -> Self {
        Self { threads, shared: None }
    }

    /// Calls `work` once for each chunk of [`CHUNK`] items, with the index of the chunk's first item.
    #[inline]
    pub fn each<T>(
        &mut self,
        chunks: impl ExactSizeIterator<Item = T> + DoubleEndedIterator + Send,
        work: impl Fn(usize, T) + Sync,
    ) {
        let count = chunks.len();
        if count < WORTH_SHARING || thread_count(self.threads) == 1 {
            return chunks.enumerate().for_each(|(number, chunk)| work(number * CHUNK, chunk));
        }
        let chunks = Mutex::new(chunks.enumerate());
        // The caller works from the front and the helpers from the back, so data tends to stay in one core's cache.
        let drain = |from_back: bool| loop {
            let mut rest = chunks.lock().unwrap_or_else(PoisonError::into_inner);
            let Some((number, chunk)) = (if from_back { rest.next_back() } else { rest.next() }) else { return };
            drop(rest);
            work(number * CHUNK, chunk);
        };
        self.share(count / 2, &|| drain(true), &|| drain(false));
    }

    /// Runs `ours`, while up to `helpers` other threads run `theirs` any number of times. Returns once all have ended.
    #[allow(unsafe_code)]
    pub(super) fn share(&mut self, helpers: usize, theirs: Phase, ours: Phase) {
        let process = process_id();
        self.shared.take_if(|shared| shared.process != process);
        let shared = self.shared.get_or_insert_with(|| Arc::new(SharedPhase { process, ..SharedPhase::default() }));
        let guard = PhaseGuard(shared);
        // SAFETY: only the lifetime changes. Helpers use the reference only under the read lock and keep no copy, and
        // `guard` clears it under the write lock before this function returns or unwinds.
        shared.replace(Some(unsafe { std::mem::transmute::<Phase, Phase<'static>>(theirs) }));
        shared.round.fetch_add(1, Ordering::Release);
        shared.call_helpers(helpers.min(thread_count(self.threads) - 1));
        ours();
        drop(guard);
        if let Some(payload) = shared.panic.lock().unwrap_or_else(PoisonError::into_inner).take() {
            resume_unwind(payload);
        }
    }
}

impl Drop for ForkJoin {
    fn drop(&mut self) {
        self.shared.iter().for_each(|shared| shared.should_stop.store(true, Ordering::Release));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_chunk_is_visited_once_with_its_first_index() {
        let (mut fork_join, mut items) = (ForkJoin::new(3), vec![0; 20 * CHUNK + 5]);
        for round in 1..=10 {
            fork_join.each(items.chunks_mut(CHUNK), |first, chunk| {
                (first..).zip(chunk).for_each(|(index, item)| *item += index);
            });
            assert!(items.iter().enumerate().all(|(index, &item)| item == round * index));
        }
    }
}
