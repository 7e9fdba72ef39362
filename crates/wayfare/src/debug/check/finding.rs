//! What a check reports.

use std::fmt;

use glam::{DVec3, Vec3};

use crate::level::GeometryId;
use crate::level::area::Area;
use crate::mesh::{DoorId, LinkId};
use crate::world::ObstacleId;

/// How much a [`Finding`] matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Severity {
    /// It may well be intended.
    Note,
    /// It is probably not intended.
    Warning,
    /// Something that was asked for cannot work.
    Error,
}

impl Severity {
    /// Its name for logs, such as `warning`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Note => "note",
            Self::Warning => "warning",
            Self::Error => "error",
        }
    }
}

/// One thing that is wrong, or that stands in the way of a path. It prints as a sentence.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Finding {
    /// What was found.
    pub kind: FindingKind,
    /// Where it is, relative to the mesh's origin.
    pub position: Vec3,
    /// The name of the object that is the cause, if it has one: a [part of a mesh](crate::TriMesh::with_name), or for a
    /// point without mesh an obstacle.
    pub object: Option<String>,
    /// The instance of the level that is the cause, if one is.
    pub geometry: Option<GeometryId>,
    pub(super) message: String,
}

/// What a [`Finding`] is. Lengths are metres, and indices are into the lists of the
/// [`CheckSettings`](crate::CheckSettings).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum FindingKind {
    /// An opening that is a little too narrow.
    #[non_exhaustive]
    NarrowGap {
        /// The width from wall to wall.
        width: f32,
    },
    /// A step that is a little too high.
    #[non_exhaustive]
    HighStep {
        /// The height of the step.
        height: f32,
    },
    /// A ceiling that is too low; in a check, only a little.
    #[non_exhaustive]
    LowCeiling {
        /// The height of the ceiling above the ground.
        height: f32,
    },
    /// A way that only one agent at a time fits through.
    #[non_exhaustive]
    Bottleneck {
        /// The width from wall to wall.
        width: f32,
    },
    /// Ground that no agent can reach from its spawn point.
    #[non_exhaustive]
    UnreachableIsland {
        /// The size of the ground, in square metres.
        area: f32,
    },
    /// An end of this link touches no mesh.
    DanglingLink(LinkId),
    /// The agent with this index is too large for what was baked, or flies without a volume.
    AgentMismatch(usize),
    /// The agent with this index is too far from the mesh; in an explanation, the start is.
    SpawnOffMesh(usize),
    /// The goal with this index is too far from the mesh.
    GoalOffMesh(usize),
    /// The points of the connection with this index must connect, and do not.
    Disconnected(usize),
    /// The points of the connection with this index must not connect, and do.
    Connected(usize),
    /// This door is shut.
    ShutDoor(DoorId),
    /// This obstacle is in the way.
    Obstacle(ObstacleId),
    /// The filter excludes this area.
    ExcludedArea(Area),
    /// This link is off, runs the other way, or is not for this agent.
    ClosedLink(LinkId),
    /// A tile is not loaded.
    Unloaded,
    /// A tile is not baked yet, in a world that is [baked around agents](crate::World::bake_around). So nothing is known
    /// of the ground there.
    NotBaked,
    /// The start and the goal are apart, and no item or near miss explains it.
    NoWay,
    /// The ground at a point is too steep.
    #[non_exhaustive]
    TooSteep {
        /// The slope of the ground.
        degrees: f32,
    },
    /// A point is inside a solid.
    InsideSolid,
    /// The face at a point looks down.
    FacingDown,
    /// The ground at a point is marked unwalkable.
    Unwalkable,
    /// A point is outside the bounds of the bake, or the box of the volume.
    OutOfBounds,
    /// A point is too near something that is in the way of the body.
    #[non_exhaustive]
    NearWall {
        /// How far away that is.
        distance: f32,
    },
    /// A point is too near the end of its ground.
    #[non_exhaustive]
    NearLedge {
        /// How far away that is.
        distance: f32,
    },
    /// The ground at a point is much narrower than the agent, like the top of a rail.
    NarrowGround,
    /// The island at a point was dropped for being too small.
    SmallIsland,
    /// The island or the air at a point was dropped because it cannot be [reached](crate::World::keep_reachable_from).
    NotKept,
    /// No ground is known at a point.
    NothingThere,
    /// A cell of the volume leaves no room at a point, and no object is known to fill it.
    SolidCell,
    /// A piece of the level lies like a floor, but faces down.
    FlippedFloor,
    /// A closed block of the level faces inward.
    InsideOut,
    /// A shell round most of the level counts as a solid, because something sticks out of it.
    SolidSky,
    /// The level seems to have Z as its up axis.
    ZUp,
}

impl FindingKind {
    /// Its name for logs, such as `narrow_gap`.
    pub fn name(&self) -> &'static str {
        match self {
            Self::NarrowGap { .. } => "narrow_gap",
            Self::HighStep { .. } => "high_step",
            Self::LowCeiling { .. } => "low_ceiling",
            Self::Bottleneck { .. } => "bottleneck",
            Self::UnreachableIsland { .. } => "unreachable_island",
            Self::DanglingLink(_) => "dangling_link",
            Self::AgentMismatch(_) => "agent_mismatch",
            Self::SpawnOffMesh(_) => "spawn_off_mesh",
            Self::GoalOffMesh(_) => "goal_off_mesh",
            Self::Disconnected(_) => "disconnected",
            Self::Connected(_) => "connected",
            Self::ShutDoor(_) => "shut_door",
            Self::Obstacle(_) => "obstacle",
            Self::ExcludedArea(_) => "excluded_area",
            Self::ClosedLink(_) => "closed_link",
            Self::Unloaded => "unloaded",
            Self::NotBaked => "not_baked",
            Self::NoWay => "no_way",
            Self::TooSteep { .. } => "too_steep",
            Self::InsideSolid => "inside_solid",
            Self::FacingDown => "facing_down",
            Self::Unwalkable => "unwalkable",
            Self::OutOfBounds => "out_of_bounds",
            Self::NearWall { .. } => "near_wall",
            Self::NearLedge { .. } => "near_ledge",
            Self::NarrowGround => "narrow_ground",
            Self::SmallIsland => "small_island",
            Self::NotKept => "not_kept",
            Self::NothingThere => "nothing_there",
            Self::SolidCell => "solid_cell",
            Self::FlippedFloor => "flipped_floor",
            Self::InsideOut => "inside_out",
            Self::SolidSky => "solid_sky",
            Self::ZUp => "z_up",
        }
    }

    /// The length, area or angle that was measured, if it has one.
    pub fn measure(&self) -> Option<f32> {
        match *self {
            Self::NarrowGap { width } | Self::Bottleneck { width } => Some(width),
            Self::HighStep { height } | Self::LowCeiling { height } => Some(height),
            Self::UnreachableIsland { area } => Some(area),
            Self::TooSteep { degrees } => Some(degrees),
            Self::NearWall { distance } | Self::NearLedge { distance } => Some(distance),
            _ => None,
        }
    }
}

impl Finding {
    /// Makes a finding. `message` writes its message, given the position as text in the game's own coordinates.
    pub(super) fn new(kind: FindingKind, origin: DVec3, position: Vec3, message: impl FnOnce(&str) -> String) -> Self {
        Self { kind, position, object: None, geometry: None, message: message(&format_position(origin, position)) }
    }

    /// How much it matters.
    pub fn severity(&self) -> Severity {
        match self.kind {
            FindingKind::Bottleneck { .. } | FindingKind::UnreachableIsland { .. } | FindingKind::NotBaked => {
                Severity::Note
            }
            FindingKind::NarrowGap { .. } | FindingKind::HighStep { .. } | FindingKind::LowCeiling { .. } => {
                Severity::Warning
            }
            FindingKind::FlippedFloor | FindingKind::InsideOut | FindingKind::SolidSky | FindingKind::ZUp => {
                Severity::Warning
            }
            _ => Severity::Error,
        }
    }
}

/// Formats a position in the game's own coordinates, to a tenth of a metre.
pub(super) fn format_position(origin: DVec3, position: Vec3) -> String {
    let DVec3 { x, y, z } = ((origin + position.as_dvec3()) * 10.0).round() / 10.0 + 0.0;
    format!("{x:.1}, {y:.1}, {z:.1}")
}

/// Returns words such as `the door "gate"`, or `the door` for one without a name.
pub(super) fn noun_with_name(noun: &str, name: &str) -> String {
    if name.is_empty() { format!("the {noun}") } else { format!("the {noun} {name:?}") }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}
