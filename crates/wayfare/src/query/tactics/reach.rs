//! The public object for a range: all the ground within a cost of a start.

use glam::{Vec2, Vec3};

use super::candidates::{Candidate, CandidateFinder};
use super::outlines::Outlines;
use super::range::{Range, check_limit};
use crate::error::Error;
use crate::mesh::filter::Filter;
use crate::mesh::{MeshPoint, NavMesh};
use crate::query::{Endpoint, InvalidReason, Path, PathStatus, Query};
use crate::search::CostField;

/// All the ground that can be walked to from a start for at most some cost, such as a unit's movement range.
///
/// It follows links, doors, storeys and the costs of areas. Its edge is the true one, and cuts through polygons.
/// Costs are in metres of plain ground, seen from above. Keep one and build it again, and it reuses its memory.
///
/// ```
/// # use wayfare::*;
/// # let mesh = NavMesh::from_grid(16, &[Some(Area::GROUND); 256], 1.0, &Areas::default())?;
/// let mut reach = Reach::new(mesh.query());
/// reach.build([8.0, 0.0, 8.0], 5.0, &Filter::default())?;
///
/// assert_eq!(reach.cost_at([11.0, 0.0, 8.0])?, Some(3.0));
/// assert!(!reach.contains([14.0, 0.0, 8.0])?);
/// assert_eq!(reach.outlines().count(), 1);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Reach {
    query: Query,
    field: CostField,
    limit: f32,
    /// They are traced when they are first asked for, since a test for a point needs none.
    outlines: Outlines,
    finder: CandidateFinder,
    part: Vec<Vec2>,
}

impl Reach {
    /// An empty range, with the mesh and the snap distance of `query`.
    pub fn new(query: Query) -> Self {
        let (field, (outlines, finder, part)) = (CostField::new(query.rules.clone()), Default::default());
        Self { query, field, limit: 0.0, outlines, finder, part }
    }

    /// The mesh that it lies on.
    pub fn mesh(&self) -> &NavMesh {
        self.query.mesh()
    }

    /// Empties the range, and lends its query object, for instance to switch it to a newer mesh.
    pub fn clear(&mut self) -> &mut Query {
        self.field.start_forward(&self.query.mesh.0, &self.query.rules, &[], 0.0);
        self.outlines.is_traced = false;
        &mut self.query
    }

    /// Finds all the ground that costs at most `within` from a start.
    ///
    /// A start too far from the mesh is [`Error::OffMesh`]. After an error the range is empty.
    pub fn build(&mut self, from: impl Into<Endpoint>, within: f32, filter: &Filter) -> Result<(), Error> {
        self.clear().use_filter(filter);
        self.limit = check_limit("within", within)?;
        let start = self.query.place("from", from.into())?.ok_or(Error::OffMesh)?;
        self.field.start_forward(&self.query.mesh.0, &self.query.rules, &[start], self.limit);
        self.field.grow(&self.query.mesh.0, self.limit, u64::MAX);
        Ok(())
    }

    /// The cost of walking to a point, if that is in range. The point is snapped to the mesh as any goal is.
    pub fn cost_at(&self, point: impl Into<Endpoint>) -> Result<Option<f32>, Error> {
        Ok(self.query.place("point", point.into())?.and_then(|end| self.range().cost_at(end.poly_ref, end.at())))
    }

    /// Whether a point is in range.
    pub fn contains(&self, point: impl Into<Endpoint>) -> Result<bool, Error> {
        self.cost_at(point).map(|cost| cost.is_some())
    }

    /// Puts the path to a point in `path`, with no further search, and returns whether the point is in range. If it is
    /// not, the path is invalid.
    pub fn path_into(&mut self, to: impl Into<Endpoint>, path: &mut Path) -> Result<bool, Error> {
        let is_in_range = |end: &MeshPoint| self.range().cost_at(end.poly_ref, end.at()).is_some();
        let goal = self.query.place("to", to.into())?.filter(is_in_range);
        match goal {
            Some(goal) => self.query.path_to_sample(&self.field, goal, path),
            None => path.reset(PathStatus::Invalid(InvalidReason::NoWay)),
        }
        Ok(goal.is_some())
    }

    /// The square metres of ground in range, seen from above.
    pub fn area(&mut self) -> f64 {
        self.traced().area
    }

    /// The edge of the range, as closed lines on the ground whose last point is their first.
    ///
    /// They run along walls and across open ground, at most 2 cm inside the true edge. Seen from above, an outer edge runs
    /// counter-clockwise and the edge of a hole clockwise. On several storeys they may cross.
    pub fn outlines(&mut self) -> impl Iterator<Item = &[Vec3]> {
        self.traced().lines()
    }

    /// Returns points that are spread evenly over the range, about `spacing` metres apart, each with its cost.
    ///
    /// The same seed gives the same points, and they stay where they are when the start moves. A spacing that would give
    /// more than [`MAX_CANDIDATES`](crate::limits::MAX_CANDIDATES) is an error.
    pub fn candidates(&mut self, spacing: f32, seed: u64) -> Result<&[Candidate], Error> {
        let range = Range { mesh: &self.query.mesh.0, field: &self.field, limit: self.limit };
        self.finder.spread(range, spacing, seed)
    }

    /// Returns the one of the [`candidates`](Self::candidates) that `score` rates highest, and of equal ones the cheapest.
    /// A score of `None` or NaN rules a candidate out.
    pub fn best(
        &mut self,
        spacing: f32,
        seed: u64,
        mut score: impl FnMut(&Candidate) -> Option<f32>,
    ) -> Result<Option<Candidate>, Error> {
        let scored = self.candidates(spacing, seed)?.iter().filter_map(|point| Some((score(point)? + 0.0, point)));
        let best = scored
            .filter(|(score, _)| !score.is_nan())
            .max_by(|a, b| a.0.total_cmp(&b.0).then(b.1.cost.total_cmp(&a.1.cost)));
        Ok(best.map(|(_, &point)| point))
    }

    /// Returns the cheapest point in range that `accept` allows, such as one that is hidden.
    ///
    /// It tries points half a metre apart, and closer along walls, then refines the best. So it can miss a patch in the
    /// open that is narrower than that.
    pub fn cheapest(&mut self, accept: impl FnMut(Vec3) -> bool) -> Option<Candidate> {
        let range = Range { mesh: &self.query.mesh.0, field: &self.field, limit: self.limit };
        self.finder.cheapest(range, accept)
    }

    /// How many polygons the search expanded: a measure of work that is the same on every machine.
    pub fn expansions(&self) -> u64 {
        self.field.expansions
    }

    fn range(&self) -> Range<'_> {
        Range { mesh: &self.query.mesh.0, field: &self.field, limit: self.limit }
    }

    fn traced(&mut self) -> &Outlines {
        if !self.outlines.is_traced {
            let range = Range { mesh: &self.query.mesh.0, field: &self.field, limit: self.limit };
            self.outlines.trace(range, &mut self.part);
        }
        &self.outlines
    }
}
