//! Copies what a move asks into the agent's body, where the parallel phases read it: whether the agent rests or brakes,
//! where it looks, and how fast it follows. It also computes how near to its goal the agent must come.

use glam::Vec3;

use super::context::MoveContext;
use super::following::{closing_pace, following_pace};
use crate::crowd::agents::{ActiveMove, AgentRoute, Agents, LookTarget, RouteEnd};
use crate::crowd::api::{Agent, Avoidance, Driver, Facing, Move, MoveResult, Target};
use crate::crowd::space::point_tolerance;
use crate::math::geometry::floor;
use crate::math::geometry::{greater, lesser, to_xz};
use crate::math::random::Random;

/// Two agents touch within this share of their summed radii.
const TOUCH: f32 = 1.1;
/// An agent has come as near to a goal as the mesh allows when it is within this many metres of that.
const NEAR_ENOUGH: f32 = 0.04;
/// An agent counts as under a goal in the air within this many metres, or within its acceptance radius if that is less.
const BENEATH: f32 = 0.5;

impl MoveContext<'_> {
    /// Updates an agent's body and its arrival radius from its move. Call this after any change to the move.
    pub fn sync_body(&mut self, index: usize) {
        let (agent, Some(active)) = (&self.agents.params[index], &self.agents.move_states[index].active) else {
            return;
        };
        let request = &active.request;
        let stops_there = match &request.target {
            Target::Point(_) | Target::Nearest(_) | Target::Slot(_) | Target::Flee(_) => true,
            Target::Patrol(patrol) => patrol.waypoints[patrol.waypoint(active.leg)].1 > 0.0,
            Target::Agent(id) => request.has_range() || self.agents.bodies[id.index()].velocity == Vec3::ZERO,
        };
        let has_own_place =
            active.is_member() || active.is_idle_move() || request.has_range() || request.offset != Vec3::ZERO;
        let route = &self.agents.routes[index];
        let goal = match request.target {
            // Members that cannot reach their slots may all make for one point, so they gather there.
            Target::Slot(id) if is_short_of_goal(self.agents, index, active) => Random(!id.0).next() | 1,
            _ if has_own_place => 0,
            Target::Point(_) if route.ending == RouteEnd::Nearest && request.gather => dead_end_key(route),
            _ => active.goal_key(|target| self.agents.move_states[target].anchor),
        };
        // A chaser and the agent that it chases do not avoid each other.
        let chased = match request.target {
            Target::Agent(id) if !has_own_place && active.wait.is_none() => Some(id.index),
            _ => None,
        };
        let (look_target, reach, pace) = (
            look_target_of(self.agents, active),
            arrival_radius(self.agents, index, active),
            following_pace(self.agents, index, active).or_else(|| closing_pace(self.agents, index, active)),
        );
        let body = &mut self.agents.bodies[index];
        body.avoidance.goal_key = goal;
        body.avoidance.chased.set(chased);
        body.avoidance.is_member = active.is_member() || request.keep_following;
        body.pace.set(if request.keep_following { pace } else { body.pace.get() });
        (body.look_target, body.brakes_at_goal) = (look_target, agent.auto_brake && stops_there);
        body.is_resting =
            active.is_paused || !active.is_admitted || active.wait.is_some() || active.watch.backoff > 0.0;
        self.agents.move_states[index].active.iter_mut().for_each(|active| active.reach = reach);
    }
}

/// Whether an agent makes for the nearest point to an unreachable goal, or has halted there.
fn is_short_of_goal(agents: &Agents, index: usize, active: &ActiveMove) -> bool {
    match active.wait.get().and(agents.move_states[index].halt.get()) {
        Some(halt) => halt.result == MoveResult::Partial,
        None => agents.routes[index].ending == RouteEnd::Nearest,
    }
}

fn look_target_of(agents: &Agents, active: &ActiveMove) -> LookTarget {
    match active.request.facing {
        Facing::OnArrival(direction) if active.wait.is_some() => LookTarget::Along(direction.normalize_or_zero()),
        Facing::Ahead | Facing::OnArrival(_) => LookTarget::Ahead,
        Facing::Point(focus) => LookTarget::At(focus),
        Facing::Agent(id) => agents.enabled_body(id).map_or(LookTarget::Ahead, |body| LookTarget::At(body.position)),
        Facing::Game => LookTarget::Fixed,
    }
}

/// How near to its goal a move asks the agent to come, in metres.
pub fn acceptance_radius(agents: &Agents, index: usize, request: &Move) -> f32 {
    let agent = &agents.params[index];
    let target = if let Target::Agent(id) = request.target { Some(&agents.params[id.index()]) } else { None };
    let touch =
        if let Target::Agent(id) = request.target { Some(contact_distance(agents, index, id.index())) } else { None };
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

/// The distance between the positions of two agents when they touch. It is 0 if they pass through each other.
fn contact_distance(agents: &Agents, index: usize, other: usize) -> f32 {
    let [a, b] = [index, other].map(|index| &agents.params[index]);
    let avoids =
        |a: &Agent, b: &Agent| a.avoidance != Avoidance::Off && a.driver != Driver::Player && a.avoids & b.layers != 0;
    let aside = if avoids(a, b) || avoids(b, a) { TOUCH * (a.radius + b.radius) } else { return 0.0 };
    if a.fly == b.fly {
        return aside;
    }
    // A flier may touch a walker anywhere from its feet to the top of its head.
    let [flier, walker] = if a.fly { [index, other] } else { [other, index] };
    let rise = agents.bodies[flier].position.y - agents.bodies[walker].position.y;
    let rise = rise.clamp(0.0, agents.params[walker].height + agents.params[flier].radius);
    (aside * aside + rise * rise).sqrt()
}

/// The acceptance radius, widened where the mesh or another agent keeps the agent from coming so near.
fn arrival_radius(agents: &Agents, index: usize, active: &ActiveMove) -> f32 {
    let (agent, asked) = (&agents.params[index], acceptance_radius(agents, index, &active.request));
    match active.request.target {
        _ if active.request.has_range() => asked,
        // Walls may have pressed an escort's place into the one that it escorts.
        Target::Agent(id) if active.request.offset != Vec3::ZERO => {
            let gap = active.target_point.distance(agents.bodies[id.index()].position);
            asked + greater(contact_distance(agents, index, id.index()) - gap, 0.0)
        }
        Target::Agent(_) => asked,
        _ => {
            let gap = active.target_point - active.centre();
            let (aside, rise) = if agent.fly { (gap.length(), 0.0) } else { (to_xz(gap).length(), gap.y) };
            // A game that moves the agent itself cannot be asked to hit an exact point.
            let margin = if agent.driver == Driver::Game { lesser(asked, agent.radius) } else { NEAR_ENOUGH };
            let aside = greater(
                if aside > point_tolerance(to_xz(active.target_point)) { aside + margin } else { 0.0 },
                lesser(asked, BENEATH),
            );
            greater(asked, (aside * aside + rise * rise).sqrt())
        }
    }
}

/// The key of the place at which a partial route ends. Agents with different goals behind one shut door all end at that
/// door, so they gather there.
fn dead_end_key(route: &AgentRoute) -> u64 {
    /// Ends count as one place within a cube of this many metres.
    const PLACE: f32 = 12.0;
    /// The cubes are shifted by this share of their side, which keeps their faces off the round numbers of levels.
    const SHIFT: f32 = 0.37;
    let cube = (route.end().unwrap_or_default() / PLACE + SHIFT).to_array().map(floor);
    cube.into_iter().fold(0, |key, k| Random(key ^ u64::from(k as u32)).next()) | 1
}
