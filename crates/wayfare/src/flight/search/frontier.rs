//! A* over free cubes, from one end of a flight towards the other.
//!
//! A stop is a point in a cube: a free leaf of the octree, a node that is too small to hold the flier, or a part of either.
//! Where the flier fits inside two
//! neighbouring cubes, the way between them is clear without a test. Any other way is swept, but only once its stop comes
//! to the front of the queue.
//!
//! If that way is blocked, the face between the two cubes is searched for room. With none, no way leads through it. If there
//! is room that the stop before does not get to, its cube is split, and the parts are searched like any others. So the
//! search finds every way, and is fine only where it must be.

use glam::Vec3;
use rustc_hash::FxHashMap;

use super::air::Air;
use super::stop::{Origin, Stop, Way};
use crate::flight::volume::{Cube, Face, Faces};
use crate::math::geometry::greater;
use crate::math::queue::Queue;

/// The estimate counts this many times. More is faster, and more often takes the longer way round something.
const GREED: f32 = 1.2;

/// The same where areas have costs. Shortening cannot make up for having gone through one.
const WEIGHTED_GREED: f32 = 1.06;

/// A straight shot is tried on coming out into a cube of at least this many levels above a cell, and after this many
/// expansions.
const ROOMY: u32 = 1;
const SHOT_INTERVAL: u32 = 32;

/// A stop whose way is blocked is taken up again as if it cost this many sides of its cube more.
const DELAY: f32 = 4.0;

/// The faces of a cube that look away from the goal are expanded as if its stop cost this many cells more. Most never are.
const TURNING_BACK: f32 = 6.0;

const NO_STOP: u32 = u32::MAX;

#[derive(Clone, Copy, Debug, PartialEq)]
enum State {
    /// With the least cost of a way to it that is known to be clear.
    Open(f32),
    /// By this stop.
    Expanded(u32),
    Split,
    /// The flier has no room in it.
    Cramped,
}

#[derive(Clone, Debug, Default)]
pub struct Frontier {
    goal: Vec3,
    /// What a metre to the goal is estimated at.
    rate: f32,
    pub stops: Vec<Stop>,
    queue: Queue,
    cubes: FxHashMap<u64, State>,
    /// Those of the cube in hand.
    neighbours: Vec<(Cube, Face)>,
    /// How many stops are queued, and how many have been expanded since the last shot.
    pub open: usize,
    since_shot: u32,
    /// The expanded stop that is nearest to the goal.
    pub nearest: u32,
}

impl Frontier {
    /// The flier has room at `from`.
    pub fn start(&mut self, air: Air, from: Vec3, goal: Vec3) {
        self.stops.clear();
        self.queue.clear();
        // Clearing takes as long as the table is large, so one long search would slow all later ones.
        if self.cubes.capacity() > 64 * self.cubes.len().max(4096) {
            self.cubes = FxHashMap::default();
        }
        self.cubes.clear();
        (self.goal, self.open, self.since_shot, self.nearest) = (goal, 0, SHOT_INTERVAL, 0);
        self.rate = if air.costs.is_uniform { GREED } else { WEIGHTED_GREED * air.costs.cheapest };
        self.offer_at(air, from, NO_STOP, 0.0);
    }

    /// The stop by which a cube was expanded.
    #[inline]
    pub fn expanded(&self, cube: Cube) -> Option<u32> {
        if let Some(&State::Expanded(stop)) = self.cubes.get(&cube.key()) { Some(stop) } else { None }
    }

    /// Each cube that has been expanded, once.
    pub fn expanded_cubes(&self) -> impl Iterator<Item = Cube> + Clone {
        (0..)
            .zip(&self.stops)
            .filter(|(index, stop)| self.expanded(stop.cube) == Some(*index))
            .map(|(_, stop)| stop.cube)
    }

    /// No way that it has yet to find is estimated at less.
    pub fn least(&self) -> f32 {
        self.queue.least()
    }

    /// The cube that holds a point, if that is free.
    pub fn cube_at(&mut self, air: Air, point: Vec3) -> Option<Cube> {
        let (mut cube, cell) = (air.tree.cube_at(point, air.ball.floor)?, air.tree.cell_at(point));
        while *Self::state(&mut self.cubes, air, cube) == State::Split {
            cube = cube.child(Cube::child_at(cell, cube.level));
        }
        Some(cube)
    }

    #[inline(always)]
    fn state<'a>(cubes: &'a mut FxHashMap<u64, State>, air: Air, cube: Cube) -> &'a mut State {
        let first = || if air.costs.splits(air.tree, cube) { State::Split } else { State::Open(f32::INFINITY) };
        cubes.entry(cube.key()).or_insert_with(first)
    }

    /// Offers a stop to which the straight way from its parent is clear.
    fn offer_at(&mut self, air: Air, at: Vec3, parent: u32, cost: f32) {
        if let Some(cube) = self.cube_at(air, at) {
            self.offer_in(air, cube, at, parent, cost);
        }
    }

    fn offer_in(&mut self, air: Air, cube: Cube, at: Vec3, parent: u32, cost: f32) {
        let state = Self::state(&mut self.cubes, air, cube);
        if matches!(*state, State::Open(least) if cost < least) {
            let is_inside = air.tree.fit(at, cube, air.ball.placed) == (at, true);
            *state = State::Open(cost);
            self.enqueue(Stop { at, via: at, cube, parent, cost, is_inside, way: Way::Clear });
        }
    }

    /// Offers a stop in a cube beyond a face of an expanded one, or in those of its parts that are at that face.
    #[inline(always)]
    fn offer_beyond(&mut self, air: Air, from: &Origin, cube: Cube, face: Face) {
        let Some(corners) = from.corners_of(cube) else { return };
        let state = Self::state(&mut self.cubes, air, cube);
        if let State::Open(least) = *state {
            let stop = from.successor(air, cube, corners, face);
            if stop.cost < least {
                *state = State::Open(if stop.way == Way::Clear { stop.cost } else { least });
                self.enqueue(stop);
            }
        } else if matches!(state, State::Split) {
            self.offer_parts(air, from, cube, face);
        }
    }

    #[inline(never)]
    fn offer_parts(&mut self, air: Air, from: &Origin, cube: Cube, face: Face) {
        let beyond = face.beyond(from.stop.cube);
        for part in (0..8).map(|k| cube.child(k)) {
            if part.span().overlaps(beyond) {
                self.offer_beyond(air, from, part, face);
            }
        }
    }

    #[inline]
    fn enqueue(&mut self, stop: Stop) {
        self.queue.push(stop.cost + self.rate * stop.at.distance(self.goal), self.stops.len() as u32);
        self.stops.push(stop);
        self.open += 1;
    }

    /// Takes the most promising stop; `None` if it turns out to be of no use.
    pub fn take(&mut self, air: Air) -> Option<u32> {
        let index = loop {
            let index = self.queue.pop()?.1;
            self.open -= 1;
            let Stop { cube, way, .. } = self.stops[index as usize];
            let state = self.cubes.get_mut(&cube.key()).expect("a queued stop's cube has a state");
            let stop = match (*state, way) {
                (State::Open(_), Way::Clear) => {
                    *state = State::Expanded(index);
                    break index;
                }
                (State::Open(_), Way::Untested) => self.test(air, index)?,
                (State::Open(_), Way::Blocked) => self.cross_face(air, self.stops[index as usize])?,
                (State::Expanded(_), Way::Taken) => {
                    self.offer_neighbours(air, index, Face::away_from(self.goal, cube));
                    return None;
                }
                _ => continue,
            };
            self.stops[index as usize] = stop;
            self.cubes.insert(cube.key(), State::Expanded(index));
            break index;
        };
        let gap = |index: u32| self.stops[index as usize].at.distance_squared(self.goal);
        self.nearest = if gap(index) < gap(self.nearest) { index } else { self.nearest };
        Some(index)
    }

    /// Makes room for the flier at a stop, and sweeps the way there.
    fn test(&mut self, air: Air, index: u32) -> Option<Stop> {
        let stop = self.stops[index as usize];
        let (tree, parent) = (air.tree, self.stops[stop.parent as usize]);
        let Some(at) = (if stop.is_inside { Some(stop.at) } else { air.roomy_in(stop.cube, stop.at) }) else {
            self.cubes.insert(stop.cube.key(), State::Cramped);
            return None;
        };
        let (via, is_inside) = tree.fit(at, parent.cube, air.ball.placed);
        let via = if is_inside && parent.is_inside { via } else { parent.at };
        if air.leads_to_room(via, at) {
            return Some(Stop { at, via, ..stop });
        }
        // Searching the face is dear, and most often needless once the cube has been tried from its other sides.
        self.requeue(index, Way::Blocked, DELAY * stop.cube.side().min(parent.cube.side()) as f32);
        None
    }

    /// Queues a stop again, as if it cost `delay` more.
    #[inline]
    fn requeue(&mut self, index: u32, way: Way, delay: f32) {
        let stop = &mut self.stops[index as usize];
        (stop.way, self.open) = (way, self.open + 1);
        self.queue.push(stop.cost + delay + self.rate * stop.at.distance(self.goal), index);
    }

    /// Moves a stop to where the flier has room on the face that it enters its cube by.
    fn cross_face(&mut self, air: Air, stop: Stop) -> Option<Stop> {
        let parent = self.stops[stop.parent as usize];
        // If the cube has been split since, its parts offer their own stops.
        self.expanded(parent.cube)?;
        let at = air.room_on(parent.cube.span().clipped(stop.cube.span()).clipped(air.tree.frame.bounds), parent.at)?;
        let Some(via) = air.bend(parent.cube, parent.at, at) else {
            self.split(air, stop.parent);
            return None;
        };
        Some(Stop {
            at,
            via,
            cost: parent.cost + air.cost(parent.at, via) + air.cost(via, at),
            is_inside: false,
            ..stop
        })
    }

    /// Puts its parts in the place of an expanded stop's cube. They are reached anew, from the stop and from all sides.
    fn split(&mut self, air: Air, index: u32) {
        let Stop { at, cube, cost, .. } = self.stops[index as usize];
        if cube.level == 0 {
            return;
        }
        self.cubes.insert(cube.key(), State::Split);
        let (mut own, cell) = (cube, air.tree.cell_at(at).clamp(cube.min, cube.min + cube.side() - 1));
        while *Self::state(&mut self.cubes, air, own) == State::Split {
            own = own.child(Cube::child_at(cell, own.level));
        }
        self.offer_in(air, own, at, index, cost);
        air.tree.neighbours(cube, Face::ALL, air.ball.floor, &mut self.neighbours);
        for k in 0..self.neighbours.len() {
            let (other, face) = self.neighbours[k];
            self.offer_back(air, cube, other, face);
        }
    }

    /// Has what is expanded of `other`, beyond a face of a cube, offer stops in that cube.
    fn offer_back(&mut self, air: Air, cube: Cube, other: Cube, face: Face) {
        match self.cubes.get(&other.key()) {
            _ if !other.span().overlaps(face.beyond(cube)) => {}
            Some(&State::Expanded(index)) => {
                let from = Origin::new(air, index, self.stops[index as usize], self.goal);
                self.offer_parts(air, &from, cube, Face { is_upper: !face.is_upper, ..face });
            }
            Some(State::Split) => (0..8).for_each(|k| self.offer_back(air, cube, other.child(k), face)),
            _ => {}
        }
    }

    /// Offers a stop's successors. Returns a stop from which the straight way to the goal is clear, if it finds one.
    pub fn expand(&mut self, air: Air, index: u32) -> Option<u32> {
        let stop = self.stops[index as usize];
        let mut last = self.shoot(air, index).then_some(index);
        if last.is_none() && stop.cube.span().holds(self.goal) {
            last = air.bend(stop.cube, stop.at, self.goal).map(|via| self.go_on(air, index, via, false));
            if last.is_none() && stop.cube.level > 0 {
                self.split(air, index);
                return None;
            }
        }
        if last.is_none() || !air.costs.is_uniform {
            let index = if stop.is_inside { index } else { self.step_inside(air, index) };
            let back = Face::away_from(self.goal, stop.cube);
            self.offer_neighbours(air, index, Face::ALL & !back);
            self.requeue(index, Way::Taken, TURNING_BACK * (1 << air.tree.frame.coarse) as f32 * air.costs.cheapest);
        }
        last
    }

    fn offer_neighbours(&mut self, air: Air, index: u32, faces: Faces) {
        let from = Origin::new(air, index, self.stops[index as usize], self.goal);
        air.tree.neighbours(from.stop.cube, faces, air.ball.floor, &mut self.neighbours);
        for k in 0..self.neighbours.len() {
            let (cube, face) = self.neighbours[k];
            self.offer_beyond(air, &from, cube, face);
        }
    }

    /// Now and then, sweeps the straight way to the goal. Says whether it is clear, and offers a stop a little before its
    /// end if it is not.
    #[inline]
    fn shoot(&mut self, air: Air, index: u32) -> bool {
        let (stop, frame) = (self.stops[index as usize], &air.tree.frame);
        let has_more_room =
            self.stops.get(stop.parent as usize).is_some_and(|parent| stop.cube.level > parent.cube.level);
        self.since_shot += 1;
        if !(has_more_room && stop.cube.level >= frame.coarse + ROOMY) && self.since_shot <= SHOT_INTERVAL {
            return false;
        }
        self.since_shot = 0;
        let Some(touch) = air.tree.sweep(stop.at, self.goal, air.ball.placed - frame.margin / 2.0) else { return true };
        let (heading, distance) = (self.goal - stop.at).normalize_and_length();
        let at = stop.at + heading * greater(distance * touch.share - (1 << frame.coarse) as f32 / 2.0, 0.0);
        self.offer_at(air, at, index, stop.cost + air.cost(stop.at, at));
        false
    }

    /// Goes on from a stop to where the flier is wholly inside its cube, if there is such a place.
    fn step_inside(&mut self, air: Air, parent: u32) -> u32 {
        let stop = self.stops[parent as usize];
        let (at, is_inside) = air.tree.fit(stop.at, stop.cube, air.ball.placed);
        if !is_inside || !air.is_clear(stop.at, at) {
            return parent;
        }
        let index = self.go_on(air, parent, at, true);
        self.cubes.insert(stop.cube.key(), State::Expanded(index));
        index
    }

    /// Adds a stop in the same cube as another, without queueing it.
    fn go_on(&mut self, air: Air, parent: u32, at: Vec3, is_inside: bool) -> u32 {
        let stop = self.stops[parent as usize];
        self.stops.push(Stop { at, via: at, parent, cost: stop.cost + air.cost(stop.at, at), is_inside, ..stop });
        self.stops.len() as u32 - 1
    }

    /// The points from a stop back to the start.
    pub fn way_back(&self, index: u32) -> impl Iterator<Item = Vec3> {
        let stops = std::iter::successors(self.stops.get(index as usize), |stop| self.stops.get(stop.parent as usize));
        stops.flat_map(|stop| [stop.at, stop.via])
    }
}
