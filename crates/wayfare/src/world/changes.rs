//! What a publish changed.

use glam::Vec3;

use crate::math::geometry::Rect;
use crate::mesh::{LinkId, TileCoord};

/// Past this many, the boxes of several publishes become one, so that a crowd that never steps does not hoard them.
const MAX_BOXES: usize = 1 << 16;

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
    /// Those of the links looked at that are on and have an end with no mesh in reach.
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

    /// Adds what a later publish means for routes.
    pub(crate) fn absorb(&mut self, later: &Self) {
        self.bounds.extend(&later.bounds);
        self.air.extend(&later.air);
        for boxes in [&mut self.bounds, &mut self.air].into_iter().filter(|boxes| boxes.len() > MAX_BOXES) {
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
