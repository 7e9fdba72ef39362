//! Counts each thread's allocations, so that tests which run side by side do not disturb each other's counts. It
//! also counts the bytes that all threads hold together.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

static HELD: AtomicUsize = AtomicUsize::new(0);

thread_local! {
    static COUNT: Cell<usize> = const { Cell::new(0) };
    static BYTES: Cell<usize> = const { Cell::new(0) };
}

/// The system's allocator with counters. A test binary installs it as its `#[global_allocator]`.
pub struct CountingAllocator;

// SAFETY: every call goes unchanged to the system's allocator, whose contract is the same. The counters are constant
// thread-locals without destructors and an atomic, so using them neither allocates nor unwinds.
#[allow(unsafe_code)]
unsafe impl GlobalAlloc for CountingAllocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        COUNT.set(COUNT.get().wrapping_add(1));
        BYTES.set(BYTES.get().wrapping_add(layout.size()));
        HELD.fetch_add(layout.size(), Relaxed);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        HELD.fetch_sub(layout.size(), Relaxed);
        unsafe { System.dealloc(pointer, layout) }
    }
}

/// Returns how many allocations this thread has made so far.
pub fn allocation_count() -> usize {
    COUNT.get()
}

/// Returns how many bytes this thread has allocated so far, including those that it has freed again.
pub fn allocated_bytes() -> usize {
    BYTES.get()
}

/// Returns how many bytes the whole process holds. A test that reads this must not run beside another.
pub fn held_bytes() -> usize {
    HELD.load(Relaxed)
}
