//! A world's areas, and the volumes that paint them.

use std::ffi::c_char;

use wayfare::{AreaVolume, AreaVolumeId};

use crate::handles::{id_in, id_out, with};
use crate::level;
use crate::math::{Quat, Shape, Vec3, read_shape};
use crate::pointers::{put, text};
use crate::status::{CallError, Status};
use crate::world::{WorldHandle, edit, edit_at};

/// Defines an area, or changes its default cost per metre, and gives its number.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_define_area(
    world: *mut WorldHandle,
    name: *const c_char,
    cost: f32,
    area: *mut u32,
) -> Status {
    with(world, |world| {
        Ok(put(area, world.0.world_mut().areas_mut().define_with_cost(text("name", name)?, cost)?.index() as u32))
    })
}

/// Gives the number of the area with this name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_find_area(world: *mut WorldHandle, name: *const c_char, area: *mut u32) -> Status {
    with(world, |world| {
        let name = text("name", name)?;
        let absent = || CallError(Status::NotFound, format!("no area is called {name:?}"));
        Ok(put(area, world.0.world().areas().find(name).ok_or_else(absent)?.index() as u32))
    })
}

/// Sets whether queries and agents enter an area, unless their filter says otherwise.
#[unsafe(no_mangle)]
pub extern "C" fn wf_set_area_included(world: *mut WorldHandle, area: u32, included: bool) -> Status {
    with(world, |world| Ok(world.0.world_mut().areas_mut().set_included(level::area(area)?, included)))
}

/// Gives an area to the ground inside a shape.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_add_area_volume(
    world: *mut WorldHandle,
    shape: *const Shape,
    position: Vec3,
    rotation: Quat,
    area: u32,
    id: *mut u64,
) -> Status {
    with(world, |world| {
        let position = world.coordinates().to_local(position);
        let mut volume = AreaVolume::new(read_shape(shape)?, position, level::area(area)?);
        volume.rotation = rotation.into();
        Ok(put(id, id_out(world.0.world_mut().add_area_volume(volume)?.to_bits())))
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn wf_move_area_volume(world: *mut WorldHandle, id: u64, position: Vec3, rotation: Quat) -> Status {
    edit_at(world, |world, coordinates| {
        let id = id_in(id, AreaVolumeId::from_bits);
        let mut volume = world.area_volume(id)?.clone();
        (volume.position, volume.rotation) = (coordinates.to_local(position), rotation.into());
        world.set_area_volume(id, volume)
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn wf_remove_area_volume(world: *mut WorldHandle, id: u64) -> Status {
    edit(world, |world| world.remove_area_volume(id_in(id, AreaVolumeId::from_bits)))
}
