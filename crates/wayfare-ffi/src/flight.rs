//! Queries in the air, each for a ball of some radius in metres.

use crate::handles::with;
use crate::math::Vec3;
use crate::paths::PathInfo;
use crate::pointers::put_sized;
use crate::query::{Hit, QueryHandle};
use crate::status::Status;

/// Finds a curve through the volume for a ball. Read it with `wf_path_points`. `size` is the size of the result.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_flight_path(
    query: *mut QueryHandle,
    from: Vec3,
    to: Vec3,
    radius: f32,
    out: *mut PathInfo,
    size: usize,
) -> Status {
    with(query, |query| {
        let [from, to] = [from, to].map(|end| query.coordinates().to_local(end));
        let mut path = std::mem::take(&mut query.flight);
        query.air()?.path_into(from, to, radius, &mut path)?;
        let (length, point_count, status) = (path.length(), path.points().len() as u32, path.status().into());
        (query.flight, query.flew) = (path, true);
        put_sized(out, size, PathInfo { length, cost: length, point_count, link_count: 0, status })
    })
}

/// Finds the nearest point within the snap distance at which a ball has room.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_flight_nearest(
    query: *mut QueryHandle,
    point: Vec3,
    radius: f32,
    out: *mut Hit,
    size: usize,
) -> Status {
    with(query, |query| {
        let coordinates = query.coordinates();
        put_sized(out, size, Hit::at(query.air()?.nearest(coordinates.to_local(point), radius)?, point, coordinates))
    })
}

/// Finds where a moving ball is first stopped, if it is.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_sphere_cast(
    query: *mut QueryHandle,
    from: Vec3,
    to: Vec3,
    radius: f32,
    out: *mut Hit,
    size: usize,
) -> Status {
    with(query, |query| {
        let coordinates = query.coordinates();
        let hit = |hit: wayfare::SphereHit| Hit {
            normal: hit.normal.into(),
            distance: hit.distance,
            ..Hit::at(Some(hit.position), from, coordinates)
        };
        let found = query.air()?.sphere_cast(coordinates.to_local(from), coordinates.to_local(to), radius)?;
        put_sized(out, size, found.map(hit).unwrap_or_default())
    })
}

/// Picks a random point at which a ball has room. The same seed gives the same point.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_flight_random_point(
    query: *mut QueryHandle,
    radius: f32,
    seed: u64,
    out: *mut Hit,
    size: usize,
) -> Status {
    with(query, |query| {
        put_sized(out, size, Hit::at(query.air()?.random_point(radius, seed)?, Vec3::default(), query.coordinates()))
    })
}
