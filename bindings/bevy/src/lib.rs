//! [Wayfare](wayfare) as a Bevy plugin: mark the level's entities, spawn agents, and give them moves.
//!
//! Add [`WayfarePlugin`], and put [`NavGeometry`] on what is to be baked. An entity with [`NavAgent`] walks or flies
//! wherever its [`NavMove`] says, and [`MoveFinished`] tells how that ended. [`NavQueries`] answers questions
//! about the world, and [`Navigation`] has the rest of the library.
//!
//! The level is baked on the async compute pool, and the tiles near geometry that changes are baked again. Items are
//! read in `PostUpdate`, after transforms have propagated, and agents are stepped in `FixedPostUpdate`.

mod asset;
mod bake;
mod components;
mod error;
#[cfg(feature = "gizmos")]
mod gizmos;
mod ids;
mod level;
mod link_job;
mod links;
mod messages;
mod navigation;
mod progress;
mod queries;
mod requests;
mod scenes;
mod settings;
mod snapshot;
mod stale;
mod step;
mod sync;
mod view;

use bevy_app::prelude::*;
use bevy_asset::{AssetApp, AssetServer};
use bevy_ecs::prelude::*;
use bevy_transform::TransformSystems;

pub use asset::NavFile;
pub use components::{
    NavAgent, NavArea, NavAvoidance, NavDoor, NavDriver, NavFacing, NavFilter, NavFlee, NavFormation,
    NavFormationShape, NavGeometry, NavInterrupt, NavLink, NavLinkKind, NavMove, NavObstacle, NavPatrol, NavProjection,
    NavShape, NavSource, NavSteering, NavStuckPolicy, NavTarget, NavTriangles, NavWaypoint,
};
#[cfg(feature = "gizmos")]
pub use gizmos::{NavGizmos, WayfareGizmoPlugin, draw_with_gizmos};
pub use ids::NavId;
pub use level::NavLevel;
pub use messages::{MoveFinished, NavEvent, NavFailed, NavReady};
pub use navigation::Navigation;
pub use progress::NavProgress;
pub use queries::{NavFlightPath, NavFlightQuery, NavQueries, NavQuery, NavReach, NavSight, NavSightHit};
pub use settings::NavSettings;
pub use snapshot::NavSnapshot;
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
    /// In `RunFixedMainLoop`, after the fixed steps and before `Update`: puts agents between their last two steps.
    Interpolate,
}

impl Plugin for WayfarePlugin {
    fn build(&self, app: &mut App) {
        app.init_resource::<NavSettings>().init_resource::<Navigation>().init_resource::<bake::BakeState>();
        app.init_resource::<scenes::SceneMeshes>().init_resource::<NavProgress>();
        app.add_message::<MoveFinished>()
            .add_message::<NavEvent>()
            .add_message::<NavReady>()
            .add_message::<NavFailed>();
        if app.world().contains_resource::<AssetServer>() {
            app.init_asset::<NavFile>().register_asset_loader(asset::NavLoader);
        }
        components::register(app);
        add_sync_systems(app);
        add_step_systems(app);
    }
}

/// The systems run in a fixed order, so that ids are the same on every machine.
fn add_sync_systems(app: &mut App) {
    use sync::{agents, geometry, items};
    let notice = (
        (stale::watch_placed::<NavGeometry>(app), scenes::notice, geometry::notice_meshes).chain(),
        (stale::watch_placed::<NavObstacle>(app), stale::watch_placed::<NavDoor>(app)),
        (stale::watch_placed::<NavArea>(app), stale::watch_placed::<NavLink>(app)),
        (stale::watch::<NavAgent>(app), stale::watch::<NavFormation>(app)),
    );
    let sync = (
        notice,
        (bake::notice_load, bake::set_crowd_settings, bake::start, bake::finish).chain(),
        (geometry::sync, links::start).chain(),
        (items::sync::<NavArea>, items::sync::<NavObstacle>, items::sync::<NavDoor>, items::sync::<NavLink>).chain(),
        (agents::sync, agents::sync_formations).chain(),
    );
    app.add_systems(PostUpdate, sync.chain().in_set(NavSystems::Sync).after(TransformSystems::Propagate));
}

fn add_step_systems(app: &mut App) {
    use step::{events, motion, moves, steering, transforms};
    moves::watch_replacements::<NavMove>(app);
    moves::watch_replacements::<NavInterrupt>(app);
    let step = (
        (stale::watch::<NavSteering>(app), stale::watch::<NavMove>(app), stale::watch::<NavInterrupt>(app)),
        (links::finish, steering::sync, moves::sync::<NavMove>, moves::sync::<NavInterrupt>).chain(),
        (transforms::read, transforms::step, transforms::write, events::report).chain(),
    );
    let interpolate = motion::interpolate.in_set(NavSystems::Interpolate);
    app.add_observer(motion::begin)
        .add_systems(FixedFirst, motion::settle)
        .add_systems(FixedPostUpdate, step.chain().in_set(NavSystems::Step))
        .add_systems(RunFixedMainLoop, interpolate.in_set(RunFixedMainLoopSystems::AfterFixedMainLoop));
}

/// Has `cargo test` compile the Rust blocks of the manual's page on Bevy.
#[cfg(doctest)]
#[doc = include_str!("../../../docs/bevy.md")]
struct Manual;
