//! Detour's queries, with their buffers allocated once.

use std::marker::PhantomData;
use std::ptr::null_mut;

use anyhow::{Result, ensure};
use recastnavigation_sys::*;
use wayfare::{Area, Vec3};

use super::mesh::Mesh;
use super::owned::{Owned, check};

/// The most that Detour allows. With the usual 2,048 it gives up on most paths in the town.
const NODES: i32 = 65_535;
/// Room for the polygons of a path or a range, and for a path's corners.
const PATH_ROOM: i32 = 8192;
/// How far to look for the mesh along each axis, in metres: our default snap distance.
const REACH: [f32; 3] = [2.0; 3];

#[derive(Clone, Copy)]
pub struct Location {
    pub polygon: dtPolyRef,
    pub position: Vec3,
}

pub struct Query<'a> {
    raw: Owned<dtNavMeshQuery>,
    filter: dtQueryFilter,
    corridor: Vec<dtPolyRef>,
    corners: Vec<Vec3>,
    /// `raw` points to the mesh.
    mesh: PhantomData<&'a Mesh>,
}

impl<'a> Query<'a> {
    pub fn new(mesh: &'a Mesh) -> Result<Self> {
        let (corridor, corners) = (vec![0; PATH_ROOM as usize], vec![Vec3::ZERO; PATH_ROOM as usize]);
        // SAFETY: a new query with its own free function. The mesh stays borrowed for as long as it lives.
        unsafe {
            let raw = Owned::new(dtAllocNavMeshQuery(), dtFreeNavMeshQuery);
            check(dtNavMeshQuery_init(raw.ptr(), mesh.raw.ptr(), NODES), "init")?;
            Ok(Self { raw, filter: dtQueryFilter::new(), corridor, corners, mesh: PhantomData })
        }
    }

    pub fn set_cost(&mut self, area: Area, cost: f32) {
        self.filter.m_areaCost[area.index() + 1] = cost;
    }

    pub fn nearest(&self, point: Vec3) -> Option<Location> {
        let (mut polygon, mut position) = (0, Vec3::ZERO);
        let out = position.as_mut().as_mut_ptr();
        // SAFETY: every vector has three floats.
        unsafe { self.raw.findNearestPoly(floats(&point), REACH.as_ptr(), &self.filter, &mut polygon, out) };
        (polygon != 0).then_some(Location { polygon, position })
    }

    /// How much of the way to `to` is clear, from 0 to 1; `None` if all of it is.
    pub fn raycast(&self, from: &Location, to: Vec3) -> Result<Option<f32>> {
        let (mut share, mut normal) = (0.0, [0.0; 3]);
        let (start, end, normal) = (floats(&from.position), floats(&to), normal.as_mut_ptr());
        // SAFETY: every vector has three floats, Detour checks the reference, and no polygons are asked for.
        let status = unsafe {
            self.raw.raycast(from.polygon, start, end, &self.filter, &mut share, normal, null_mut(), null_mut(), 0)
        };
        check(status, "raycast")?;
        Ok((share <= 1.0).then_some(share))
    }

    /// The polygons that touch a circle and are connected to its centre. Their parents and costs are not asked for.
    pub fn polygons_around(&mut self, centre: &Location, radius: f32) -> Result<&[dtPolyRef]> {
        let (at, polygons, mut count) = (floats(&centre.position), self.corridor.as_mut_ptr(), 0);
        // SAFETY: the vector has three floats, Detour checks the reference, and the buffer holds `PATH_ROOM`.
        let status = unsafe {
            let (raw, filter, no_parents, no_costs) = (&self.raw, &self.filter, null_mut(), null_mut());
            raw.findPolysAroundCircle(
                centre.polygon,
                at,
                radius,
                filter,
                polygons,
                no_parents,
                no_costs,
                &mut count,
                PATH_ROOM,
            )
        };
        ensure!(check(status, "findPolysAroundCircle")? & DT_BUFFER_TOO_SMALL == 0, "Detour's polygons have no room");
        Ok(&self.corridor[..count as usize])
    }

    /// The polygons of a path, from the start's onwards.
    pub(super) fn corridor(&mut self, from: &Location, to: &Location) -> Result<&[dtPolyRef]> {
        let (start, end) = (floats(&from.position), floats(&to.position));
        let (corridor, mut crossed) = (self.corridor.as_mut_ptr(), 0);
        // SAFETY: every vector has three floats, Detour checks the references, and the buffer holds `PATH_ROOM`.
        let status = unsafe {
            self.raw.findPath(from.polygon, to.polygon, start, end, &self.filter, corridor, &mut crossed, PATH_ROOM)
        };
        check(status, "findPath")?;
        Ok(&self.corridor[..crossed as usize])
    }

    /// Whether the path reaches the goal, and its corners.
    pub fn path(&mut self, from: &Location, to: &Location) -> Result<(bool, &[Vec3])> {
        let (start, end) = (floats(&from.position), floats(&to.position));
        let (corridor, corners) = (self.corridor.as_mut_ptr(), self.corners.as_mut_ptr().cast());
        let (mut crossed, mut count) = (0, 0);
        // SAFETY: every vector has three floats, Detour checks the references, and both buffers hold `PATH_ROOM`.
        let status = unsafe {
            let (raw, no_flags, no_ids) = (&self.raw, null_mut(), null_mut());
            raw.findPath(from.polygon, to.polygon, start, end, &self.filter, corridor, &mut crossed, PATH_ROOM)
                | raw.findStraightPath(
                    start, end, corridor, crossed, corners, no_flags, no_ids, &mut count, PATH_ROOM, 0,
                )
        };
        ensure!(check(status, "path")? & DT_BUFFER_TOO_SMALL == 0, "Detour's path has no room");
        Ok((status & DT_PARTIAL_RESULT == 0, &self.corners[..count as usize]))
    }
}

fn floats(vector: &Vec3) -> *const f32 {
    vector.as_ref().as_ptr()
}
