//! Tools for finding out what is wrong: `check` reports it in words, and `draw` shows it.

pub mod check;
pub mod draw;
