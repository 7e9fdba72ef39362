//! The sizes past which Wayfare refuses input.

/// How far a point may lie from the world's origin along each axis, in metres.
/// Up to here an `f32` holds every point of the 1/1024 m lattice exactly.
pub const MAX_COORDINATE: f32 = 16_384.0;

/// How far the world's origin may lie from zero along each axis, in metres.
pub const MAX_ORIGIN: f64 = 1e9;

/// The most triangles in one level.
pub const MAX_TRIANGLES: usize = 50_000_000;

/// The most tiles in one mesh: 16 km square at the default tile size.
pub const MAX_TILES: usize = 1 << 20;

/// The largest radius that is baked around an agent, in tiles.
pub const MAX_AROUND_TILES: usize = 64;

/// The most areas in one level or mesh, the default one included.
pub const MAX_AREAS: usize = 32;

/// The least that a metre of ground may cost.
pub const MIN_COST: f32 = 0.001;

/// The most that a metre of ground may cost.
pub const MAX_COST: f32 = 1000.0;

/// The most clearance from walls that a path or an agent can ask for, in metres.
pub const MAX_CLEARANCE: f32 = 100.0;

/// The most polygons in one tile.
pub const MAX_TILE_POLYGONS: usize = 65_000;

/// How many different keys there are for doors.
pub const MAX_KEYS: usize = 32;

/// The most filters that can be registered with one mesh.
pub const MAX_FILTERS: usize = 15;

/// The most spheres of danger in one query.
pub const MAX_DANGERS: usize = 256;

/// The largest radius of a sphere of danger, in metres.
pub const MAX_DANGER_RADIUS: f32 = 1000.0;

/// The most threats that one agent flees or hides from.
pub const MAX_THREATS: usize = 4096;

/// About the most candidates that one range gives.
pub const MAX_CANDIDATES: usize = 1 << 22;

/// The most points of a convex [`Shape`](crate::Shape).
pub const MAX_HULL_POINTS: usize = 256;

/// The most points in the outline of an extruded [`Shape`](crate::Shape).
pub const MAX_OUTLINE_POINTS: usize = 4096;

/// The most points in the polygons, circles and lines of a [`Plan`](crate::Plan).
pub const MAX_PLAN_POINTS: usize = 4_000_000;

/// The most corners that the outlines of a [`Plan`](crate::Plan)'s cells may have. Random noise of 2,048 by 2,048 cells
/// has about three million.
pub const MAX_PLAN_CORNERS: usize = 12_000_000;

/// About the most times that the outlines of a [`Plan`](crate::Plan) may cross each other.
pub const MAX_PLAN_CROSSINGS: usize = 4_000_000;

/// The most agent types in one world.
pub const MAX_AGENT_TYPES: usize = 32;

/// The most agents in one crowd.
pub const MAX_AGENTS: usize = 1 << 24;

/// The most agents in one group order.
pub const MAX_GROUP: usize = 10_000;

/// The longest side of a [`Volume`](crate::Volume), counted in its finest cells.
pub const MAX_VOLUME_CELLS: usize = 1 << 16;

/// About the most cells that the surfaces in a volume may cover. That many take about 1 GB.
pub const MAX_SURFACE_CELLS: usize = 1 << 28;

/// The most radii that a volume refines openings for, besides the largest.
pub const MAX_RADII: usize = 16;

/// The most regions of a volume.
pub const MAX_REGIONS: usize = 256;

/// The most threads that a setting or a job system can ask for.
pub const MAX_THREADS: usize = 1024;

/// The most parts into which one bake is divided.
pub const MAX_SHARDS: usize = 1 << 16;

/// The most points from which ground is [kept](crate::World::keep_reachable_from).
pub const MAX_KEEP_POINTS: usize = 100_000;
