//! Formations.

use wayfare::{Formation, FormationId};

use crate::agents::agent_in;
use crate::handles::{id_in, id_out, with};
use crate::pointers::{growable, put, put_default, read, slice, struct_size};
use crate::status::{CallResult, Status};
use crate::world::{WorldHandle, on_crowd};

#[repr(u8)]
#[derive(Clone, Copy)]
#[allow(dead_code, reason = "C makes them")]
pub enum FormationShape {
    Line = 0,
    Triangle = 1,
    Circle = 2,
    Wedge = 3,
    /// The shape is given by a list of slots.
    Custom = 4,
}

/// How many spacings a slot lies to the leader's right, and how many ahead.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Slot {
    pub right: f32,
    pub ahead: f32,
}

/// The layout of the slots round a leader. A null pointer stands for the defaults.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct FormationSettings {
    pub struct_size: u32,
    /// The distance between neighbouring slots, in metres.
    pub spacing: f32,
    /// Slots are laid out anew once the leader has moved this many metres.
    pub refresh_distance: f32,
    pub shape: FormationShape,
}

growable!(FormationSettings { shape <= FormationShape::Custom });

impl Default for FormationSettings {
    fn default() -> Self {
        let Formation { spacing, refresh_distance, .. } = Formation::line();
        Self { struct_size: struct_size::<Self>(), spacing, refresh_distance, shape: FormationShape::Line }
    }
}

/// Fills in the defaults, which form a line. `size` is the size of the struct.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_default_formation_settings(out: *mut FormationSettings, size: usize) -> Status {
    put_default(out, size)
}

unsafe fn read_formation(
    settings: *const FormationSettings,
    slots: *const Slot,
    count: usize,
) -> CallResult<Formation> {
    let given = read("settings", settings)?;
    let formation = match given.shape {
        FormationShape::Line => Formation::line(),
        FormationShape::Triangle => Formation::triangle(),
        FormationShape::Circle => Formation::circle(),
        FormationShape::Wedge => Formation::wedge(),
        FormationShape::Custom => {
            Formation::custom(slice("slots", slots, count)?.iter().map(|at| [at.right, at.ahead]))
        }
    };
    Ok(formation.spacing(given.spacing).refresh_distance(given.refresh_distance))
}

/// Adds a formation, which agents join by `wf_move_in_formation`. Only a custom shape takes a list of slots.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_add_formation(
    world: *mut WorldHandle,
    leader: u64,
    settings: *const FormationSettings,
    slots: *const Slot,
    count: usize,
    id: *mut u64,
) -> Status {
    with(world, |world| {
        Ok(put(id, id_out(world.0.add_formation(agent_in(leader), read_formation(settings, slots, count)?)?.to_bits())))
    })
}

/// Changes a formation's leader and shape.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_set_formation(
    world: *mut WorldHandle,
    id: u64,
    leader: u64,
    settings: *const FormationSettings,
    slots: *const Slot,
    count: usize,
) -> Status {
    let id = id_in(id, FormationId::from_bits);
    with(world, |world| Ok(world.0.set_formation(id, agent_in(leader), read_formation(settings, slots, count)?)?))
}

#[unsafe(no_mangle)]
pub extern "C" fn wf_remove_formation(world: *mut WorldHandle, id: u64) -> Status {
    on_crowd(world, |crowd| crowd.remove_formation(id_in(id, FormationId::from_bits)))
}
