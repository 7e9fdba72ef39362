//! Describes each agent to the `avoidance` module, as a disc and as a seeker of neighbours.

use glam::Vec3;

use super::landing::LANDING_SECONDS;
use super::medium::Medium;
use crate::avoidance::{AgentDisc, MotionState, NO_INDEX, NeighbourQuery, QueryScope};
use crate::crowd::agents::{AgentBody, DetailLevel, TickInput};
use crate::crowd::api::{Agent, AgentState, Avoidance, Driver};
use crate::crowd::traffic::squeeze;
use crate::math::geometry::greater;

/// An agent that has got no further for this many seconds goes before its equals. A milling crowd could otherwise keep
/// carrying it round its goal. A follower gets no nearer to a goal that moves, so it does not count.
const OVERDUE_SECONDS: f32 = 8.0;
/// Agents in a lane keep to their file until this many radii before its exit. So they fan out as they leave a door.
const FAN_OUT_RADII: f32 = 5.0;

/// How far from its centre an agent looks for the edges of others, in metres. It is at least a second's walk.
#[inline]
pub fn sensing_range(agent: &Agent) -> f32 {
    agent.radius + greater(greater(agent.speed, 4.0 * agent.radius), agent.separation)
}

#[inline(always)]
pub fn disc_of<V: Medium>(input: &TickInput, index: usize, body: &AgentBody) -> AgentDisc<V> {
    let (agent, avoidance) = (&input.params[index], &body.avoidance);
    let is_fixed =
        body.is_stopped || agent.driver == Driver::Player || agent.avoidance == Avoidance::Off || agent.speed == 0.0;
    let is_unsteered = agent.driver == Driver::Player || body.state == AgentState::SteppingOut;
    // For an agent of the other medium, `desired` may already include avoidance, so its intended velocity is used.
    let intended = if agent.fly == V::IS_FLYING { body.desired } else { body.intended_velocity() };
    let (heading, pace) = V::from_world(if is_unsteered { body.velocity } else { intended }).direction_and_length();
    let giving_way = body.right_of_way.giving_way.filter(|_| body.state == AgentState::OnMesh && !is_fixed);
    let motion_state = match body.state {
        _ if body.detail >= DetailLevel::NoAvoidance => return AgentDisc::default(),
        AgentState::OnLink if body.transit_seconds <= LANDING_SECONDS => MotionState::Landing,
        AgentState::Disabled | AgentState::OnLink => return AgentDisc::default(),
        AgentState::OnMesh if giving_way.is_some() && pace > 0.0 => MotionState::Moving,
        AgentState::OnMesh if !is_fixed && (body.link_wait.is_some() || body.claims.is_waiting) => MotionState::Waiting,
        AgentState::OnMesh if !is_fixed && pace > 0.0 => MotionState::Moving,
        AgentState::OnMesh if !is_fixed => MotionState::Resting,
        _ => MotionState::Fixed,
    };
    let to_go = match body.state {
        _ if is_unsteered || body.steering.is_some() => f32::INFINITY,
        _ if giving_way.is_some() => greater(body.remaining, agent.radius),
        _ if body.is_at_frontier => 0.0,
        _ => body.remaining,
    };
    let position = if motion_state == MotionState::Landing { body.place.position } else { body.position };
    let rank = body.right_of_way.rank.filter(|_| motion_state == MotionState::Moving);
    let (leader, rank, ahead) = match (giving_way, rank) {
        (Some(way), _) => (way.leader, way.rank.get(), way.ahead),
        (None, Some(rank)) => (index as u32, rank.get(), 0.0),
        (None, None) => (NO_INDEX, u64::MAX, 0.0),
    };
    let lane = body.claims.entered(body.remaining, agent.radius);
    let is_before_bottleneck = lane.is_some_and(|lane| body.remaining > lane.exit + FAN_OUT_RADII * agent.radius)
        || body.bottleneck.is_some_and(|ahead| ahead.width() > 0.0 && body.remaining > ahead.left);
    let is_capsule = V::IS_FLYING && !agent.fly;
    AgentDisc {
        position: V::from_world(if is_capsule { position + Vec3::Y * (agent.height / 2.0) } else { position }),
        half_axis: if is_capsule { greater(agent.height / 2.0 - agent.radius, 0.0) } else { 0.0 },
        leader,
        rank,
        ahead_of_leader: ahead,
        is_giving_way: giving_way.is_some(),
        corner: body.cursor as u32,
        distance_to_stop: if leader == index as u32 { body.claims.granted_way(body.remaining) } else { 0.0 },
        lane: body.claims.current.map_or(NO_INDEX, |claim| claim.lane),
        // An agent of priority 0 enters a lane against those who hold it.
        is_in_lane: lane.is_some() && agent.priority > 0,
        radius: agent.radius * squeeze(body),
        height_range: match V::IS_FLYING {
            true => [f32::MIN, f32::MAX],
            false if agent.fly => [position.y - agent.radius, position.y + agent.radius],
            false => [position.y, position.y + agent.height],
        },
        layers: agent.layers,
        avoids: agent.avoids,
        velocity: if motion_state == MotionState::Landing { V::default() } else { V::from_world(body.velocity) },
        heading,
        preferred_speed: pace,
        max_speed: agent.speed,
        state: motion_state,
        landing_in: if motion_state == MotionState::Landing { (100.0 * body.transit_seconds) as u8 } else { 0 },
        // Even an agent that yields to nobody must let those out whose turn it is.
        priority: agent.priority.max(body.claims.is_waiting.into()),
        is_queueing: avoidance.is_queueing,
        is_overdue: body.right_of_way.delay > OVERDUE_SECONDS && !is_before_bottleneck && !avoidance.is_member,
        is_before_bottleneck,
        counterflow: avoidance.counterflow,
        is_game_driven: agent.driver != Driver::Crowd,
        goal: avoidance.goal_key,
        distance_to_goal: to_go,
        is_in_formation: avoidance.is_member,
        target: avoidance.chased.get().unwrap_or(index as u32),
        stalled_seconds: avoidance.stall,
    }
}

/// Describes how others find an agent, and how many neighbours it wants.
#[inline]
pub fn neighbour_query<V: Medium>(agent: &Agent, me: &AgentDisc<V>, is_asleep: bool) -> NeighbourQuery<V> {
    let is_looking = !is_asleep && me.state != MotionState::Fixed && agent.fly == V::IS_FLYING;
    NeighbourQuery {
        position: me.position,
        radius: if me.state == MotionState::Absent { -1.0 } else { me.radius + me.half_axis },
        wanted: if is_looking { agent.avoidance.effort().0 } else { 0 },
        layers: me.layers,
        extent: me.height_range,
    }
}

/// Describes whom an agent looks for. The neighbours that it finds must serve for `seconds`.
#[inline]
pub fn query_scope<V: Medium>(agent: &Agent, me: &AgentDisc<V>, seconds: f32) -> QueryScope {
    let least = me.radius + greater(greater(2.0 * me.max_speed * seconds, me.radius), agent.separation);
    QueryScope { reach: [least, greater(sensing_range(agent), least)], avoids: me.avoids, view: me.height_range }
}
