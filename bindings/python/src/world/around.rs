//! Baking around agents.

use pyo3::prelude::*;
use wayfare::{AroundSettings, TileCoord, Vec2, WantedTile};

use super::state::World;
use crate::convert::arrays::ArrayLike;
use crate::convert::error::{CallResult, refuse};
use crate::convert::options::{Dict, Settings, settings};
use crate::convert::show::{Object, record};
use crate::level::geometry::Level;
use crate::level::settings as bake_settings;

settings!(AroundSettings: radius max_tiles tiles_per_tick delay_ticks follows_agents supplied remembered_tiles);

#[pymethods]
impl World {
    /// Makes a world with no tiles. They are baked in the background within `radius` metres of its agents, and dropped
    /// behind them. A volume follows the agents too.
    #[staticmethod]
    #[pyo3(signature = (level, agents = None, *, radius, volume = None, **options))]
    fn bake_around(
        py: Python,
        level: &Level,
        agents: Option<Vec<Dict>>,
        radius: f32,
        volume: Option<Dict>,
        options: Option<&Dict>,
    ) -> CallResult<Self> {
        let (agents, around) =
            (bake_settings::agent_types(agents)?, AroundSettings::new(radius).with_options(options)?);
        let volume = volume.map(|volume| bake_settings::volume(Some(&volume))).transpose()?;
        Self::make(py, Some(level.0.origin().into()), || {
            Ok(match &volume {
                Some(volume) => wayfare::World::bake_around_with_volume(&level.0, &agents, volume, around)?,
                None => wayfare::World::bake_around(&level.0, &agents, around)?,
            })
        })
    }

    /// How the world is baked around agents; None if it is not.
    fn around_settings<'py>(&self, py: Python<'py>) -> CallResult<Option<Dict<'py>>> {
        self.inspect(py, |world| Ok(world.around_settings().cloned()))?.map(|around| around.to_dict(py)).transpose()
    }

    /// Changes the settings that are given.
    #[pyo3(signature = (**options))]
    fn set_around_settings(&self, py: Python, options: Option<&Dict>) -> CallResult {
        let around = self.inspect(py, |world| Ok(world.around_settings().cloned()))?;
        let around = around.ok_or_else(|| refuse("the world is not baked around agents"))?.with_options(options)?;
        self.edit(py, |world| world.set_around_settings(around))
    }

    /// Sets the points to bake round besides the agents, such as the place of a coming spawn.
    fn set_bake_points(&self, py: Python, points: ArrayLike<f32>) -> CallResult {
        let points = self.frame().local_points("points", &points)?;
        self.edit(py, |world| world.set_bake_points(&points))
    }

    /// Lets one tick pass for baking. `step` does this itself.
    fn advance_baking(&self, py: Python) -> CallResult {
        self.edit(py, |world| world.advance_baking())
    }

    /// Bakes every tile in range at once, as a loading screen would. The tiles take effect at the next publish.
    fn finish_baking(&self, py: Python) -> CallResult {
        self.edit(py, |world| world.finish_baking())
    }

    /// Whether a tile in range is being baked, or waits for its turn or its triangles.
    #[getter]
    fn is_baking(&self, py: Python) -> CallResult<bool> {
        self.inspect(py, |world| Ok(world.is_baking()))
    }

    /// The tiles that wait for `supply_tile`, the nearest to an agent first.
    fn wanted_tiles<'py>(&self, py: Python<'py>) -> CallResult<Vec<Object<'py>>> {
        let corner = |at: Vec2| {
            let (x, _, z) = self.frame().game_point([at.x, 0.0, at.y].into());
            [x, z]
        };
        let show = |tile: &WantedTile| {
            record!(py, WantedTile from tile {
                coord, min: corner(tile.min), max: corner(tile.max), margin,
            })
        };
        self.inspect(py, |world| Ok(world.wanted_tiles()))?.iter().map(show).collect()
    }

    /// Hands in the triangles near a tile. The result is false if the tile is out of range, so that they were not kept.
    fn supply_tile(&self, py: Python, x: i32, z: i32, triangles: &Level) -> CallResult<bool> {
        self.edit(py, |world| world.supply_tile(TileCoord { x, z }, &triangles.0))
    }

    /// Forgets the dead ends that agents have met. Call it when the triangles of dropped tiles have changed.
    fn forget_dead_ends(&self, py: Python) -> CallResult {
        self.crowd(py, |crowd| {
            crowd.forget_dead_ends();
            Ok(())
        })
    }
}
