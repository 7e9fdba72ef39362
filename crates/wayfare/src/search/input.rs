//! What all kinds of search share: their input, their outcome, the steps of a corridor, and the straight-line
//! heuristic.

use glam::Vec2;
use wide::f32x4;

use crate::math::geometry::{closest_on_segment, cyclic_pairs, lesser};
use crate::mesh::filter::FilterRules;
use crate::mesh::{LinkedTile, MeshData, MeshPoint, PolyRef};

/// With more shortcuts than this, the heuristic does not measure the way to each, which would cost more than it saves.
const MAX_ENTRANCES: usize = 8;

#[derive(Clone, Copy)]
pub struct SearchInput<'a> {
    pub mesh: &'a MeshData,
    pub rules: &'a FilterRules,
    pub start: MeshPoint,
    pub goal: MeshPoint,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SearchOutcome {
    Unfinished,
    Found,
    /// Everything that can be reached has been.
    Exhausted,
}

/// One polygon of a corridor.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CorridorStep {
    pub poly_ref: PolyRef,
    /// If the polygon is entered by a link: the node, in the previous polygon's tile, at which the link starts.
    pub link: Option<u32>,
}

impl CorridorStep {
    pub fn on_foot(poly_ref: PolyRef) -> Self {
        Self { poly_ref, link: None }
    }
}

/// A lower bound on the cost to the goal, which allows for links that beat a straight line.
#[derive(Clone, Debug, Default)]
pub struct Heuristic {
    goal: Vec2,
    rate: f32,
    /// The least cost from entering any shortcut to reaching the goal, in metres.
    after_shortcut: f32,
    entrances: Vec<Vec2>,
}

impl Heuristic {
    pub fn goal(&self) -> Vec2 {
        self.goal
    }

    pub fn aim(&mut self, input: &SearchInput) {
        let shortcuts = &input.mesh.shortcuts;
        (self.goal, self.rate) = (input.goal.at(), input.rules.min_rate);
        self.after_shortcut = shortcuts.iter().map(|s| s.cost + s.to.distance(self.goal)).fold(f32::INFINITY, lesser);
        self.entrances.clear();
        if shortcuts.len() <= MAX_ENTRANCES {
            self.entrances.extend(shortcuts.iter().map(|shortcut| shortcut.from));
        }
    }

    #[inline]
    pub fn from(&self, point: Vec2) -> f32 {
        self.rate * self.shortened(point.distance(self.goal), point, 0.0)
    }

    #[inline(always)]
    pub fn at_four(&self, points: [Vec2; 4]) -> f32x4 {
        if self.after_shortcut < f32::INFINITY {
            return self.at_each(points);
        }
        let [a, b, c, d] = points;
        let x = f32x4::from_array([a.x, b.x, c.x, d.x]) - self.goal.x;
        let y = f32x4::from_array([a.y, b.y, c.y, d.y]) - self.goal.y;
        (x * x + y * y).sqrt() * self.rate
    }

    #[cold]
    fn at_each(&self, points: [Vec2; 4]) -> f32x4 {
        f32x4::from_array(points.map(|point| self.from(point)))
    }

    /// Returns the lesser of `distance` and a lower bound on the way from `point` through shortcuts. At least `least`
    /// metres are known to be walked before any shortcut.
    #[inline]
    pub fn shortened(&self, distance: f32, point: Vec2, least: f32) -> f32 {
        if distance <= self.after_shortcut {
            return distance;
        }
        let to_entrance = self.entrances.iter().map(|entrance| entrance.distance(point)).reduce(lesser);
        lesser(distance, to_entrance.unwrap_or(0.0).max(least) + self.after_shortcut)
    }
}

/// A link that may be taken from a polygon.
pub struct LinkDeparture {
    pub node: u32,
    pub from: Vec2,
    pub to: MeshPoint,
    /// The node at the far end.
    pub arrival: u32,
    pub cost: f32,
}

impl<'a> SearchInput<'a> {
    pub fn departures(&self, linked: &'a LinkedTile, poly: u32) -> impl Iterator<Item = LinkDeparture> + use<'a> {
        let Self { mesh, rules, .. } = *self;
        linked.ends_in(poly).filter(|(_, end)| end.departs).filter_map(move |(node, end)| {
            let adjacent = linked.adjacent_nodes(node).first()?;
            let far = mesh.linked_tile(adjacent.slot).end_of(adjacent.node as usize)?;
            let (to, rate) = (
                MeshPoint { poly_ref: PolyRef { slot: adjacent.slot, index: far.poly }, position: far.at },
                rules.rates[end.area.index()],
            );
            let departure = LinkDeparture {
                node: node as u32,
                from: linked.nodes[node].at,
                to,
                arrival: adjacent.node,
                cost: end.cost * rate,
            };
            (rate.is_finite() && mesh.rate(to.poly_ref, rules).is_finite()).then_some(departure)
        })
    }

    /// Fills `polygons` with every polygon that a place is in or on the edge of, each with the index of one that it
    /// is reached from.
    pub fn polygons_at(&self, place: MeshPoint, polygons: &mut Vec<(PolyRef, usize)>) {
        let (at, tolerance) = (place.at(), super::trace::tolerance(place.at(), place.at()));
        polygons.clear();
        polygons.push((place.poly_ref, 0));
        let mut next = 0;
        while let Some(&(poly_ref, _)) = polygons.get(next) {
            for (a, b) in cyclic_pairs(self.mesh.edges(poly_ref)) {
                let touches = closest_on_segment(at, a.at, b.at).distance_squared(at) <= tolerance * tolerance;
                if touches
                    && self.mesh.rate(a.to, self.rules).is_finite()
                    && polygons.iter().all(|polygon| polygon.0 != a.to)
                {
                    polygons.push((a.to, next));
                }
            }
            next += 1;
        }
    }
}
