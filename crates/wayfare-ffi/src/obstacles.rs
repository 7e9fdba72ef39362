//! Obstacles and doors.

use std::ffi::c_char;

use wayfare::{Door, DoorId, ObstacleId};

use crate::handles::{id_in, id_out, with};
use crate::math::{Quat, Shape, Vec3, read_shape};
use crate::pointers::{growable, put, put_default, read, struct_size, text};
use crate::status::{CallError, Status, invalid};
use crate::world::{WorldHandle, edit, edit_at};

/// How an obstacle behaves. A null pointer stands for the defaults.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ObstacleSettings {
    pub struct_size: u32,
    /// The obstacle counts as moved once any part of it is this many metres from where it was.
    pub move_threshold: f32,
    /// For how many seconds it must rest to carve again.
    pub time_to_stationary: f32,
    pub enabled: bool,
    /// Whether it cuts the mesh.
    pub carves: bool,
    /// Whether agents steer round it while it is not carving.
    pub avoided: bool,
    /// Whether its hole closes while it moves. If not, the hole follows it.
    pub carve_only_when_stationary: bool,
}

growable!(ObstacleSettings { enabled <= true, carves <= true, avoided <= true, carve_only_when_stationary <= true });

impl Default for ObstacleSettings {
    fn default() -> Self {
        let wayfare::Obstacle {
            move_threshold,
            time_to_stationary,
            enabled,
            carves,
            avoided,
            carve_only_when_stationary,
            ..
        } = wayfare::Obstacle::new(wayfare::Shape::cuboid([1.0; 3]), [0.0; 3]);
        Self {
            struct_size: struct_size::<Self>(),
            move_threshold,
            time_to_stationary,
            enabled,
            carves,
            avoided,
            carve_only_when_stationary,
        }
    }
}

impl ObstacleSettings {
    fn obstacle(self, shape: wayfare::Shape, position: wayfare::Vec3, rotation: Quat) -> wayfare::Obstacle {
        let mut obstacle = wayfare::Obstacle::new(shape, position);
        (obstacle.rotation, obstacle.move_threshold) = (rotation.into(), self.move_threshold);
        (obstacle.enabled, obstacle.carves, obstacle.avoided) = (self.enabled, self.carves, self.avoided);
        obstacle.time_to_stationary = self.time_to_stationary;
        obstacle.carve_only_when_stationary = self.carve_only_when_stationary;
        obstacle
    }
}

/// Fills in the defaults, with which an obstacle carves while it is at rest. `size` is the size of the struct.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_default_obstacle_settings(out: *mut ObstacleSettings, size: usize) -> Status {
    put_default(out, size)
}

/// Adds an obstacle. Like every edit, this takes effect at the next `wf_step` or `wf_publish`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_add_obstacle(
    world: *mut WorldHandle,
    shape: *const Shape,
    position: Vec3,
    rotation: Quat,
    settings: *const ObstacleSettings,
    id: *mut u64,
) -> Status {
    with(world, |world| {
        let position = world.coordinates().to_local(position);
        let obstacle = read("settings", settings)?.obstacle(read_shape(shape)?, position, rotation);
        Ok(put(id, id_out(world.0.world_mut().add_obstacle(obstacle)?.to_bits())))
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn wf_move_obstacle(world: *mut WorldHandle, id: u64, position: Vec3, rotation: Quat) -> Status {
    edit_at(world, |world, coordinates| {
        world.move_obstacle(id_in(id, ObstacleId::from_bits), coordinates.to_local(position), rotation.into())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn wf_set_obstacle_enabled(world: *mut WorldHandle, id: u64, enabled: bool) -> Status {
    edit(world, |world| {
        let id = id_in(id, ObstacleId::from_bits);
        let mut obstacle = world.obstacle(id)?.clone();
        obstacle.enabled = enabled;
        world.set_obstacle(id, obstacle)
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn wf_remove_obstacle(world: *mut WorldHandle, id: u64) -> Status {
    edit(world, |world| world.remove_obstacle(id_in(id, ObstacleId::from_bits)))
}

/// Tests whether a shape would stand on free ground, and whether it would cut `from` off from `to`. It changes nothing.
/// Edits that are not yet published are taken into account.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_try_obstacle(
    world: *mut WorldHandle,
    shape: *const Shape,
    position: Vec3,
    rotation: Quat,
    agent_type: u32,
    from: Vec3,
    to: Vec3,
    fits: *mut bool,
    cuts_apart: *mut bool,
) -> Status {
    with(world, |world| {
        let [position, from, to] = [position, from, to].map(|point| world.coordinates().to_local(point));
        let obstacle = ObstacleSettings::default().obstacle(read_shape(shape)?, position, rotation);
        let (agent, pairs) = (wayfare::AgentType::from_index(agent_type as usize)?, [(from, to)]);
        let placement = world.0.world().try_obstacle(&obstacle, agent, &pairs, &Default::default())?;
        put(fits, placement.fits);
        Ok(put(cuts_apart, placement.cuts_apart))
    })
}

/// Adds a door. A shut door blocks the way, except for filters that hold its `key`: from 0 to 31, or -1 for none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_add_door(
    world: *mut WorldHandle,
    shape: *const Shape,
    position: Vec3,
    rotation: Quat,
    open: bool,
    key: i32,
    id: *mut u64,
) -> Status {
    with(world, |world| {
        let mut door = Door::new(read_shape(shape)?, world.coordinates().to_local(position));
        let key = (key != -1)
            .then(|| u8::try_from(key).map_err(|_| invalid(format!("key must be from -1 to 31, not {key}"))));
        (door.rotation, door.open, door.key) = (rotation.into(), open, key.transpose()?);
        Ok(put(id, id_out(world.0.world_mut().add_door(door)?.to_bits())))
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn wf_set_door_open(world: *mut WorldHandle, id: u64, open: bool) -> Status {
    edit(world, |world| world.set_door_open(id_in(id, DoorId::from_bits), open))
}

#[unsafe(no_mangle)]
pub extern "C" fn wf_remove_door(world: *mut WorldHandle, id: u64) -> Status {
    edit(world, |world| world.remove_door(id_in(id, DoorId::from_bits)))
}

/// Gives the id of the obstacle, door or link that a scene file gave this name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_find_item(world: *mut WorldHandle, name: *const c_char, id: *mut u64) -> Status {
    with(world, |world| {
        let name = text("name", name)?;
        let absent = || CallError(Status::NotFound, format!("no item is called {name:?}"));
        Ok(put(id, id_out(world.0.world().find_item(name).ok_or_else(absent)?)))
    })
}
