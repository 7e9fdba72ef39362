//! A path search that is spread over several frames.

use super::location::Endpoint;
use super::path_result::{InvalidReason, Path, PathStatus};
use super::query_object::Query;
use super::route::Route;
use crate::error::Error;
use crate::mesh::filter::Filter;
use crate::search::Penalty;

/// How far a [`Search`] has got.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SearchStatus {
    /// It has not been started, or was cancelled.
    Idle,
    /// It needs more steps. This says nothing about whether the goal can be reached.
    Unfinished,
    /// Its result is ready.
    Finished,
}

/// A path search that runs for a budget at a time. It gives the same path as [`Query::path`], whatever the budgets.
///
/// ```
/// # use wayfare::*;
/// # let mesh = NavMesh::from_grid(8, &[Some(Area::GROUND); 64], 1.0, &Areas::default())?;
/// let mut search = Search::new(mesh.query());
/// search.start([0.5, 0.0, 0.5], [7.5, 0.0, 7.5], &Filter::default())?;
/// while search.step(100) == SearchStatus::Unfinished {
///     // Draw a frame.
/// }
/// let mut path = Path::default();
/// search.finish(&mut path)?;
/// assert_eq!(path.status(), PathStatus::Complete);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Search {
    query: Query,
    state: SlicedState,
}

/// How far a search in slices has got, on the ground or in the air.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SlicedState {
    pub status: SearchStatus,
    invalid: Option<InvalidReason>,
}

impl SlicedState {
    pub const IDLE: Self = Self { status: SearchStatus::Idle, invalid: None };

    /// Records the result of beginning a search. After an error the search is idle.
    pub fn start(&mut self, begun: Result<Option<InvalidReason>, Error>) -> Result<(), Error> {
        *self = Self::IDLE;
        self.invalid = begun?;
        self.status = if self.invalid.is_some() { SearchStatus::Finished } else { SearchStatus::Unfinished };
        Ok(())
    }

    /// Calls `run` if the search is unfinished. That returns whether it has now finished.
    pub fn step(&mut self, run: impl FnOnce() -> bool) -> SearchStatus {
        if self.status == SearchStatus::Unfinished && run() {
            self.status = SearchStatus::Finished;
        }
        self.status
    }

    pub fn result(&self) -> Result<Option<InvalidReason>, Error> {
        if self.status == SearchStatus::Finished { Ok(self.invalid) } else { Err(Error::Unfinished) }
    }
}

impl Search {
    /// An idle search, with the mesh, the snap distance and the memory of `query`.
    pub fn new(query: Query) -> Self {
        Self { query, state: SlicedState::IDLE }
    }

    /// Starts anew, dropping any search under way. A clear line or a point off the mesh finishes it at once.
    pub fn start(
        &mut self,
        from: impl Into<Endpoint>,
        to: impl Into<Endpoint>,
        filter: &Filter,
    ) -> Result<SearchStatus, Error> {
        self.state.start(self.query.begin(from.into(), to.into(), filter, false))?;
        Ok(self.step(0))
    }

    /// Searches on for at most `budget` expansions. A step that turns to the coarse graph also connects both
    /// ends to it, which is one expansion for each node of their tiles.
    pub fn step(&mut self, budget: u64) -> SearchStatus {
        self.state.step(|| self.query.planner.run(&self.query.mesh.0, budget))
    }

    /// How far it has got.
    pub fn status(&self) -> SearchStatus {
        self.state.status
    }

    /// How many expansions it has made since it was started.
    pub fn expansions(&self) -> u64 {
        self.query.expansions()
    }

    /// Writes the result. Before the search is finished this is [`Error::Unfinished`], and `path` stays as it was.
    pub fn finish(&mut self, path: &mut Path) -> Result<(), Error> {
        match self.state.result()? {
            Some(reason) => path.reset(PathStatus::Invalid(reason)),
            None => self.query.write_path(path),
        }
        Ok(())
    }

    /// As [`finish`](Self::finish), for a route that is refined in stages.
    pub fn finish_route(&mut self, route: &mut Route) -> Result<(), Error> {
        let invalid = self.state.result()?;
        self.query.write_route(invalid, route);
        Ok(())
    }

    pub(crate) fn mesh(&self) -> &crate::mesh::NavMesh {
        &self.query.mesh
    }

    pub(crate) fn penalties(&mut self) -> &mut Vec<Penalty> {
        self.query.planner.penalties()
    }

    /// Drops the search under way, and lends its query object, for instance to turn it to a newer mesh.
    pub fn cancel(&mut self) -> &mut Query {
        self.state = SlicedState::IDLE;
        &mut self.query
    }
}
