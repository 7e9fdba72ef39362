//! Has an agent choose its velocity among its neighbours, a few times a second, and keeps to that choice in between.

use super::describe::sight;
use super::landing::choose_landing;
use super::medium::{HAZARDS, Medium};
use crate::avoidance::{Choice, Disc, Grid, Limit, Limits, Nearest, Scenery, Situation, Stance, Survey, Touches};
use crate::crowd::state::{Body, Bottleneck, Cast, Hazard};
use crate::crowd::traffic::{find_bottleneck, give_way};
use crate::math::geometry::{greater, lesser};

/// An agent is held up while it gets less than this share of the speed that it wants.
const HELD: f32 = 0.5;

/// It queues after being held up for this many seconds, and stops after this many free ones.
const QUEUE_AFTER: f32 = 0.2;
const RELEASE_AFTER: f32 = 1.0;

/// An obstacle lower than this share of an agent's height is stepped over.
const STEP: f32 = 0.1;

/// An agent chooses out of turn when the velocity that it wants has changed by this share of its top speed.
const SURPRISE: f32 = 0.25;

/// Within this many radii of a bottleneck, an agent in a crowd chooses in every tick. Each delay there is lost flow.
const THROAT: f32 = 6.0;

/// An agent that keeps right looks for the wall on its left at one choice in this many.
const WALL_ROUNDS: u32 = 3;

pub struct Surroundings<'a, V> {
    pub cast: Cast<'a>,
    pub discs: &'a [Disc<V>],
    pub hazards: &'a [Hazard],
    pub hazard_grid: &'a Grid<V>,
}

impl<V: Medium> Surroundings<'_, V> {
    /// Sets an agent's desired velocity. Returns the limit on its step from the nearest obstacle.
    #[inline]
    pub fn avoid(
        &self,
        index: usize,
        body: &mut Body,
        (near, touches): (&[u32], &mut Touches),
        survey: &mut Survey<V>,
    ) -> Option<Limit<V>> {
        let (cast, me) = (self.cast, &self.discs[index]);
        let is_first = !std::mem::replace(&mut body.jostle.has_chosen, true);
        if matches!(me.stance, Stance::Fixed | Stance::Landing | Stance::Absent) {
            (body.precedence.giving_way, body.jostle.elapsed) = (None, f32::INFINITY);
            body.jostle.correction = glam::Vec3::ZERO;
            touches.clear();
            if me.stance == Stance::Landing {
                choose_landing(cast, self.discs, near, index, body);
            }
            return None;
        }
        body.jostle.elapsed = if is_first { f32::INFINITY } else { body.jostle.elapsed + cast.dt };
        let (wish, old) = (V::from_world(body.desired), V::from_world(body.jostle.wish));
        let is_surprised = (wish - old).squared() > SURPRISE * SURPRISE * old.squared();
        let is_at_throat = |it: &Bottleneck| body.remaining - it.left < THROAT * me.radius && it.ends[0] != it.ends[1];
        let is_surprised =
            is_surprised || (body.jostle.is_crowded && body.bottleneck.as_ref().is_some_and(is_at_throat));
        let found = (!self.hazards.is_empty()).then(|| self.hazards_near(index));
        let hazards = found.as_ref().map_or(&[][..], Nearest::items);
        let mut barrier = None;
        if cast.is_turn_of(index) || is_surprised || !hazards.is_empty() || body.jostle.elapsed.is_infinite() {
            give_way(cast, self.discs, near, index, body);
            let scenery = Nearby { around: self, index, body, hazards };
            barrier = scenery.barrier().filter(|_| !me.is_pinned);
            let choice = self.choose(&scenery, (near, touches), survey);
            remember(body, me, &choice, lesser(body.jostle.elapsed, cast.interval()));
            body.jostle.has_company = !near.is_empty();
            if !V::IS_ALOFT && (choice.is_crowded || body.claims.is_waiting) {
                find_bottleneck(cast, index, body);
            }
        }
        if body.jostle.correction != glam::Vec3::ZERO {
            body.desired = (wish + V::from_world(body.jostle.correction)).at_most(me.speed).to_world();
        }
        if V::IS_ALOFT && me.pace > 0.0 {
            body.desired = ease_off::<V>(cast, index, body).to_world();
        }
        barrier
    }

    #[inline]
    fn choose(
        &self,
        scenery: &Nearby<V>,
        (near, touches): (&[u32], &mut Touches),
        survey: &mut Survey<V>,
    ) -> Choice<V> {
        let (agent, jostle, interval) = (&self.cast.specs[scenery.index], &scenery.body.jostle, self.cast.interval());
        let own = Situation {
            index: scenery.index as u32,
            elapsed: lesser(jostle.elapsed, interval),
            interval,
            headway: greater(agent.speed / (1.5 * agent.grip()), interval),
            pressure: jostle.pressure,
            separation: agent.separation,
            deflection: V::from_world(jostle.deflection),
            off_wall: jostle.off_wall.filter(|_| !self.cast.is_round_of(scenery.index, WALL_ROUNDS)).map(V::from_world),
        };
        touches.clear();
        let choice = survey.choose((self.discs, near), scenery, &own, touches);
        if self.discs[scenery.index].is_pinned {
            touches.clear();
        }
        choice
    }

    /// The nearest obstacles in an agent's sight.
    #[inline]
    pub fn hazards_near(&self, index: usize) -> Nearest {
        let (me, mut near) = (&self.discs[index], Nearest::new(HAZARDS));
        let gap = |number: u32, distance: f32| {
            let hazard = &self.hazards[number as usize];
            let [low, high] = [hazard.body.bounds.0.y, hazard.body.bounds.1.y].map(|y| y + hazard.position.y);
            let knee = me.heights[0] + STEP * (me.heights[1] - me.heights[0]);
            (V::IS_ALOFT || (low < me.heights[1] && high > knee)).then(|| distance - hazard.ball().1)
        };
        self.hazard_grid.find(me.at, 2.0 * sight(&self.cast.specs[index]), gap, &mut near);
        near
    }
}

/// Keeps what has come of a choice that was made `elapsed` seconds after the last.
#[inline]
fn remember<V: Medium>(body: &mut Body, me: &Disc<V>, choice: &Choice<V>, elapsed: f32) {
    body.claims.is_waiting |= body.claims.is_denied && choice.is_behind_waiter;
    let (jostle, correction) = (&mut body.jostle, choice.velocity - V::from_world(body.desired));
    // What is only rounding must not bend a lone agent's way.
    jostle.correction = if correction.squared() > 1e-10 { correction.to_world() } else { glam::Vec3::ZERO };
    (jostle.wish, jostle.deflection, jostle.elapsed) = (body.desired, choice.deflection.to_world(), 0.0);
    jostle.off_wall = choice.off_wall.map(V::to_world);
    (jostle.is_crowded, jostle.has_mover_near) = (choice.is_crowded, choice.has_mover_near);
    (jostle.touches_group, jostle.is_plugged) = (choice.touches_group, choice.is_plugged);
    (jostle.excuse, jostle.contest) = (Some(choice.excuse).filter(|excuse| excuse.is_finite()), choice.contest);
    let is_held = me.pace > 0.0 && (choice.velocity.dot(me.heading) < HELD * me.pace || jostle.stall > 0.5);
    jostle.pressure = (jostle.pressure + elapsed / if is_held { QUEUE_AFTER } else { -RELEASE_AFTER }).clamp(0.0, 1.0);
    jostle.is_queueing = jostle.pressure == 1.0 || (jostle.is_queueing && jostle.pressure > 0.0);
}

/// The desired velocity, less what would take an agent into a surface faster than it can gently stop.
fn ease_off<V: Medium>(cast: Cast, index: usize, body: &Body) -> V {
    let (mut desired, gentle) = (V::from_world(body.desired), cast.specs[index].acceleration);
    let (velocity, mut most) = (V::from_world(body.velocity), f32::INFINITY);
    let pace = greater(desired.length(), velocity.length());
    V::walls(cast, index, body, lesser(pace * pace / gentle, pace), |normal, distance| {
        let allowed = (gentle * distance).sqrt();
        desired += normal * greater(-normal.dot(desired) - allowed, 0.0);
        // A turn takes time, so it also brakes for where it is really going.
        let (closing, allowed) = (-normal.dot(velocity), allowed + gentle * cast.dt);
        if closing > allowed {
            most = lesser(most, velocity.length() * allowed / closing);
        }
    });
    if most.is_finite() { desired.at_most(most) } else { desired }
}

/// The walls and obstacles near one agent.
struct Nearby<'a, V> {
    around: &'a Surroundings<'a, V>,
    index: usize,
    body: &'a Body,
    hazards: &'a [u32],
}

impl<'a, V: Medium> Nearby<'a, V> {
    fn hazards(&self) -> impl Iterator<Item = &Hazard> {
        self.hazards.iter().map(|&number| &self.around.hazards[number as usize])
    }

    /// The limit on the agent's step from the obstacle that comes nearest, if that can touch it in this tick.
    #[inline]
    fn barrier(&self) -> Option<Limit<V>> {
        let (me, dt) = (&self.around.discs[self.index], self.around.cast.dt);
        let limits = self.hazards().map(|hazard| {
            let (normal, distance) = V::way_out(hazard, me);
            Limit { normal, least: me.radius - distance + normal.dot(V::from_world(hazard.velocity)) * dt }
        });
        limits.max_by(|a, b| a.least.total_cmp(&b.least)).filter(|limit| limit.least > -me.speed * dt)
    }
}

impl<V: Medium> Scenery<V> for Nearby<'_, V> {
    #[inline]
    fn obstacles(&self, wanted: V, limits: &mut Limits<V>) {
        if !self.hazards.is_empty() {
            let me = &self.around.discs[self.index];
            let horizon = if me.pace > 0.0 { lesser(me.to_go / me.pace, 1e6) } else { f32::INFINITY };
            self.hazards().for_each(|hazard| V::go_round(hazard, me, wanted, horizon, limits));
        }
    }

    #[inline]
    fn walls(&self, reach: f32, visit: impl FnMut(V, f32)) {
        V::walls(self.around.cast, self.index, self.body, reach, visit);
    }
}
