//! The public object for lines of sight, and its calls for one line and for many.

use std::sync::Arc;

use glam::{DVec3, Vec3};

use super::forest::{Forest, Hit, SightBlocker};
use super::segment::Segment;
use crate::error::{Error, check_finite, check_threads};
use crate::level::{GeometryId, Level};
use crate::tasks::Workers;

/// A thread takes this many lines of a batch at a time. Fewer would not be worth waking it for.
const LINES_PER_JOB: usize = 256;

/// Says whether a straight line through the air is cut, for a game that has no physics engine to ask.
///
/// Make one from a [`Level`], or get one with obstacles and shut doors from [`World::sight`](crate::World::sight). It never
/// changes and is cheap to clone, so any number of threads can use it.
///
/// Triangles block from both sides, and no line slips between two that share an edge. Only surfaces count, so a line that
/// stays inside a solid is clear. A surface within 1 mm of either end is ignored, so a point on a floor can be seen.
///
/// ```
/// # use wayfare::*;
/// let mut level = Level::new();
/// level.add(&TriMesh::cuboid([2.0, 4.0, 2.0])?, Affine3A::IDENTITY)?;
/// let sight = Sight::new(&level);
///
/// assert!(sight.is_clear([-5.0, 3.0, 0.0], [5.0, 3.0, 0.0])?);
/// let hit = sight.first_hit([-5.0, 1.0, 0.0], [5.0, 1.0, 0.0])?;
/// assert_eq!(hit.map(|hit| hit.distance), Some(4.0));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone)]
pub struct Sight {
    origin: DVec3,
    /// The level, the items and the supplied tiles are apart, so that what keeps changing never makes the level's trees be
    /// built again.
    forests: [Arc<Forest>; 3],
}

/// Where a line of sight is first cut.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SightHit {
    /// The point at which it meets the surface.
    pub position: Vec3,
    /// The distance from the start of the line, in metres.
    pub distance: f32,
    /// The surface's unit normal, on the side that the line comes from.
    pub normal: Vec3,
    /// What the surface belongs to.
    pub blocker: SightBlocker,
}

impl Sight {
    /// Indexes a level's triangles. That takes time and memory in proportion to their number, so keep the result.
    pub fn new(level: &Level) -> Self {
        let ids = (0..).map(|number| SightBlocker::Geometry(GeometryId(number)));
        let forest = Forest::default().updated(&Vec::from_iter(ids.zip(level.instances.iter().cloned())));
        Self::from_forests(level.origin(), [Arc::new(forest), Arc::default(), Arc::default()])
    }

    pub(crate) fn from_forests(origin: DVec3, forests: [Arc<Forest>; 3]) -> Self {
        Self { origin, forests }
    }

    /// The point of the game's world that its positions are relative to.
    pub fn origin(&self) -> DVec3 {
        self.origin
    }

    /// Whether nothing cuts the line between two points. This is faster than finding the [first hit](Self::first_hit).
    pub fn is_clear(&self, from: impl Into<Vec3>, to: impl Into<Vec3>) -> Result<bool, Error> {
        Ok(!self.cuts(check_finite("from", from.into())?, check_finite("to", to.into())?))
    }

    /// Finds where the line from one point to another is first cut; `None` if it is clear.
    pub fn first_hit(&self, from: impl Into<Vec3>, to: impl Into<Vec3>) -> Result<Option<SightHit>, Error> {
        Ok(self.find_first(check_finite("from", from.into())?, check_finite("to", to.into())?))
    }

    /// As [`is_clear`](Self::is_clear) for each line, in their order, on this many threads; 0 means all cores.
    pub fn are_clear(&self, lines: &[(Vec3, Vec3)], threads: usize) -> Result<Vec<bool>, Error> {
        answer_all(lines, threads, |from, to| !self.cuts(from, to))
    }

    /// As [`first_hit`](Self::first_hit) for each line, in their order, on this many threads; 0 means all cores.
    pub fn first_hits(&self, lines: &[(Vec3, Vec3)], threads: usize) -> Result<Vec<Option<SightHit>>, Error> {
        answer_all(lines, threads, |from, to| self.find_first(from, to))
    }

    /// Returns whether a line is cut. Its ends must have been checked.
    pub(crate) fn cuts(&self, from: Vec3, to: Vec3) -> bool {
        Segment::new(from, to).is_some_and(|line| self.forests.iter().any(|forest| forest.cuts(&line)))
    }

    fn find_first(&self, from: Vec3, to: Vec3) -> Option<SightHit> {
        let (line, mut first) = (Segment::new(from, to)?, None);
        self.forests.iter().for_each(|forest| forest.find_first(&line, &mut first));
        let Hit { fraction, blocker, corners } = first?;
        let ([a, b, c], way) = (corners.map(|corner| corner.as_dvec3()), to.as_dvec3() - from.as_dvec3());
        let normal = (b - a).cross(c - a).normalize_or(way.normalize());
        Some(SightHit {
            position: (from.as_dvec3() + way * fraction).as_vec3(),
            distance: (way.length() * fraction) as f32,
            // Adding zero turns a negative zero into a plain one.
            normal: if normal.dot(way) > 0.0 { -normal } else { normal }.as_vec3() + 0.0,
            blocker,
        })
    }
}

fn answer_all<T: Send>(
    lines: &[(Vec3, Vec3)],
    threads: usize,
    answer: impl Fn(Vec3, Vec3) -> T + Sync,
) -> Result<Vec<T>, Error> {
    check_threads(threads)?;
    for (number, &(from, to)) in lines.iter().enumerate() {
        let checked = check_finite("start", from).and(check_finite("end", to));
        checked.map_err(|error| Error::value("lines", format!("has a line, number {number}, whose {error}")))?;
    }
    let jobs = Vec::from_iter(lines.chunks(LINES_PER_JOB));
    let answers = Workers::new(threads).map(&jobs, |job| Vec::from_iter(job.iter().map(|line| answer(line.0, line.1))));
    let mut all = Vec::with_capacity(lines.len());
    answers.into_iter().for_each(|part| all.extend(part));
    Ok(all)
}

impl std::fmt::Debug for Sight {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let triangles: usize = self.forests.iter().map(|forest| forest.triangle_count()).sum();
        f.debug_struct("Sight").field("origin", &self.origin).field("triangles", &triangles).finish_non_exhaustive()
    }
}
