//! Iterates over the fan of polygons round a vertex.

use glam::Vec2;

use crate::math::geometry::{after, before};
use crate::mesh::filter::FilterRules;
use crate::mesh::{MeshData, PolyRef};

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
    pub key: PolyRef,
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
    rules: &'a FilterRules,
    first: PolyRef,
    vertex: Vec2,
    side: TurnSide,
) -> impl Iterator<Item = FanStep> + 'a {
    let mut key = first;
    std::iter::from_fn(move || {
        let linked_tile = mesh.linked_tiles.get(key.slot)?;
        let face = linked_tile.face(key.index);
        let (edges, rate) = (linked_tile.edges(face), rules.rate_of(face));
        let k = edges.iter().position(|edge| edge.at == vertex).filter(|_| rate.is_finite())?;
        let (tip, next) = match side {
            TurnSide::Left => (edges[before(k, edges.len())].at, edges[before(k, edges.len())].to),
            TurnSide::Right => (edges[after(k, edges.len())].at, edges[k].to),
        };
        let around = FanStep { key, rate, vertex: face.first + k as u32, tip, next };
        key = if next == first { PolyRef::NONE } else { next };
        Some(around)
    })
    .take(MAX_FAN)
}
