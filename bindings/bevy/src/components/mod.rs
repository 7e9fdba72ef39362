//! The components that put entities into the navigation world.
//!
//! They have fields of their own, because the library's shapes, filters, moves and formations keep theirs private, and
//! reflection needs to read and write each one. They name entities where the library has ids, and areas by name, so
//! that a saved scene means the same in another run.

/// Copies the fields that a component and the library's type have in common.
macro_rules! copy_fields {
    ($from:ident => $to:ident: $($field:ident),*) => {
        $($to.$field = $from.$field.into();)*
    };
}

mod agent;
mod filter;
mod formation;
mod geometry;
mod items;
mod moves;
mod options;
mod shape;
mod target;
mod triangles;

use bevy_app::App;

pub use agent::{NavAgent, NavSteering};
pub use filter::NavFilter;
pub use formation::{NavFormation, NavFormationShape};
pub use geometry::{NavGeometry, NavSource};
pub use items::{NavArea, NavDoor, NavLink, NavObstacle};
pub use moves::{NavInterrupt, NavMove};
pub use options::{NavAvoidance, NavDriver, NavLinkKind, NavProjection, NavStuckPolicy};
pub use shape::NavShape;
pub use target::{NavFacing, NavFlee, NavPatrol, NavTarget, NavWaypoint};
pub use triangles::NavTriangles;

/// Registers every component for reflection, and with it the types of its fields.
pub fn register(app: &mut App) {
    app.register_type::<NavGeometry>().register_type::<NavArea>().register_type::<NavObstacle>();
    app.register_type::<NavDoor>().register_type::<NavLink>().register_type::<NavAgent>();
    app.register_type::<NavMove>().register_type::<NavInterrupt>().register_type::<NavSteering>();
    app.register_type::<NavFormation>();
}
