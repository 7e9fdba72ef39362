//! Paths on the ground, and reading the last one.

use crate::filter::{Filter, read_filter};
use crate::handles::{id_out, with};
use crate::math::Vec3;
use crate::pointers::{Buffer, put_sized};
use crate::query::QueryHandle;
use crate::status::{Status, invalid};

/// Makes `wf_path` find the true shortest path seen from above, whatever the ground costs.
pub const WF_PATH_EXACT: u32 = 1;
/// Makes `wf_path` add points, so that the line stays within 0.25 m of the ground.
pub const WF_PATH_FOLLOW_GROUND: u32 = 2;

#[repr(u8)]
#[derive(Clone, Copy)]
pub enum PathStatus {
    /// An end is too far from the mesh or is not loaded, or there is no path yet.
    Invalid = 0,
    /// It ends at the goal.
    Complete = 1,
    /// The goal cannot be reached; it ends at the nearest point that can.
    Partial = 2,
}

impl From<wayfare::PathStatus> for PathStatus {
    fn from(status: wayfare::PathStatus) -> Self {
        match status {
            wayfare::PathStatus::Complete => Self::Complete,
            wayfare::PathStatus::Partial => Self::Partial,
            _ => Self::Invalid,
        }
    }
}

/// A path that was found. The query object keeps its points until it finds another.
#[repr(C)]
pub struct PathInfo {
    /// The length in metres.
    pub length: f32,
    /// The cost in metres of plain ground.
    pub cost: f32,
    pub point_count: u32,
    pub link_count: u32,
    pub status: PathStatus,
}

/// Where a path takes a link.
#[repr(C)]
pub struct PathLink {
    pub link: u64,
    pub tag: u64,
    /// The link leads from this point of the path to the next.
    pub point: u32,
}

/// Finds a path. `flags` is 0, or WF_PATH_ constants joined by `|`. `size` is the size of the result.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_path(
    query: *mut QueryHandle,
    from: Vec3,
    to: Vec3,
    filter: *const Filter,
    flags: u32,
    out: *mut PathInfo,
    size: usize,
) -> Status {
    with(query, |query| {
        if flags & !(WF_PATH_EXACT | WF_PATH_FOLLOW_GROUND) != 0 {
            return Err(invalid(format!("flags has unknown bits: {flags:#x}")));
        }
        let filter = query.ground().and(read_filter(filter))?;
        let [from, to] = [from, to].map(|end| query.coordinates().to_local(end));
        let QueryHandle { ground, path, flew, .. } = query;
        *flew = false;
        match flags & WF_PATH_EXACT {
            0 => ground.path_into(from, to, &filter, path)?,
            _ => ground.exact_path_into(from, to, &filter, path)?,
        }
        if flags & WF_PATH_FOLLOW_GROUND != 0 {
            ground.follow_ground(path)?;
        }
        let (point_count, link_count) = (path.points().len() as u32, path.links().len() as u32);
        put_sized(
            out,
            size,
            PathInfo {
                length: path.length(),
                cost: path.cost(),
                point_count,
                link_count,
                status: path.status().into(),
            },
        )
    })
}

/// Gives the points of the last path or flight.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_path_points(
    query: *mut QueryHandle,
    points: *mut Vec3,
    capacity: usize,
    count: *mut usize,
) -> Status {
    with(query, |query| {
        let found = if query.flew { query.flight.points() } else { query.path.points() };
        let coordinates = query.coordinates();
        Buffer::new(points, capacity, count).fill(found.iter().map(|&point| coordinates.to_game(point).into()))
    })
}

/// Gives the links of the last path. `size` is the size of one link.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_path_links(
    query: *mut QueryHandle,
    links: *mut PathLink,
    size: usize,
    capacity: usize,
    count: *mut usize,
) -> Status {
    with(query, |query| {
        let found = if query.flew { &[] } else { query.path.links() };
        let link = |own: &wayfare::PathLink| PathLink {
            link: id_out(own.link.to_bits()),
            tag: own.tag,
            point: own.point as u32,
        };
        Buffer::sized(links, size, capacity, count)?.fill(found.iter().map(link))
    })
}
