//! Worlds that are baked around their agents.

use wayfare::{Crowd, World};

use crate::enums::copy_fields;
use crate::handles::{copy_of, create, with};
use crate::level::handle::{LevelHandle, copy_level};
use crate::math::{Vec2, Vec3, read_points};
use crate::pointers::{Buffer, growable, put, put_default, put_settings, read, struct_size};
use crate::status::{Status, not_found};
use crate::world::bake::{BakeSettings, read_agent_types};
use crate::world::handle::{WorldHandle, edit, on_crowd};
use crate::world::tiles::TileCoord;
use crate::world::volume::{VolumeRegion, VolumeSettings, read_volume};

/// How a world is baked around its agents. A null pointer stands for the defaults.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct AroundSettings {
    pub struct_size: u32,
    /// Tiles are baked within this many metres of the middle of an agent's tile.
    pub radius: f32,
    /// The most tiles that are held.
    pub max_tiles: u32,
    /// The most tiles whose bake starts in one tick.
    pub tiles_per_tick: u32,
    /// A tile takes effect this many ticks after its bake has started.
    pub delay_ticks: u32,
    /// For how many tiles with walls the agents remember where ground connects.
    pub remembered_tiles: u32,
    /// Whether tiles are baked round the agents, as well as round the points of `wf_set_bake_points`.
    pub follows_agents: bool,
    /// Whether each tile waits until the game has supplied its triangles.
    pub supplied: bool,
}

growable!(AroundSettings { follows_agents <= true, supplied <= true });

impl Default for AroundSettings {
    fn default() -> Self {
        Self::from(&wayfare::AroundSettings::new(64.0))
    }
}

impl From<&wayfare::AroundSettings> for AroundSettings {
    fn from(own: &wayfare::AroundSettings) -> Self {
        Self {
            struct_size: struct_size::<Self>(),
            radius: own.radius,
            max_tiles: own.max_tiles,
            tiles_per_tick: own.tiles_per_tick,
            delay_ticks: own.delay_ticks,
            remembered_tiles: own.remembered_tiles,
            follows_agents: own.follows_agents,
            supplied: own.supplied,
        }
    }
}

impl From<AroundSettings> for wayfare::AroundSettings {
    fn from(given: AroundSettings) -> Self {
        let mut own = Self::new(given.radius);
        copy_fields!(own = given: max_tiles, tiles_per_tick, delay_ticks, remembered_tiles, follows_agents, supplied);
        own
    }
}

/// Fills in the defaults, with a radius of 64 m.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_default_around_settings(out: *mut AroundSettings, size: usize) -> Status {
    put_default(out, size)
}

/// Creates a world in which nothing is baked beforehand. Tiles are baked near its agents, and dropped behind them. So is
/// the air, unless `volume` is null. The other arguments are those of `wf_world_bake`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_world_bake_around(
    level: *mut LevelHandle,
    agents: *const BakeSettings,
    agent_count: usize,
    volume: *const VolumeSettings,
    regions: *const VolumeRegion,
    region_count: usize,
    settings: *const AroundSettings,
    out: *mut *mut WorldHandle,
) -> Status {
    create(out, || {
        let (level, around) = (copy_of(level)?, read("settings", settings)?.into());
        let agents = read_agent_types(agents, agent_count, level.coordinates())?;
        let air = read_volume(volume, regions, region_count, level.coordinates())?;
        let world = match volume.is_null() {
            true => World::bake_around(&level.level, &agents, around)?,
            false => World::bake_around_with_volume(&level.level, &agents, &air, around)?,
        };
        Ok(WorldHandle::new(Crowd::new(world), level.origin))
    })
}

/// Gives how a world is baked around its agents. It is `NotFound` for a world that is not.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_around_settings(world: *mut WorldHandle, out: *mut AroundSettings, size: usize) -> Status {
    with(world, |world| {
        let own =
            world.world().around_settings().ok_or_else(|| not_found("the world is not baked around its agents"))?;
        put_settings(out, size, own.into())
    })
}

/// Replaces those settings, from the next tick on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_set_around_settings(world: *mut WorldHandle, settings: *const AroundSettings) -> Status {
    with(world, |world| Ok(world.world_mut().set_around_settings(read("settings", settings)?.into())?))
}

/// Sets the points to bake round besides the agents, such as a place where agents are about to appear.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_set_bake_points(world: *mut WorldHandle, points: *const Vec3, count: usize) -> Status {
    with(world, |world| {
        let points = read_points("points", points, count, world.coordinates())?;
        Ok(world.world_mut().set_bake_points(&points)?)
    })
}

/// Lets one tick pass for baking around agents. `wf_step` does this itself.
#[unsafe(no_mangle)]
pub extern "C" fn wf_advance_baking(world: *mut WorldHandle) -> Status {
    edit(world, World::advance_baking)
}

/// Bakes every tile in range that has its triangles, as a loading screen would. They take effect at the next publish.
#[unsafe(no_mangle)]
pub extern "C" fn wf_finish_baking(world: *mut WorldHandle) -> Status {
    edit(world, World::finish_baking)
}

/// A tile that waits for the game to supply its triangles.
#[repr(C)]
pub struct WantedTile {
    pub coord: TileCoord,
    /// Its least X and Z.
    pub min: Vec2,
    /// Its greatest X and Z.
    pub max: Vec2,
    /// The bake needs every triangle that comes within this many metres of that rectangle, at any height.
    pub margin: f32,
}

/// Gives the tiles that wait for `wf_supply_tile`, the nearest to an agent first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_wanted_tiles(
    world: *mut WorldHandle,
    tiles: *mut WantedTile,
    size: usize,
    capacity: usize,
    count: *mut usize,
) -> Status {
    with(world, |world| {
        let to_game = |corner: wayfare::Vec2| {
            let position = world.coordinates().to_game(wayfare::Vec3::new(corner.x, 0.0, corner.y));
            Vec2 { x: position.x, y: position.z }
        };
        Buffer::sized(tiles, size, capacity, count)?.fill(world.world().wanted_tiles().iter().map(|tile| WantedTile {
            coord: tile.coord.into(),
            min: to_game(tile.min),
            max: to_game(tile.max),
            margin: tile.margin,
        }))
    })
}

/// Hands in the triangles near a tile, whose areas are taken by their numbers. They are not `kept` if the tile is out of
/// range.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_supply_tile(
    world: *mut WorldHandle,
    x: i32,
    z: i32,
    triangles: *mut LevelHandle,
    kept: *mut bool,
) -> Status {
    with(world, |world| {
        Ok(put(kept, world.world_mut().supply_tile(wayfare::TileCoord { x, z }, &copy_level(triangles)?)?))
    })
}

/// Makes the agents forget the dead ends that they have met. Call it when the triangles that you supply have changed in
/// tiles that were dropped.
#[unsafe(no_mangle)]
pub extern "C" fn wf_forget_dead_ends(world: *mut WorldHandle) -> Status {
    on_crowd(world, |crowd| Ok(crowd.forget_dead_ends()))
}
