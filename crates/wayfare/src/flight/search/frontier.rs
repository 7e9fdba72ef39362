//! A* over free cubes, from one end of a flight towards the other.
//!
//! A search node is a point in a cube. The cube is a free leaf of the octree, a branch that is too small to hold the
//! flier, or a part of either. Where the flier fits inside two neighbouring cubes, the way between them is clear
//! without a test. Any other way is swept, but only once its node comes to the front of the queue.
//!
//! If that way is blocked, the face between the two cubes is searched for room. If there is none, no way leads through
//! the face. If there is room that the parent node cannot get to, the parent's cube is split, and its parts are
//! searched like any other cubes. So the search finds every way, and is fine only where it must be.

use glam::Vec3;
use rustc_hash::FxHashMap;

use super::air::Air;
use super::stop::{Origin, Stop, Way};
use crate::flight::volume::{Cube, Face, Faces};
use crate::math::geometry::greater;
use crate::math::queue::Queue;

/// The weight of the heuristic. More is faster, but more often takes the longer way round something.
const GREED: f32 = 1.2;

/// The weight where areas have costs. It is lower, since shortening cannot make up for having gone through a dear area.
const WEIGHTED_GREED: f32 = 1.06;

/// The straight way to the goal is tried on coming out into a larger cube that is at least this many levels above a
/// cell.
const ROOMY: u32 = 1;
/// The straight way is also tried after this many expansions without a try. Each try costs a long sweep.
const SHOT_INTERVAL: u32 = 32;

/// A node whose way is blocked is queued again as if it cost more, by this many sides of the smaller of the two cubes.
const DELAY: f32 = 4.0;

/// The faces of a cube that look away from the goal are expanded later, as if its node cost this many cells more. Most
/// never are.
const TURNING_BACK: f32 = 6.0;

/// The parent of the first node.
const NO_STOP: u32 = u32::MAX;

/// What the search knows of one cube.
#[derive(Clone, Copy, Debug, PartialEq)]
enum State {
    /// The cube is not expanded yet. The value is the least cost of a way to it that is known to be clear.
    Open(f32),
    /// The cube has been expanded from the node with this index.
    Expanded(u32),
    /// The cube's eight parts are searched in its place.
    Split,
    /// The flier has no room in the cube.
    Cramped,
}

#[derive(Clone, Debug, Default)]
pub struct Frontier {
    goal: Vec3,
    /// The heuristic's cost for each cell of distance to the goal.
    rate: f32,
    pub stops: Vec<Stop>,
    queue: Queue,
    cubes: FxHashMap<u64, State>,
    /// Scratch memory for the neighbours of the cube in hand.
    neighbours: Vec<(Cube, Face)>,
    /// How many nodes are queued.
    pub open: usize,
    /// How many nodes have been expanded since the straight way to the goal was last tried.
    since_shot: u32,
    /// The expanded node that is nearest to the goal.
    pub nearest: u32,
}

impl Frontier {
    /// Starts a new search. The flier must have room at `from`.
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

    /// Returns the node from which a cube was expanded.
    #[inline]
    pub fn expanded(&self, cube: Cube) -> Option<u32> {
        if let Some(&State::Expanded(stop)) = self.cubes.get(&cube.key()) { Some(stop) } else { None }
    }

    /// Yields each cube that has been expanded, once.
    pub fn expanded_cubes(&self) -> impl Iterator<Item = Cube> + Clone {
        (0..)
            .zip(&self.stops)
            .filter(|(index, stop)| self.expanded(stop.cube) == Some(*index))
            .map(|(_, stop)| stop.cube)
    }

    /// Returns the least estimate in the queue. No way that is yet to be found is estimated at less.
    pub fn least(&self) -> f32 {
        self.queue.least()
    }

    /// Returns the unsplit cube that holds a point, unless that is solid.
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

    /// Offers a node to which the straight way from its parent is clear.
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

    /// Offers a node in a cube beyond a face of the expanded one. If that cube is split, its parts at the face get
    /// nodes.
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

    /// Takes the most promising node from the queue, and returns its index unless it turns out to need no expanding.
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

    /// Moves a node to where the flier has room, and sweeps the way there. A node whose way is blocked is queued again.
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

    /// Queues a node again, as if it cost `delay` more.
    #[inline]
    fn requeue(&mut self, index: u32, way: Way, delay: f32) {
        let stop = &mut self.stops[index as usize];
        (stop.way, self.open) = (way, self.open + 1);
        self.queue.push(stop.cost + delay + self.rate * stop.at.distance(self.goal), index);
    }

    /// Moves a node to where the flier has room on the face by which it enters its cube. If the parent cannot get
    /// there, the parent's cube is split.
    fn cross_face(&mut self, air: Air, stop: Stop) -> Option<Stop> {
        let parent = self.stops[stop.parent as usize];
        // If the parent's cube has been split since, its parts offer their own nodes.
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

    /// Replaces an expanded node's cube with its parts, which are reached anew from that node and from all sides.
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

    /// Offers nodes in the parts of `cube` from whatever is expanded of `other`, which lies beyond `face`.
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

    /// Offers a node's successors. Returns a node from which the straight way to the goal is clear, if it finds one.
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

    /// Now and then, sweeps the straight way to the goal, and returns whether it is clear. If it is blocked, a node is
    /// offered a little before the hit.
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

    /// Adds a node at which the flier is wholly inside the parent's cube, and returns it. Returns the parent if there
    /// is no such place in reach.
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

    /// Adds a node in the same cube as its parent, without queueing it.
    fn go_on(&mut self, air: Air, parent: u32, at: Vec3, is_inside: bool) -> u32 {
        let stop = self.stops[parent as usize];
        self.stops.push(Stop { at, via: at, parent, cost: stop.cost + air.cost(stop.at, at), is_inside, ..stop });
        self.stops.len() as u32 - 1
    }

    /// Yields the points from a node back to the start.
    pub fn way_back(&self, index: u32) -> impl Iterator<Item = Vec3> {
        let stops = std::iter::successors(self.stops.get(index as usize), |stop| self.stops.get(stop.parent as usize));
        stops.flat_map(|stop| [stop.at, stop.via])
    }
}
