//! The public types of baking around agents.

use glam::Vec2;

use crate::error::{Error, check_range};
use crate::limits::{MAX_AROUND_TILES, MAX_TILES};
use crate::mesh::TileCoord;

/// One agent needs 21 tiles to get on, which is a square of this many without its corners.
const MIN_TILES: u32 = 25;

/// How a world is [baked around agents](crate::World::bake_around).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct AroundSettings {
    /// Tiles are baked within this many metres of the middle of an agent's tile, and are dropped a tile further away.
    /// It can be up to 64 tiles, and counts as 1.6 tiles if it is less.
    pub radius: f32,
    /// The budget of memory: the most tiles that are held, from 25 to 1,048,576. If more are in range, those nearest to
    /// an agent are held. Default: 4,096.
    pub max_tiles: u32,
    /// The budget of work: the most tiles whose bake starts in one tick, from 1 to 4,096. Default: 2.
    pub tiles_per_tick: u32,
    /// A tile takes effect this many ticks after its bake has started, from 1 to 1,000. That tick waits for the bake if
    /// it must. Default: 6.
    pub delay_ticks: u32,
    /// Whether tiles are baked round a crowd's walkers, and its fliers if the volume follows them, as well as round the
    /// [chosen points](crate::World::set_bake_points). Default: true.
    pub follows_agents: bool,
    /// Whether each tile waits until the game has [supplied](crate::World::supply_tile) its triangles. Default: false.
    pub supplied: bool,
    /// For how many tiles with walls a crowd remembers where ground connects, up to 1,048,576. Agents find their way out
    /// of any dead end that fits. Agents of another type, or with other keys or exclusions, have a memory of their own.
    /// Default: 4,096.
    pub remembered_tiles: u32,
}

impl AroundSettings {
    /// The default settings for this radius, in metres.
    pub fn new(radius: f32) -> Self {
        Self {
            radius,
            max_tiles: 4096,
            tiles_per_tick: 2,
            delay_ticks: 6,
            follows_agents: true,
            supplied: false,
            remembered_tiles: 4096,
        }
    }

    /// Refuses, by name, the first setting that is out of range for tiles of this size.
    pub(crate) fn validate(&self, tile_size: f32) -> Result<(), Error> {
        check_range("radius", self.radius, 0.0, MAX_AROUND_TILES as f32 * tile_size)?;
        check_range("max_tiles", self.max_tiles as f32, MIN_TILES as f32, MAX_TILES as f32)?;
        check_range("tiles_per_tick", self.tiles_per_tick as f32, 1.0, 4096.0)?;
        check_range("delay_ticks", self.delay_ticks as f32, 1.0, 1000.0)?;
        check_range("remembered_tiles", self.remembered_tiles as f32, 0.0, MAX_TILES as f32).map(drop)
    }
}

/// A tile that waits for the game to [supply](crate::World::supply_tile) its triangles.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct WantedTile {
    /// The tile.
    pub coord: TileCoord,
    /// Its least X and Z.
    pub min: Vec2,
    /// Its greatest X and Z.
    pub max: Vec2,
    /// The bake needs every triangle that comes within this many metres of that rectangle, at any height.
    pub margin: f32,
}
