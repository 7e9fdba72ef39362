//! Baking a world.

use std::ffi::c_char;

use wayfare::{BakeReport, Coordinates, Crowd, World};

use crate::enums::copy_fields;
use crate::handles::{copy_of, create, with};
use crate::level::handle::LevelHandle;
use crate::level::progress::{ProgressHandle, read_progress};
use crate::math::{Aabb, unless_negative};
use crate::pointers::{Buffer, growable, put, put_default, read, read_each, struct_size};
use crate::status::{CallResult, Status, guard};
use crate::world::handle::WorldHandle;
use crate::world::volume::{VolumeRegion, VolumeSettings, read_volume};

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
    /// If `has_bounds` is set, nothing is baked outside this box. One agent may set it for all.
    pub bounds: Aabb,
    pub has_bounds: bool,
    /// Leaves out what only `wf_add_agent_radius` needs, which saves memory. That call is then refused.
    pub fixed_radius: bool,
}

growable!(BakeSettings { has_bounds <= true, fixed_radius <= true });

impl Default for BakeSettings {
    fn default() -> Self {
        let wayfare::BakeSettings { radius, height, slope, .. } = Default::default();
        let struct_size = struct_size::<Self>();
        let [climb, min_island_area, tile_size, gap] = [-1.0; 4];
        Self {
            struct_size,
            radius,
            height,
            climb,
            slope,
            min_island_area,
            tile_size,
            threads: 0,
            gap,
            bounds: Aabb::default(),
            has_bounds: false,
            fixed_radius: false,
        }
    }
}

impl BakeSettings {
    pub fn new(own: &wayfare::BakeSettings, coordinates: Coordinates) -> Self {
        let mut settings = Self { threads: own.threads as u32, has_bounds: own.bounds.is_some(), ..Self::default() };
        copy_fields!(settings = own: radius, height, climb, slope, min_island_area, tile_size, gap, fixed_radius);
        settings.bounds = Aabb::or_zero(own.bounds, coordinates);
        settings
    }

    fn to_local(self, coordinates: Coordinates) -> wayfare::BakeSettings {
        let mut settings = wayfare::BakeSettings::for_agent(self.radius, self.height);
        settings.bounds = self.has_bounds.then(|| self.bounds.to_local(coordinates));
        settings.climb = unless_negative(self.climb).unwrap_or(settings.climb);
        settings.gap = unless_negative(self.gap).unwrap_or(settings.gap);
        settings.min_island_area = unless_negative(self.min_island_area).unwrap_or(settings.min_island_area);
        settings.tile_size = unless_negative(self.tile_size).unwrap_or(settings.tile_size);
        (settings.slope, settings.threads) = (self.slope, self.threads as usize);
        settings.fixed_radius = self.fixed_radius;
        settings
    }
}

/// Fills in the defaults, which are those of a person. `size` is the size of the struct.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_default_bake_settings(out: *mut BakeSettings, size: usize) -> Status {
    put_default(out, size)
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
        let (level, progress) = (copy_of(level)?, read_progress(progress)?);
        let agents = read_agent_types(agents, agent_count, level.coordinates())?;
        let air = read_volume(volume, regions, region_count, level.coordinates())?;
        let (world, report) = match volume.is_null() {
            true => World::bake_with(&level.level, &agents, &progress)?,
            false => (World::bake_with_volume(&level.level, &agents, Some(&air), &progress)?, BakeReport::default()),
        };
        Ok(WorldHandle { report, ..WorldHandle::new(Crowd::new(world), level.origin) })
    })
}

pub unsafe fn read_bake_settings(
    settings: *const BakeSettings,
    coordinates: Coordinates,
) -> CallResult<wayfare::BakeSettings> {
    Ok(read("settings", settings)?.to_local(coordinates))
}

pub unsafe fn read_agent_types(
    agents: *const BakeSettings,
    count: usize,
    coordinates: Coordinates,
) -> CallResult<Vec<wayfare::BakeSettings>> {
    Ok(read_each("agents", agents, count)?.into_iter().map(|agent| agent.to_local(coordinates)).collect())
}

/// Fails with the name of the first setting that is out of range. A bake checks this itself.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_validate_bake_settings(settings: *const BakeSettings) -> Status {
    guard(|| Ok(read_bake_settings(settings, Coordinates::default())?.validate()?))
}

/// How long one stage of a bake took. A stage that runs for each tile is summed over all threads.
#[repr(C)]
pub struct BakeStage {
    pub seconds: f64,
    pub name: [c_char; 32],
}

/// Gives how many seconds the bake of a world took, and its stages in order. After `wf_bake_volume` they are that
/// bake's. There are none for a world that was loaded, or whose ground and air were baked in one call.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_bake_report(
    world: *mut WorldHandle,
    total: *mut f64,
    stages: *mut BakeStage,
    capacity: usize,
    count: *mut usize,
) -> Status {
    with(world, |WorldHandle { report, .. }| {
        put(total, report.total.as_secs_f64());
        Buffer::new(stages, capacity, count).fill(report.stages.iter().map(|(text, time)| {
            let mut name = [0; 32];
            name[..31].iter_mut().zip(text.bytes()).for_each(|(place, byte)| *place = byte as c_char);
            BakeStage { seconds: time.as_secs_f64(), name }
        }))
    })
}
