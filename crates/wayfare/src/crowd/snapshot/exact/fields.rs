//! The order in which a snapshot stores the crowd's private types. Any change here needs a new version of [`EXACT`].
//!
//! [`EXACT`]: super::EXACT

use crate::crowd::handle::Counters;
use crate::crowd::state::*;
use crate::file::{damaged, stored, stored_as, stored_variants};
use crate::search::Toll;

stored! {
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
    Gaze { 0 Fixed, 1 Ahead, 2 At(focus) }
    Detail { 0 Full, 1 FewerRepaths, 2 NoAvoidance, 3 PlainFollowing }
    Ending { 0 Outdated, 1 Goal, 2 Nearest, 3 Frontier }
    Need { 0 Stage, 1 Route, 2 WholeRoute, 3 Detour }
}
