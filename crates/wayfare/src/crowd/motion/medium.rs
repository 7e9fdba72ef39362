//! What differs between moving on the ground, in two dimensions, and in the air, in three.

use glam::{Vec2, Vec3};

use crate::avoidance::{Disc, Limit, Limits, Vector, keep_off, steer_round, steer_round_ball};
use crate::crowd::api::Agent;
use crate::crowd::state::{Body, Cast, Hazard, aloft};
use crate::math::geometry::{plan, ring};
use crate::mesh::MeshPoint;

/// How many obstacles an agent looks at.
pub const HAZARDS: usize = 4;

pub trait Medium: Vector {
    const IS_ALOFT: bool;

    /// What is left of a step that slides along walls.
    fn confine(cast: Cast, index: usize, body: &Body, step: Self) -> Self;

    /// Where that step ends.
    fn slide(cast: Cast, index: usize, body: &Body, step: Self) -> MeshPoint;

    /// Visits the walls within `reach`, each by the way out of it and its distance.
    fn walls(cast: Cast, index: usize, body: &Body, reach: f32, visit: impl FnMut(Self, f32));

    /// Adds the limits that take an agent round an obstacle that it would meet within `horizon` seconds.
    fn go_round(hazard: &Hazard, me: &Disc<Self>, wanted: Self, horizon: f32, limits: &mut Limits<Self>);

    /// The way out of an obstacle, and how far an agent's centre is along that.
    fn way_out(hazard: &Hazard, me: &Disc<Self>) -> (Self, f32);
}

/// How far an agent's centre is from an obstacle, unless that is above or below a walker.
pub fn hazard_gap(hazard: &Hazard, agent: &Agent, position: Vec3) -> Option<f32> {
    let [low, high] = [hazard.body.bounds.0.y, hazard.body.bounds.1.y].map(|y| y + hazard.position.y - position.y);
    match agent.fly {
        true => Some(Vec3::way_out(hazard, &Disc { at: position, ..Disc::default() }).1),
        false if low < agent.height && high > 0.0 => {
            Some(Vec2::way_out(hazard, &Disc { at: plan(position), ..Disc::default() }).1)
        }
        false => None,
    }
}

impl Medium for Vec2 {
    const IS_ALOFT: bool = false;

    #[inline]
    fn confine(cast: Cast, index: usize, body: &Body, step: Self) -> Self {
        cast.firm_ground(index, body).confine(body.place, step)
    }

    #[inline]
    fn slide(cast: Cast, index: usize, body: &Body, step: Self) -> MeshPoint {
        cast.firm_ground(index, body).slide(body.place, body.place.at() + step)
    }

    #[inline]
    fn walls(cast: Cast, index: usize, body: &Body, reach: f32, visit: impl FnMut(Self, f32)) {
        cast.ground(index, body).walls(body.place, reach, visit);
    }

    fn go_round(hazard: &Hazard, me: &Disc<Self>, wanted: Self, horizon: f32, limits: &mut Limits<Self>) {
        let (velocity, at) = (plan(hazard.velocity), me.at - plan(hazard.position));
        let each =
            hazard.body.parts.iter().map(|part| steer_round(&part.shadow, velocity, at, me.radius, wanted, horizon));
        let breach = |limit: &Limit<Self>| limit.breach(wanted);
        each.max_by(|a, b| breach(a).total_cmp(&breach(b))).into_iter().for_each(|limit| limits.push(limit));
    }

    fn way_out(hazard: &Hazard, me: &Disc<Self>) -> (Self, f32) {
        let at = me.at - plan(hazard.position);
        let each = hazard.body.parts.iter().map(|part| keep_off(ring(&part.shadow).map(|(a, b)| (a - at, b - at))));
        each.min_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or((Self::X, f32::MAX))
    }
}

impl Medium for Vec3 {
    const IS_ALOFT: bool = true;

    #[inline]
    fn confine(cast: Cast, index: usize, body: &Body, step: Self) -> Self {
        cast.firm_sky(index, body).map_or(Self::ZERO, |sky| sky.confine(body.position, step))
    }

    #[inline]
    fn slide(cast: Cast, index: usize, body: &Body, step: Self) -> MeshPoint {
        aloft(body.position + Self::confine(cast, index, body, step))
    }

    #[inline]
    fn walls(cast: Cast, index: usize, body: &Body, reach: f32, visit: impl FnMut(Self, f32)) {
        if let Some(sky) = cast.sky(index) {
            sky.walls(body.position, reach, visit);
        }
    }

    fn go_round(hazard: &Hazard, me: &Disc<Self>, _: Self, _: f32, limits: &mut Limits<Self>) {
        let (centre, radius) = hazard.ball_near(me.at);
        steer_round_ball(centre - me.at, me.velocity, hazard.velocity, 1.05 * radius + me.radius, limits);
    }

    fn way_out(hazard: &Hazard, me: &Disc<Self>) -> (Self, f32) {
        let (centre, radius) = hazard.ball_near(me.at);
        ((me.at - centre).normalize_or(Self::Y), me.at.distance(centre) - radius)
    }
}
