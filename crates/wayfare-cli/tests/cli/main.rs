//! The binary, driven from outside.

mod checks;
mod queries;
mod refusals;
mod scenes;
mod support;
mod writing;
