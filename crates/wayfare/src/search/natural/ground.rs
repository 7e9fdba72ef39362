//! The ground that a line is shaped on, with its costs, and the points of that line.

use glam::Vec2;

use crate::mesh::filter::FilterRules;
use crate::mesh::{MeshData, PolyRef, Pricing};

/// A point of a line, or one that has been moved off it.
#[derive(Clone, Copy, Debug)]
pub struct LinePoint {
    pub at: Vec2,
    pub poly_ref: PolyRef,
    /// The metres along the original line of the point that this one stands for.
    pub along: f32,
}

#[derive(Clone, Copy)]
pub struct PricedGround<'a> {
    pub mesh: &'a MeshData,
    pub rules: &'a FilterRules,
    /// A query's own costs, which replace those of the rules. They allow no ground that the rules forbid.
    pub own_costs: Option<&'a dyn Pricing>,
}

impl PricedGround<'_> {
    /// The cost of a metre in a polygon, which is infinite behind a wall.
    #[inline]
    pub fn rate(&self, poly_ref: PolyRef) -> f32 {
        self.own_costs.map_or_else(|| self.mesh.rate(poly_ref, self.rules), |own| own.rate_in(self.mesh, poly_ref))
    }

    /// No ground that the rules allow costs more than this.
    #[inline]
    pub fn max_rate(&self) -> f32 {
        if self.own_costs.is_some() { f32::INFINITY } else { self.rules.max_rate }
    }
}
