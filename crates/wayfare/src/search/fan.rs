//! Iterates over the fan of polygons round a vertex.

use glam::Vec2;

use crate::math::geometry::{next_index, previous_index};
use crate::mesh::{MeshData, PolyRef, Pricing};

/// More polygons than this round one vertex means that the mesh is damaged.
pub const MAX_FAN: usize = 1 << 16;

/// The side on which a walk keeps a vertex.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TurnSide {
    Left,
    Right,
}

impl TurnSide {
    pub fn other(self) -> Self {
        if self == Self::Left { Self::Right } else { Self::Left }
    }
}

/// One polygon of a fan, and the edge by which the walk leaves it.
#[derive(Clone, Copy)]
pub struct FanStep {
    pub poly_ref: PolyRef,
    pub rate: f32,
    /// The vertex's index among its tile's edges.
    pub vertex: u32,
    /// The other end of that edge, and what lies across it.
    pub tip: Vec2,
    pub next: PolyRef,
}

/// The polygons round `vertex`, from `first` until a wall, forbidden ground or `first` again.
#[inline]
pub fn fan<'a>(
    mesh: &'a MeshData,
    pricing: &'a impl Pricing,
    first: PolyRef,
    vertex: Vec2,
    side: TurnSide,
) -> impl Iterator<Item = FanStep> + 'a {
    let mut poly_ref = first;
    std::iter::from_fn(move || {
        let linked = mesh.linked_tiles.get(poly_ref.slot)?;
        let polygon = linked.polygon(poly_ref.index);
        let (edges, rate) = (linked.edges(polygon), pricing.rate_at(poly_ref, polygon));
        let k = edges.iter().position(|edge| edge.at == vertex).filter(|_| rate.is_finite())?;
        let (tip, next) = match side {
            TurnSide::Left => (edges[previous_index(k, edges.len())].at, edges[previous_index(k, edges.len())].to),
            TurnSide::Right => (edges[next_index(k, edges.len())].at, edges[k].to),
        };
        let around = FanStep { poly_ref, rate, vertex: polygon.first + k as u32, tip, next };
        poly_ref = if next == first { PolyRef::NONE } else { next };
        Some(around)
    })
    .take(MAX_FAN)
}
