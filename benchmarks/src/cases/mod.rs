//! The list of cases.

mod avoid;
mod bake;
mod carve;
mod crowd;
mod exact;
mod flight;
mod flow;
mod memory;
mod path;
mod surface;

use anyhow::Result;

use crate::report::Report;
use crate::scenes::Scenes;
use crate::timing::Sides;
use crate::town;

/// Measures one thing.
pub type Case = fn(&Scenes, Sides) -> Result<Report>;

/// Every case with its name, in the order in which they run.
pub const CASES: &[(&str, Case)] = &[
    ("bake/dungeon", |scenes, sides| bake::against_recast(&scenes.dungeon, sides)),
    ("bake/nav_test", |scenes, sides| bake::against_recast(&scenes.nav_test, sides)),
    ("bake/undulating", |scenes, sides| bake::against_recast(&scenes.undulating, sides)),
    ("bake/town", |scenes, sides| bake::against_recast(&scenes.town, sides)),
    ("threads/bake", |scenes, sides| bake::on_all_cores(&scenes.town, sides)),
    ("load/dungeon", |scenes, sides| bake::load(&scenes.dungeon, sides)),
    ("load/town", |scenes, sides| bake::load(&scenes.town, sides)),
    ("memory/town", |_, _| memory::town(town::LOTS)),
    ("nearest/town", |scenes, sides| surface::nearest(&scenes.town, sides)),
    ("raycast/town", |scenes, sides| surface::raycast(&scenes.town, sides)),
    ("path/dungeon", |scenes, sides| path::reachable(&scenes.dungeon, 2000, sides)),
    ("path/town", |scenes, sides| path::reachable(&scenes.town, path::TOWN_PAIRS, sides)),
    ("path/town-filtered", |scenes, sides| path::filtered(&scenes.muddy_town, sides)),
    ("path/unreachable", |scenes, sides| path::unreachable(&scenes.town, sides)),
    ("exact/iron-harvest", |_, sides| exact::against_polyanya(&exact::IRON_HARVEST, sides)),
    ("exact/aurora", |_, sides| exact::against_polyanya(&exact::AURORA, sides)),
    ("carve/town", |scenes, sides| carve::add_one(&scenes.town, 16.0, sides)),
    ("carve/small-tiles", |scenes, sides| carve::add_one(&scenes.town, 4.0, sides)),
    ("carve/barrels", |scenes, _| carve::barrels(&scenes.town)),
    ("path/town-carved", |scenes, sides| carve::paths(&scenes.town, sides)),
    ("crowd/1000", |_, sides| crowd::against_detour(1000, sides)),
    ("crowd/10000", |_, sides| crowd::against_detour(10_000, sides)),
    ("threads/crowd", |_, sides| crowd::on_all_cores(10_000, sides)),
    ("crowd/gate", |_, _| crowd::gate()),
    ("crowd/rollback", |_, sides| crowd::rollback(sides)),
    ("avoid/10000", |_, sides| avoid::against_dodgy(10_000, 2, sides)),
    ("flow/siege", |_, sides| flow::siege(sides)),
    ("flight/A1", |_, sides| flight::against_grid("A1", sides)),
    ("flight/Complex", |_, sides| flight::against_grid("Complex", sides)),
    ("volume/dungeon", |scenes, _| flight::bake_dungeon(&scenes.dungeon)),
    ("volume/asteroids", |_, _| flight::bake_asteroids()),
    ("flock/1000", |_, sides| avoid::against_dodgy(1000, 3, sides)),
    ("scale/crowd", |_, _| crowd::alone(100_000)),
    ("scale/bake", |scenes, _| bake::alone(&scenes.tenfold_town)),
    ("scale/load", |scenes, _| bake::load_alone(&scenes.tenfold_town)),
    ("scale/path", |scenes, sides| path::alone(&scenes.tenfold_town, sides)),
    ("scale/carve", |scenes, _| carve::add_one_alone(&scenes.tenfold_town)),
    ("scale/memory", |_, _| memory::town(town::TENFOLD_LOTS)),
];
