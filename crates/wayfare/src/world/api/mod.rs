//! The methods of [`World`](crate::World), by topic. Most only forward to the part that owns the state.

mod agent_types;
mod around;
mod bake;
mod inspect;
mod items;
mod links;
mod preview;
mod publish;
mod reachable;
mod streaming;
mod volume;

pub use links::DanglingEnd;
pub use preview::Placement;
