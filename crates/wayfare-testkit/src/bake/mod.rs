//! Judges the bake against a brute-force body test, on generated levels.
//!
//! [`generate`] builds a [`Scene`] from a seed. An [`Oracle`] works out from the definition alone where a body can walk
//! in it, and shares no code with the bake. [`judge`] compares the two, and [`shrink`] reduces a scene that fails.

mod generate;
mod judge;
mod oracle;
mod picture;
mod scene;
mod shrink;

pub use generate::{Kit, generate};
pub use judge::{Fault, FaultKind, judge, judge_mesh};
pub use oracle::{Ground, Oracle};
pub use picture::picture;
pub use scene::{Piece, Scene};
pub use shrink::shrink;
