//! The binary, driven from outside.

mod queries;
mod refusals;
mod scenes;
mod support;
mod writing;
