//! Baking in shards, which can run in other processes or on other machines.

use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::PyDict;
use wayfare::{Progress, Shard, ShardJob};

use crate::error::CallResult;
use crate::level::Level;
use crate::options::bake_settings;
use crate::world::World;

/// A bake, divided into `count` jobs that can run anywhere. Merging their shards gives the bytes of a single bake.
#[pyclass(module = "wayfare", frozen)]
pub struct ShardPlan(wayfare::ShardPlan);

#[pymethods]
impl ShardPlan {
    #[new]
    fn new(py: Python, level: &Level, agents: Option<Vec<Bound<PyDict>>>, count: usize) -> CallResult<Self> {
        let agents = bake_settings(agents)?;
        Ok(Self(py.detach(|| wayfare::ShardPlan::new(&level.0, &agents, count))?))
    }

    fn __len__(&self) -> usize {
        self.0.count()
    }

    /// Returns what `bake_shard` needs for one shard, counted from 0: the settings, and only the triangles near its
    /// tiles.
    fn job(&self, py: Python, index: usize) -> CallResult<Vec<u8>> {
        Ok(py.detach(|| self.0.job(index).map(|job| job.to_bytes()))?)
    }
}

/// Bakes one job into a shard, for `World.merge` or `wayfare merge`. 0 threads means all cores.
#[pyfunction]
#[pyo3(signature = (job, threads = 0))]
pub fn bake_shard(py: Python, job: &[u8], threads: usize) -> CallResult<Vec<u8>> {
    Ok(py.detach(|| ShardJob::from_bytes(job)?.bake(threads, &Progress::new()).map(|shard| shard.to_bytes()))?)
}

#[pymethods]
impl World {
    /// Joins all shards of one plan, in any order. A missing, doubled or mismatched one is an error.
    /// Positions are as after `from_bytes`.
    #[staticmethod]
    #[pyo3(signature = (shards, threads = 0, *, origin = None))]
    fn merge(py: Python, shards: Vec<PyBackedBytes>, threads: usize, origin: Option<[f64; 3]>) -> CallResult<Self> {
        let read = || shards.iter().map(|bytes| Shard::from_bytes(bytes)).collect::<Result<Vec<_>, _>>();
        Self::make(py, origin, || wayfare::World::merge(&read()?, threads))
    }
}
