//! A flight search that is spread over several frames.

use glam::Vec3;

use super::path::FlightPath;
use super::query::FlightQuery;
use crate::error::Error;
use crate::query::{InvalidReason, SearchStatus};
use crate::volume::Volume;

/// As [`Search`](crate::Search), through a volume. It gives the same path as [`FlightQuery::path`], whatever the budgets.
#[derive(Clone, Debug)]
pub struct FlightSearch {
    query: FlightQuery,
    status: SearchStatus,
    invalid: Option<InvalidReason>,
}

impl FlightSearch {
    /// An idle search, with the volume, the snap distance and the memory of `query`.
    pub fn new(query: FlightQuery) -> Self {
        Self { query, status: SearchStatus::Idle, invalid: None }
    }

    /// Starts anew, dropping any search under way. A clear line or an end that is not free finishes it at once.
    pub fn start(&mut self, from: impl Into<Vec3>, to: impl Into<Vec3>, radius: f32) -> Result<SearchStatus, Error> {
        self.status = SearchStatus::Idle;
        self.invalid = self.query.begin(from.into(), to.into(), radius)?;
        self.status = if self.invalid.is_some() { SearchStatus::Finished } else { SearchStatus::Unfinished };
        Ok(self.step(0))
    }

    /// Searches on for at most `budget` expansions.
    pub fn step(&mut self, budget: u64) -> SearchStatus {
        if self.status == SearchStatus::Unfinished && self.query.planner.run(&self.query.volume.0, budget) {
            self.status = SearchStatus::Finished;
        }
        self.status
    }

    /// How far it has got.
    pub fn status(&self) -> SearchStatus {
        self.status
    }

    /// How many expansions it has made since it was started.
    pub fn expansions(&self) -> u64 {
        self.query.expansions()
    }

    /// Shortens and rounds the way that was found, and writes it. Before the search is finished this is
    /// [`Error::Unfinished`], and `path` stays as it was.
    pub fn finish(&mut self, path: &mut FlightPath) -> Result<(), Error> {
        let is_finished = self.status == SearchStatus::Finished;
        is_finished.then(|| self.query.write_path(self.invalid, path)).ok_or(Error::Unfinished)
    }

    /// Drops the search under way, and lends its query object, for instance to turn it to a newer volume.
    pub fn cancel(&mut self) -> &mut FlightQuery {
        self.status = SearchStatus::Idle;
        &mut self.query
    }

    pub(crate) fn volume(&self) -> &Volume {
        &self.query.volume
    }
}
