//! Ranges, and choosing a place in one.

use pyo3::prelude::*;

use super::ground::Query;
use super::mesh::{Location, NavMesh};
use super::path::Path;
use super::sight::Sight;
use crate::convert::arrays::{ArrayLike, Points};
use crate::convert::callback::Raised;
use crate::convert::error::CallResult;
use crate::convert::frame::Point;
use crate::convert::show::Object;

/// All the ground that can be walked to from a start for at most some cost.
#[pyclass(module = "wayfare")]
pub struct Reach {
    pub inner: wayfare::Reach,
    /// The mesh that it lies on.
    #[pyo3(get)]
    pub mesh: NavMesh,
}

/// A place in a range, with the cost of walking there.
#[pyclass(module = "wayfare", frozen)]
pub struct Candidate {
    pub inner: wayfare::Candidate,
    pub mesh: NavMesh,
}

impl Reach {
    fn candidate(&self, inner: wayfare::Candidate) -> Candidate {
        Candidate { inner, mesh: self.mesh.clone() }
    }
}

#[pymethods]
impl Query {
    /// Finds all the ground that costs at most `within` from a start.
    fn reach(&self, py: Python, start: Object, within: f32) -> CallResult<Reach> {
        let (start, mut inner) = (self.mesh.endpoint(&start)?, wayfare::Reach::new(self.open()?));
        py.detach(|| inner.build(start, within, &self.filter))?;
        Ok(Reach { inner, mesh: self.mesh.clone() })
    }
}

#[pymethods]
impl Reach {
    /// The square metres of ground in range, seen from above.
    #[getter]
    fn area(&mut self, py: Python) -> f64 {
        py.detach(|| self.inner.area())
    }

    /// How many polygons the search expanded.
    #[getter]
    fn expansions(&self) -> u64 {
        self.inner.expansions()
    }

    /// Whether a point is in range.
    fn __contains__(&self, point: Object) -> CallResult<bool> {
        Ok(self.inner.contains(self.mesh.endpoint(&point)?)?)
    }

    /// The cost of walking to a point; None if it is out of range.
    fn cost_at(&self, point: Object) -> CallResult<Option<f32>> {
        Ok(self.inner.cost_at(self.mesh.endpoint(&point)?)?)
    }

    /// The path to a point, with no further search. It is invalid if the point is out of range.
    fn path(&mut self, py: Python, goal: Object) -> CallResult<Path> {
        let goal = self.mesh.endpoint(&goal)?;
        Ok(self.mesh.written(py, |path| self.inner.path_into(goal, path))?.1)
    }

    /// The edge of the range, as closed lines whose last point is their first.
    fn outlines<'py>(&mut self, py: Python<'py>) -> Vec<Points<'py>> {
        let lines: Vec<_> = py.detach(|| self.inner.outlines().collect());
        lines.into_iter().map(|line| self.mesh.frame.game_points(py, line)).collect()
    }

    /// Points that are spread over the range, about `spacing` metres apart. The same seed gives the same points.
    #[pyo3(signature = (spacing, seed = 0))]
    fn candidates(&mut self, py: Python, spacing: f32, seed: u64) -> CallResult<Vec<Candidate>> {
        let found = py.detach(|| self.inner.candidates(spacing, seed).map(<[_]>::to_vec))?;
        Ok(found.into_iter().map(|found| self.candidate(found)).collect())
    }

    /// The candidate that `score` rates highest, and of equal ones the cheapest. A score of None rules one out.
    #[pyo3(signature = (spacing, score, seed = 0))]
    fn best(own: &Bound<Self>, spacing: f32, score: Object, seed: u64) -> CallResult<Option<Candidate>> {
        let (mut copy, raised) = (Self::copy(own)?, Raised::default());
        let mesh = copy.mesh.clone();
        let rate =
            |&inner: &_| raised.call(None, |_| score.call1((Candidate { inner, mesh: mesh.clone() },))?.extract());
        let best = copy.inner.best(spacing, seed, rate)?;
        raised.check().map(|()| best.map(|best| copy.candidate(best)))
    }

    /// The cheapest point in range for whose position `accept` is true. It tries points half a metre apart.
    fn cheapest(own: &Bound<Self>, accept: Object) -> CallResult<Option<Candidate>> {
        let (mut copy, raised) = (Self::copy(own)?, Raised::default());
        let frame = copy.mesh.frame;
        let found =
            copy.inner.cheapest(|at| raised.call(false, |_| accept.call1((frame.game_point(at),))?.is_truthy()));
        raised.check().map(|()| found.map(|found| copy.candidate(found)))
    }

    /// The cheapest place where a point `eye` metres above the ground is hidden from the eyes of every threat. It lies
    /// `margin` metres inside the shadows, since an agent stops short of its goal.
    #[pyo3(signature = (sight, threats, eye, margin = 0.5))]
    fn cover(
        &mut self,
        py: Python,
        sight: &Sight,
        threats: ArrayLike<f32>,
        eye: f32,
        margin: f32,
    ) -> CallResult<Option<Candidate>> {
        let threats = self.mesh.frame.local_points("threats", &threats)?;
        Ok(py.detach(|| self.inner.cover(&sight.inner, &threats, eye, margin))?.map(|found| self.candidate(found)))
    }
}

impl Reach {
    /// Copies a range for a call with a callback, so that the callback is free to use the original.
    fn copy(own: &Bound<Self>) -> PyResult<Self> {
        let own = own.try_borrow()?;
        Ok(Self { inner: own.inner.clone(), mesh: own.mesh.clone() })
    }
}

#[pymethods]
impl Candidate {
    /// The place, with its polygon.
    #[getter]
    fn location(&self) -> Location {
        self.mesh.location(self.inner.location)
    }

    /// The position of that location.
    #[getter]
    fn position(&self) -> Point {
        self.mesh.frame.game_point(self.inner.location.position)
    }

    /// The cost of walking there.
    #[getter]
    fn cost(&self) -> f32 {
        self.inner.cost
    }

    fn __repr__(&self) -> String {
        format!("<Candidate: {:.2?}, cost {:.2}>", self.position(), self.cost())
    }
}
