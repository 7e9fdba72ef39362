//! What ground and links cost to a search. Most searches use a filter's rules, and a query with costs of its own
//! supplies another implementation.

use super::filter::FilterRules;
use super::ids::PolyRef;
use super::linked_tile::{LinkEnd, LinkedPoly};
use super::navmesh::MeshData;

pub trait Pricing {
    /// Returns the cost of a metre in a polygon, which is infinite if the polygon may not be entered.
    fn rate_at(&self, poly_ref: PolyRef, polygon: LinkedPoly) -> f32;

    /// Returns the cost of crossing a link from this end, which is infinite if the link may not be used.
    fn link_cost(&self, end: &LinkEnd) -> f32;

    /// Looks a polygon up and returns its rate. That is infinite for [`PolyRef::NONE`].
    #[inline]
    fn rate_in(&self, mesh: &MeshData, poly_ref: PolyRef) -> f32 {
        let linked = mesh.linked_tiles.get(poly_ref.slot);
        linked.map_or(f32::INFINITY, |linked| self.rate_at(poly_ref, linked.polygon(poly_ref.index)))
    }
}

impl Pricing for FilterRules {
    #[inline]
    fn rate_at(&self, _: PolyRef, polygon: LinkedPoly) -> f32 {
        self.rate_of(polygon)
    }

    #[inline]
    fn link_cost(&self, end: &LinkEnd) -> f32 {
        let rate = self.rates[end.area.index()];
        if rate.is_finite() { end.cost * rate } else { rate }
    }
}
