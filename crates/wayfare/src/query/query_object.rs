//! The query object, which holds a mesh, the current filter and the memory that searches work in.

use glam::Vec3;

use super::height_cache::HeightCache;
use super::location::Endpoint;
use super::memory::{QueryMemory, Recycled};
use super::path_result::Path;
use super::tactics::TacticsMemory;
use crate::error::{Error, check_finite, check_range};
use crate::limits::MAX_COORDINATE;
use crate::mesh::filter::{Filter, FilterRules};
use crate::mesh::{MeshPoint, NavMesh, PolyRef};
use crate::search::{CorridorStep, LineShaper, Planner, StringPuller, TileValues};

/// How far a snapped point may lie from the one asked for, in metres.
/// Larger values forgive sloppy input, but hide a goal that is in the wrong place.
pub(crate) const DEFAULT_SNAP: f32 = 2.0;

/// No distance within a mesh is longer than this many metres.
pub(crate) const MAX_DISTANCE: f32 = 4.0 * MAX_COORDINATE;

/// Asks a mesh for points, paths and rays. Keep one for each thread: it holds the memory that searches work in,
/// and once that has grown to fit them it allocates nothing.
///
/// ```
/// use wayfare::{Affine3A, BakeSettings, Filter, Level, NavMesh, PathStatus, TriMesh, Vec3};
///
/// let mut level = Level::new();
/// level.add(&TriMesh::cuboid([40.0, 2.0, 40.0])?, Affine3A::from_translation(-Vec3::Y))?;
/// level.add(&TriMesh::cylinder(3.0, 8.0)?, Affine3A::IDENTITY)?;
/// let mesh = NavMesh::bake(&level, &BakeSettings::default())?;
///
/// let (from, to) = ([-10.0, 0.0, 0.0], [10.0, 0.0, 0.0]);
/// let mut query = mesh.query();
/// assert!(query.raycast(from, to, &Filter::default())?.blocked);
/// assert_eq!(query.path(from, to, &Filter::default())?.status(), PathStatus::Complete);
/// # Ok::<(), wayfare::Error>(())
/// ```
#[derive(Clone)]
pub struct Query {
    pub(super) mesh: NavMesh,
    pub(super) snap: f32,
    /// The last filter given, and its rules.
    filter: Filter,
    pub(super) rules: FilterRules,
    pub(super) planner: Recycled<Planner>,
    pub(super) steps: Vec<CorridorStep>,
    pub(super) puller: Recycled<StringPuller>,
    pub(super) heights: HeightCache,
    pub(super) spare_path: Path,
    pub(super) tactics: Option<Box<TacticsMemory>>,
    /// This is made when a path is first given a clearance or curves.
    pub(super) shaper: Option<Box<LineShaper>>,
    pub(super) visited: TileValues<bool>,
    pub(super) nearby: Vec<PolyRef>,
    pub(super) goals: Vec<(f32, usize, MeshPoint)>,
}

impl NavMesh {
    /// A new query object for this mesh. It takes over the memory of the last one that this thread dropped, so one that
    /// is made for a single question is nearly as fast as one that is kept.
    pub fn query(&self) -> Query {
        let filter = Filter::default();
        let rules = self.0.filters.first().map_or_else(|| self.0.rules(&filter), |(_, rules)| rules.clone());
        let QueryMemory { planner, steps, puller, heights, .. } = QueryMemory::take(self, &rules);
        Query {
            mesh: self.clone(),
            snap: DEFAULT_SNAP,
            filter,
            rules,
            planner,
            steps,
            puller,
            heights,
            spare_path: Path::default(),
            tactics: None,
            shaper: None,
            visited: TileValues::default(),
            nearby: Vec::new(),
            goals: Vec::new(),
        }
    }
}

impl Drop for Query {
    fn drop(&mut self) {
        // A search that panicked may have left the memory in any state.
        if !std::thread::panicking() {
            let (steps, heights) = (std::mem::take(&mut self.steps), std::mem::take(&mut self.heights));
            QueryMemory::leave(&self.mesh, &mut self.planner, &mut self.puller, steps, heights);
        }
    }
}

impl std::fmt::Debug for Query {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Query").field("mesh", &self.mesh).field("snap", &self.snap).finish_non_exhaustive()
    }
}

impl Query {
    /// The mesh that queries run on.
    pub fn mesh(&self) -> &NavMesh {
        &self.mesh
    }

    /// Switches to another mesh, or to a newer version of the same one. The query object keeps its memory.
    pub fn set_mesh(&mut self, mesh: &NavMesh) {
        if !std::sync::Arc::ptr_eq(&self.mesh.0, &mesh.0) {
            self.mesh = mesh.clone();
            self.rules = mesh.0.rules(&self.filter);
            self.planner.forget_mesh();
            self.heights.forget_mesh();
        }
    }

    /// Sets how far a point may lie from the mesh and still be snapped to it, in metres. The default is 2.
    pub fn set_snap(&mut self, distance: f32) -> Result<(), Error> {
        self.snap = check_range("snap", distance, 0.0, MAX_DISTANCE)?;
        Ok(())
    }

    #[inline]
    pub(super) fn use_filter(&mut self, filter: &Filter) {
        if !filter.is_same(&self.filter) {
            self.filter.clone_from(filter);
            self.rules = self.mesh.0.rules(filter);
        }
    }

    #[inline(never)]
    pub(super) fn snapped(&self, point: Vec3) -> Option<MeshPoint> {
        self.mesh.0.snap_under(&self.rules, point, self.snap)
    }

    /// Snaps an endpoint under the current rules, unless it names an allowed polygon. Returns `None` if it is too far
    /// from the mesh.
    #[inline(always)]
    pub(super) fn place(&self, name: &'static str, position: Endpoint) -> Result<Option<MeshPoint>, Error> {
        let (mesh, point) = (&self.mesh.0, check_finite(name, position.point)?);
        match position.polygon.map(|id| mesh.poly_ref(id)).transpose()? {
            Some(poly_ref) if mesh.rate(poly_ref, &self.rules).is_finite() => {
                Ok(Some(MeshPoint { poly_ref, position: point }))
            }
            _ => Ok(self.snapped(point)),
        }
    }
}
