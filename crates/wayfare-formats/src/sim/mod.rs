//! Runs a scene's script one tick at a time ([`Simulation`]), and writes what happens to files ([`Recorder`]).

mod agents;
mod events;
mod items;
mod recorder;
mod simulation;
mod summary;

pub use recorder::{Recorder, Recording};
pub use simulation::{Bookmark, Simulation};
pub use summary::Summary;
