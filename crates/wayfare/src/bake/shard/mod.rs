//! One bake in parts, for several machines.

mod baked;
mod job;
mod label;
mod plan;

pub use baked::Shard;
pub(crate) use baked::merge_shards;
pub use job::ShardJob;
pub use plan::ShardPlan;
