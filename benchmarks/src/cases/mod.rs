//! Lists the cases, and the tables that show them.

mod avoid;
mod bake;
mod carve;
mod crowd;
mod exact;
mod flight;
mod flow;
mod gate;
mod memory;
mod path;
mod stream;
mod surface;
mod tactics;
mod trips;

use anyhow::Result;
use wayfare_testkit::scenes::benchmark::town;

use crate::report::Report;
use crate::scenes::{Scene, Scenes};
use crate::timing::Sides;

/// One thing to measure.
pub struct Case {
    pub name: &'static str,
    /// The least speedup that Wayfare aims for. On real levels it applies to the geometric mean.
    pub(crate) target: Option<f64>,
    pub(crate) run: Run,
}

pub(crate) enum Run {
    Once(fn(&Scenes, Sides) -> Result<Report>),
    EachLevel(fn(&Scene, Sides) -> Result<Report>),
}

impl Case {
    const fn once(name: &'static str, run: fn(&Scenes, Sides) -> Result<Report>) -> Self {
        Self { name, target: None, run: Run::Once(run) }
    }

    const fn each_level(name: &'static str, run: fn(&Scene, Sides) -> Result<Report>) -> Self {
        Self { name, target: None, run: Run::EachLevel(run) }
    }

    const fn target(self, speedup: f64) -> Self {
        Self { target: Some(speedup), ..self }
    }

    /// The level of this case that a name such as `real/bake/house` asks for.
    pub fn level_in<'a>(&self, name: &'a str) -> Option<&'a str> {
        name.strip_prefix(self.name)?.strip_prefix('/').filter(|_| matches!(self.run, Run::EachLevel(_)))
    }
}

/// Every case, in the order in which they run.
pub fn all() -> impl Iterator<Item = &'static Case> {
    TABLES.iter().flat_map(|&(_, cases)| cases)
}

/// The cases under the headings of their tables.
pub(crate) const TABLES: &[(&str, &[Case])] = &[
    ("Baking real levels", &[Case::each_level("real/bake", bake::against_recast).target(2.5)]),
    ("Paths on real levels", &[Case::each_level("real/path", path::real).target(2.0)]),
    ("Carving real levels", &[Case::each_level("real/carve", carve::real).target(1.0)]),
    ("Crowds on real levels", &[Case::each_level("real/crowd", crowd::real).target(4.0)]),
    ("Traffic on real levels", &[Case::each_level("real/trips", |scene, _| trips::on_level(scene))]),
    (
        "Baking",
        &[
            Case::once("bake/dungeon", |scenes, sides| bake::against_recast(&scenes.dungeon, sides)).target(2.0),
            Case::once("bake/nav_test", |scenes, sides| bake::against_recast(&scenes.nav_test, sides)).target(2.0),
            Case::once("bake/undulating", |scenes, sides| bake::against_recast(&scenes.undulating, sides)).target(2.0),
            Case::once("bake/town", |scenes, sides| bake::town(&scenes.town, sides)).target(4.0),
            Case::once("threads/bake", |scenes, sides| bake::on_all_cores(&scenes.town, sides)).target(1.7),
            Case::once("load/dungeon", |scenes, sides| bake::load(&scenes.dungeon, sides)),
            Case::once("load/town", |scenes, sides| bake::load(&scenes.town, sides)),
            Case::once("memory/town", |_, _| memory::town(town::LOTS)),
            Case::once("memory/mesh", |scenes, _| memory::against_detour(&scenes.town)),
        ],
    ),
    (
        "Queries",
        &[
            Case::once("nearest/town", |scenes, sides| surface::nearest(&scenes.town, sides)).target(2.0),
            Case::once("raycast/town", |scenes, sides| surface::raycast(&scenes.town, sides)).target(1.0),
            Case::once("path/dungeon", |scenes, sides| path::reachable(&scenes.dungeon, 2000, sides)).target(1.5),
            Case::once("path/town", |scenes, sides| path::reachable(&scenes.town, path::TOWN_PAIRS, sides))
                .target(15.0),
            Case::once("path/town-filtered", |scenes, sides| path::filtered(&scenes.muddy_town, sides)).target(6.0),
            Case::once("path/town-keys", |scenes, sides| carve::paths_with_key(&scenes.town, sides)).target(6.0),
            Case::once("path/unreachable", |scenes, sides| path::unreachable(&scenes.town, sides)).target(20.0),
            Case::once("exact/iron-harvest", |_, sides| exact::against_polyanya(&exact::IRON_HARVEST, sides))
                .target(3.0),
            Case::once("exact/aurora", |_, sides| exact::against_polyanya(&exact::AURORA, sides)).target(3.0),
        ],
    ),
    (
        "Tactical queries",
        &[
            Case::once("reach/town", |scenes, sides| tactics::reach(&scenes.town, sides)).target(1.0),
            Case::once("costs/town", |scenes, sides| tactics::costs(&scenes.town, sides)).target(20.0),
            Case::once("sight/town", |scenes, _| tactics::sight(&scenes.town)),
        ],
    ),
    (
        "Edits",
        &[
            Case::once("carve/town", |scenes, sides| carve::add_one(&scenes.town, 16.0, sides)).target(1.0),
            Case::once("carve/then-path", |scenes, sides| carve::add_one_then_path(&scenes.town, sides)),
            Case::once("carve/small-tiles", |scenes, sides| carve::add_one(&scenes.town, 4.0, sides)),
            Case::once("carve/barrels", |scenes, _| carve::barrels(&scenes.town)),
            Case::once("path/town-carved", |scenes, sides| carve::paths(&scenes.town, sides)).target(8.0),
            Case::once("stream/walk", |_, _| stream::walk()),
        ],
    ),
    (
        "Crowds",
        &[
            Case::once("crowd/1000", |_, sides| crowd::against_detour(1000, sides)).target(4.0),
            Case::once("crowd/10000", |_, sides| crowd::against_detour(10_000, sides)).target(4.0),
            Case::once("crowd/resting", |_, sides| crowd::resting(10_000, sides)).target(10.0),
            Case::once("threads/crowd", |_, sides| crowd::on_all_cores(10_000, sides)).target(1.7),
            Case::once("crowd/gate", |_, _| gate::throughput()),
            Case::once("crowd/rollback", |_, sides| gate::rollback(sides)),
            Case::once("avoid/10000", |_, sides| avoid::against_dodgy(10_000, 2, sides)).target(2.0),
            Case::once("flock/1000", |_, sides| avoid::against_dodgy(1000, 3, sides)).target(2.0),
            Case::once("flow/siege", |_, sides| flow::siege(sides)).target(5.0),
        ],
    ),
    (
        "Flight",
        &[
            Case::once("flight/A1", |_, sides| flight::against_grid("A1", 100, sides)).target(100.0),
            Case::once("flight/Complex", |_, sides| flight::against_grid("Complex", 100, sides)).target(10.0),
            Case::once("volume/dungeon", |scenes, _| flight::bake_dungeon(&scenes.dungeon)),
            Case::once("volume/asteroids", |_, _| flight::bake_asteroids()),
        ],
    ),
    (
        "At ten times the size",
        &[
            Case::once("scale/crowd", |_, _| crowd::alone(100_000)),
            Case::once("scale/bake", |scenes, _| bake::alone(&scenes.tenfold_town)),
            Case::once("scale/load", |scenes, _| bake::load_alone(&scenes.tenfold_town)),
            Case::once("scale/path", |scenes, sides| path::alone(&scenes.tenfold_town, sides)),
            Case::once("scale/carve", |scenes, _| carve::add_one_alone(&scenes.tenfold_town)),
            Case::once("scale/memory", |_, _| memory::town(town::TENFOLD_LOTS)),
        ],
    ),
];
