//! The methods of [`World`](crate::World), by topic. Most only forward to the part that owns the state.

mod agent_types;
mod around;
mod bake;
mod items;
mod links;
mod placement;
mod publish;
mod streaming;
mod volume;

pub use links::DanglingEnd;
pub use placement::Placement;
