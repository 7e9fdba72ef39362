//! The result of building a scene.

use std::collections::BTreeMap;

use wayfare::{BakeReport, Level, LinkId, ObstacleId, Vec3, World};

use super::findings::BakeFinding;

/// The world that a scene builds, with all its items published, and what the build found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Stage {
    /// The world. Its positions are relative to its mesh's origin.
    pub world: World,
    /// The geometry; `None` if the scene's level is a `.nav` file.
    pub level: Option<Level>,
    /// The name of each of the world's agent types. The first is `default`. The others that come from a `.nav` file are
    /// named by their numbers.
    pub agent_types: Vec<String>,
    /// How long the bake took; `None` if the scene's level is a `.nav` file, has no ground, or is baked around
    /// its agents.
    pub report: Option<BakeReport>,
    /// Probable mistakes, such as a link that misses the mesh, as sentences that name the file.
    pub warnings: Vec<String>,
    /// The warnings that [`Scene::check`](crate::Scene::check) does not find again, each with its severity. These and
    /// the check's findings together cover all of `warnings`.
    pub findings: Vec<BakeFinding>,
    /// Whether a mesh was baked from `level`.
    pub(super) has_ground: bool,
    pub(crate) threads: usize,
    /// The line of the scene that defines each link.
    pub(crate) link_lines: BTreeMap<LinkId, usize>,
    pub(crate) moving_obstacles: Vec<MovingObstacle>,
}

/// An obstacle that a simulation moves in a straight line.
#[derive(Clone, Copy, Debug)]
pub(crate) struct MovingObstacle {
    pub(crate) id: ObstacleId,
    /// The velocity, in metres a second.
    pub(crate) velocity: Vec3,
}
