//! All that a simulation remembers, as plain data that can be cloned.

mod agents;
mod body;
mod bottleneck;
mod enclosures;
mod flows;
mod ground;
mod hazards;
mod lanes;
mod log;
mod mind;
mod order;
mod searches;
mod sky;
mod society;
mod space;
mod sparse;
mod taken;
mod walk;

pub use agents::{Agents, Cast, Census, Parts};
pub use body::{Body, Detail, Gaze, Jostle};
pub use bottleneck::Bottleneck;
pub use enclosures::{Enclosures, KnownEnclosure};
pub use flows::{Flow, Flows};
pub use ground::{Ground, slack};
pub use hazards::Hazard;
pub use lanes::{Claim, Claims, Conflict, GivingWay, Lane, LanePoint, Lanes, Precedence};
pub use log::Log;
pub use mind::{Crossing, DeadEnd, Doorways, Halt, Mind, Need, Ticket};
pub use order::{Order, Watch};
pub use searches::{Job, Recipe, Searches, Slot};
pub use sky::{Sky, aloft};
pub use society::{Holdup, Member, Society, Squad};
pub use space::Space;
pub use sparse::Sparse;
pub use taken::Taken;
pub use walk::{Corner, Ending, Walk, distance};
