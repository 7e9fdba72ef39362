//! Flow fields, which give the way to the nearest goal from every point of a mesh.

use glam::Vec3;

use super::location::Endpoint;
use super::path_result::{InvalidReason, Path, PathStatus};
use super::query_object::Query;
use super::sliced::SearchStatus;
use crate::error::{Error, check_finite};
use crate::mesh::filter::Filter;
use crate::mesh::{LinkId, MeshPoint};
use crate::search::{CorridorStep, CostField, FieldSample, trace};

/// What a [`FlowField`] says at one point.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct FlowSample {
    /// The point to walk straight to: the next corner, the start of a link, or the goal.
    pub next: Vec3,
    /// The link that starts at `next`, if the way takes one there.
    pub link: Option<LinkId>,
    /// About what the rest of the way costs, seen from above, in metres of plain ground.
    pub cost: f32,
    /// The index of the goal that it leads to.
    pub goal: usize,
}

/// The way to the nearest of some goals from every point of a mesh, with its storeys, area costs and links.
/// An agent with [`flow`](crate::Agent#structfield.flow) gets one from its crowd; this is for using one directly.
///
/// ```
/// # use wayfare::*;
/// # let mesh = NavMesh::from_grid(8, &[Some(Area::GROUND); 64], 1.0, &Areas::default())?;
/// let exits = [Vec3::new(1.0, 0.0, 1.0), Vec3::new(7.0, 0.0, 7.0)];
/// let mut field = FlowField::new(mesh.query());
/// field.build(&exits, &Filter::default())?;
///
/// let sample = field.sample([7.0, 0.0, 4.0])?.expect("an exit can be reached");
/// assert_eq!((sample.goal, sample.next, sample.cost), (1, exits[1], 3.0));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct FlowField {
    query: Query,
    field: CostField,
    is_started: bool,
}

impl FlowField {
    /// An idle field, with the mesh and the snap distance of `query`.
    pub fn new(query: Query) -> Self {
        Self { field: CostField::new(query.rules.clone()), query, is_started: false }
    }

    /// A copy of a field that a crowd keeps for this mesh and filter.
    pub(crate) fn of(mesh: &crate::mesh::NavMesh, filter: &Filter, field: &CostField) -> Self {
        let mut query = mesh.query();
        query.use_filter(filter);
        Self { query, field: field.clone(), is_started: true }
    }

    /// The mesh that it lies on.
    pub fn mesh(&self) -> &crate::mesh::NavMesh {
        self.query.mesh()
    }

    /// Builds the whole field anew, in the memory that it has. See [`start`](Self::start).
    pub fn build(&mut self, goals: &[Vec3], filter: &Filter) -> Result<(), Error> {
        self.start(goals, filter).map(|_| _ = self.step(u64::MAX))
    }

    /// Starts anew. Goals that are too far from the mesh are left out; if all are, that is [`Error::OffMesh`].
    pub fn start(&mut self, goals: &[Vec3], filter: &Filter) -> Result<SearchStatus, Error> {
        self.is_started = false;
        goals.iter().try_for_each(|&goal| check_finite("goals", goal).map(drop))?;
        self.query.use_filter(filter);
        let places = goals.iter().map(|&goal| self.query.snapped(goal));
        self.field.start(&self.query.mesh.0, self.query.rules.clone(), places);
        self.is_started = self.field.goals.iter().any(Option::is_some);
        if self.is_started { Ok(self.status()) } else { Err(Error::OffMesh) }
    }

    /// Spreads from the goals for at most `budget` expansions. What it has covered can be sampled at once.
    pub fn step(&mut self, budget: u64) -> SearchStatus {
        if self.is_started {
            self.field.grow(&self.query.mesh.0, f32::INFINITY, budget);
        }
        self.status()
    }

    /// How far it has got.
    pub fn status(&self) -> SearchStatus {
        match self.is_started {
            false => SearchStatus::Idle,
            true if self.field.settled_cost().is_finite() => SearchStatus::Unfinished,
            true => SearchStatus::Finished,
        }
    }

    /// How many bytes it has in use.
    pub fn memory(&self) -> usize {
        self.field.memory()
    }

    /// The way on from a point; `None` if no goal can be reached from there.
    ///
    /// A point too far from the mesh is [`Error::OffMesh`], and one that is not covered yet [`Error::Unfinished`].
    pub fn sample(&self, at: impl Into<Endpoint>) -> Result<Option<FlowSample>, Error> {
        let from = self.query.place("at", at.into())?.ok_or(Error::OffMesh)?;
        Ok(self.final_sample(from)?.map(|sample| {
            let (next, link) = self.field.next_corner(&self.query.mesh.0, from, sample);
            FlowSample { next, link, cost: sample.cost, goal: sample.goal }
        }))
    }

    /// Puts the whole way from a point in `path`, and returns the index of its goal. If no goal can be reached, it
    /// returns `None` and the path is invalid. The errors are those of [`sample`](Self::sample).
    pub fn path_into(&mut self, from: impl Into<Endpoint>, path: &mut Path) -> Result<Option<usize>, Error> {
        let from = self.query.place("from", from.into())?.ok_or(Error::OffMesh)?;
        let found = self.final_sample(from)?.and_then(|sample| Some((sample, self.field.goals[sample.goal]?)));
        match found {
            Some((sample, goal)) => self.query.path_from_field(&self.field, sample, [from, goal], path),
            None => path.reset(PathStatus::Invalid(InvalidReason::NoWay)),
        }
        Ok(found.map(|(sample, _)| sample.goal))
    }

    /// Drops the field, and lends its query object, for instance to turn it to a newer mesh.
    pub fn cancel(&mut self) -> &mut Query {
        self.is_started = false;
        &mut self.query
    }

    fn final_sample(&self, from: MeshPoint) -> Result<Option<FieldSample>, Error> {
        let sample = self.is_started.then(|| self.field.sample(from)).ok_or(Error::Unfinished)?;
        let is_final = sample.map_or(f32::INFINITY, |sample| sample.cost) <= self.field.settled_cost();
        if is_final { Ok(sample) } else { Err(Error::Unfinished) }
    }
}

impl Query {
    /// Makes the path of a field's lead, on to a goal that is in sight of the field's own.
    pub(crate) fn path_from_field(
        &mut self,
        field: &CostField,
        sample: FieldSample,
        [start, goal]: [MeshPoint; 2],
        path: &mut Path,
    ) {
        let mesh = &self.mesh.0;
        self.planner.assume(mesh, &field.rules, start, goal);
        field.corridor(sample, &mut self.steps);
        if let Some(own) = field.goals[sample.goal].filter(|&own| own != goal) {
            let end = trace(mesh, &field.rules, own.poly_ref, own.at(), goal.at(), |poly_ref| {
                self.steps.push(CorridorStep::on_foot(poly_ref))
            });
            self.planner.goal.poly_ref = end.poly_ref;
        }
        self.write_steps(path);
    }

    /// Makes the path from the start of a forward field to a point that it has reached.
    pub(super) fn path_to_sample(&mut self, field: &CostField, goal: MeshPoint, path: &mut Path) {
        let start = field.goals[0].expect("a forward field starts on the mesh");
        self.planner.assume(&self.mesh.0, &field.rules, start, goal);
        field.corridor_to(goal, &mut self.steps);
        self.write_steps(path);
    }

    pub(crate) fn switch_to(&mut self, mesh: &crate::mesh::NavMesh, filter: &Filter) {
        self.set_mesh(mesh);
        self.use_filter(filter);
    }
}
