//! Chooses how to search for a path, and switches methods as it learns more.
//!
//! A clear straight line needs no search. Near ends are searched polygon by polygon, and far ones on the coarse graph.
//! Either hands over to the weighted search where differences of cost may mislead it.
//! When the goal proves to be out of reach, the planner starts again towards the nearest point that it did reach.

use glam::Vec3;

use super::coarse::CoarseSearch;
use super::exact::ExactSearch;
use super::input::{CorridorStep, SearchInput, SearchOutcome};
use super::penalty::{Penalty, charge};
use super::polygon_search::PolygonSearch;
use super::trace::trace_between;
use super::weighted::WeightedSearch;
use crate::math::geometry::{greater, height_range, lesser};
use crate::mesh::filter::{FilterRules, set_bits};
use crate::mesh::{MeshData, MeshPoint, PolyRef};

/// Ends nearer than this many tiles are searched polygon by polygon first. The coarse graph is faster even there, but
/// gives longer paths.
const NEAR_TILES: f32 = 1.5;

/// A search by polygons that takes more expansions than this has a long way round, and turns to the coarse graph.
const POLYGON_BUDGET: u64 = 400;

/// A coarse path must pass through nodes, and where costs differ it may take the wrong side of something for that. It
/// is searched again if its ends are nearer than this many tiles.
const REFINED_TILES: f32 = 4.0;
/// It is also searched again if it costs less than this many tiles of the most expensive ground that it has met.
const REFINED_COST_TILES: f32 = 2.5;
/// The weighted search gets this many expansions. After that the best way that is known has to do.
const WEIGHTED_BUDGET: u64 = 16_000;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Method {
    /// The straight line, already in `line`.
    #[default]
    Line,
    Polygons,
    Coarse,
    Weighted,
    Exact,
}

/// The searches that have been started towards the present goal.
#[derive(Clone, Copy, Debug, Default)]
struct Tried {
    weighted: bool,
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
    /// The expansions that the present method has left before another takes over.
    method_budget: u64,
    /// The polygons under the straight line, and its cost. The cost is infinite if the line is blocked.
    line: (Vec<PolyRef>, f32),
    polygon_search: PolygonSearch,
    coarse: CoarseSearch,
    weighted: WeightedSearch,
    exact: ExactSearch,
}

impl Planner {
    pub fn new(rules: FilterRules) -> Self {
        Self {
            weighted: WeightedSearch::new(rules.clone()),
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
            method_budget: 0,
            line: (Vec::new(), 0.0),
            polygon_search: PolygonSearch::default(),
            coarse: CoarseSearch::default(),
            exact: ExactSearch::default(),
        }
    }

    pub fn start(&mut self, mesh: &MeshData, rules: &FilterRules, start: MeshPoint, goal: MeshPoint, is_exact: bool) {
        self.rules = if is_exact { rules.uniform() } else { rules.clone() };
        self.is_repriced = is_exact && self.rules != *rules;
        (self.start, self.goal, self.wanted, self.is_exact) = (start, goal, goal.position, is_exact);
        (self.is_partial, self.is_finished, self.expansions) = (false, false, 0);
        if start.poly_ref != goal.poly_ref && mesh.island(goal.poly_ref) != mesh.island(start.poly_ref) {
            let island = mesh.island(start.poly_ref);
            self.goal = self
                .nearest(mesh, |poly_ref| mesh.island(poly_ref) == island && mesh.rate(poly_ref, rules).is_finite());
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
        &mut self.polygon_search.penalties
    }

    /// Forgets earlier searches, but keeps their memory.
    pub fn reset(&mut self) {
        (self.is_finished, self.expansions) = (true, 0);
        self.polygon_search.penalties.clear();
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
        if start.poly_ref == goal.poly_ref && self.polygon_search.penalties.is_empty() {
            self.line.0.push(start.poly_ref);
            self.line.1 = start.at().distance(goal.at()) * mesh.rate(start.poly_ref, &self.rules);
            return true;
        }
        let (from, to) = ((start.poly_ref, start.at()), (goal.poly_ref, goal.at()));
        let line = trace_between(mesh, &self.rules, from, to, |poly_ref| self.line.0.push(poly_ref));
        let arrives = line.hit.is_none()
            && (line.poly_ref == goal.poly_ref
                || (mesh.on_ground(line.poly_ref, line.at).y - goal.position.y).abs() < 0.01);
        let penalty = charge(
            &self.polygon_search.penalties,
            [start.at(), goal.at()],
            height_range([start.position.y, goal.position.y]),
        );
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
        if self.line.1 <= distance * self.rules.min_rate * 1.0001 && !could_be_shorter {
            (self.method, self.is_finished) = (Method::Line, true);
        } else if self.is_exact && is_reachable {
            self.switch_to(mesh, Method::Exact);
        } else if self.polygon_search.penalties.is_empty() && distance > NEAR_TILES * mesh.header.tile_size {
            self.switch_to(mesh, Method::Coarse);
        } else {
            self.switch_to(mesh, Method::Polygons);
        }
    }

    fn switch_to(&mut self, mesh: &MeshData, method: Method) {
        let input = SearchInput { mesh, rules: &self.rules, start: self.start, goal: self.goal };
        (self.method, self.method_budget) = (method, u64::MAX);
        match method {
            Method::Line => {}
            Method::Polygons => {
                if self.polygon_search.penalties.is_empty() {
                    self.method_budget = POLYGON_BUDGET;
                }
                self.polygon_search.start(&input);
            }
            Method::Weighted => {
                (self.method_budget, self.has_tried.weighted) = (WEIGHTED_BUDGET, true);
                self.weighted.start(&input, lesser(self.line.1, self.coarse_cost()));
            }
            Method::Coarse => {
                self.has_tried.coarse = true;
                self.expansions += self.coarse.start(&input);
            }
            Method::Exact => self.exact.start(&input),
        }
    }

    /// The cost of the coarse graph's way to the present goal, which is infinite if that has not been searched.
    fn coarse_cost(&self) -> f32 {
        if self.has_tried.coarse { self.coarse.cost() } else { f32::INFINITY }
    }

    /// Returns whether the coarse graph's result is to be searched again by the weighted search.
    fn needs_refining(&self, mesh: &MeshData) -> bool {
        if self.rules.max_rate == self.rules.min_rate {
            return false;
        }
        let rates =
            set_bits(self.coarse.areas_met()).map(|area| self.rules.rates[area]).filter(|rate| rate.is_finite());
        let (least, most) =
            rates.fold((f32::MAX, 0.0), |(least, most), rate| (lesser(least, rate), greater(most, rate)));
        let (distance, size) = (self.start.at().distance(self.goal.at()), mesh.header.tile_size);
        least < most && (distance < REFINED_TILES * size || self.coarse.cost() < REFINED_COST_TILES * size * most)
    }

    /// Finishes with the cheapest of the ways that the weighted search, the coarse graph and the straight line give.
    fn take_cheapest(&mut self) {
        let (weighted, coarse) = (self.weighted.cost(), self.coarse_cost());
        self.is_finished = true;
        self.method = match lesser(weighted, coarse) {
            f32::INFINITY => Method::Line,
            _ if weighted <= coarse => Method::Weighted,
            _ => Method::Coarse,
        };
    }

    /// Searches on for at most `budget` expansions. Says whether the search is finished.
    pub fn run(&mut self, mesh: &MeshData, mut budget: u64) -> bool {
        while !self.is_finished && budget > 0 {
            let input = SearchInput { mesh, rules: &self.rules, start: self.start, goal: self.goal };
            let granted = budget.min(self.method_budget);
            let mut left = granted;
            let outcome = match self.method {
                Method::Line => SearchOutcome::Found,
                Method::Polygons => self.polygon_search.run(&input, &mut left),
                Method::Coarse => self.coarse.run(&input, &mut left),
                Method::Weighted => self.weighted.run(&input, &mut left),
                Method::Exact => self.exact.run(&input, &mut left),
            };
            budget -= granted - left;
            self.expansions += granted - left;
            self.method_budget -= granted - left;
            self.react(mesh, outcome);
        }
        self.is_finished
    }

    /// Decides what follows from a search's outcome: the end, another method, or a nearer goal.
    fn react(&mut self, mesh: &MeshData, outcome: SearchOutcome) {
        let input = SearchInput { mesh, rules: &self.rules, start: self.start, goal: self.goal };
        match (outcome, self.method) {
            (SearchOutcome::Unfinished, Method::Polygons) if self.polygon_search.has_met_other_cost => {
                self.switch_to(mesh, Method::Weighted)
            }
            (SearchOutcome::Unfinished, _) if self.method_budget > 0 => {}
            (SearchOutcome::Unfinished, _) if !self.has_tried.coarse => self.switch_to(mesh, Method::Coarse),
            (SearchOutcome::Unfinished, _) | (SearchOutcome::Found, Method::Weighted) => self.take_cheapest(),
            (SearchOutcome::Found, Method::Polygons | Method::Coarse) if self.is_exact => {
                self.switch_to(mesh, Method::Exact)
            }
            (SearchOutcome::Found, Method::Coarse) if self.has_tried.weighted => self.take_cheapest(),
            (SearchOutcome::Found, Method::Coarse) if self.needs_refining(mesh) => {
                self.switch_to(mesh, Method::Weighted)
            }
            (SearchOutcome::Found, _) => self.is_finished = true,
            (SearchOutcome::Exhausted, Method::Exact) => {
                // The islands promised a way, so only rounding on a degenerate polygon can have hidden it.
                tracing::warn!(start = %self.start.position, goal = %self.goal.position, "an exact search lost its way");
                self.is_exact = false;
                self.begin(mesh);
            }
            (SearchOutcome::Exhausted, method) => {
                let reached = |poly_ref| match method {
                    Method::Polygons => self.polygon_search.has_reached(&input, poly_ref),
                    Method::Weighted => self.weighted.has_reached(poly_ref),
                    _ => self.coarse.has_reached(poly_ref),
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
            Method::Polygons => self.polygon_search.cost(),
            Method::Coarse => self.coarse.cost(),
            Method::Weighted => self.weighted.cost(),
            Method::Line | Method::Exact => f32::INFINITY,
        };
        found.min(self.line.1)
    }

    /// The polygons under the straight line and its cost, if it is clear.
    pub fn line(&self) -> Option<(&[PolyRef], f32)> {
        self.line.1.is_finite().then_some((&self.line.0, self.line.1))
    }

    /// The corridor of a finished search; empty if it was settled by the straight line.
    pub fn corridor(&mut self, mesh: &MeshData, steps: &mut Vec<CorridorStep>) {
        debug_assert!(self.is_finished, "only a finished search has a corridor");
        steps.clear();
        let input = SearchInput { mesh, rules: &self.rules, start: self.start, goal: self.goal };
        match self.method {
            Method::Line => {}
            Method::Polygons => self.polygon_search.corridor(steps),
            Method::Coarse => self.coarse.corridor(&input, steps),
            Method::Weighted => self.weighted.corridor(&input, steps),
            Method::Exact => self.exact.corridor(steps),
        }
    }

    /// Visits the places at which a finished search of the coarse graph enters each tile.
    pub fn portals(&mut self, mesh: &MeshData, visit: impl FnMut(MeshPoint)) {
        if self.method == Method::Coarse {
            self.coarse.portals(&SearchInput { mesh, rules: &self.rules, start: self.start, goal: self.goal }, visit);
        }
    }
}
