//! [Wayfare](wayfare) as a Bevy plugin: mark the level's entities, spawn agents, and give them moves.
//!
//! Add [`WayfarePlugin`], and put [`NavGeometry`] on what is to be baked. An entity with [`NavAgent`] walks or flies
//! wherever its [`NavMove`] says, and [`MoveFinished`] tells how that ended. [`Navigation`] has the rest of the
//! library.
//!
//! The level is baked on the async compute pool, and the tiles near geometry that changes are baked again. Items are
//! read in `PostUpdate`, after transforms have propagated, and agents are stepped in `FixedPostUpdate`.

mod agents;
mod asset;
mod bake;
mod components;
mod geometry;
#[cfg(feature = "gizmos")]
mod gizmos;
mod items;
mod messages;
mod moves;
mod navigation;
mod query;
mod scale;
mod scenes;
mod stale;
mod view;

use bevy_app::prelude::*;
use bevy_asset::{AssetApp, AssetServer};
use bevy_ecs::prelude::*;
use bevy_transform::TransformSystems;

pub use asset::NavFile;
pub use bake::NavSettings;
pub use components::{NavAgent, NavArea, NavDoor, NavFormation, NavGeometry, NavLink, NavObstacle};
#[cfg(feature = "gizmos")]
pub use gizmos::{NavGizmos, WayfareGizmoPlugin};
pub use messages::{MoveFinished, NavEvent, NavFailed, NavReady};
pub use moves::NavMove;
pub use navigation::{NavSnapshot, Navigation};
pub use query::NavQuery;
pub use view::NavAgentView;
pub use wayfare;

/// The plugin that bakes the level, follows the entities and steps the agents. Add it after `AssetPlugin` to load
/// `.nav` files.
#[derive(Debug, Default)]
pub struct WayfarePlugin;

/// The plugin's system sets, for ordering the game's own systems.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum NavSystems {
    /// In `PostUpdate`: bakes, and reads geometry, items and agents.
    Sync,
    /// In `FixedPostUpdate`: starts moves, steps the crowd, and writes transforms and messages.
    Step,
}

impl Plugin for WayfarePlugin {
    fn build(&self, app: &mut App) {
        app.init_resource::<NavSettings>().init_resource::<Navigation>().init_resource::<bake::BakeState>();
        app.init_resource::<scenes::SceneMeshes>();
        app.add_message::<MoveFinished>()
            .add_message::<NavEvent>()
            .add_message::<NavReady>()
            .add_message::<NavFailed>();
        if app.world().contains_resource::<AssetServer>() {
            app.init_asset::<NavFile>().register_asset_loader(asset::NavLoader);
        }
        let notice = (
            (stale::watch_placed::<NavGeometry>(app), scenes::notice, geometry::notice_meshes).chain(),
            (stale::watch_placed::<NavObstacle>(app), stale::watch_placed::<NavDoor>(app)),
            (stale::watch_placed::<NavArea>(app), stale::watch_placed::<NavLink>(app)),
            (stale::watch::<NavAgent>(app), stale::watch::<NavFormation>(app)),
        );
        // The systems run in a fixed order, so that ids are the same on every machine.
        let sync = (
            (notice, bake::start, bake::finish, geometry::sync).chain(),
            (items::sync::<NavArea>, items::sync::<NavObstacle>, items::sync::<NavDoor>, items::sync::<NavLink>)
                .chain(),
            (agents::sync, agents::sync_formations).chain(),
        );
        let step = (stale::watch::<NavMove>(app), moves::sync, agents::step, moves::report);
        app.add_systems(PostUpdate, sync.chain().in_set(NavSystems::Sync).after(TransformSystems::Propagate));
        app.add_systems(FixedPostUpdate, step.chain().in_set(NavSystems::Step));
    }
}
