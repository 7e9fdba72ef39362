//! Seeded cases, scenes and oracles that the tests share.

mod checks;
mod grid;
mod plan;
mod random;
mod scenes;
mod volume;

pub use checks::*;
pub use grid::*;
pub use plan::*;
pub use random::*;
pub use scenes::*;
pub use volume::*;
