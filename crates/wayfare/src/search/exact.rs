//! The true shortest path, by the method of Polyanya (Cui, Harabor and Grastien, 2017).
//!
//! A search node is a cone of straight lines from a root, through one edge. A root is the start, a link's far end,
//! or a corner of the walls that a taut line can bend round. Cones are bounded by vertices and compared in `f64`,
//! so no rounding builds up along them. Roots are known by their fan of faces, not by position, so storeys and
//! touching obstacles stay apart.

use glam::{DVec2, Vec2};

use super::fan::{Side, fan};
use super::marks::Marks;
use super::task::{Estimate, Outcome, Step, Task};
use super::trace::tolerance;
use crate::geometry::{after, closest_on_segment, exact_turn, ring};
use crate::mesh::{FaceKey, Place};
use crate::queue::Queue;

const NONE: u32 = u32::MAX;

/// Two ways whose lengths differ by less than this many metres are equally long.
const SAME: f64 = 1e-9;

/// A cone runs through at most this many faces in one expansion, so that a budget bounds the work.
const MAX_RUN: usize = 16;

#[derive(Clone, Copy, Debug)]
struct Root {
    at: Vec2,
    cost: f64,
    /// Its place in `corners`, or `NONE` at the start.
    corner: u32,
}

/// The directions from the root that are in view. A zero direction bounds nothing.
#[derive(Clone, Copy, Debug, Default)]
struct Cone {
    left: DVec2,
    right: DVec2,
}

impl Cone {
    fn holds(&self, direction: DVec2) -> bool {
        (self.right.perp_dot(direction) >= 0.0) & (self.left.perp_dot(direction) <= 0.0)
    }
}

#[derive(Clone, Copy, Debug)]
enum Reach {
    /// Into a face, over the edge with this right and left end.
    Cone(Cone, [Vec2; 2]),
    /// Round the root, which was come to in this direction.
    Bend(Side, DVec2),
    /// In all directions from the root.
    Open,
}

#[derive(Clone, Copy, Debug)]
struct Node {
    root: Root,
    reach: Reach,
    /// Its face, as the last of `trail`.
    trail: u32,
}

/// A point that paths bend at, with the far ends of the two walls that meet there.
#[derive(Clone, Copy, Debug)]
struct Corner {
    walls: [Vec2; 2],
    cost: f64,
}

#[derive(Clone, Debug, Default)]
pub struct Exact {
    nodes: Vec<Node>,
    /// Faces, each with the one before it.
    trail: Vec<(Step, u32)>,
    corners: Vec<Corner>,
    /// For each edge's first vertex, then each node: its place in `corners`.
    vertices: Marks<u32>,
    queue: Queue,
    estimate: Estimate,
    goal: Vec2,
    goal_faces: Vec<(FaceKey, usize)>,
    root_faces: Vec<(FaceKey, usize)>,
    /// The cones that came out of the face in hand, each with the edge that it leaves by.
    onward: Vec<(Cone, FaceKey, [Vec2; 2])>,
    /// The best complete way so far: its length, and the last of its trail.
    best: (f64, u32),
}

impl Exact {
    pub fn start(&mut self, task: &Task) {
        self.nodes.clear();
        self.trail.clear();
        self.corners.clear();
        self.vertices.clear(task.mesh.sectors.slot_count());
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
            if self.corners.get(root.corner as usize).is_some_and(|corner| corner.cost < root.cost) {
                continue;
            }
            *budget -= 1;
            match reach {
                Reach::Cone(cone, entry) => self.spread(task, root, cone, Some(entry), trail),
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
        self.look(task, root, cone, entry, trail);
        for _ in 0..MAX_RUN {
            let [(next, key, edge)] = self.onward[..] else { break };
            (cone, entry, trail) = (next, Some(edge), self.extend(trail, Step::on_foot(key)));
            self.look(task, root, cone, entry, trail);
        }
        for k in 0..self.onward.len() {
            let (cone, key, edge) = self.onward[k];
            let (to_go, trail) = (through(root.at, cone, edge, task.goal.at()), self.extend(trail, Step::on_foot(key)));
            self.push(
                Node { root, reach: Reach::Cone(cone, edge), trail },
                self.estimate.shortened(to_go, root.at, 0.0),
            );
        }
    }

    /// Notes what a cone sees in one face: the goal, links, corners, and in `onward` the edges that it leaves by.
    #[inline]
    fn look(&mut self, task: &Task, root: Root, cone: Cone, entry: Option<[Vec2; 2]>, trail: u32) {
        let key = self.trail[trail as usize].0.key;
        let sector = task.mesh.sector(key.slot);
        let (face, origin) = (sector.face(key.index), root.at.as_dvec2());
        let edges = sector.edges(face);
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
                self.see_vertex(task, root, (key, face.first + k as u32), edge.at, trail);
            }
            let is_in_view = (right.perp_dot(left) > 0.0)
                & (cone.right.perp_dot(left) > 0.0 || cone.right == DVec2::ZERO)
                & (cone.left.perp_dot(right) < 0.0 || cone.left == DVec2::ZERO);
            if is_in_view && !edge.to.is_none() {
                let beyond =
                    if edge.to.slot == key.slot { sector } else { task.mesh.sector(edge.to.slot) }.face(edge.to.index);
                if task.rules.rate_of(beyond).is_finite() && (!beyond.is_dead_end || self.is_goal(edge.to)) {
                    let right = if cone.right.perp_dot(right) >= 0.0 { right } else { cone.right };
                    let left = if cone.left.perp_dot(left) <= 0.0 { left } else { cone.left };
                    self.onward.push((Cone { left, right }, edge.to, [edge.at, edges[next].at]));
                }
            }
            (k, right) = (next, left);
        }
    }

    #[inline]
    fn is_goal(&self, key: FaceKey) -> bool {
        self.goal_faces.iter().any(|face| face.0 == key)
    }

    /// Where a sector's entries in `vertices` start.
    #[inline]
    fn first_vertex(&mut self, task: &Task, slot: u32) -> usize {
        let sector = task.mesh.sector(slot);
        self.vertices.first(slot, sector.joins.edges.len() + sector.nodes.len(), NONE)
    }

    /// Makes a vertex a root, if a taut line can bend there and none has reached it as cheaply.
    #[inline]
    fn see_vertex(&mut self, task: &Task, root: Root, (key, vertex): (FaceKey, u32), at: Vec2, trail: u32) {
        let index = self.first_vertex(task, key.slot) + vertex as usize;
        if self.vertices.values[index] == NONE {
            self.classify(task, key, at);
        }
        let number = self.vertices.values[index];
        let Some(corner) = self.corners.get_mut(number as usize) else { return };
        let heading = at.as_dvec2() - root.at.as_dvec2();
        let cost = root.cost + heading.length();
        if cost >= corner.cost - SAME {
            return;
        }
        // A line that is not tangent still proves that longer ways here are of no use.
        corner.cost = cost;
        let [mut left, mut right] = corner.walls.map(|wall| exact_turn(root.at, at, wall));
        if root.corner == NONE && left * right < 0.0 {
            // Rounding may put the start a little behind the line of a wall that it runs along.
            let is_along = |turn: f64, wall: Vec2| turn.abs() <= f64::from(tolerance(root.at, at) * wall.distance(at));
            [left, right] = [(left, corner.walls[0]), (right, corner.walls[1])]
                .map(|(turn, wall)| if is_along(turn, wall) { 0.0 } else { turn });
        }
        let ahead = |wall: Vec2| heading.dot(wall.as_dvec2() - at.as_dvec2()) > 0.0;
        let sides = [
            (Side::Left, right >= 0.0 && (left > 0.0 || (left == 0.0 && (right > 0.0 || !ahead(corner.walls[0]))))),
            (Side::Right, left <= 0.0 && (right < 0.0 || (right == 0.0 && (left < 0.0 || !ahead(corner.walls[1]))))),
        ];
        for (side, _) in sides.into_iter().filter(|&(_, is_tangent)| is_tangent) {
            self.push(
                Node { root: Root { at, cost, corner: number }, reach: Reach::Bend(side, heading), trail },
                self.estimate.from(at),
            );
        }
    }

    /// Finds the walls at a vertex, and notes the result for every face round it.
    fn classify(&mut self, task: &Task, key: FaceKey, at: Vec2) {
        let (mut walls, mut is_enclosed, number) = ([at; 2], false, self.corners.len() as u32);
        for (wall, side) in walls.iter_mut().zip([Side::Left, Side::Right]) {
            for blade in fan(task.mesh, task.rules, key, at, side) {
                (*wall, is_enclosed) = (blade.tip, blade.next == key);
                let index = self.first_vertex(task, blade.key.slot) + blade.vertex as usize;
                self.vertices.values[index] = number;
            }
            if is_enclosed {
                break;
            }
        }
        let bend = exact_turn(walls[0], at, walls[1]);
        let juts_out = !is_enclosed && (bend < 0.0 || (bend == 0.0 && (walls[0] - at).dot(walls[1] - at) > 0.0));
        // No way is cheaper than nothing, so a smooth vertex never becomes a root.
        self.corners.push(Corner { walls, cost: if juts_out { f64::INFINITY } else { 0.0 } });
    }

    fn take_links(&mut self, task: &Task, root: Root, cone: Cone, trail: u32) {
        let key = self.trail[trail as usize].0.key;
        for way in task.departures(task.mesh.sector(key.slot), key.index) {
            let approach = way.from.as_dvec2() - root.at.as_dvec2();
            let cost = root.cost + approach.length() + f64::from(way.cost);
            let index = self.first_vertex(task, way.to.key.slot)
                + task.mesh.sector(way.to.key.slot).joins.edges.len()
                + way.arrival as usize;
            if self.vertices.values[index] == NONE {
                self.vertices.values[index] = self.corners.len() as u32;
                self.corners.push(Corner { walls: [way.to.at(); 2], cost: f64::INFINITY });
            }
            let corner = self.vertices.values[index];
            if cone.holds(approach) && cost < self.corners[corner as usize].cost - SAME {
                self.corners[corner as usize].cost = cost;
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

/// The length of the shortest way from the root through the visible part of an edge to the goal, walls aside.
#[inline]
fn through(root: Vec2, cone: Cone, [a, b]: [Vec2; 2], goal: Vec2) -> f32 {
    let (start, edge) = ((a - root).as_dvec2(), (b - a).as_dvec2());
    let mut goal = (goal - root).as_dvec2();
    let behind = edge.perp_dot(goal - start);
    if behind > 0.0 {
        goal -= edge.perp() * (2.0 * behind / edge.length_squared());
    }
    let bound = match () {
        () if cone.right.perp_dot(goal) < 0.0 && cone.left.perp_dot(goal) > 0.0 => return goal.length() as f32,
        () if cone.right.perp_dot(goal) < 0.0 => cone.right,
        () if cone.left.perp_dot(goal) > 0.0 => cone.left,
        () => return goal.length() as f32,
    };
    let end = bound * (start.perp_dot(edge) / bound.perp_dot(edge));
    let length = (end.length() + end.distance(goal)) as f32;
    if length.is_finite() { length } else { goal.length() as f32 }
}
