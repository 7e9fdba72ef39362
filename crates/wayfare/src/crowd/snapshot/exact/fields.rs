//! The order in which a snapshot stores the crowd's private types. Any change here needs a new version of [`EXACT`].
//!
//! [`EXACT`]: super::EXACT

use std::num::NonZeroU64;

use crate::avoidance::{ContactCandidates, NeighbourLists};
use crate::crowd::agents::{
    ActiveMove, AgentBody, AgentRoute, AnnouncedDoors, AvoidanceState, Bottleneck, Compact, CrowdSummary, DeadEnd,
    DetailLevel, GivingWay, Halt, LaneClaim, LaneClaims, LinkCrossing, LinkTicket, LookTarget, MoveState,
    ProgressWatch, RightOfWay, RouteCorner, RouteEnd, SearchKind, Sentinel, Sparse,
};
use crate::crowd::events::EventLog;
use crate::crowd::formations::{ActiveFormation, FormationMember};
use crate::crowd::moves::Admission;
use crate::crowd::obstacles::LooseObstacle;
use crate::crowd::routing::{CongestedPassage, Congestion};
use crate::crowd::searches::{Enclosures, KnownEnclosure, SearchInputs, SearchJob};
use crate::crowd::traffic::{Lane, LaneConflict, LanePoint, LaneSet};
use crate::error::Error;
use crate::file::{Reader, Stored, Writer, damaged, stored, stored_as, stored_variants};
use crate::flight::search::Enclosure;

use crate::search::Penalty;

stored! {
    AgentBody {
        agent_type, state, place, position, previous_position, velocity, preferred, desired, pace, max_step, facing,
        look_target, transit_seconds, cursor, remaining, link_wait, door_stop, steering, brakes_at_goal, is_stopped,
        is_resting, is_lost, has_met_wall, is_at_frontier, detail, avoidance, bottleneck, claims, right_of_way,
        max_ground_cost, is_leaping, home, transit_corner,
    };
    AvoidanceState {
        goal_key, chased, is_member, pressure, is_queueing, counterflow, deflection, off_wall, stall, stall_ahead,
        has_neighbours, is_crowded, has_mover_near, is_retreating, touches_group, is_plugged, has_chosen, intended,
        correction, elapsed,
    };
    LaneClaims { unscanned, is_at_lane, current, next, since, is_denied, is_waiting, rival };
    LaneClaim { lane, stop, entry, exit, room, is_granted, takes_room };
    RightOfWay { rank, until, best, delay, locked, locked_at, giving_way, follower };
    GivingWay { leader, rank, ahead, velocity, weight };
    CrowdSummary { widest, lowest_priority, has_walkers, has_fliers };
    Bottleneck { ends, height, left };
    AgentRoute { corners, portals, beyond, short, ending, is_flying, asked, projected, bounds };
    RouteCorner { position, to_last_corner, heights, link, next_link, rate, is_bypass };
    MoveState {
        generation, is_alive, active, set_aside, halt, announced_doors, search_kind, is_queued, is_postponed,
        is_searching, dead_end, ticket, crossing, is_buried, anchor,
    };
    ActiveMove {
        id, request, started, elapsed, search_wait, is_paused, is_admitted, goal, target_point, reach, bearing,
        reaim_within, next_door_check, misses, is_in_range, was_on_mesh, was_reachable, is_displaced, is_bypassing,
        is_plugged, may_have_shortcut, discards, detours, awaited, leg, wait, planned, jitter, random, watch,
    };
    ProgressWatch {
        origin, last, gained, seconds, nearest, has_report, attempts, stuck_at, backoff, off_mesh_seconds,
        has_teleported, next_blocker_check,
    };
    Halt { result, cause, goal };
    AnnouncedDoors { doors, awaited };
    DeadEnd { goal, nearest };
    LinkTicket { link, number, is_forward, is_granted };
    LinkCrossing { id, link, request, start, is_forward, far_end, seconds, is_manual, is_returning };

    SearchJob { agent, search_kind, asked, projected, ending };
    SearchInputs { ends, filter, radius, altitude, known, penalties, budgets };
    Enclosures(all);
    KnownEnclosure { enclosure, radius, access, bounds };
    Enclosure { runs, aabb };
    Penalty { ends, height, cost, link };
    LaneSet { lanes, conflicts };
    Lane { points, bounds, radius, layers, is_open, changed };
    LanePoint { position, heading, to_exit };
    LaneConflict { lanes, ends, length };
    Congestion { passages, next_count, counts };
    Admission { running, waiting };
    CongestedPassage { penalty, depth };
    ActiveFormation { shape, leader, members, anchor, heading, is_marching, is_stale, is_formed };
    FormationMember { request, slot };

    EventLog { time, events, shown };
}

stored_as! {
    // The entries past the count are left over, and differ between runs that agree, so they are not stored.
    [ContactCandidates]: |touches, out| {
            out.u8(touches.iter().len() as u8);
            touches.iter().for_each(|touch| out.put(&touch));
        },
        |input| {
            let mut touches = ContactCandidates::default();
            for _ in 0..input.u8()? {
                touches.push(input.u32()?, input.u8()?);
            }
            Ok(touches)
        };
    [NeighbourLists]: |near, out| {
            out.list(&near.places, |out, &place| out.list(near.at(place), |out, &other| out.u32(other)))
        },
        |input| NeighbourLists::from_lists(&input.get::<Vec<Vec<u32>>>()?).ok_or_else(|| damaged("a count is out of range"));
    [NonZeroU64]: |rank, out| out.u64(rank.get()),
        |input| NonZeroU64::new(input.u64()?).ok_or_else(|| damaged("a rank is out of range"));
    for<T> [Box<T>]: |value, out| out.put(&**value), |input| input.get().map(Box::new);
    [LooseObstacle]: |obstacle, out| {
            let LooseObstacle { id, ref shape, position, rotation, velocity, .. } = *obstacle;
            out.put(&((id, shape.clone()), (position, rotation), velocity))
        },
        |input| {
            let ((id, shape), (position, rotation), velocity) = input.get()?;
            let obstacle = LooseObstacle::new(id, shape, position, rotation)
                .ok_or_else(|| damaged("an obstacle has no shape"))?;
            Ok(LooseObstacle { velocity, ..obstacle })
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

impl<T: Stored + Sentinel> Stored for Compact<T> {
    fn put(&self, out: &mut Writer) {
        out.put(&Compact::get(*self));
    }

    fn get(input: &mut Reader) -> Result<Self, Error> {
        input.get::<Option<T>>().map(Self::from)
    }
}

stored_variants! {
    LookTarget { 0 Fixed, 1 Ahead, 2 At(focus), 3 Along(direction) }
    DetailLevel { 0 Full, 1 FewerRepaths, 2 NoAvoidance, 3 PlainFollowing }
    RouteEnd { 0 Outdated, 1 Goal, 2 Nearest, 3 Frontier }
    SearchKind { 0 Stage, 1 Route, 2 WholeRoute, 3 Detour }
}
