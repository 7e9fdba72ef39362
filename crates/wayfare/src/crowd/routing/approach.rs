//! Chooses where a walker goes when many places would do: the wall of a building that holds its goal, or a place within
//! range of its goal.
//!
//! Rays from the goal give candidates on the mesh. The best in a straight line is taken if the agent can walk straight
//! there. Otherwise a small flow field from all of them says which is the cheapest. From afar the agent makes a first
//! guess, and chooses again when it is nearer.

use std::f32::consts::TAU;

use glam::{Vec2, Vec2Swizzles, Vec3};

use crate::crowd::space::GroundSpace;
use crate::math::geometry::{Rect, clip_span, cyclic_pairs, from_xz, greater, lesser, orientation, to_xz};
use crate::mesh::{MeshPoint, PolyRef, SnapOrigin};
use crate::search::CostField;

/// This many rays are cast round the goal. The first points at the agent.
const RAYS: usize = 32;
/// An agent that is more than this many metres from all candidates only guesses.
const NEAR: f32 = 16.0;
/// The field gets at most this many expansions, unless a guess has turned out to be unreachable.
const FIELD_BUDGET: u64 = 1024;
/// The most candidates that the field starts from. Each has its line of sight tested, if that counts.
const MAX_CANDIDATES: usize = 96;
/// Testing a candidate is charged as this many expansions.
const TEST_COST: u64 = 4;
/// This many crossings of a ray and a polygon are charged as one expansion.
const CROSSINGS_PER_EXPANSION: u64 = 16;
/// A line of sight must also be clear from this many metres to either side, since no agent stops on a point.
const SIGHT_MARGIN: f32 = 0.15;

/// The places at which a route may end.
#[derive(Clone, Copy)]
pub enum GoalZone {
    /// The first ground in any direction from the goal, up to `limit` metres from it and `rise` above or below it. With
    /// `keeps_side`, a goal in the open keeps to its own side of walls.
    Wall { limit: f32, rise: f32, keeps_side: bool },
    /// The ground within `limit` metres of the goal, from which any `view` is clear. Ground in the direction `bearing`
    /// from the goal is preferred, unless that is zero.
    Range { limit: f32, view: Option<SightLine>, bearing: Vec2 },
}

/// A line of sight to a goal.
#[derive(Clone, Copy)]
pub struct SightLine {
    pub eye_height: f32,
    /// The point that is looked at.
    pub target: Vec3,
    /// Whether the target may be inside a solid, whose wall is then what must be seen.
    pub may_be_buried: bool,
}

/// The question of where in a zone one agent should go.
pub struct Approach<'a> {
    pub ground: &'a GroundSpace<'a>,
    pub start: MeshPoint,
    pub goal: Vec3,
    pub zone: GoalZone,
    /// Whether the field may grow without limit.
    pub is_thorough: bool,
}

/// The place that an [`Approach`] has chosen.
pub struct ApproachTarget {
    pub place: Option<MeshPoint>,
    /// If the place is a guess, the agent chooses again within this many metres of the goal. Otherwise this is 0.
    pub reaim_within: f32,
    /// What the choice cost, in expansions.
    pub cost: u64,
}

/// Memory that is kept so that each choice need not allocate.
#[derive(Default)]
pub struct ApproachScratch {
    candidates: Vec<MeshPoint>,
    field: Option<CostField>,
}

impl Approach<'_> {
    pub fn choose(&self, scratch: &mut ApproachScratch) -> ApproachTarget {
        let (GoalZone::Wall { limit, .. } | GoalZone::Range { limit, .. }) = self.zone;
        let distance = self.start.position.distance(self.goal);
        let mut cost = self.gather(1, &mut scratch.candidates);
        let is_far = distance > limit + NEAR && !self.is_thorough;
        if is_far {
            return ApproachTarget { place: scratch.candidates.first().copied(), reaim_within: limit + NEAR, cost };
        }
        if let Some(&first) = scratch.candidates.first().filter(|&&first| self.is_in_reach(first) && self.suits(first))
        {
            return ApproachTarget { place: Some(first), reaim_within: 0.0, cost: cost + TEST_COST };
        }
        cost += self.gather(RAYS, &mut scratch.candidates);
        let (stride, mut count) = (scratch.candidates.len().div_ceil(MAX_CANDIDATES / 2), 0usize);
        // The best are all kept, and the others are thinned out evenly.
        scratch.candidates.retain(|&place| {
            count += 1;
            let is_tested = count <= MAX_CANDIDATES / 2 || count.is_multiple_of(stride);
            cost += TEST_COST * u64::from(is_tested);
            is_tested && self.suits(place)
        });
        match scratch.candidates.first() {
            Some(&first) if !self.is_in_reach(first) => self.search(scratch, cost),
            first => ApproachTarget { place: first.copied(), reaim_within: 0.0, cost },
        }
    }

    /// The point that candidates should be near: the agent's position, turned round the goal to any bearing.
    fn viewpoint(&self) -> Vec3 {
        let own = self.start.position;
        match self.zone {
            GoalZone::Range { bearing, .. } if bearing != Vec2::ZERO => {
                from_xz(to_xz(self.goal) + bearing * to_xz(own - self.goal).length(), own.y)
            }
            _ => own,
        }
    }

    fn is_in_reach(&self, place: MeshPoint) -> bool {
        self.ground.sees(self.start, place.position)
    }

    /// The extra cost of stopping at a place. It makes an agent go for the goal itself, and not for the nearest bit of
    /// its wall.
    fn remainder(&self, place: MeshPoint) -> f32 {
        if matches!(self.zone, GoalZone::Wall { .. }) { place.position.distance(self.goal) } else { 0.0 }
    }

    fn search(&self, ApproachScratch { candidates, field }: &mut ApproachScratch, cost: u64) -> ApproachTarget {
        let (mesh, rules) = (self.ground.mesh, self.ground.rules());
        let field = field.get_or_insert_with(|| CostField::new(rules.clone()));
        field.start(mesh, rules.clone(), std::iter::empty());
        candidates.iter().for_each(|&place| field.add_goal(mesh, Some(place), self.remainder(place) * rules.min_rate));
        let best = |field: &CostField| field.sample(self.start).map_or(f32::INFINITY, |sample| sample.cost);
        while best(field) > field.settled_cost() && (self.is_thorough || field.expansions < FIELD_BUDGET) {
            field.grow(mesh, best(field), FIELD_BUDGET / 16);
        }
        let (found, is_final) =
            (field.sample(self.start).map(|sample| sample.goal), best(field) <= field.settled_cost());
        let reaim_within = if is_final { 0.0 } else { self.start.position.distance(self.goal) / 2.0 };
        ApproachTarget { place: Some(candidates[found.unwrap_or(0)]), reaim_within, cost: cost + field.expansions }
    }

    /// Lists the candidates on so many rays, the best in a straight line first. Returns the cost.
    fn gather(&self, rays: usize, candidates: &mut Vec<MeshPoint>) -> u64 {
        let (GoalZone::Wall { limit, .. } | GoalZone::Range { limit, .. }) = self.zone;
        let (centre, island) = (to_xz(self.goal), self.ground.mesh.island(self.start.poly_ref));
        let first = (to_xz(self.viewpoint()) - centre).normalize_or(Vec2::X);
        let way = |ray: usize| first.rotate(Vec2::from(libm::sincosf(TAU * ray as f32 / RAYS as f32)).yx());
        let ways: [Vec2; RAYS] = std::array::from_fn(|ray| if ray < rays { way(ray) } else { first });
        let (mut walls, mut crossings) = ([None::<MeshPoint>; RAYS], 0);
        candidates.clear();
        visit_polygons(self.ground, self.goal, limit, |poly_ref| {
            if self.ground.mesh.island(poly_ref) != island || !self.ground.allows(poly_ref) {
                return;
            }
            crossings += rays as u64;
            for (&way, wall) in ways[..rays].iter().zip(&mut walls) {
                let Some(span) = cross(self.ground, poly_ref, centre, way * limit) else { continue };
                match self.zone {
                    GoalZone::Wall { rise, .. } => {
                        self.offer_wall(self.ground.place(poly_ref, centre + way * span[0]), [limit, rise], wall)
                    }
                    GoalZone::Range { .. } => self.offer_in_range(poly_ref, way, span, limit, candidates),
                }
            }
        });
        candidates.extend(walls.into_iter().flatten());
        let length = |place: &MeshPoint| place.position.distance(self.viewpoint()) + self.remainder(*place);
        // The order of tiles depends on the history of edits, so ties are broken by position.
        candidates.sort_unstable_by_key(|place| (length(place).to_bits(), place.position.to_array().map(f32::to_bits)));
        candidates.dedup_by_key(|place| place.position);
        crossings / CROSSINGS_PER_EXPANSION
    }

    /// Keeps the nearest place of a ray that is on the goal's storey.
    fn offer_wall(&self, place: MeshPoint, [limit, rise]: [f32; 2], wall: &mut Option<MeshPoint>) {
        /// The ground may rise or fall by this many metres for each metre from the goal.
        const SLOPE: f32 = 0.3;
        let offset = place.position - self.goal;
        let bar = wall.map_or(limit, |wall| wall.position.distance(self.goal));
        if offset.length() <= bar && offset.y.abs() <= rise + SLOPE * to_xz(offset).length() {
            *wall = Some(place);
        }
    }

    /// Offers the points of a ray in a polygon that are furthest from the goal, and nearest to the agent.
    fn offer_in_range(
        &self,
        poly_ref: PolyRef,
        way: Vec2,
        [near, far]: [f32; 2],
        limit: f32,
        candidates: &mut Vec<MeshPoint>,
    ) {
        let place = |metres: f32| self.ground.place(poly_ref, to_xz(self.goal) + way * metres);
        let rise = place(far).position.y - self.goal.y;
        let far = lesser(far, greater(limit * limit - rise * rise, 0.0).sqrt());
        let beside = lesser(greater(to_xz(self.viewpoint() - self.goal).dot(way), near), far);
        let places = [far, beside].into_iter().filter(|&metres| metres >= near).map(place);
        candidates.extend(places.filter(|place| place.position.distance(self.goal) <= 1.02 * limit));
    }

    /// Whether a candidate passes the costly tests: the goal's side of walls, or the line of sight.
    fn suits(&self, place: MeshPoint) -> bool {
        match self.zone {
            GoalZone::Wall { keeps_side: false, .. } => true,
            GoalZone::Wall { .. } => {
                let is_shut = |lock| !self.ground.rules().opens(lock);
                SnapOrigin::new(self.ground.mesh, self.goal, &is_shut)
                    .find(|side| side.sees(place.position).then_some(place))
                    .is_some()
            }
            GoalZone::Range { view, .. } => view.is_none_or(|view| {
                let aside = (place.position - self.goal).cross(Vec3::Y).normalize_or_zero() * SIGHT_MARGIN;
                [Vec3::ZERO, aside, -aside].into_iter().all(|shift| view.is_clear(self.ground, place.position + shift))
            }),
        }
    }
}

impl SightLine {
    /// Whether a walker whose feet are at a point sees the target.
    pub fn is_clear(&self, ground: &GroundSpace, feet: Vec3) -> bool {
        let eye = feet + Vec3::Y * self.eye_height;
        let length = to_xz(eye).distance(to_xz(self.target));
        let buried = if self.may_be_buried { self.depth(ground, to_xz(eye) - to_xz(self.target)) } else { 0.0 };
        ground.mesh.is_line_clear(eye, self.target + (eye - self.target) * (buried / greater(length, 1e-6)))
    }

    /// How many metres of a line from the target lie before the first ground, if the target is in a solid.
    fn depth(&self, ground: &GroundSpace, line: Vec2) -> f32 {
        let feet = self.target - Vec3::Y * self.eye_height;
        if ground.nearest(feet, self.eye_height).is_some_and(|place| ground.mesh.is_beside(feet, place)) {
            return 0.0;
        }
        let mut depth = f32::INFINITY;
        visit_polygons(ground, feet, line.length(), |poly_ref| {
            if ground.mesh.linked_tile(poly_ref.slot).tile().polygons.polys[poly_ref.index as usize].heights[0]
                <= self.target.y
            {
                depth = cross(ground, poly_ref, to_xz(feet), line).map_or(depth, |span| lesser(depth, span[0]));
            }
        });
        if depth.is_finite() { depth } else { 0.0 }
    }
}

/// Visits the polygons whose boxes come within `reach` of a point.
fn visit_polygons(ground: &GroundSpace, centre: Vec3, reach: f32, mut visit: impl FnMut(PolyRef)) {
    let around = Rect::around([to_xz(centre)]).grown(reach);
    for (slot, linked) in ground.mesh.linked_tiles.within(around, ground.mesh.header.tile_size) {
        linked.tile().boxes.visit(centre, centre, reach * reach, |index, _| {
            visit(PolyRef { slot, index: index as u32 });
            reach * reach
        });
    }
}

/// The stretch of a line that lies in a polygon, as metres from the line's start.
fn cross(ground: &GroundSpace, poly_ref: PolyRef, from: Vec2, line: Vec2) -> Option<[f32; 2]> {
    let mut span = [0.0, 1.0];
    let is_met = cyclic_pairs(ground.mesh.edges(poly_ref)).all(|(a, b)| {
        clip_span(&mut span, orientation(a.at, b.at, from), orientation(a.at, b.at, from + line));
        span[0] <= span[1]
    });
    is_met.then(|| span.map(|share| share * line.length()))
}
