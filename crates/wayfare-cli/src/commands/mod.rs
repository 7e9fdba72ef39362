//! Each command has its `Args` and its `run`.

pub mod bake;
pub mod check;
pub mod demo;
pub mod export;
pub mod import;
pub mod info;
pub mod merge;
pub mod nearest;
pub mod path;
pub mod raycast;
pub mod sim;
