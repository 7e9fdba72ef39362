//! Threads that step a crowd together.
//!
//! A job sent to rayon from outside its pool goes through a queue that allocates every 63 jobs, and a steady tick must
//! not. So these threads are kept, and the input is lent to them by moving it behind a lock.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, RwLock};
use std::thread::JoinHandle;

/// How many items a thread takes at a time.
const CHUNK: usize = 256;

/// With fewer items than this, waking other threads costs more than it saves.
const WORTH_SHARING: usize = 4 * CHUNK;

const POISONED: &str = "a thread of the crowd panicked";

/// Makes one item's output from the whole input.
pub type Task<I, O> = fn(&I, usize) -> O;

pub struct Team<I, O> {
    /// How many threads are yet to be started; 0 for all cores.
    wanted: Option<usize>,
    helpers: Vec<JoinHandle<()>>,
    shared: Arc<Shared<I, O>>,
}

struct Shared<I, O> {
    /// Threads work while they hold it for reading, so taking it for writing waits for them all.
    round: RwLock<Round<I, O>>,
    next_chunk: AtomicUsize,
    is_dismissed: AtomicBool,
}

struct Round<I, O> {
    input: I,
    task: Option<Task<I, O>>,
    count: usize,
    chunks: Vec<Mutex<Vec<O>>>,
}

impl<I, O> Shared<I, O> {
    fn work(&self) {
        let round = self.round.read().expect(POISONED);
        let Some(task) = round.task else { return };
        loop {
            let chunk = self.next_chunk.fetch_add(1, Ordering::Relaxed);
            if chunk * CHUNK >= round.count {
                return;
            }
            let items = chunk * CHUNK..round.count.min((chunk + 1) * CHUNK);
            round.chunks[chunk].lock().expect(POISONED).extend(items.map(|item| task(&round.input, item)));
        }
    }
}

impl<I: Default + Send + Sync + 'static, O: Send + 'static> Team<I, O> {
    /// A team of this many threads, the caller's included. They start when there is first enough to share.
    pub fn new(threads: usize) -> Self {
        let round = RwLock::new(Round { input: I::default(), task: None, count: 0, chunks: Vec::new() });
        let shared = Shared { round, next_chunk: AtomicUsize::new(0), is_dismissed: AtomicBool::new(false) };
        Self { wanted: Some(threads), helpers: Vec::new(), shared: Arc::new(shared) }
    }

    /// Fills `output` with the task's result for each of `count` items, in order. `input` is left as it was.
    #[inline]
    pub fn map(&mut self, input: &mut I, count: usize, task: Task<I, O>, output: &mut Vec<O>) {
        output.clear();
        if count >= WORTH_SHARING && self.hire() {
            self.share(input, count, task, output);
        } else {
            output.extend((0..count).map(|item| task(input, item)));
        }
    }

    /// Whether there are helpers. A target without threads gets none, and the same results.
    fn hire(&mut self) -> bool {
        if let Some(wanted) = self.wanted.take() {
            let threads =
                if wanted == 0 { std::thread::available_parallelism().map_or(1, usize::from) } else { wanted };
            self.helpers.extend((1..threads).map_while(|_| {
                let shared = self.shared.clone();
                let help = move || {
                    while !shared.is_dismissed.load(Ordering::Acquire) {
                        shared.work();
                        std::thread::park();
                    }
                };
                std::thread::Builder::new().name("wayfare-crowd".into()).spawn(help).ok()
            }));
        }
        !self.helpers.is_empty()
    }

    fn share(&self, input: &mut I, count: usize, task: Task<I, O>, output: &mut Vec<O>) {
        let chunks = count.div_ceil(CHUNK);
        {
            let mut round = self.shared.round.write().expect(POISONED);
            std::mem::swap(&mut round.input, input);
            (round.task, round.count) = (Some(task), count);
            round.chunks.resize_with(chunks, || Mutex::new(Vec::with_capacity(CHUNK)));
            self.shared.next_chunk.store(0, Ordering::Relaxed);
        }
        self.helpers.iter().take(chunks / 2).for_each(|helper| helper.thread().unpark());
        self.shared.work();
        let mut round = self.shared.round.write().expect(POISONED);
        std::mem::swap(&mut round.input, input);
        round.task = None;
        round.chunks.iter_mut().for_each(|chunk| output.append(chunk.get_mut().expect(POISONED)));
    }
}

impl<I, O> Drop for Team<I, O> {
    fn drop(&mut self) {
        self.shared.is_dismissed.store(true, Ordering::Release);
        for helper in self.helpers.drain(..) {
            helper.thread().unpark();
            // A helper's panic has already reached the step that it worked for.
            drop(helper.join());
        }
    }
}
