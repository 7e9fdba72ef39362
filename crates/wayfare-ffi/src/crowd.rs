//! Stepping the crowd, and the settings that apply to all agents.

use crate::handles::with;
use crate::math::Vec3;
use crate::pointers::{growable, put, put_default, read, slice, struct_size};
use crate::status::Status;
use crate::world::{WorldHandle, on_crowd};

/// How a step publishes edits.
#[repr(u8)]
#[derive(Clone, Copy)]
#[allow(dead_code, reason = "C makes them")]
pub enum Publishing {
    /// Edits are published within the step.
    InStep = 0,
    /// Edits are published on another thread, and take effect `background_ticks` steps later.
    Background = 1,
    /// Edits are published on another thread, and take effect once they are ready. Runs no longer repeat exactly.
    WhenReady = 2,
}

/// The settings that apply to all of a world's agents. Lengths are metres.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct CrowdSettings {
    pub struct_size: u32,
    /// How many threads to use, or 0 for all cores. It never changes a result.
    pub threads: u32,
    /// The seed of all random choices.
    pub seed: u64,
    /// How many bytes the flow fields may take.
    pub flow_memory: u64,
    /// How far an agent or a goal may lie from the mesh.
    pub snap: f32,
    /// How many search expansions one step may make.
    pub search_budget: u32,
    pub background_ticks: u32,
    /// How far an agent that an obstacle covers looks for free ground.
    pub step_out_distance: f32,
    /// How many seconds the game may take over a manual link.
    pub crossing_limit: f32,
    /// At 1, the wait at a narrow place counts in full as distance, so that a crowd spreads over several.
    pub congestion: f32,
    /// How far a goal may move before its flow field is built anew.
    pub flow_distance: f32,
    /// An agent this far from every observer renews its path less often.
    pub fewer_repaths_beyond: f32,
    /// An agent this far from every observer neither avoids nor is avoided.
    pub no_avoidance_beyond: f32,
    /// An agent this far from every observer only follows its route.
    pub plain_following_beyond: f32,
    /// The most moves that are carried out at once, or 0 for no limit.
    pub max_active_moves: u32,
    pub publishing: Publishing,
}

growable!(CrowdSettings { publishing <= Publishing::WhenReady });

/// Copies the fields that have one name and one type on both sides.
macro_rules! copy_fields {
    ($to:ident = $from:ident: $($field:ident),+) => { $($to.$field = $from.$field.into();)+ };
}
pub(crate) use copy_fields;

impl Default for CrowdSettings {
    fn default() -> Self {
        let own = wayfare::CrowdSettings::default();
        Self {
            struct_size: struct_size::<Self>(),
            threads: 0,
            seed: own.seed,
            flow_memory: own.flow_memory as u64,
            snap: own.snap,
            search_budget: own.search_budget,
            background_ticks: own.background_ticks,
            step_out_distance: own.step_out_distance,
            crossing_limit: own.crossing_limit,
            congestion: own.congestion,
            flow_distance: own.flow_distance,
            fewer_repaths_beyond: own.fewer_repaths_beyond,
            no_avoidance_beyond: own.no_avoidance_beyond,
            plain_following_beyond: own.plain_following_beyond,
            max_active_moves: 0,
            publishing: Publishing::InStep,
        }
    }
}

impl From<CrowdSettings> for wayfare::CrowdSettings {
    fn from(given: CrowdSettings) -> Self {
        let mut own = Self::default();
        copy_fields!(own = given: seed, snap, search_budget, background_ticks, step_out_distance, crossing_limit);
        copy_fields!(own = given: congestion, flow_distance, fewer_repaths_beyond, no_avoidance_beyond);
        own.plain_following_beyond = given.plain_following_beyond;
        (own.threads, own.flow_memory) = (given.threads as usize, given.flow_memory.try_into().unwrap_or(usize::MAX));
        own.max_active_moves = Some(given.max_active_moves).filter(|&most| most > 0);
        own.publishing = match given.publishing {
            Publishing::InStep => wayfare::Publishing::InStep,
            Publishing::Background => wayfare::Publishing::Background,
            Publishing::WhenReady => wayfare::Publishing::WhenReady,
        };
        own
    }
}

/// Fills in the settings that a new world has. `size` is the size of the struct.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_default_crowd_settings(out: *mut CrowdSettings, size: usize) -> Status {
    put_default(out, size)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_set_crowd_settings(world: *mut WorldHandle, settings: *const CrowdSettings) -> Status {
    with(world, |world| Ok(world.0.set_settings(read("settings", settings)?.into())?))
}

/// Sets the observers, such as cameras. Agents far from all of them are simulated in less detail. With no observers,
/// every agent gets full detail.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_set_observers(world: *mut WorldHandle, points: *const Vec3, count: usize) -> Status {
    with(world, |world| {
        let points: Vec<_> =
            slice("points", points, count)?.iter().map(|&point| world.coordinates().to_local(point)).collect();
        Ok(world.0.set_observers(&points)?)
    })
}

/// Advances by `dt` seconds: publishes edits, searches within the budget, and moves the agents.
#[unsafe(no_mangle)]
pub extern "C" fn wf_step(world: *mut WorldHandle, dt: f32) -> Status {
    on_crowd(world, |crowd| crowd.step(dt))
}

/// Gives a hash that is the same on all machines whose simulations agree.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_state_hash(world: *mut WorldHandle, hash: *mut u64) -> Status {
    with(world, |world| Ok(put(hash, world.0.state_hash())))
}
