//! The true shortest path, by the method of Polyanya (Cui, Harabor and Grastien, 2017).
//!
//! A search node is a cone of straight lines from a root, through one edge. A root is the start, a link's far end,
//! or a corner of the walls that a taut line can bend round. Cones are bounded by vertices and compared in `f64`,
//! so no rounding builds up along them. A cone is dropped once the vertices beside it are known to be reached sooner.

mod cone;
mod vertices;

use glam::{DVec2, Vec2};

use super::fan::{Side, fan};
use super::task::{Estimate, Outcome, Step, Task};
use super::trace::tolerance;
use crate::filter::Rules;
use crate::geometry::{after, closest_on_segment, exact_turn, ring};
use crate::mesh::{FaceKey, Place};
use crate::queue::Queue;
use cone::{Cone, Window};
use vertices::Vertices;

const NONE: u32 = u32::MAX;

/// A cone is dropped only if it is longer than another way by this many metres, which is more than any rounding.
const MARGIN: f64 = 1e-6;

/// A cone runs through at most this many faces in one expansion, so that a budget bounds the work.
const MAX_RUN: usize = 16;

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
    to: FaceKey,
    /// The right and left end of the edge, and those as vertices.
    edge: [Vec2; 2],
    vertices: [u32; 2],
}

#[derive(Clone, Copy, Debug)]
enum Reach {
    /// Over an edge.
    Cone(Exit),
    /// Round the root, which was come to in this direction.
    Bend(Side, DVec2),
    /// In all directions from the root.
    Open,
}

#[derive(Clone, Copy, Debug)]
struct Node {
    root: Root,
    reach: Reach,
    /// The face that it starts from, as the last of `trail`.
    trail: u32,
}

#[derive(Clone, Debug, Default)]
pub struct Exact {
    nodes: Vec<Node>,
    /// Faces, each with the one before it.
    trail: Vec<(Step, u32)>,
    vertices: Vertices,
    /// The rules under which those were looked at; `None` after a change of mesh.
    rules: Option<Rules>,
    queue: Queue,
    estimate: Estimate,
    goal: Vec2,
    goal_faces: Vec<(FaceKey, usize)>,
    root_faces: Vec<(FaceKey, usize)>,
    /// The cones that came out of the face in hand.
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
        self.trail.clear();
        if self.rules.as_ref() != Some(task.rules) {
            self.vertices.clear(task.mesh.sectors.slot_count());
            self.rules = Some(task.rules.clone());
        }
        self.vertices.forget_costs();
        self.queue.clear();
        self.estimate.aim(task);
        task.faces_at(task.goal, &mut self.goal_faces);
        self.goal = within_walls(task, task.goal.at(), &self.goal_faces);
        task.faces_at(task.start, &mut self.root_faces);
        let at = within_walls(task, task.start.at(), &self.root_faces);
        self.best = (f64::INFINITY, NONE);
        let trail = self.extend(NONE, Step::on_foot(task.start.key));
        self.push(Node { root: Root { at, cost: 0.0, corner: NONE }, reach: Reach::Open, trail }, 0.0);
    }

    pub fn run(&mut self, task: &Task, budget: &mut u64) -> Outcome {
        while *budget > 0 {
            let Some((_, index)) = self.queue.pop().filter(|&(priority, _)| f64::from(priority) < self.best.0) else {
                return if self.best.1 == NONE { Outcome::Exhausted } else { Outcome::Found };
            };
            let Node { root, reach, trail } = self.nodes[index as usize];
            if self.vertices.all.get(root.corner as usize).is_some_and(|corner| corner.cost < root.cost) {
                continue;
            }
            *budget -= 1;
            match reach {
                Reach::Cone(exit) if self.window(root, &exit).is_none() => {}
                Reach::Cone(exit) => {
                    let trail = self.extend(trail, Step::on_foot(exit.to));
                    self.spread(task, root, exit.cone, Some(exit.edge), trail);
                }
                Reach::Bend(side, heading) => self.bend(task, root, side, heading, trail),
                Reach::Open => self.open(task, root, trail),
            }
        }
        Outcome::Unfinished
    }

    fn extend(&mut self, trail: u32, step: Step) -> u32 {
        self.trail.push((step, trail));
        self.trail.len() as u32 - 1
    }

    fn push(&mut self, node: Node, to_go: f32) {
        self.queue.push(node.root.cost as f32 + to_go, self.nodes.len() as u32);
        self.nodes.push(node);
    }

    fn open(&mut self, task: &Task, root: Root, trail: u32) {
        let mut faces = std::mem::take(&mut self.root_faces);
        task.faces_at(
            Place { key: self.trail[trail as usize].0.key, position: crate::geometry::lift(root.at, 0.0) },
            &mut faces,
        );
        let first = self.trail.len() as u32;
        let trail_of = |k: usize| if k == 0 { trail } else { first + k as u32 - 1 };
        self.trail.extend(faces[1..].iter().map(|&(key, from)| (Step::on_foot(key), trail_of(from))));
        for k in 0..faces.len() {
            self.spread(task, root, Cone::default(), None, trail_of(k));
        }
        self.root_faces = faces;
    }

    /// Looks into the shadow of a corner: from straight on, round to the wall.
    fn bend(&mut self, task: &Task, root: Root, side: Side, heading: DVec2, mut trail: u32) {
        let shadow = if side == Side::Left {
            Cone { right: heading, left: DVec2::ZERO }
        } else {
            Cone { left: heading, right: DVec2::ZERO }
        };
        for (k, blade) in fan(task.mesh, task.rules, self.trail[trail as usize].0.key, root.at, side).enumerate() {
            if k > 0 {
                trail = self.extend(trail, Step::on_foot(blade.key));
            }
            if shadow.holds(blade.tip.as_dvec2() - root.at.as_dvec2()) {
                self.spread(task, root, shadow, None, trail);
            }
        }
    }

    /// Follows a cone through faces for as long as it does not split, and queues its parts when it does.
    fn spread(&mut self, task: &Task, root: Root, mut cone: Cone, mut entry: Option<[Vec2; 2]>, mut trail: u32) {
        for run in 0..=MAX_RUN {
            self.look(task, root, cone, entry, trail);
            match self.onward[..] {
                [exit] if run < MAX_RUN => {
                    if self.window(root, &exit).is_none() {
                        return;
                    }
                    (cone, entry, trail) = (exit.cone, Some(exit.edge), self.extend(trail, Step::on_foot(exit.to)));
                }
                _ => break,
            }
        }
        for k in 0..self.onward.len() {
            let exit = self.onward[k];
            if let Some(window) = self.window(root, &exit) {
                let to_go = window.way_to(self.goal.as_dvec2() - root.at.as_dvec2()) as f32;
                self.push(Node { root, reach: Reach::Cone(exit), trail }, self.estimate.shortened(to_go, root.at, 0.0));
            }
        }
    }

    /// What a cone sees of the edge that it leaves by, unless a shorter way to all of that is known.
    #[inline(always)]
    fn window(&self, root: Root, exit: &Exit) -> Option<Window> {
        let window = Window::new(root.at, exit.cone, exit.edge);
        let cost = |end: usize| self.vertices.all[exit.vertices[end] as usize].cost;
        let is_beaten = root.cost > window.beaten_from([cost(0), cost(1)]) + MARGIN;
        (!is_beaten).then_some(window)
    }

    /// Notes what a cone sees in one face: the goal, links, corners, and in `onward` the edges that it leaves by.
    #[inline(always)]
    fn look(&mut self, task: &Task, root: Root, cone: Cone, entry: Option<[Vec2; 2]>, trail: u32) {
        let key = self.trail[trail as usize].0.key;
        let sector = task.mesh.sector(key.slot);
        let (face, origin) = (sector.face(key.index), root.at.as_dvec2());
        let (edges, numbers) = (sector.edges(face), self.vertices.first(key.slot, sector) + face.first as usize);
        if self.is_goal(key) {
            let way = self.goal.as_dvec2() - origin;
            if cone.holds(way) && root.cost + way.length() < self.best.0 {
                self.best = (root.cost + way.length(), trail);
            }
        }
        if face.has_links {
            self.take_links(task, root, cone, trail);
        }
        self.onward.clear();
        let first = entry.and_then(|[right, left]| {
            edges.iter().position(|edge| edge.at == left).filter(|&k| edges[after(k, edges.len())].at == right)
        });
        // In a damaged mesh, a cone that came in by no edge of this face could go round for ever.
        if first.is_some() != entry.is_some() {
            return;
        }
        let mut k = first.map_or(0, |first| after(first, edges.len()));
        let mut right = edges[k].at.as_dvec2() - origin;
        for seen in 0..edges.len() - usize::from(first.is_some()) {
            let (edge, next) = (edges[k], after(k, edges.len()));
            let left = edges[next].at.as_dvec2() - origin;
            // The ends of the entry edge were seen from the face before.
            if (seen > 0 || first.is_none()) && cone.holds(right) && edge.at != root.at {
                let vertex = self.vertices.of_edge(task, numbers + k, key, edge.at);
                self.see_vertex(root, vertex, edge.at, trail);
            }
            if let Some(cone) = cone.between(right, left).filter(|_| !edge.to.is_none())
                && !entry.is_some_and(|entry| cone.meets_sooner(root.at, [edge.at, edges[next].at], entry))
            {
                let beyond =
                    if edge.to.slot == key.slot { sector } else { task.mesh.sector(edge.to.slot) }.face(edge.to.index);
                if task.rules.rate_of(beyond).is_finite() && (!beyond.is_dead_end || self.is_goal(edge.to)) {
                    let mut vertex = |k: usize| self.vertices.of_edge(task, numbers + k, key, edges[k].at);
                    let vertices = [vertex(k), vertex(next)];
                    self.onward.push(Exit { cone, to: edge.to, edge: [edge.at, edges[next].at], vertices });
                }
            }
            (k, right) = (next, left);
        }
    }

    #[inline]
    fn is_goal(&self, key: FaceKey) -> bool {
        self.goal_faces.iter().any(|face| face.0 == key)
    }

    /// Makes a vertex a root, if a taut line can bend there and none has reached it as cheaply.
    #[inline(always)]
    fn see_vertex(&mut self, root: Root, number: u32, at: Vec2, trail: u32) {
        let heading = at.as_dvec2() - root.at.as_dvec2();
        let cost = root.cost + heading.length();
        // A line that cannot bend here still proves that longer ways here are of no use.
        let is_shorter = self.vertices.lower(number, cost);
        let Some(walls) = self.vertices.all[number as usize].walls.filter(|_| is_shorter) else { return };
        let [mut left, mut right] = [exact_turn(root.at, at, walls[0]), exact_turn(root.at, at, walls[1])];
        if root.corner == NONE && left * right < 0.0 {
            // Rounding may put the start a little behind the line of a wall that it runs along.
            let is_along = |turn: f64, wall: Vec2| turn.abs() <= f64::from(tolerance(root.at, at) * wall.distance(at));
            [left, right] =
                [(left, walls[0]), (right, walls[1])].map(|(turn, wall)| if is_along(turn, wall) { 0.0 } else { turn });
        }
        let ahead = |wall: Vec2| heading.dot(wall.as_dvec2() - at.as_dvec2()) > 0.0;
        let sides = [
            (Side::Left, right >= 0.0 && (left > 0.0 || (left == 0.0 && (right > 0.0 || !ahead(walls[0]))))),
            (Side::Right, left <= 0.0 && (right < 0.0 || (right == 0.0 && (left < 0.0 || !ahead(walls[1]))))),
        ];
        for (side, _) in sides.into_iter().filter(|&(_, is_tangent)| is_tangent) {
            self.push(
                Node { root: Root { at, cost, corner: number }, reach: Reach::Bend(side, heading), trail },
                self.estimate.from(at),
            );
        }
    }

    fn take_links(&mut self, task: &Task, root: Root, cone: Cone, trail: u32) {
        let key = self.trail[trail as usize].0.key;
        for way in task.departures(task.mesh.sector(key.slot), key.index) {
            let approach = way.from.as_dvec2() - root.at.as_dvec2();
            let cost = root.cost + approach.length() + f64::from(way.cost);
            let corner = self.vertices.of_node(way.to.key.slot, task.mesh.sector(way.to.key.slot), way.arrival);
            if cone.holds(approach) && self.vertices.lower(corner, cost) {
                let trail = self.extend(trail, Step { key: way.to.key, link: Some(way.node) });
                self.push(
                    Node { root: Root { at: way.to.at(), cost, corner }, reach: Reach::Open, trail },
                    self.estimate.from(way.to.at()),
                );
            }
        }
    }

    pub fn corridor(&self, steps: &mut Vec<Step>) {
        let trail = std::iter::successors(self.trail.get(self.best.1 as usize), |&&(_, before)| {
            self.trail.get(before as usize)
        });
        steps.extend(trail.map(|&(step, _)| step));
        steps.reverse();
    }
}

/// Brings back an end that rounding has put behind a wall of its faces, from where that wall would hide part of the mesh.
fn within_walls(task: &Task, mut at: Vec2, faces: &[(FaceKey, usize)]) -> Vec2 {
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
