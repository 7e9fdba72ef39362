//! All that a simulation remembers, as plain data that can be cloned.

mod agents;
mod body;
mod ground;
mod log;
mod mind;
mod searches;
mod walk;

pub use agents::Agents;
pub use body::{Body, Gaze};
pub use ground::{Ground, slack};
pub use log::Log;
pub use mind::{Crossing, DeadEnd, Mind, Need, Order, Ticket, Watch};
pub use searches::{Job, Searches, Slot};
pub use walk::{Corner, Ending, Walk};
