//! Long work: its threads, its progress and its cancellation.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use crate::error::Error;

/// Watches or cancels long work from another thread. Clones share one state.
#[derive(Clone, Debug, Default)]
pub struct Progress(Arc<State>);

#[derive(Debug, Default)]
struct State {
    done: AtomicUsize,
    total: AtomicUsize,
    cancelled: AtomicBool,
}

impl Progress {
    /// Nothing done, and not cancelled.
    pub fn new() -> Self {
        Self::default()
    }

    /// How much of the work is done, from 0 to 1.
    pub fn fraction(&self) -> f32 {
        (self.0.done.load(Relaxed) as f32 / self.0.total.load(Relaxed).max(1) as f32).min(1.0)
    }

    /// Asks the work to stop. It returns [`Error::Cancelled`] once the tiles in hand are finished.
    pub fn cancel(&self) {
        self.0.cancelled.store(true, Relaxed);
    }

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

    pub(crate) fn check(&self) -> Result<(), Error> {
        if self.0.cancelled.load(Relaxed) { Err(Error::Cancelled) } else { Ok(()) }
    }
}

/// The threads that a job may use.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Workers {
    /// The calling thread alone.
    One,
    /// The current pool.
    Pool,
}

impl Workers {
    /// Runs `job` on this many threads; 0 means all cores.
    pub fn run<T: Send>(threads: usize, job: impl FnOnce(Self) -> T + Send) -> T {
        match threads {
            0 => job(Self::Pool),
            1 => job(Self::One),
            _ => match rayon::ThreadPoolBuilder::new().num_threads(threads).build() {
                Ok(pool) => pool.install(|| job(Self::Pool)),
                // A target without threads gets the same result.
                Err(_) => job(Self::One),
            },
        }
    }

    /// Maps the items, keeping their order.
    pub fn map<'a, I: Sync, T: Send>(self, items: &'a [I], f: impl Fn(&'a I) -> T + Sync) -> Vec<T> {
        self.map_with(items, || (), |(), item| f(item))
    }

    /// As `map`, with scratch memory that each thread makes once.
    pub fn map_with<'a, I: Sync, S, T: Send>(
        self,
        items: &'a [I],
        scratch: impl Fn() -> S + Sync,
        f: impl Fn(&mut S, &'a I) -> T + Sync,
    ) -> Vec<T> {
        let threads = if matches!(self, Self::Pool) && items.len() > 1 { rayon::current_num_threads() } else { 1 };
        if threads == 1 {
            let mut scratch = scratch();
            return items.iter().map(|item| f(&mut scratch, item)).collect();
        }
        // Items differ widely in cost, so each thread takes the next one as it becomes free.
        let next = AtomicUsize::new(0);
        let mut shares: Vec<Vec<(usize, T)>> = (0..threads.min(items.len())).map(|_| Vec::new()).collect();
        rayon::in_place_scope(|scope| {
            for share in &mut shares {
                scope.spawn(|_| {
                    let mut scratch = scratch();
                    let taken = std::iter::repeat_with(|| next.fetch_add(1, Relaxed)).take_while(|&k| k < items.len());
                    share.extend(taken.map(|k| (k, f(&mut scratch, &items[k]))));
                });
            }
        });
        let mut results: Vec<(usize, T)> = shares.into_iter().flatten().collect();
        results.sort_by_key(|&(k, _)| k);
        results.into_iter().map(|(_, result)| result).collect()
    }
}
