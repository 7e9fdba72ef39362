//! Chooses what a search aims at, and puts an agent on the route that was found.

use glam::Vec3;

use super::frontier::Frontier;
use crate::avoidance::off_line;
use crate::crowd::api::{AgentState, Cause, MoveResult, Target};
use crate::crowd::handle::Crowd;
use crate::crowd::state::{DeadEnd, Ending, Job, Need, Space, Walk, slack};
use crate::math::geometry::{lift, plan};
use crate::mesh::MeshPoint;

/// The limits for renewing a chaser's path vary by this share either way, so that chasers fall out of step.
const JITTER: f32 = 0.25;

impl Crowd {
    /// The search for an agent's route, and where it is to end; `None` if the matter is settled without one.
    pub(in crate::crowd) fn plan(&mut self, index: usize, need: Need) -> Option<(Job, MeshPoint)> {
        let order = self.agents.minds[index].order.as_ref()?;
        let (asked, straight) = (order.goal, order.request.straight);
        let goal = self.project_goal(index, asked, (&order.request).into());
        let goal = goal.map(|projected| self.choose_aim(index, need, projected));
        let projected = goal.map_or(asked, |place| place.position);
        let order = self.agents.minds[index].order.as_mut()?;
        (order.was_on_mesh, order.is_in_doubt) = (order.was_on_mesh || goal.is_ok(), false);
        (order.planned, order.jitter) = (order.elapsed, 1.0 + JITTER * (2.0 * order.random.unit() as f32 - 1.0));
        if !matches!(order.request.target, Target::Agent(_)) {
            order.spot = projected;
        }
        let is_invalid = !order.was_on_mesh || matches!(order.request.target, Target::Patrol(_));
        self.brief(index);
        if goal == Err(AgentState::OffMesh) && is_invalid {
            let distance = self.agents.space(index).gap(asked);
            self.end_walk(index, (MoveResult::Invalid, Cause::GoalOffMesh { distance }));
            return None;
        }
        let job = |ending| Job { agent: index, need, asked, projected, ending };
        if straight {
            self.go_straight(job(Ending::Goal), goal.is_ok());
            return None;
        }
        if let Some(edge) = self.frontier_towards(index, goal, asked) {
            return Some((job(Ending::Frontier), edge));
        }
        let (space, mind, start) =
            (self.agents.space(index), &self.agents.minds[index], self.agents.bodies[index].place);
        let known = mind.dead_end.get().filter(|end| end.goal == projected).and_then(|end| space.under(end.nearest));
        let nearest = match (known, goal) {
            (Some(nearest), _) => nearest,
            (None, Ok(goal)) => return Some((job(Ending::Goal), goal)),
            (None, Err(_)) => {
                let is_joined = |place: MeshPoint| space.island(place) == space.island(start);
                space.nearest_where(asked, start.position.distance(asked), is_joined).unwrap_or(start)
            }
        };
        self.settle_for(index, nearest.position).then(|| (job(Ending::Nearest), nearest))
    }

    /// Where to wait, if the way to a goal can only lead through tiles that are not loaded.
    fn frontier_towards(
        &mut self,
        index: usize,
        goal: Result<MeshPoint, AgentState>,
        asked: Vec3,
    ) -> Option<MeshPoint> {
        let (Space::Ground(ground), body) = (self.agents.space(index), &self.agents.bodies[index]) else { return None };
        let island = match goal {
            Ok(goal) if ground.mesh.island(goal.key) != ground.mesh.island(body.place.key) => {
                Some(ground.mesh.island(goal.key))
            }
            Err(AgentState::Unloaded) => None,
            _ => return None,
        };
        let make = || Frontier::new(&self.world, body.kind, ground.mesh);
        let frontier = self.scratch.frontiers[body.kind.index()].get_or_insert_with(make);
        island.is_none_or(|island| frontier.touches(island)).then(|| frontier.towards(&ground, body.place, asked))?
    }

    fn go_straight(&mut self, job: Job, is_on_mesh: bool) {
        let (space, start) = (self.agents.space(job.agent), self.agents.bodies[job.agent].place);
        let end = space.towards(start, job.projected).position;
        let onward = lift(plan(job.projected - end).normalize_or_zero() * 4.0 * slack(plan(end)), 0.0);
        let walk = &mut self.scratch.walk;
        walk.lay(&[start.position, end], self.agents.specs[job.agent].fly);
        (walk.asked, walk.projected) = (job.asked, job.projected);
        walk.ending = match &space {
            _ if is_on_mesh && space.sees(start, job.projected) => Ending::Goal,
            Space::Ground(ground) if ground.is_unloaded(end + onward) => Ending::Frontier,
            _ => Ending::Nearest,
        };
        walk.measure();
        self.adopt(job.agent);
    }

    /// Whether an agent goes to the nearest point to an unreachable goal. If not, its move has ended.
    fn settle_for(&mut self, index: usize, nearest: Vec3) -> bool {
        let Some(order) = &self.agents.minds[index].order else { return false };
        let (result, cause) = match order.is_displaced && order.was_reachable {
            true => (MoveResult::OffPath, Cause::Displaced),
            false if order.settles_for(nearest) => return true,
            false => (MoveResult::Unreachable, Cause::NoWay),
        };
        self.end_walk(index, (result, cause));
        false
    }

    /// Gives an agent the walk that is in the scratch memory.
    pub(in crate::crowd) fn adopt(&mut self, index: usize) {
        let (found, mind) = (&self.scratch.walk, &mut self.agents.minds[index]);
        if let Some(nearest) = found.end().filter(|_| found.ending == Ending::Nearest) {
            if let Some(order) = mind.order.as_mut().filter(|order| order.reaim_within > 0.0) {
                // Only the guess is unreachable so far.
                order.reaim_within = 0.0;
                return self.searches.ask(index, mind, Need::WholeRoute);
            }
            if mind.order.as_ref().is_some_and(|order| !order.request.straight) {
                mind.dead_end.set(DeadEnd { goal: found.projected, nearest });
            }
            if !self.settle_for(index, nearest) {
                return;
            }
        }
        self.scratch.walk.short = self.stopping_short(index, &self.scratch.walk);
        self.agents.walks[index].copy(&self.scratch.walk);
        let cursor = self.join(index);
        let (body, walk) = (&mut self.agents.bodies[index], &self.agents.walks[index]);
        let remaining = walk.remaining(cursor, body.place.position);
        body.reroute(remaining);
        (body.cursor, body.is_parked) = (cursor, false);
        if let Some(order) = &mut self.agents.minds[index].order {
            (order.was_reachable, order.is_displaced) = (walk.ending == Ending::Goal, false);
            (order.discards, order.awaited, order.watch.last) = (0, None, body.remaining);
            order.door_look = f32::INFINITY;
        }
        self.renew_claims(index);
    }

    /// How far before the end of a route an agent is at its stopping distance from the goal as that was given.
    fn stopping_short(&self, index: usize, walk: &Walk) -> f32 {
        let distance = self.agents.specs[index].stopping_distance;
        let order = self.agents.minds[index].request().filter(|order| !order.is_member() && !order.request.has_range());
        match order.filter(|_| distance > 0.0 && walk.ending == Ending::Goal) {
            Some(order) if matches!(order.request.target, Target::Agent(_)) => walk.tail_within(walk.asked, distance),
            Some(order) => walk.tail_within(order.centre(), distance),
            None => 0.0,
        }
    }

    /// The corner to head for, for an agent that may have walked on since its search began.
    fn join(&self, index: usize) -> usize {
        let (corners, place) = (&self.agents.walks[index].corners, self.agents.bodies[index].place);
        if place.position == corners[0].position {
            return 1;
        }
        let on_foot = 1..=corners[0].gate.map_or(corners.len() - 1, |gate| gate as usize);
        let gap = |&k: &usize| {
            let [a, b] = [k - 1, k].map(|k| corners[k].position - place.position);
            if self.agents.specs[index].fly { off_line(a, b) } else { off_line(plan(a), plan(b)) }.to_bits()
        };
        let (nearest, space) = (on_foot.min_by_key(gap).unwrap_or(0), self.agents.space(index));
        (0..=nearest).rev().find(|&k| space.sees(place, corners[k].position)).unwrap_or(nearest.min(1))
    }
}
