//! Shows agents to avoidance, and takes its answer.

use super::medium::{HAZARDS, Medium};
use crate::crowd::state::{Body, Cast, Detail, Hazard};
use crate::crowd::terms::{Agent, AgentState, Avoidance, Driver};
use crate::geometry::{greater, lesser};
use crate::steer::{
    Approach, Choice, Disc, Grid, Limit, Limits, Nearest, Neighbours, Scenery, Seeker, Stance, Survey, Touches, choose,
};

/// An agent is held up while it gets less than this share of the speed that it wants.
const HELD: f32 = 0.5;

/// It queues after being held up for this many seconds, and stops after this many free ones.
const QUEUE_AFTER: f32 = 0.2;
const RELEASE_AFTER: f32 = 1.0;

/// An obstacle lower than this share of an agent's height is stepped over.
const STEP: f32 = 0.1;

/// A member of a formation ranks as if it had this many metres more to go.
const MEMBER_HANDICAP: f32 = 1000.0;

pub struct Surroundings<'a, V> {
    pub cast: Cast<'a>,
    pub discs: &'a [Disc<V>],
    pub neighbours: &'a Neighbours<V>,
    pub hazards: &'a [Hazard],
    pub hazard_grid: &'a Grid<V>,
}

/// How far from its centre an agent looks for the edges of others, in metres: a second's walk.
#[inline]
pub fn sight(agent: &Agent) -> f32 {
    agent.radius + greater(greater(agent.speed, 4.0 * agent.radius), agent.separation)
}

#[inline]
pub fn describe<V: Medium>(cast: Cast, index: usize, body: &Body) -> Disc<V> {
    let (agent, jostle) = (&cast.specs[index], &body.jostle);
    let is_fixed =
        body.is_stopped || agent.driver == Driver::Player || agent.avoidance == Avoidance::Off || agent.speed == 0.0;
    let (heading, pace) =
        V::from_world(if agent.driver == Driver::Player { body.velocity } else { body.preferred }).split();
    let stance = match body.state {
        _ if body.detail >= Detail::NoAvoidance => return Disc::default(),
        AgentState::Disabled | AgentState::OnLink | AgentState::SteppingOut => return Disc::default(),
        AgentState::OnMesh if !is_fixed && body.hold.is_some() => Stance::Waiting,
        AgentState::OnMesh if !is_fixed && pace > 0.0 => Stance::Moving,
        AgentState::OnMesh if !is_fixed => Stance::Resting,
        _ => Stance::Fixed,
    };
    let to_go = match agent.driver {
        Driver::Player => f32::INFINITY,
        _ if body.is_parked => 0.0,
        _ => body.remaining,
    };
    Disc {
        at: V::from_world(body.position),
        radius: agent.radius,
        heights: if V::IS_ALOFT { [f32::MIN, f32::MAX] } else { [body.position.y, body.position.y + agent.height] },
        layers: agent.layers,
        avoids: agent.avoids,
        velocity: V::from_world(body.velocity),
        heading,
        pace,
        speed: agent.speed,
        stance,
        priority: agent.priority,
        is_queueing: jostle.is_queueing && body.lookout.current.is_some(),
        contest: jostle.contest,
        is_pinned: agent.driver != Driver::Crowd,
        goal: jostle.goal,
        to_go,
        handicap: if jostle.is_member { MEMBER_HANDICAP } else { 0.0 },
        quarry: jostle.quarry.unwrap_or(index as u32),
        stall: jostle.stall,
        approach: body.lookout.current.map(|passage| Approach {
            middle: V::from_world(passage.middle),
            extent: (passage.entry - passage.exit) / 2.0 + 3.0 * agent.radius,
            width: passage.width,
            distance: body.remaining - (passage.entry + passage.exit) / 2.0,
        }),
    }
}

/// Whom an agent looks for, and who looks for it.
#[inline]
pub fn seeker<V: Medium>(agent: &Agent, me: &Disc<V>, dt: f32) -> Seeker<V> {
    let least = me.radius + greater(greater(2.0 * me.speed * dt, me.radius), agent.separation);
    Seeker {
        at: me.at,
        radius: if me.stance == Stance::Absent { -1.0 } else { me.radius },
        reach: [least, greater(sight(agent), least)],
        wanted: if me.stance == Stance::Fixed { 0 } else { agent.avoidance.effort().0 },
        layers: me.layers,
        avoids: me.avoids,
        extent: me.heights,
        view: me.heights,
    }
}

/// Sets an agent's desired velocity, and lists what it may touch.
#[inline]
pub fn avoid<V: Medium>(
    around: &Surroundings<V>,
    index: usize,
    body: &mut Body,
    touches: &mut Touches<V>,
    survey: &mut Survey<V>,
) {
    let (agent, me, dt) = (&around.cast.specs[index], &around.discs[index], around.cast.dt);
    if me.stance == Stance::Fixed {
        return;
    }
    let (near, scenery) = (around.neighbours.of(index), Nearby::new(around, index, body));
    let headway = greater(me.speed / (1.5 * agent.grip()), dt);
    let mut choice = Choice {
        velocity: me.velocity,
        headway,
        pressure: body.jostle.pressure,
        contest: greater(body.jostle.contest - dt / RELEASE_AFTER, 0.0),
        separation: agent.separation,
        excuse: f32::INFINITY,
        ..Choice::default()
    };
    choose((around.discs, index as u32), near, &scenery, dt, &mut choice, touches, survey);
    touches.barrier = scenery.barrier();
    if me.is_pinned {
        touches.clear();
    }
    let jostle = &mut body.jostle;
    (jostle.has_company, jostle.touches_group) = (!near.is_empty(), choice.touches_group);
    (jostle.excuse, jostle.blocker) = (Some(choice.excuse).filter(|excuse| excuse.is_finite()), choice.blocker);
    jostle.contest = choice.contest;
    let is_held = me.pace > 0.0 && (choice.velocity.dot(me.heading) < HELD * me.pace || jostle.stall > 0.5);
    jostle.pressure = (jostle.pressure + dt / if is_held { QUEUE_AFTER } else { -RELEASE_AFTER }).clamp(0.0, 1.0);
    jostle.is_queueing = jostle.pressure == 1.0 || (jostle.is_queueing && jostle.pressure > 0.0);
    if jostle.has_company || !around.hazards.is_empty() {
        body.desired = choice.velocity.to_world();
    }
    if V::IS_ALOFT && me.pace > 0.0 {
        body.desired = ease_off::<V>(around.cast, index, body).to_world();
    }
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
    hazards: Option<Nearest>,
}

impl<'a, V: Medium> Nearby<'a, V> {
    #[inline]
    fn new(around: &'a Surroundings<V>, index: usize, body: &'a Body) -> Self {
        let hazards = (!around.hazards.is_empty()).then(|| {
            let (me, mut near) = (&around.discs[index], Nearest::new(HAZARDS));
            let gap = |number: u32, distance: f32| {
                let hazard = &around.hazards[number as usize];
                let [low, high] = [hazard.body.bounds.0.y, hazard.body.bounds.1.y].map(|y| y + hazard.position.y);
                let knee = me.heights[0] + STEP * (me.heights[1] - me.heights[0]);
                (V::IS_ALOFT || (low < me.heights[1] && high > knee)).then(|| distance - hazard.ball().1)
            };
            around.hazard_grid.find(me.at, 2.0 * sight(&around.cast.specs[index]), gap, &mut near);
            near
        });
        Self { around, index, body, hazards }
    }

    fn hazards(&self) -> impl Iterator<Item = &Hazard> {
        self.hazards.iter().flat_map(Nearest::items).map(|&number| &self.around.hazards[number as usize])
    }

    /// The limit on the agent's step from the obstacle that comes nearest, if that can touch it in this tick.
    #[inline]
    fn barrier(&self) -> Option<Limit<V>> {
        let (me, dt) = (&self.around.discs[self.index], self.around.cast.dt);
        self.hazards.as_ref()?;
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
        if self.hazards.is_some() {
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
