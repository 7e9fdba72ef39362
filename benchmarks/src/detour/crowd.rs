//! DetourCrowd, set up as in Recast's demo, at medium quality.

use std::marker::PhantomData;

use anyhow::{Context, Result, ensure};
use recastnavigation_sys::*;
use wayfare::{Agent, Vec3};

use super::mesh::Mesh;
use super::owned::Owned;
use super::query::{Location, Query};

/// The steering features that each agent uses.
const FLAGS: u32 = (UpdateFlags_DT_CROWD_ANTICIPATE_TURNS
    | UpdateFlags_DT_CROWD_OBSTACLE_AVOIDANCE
    | UpdateFlags_DT_CROWD_OPTIMIZE_VIS
    | UpdateFlags_DT_CROWD_OPTIMIZE_TOPO) as _;

/// How far an agent looks for neighbours and walls, in metres. Less is faster; Recast's demo has the most.
pub const NEIGHBOUR_RANGES: [f32; 4] = [2.0, 2.5, 3.0, 6.0];

pub struct Crowd<'a> {
    raw: Owned<dtCrowd>,
    count: i32,
    /// `raw` points to the mesh.
    mesh: PhantomData<&'a Mesh>,
}

impl<'a> Crowd<'a> {
    /// Default agents that heed neighbours within `range` metres, each with its path from a start to a goal.
    pub fn new(mesh: &'a Mesh, range: f32, trips: &[[Vec3; 2]]) -> Result<Self> {
        let (agent, mut query) = (default_agent(range), Query::new(mesh)?);
        let mut crowd = Self::empty(mesh, trips.len() as i32, agent.radius)?;
        trips.iter().try_for_each(|&trip| crowd.add(&agent, trip, &mut query))?;
        Ok(crowd)
    }

    fn empty(mesh: &'a Mesh, count: i32, radius: f32) -> Result<Self> {
        // SAFETY: a new crowd with its own free function. The mesh stays borrowed for as long as it lives, and
        // settings are copied.
        unsafe {
            let raw = Owned::new(dtAllocCrowd(), dtFreeCrowd);
            ensure!(dtCrowd_init(raw.ptr(), count, radius, mesh.raw.ptr()), "DetourCrowd did not start");
            let usual = *raw.getObstacleAvoidanceParams(0);
            let medium = dtObstacleAvoidanceParams {
                velBias: 0.5,
                adaptiveDivs: 5,
                adaptiveRings: 2,
                adaptiveDepth: 2,
                ..usual
            };
            dtCrowd_setObstacleAvoidanceParams(raw.ptr(), 0, &medium);
            Ok(Self { raw, count, mesh: PhantomData })
        }
    }

    /// Our agents have their paths before the clock starts, so these do too. Left to its own queue, DetourCrowd would
    /// spend the timed ticks on searches while most agents waited.
    fn add(&mut self, settings: &dtCrowdAgentParams, [start, goal]: [Vec3; 2], query: &mut Query) -> Result<()> {
        let is_idle = goal == start;
        let goal = query.nearest(goal).context("a goal is off Detour's mesh")?;
        let (raw, target) = (self.raw.ptr(), goal.position.as_ref().as_ptr());
        // SAFETY: every vector has three floats, and the agent is touched only once Detour has accepted its index.
        // The corridor is given no more polygons than it has room for.
        unsafe {
            let index = dtCrowd_addAgent(raw, start.as_ref().as_ptr(), settings);
            ensure!(index >= 0, "DetourCrowd refused an agent");
            if is_idle {
                return Ok(());
            }
            ensure!(dtCrowd_requestMoveTarget(raw, index, goal.polygon, target), "DetourCrowd refused a goal");
            let agent = &mut *dtCrowd_getEditableAgent(raw, index);
            let start = Location { polygon: *agent.corridor.m_path, position: agent.npos.into() };
            let polygons = query.corridor(&start, &goal).context("a start is off Detour's mesh")?;
            let count = (polygons.len() as i32).min(agent.corridor.m_maxPath - 1);
            dtPathCorridor_setCorridor(&mut agent.corridor, target, polygons.as_ptr(), count);
            agent.targetState = MoveRequestState_DT_CROWDAGENT_TARGET_VALID as u8;
        }
        Ok(())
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

fn default_agent(range: f32) -> dtCrowdAgentParams {
    let Agent { radius, height, speed, acceleration, .. } = Agent::at(Vec3::ZERO);
    dtCrowdAgentParams {
        radius,
        height,
        maxAcceleration: acceleration,
        maxSpeed: speed,
        collisionQueryRange: range,
        pathOptimizationRange: 30.0 * radius,
        separationWeight: 0.0,
        updateFlags: FLAGS as u8,
        obstacleAvoidanceType: 0,
        queryFilterType: 0,
        userData: std::ptr::null_mut(),
    }
}
