//! TODO

mod agents;
mod crossings;
mod formations;
mod inspect;
mod moves;
