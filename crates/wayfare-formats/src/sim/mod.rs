//! Running a scene, and recording it.

mod events;
mod players;
mod props;
mod recorder;
mod simulation;
mod summary;

pub use recorder::{Recorder, Recording};
pub use simulation::{Bookmark, Simulation};
pub use summary::Summary;
