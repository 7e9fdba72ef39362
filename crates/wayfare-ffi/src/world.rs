//! A world as a whole: files, publishing and geometry.

use wayfare::{Coordinates, Crowd, DVec3, Error, GeometryId, World};

use crate::handles::{create, id_in, id_out, with};
use crate::level::{LevelHandle, Mesh, copy_level, read_mesh};
use crate::math::{Origin, Transform, read_transform};
use crate::pointers::{Buffer, optional, put, put_sized, slice};
use crate::status::{CallResult, Status};

/// A world: its meshes, its volume if it has one, its obstacles, doors and links, and its agents.
pub struct WorldHandle(
    pub Crowd,
    /// The caller's positions are relative to this origin.
    pub DVec3,
);

impl WorldHandle {
    /// A world that the caller baked has the origin of its level.
    pub fn baked(world: World) -> Self {
        let origin = world.mesh().origin();
        Self(Crowd::new(world), origin)
    }

    pub fn loaded(crowd: Crowd, origin: Option<DVec3>) -> CallResult<Self> {
        let origin = Coordinates::game_origin(origin, crowd.world().mesh().origin())?;
        Ok(Self(crowd, origin))
    }

    pub fn coordinates(&self) -> Coordinates {
        Coordinates::new(self.1, self.0.world().mesh().origin())
    }
}

/// Runs a call on a world's crowd, and drops its value.
pub fn on_crowd<T>(world: *mut WorldHandle, call: impl FnOnce(&mut Crowd) -> Result<T, Error>) -> Status {
    with(world, |world| Ok(call(&mut world.0).map(drop)?))
}

/// Runs an edit of a world, and drops its value.
pub fn edit<T>(world: *mut WorldHandle, call: impl FnOnce(&mut World) -> Result<T, Error>) -> Status {
    on_crowd(world, |crowd| call(crowd.world_mut()))
}

/// Like [`on_crowd`], for a call that has to convert the caller's positions.
pub fn on_crowd_at<T>(
    world: *mut WorldHandle,
    call: impl FnOnce(&mut Crowd, Coordinates) -> Result<T, Error>,
) -> Status {
    with(world, |world| {
        let coordinates = world.coordinates();
        Ok(call(&mut world.0, coordinates).map(drop)?)
    })
}

/// Like [`edit`], for an edit that has to convert the caller's positions.
pub fn edit_at<T>(world: *mut WorldHandle, call: impl FnOnce(&mut World, Coordinates) -> Result<T, Error>) -> Status {
    on_crowd_at(world, |crowd, coordinates| call(crowd.world_mut(), coordinates))
}

/// A world as it is published.
#[repr(C)]
pub struct WorldInfo {
    /// Every position that the world takes and gives is relative to this.
    pub origin: Origin,
    /// How many publishes have changed something.
    pub version: u64,
    /// How many steps have been made.
    pub tick: u64,
    /// The seconds stepped so far.
    pub time: f64,
    /// The number of polygons in the first agent type's mesh.
    pub polygon_count: u64,
    /// The side of a tile, in metres. Tile 0, 0 reaches from `tile_origin` along X and Z.
    pub tile_size: f32,
    pub agent_type_count: u32,
    pub has_volume: bool,
    /// Whether edits wait to be published.
    pub has_edits: bool,
    /// The corner of tile 0, 0, relative to `origin`.
    pub tile_origin: Origin,
}

/// Describes a world. `size` is the size of the struct.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_world_info(world: *mut WorldHandle, out: *mut WorldInfo, size: usize) -> Status {
    with(world, |WorldHandle(crowd, origin)| {
        let (world, mesh) = (crowd.world(), crowd.world().mesh());
        let info = WorldInfo {
            origin: (*origin).into(),
            version: world.version(),
            tick: crowd.tick(),
            time: crowd.time(),
            polygon_count: mesh.polygon_count() as u64,
            tile_size: mesh.tile_size(),
            agent_type_count: world.agent_types().count() as u32,
            has_volume: world.volume().is_some(),
            has_edits: world.has_edits(),
            tile_origin: (mesh.origin() - *origin).into(),
        };
        put_sized(out, size, info)
    })
}

/// Reads the bytes of a .nav file. Positions are the level's own, unless the file's origin is over 32,768 m from zero,
/// where a float is too coarse. They are then relative to the file's origin, which `wf_world_info` gives.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_world_load(bytes: *const u8, length: usize, out: *mut *mut WorldHandle) -> Status {
    wf_world_load_at(bytes, length, std::ptr::null(), out)
}

/// Like `wf_world_load`, but all positions are relative to `origin`, unless that is null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_world_load_at(
    bytes: *const u8,
    length: usize,
    origin: *const Origin,
    out: *mut *mut WorldHandle,
) -> Status {
    create(out, || {
        let world = World::from_bytes(slice("bytes", bytes, length)?)?;
        WorldHandle::loaded(Crowd::new(world), optional(origin).map(Into::into))
    })
}

/// Writes a .nav file, which keeps every id but has no agents. Edits must be published first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_world_save(
    world: *mut WorldHandle,
    bytes: *mut u8,
    capacity: usize,
    count: *mut usize,
) -> Status {
    with(world, |world| Buffer::new(bytes, capacity, count).fill(world.0.world().to_bytes()?))
}

/// Applies all edits in one step. `wf_step` does this itself.
#[unsafe(no_mangle)]
pub extern "C" fn wf_publish(world: *mut WorldHandle) -> Status {
    edit(world, World::publish)
}

/// Gives a loaded world the level that it was baked from, so that its geometry can be edited. It keeps its earlier
/// edits and their ids. Another level is refused.
#[unsafe(no_mangle)]
pub extern "C" fn wf_set_level(world: *mut WorldHandle, level: *mut LevelHandle) -> Status {
    with(world, |world| Ok(world.0.world_mut().set_level(&copy_level(level)?)?))
}

/// Adds a mesh to the level. The next publish bakes the tiles near it. A null transform is the identity.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_add_geometry(
    world: *mut WorldHandle,
    mesh: *const Mesh,
    transform: *const Transform,
    id: *mut u64,
) -> Status {
    with(world, |world| {
        let transform = world.coordinates().transform_to_local(read_transform(transform));
        Ok(put(id, id_out(world.0.world_mut().add_geometry(&read_mesh(mesh)?, transform)?.to_bits())))
    })
}

/// Moves or replaces geometry.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_set_geometry(
    world: *mut WorldHandle,
    id: u64,
    mesh: *const Mesh,
    transform: *const Transform,
) -> Status {
    let id = id_in(id, GeometryId::from_bits);
    with(world, |world| {
        let transform = world.coordinates().transform_to_local(read_transform(transform));
        Ok(world.0.world_mut().set_geometry(id, &read_mesh(mesh)?, transform)?)
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn wf_remove_geometry(world: *mut WorldHandle, id: u64) -> Status {
    edit(world, |world| world.remove_geometry(id_in(id, GeometryId::from_bits)))
}
