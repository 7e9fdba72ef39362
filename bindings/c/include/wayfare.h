// Wayfare's C interface. This file is generated from crates/wayfare-ffi; docs/c.md is the manual.
//
// - Lengths are metres and angles degrees. Y is up, and a triangle that is counter-clockwise seen from above faces up.
// - Every call returns a status. After an error, wf_last_error() says why.
// - Handles are opaque, and wf_destroy frees any of them. A null, destroyed or mistyped one is an error.
//   Any thread may make any call; calls on one handle take turns.
// - Ids are uint64_t, and 0 is none. A stale one is an error.
// - A struct that begins with struct_size can grow. Fill it with its wf_default_ function, then change what you need.
//   Structs that are written to you can grow too, so those calls take sizeof of yours.
// - You own all buffers. A call writes what fits, and how many items there are. Null with no capacity asks for that.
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

// Makes `wf_path` find the true shortest path seen from above, whatever the ground costs.
#define WF_PATH_EXACT 1

// Makes `wf_path` add points, so that the line stays within 0.25 m of the ground.
#define WF_PATH_FOLLOW_GROUND 2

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

// What an event reports. Each kind lists the fields that apply to it. Later versions may add kinds.
enum WfEventKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint8_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    WF_EVENT_KIND_OTHER = 0,
    // `request`, `result`, `cause`, and the reason for an abort in `number`.
    WF_EVENT_KIND_MOVE_FINISHED = 1,
    // `request`, `cause`, and the attempt in `number`.
    WF_EVENT_KIND_STUCK = 2,
    // `request` and `to`.
    WF_EVENT_KIND_TELEPORTED = 3,
    // `request`, the waypoint in `number`, and whether it was `reached`.
    WF_EVENT_KIND_WAYPOINT_PASSED = 4,
    // `crossing`, `link`, `tag`, `from`, `to` and `manual`.
    WF_EVENT_KIND_CROSSING_STARTED = 5,
    // `crossing`, `link`, `tag`, and whether the far end was `reached`.
    WF_EVENT_KIND_CROSSING_FINISHED = 6,
    // `state`.
    WF_EVENT_KIND_STATE_CHANGED = 7,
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
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum WfFacing WfFacing;
#else
typedef uint8_t WfFacing;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// The triangles that a bake starts from.
typedef struct WfLevel WfLevel;

// Watches or cancels a bake from another thread.
typedef struct WfProgress WfProgress;

// A query object. It uses a world's newest published version, and never waits for the world. Keep one for each thread.
typedef struct WfQuery WfQuery;

// A whole simulation at one moment. It shares meshes with its world, so it is cheap enough for every step.
typedef struct WfSnapshot WfSnapshot;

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

// A solid, centred on its item's position. Lengths are metres.
typedef struct WfShape {
    uint32_t struct_size;
    WfShapeKind kind;
    struct WfVec3 size;
    float radius;
    float height;
    const struct WfVec3 *points;
    size_t point_count;
} WfShape;

// A rotation, as a unit quaternion.
typedef struct WfQuat {
    float x;
    float y;
    float z;
    float w;
} WfQuat;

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
} WfBakeSettings;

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
} WfVolumeSettings;

// A box of a volume that has a finer cell.
typedef struct WfVolumeRegion {
    struct WfVec3 center;
    struct WfVec3 size;
    float cell;
} WfVolumeRegion;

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
} WfEvent;

// A path that was found. The query object keeps its points until it finds another.
typedef struct WfPathInfo {
    // The length in metres.
    float length;
    // The cost in metres of plain ground.
    float cost;
    uint32_t point_count;
    uint32_t link_count;
    WfPathStatus status;
} WfPathInfo;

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
} WfHit;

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
} WfMesh;

// A point of the game's world that positions are relative to, in metres.
typedef struct WfOrigin {
    double x;
    double y;
    double z;
} WfOrigin;

// An affine transform, given by where a mesh's axes and its zero point go. A transform that mirrors does not turn
// faces inside out.
typedef struct WfTransform {
    struct WfVec3 x_axis;
    struct WfVec3 y_axis;
    struct WfVec3 z_axis;
    struct WfVec3 translation;
} WfTransform;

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
} WfLinkSettings;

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
} WfMoveSettings;

// A stop on a patrol.
typedef struct WfWaypoint {
    struct WfVec3 position;
    // For how many seconds the agent stays there.
    float wait;
} WfWaypoint;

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

// Where a path takes a link.
typedef struct WfPathLink {
    uint64_t link;
    uint64_t tag;
    // The link leads from this point of the path to the next.
    uint32_t point;
} WfPathLink;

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
} WfAgentView;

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
} WfWorldInfo;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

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

// Defines an area, or changes its default cost per metre, and gives its number.
WfStatus wf_define_area(struct WfWorld *world, const char *name, float cost, uint32_t *area);

// Gives the number of the area with this name.
WfStatus wf_find_area(struct WfWorld *world, const char *name, uint32_t *area);

// Sets whether queries and agents enter an area, unless their filter says otherwise.
WfStatus wf_set_area_included(struct WfWorld *world, uint32_t area, bool included);

// Gives an area to the ground inside a shape.
WfStatus wf_add_area_volume(struct WfWorld *world,
                            const struct WfShape *shape,
                            struct WfVec3 position,
                            struct WfQuat rotation,
                            uint32_t area,
                            uint64_t *id);

WfStatus wf_move_area_volume(struct WfWorld *world, uint64_t id, struct WfVec3 position, struct WfQuat rotation);

WfStatus wf_remove_area_volume(struct WfWorld *world, uint64_t id);

// Fills in the defaults, which are those of a person. `size` is the size of the struct.
WfStatus wf_default_bake_settings(struct WfBakeSettings *out, size_t size);

// Fills in the defaults. The caller must still give the box. `size` is the size of the struct.
WfStatus wf_default_volume_settings(struct WfVolumeSettings *out, size_t size);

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

// Gives the events of the last step and of the calls before it. They stay until the next step. `size` is the size of
// one event.
WfStatus wf_events(struct WfWorld *world, struct WfEvent *events, size_t size, size_t capacity, size_t *count);

// Ends the crossing of a manual link, with the agent at `landing`.
WfStatus wf_complete_crossing(struct WfWorld *world, struct WfCrossing crossing, struct WfVec3 landing);

// Cancels the crossing of a manual link. The agent turns back, and its move ends as blocked.
WfStatus wf_cancel_crossing(struct WfWorld *world, struct WfCrossing crossing);

// Fills in a filter that changes nothing. `size` is the size of the struct.
WfStatus wf_default_filter(struct WfFilter *out, size_t size);

// Makes long paths with this filter several times faster.
WfStatus wf_register_filter(struct WfWorld *world, const struct WfFilter *filter);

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

// Frees the object of any handle, once the calls that are using it have returned. Null is allowed.
WfStatus wf_destroy(void *handle);

// Sends all later parallel and background work of this process to the game, so that the library starts no thread.
//
// `submit` is called from any thread with `user` and a job. It must arrange for `wf_run_job` to be called with that
// job soon, on any thread. `submit` and `user` must stay valid until they are replaced and the work under way has
// ended. `threads` is how many threads work together where a setting says 0, the calling one included. A null `submit`
// switches back to the library's own threads.
WfStatus wf_set_job_system(void (*submit)(void *user, uint64_t job), void *user, uint32_t threads);

// Runs a job, once. No call waits for a job that has not begun, and one that comes too late returns at once.
WfStatus wf_run_job(uint64_t job);

// Fills in a mesh with no triangles. `size` is the size of the struct.
WfStatus wf_default_mesh(struct WfMesh *out, size_t size);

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

// Creates a progress object with nothing done, which is not cancelled.
WfStatus wf_progress_create(struct WfProgress **out);

// Gives how much is done, from 0 to 1. A bake of both ground and air runs through that range twice.
WfStatus wf_progress_fraction(struct WfProgress *progress, float *fraction);

// Makes the bake return `Cancelled`.
WfStatus wf_progress_cancel(struct WfProgress *progress);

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

// Generates links for every agent type, down ledges and over gaps of up to these many metres, and gives their count.
WfStatus wf_generate_links(struct WfWorld *world,
                           struct WfLevel *level,
                           float drop_height,
                           float jump_distance,
                           size_t *count);

// Fills in a cube of one metre. `size` is the size of the struct.
WfStatus wf_default_shape(struct WfShape *out, size_t size);

// Fills in the defaults. `size` is the size of the struct.
WfStatus wf_default_move_settings(struct WfMoveSettings *out, size_t size);

// Sends an agent to a place. Like every move, it replaces the one that the agent has.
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

// Gives each of `count` agents a place of its own round a goal, `spacing` metres apart. `out` is null, or has room for
// `count` requests.
WfStatus wf_move_in_rings(struct WfWorld *world,
                          const uint64_t *agents,
                          size_t count,
                          struct WfVec3 goal,
                          float spacing,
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

// Gives the id of the obstacle, door or link that a scene file gave this name.
WfStatus wf_find_item(struct WfWorld *world, const char *name, uint64_t *id);

// Finds a path. `flags` is 0, or WF_PATH_ constants joined by `|`. `size` is the size of the result.
WfStatus wf_path(struct WfQuery *query,
                 struct WfVec3 from,
                 struct WfVec3 to,
                 const struct WfFilter *filter,
                 uint32_t flags,
                 struct WfPathInfo *out,
                 size_t size);

// Gives the points of the last path or flight.
WfStatus wf_path_points(struct WfQuery *query, struct WfVec3 *points, size_t capacity, size_t *count);

// Gives the links of the last path. `size` is the size of one link.
WfStatus wf_path_links(struct WfQuery *query, struct WfPathLink *links, size_t size, size_t capacity, size_t *count);

// Creates a query object for one agent type's mesh, and for the volume. Points snap to them within `snap` metres; 2 is
// usual. The object may outlive the world.
WfStatus wf_query_create(struct WfWorld *world, uint32_t agent_type, float snap, struct WfQuery **out);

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

// Returns why this thread's last failed call failed, in UTF-8. The text stays valid until another of its calls fails.
const char *wf_last_error(void);

// The library's version, such as "0.1.0".
const char *wf_version(void);

// Writes one tile as a file, for all agent types.
WfStatus wf_save_tile(struct WfWorld *world, int32_t x, int32_t z, uint8_t *bytes, size_t capacity, size_t *count);

// Loads a file that `wf_save_tile` wrote. Tiles may come in any order.
WfStatus wf_load_tile(struct WfWorld *world, const uint8_t *bytes, size_t length);

// Unloads a tile. Agents whose route leads into it wait at its edge.
WfStatus wf_unload_tile(struct WfWorld *world, int32_t x, int32_t z);

// Reads one agent. `size` is the size of the result.
WfStatus wf_agent(struct WfWorld *world, uint64_t agent, struct WfAgentView *out, size_t size);

// Reads all agents, in the order of their indices. `size` is the size of one view.
WfStatus wf_agents(struct WfWorld *world, struct WfAgentView *agents, size_t size, size_t capacity, size_t *count);

// Gives the corners that are ahead of an agent.
WfStatus wf_agent_corners(struct WfWorld *world, uint64_t agent, struct WfVec3 *points, size_t capacity, size_t *count);

// Describes a world. `size` is the size of the struct.
WfStatus wf_world_info(struct WfWorld *world, struct WfWorldInfo *out, size_t size);

// Reads the bytes of a .nav file. Positions are the level's own, unless the file's origin is over 32,768 m from zero,
// where a float is too coarse. They are then relative to the file's origin, which `wf_world_info` gives.
WfStatus wf_world_load(const uint8_t *bytes, size_t length, struct WfWorld **out);

// Like `wf_world_load`, but all positions are relative to `origin`, unless that is null.
WfStatus wf_world_load_at(const uint8_t *bytes, size_t length, const struct WfOrigin *origin, struct WfWorld **out);

// Writes a .nav file, which keeps every id but has no agents. Edits must be published first.
WfStatus wf_world_save(struct WfWorld *world, uint8_t *bytes, size_t capacity, size_t *count);

// Applies all edits in one step. `wf_step` does this itself.
WfStatus wf_publish(struct WfWorld *world);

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

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* WAYFARE_H */
