//! Divides one bake among several machines. A `plan` makes a `job` for each machine, and the `baked` shards are merged.

mod baked;
mod job;
mod label;
mod plan;

pub use baked::Shard;
pub(crate) use baked::merge_shards;
pub use job::ShardJob;
pub use plan::ShardPlan;
