//! Rectangles of columns.

use glam::IVec2;

use crate::bake::heightfield::GroundNode;
use crate::bake::metrics::BakeMetrics;

/// Columns from `min` to `max`, both included.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ColumnBounds {
    pub min: IVec2,
    pub max: IVec2,
}

impl ColumnBounds {
    pub(super) const EMPTY: Self = Self { min: IVec2::MAX, max: IVec2::MIN };

    /// The tile's own columns.
    pub(super) fn of_tile(metrics: &BakeMetrics) -> Self {
        Self { min: IVec2::splat(metrics.margin), max: IVec2::splat(metrics.margin + metrics.cells - 1) }
    }

    #[inline]
    pub(super) fn with(self, at: IVec2) -> Self {
        Self { min: self.min.min(at), max: self.max.max(at) }
    }

    pub fn grown(self, by: i32) -> Self {
        Self { min: self.min - by, max: self.max + by }
    }

    #[inline]
    pub fn contains(&self, at: IVec2) -> bool {
        (at.x >= self.min.x) & (at.y >= self.min.y) & (at.x <= self.max.x) & (at.y <= self.max.y)
    }
}

#[inline]
pub fn column_of(node: &GroundNode) -> IVec2 {
    IVec2::new(node.x.into(), node.z.into())
}
