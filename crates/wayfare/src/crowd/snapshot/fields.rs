//! The order in which a snapshot stores the crowd's data. Any change here is a new format version.

use crate::crowd::handle::Counters;
use crate::crowd::state::*;
use crate::crowd::terms::*;
use crate::file::{damaged, stored, stored_as, stored_variants};
use crate::search::Toll;

stored! {
    AgentId { index, generation };
    RequestId { number, agent };
    CrossingId { number, agent };
    FormationId(id);
    Agent {
        position, facing, radius, height, speed, acceleration, turn_rate, stopping_distance, auto_brake, priority,
        avoidance, layers, avoids, separation, flow, fly, filter, driver, allow_off_mesh,
    };
    Move {
        target, accept, add_agent_radius, add_target_radius, straight, allow_partial, gather, projection, facing,
        timeout, stuck, priority, repath_interval, repath_distance,
    };
    StuckPolicy { seconds, progress, retries, backoff, teleport };
    Patrol { waypoints, turns_back };
    Formation { pattern, spacing, refresh_distance };
    Event { time, tick, agent, kind };
    CrowdSettings {
        seed, threads, snap, search_budget, publishing, background_ticks, step_out_distance, crossing_limit, congestion,
        flow_distance, flow_memory, fewer_repaths_beyond, no_avoidance_beyond, plain_following_beyond, max_active_moves,
    };

    Body {
        kind, state, place, position, before, velocity, preferred, desired, pace, stride, facing, gaze, transit, cursor,
        remaining, hold, brakes, is_stopped, is_resting, is_lost, is_parked, detail, jostle, lookout,
    };
    Jostle { goal, quarry, is_member, pressure, is_queueing, contest, stall, excuse, has_company, touches_group, blocker };
    Lookout { unseen, current, next };
    Passage { middle, entry, exit, width, across, height };
    Walk { corners, outline, beyond, ending, is_aloft, asked, projected, bounds };
    Corner { position, rest, heights, link, gate, is_detour };
    Mind { generation, is_alive, order, need, is_queued, is_searching, dead_end, ticket, crossing, is_buried };
    Order {
        id, request, started, elapsed, search_wait, is_paused, is_admitted, goal, spot, reach, was_on_mesh,
        was_reachable, is_displaced, discards, awaited, leg, wait, planned, jitter, random, watch,
    };
    Watch { origin, last, gained, seconds, has_report, attempts, stuck_at, backoff, adrift, has_teleported };
    DeadEnd { goal, nearest };
    Ticket { link, number, is_forward, is_granted };
    Crossing { id, link, request, start, is_forward, far_end, seconds, is_manual, is_returning };

    Job { agent, need, asked, projected, ending };
    Recipe { ends, filter, radius, tolls, budgets };
    Toll { ends, height, cost };
    Society { observers, hazards, plugs, holdups, next_count, counts, squads, active, hopefuls };
    Holdup { toll, depth };
    Squad { formation, leader, members, anchor, heading, is_marching, is_stale };
    Member { request, slot };
    Counters { requests, crossings, tickets, formations };
    Log { time, events, shown };
}

stored_as! {
    [Hazard]: |hazard, out| out.put(&((hazard.id, hazard.shape.clone()), (hazard.position, hazard.rotation), hazard.velocity)),
        |input| {
            let ((id, shape), (position, rotation), velocity) = input.get()?;
            let hazard = Hazard::new(id, shape, position, rotation).ok_or_else(|| damaged("an obstacle has no shape"))?;
            Ok(Hazard { velocity, ..hazard })
        };
}

stored_variants! {
    Driver { 0 Crowd, 1 Game, 2 Player }
    Avoidance { 0 Off, 1 Low, 2 Medium, 3 High }
    AgentState { 0 OnMesh, 1 OnLink, 2 SteppingOut, 3 Unloaded, 4 OffMesh, 5 Disabled }
    Target { 0 Point(goal), 1 Agent(id), 2 Patrol(patrol), 3 Nearest(goals), 4 Slot(id) }
    Projection { 0 Nearest, 1 Within(reach), 2 Below(depth), 3 InBox(half_size) }
    Facing { 0 Ahead, 1 Point(focus), 2 Agent(id), 3 Game }
    Pattern { 0 Line, 1 Triangle, 2 Circle, 3 Wedge, 4 Custom(offsets) }
    Publishing { 0 InStep, 1 Background, 2 WhenReady }
    MoveResult { 0 Success, 1 Partial, 2 Unreachable, 3 Invalid, 4 Blocked, 5 OffPath, 6 Aborted, 7 TimedOut }
    AbortReason { 0 Damage, 1 Death, 2 Unload, 3 ControllerChange, 4 User(code) }
    Cause {
        0 Arrived, 1 Gathered, 2 NoWay, 3 GoalOffMesh { distance }, 4 AgentOffMesh { distance }, 5 AgentDisabled,
        6 NoProgress, 7 Plugged, 8 NotMoved, 9 WayBlocked, 10 CrossingCancelled, 11 CrossingExpired, 12 Displaced,
        13 Abort(reason), 14 Replaced(by), 15 Outranked(by), 16 PathReset, 17 Despawned, 18 TargetGone, 19 TimeLimit,
    }
    EventKind {
        0 MoveFinished { request, result, cause, started, search_wait },
        1 Stuck { request, attempt, cause },
        2 Teleported { request, to },
        3 WaypointPassed { request, waypoint, reached },
        4 CrossingStarted { crossing, link, from, to, manual },
        5 CrossingFinished { crossing, link, completed },
        6 StateChanged { state },
    }
    Gaze { 0 Fixed, 1 Ahead, 2 At(focus) }
    Detail { 0 Full, 1 FewerRepaths, 2 NoAvoidance, 3 PlainFollowing }
    Ending { 0 Outdated, 1 Goal, 2 Nearest, 3 Frontier }
    Need { 0 Stage, 1 Route, 2 WholeRoute, 3 Detour }
}
