//! The binary, driven from outside.

mod queries;
mod refusals;
mod support;
mod writing;
