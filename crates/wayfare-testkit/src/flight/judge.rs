//! Checks what must hold of the paths through any volume.

use glam::Vec3;
use wayfare::{Error, FlightPath, FlightQuery, PathStatus, Volume};

use super::clearance::{ClearanceGrid, pierces};
use super::interior::Case;
use crate::geometry::distance_to_triangle;
use crate::primitive::Triangle;
use crate::random::Random;

/// Paths are asked for between each two of this many points, both ways.
const POINTS: usize = 7;

/// So many points near surfaces are snapped.
const SNAPS: usize = 60;

/// A way is always found if it leaves this many cells on each side of the flier.
const MARGIN: f32 = 2.0;
/// In a refined volume, a way is found if it leaves this many cells on each side of the flier.
const REFINED_MARGIN: f32 = 0.5;

/// The grid has this many points for each cell along an axis, which resolves the refined margin.
const POINTS_PER_CELL: f32 = 3.0;
/// The most points of a grid, whose clearances then take 80 MB. A larger volume gets a coarser grid.
const MAX_GRID_POINTS: f32 = 2e7;

/// The ways in which a volume can fail.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum FaultKind {
    /// A path comes nearer to a triangle than the flier's radius.
    Touching,
    /// A point was snapped through a surface.
    WrongSide,
    /// A way with two cells to spare was not found.
    Missed,
    /// Two points reach each other one way only, or both reach a third but not each other.
    Intransitive,
    /// A refined volume has closed a way with half a cell to spare.
    Unrefined,
}

/// One fault that the judge has found.
#[derive(Clone, Debug)]
pub struct Fault {
    /// What is wrong.
    pub kind: FaultKind,
    /// Where it is wrong.
    pub detail: String,
}

/// What the judge has found, and how much it has tried.
#[derive(Clone, Debug, Default)]
pub struct Verdict {
    /// All that is wrong.
    pub faults: Vec<Fault>,
    /// How many paths went round something.
    pub bent: usize,
    /// How many paths were cut off.
    pub partial: usize,
    /// How many snapped points were checked.
    pub snaps: usize,
}

impl Verdict {
    fn require(&mut self, holds: bool, kind: FaultKind, detail: impl FnOnce() -> String) {
        self.faults.extend((!holds).then(|| Fault { kind, detail: detail() }));
    }
}

/// Bakes a case, and tries paths and snaps at points from a seed.
pub fn judge(case: &Case, seed: u64) -> Result<Verdict, Error> {
    judge_volume(case, &Volume::bake(&case.level, &case.settings)?, seed)
}

/// Tries paths and snaps in a given volume, against the triangles of the case.
pub fn judge_volume(case: &Case, volume: &Volume, seed: u64) -> Result<Verdict, Error> {
    let (mut random, mut verdict) = (Random::new(seed), Verdict::default());
    let (triangles, cell) = (Vec::from_iter(case.level.triangles().map(|triangle| triangle.0)), case.settings.cell);
    let spacing = (cell / POINTS_PER_CELL).max(libm::cbrtf(case.settings.size.element_product() / MAX_GRID_POINTS));
    let grid = ClearanceGrid::new(&triangles, volume.bounds(), spacing, case.radius + MARGIN * cell + 2.0 * spacing);
    let mut query = volume.query();
    let points = pick_points(&grid, &query, (case.radius, cell), &mut random);
    let margins = [(MARGIN, FaultKind::Missed), (REFINED_MARGIN, FaultKind::Unrefined)];
    let margins = margins.into_iter().take(1 + usize::from(case.settings.refine));
    let components = Vec::from_iter(margins.map(|(margin, kind)| (grid.components(case.radius + margin * cell), kind)));
    let mut reached = Vec::new();
    for (&from, &to) in points.iter().flat_map(|from| points.iter().map(move |to| (from, to))) {
        let ends = [from, to].map(|index| grid.point(index));
        let path = query.path(ends[0], ends[1], case.radius)?;
        let is_complete = path.status() == PathStatus::Complete;
        if let Some((_, kind)) =
            components.iter().find(|(components, _)| components[from].is_some() && components[from] == components[to])
        {
            verdict.require(is_complete, *kind, || format!("{ends:?}"));
        }
        let collision = first_collision(&path, &triangles, case.radius);
        verdict.require(collision.is_none(), FaultKind::Touching, || format!("{collision:?} between {ends:?}"));
        verdict.bent += usize::from(is_complete && path.corners().len() > 2);
        verdict.partial += usize::from(!is_complete);
        reached.push(is_complete);
    }
    // In an equivalence, two that reach each other reach the same.
    let rows = Vec::from_iter(reached.chunks(points.len().max(1)));
    for (a, b) in (0..rows.len()).flat_map(|a| (0..rows.len()).map(move |b| (a, b))) {
        let ends = || format!("{:?}", [a, b].map(|k| grid.point(points[k])));
        verdict.require(!rows[a][b] || rows[a] == rows[b], FaultKind::Intransitive, ends);
    }
    try_snaps(&triangles, &query, case.radius, &mut random, &mut verdict).map(|()| verdict)
}

/// Points of the grid at which the flier has room. They are near surfaces, where most goals are, if any such are found.
fn pick_points(
    grid: &ClearanceGrid,
    query: &FlightQuery,
    (radius, cell): (f32, f32),
    random: &mut Random,
) -> Vec<usize> {
    let draws = (0..20_000).map(|k| (k, random.integer(0, grid.len() - 1)));
    let near = draws.filter(|&(k, index)| k % 8 == 0 || grid.clearance(index) < radius + (MARGIN + 0.6) * cell);
    let free = near.filter(|&(_, index)| query.is_free(grid.point(index), radius) == Ok(true));
    free.map(|draw| draw.1).take(POINTS).collect()
}

/// A point of a path at which the flier is more than a millimetre deep in a triangle.
fn first_collision(path: &FlightPath, triangles: &[Triangle], radius: f32) -> Option<Vec3> {
    let mut along = 0.0;
    while let Some(point) = path.point_at(along).filter(|_| along <= path.length()) {
        let margin =
            triangles.iter().map(|&triangle| distance_to_triangle(point, triangle)).fold(f32::MAX, f32::min) - radius;
        if margin < -1e-3 {
            return Some(point);
        }
        along += margin.max(radius / 4.0).max(0.02);
    }
    None
}

/// Snaps points on triangles and just before them.
fn try_snaps(
    triangles: &[Triangle],
    query: &FlightQuery,
    radius: f32,
    random: &mut Random,
    verdict: &mut Verdict,
) -> Result<(), Error> {
    let (min, max) = query.volume().bounds();
    for _ in (0..SNAPS).filter(|_| !triangles.is_empty()) {
        let [a, b, c] = random.pick(triangles);
        let normal = (b - a).cross(c - a).normalize_or_zero();
        let mut points =
            (0..200).map(|_| a.lerp(b.lerp(c, random.range(0.05, 0.95)), random.range(0.0025, 0.9).sqrt()));
        let Some(on) = points.find(|point| point.clamp(min, max) == *point) else { continue };
        let (height, eye) = (random.pick(&[0.0, 0.05, 0.2]), |height: f32| on + normal * height);
        // Where surfaces lie on each other, or just above a point, it is not plain which side it is on.
        let is_plain = triangles.iter().all(|&other| {
            let is_own = other.iter().all(|&corner| (corner - a).dot(normal).abs() < 1e-3);
            let is_alike = is_own && (other[1] - other[0]).cross(other[2] - other[0]).dot(normal) > 0.0;
            let is_top = || height > 0.0 && pierces([eye(height) + Vec3::Y * 0.12, eye(height)], other);
            is_alike || (distance_to_triangle(eye(height), other) > 0.02 && !is_top())
        });
        if let Some(snapped) = query.nearest(eye(height), radius)?.filter(|_| is_plain) {
            // A point that leaves more than it enters was inside another solid.
            let count = |ends: [Vec3; 2]| triangles.iter().filter(|&&other| pierces(ends, other)).count();
            let [entered, left] = [[eye(height.max(0.01)), snapped], [snapped, eye(height.max(0.01))]].map(count);
            let is_through = entered > 0 && entered >= left;
            verdict.snaps += 1;
            verdict.require(!is_through, FaultKind::WrongSide, || format!("{} to {snapped}", eye(height)));
        }
    }
    Ok(())
}
