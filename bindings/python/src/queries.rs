//! Queries, most of them in batches.

use numpy::{IntoPyArray, PyArray1};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use wayfare::{AgentType, BatchSettings, Coordinates, Error, FlightPath, PathStatus, Query, Vec3, Volume};

use crate::arrays::{ArrayLike, Points, pairs, points_out};
use crate::error::{CallResult, refuse};
use crate::level::Filter;
use crate::options::apply;
use crate::world::World;

/// A path on the ground, or a curve through the air.
#[pyclass(module = "wayfare", frozen)]
pub struct Path {
    /// "complete", "partial" if it ends as near as it can get, or "invalid".
    #[pyo3(get)]
    status: &'static str,
    /// The length in metres.
    #[pyo3(get)]
    length: f32,
    /// The cost in metres of plain ground.
    #[pyo3(get)]
    cost: f32,
    /// For each link that the path takes: the index of the point that it leads from, its id and its tag.
    #[pyo3(get)]
    links: Vec<(usize, u64, u64)>,
    points: Vec<Vec3>,
}

#[pymethods]
impl Path {
    /// The points, as an array of shape (n, 3).
    #[getter]
    fn points<'py>(&self, py: Python<'py>) -> Points<'py> {
        points_out(py, &self.points)
    }

    fn __repr__(&self) -> String {
        format!("<Path: {}, {:.2} m, {} points>", self.status, self.length, self.points.len())
    }
}

fn name(status: PathStatus) -> &'static str {
    match status {
        PathStatus::Complete => "complete",
        PathStatus::Partial => "partial",
        _ => "invalid",
    }
}

impl From<wayfare::Path> for Path {
    fn from(path: wayfare::Path) -> Self {
        let links = path.links().iter().map(|link| (link.point, link.link.to_bits(), link.tag)).collect();
        Self {
            status: name(path.status()),
            length: path.length(),
            cost: path.cost(),
            links,
            points: path.points().to_vec(),
        }
    }
}

impl From<FlightPath> for Path {
    fn from(path: FlightPath) -> Self {
        Self {
            status: name(path.status()),
            length: path.length(),
            cost: path.length(),
            links: vec![],
            points: path.points().to_vec(),
        }
    }
}

impl Path {
    fn in_game(mut self, coordinates: Coordinates) -> Self {
        self.points.iter_mut().for_each(|point| *point = coordinates.to_game(*point));
        self
    }
}

/// The options of all queries on the ground.
struct QueryOptions {
    filter: Option<wayfare::Filter>,
    agent_type: usize,
    snap: f32,
    exact: bool,
    follow_ground: bool,
    threads: usize,
}

impl Default for QueryOptions {
    fn default() -> Self {
        let BatchSettings { snap, exact, follow_ground, threads, .. } = BatchSettings::default();
        Self { filter: None, agent_type: 0, snap, exact, follow_ground, threads }
    }
}

impl QueryOptions {
    fn batch(&self) -> BatchSettings {
        let mut batch = BatchSettings::default();
        (batch.snap, batch.exact, batch.follow_ground, batch.threads) =
            (self.snap, self.exact, self.follow_ground, self.threads);
        batch
    }
}

type Rays<'py> = (Bound<'py, PyArray1<bool>>, Points<'py>);

/// Runs a query for each row in order, without the interpreter lock. An error names its row.
fn each<I: Send, T: Send>(
    py: Python,
    items: Vec<I>,
    mut answer: impl FnMut(I) -> Result<T, Error> + Send,
) -> CallResult<Vec<T>> {
    let named = |(row, item)| answer(item).map_err(|error| format!("row {row}: {error}"));
    py.detach(|| items.into_iter().enumerate().map(named).collect::<Result<_, _>>()).map_err(refuse)
}

impl World {
    fn rays<'py>(&self, py: Python<'py>, found: Vec<(bool, Vec3)>) -> Rays<'py> {
        let (blocked, ends): (Vec<_>, Vec<_>) = found.into_iter().unzip();
        (blocked.into_pyarray(py), self.game_points(py, ends))
    }

    fn ends(&self, starts: &ArrayLike<f32>, goals: &ArrayLike<f32>) -> CallResult<Vec<(Vec3, Vec3)>> {
        pairs(self.local_points("starts", starts)?, self.local_points("goals", goals)?)
    }

    fn game_paths(&self, paths: Vec<impl Into<Path>>) -> Vec<Path> {
        let coordinates = self.coordinates();
        paths.into_iter().map(|path| path.into().in_game(coordinates)).collect()
    }

    fn query(&self, options: Option<&Bound<PyDict>>) -> CallResult<(Query, wayfare::Filter)> {
        let mut query_options = QueryOptions::default();
        apply!(options, query_options: filter agent_type snap);
        let mut query = self.reader.mesh_for(AgentType::from_index(query_options.agent_type)?)?.query();
        query.set_snap(query_options.snap)?;
        Ok((query, query_options.filter.unwrap_or_default()))
    }

    fn find_paths(&self, py: Python, ends: &[(Vec3, Vec3)], options: Option<&Bound<PyDict>>) -> CallResult<Vec<Path>> {
        let mut query_options = QueryOptions::default();
        apply!(options, query_options: filter agent_type snap exact follow_ground threads);
        let (mesh, batch) =
            (self.reader.mesh_for(AgentType::from_index(query_options.agent_type)?)?, query_options.batch());
        let paths = py.detach(|| mesh.paths(ends, &query_options.filter.unwrap_or_default(), &batch))?;
        Ok(self.game_paths(paths))
    }

    fn volume(&self) -> CallResult<Volume> {
        self.reader.volume().ok_or_else(|| refuse("the world has no volume"))
    }
}

#[pymethods]
impl World {
    /// Finds one path. For many, `paths` is faster.
    #[pyo3(signature = (start, goal, **options))]
    fn path(&self, py: Python, start: [f32; 3], goal: [f32; 3], options: Option<&Bound<PyDict>>) -> CallResult<Path> {
        Ok(self.find_paths(py, &[(self.local(start), self.local(goal))], options)?.swap_remove(0))
    }

    /// A path for each row, found on all cores.
    #[pyo3(signature = (starts, goals, **options))]
    fn paths(
        &self,
        py: Python,
        starts: ArrayLike<f32>,
        goals: ArrayLike<f32>,
        options: Option<&Bound<PyDict>>,
    ) -> CallResult<Vec<Path>> {
        self.find_paths(py, &self.ends(&starts, &goals)?, options)
    }

    /// For each row, the nearest point of the mesh; NaN where none is within the snap distance.
    #[pyo3(signature = (points, **options))]
    fn nearest<'py>(
        &self,
        py: Python<'py>,
        points: ArrayLike<f32>,
        options: Option<&Bound<PyDict>>,
    ) -> CallResult<Points<'py>> {
        let (mut query, filter) = self.query(options)?;
        let nearest = |point| Ok(query.nearest(point, &filter)?.map_or(Vec3::NAN, |found| found.position));
        Ok(self.game_points(py, each(py, self.local_points("points", &points)?, nearest)?))
    }

    /// For each row, whether a straight walk is blocked, and the furthest point that it gets to.
    #[pyo3(signature = (starts, goals, **options))]
    fn raycast<'py>(
        &self,
        py: Python<'py>,
        starts: ArrayLike<f32>,
        goals: ArrayLike<f32>,
        options: Option<&Bound<PyDict>>,
    ) -> CallResult<Rays<'py>> {
        let (mut query, filter) = self.query(options)?;
        let cast =
            |(from, to): (Vec3, Vec3)| query.raycast(from, to, &filter).map(|ray| (ray.blocked, ray.end.position));
        Ok(self.rays(py, each(py, self.ends(&starts, &goals)?, cast)?))
    }

    /// Random points, spread evenly over the mesh that the filter allows. The same seed gives the same points.
    #[pyo3(signature = (count, seed = 0, **options))]
    fn random_points<'py>(
        &self,
        py: Python<'py>,
        count: u32,
        seed: u32,
        options: Option<&Bound<PyDict>>,
    ) -> CallResult<Points<'py>> {
        let (mut query, filter) = self.query(options)?;
        let draw = |at| query.random_point(&filter, u64::from(seed) << 32 | u64::from(at)).map(|found| found.position);
        let points: Option<Vec<_>> = py.detach(|| (0..count).map(draw).collect());
        Ok(self.game_points(py, points.ok_or_else(|| refuse("the filter allows no ground"))?))
    }

    /// Makes long paths with this filter several times faster.
    fn register_filter(&self, py: Python, filter: &Filter) -> CallResult {
        self.edit(py, |world| world.register_filter(&filter.0))
    }

    /// For each row, a curve through the volume for a ball, found on all cores.
    #[pyo3(signature = (starts, goals, radius = 0.5, **options))]
    fn flight_paths(
        &self,
        py: Python,
        starts: ArrayLike<f32>,
        goals: ArrayLike<f32>,
        radius: f32,
        options: Option<&Bound<PyDict>>,
    ) -> CallResult<Vec<Path>> {
        let (volume, ends, mut batch) = (self.volume()?, self.ends(&starts, &goals)?, BatchSettings::default());
        apply!(options, batch: snap threads);
        Ok(self.game_paths(py.detach(|| volume.paths(&ends, radius, &batch))?))
    }

    /// For each row, whether a moving ball is stopped, and where its centre gets to.
    #[pyo3(signature = (starts, goals, radius = 0.5))]
    fn sphere_cast<'py>(
        &self,
        py: Python<'py>,
        starts: ArrayLike<f32>,
        goals: ArrayLike<f32>,
        radius: f32,
    ) -> CallResult<Rays<'py>> {
        let query = self.volume()?.query();
        let cast =
            move |(from, to)| Ok(query.sphere_cast(from, to, radius)?.map_or((false, to), |hit| (true, hit.position)));
        Ok(self.rays(py, each(py, self.ends(&starts, &goals)?, cast)?))
    }
}
