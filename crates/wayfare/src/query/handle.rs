//! The query object, and finding points on the mesh.

use glam::Vec3;

use super::heights::Heights;
use super::location::{Endpoint, Location};
use super::path::Path;
use super::spare::{Part, Spare};
use crate::error::{Error, check_finite, check_range};
use crate::limits::MAX_COORDINATE;
use crate::math::geometry::{Rect, lift, plan};
use crate::mesh::filter::{Filter, FilterRules};
use crate::mesh::{MeshPoint, NavMesh, PolyRef, Side, closest_in};
use crate::search::{Marks, Planner, Step, Taut};

/// How far a snapped point may lie from the one asked for, in metres.
/// Larger values forgive sloppy input, but hide a goal that is in the wrong place.
pub(crate) const DEFAULT_SNAP: f32 = 2.0;

/// No distance within a mesh is longer than this.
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
    pub(super) planner: Part<Planner>,
    pub(super) steps: Vec<Step>,
    pub(super) taut: Part<Taut>,
    pub(super) heights: Heights,
    pub(super) spare_path: Path,
    pub(super) visited: Marks<bool>,
    pub(super) nearby: Vec<PolyRef>,
    pub(super) goals: Vec<(f32, usize, MeshPoint)>,
}

impl NavMesh {
    /// A new query object for this mesh. It takes over the memory of the last one that this thread dropped, so one that
    /// is made for a single question is nearly as fast as one that is kept.
    pub fn query(&self) -> Query {
        let filter = Filter::default();
        let rules = self.0.filters.first().map_or_else(|| self.0.rules(&filter), |(_, rules)| rules.clone());
        let Spare { planner, steps, taut, heights, .. } = Spare::take(self, &rules);
        Query {
            mesh: self.clone(),
            snap: DEFAULT_SNAP,
            filter,
            rules,
            planner,
            steps,
            taut,
            heights,
            spare_path: Path::default(),
            visited: Marks::default(),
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
            Spare::leave(&self.mesh, &mut self.planner, &mut self.taut, steps, heights);
        }
    }
}

impl std::fmt::Debug for Query {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Query").field("mesh", &self.mesh).field("snap", &self.snap).finish_non_exhaustive()
    }
}

impl Query {
    /// The mesh that it asks.
    pub fn mesh(&self) -> &NavMesh {
        &self.mesh
    }

    /// Turns to another mesh, or another version of one, keeping its memory.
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

    pub(super) fn snapped(&self, point: Vec3) -> Option<MeshPoint> {
        self.mesh.0.snap_under(&self.rules, point, self.snap)
    }

    /// The place that a position means under the rules in use; `None` if it is too far from the mesh.
    #[inline]
    pub(super) fn place(&self, name: &'static str, position: Endpoint) -> Result<Option<MeshPoint>, Error> {
        let (mesh, point) = (&self.mesh.0, check_finite(name, position.point)?);
        match position.polygon.map(|id| mesh.key(id)).transpose()? {
            Some(key) if mesh.rate(key, &self.rules).is_finite() => Ok(Some(MeshPoint { key, position: point })),
            _ => Ok(self.snapped(point)),
        }
    }

    /// The nearest point of the mesh that the filter allows, within the snap distance. A point in the open keeps to its
    /// own side of walls, floors, obstacles and shut doors.
    ///
    /// Storeys and polygons are compared by distance in three dimensions. A point over sloping ground drops straight
    /// down.
    pub fn nearest(&mut self, point: impl Into<Vec3>, filter: &Filter) -> Result<Option<Location>, Error> {
        Ok(self.locate(check_finite("point", point.into())?, filter))
    }

    /// For a point that is known to be finite.
    pub(crate) fn locate(&mut self, point: Vec3, filter: &Filter) -> Option<Location> {
        self.use_filter(filter);
        self.snapped(point).map(|place| Location::new(&self.mesh.0, place))
    }

    /// As [`nearest`](Self::nearest), within a box that reaches `half_size` from the point along each axis.
    pub fn nearest_in_box(
        &mut self,
        point: impl Into<Vec3>,
        half_size: impl Into<Vec3>,
        filter: &Filter,
    ) -> Result<Option<Location>, Error> {
        let (point, half_size) = (check_finite("point", point.into())?, check_finite("half_size", half_size.into())?);
        check_range("half_size", half_size.min_element(), 0.0, 1e12)?;
        Ok(self.snap_in_box(point, half_size, filter))
    }

    /// As `locate_in_box`, on the point's own side.
    pub(crate) fn snap_in_box(&mut self, point: Vec3, half_size: Vec3, filter: &Filter) -> Option<Location> {
        self.use_filter(filter);
        let (mesh, is_shut) = (&self.mesh.0, |lock| !self.rules.opens(lock));
        let nearest = self.search_box(point, half_size, |_| true)?;
        if mesh.is_beside(point, nearest) {
            return Some(Location::new(mesh, nearest));
        }
        let search = |side: &Side| self.search_box(point, half_size, |position| side.sees(position));
        Side::new(mesh, point, &is_shut).find(search).map(|place| Location::new(mesh, place))
    }

    /// The nearest point within a box, on whichever side.
    pub(crate) fn locate_in_box(
        &mut self,
        point: Vec3,
        half_size: impl Into<Vec3>,
        filter: &Filter,
    ) -> Option<Location> {
        self.use_filter(filter);
        self.search_box(point, half_size.into(), |_| true).map(|place| Location::new(&self.mesh.0, place))
    }

    fn search_box(&self, point: Vec3, half_size: Vec3, accept: impl Fn(Vec3) -> bool) -> Option<MeshPoint> {
        let mesh = &self.mesh.0;
        let (min, max, at) = (point - half_size, point + half_size, plan(point));
        let rect = Rect { min: plan(min), max: plan(max) };
        let mut best = (f32::INFINITY, None);
        for (slot, linked_tile) in mesh.linked_tiles.within(rect.grown(0.002), mesh.header.tile_size) {
            let tile = linked_tile.tile();
            tile.boxes.visit(min, max, 0.0, |poly, _| {
                let corners = tile.polygons.corners_of(poly);
                let closest = Some(closest_in(corners, at)).filter(|&closest| rect.contains(closest)).or_else(|| {
                    let sides = crate::math::geometry::ring(corners).filter_map(|(a, b)| {
                        let [from, to] =
                            rect.clip_segment(a.at, b.at)?.map(|t| crate::math::geometry::along(a.at, b.at, t));
                        Some(crate::math::geometry::closest_on_segment(at, from, to))
                    });
                    sides.min_by_key(|point| point.distance_squared(at).to_bits())
                });
                if let Some(position) = closest.map(|closest| lift(closest, tile.height(poly, closest)))
                    && (min.y..=max.y).contains(&position.y)
                    && position.distance_squared(point) < best.0
                    && self.rules.rate_of(linked_tile.face(poly as u32)).is_finite()
                    && accept(position)
                {
                    best = (
                        position.distance_squared(point),
                        Some(MeshPoint { key: PolyRef { slot, index: poly as u32 }, position }),
                    );
                }
                0.0
            });
        }
        best.1
    }

    /// The height of the mesh right above or below a point, on the nearest storey within the snap distance.
    pub fn height_at(&mut self, point: impl Into<Vec3>, filter: &Filter) -> Result<Option<f32>, Error> {
        let point = check_finite("point", point.into())?;
        let near = crate::search::tolerance(plan(point), plan(point));
        Ok(self.locate_in_box(point, [near, self.snap, near], filter).map(|found| found.position.y))
    }
}
