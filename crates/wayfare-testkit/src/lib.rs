//! Generated levels, and a brute-force body test that judges their bakes.
//!
//! [`generate`] builds a [`Scene`] from a seed. An [`Oracle`] works out from the definition alone where a body can walk
//! in it, and shares no code with the bake. [`judge`] compares the two, and [`shrink`] reduces a scene that fails.

pub mod flight;
mod generate;
mod judge;
mod oracle;
pub mod paths;
mod picture;
mod random;
mod scene;
mod shape;
mod shrink;
pub mod traffic;

pub use generate::{Kit, generate};
pub use judge::{Finding, FindingKind, judge, judge_mesh};
pub use oracle::{Ground, Oracle};
pub use picture::picture;
pub use scene::{Piece, Scene};
pub use shape::Shape;
pub use shrink::shrink;
