//! Counts the agents' claims on lanes in each tick, has `lane_turns` decide between them, and lets agents in.

use super::context::TrafficContext;
use super::lanes::{CLEARANCE, LaneSet};
use super::tally::{LaneRequest, LaneTally};
use crate::avoidance::visit_marked;
use crate::crowd::agents::{AgentBody, DetailLevel, LaneClaim, LaneClaims, PendingWork};
use crate::crowd::api::{Agent, AgentState};
use crate::math::geometry::{greater, lesser};

/// An agent asks for a lane at least this many radii before it must brake.
const APPROACH: f32 = 8.0;
/// An agent asks this share of the lane's length before, if that is more. Changing direction costs the time that it
/// takes to get through, so a long lane is worth keeping for a straggler.
const APPROACH_SHARE: f32 = 0.3;
/// The request of an agent that is inside its lane counts as this many seconds older, since it would have to back out.
const INSIDE_BONUS: f64 = 30.0;
/// A lane whose holders have backed down stays closed for this many seconds, so that those in their way can ask.
const BACK_DOWN_SECONDS: f64 = 1.5;
/// An agent that is pushed back this many radii from where it was let in loses the lane.
const LAPSE_RADII: f32 = 4.0;

impl TrafficContext<'_> {
    pub fn serve_lanes(&mut self, pending_work: &[PendingWork]) {
        debug_assert_eq!(pending_work.len(), self.agents.len(), "motion has run in this tick");
        self.traffic.scratch.claimants.clear();
        visit_marked(pending_work, |work| work.has_claims, |index| self.update_claims(index));
        self.tally_claims();
        self.tally_requests();
        self.traffic.lanes.take_turns(&mut self.traffic.scratch.tallies, self.log.time);
        for k in 0..self.traffic.scratch.claimants.len() {
            self.answer_claim(self.traffic.scratch.claimants[k] as usize);
        }
    }

    /// Drops the claim that an agent has passed, and makes those that it has come to.
    fn update_claims(&mut self, index: usize) {
        let (agent, body) = (&self.agents.params[index], &mut self.agents.bodies[index]);
        if !body.has_place() || self.agents.routes[index].corners.is_empty() || body.detail >= DetailLevel::NoAvoidance
        {
            body.claims = LaneClaims::default();
            return;
        }
        let (is_held, claims) = (body.is_held(), &mut body.claims);
        if claims.current.is_some_and(|claim| body.remaining < claim.exit - CLEARANCE * agent.radius) {
            let LaneClaims { unscanned, is_at_lane, next: current, .. } = *claims;
            *claims = LaneClaims { unscanned, is_at_lane, current, ..LaneClaims::default() };
        }
        if let Some(claim) = &mut claims.current {
            claim.is_granted &= !is_held && body.remaining <= grant_line(agent, claim) + LAPSE_RADII * agent.radius;
        }
        self.claim_lanes(index);
        if self.agents.bodies[index].claims.current.is_some() {
            self.traffic.scratch.claimants.push(index as u32);
        }
    }

    /// Counts the holders, and forgets the lanes that nobody claims.
    fn tally_claims(&mut self) {
        let (scratch, LaneSet { lanes, conflicts }) = (&mut self.traffic.scratch, &mut self.traffic.lanes);
        let tallies = &mut scratch.tallies;
        tallies.clear();
        tallies.resize(lanes.len(), LaneTally::default());
        for &index in &scratch.claimants {
            let body = &self.agents.bodies[index as usize];
            for claim in body.claims.current.iter().chain(&body.claims.next) {
                let (tally, to_exit) = (&mut tallies[claim.lane as usize], body.remaining - claim.exit);
                tally.is_claimed = true;
                tally.queue += u32::from(claim.takes_room && !claim.is_granted);
                if claim.is_granted {
                    tally.last_holder = tally.last_holder.filter(|last| last.1 >= to_exit).or(Some((index, to_exit)));
                    tally.slowness = greater(tally.slowness, slowness(&self.agents.params[index as usize]));
                    tally.has_unyielding_holder |= self.agents.params[index as usize].priority == 0;
                }
            }
            if let Some((claim, next)) = body.claims.current.zip(body.claims.next).filter(|it| it.0.room.is_finite()) {
                let tally = &mut tallies[next.lane as usize];
                tally.most_room = greater(tally.most_room, claim.room);
            }
            if let Some((lane, since)) = body.claims.wait_for_room().filter(|_| !body.is_held()) {
                let tally = &mut tallies[lane as usize];
                tally.longest_wait = tally.longest_wait.max(self.log.time - since);
            }
        }
        let unclaimed = lanes.iter_mut().zip(&*tallies).filter(|(_, tally)| !tally.is_claimed);
        unclaimed.for_each(|(lane, _)| lane.points.clear());
        conflicts.retain(|conflict| conflict.lanes.iter().all(|&lane| tallies[lane as usize].is_claimed));
        conflicts
            .iter()
            .flat_map(|conflict| conflict.lanes)
            .for_each(|lane| tallies[lane as usize].is_contested = true);
    }

    fn tally_requests(&mut self) {
        let (scratch, now) = (&mut self.traffic.scratch, self.log.time);
        for &index in &scratch.claimants {
            let (agent, body) = (&self.agents.params[index as usize], &mut self.agents.bodies[index as usize]);
            let Some(claim) = body.claims.current.filter(|claim| !claim.is_granted && !body.is_held()) else {
                continue;
            };
            let approach = greater(APPROACH * agent.radius, APPROACH_SHARE * (claim.entry - claim.exit));
            let is_queueing = body.claims.is_waiting || body.claims.since.is_some();
            if !is_queueing && body.remaining > grant_line(agent, &claim) + approach {
                continue;
            }
            let since = body.claims.since.get().unwrap_or(now);
            body.claims.since.set(since);
            if self.traffic.lanes.has_room(&body.claims, &scratch.tallies, now) {
                let (lane, tally) =
                    (&self.traffic.lanes.lanes[claim.lane as usize], &mut scratch.tallies[claim.lane as usize]);
                let since = since - if body.remaining <= claim.entry { INSIDE_BONUS } else { 0.0 };
                let since = if lane.is_open { since } else { since.max(lane.changed) };
                // An agent that only goes back to its place must not take turns from those with somewhere to go.
                let is_idle =
                    self.agents.move_states[index as usize].request().is_none() && !body.avoidance.is_retreating;
                let priority = if is_idle { u8::MAX } else { agent.priority };
                let request = LaneRequest { priority, since, lane: claim.lane };
                tally.request = tally.request.filter(|first| *first < request).or(Some(request));
                tally.asked_from = greater(tally.asked_from, body.remaining - claim.exit);
                tally.passage = greater(tally.passage, (claim.stop - claim.exit) * slowness(agent));
                tally.slowness = greater(tally.slowness, slowness(agent));
            }
        }
    }

    /// Lets an agent into its lane, or tells it to wait.
    fn answer_claim(&mut self, index: usize) {
        let (agent, body) = (&self.agents.params[index], &mut self.agents.bodies[index]);
        let (Some(claim), tallies) = (body.claims.current, &mut self.traffic.scratch.tallies) else { return };
        let tally = tallies[claim.lane as usize];
        let is_open = self.traffic.lanes.lanes[claim.lane as usize].is_open
            || tally.leeway.is_some_and(|metres| lesser(body.remaining, claim.stop) - claim.exit <= metres);
        let is_refused =
            (tally.request.is_some() && !is_open) || !self.traffic.lanes.has_room(&body.claims, tallies, self.log.time);
        let is_asking = !claim.is_granted && !body.is_held();
        let claims = &mut body.claims;
        claims.is_denied = is_asking && is_refused;
        claims.is_waiting =
            claims.is_denied && (claims.is_waiting || body.remaining <= claim.stop + agent.radius / 2.0);
        claims.rival.set(tally.rival.filter(|_| claims.is_waiting));
        debug_assert!(claim.stop >= claim.entry && claim.entry >= claim.exit, "a claim's places are in order");
        if is_asking && is_open && !is_refused && body.remaining <= grant_line(agent, &claim) {
            claims.current = Some(LaneClaim { is_granted: true, ..claim });
            if let Some(next) = claims.next.as_mut().filter(|next| claim.room.is_finite() && !next.takes_room) {
                next.takes_room = true;
                tallies[next.lane as usize].queue += 1;
            }
        }
    }

    /// Takes a lane from an agent that cannot get on, and from those behind it.
    pub fn give_up_lane(&mut self, index: usize) {
        let to_exit = |body: &AgentBody| body.claims.held().map(|claim| (claim.lane, body.remaining - claim.exit));
        let Some((number, least)) = to_exit(&self.agents.bodies[index]) else { return };
        let lane = &mut self.traffic.lanes.lanes[number as usize];
        (lane.is_open, lane.changed) = (false, self.log.time + BACK_DOWN_SECONDS);
        let is_behind = |body: &&mut AgentBody| to_exit(body).is_some_and(|own| own.0 == number && own.1 >= least);
        for body in self.agents.bodies.iter_mut().filter(is_behind).filter(|body| body.state == AgentState::OnMesh) {
            body.claims.current.iter_mut().for_each(|claim| claim.is_granted = false);
            body.right_of_way.rank = None;
        }
    }
}

/// The seconds that an agent takes for a metre.
fn slowness(agent: &Agent) -> f32 {
    1.0 / greater(agent.speed, 0.1)
}

/// Where an agent is let in: just before it would have to brake for the stop line.
fn grant_line(agent: &Agent, claim: &LaneClaim) -> f32 {
    claim.stop + agent.braking_distance() + agent.radius
}
