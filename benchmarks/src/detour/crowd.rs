//! DetourCrowd, set up as in Recast's demo, at medium quality.

use std::marker::PhantomData;

use anyhow::{Context, Result, ensure};
use recastnavigation_sys::*;
use wayfare::{Agent, Vec3};

use super::mesh::Mesh;
use super::owned::Owned;
use super::query::Query;

const FLAGS: u32 = (UpdateFlags_DT_CROWD_ANTICIPATE_TURNS
    | UpdateFlags_DT_CROWD_OBSTACLE_AVOIDANCE
    | UpdateFlags_DT_CROWD_OPTIMIZE_VIS
    | UpdateFlags_DT_CROWD_OPTIMIZE_TOPO) as _;

pub struct Crowd<'a> {
    raw: Owned<dtCrowd>,
    count: i32,
    /// `raw` points to the mesh.
    mesh: PhantomData<&'a Mesh>,
}

impl<'a> Crowd<'a> {
    /// Default agents, each with a start and a goal.
    pub fn new(mesh: &'a Mesh, trips: &[[Vec3; 2]]) -> Result<Self> {
        let (Agent { radius, height, speed, acceleration, .. }, query) = (Agent::at(Vec3::ZERO), Query::new(mesh)?);
        let agent = dtCrowdAgentParams {
            radius,
            height,
            maxAcceleration: acceleration,
            maxSpeed: speed,
            collisionQueryRange: 12.0 * radius,
            pathOptimizationRange: 30.0 * radius,
            separationWeight: 0.0,
            updateFlags: FLAGS as u8,
            obstacleAvoidanceType: 0,
            queryFilterType: 0,
            userData: std::ptr::null_mut(),
        };
        // SAFETY: a new crowd with its own free function. The mesh stays borrowed for as long as it lives, settings
        // are copied, every vector has three floats, and Detour checks the agent's index.
        unsafe {
            let raw = Owned::new(dtAllocCrowd(), dtFreeCrowd);
            ensure!(dtCrowd_init(raw.ptr(), trips.len() as i32, radius, mesh.raw.ptr()), "DetourCrowd did not start");
            let usual = *raw.getObstacleAvoidanceParams(0);
            let medium = dtObstacleAvoidanceParams {
                velBias: 0.5,
                adaptiveDivs: 5,
                adaptiveRings: 2,
                adaptiveDepth: 2,
                ..usual
            };
            dtCrowd_setObstacleAvoidanceParams(raw.ptr(), 0, &medium);
            for &[start, goal] in trips {
                let index = dtCrowd_addAgent(raw.ptr(), start.as_ref().as_ptr(), &agent);
                let goal = query.nearest(goal).context("a goal is off Detour's mesh")?;
                let is_taken =
                    dtCrowd_requestMoveTarget(raw.ptr(), index, goal.polygon, goal.position.as_ref().as_ptr());
                ensure!(is_taken, "DetourCrowd refused an agent");
            }
            Ok(Self { raw, count: trips.len() as i32, mesh: PhantomData })
        }
    }

    pub fn step(&mut self, dt: f32) {
        // SAFETY: the crowd has been started, and no debug data is asked for.
        unsafe { dtCrowd_update(self.raw.ptr(), dt, std::ptr::null_mut()) }
    }

    pub fn positions(&self) -> Vec<Vec3> {
        // SAFETY: every index is below the count that the crowd was started with.
        (0..self.count).map(|index| Vec3::from(unsafe { (*dtCrowd_getAgent(self.raw.ptr(), index)).npos })).collect()
    }
}
