//! Paths with costs of their own: spheres of danger, a caller's functions, and a limit.
//!
//! The usual search goes first, and its path stands if none of those touches it. Otherwise a cost field grows towards the
//! goal, since the coarse graph knows only the costs of areas.

use std::cell::{Cell, RefCell};

use glam::Vec3;

use super::danger::{Danger, centre_of, counterpart, split_mesh};
use super::many_costs::settle;
use super::memory::TacticsMemory;
use super::range::{Range, check_limit};
use crate::error::{Error, check_range};
use crate::limits::{MAX_CLEARANCE, MAX_COST, MAX_DANGERS, MIN_COST};
use crate::math::geometry::{closest_on_segment, cyclic_pairs, lesser, to_xz};
use crate::mesh::filter::{Filter, FilterRules};
use crate::mesh::{LinkEnd, LinkId, LinkedPoly, MeshData, MeshPoint, PolyRef, Polygon, Pricing};
use crate::query::height_cache::HeightCache;
use crate::query::natural::PathShaper;
use crate::query::write_path::PathWriter;
use crate::query::{Endpoint, Path, PathStatus, Query};
use crate::search::{PathStyle, PricedGround, SearchInput, TileValues};

/// Costs for one query, on top of its filter's. See [`Query::path_with`].
///
/// ```
/// # use wayfare::*;
/// # let mesh = NavMesh::from_grid(32, &[Some(Area::GROUND); 1024], 1.0, &Areas::default())?;
/// let turret = [Danger::new([16.0, 0.0, 16.0], 5.0, 20.0)];
/// let costs = PathCosts::default().dangers(&turret).max_cost(50.0);
///
/// let mut path = Path::default();
/// mesh.query().path_with([2.0, 0.0, 16.0], [30.0, 0.0, 16.0], &Filter::default(), &costs, &mut path)?;
/// assert!(path.points().iter().all(|point| point.distance(turret[0].center) > 4.99));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Default)]
pub struct PathCosts<'a> {
    pub(crate) dangers: &'a [Danger],
    ground: Option<&'a dyn Fn(Polygon<'_>) -> f32>,
    links: Option<&'a dyn Fn(LinkId, u64) -> f32>,
    max_cost: Option<f32>,
    style: PathStyle,
}

impl<'a> PathCosts<'a> {
    /// Sets spheres in which the ground costs more, up to [`MAX_DANGERS`].
    pub fn dangers(self, dangers: &'a [Danger]) -> Self {
        Self { dangers, ..self }
    }

    /// Sets a function that returns how many times its usual cost a polygon costs: at least 1, or infinity to forbid it.
    /// Polygons can be as large as a tile, so use a [`Danger`] or an area where the edge matters.
    pub fn ground(self, factor: &'a dyn Fn(Polygon<'_>) -> f32) -> Self {
        Self { ground: Some(factor), ..self }
    }

    /// Sets the same kind of function for links. It gets a link's id and its tag, and must always answer alike for one link.
    pub fn links(self, factor: &'a dyn Fn(LinkId, u64) -> f32) -> Self {
        Self { links: Some(factor), ..self }
    }

    /// Limits the cost of the path, seen from above. If the goal costs more, the path is partial, and ends at the point
    /// within the limit that is nearest to the goal.
    pub fn max_cost(self, cost: f32) -> Self {
        Self { max_cost: Some(cost), ..self }
    }

    /// Keeps the path this many metres further from walls and from dearer ground, as [`Query::keep_clearance`] does. Here
    /// a danger counts as dearer ground too. The [limit](Self::max_cost) holds for the path before it is moved.
    pub fn clearance(self, clearance: f32) -> Self {
        Self { style: PathStyle { clearance, ..self.style }, ..self }
    }

    /// Sets whether the path's corners are rounded, as by [`Query::round_corners`] but with regard to these costs.
    pub fn smooth(self, is_smooth: bool) -> Self {
        Self { style: PathStyle { is_smooth, ..self.style }, ..self }
    }

    /// Refuses what is out of range, and returns the limit on the cost.
    fn validate(&self) -> Result<f32, Error> {
        if self.dangers.len() > MAX_DANGERS {
            return Err(Error::TooLarge(format!("a query can have at most {MAX_DANGERS} dangers")));
        }
        self.dangers.iter().try_for_each(Danger::validate)?;
        check_range("clearance", self.style.clearance, 0.0, MAX_CLEARANCE)?;
        check_limit("max_cost", self.max_cost.unwrap_or(f32::INFINITY))
    }

    /// Returns whether the cheapest path without these costs is still the cheapest with them.
    fn leaves_alone(&self, path: &Path, limit: f32) -> bool {
        // Heights between corners are not known here, so a sphere counts on every storey. A style moves the path by about
        // its room, and then needs as much room again.
        let margin = 3.0 * self.style.room();
        let is_far = |danger: &Danger, leg: &[Vec3]| {
            let centre = to_xz(danger.center);
            closest_on_segment(centre, to_xz(leg[0]), to_xz(leg[1])).distance(centre) >= danger.radius + margin
        };
        let is_harmless = |danger| path.points.windows(2).all(|leg| is_far(danger, leg));
        self.ground.is_none()
            && (self.links.is_none() || path.links.is_empty())
            && path.cost <= limit
            && self.dangers.iter().all(|danger| danger.factor >= 1.0 && is_harmless(danger))
    }
}

impl std::fmt::Debug for PathCosts<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { dangers, max_cost, .. } = self;
        f.debug_struct("PathCosts").field("dangers", dangers).field("max_cost", max_cost).finish_non_exhaustive()
    }
}

/// A filter's rules with a query's own costs, on the mesh that is split along its dangers.
struct OwnPricing<'a> {
    /// The user's mesh, and the one that is searched.
    whole: &'a MeshData,
    split: &'a MeshData,
    rules: &'a FilterRules,
    costs: &'a PathCosts<'a>,
    /// The rate of each polygon that has been priced, and NaN for the others.
    rates: RefCell<&'a mut TileValues<f32>>,
    /// A factor out of range that one of the caller's functions has returned.
    bad_factor: Cell<Option<f32>>,
}

impl OwnPricing<'_> {
    /// A factor below 1 would make the heuristic too high, so it is noted as an error and forbids the way.
    fn checked(&self, factor: f32) -> f32 {
        if factor >= 1.0 {
            return factor;
        }
        self.bad_factor.set(Some(factor));
        f32::INFINITY
    }

    fn factor_of(&self, poly_ref: PolyRef) -> f32 {
        let centre = self.split.on_ground(poly_ref, centre_of(self.split, poly_ref));
        let dangers = self.costs.dangers.iter().filter(|danger| danger.contains(centre));
        let danger = dangers.map(|danger| danger.factor).product::<f32>().clamp(MIN_COST, MAX_COST * MAX_COST);
        let own = self.costs.ground.map_or(1.0, |factor| {
            self.checked(factor(Polygon::new(
                self.whole,
                counterpart([self.split, self.whole], poly_ref, to_xz(centre)),
            )))
        });
        if own.is_finite() { danger * lesser(own, MAX_COST * MAX_COST) } else { own }
    }
}

impl Pricing for OwnPricing<'_> {
    fn rate_at(&self, poly_ref: PolyRef, polygon: LinkedPoly) -> f32 {
        let (mut rates, count) = (self.rates.borrow_mut(), self.split.linked_tile(poly_ref.slot).tile().len());
        let index = rates.first(poly_ref.slot, count, f32::NAN) + poly_ref.index as usize;
        if rates.values[index].is_nan() {
            let usual = self.rules.rate_of(polygon);
            rates.values[index] = if usual.is_finite() { usual * self.factor_of(poly_ref) } else { usual };
        }
        rates.values[index]
    }

    fn link_cost(&self, end: &LinkEnd) -> f32 {
        let factor = self.costs.links.map_or(1.0, |factor| self.checked(factor(end.link, end.tag)));
        if factor.is_finite() { self.rules.link_cost(end) * factor } else { factor }
    }
}

impl Query {
    /// Finds a path as [`path_into`](Self::path_into) does, with costs that hold for this query alone.
    ///
    /// If they do not touch the usual path, this is as fast. Otherwise it searches polygon by polygon, which is many times
    /// slower over a long way. A start on ground that a function forbids may be left at its usual cost.
    pub fn path_with(
        &mut self,
        from: impl Into<Endpoint>,
        to: impl Into<Endpoint>,
        filter: &Filter,
        costs: &PathCosts<'_>,
        path: &mut Path,
    ) -> Result<(), Error> {
        let limit = costs.validate()?;
        self.path_into(from, to, filter, path)?;
        if matches!(path.status, PathStatus::Invalid(_)) || costs.leaves_alone(path, limit) {
            return self.apply_style(path, costs.style, filter).map(drop);
        }
        let (whole, mut memory) = (self.mesh.clone(), TacticsMemory::take(&mut self.tactics, &self.rules));
        let split = (!costs.dangers.is_empty()).then(|| split_mesh(&whole.0, costs.dangers)).transpose()?;
        let result = self.search_with([&whole.0, split.as_ref().unwrap_or(&whole.0)], costs, limit, &mut memory, path);
        self.tactics = Some(memory);
        result
    }

    /// Replaces the path of the planner's last search by one under a query's own costs.
    fn search_with(
        &mut self,
        [whole, split]: [&MeshData; 2],
        costs: &PathCosts<'_>,
        limit: f32,
        TacticsMemory { own: field, rates, part, .. }: &mut TacticsMemory,
        path: &mut Path,
    ) -> Result<(), Error> {
        let [start, goal] = [self.planner.start, self.planner.goal]
            .map(|end| MeshPoint { poly_ref: counterpart([whole, split], end.poly_ref, end.at()), ..end });
        rates.clear(split.linked_tiles.slot_count());
        let (rules, rates) = (&self.rules, RefCell::new(rates));
        let pricing = OwnPricing { whole, split, rules, costs, rates, bad_factor: Cell::new(None) };
        pricing.allow(start.poly_ref);

        let discount = costs.dangers.iter().map(|danger| lesser(danger.factor, 1.0)).product::<f32>().max(MIN_COST);
        let cheapest = FilterRules { min_rate: rules.min_rate * discount, ..rules.clone() };
        field.start_forward(split, rules, &[start], limit);
        field.aim(&SearchInput { mesh: split, rules: &cheapest, start, goal });
        let mut end = goal;
        if settle(field, split, &pricing, goal) > limit {
            field.grow_priced(split, &pricing, f32::INFINITY, u64::MAX);
            end = nearest_in(Range { mesh: split, field, limit }, start, goal.position, part);
        }
        self.planner.expansions += field.expansions;
        pricing.check_factors(path)?;

        path.reset(if end == goal { path.status } else { PathStatus::Partial });
        field.corridor_to(end, &mut self.steps);
        // The cache of heights is for the user's mesh.
        let heights = if std::ptr::eq(whole, split) { &mut self.heights } else { &mut HeightCache::default() };
        let mut writer =
            PathWriter { mesh: split, pricing: &pricing, user_rules: None, puller: &mut self.puller, heights };
        writer.write(&self.steps, [start.position, end.position], path);
        if !costs.style.is_plain() {
            let ground = PricedGround { mesh: split, rules, own_costs: Some(&pricing) };
            let (shaper, out) = (self.shaper.get_or_insert_default(), &mut self.spare_path);
            PathShaper { ground, style: costs.style, shaper, out }.shape(path);
        }
        restore_polygons([split, whole], path);
        path.list_doors(whole);
        pricing.check_factors(path)
    }
}

impl OwnPricing<'_> {
    /// Empties the path and returns an error, if a function of the caller's has returned a factor out of range.
    fn check_factors(&self, path: &mut Path) -> Result<(), Error> {
        let Some(factor) = self.bad_factor.get() else { return Ok(()) };
        path.reset(PathStatus::default());
        Err(Error::value("cost function", format!("must return at least 1, not {factor}")))
    }

    /// Gives a polygon that is forbidden its usual rate, so that a path can leave it.
    fn allow(&self, poly_ref: PolyRef) {
        if self.rate_in(self.split, poly_ref).is_infinite() {
            let mut rates = self.rates.borrow_mut();
            let index = rates.first(poly_ref.slot, 0, f32::NAN) + poly_ref.index as usize;
            rates.values[index] = self.rules.rate_in(self.split, poly_ref);
        }
    }
}

/// Returns the point of a range that is nearest to a goal outside it.
fn nearest_in(range: Range, start: MeshPoint, goal: Vec3, part: &mut Vec<glam::Vec2>) -> MeshPoint {
    let mut nearest = start;
    for &(_, poly_ref) in range.polygons() {
        range.visit_parts(poly_ref, part, |part| {
            for (a, b) in cyclic_pairs(part) {
                let at = closest_on_segment(to_xz(goal), a, b);
                if at.distance_squared(to_xz(goal)) < nearest.position.distance_squared(goal) {
                    let point = range.on_ground(poly_ref, at);
                    let is_nearer = point.position.distance_squared(goal) < nearest.position.distance_squared(goal);
                    nearest = if is_nearer { point } else { nearest };
                }
            }
        });
    }
    nearest
}

/// Replaces the polygons of a path on a split mesh by those of the whole one.
fn restore_polygons([split, whole]: [&MeshData; 2], path: &mut Path) {
    let (mut count, mut anchors) = (0, path.anchors.iter_mut().peekable());
    for index in 0..path.polygons.len() {
        let poly_ref = path.polygons[index].poly_ref;
        let id = whole.id(counterpart([split, whole], poly_ref, centre_of(split, poly_ref)));
        if count == 0 || path.polygons[count - 1] != id {
            (path.polygons[count], count) = (id, count + 1);
        }
        while let Some(anchor) = anchors.next_if(|anchor| **anchor as usize == index) {
            *anchor = count as u32 - 1;
        }
    }
    path.polygons.truncate(count);
}
