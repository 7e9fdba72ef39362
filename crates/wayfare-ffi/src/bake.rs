//! Baking a world.

use wayfare::World;

use crate::handles::create;
use crate::level::{LevelHandle, ProgressHandle, copy_level, read_progress};
use crate::math::{Vec3, unless_negative};
use crate::pointers::{growable, put_default, read, read_each, slice, struct_size};
use crate::status::Status;
use crate::world::WorldHandle;

/// The agent that a mesh is baked for. Lengths are metres. Where a field's default is negative, a negative value is
/// derived from the agent's size.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct BakeSettings {
    pub struct_size: u32,
    /// How far the mesh keeps from walls and ledges.
    pub radius: f32,
    /// The least room above the ground.
    pub height: f32,
    /// The highest step.
    pub climb: f32,
    /// The steepest ground, in degrees.
    pub slope: f32,
    /// Islands smaller than this many square metres are dropped.
    pub min_island_area: f32,
    /// The side of a tile, in whole metres, which all agent types share. By default it is one that suits them all.
    pub tile_size: f32,
    /// How many threads to use, or 0 for all cores. It never changes the result.
    pub threads: u32,
    /// The widest slot in the ground that is bridged.
    pub gap: f32,
}

growable!(BakeSettings {});

impl Default for BakeSettings {
    fn default() -> Self {
        let wayfare::BakeSettings { radius, height, slope, .. } = Default::default();
        let struct_size = struct_size::<Self>();
        let [climb, min_island_area, tile_size, gap] = [-1.0; 4];
        Self { struct_size, radius, height, climb, slope, min_island_area, tile_size, threads: 0, gap }
    }
}

impl From<BakeSettings> for wayfare::BakeSettings {
    fn from(given: BakeSettings) -> Self {
        let mut settings = Self::for_agent(given.radius, given.height);
        settings.climb = unless_negative(given.climb).unwrap_or(settings.climb);
        settings.gap = unless_negative(given.gap).unwrap_or(settings.gap);
        settings.min_island_area = unless_negative(given.min_island_area).unwrap_or(settings.min_island_area);
        settings.tile_size = unless_negative(given.tile_size).unwrap_or(settings.tile_size);
        (settings.slope, settings.threads) = (given.slope, given.threads as usize);
        settings
    }
}

/// Fills in the defaults, which are those of a person. `size` is the size of the struct.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_default_bake_settings(out: *mut BakeSettings, size: usize) -> Status {
    put_default(out, size)
}

/// The box that fliers stay in. Lengths are metres.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct VolumeSettings {
    pub struct_size: u32,
    pub center: Vec3,
    pub size: Vec3,
    /// The finest cell outside any region.
    pub cell: f32,
    /// The radius of the largest flier.
    pub max_radius: f32,
    /// How many threads to use, or 0 for all cores.
    pub threads: u32,
}

/// A box of a volume that has a finer cell.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct VolumeRegion {
    pub center: Vec3,
    pub size: Vec3,
    pub cell: f32,
}

growable!(VolumeSettings {});

impl Default for VolumeSettings {
    fn default() -> Self {
        let wayfare::VolumeSettings { center, size, cell, max_radius, .. } =
            wayfare::VolumeSettings::new([0.0; 3], [0.0; 3]);
        Self {
            struct_size: struct_size::<Self>(),
            center: center.into(),
            size: size.into(),
            cell,
            max_radius,
            threads: 0,
        }
    }
}

/// Fills in the defaults. The caller must still give the box. `size` is the size of the struct.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_default_volume_settings(out: *mut VolumeSettings, size: usize) -> Status {
    put_default(out, size)
}

fn volume_settings(given: VolumeSettings, regions: &[VolumeRegion]) -> wayfare::VolumeSettings {
    let mut settings = wayfare::VolumeSettings::new(given.center, given.size);
    (settings.cell, settings.max_radius, settings.threads) = (given.cell, given.max_radius, given.threads as usize);
    settings.regions = regions.iter().map(|own| wayfare::VolumeRegion::new(own.center, own.size, own.cell)).collect();
    settings
}

/// Bakes a mesh for each agent, and a volume unless that is null. The agents become the world's agent types, numbered
/// from 0. With a volume there need be no agents. `progress` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_world_bake(
    level: *mut LevelHandle,
    agents: *const BakeSettings,
    agent_count: usize,
    volume: *const VolumeSettings,
    regions: *const VolumeRegion,
    region_count: usize,
    progress: *mut ProgressHandle,
    out: *mut *mut WorldHandle,
) -> Status {
    create(out, || {
        let agents: Vec<_> = read_each("agents", agents, agent_count)?.into_iter().map(Into::into).collect();
        let air = volume_settings(read("volume", volume)?, slice("regions", regions, region_count)?);
        let (air, progress) = ((!volume.is_null()).then_some(&air), read_progress(progress)?);
        Ok(WorldHandle::baked(World::bake_with_volume(&copy_level(level)?, &agents, air, &progress)?))
    })
}
