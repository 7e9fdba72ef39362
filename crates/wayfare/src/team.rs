//! Threads that share the phases of a tick.
//!
//! A job sent to rayon from outside its pool goes through a queue that allocates every 63 jobs, which a steady tick
//! must not, and a tick has some twenty phases, each shorter than it takes to wake a sleeping thread. So these threads
//! are kept, and stay awake from one phase to the next.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, PoisonError, RwLock, TryLockError};
use std::thread::JoinHandle;

/// How many items a thread takes at a time.
pub const CHUNK: usize = 128;

/// With fewer chunks than this, other threads cost more than they save.
const WORTH_SHARING: usize = 4;

/// How often a thread looks for what it waits for before it sleeps: about a tenth of a millisecond.
const SPINS: usize = 4000;

type Job<'a> = &'a (dyn Fn() + Sync);

pub struct Team {
    /// How many threads are yet to be started; 0 for all cores.
    wanted: Option<usize>,
    helpers: Vec<JoinHandle<()>>,
    shared: Arc<Shared>,
}

#[derive(Default)]
struct Shared {
    /// Helpers run it only while they hold it for reading.
    job: RwLock<Option<Job<'static>>>,
    round: AtomicUsize,
    is_dismissed: AtomicBool,
    has_panicked: AtomicBool,
}

impl Shared {
    /// Waits until no helper runs the old job.
    fn replace(&self, job: Option<Job<'static>>) {
        for _ in 0..SPINS {
            match self.job.try_write() {
                Ok(mut current) => return *current = job,
                Err(TryLockError::WouldBlock) => std::hint::spin_loop(),
                Err(TryLockError::Poisoned(_)) => break,
            }
        }
        *self.job.write().unwrap_or_else(PoisonError::into_inner) = job;
    }

    fn help(&self) {
        let (mut seen, mut idle) = (0, 0);
        while !self.is_dismissed.load(Ordering::Acquire) {
            let round = self.round.load(Ordering::Acquire);
            if round != seen {
                (seen, idle) = (round, 0);
                let job = self.job.read().unwrap_or_else(PoisonError::into_inner);
                if job.is_some_and(|job| std::panic::catch_unwind(std::panic::AssertUnwindSafe(job)).is_err()) {
                    self.has_panicked.store(true, Ordering::Release);
                }
            } else if idle < SPINS {
                idle += 1;
                std::hint::spin_loop();
            } else {
                std::thread::park();
            }
        }
    }
}

/// Takes the job back when it is dropped.
struct Loan<'a>(&'a Shared);

impl Drop for Loan<'_> {
    fn drop(&mut self) {
        self.0.replace(None);
    }
}

impl Team {
    /// A team of this many threads, the caller's included. They start when there is first enough to share.
    pub fn new(threads: usize) -> Self {
        Self { wanted: Some(threads), helpers: Vec::new(), shared: Arc::default() }
    }

    /// Calls `work` once for each chunk, with the index of the chunk's first item.
    #[inline]
    pub fn each<T>(
        &mut self,
        chunks: impl ExactSizeIterator<Item = T> + DoubleEndedIterator + Send,
        work: impl Fn(usize, T) + Sync,
    ) {
        let count = chunks.len();
        if count < WORTH_SHARING || !self.hire() {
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
        self.share(count / 2, &|| drain(true), || drain(false));
    }

    #[allow(unsafe_code)]
    fn share(&mut self, helpers: usize, theirs: Job, ours: impl FnOnce()) {
        let loan = Loan(&self.shared);
        // SAFETY: only the lifetime changes. Helpers use the reference only under the read lock and keep no copy, and
        // `loan` clears it under the write lock before this function returns or unwinds.
        self.shared.replace(Some(unsafe { std::mem::transmute::<Job, Job<'static>>(theirs) }));
        self.shared.round.fetch_add(1, Ordering::Release);
        self.helpers.iter().take(helpers).for_each(|helper| helper.thread().unpark());
        ours();
        drop(loan);
        assert!(!self.shared.has_panicked.load(Ordering::Acquire), "a thread of the team panicked");
    }

    /// Whether there are helpers. A target without threads gets none, and the same results.
    fn hire(&mut self) -> bool {
        if let Some(wanted) = self.wanted.take() {
            let threads =
                if wanted == 0 { std::thread::available_parallelism().map_or(1, usize::from) } else { wanted };
            self.helpers.extend((1..threads).map_while(|_| {
                let shared = self.shared.clone();
                std::thread::Builder::new().name("wayfare-team".into()).spawn(move || shared.help()).ok()
            }));
        }
        !self.helpers.is_empty()
    }
}

impl Drop for Team {
    fn drop(&mut self) {
        self.shared.is_dismissed.store(true, Ordering::Release);
        for helper in self.helpers.drain(..) {
            helper.thread().unpark();
            // A helper's panic has already reached the phase that it worked for.
            drop(helper.join());
        }
    }
}
