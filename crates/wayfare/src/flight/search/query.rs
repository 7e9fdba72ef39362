//! The query object for a volume. It converts between metres and cells, and runs the stages of a path.

use std::sync::Arc;

use glam::Vec3;

use super::altitude::keep_to_band;
use super::costs::FlightCosts;
use super::enclosure::Enclosure;
use super::path::FlightPath;
use super::planner::FlightPlanner;
use super::radii::FlierRadii;
use super::space::SearchSpace;
use super::{curve, relax, shorten};
use crate::error::{Error, check_finite, check_range, check_threads};
use crate::flight::volume::Volume;
use crate::math::random::Random;
use crate::mesh::filter::Filter;
use crate::query::{BatchSettings, DEFAULT_SNAP, InvalidReason, MAX_DISTANCE, PathStatus};
use crate::tasks::Workers;

/// After this many random points without room, the nearest room to one more is taken. It bounds the work in a nearly
/// solid volume.
const DRAWS: usize = 1000;

/// Finds free points, sphere casts and paths in a [`Volume`]. A flier is a ball, whose radius in metres each call
/// takes. A radius over the volume's `max_radius` is an error. Keep one query for each thread, since it holds the
/// memory that searches work in.
///
/// ```
/// # use wayfare::*;
/// let mut level = Level::new();
/// level.add(&TriMesh::cuboid([4.0, 4.0, 4.0])?, Affine3A::IDENTITY)?;
/// let volume = Volume::bake(&level, &VolumeSettings::new([0.0; 3], [40.0; 3]))?;
///
/// let (from, to) = ([-10.0, 0.0, 0.0], [10.0, 0.0, 0.0]);
/// let mut query = volume.query();
/// assert!(query.sphere_cast(from, to, 0.5)?.is_some());
/// assert_eq!(query.path(from, to, 0.5)?.status(), PathStatus::Complete);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct FlightQuery {
    /// The volume as it was given.
    volume: Volume,
    /// The variant of the volume for `filter`.
    filtered: Volume,
    filter: Filter,
    costs: FlightCosts,
    snap: f32,
    altitude: Option<[f32; 2]>,
    radii: FlierRadii,
    pub(super) planner: FlightPlanner,
    scratch: Vec<Vec3>,
    /// The ends that were asked for, in metres.
    ends: [Vec3; 2],
}

/// Where a moving ball is stopped.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SphereHit {
    /// The ball's centre when it stops.
    pub position: Vec3,
    /// How far the ball got, in metres.
    pub distance: f32,
    /// The unit vector away from what the ball touches.
    pub normal: Vec3,
}

impl Volume {
    /// A new query object for this volume.
    pub fn query(&self) -> FlightQuery {
        let (filter, altitude, radii, planner, scratch, ends) = Default::default();
        let (volume, filtered, costs) =
            (self.clone(), self.filtered(&filter).clone(), FlightCosts::new(&self.0, &filter));
        FlightQuery { volume, filtered, filter, costs, snap: DEFAULT_SNAP, altitude, radii, planner, scratch, ends }
    }

    /// Finds a path for each pair of start and goal, in parallel, and returns them in the same order. Of the settings,
    /// only the snap distance and the threads apply.
    pub fn paths(
        &self,
        ends: &[(Vec3, Vec3)],
        radius: f32,
        settings: &BatchSettings,
    ) -> Result<Vec<FlightPath>, Error> {
        let mut query = self.query();
        query.set_snap(settings.snap)?;
        query.paths(ends, radius, settings.threads)
    }

    /// Returns the nearest point at which a ball has room, on the given point's side of every surface. The arguments
    /// are in metres, and the result is in cells.
    pub(crate) fn room_near(&self, point: Vec3, radius: f32, reach: f32) -> Option<Vec3> {
        let frame = &self.0.frame;
        let (placed, reach) = (FlierRadii::new(&self.0, radius).placed, reach / frame.unit + 4.0 * frame.margin);
        self.0.snap(frame.to_cells(point), placed, reach)
    }

    /// Converts a point from cells to metres. If it is the point that was `asked` for, that is returned without
    /// rounding.
    pub(crate) fn point_of(&self, cells: Vec3, asked: Vec3) -> Vec3 {
        if cells == self.0.frame.to_cells(asked) { asked } else { self.0.frame.to_metres(cells) }
    }
}

impl FlightQuery {
    /// The volume that this query searches.
    pub fn volume(&self) -> &Volume {
        &self.volume
    }

    /// Switches to another volume, or to a newer version of this one, and keeps the query's memory and settings.
    pub fn set_volume(&mut self, volume: &Volume) {
        (self.volume, self.filtered) = (volume.clone(), volume.filtered(&self.filter).clone());
        self.costs = FlightCosts::new(&volume.0, &self.filter);
    }

    /// Sets the flier's keys, and what the volume's areas cost. An excluded area counts as solid. The first use of a
    /// set of keys and exclusions on a volume takes time for each door and area that they affect.
    pub fn set_filter(&mut self, filter: &Filter) {
        self.filter = filter.clone();
        self.set_volume(&self.volume.clone());
    }

    /// Makes paths keep between two heights above whatever is below them, in metres, where there is room. Their course
    /// as seen from above does not change. The default is `None`.
    pub fn set_altitude(&mut self, band: Option<[f32; 2]>) -> Result<(), Error> {
        check_altitude(band).map(|()| self.altitude = band)
    }

    /// Sets how far a point may lie from free space and still be snapped to it, in metres. The default is 2.
    pub fn set_snap(&mut self, distance: f32) -> Result<(), Error> {
        check_range("snap", distance, 0.0, MAX_DISTANCE).map(|snap| self.snap = snap)
    }

    /// How many cubes the last search looked at.
    pub fn expansions(&self) -> u64 {
        self.planner.expansions
    }

    /// Whether a ball has its centre in the volume's box, and overlaps no solid cell.
    pub fn is_free(&self, point: impl Into<Vec3>, radius: f32) -> Result<bool, Error> {
        let (tree, point) = (&self.filtered.0, check_finite("point", point.into())?);
        self.filtered.check_radius(radius).map(|()| tree.has_room(tree.frame.to_cells(point), radius / tree.frame.unit))
    }

    /// Finds the nearest point within the snap distance at which a ball is free, to about a cell. The result is never
    /// inside a solid, or on the other side of a surface. A point that lies on a face counts as being in front of it.
    pub fn nearest(&self, point: impl Into<Vec3>, radius: f32) -> Result<Option<Vec3>, Error> {
        let point = check_finite("point", point.into())?;
        self.filtered.check_radius(radius)?;
        Ok(self.filtered.room_near(point, radius, self.snap).map(|cells| self.filtered.point_of(cells, point)))
    }

    /// Moves a ball in a straight line, and returns where a solid cell first stops it, or `None` if none does. A ball
    /// that starts in touch with a cell may leave it. The volume's box stops nothing.
    pub fn sphere_cast(
        &self,
        from: impl Into<Vec3>,
        to: impl Into<Vec3>,
        radius: f32,
    ) -> Result<Option<SphereHit>, Error> {
        let (tree, from, to) = (
            &self.filtered.0,
            crate::level::check_named_point("from", from.into())?,
            crate::level::check_named_point("to", to.into())?,
        );
        self.filtered.check_radius(radius)?;
        let hit = tree.sweep(tree.frame.to_cells(from), tree.frame.to_cells(to), radius / tree.frame.unit);
        Ok(hit.map(|hit| SphereHit {
            position: from + (to - from) * hit.share,
            distance: from.distance(to) * hit.share,
            normal: hit.normal,
        }))
    }

    /// A point at which a ball is free, each about as likely as any other; `None` if there is none. The same seed
    /// gives the same point.
    pub fn random_point(&self, radius: f32, seed: u64) -> Result<Option<Vec3>, Error> {
        self.filtered.check_radius(radius)?;
        let (tree, mut random) = (&self.filtered.0, Random(seed));
        let placed = FlierRadii::new(tree, radius).placed;
        let drawn = (0..DRAWS).map(|_| tree.any_point(&mut random)).find(|&point| tree.has_room(point, placed));
        let nearest = || tree.nearest_room(tree.any_point(&mut random), placed, f32::MAX, tree.frame.bounds, |_| true);
        Ok(drawn.or_else(nearest).map(|point| tree.frame.to_metres(point)))
    }

    /// Whether a ball can fly from one point to another. Both are snapped.
    pub fn is_reachable(&mut self, from: impl Into<Vec3>, to: impl Into<Vec3>, radius: f32) -> Result<bool, Error> {
        let is_valid = self.begin([from.into(), to.into()], radius, &[])?.is_none();
        while is_valid && !self.planner.is_partial && !self.run(64) {}
        Ok(is_valid && !self.planner.is_partial)
    }

    /// Finds a path for a ball. Both ends are snapped to free space.
    pub fn path(&mut self, from: impl Into<Vec3>, to: impl Into<Vec3>, radius: f32) -> Result<FlightPath, Error> {
        let mut path = FlightPath::default();
        self.path_into(from, to, radius, &mut path).map(|()| path)
    }

    /// As [`path`](Self::path), but reuses the memory of `path`.
    pub fn path_into(
        &mut self,
        from: impl Into<Vec3>,
        to: impl Into<Vec3>,
        radius: f32,
        path: &mut FlightPath,
    ) -> Result<(), Error> {
        let invalid = self.begin([from.into(), to.into()], radius, &[])?;
        if invalid.is_none() {
            self.run(u64::MAX);
        }
        self.write_path(invalid, path);
        Ok(())
    }

    /// Finds a path for each pair of start and goal, and returns them in the same order. 0 threads means all cores.
    pub fn paths(&self, ends: &[(Vec3, Vec3)], radius: f32, threads: usize) -> Result<Vec<FlightPath>, Error> {
        check_threads(threads).and(self.filtered.check_radius(radius))?;
        let solve = |query: &mut Self, &(from, to): &(Vec3, Vec3)| query.path(from, to, radius);
        Workers::new(threads).map_with(ends, || self.clone(), solve).into_iter().collect()
    }

    /// Snaps both ends and starts the search, or returns why the path is invalid. `known` holds enclosures of this
    /// volume, for this radius and filter.
    pub(super) fn begin(
        &mut self,
        [from, to]: [Vec3; 2],
        radius: f32,
        known: &[Arc<Enclosure>],
    ) -> Result<Option<InvalidReason>, Error> {
        self.ends = [check_finite("from", from)?, check_finite("to", to)?];
        self.filtered.check_radius(radius)?;
        (self.planner.expansions, self.radii) = (0, FlierRadii::new(&self.filtered.0, radius));
        known.clone_into(&mut self.planner.enclosures);
        let Some(start) = self.filtered.room_near(from, radius, self.snap) else {
            return Ok(Some(InvalidReason::StartNotFree));
        };
        let Some(goal) = self.filtered.room_near(to, radius, self.snap) else {
            return Ok(Some(InvalidReason::GoalNotFree));
        };
        self.planner.start(SearchSpace { tree: &self.filtered.0, radii: self.radii, costs: &self.costs }, start, goal);
        Ok(None)
    }

    /// Searches on for at most `budget` expansions, and returns whether the search is finished.
    pub(super) fn run(&mut self, budget: u64) -> bool {
        self.planner.run(SearchSpace { tree: &self.filtered.0, radii: self.radii, costs: &self.costs }, budget)
    }

    /// Shortens and rounds the finished search's line, and writes it to `path` in metres.
    pub(super) fn write_path(&mut self, invalid: Option<InvalidReason>, path: &mut FlightPath) {
        path.corners.clear();
        path.points.clear();
        path.doors.clear();
        path.cost = 0.0;
        if let Some(reason) = invalid {
            return path.status = PathStatus::Invalid(reason);
        }
        let space @ SearchSpace { tree, .. } =
            SearchSpace { tree: &self.filtered.0, radii: self.radii, costs: &self.costs };
        path.status = if self.planner.is_partial { PathStatus::Partial } else { PathStatus::Complete };
        path.corners.extend(&self.planner.way);
        shorten::shorten(space, &mut path.corners, &mut self.scratch);
        relax::relax(space, &mut path.corners, &mut self.scratch);
        if let Some(band) = self.altitude {
            keep_to_band(space, band.map(|height| height / tree.frame.unit), &mut path.corners, &mut self.scratch);
        }
        curve::round(space, &path.corners, &mut path.points);
        path.cost = self.costs.of_line(tree, &path.points) * tree.frame.unit;
        for leg in path.points.windows(2).filter(|_| tree.items.has_doors) {
            let mut crossed = Vec::new();
            tree.items.doors_along([leg[0], leg[1]], |id, share, _| crossed.push((share.to_bits(), id)));
            crossed.sort_unstable();
            path.doors.extend(crossed.into_iter().map(|door| door.1));
        }
        path.doors.dedup();
        for line in [&mut path.corners, &mut path.points] {
            for (k, point) in line.iter_mut().enumerate() {
                *point = self.filtered.point_of(*point, self.ends[k.min(1)]);
            }
        }
    }
}

pub fn check_altitude(band: Option<[f32; 2]>) -> Result<(), Error> {
    let Some([low, high]) = band else { return Ok(()) };
    check_range("altitude", low, 0.0, MAX_DISTANCE).and(check_range("altitude", high, low, MAX_DISTANCE)).map(drop)
}
