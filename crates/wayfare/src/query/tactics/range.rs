//! The ground that a cost field has reached within a limit, and the ways to pick points of it.

use glam::{IVec2, Vec2};

use crate::error::{Error, check_range};
use crate::math::geometry::{Rect, ceil, cyclic_pairs, exact_orientation, floor, lerp_clamped};
use crate::math::random::Random;
use crate::mesh::{MeshData, MeshPoint, PolyRef};
use crate::search::CostField;

/// No cost within a mesh is higher than this, so it stands for no limit.
const MAX_LIMIT: f32 = 1e12;

/// A grid's points lie up to this share of a cell from their cells' centres. More would let two of them crowd together.
const JITTER: f32 = 0.25;

/// Refuses a limit on a cost that is negative or NaN, by name.
pub(super) fn check_limit(name: &'static str, limit: f32) -> Result<f32, Error> {
    if limit > MAX_LIMIT { Ok(MAX_LIMIT) } else { check_range(name, limit, 0.0, MAX_LIMIT) }
}

/// An endless square grid of points that are each moved a little at random.
#[derive(Clone, Copy)]
pub(super) struct JitteredGrid {
    spacing: f32,
    seed: u64,
    /// The shift of the whole grid, in cells.
    shift: Vec2,
}

impl JitteredGrid {
    pub fn new(spacing: f32, seed: u64) -> Self {
        let mut random = Random(seed);
        Self { spacing, shift: Vec2::new(random.unit() as f32, random.unit() as f32), seed: random.next() }
    }

    /// Visits the points of all cells that touch a rectangle.
    fn visit(&self, rect: Rect, mut visit: impl FnMut(Vec2)) {
        let cell = |at: Vec2| IVec2::from((at / self.spacing - self.shift).to_array().map(floor));
        let (low, high) = (cell(rect.min), cell(rect.max));
        for (x, z) in (low.y..=high.y).flat_map(|z| (low.x..=high.x).map(move |x| (x, z))) {
            let mut random = Random(self.seed ^ Random(u64::from(x as u32) << 32 | u64::from(z as u32)).next());
            let jitter = (Vec2::new(random.unit() as f32, random.unit() as f32) * 2.0 - 1.0) * JITTER;
            visit((IVec2::new(x, z).as_vec2() + self.shift + 0.5 + jitter) * self.spacing);
        }
    }
}

/// A field that is settled up to `limit`, on its mesh.
#[derive(Clone, Copy)]
pub(super) struct Range<'a> {
    pub mesh: &'a MeshData,
    pub field: &'a CostField,
    pub limit: f32,
}

impl<'a> Range<'a> {
    /// Returns the polygons that may have ground in range, each with a lower bound on its cost, cheapest first.
    pub fn polygons(&self) -> &'a [(f32, PolyRef)] {
        self.field.reached()
    }

    /// Returns the cost of a point of a polygon, if it is in range.
    #[inline]
    pub fn cost_at(&self, poly_ref: PolyRef, at: Vec2) -> Option<f32> {
        Some(self.field.cost_at(poly_ref, at)).filter(|&cost| cost <= self.limit)
    }

    pub fn on_ground(&self, poly_ref: PolyRef, at: Vec2) -> MeshPoint {
        MeshPoint { poly_ref, position: self.mesh.on_ground(poly_ref, at) }
    }

    /// Visits the convex parts of a polygon that are in range, as [`CostField::visit_parts`] does.
    pub fn visit_parts(&self, poly_ref: PolyRef, part: &mut Vec<Vec2>, visit: impl FnMut(&[Vec2])) -> bool {
        self.field.visit_parts(self.mesh, poly_ref, self.limit, part, visit)
    }

    /// Visits points at most `spacing` apart round each part of a polygon that is in range, with their costs.
    pub fn visit_edges(&self, poly_ref: PolyRef, spacing: f32, part: &mut Vec<Vec2>, mut visit: impl FnMut(Vec2, f32)) {
        self.visit_parts(poly_ref, part, |part| {
            for (a, b) in cyclic_pairs(part) {
                let count = ceil(a.distance(b) / spacing).max(1);
                let points = (0..count).map(|k| lerp_clamped(a, b, k as f32 / count as f32));
                points.for_each(|at| self.cost_at(poly_ref, at).into_iter().for_each(|cost| visit(at, cost)));
            }
        });
    }

    /// Visits the points of a grid that are in a polygon and in range, with their costs.
    pub fn visit_grid(
        &self,
        poly_ref: PolyRef,
        grid: JitteredGrid,
        part: &mut Vec<Vec2>,
        mut visit: impl FnMut(Vec2, f32),
    ) {
        let mut bounds = Rect::EMPTY;
        self.visit_parts(poly_ref, part, |part| {
            let rect = Rect::around(part.iter().copied());
            bounds = Rect { min: bounds.min.min(rect.min), max: bounds.max.max(rect.max) };
        });
        if bounds.min.x > bounds.max.x {
            return;
        }
        let edges = self.mesh.edges(poly_ref);
        grid.visit(bounds, |at| {
            if cyclic_pairs(edges).all(|(a, b)| exact_orientation(a.at, b.at, at) > 0.0) {
                self.cost_at(poly_ref, at).into_iter().for_each(|cost| visit(at, cost));
            }
        });
    }
}
