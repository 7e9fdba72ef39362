//! The identity of the process.

/// Tells a forked process from its parent, whose threads and whose held locks it must not wait for.
pub fn process_id() -> u32 {
    if cfg!(unix) { std::process::id() } else { 0 }
}
