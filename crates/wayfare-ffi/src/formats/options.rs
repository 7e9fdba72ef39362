//! The options of readers and writers.

use std::ffi::c_char;

use crate::math::Origin;
use crate::pointers::{growable, put_default, struct_size};
use crate::status::Status;

/// The axis of a file that points up.
#[repr(u8)]
#[derive(Clone, Copy)]
#[allow(dead_code, reason = "C makes them")]
pub enum Up {
    /// It is Y, unless a scene says otherwise.
    Default = 0,
    Y = 1,
    /// As in most CAD tools.
    Z = 2,
}

/// What a PNG file is.
#[repr(u8)]
#[derive(Clone, Copy)]
#[allow(dead_code, reason = "C makes them")]
pub enum Mask {
    /// It is a heightmap, unless a scene says otherwise.
    Default = 0,
    /// It is a heightmap.
    Off = 1,
    /// It is a 2D level, in which light pixels are floor.
    On = 2,
}

/// Gives an area to the triangles that carry a name.
#[repr(C)]
pub struct AreaRule {
    /// A whole name, in which `*` stands for any text. Case is ignored.
    pub pattern: *const c_char,
    /// The name of the area.
    pub area: *const c_char,
}

/// A list of texts, such as patterns or paths.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Texts {
    pub items: *const *const c_char,
    pub count: usize,
}

/// How level files are read. A null pointer stands for the defaults, and so does a negative number or a null text.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ReadOptions {
    pub struct_size: u32,
    pub up: Up,
    pub mask: Mask,
    /// Metres per unit of the file.
    pub scale: f64,
    /// The height of a white pixel of a heightmap, in metres.
    pub heightmap: f64,
    /// The side of a pixel of a heightmap or a mask, or of a cell of a 2D map, in metres.
    pub cell: f64,
    /// The first of these rules that matches a triangle gives its area.
    pub areas: *const AreaRule,
    pub area_count: usize,
    /// Patterns for the triangles to leave out.
    pub ignore: Texts,
    /// Patterns for the only triangles to keep.
    pub only: Texts,
    /// Patterns for the triangles that block, but get no mesh.
    pub unwalkable: Texts,
    /// Patterns for the triangles whose winding is not trusted.
    pub two_sided: Texts,
    /// A folder in which a glTF file's buffers may lie, besides the file's own.
    pub buffer_folder: *const c_char,
    /// The scene to read from each glTF file, by its name or its number.
    pub gltf_scene: *const c_char,
}

growable!(ReadOptions { up <= Up::Z, mask <= Mask::On });

impl Default for ReadOptions {
    fn default() -> Self {
        let none = Texts { items: std::ptr::null(), count: 0 };
        Self {
            struct_size: struct_size::<Self>(),
            up: Up::Default,
            mask: Mask::Default,
            scale: -1.0,
            heightmap: -1.0,
            cell: -1.0,
            areas: std::ptr::null(),
            area_count: 0,
            ignore: none,
            only: none,
            unwalkable: none,
            two_sided: none,
            buffer_folder: std::ptr::null(),
            gltf_scene: std::ptr::null(),
        }
    }
}

/// Fills in the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_default_read_options(out: *mut ReadOptions, size: usize) -> Status {
    put_default(out, size)
}

/// Settings that replace those of a scene, as the command line's flags do. Lengths are metres. A negative number or a
/// null pointer replaces nothing.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct BakeOptions {
    pub struct_size: u32,
    pub radius: f32,
    pub height: f32,
    pub climb: f32,
    pub slope: f32,
    pub gap: f32,
    pub min_island_area: f32,
    pub tile_size: f32,
    pub threads: i32,
    /// Bakes nothing beforehand, and then only the tiles this near to an agent.
    pub around_agents: f32,
    pub drop_height: f32,
    pub jump_distance: f32,
    pub jump_height: f32,
    pub link_spacing: f32,
    /// Leaves out what only `wf_add_agent_radius` needs. False replaces nothing.
    pub fixed_radius: bool,
    /// How the scene's level files are read.
    pub read: *const ReadOptions,
    /// Two opposite corners of the box to bake within, in the level's own coordinates.
    pub bounds: *const Origin,
    /// Only the ground that can be reached from these points is kept. They are in the level's own coordinates.
    pub keep_from: *const Origin,
    pub keep_from_count: usize,
}

growable!(BakeOptions { fixed_radius <= true });

impl Default for BakeOptions {
    fn default() -> Self {
        Self {
            struct_size: struct_size::<Self>(),
            radius: -1.0,
            height: -1.0,
            climb: -1.0,
            slope: -1.0,
            gap: -1.0,
            min_island_area: -1.0,
            tile_size: -1.0,
            threads: -1,
            around_agents: -1.0,
            drop_height: -1.0,
            jump_distance: -1.0,
            jump_height: -1.0,
            link_spacing: -1.0,
            fixed_radius: false,
            read: std::ptr::null(),
            bounds: std::ptr::null(),
            keep_from: std::ptr::null(),
            keep_from_count: 0,
        }
    }
}

/// Fills in options that replace nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_default_bake_options(out: *mut BakeOptions, size: usize) -> Status {
    put_default(out, size)
}

/// The size of a picture, and the direction that it is seen from. A null pointer stands for the defaults.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Picture {
    pub struct_size: u32,
    /// Pixels along the longer side. With 0 there are 1600, or 800 in an animation.
    pub size: u32,
    /// Where the viewer stands, in degrees: at 0 towards +Z, and at 90 towards +X.
    pub yaw: f32,
    /// How high the viewer stands, in degrees. A yaw of 0 and a pitch of 90 give a plan.
    pub pitch: f32,
}

growable!(Picture {});

impl Default for Picture {
    fn default() -> Self {
        Self { struct_size: struct_size::<Self>(), size: 0, yaw: 22.0, pitch: 42.0 }
    }
}

/// Fills in the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_default_picture(out: *mut Picture, size: usize) -> Status {
    put_default(out, size)
}
