//! Checks whether two points are a short walk apart, by a path search with a small budget.

use crate::mesh::NavMesh;
use crate::mesh::filter::Filter;
use crate::query::{Location, Path, PathStatus, Search, SearchStatus};

/// A walk that takes more expansions than this to find counts as long. The limit keeps the cost of generating a link
/// from growing with the mesh.
const MAX_EXPANSIONS: u64 = 1000;

pub struct WalkCheck {
    mesh: NavMesh,
    search: Search,
    /// This gives every area a cost of 1, so that the search finds the shortest path.
    filter: Filter,
    path: Path,
}

impl WalkCheck {
    pub fn new(mesh: &NavMesh) -> Self {
        let mut filter = Filter::default();
        for area in mesh.areas().iter().filter(|&area| mesh.areas().cost(area) != 1.0) {
            filter.set_cost(area, 1.0).expect("1 is a cost");
        }
        Self { mesh: mesh.clone(), search: Search::new(mesh.query()), filter, path: Path::default() }
    }

    /// Whether a complete path of at most this length joins the points.
    pub fn is_within(&mut self, from: Location, to: Location, metres: f32) -> bool {
        let island = |end: Location| self.mesh.polygon(end.polygon).map(|polygon| polygon.island());
        island(from) == island(to)
            && self.search.start(from, to, &self.filter).is_ok()
            && self.search.step(MAX_EXPANSIONS) == SearchStatus::Finished
            && self.search.finish(&mut self.path).is_ok()
            && self.path.status() == PathStatus::Complete
            && self.path.length() <= metres
    }
}
