//! Turns a move into what the parallel phases read: how near the agent must come, where it looks, and whether it stands.

use glam::Vec3;

use crate::crowd::api::{Agent, Avoidance, Driver, Facing, Move, Target};
use crate::crowd::handle::Crowd;
use crate::crowd::state::{Gaze, Order, slack};
use crate::math::geometry::{greater, lesser, plan};

/// Two agents touch within this share of their summed radii.
const TOUCH: f32 = 1.1;

/// An agent has come as near to a goal as the mesh allows when it is within this many metres of that.
const NEAR_ENOUGH: f32 = 0.04;

/// An agent is under a goal in the air if it is within this many metres of there, or its acceptance radius if less.
const BENEATH: f32 = 0.5;

impl Crowd {
    /// Tells the parallel phases what the order asks of the agent just now.
    pub(in crate::crowd) fn brief(&mut self, index: usize) {
        let (agent, Some(order)) = (&self.agents.specs[index], &self.agents.minds[index].order) else { return };
        let request = &order.request;
        let stops_there = match &request.target {
            Target::Point(_) | Target::Nearest(_) | Target::Slot(_) => true,
            Target::Patrol(patrol) => patrol.waypoints[patrol.waypoint(order.leg)].1 > 0.0,
            Target::Agent(id) => request.has_range() || self.agents.bodies[id.index()].velocity == Vec3::ZERO,
        };
        let has_own_place =
            order.is_member() || order.is_errand() || request.has_range() || request.offset != Vec3::ZERO;
        let goal = if has_own_place { 0 } else { order.goal_name(|target| self.agents.minds[target].anchor) };
        // A chaser and its quarry do not avoid each other.
        let quarry = match request.target {
            Target::Agent(id) if !has_own_place && order.wait.is_none() => Some(id.index),
            _ => None,
        };
        let (gaze, reach, pace) = (
            self.gaze(order),
            self.reach(index, order),
            self.following_pace(index, order).or_else(|| self.closing_pace(index, order)),
        );
        let body = &mut self.agents.bodies[index];
        (body.jostle.goal, body.jostle.quarry) = (goal, quarry);
        body.jostle.is_member = order.is_member() || request.keep_following;
        body.pace = if request.keep_following { pace } else { body.pace };
        (body.gaze, body.brakes) = (gaze, agent.auto_brake && stops_there);
        body.is_resting = order.is_paused || !order.is_admitted || order.wait.is_some() || order.watch.backoff > 0.0;
        self.agents.minds[index].order.iter_mut().for_each(|order| order.reach = reach);
    }

    fn gaze(&self, order: &Order) -> Gaze {
        match order.request.facing {
            Facing::OnArrival(direction) if order.wait.is_some() => Gaze::Along(direction.normalize_or_zero()),
            Facing::Ahead | Facing::OnArrival(_) => Gaze::Ahead,
            Facing::Point(focus) => Gaze::At(focus),
            Facing::Agent(id) => self.active_body(id).map_or(Gaze::Ahead, |body| Gaze::At(body.position)),
            Facing::Game => Gaze::Fixed,
        }
    }

    /// How near to its goal a move asks the agent to come.
    pub(in crate::crowd) fn acceptance(&self, index: usize, request: &Move) -> f32 {
        let agent = &self.agents.specs[index];
        let target = if let Target::Agent(id) = request.target { Some(&self.agents.specs[id.index()]) } else { None };
        let touch = if let Target::Agent(id) = request.target { Some(self.contact(index, id.index())) } else { None };
        let own = if request.add_agent_radius { agent.radius } else { 0.0 };
        let theirs = target.filter(|_| request.add_target_radius).map_or(0.0, |target| target.radius);
        match target.filter(|_| request.offset == Vec3::ZERO) {
            _ if request.has_range() => {
                greater(request.range, touch.filter(|_| request.offset == Vec3::ZERO).unwrap_or(0.0))
            }
            Some(_) => greater(request.accept + own + theirs, touch.unwrap_or(0.0)),
            None => request.accept + own + theirs,
        }
    }

    /// The distance between the positions of two agents when they touch; 0 if they pass through each other.
    fn contact(&self, index: usize, other: usize) -> f32 {
        let [a, b] = [index, other].map(|index| &self.agents.specs[index]);
        let avoids = |a: &Agent, b: &Agent| {
            a.avoidance != Avoidance::Off && a.driver != Driver::Player && a.avoids & b.layers != 0
        };
        let aside = if avoids(a, b) || avoids(b, a) { TOUCH * (a.radius + b.radius) } else { return 0.0 };
        if a.fly == b.fly {
            return aside;
        }
        // A flier may touch a walker anywhere from its feet to the top of its head.
        let [flier, walker] = if a.fly { [index, other] } else { [other, index] };
        let rise = self.agents.bodies[flier].position.y - self.agents.bodies[walker].position.y;
        let rise = rise.clamp(0.0, self.agents.specs[walker].height + self.agents.specs[flier].radius);
        (aside * aside + rise * rise).sqrt()
    }

    /// The same, widened where the agent cannot come so near.
    fn reach(&self, index: usize, order: &Order) -> f32 {
        let (agent, asked) = (&self.agents.specs[index], self.acceptance(index, &order.request));
        match order.request.target {
            _ if order.request.has_range() => asked,
            // Walls may have pressed an escort's place into the one that it escorts.
            Target::Agent(id) if order.request.offset != Vec3::ZERO => {
                let gap = order.spot.distance(self.agents.bodies[id.index()].position);
                asked + greater(self.contact(index, id.index()) - gap, 0.0)
            }
            Target::Agent(_) => asked,
            _ => {
                let gap = order.spot - order.centre();
                let (aside, rise) = if agent.fly { (gap.length(), 0.0) } else { (plan(gap).length(), gap.y) };
                // A game cannot be asked to hit a point.
                let margin = if agent.driver == Driver::Game { lesser(asked, agent.radius) } else { NEAR_ENOUGH };
                let aside =
                    greater(if aside > slack(plan(order.spot)) { aside + margin } else { 0.0 }, lesser(asked, BENEATH));
                greater(asked, (aside * aside + rise * rise).sqrt())
            }
        }
    }
}
