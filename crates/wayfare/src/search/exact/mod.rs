//! The true shortest path, by the method of Polyanya (Cui, Harabor and Grastien, 2017).
//!
//! A search node is a cone of straight lines from a root, through one edge. A root is the start, a link's far end,
//! or a corner of the walls that a taut line can bend round. Cones are bounded by vertices and compared in `f64`,
//! so no rounding builds up along them. A cone is dropped once the vertices beside it are known to be reached sooner.

mod cone;
mod portals;
mod vertices;

use glam::{DVec2, Vec2};

use super::fan::{MAX_FAN, TurnSide};
use super::input::{CorridorStep, Heuristic, SearchInput, SearchOutcome};
use super::trace::tolerance;
use crate::math::geometry::{closest_on_segment, cyclic_pairs, exact_orientation};
use crate::math::queue::PriorityQueue;
use crate::mesh::filter::FilterRules;
use crate::mesh::{MeshPoint, PolyRef};
use cone::{Cone, Window};
use portals::{NONE, Portal, PortalMesh};
use vertices::{Walls, is_straight};

/// A cone is dropped only if it is longer than another way by this many metres, which is more than any rounding.
const MARGIN: f64 = 1e-6;

/// A cone runs through at most this many polygons in one expansion, so that a budget bounds the work.
const MAX_RUN: usize = 8;

#[derive(Clone, Copy, Debug)]
struct Root {
    at: Vec2,
    cost: f64,
    /// Its vertex, or `NONE` at the start.
    corner: u32,
}

/// A cone as it leaves a polygon.
#[derive(Clone, Copy, Debug)]
struct ConeExit {
    cone: Cone,
    portal: u32,
}

#[derive(Clone, Copy, Debug)]
enum View {
    /// The node looks through a portal. The numbers are the [leads](Window::leads) of its window.
    Cone(ConeExit, [f64; 2]),
    /// The node looks round its root, which was reached in this direction.
    Bend(TurnSide, DVec2),
    /// The node looks in all directions from its root.
    Open,
}

#[derive(Clone, Copy, Debug)]
struct SearchNode {
    root: Root,
    view: View,
    /// The polygon that it starts from.
    corridor: u32,
}

/// A polygon of a way, and the one before it.
#[derive(Clone, Copy, Debug)]
struct CorridorNode {
    poly: u32,
    /// The node at which a link into the polygon starts, or `NONE`.
    link: u32,
    before: u32,
}

#[derive(Clone, Debug, Default)]
pub struct ExactSearch {
    nodes: Vec<SearchNode>,
    corridors: Vec<CorridorNode>,
    portal_mesh: PortalMesh,
    /// The rules for which the cached polygons were prepared. It is `None` after a change of mesh.
    rules: Option<FilterRules>,
    queue: PriorityQueue,
    estimate: Heuristic,
    goal: Vec2,
    /// The polygons at an end or a root.
    polygons: Vec<(PolyRef, usize)>,
    /// The cones that leave the polygon that is being expanded.
    onward: Vec<ConeExit>,
    /// The best complete way so far: its length, and the last of its trail.
    best: (f64, u32),
}

impl ExactSearch {
    pub fn forget_mesh(&mut self) {
        self.rules = None;
    }

    pub fn start(&mut self, input: &SearchInput) {
        self.nodes.clear();
        self.corridors.clear();
        if self.rules.as_ref() != Some(input.rules) {
            self.portal_mesh.clear(input.mesh.linked_tiles.slot_count());
            self.rules = Some(input.rules.clone());
        }
        self.portal_mesh.forget_search();
        self.queue.clear();
        self.estimate.aim(input);
        self.goal = self.open_end(input, input.goal, true);
        let (at, poly) = (self.open_end(input, input.start, false), self.portal_mesh.find(input, input.start.poly_ref));
        self.best = (f64::INFINITY, NONE);
        let corridor = self.extend(NONE, poly, NONE);
        self.push(SearchNode { root: Root { at, cost: 0.0, corner: NONE }, view: View::Open, corridor }, 0.0);
    }

    /// Opens the dead ends that an end is in, and returns its point.
    fn open_end(&mut self, input: &SearchInput, end: MeshPoint, is_goal: bool) -> Vec2 {
        input.polygons_at(end, &mut self.polygons);
        self.polygons.iter().for_each(|&(poly_ref, _)| self.portal_mesh.open(input, poly_ref, is_goal));
        within_walls(input, end.at(), &self.polygons)
    }

    pub fn run(&mut self, input: &SearchInput, budget: &mut u64) -> SearchOutcome {
        while *budget > 0 {
            let Some((_, index)) = self.queue.pop().filter(|&(priority, _)| f64::from(priority) < self.best.0) else {
                return if self.best.1 == NONE { SearchOutcome::Exhausted } else { SearchOutcome::Found };
            };
            let SearchNode { root, view, corridor } = self.nodes[index as usize];
            if self.portal_mesh.vertices.all.get(root.corner as usize).is_some_and(|corner| corner.cost < root.cost) {
                continue;
            }
            *budget -= 1;
            match view {
                View::Cone(exit, margins) if self.is_beaten(root, exit, margins) => {}
                View::Cone(exit, _) => {
                    let portal = self.portal_mesh.portals[exit.portal as usize];
                    let corridor = self.extend(corridor, portal.to, NONE);
                    self.spread(input, root, exit.cone, Some(portal), corridor);
                }
                View::Bend(side, heading) => self.bend(input, root, side, heading, corridor),
                View::Open => self.open(input, root, corridor),
            }
        }
        SearchOutcome::Unfinished
    }

    #[inline]
    fn extend(&mut self, before: u32, poly: u32, link: u32) -> u32 {
        self.corridors.push(CorridorNode { poly, link, before });
        self.corridors.len() as u32 - 1
    }

    #[inline]
    fn push(&mut self, node: SearchNode, to_go: f32) {
        self.queue.push(node.root.cost as f32 + to_go, self.nodes.len() as u32);
        self.nodes.push(node);
    }

    fn open(&mut self, input: &SearchInput, root: Root, corridor: u32) {
        let poly_ref = self.portal_mesh.get(self.corridors[corridor as usize].poly).poly_ref;
        input.polygons_at(
            MeshPoint { poly_ref, position: crate::math::geometry::from_xz(root.at, 0.0) },
            &mut self.polygons,
        );
        let first = self.corridors.len() as u32;
        let corridor_of = |k: usize| if k == 0 { corridor } else { first + k as u32 - 1 };
        for &(poly_ref, from) in &self.polygons[1..] {
            self.corridors.push(CorridorNode {
                poly: self.portal_mesh.find(input, poly_ref),
                link: NONE,
                before: corridor_of(from),
            });
        }
        (0..self.polygons.len()).for_each(|k| self.spread(input, root, Cone::default(), None, corridor_of(k)));
    }

    /// Looks into the shadow of a corner: from straight on, round to the wall.
    fn bend(&mut self, input: &SearchInput, root: Root, side: TurnSide, heading: DVec2, mut corridor: u32) {
        let (shadow, end) = match side {
            TurnSide::Left => (Cone { right: heading, left: DVec2::ZERO }, 1),
            TurnSide::Right => (Cone { left: heading, right: DVec2::ZERO }, 0),
        };
        for _ in 0..MAX_FAN {
            let poly = self.corridors[corridor as usize].poly;
            let is_next = |&k: &usize, portal_mesh: &PortalMesh| {
                portal_mesh.portals[k].vertices[end] == root.corner && !portal_mesh.is_shut(poly, k)
            };
            let next = self
                .portal_mesh
                .portals_of(input, poly)
                .find(|k| is_next(k, &self.portal_mesh))
                .map(|k| self.portal_mesh.portals[k]);
            if next.is_none_or(|next| shadow.holds(next.edge[1 - end].as_dvec2() - root.at.as_dvec2())) {
                self.spread(input, root, shadow, None, corridor);
            }
            let Some(next) = next else { return };
            corridor = self.extend(corridor, next.to, NONE);
        }
    }

    /// Follows a cone through polygons for as long as it does not split, and queues its parts when it does.
    fn spread(
        &mut self,
        input: &SearchInput,
        root: Root,
        mut cone: Cone,
        mut entry: Option<Portal>,
        mut corridor: u32,
    ) {
        for run in 0..=MAX_RUN {
            self.look(input, root, cone, entry, corridor);
            match self.onward[..] {
                [exit] if run < MAX_RUN => {
                    let portal = self.portal_mesh.portals[exit.portal as usize];
                    if self.is_beaten(root, exit, Window::new(root.at, exit.cone, portal.edge).margins()) {
                        return;
                    }
                    (cone, entry, corridor) = (exit.cone, Some(portal), self.extend(corridor, portal.to, NONE));
                }
                _ => break,
            }
        }
        for k in 0..self.onward.len() {
            let exit = self.onward[k];
            let window = Window::new(root.at, exit.cone, self.portal_mesh.portals[exit.portal as usize].edge);
            let margins = window.margins();
            if !self.is_beaten(root, exit, margins) {
                let to_go = window.way_to(self.goal.as_dvec2() - root.at.as_dvec2()) as f32;
                self.push(
                    SearchNode { root, view: View::Cone(exit, margins), corridor },
                    self.estimate.shortened(to_go, root.at, 0.0),
                );
            }
        }
    }

    /// Whether a shorter way is known to all that a cone sees of its portal.
    #[inline(always)]
    fn is_beaten(&self, root: Root, exit: ConeExit, margins: [f64; 2]) -> bool {
        let vertices = self.portal_mesh.portals[exit.portal as usize].vertices;
        let by =
            |end: usize| root.cost > self.portal_mesh.vertices.all[vertices[end] as usize].cost + margins[end] + MARGIN;
        by(0) | by(1)
    }

    /// Notes what a cone sees in one polygon: the goal, links, corners, and in `onward` the portals that it leaves by.
    #[inline(always)]
    fn look(&mut self, input: &SearchInput, root: Root, cone: Cone, entry: Option<Portal>, corridor: u32) {
        let (poly, origin) = (self.corridors[corridor as usize].poly, root.at.as_dvec2());
        if self.portal_mesh.get(poly).is_goal {
            let way = self.goal.as_dvec2() - origin;
            if cone.holds(way) && root.cost + way.length() < self.best.0 {
                self.best = (root.cost + way.length(), corridor);
            }
        }
        if self.portal_mesh.get(poly).has_links {
            self.take_links(input, root, cone, corridor);
        }
        self.onward.clear();
        // The ends of the entry were seen from the polygon before.
        let seen = entry.map_or([root.corner; 2], |entry| entry.vertices);
        for index in self.portal_mesh.portals_of(input, poly) {
            let Portal { edge, vertices, .. } = self.portal_mesh.portals[index];
            if vertices == [seen[1], seen[0]] || self.portal_mesh.is_shut(poly, index) {
                continue;
            }
            let ends = [edge[0].as_dvec2() - origin, edge[1].as_dvec2() - origin];
            let is_new = |k: usize| (vertices[k] != seen[k]) & cone.holds(ends[k]) & (ends[k].length_squared() > 0.0);
            let are_new = [is_new(0), is_new(1)];
            if let Some(cone) = cone.between(ends[0], ends[1])
                && !entry.is_some_and(|entry| cone.meets_sooner(root.at, edge, entry.edge))
            {
                self.onward.push(ConeExit { cone, portal: index as u32 });
            }
            if are_new[0] {
                self.see_vertex(root, vertices[0], edge[0], corridor);
            }
            if are_new[1] {
                self.see_vertex(root, vertices[1], edge[1], corridor);
            }
        }
    }

    /// Makes a vertex a root, if a taut line can bend there and none has reached it as cheaply.
    #[inline(always)]
    fn see_vertex(&mut self, root: Root, number: u32, at: Vec2, corridor: u32) {
        let heading = at.as_dvec2() - root.at.as_dvec2();
        let cost = root.cost + heading.length();
        // A line that cannot bend here still proves that longer ways here are of no use.
        let is_shorter = self.portal_mesh.vertices.lower(number, cost);
        let Walls { ends, is_corner } = self.portal_mesh.vertices.all[number as usize].walls;
        if is_shorter & is_corner {
            self.round(root, Root { at, cost, corner: number }, ends, corridor);
        }
    }

    /// Queues the ways round a corner whose walls lead to these ends, on each side that a taut line can pass it.
    #[inline(never)]
    fn round(&mut self, root: Root, corner: Root, walls: [Vec2; 2], corridor: u32) {
        let (at, heading) = (corner.at, corner.at.as_dvec2() - root.at.as_dvec2());
        let [left, right] = walls.map(|wall| exact_orientation(root.at, at, wall));
        // Where the line runs along one of the walls, rounding decides on which side of the line that wall is.
        let are_straight = walls.map(|wall| is_straight(root.at, at, wall));
        let is_behind = |k: usize| heading.dot(walls[k].as_dvec2() - at.as_dvec2()) <= 0.0;
        let is_grazing = (are_straight[0] && is_behind(0)) || (are_straight[1] && is_behind(1));
        for (side, sign) in [(TurnSide::Left, 1.0), (TurnSide::Right, -1.0)] {
            let turns = [sign * left, sign * right];
            let is_aside = |k: usize| turns[k] >= 0.0 || (is_grazing && are_straight[k]);
            if is_aside(0) && is_aside(1) {
                self.push(
                    SearchNode { root: corner, view: View::Bend(side, heading), corridor },
                    self.estimate.from(at),
                );
            }
        }
    }

    fn take_links(&mut self, input: &SearchInput, root: Root, cone: Cone, corridor: u32) {
        let poly_ref = self.portal_mesh.get(self.corridors[corridor as usize].poly).poly_ref;
        for way in input.departures(input.mesh.linked_tile(poly_ref.slot), poly_ref.index) {
            let approach = way.from.as_dvec2() - root.at.as_dvec2();
            let cost = root.cost + approach.length() + f64::from(way.cost);
            let corner = self.portal_mesh.of_node(
                way.to.poly_ref.slot,
                input.mesh.linked_tile(way.to.poly_ref.slot),
                way.arrival,
            );
            if cone.holds(approach) && self.portal_mesh.vertices.lower(corner, cost) {
                let poly = self.portal_mesh.find(input, way.to.poly_ref);
                let corridor = self.extend(corridor, poly, way.node);
                self.push(
                    SearchNode { root: Root { at: way.to.at(), cost, corner }, view: View::Open, corridor },
                    self.estimate.from(way.to.at()),
                );
            }
        }
    }

    pub fn corridor(&self, steps: &mut Vec<CorridorStep>) {
        let last = self.corridors.get(self.best.1 as usize);
        let corridor = std::iter::successors(last, |corridor| self.corridors.get(corridor.before as usize));
        steps.extend(corridor.map(|corridor| CorridorStep {
            poly_ref: self.portal_mesh.get(corridor.poly).poly_ref,
            link: (corridor.link != NONE).then_some(corridor.link),
        }));
        steps.reverse();
    }
}

/// Brings back an end that rounding has put behind a wall of its polygons, from where that wall would hide part of the mesh.
fn within_walls(input: &SearchInput, mut at: Vec2, polygons: &[(PolyRef, usize)]) -> Vec2 {
    let near = tolerance(at, at);
    let sides = || polygons.iter().flat_map(|polygon| cyclic_pairs(input.mesh.edges(polygon.0)));
    // The direction to a vertex this near is only noise.
    if let Some((vertex, _)) = sides().find(|(a, _)| a.at.distance_squared(at) <= near * near) {
        return vertex.at;
    }
    for (a, b) in sides() {
        let behind = -exact_orientation(a.at, b.at, at) as f32;
        if behind > 0.0
            && input.mesh.rate(a.to, input.rules).is_infinite()
            && closest_on_segment(at, a.at, b.at).distance(at) <= near
        {
            let length = a.at.distance(b.at);
            at += (b.at - a.at).perp() * ((behind / length + near / 4.0) / length);
        }
    }
    at
}
