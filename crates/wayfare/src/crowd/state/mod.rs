//! All that a simulation remembers, as plain data that can be cloned.

mod agents;
mod body;
mod flows;
mod ground;
mod hazards;
mod log;
mod mind;
mod passage;
mod searches;
mod sky;
mod society;
mod space;
mod walk;

pub use agents::{Agents, Cast};
pub use body::{Body, Detail, Gaze, Jostle};
pub use flows::{Flow, Flows};
pub use ground::{Ground, slack};
pub use hazards::Hazard;
pub use log::Log;
pub use mind::{Crossing, DeadEnd, Mind, Need, Order, Ticket, Watch};
pub use passage::{Lookout, Passage};
pub use searches::{Job, Recipe, Searches, Slot};
pub use sky::{Sky, aloft};
pub use society::{Holdup, Member, Society, Squad};
pub use space::Space;
pub use walk::{Corner, Ending, Walk, distance};
