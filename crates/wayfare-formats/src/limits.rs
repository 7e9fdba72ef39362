//! The sizes past which a file is refused. [`wayfare::limits`] apply as well.

/// The largest file, in bytes. It also bounds what compressed data may unpack to.
pub const MAX_FILE_BYTES: u64 = 4 << 30;

/// The most corners of one face of an OBJ, FBX or PLY file.
pub const MAX_FACE_CORNERS: usize = 16_384;

/// The most vertices in one file, counting each instance of a mesh.
pub const MAX_VERTICES: usize = 3 * wayfare::limits::MAX_TRIANGLES;

/// The most times that a glTF file's morph targets and sets of joints may be applied to a vertex, in all.
pub const MAX_GLTF_POSE_STEPS: usize = 500_000_000;

/// The most memory that an FBX file may take to parse, as a multiple of its size. A file below 1 MiB counts as 1 MiB.
/// The limit holds for the parser's working memory and for its result, each on its own.
pub const MAX_FBX_EXPANSION: usize = 256;

/// The longest header of a PLY file, in lines.
pub const MAX_PLY_HEADER_LINES: usize = 10_000;

/// The most pixels of a heightmap, such as 5000 by 5000. Each pixel makes two triangles.
pub const MAX_HEIGHTMAP_PIXELS: usize = wayfare::limits::MAX_TRIANGLES / 2;

/// The most pixels of a mask, such as 16,384 by 16,384, and the most cells in all layers of a Tiled map together.
pub const MAX_PLAN_CELLS: usize = 1 << 28;

/// The most cells in one layer of a Tiled map, or in one chunk of a layer, such as 8,192 by 8,192.
pub const MAX_TILED_LAYER_CELLS: usize = 1 << 26;

/// The most bytes of a Tiled map, its tilesets and its templates together.
pub const MAX_TILED_BYTES: usize = 256 << 20;

/// The most tilesets and templates that a Tiled map may have in files of their own.
pub const MAX_TILED_FILES: usize = 10_000;

/// The most XML elements or JSON objects in one file of a Tiled map. The cells of tile layers do not count.
pub const MAX_TILED_ELEMENTS: usize = 5_000_000;

/// How deeply the elements of a Tiled map in XML may be nested. Each group of layers takes one level.
pub const MAX_TILED_DEPTH: usize = 64;

/// The largest query file, in bytes.
pub const MAX_QUERY_FILE_BYTES: u64 = 1 << 30;

/// The most columns of a query file, which is as many as Excel has.
pub const MAX_QUERY_COLUMNS: usize = 16_384;

/// The largest scene file, in bytes.
pub const MAX_SCENE_BYTES: usize = 64 << 20;

/// The most agents in a scene, those of its groups included.
pub const MAX_SCENE_AGENTS: usize = 1_000_000;

/// The most ticks that a scene lasts.
pub const MAX_SCENE_TICKS: u64 = 100_000_000;
