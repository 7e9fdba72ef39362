//! Chooses how to search for a path, and switches methods as it learns more.
//!
//! A clear straight line needs no search. Near ends are searched polygon by polygon, and far ones on the coarse graph.
//! When the goal proves to be out of reach, the planner starts again towards the nearest point that it did reach.

use glam::Vec3;

use super::coarse::Coarse;
use super::exact::Exact;
use super::fine::Fine;
use super::penalty::{Penalty, charge};
use super::task::{Outcome, Step, Task};
use super::trace::trace;
use crate::math::geometry::{greater, height_range, lesser};
use crate::mesh::filter::{FilterRules, set_bits};
use crate::mesh::{MeshData, MeshPoint, PolyRef};

/// Ends nearer than this many tiles are searched polygon by polygon first. The coarse graph is faster even there, but
/// gives longer paths.
const NEAR: f32 = 1.5;

/// A search by polygons that takes more expansions than this has a long way round, and turns to the coarse graph.
const PATIENCE: u64 = 400;

/// Where the costs of the ground differ, the coarse graph is less accurate, so the polygon search serves up to this
/// many tiles.
const WEIGHTED_NEAR: f32 = 4.0;
/// The polygon search also gets this many expansions there.
const WEIGHTED_PATIENCE: u64 = 4000;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Method {
    /// The straight line, already in `line`.
    #[default]
    Line,
    Fine,
    Coarse,
    Exact,
}

/// The searches that have been started towards the present goal.
#[derive(Clone, Copy, Debug, Default)]
struct Tried {
    fine: bool,
    coarse: bool,
}

#[derive(Clone, Debug)]
pub struct Planner {
    /// The rules of the search. An exact search sets every cost to 1.
    pub rules: FilterRules,
    /// Whether `rules` differ from the rules that were given.
    pub is_repriced: bool,
    pub start: MeshPoint,
    /// Where the path will end.
    pub goal: MeshPoint,
    pub is_partial: bool,
    pub is_finished: bool,
    pub expansions: u64,
    /// The point that was asked for.
    wanted: Vec3,
    /// Whether the search is exact. This is cleared if an exact search has to fall back on another.
    pub is_exact: bool,
    method: Method,
    has_tried: Tried,
    /// The expansions that the polygon search has left before the coarse graph takes over.
    patience: u64,
    /// The polygons under the straight line, and its cost. The cost is infinite if the line is blocked.
    line: (Vec<PolyRef>, f32),
    fine: Fine,
    coarse: Coarse,
    exact: Exact,
}

impl Planner {
    pub fn new(rules: FilterRules) -> Self {
        Self {
            rules,
            is_repriced: false,
            start: MeshPoint::default(),
            goal: MeshPoint::default(),
            is_partial: false,
            is_finished: true,
            expansions: 0,
            wanted: Vec3::ZERO,
            is_exact: false,
            method: Method::Line,
            has_tried: Tried::default(),
            patience: 0,
            line: (Vec::new(), 0.0),
            fine: Fine::default(),
            coarse: Coarse::default(),
            exact: Exact::default(),
        }
    }

    pub fn start(&mut self, mesh: &MeshData, rules: &FilterRules, start: MeshPoint, goal: MeshPoint, is_exact: bool) {
        self.rules = if is_exact { rules.uniform() } else { rules.clone() };
        self.is_repriced = is_exact && self.rules != *rules;
        (self.start, self.goal, self.wanted, self.is_exact) = (start, goal, goal.position, is_exact);
        (self.is_partial, self.is_finished, self.expansions) = (false, false, 0);
        if start.key != goal.key && mesh.island(goal.key) != mesh.island(start.key) {
            let island = mesh.island(start.key);
            self.goal = self.nearest(mesh, |key| mesh.island(key) == island && mesh.rate(key, rules).is_finite());
            self.is_partial = true;
        }
        self.begin(mesh);
    }

    /// Takes the ends of a way that was found elsewhere, and tries only the straight line.
    pub fn assume(&mut self, mesh: &MeshData, rules: &FilterRules, start: MeshPoint, goal: MeshPoint) {
        (self.start, self.goal, self.rules, self.method) = (start, goal, rules.clone(), Method::Line);
        (self.is_partial, self.is_repriced, self.is_exact) = (false, false, false);
        (self.is_finished, self.expansions) = (true, 0);
        self.try_line(mesh);
    }

    /// The penalties that later searches pay. If there are any, searches go polygon by polygon.
    pub fn penalties(&mut self) -> &mut Vec<Penalty> {
        &mut self.fine.penalties
    }

    /// Forgets earlier searches, but keeps their memory.
    pub fn reset(&mut self) {
        (self.is_finished, self.expansions) = (true, 0);
        self.fine.penalties.clear();
    }

    /// Drops what is cached about the mesh. This must be called before searching another mesh.
    pub fn forget_mesh(&mut self) {
        self.exact.forget_mesh();
    }

    /// The accepted point nearest to the one that was asked for.
    fn nearest(&self, mesh: &MeshData, accept: impl Fn(PolyRef) -> bool) -> MeshPoint {
        let reach = self.start.position.distance(self.wanted);
        mesh.locate_far(self.wanted, reach, |slot, _, index| accept(PolyRef { slot, index })).unwrap_or(self.start)
    }

    /// Says whether the straight line arrives.
    #[inline]
    fn try_line(&mut self, mesh: &MeshData) -> bool {
        let (start, goal) = (self.start, self.goal);
        self.line.0.clear();
        if start.key == goal.key && self.fine.penalties.is_empty() {
            self.line.0.push(start.key);
            self.line.1 = start.at().distance(goal.at()) * mesh.rate(start.key, &self.rules);
            return true;
        }
        let line = trace(mesh, &self.rules, start.key, start.at(), goal.at(), |key| self.line.0.push(key));
        let arrives = line.hit.is_none()
            && (line.key == goal.key || (mesh.on_ground(line.key, line.at).y - goal.position.y).abs() < 0.01);
        let penalty =
            charge(&self.fine.penalties, [start.at(), goal.at()], height_range([start.position.y, goal.position.y]));
        self.line.1 = if arrives { line.cost + penalty } else { f32::INFINITY };
        arrives
    }

    fn begin(&mut self, mesh: &MeshData) {
        let arrives = self.try_line(mesh);
        let distance = self.start.at().distance(self.goal.at());
        let could_be_shorter = mesh.shortcuts.iter().any(|way| way.cost + way.to.distance(self.goal.at()) < distance);
        // The exact search cannot say what it has reached, so another goes first where the goal may be cut off.
        let is_reachable = arrives || (mesh.blockers == 0 && self.rules.allows_all);
        self.has_tried = Tried::default();
        if self.line.1 <= distance * self.rules.cheapest * 1.0001 && !could_be_shorter {
            (self.method, self.is_finished) = (Method::Line, true);
        } else if self.is_exact && is_reachable {
            self.turn_to(mesh, Method::Exact);
        } else if self.fine.penalties.is_empty() && distance > NEAR * mesh.header.tile_size {
            self.turn_to(mesh, Method::Coarse);
        } else {
            self.turn_to(mesh, Method::Fine);
        }
    }

    fn turn_to(&mut self, mesh: &MeshData, method: Method) {
        let task = Task { mesh, rules: &self.rules, start: self.start, goal: self.goal };
        self.method = method;
        match method {
            Method::Line => {}
            Method::Fine => {
                let patience = if self.rules.dearest > self.rules.cheapest { WEIGHTED_PATIENCE } else { PATIENCE };
                (self.patience, self.has_tried.fine) =
                    (if self.fine.penalties.is_empty() { patience } else { u64::MAX }, true);
                self.fine.start(&task);
            }
            Method::Coarse => {
                self.has_tried.coarse = true;
                self.expansions += self.coarse.start(&task);
            }
            Method::Exact => self.exact.start(&task),
        }
    }

    /// Returns whether the coarse graph's result should be searched again polygon by polygon. A coarse path must pass
    /// through nodes, and where costs differ, the detours to them may make it choose the wrong side of something.
    fn is_doubtful(&self, mesh: &MeshData) -> bool {
        if self.has_tried.fine || self.rules.dearest == self.rules.cheapest {
            return false;
        }
        let rates =
            set_bits(self.coarse.areas_met()).map(|area| self.rules.rates[area]).filter(|rate| rate.is_finite());
        let (least, most) =
            rates.fold((f32::MAX, 0.0), |(least, most), rate| (lesser(least, rate), greater(most, rate)));
        let distance = self.start.at().distance(self.goal.at());
        let dearer_end = greater(mesh.rate(self.start.key, &self.rules), mesh.rate(self.goal.key, &self.rules));
        // The detours grow with the cost at the ends, and matter less the more the whole way costs.
        let size = mesh.header.tile_size;
        least < most && (distance < WEIGHTED_NEAR * size || self.coarse.cost() < NEAR * size * dearer_end)
    }

    /// Searches on for at most `budget` expansions. Says whether the search is finished.
    pub fn run(&mut self, mesh: &MeshData, mut budget: u64) -> bool {
        while !self.is_finished && budget > 0 {
            let task = Task { mesh, rules: &self.rules, start: self.start, goal: self.goal };
            let granted = if self.method == Method::Fine { budget.min(self.patience) } else { budget };
            let mut left = granted;
            let outcome = match self.method {
                Method::Line => Outcome::Found,
                Method::Fine => self.fine.run(&task, &mut left),
                Method::Coarse => self.coarse.run(&task, &mut left),
                Method::Exact => self.exact.run(&task, &mut left),
            };
            budget -= granted - left;
            self.expansions += granted - left;
            self.patience = self.patience.saturating_sub(granted - left);
            self.react(mesh, outcome);
        }
        self.is_finished
    }

    /// Decides what follows from a search's outcome: the end, another method, or a nearer goal.
    fn react(&mut self, mesh: &MeshData, outcome: Outcome) {
        let task = Task { mesh, rules: &self.rules, start: self.start, goal: self.goal };
        match (outcome, self.method) {
            (Outcome::Unfinished, Method::Fine) if self.patience == 0 && self.has_tried.coarse => {
                (self.method, self.is_finished) = (Method::Coarse, true);
            }
            (Outcome::Unfinished, Method::Fine) if self.patience == 0 => self.turn_to(mesh, Method::Coarse),
            (Outcome::Unfinished, _) => {}
            (Outcome::Found, Method::Fine | Method::Coarse) if self.is_exact => self.turn_to(mesh, Method::Exact),
            (Outcome::Found, Method::Coarse) if self.is_doubtful(mesh) => self.turn_to(mesh, Method::Fine),
            (Outcome::Found, _) => self.is_finished = true,
            (Outcome::Exhausted, Method::Exact) => {
                // The islands promised a way, so only rounding on a degenerate polygon can have hidden it.
                tracing::warn!(start = %self.start.position, goal = %self.goal.position, "an exact search lost its way");
                self.is_exact = false;
                self.begin(mesh);
            }
            (Outcome::Exhausted, method) => {
                let reached = |key| {
                    if method == Method::Fine {
                        self.fine.has_reached(&task, key)
                    } else {
                        self.coarse.has_reached(key)
                    }
                };
                let nearest = self.nearest(mesh, reached);
                // A search that fails to reach the point that the last one reached has been misled by the stored graph
                // of a damaged file, which cannot be checked on loading. The path then ends at the start, so that this
                // does not repeat for ever.
                self.goal = if nearest == self.goal { self.start } else { nearest };
                self.is_partial = true;
                self.begin(mesh);
            }
        }
    }

    /// Returns the search's estimate of the cost of its path. An exact search gives none.
    pub fn cost(&self) -> f32 {
        let found = match self.method {
            Method::Fine => self.fine.cost(),
            Method::Coarse => self.coarse.cost(),
            Method::Line | Method::Exact => f32::INFINITY,
        };
        found.min(self.line.1)
    }

    /// The faces under the straight line and its cost, if it is clear.
    pub fn line(&self) -> Option<(&[PolyRef], f32)> {
        self.line.1.is_finite().then_some((&self.line.0, self.line.1))
    }

    /// The corridor of a finished search; empty if it was settled by the straight line.
    pub fn corridor(&mut self, mesh: &MeshData, steps: &mut Vec<Step>) {
        debug_assert!(self.is_finished, "only a finished search has a corridor");
        steps.clear();
        match self.method {
            Method::Line => {}
            Method::Fine => self.fine.corridor(steps),
            Method::Coarse => {
                self.coarse.corridor(&Task { mesh, rules: &self.rules, start: self.start, goal: self.goal }, steps)
            }
            Method::Exact => self.exact.corridor(steps),
        }
    }

    /// Visits the places at which a finished search of the coarse graph enters each tile.
    pub fn portals(&mut self, mesh: &MeshData, visit: impl FnMut(MeshPoint)) {
        if self.method == Method::Coarse {
            self.coarse.portals(&Task { mesh, rules: &self.rules, start: self.start, goal: self.goal }, visit);
        }
    }
}
