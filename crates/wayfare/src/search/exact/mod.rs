//! The true shortest path, by the method of Polyanya (Cui, Harabor and Grastien, 2017).
//!
//! A search node is a cone of straight lines from a root, through one edge. A root is the start, a link's far end,
//! or a corner of the walls that a taut line can bend round. Cones are bounded by vertices and compared in `f64`,
//! so no rounding builds up along them. A cone is dropped once the vertices beside it are known to be reached sooner.

mod cone;
mod rooms;
mod vertices;

use glam::{DVec2, Vec2};

use super::fan::{MAX_FAN, Side};
use super::task::{Estimate, Outcome, Step, Task};
use super::trace::tolerance;
use crate::math::geometry::{closest_on_segment, exact_turn, ring};
use crate::math::queue::Queue;
use crate::mesh::filter::FilterRules;
use crate::mesh::{MeshPoint, PolyRef};
use cone::{Cone, Window};
use rooms::{NONE, Portal, Rooms};
use vertices::{Walls, is_straight};

/// A cone is dropped only if it is longer than another way by this many metres, which is more than any rounding.
const MARGIN: f64 = 1e-6;

/// A cone runs through at most this many faces in one expansion, so that a budget bounds the work.
const MAX_RUN: usize = 8;

#[derive(Clone, Copy, Debug)]
struct Root {
    at: Vec2,
    cost: f64,
    /// Its vertex, or `NONE` at the start.
    corner: u32,
}

/// A cone as it leaves a face.
#[derive(Clone, Copy, Debug)]
struct Exit {
    cone: Cone,
    portal: u32,
}

#[derive(Clone, Copy, Debug)]
enum Reach {
    /// The node looks through a portal. The numbers are the [leads](Window::leads) of its window.
    Cone(Exit, [f64; 2]),
    /// The node looks round its root, which was reached in this direction.
    Bend(Side, DVec2),
    /// The node looks in all directions from its root.
    Open,
}

#[derive(Clone, Copy, Debug)]
struct Node {
    root: Root,
    reach: Reach,
    /// The face that it starts from.
    trail: u32,
}

/// A face of a way, and the one before it.
#[derive(Clone, Copy, Debug)]
struct Trail {
    room: u32,
    /// The node at which a link into the polygon starts, or `NONE`.
    link: u32,
    before: u32,
}

#[derive(Clone, Debug, Default)]
pub struct Exact {
    nodes: Vec<Node>,
    trails: Vec<Trail>,
    rooms: Rooms,
    /// The rules for which the cached polygons were prepared. It is `None` after a change of mesh.
    rules: Option<FilterRules>,
    queue: Queue,
    estimate: Estimate,
    goal: Vec2,
    /// The faces at an end or a root.
    faces: Vec<(PolyRef, usize)>,
    /// The cones that leave the polygon that is being expanded.
    onward: Vec<Exit>,
    /// The best complete way so far: its length, and the last of its trail.
    best: (f64, u32),
}

impl Exact {
    pub fn forget_mesh(&mut self) {
        self.rules = None;
    }

    pub fn start(&mut self, task: &Task) {
        self.nodes.clear();
        self.trails.clear();
        if self.rules.as_ref() != Some(task.rules) {
            self.rooms.clear(task.mesh.linked_tiles.slot_count());
            self.rules = Some(task.rules.clone());
        }
        self.rooms.forget_search();
        self.queue.clear();
        self.estimate.aim(task);
        self.goal = self.open_end(task, task.goal, true);
        let (at, room) = (self.open_end(task, task.start, false), self.rooms.find(task, task.start.key));
        self.best = (f64::INFINITY, NONE);
        let trail = self.extend(NONE, room, NONE);
        self.push(Node { root: Root { at, cost: 0.0, corner: NONE }, reach: Reach::Open, trail }, 0.0);
    }

    /// Opens the pockets that an end is in, and returns its point.
    fn open_end(&mut self, task: &Task, end: MeshPoint, is_goal: bool) -> Vec2 {
        task.faces_at(end, &mut self.faces);
        self.faces.iter().for_each(|&(key, _)| self.rooms.open(task, key, is_goal));
        within_walls(task, end.at(), &self.faces)
    }

    pub fn run(&mut self, task: &Task, budget: &mut u64) -> Outcome {
        while *budget > 0 {
            let Some((_, index)) = self.queue.pop().filter(|&(priority, _)| f64::from(priority) < self.best.0) else {
                return if self.best.1 == NONE { Outcome::Exhausted } else { Outcome::Found };
            };
            let Node { root, reach, trail } = self.nodes[index as usize];
            if self.rooms.vertices.all.get(root.corner as usize).is_some_and(|corner| corner.cost < root.cost) {
                continue;
            }
            *budget -= 1;
            match reach {
                Reach::Cone(exit, leads) if self.is_beaten(root, exit, leads) => {}
                Reach::Cone(exit, _) => {
                    let portal = self.rooms.portals[exit.portal as usize];
                    let trail = self.extend(trail, portal.to, NONE);
                    self.spread(task, root, exit.cone, Some(portal), trail);
                }
                Reach::Bend(side, heading) => self.bend(task, root, side, heading, trail),
                Reach::Open => self.open(task, root, trail),
            }
        }
        Outcome::Unfinished
    }

    #[inline]
    fn extend(&mut self, before: u32, room: u32, link: u32) -> u32 {
        self.trails.push(Trail { room, link, before });
        self.trails.len() as u32 - 1
    }

    #[inline]
    fn push(&mut self, node: Node, to_go: f32) {
        self.queue.push(node.root.cost as f32 + to_go, self.nodes.len() as u32);
        self.nodes.push(node);
    }

    fn open(&mut self, task: &Task, root: Root, trail: u32) {
        let key = self.rooms.get(self.trails[trail as usize].room).key;
        task.faces_at(MeshPoint { key, position: crate::math::geometry::lift(root.at, 0.0) }, &mut self.faces);
        let first = self.trails.len() as u32;
        let trail_of = |k: usize| if k == 0 { trail } else { first + k as u32 - 1 };
        for &(key, from) in &self.faces[1..] {
            self.trails.push(Trail { room: self.rooms.find(task, key), link: NONE, before: trail_of(from) });
        }
        (0..self.faces.len()).for_each(|k| self.spread(task, root, Cone::default(), None, trail_of(k)));
    }

    /// Looks into the shadow of a corner: from straight on, round to the wall.
    fn bend(&mut self, task: &Task, root: Root, side: Side, heading: DVec2, mut trail: u32) {
        let (shadow, end) = match side {
            Side::Left => (Cone { right: heading, left: DVec2::ZERO }, 1),
            Side::Right => (Cone { left: heading, right: DVec2::ZERO }, 0),
        };
        for _ in 0..MAX_FAN {
            let room = self.trails[trail as usize].room;
            let is_next =
                |&k: &usize, rooms: &Rooms| rooms.portals[k].vertices[end] == root.corner && !rooms.is_shut(room, k);
            let next =
                self.rooms.portals_of(task, room).find(|k| is_next(k, &self.rooms)).map(|k| self.rooms.portals[k]);
            if next.is_none_or(|next| shadow.holds(next.edge[1 - end].as_dvec2() - root.at.as_dvec2())) {
                self.spread(task, root, shadow, None, trail);
            }
            let Some(next) = next else { return };
            trail = self.extend(trail, next.to, NONE);
        }
    }

    /// Follows a cone through faces for as long as it does not split, and queues its parts when it does.
    fn spread(&mut self, task: &Task, root: Root, mut cone: Cone, mut entry: Option<Portal>, mut trail: u32) {
        for run in 0..=MAX_RUN {
            self.look(task, root, cone, entry, trail);
            match self.onward[..] {
                [exit] if run < MAX_RUN => {
                    let portal = self.rooms.portals[exit.portal as usize];
                    if self.is_beaten(root, exit, Window::new(root.at, exit.cone, portal.edge).leads()) {
                        return;
                    }
                    (cone, entry, trail) = (exit.cone, Some(portal), self.extend(trail, portal.to, NONE));
                }
                _ => break,
            }
        }
        for k in 0..self.onward.len() {
            let exit = self.onward[k];
            let window = Window::new(root.at, exit.cone, self.rooms.portals[exit.portal as usize].edge);
            let leads = window.leads();
            if !self.is_beaten(root, exit, leads) {
                let to_go = window.way_to(self.goal.as_dvec2() - root.at.as_dvec2()) as f32;
                self.push(
                    Node { root, reach: Reach::Cone(exit, leads), trail },
                    self.estimate.shortened(to_go, root.at, 0.0),
                );
            }
        }
    }

    /// Whether a shorter way is known to all that a cone sees of its portal.
    #[inline(always)]
    fn is_beaten(&self, root: Root, exit: Exit, leads: [f64; 2]) -> bool {
        let vertices = self.rooms.portals[exit.portal as usize].vertices;
        let by = |end: usize| root.cost > self.rooms.vertices.all[vertices[end] as usize].cost + leads[end] + MARGIN;
        by(0) | by(1)
    }

    /// Notes what a cone sees in one face: the goal, links, corners, and in `onward` the portals that it leaves by.
    #[inline(always)]
    fn look(&mut self, task: &Task, root: Root, cone: Cone, entry: Option<Portal>, trail: u32) {
        let (room, origin) = (self.trails[trail as usize].room, root.at.as_dvec2());
        if self.rooms.get(room).is_goal {
            let way = self.goal.as_dvec2() - origin;
            if cone.holds(way) && root.cost + way.length() < self.best.0 {
                self.best = (root.cost + way.length(), trail);
            }
        }
        if self.rooms.get(room).has_links {
            self.take_links(task, root, cone, trail);
        }
        self.onward.clear();
        // The ends of the entry were seen from the face before.
        let seen = entry.map_or([root.corner; 2], |entry| entry.vertices);
        for index in self.rooms.portals_of(task, room) {
            let Portal { edge, vertices, .. } = self.rooms.portals[index];
            if vertices == [seen[1], seen[0]] || self.rooms.is_shut(room, index) {
                continue;
            }
            let ends = [edge[0].as_dvec2() - origin, edge[1].as_dvec2() - origin];
            let is_new = |k: usize| (vertices[k] != seen[k]) & cone.holds(ends[k]) & (ends[k].length_squared() > 0.0);
            let are_new = [is_new(0), is_new(1)];
            if let Some(cone) = cone.between(ends[0], ends[1])
                && !entry.is_some_and(|entry| cone.meets_sooner(root.at, edge, entry.edge))
            {
                self.onward.push(Exit { cone, portal: index as u32 });
            }
            if are_new[0] {
                self.see_vertex(root, vertices[0], edge[0], trail);
            }
            if are_new[1] {
                self.see_vertex(root, vertices[1], edge[1], trail);
            }
        }
    }

    /// Makes a vertex a root, if a taut line can bend there and none has reached it as cheaply.
    #[inline(always)]
    fn see_vertex(&mut self, root: Root, number: u32, at: Vec2, trail: u32) {
        let heading = at.as_dvec2() - root.at.as_dvec2();
        let cost = root.cost + heading.length();
        // A line that cannot bend here still proves that longer ways here are of no use.
        let is_shorter = self.rooms.vertices.lower(number, cost);
        let Walls { ends, jut_out } = self.rooms.vertices.all[number as usize].walls;
        if is_shorter & jut_out {
            self.round(root, Root { at, cost, corner: number }, ends, trail);
        }
    }

    /// Queues the ways round a corner whose walls lead to these ends, on each side that a taut line can pass it.
    #[inline(never)]
    fn round(&mut self, root: Root, corner: Root, walls: [Vec2; 2], trail: u32) {
        let (at, heading) = (corner.at, corner.at.as_dvec2() - root.at.as_dvec2());
        let [left, right] = walls.map(|wall| exact_turn(root.at, at, wall));
        // Where the line runs along one of the walls, rounding decides on which side of the line that wall is.
        let are_straight = walls.map(|wall| is_straight(root.at, at, wall));
        let is_behind = |k: usize| heading.dot(walls[k].as_dvec2() - at.as_dvec2()) <= 0.0;
        let is_grazing = (are_straight[0] && is_behind(0)) || (are_straight[1] && is_behind(1));
        for (side, sign) in [(Side::Left, 1.0), (Side::Right, -1.0)] {
            let turns = [sign * left, sign * right];
            let is_aside = |k: usize| turns[k] >= 0.0 || (is_grazing && are_straight[k]);
            if is_aside(0) && is_aside(1) {
                self.push(Node { root: corner, reach: Reach::Bend(side, heading), trail }, self.estimate.from(at));
            }
        }
    }

    fn take_links(&mut self, task: &Task, root: Root, cone: Cone, trail: u32) {
        let key = self.rooms.get(self.trails[trail as usize].room).key;
        for way in task.departures(task.mesh.linked_tile(key.slot), key.index) {
            let approach = way.from.as_dvec2() - root.at.as_dvec2();
            let cost = root.cost + approach.length() + f64::from(way.cost);
            let corner = self.rooms.of_node(way.to.key.slot, task.mesh.linked_tile(way.to.key.slot), way.arrival);
            if cone.holds(approach) && self.rooms.vertices.lower(corner, cost) {
                let room = self.rooms.find(task, way.to.key);
                let trail = self.extend(trail, room, way.node);
                self.push(
                    Node { root: Root { at: way.to.at(), cost, corner }, reach: Reach::Open, trail },
                    self.estimate.from(way.to.at()),
                );
            }
        }
    }

    pub fn corridor(&self, steps: &mut Vec<Step>) {
        let last = self.trails.get(self.best.1 as usize);
        let trail = std::iter::successors(last, |trail| self.trails.get(trail.before as usize));
        steps.extend(trail.map(|trail| Step {
            key: self.rooms.get(trail.room).key,
            link: (trail.link != NONE).then_some(trail.link),
        }));
        steps.reverse();
    }
}

/// Brings back an end that rounding has put behind a wall of its faces, from where that wall would hide part of the mesh.
fn within_walls(task: &Task, mut at: Vec2, faces: &[(PolyRef, usize)]) -> Vec2 {
    let near = tolerance(at, at);
    let sides = || faces.iter().flat_map(|face| ring(task.mesh.edges(face.0)));
    // The direction to a vertex this near is only noise.
    if let Some((vertex, _)) = sides().find(|(a, _)| a.at.distance_squared(at) <= near * near) {
        return vertex.at;
    }
    for (a, b) in sides() {
        let behind = -exact_turn(a.at, b.at, at) as f32;
        if behind > 0.0
            && task.mesh.rate(a.to, task.rules).is_infinite()
            && closest_on_segment(at, a.at, b.at).distance(at) <= near
        {
            let length = a.at.distance(b.at);
            at += (b.at - a.at).perp() * ((behind / length + near / 4.0) / length);
        }
    }
    at
}
