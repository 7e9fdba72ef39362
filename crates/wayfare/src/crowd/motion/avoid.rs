//! Lets an agent choose its velocity among its neighbours a few times a second, and keeps that choice in between.

use glam::Vec3;

use super::discs::sensing_range;
use super::landing::choose_landing;
use super::medium::{MAX_OBSTACLES, Medium};
use crate::avoidance::{
    AgentDisc, ContactCandidates, Environment, KNearest, MotionState, NeighbourLists, SpatialGrid, SteeringInput,
    VelocityChoice, VelocityChooser, VelocityConstraint, VelocityConstraints,
};
use crate::crowd::agents::{AgentBody, Bottleneck, TickInput};
use crate::crowd::obstacles::LooseObstacle;
use crate::crowd::traffic::{find_bottleneck, give_way};
use crate::math::geometry::{greater, lesser};

/// An agent is held up while it gets less than this share of the speed that it wants.
const HELD: f32 = 0.5;
/// An agent starts to queue after it has been held up for this many seconds.
const QUEUE_AFTER: f32 = 0.2;
/// An agent stops queueing after it has been free for this many seconds.
const RELEASE_AFTER: f32 = 1.0;
/// An obstacle lower than this share of an agent's height is stepped over.
const STEP: f32 = 0.1;
/// An agent chooses out of turn when the velocity that it wants has changed by this share of what it wanted at its last
/// choice.
const CHANGE_SHARE: f32 = 0.25;
/// An agent is at a bottleneck within this many radii of it.
const BOTTLENECK_RADII: f32 = 6.0;
/// A bottleneck with more room for centres than this many radii matters only to an agent that is held up.
const TIGHT_RADII: f32 = 4.0;
/// An agent keeps at least this many seconds behind the one ahead, however hard it can brake.
const LEAST_HEADWAY: f32 = 0.1;
/// An agent that keeps right looks for the wall on its left at one choice in this many, and half as often
/// while no wall is near.
const WALL_ROUNDS: u32 = 3;

pub struct AvoidanceContext<'a, V> {
    pub input: &'a TickInput<'a>,
    pub discs: &'a [AgentDisc<V>],
    pub near: &'a NeighbourLists,
    pub obstacles: &'a [LooseObstacle],
    pub obstacle_grid: &'a SpatialGrid<V>,
}

impl<V: Medium> AvoidanceContext<'_, V> {
    /// Sets an agent's desired velocity. Returns whether an obstacle limits its step.
    #[inline(always)]
    pub fn avoid(
        &self,
        index: usize,
        body: &mut AgentBody,
        contact_candidates: &mut ContactCandidates,
        chooser: &mut VelocityChooser<V>,
    ) -> bool {
        let (input, me) = (self.input, &self.discs[index]);
        let is_first = !std::mem::replace(&mut body.avoidance.has_chosen, true);
        if matches!(me.state, MotionState::Fixed | MotionState::Landing | MotionState::Absent) {
            (body.right_of_way.giving_way, body.avoidance.elapsed) = (None, f32::INFINITY);
            body.avoidance.correction = Vec3::ZERO;
            contact_candidates.clear();
            if me.state == MotionState::Landing {
                choose_landing(input, self.discs, self.near.of(index), index, body);
            }
            return false;
        }
        body.avoidance.elapsed = if is_first { f32::INFINITY } else { body.avoidance.elapsed + input.dt };
        let (intended, old) = (V::from_world(body.desired), V::from_world(body.avoidance.intended));
        let must_choose = (intended - old).squared() > CHANGE_SHARE * CHANGE_SHARE * old.squared();
        let is_due = input.is_turn_of(index)
            || must_choose
            || body.avoidance.elapsed.is_infinite()
            || (body.avoidance.is_crowded && is_urgent(body, me.radius, input.interval()))
            || (input.phase == 0 && self.has_new_contact(index, contact_candidates, body.avoidance.elapsed));
        let has_barrier = (is_due || !self.obstacles.is_empty())
            && self.renew_choice(index, body, is_due, contact_candidates, chooser);
        if body.avoidance.correction != Vec3::ZERO {
            body.desired = (intended + V::from_world(body.avoidance.correction)).at_most(me.max_speed).to_world();
        }
        if V::IS_FLYING && me.preferred_speed > 0.0 {
            body.desired = ease_off::<V>(input, index, body).to_world();
        }
        has_barrier
    }

    /// Whether the latest search has found a neighbour that an agent may touch before its turn, and did not know of when
    /// it chose `elapsed` seconds ago.
    #[inline(never)]
    fn has_new_contact(&self, index: usize, known: &ContactCandidates, elapsed: f32) -> bool {
        let (me, seconds) = (&self.discs[index], self.input.interval() - elapsed);
        let may_touch = |other: &&u32| {
            let other = &self.discs[**other as usize];
            let reach = me.radius + other.radius + (me.max_speed + other.max_speed) * seconds;
            me.offset_to(other).squared() < reach * reach
        };
        let mut near = self.near.of(index).iter().take_while(may_touch);
        near.any(|&other| known.iter().all(|contact| contact.0 != other))
    }

    /// Chooses a velocity if that is due or an obstacle is near. Most ticks need no choice, so this stays out of line.
    #[inline(never)]
    fn renew_choice(
        &self,
        index: usize,
        body: &mut AgentBody,
        is_due: bool,
        contact_candidates: &mut ContactCandidates,
        chooser: &mut VelocityChooser<V>,
    ) -> bool {
        let found = (!self.obstacles.is_empty()).then(|| self.obstacles_near(index));
        let obstacles = found.as_ref().map_or(&[][..], KNearest::items);
        if !is_due && obstacles.is_empty() {
            return false;
        }
        let (input, me, near) = (self.input, &self.discs[index], self.near.of(index));
        give_way(input, self.discs, near, index, body);
        let environment = AgentEnvironment { around: self, index, body, obstacles };
        let has_barrier = !obstacles.is_empty() && !me.is_game_driven && self.barrier_among(index, obstacles).is_some();
        let choice = self.choose(&environment, near, contact_candidates, chooser);
        remember(body, me, &choice, lesser(body.avoidance.elapsed, input.interval()));
        body.avoidance.has_neighbours = !near.is_empty();
        if !V::IS_FLYING && (choice.is_crowded || body.claims.is_waiting) {
            find_bottleneck(input, index, body);
        }
        has_barrier
    }

    #[inline]
    fn choose(
        &self,
        environment: &AgentEnvironment<V>,
        near: &[u32],
        contact_candidates: &mut ContactCandidates,
        chooser: &mut VelocityChooser<V>,
    ) -> VelocityChoice<V> {
        let (agent, avoidance, interval) =
            (&self.input.params[environment.index], &environment.body.avoidance, self.input.interval());
        let is_current = |push: &Vec3| {
            !self.input.is_round_of(environment.index, if *push == Vec3::ZERO { 2 * WALL_ROUNDS } else { WALL_ROUNDS })
        };
        let own = SteeringInput {
            index: environment.index as u32,
            elapsed: lesser(avoidance.elapsed, interval),
            interval,
            headway: greater(agent.speed / (1.5 * agent.grip()), LEAST_HEADWAY.max(self.input.dt)),
            pressure: avoidance.pressure,
            separation: agent.separation,
            deflection: V::from_world(avoidance.deflection),
            off_wall: avoidance.off_wall.get().filter(is_current).map(V::from_world),
        };
        contact_candidates.clear();
        let choice = chooser.choose((self.discs, near), environment, &own, contact_candidates);
        if self.discs[environment.index].is_game_driven {
            contact_candidates.clear();
        }
        choice
    }

    /// The limit on an agent's step from the obstacle that comes nearest, if that can touch it in this tick.
    #[cold]
    pub fn barrier(&self, index: usize) -> Option<VelocityConstraint<V>> {
        self.barrier_among(index, self.obstacles_near(index).items())
    }

    #[inline]
    fn barrier_among(&self, index: usize, obstacles: &[u32]) -> Option<VelocityConstraint<V>> {
        let (me, dt) = (&self.discs[index], self.input.dt);
        let limits = obstacles.iter().map(|&number| &self.obstacles[number as usize]).map(|obstacle| {
            let (normal, distance) = V::way_out(obstacle, me);
            VelocityConstraint {
                normal,
                threshold: me.radius - distance + normal.dot(V::from_world(obstacle.velocity)) * dt,
            }
        });
        limits.max_by(|a, b| a.threshold.total_cmp(&b.threshold)).filter(|limit| limit.threshold > -me.max_speed * dt)
    }

    /// The nearest loose obstacles that an agent has to avoid.
    #[inline]
    pub fn obstacles_near(&self, index: usize) -> KNearest {
        let (me, mut near) = (&self.discs[index], KNearest::new(MAX_OBSTACLES));
        let gap = |number: u32, distance: f32| {
            let obstacle = &self.obstacles[number as usize];
            let [low, high] = [obstacle.body.bounds.0.y, obstacle.body.bounds.1.y].map(|y| y + obstacle.position.y);
            let knee = me.height_range[0] + STEP * (me.height_range[1] - me.height_range[0]);
            (V::IS_FLYING || (low < me.height_range[1] && high > knee)).then(|| distance - obstacle.ball().1)
        };
        self.obstacle_grid.find(me.position, 2.0 * sensing_range(&self.input.params[index]), gap, &mut near);
        near
    }
}

/// Whether an agent in a crowd chooses out of turn, since each delay in a narrow place lowers the flow. It does so in
/// every tick at a bottleneck, and twice as often as usual at a lane.
#[inline]
fn is_urgent(body: &AgentBody, radius: f32, interval: f32) -> bool {
    let is_at = |it: Bottleneck| {
        let holds_up = it.width() <= TIGHT_RADII * radius || body.avoidance.pressure > 0.0;
        body.remaining - it.left < BOTTLENECK_RADII * radius && it.ends[0] != it.ends[1] && holds_up
    };
    let is_at_lane = body.claims.current.is_some() && !body.claims.is_waiting;
    body.bottleneck.is_some_and(is_at) || (is_at_lane && body.avoidance.elapsed > 0.48 * interval)
}

/// Stores the results of a choice that was made `elapsed` seconds after the last.
#[inline]
fn remember<V: Medium>(body: &mut AgentBody, me: &AgentDisc<V>, choice: &VelocityChoice<V>, elapsed: f32) {
    body.claims.is_waiting |= body.claims.is_denied && choice.is_behind_waiter;
    let (avoidance, correction) = (&mut body.avoidance, choice.velocity - V::from_world(body.desired));
    // A correction that is only rounding must not bend a lone agent's way.
    avoidance.correction = if correction.squared() > 1e-10 { correction.to_world() } else { Vec3::ZERO };
    (avoidance.intended, avoidance.deflection, avoidance.elapsed) = (body.desired, choice.deflection.to_world(), 0.0);
    avoidance.off_wall.set(choice.off_wall.map(V::to_world));
    (avoidance.is_crowded, avoidance.has_mover_near) = (choice.is_crowded, choice.has_mover_near);
    (avoidance.touches_group, avoidance.is_plugged) = (choice.touches_group, choice.is_plugged);
    avoidance.counterflow = choice.counterflow;
    avoidance.stall_ahead.set(Some(choice.blocker_stalled_seconds).filter(|seconds| seconds.is_finite()));
    let is_held = me.preferred_speed > 0.0
        && (choice.velocity.dot(me.heading) < HELD * me.preferred_speed || avoidance.stall > 0.5);
    avoidance.pressure =
        (avoidance.pressure + elapsed / if is_held { QUEUE_AFTER } else { -RELEASE_AFTER }).clamp(0.0, 1.0);
    avoidance.is_queueing = avoidance.pressure == 1.0 || (avoidance.is_queueing && avoidance.pressure > 0.0);
}

/// The desired velocity, reduced so that a flier can stop gently before each surface.
fn ease_off<V: Medium>(input: &TickInput, index: usize, body: &AgentBody) -> V {
    let (mut desired, gentle) = (V::from_world(body.desired), input.params[index].acceleration);
    let (velocity, mut most) = (V::from_world(body.velocity), f32::INFINITY);
    let pace = greater(desired.length(), velocity.length());
    V::walls(input, index, body, lesser(pace * pace / gentle, pace), |normal, distance| {
        let allowed = (gentle * distance).sqrt();
        desired += normal * greater(-normal.dot(desired) - allowed, 0.0);
        // A turn takes time, so the flier also brakes for where it is really going.
        let (closing, allowed) = (-normal.dot(velocity), allowed + gentle * input.dt);
        if closing > allowed {
            most = lesser(most, velocity.length() * allowed / closing);
        }
    });
    if most.is_finite() { desired.at_most(most) } else { desired }
}

/// The walls and obstacles near one agent.
struct AgentEnvironment<'a, V> {
    around: &'a AvoidanceContext<'a, V>,
    index: usize,
    body: &'a AgentBody,
    obstacles: &'a [u32],
}

impl<'a, V: Medium> AgentEnvironment<'a, V> {
    fn near_obstacles(&self) -> impl Iterator<Item = &LooseObstacle> {
        self.obstacles.iter().map(|&number| &self.around.obstacles[number as usize])
    }
}

impl<V: Medium> Environment<V> for AgentEnvironment<'_, V> {
    #[inline]
    fn obstacles(&self, wanted: V, limits: &mut VelocityConstraints<V>) {
        if !self.obstacles.is_empty() {
            let me = &self.around.discs[self.index];
            let horizon = if me.preferred_speed > 0.0 {
                lesser(me.distance_to_goal / me.preferred_speed, 1e6)
            } else {
                f32::INFINITY
            };
            self.near_obstacles().for_each(|obstacle| V::go_round(obstacle, me, wanted, horizon, limits));
        }
    }

    #[inline]
    fn walls(&self, reach: f32, visit: impl FnMut(V, f32)) {
        V::walls(self.around.input, self.index, self.body, reach, visit);
    }
}
