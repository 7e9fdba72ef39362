//! Lanes, which are the stretches of routes that are too narrow to pass in, and the conflicts between lanes that run
//! against each other.

use glam::Vec3;

use crate::crowd::api::Agent;
use crate::math::geometry::{greater, lesser, to_xz};

/// An agent holds a lane until it is this many radii past its exit.
pub const CLEARANCE: f32 = 3.0;
/// Points of two lanes are on the same ground if they are within this share of the summed radii.
const SAME_GROUND: f32 = 0.75;

/// The lanes that agents have claims on.
#[derive(Clone, Debug, Default)]
pub struct LaneSet {
    /// A lane without points is unused, and is kept for its memory.
    pub lanes: Vec<Lane>,
    pub conflicts: Vec<LaneConflict>,
}

/// A narrow stretch in one direction, from one passing place to the next. All agents that go that way share it.
#[derive(Clone, Debug, Default)]
pub struct Lane {
    /// Points along the lane's middle, from the entry to the exit.
    pub points: Vec<LanePoint>,
    /// The lowest and highest corner of a box round the points.
    pub bounds: [Vec3; 2],
    /// The radius of the agent that found the lane, which is also the spacing of the points.
    pub radius: f32,
    /// The layers that its agents are in, and those that they avoid.
    pub layers: [u32; 2],
    /// Whether it is this direction's turn.
    pub is_open: bool,
    /// The crowd's time at which the lane's turn began, or was cut short. While the lane is closed, no request for it
    /// counts as older than this.
    pub changed: f64,
}

#[derive(Clone, Copy, Debug)]
pub struct LanePoint {
    pub position: Vec3,
    pub heading: Vec3,
    /// The metres along the lane to its exit.
    pub to_exit: f32,
}

/// Two lanes that run against each other over the same ground.
#[derive(Clone, Copy, Debug)]
pub struct LaneConflict {
    pub lanes: [u32; 2],
    /// How far before its exit each lane leaves the shared ground, in metres.
    pub ends: [f32; 2],
    /// The length of the shared ground, in metres.
    pub length: f32,
}

impl LaneSet {
    pub fn are_opposed(&self, a: u32, b: u32) -> bool {
        self.conflicts.iter().any(|conflict| conflict.lanes == [a, b] || conflict.lanes == [b, a])
    }

    /// The index of the lane that ends in these points. If there is none, this adds one.
    pub fn find_or_add(&mut self, points: &[LanePoint], agent: &Agent) -> u32 {
        let is_same = |lane: &Lane| lane.ends_in(points, agent.radius) && lane.layers == [agent.layers, agent.avoids];
        self.lanes.iter().position(is_same).unwrap_or_else(|| self.add(points, agent)) as u32
    }

    fn add(&mut self, points: &[LanePoint], agent: &Agent) -> usize {
        let number = self.lanes.iter().position(|lane| lane.points.is_empty()).unwrap_or(self.lanes.len());
        if number == self.lanes.len() {
            self.lanes.push(Lane::default());
        }
        let is_unused = |conflict: &LaneConflict| !conflict.lanes.contains(&(number as u32));
        debug_assert!(self.conflicts.iter().all(is_unused), "a lane's conflicts go with it");
        let lane = &mut self.lanes[number];
        lane.points.extend(points);
        let positions = || points.iter().map(|point| point.position);
        lane.bounds = [positions().fold(Vec3::INFINITY, Vec3::min), positions().fold(Vec3::NEG_INFINITY, Vec3::max)];
        (lane.radius, lane.layers) = (agent.radius, [agent.layers, agent.avoids]);
        (lane.is_open, lane.changed) = (false, f64::NEG_INFINITY);
        let others = self.lanes.iter().enumerate().filter(|(other, lane)| *other != number && !lane.points.is_empty());
        self.conflicts.extend(others.filter_map(|(other, lane)| {
            let (ends, length) = self.lanes[number].opposes(lane)?;
            Some(LaneConflict { lanes: [number as u32, other as u32], ends, length })
        }));
        number
    }
}

impl Lane {
    fn is_near(&self, [min, max]: [Vec3; 2], reach: f32) -> bool {
        (self.bounds[0] - reach).cmple(max).all() && (self.bounds[1] + reach).cmpge(min).all()
    }

    /// This lane's first point that is on the same ground as `at`, and whose cosine with the heading of `at` passes
    /// `accept`.
    fn point_at(&self, at: &LanePoint, reach: f32, accept: impl Fn(f32) -> bool) -> Option<&LanePoint> {
        // The points that follow a distant one along the lane cannot be near either, so they are skipped.
        let mut skip_until = f32::INFINITY;
        self.points.iter().find(|point| {
            if point.to_exit > skip_until {
                return false;
            }
            let offset = point.position - at.position;
            let distance = to_xz(offset).length();
            skip_until = point.to_exit - (distance - 3.0 * reach);
            distance <= reach && offset.y.abs() <= 2.0 * reach && accept(point.heading.dot(at.heading))
        })
    }

    /// Whether these points are the whole of this lane, or its last part.
    fn ends_in(&self, points: &[LanePoint], radius: f32) -> bool {
        let (reach, end) = (SAME_GROUND * (self.radius + radius), &points[points.len() - 1]);
        let is_on_it = |point: &LanePoint| self.point_at(point, reach, |cosine| cosine > 0.0).is_some();
        self.points.last().is_some_and(|last| last.position.distance_squared(end.position) <= reach * reach)
            && points.iter().step_by(2).all(is_on_it)
    }

    /// If this lane runs against another, returns how far before its exit each leaves the shared ground, and that
    /// ground's length.
    fn opposes(&self, other: &Self) -> Option<([f32; 2], f32)> {
        let reach = SAME_GROUND * (self.radius + other.radius);
        let pass_through = (self.layers[0] & other.layers[1]) | (self.layers[1] & other.layers[0]) == 0;
        if pass_through || !self.is_near(other.bounds, 2.0 * reach) {
            return None;
        }
        let near = self.points.iter().filter(|point| other.is_near([point.position; 2], 2.0 * reach));
        let mut shared =
            near.filter_map(|own| Some([own.to_exit, other.point_at(own, reach, |cosine| cosine < -0.5)?.to_exit]));
        let first = shared.next()?;
        let ends = shared.fold(first, |ends, pair| [pair[0], lesser(ends[1], pair[1])]);
        Some(([ends[0], greater(ends[1] - reach, 0.0)], first[0] - ends[0]))
    }
}
