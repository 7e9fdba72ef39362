//! Gives each lane to one direction at a time.
//!
//! A lane opens when agents ask for it, nobody who holds an opposed lane is still coming towards them, and no opposed
//! request ranks higher. It closes when the requests stop, or when its turn has been long enough for one that waits.
//! Requests have one order, by priority, age and lane, so no ring of lanes can wait for each other.
//!
//! A stair with several exits has a lane for each pair of them. If each took its turn alone, the stair would stand
//! nearly empty. So an agent may also go out of turn if that delays no request which ranks higher (backfilling).

use super::lanes::{CLEARANCE, LaneConflict, LaneSet};
use super::tally::LaneTally;
use crate::crowd::agents::LaneClaims;
use crate::math::geometry::{greater, lesser};

/// Once the other direction waits, a turn may go on for this many seconds.
const LEAST_TURN: f32 = 6.0;
/// The turn is longer by this many times what it takes to get through the lane.
const TURN_PASSAGES: f32 = 2.0;
/// It lasts at most this many seconds, however long the lane is.
const LONGEST_TURN: f32 = 30.0;
/// A turn may last this many times as long, for as long as agents that were waiting when it began have yet to enter.
const OVERTIME: f64 = 2.0;
/// An agent enters a lane with no room beyond it once the next lane has had no turn for this many seconds, since full
/// passing places may be waiting for each other.
const ROOM_PATIENCE: f64 = 120.0;
/// Scarce room goes only to agents that have waited for at least half as long as any other, less these seconds. Strict
/// order would leave it empty while the first agent walks up from the back of a queue.
const ROOM_ORDER_SLACK: f64 = 15.0;
/// An agent is overdue once it has waited for room for this many seconds, and for `OVERDUE_SHARE` of the longest wait.
const OVERDUE_SECONDS: f64 = 30.0;
const OVERDUE_SHARE: f64 = 0.9;
/// This many more places are kept for overdue agents. Each agent measures the room along its own route, so those who
/// find more could otherwise take it all for ever.
const OVERDUE_PLACES: f32 = 2.0;

impl LaneTally {
    /// How many seconds the lane's turn may go on for, once another waits.
    fn turn(&self) -> f32 {
        lesser(LEAST_TURN + TURN_PASSAGES * self.passage, LONGEST_TURN)
    }
}

impl LaneConflict {
    /// The conflict as each of its two lanes sees it.
    fn both_ways(self) -> [Self; 2] {
        [self, Self { lanes: [self.lanes[1], self.lanes[0]], ends: [self.ends[1], self.ends[0]], ..self }]
    }

    /// Whether two agents with these metres to their lanes' exits have yet to pass each other.
    fn are_facing(&self, to_exits: [f32; 2], radius: f32) -> bool {
        let ([own, other], margin) = ([0, 1].map(|k| to_exits[k] - self.ends[k]), (CLEARANCE - 1.0) * radius);
        own > -margin && other > -margin && own + other > self.length - margin
    }
}

impl LaneSet {
    /// Closes and opens lanes for one tick, and notes in the tallies what blocks the others.
    pub(super) fn take_turns(&mut self, tallies: &mut [LaneTally], now: f64) {
        self.close_lanes(tallies, now);
        self.measure_waits(tallies, now);
        self.open_lanes(tallies, now);
    }

    /// Whether an agent that goes through its lane could wait beyond it, if it had to.
    pub(super) fn has_room(&self, claims: &LaneClaims, tallies: &[LaneTally], now: f64) -> bool {
        let (Some(current), Some(next)) = (claims.current, claims.next) else { return true };
        let (tally, last_turn) = (&tallies[next.lane as usize], self.lanes[next.lane as usize].changed);
        let (waited, queue) = (now - claims.since.get().unwrap_or(now), (tally.queue + 1) as f32);
        let is_in_order = waited >= tally.longest_wait / 2.0 - ROOM_ORDER_SLACK;
        let is_overdue = waited >= OVERDUE_SECONDS.max(OVERDUE_SHARE * tally.longest_wait);
        next.takes_room
            || !tally.is_contested
            || (queue <= current.room && is_in_order)
            || (queue <= tally.most_room + OVERDUE_PLACES && is_overdue)
            || claims.since.get().is_some_and(|since| now - since.max(last_turn) > ROOM_PATIENCE)
    }

    fn close_lanes(&mut self, tallies: &[LaneTally], now: f64) {
        self.lanes.iter_mut().zip(tallies).for_each(|(lane, tally)| lane.is_open &= tally.request.is_some());
        for conflict in self.conflicts.iter().flat_map(|conflict| conflict.both_ways()) {
            let [own, other] = conflict.lanes.map(|lane| &tallies[lane as usize]);
            let lane = &mut self.lanes[conflict.lanes[0] as usize];
            let (true, Some(first), Some(rival)) = (lane.is_open, own.request, other.request) else { continue };
            let turn = f64::from(own.turn()) * if first.since < lane.changed { OVERTIME } else { 1.0 };
            let is_over = now - lane.changed.max(rival.since) > turn && rival.priority <= first.priority;
            if (is_over || rival.priority < first.priority)
                && conflict.are_facing([own.asked_from, other.asked_from], lane.radius)
            {
                (lane.is_open, lane.changed) = (false, now);
            }
        }
    }

    /// Finds how long each lane that is asked for must wait at least, for the turns and the holders of those opposed.
    fn measure_waits(&self, tallies: &mut [LaneTally], now: f64) {
        for conflict in self.conflicts.iter().flat_map(|conflict| conflict.both_ways()) {
            let (other, lane) = (tallies[conflict.lanes[1] as usize], &self.lanes[conflict.lanes[1] as usize]);
            let own = &mut tallies[conflict.lanes[0] as usize];
            let Some(first) = own.request else { continue };
            let faces = |to_exit: &f32| conflict.are_facing([own.asked_from, *to_exit], lane.radius);
            let to_clear = |to_exit: f32| greater(to_exit - conflict.ends[1], 0.0) * other.slowness;
            let holders = other.last_holder.map(|holder| holder.1).filter(faces).map_or(0.0, to_clear);
            let turn_left = greater(other.turn() - (now - lane.changed.max(first.since)) as f32, 0.0);
            let last_passage = other.passage - conflict.ends[1] * other.slowness;
            let turn = if lane.is_open && faces(&other.asked_from) { turn_left + last_passage } else { 0.0 };
            own.wait = greater(own.wait, greater(holders, turn));
        }
    }

    fn open_lanes(&mut self, tallies: &mut [LaneTally], now: f64) {
        for conflict in self.conflicts.iter().flat_map(|conflict| conflict.both_ways()) {
            let (other, lane) = (tallies[conflict.lanes[1] as usize], &self.lanes[conflict.lanes[1] as usize]);
            let own = &mut tallies[conflict.lanes[0] as usize];
            let Some(first) = own.request else { continue };
            let faces = |to_exit: f32| conflict.are_facing([own.asked_from, to_exit], lane.radius);
            let holder = other.last_holder.filter(|holder| faces(holder.1)).map(|holder| holder.0);
            let is_outranked =
                other.request.is_some_and(|rival| lane.is_open || rival < first) && faces(other.asked_from);
            let is_held = holder.is_some() && (first.priority > 0 || other.has_unyielding_holder);
            if is_held || is_outranked {
                let is_free = !is_held && !lane.is_open && other.wait > 0.0;
                let leeway = if is_free { conflict.ends[0] + other.wait / own.slowness } else { 0.0 };
                own.leeway = Some(own.leeway.map_or(leeway, |least| lesser(least, leeway)));
            }
            (own.is_blocked, own.rival) = (own.is_blocked || is_held || is_outranked, own.rival.or(holder));
        }
        for (lane, tally) in self.lanes.iter_mut().zip(&*tallies) {
            if !lane.is_open && tally.request.is_some() && !tally.is_blocked && now > lane.changed {
                (lane.is_open, lane.changed) = (true, now);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::crowd::agents::LaneClaim;
    use crate::crowd::traffic::Lane;

    #[test]
    fn the_agent_that_has_waited_longest_gets_room_that_others_keep_full() {
        let lanes = LaneSet { lanes: vec![Lane { changed: 95.0, ..Lane::default() }], conflicts: Vec::new() };
        let tally =
            LaneTally { is_contested: true, queue: 8, most_room: 8.0, longest_wait: 60.0, ..Default::default() };
        let has_room = |waited: f64, queue: u32| {
            let claim = LaneClaim {
                lane: 0,
                stop: 9.0,
                entry: 8.0,
                exit: 4.0,
                room: 5.0,
                is_granted: false,
                takes_room: false,
            };
            let mut claims = LaneClaims { current: Some(claim), next: Some(claim), ..LaneClaims::default() };
            claims.since.set(100.0 - waited);
            lanes.has_room(&claims, &[LaneTally { queue, ..tally }], 100.0)
        };
        assert_eq!(
            [(60.0, 8), (40.0, 8), (60.0, 10), (40.0, 4)].map(|(a, b)| has_room(a, b)),
            [true, false, false, true]
        );
    }
}
