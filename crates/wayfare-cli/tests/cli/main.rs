//! The binary, driven from outside.

mod checks;
mod choosing;
mod names;
mod overwriting;
mod queries;
mod refusals;
mod scenes;
mod shards;
mod support;
mod tactics;
mod writing;
