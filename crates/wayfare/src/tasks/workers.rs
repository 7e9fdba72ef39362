//! Maps a list on several threads, for items that are each worth a job, such as tiles or paths.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use super::fork_join::ForkJoin;
use super::system::thread_count;

/// How many threads some work may use, including the caller's; 0 means all.
#[derive(Clone, Copy, Debug)]
pub struct Workers(usize);

impl Workers {
    pub const ONE: Self = Self(1);
    pub const ALL: Self = Self(0);

    pub fn new(threads: usize) -> Self {
        Self(threads)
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
        if items.len() < 2 || thread_count(self.0) == 1 {
            let mut scratch = scratch();
            return items.iter().map(|item| f(&mut scratch, item)).collect();
        }
        // Items differ widely in cost, so each thread takes the next one as it becomes free.
        let (next, results) = (AtomicUsize::new(0), Mutex::new(Vec::with_capacity(items.len())));
        let drain = || {
            let taken = std::iter::repeat_with(|| next.fetch_add(1, Relaxed)).take_while(|&k| k < items.len());
            let mut memory = None;
            let share: Vec<_> = taken.map(|k| (k, f(memory.get_or_insert_with(&scratch), &items[k]))).collect();
            results.lock().unwrap_or_else(PoisonError::into_inner).extend(share);
        };
        ForkJoin::new(self.0).share(items.len() - 1, &drain, &drain);
        let mut results = results.into_inner().unwrap_or_else(PoisonError::into_inner);
        results.sort_by_key(|&(k, _)| k);
        results.into_iter().map(|(_, result)| result).collect()
    }
}
