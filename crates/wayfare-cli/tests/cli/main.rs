//! The binary, driven from outside.

mod checks;
mod queries;
mod refusals;
mod scenes;
mod shards;
mod support;
mod writing;
