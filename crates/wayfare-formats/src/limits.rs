//! The sizes past which a file is refused. [`wayfare::limits`] apply as well.

/// The largest file, in bytes. It also bounds what compressed data may unpack to.
pub const MAX_FILE_BYTES: u64 = 4 << 30;

/// The most corners of one OBJ face.
pub const MAX_FACE_CORNERS: usize = 16_384;

/// The most vertices in one file, counting each instance of a glTF mesh.
pub const MAX_VERTICES: usize = 3 * wayfare::limits::MAX_TRIANGLES;

/// The largest scene file, in bytes.
pub const MAX_SCENE_BYTES: usize = 64 << 20;

/// The most agents in a scene, those of its groups included.
pub const MAX_SCENE_AGENTS: usize = 1_000_000;

/// The most ticks that a scene lasts.
pub const MAX_SCENE_TICKS: u64 = 100_000_000;
