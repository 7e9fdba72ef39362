//! Streaming tiles in and out.

use wayfare::{TileCoord, TileData};

use crate::handles::with;
use crate::pointers::{Buffer, slice};
use crate::status::{CallError, Status};
use crate::world::{WorldHandle, edit};

/// Writes one tile as a file, for all agent types.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_save_tile(
    world: *mut WorldHandle,
    x: i32,
    z: i32,
    bytes: *mut u8,
    capacity: usize,
    count: *mut usize,
) -> Status {
    with(world, |world| {
        let absent = || CallError(Status::NotFound, format!("tile {x}, {z} is empty or is not loaded"));
        Buffer::new(bytes, capacity, count)
            .fill(world.0.world().tile(TileCoord { x, z }).ok_or_else(absent)?.to_bytes())
    })
}

/// Loads a file that `wf_save_tile` wrote. Tiles may come in any order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_load_tile(world: *mut WorldHandle, bytes: *const u8, length: usize) -> Status {
    with(world, |world| Ok(world.0.world_mut().load_tile(TileData::from_bytes(slice("bytes", bytes, length)?)?)?))
}

/// Unloads a tile. Agents whose route leads into it wait at its edge.
#[unsafe(no_mangle)]
pub extern "C" fn wf_unload_tile(world: *mut WorldHandle, x: i32, z: i32) -> Status {
    edit(world, |world| Ok(world.unload_tile(TileCoord { x, z })))
}
