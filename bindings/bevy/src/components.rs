//! The components that put entities into the navigation world: geometry, items, agents and formations.

use std::sync::Arc;

use bevy_ecs::prelude::*;
use bevy_transform::prelude::*;
use wayfare::{Agent, Area, AreaVolume, Door, Formation, Link, Obstacle, TriMesh, Vec3};

/// Part of the level. Adding, changing, moving or removing it bakes the tiles near it again, so give things that move
/// often a [`NavObstacle`](crate::NavObstacle) instead.
#[derive(Component, Clone, Debug)]
#[require(Transform)]
#[non_exhaustive]
pub enum NavGeometry {
    /// The entity's own `Mesh3d`, with this area. An entity that has none, such as the root of a glTF scene, stands for
    /// the meshes of its descendants. Meshes must stay in the main world.
    Mesh(Area),
    /// These triangles, such as a collider's.
    Triangles(Arc<TriMesh>),
}

impl Default for NavGeometry {
    fn default() -> Self {
        Self::Mesh(Area::GROUND)
    }
}

impl From<TriMesh> for NavGeometry {
    fn from(mesh: TriMesh) -> Self {
        Self::Triangles(Arc::new(mesh))
    }
}

/// An obstacle that moves with its entity. Like all items, it is scaled with its entity too.
#[derive(Component, Clone, Debug)]
#[require(Transform)]
pub struct NavObstacle(pub Obstacle);

/// A door. Set `open` to open it.
#[derive(Component, Clone, Debug)]
#[require(Transform)]
pub struct NavDoor(pub Door);

/// Gives an area to the ground inside a shape.
#[derive(Component, Clone, Debug)]
#[require(Transform)]
pub struct NavArea(pub AreaVolume);

/// A link, whose ends are relative to its entity.
#[derive(Component, Clone, Debug)]
#[require(Transform)]
pub struct NavLink(pub Link);

/// An agent, which starts at its entity's position and faces the same way. The entity must have no parent. If there is
/// no ground there, the agent waits until there is some.
///
/// If the crowd drives the agent, each step writes its `Transform`: a walker's feet, or a flier's centre. If the game
/// drives it, each step reads its `Transform`.
#[derive(Component, Clone, Debug)]
#[require(Transform)]
pub struct NavAgent(pub Agent);

impl Default for NavAgent {
    fn default() -> Self {
        Self(Agent::at(Vec3::ZERO))
    }
}

/// Makes an agent lead a formation, which others join by [`NavMove::InFormation`](crate::NavMove::InFormation).
#[derive(Component, Clone, Debug)]
#[require(NavAgent)]
pub struct NavFormation(pub Formation);
