//! The public methods of [`Crowd`](super::Crowd), by topic.
//!
//! Each checks its arguments and forwards to a part. One that changes agents first catches up with what the game has
//! published, as a rule through `find`.

mod agents;
mod crossings;
mod formations;
mod inspect;
mod moves;
