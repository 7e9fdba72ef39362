//! Levels, and the progress of a bake.

use std::ffi::c_char;

use wayfare::{Area, TriMesh};

use crate::handles::{create, id_out, lock_object, with};
use crate::math::{Origin, Shape, Transform, Vec3, read_shape, read_transform};
use crate::pointers::{growable, optional, put, put_default, read_required, slice, struct_size, text};
use crate::status::{CallResult, Status};

/// The triangles that a bake starts from.
pub struct LevelHandle(pub wayfare::Level);

/// Watches or cancels a bake from another thread.
pub struct ProgressHandle(wayfare::Progress);

/// A triangle mesh. A triangle that is counter-clockwise seen from above faces up.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Mesh {
    pub struct_size: u32,
    /// The area of all triangles, unless `areas` is given.
    pub area: u32,
    pub vertices: *const Vec3,
    pub vertex_count: usize,
    /// Three vertex indices for each triangle.
    pub indices: *const u32,
    pub triangle_count: usize,
    /// An area for each triangle, or null.
    pub areas: *const u8,
}

growable!(Mesh {});

impl Default for Mesh {
    fn default() -> Self {
        use std::ptr::null;
        let struct_size = struct_size::<Self>();
        Self {
            struct_size,
            area: 0,
            vertices: null(),
            vertex_count: 0,
            indices: null(),
            triangle_count: 0,
            areas: null(),
        }
    }
}

/// Fills in a mesh with no triangles. `size` is the size of the struct.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_default_mesh(out: *mut Mesh, size: usize) -> Status {
    put_default(out, size)
}

pub fn area(number: u32) -> CallResult<Area> {
    Ok(Area::from_index(number as usize)?)
}

pub unsafe fn read_mesh(mesh: *const Mesh) -> CallResult<TriMesh> {
    let mesh = read_required("mesh", mesh)?;
    let vertices = slice("mesh.vertices", mesh.vertices, mesh.vertex_count)?;
    let triangles = slice("mesh.indices", mesh.indices.cast::<[u32; 3]>(), mesh.triangle_count)?;
    let plain = TriMesh::new(vertices.iter().copied(), triangles.iter().copied())?;
    if mesh.areas.is_null() {
        return Ok(plain.with_area(area(mesh.area)?));
    }
    let areas = slice("mesh.areas", mesh.areas, mesh.triangle_count)?.iter().map(|&number| area(number.into()));
    Ok(plain.with_triangle_areas(areas.collect::<CallResult<Vec<_>>>()?)?)
}

/// Creates an empty level. All positions in it, and in its world, are relative to `origin`. A null origin is zero.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_level_create(origin: *const Origin, out: *mut *mut LevelHandle) -> Status {
    let Origin { x, y, z } = optional(origin).unwrap_or_default();
    create(out, || Ok(LevelHandle(wayfare::Level::with_origin([x, y, z])?)))
}

/// Defines an area, or changes its cost per metre, and gives its number. Area 0 is "ground".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_level_define_area(
    level: *mut LevelHandle,
    name: *const c_char,
    cost: f32,
    area: *mut u32,
) -> Status {
    with(level, |level| Ok(put(area, level.0.areas_mut().define_with_cost(text("name", name)?, cost)?.index() as u32)))
}

/// Adds a copy of a mesh, and gives the id of that geometry. A null transform is the identity.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_level_add_mesh(
    level: *mut LevelHandle,
    mesh: *const Mesh,
    transform: *const Transform,
    id: *mut u64,
) -> Status {
    with(level, |level| add(level, &read_mesh(mesh)?, transform, id))
}

/// Adds a shape's faces, which all get one area, and gives the id of that geometry.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_level_add_shape(
    level: *mut LevelHandle,
    shape: *const Shape,
    area: u32,
    transform: *const Transform,
    id: *mut u64,
) -> Status {
    with(level, |level| add(level, &read_shape(shape)?.to_mesh()?.with_area(self::area(area)?), transform, id))
}

unsafe fn add(level: &mut LevelHandle, mesh: &TriMesh, transform: *const Transform, id: *mut u64) -> CallResult {
    put(id, id_out(level.0.add(mesh, read_transform(transform))?.to_bits()));
    Ok(())
}

/// Copies a level, so that its handle is free for other calls. The copy shares the meshes.
pub fn copy_level(level: *mut LevelHandle) -> CallResult<wayfare::Level> {
    lock_object(level, |level| Ok(level.0.clone()))
}

/// Creates a progress object with nothing done, which is not cancelled.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_progress_create(out: *mut *mut ProgressHandle) -> Status {
    create(out, || Ok(ProgressHandle(wayfare::Progress::new())))
}

/// Gives how much is done, from 0 to 1. A bake of both ground and air runs through that range twice.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_progress_fraction(progress: *mut ProgressHandle, fraction: *mut f32) -> Status {
    with(progress, |progress| Ok(put(fraction, progress.0.fraction())))
}

/// Makes the bake return `Cancelled`.
#[unsafe(no_mangle)]
pub extern "C" fn wf_progress_cancel(progress: *mut ProgressHandle) -> Status {
    with(progress, |progress| Ok(progress.0.cancel()))
}

pub fn read_progress(progress: *mut ProgressHandle) -> CallResult<wayfare::Progress> {
    if progress.is_null() {
        Ok(wayfare::Progress::new())
    } else {
        lock_object(progress, |progress| Ok(progress.0.clone()))
    }
}
