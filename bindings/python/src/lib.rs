//! Wayfare for Python. `python/wayfare/_native.pyi` has the types, and `docs/python.md` is the manual.

mod agents;
mod arrays;
mod error;
mod events;
mod items;
mod level;
mod moves;
mod options;
mod queries;
mod shards;
mod world;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::{
        agents::Agents,
        error::WayfareError,
        events::Event,
        level::{Filter, Level, Shape},
        queries::Path,
        shards::{ShardPlan, bake_shard},
        world::{Snapshot, World},
    };
}
