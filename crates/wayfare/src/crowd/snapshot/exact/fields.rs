//! The order in which a snapshot stores the crowd's private types. Any change here needs a new version of [`EXACT`].
//!
//! [`EXACT`]: super::EXACT

use crate::avoidance::{NearLists, Touches};
use crate::crowd::handle::Counters;
use crate::crowd::state::*;
use crate::error::Error;
use crate::file::{Reader, Stored, Writer, damaged, stored, stored_as, stored_variants};
use crate::flight::search::Enclosure;
use crate::search::Penalty;

stored! {
    Body {
        kind, state, place, position, before, velocity, preferred, desired, pace, stride, facing, gaze, transit, cursor,
        remaining, hold, door_stop, steering, brakes, is_stopped, is_resting, is_lost, has_met_wall, is_parked, detail, jostle, bottleneck, claims,
        precedence, dearest, is_leaping, home,
    };
    Jostle {
        goal, quarry, is_member, pressure, is_queueing, contest, deflection, off_wall, stall, excuse, has_company, is_crowded,
        has_mover_near, is_retreating, touches_group, is_plugged, has_chosen, wish, correction, elapsed,
    };
    Claims { unscanned, is_at_lane, current, next, since, is_denied, is_waiting, rival };
    Claim { lane, stop, entry, exit, room, is_granted, takes_room };
    Precedence { rank, until, best, delay, giving_way, follower };
    GivingWay { leader, rank, ahead, velocity, weight };
    Census { widest, lowest_priority, has_walkers, has_fliers };
    Bottleneck { ends, height, left };
    Walk { corners, outline, beyond, short, ending, is_aloft, asked, projected, bounds };
    Corner { position, rest, heights, link, gate, rate, is_bypass };
    Mind {
        generation, is_alive, order, set_aside, halt, doorways, need, is_queued, is_postponed, is_searching, dead_end, ticket, crossing, is_buried,
        anchor,
    };
    Order {
        id, request, started, elapsed, search_wait, is_paused, is_admitted, goal, spot, reach, bearing, reaim_within, door_look, misses, is_in_range, was_on_mesh,
        was_reachable, is_displaced, is_bypassing, is_plugged, is_in_doubt, discards, awaited, leg, wait, planned,
        jitter, random, watch,
    };
    Watch { origin, last, gained, seconds, nearest, has_report, attempts, stuck_at, backoff, adrift, has_teleported, next_look };
    Halt { result, cause, goal };
    Doorways { doors, awaited };
    DeadEnd { goal, nearest };
    Ticket { link, number, is_forward, is_granted };
    Crossing { id, link, request, start, is_forward, far_end, seconds, is_manual, is_returning };

    Job { agent, need, asked, projected, ending };
    Recipe { ends, filter, radius, altitude, known, penalties, budgets };
    Enclosures(all);
    KnownEnclosure { enclosure, radius, access, bounds };
    Enclosure { ranks, span };
    Penalty { ends, height, cost, link };
    Lanes { lanes, conflicts };
    Lane { points, bounds, radius, layers, is_open, changed };
    LanePoint { position, heading, to_exit };
    Conflict { lanes, ends, length };
    Society { observers, hazards, holdups, next_count, counts, squads, active, hopefuls };
    Holdup { penalty, depth };
    Squad { formation, leader, members, anchor, heading, is_marching, is_stale, is_formed };
    Member { request, slot };
    Counters { requests, crossings, tickets, formations };
    Log { time, events, shown };
}

stored_as! {
    // What lies past the counts is left over, and differs between runs that agree.
    [Touches]: |touches, out| {
            out.u8(touches.count);
            touches.others().iter().zip(touches.shares).for_each(|(&other, share)| out.put(&(other, share)));
        },
        |input| {
            let mut touches = Touches::default();
            for _ in 0..input.u8()? {
                touches.push(input.u32()?, input.u8()?);
            }
            Ok(touches)
        };
    [NearLists]: |near, out| out.list(&near.places, |out, &place| out.list(near.at(place), |out, &other| out.u32(other))),
        |input| NearLists::from_lists(&input.get::<Vec<Vec<u32>>>()?).ok_or_else(|| damaged("a count is out of range"));
    for<T> [Box<T>]: |value, out| out.put(&**value), |input| input.get().map(Box::new);
    [Hazard]: |hazard, out| out.put(&((hazard.id, hazard.shape.clone()), (hazard.position, hazard.rotation), hazard.velocity)),
        |input| {
            let ((id, shape), (position, rotation), velocity) = input.get()?;
            let hazard = Hazard::new(id, shape, position, rotation).ok_or_else(|| damaged("an obstacle has no shape"))?;
            Ok(Hazard { velocity, ..hazard })
        };
}

impl<T: Stored + Copy> Stored for Sparse<T> {
    fn put(&self, out: &mut Writer) {
        out.put(&Sparse::get(self));
    }

    fn get(input: &mut Reader) -> Result<Self, Error> {
        input.get::<Option<T>>().map(Self::from)
    }
}

stored_variants! {
    Gaze { 0 Fixed, 1 Ahead, 2 At(focus), 3 Along(direction) }
    Detail { 0 Full, 1 FewerRepaths, 2 NoAvoidance, 3 PlainFollowing }
    Ending { 0 Outdated, 1 Goal, 2 Nearest, 3 Frontier }
    Need { 0 Stage, 1 Route, 2 WholeRoute, 3 Detour }
}
