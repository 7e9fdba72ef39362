//! Finds many paths at once, on several threads.

use glam::Vec3;

use super::path_result::Path;
use crate::error::{Error, check_range, check_threads};
use crate::limits::MAX_CLEARANCE;
use crate::mesh::NavMesh;
use crate::mesh::filter::Filter;
use crate::search::PathStyle;
use crate::tasks::Workers;

/// How [`NavMesh::paths`] answers.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct BatchSettings {
    /// How far an end may lie from the mesh, in metres; 2 by default.
    pub snap: f32,
    /// Find true shortest paths, as [`Query::exact_path`](crate::Query::exact_path) does.
    pub exact: bool,
    /// How many metres further from walls to keep, as in [`Query::keep_clearance`](crate::Query::keep_clearance).
    pub clearance: f32,
    /// Round the corners, as [`Query::round_corners`](crate::Query::round_corners) does.
    pub smooth: bool,
    /// Add points as [`Query::follow_ground`](crate::Query::follow_ground) does.
    pub follow_ground: bool,
    /// How many threads to use, up to 1024; 0 means all cores. It never changes a result.
    pub threads: usize,
}

impl Default for BatchSettings {
    fn default() -> Self {
        Self {
            snap: super::query_object::DEFAULT_SNAP,
            exact: false,
            clearance: 0.0,
            smooth: false,
            follow_ground: false,
            threads: 0,
        }
    }
}

impl NavMesh {
    /// A path for each pair of start and goal, in their order, found on all cores.
    pub fn paths(&self, ends: &[(Vec3, Vec3)], filter: &Filter, settings: &BatchSettings) -> Result<Vec<Path>, Error> {
        check_threads(settings.threads)?;
        self.query().set_snap(settings.snap)?;
        let clearance = check_range("clearance", settings.clearance, 0.0, MAX_CLEARANCE)?;
        let style = PathStyle { clearance, is_smooth: settings.smooth };
        let new_query = || {
            let mut query = self.query();
            query.snap = settings.snap;
            query
        };
        let paths = Workers::new(settings.threads).map_with(ends, new_query, |query, &(from, to)| {
            let mut path = Path::default();
            query.solve(from.into(), to.into(), filter, settings.exact, &mut path)?;
            if !style.is_plain() {
                query.apply_style(&mut path, style, filter)?;
            }
            if settings.follow_ground {
                query.follow_ground(&mut path)?;
            }
            Ok(path)
        });
        paths.into_iter().collect()
    }
}
