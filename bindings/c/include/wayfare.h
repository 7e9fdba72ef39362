// Wayfare's C interface. This file is generated from crates/wayfare-ffi; docs/c.md is the manual.
//
// - Lengths are metres and angles degrees. Y is up, and a triangle that is counter-clockwise seen from above faces up.
// - Every call that can fail returns a status. After an error, wf_last_error() says why.
// - Handles are opaque, and wf_destroy frees any of them. A null, destroyed or mistyped one is an error.
//   Any thread may make any call; calls on one handle take turns.
// - Ids are uint64_t, and 0 is none. A stale one is an error.
// - A struct that begins with struct_size can grow. Fill it with its wf_default_ function, then change what you need.
//   Structs that are written to you can grow too, so those calls take sizeof of yours, as `size`.
// - You own all buffers. A call writes what fits, and how many items there are. Null with no capacity asks for that.
//   The count of a text includes its zero, and a text that is cut short ends in one too.
// - A callback runs on the calling thread, and must return. It may use any handle but those of the call that runs it.
// - Other pointers are valid for their counts during the call, and are not kept. Text is UTF-8 and ends in a zero.
//   A place for an id or a number that you do not want may be null.

#ifndef WAYFARE_H
#define WAYFARE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Draws the mesh, coloured by area. The drawing stays valid until the world's version changes.
#define WF_DRAW_MESH 1

// Draws obstacles, area volumes, doors and links.
#define WF_DRAW_ITEMS 2

// Draws the agents.
#define WF_DRAW_AGENTS 4

// Draws the box of the volume.
#define WF_DRAW_VOLUME 8

// Marks triangles that block agents, but get no mesh.
#define WF_TRIANGLE_UNWALKABLE 1

// Marks triangles that are left out.
#define WF_TRIANGLE_IGNORED 2

// Marks triangles that the engine draws from both sides, so that their winding is repaired.
#define WF_TRIANGLE_TWO_SIDED 4

// How far a point may lie from the world's origin along each axis, in metres.
// Up to here a float holds every point of the 1/1024 m lattice exactly.
#define WF_MAX_COORDINATE 16384.0

// How far the world's origin may lie from zero along each axis, in metres.
#define WF_MAX_ORIGIN 1000000000.0

// The most triangles in one level.
#define WF_MAX_TRIANGLES 50000000

// The most tiles in one mesh: 16 km square at the default tile size.
#define WF_MAX_TILES 1048576

// The largest radius that is baked around an agent, in tiles.
#define WF_MAX_AROUND_TILES 64

// The most areas in one level or mesh, the default one included.
#define WF_MAX_AREAS 32

// The least that a metre of ground may cost.
#define WF_MIN_COST 0.001

// The most that a metre of ground may cost.
#define WF_MAX_COST 1000.0

// The most clearance from walls that a path or an agent can ask for, in metres.
#define WF_MAX_CLEARANCE 100.0

// The most polygons in one tile.
#define WF_MAX_TILE_POLYGONS 65000

// How many different keys there are for doors.
#define WF_MAX_KEYS 32

// The most filters that can be registered with one mesh.
#define WF_MAX_FILTERS 15

// The most spheres of danger in one query.
#define WF_MAX_DANGERS 256

// The largest radius of a sphere of danger, in metres.
#define WF_MAX_DANGER_RADIUS 1000.0

// The most threats that one agent flees or hides from.
#define WF_MAX_THREATS 4096

// About the most candidates that one range gives.
#define WF_MAX_CANDIDATES 4194304

// The most points of a convex shape.
#define WF_MAX_HULL_POINTS 256

// The most points in the outline of an extruded shape.
#define WF_MAX_OUTLINE_POINTS 4096

// The most points in the polygons, circles and lines of a plan.
#define WF_MAX_PLAN_POINTS 4000000

// The most corners that the outlines of a plan's cells may have. Random noise of 2,048 by 2,048 cells
// has about three million.
#define WF_MAX_PLAN_CORNERS 12000000

// About the most times that the outlines of a plan may cross each other.
#define WF_MAX_PLAN_CROSSINGS 4000000

// The most agent types in one world.
#define WF_MAX_AGENT_TYPES 32

// The most agents in one crowd.
#define WF_MAX_AGENTS 16777216

// The most agents in one group order.
#define WF_MAX_GROUP 10000

// The longest side of a volume, counted in its finest cells.
#define WF_MAX_VOLUME_CELLS 65536

// About the most cells that the surfaces in a volume may cover. That many take about 1 GB.
#define WF_MAX_SURFACE_CELLS 268435456

// The most radii that a volume refines openings for, besides the largest.
#define WF_MAX_RADII 16

// The most regions of a volume.
#define WF_MAX_REGIONS 256

// The most threads that a setting or a job system can ask for.
#define WF_MAX_THREADS 1024

// The most parts into which one bake is divided.
#define WF_MAX_SHARDS 65536

// The most points from which ground is kept.
#define WF_MAX_KEEP_POINTS 100000

// The largest file, in bytes. It also bounds what compressed data may unpack to.
#define WF_MAX_FILE_BYTES 4294967296

// The most corners of one face of an OBJ, FBX or PLY file.
#define WF_MAX_FACE_CORNERS 16384

// The most vertices in one file, counting each instance of a mesh.
#define WF_MAX_VERTICES 150000000

// The most times that a glTF file's morph targets and sets of joints may be applied to a vertex, in all.
#define WF_MAX_GLTF_POSE_STEPS 500000000

// The most memory that an FBX file may take to parse, as a multiple of its size. A file below 1 MiB counts as 1 MiB.
// The limit holds for the parser's working memory and for its result, each on its own.
#define WF_MAX_FBX_EXPANSION 256

// The longest header of a PLY file, in lines.
#define WF_MAX_PLY_HEADER_LINES 10000

// The most pixels of a heightmap, such as 5000 by 5000. Each pixel makes two triangles.
#define WF_MAX_HEIGHTMAP_PIXELS 25000000

// The most pixels of a mask, such as 16,384 by 16,384, and the most cells in all layers of a Tiled map together.
#define WF_MAX_PLAN_CELLS 268435456

// The most cells in one layer of a Tiled map, or in one chunk of a layer, such as 8,192 by 8,192.
#define WF_MAX_TILED_LAYER_CELLS 67108864

// The most bytes of a Tiled map, its tilesets and its templates together.
#define WF_MAX_TILED_BYTES 268435456

// The most tilesets and templates that a Tiled map may have in files of their own.
#define WF_MAX_TILED_FILES 10000

// The most XML elements or JSON objects in one file of a Tiled map. The cells of tile layers do not count.
#define WF_MAX_TILED_ELEMENTS 5000000

// How deeply the elements of a Tiled map in XML may be nested. Each group of layers takes one level.
#define WF_MAX_TILED_DEPTH 64

// The largest scene file, in bytes.
#define WF_MAX_SCENE_BYTES 67108864

// The most agents in a scene, those of its groups included.
#define WF_MAX_SCENE_AGENTS 1000000

// The most ticks that a scene lasts.
#define WF_MAX_SCENE_TICKS 100000000

// Makes `wf_path` find the true shortest path seen from above, whatever the ground costs.
#define WF_PATH_EXACT 1

// Makes `wf_path` add points, so that the line stays within 0.25 m of the ground.
#define WF_PATH_FOLLOW_GROUND 2

// Marks a blocked cell of a grid.
#define WF_CELL_BLOCKED 255

// How a call went. After anything but `Ok`, `wf_last_error` says why. Later versions may add codes.
enum WfStatus
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    WF_STATUS_OK = 0,
    // A pointer or a handle that is needed is null.
    WF_STATUS_NULL = 1,
    // A handle was destroyed or is of another type, or an id names nothing.
    WF_STATUS_STALE = 2,
    // A value is not finite or is out of range.
    WF_STATUS_INVALID_VALUE = 3,
    // Vertices or triangles cannot be used.
    WF_STATUS_INVALID_GEOMETRY = 4,
    // The input is past a limit.
    WF_STATUS_TOO_LARGE = 5,
    // The bake found nothing to walk on.
    WF_STATUS_NOTHING_WALKABLE = 6,
    WF_STATUS_CANCELLED = 7,
    // The bytes are damaged, or are not the kind of file that is needed.
    WF_STATUS_INVALID_FILE = 8,
    // A point is too far from the mesh.
    WF_STATUS_OFF_MESH = 9,
    // Edits must be published first.
    WF_STATUS_UNFINISHED = 10,
    // The buffer holds the first items, and the count says how many there are.
    WF_STATUS_BUFFER_TOO_SMALL = 11,
    // Nothing has that name, or that tile is not loaded.
    WF_STATUS_NOT_FOUND = 12,
    // A fault in Wayfare. The object that it happened in can only be destroyed.
    WF_STATUS_INTERNAL = 13,
    // A callback used a handle that is in use, and that would never become free.
    WF_STATUS_DEADLOCK = 14,
    // The system could not read or write a file.
    WF_STATUS_IO = 15,
    // The library was built without the Cargo feature that the call needs.
    WF_STATUS_UNSUPPORTED = 16,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum WfStatus WfStatus;
#else
typedef uint32_t WfStatus;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// How many neighbours an agent takes into account when it avoids others.
enum WfAvoidance
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint8_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // The agent walks through others, who still avoid it.
    WF_AVOIDANCE_OFF = 0,
    WF_AVOIDANCE_LOW = 1,
    WF_AVOIDANCE_MEDIUM = 2,
    WF_AVOIDANCE_HIGH = 3,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum WfAvoidance WfAvoidance;
#else
typedef uint8_t WfAvoidance;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Who moves an agent.
enum WfDriver
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint8_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    WF_DRIVER_CROWD = 0,
    // The game moves the agent, by physics or root motion. It reads the desired velocity and reports the position.
    WF_DRIVER_GAME = 1,
    // The game reports the agent's position. The agent takes no moves, and is only followed and avoided.
    WF_DRIVER_PLAYER = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum WfDriver WfDriver;
#else
typedef uint8_t WfDriver;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What an event reports. Each kind lists the fields that apply to it. Later versions may add kinds.
enum WfEventKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint8_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    WF_EVENT_KIND_OTHER = 0,
    // `request`, `result`, `cause`, `started`, `search_wait`, `blocker`, and the game's code for an abort in `number`.
    WF_EVENT_KIND_MOVE_FINISHED = 1,
    // `request`, `cause`, `blocker`, and the attempt in `number`.
    WF_EVENT_KIND_STUCK = 2,
    // `request` and `to`.
    WF_EVENT_KIND_TELEPORTED = 3,
    // `request`, `blocker`, the waypoint in `number`, and whether it was `reached`.
    WF_EVENT_KIND_WAYPOINT_PASSED = 4,
    // `crossing`, `link`, `tag`, `from`, `to` and `manual`.
    WF_EVENT_KIND_CROSSING_STARTED = 5,
    // `crossing`, `link`, `tag`, and whether the far end was `reached`.
    WF_EVENT_KIND_CROSSING_FINISHED = 6,
    // `state`.
    WF_EVENT_KIND_STATE_CHANGED = 7,
    // `request`, and whether a move that keeps following is now `in_range`.
    WF_EVENT_KIND_RANGE_CHANGED = 8,
    // `door`, which is about a second ahead, and whether it is `open`.
    WF_EVENT_KIND_DOOR_AHEAD = 9,
    // `door`, which the agent has passed or no longer heads for.
    WF_EVENT_KIND_DOOR_LEFT = 10,
    // `formation`, all of whose members now stand at their slots.
    WF_EVENT_KIND_FORMED_UP = 11,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum WfEventKind WfEventKind;
#else
typedef uint8_t WfEventKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// How a move ended.
enum WfMoveResult
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint8_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    WF_MOVE_RESULT_NONE = 0,
    WF_MOVE_RESULT_SUCCESS = 1,
    WF_MOVE_RESULT_PARTIAL = 2,
    WF_MOVE_RESULT_UNREACHABLE = 3,
    WF_MOVE_RESULT_INVALID = 4,
    WF_MOVE_RESULT_BLOCKED = 5,
    WF_MOVE_RESULT_OFF_PATH = 6,
    WF_MOVE_RESULT_ABORTED = 7,
    WF_MOVE_RESULT_TIMED_OUT = 8,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum WfMoveResult WfMoveResult;
#else
typedef uint8_t WfMoveResult;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Why a move ended, or an agent is stuck. Later versions may add causes.
enum WfCause
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint8_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    WF_CAUSE_NONE = 0,
    WF_CAUSE_ARRIVED = 1,
    WF_CAUSE_GATHERED = 2,
    WF_CAUSE_NO_WAY = 3,
    WF_CAUSE_GOAL_OFF_MESH = 4,
    WF_CAUSE_AGENT_OFF_MESH = 5,
    WF_CAUSE_AGENT_DISABLED = 6,
    WF_CAUSE_NO_PROGRESS = 7,
    WF_CAUSE_PLUGGED = 8,
    WF_CAUSE_NOT_MOVED = 9,
    WF_CAUSE_WAY_BLOCKED = 10,
    WF_CAUSE_CROSSING_CANCELLED = 11,
    WF_CAUSE_CROSSING_EXPIRED = 12,
    WF_CAUSE_DISPLACED = 13,
    WF_CAUSE_ABORT = 14,
    WF_CAUSE_REPLACED = 15,
    WF_CAUSE_OUTRANKED = 16,
    WF_CAUSE_PATH_RESET = 17,
    WF_CAUSE_DESPAWNED = 18,
    WF_CAUSE_TARGET_GONE = 19,
    WF_CAUSE_TIME_LIMIT = 20,
    // The agent stopped beside one that stands on its goal and does not make way.
    WF_CAUSE_GOAL_OCCUPIED = 21,
    WF_CAUSE_DOOR_NOT_OPENED = 22,
    // Every threat that the agent fled is at the safe distance, or is gone.
    WF_CAUSE_ESCAPED = 23,
    // No way leads further from the agent's threats without passing one.
    WF_CAUSE_CORNERED = 24,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum WfCause WfCause;
#else
typedef uint8_t WfCause;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Where an agent is in relation to the mesh.
enum WfAgentState
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint8_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // The agent is on the mesh or, if it flies, in free space.
    WF_AGENT_STATE_ON_MESH = 0,
    WF_AGENT_STATE_ON_LINK = 1,
    // An edit took its ground, and it is on its way to free ground.
    WF_AGENT_STATE_STEPPING_OUT = 2,
    // Its tile is not loaded.
    WF_AGENT_STATE_UNLOADED = 3,
    WF_AGENT_STATE_OFF_MESH = 4,
    WF_AGENT_STATE_DISABLED = 5,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum WfAgentState WfAgentState;
#else
typedef uint8_t WfAgentState;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// The game's reason for aborting a move.
enum WfAbortReason
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint8_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // A reason of the game's own, with any code that it likes.
    WF_ABORT_REASON_USER = 0,
    WF_ABORT_REASON_DAMAGE = 1,
    WF_ABORT_REASON_DEATH = 2,
    // The agent or its level is being unloaded.
    WF_ABORT_REASON_UNLOAD = 3,
    // Something else controls the agent now.
    WF_ABORT_REASON_CONTROLLER_CHANGE = 4,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum WfAbortReason WfAbortReason;
#else
typedef uint8_t WfAbortReason;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What kind of thing is in the way of a move. Later versions may add kinds.
enum WfBlockerKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint8_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    WF_BLOCKER_KIND_NONE = 0,
    // A shut door.
    WF_BLOCKER_KIND_DOOR = 1,
    WF_BLOCKER_KIND_OBSTACLE = 2,
    // An area that the agent's filter excludes.
    WF_BLOCKER_KIND_AREA = 3,
    WF_BLOCKER_KIND_AGENT = 4,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum WfBlockerKind WfBlockerKind;
#else
typedef uint8_t WfBlockerKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

enum WfFormationShape
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint8_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    WF_FORMATION_SHAPE_LINE = 0,
    WF_FORMATION_SHAPE_TRIANGLE = 1,
    WF_FORMATION_SHAPE_CIRCLE = 2,
    WF_FORMATION_SHAPE_WEDGE = 3,
    // The shape is given by a list of slots.
    WF_FORMATION_SHAPE_CUSTOM = 4,
    // Rows that make a block about twice as wide as it is deep.
    WF_FORMATION_SHAPE_BLOCK = 5,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum WfFormationShape WfFormationShape;
#else
typedef uint8_t WfFormationShape;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Where an agent turns during a move.
enum WfFacing
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint8_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    WF_FACING_AHEAD = 0,
    // The agent faces `facing_point`.
    WF_FACING_POINT = 1,
    // The agent faces `facing_agent`.
    WF_FACING_AGENT = 2,
    // The agent faces the way that `wf_set_facing` gives.
    WF_FACING_GAME = 3,
    // The agent faces ahead, and turns to `facing_direction` on arrival.
    WF_FACING_ON_ARRIVAL = 4,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum WfFacing WfFacing;
#else
typedef uint8_t WfFacing;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// How a goal is snapped to the ground.
enum WfProjection
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint8_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // To the nearest point within `snap`.
    WF_PROJECTION_NEAREST = 0,
    // To ground at most `snap` below the goal. It never picks a storey above.
    WF_PROJECTION_BELOW = 1,
    // To the nearest point in a box that reaches `snap_box` from the goal along each axis.
    WF_PROJECTION_IN_BOX = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum WfProjection WfProjection;
#else
typedef uint8_t WfProjection;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// How a step publishes edits.
enum WfPublishing
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint8_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // Edits are published within the step.
    WF_PUBLISHING_IN_STEP = 0,
    // Edits are published on another thread, and take effect `background_ticks` steps later.
    WF_PUBLISHING_BACKGROUND = 1,
    // Edits are published on another thread, and take effect once they are ready. Runs no longer repeat exactly.
    WF_PUBLISHING_WHEN_READY = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum WfPublishing WfPublishing;
#else
typedef uint8_t WfPublishing;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

enum WfPathStatus
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint8_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // An end is too far from the mesh or is not loaded, or there is no path yet.
    WF_PATH_STATUS_INVALID = 0,
    // It ends at the goal.
    WF_PATH_STATUS_COMPLETE = 1,
    // The goal cannot be reached; it ends at the nearest point that can.
    WF_PATH_STATUS_PARTIAL = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum WfPathStatus WfPathStatus;
#else
typedef uint8_t WfPathStatus;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Why an agent's move is making no progress. Later versions may add reasons.
enum WfWait
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint8_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // The agent is on its way, or has no move.
    WF_WAIT_NONE = 0,
    WF_WAIT_STOPPED = 1,
    WF_WAIT_PAUSED = 2,
    // The move waits for its turn under `max_active_moves`.
    WF_WAIT_CAP = 3,
    // The agent waits for its own tile to load, or for tiles on its way.
    WF_WAIT_TILES = 4,
    // The agent is where it should be: at a waypoint, at its slot, or near what it follows.
    WF_WAIT_POST = 5,
    // The agent was stuck, and rests before it tries again.
    WF_WAIT_RETRY = 6,
    // The agent waits for its turn on a link.
    WF_WAIT_LINK = 7,
    // The agent waits for a search.
    WF_WAIT_PATH = 8,
    // Other agents hold it up.
    WF_WAIT_OTHERS = 9,
    // The agent waits for its turn in a way that is too narrow to pass in.
    WF_WAIT_LANE = 10,
    // The agent waits for the game to open a door.
    WF_WAIT_DOOR = 11,
    // The agent waits for a way to open to its waypoints, or to what it follows.
    WF_WAIT_NO_WAY = 12,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum WfWait WfWait;
#else
typedef uint8_t WfWait;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// How bold lines are meant to be. Draw a later kind over an earlier one.
enum WfPen
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint8_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    WF_PEN_FAINT = 0,
    WF_PEN_OUTLINE = 1,
    WF_PEN_FRAME = 2,
    WF_PEN_LINK = 3,
    WF_PEN_ROUTE = 4,
    // For lines without length.
    WF_PEN_DOT = 5,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum WfPen WfPen;
#else
typedef uint8_t WfPen;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// How a surface is meant to look.
enum WfFinish
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint8_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // An opaque surface, such as the level itself.
    WF_FINISH_SOLID = 0,
    // A solid that stands on the level, such as an obstacle or an agent.
    WF_FINISH_PROP = 1,
    // A translucent tint that lies on solid surfaces.
    WF_FINISH_OVERLAY = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum WfFinish WfFinish;
#else
typedef uint8_t WfFinish;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What a finding is. Each kind says what its `measure` or its `subject` is, if it has one. Later versions may add kinds.
enum WfFindingKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint8_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // Only the message says what it is.
    WF_FINDING_KIND_OTHER = 0,
    // An opening is a little too narrow. The measure is its width.
    WF_FINDING_KIND_NARROW_GAP = 1,
    // A step is a little too high. The measure is its height.
    WF_FINDING_KIND_HIGH_STEP = 2,
    // A ceiling is too low. The measure is its height.
    WF_FINDING_KIND_LOW_CEILING = 3,
    // Only one agent at a time fits through. The measure is the width.
    WF_FINDING_KIND_BOTTLENECK = 4,
    // No agent can reach this ground. The measure is its area.
    WF_FINDING_KIND_UNREACHABLE_ISLAND = 5,
    // An end of a link touches no mesh. The subject is the link.
    WF_FINDING_KIND_DANGLING_LINK = 6,
    // An agent is too large for what was baked. The subject is its index.
    WF_FINDING_KIND_AGENT_MISMATCH = 7,
    // An agent is too far from the mesh. The subject is its index.
    WF_FINDING_KIND_SPAWN_OFF_MESH = 8,
    // A goal is too far from the mesh. The subject is its index.
    WF_FINDING_KIND_GOAL_OFF_MESH = 9,
    // Points that must connect do not. The subject is the index of the connection.
    WF_FINDING_KIND_DISCONNECTED = 10,
    // Points that must not connect do. The subject is the index of the connection.
    WF_FINDING_KIND_CONNECTED = 11,
    // The subject is a door that is shut.
    WF_FINDING_KIND_SHUT_DOOR = 12,
    // The subject is an obstacle that is in the way.
    WF_FINDING_KIND_OBSTACLE = 13,
    // The subject is an area that the filter excludes.
    WF_FINDING_KIND_EXCLUDED_AREA = 14,
    // The subject is a link that is off, runs the other way, or is not for this agent.
    WF_FINDING_KIND_CLOSED_LINK = 15,
    WF_FINDING_KIND_UNLOADED = 16,
    WF_FINDING_KIND_NOT_BAKED = 17,
    // The start and the goal are apart, and no item or near miss explains it.
    WF_FINDING_KIND_NO_WAY = 18,
    // The measure is the slope, in degrees.
    WF_FINDING_KIND_TOO_STEEP = 19,
    WF_FINDING_KIND_INSIDE_SOLID = 20,
    WF_FINDING_KIND_FACING_DOWN = 21,
    WF_FINDING_KIND_UNWALKABLE = 22,
    WF_FINDING_KIND_OUT_OF_BOUNDS = 23,
    // The measure is the distance to the wall.
    WF_FINDING_KIND_NEAR_WALL = 24,
    // The measure is the distance to the ledge.
    WF_FINDING_KIND_NEAR_LEDGE = 25,
    WF_FINDING_KIND_NARROW_GROUND = 26,
    WF_FINDING_KIND_SMALL_ISLAND = 27,
    // The ground was dropped because it cannot be reached.
    WF_FINDING_KIND_NOT_KEPT = 28,
    WF_FINDING_KIND_NOTHING_THERE = 29,
    WF_FINDING_KIND_SOLID_CELL = 30,
    WF_FINDING_KIND_FLIPPED_FLOOR = 31,
    WF_FINDING_KIND_INSIDE_OUT = 32,
    WF_FINDING_KIND_SOLID_SKY = 33,
    // The level seems to have Z as its up axis.
    WF_FINDING_KIND_Z_UP = 34,
    // A pattern of a scene matches nothing.
    WF_FINDING_KIND_UNMATCHED_PATTERN = 35,
    // No triangle has an area of a scene.
    WF_FINDING_KIND_UNUSED_AREA = 36,
    // An agent type of a scene has no ground.
    WF_FINDING_KIND_NO_GROUND = 37,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum WfFindingKind WfFindingKind;
#else
typedef uint8_t WfFindingKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// How much a finding matters.
enum WfSeverity
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint8_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // It may well be intended.
    WF_SEVERITY_NOTE = 0,
    // It is probably not intended.
    WF_SEVERITY_WARNING = 1,
    // Something that was asked for cannot work.
    WF_SEVERITY_ERROR = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum WfSeverity WfSeverity;
#else
typedef uint8_t WfSeverity;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// The axis of a file that points up.
enum WfUp
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint8_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // It is Y, unless a scene says otherwise.
    WF_UP_DEFAULT = 0,
    WF_UP_Y = 1,
    // As in most CAD tools.
    WF_UP_Z = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum WfUp WfUp;
#else
typedef uint8_t WfUp;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What a PNG file is.
enum WfMask
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint8_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // It is a heightmap, unless a scene says otherwise.
    WF_MASK_DEFAULT = 0,
    // It is a heightmap.
    WF_MASK_OFF = 1,
    // It is a 2D level, in which light pixels are floor.
    WF_MASK_ON = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum WfMask WfMask;
#else
typedef uint8_t WfMask;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

enum WfShapeKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint8_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // Given by `size`.
    WF_SHAPE_KIND_CUBOID = 0,
    // Given by `radius` and `height`.
    WF_SHAPE_KIND_CYLINDER = 1,
    // Given by `radius` and `height`, caps included.
    WF_SHAPE_KIND_CAPSULE = 2,
    // The hull of `points`.
    WF_SHAPE_KIND_CONVEX = 3,
    // The outline of `points` seen from above, and `height`.
    WF_SHAPE_KIND_PRISM = 4,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum WfShapeKind WfShapeKind;
#else
typedef uint8_t WfShapeKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Which fields of a `WfPlanShape` give it.
enum WfPlanShapeKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint8_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // Given by `points`. It may be concave, and cross itself.
    WF_PLAN_SHAPE_KIND_POLYGON = 0,
    // Given by its corners `position` and `opposite`.
    WF_PLAN_SHAPE_KIND_RECTANGLE = 1,
    // Given by its centre in `position`, and `radius`.
    WF_PLAN_SHAPE_KIND_CIRCLE = 2,
    // A line through `points`, with a `thickness`.
    WF_PLAN_SHAPE_KIND_LINE = 3,
    // The `cells` that are not 0, of a grid whose lowest corner is `position` and whose cells have a `cell_size`.
    WF_PLAN_SHAPE_KIND_CELLS = 4,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum WfPlanShapeKind WfPlanShapeKind;
#else
typedef uint8_t WfPlanShapeKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Why there is no path. Later versions may add reasons.
enum WfInvalidReason
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint8_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    WF_INVALID_REASON_NONE = 0,
    // Nothing has been asked yet.
    WF_INVALID_REASON_NOT_SEARCHED = 1,
    // A flow field or a range has no way for the point.
    WF_INVALID_REASON_NO_WAY = 2,
    WF_INVALID_REASON_START_OFF_MESH = 3,
    WF_INVALID_REASON_GOAL_OFF_MESH = 4,
    WF_INVALID_REASON_START_UNLOADED = 5,
    WF_INVALID_REASON_GOAL_UNLOADED = 6,
    // A flier has no room within the snap distance of the start.
    WF_INVALID_REASON_START_NOT_FREE = 7,
    WF_INVALID_REASON_GOAL_NOT_FREE = 8,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum WfInvalidReason WfInvalidReason;
#else
typedef uint8_t WfInvalidReason;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// How far a search or a flow field has got.
enum WfSearchStatus
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint8_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // It has not been started, or was cancelled.
    WF_SEARCH_STATUS_IDLE = 0,
    // It needs more steps.
    WF_SEARCH_STATUS_UNFINISHED = 1,
    // Its result is ready.
    WF_SEARCH_STATUS_FINISHED = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum WfSearchStatus WfSearchStatus;
#else
typedef uint8_t WfSearchStatus;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What cuts a line of sight. Later versions may add kinds.
enum WfSightBlocker
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint8_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // The line is clear.
    WF_SIGHT_BLOCKER_NONE = 0,
    WF_SIGHT_BLOCKER_GEOMETRY = 1,
    WF_SIGHT_BLOCKER_OBSTACLE = 2,
    // A shut door.
    WF_SIGHT_BLOCKER_DOOR = 3,
    // The triangles that the game has supplied for a tile.
    WF_SIGHT_BLOCKER_TILE = 4,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum WfSightBlocker WfSightBlocker;
#else
typedef uint8_t WfSightBlocker;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What a link stands for. Searches treat all kinds alike, and the game picks the animation.
enum WfLinkKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint8_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    WF_LINK_KIND_OTHER = 0,
    WF_LINK_KIND_JUMP = 1,
    WF_LINK_KIND_DROP = 2,
    WF_LINK_KIND_LADDER = 3,
    WF_LINK_KIND_LIFT = 4,
    WF_LINK_KIND_TELEPORTER = 5,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum WfLinkKind WfLinkKind;
#else
typedef uint8_t WfLinkKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What a mesh has at one place of its grid of tiles.
enum WfTileState
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint8_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // There is nothing to walk on.
    WF_TILE_STATE_EMPTY = 0,
    WF_TILE_STATE_LOADED = 1,
    // The tile is not in memory, so nothing is known of the ground there.
    WF_TILE_STATE_UNLOADED = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum WfTileState WfTileState;
#else
typedef uint8_t WfTileState;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What the colours of a drawn mesh stand for.
enum WfColoring
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint8_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    WF_COLORING_PLAIN = 0,
    WF_COLORING_AREAS = 1,
    // Each connected part has its own colour.
    WF_COLORING_ISLANDS = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum WfColoring WfColoring;
#else
typedef uint8_t WfColoring;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// A kind of file that a drawing can become.
enum WfDrawingFormat
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint8_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    WF_DRAWING_FORMAT_OBJ = 0,
    WF_DRAWING_FORMAT_GLB = 1,
    WF_DRAWING_FORMAT_SVG = 2,
    WF_DRAWING_FORMAT_PNG = 3,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum WfDrawingFormat WfDrawingFormat;
#else
typedef uint8_t WfDrawingFormat;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// An intermediate result of a bake.
enum WfInsight
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint8_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // The border of each tile.
    WF_INSIGHT_TILES = 0,
    // The places to stand that sampling found.
    WF_INSIGHT_SAMPLES = 1,
    // Where ground ends before it is eroded.
    WF_INSIGHT_BARRIERS = 2,
    // The coarse graph that long paths use.
    WF_INSIGHT_GRAPH = 3,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum WfInsight WfInsight;
#else
typedef uint8_t WfInsight;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// The saved state of a simulation.
typedef struct WfBookmark WfBookmark;

// Coloured triangles and lines, for the game's own renderer or to be saved.
typedef struct WfDrawing WfDrawing;

// A list of findings or warnings.
typedef struct WfFindings WfFindings;

// The way to the nearest of some goals from every point of a mesh.
typedef struct WfFlowField WfFlowField;

// The triangles that a bake starts from.
typedef struct WfLevel WfLevel;

// Optimal reciprocal collision avoidance, for bodies that the game moves itself. A world's agents do not need it.
typedef struct WfOrca WfOrca;

// The floors, walls and areas of a 2D level, in the game's own unit. The order in which they are added does not matter.
typedef struct WfPlan WfPlan;

// Convex polygons from which a world is made as they are, with no erosion.
typedef struct WfPolygonMesh WfPolygonMesh;

// Watches or cancels a bake from another thread.
typedef struct WfProgress WfProgress;

// A query object. It uses a world's newest published version, and never waits for the world. Keep one for each thread.
typedef struct WfQuery WfQuery;

// All the ground that can be walked to from a start for at most some cost, such as a unit's movement range.
typedef struct WfReach WfReach;

// Writes files as a simulation runs. Unless it is finished, it leaves nothing behind.
typedef struct WfRecorder WfRecorder;

// The outline of a way: where it enters each tile. It can be refined on a later version of the mesh.
typedef struct WfRoute WfRoute;

// An index of the paths that the game follows itself, under keys of its choosing.
typedef struct WfRouteIndex WfRouteIndex;

// A level with its settings, items, agents and events, as a TOML file gives them.
typedef struct WfScene WfScene;

// A search on the ground or in the air that runs for a budget at a time. The budgets never change its path.
typedef struct WfSearch WfSearch;

// The baked tiles of one job.
typedef struct WfShard WfShard;

// The settings and the triangles for one part of a bake.
typedef struct WfShardJob WfShardJob;

// A bake, divided into jobs that can run anywhere. Merging their shards gives the bytes of a single bake.
typedef struct WfShardPlan WfShardPlan;

// Says whether a straight line through the air is cut. It never changes, so make another after edits.
typedef struct WfSight WfSight;

// A scene's agents in its world, with its events happening on time.
typedef struct WfSimulation WfSimulation;

// A whole simulation at one moment. It shares meshes with its world, so it is cheap enough for every step.
typedef struct WfSnapshot WfSnapshot;

// The world that a scene has built, with its level and what the build found.
typedef struct WfStage WfStage;

// A triangle mesh that the library has made. Use it as the `source` of a `WfMesh`.
typedef struct WfTriMesh WfTriMesh;

// A world: its meshes, its volume if it has one, its obstacles, doors and links, and its agents.
typedef struct WfWorld WfWorld;

// A point or a direction, in metres. Y is up, and the axes are right-handed.
typedef struct WfVec3 {
    float x;
    float y;
    float z;
} WfVec3;

// An agent's size and abilities, in metres and seconds. A null pointer stands for the defaults.
typedef struct WfAgentSettings {
    uint32_t struct_size;
    // The radius and the height together pick the smallest agent type that fits.
    float radius;
    float height;
    float speed;
    float acceleration;
    // How fast the agent turns, in degrees a second.
    float turn_rate;
    // How far short of a goal it stops.
    float stopping_distance;
    // The gap that it keeps from others where there is room.
    float separation;
    // A bit for each layer that it is in.
    uint32_t layers;
    // A bit for each layer that it avoids.
    uint32_t avoids;
    // The way that it faces when it is spawned.
    struct WfVec3 facing;
    // The right of way: 0 yields to nobody, and 99 to everybody.
    uint8_t priority;
    WfAvoidance avoidance;
    WfDriver driver;
    // Whether it slows down ahead of a goal.
    bool auto_brake;
    // Whether the agent steers by a flow field, which it shares with all such agents that have its goal.
    bool flow;
    // Whether it flies through the volume.
    bool fly;
    // Whether the agent may be put too far from the mesh, in which case it waits there.
    bool allow_off_mesh;
    // This has no effect. It fills a byte that is padding in an older caller's struct.
    uint8_t reserved;
    // Whether it goes back to where it arrived or was put, after making way.
    bool keep_place;
    // How much further from walls than its radius a walker likes to keep.
    float clearance;
    // The least that a flier travels above whatever is below it, where there is room.
    float lowest_altitude;
    // The most that it does. With a negative value, it flies at any height.
    float highest_altitude;
    // Whether a walker takes corners in curves.
    bool smooth;
    // Whether it waits at a shut door to which it has the key, until the game opens it. If not, it walks through.
    bool wait_at_doors;
} WfAgentSettings;

// Where one query or agent may go, and at what cost. A null filter is the default.
typedef struct WfFilter {
    uint32_t struct_size;
    // A bit for each area that it enters although the world excludes it.
    uint32_t included;
    // A bit for each area that it keeps out of.
    uint32_t excluded;
    // A bit for each door key that it holds.
    uint32_t keys;
    // What a metre of each area costs. A 0 uses the world's cost.
    float costs[32];
} WfFilter;

// One request to move. It ends in exactly one `MoveFinished` event.
typedef struct WfRequest {
    uint64_t agent;
    // The request's number, counted from 0 in the order of asking.
    uint64_t number;
} WfRequest;

// One agent's passage over a link.
typedef struct WfCrossing {
    uint64_t agent;
    uint64_t number;
} WfCrossing;

// What is in the way of a move.
typedef struct WfBlocker {
    // The id of the door, the obstacle or the agent, or the number of the area.
    uint64_t value;
    WfBlockerKind kind;
} WfBlocker;

// Something that happened to an agent. The fields that do not apply to its kind are zero.
typedef struct WfEvent {
    // When the event happened, in seconds.
    double time;
    uint64_t tick;
    uint64_t agent;
    struct WfRequest request;
    struct WfCrossing crossing;
    uint64_t link;
    uint64_t tag;
    struct WfVec3 from;
    struct WfVec3 to;
    uint32_t number;
    WfEventKind kind;
    WfMoveResult result;
    WfCause cause;
    WfAgentState state;
    bool manual;
    bool reached;
    bool in_range;
    bool open;
    // If the cause is an abort, the reason that the game gave.
    WfAbortReason abort_reason;
    // When the move was requested, in seconds.
    double started;
    // How many seconds of the move were spent with a search waiting or under way.
    float search_wait;
    // If the cause is that the agent or its goal is off the mesh, how many metres off it is.
    float distance;
    // If the move was replaced or outranked, the move that did so.
    struct WfRequest other_request;
    struct WfBlocker blocker;
    uint64_t door;
    uint64_t formation;
} WfEvent;

// The layout of the slots round a leader. A null pointer stands for the defaults.
typedef struct WfFormationSettings {
    uint32_t struct_size;
    // The distance between neighbouring slots, in metres.
    float spacing;
    // Slots are laid out anew once the leader has moved this many metres.
    float refresh_distance;
    WfFormationShape shape;
} WfFormationSettings;

// How many spacings a slot lies to the leader's right, and how many ahead.
typedef struct WfSlot {
    float right;
    float ahead;
} WfSlot;

// How a move is carried out, in metres and seconds. A null pointer stands for the defaults.
typedef struct WfMoveSettings {
    uint32_t struct_size;
    // The move succeeds this near to the goal. A negative value means 0.5, or 0.1 in a formation.
    float accept;
    // The move's time limit. A negative value means no limit.
    float timeout;
    // How far the goal may lie from the mesh. A negative value uses the crowd's snap distance.
    float snap;
    // How often the path to a moving goal is renewed.
    float repath_interval;
    // The path is renewed sooner if the goal has moved this far.
    float repath_distance;
    // How long the agent may go without progress.
    float stuck_seconds;
    // How many times a stuck agent tries again before the move ends as blocked.
    uint32_t stuck_retries;
    uint64_t facing_agent;
    struct WfVec3 facing_point;
    WfFacing facing;
    // The priority, from 0 (highest) to 99. A move cannot replace one of higher priority.
    uint8_t priority;
    // Whether it goes as near as it can to an unreachable goal.
    bool allow_partial;
    // Whether it goes in a straight line, without a search.
    bool straight;
    // Whether the move also succeeds when the agent joins others that have arrived at the same goal.
    bool gather;
    // Whether the agent's radius is added to `accept`.
    bool add_agent_radius;
    // Whether the radius of a followed agent is added to `accept`.
    bool add_target_radius;
    // Whether a stuck agent that has used up its retries jumps to the end of its route.
    bool stuck_teleport;
    // This has no effect. It fills bytes that are padding in an older caller's struct.
    uint32_t reserved;
    // How many metres along its route count as progress.
    float stuck_progress;
    // How long a stuck agent rests before its first retry. Each later rest is twice as long.
    float stuck_backoff;
    // If this is over 0, the move succeeds this near to the goal in a straight line, whatever lies between.
    float range;
    // If this is over 0, being in `range` also needs a clear line of sight at this height.
    float eye_height;
    // Where the goal lies relative to an agent that is followed: x to its right, y above it and z ahead of it.
    struct WfVec3 offset;
    struct WfVec3 facing_direction;
    struct WfVec3 snap_box;
    WfProjection projection;
    // Whether a move to an agent or to a place goes on after arriving, and keeps the agent near it.
    bool keep_following;
    // Whether the move that the agent has is set aside, to go on once this one ends. If not, it is replaced.
    bool interrupt;
    // Whether a patrol that was interrupted goes on from the waypoint that is cheapest to reach.
    bool resume_at_nearest;
} WfMoveSettings;

// An agent in a formation.
typedef struct WfFormationMember {
    uint64_t agent;
    // The number of its slot, from 0.
    uint32_t slot;
} WfFormationMember;

// A stop on a patrol.
typedef struct WfWaypoint {
    struct WfVec3 position;
    // For how many seconds the agent stays there.
    float wait;
} WfWaypoint;

// Something to flee from: an agent wherever it goes, or if that is 0, a position.
typedef struct WfThreat {
    uint64_t agent;
    struct WfVec3 position;
} WfThreat;

// How movers avoid each other, in metres and seconds. A null pointer stands for the defaults.
typedef struct WfOrcaSettings {
    uint32_t struct_size;
    // For how long a velocity must stay clear of other movers. With more, they swerve earlier.
    float horizon;
    // For how long it must stay clear of walls. This must not be shorter than your time step.
    float wall_horizon;
    // How far a mover looks for others, from edge to edge.
    float reach;
    // How many of its nearest neighbours a mover avoids, from 1 to 16.
    uint32_t neighbours;
    // How many threads to use, or 0 for all cores. It never changes a result.
    uint32_t threads;
} WfOrcaSettings;

// One body that avoids others: a disc on the ground, or a ball in the air.
typedef struct WfMover {
    struct WfVec3 position;
    // Its current velocity, which is replaced with the new one.
    struct WfVec3 velocity;
    // The velocity that it would take if it were alone.
    struct WfVec3 preferred;
    float radius;
    // Its top speed.
    float speed;
    // Of two movers, the one with the higher number does all of the avoiding, and equals do half each.
    uint8_t priority;
} WfMover;

// Two points, such as a start and a goal.
typedef struct WfSegment {
    struct WfVec3 from;
    struct WfVec3 to;
} WfSegment;

// A point of the game's world that positions are relative to, in metres.
typedef struct WfOrigin {
    double x;
    double y;
    double z;
} WfOrigin;

// The settings that apply to all of a world's agents. Lengths are metres.
typedef struct WfCrowdSettings {
    uint32_t struct_size;
    // How many threads to use, or 0 for all cores. It never changes a result.
    uint32_t threads;
    // The seed of all random choices.
    uint64_t seed;
    // How many bytes the flow fields may take.
    uint64_t flow_memory;
    // How far an agent or a goal may lie from the mesh.
    float snap;
    // How many search expansions one step may make.
    uint32_t search_budget;
    uint32_t background_ticks;
    // How far an agent that an obstacle covers looks for free ground.
    float step_out_distance;
    // How many seconds the game may take over a manual link.
    float crossing_limit;
    // At 1, the wait at a narrow place counts in full as distance, so that a crowd spreads over several.
    float congestion;
    // How far a goal may move before its flow field is built anew.
    float flow_distance;
    // An agent this far from every observer renews its path less often.
    float fewer_repaths_beyond;
    // An agent this far from every observer neither avoids nor is avoided.
    float no_avoidance_beyond;
    // An agent this far from every observer only follows its route.
    float plain_following_beyond;
    // The most moves that are carried out at once, or 0 for no limit.
    uint32_t max_active_moves;
    WfPublishing publishing;
} WfCrowdSettings;

// What one step cost. Times are seconds.
typedef struct WfStepStats {
    // The time spent publishing edits.
    double world_time;
    // The time spent searching for paths.
    double search_time;
    // The time spent steering and moving the agents.
    double agent_time;
    // How much of the search budget was spent.
    uint64_t expansions;
    // How many searches were begun.
    uint32_t searches;
    // How many searches were left waiting or under way.
    uint32_t waiting;
    // How many flow fields were begun.
    uint32_t fields;
} WfStepStats;

// An agent as it is now, in metres and seconds.
typedef struct WfAgentView {
    uint64_t id;
    // The agent's move. It is all zero if the agent has none.
    struct WfRequest request;
    // A small number for indexing the game's own arrays. A later agent gets it after a despawn.
    uint32_t index;
    struct WfVec3 position;
    struct WfVec3 velocity;
    // The velocity that a game which drives the agent should aim for.
    struct WfVec3 desired_velocity;
    struct WfVec3 facing;
    // The next corner of the route, or the agent's position if it has no route.
    struct WfVec3 next_corner;
    // The distance left along the route. It is negative if that is not known.
    float remaining_distance;
    WfAgentState state;
    WfPathStatus path_status;
    bool is_path_pending;
    bool is_stopped;
    // The move that an interruption has set aside. It is all zero if there is none.
    struct WfRequest interrupted;
    // The link that the agent is crossing, or 0.
    uint64_t link;
    // The agent type whose mesh it walks on.
    uint32_t agent_type;
    // The velocity that the route asks for, as if the agent were alone.
    struct WfVec3 preferred_velocity;
    // Where its move leads just now, if it `has_goal`. Otherwise this is its position.
    struct WfVec3 goal;
    bool has_goal;
    // Whether it is the agent's turn in a way that is too narrow to pass in.
    bool holds_lane;
    WfWait wait;
} WfAgentView;

// A polygon of one version of a mesh. An edit to its tile makes the id stale. Compare all of its parts; all zero is none.
typedef struct WfPolygonId {
    uint32_t a;
    uint32_t b;
    uint32_t c;
} WfPolygonId;

// An upright box, given by its lowest and its highest corner.
typedef struct WfAabb {
    struct WfVec3 min;
    struct WfVec3 max;
} WfAabb;

// An agent that will be spawned. Its settings and its filter may be null.
typedef struct WfCheckAgent {
    const struct WfAgentSettings *settings;
    const struct WfFilter *filter;
    struct WfVec3 position;
} WfCheckAgent;

// A goal that one of the agents of a check must reach.
typedef struct WfCheckGoal {
    // The index of the agent.
    uint32_t agent_index;
    struct WfVec3 position;
} WfCheckGoal;

// Two points that must, or must not, be connected from the first to the second.
typedef struct WfConnection {
    struct WfVec3 from;
    struct WfVec3 to;
    // Whether there must be a way. With 0 there must be none.
    uint8_t wanted;
} WfConnection;

// What a check looks at, besides the mesh itself. A null pointer stands for the defaults.
typedef struct WfCheckSettings {
    uint32_t struct_size;
    // The agent type whose mesh is searched for near misses, bottlenecks and islands.
    uint32_t agent_type;
    // The share by which an opening or a ceiling may be too small and still count as a near miss.
    float tolerance;
    // Ground smaller than this many square metres is not worth reaching.
    float min_area;
    // A near miss or a bottleneck is not reported if going round it adds less than this many metres.
    float min_detour;
    // How many metres a point may lie from the mesh.
    float snap;
    // Ground that none of these agents can reach is reported.
    const struct WfCheckAgent *agents;
    size_t agent_count;
    const struct WfCheckGoal *goals;
    size_t goal_count;
    const struct WfConnection *connections;
    size_t connection_count;
} WfCheckSettings;

// A colour in sRGB.
typedef struct WfColor {
    uint8_t r;
    uint8_t g;
    uint8_t b;
    uint8_t a;
} WfColor;

typedef struct WfLine {
    struct WfVec3 from;
    struct WfVec3 to;
    struct WfColor color;
} WfLine;

// A triangle to draw. A translucent one lies on the ground, so draw it a little towards the camera.
typedef struct WfTriangle {
    struct WfVec3 a;
    struct WfVec3 b;
    struct WfVec3 c;
    struct WfColor color;
} WfTriangle;

// A drawing as a whole.
typedef struct WfDrawingInfo {
    struct WfOrigin origin;
    // The box round all that is drawn, for instance to fit a camera to. It is zero if the drawing is empty.
    struct WfAabb bounds;
    bool is_empty;
} WfDrawingInfo;

// A run of a drawing's lines that show one thing.
typedef struct WfLineSet {
    uint32_t line_count;
    // The suggested width, in pixels of a picture that is 1,000 wide.
    float width;
    // Its alpha is the suggested opacity.
    struct WfColor color;
    WfPen pen;
} WfLineSet;

// A run of a drawing's triangles that show one thing.
typedef struct WfTriangleSet {
    uint32_t triangle_count;
    struct WfColor color;
    WfFinish finish;
    // Whether it hides what is behind it.
    bool is_solid;
} WfTriangleSet;

// One thing that is wrong, or that stands in the way of a path.
typedef struct WfFinding {
    // The id or the index that its kind names.
    uint64_t subject;
    // The geometry that is the cause, or 0.
    uint64_t geometry;
    // Where it is, if it `has_position`.
    struct WfVec3 position;
    // The length, area or angle that its kind names.
    float measure;
    // The line of the scene file that it is about, or 0.
    uint32_t line;
    WfFindingKind kind;
    WfSeverity severity;
    bool has_position;
} WfFinding;

// The agent that a mesh is baked for. Lengths are metres. Where a field's default is negative, a negative value is
// derived from the agent's size.
typedef struct WfBakeSettings {
    uint32_t struct_size;
    // How far the mesh keeps from walls and ledges.
    float radius;
    // The least room above the ground.
    float height;
    // The highest step.
    float climb;
    // The steepest ground, in degrees.
    float slope;
    // Islands smaller than this many square metres are dropped.
    float min_island_area;
    // The side of a tile, in whole metres, which all agent types share. By default it is one that suits them all.
    float tile_size;
    // How many threads to use, or 0 for all cores. It never changes the result.
    uint32_t threads;
    // The widest slot in the ground that is bridged.
    float gap;
    // If `has_bounds` is set, nothing is baked outside this box. One agent may set it for all.
    struct WfAabb bounds;
    bool has_bounds;
    // Leaves out what only `wf_add_agent_radius` needs, which saves memory. That call is then refused.
    bool fixed_radius;
} WfBakeSettings;

// A point in range.
typedef struct WfCandidate {
    struct WfVec3 position;
    struct WfPolygonId polygon;
    // The cost of walking there from the start.
    float cost;
} WfCandidate;

// A sphere in which the ground costs more for one query, such as the range of a turret.
typedef struct WfDanger {
    struct WfVec3 center;
    float radius;
    // How many times its usual cost the ground within it costs. Where spheres overlap, their factors multiply.
    float factor;
} WfDanger;

// Gives an area to the triangles that carry a name.
typedef struct WfAreaRule {
    // A whole name, in which `*` stands for any text. Case is ignored.
    const char *pattern;
    // The name of the area.
    const char *area;
} WfAreaRule;

// A list of texts, such as patterns or paths.
typedef struct WfTexts {
    const char *const *items;
    size_t count;
} WfTexts;

// How level files are read. A null pointer stands for the defaults, and so does a negative number or a null text.
typedef struct WfReadOptions {
    uint32_t struct_size;
    WfUp up;
    WfMask mask;
    // Metres per unit of the file.
    double scale;
    // The height of a white pixel of a heightmap, in metres.
    double heightmap;
    // The side of a pixel of a heightmap or a mask, or of a cell of a 2D map, in metres.
    double cell;
    // The first of these rules that matches a triangle gives its area.
    const struct WfAreaRule *areas;
    size_t area_count;
    // Patterns for the triangles to leave out.
    struct WfTexts ignore;
    // Patterns for the only triangles to keep.
    struct WfTexts only;
    // Patterns for the triangles that block, but get no mesh.
    struct WfTexts unwalkable;
    // Patterns for the triangles whose winding is not trusted.
    struct WfTexts two_sided;
    // A folder in which a glTF file's buffers may lie, besides the file's own.
    const char *buffer_folder;
    // The scene to read from each glTF file, by its name or its number.
    const char *gltf_scene;
} WfReadOptions;

// The size of a picture, and the direction that it is seen from. A null pointer stands for the defaults.
typedef struct WfPicture {
    uint32_t struct_size;
    // Pixels along the longer side. With 0 there are 1600, or 800 in an animation.
    uint32_t size;
    // Where the viewer stands, in degrees: at 0 towards +Z, and at 90 towards +X.
    float yaw;
    // How high the viewer stands, in degrees. A yaw of 0 and a pitch of 90 give a plan.
    float pitch;
} WfPicture;

// A file that the game holds, such as one out of an archive.
typedef struct WfMemoryFile {
    const char *path;
    const uint8_t *bytes;
    size_t length;
} WfMemoryFile;

// Settings that replace those of a scene, as the command line's flags do. Lengths are metres. A negative number or a
// null pointer replaces nothing.
typedef struct WfBakeOptions {
    uint32_t struct_size;
    float radius;
    float height;
    float climb;
    float slope;
    float gap;
    float min_island_area;
    float tile_size;
    int32_t threads;
    // Bakes nothing beforehand, and then only the tiles this near to an agent.
    float around_agents;
    float drop_height;
    float jump_distance;
    float jump_height;
    float link_spacing;
    // Leaves out what only `wf_add_agent_radius` needs. False replaces nothing.
    bool fixed_radius;
    // How the scene's level files are read.
    const struct WfReadOptions *read;
    // Two opposite corners of the box to bake within, in the level's own coordinates.
    const struct WfOrigin *bounds;
    // Only the ground that can be reached from these points is kept. They are in the level's own coordinates.
    const struct WfOrigin *keep_from;
    size_t keep_from_count;
} WfBakeOptions;

// How far a simulation has got, and its totals. The times that work took are seconds of the wall clock.
typedef struct WfSimulationInfo {
    // How many steps make a second.
    double tick_rate;
    // The seconds simulated so far.
    double time;
    // How many steps the scene lasts.
    uint64_t ticks;
    // How many moves were started.
    uint64_t moves;
    // How many searches were begun.
    uint64_t searches;
    uint64_t expansions;
    double world_time;
    double search_time;
    double agent_time;
    // The longest that one tick took.
    double worst_tick;
    // Whether it has reached the scene's end.
    bool is_finished;
} WfSimulationInfo;

// A named part of a mesh, which reaches to the next part.
typedef struct WfMeshPart {
    const char *name;
    size_t first_triangle;
} WfMeshPart;

// A triangle mesh. A triangle that is counter-clockwise seen from above faces up.
typedef struct WfMesh {
    uint32_t struct_size;
    // The area of all triangles, unless `areas` is given.
    uint32_t area;
    const struct WfVec3 *vertices;
    size_t vertex_count;
    // Three vertex indices for each triangle.
    const uint32_t *indices;
    size_t triangle_count;
    // An area for each triangle, or null.
    const uint8_t *areas;
    // A mesh to take the vertices, triangles and areas from, or null. An `area` other than 0 replaces its areas.
    struct WfTriMesh *source;
    // The name that findings give for this mesh, or null.
    const char *name;
    // Names for parts of the mesh, in place of `name`. Their first triangles must rise.
    const struct WfMeshPart *parts;
    size_t part_count;
    // WF_TRIANGLE_ constants joined by `|` for each triangle, or null.
    const uint8_t *triangle_marks;
    // The same, for all triangles.
    uint8_t marks;
} WfMesh;

// An affine transform, given by where a mesh's axes and its zero point go. A transform that mirrors does not turn
// faces inside out.
typedef struct WfTransform {
    struct WfVec3 x_axis;
    struct WfVec3 y_axis;
    struct WfVec3 z_axis;
    struct WfVec3 translation;
} WfTransform;

// A rotation, as a unit quaternion.
typedef struct WfQuat {
    float x;
    float y;
    float z;
    float w;
} WfQuat;

// A solid, centred on its item's position. Lengths are metres.
typedef struct WfShape {
    uint32_t struct_size;
    WfShapeKind kind;
    struct WfVec3 size;
    float radius;
    float height;
    const struct WfVec3 *points;
    size_t point_count;
    // If this is not 0, the shape is one of a 2D game in which this many units make a metre. Only its X and Z count, and
    // it is as high as the walls of a plan.
    float units_per_metre;
    // The scale of the object that the shape is part of, along that object's axes. A negative factor mirrors.
    struct WfVec3 scale;
    // How the shape is turned within that object. It only affects the scaling.
    struct WfQuat scale_rotation;
} WfShape;

// A level as a whole.
typedef struct WfLevelInfo {
    // Every position that the level takes and gives is relative to this.
    struct WfOrigin origin;
    uint64_t triangle_count;
    // The box round all triangles. It is zero if there are none.
    struct WfAabb bounds;
} WfLevelInfo;

// A triangle of a level, in its place.
typedef struct WfLevelTriangle {
    struct WfVec3 a;
    struct WfVec3 b;
    struct WfVec3 c;
    uint32_t area;
} WfLevelTriangle;

// A point of a 2D game, in its own unit.
typedef struct WfVec2 {
    float x;
    float y;
} WfVec2;

// A polygon that is cut out of a shape.
typedef struct WfPlanHole {
    const struct WfVec2 *points;
    size_t point_count;
} WfPlanHole;

// A flat shape, in the unit of the plan that it is added to.
typedef struct WfPlanShape {
    uint32_t struct_size;
    WfPlanShapeKind kind;
    struct WfVec2 position;
    struct WfVec2 opposite;
    struct WfVec2 cell_size;
    float radius;
    float thickness;
    const struct WfVec2 *points;
    size_t point_count;
    // The cells, row by row with `columns` in each.
    const uint8_t *cells;
    size_t cell_count;
    size_t columns;
    const struct WfPlanHole *holes;
    size_t hole_count;
} WfPlanShape;

// How a batch of paths is found. A null pointer stands for the defaults.
typedef struct WfBatchSettings {
    uint32_t struct_size;
    // How many threads to use, or 0 for all cores. It never changes a result.
    uint32_t threads;
    // How many metres further from walls to keep.
    float clearance;
    // Whether to find the true shortest paths.
    bool exact;
    // Whether to round the corners.
    bool smooth;
    // Whether to add points, so that the lines stay within 0.25 m of the ground.
    bool follow_ground;
} WfBatchSettings;

// A path that was found. The query object keeps its points until it finds another.
typedef struct WfPathInfo {
    // The length in metres.
    float length;
    // The cost in metres of plain ground.
    float cost;
    uint32_t point_count;
    uint32_t link_count;
    WfPathStatus status;
    // Why there is no path, if it is invalid.
    WfInvalidReason invalid_reason;
    // Whether the path is known to be the true shortest one.
    bool is_exact;
    // After a search among several goals, the index of the one that the path leads to. Otherwise it is -1.
    int32_t goal;
} WfPathInfo;

// A convex polygon of a mesh. It can be large, and the ground within it need not be flat.
typedef struct WfPolygon {
    struct WfPolygonId id;
    uint32_t area;
    // The connected part of this version of the mesh that it belongs to. No path leads from one to another.
    uint32_t island;
    uint32_t vertex_count;
    // Whether its ground is known to be one plane, so that its vertices describe it.
    bool is_flat;
} WfPolygon;

// Costs for one query, on top of its filter's. A null pointer stands for none.
typedef struct WfPathCosts {
    uint32_t struct_size;
    // If the goal costs more than this, the path is partial and ends within the limit. A negative value is no limit.
    float max_cost;
    // How many metres further from walls and from dearer ground the path keeps.
    float clearance;
    // Whether the path's corners are rounded.
    bool smooth;
    const struct WfDanger *dangers;
    size_t danger_count;
    // Returns how many times its usual cost a polygon costs: at least 1, or infinity to forbid it. It may be null.
    float (*ground)(void *user, const struct WfPolygon *polygon, const struct WfVec3 *vertices);
    // The same for links. It must always answer alike for one link.
    float (*links)(void *user, uint64_t link, uint64_t tag);
    // This is handed to the two functions.
    void *user;
} WfPathCosts;

// The result of a query for a point or a ray.
typedef struct WfHit {
    struct WfVec3 position;
    // The direction away from the wall or the surface; zero if there is none.
    struct WfVec3 normal;
    // The distance from the point that was given, in metres.
    float distance;
    // A ray's length, weighted by area cost.
    float cost;
    // Whether a point was found, or a ray was blocked.
    bool found;
    // The polygon that a point on the ground is in. It is zero for a wall and in the air.
    struct WfPolygonId polygon;
    // The area of the ground that stopped a ray, or -1.
    int32_t blocking_area;
    // The shut door that stopped a ray, or 0.
    uint64_t blocking_door;
} WfHit;

// What a flow field says at one point.
typedef struct WfFlowSample {
    // The link that starts at `next` if the way takes one there, or 0.
    uint64_t link;
    // The point to walk straight to.
    struct WfVec3 next;
    // About what the rest of the way costs, in metres of plain ground.
    float cost;
    // The index of the goal that it leads to.
    uint32_t goal;
    // Whether any goal can be reached. If not, the rest is zero.
    bool found;
} WfFlowSample;

// Where a path takes a link.
typedef struct WfPathLink {
    uint64_t link;
    uint64_t tag;
    // The link leads from this point of the path to the next.
    uint32_t point;
} WfPathLink;

// A route as a whole.
typedef struct WfRouteInfo {
    // About what the whole way costs. It is usually a few percent too high.
    float cost;
    // How many portals no stage has reached yet.
    uint32_t portal_count;
    WfPathStatus status;
    WfInvalidReason invalid_reason;
} WfRouteInfo;

// A tile's place in the grid.
typedef struct WfTileCoord {
    int32_t x;
    int32_t z;
} WfTileCoord;

// Where a line of sight is first cut. It is all zero if the line is clear.
typedef struct WfSightHit {
    // The id of the geometry, the obstacle or the door that cuts it.
    uint64_t blocker_id;
    // The tile, if the triangles that were supplied for one cut it.
    struct WfTileCoord tile;
    struct WfVec3 position;
    // The surface's unit normal, on the side that the line comes from.
    struct WfVec3 normal;
    // The distance from the start of the line, in metres.
    float distance;
    WfSightBlocker blocker;
    bool found;
} WfSightHit;

// The published mesh of one agent type.
typedef struct WfMeshInfo {
    // The square metres of mesh, seen from above.
    double walkable_area;
    uint64_t polygon_count;
    // How many tiles hold polygons.
    uint64_t tile_count;
    // How many connected parts there are.
    uint64_t island_count;
    // The box round the mesh. It is zero if the mesh is empty.
    struct WfAabb bounds;
} WfMeshInfo;

// An area volume, as last edited.
typedef struct WfAreaVolumeInfo {
    struct WfVec3 position;
    struct WfQuat rotation;
    uint32_t area;
} WfAreaVolumeInfo;

// How a world is baked around its agents. A null pointer stands for the defaults.
typedef struct WfAroundSettings {
    uint32_t struct_size;
    // Tiles are baked within this many metres of the middle of an agent's tile.
    float radius;
    // The most tiles that are held.
    uint32_t max_tiles;
    // The most tiles whose bake starts in one tick.
    uint32_t tiles_per_tick;
    // A tile takes effect this many ticks after its bake has started.
    uint32_t delay_ticks;
    // For how many tiles with walls the agents remember where ground connects.
    uint32_t remembered_tiles;
    // Whether tiles are baked round the agents, as well as round the points of `wf_set_bake_points`.
    bool follows_agents;
    // Whether each tile waits until the game has supplied its triangles.
    bool supplied;
} WfAroundSettings;

// The box that fliers stay in. Lengths are metres.
typedef struct WfVolumeSettings {
    uint32_t struct_size;
    struct WfVec3 center;
    struct WfVec3 size;
    // The finest cell outside any region.
    float cell;
    // The radius of the largest flier.
    float max_radius;
    // How many threads to use, or 0 for all cores.
    uint32_t threads;
    // The radii of smaller fliers to refine openings for. A 0 is none.
    float radii[16];
    // Whether to use smaller cells at tight openings, which cells of the usual size might close.
    bool refine;
} WfVolumeSettings;

// A box of a volume that has a finer cell.
typedef struct WfVolumeRegion {
    struct WfVec3 center;
    struct WfVec3 size;
    float cell;
} WfVolumeRegion;

// A tile that waits for the game to supply its triangles.
typedef struct WfWantedTile {
    struct WfTileCoord coord;
    // Its least X and Z.
    struct WfVec2 min;
    // Its greatest X and Z.
    struct WfVec2 max;
    // The bake needs every triangle that comes within this many metres of that rectangle, at any height.
    float margin;
} WfWantedTile;

// How long one stage of a bake took. A stage that runs for each tile is summed over all threads.
typedef struct WfBakeStage {
    double seconds;
    char name[32];
} WfBakeStage;

// What a publish changed.
typedef struct WfChanges {
    // The number of the version that it published.
    uint64_t version;
    // Whether every query gives the answer that it gave before.
    bool is_empty;
    // Whether the default cost or inclusion of any area changed.
    bool costs_changed;
    // Whether a way may have opened, so that partial paths are worth another try.
    bool may_have_opened;
} WfChanges;

// A door, as last edited.
typedef struct WfDoorInfo {
    struct WfVec3 position;
    struct WfQuat rotation;
    // The key that passes it while it is shut, or -1 for none.
    int32_t key;
    bool open;
} WfDoorInfo;

// A world as it is published.
typedef struct WfWorldInfo {
    // Every position that the world takes and gives is relative to this.
    struct WfOrigin origin;
    // How many publishes have changed something.
    uint64_t version;
    // How many steps have been made.
    uint64_t tick;
    // The seconds stepped so far.
    double time;
    // The number of polygons in the first agent type's mesh.
    uint64_t polygon_count;
    // The side of a tile, in metres. Tile 0, 0 reaches from `tile_origin` along X and Z.
    float tile_size;
    uint32_t agent_type_count;
    bool has_volume;
    // Whether edits wait to be published.
    bool has_edits;
    // The corner of tile 0, 0, relative to `origin`.
    struct WfOrigin tile_origin;
    // Whether a background publish has been started, and is yet to be finished.
    bool is_publishing;
    // Whether that publish is still working, so that `wf_finish_publish` would wait.
    bool is_busy;
    bool is_baked_around_agents;
    // Whether a tile in range of an agent is being baked, or waits for its turn or its triangles.
    bool is_baking;
} WfWorldInfo;

// A place in a grid of cubes, or the size of such a grid.
typedef struct WfVoxel {
    uint32_t x;
    uint32_t y;
    uint32_t z;
} WfVoxel;

// Which drops and jumps are generated. Lengths are metres. The defaults make none.
typedef struct WfLeapSettings {
    uint32_t struct_size;
    // The highest ledge to drop from.
    float drop_height;
    // The widest gap to cross, from ledge to ledge.
    float jump_distance;
    // The most that the ends of a jump differ in height. A negative value uses the agent's climb.
    float jump_height;
    // The least distance between links along one ledge. A negative value uses four times the agent's radius.
    float spacing;
    // How many threads to use, or 0 for all cores.
    uint32_t threads;
} WfLeapSettings;

// A drop, which is one-way, or a jump, which is two-way. As a link, it needs a `snap` of 0.
typedef struct WfLeap {
    struct WfVec3 from;
    struct WfVec3 to;
    WfLinkKind kind;
} WfLeap;

// How a link is used. Lengths are metres. A null pointer stands for the defaults.
typedef struct WfLinkSettings {
    uint32_t struct_size;
    // The link's area, whose cost multiplies the link's. A filter that excludes the area does not take the link.
    uint32_t area;
    // A value for the game's own use. Paths and events give it back.
    uint64_t tag;
    float width;
    // The cost in metres of plain ground. A negative value uses the link's length.
    float cost;
    // How long a crossing takes. With a negative value, the agent crosses at its own speed.
    float seconds;
    // An end attaches to mesh this near, plus the agent's radius.
    float snap;
    // How many agents may be on the link at once, or 0 for no limit.
    uint32_t capacity;
    // A bit for each agent type that may use it.
    uint32_t agent_types;
    bool two_way;
    // Whether the game moves agents over it, and completes or cancels each crossing.
    bool manual;
    bool enabled;
    // This has no effect. It fills bytes that are padding in an older caller's struct.
    uint32_t reserved;
    WfLinkKind kind;
} WfLinkSettings;

// An end of a link that has no mesh in reach. It attaches by itself when that changes.
typedef struct WfDanglingEnd {
    uint64_t link;
    struct WfVec3 position;
    // The type whose mesh it misses.
    uint32_t agent_type;
} WfDanglingEnd;

// How an obstacle behaves. A null pointer stands for the defaults.
typedef struct WfObstacleSettings {
    uint32_t struct_size;
    // The obstacle counts as moved once any part of it is this many metres from where it was.
    float move_threshold;
    // For how many seconds it must rest to carve again.
    float time_to_stationary;
    bool enabled;
    // Whether it cuts the mesh.
    bool carves;
    // Whether agents steer round it while it is not carving.
    bool avoided;
    // Whether its hole closes while it moves. If not, the hole follows it.
    bool carve_only_when_stationary;
} WfObstacleSettings;

// An obstacle, as last edited.
typedef struct WfObstacleInfo {
    struct WfVec3 position;
    struct WfQuat rotation;
    // Whether it cuts the mesh, or will at the next publish.
    bool is_carving;
} WfObstacleInfo;

// A shard's place in its bake.
typedef struct WfShardInfo {
    // The shard's number, counted from 0.
    uint32_t index;
    // How many shards the whole bake has.
    uint32_t count;
    // How many of its tiles have ground for the first agent.
    uint32_t tile_count;
} WfShardInfo;

// A volume as a whole.
typedef struct WfVolumeInfo {
    // About how many bytes it takes.
    uint64_t memory;
    // The box that fliers stay in.
    struct WfAabb bounds;
} WfVolumeInfo;

// A cube of a volume that is all free or all solid.
typedef struct WfVolumeCell {
    // Its lowest corner.
    struct WfVec3 min;
    // Its side, in metres.
    float size;
    bool solid;
} WfVolumeCell;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Defines an area, or changes its default cost per metre, and gives its number. Here and below, `owner` is a world, a
// level, a plan or a polygon mesh.
WfStatus wf_define_area(void *owner, const char *name, float cost, uint32_t *area);

// Gives the number of the area with this name.
WfStatus wf_find_area(void *owner, const char *name, uint32_t *area);

// Sets whether queries and agents enter an area, unless their filter says otherwise.
WfStatus wf_set_area_included(void *owner, uint32_t area, bool included);

// Sets what a metre of an area costs, unless a filter says otherwise.
WfStatus wf_set_area_cost(void *owner, uint32_t area, float cost);

// Gives how many areas are defined. Their numbers run from 0.
WfStatus wf_area_count(void *owner, uint32_t *count);

// Gives what a metre of an area costs, and whether queries and agents enter it.
WfStatus wf_area(void *owner, uint32_t area, float *cost, bool *included);

// Gives an area's name.
WfStatus wf_area_name(void *owner, uint32_t area, char *name, size_t capacity, size_t *count);

// Fills in the defaults, which are those of a walking person. `size` is the size of the struct.
WfStatus wf_default_agent_settings(struct WfAgentSettings *out, size_t size);

// Adds an agent, and gives its id.
WfStatus wf_spawn(struct WfWorld *world,
                  struct WfVec3 position,
                  const struct WfAgentSettings *settings,
                  const struct WfFilter *filter,
                  uint64_t *agent);

WfStatus wf_despawn(struct WfWorld *world, uint64_t agent);

// Replaces an agent's settings and its filter.
WfStatus wf_set_agent(struct WfWorld *world,
                      uint64_t agent,
                      const struct WfAgentSettings *settings,
                      const struct WfFilter *filter);

// A stopped agent stands and blocks others. It keeps its move.
WfStatus wf_set_agent_stopped(struct WfWorld *world, uint64_t agent, bool stopped);

// Takes an agent out of the simulation or puts it back, for games that pool their agents.
WfStatus wf_set_agent_enabled(struct WfWorld *world, uint64_t agent, bool enabled);

// Puts an agent elsewhere. Its move goes on from there.
WfStatus wf_warp(struct WfWorld *world, uint64_t agent, struct WfVec3 position);

WfStatus wf_set_facing(struct WfWorld *world, uint64_t agent, struct WfVec3 direction);

// Reports where the game has moved `count` agents. It stops at the first error.
WfStatus wf_report_positions(struct WfWorld *world,
                             const uint64_t *agents,
                             const struct WfVec3 *positions,
                             size_t count);

// Gives an agent's settings.
WfStatus wf_agent_settings(struct WfWorld *world, uint64_t agent, struct WfAgentSettings *out, size_t size);

// Replaces an agent's settings, and keeps its filter.
WfStatus wf_set_agent_settings(struct WfWorld *world, uint64_t agent, const struct WfAgentSettings *settings);

// Replaces an agent's filter, and keeps its settings.
WfStatus wf_set_agent_filter(struct WfWorld *world, uint64_t agent, const struct WfFilter *filter);

// Gives an agent a key, numbered from 0 to 31, or takes it away.
WfStatus wf_set_agent_key(struct WfWorld *world, uint64_t agent, uint32_t key, bool held);

// Gives the events of the last step and of the calls before it. They stay until the next step. `size` is the size of
// one event.
WfStatus wf_events(struct WfWorld *world, struct WfEvent *events, size_t size, size_t capacity, size_t *count);

// Ends the crossing of a manual link, with the agent at `landing`.
WfStatus wf_complete_crossing(struct WfWorld *world, struct WfCrossing crossing, struct WfVec3 landing);

// Cancels the crossing of a manual link. The agent turns back, and its move ends as blocked.
WfStatus wf_cancel_crossing(struct WfWorld *world, struct WfCrossing crossing);

// Fills in the defaults, which form a line. `size` is the size of the struct.
WfStatus wf_default_formation_settings(struct WfFormationSettings *out, size_t size);

// Adds a formation, which agents join by `wf_move_in_formation`. Only a custom shape takes a list of slots.
WfStatus wf_add_formation(struct WfWorld *world,
                          uint64_t leader,
                          const struct WfFormationSettings *settings,
                          const struct WfSlot *slots,
                          size_t count,
                          uint64_t *id);

// Changes a formation's leader and shape.
WfStatus wf_set_formation(struct WfWorld *world,
                          uint64_t id,
                          uint64_t leader,
                          const struct WfFormationSettings *settings,
                          const struct WfSlot *slots,
                          size_t count);

WfStatus wf_remove_formation(struct WfWorld *world, uint64_t id);

// Gives each of `count` agents a place of its own round a goal, `spacing` metres apart. `out` is null, or has room for
// `count` requests.
WfStatus wf_move_in_rings(struct WfWorld *world,
                          const uint64_t *agents,
                          size_t count,
                          struct WfVec3 goal,
                          float spacing,
                          const struct WfMoveSettings *settings,
                          struct WfRequest *out);

// Sends `count` agents to a place, where they form up. `id` gets the formation, which lasts until they have. `out` is
// null, or has room for `count` requests.
WfStatus wf_form_up(struct WfWorld *world,
                    const uint64_t *agents,
                    size_t count,
                    struct WfVec3 goal,
                    const struct WfFormationSettings *formation,
                    const struct WfSlot *slots,
                    size_t slot_count,
                    const struct WfMoveSettings *settings,
                    uint64_t *id,
                    struct WfRequest *out);

// Gives a formation's members as of the last step.
WfStatus wf_formation_members(struct WfWorld *world,
                              uint64_t id,
                              struct WfFormationMember *members,
                              size_t capacity,
                              size_t *count);

// Fills in the defaults. `size` is the size of the struct.
WfStatus wf_default_move_settings(struct WfMoveSettings *out, size_t size);

// Sends an agent to a place. Like every move, it replaces the one that the agent has, unless it interrupts that.
WfStatus wf_move_to(struct WfWorld *world,
                    uint64_t agent,
                    struct WfVec3 goal,
                    const struct WfMoveSettings *settings,
                    struct WfRequest *out);

// Sends an agent to whichever of these places is the cheapest to reach.
WfStatus wf_move_to_nearest(struct WfWorld *world,
                            uint64_t agent,
                            const struct WfVec3 *goals,
                            size_t count,
                            const struct WfMoveSettings *settings,
                            struct WfRequest *out);

// Sends an agent to another agent, wherever that one goes.
WfStatus wf_follow(struct WfWorld *world,
                   uint64_t agent,
                   uint64_t target,
                   const struct WfMoveSettings *settings,
                   struct WfRequest *out);

// Sends an agent round these waypoints, or else back and forth along them.
WfStatus wf_patrol(struct WfWorld *world,
                   uint64_t agent,
                   const struct WfWaypoint *waypoints,
                   size_t count,
                   bool looping,
                   const struct WfMoveSettings *settings,
                   struct WfRequest *out);

// Sends an agent to a slot in a formation, which it then keeps as the formation moves.
WfStatus wf_move_in_formation(struct WfWorld *world,
                              uint64_t agent,
                              uint64_t formation,
                              const struct WfMoveSettings *settings,
                              struct WfRequest *out);

// Changes the goal of a move.
WfStatus wf_move_goal(struct WfWorld *world, struct WfRequest request, struct WfVec3 goal);

// A paused move keeps its agent standing, and its time limit does not run.
WfStatus wf_set_move_paused(struct WfWorld *world, struct WfRequest request, bool paused);

// Ends a move as aborted. Its event gives `reason` back as its number.
WfStatus wf_abort_move(struct WfWorld *world, struct WfRequest request, uint32_t reason);

// Aborts whatever move an agent has.
WfStatus wf_reset_path(struct WfWorld *world, uint64_t agent);

// Keeps an agent with another, at an offset from it: x to its right, y above it and z ahead of it.
WfStatus wf_escort(struct WfWorld *world,
                   uint64_t agent,
                   uint64_t target,
                   struct WfVec3 offset,
                   const struct WfMoveSettings *settings,
                   struct WfRequest *out);

// Makes an agent run until every threat is `safe_distance` metres away. It looks `within` metres ahead for its way, or
// with a negative value as far as is safe, and at least 10 m.
WfStatus wf_flee(struct WfWorld *world,
                 uint64_t agent,
                 const struct WfThreat *threats,
                 size_t count,
                 float safe_distance,
                 float within,
                 const struct WfMoveSettings *settings,
                 struct WfRequest *out);

// Has an agent go at a velocity until its next order, sliding along walls. Its moves are aborted.
WfStatus wf_steer(struct WfWorld *world, uint64_t agent, struct WfVec3 velocity);

// Like `wf_abort_move`, for a `WfAbortReason`.
WfStatus wf_abort_move_for(struct WfWorld *world, struct WfRequest request, uint8_t reason);

// Fills in the defaults.
WfStatus wf_default_orca_settings(struct WfOrcaSettings *out, size_t size);

// Creates a solver.
WfStatus wf_orca_create(const struct WfOrcaSettings *settings, struct WfOrca **out);

// Replaces each mover's velocity with a level one that avoids the others and the walls. Heights are ignored.
WfStatus wf_orca_on_ground(struct WfOrca *orca,
                           struct WfMover *movers,
                           size_t count,
                           const struct WfSegment *walls,
                           size_t wall_count);

// Replaces each mover's velocity with one that avoids the others in three dimensions.
WfStatus wf_orca_in_air(struct WfOrca *orca, struct WfMover *movers, size_t count);

WfStatus wf_snapshot_take(struct WfWorld *world, struct WfSnapshot **out);

// Restores a snapshot, from earlier or later. Ids mean what they did then, and query objects follow.
WfStatus wf_restore(struct WfWorld *world, struct WfSnapshot *snapshot);

// Creates a new world from a snapshot.
WfStatus wf_world_from_snapshot(struct WfSnapshot *snapshot, struct WfWorld **out);

// Writes a snapshot as a self-contained file.
WfStatus wf_snapshot_save(struct WfSnapshot *snapshot, uint8_t *bytes, size_t capacity, size_t *count);

// Reads a snapshot file. A world that is made from it has the same coordinates as after `wf_world_load`.
WfStatus wf_snapshot_load(const uint8_t *bytes, size_t length, struct WfSnapshot **out);

// Like `wf_snapshot_load`, but such a world's positions are relative to `origin`, unless that is null.
WfStatus wf_snapshot_load_at(const uint8_t *bytes,
                             size_t length,
                             const struct WfOrigin *origin,
                             struct WfSnapshot **out);

// Gives how many steps had been made when a snapshot was taken.
WfStatus wf_snapshot_tick(struct WfSnapshot *snapshot, uint64_t *tick);

// Fills in the settings that a new world has. `size` is the size of the struct.
WfStatus wf_default_crowd_settings(struct WfCrowdSettings *out, size_t size);

WfStatus wf_set_crowd_settings(struct WfWorld *world, const struct WfCrowdSettings *settings);

// Sets the observers, such as cameras. Agents far from all of them are simulated in less detail. With no observers,
// every agent gets full detail.
WfStatus wf_set_observers(struct WfWorld *world, const struct WfVec3 *points, size_t count);

// Advances by `dt` seconds: publishes edits, searches within the budget, and moves the agents.
WfStatus wf_step(struct WfWorld *world, float dt);

// Gives a hash that is the same on all machines whose simulations agree.
WfStatus wf_state_hash(struct WfWorld *world, uint64_t *hash);

// Gives the settings that a world's agents run with.
WfStatus wf_crowd_settings(struct WfWorld *world, struct WfCrowdSettings *out, size_t size);

// Fails with the name of the first setting that is out of range. A world checks this itself.
WfStatus wf_validate_crowd_settings(const struct WfCrowdSettings *settings);

// Gives what the last step cost.
WfStatus wf_step_stats(struct WfWorld *world, struct WfStepStats *out, size_t size);

// Reads one agent. `size` is the size of the result.
WfStatus wf_agent(struct WfWorld *world, uint64_t agent, struct WfAgentView *out, size_t size);

// Reads all agents, in the order of their indices. `size` is the size of one view.
WfStatus wf_agents(struct WfWorld *world, struct WfAgentView *agents, size_t size, size_t capacity, size_t *count);

// Gives the corners that are ahead of an agent.
WfStatus wf_agent_corners(struct WfWorld *world, uint64_t agent, struct WfVec3 *points, size_t capacity, size_t *count);

// Gives the polygons under the line through an agent's corners, in order.
WfStatus wf_agent_corridor(struct WfWorld *world,
                           uint64_t agent,
                           struct WfPolygonId *polygons,
                           size_t capacity,
                           size_t *count);

// Gives the agents within `radius` metres of a point, nearest first. Disabled ones are left out.
WfStatus wf_agents_within(struct WfWorld *world,
                          struct WfVec3 point,
                          float radius,
                          uint64_t *agents,
                          size_t capacity,
                          size_t *count);

// Gives the agents in a box, in the order of their indices. Disabled ones are left out.
WfStatus wf_agents_in_box(struct WfWorld *world,
                          struct WfAabb bounds,
                          uint64_t *agents,
                          size_t capacity,
                          size_t *count);

// Gives the other agents that an agent may avoid, nearest first. It looks at every agent, so use it only for debugging.
WfStatus wf_agent_neighbours(struct WfWorld *world, uint64_t agent, uint64_t *agents, size_t capacity, size_t *count);

// Fills in the defaults.
WfStatus wf_default_check_settings(struct WfCheckSettings *out, size_t size);

// Lists what will get agents stuck, the most severe first. Steps and ceilings are found only with the level that the
// world was baked from, which may be null. Edits must be published first.
WfStatus wf_check(struct WfWorld *world,
                  struct WfLevel *level,
                  const struct WfCheckSettings *settings,
                  struct WfFindings **out);

// Says why an agent has no complete path to a goal. The list has one finding, or none if there is a path. Both ends snap
// within `snap` metres. `level` is as for `wf_check`, and this can take as long as a few bakes.
WfStatus wf_explain(struct WfWorld *world,
                    struct WfLevel *level,
                    struct WfVec3 from,
                    struct WfVec3 to,
                    const struct WfAgentSettings *agent,
                    const struct WfFilter *filter,
                    float snap,
                    struct WfFindings **out);

// Says why an agent type has no mesh at a point. The list has one finding, or none if there is mesh.
WfStatus wf_why_no_mesh(struct WfWorld *world, uint32_t agent_type, struct WfVec3 point, struct WfFindings **out);

// Says why a flier of this radius has no room at a point. The list has one finding, or none if it has room.
WfStatus wf_why_no_room(struct WfWorld *world, struct WfVec3 point, float radius, struct WfFindings **out);

// Lists the ground that an agent type has probably lost by mistake, such as floors that face down.
WfStatus wf_lost_ground(struct WfWorld *world, uint32_t agent_type, struct WfFindings **out);

// Gives the lines of a debug drawing for one agent type. `what` is WF_DRAW_ constants joined by `|`.
WfStatus wf_draw_lines(struct WfWorld *world,
                       uint32_t what,
                       uint32_t agent_type,
                       struct WfLine *lines,
                       size_t capacity,
                       size_t *count);

// Gives the triangles of the drawing whose lines `wf_draw_lines` gives.
WfStatus wf_draw_triangles(struct WfWorld *world,
                           uint32_t what,
                           uint32_t agent_type,
                           struct WfTriangle *triangles,
                           size_t capacity,
                           size_t *count);

// Creates an empty drawing. The points that it takes and gives are relative to `origin`, which may be null. Worlds and
// levels with another origin are moved to fit.
WfStatus wf_drawing_create(const struct WfOrigin *origin, struct WfDrawing **out);

// Empties a drawing.
WfStatus wf_drawing_clear(struct WfDrawing *drawing);

// Cuts away what has been added so far outside a box. Its bounds may be infinite: limit only Y to see one storey.
WfStatus wf_drawing_crop(struct WfDrawing *drawing, struct WfAabb bounds);

// Describes a drawing.
WfStatus wf_drawing_info(struct WfDrawing *drawing, struct WfDrawingInfo *out, size_t size);

// Gives all lines of a drawing, set by set.
WfStatus wf_drawing_lines(struct WfDrawing *drawing, struct WfLine *lines, size_t capacity, size_t *count);

// Gives all triangles of a drawing, surface by surface.
WfStatus wf_drawing_triangles(struct WfDrawing *drawing, struct WfTriangle *triangles, size_t capacity, size_t *count);

// Gives the sets that a drawing's lines fall into, in order.
WfStatus wf_drawing_line_sets(struct WfDrawing *drawing,
                              struct WfLineSet *sets,
                              size_t size,
                              size_t capacity,
                              size_t *count);

// Gives what one of those sets shows, such as "path".
WfStatus wf_drawing_line_set_name(struct WfDrawing *drawing, size_t index, char *name, size_t capacity, size_t *count);

// Gives the surfaces that a drawing's triangles fall into, in order.
WfStatus wf_drawing_surfaces(struct WfDrawing *drawing,
                             struct WfTriangleSet *surfaces,
                             size_t size,
                             size_t capacity,
                             size_t *count);

// Gives what one of those surfaces shows, such as "mesh-mud".
WfStatus wf_drawing_surface_name(struct WfDrawing *drawing, size_t index, char *name, size_t capacity, size_t *count);

// Gives the findings of a list.
WfStatus wf_findings(struct WfFindings *list, struct WfFinding *findings, size_t size, size_t capacity, size_t *count);

// Gives one finding of a list as a sentence.
WfStatus wf_finding_message(struct WfFindings *list, size_t index, char *message, size_t capacity, size_t *count);

// Gives the name of the object, the pattern or the area that one finding is about. It is empty if there is none.
WfStatus wf_finding_object(struct WfFindings *list, size_t index, char *name, size_t capacity, size_t *count);

// Adds an agent type's mesh, in a `WfColoring`.
WfStatus wf_drawing_add_mesh(struct WfDrawing *drawing, struct WfWorld *world, uint32_t agent_type, uint8_t coloring);

// Adds a `WfInsight`, which helps to see why an agent type's mesh came out as it did.
WfStatus wf_drawing_add_insight(struct WfDrawing *drawing, struct WfWorld *world, uint32_t agent_type, uint8_t insight);

// Adds a level's triangles in the colour of stone.
WfStatus wf_drawing_add_level(struct WfDrawing *drawing, struct WfLevel *level);

// Adds a level's triangles as a bake classifies them. Floor is green, and what is too steep is amber.
WfStatus wf_drawing_add_faces(struct WfDrawing *drawing, struct WfLevel *level, const struct WfBakeSettings *settings);

// Adds a world's obstacles and doors, and the links that an agent type may use.
WfStatus wf_drawing_add_items(struct WfDrawing *drawing, struct WfWorld *world, uint32_t agent_type);

// Adds a world's doors, and those of its obstacles whose ids are given.
WfStatus wf_drawing_add_obstacles(struct WfDrawing *drawing,
                                  struct WfWorld *world,
                                  const uint64_t *obstacles,
                                  size_t count);

// Adds the links that an agent type may use.
WfStatus wf_drawing_add_links(struct WfDrawing *drawing, struct WfWorld *world, uint32_t agent_type);

// Adds every agent that is in play. Those on their way are blue, those that wait amber, and those off the mesh red.
WfStatus wf_drawing_add_agents(struct WfDrawing *drawing, struct WfWorld *world);

// Adds one agent's corridor, route, neighbours and velocities.
WfStatus wf_drawing_add_agent_details(struct WfDrawing *drawing, struct WfWorld *world, uint64_t agent);

// Adds the edges of the box that fliers stay in.
WfStatus wf_drawing_add_bounds(struct WfDrawing *drawing, struct WfWorld *world);

// Adds the solid cells of a world's volume, and the outlines of the free ones at a height.
WfStatus wf_drawing_add_cells(struct WfDrawing *drawing, struct WfWorld *world, float height);

// Adds arrows along a flow field.
WfStatus wf_drawing_add_flow_field(struct WfDrawing *drawing, struct WfFlowField *field);

// Adds the outlines of a range.
WfStatus wf_drawing_add_reach(struct WfDrawing *drawing, struct WfReach *reach);

// Adds a pin at each finding of a check or an explanation: red for an error, amber for a warning and blue for a note.
WfStatus wf_drawing_add_findings(struct WfDrawing *drawing, struct WfFindings *list);

// Adds lines of sight. A clear one is green, and a blocked one is amber up to its hit.
WfStatus wf_drawing_add_sight_lines(struct WfDrawing *drawing,
                                    struct WfSight *sight,
                                    const struct WfSegment *lines,
                                    size_t count);

// Adds a path, with a dot at each end.
WfStatus wf_drawing_add_path(struct WfDrawing *drawing, const struct WfVec3 *points, size_t count);

// Adds a dot at each of `count` points, from yellow for no cost to purple for the highest. An infinite cost is grey.
WfStatus wf_drawing_add_costs(struct WfDrawing *drawing, const struct WfVec3 *points, const float *costs, size_t count);

// Adds the candidates of a range, as `wf_drawing_add_costs` does.
WfStatus wf_drawing_add_candidates(struct WfDrawing *drawing, const struct WfCandidate *candidates, size_t count);

// Adds a purple dot at each threat.
WfStatus wf_drawing_add_threats(struct WfDrawing *drawing, const struct WfVec3 *threats, size_t count);

// Adds three circles round each sphere of danger.
WfStatus wf_drawing_add_dangers(struct WfDrawing *drawing, const struct WfDanger *dangers, size_t count);

// Adds bold lines of your own, in one colour whose alpha is ignored.
WfStatus wf_drawing_add_lines(struct WfDrawing *drawing,
                              const char *name,
                              struct WfColor color,
                              const struct WfSegment *lines,
                              size_t count);

// Adds solid triangles of your own, in one colour whose alpha is ignored. There are three corners for each.
WfStatus wf_drawing_add_triangles(struct WfDrawing *drawing,
                                  const char *name,
                                  struct WfColor color,
                                  const struct WfVec3 *corners,
                                  size_t triangle_count);

// Reads OBJ, glTF, GLB, FBX, PLY and STL files, heightmaps and 2D maps into one level. `origin` is as for
// `wf_world_load_at`. Unless `warnings` is null, it gets a new list of the patterns and areas that chose nothing.
WfStatus wf_read_level(const char *const *paths,
                       size_t count,
                       const struct WfReadOptions *options,
                       const struct WfOrigin *origin,
                       struct WfFindings **warnings,
                       struct WfLevel **out);

// Creates the castle of the demo. `route` gets a start at the foot of its hill, and a goal on top of its tower.
WfStatus wf_castle(struct WfSegment *route, struct WfLevel **out);

// Takes another tool's mesh as it is: a Detour tile set, Polyanya's polygons, or a Moving AI grid or voxel map. `origin`
// and `warnings` are as for `wf_read_level`.
WfStatus wf_import_mesh(const char *path,
                        const struct WfOrigin *origin,
                        struct WfFindings **warnings,
                        struct WfWorld **out);

// Like `wf_world_load_at`, from a file.
WfStatus wf_read_world(const char *path, const struct WfOrigin *origin, struct WfWorld **out);

// Like `wf_world_save`, to a file. After a failure or a crash, the file has all of its old bytes or all of the new.
WfStatus wf_write_world(struct WfWorld *world, const char *path);

// Replaces a file with any bytes, such as those of a snapshot or a tile, as safely as `wf_write_world` does.
WfStatus wf_write_file(const char *path, const uint8_t *bytes, size_t length);

// Saves a drawing in the format that the path's extension gives: .obj, .glb, .svg or .png.
WfStatus wf_drawing_save(struct WfDrawing *drawing, const char *path, const struct WfPicture *picture);

// Writes a drawing as the bytes of a file in a `WfDrawingFormat`.
WfStatus wf_drawing_export(struct WfDrawing *drawing,
                           uint8_t format,
                           const struct WfPicture *picture,
                           uint8_t *bytes,
                           size_t capacity,
                           size_t *count);

// Calls `read`, during which this thread's calls that read files find these files and no others. Side files are found by
// their relative paths, as on a disk.
WfStatus wf_with_files(const struct WfMemoryFile *files,
                       size_t count,
                       void (*read)(void *user),
                       void *user);

// Fills in the defaults.
WfStatus wf_default_read_options(struct WfReadOptions *out, size_t size);

// Fills in options that replace nothing.
WfStatus wf_default_bake_options(struct WfBakeOptions *out, size_t size);

// Fills in the defaults.
WfStatus wf_default_picture(struct WfPicture *out, size_t size);

// Reads a scene file, but not yet its level.
WfStatus wf_scene_read(const char *path, struct WfScene **out);

// Parses a scene as if it had been read from `path`. Messages name that path, and the level is relative to it.
WfStatus wf_scene_from_text(const char *toml, const char *path, struct WfScene **out);

// Creates a scene that has nothing but the files of a level, or one .nav file.
WfStatus wf_scene_from_level(const char *const *paths, size_t count, struct WfScene **out);

// Gives the path of one of a scene's level files. They are numbered from 0, and an index past the last is `NotFound`.
WfStatus wf_scene_level_file(struct WfScene *scene, size_t index, char *path, size_t capacity, size_t *count);

// Reads a scene's level and bakes it. Unless it is to stay `bare`, it also gets its areas, obstacles, doors and links.
// `progress` may be null, and `origin` is as for `wf_world_load_at`.
WfStatus wf_scene_build(struct WfScene *scene,
                        const struct WfBakeOptions *options,
                        bool bare,
                        struct WfProgress *progress,
                        const struct WfOrigin *origin,
                        struct WfStage **out);

// Creates a copy of a bare stage that has a scene's items. This is quick, so an editor can keep the bare one.
WfStatus wf_scene_furnish(struct WfScene *scene,
                          struct WfStage *bare,
                          const struct WfBakeOptions *options,
                          struct WfStage **out);

// Like `wf_check`, on a stage that a scene has built, with the scene's agents, goals and connections too.
WfStatus wf_scene_check(struct WfScene *scene,
                        struct WfStage *stage,
                        const struct WfCheckSettings *settings,
                        struct WfFindings **out);

// Bakes shard `index` of `count` of a scene, counting from 0. `progress` and `warnings` may be null.
WfStatus wf_scene_build_shard(struct WfScene *scene,
                              size_t index,
                              size_t count,
                              const struct WfBakeOptions *options,
                              struct WfProgress *progress,
                              struct WfFindings **warnings,
                              struct WfShard **out);

// Joins the files of all shards of a scene into the stage that `wf_scene_build` gives, on this many threads.
WfStatus wf_merge_shards(const char *const *paths,
                         size_t count,
                         uint32_t threads,
                         const struct WfOrigin *origin,
                         struct WfStage **out);

// Creates a copy of a stage's world, with no agents. `wf_bake_report` says how long its bake took.
WfStatus wf_stage_world(struct WfStage *stage, struct WfWorld **out);

// Creates a copy of a stage's level. It is `NotFound` for a stage from a .nav file or from shards.
WfStatus wf_stage_level(struct WfStage *stage, struct WfLevel **out);

// Gives the name of one of a stage's agent types. A number past the last is `NotFound`.
WfStatus wf_stage_agent_type_name(struct WfStage *stage,
                                  uint32_t agent_type,
                                  char *name,
                                  size_t capacity,
                                  size_t *count);

// Lists the probable mistakes that a build found, such as a link that misses the mesh.
WfStatus wf_stage_warnings(struct WfStage *stage, struct WfFindings **out);

// Lists those of the warnings that `wf_scene_check` does not find again, each with its kind and severity.
WfStatus wf_stage_findings(struct WfStage *stage, struct WfFindings **out);

// Spawns a scene's agents in a copy of the stage that it built, and starts their moves.
WfStatus wf_simulation_create(struct WfScene *scene, struct WfStage *stage, struct WfSimulation **out);

// Applies the events that are due, and advances everything by one tick.
WfStatus wf_simulation_step(struct WfSimulation *simulation);

// Describes a simulation.
WfStatus wf_simulation_info(struct WfSimulation *simulation, struct WfSimulationInfo *out, size_t size);

// Gives how many of a simulation's moves have ended in a `WfMoveResult`.
WfStatus wf_simulation_results(struct WfSimulation *simulation, uint8_t result, uint64_t *count);

// Lists what is probably a mistake in a simulation's agents or events.
WfStatus wf_simulation_warnings(struct WfSimulation *simulation, struct WfFindings **out);

// Takes a snapshot of a simulation. Make a world from it, or restore one to it, to read or draw its agents and events.
WfStatus wf_simulation_snapshot(struct WfSimulation *simulation, struct WfSnapshot **out);

// Saves a simulation's state, its script's included.
WfStatus wf_simulation_bookmark(struct WfSimulation *simulation, struct WfBookmark **out);

// Restores one of a simulation's own bookmarks, from earlier or later.
WfStatus wf_simulation_return_to(struct WfSimulation *simulation, struct WfBookmark *bookmark);

// Starts to record a simulation: its agents' positions as CSV in `trace`, its events as lines of JSON in `events`, and an
// animation in `gif`. Any of these paths may be null, and so may the animation's `picture`.
WfStatus wf_recorder_create(struct WfSimulation *simulation,
                            const char *trace,
                            const char *events,
                            const char *gif,
                            const struct WfPicture *picture,
                            struct WfRecorder **out);

// Records a simulation's last step. Call it after each.
WfStatus wf_recorder_record(struct WfRecorder *recorder, struct WfSimulation *simulation);

// Completes the files, and replaces any older ones with them.
WfStatus wf_recorder_finish(struct WfRecorder *recorder);

// Frees the object of any handle, once the calls that are using it have returned. Null is allowed.
WfStatus wf_destroy(void *handle);

// Sends all later parallel and background work of this process to the game, so that the library starts no thread.
//
// `submit` is called from any thread with `user` and a job. It must arrange for `wf_run_job` to be called with that
// job soon, on any thread. `submit` and `user` must stay valid until they are replaced and the work under way has
// ended. `threads` is how many threads work together where a setting says 0, the calling one included. A null `submit`
// switches back to the library's own threads. A call that `submit` makes on a handle that is in use fails as `Deadlock`.
WfStatus wf_set_job_system(void (*submit)(void *user, uint64_t job),
                           void *user,
                           uint32_t threads);

// Runs a job, once. No call waits for a job that has not begun, and one that comes too late returns at once.
WfStatus wf_run_job(uint64_t job);

// Creates an empty level. All positions in it, and in its world, are relative to `origin`. A null origin is zero.
WfStatus wf_level_create(const struct WfOrigin *origin, struct WfLevel **out);

// Defines an area, or changes its cost per metre, and gives its number. Area 0 is "ground".
WfStatus wf_level_define_area(struct WfLevel *level, const char *name, float cost, uint32_t *area);

// Adds a copy of a mesh, and gives the id of that geometry. A null transform is the identity.
WfStatus wf_level_add_mesh(struct WfLevel *level,
                           const struct WfMesh *mesh,
                           const struct WfTransform *transform,
                           uint64_t *id);

// Adds a shape's faces, which all get one area, and gives the id of that geometry.
WfStatus wf_level_add_shape(struct WfLevel *level,
                            const struct WfShape *shape,
                            uint32_t area,
                            const struct WfTransform *transform,
                            uint64_t *id);

// Describes a level.
WfStatus wf_level_info(struct WfLevel *level, struct WfLevelInfo *out, size_t size);

// Gives every triangle of a level.
WfStatus wf_level_triangles(struct WfLevel *level, struct WfLevelTriangle *triangles, size_t capacity, size_t *count);

// Writes a level as a file, to give to a loaded world later.
WfStatus wf_level_save(struct WfLevel *level, uint8_t *bytes, size_t capacity, size_t *count);

// Reads what `wf_level_save` wrote. `origin` is as for `wf_world_load_at`.
WfStatus wf_level_load(const uint8_t *bytes, size_t length, const struct WfOrigin *origin, struct WfLevel **out);

// Fills in a mesh with no triangles. `size` is the size of the struct.
WfStatus wf_default_mesh(struct WfMesh *out, size_t size);

// Makes the closed surface of a shape, facing outwards.
WfStatus wf_tri_mesh_from_shape(const struct WfShape *shape, struct WfTriMesh **out);

// Makes a closed sphere, centred on zero.
WfStatus wf_tri_mesh_sphere(float radius, struct WfTriMesh **out);

// Makes terrain from heights, given row by row with `columns` in each. Sample i of row j lies at x = i * spacing and
// z = j * spacing. A NaN height makes a hole.
WfStatus wf_tri_mesh_heightmap(const float *heights,
                               size_t count,
                               size_t columns,
                               float spacing,
                               struct WfTriMesh **out);

// Gives a mesh's vertices.
WfStatus wf_tri_mesh_vertices(struct WfTriMesh *mesh, struct WfVec3 *vertices, size_t capacity, size_t *count);

// Gives three vertex indices for each of a mesh's triangles.
WfStatus wf_tri_mesh_indices(struct WfTriMesh *mesh, uint32_t *indices, size_t capacity, size_t *count);

// Gives the area of each of a mesh's triangles.
WfStatus wf_tri_mesh_triangle_areas(struct WfTriMesh *mesh, uint8_t *areas, size_t capacity, size_t *count);

// Creates a progress object with nothing done, which is not cancelled.
WfStatus wf_progress_create(struct WfProgress **out);

// Gives how much is done, from 0 to 1. A bake of both ground and air runs through that range twice.
WfStatus wf_progress_fraction(struct WfProgress *progress, float *fraction);

// Makes the bake return `Cancelled`.
WfStatus wf_progress_cancel(struct WfProgress *progress);

// Fills in a cube of one metre. `size` is the size of the struct.
WfStatus wf_default_shape(struct WfShape *out, size_t size);

// Returns the name of a `WfAgentState` for logs, such as "on_mesh". The text stays valid.
const char *wf_agent_state_name(uint8_t state);

// Returns the name of a `WfCause` for logs, such as "goal_off_mesh". The text stays valid.
const char *wf_cause_name(uint8_t cause);

// Returns the name of a `WfEventKind` for logs, such as "move_finished". The text stays valid.
const char *wf_event_kind_name(uint8_t kind);

// Returns the name of a `WfFindingKind` for logs, such as "narrow_gap". The text stays valid.
const char *wf_finding_kind_name(uint8_t kind);

// Returns the name of a `WfInvalidReason` for logs, such as "start_off_mesh". The text stays valid.
const char *wf_invalid_reason_name(uint8_t reason);

// Returns the name of a `WfLinkKind` for logs, such as "ladder". The text stays valid.
const char *wf_link_kind_name(uint8_t kind);

// Returns the name of a `WfMoveResult` for logs, such as "timed_out". The text stays valid.
const char *wf_move_result_name(uint8_t result);

// Returns the name of a `WfSeverity` for logs, such as "warning". The text stays valid.
const char *wf_severity_name(uint8_t severity);

// Returns the name of a `WfWait` for logs, such as "no_way". The text stays valid.
const char *wf_wait_name(uint8_t wait);

// Converts a length or a speed of a 2D game to metres.
WfStatus wf_plan_to_metres(float units_per_metre, float units, float *metres);

// Converts a length, a speed or a cost in metres to a 2D game's unit.
WfStatus wf_plan_to_units(float units_per_metre, float metres, float *units);

// Converts a point or a velocity of a 2D game to one of the library. Its x and y become X and Z.
WfStatus wf_plan_to_world(float units_per_metre, struct WfVec2 point, struct WfVec3 *position);

// Converts `count` positions or velocities of the library, such as the points of a path, to those of a 2D game.
WfStatus wf_plan_points(float units_per_metre, const struct WfVec3 *positions, size_t count, struct WfVec2 *points);

// Gives the rotation of an item that is turned this many degrees from a 2D game's +x towards its +y.
WfStatus wf_plan_rotation(float degrees, struct WfQuat *rotation);

// Fills in the settings that bake a mesh for agents of this radius, in a 2D game's unit.
WfStatus wf_plan_bake_settings(float units_per_metre, float radius, struct WfBakeSettings *out, size_t size);

// Fills in the settings of an agent with this radius and speed, in a 2D game's unit.
WfStatus wf_plan_agent_settings(float units_per_metre,
                                float radius,
                                float speed,
                                struct WfAgentSettings *out,
                                size_t size);

// Fills in a polygon with no points.
WfStatus wf_default_plan_shape(struct WfPlanShape *out, size_t size);

// Creates an empty plan for a game in which this many units make a metre.
WfStatus wf_plan_create(float units_per_metre, struct WfPlan **out);

// Adds ground. Agents keep their radius from its edges and holes, but see across them.
WfStatus wf_plan_add_floor(struct WfPlan *plan, const struct WfPlanShape *shape);

// Adds a wall, which blocks walking, sight and snapping however thin it is.
WfStatus wf_plan_add_wall(struct WfPlan *plan, const struct WfPlanShape *shape);

// Gives an area to the ground within a shape. Where areas overlap, the one that was defined first counts.
WfStatus wf_plan_add_area(struct WfPlan *plan, const struct WfPlanShape *shape, uint32_t area);

// Creates a level to bake, which has the plan's triangles and areas.
WfStatus wf_plan_to_level(struct WfPlan *plan, struct WfLevel **out);

// Makes the plan's triangles, in metres, to put several plans in one level or to replace one in a running world.
WfStatus wf_plan_to_mesh(struct WfPlan *plan, struct WfTriMesh **out);

// Fills in the defaults.
WfStatus wf_default_batch_settings(struct WfBatchSettings *out, size_t size);

// Finds a path for each of `count` pairs of start and goal. `out` is null, or has room for `count` results. The query
// object keeps the paths for `wf_select_path`.
WfStatus wf_paths(struct WfQuery *query,
                  const struct WfSegment *ends,
                  size_t count,
                  const struct WfFilter *filter,
                  const struct WfBatchSettings *settings,
                  struct WfPathInfo *out,
                  size_t size);

// Like `wf_paths`, for a ball in the air. With 0 threads it uses all cores.
WfStatus wf_flight_paths(struct WfQuery *query,
                         const struct WfSegment *ends,
                         size_t count,
                         float radius,
                         uint32_t threads,
                         struct WfPathInfo *out,
                         size_t size);

// Makes one path of the last batch the last path, so that `wf_path_points` and the like read it.
WfStatus wf_select_path(struct WfQuery *query, size_t index);

// Gives what a complete path would cost, in metres of plain ground. It is infinite if there is none.
WfStatus wf_path_cost(struct WfQuery *query,
                      struct WfVec3 from,
                      struct WfVec3 to,
                      const struct WfFilter *filter,
                      float *cost);

// Gives the cost of walking to each of `count` points, from a single search. It is infinite for one that cannot be
// reached. `costs` has room for `count` numbers.
WfStatus wf_costs(struct WfQuery *query,
                  struct WfVec3 from,
                  const struct WfVec3 *points,
                  size_t count,
                  const struct WfFilter *filter,
                  float *costs);

// Fills in costs that change nothing.
WfStatus wf_default_path_costs(struct WfPathCosts *out, size_t size);

// Finds a path with costs that hold for this query alone.
WfStatus wf_path_with(struct WfQuery *query,
                      struct WfVec3 from,
                      struct WfVec3 to,
                      const struct WfFilter *filter,
                      const struct WfPathCosts *costs,
                      struct WfPathInfo *out,
                      size_t size);

// Finds a curve through the volume for a ball. Read it with `wf_path_points`. `size` is the size of the result.
WfStatus wf_flight_path(struct WfQuery *query,
                        struct WfVec3 from,
                        struct WfVec3 to,
                        float radius,
                        struct WfPathInfo *out,
                        size_t size);

// Finds the nearest point within the snap distance at which a ball has room.
WfStatus wf_flight_nearest(struct WfQuery *query, struct WfVec3 point, float radius, struct WfHit *out, size_t size);

// Finds where a moving ball is first stopped, if it is.
WfStatus wf_sphere_cast(struct WfQuery *query,
                        struct WfVec3 from,
                        struct WfVec3 to,
                        float radius,
                        struct WfHit *out,
                        size_t size);

// Picks a random point at which a ball has room. The same seed gives the same point.
WfStatus wf_flight_random_point(struct WfQuery *query, float radius, uint64_t seed, struct WfHit *out, size_t size);

// Gives whether a ball has its centre in the volume's box, and touches nothing solid.
WfStatus wf_flight_is_free(struct WfQuery *query, struct WfVec3 point, float radius, bool *is_free);

// Gives whether a ball can fly from one point to another.
WfStatus wf_flight_is_reachable(struct WfQuery *query,
                                struct WfVec3 from,
                                struct WfVec3 to,
                                float radius,
                                bool *reachable);

// Gives how many cubes the last search in the air looked at.
WfStatus wf_flight_expansions(struct WfQuery *query, uint64_t *expansions);

// Creates an idle field, with the world and the present snap distance of a query object.
WfStatus wf_flow_field_create(struct WfQuery *query, struct WfFlowField **out);

// Creates a copy of one of the fields that a world's agents share, as far as it has grown. They are numbered from 0, and
// an index past the last is `NotFound`.
WfStatus wf_flow_field_of_agents(struct WfWorld *world,
                                 size_t index,
                                 struct WfFlowField **out);

// Starts a field anew on the newest mesh. Goals that are too far from the mesh are left out.
WfStatus wf_flow_field_start(struct WfFlowField *field,
                             const struct WfVec3 *goals,
                             size_t count,
                             const struct WfFilter *filter,
                             WfSearchStatus *status);

// Like `wf_flow_field_start`, but builds the whole field at once.
WfStatus wf_flow_field_build(struct WfFlowField *field,
                             const struct WfVec3 *goals,
                             size_t count,
                             const struct WfFilter *filter);

// Spreads from the goals for at most `budget` expansions. What the field has covered can be sampled at once.
WfStatus wf_flow_field_step(struct WfFlowField *field, uint64_t budget, WfSearchStatus *status);

// Gives how far a field has got, and how many bytes it has in use.
WfStatus wf_flow_field_status(struct WfFlowField *field, WfSearchStatus *status, uint64_t *memory);

// Drops what a field has covered.
WfStatus wf_flow_field_cancel(struct WfFlowField *field);

// Gives the way on from a point. A point that the field has not covered yet is `Unfinished`.
WfStatus wf_flow_field_sample(struct WfFlowField *field, struct WfVec3 point, struct WfFlowSample *out, size_t size);

// Makes the whole way from a point the last path of `query`.
WfStatus wf_flow_field_path(struct WfFlowField *field,
                            struct WfQuery *query,
                            struct WfVec3 from,
                            struct WfPathInfo *out,
                            size_t size);

// Creates a query object for one agent type's mesh, and for the volume. Points snap to them within `snap` metres; 2 is
// usual. The object may outlive the world.
WfStatus wf_query_create(struct WfWorld *world, uint32_t agent_type, float snap, struct WfQuery **out);

// Sets how many metres a point may lie from the mesh or from free space, and still be snapped to it.
WfStatus wf_set_snap(struct WfQuery *query, float snap);

// Sets the keys and the costs of later queries in the air. An excluded area counts as solid.
WfStatus wf_set_flight_filter(struct WfQuery *query, const struct WfFilter *filter);

// Makes later flights keep between two heights above whatever is below them. With a negative `highest`, any will do.
WfStatus wf_set_flight_altitude(struct WfQuery *query, float lowest, float highest);

// Gives how much work the last search on the ground took, in a measure that is the same on every machine.
WfStatus wf_expansions(struct WfQuery *query, uint64_t *expansions);

// Gives the points of the last path or flight.
WfStatus wf_path_points(struct WfQuery *query, struct WfVec3 *points, size_t capacity, size_t *count);

// Gives the links of the last path. `size` is the size of one link.
WfStatus wf_path_links(struct WfQuery *query, struct WfPathLink *links, size_t size, size_t capacity, size_t *count);

// Gives the polygons that the last path runs through, in order. A flight has none.
WfStatus wf_path_polygons(struct WfQuery *query, struct WfPolygonId *polygons, size_t capacity, size_t *count);

// Gives the doors that the last path or flight passes through, in order.
WfStatus wf_path_doors(struct WfQuery *query, uint64_t *doors, size_t capacity, size_t *count);

// Gives the sharp corners of the line that the last flight's curve was fitted to. For a path, it gives the points.
WfStatus wf_path_corners(struct WfQuery *query, struct WfVec3 *points, size_t capacity, size_t *count);

// Gives the point this many metres along the last path or flight, or else its nearer end.
WfStatus wf_path_point_at(struct WfQuery *query, float distance, struct WfVec3 *point);

// Finds a path. `flags` is 0, or WF_PATH_ constants joined by `|`. `size` is the size of the result.
WfStatus wf_path(struct WfQuery *query,
                 struct WfVec3 from,
                 struct WfVec3 to,
                 const struct WfFilter *filter,
                 uint32_t flags,
                 struct WfPathInfo *out,
                 size_t size);

// Gives whether a complete path exists. This is often much faster than finding it.
WfStatus wf_is_reachable(struct WfQuery *query,
                         struct WfVec3 from,
                         struct WfVec3 to,
                         const struct WfFilter *filter,
                         bool *reachable);

// Finds a path to the goal that is cheapest to reach. If none can be reached, the result's `goal` is -1.
WfStatus wf_path_to_nearest(struct WfQuery *query,
                            struct WfVec3 from,
                            const struct WfVec3 *goals,
                            size_t count,
                            const struct WfFilter *filter,
                            struct WfPathInfo *out,
                            size_t size);

// Finds a path to the place, within a cost, that is furthest for the nearest threat to walk to. It passes no threat.
WfStatus wf_path_away(struct WfQuery *query,
                      struct WfVec3 from,
                      const struct WfVec3 *threats,
                      size_t count,
                      float within,
                      const struct WfFilter *filter,
                      struct WfPathInfo *out,
                      size_t size);

// Moves the last path `clearance` metres further from walls, where there is room. Give the filter that it was found with.
WfStatus wf_keep_clearance(struct WfQuery *query,
                           float clearance,
                           const struct WfFilter *filter,
                           struct WfPathInfo *out,
                           size_t size);

// Like `wf_keep_clearance`, and also rounds the corners. The clearance may be 0.
WfStatus wf_round_corners(struct WfQuery *query,
                          float clearance,
                          const struct WfFilter *filter,
                          struct WfPathInfo *out,
                          size_t size);

// Adds points to the last path, so that it stays within 0.25 m of the ground.
WfStatus wf_follow_ground(struct WfQuery *query, struct WfPathInfo *out, size_t size);

// Finds the nearest point of the mesh within the snap distance. Here and below, `size` is the size of the result.
WfStatus wf_nearest(struct WfQuery *query,
                    struct WfVec3 point,
                    const struct WfFilter *filter,
                    struct WfHit *out,
                    size_t size);

// Walks straight along the surface. The position is the furthest that it gets, blocked or not.
WfStatus wf_raycast(struct WfQuery *query,
                    struct WfVec3 from,
                    struct WfVec3 to,
                    const struct WfFilter *filter,
                    struct WfHit *out,
                    size_t size);

// Finds where one frame's movement ends, sliding along walls.
WfStatus wf_slide(struct WfQuery *query,
                  struct WfVec3 from,
                  struct WfVec3 to,
                  const struct WfFilter *filter,
                  struct WfHit *out,
                  size_t size);

// Finds the nearest edge of the mesh within `radius` metres.
WfStatus wf_nearest_wall(struct WfQuery *query,
                         struct WfVec3 from,
                         float radius,
                         const struct WfFilter *filter,
                         struct WfHit *out,
                         size_t size);

// Picks a random point anywhere on the mesh. The same seed gives the same point.
WfStatus wf_random_point(struct WfQuery *query,
                         uint64_t seed,
                         const struct WfFilter *filter,
                         struct WfHit *out,
                         size_t size);

// Picks a random point that can be reached within `radius` metres. The same seed gives the same point.
WfStatus wf_random_point_near(struct WfQuery *query,
                              struct WfVec3 from,
                              float radius,
                              uint64_t seed,
                              const struct WfFilter *filter,
                              struct WfHit *out,
                              size_t size);

// Like `wf_nearest`, within a box that reaches `half_size` from the point along each axis.
WfStatus wf_nearest_in_box(struct WfQuery *query,
                           struct WfVec3 point,
                           struct WfVec3 half_size,
                           const struct WfFilter *filter,
                           struct WfHit *out,
                           size_t size);

// Finds the ground right above or below a point, on the nearest storey within the snap distance.
WfStatus wf_height_at(struct WfQuery *query,
                      struct WfVec3 point,
                      const struct WfFilter *filter,
                      struct WfHit *out,
                      size_t size);

// Like `wf_raycast`, and keeps what the ray crosses for `wf_crossed_polygons` and `wf_crossed_doors`.
WfStatus wf_raycast_crossing(struct WfQuery *query,
                             struct WfVec3 from,
                             struct WfVec3 to,
                             const struct WfFilter *filter,
                             struct WfHit *out,
                             size_t size);

// Gives the polygons that the last `wf_raycast_crossing` crossed, in order.
WfStatus wf_crossed_polygons(struct WfQuery *query, struct WfPolygonId *polygons, size_t capacity, size_t *count);

// Gives the doors that it passed through, in order.
WfStatus wf_crossed_doors(struct WfQuery *query, uint64_t *doors, size_t capacity, size_t *count);

// Gives every polygon of the mesh, tile by tile.
WfStatus wf_polygons(struct WfQuery *query, struct WfPolygon *polygons, size_t size, size_t capacity, size_t *count);

// Reads one polygon.
WfStatus wf_polygon(struct WfQuery *query, struct WfPolygonId id, struct WfPolygon *out, size_t size);

// Gives a polygon's vertices, counter-clockwise seen from above.
WfStatus wf_polygon_vertices(struct WfQuery *query,
                             struct WfPolygonId id,
                             struct WfVec3 *vertices,
                             size_t capacity,
                             size_t *count);

// Gives what lies across the edge from each vertex to the next. At the edge of the mesh that is zero.
WfStatus wf_polygon_neighbours(struct WfQuery *query,
                               struct WfPolygonId id,
                               struct WfPolygonId *neighbours,
                               size_t capacity,
                               size_t *count);

// Gives the height of the ground at a point within a polygon.
WfStatus wf_polygon_height_at(struct WfQuery *query, struct WfPolygonId id, float x, float z, float *height);

// Gives the edge that a polygon shares with a neighbour, from its left end to its right as one leaves. It is
// `NotFound` for any other polygon.
WfStatus wf_polygon_portal_to(struct WfQuery *query,
                              struct WfPolygonId id,
                              struct WfPolygonId neighbour,
                              struct WfSegment *portal);

// Creates an empty range, with the world and the present snap distance of a query object.
WfStatus wf_reach_create(struct WfQuery *query, struct WfReach **out);

// Finds all the ground of the newest mesh that costs at most `within` from a start.
WfStatus wf_reach_build(struct WfReach *reach, struct WfVec3 from, float within, const struct WfFilter *filter);

// Empties a range.
WfStatus wf_reach_clear(struct WfReach *reach);

// Gives the square metres of ground in range, seen from above.
WfStatus wf_reach_area(struct WfReach *reach, double *area);

// Gives how many polygons the search expanded.
WfStatus wf_reach_expansions(struct WfReach *reach, uint64_t *expansions);

// Gives the cost of walking to a point. It is infinite if the point is not in range.
WfStatus wf_reach_cost_at(struct WfReach *reach, struct WfVec3 point, float *cost);

// Makes the way to a point the last path of `query`, with no further search. It is invalid if the point is not in range.
WfStatus wf_reach_path(struct WfReach *reach,
                       struct WfQuery *query,
                       struct WfVec3 to,
                       struct WfPathInfo *out,
                       size_t size);

// Gives the points of the closed lines round a range, one line after another. The last point of each is its first.
WfStatus wf_reach_outlines(struct WfReach *reach, struct WfVec3 *points, size_t capacity, size_t *count);

// Gives how many points each of those lines has.
WfStatus wf_reach_outline_sizes(struct WfReach *reach, uint32_t *sizes, size_t capacity, size_t *count);

// Gives points that are spread over a range, about `spacing` metres apart. The same seed gives the same points.
WfStatus wf_reach_candidates(struct WfReach *reach,
                             float spacing,
                             uint64_t seed,
                             struct WfCandidate *candidates,
                             size_t capacity,
                             size_t *count);

// Finds the one of the candidates that `score` rates highest. A score of NaN rules a candidate out.
WfStatus wf_reach_best(struct WfReach *reach,
                       float spacing,
                       uint64_t seed,
                       float (*score)(void *user, const struct WfCandidate *candidate),
                       void *user,
                       struct WfCandidate *out,
                       bool *found);

// Finds the cheapest point in range that `accept` allows. It can miss a patch that is narrower than half a metre.
WfStatus wf_reach_cheapest(struct WfReach *reach,
                           bool (*accept)(void *user, const struct WfVec3 *point),
                           void *user,
                           struct WfCandidate *out,
                           bool *found);

// Finds the cheapest place in range where a point `eye` metres above the ground is hidden from all the threats. Give each
// threat as the position of its eyes. The place lies `margin` metres inside the shadows, which should be at least the
// `accept` of the move that goes there.
WfStatus wf_reach_cover(struct WfReach *reach,
                        struct WfSight *sight,
                        const struct WfVec3 *threats,
                        size_t count,
                        float eye,
                        float margin,
                        struct WfCandidate *out,
                        bool *found);

// Creates an index with no paths.
WfStatus wf_route_index_create(struct WfRouteIndex **out);

// Stores a query object's last path or flight under a key, in place of the one that was there.
WfStatus wf_route_index_set(struct WfRouteIndex *index, uint32_t key, struct WfQuery *query);

// Forgets the path under a key, if there is one.
WfStatus wf_route_index_remove(struct WfRouteIndex *index, uint32_t key);

// Gives the keys of the paths that cross what `wf_changes` describes. Any other path can still be walked.
WfStatus wf_route_index_crossed_by(struct WfRouteIndex *index,
                                   struct WfWorld *world,
                                   uint32_t *keys,
                                   size_t capacity,
                                   size_t *count);

// Creates an empty route on the mesh of a query object.
WfStatus wf_route_create(struct WfQuery *query, struct WfRoute **out);

// Plans a way without making its path. `query` does the search.
WfStatus wf_route_plan(struct WfRoute *route,
                       struct WfQuery *query,
                       struct WfVec3 from,
                       struct WfVec3 to,
                       const struct WfFilter *filter);

// Describes a route.
WfStatus wf_route_info(struct WfRoute *route, struct WfRouteInfo *out, size_t size);

// Gives the portals that no stage has reached yet. The last is where the route ends.
WfStatus wf_route_portals(struct WfRoute *route, struct WfVec3 *portals, size_t capacity, size_t *count);

// Makes the next stage the last path of `query`. It leads from `from` to `portals` portals beyond the last stage. A stage
// that is not complete means that the mesh has changed.
WfStatus wf_route_refine(struct WfRoute *route,
                         struct WfQuery *query,
                         struct WfVec3 from,
                         uint32_t portals,
                         const struct WfFilter *filter,
                         struct WfPathInfo *out,
                         size_t size);

// Creates an idle search, with the world and the present settings of a query object.
WfStatus wf_search_create(struct WfQuery *query, struct WfSearch **out);

// Starts a search on the newest mesh, and drops any that is under way. A clear line finishes it at once.
WfStatus wf_search_start(struct WfSearch *search,
                         struct WfVec3 from,
                         struct WfVec3 to,
                         const struct WfFilter *filter,
                         WfSearchStatus *status);

// Like `wf_search_start`, for a ball in the air.
WfStatus wf_search_start_flight(struct WfSearch *search,
                                struct WfVec3 from,
                                struct WfVec3 to,
                                float radius,
                                WfSearchStatus *status);

// Searches on for at most `budget` expansions.
WfStatus wf_search_step(struct WfSearch *search, uint64_t budget, WfSearchStatus *status);

// Gives how far a search has got, and how many expansions it has made since it was started.
WfStatus wf_search_status(struct WfSearch *search, WfSearchStatus *status, uint64_t *expansions);

// Makes the result the last path of `query`. Before the search is finished, this is `Unfinished`.
WfStatus wf_search_finish(struct WfSearch *search, struct WfQuery *query, struct WfPathInfo *out, size_t size);

// Makes the result of a search on the ground a route, to be refined in stages.
WfStatus wf_search_finish_route(struct WfSearch *search, struct WfRoute *route);

// Drops the search that is under way.
WfStatus wf_search_cancel(struct WfSearch *search);

// Creates the lines of sight of a level's triangles. Indexing them takes time, so keep the result.
WfStatus wf_sight_of_level(struct WfLevel *level, struct WfSight **out);

// Creates the lines of sight of a published world: its level, its obstacles and its shut doors. After the first time,
// that costs only as much as has changed. A world that was loaded needs `wf_set_level` first.
WfStatus wf_sight_of_world(struct WfWorld *world, struct WfSight **out);

// Brings lines of sight up to date with a world, without a new handle.
WfStatus wf_sight_update(struct WfSight *sight, struct WfWorld *world);

// Gives whether nothing cuts the line between two points. This is faster than finding the first hit.
WfStatus wf_sight_is_clear(struct WfSight *sight, struct WfVec3 from, struct WfVec3 to, bool *is_clear);

// Finds where the line from one point to another is first cut.
WfStatus wf_sight_first_hit(struct WfSight *sight,
                            struct WfVec3 from,
                            struct WfVec3 to,
                            struct WfSightHit *out,
                            size_t size);

// Like `wf_sight_is_clear` for each of `count` lines, on this many threads, or with 0 on all cores.
WfStatus wf_sight_are_clear(struct WfSight *sight,
                            const struct WfSegment *lines,
                            size_t count,
                            uint32_t threads,
                            bool *are_clear);

// Like `wf_sight_first_hit` for each of `count` lines, on this many threads, or with 0 on all cores.
WfStatus wf_sight_first_hits(struct WfSight *sight,
                             const struct WfSegment *lines,
                             size_t count,
                             uint32_t threads,
                             struct WfSightHit *out,
                             size_t size);

// Returns why this thread's last failed call failed, in UTF-8. The text stays valid until another of its calls fails.
const char *wf_last_error(void);

// The library's version, such as "0.2.0".
const char *wf_version(void);

// Adds an agent type that differs from `like` only in its radius, and gives its number. The next publish makes its mesh.
// The radius can be from half the baked one to a quarter of the tile size.
WfStatus wf_add_agent_radius(struct WfWorld *world,
                             uint32_t like,
                             float radius,
                             uint32_t *agent_type);

// Gives the smallest agent type that an agent of this size fits.
WfStatus wf_agent_type_for(struct WfWorld *world, float radius, float height, uint32_t *agent_type);

// Fails if an agent of this size is wider or taller than an agent type.
WfStatus wf_check_agent(struct WfWorld *world, uint32_t agent_type, float radius, float height);

// Gives what an agent type's mesh was baked with. It is `NotFound` for a mesh that was made without an agent.
WfStatus wf_bake_settings(struct WfWorld *world, uint32_t agent_type, struct WfBakeSettings *out, size_t size);

// Describes an agent type's mesh.
WfStatus wf_mesh_info(struct WfWorld *world, uint32_t agent_type, struct WfMeshInfo *out, size_t size);

// Writes one agent type's mesh alone as a .nav file. Whatever is carved into it stays for good.
WfStatus wf_save_mesh(struct WfWorld *world, uint32_t agent_type, uint8_t *bytes, size_t capacity, size_t *count);

// Gives an area to the ground inside a shape.
WfStatus wf_add_area_volume(struct WfWorld *world,
                            const struct WfShape *shape,
                            struct WfVec3 position,
                            struct WfQuat rotation,
                            uint32_t area,
                            uint64_t *id);

WfStatus wf_move_area_volume(struct WfWorld *world, uint64_t id, struct WfVec3 position, struct WfQuat rotation);

WfStatus wf_remove_area_volume(struct WfWorld *world, uint64_t id);

// Replaces an area volume, which keeps its place in the order of volumes. A null shape keeps the one that it has.
WfStatus wf_set_area_volume(struct WfWorld *world,
                            uint64_t id,
                            const struct WfShape *shape,
                            struct WfVec3 position,
                            struct WfQuat rotation,
                            uint32_t area);

// Reads an area volume.
WfStatus wf_area_volume(struct WfWorld *world, uint64_t id, struct WfAreaVolumeInfo *out, size_t size);

// Gives the id of every area volume, in the order of adding.
WfStatus wf_area_volumes(struct WfWorld *world, uint64_t *ids, size_t capacity, size_t *count);

// Fills in the defaults, with a radius of 64 m.
WfStatus wf_default_around_settings(struct WfAroundSettings *out, size_t size);

// Creates a world in which nothing is baked beforehand. Tiles are baked near its agents, and dropped behind them. So is
// the air, unless `volume` is null. The other arguments are those of `wf_world_bake`.
WfStatus wf_world_bake_around(struct WfLevel *level,
                              const struct WfBakeSettings *agents,
                              size_t agent_count,
                              const struct WfVolumeSettings *volume,
                              const struct WfVolumeRegion *regions,
                              size_t region_count,
                              const struct WfAroundSettings *settings,
                              struct WfWorld **out);

// Gives how a world is baked around its agents. It is `NotFound` for a world that is not.
WfStatus wf_around_settings(struct WfWorld *world, struct WfAroundSettings *out, size_t size);

// Replaces those settings, from the next tick on.
WfStatus wf_set_around_settings(struct WfWorld *world, const struct WfAroundSettings *settings);

// Sets the points to bake round besides the agents, such as a place where agents are about to appear.
WfStatus wf_set_bake_points(struct WfWorld *world, const struct WfVec3 *points, size_t count);

// Lets one tick pass for baking around agents. `wf_step` does this itself.
WfStatus wf_advance_baking(struct WfWorld *world);

// Bakes every tile in range that has its triangles, as a loading screen would. They take effect at the next publish.
WfStatus wf_finish_baking(struct WfWorld *world);

// Gives the tiles that wait for `wf_supply_tile`, the nearest to an agent first.
WfStatus wf_wanted_tiles(struct WfWorld *world,
                         struct WfWantedTile *tiles,
                         size_t size,
                         size_t capacity,
                         size_t *count);

// Hands in the triangles near a tile, whose areas are taken by their numbers. They are not `kept` if the tile is out of
// range.
WfStatus wf_supply_tile(struct WfWorld *world, int32_t x, int32_t z, struct WfLevel *triangles, bool *kept);

// Makes the agents forget the dead ends that they have met. Call it when the triangles that you supply have changed in
// tiles that were dropped.
WfStatus wf_forget_dead_ends(struct WfWorld *world);

// Fills in the defaults, which are those of a person. `size` is the size of the struct.
WfStatus wf_default_bake_settings(struct WfBakeSettings *out, size_t size);

// Bakes a mesh for each agent, and a volume unless that is null. The agents become the world's agent types, numbered
// from 0. With a volume there need be no agents. `progress` may be null.
WfStatus wf_world_bake(struct WfLevel *level,
                       const struct WfBakeSettings *agents,
                       size_t agent_count,
                       const struct WfVolumeSettings *volume,
                       const struct WfVolumeRegion *regions,
                       size_t region_count,
                       struct WfProgress *progress,
                       struct WfWorld **out);

// Fails with the name of the first setting that is out of range. A bake checks this itself.
WfStatus wf_validate_bake_settings(const struct WfBakeSettings *settings);

// Gives how many seconds the bake of a world took, and its stages in order. After `wf_bake_volume` they are that
// bake's. There are none for a world that was loaded, or whose ground and air were baked in one call.
WfStatus wf_bake_report(struct WfWorld *world,
                        double *total,
                        struct WfBakeStage *stages,
                        size_t capacity,
                        size_t *count);

// Applies all edits in one step. `wf_step` does this itself.
WfStatus wf_publish(struct WfWorld *world);

// Starts applying all edits so far on another thread. The world can be used meanwhile. Unless `progress` is null, it
// gets a new handle that watches or cancels the work.
WfStatus wf_publish_in_background(struct WfWorld *world, struct WfProgress **progress);

// Waits for the background publish and makes it the current version. `published` says whether there was one.
WfStatus wf_finish_publish(struct WfWorld *world, bool *published);

// Sets how many threads a large publish uses, or 0 for all cores.
WfStatus wf_set_publish_threads(struct WfWorld *world, uint32_t threads);

// Gives what the last `wf_publish` or `wf_finish_publish` changed. To see the changes of a step's edits, publish them
// before the step.
WfStatus wf_changes(struct WfWorld *world, struct WfChanges *out, size_t size);

// Gives the tiles whose polygons, doors or links that publish changed.
WfStatus wf_changed_tiles(struct WfWorld *world, struct WfTileCoord *tiles, size_t capacity, size_t *count);

// Gives boxes round the ground that it may have changed.
WfStatus wf_changed_bounds(struct WfWorld *world, struct WfAabb *boxes, size_t capacity, size_t *count);

// Gives boxes round the space in which it may have blocked or freed flights.
WfStatus wf_changed_air(struct WfWorld *world, struct WfAabb *boxes, size_t capacity, size_t *count);

// Gives the links that were edited, or whose ends it moved, attached or loosened.
WfStatus wf_changed_links(struct WfWorld *world, uint64_t *links, size_t capacity, size_t *count);

// Gives the enabled links that it tried to attach and could not.
WfStatus wf_changed_dangling(struct WfWorld *world, uint64_t *links, size_t capacity, size_t *count);

// Adds a door. A shut door blocks the way, except for filters that hold its `key`: from 0 to 31, or -1 for none.
WfStatus wf_add_door(struct WfWorld *world,
                     const struct WfShape *shape,
                     struct WfVec3 position,
                     struct WfQuat rotation,
                     bool open,
                     int32_t key,
                     uint64_t *id);

WfStatus wf_set_door_open(struct WfWorld *world, uint64_t id, bool open);

WfStatus wf_remove_door(struct WfWorld *world, uint64_t id);

// Replaces a door, to move it or change its key. It keeps its name, and with a null shape its shape.
WfStatus wf_set_door(struct WfWorld *world,
                     uint64_t id,
                     const struct WfShape *shape,
                     struct WfVec3 position,
                     struct WfQuat rotation,
                     bool open,
                     int32_t key);

// Reads a door.
WfStatus wf_door(struct WfWorld *world, uint64_t id, struct WfDoorInfo *out, size_t size);

// Gives the id of every door, in the order of adding.
WfStatus wf_doors(struct WfWorld *world, uint64_t *ids, size_t capacity, size_t *count);

// Fills in a filter that changes nothing. `size` is the size of the struct.
WfStatus wf_default_filter(struct WfFilter *out, size_t size);

// Makes long paths with this filter several times faster.
WfStatus wf_register_filter(struct WfWorld *world, const struct WfFilter *filter);

// Gives a loaded world the level that it was baked from, so that its geometry can be edited. It keeps its earlier
// edits and their ids. Another level is refused.
WfStatus wf_set_level(struct WfWorld *world, struct WfLevel *level);

// Adds a mesh to the level. The next publish bakes the tiles near it. A null transform is the identity.
WfStatus wf_add_geometry(struct WfWorld *world,
                         const struct WfMesh *mesh,
                         const struct WfTransform *transform,
                         uint64_t *id);

// Moves or replaces geometry.
WfStatus wf_set_geometry(struct WfWorld *world,
                         uint64_t id,
                         const struct WfMesh *mesh,
                         const struct WfTransform *transform);

WfStatus wf_remove_geometry(struct WfWorld *world, uint64_t id);

// Drops all ground and air that cannot be reached from any of these points, such as roofs. It takes effect at once,
// and no points bring everything back. Add links first, and publish.
WfStatus wf_keep_reachable_from(struct WfWorld *world, const struct WfVec3 *points, size_t count);

// Describes a world. `size` is the size of the struct.
WfStatus wf_world_info(struct WfWorld *world, struct WfWorldInfo *out, size_t size);

// Reads the bytes of a .nav file. Positions are the level's own, unless the file's origin is over 32,768 m from zero,
// where a float is too coarse. They are then relative to the file's origin, which `wf_world_info` gives.
WfStatus wf_world_load(const uint8_t *bytes, size_t length, struct WfWorld **out);

// Like `wf_world_load`, but all positions are relative to `origin`, unless that is null.
WfStatus wf_world_load_at(const uint8_t *bytes, size_t length, const struct WfOrigin *origin, struct WfWorld **out);

// Writes a .nav file, which keeps every id but has no agents. Edits must be published first.
WfStatus wf_world_save(struct WfWorld *world, uint8_t *bytes, size_t capacity, size_t *count);

// Checks that a world, its meshes and its agents are consistent. This is slow, and an error is a fault in Wayfare.
WfStatus wf_validate(struct WfWorld *world);

// Creates a polygon mesh with these vertices, and no polygons yet. They are relative to `origin`, which may be null.
WfStatus wf_polygon_mesh_create(const struct WfVec3 *vertices,
                                size_t count,
                                const struct WfOrigin *origin,
                                struct WfPolygonMesh **out);

// Says which agent the polygons were made for, in metres. The world then grows obstacles by its radius.
WfStatus wf_polygon_mesh_set_agent(struct WfPolygonMesh *mesh, float radius, float height, float climb);

// Adds a convex polygon of either winding, and gives its index. Polygons that share an edge are joined.
WfStatus wf_polygon_mesh_add_polygon(struct WfPolygonMesh *mesh,
                                     const uint32_t *indices,
                                     size_t count,
                                     uint32_t area,
                                     size_t *polygon);

// Makes a wall of the edge from a polygon's vertex `edge` to its next, even if another polygon shares that edge.
WfStatus wf_polygon_mesh_set_wall(struct WfPolygonMesh *mesh, size_t polygon, size_t edge);

// Gives a polygon the triangles that its height is read from. There are three corners for each.
WfStatus wf_polygon_mesh_set_ground(struct WfPolygonMesh *mesh,
                                    size_t polygon,
                                    const struct WfVec3 *corners,
                                    size_t triangle_count);

// Creates a world whose mesh covers exactly these polygons. An error names the first that cannot be used.
WfStatus wf_world_from_polygons(struct WfPolygonMesh *mesh, struct WfWorld **out);

// Creates a flat world from a grid, given row by row with `columns` cells in each. A cell is the number of an area, or
// WF_CELL_BLOCKED. The world gets the areas of the level `areas`, which may be null if all ground is plain.
WfStatus wf_world_from_grid(const uint8_t *cells,
                            size_t count,
                            size_t columns,
                            float cell_size,
                            struct WfLevel *areas,
                            struct WfWorld **out);

// Creates a world for fliers from a grid of `size` cubes, of which those in `filled` are solid. Each has a side of
// `cell` metres, and the grid runs upwards from zero.
WfStatus wf_world_from_voxels(struct WfVoxel size,
                              float cell,
                              const struct WfVoxel *filled,
                              size_t count,
                              struct WfWorld **out);

// Gives the id of the obstacle, door or link that a scene file gave this name.
WfStatus wf_find_item(struct WfWorld *world, const char *name, uint64_t *id);

// Gives the name of an obstacle, a door or a link. It is empty if the item has none.
WfStatus wf_item_name(struct WfWorld *world, uint64_t id, char *name, size_t capacity, size_t *count);

// Names an obstacle, a door or a link, for messages and for `wf_find_item`. An obstacle then counts as stationary.
WfStatus wf_set_item_name(struct WfWorld *world, uint64_t id, const char *name);

// Makes the surface of an obstacle, a door or an area volume, about the item's own zero point and not turned.
WfStatus wf_item_shape(struct WfWorld *world, uint64_t id, struct WfTriMesh **out);

// Generates links for every agent type, down ledges and over gaps of up to these many metres, and gives their count.
WfStatus wf_generate_links(struct WfWorld *world,
                           struct WfLevel *level,
                           float drop_height,
                           float jump_distance,
                           size_t *count);

// Fills in the defaults.
WfStatus wf_default_leap_settings(struct WfLeapSettings *out, size_t size);

// Fails with the name of the first setting that is out of range. Generating links checks this itself.
WfStatus wf_validate_leap_settings(const struct WfLeapSettings *settings);

// Like `wf_generate_links`, with all settings. The new links are the last `count` of `wf_links`.
WfStatus wf_add_generated_links(struct WfWorld *world,
                                struct WfLevel *level,
                                const struct WfLeapSettings *settings,
                                size_t *count);

// Gives the drops and jumps of one agent type without adding them, so that the game can choose among them.
WfStatus wf_find_leaps(struct WfWorld *world,
                       struct WfLevel *level,
                       uint32_t agent_type,
                       const struct WfLeapSettings *settings,
                       struct WfLeap *leaps,
                       size_t size,
                       size_t capacity,
                       size_t *count);

// Fills in the defaults, which give a two-way link for every agent type. `size` is the size of the struct.
WfStatus wf_default_link_settings(struct WfLinkSettings *out, size_t size);

// Adds a link between any two points.
WfStatus wf_add_link(struct WfWorld *world,
                     struct WfVec3 from,
                     struct WfVec3 to,
                     const struct WfLinkSettings *settings,
                     uint64_t *id);

WfStatus wf_move_link(struct WfWorld *world, uint64_t id, struct WfVec3 from, struct WfVec3 to);

WfStatus wf_set_link_enabled(struct WfWorld *world, uint64_t id, bool enabled);

WfStatus wf_remove_link(struct WfWorld *world, uint64_t id);

// Replaces a link's ends and settings. It keeps its name.
WfStatus wf_set_link(struct WfWorld *world,
                     uint64_t id,
                     struct WfVec3 from,
                     struct WfVec3 to,
                     const struct WfLinkSettings *settings);

// Gives a link's ends, as last edited.
WfStatus wf_link(struct WfWorld *world, uint64_t id, struct WfSegment *ends);

// Gives a link's settings.
WfStatus wf_link_settings(struct WfWorld *world, uint64_t id, struct WfLinkSettings *out, size_t size);

// Gives the id of every link, in the order of adding.
WfStatus wf_links(struct WfWorld *world, uint64_t *ids, size_t capacity, size_t *count);

// Gives the ends of enabled links that miss the published mesh of a type that may use them.
WfStatus wf_dangling_ends(struct WfWorld *world,
                          struct WfDanglingEnd *ends,
                          size_t size,
                          size_t capacity,
                          size_t *count);

// Fills in the defaults, with which an obstacle carves while it is at rest. `size` is the size of the struct.
WfStatus wf_default_obstacle_settings(struct WfObstacleSettings *out, size_t size);

// Adds an obstacle. Like every edit, this takes effect at the next `wf_step` or `wf_publish`.
WfStatus wf_add_obstacle(struct WfWorld *world,
                         const struct WfShape *shape,
                         struct WfVec3 position,
                         struct WfQuat rotation,
                         const struct WfObstacleSettings *settings,
                         uint64_t *id);

WfStatus wf_move_obstacle(struct WfWorld *world, uint64_t id, struct WfVec3 position, struct WfQuat rotation);

WfStatus wf_set_obstacle_enabled(struct WfWorld *world, uint64_t id, bool enabled);

WfStatus wf_remove_obstacle(struct WfWorld *world, uint64_t id);

// Tests whether a shape would stand on free ground, and whether it would cut `from` off from `to`. It changes nothing.
// Edits that are not yet published are taken into account.
WfStatus wf_try_obstacle(struct WfWorld *world,
                         const struct WfShape *shape,
                         struct WfVec3 position,
                         struct WfQuat rotation,
                         uint32_t agent_type,
                         struct WfVec3 from,
                         struct WfVec3 to,
                         bool *fits,
                         bool *cuts_apart);

// Like `wf_try_obstacle`, for any number of pairs that should stay connected under a filter.
WfStatus wf_try_obstacle_between(struct WfWorld *world,
                                 const struct WfShape *shape,
                                 struct WfVec3 position,
                                 struct WfQuat rotation,
                                 uint32_t agent_type,
                                 const struct WfSegment *pairs,
                                 size_t count,
                                 const struct WfFilter *filter,
                                 bool *fits,
                                 bool *cuts_apart);

// Replaces an obstacle, which then counts as stationary. It keeps its name, and with a null shape its shape.
WfStatus wf_set_obstacle(struct WfWorld *world,
                         uint64_t id,
                         const struct WfShape *shape,
                         struct WfVec3 position,
                         struct WfQuat rotation,
                         const struct WfObstacleSettings *settings);

// Lets `dt` seconds pass for moving obstacles, so that those at rest carve again. `wf_step` does this itself.
WfStatus wf_advance_obstacles(struct WfWorld *world, float dt);

// Reads an obstacle.
WfStatus wf_obstacle(struct WfWorld *world, uint64_t id, struct WfObstacleInfo *out, size_t size);

// Gives an obstacle's settings.
WfStatus wf_obstacle_settings(struct WfWorld *world, uint64_t id, struct WfObstacleSettings *out, size_t size);

// Gives the id of every obstacle, in the order of adding.
WfStatus wf_obstacles(struct WfWorld *world, uint64_t *ids, size_t capacity, size_t *count);

// Divides the bake of a level for these agents into `count` parts of about equal work.
WfStatus wf_shard_plan_create(struct WfLevel *level,
                              const struct WfBakeSettings *agents,
                              size_t agent_count,
                              size_t count,
                              struct WfShardPlan **out);

// Gives how many shards a plan has.
WfStatus wf_shard_plan_count(struct WfShardPlan *plan, size_t *count);

// Creates the job for the shard with this index, counted from 0.
WfStatus wf_shard_plan_job(struct WfShardPlan *plan, size_t index, struct WfShardJob **out);

// Gives how many of the level's triangles a job holds.
WfStatus wf_shard_job_triangle_count(struct WfShardJob *job, size_t *count);

// Writes a job as a file.
WfStatus wf_shard_job_save(struct WfShardJob *job, uint8_t *bytes, size_t capacity, size_t *count);

// Reads what `wf_shard_job_save` wrote.
WfStatus wf_shard_job_load(const uint8_t *bytes, size_t length, struct WfShardJob **out);

// Bakes a job's tiles on this many threads, or with 0 on all cores. `progress` may be null.
WfStatus wf_shard_job_bake(struct WfShardJob *job, uint32_t threads, struct WfProgress *progress, struct WfShard **out);

// Describes a shard.
WfStatus wf_shard_info(struct WfShard *shard, struct WfShardInfo *out, size_t size);

// Stores your own data in a shard, in place of any that has this name. It is saved with the shard.
WfStatus wf_shard_attach(struct WfShard *shard, const char *name, const uint8_t *bytes, size_t length);

// Gives the data that was attached under a name.
WfStatus wf_shard_attachment(struct WfShard *shard, const char *name, uint8_t *bytes, size_t capacity, size_t *count);

// Fails unless two shards belong to one bake, and says how they differ.
WfStatus wf_shard_check_matches(struct WfShard *shard, struct WfShard *other);

// Writes a shard as a file.
WfStatus wf_shard_save(struct WfShard *shard, uint8_t *bytes, size_t capacity, size_t *count);

// Reads what `wf_shard_save` wrote.
WfStatus wf_shard_load(const uint8_t *bytes, size_t length, struct WfShard **out);

// Joins all shards of a bake, in any order, on this many threads. `origin` is as for `wf_world_load_at`.
WfStatus wf_world_merge(struct WfShard *const *shards,
                        size_t count,
                        uint32_t threads,
                        const struct WfOrigin *origin,
                        struct WfWorld **out);

// Writes one tile as a file, for all agent types.
WfStatus wf_save_tile(struct WfWorld *world, int32_t x, int32_t z, uint8_t *bytes, size_t capacity, size_t *count);

// Loads a file that `wf_save_tile` wrote. Tiles may come in any order.
WfStatus wf_load_tile(struct WfWorld *world, const uint8_t *bytes, size_t length);

// Unloads a tile. Agents whose route leads into it wait at its edge.
WfStatus wf_unload_tile(struct WfWorld *world, int32_t x, int32_t z);

// Loads an unloaded tile by baking it from the level.
WfStatus wf_bake_tile(struct WfWorld *world, int32_t x, int32_t z);

// Gives the published tiles that are loaded.
WfStatus wf_tiles(struct WfWorld *world, struct WfTileCoord *tiles, size_t capacity, size_t *count);

// Gives the tile that holds a point.
WfStatus wf_tile_at(struct WfWorld *world, struct WfVec3 point, struct WfTileCoord *tile);

// Gives the tiles of an agent type that a box touches, and that are not empty.
WfStatus wf_tiles_within(struct WfWorld *world,
                         uint32_t agent_type,
                         struct WfAabb bounds,
                         struct WfTileCoord *tiles,
                         size_t capacity,
                         size_t *count);

// Gives whether a tile of an agent type has polygons, has none, or is not loaded.
WfStatus wf_tile_state(struct WfWorld *world, uint32_t agent_type, int32_t x, int32_t z, WfTileState *state);

// Gives where a file that `wf_save_tile` wrote belongs.
WfStatus wf_saved_tile_coord(const uint8_t *bytes, size_t length, struct WfTileCoord *tile);

// Fills in the defaults. The caller must still give the box. `size` is the size of the struct.
WfStatus wf_default_volume_settings(struct WfVolumeSettings *out, size_t size);

// Fills in the defaults, with the box round a level's triangles and `headroom` metres more above them.
WfStatus wf_volume_settings_around(struct WfLevel *level, float headroom, struct WfVolumeSettings *out, size_t size);

// Fails with the name of the first setting that is out of range. A bake checks this itself.
WfStatus wf_validate_volume_settings(const struct WfVolumeSettings *settings,
                                     const struct WfVolumeRegion *regions,
                                     size_t region_count);

// Bakes a volume from a level and gives it to a world, whose edits must be published. The world can be used until the
// bake ends. `progress` may be null.
WfStatus wf_bake_volume(struct WfWorld *world,
                        struct WfLevel *level,
                        const struct WfVolumeSettings *settings,
                        const struct WfVolumeRegion *regions,
                        size_t region_count,
                        struct WfProgress *progress);

// Gives a world the volume of another, at once. Its own edits must be published first.
WfStatus wf_set_volume(struct WfWorld *world, struct WfWorld *source);

// Writes the volume alone as a .nav file.
WfStatus wf_save_volume(struct WfWorld *world, uint8_t *bytes, size_t capacity, size_t *count);

// Reads only the volume of a .nav file, as a world for fliers. `origin` is as for `wf_world_load_at`.
WfStatus wf_world_load_volume(const uint8_t *bytes, size_t length, const struct WfOrigin *origin, struct WfWorld **out);

// Gives the settings that a world's volume was baked with.
WfStatus wf_volume_settings(struct WfWorld *world, struct WfVolumeSettings *out, size_t size);

// Gives the regions that a world's volume was baked with.
WfStatus wf_volume_regions(struct WfWorld *world, struct WfVolumeRegion *regions, size_t capacity, size_t *count);

// Describes a world's volume.
WfStatus wf_volume_info(struct WfWorld *world, struct WfVolumeInfo *out, size_t size);

// Fails if a flier of this radius is larger than the volume was baked for.
WfStatus wf_check_flier(struct WfWorld *world, float radius);

// Gives the cubes of the volume that reach into a box.
WfStatus wf_volume_cells(struct WfWorld *world,
                         struct WfAabb bounds,
                         struct WfVolumeCell *cells,
                         size_t capacity,
                         size_t *count);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* WAYFARE_H */
