//! Engine-independent game navigation: bake a level's triangles, ask for paths and rays, and move crowds.
//!
//! Put geometry in a [`Level`], bake a [`NavMesh`], and ask through a [`Query`], whose page has an example. Fliers
//! have a [`Volume`] and a [`FlightQuery`]. A [`World`] holds what changes, and a [`Crowd`] moves agents through one.
//!
//! Lengths are metres and angles degrees. Y is up, and a triangle that is counter-clockwise seen from above faces up.
//! The same input gives the same bits on any number of threads.

mod avoidance;
mod bake;
mod carve;
mod coordinates;
mod crowd;
mod debug;
mod error;
mod file;
mod flight;
mod id_bits;
mod import;
mod level;
pub mod limits;
mod links;
mod math;
mod mesh;
mod plan;
mod query;
mod search;
mod sight;
mod tasks;
mod world;

pub use avoidance::{Mover, Orca, OrcaSettings};
pub use bake::{BakeReport, Shard, ShardJob, ShardPlan};
pub use carve::Shape;
pub use coordinates::Coordinates;
pub use crowd::{
    AbortReason, Agent, AgentId, AgentState, AgentView, Avoidance, Blocker, Cause, CrossingId, Crowd, CrowdSettings,
    Driver, Event, EventKind, Facing, Flee, Formation, FormationId, GroupOrder, Move, MoveResult, Patrol, Projection,
    Publishing, RequestId, Snapshot, StepStats, StuckPolicy, Wait,
};
pub use debug::check::{CheckSettings, Connection, Finding, FindingKind, Severity};
pub use debug::draw::{Coloring, Drawing, Finish, Insight, Lines, Pen, Surface};
pub use error::Error;
pub use flight::search::{FlightPath, FlightQuery, FlightSearch, SphereHit};
pub use flight::volume::{Volume, VolumeCell, VolumeRegion, VolumeSettings};
#[doc(no_inline)]
pub use glam::{Affine3A, DVec3, Quat, Vec2, Vec3};
pub use import::PolygonMesh;
pub use level::area::{Area, Areas};
pub use level::{GeometryId, Level, TriMesh};
pub use links::LeapSettings;
pub use mesh::bake_settings::BakeSettings;
pub use mesh::filter::Filter;
pub use mesh::{DoorId, IslandId, LinkId, NavMesh, Polygon, PolygonId, TileCoord, TileState};
pub use plan::{Plan, PlanScale, PlanShape};
pub use query::{
    BatchSettings, Candidate, CrossedPolygons, Danger, Endpoint, FlowField, FlowSample, InvalidReason, Location, Path,
    PathCosts, PathLink, PathStatus, Query, Ray, Reach, Route, Search, SearchStatus, Wall,
};
pub use sight::{Sight, SightBlocker, SightHit};
pub use tasks::{Job, JobSystem, Progress, set_job_system};
pub use world::{
    AgentType, AgentTypes, AreaVolume, AreaVolumeId, AroundSettings, Changes, DanglingEnd, Door, Link, LinkKind,
    Obstacle, ObstacleId, Placement, RouteIndex, TileData, WantedTile, World, WorldReader,
};
