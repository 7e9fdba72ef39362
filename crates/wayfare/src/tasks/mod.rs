//! The one way in which the library runs parallel and background work.
//!
//! All of it is offered as [`Job`]s to a job system: the game's if it has set one, and otherwise the library's own
//! `pool`. The thread that wants a result also works on it, and never waits for a job that has not started. So results
//! are the same where jobs run late, never, or in a process that has been forked and has lost its threads.

mod background;
mod clock;
mod fork_join;
mod job;
mod pool;
mod process;
mod progress;
mod system;
mod workers;

pub use background::Background;
pub use clock::Clock;
pub use fork_join::{CHUNK, ForkJoin};
pub use job::Job;
pub use progress::Progress;
pub use system::{JobSystem, set_job_system};
pub use workers::Workers;
