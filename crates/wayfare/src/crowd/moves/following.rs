//! Moves that follow an agent, and those that keep following after they have arrived.

use glam::{Vec2, Vec3};

use super::context::MoveContext;
use crate::crowd::agents::{ActiveMove, AgentBody, AgentRoute, Agents, Halt};
use crate::crowd::api::{AgentState, Cause, EventKind, Target};
use crate::math::geometry::{greater, to_xz};

/// The chasers that have gathered round an agent count as its group until it has moved this many of its radii.
const ANCHOR_RADII: f32 = 6.0;
/// An escort makes for where its place will be in this many seconds, so that it does not catch up with that and stop.
const LEAD_SECONDS: f32 = 0.6;
/// A follower keeps pace with an agent that goes away at over this many metres a second. A slower one counts as
/// standing.
const LEAST_PACE: f32 = 0.2;
/// A follower goes this many metres a second faster than its target for each metre that it lags.
const CATCH_UP: f32 = 1.5;
/// A follower is in range up to this many metres beyond its acceptance radius.
pub const SLACK: f32 = 0.25;
/// A move that keeps following goes this share of its range inside the range, so that it need not set off again at
/// once.
pub const FOLLOWING_MARGIN: f32 = 0.1;

impl MoveContext<'_> {
    /// Updates the goal of a move that follows an agent. Returns false if that agent is gone.
    pub fn follow_target(&mut self, index: usize) -> bool {
        let Some(request) = self.agents.move_states[index].active.as_ref().map(|active| &active.request) else {
            return true;
        };
        let Target::Agent(id) = request.target else { return true };
        let Some(target) = self.agents.enabled_body(id) else { return false };
        let position = target.position;
        let beside =
            (request.offset != Vec3::ZERO).then(|| self.place_beside(index, id.index(), request.offset)).flatten();
        let [goal, spot] = beside.unwrap_or([target.destination(), position]);
        let anchor = &mut self.agents.move_states[id.index()].anchor;
        if anchor.distance(position) > ANCHOR_RADII * self.agents.params[id.index()].radius {
            *anchor = position;
        }
        if let Some(active) = &mut self.agents.move_states[index].active {
            active.shift_goal(goal);
            active.target_point = spot;
        }
        true
    }

    /// Where an escort's place will soon be, and where it is.
    fn place_beside(&self, index: usize, target: usize, offset: Vec3) -> Option<[Vec3; 2]> {
        let (space, body) = (self.agents.space(index), &self.agents.bodies[target]);
        let place_from = |at: Vec3, heading: Vec2, ahead: f32| {
            let centre = space.nearest(at, self.settings.snap + self.agents.params[index].radius)?;
            let centre = space.towards(centre, centre.position.with_y(at.y + offset.y));
            Some(space.beside(centre, heading, Vec2::new(offset.x, ahead)))
        };
        let (at, facing) = (body.destination(), to_xz(body.facing).normalize_or(Vec2::Y));
        let place = place_from(at, facing, offset.z)?;
        let lead = if body.velocity.length() > LEAST_PACE { body.velocity * LEAD_SECONDS } else { Vec3::ZERO };
        let soon = space.towards(place, place.position + lead).position;
        // A place in front that ends at a wall would be in the target's way, so it goes along the target's route instead.
        if offset.z > 0.0 && to_xz(soon - at - lead).dot(facing) < offset.z - SLACK {
            let on_route = [offset.z + lead.length(), offset.z].map(|metres| {
                let (point, heading, rest) = along_route(&self.agents.routes[target], body, metres)?;
                place_from(point, heading, rest).map(|place| place.position)
            });
            if let [Some(soon), Some(now)] = on_route {
                return Some([soon, now]);
            }
        }
        Some([soon, place.position])
    }

    pub fn report_range(&mut self, index: usize, in_range: bool) {
        let active = self.agents.move_states[index].active.as_mut().filter(|active| active.request.keep_following);
        if let Some(active) = active.filter(|active| active.is_in_range != in_range) {
            (active.is_in_range, active.misses) = (in_range, 0);
            let request = active.id;
            self.log.emit(self.agents, index, EventKind::RangeChanged { request, in_range });
        }
    }
}

/// The point that lies some metres along a moving agent's route, and the route's heading there. If the route ends or
/// takes a link sooner, this is that point, and the metres that are left over come third.
fn along_route(route: &AgentRoute, body: &AgentBody, mut metres: f32) -> Option<(Vec3, Vec2, f32)> {
    let (mut at, mut heading) = (body.position, None);
    let is_moving = body.state == AgentState::OnMesh && body.preferred != Vec3::ZERO;
    for corner in route.corners.get(body.cursor..).filter(|_| is_moving)? {
        let (way, length) = (to_xz(corner.position - at), corner.position.distance(at));
        heading = way.try_normalize().or(heading);
        if metres < length {
            return Some((at.lerp(corner.position, metres / length), heading?, 0.0));
        }
        (at, metres) = (corner.position, metres - length);
        if corner.link.is_some() {
            break;
        }
    }
    Some((at, heading?, metres))
}

/// The speed that keeps a follower at its distance from an agent that is going away.
pub fn following_pace(agents: &Agents, index: usize, active: &ActiveMove) -> Option<f32> {
    let Target::Agent(id) = active.request.target else { return None };
    if !active.request.keep_following || active.request.has_range() {
        return None;
    }
    let (body, velocity) = (&agents.bodies[index], agents.bodies[id.index()].velocity);
    let (speed, distance) = match active.request.offset {
        Vec3::ZERO => (
            velocity.dot((active.target_point - body.position).normalize_or_zero()),
            following_distance(agents, index, active),
        ),
        _ => (velocity.length(), active.goal.distance(active.target_point)),
    };
    let lag =
        greater(body.position.distance(active.goal), body.remaining - agents.routes[index].asked.distance(active.goal))
            - distance;
    (speed > LEAST_PACE).then(|| greater(speed + CATCH_UP * lag, LEAST_PACE))
}

/// The speed from which a follower stops at its distance from a goal that stands, and not well inside that.
pub fn closing_pace(agents: &Agents, index: usize, active: &ActiveMove) -> Option<f32> {
    let (agent, body) = (&agents.params[index], &agents.bodies[index]);
    let lag =
        greater(body.position.distance(active.centre()), body.remaining) - following_distance(agents, index, active);
    let is_closing =
        active.request.keep_following && !active.request.has_range() && active.request.offset == Vec3::ZERO;
    is_closing.then(|| (agent.braking() * greater(lag, 0.0)).sqrt() + agent.speed / 8.0)
}

pub fn following_distance(agents: &Agents, index: usize, active: &ActiveMove) -> f32 {
    greater(active.reach, agents.params[index].stopping_distance)
}

/// Whether a follower that has halted must set off again. `is_due` says that its wait is over.
pub fn must_catch_up(agents: &Agents, index: usize, halt: Halt, is_due: bool) -> bool {
    let (body, Some(active)) = (&agents.bodies[index], &agents.move_states[index].active) else { return false };
    let age = active.elapsed - active.planned;
    if halt.cause == Cause::Arrived {
        let lag = body.position.distance(active.centre()) - following_distance(agents, index, active);
        let is_left =
            following_pace(agents, index, active).is_some() && (lag > 0.0 || active.request.offset != Vec3::ZERO);
        return !active.is_in_range || (!active.request.has_range() && (lag > SLACK || is_left));
    }
    let has_moved = active.goal.distance(halt.goal) >= active.request.repath_distance * active.jitter;
    let is_behind_others = matches!(halt.cause, Cause::Gathered) && body.avoidance.touches_group;
    (has_moved && age >= f64::from(active.request.repath_interval)) || (is_due && !is_behind_others)
}
