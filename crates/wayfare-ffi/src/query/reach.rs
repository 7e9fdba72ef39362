//! The ground in range of a start, and choosing places in it.

use std::ffi::c_void;

use wayfare::{Coordinates, Reach};

use crate::handles::{copy_of, create, with};
use crate::math::{Vec3, game_points, read_points};
use crate::pointers::{Buffer, put, put_sized};
use crate::query::handle::{QueryHandle, Source};
use crate::query::ids::PolygonId;
use crate::query::last_path::PathInfo;
use crate::query::sight::SightHandle;
use crate::status::{CallError, CallResult, Status};
use crate::world::filter::{Filter, read_filter};

/// All the ground that can be walked to from a start for at most some cost, such as a unit's movement range.
pub struct ReachHandle {
    source: Source,
    pub reach: Reach,
}

/// A point in range.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct Candidate {
    pub position: Vec3,
    pub polygon: PolygonId,
    /// The cost of walking there from the start.
    pub cost: f32,
}

impl Candidate {
    fn new(own: &wayfare::Candidate, coordinates: Coordinates) -> Self {
        let position = coordinates.to_game(own.location.position).into();
        Self { position, polygon: own.location.polygon.into(), cost: own.cost }
    }
}

/// Creates an empty range, with the world and the present snap distance of a query object.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_reach_create(query: *mut QueryHandle, out: *mut *mut ReachHandle) -> Status {
    create(out, || {
        let source = Source::of(query)?;
        Ok(ReachHandle { reach: Reach::new(source.query()?), source })
    })
}

/// Finds all the ground of the newest mesh that costs at most `within` from a start.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_reach_build(
    reach: *mut ReachHandle,
    from: Vec3,
    within: f32,
    filter: *const Filter,
) -> Status {
    with(reach, |ReachHandle { source, reach }| {
        source.update(reach.clear())?;
        Ok(reach.build(source.coordinates().to_local(from), within, &read_filter(filter)?)?)
    })
}

/// Empties a range.
#[unsafe(no_mangle)]
pub extern "C" fn wf_reach_clear(reach: *mut ReachHandle) -> Status {
    with(reach, |own| Ok(_ = own.reach.clear()))
}

/// Gives the square metres of ground in range, seen from above.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_reach_area(reach: *mut ReachHandle, area: *mut f64) -> Status {
    with(reach, |own| Ok(put(area, own.reach.area())))
}

/// Gives how many polygons the search expanded.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_reach_expansions(reach: *mut ReachHandle, expansions: *mut u64) -> Status {
    with(reach, |own| Ok(put(expansions, own.reach.expansions())))
}

/// Gives the cost of walking to a point. It is infinite if the point is not in range.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_reach_cost_at(reach: *mut ReachHandle, point: Vec3, cost: *mut f32) -> Status {
    with(reach, |own| {
        Ok(put(cost, own.reach.cost_at(own.source.coordinates().to_local(point))?.unwrap_or(f32::INFINITY)))
    })
}

/// Makes the way to a point the last path of `query`, with no further search. It is invalid if the point is not in range.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_reach_path(
    reach: *mut ReachHandle,
    query: *mut QueryHandle,
    to: Vec3,
    out: *mut PathInfo,
    size: usize,
) -> Status {
    with(reach, |ReachHandle { source, reach }| {
        source.deliver(query, |query| {
            let (_, path) = query.next_path()?;
            reach.path_into(source.coordinates().to_local(to), path)?;
            put_sized(out, size, PathInfo::from(&*path))
        })
    })
}

/// Gives the points of the closed lines round a range, one line after another. The last point of each is its first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_reach_outlines(
    reach: *mut ReachHandle,
    points: *mut Vec3,
    capacity: usize,
    count: *mut usize,
) -> Status {
    with(reach, |ReachHandle { source, reach }| {
        Buffer::new(points, capacity, count)
            .fill(reach.outlines().flat_map(|line| game_points(line, source.coordinates())))
    })
}

/// Gives how many points each of those lines has.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_reach_outline_sizes(
    reach: *mut ReachHandle,
    sizes: *mut u32,
    capacity: usize,
    count: *mut usize,
) -> Status {
    with(reach, |own| Buffer::new(sizes, capacity, count).fill(own.reach.outlines().map(|line| line.len() as u32)))
}

/// Gives points that are spread over a range, about `spacing` metres apart. The same seed gives the same points.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_reach_candidates(
    reach: *mut ReachHandle,
    spacing: f32,
    seed: u64,
    candidates: *mut Candidate,
    capacity: usize,
    count: *mut usize,
) -> Status {
    with(reach, |ReachHandle { source, reach }| {
        let coordinates = source.coordinates();
        Buffer::new(candidates, capacity, count)
            .fill(reach.candidates(spacing, seed)?.iter().map(|own| Candidate::new(own, coordinates)))
    })
}

unsafe fn choose(
    reach: *mut ReachHandle,
    (out, found): (*mut Candidate, *mut bool),
    call: impl FnOnce(&mut Reach, Coordinates) -> CallResult<Option<wayfare::Candidate>>,
) -> Status {
    with(reach, |ReachHandle { source, reach }| {
        let chosen = call(reach, source.coordinates())?;
        put(found, chosen.is_some());
        Ok(put(out, chosen.map(|own| Candidate::new(&own, source.coordinates())).unwrap_or_default()))
    })
}

/// Finds the one of the candidates that `score` rates highest. A score of NaN rules a candidate out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_reach_best(
    reach: *mut ReachHandle,
    spacing: f32,
    seed: u64,
    score: Option<unsafe extern "C" fn(user: *mut c_void, candidate: *const Candidate) -> f32>,
    user: *mut c_void,
    out: *mut Candidate,
    found: *mut bool,
) -> Status {
    choose(reach, (out, found), |reach, coordinates| {
        let score = score.ok_or_else(|| CallError(Status::Null, "score is null".into()))?;
        // SAFETY: the caller promised that its function can be called with its pointer during this call.
        Ok(reach.best(spacing, seed, |own| Some(unsafe { score(user, &Candidate::new(own, coordinates)) }))?)
    })
}

/// Finds the cheapest point in range that `accept` allows. It can miss a patch that is narrower than half a metre.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_reach_cheapest(
    reach: *mut ReachHandle,
    accept: Option<unsafe extern "C" fn(user: *mut c_void, point: *const Vec3) -> bool>,
    user: *mut c_void,
    out: *mut Candidate,
    found: *mut bool,
) -> Status {
    choose(reach, (out, found), |reach, coordinates| {
        let accept = accept.ok_or_else(|| CallError(Status::Null, "accept is null".into()))?;
        // SAFETY: the caller promised that its function can be called with its pointer during this call.
        Ok(reach.cheapest(|point| unsafe { accept(user, &coordinates.to_game(point).into()) }))
    })
}

/// Finds the cheapest place in range where a point `eye` metres above the ground is hidden from all the threats. Give each
/// threat as the position of its eyes. The place lies `margin` metres inside the shadows, which should be at least the
/// `accept` of the move that goes there.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_reach_cover(
    reach: *mut ReachHandle,
    sight: *mut SightHandle,
    threats: *const Vec3,
    count: usize,
    eye: f32,
    margin: f32,
    out: *mut Candidate,
    found: *mut bool,
) -> Status {
    choose(reach, (out, found), |reach, coordinates| {
        Ok(reach.cover(&copy_of(sight)?.sight, &read_points("threats", threats, count, coordinates)?, eye, margin)?)
    })
}
