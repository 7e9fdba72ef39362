//! The subcommands. Each module has an `Args` struct, whose doc comments are its help text, and a `run` function.

pub mod bake;
pub mod check;
pub mod costs;
pub mod cover;
pub mod demo;
pub mod export;
pub mod flee;
pub mod import;
pub mod info;
pub mod merge;
pub mod nearest;
pub mod path;
pub mod raycast;
pub mod reach;
pub mod sight;
pub mod sim;
