//! Moves all agents, in phases that threads share. Each phase writes only to its own agent, and reads of the others
//! only what an earlier phase wrote, so the number of threads changes nothing.

mod advance;
mod avoid;
mod contacts;
mod corners;
mod discs;
mod driver;
mod landing;
mod medium;
mod natural;
mod phases;
mod sleep;
mod steer;

pub use discs::sensing_range;
pub use driver::Motion;
