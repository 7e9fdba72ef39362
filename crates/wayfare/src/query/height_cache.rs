//! A cache of the ground's height at path corners. Looking a height up on uneven ground is slow, and path after path
//! goes round the same corners.

use glam::{Vec2, Vec3};

use crate::math::geometry::{from_xz, to_xz};
use crate::mesh::{MeshData, PolyRef};

/// The cache has 1,024 entries, which keeps it within a processor's first-level cache.
const BITS: u32 = 10;

#[derive(Clone, Debug, Default)]
pub struct HeightCache {
    /// The entries, indexed by a hash of the point. The list is empty until uneven ground is met.
    known: Vec<(PolyRef, Vec3)>,
}

impl HeightCache {
    pub fn forget_mesh(&mut self) {
        self.known.clear();
    }

    /// As [`MeshData::on_ground`].
    #[inline]
    pub fn on_ground(&mut self, mesh: &MeshData, poly_ref: PolyRef, at: Vec2) -> Vec3 {
        let level = mesh.linked_tile(poly_ref.slot).polygon(poly_ref.index).level;
        if !level.is_nan() {
            return from_xz(at, level);
        }
        self.known.resize(1 << BITS, (PolyRef::NONE, Vec3::ZERO));
        let bits = |point: Vec2| u64::from(point.x.to_bits()) << 32 | u64::from(point.y.to_bits());
        let hash = (bits(at) ^ u64::from(poly_ref.index)).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - BITS);
        let entry = &mut self.known[hash as usize];
        if entry.0 != poly_ref || bits(to_xz(entry.1)) != bits(at) {
            *entry = (poly_ref, mesh.on_ground(poly_ref, at));
        }
        entry.1
    }
}
