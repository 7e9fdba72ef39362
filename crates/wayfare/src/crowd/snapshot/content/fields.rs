//! The order in which a snapshot stores the public types. Any change here needs a new format version.

use crate::crowd::api::*;
use crate::file::{stored, stored_variants};

stored! {
    AgentId { index, generation };
    RequestId { number, agent };
    CrossingId { number, agent };
    FormationId(id);
    Agent {
        position, facing, radius, height, speed, acceleration, turn_rate, stopping_distance, auto_brake, priority,
        avoidance, layers, avoids, separation, flow, fly, filter, driver, allow_off_mesh, keep_place, wait_at_doors,
        altitude,
    } without { clearance, smooth };
    Move {
        target, accept, add_agent_radius, add_target_radius, straight, allow_partial, gather, projection, facing,
        timeout, stuck, priority, repath_interval, repath_distance, range, eye_height, keep_following, offset,
    };
    StuckPolicy { seconds, progress, retries, backoff, teleport };
    Patrol { waypoints, turns_back, resumes_at_nearest };
    Flee { threats, safe_distance, within };
    Threat { agent, position };
    Formation { pattern, spacing, refresh_distance };
    Event { time, tick, agent, kind };
    CrowdSettings {
        seed, threads, snap, search_budget, publishing, background_ticks, step_out_distance, crossing_limit, congestion,
        flow_distance, flow_memory, fewer_repaths_beyond, no_avoidance_beyond, plain_following_beyond, max_active_moves,
    };
}

stored_variants! {
    Driver { 0 Crowd, 1 Game, 2 Player }
    Avoidance { 0 Off, 1 Low, 2 Medium, 3 High }
    AgentState { 0 OnMesh, 1 OnLink, 2 SteppingOut, 3 Unloaded, 4 OffMesh, 5 Disabled }
    Target { 0 Point(goal), 1 Agent(id), 2 Patrol(patrol), 3 Nearest(goals), 4 Slot(id), 5 Flee(flee) }
    Projection { 0 Nearest, 1 Within(reach), 2 Below(depth), 3 InBox(half_size) }
    Facing { 0 Ahead, 1 Point(focus), 2 Agent(id), 3 Game, 4 OnArrival(direction) }
    Pattern { 0 Line, 1 Triangle, 2 Circle, 3 Wedge, 4 Custom(offsets), 5 Block }
    Publishing { 0 InStep, 1 Background, 2 WhenReady }
    MoveResult { 0 Success, 1 Partial, 2 Unreachable, 3 Invalid, 4 Blocked, 5 OffPath, 6 Aborted, 7 TimedOut }
    AbortReason { 0 Damage, 1 Death, 2 Unload, 3 ControllerChange, 4 User(code) }
    Blocker { 0 Door(id), 1 Obstacle(id), 2 Area(area), 3 Agent(id) }
    Cause {
        0 Arrived, 1 Gathered, 2 NoWay, 3 GoalOffMesh { distance }, 4 AgentOffMesh { distance }, 5 AgentDisabled,
        6 NoProgress, 7 Plugged, 8 NotMoved, 9 WayBlocked, 10 CrossingCancelled, 11 CrossingExpired, 12 Displaced,
        13 Abort(reason), 14 Replaced(by), 15 Outranked(by), 16 PathReset, 17 Despawned, 18 TargetGone, 19 TimeLimit,
        20 GoalOccupied, 21 DoorNotOpened, 22 Escaped, 23 Cornered,
    }
    EventKind {
        0 MoveFinished { request, result, cause, started, search_wait, blocker },
        1 Stuck { request, attempt, cause, blocker },
        2 Teleported { request, to },
        3 WaypointPassed { request, waypoint, reached, blocker },
        4 CrossingStarted { crossing, link, from, to, manual },
        5 CrossingFinished { crossing, link, completed },
        6 StateChanged { state },
        7 RangeChanged { request, in_range },
        8 DoorAhead { door, open },
        9 DoorLeft { door },
        10 FormedUp { formation },
    }
}
