//! Remembers what unpublished edits have replaced, since lines of sight follow the published world.
//!
//! The items and the level are kept as last edited. Their published state is that, with these old values put back. So a
//! world needs no second copy of either, and builds nothing until it is asked for a sight.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{Quat, Vec3};

use crate::carve::Shape;
use crate::level::TriMesh;
use crate::sight::SightBlocker;

/// An enabled obstacle or a shut door, in its place.
#[derive(Clone, PartialEq)]
pub struct BlockingItem {
    pub blocker: SightBlocker,
    pub shape: Shape,
    pub pose: (Vec3, Quat),
}

/// For each id that a batch has edited, what blocked sight before its first edit; `None` if nothing did.
#[derive(Clone, Default)]
pub struct Replaced {
    pub items: BTreeMap<u64, Option<BlockingItem>>,
    pub geometry: BTreeMap<u32, Option<Arc<TriMesh>>>,
}

impl Replaced {
    pub fn is_empty(&self) -> bool {
        self.items.is_empty() && self.geometry.is_empty()
    }

    /// Takes in the values of an older batch, which count where both have one.
    pub fn merge_older(&mut self, mut older: Self) {
        self.items.append(&mut older.items);
        self.geometry.append(&mut older.geometry);
    }
}
