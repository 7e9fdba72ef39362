//! Describes what a publish changed, so that only the paths that it affects need to be found again.

use glam::Vec3;

use crate::flight::volume::Aabb;
use crate::math::geometry::Rect;
use crate::mesh::{LinkId, TileCoord};

/// When merged changes have more boxes than this, one box replaces them. That bounds the memory of a crowd that is
/// never stepped.
const MAX_JOURNAL_BOXES: usize = 1 << 16;

/// The difference between a version of a world and the one before.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Changes {
    /// The number of the version that is now published.
    pub version: u64,
    /// The tiles whose polygons, doors or links changed for any agent type, in order.
    pub tiles: Vec<TileCoord>,
    /// Boxes, each by its lowest and highest corner, round the ground that may have changed.
    pub bounds: Vec<(Vec3, Vec3)>,
    /// Boxes round the space in which flights may have been blocked or freed, a flier's radius included.
    pub air: Vec<(Vec3, Vec3)>,
    /// The links that were edited, or whose ends moved, attached or came loose, in order.
    pub links: Vec<LinkId>,
    /// The enabled links that this publish tried to attach and could not, because an end has no mesh in reach or the
    /// way is blocked. [`World::dangling_ends`](crate::World::dangling_ends) checks all links.
    pub dangling: Vec<LinkId>,
    /// Whether the default cost or include bit of any area changed.
    pub costs_changed: bool,
    /// Whether a way may have opened, so that partial paths are worth another try.
    pub may_have_opened: bool,
    /// Where the ends of `links` were and are.
    pub(crate) link_ends: Vec<Rect>,
}

impl Changes {
    /// Whether every query gives the answer that it gave before.
    pub fn is_empty(&self) -> bool {
        self.tiles.is_empty() && self.air.is_empty() && self.links.is_empty() && !self.costs_changed
    }

    /// Whether a flight along a segment may have been blocked.
    pub(crate) fn crosses_flight(&self, leg: [Vec3; 2]) -> bool {
        self.air.iter().any(|&(min, max)| Aabb { min, max }.is_crossed(leg))
    }

    /// Merges in the changes of a later publish, apart from its version, its dangling links and its link ends.
    pub(crate) fn merge(&mut self, later: &Self) {
        self.bounds.extend(&later.bounds);
        self.air.extend(&later.air);
        for boxes in [&mut self.bounds, &mut self.air].into_iter().filter(|boxes| boxes.len() > MAX_JOURNAL_BOXES) {
            *boxes = boxes.iter().copied().reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).into_iter().collect();
        }
        self.tiles.extend(&later.tiles);
        self.tiles.sort();
        self.tiles.dedup();
        self.links.extend(&later.links);
        self.links.sort();
        self.links.dedup();
        self.costs_changed |= later.costs_changed;
        self.may_have_opened |= later.may_have_opened;
    }
}
