//! The obstacles, doors and area volumes that are in a volume, with their exact shapes.

use std::sync::{Arc, OnceLock};

use glam::Vec3;

use super::aabb::Aabb;
use super::convex::{ItemPart, ItemShape};
use super::frame::VolumeFrame;
use crate::level::area::Area;
use crate::math::bvh::Bvh;
use crate::math::geometry::{greater, lesser};
use crate::mesh::DoorId;
use crate::mesh::filter::UNLOCKED;

/// An area is filled with cubes of which at most twice this many span it, so a vast area costs no more than a small
/// one.
pub const AREA_CUBES: f32 = 256.0;

/// What kind of item something is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum VolumeItemKind {
    Obstacle,
    /// A door, with its lock: [`UNLOCKED`] if it is open, and otherwise the number of its key, if it has one.
    Door(u8),
    Area(Area),
}

/// An obstacle, door or area volume as a world describes it, in metres.
#[derive(Clone, Debug, PartialEq)]
pub struct VolumeItemDef {
    pub id: u64,
    pub kind: VolumeItemKind,
    pub geometry: ItemShape,
}

/// An item with its convex parts and its box, in cells.
pub struct VolumeItem {
    pub def: VolumeItemDef,
    pub parts: Vec<ItemPart>,
    pub aabb: Aabb,
}

/// What decides which items a flier gets past.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ItemAccess {
    /// A bit for each key that the flier holds.
    pub keys: u32,
    /// A bit for each area that the flier keeps out of.
    pub excluded: u32,
}

/// All items of a volume, with an index that is built on first use.
#[derive(Default)]
pub struct VolumeItems {
    /// The items in the order of their ids.
    pub all: Vec<Arc<VolumeItem>>,
    /// The keys that fit any shut door, and the areas that any item has. No other bit of a filter matters.
    pub in_use: ItemAccess,
    pub has_doors: bool,
    bvh: OnceLock<Bvh>,
}

impl VolumeItem {
    pub fn new(placed: VolumeItemDef, frame: &VolumeFrame) -> Self {
        let parts = placed.geometry.parts(frame);
        Self { aabb: Aabb::around(parts.iter().flat_map(|part| [part.aabb.min, part.aabb.max])), parts, def: placed }
    }

    /// Returns the side of the cubes that the item may be filled with, in cells. It is 0 for all but areas.
    pub fn coarseness(&self) -> f32 {
        if matches!(self.def.kind, VolumeItemKind::Area(_)) {
            (self.aabb.max - self.aabb.min).max_element() / AREA_CUBES
        } else {
            0.0
        }
    }

    /// Returns a box round all that the item may fill.
    pub fn reach(&self) -> Aabb {
        self.aabb.grown(self.coarseness())
    }

    /// Returns the fractions of a segment at which it first enters the item and last leaves it.
    pub fn clip(&self, ends: [Vec3; 2]) -> Option<[f32; 2]> {
        self.parts.iter().filter_map(|part| part.clip(ends)).reduce(|a, b| [lesser(a[0], b[0]), greater(a[1], b[1])])
    }
}

impl ItemAccess {
    /// Whether an item of this kind is solid to a flier with this access.
    pub fn is_stopped_by(self, role: VolumeItemKind) -> bool {
        match role {
            VolumeItemKind::Obstacle => true,
            VolumeItemKind::Door(lock) => lock != UNLOCKED && self.keys.checked_shr(lock.into()).unwrap_or(0) & 1 == 0,
            VolumeItemKind::Area(area) => self.excluded & area.bit() != 0,
        }
    }
}

impl VolumeItems {
    pub fn new(mut all: Vec<Arc<VolumeItem>>) -> Self {
        all.sort_by_key(|item| item.def.id);
        let (mut in_use, mut has_doors) = (ItemAccess::default(), false);
        for item in &all {
            match item.def.kind {
                VolumeItemKind::Door(lock) => {
                    (in_use.keys, has_doors) = (in_use.keys | 1u32.checked_shl(lock.into()).unwrap_or(0), true)
                }
                VolumeItemKind::Area(area) if area != Area::GROUND => in_use.excluded |= area.bit(),
                _ => {}
            }
        }
        Self { all, in_use, has_doors, bvh: OnceLock::new() }
    }

    fn bvh(&self) -> &Bvh {
        self.bvh.get_or_init(|| Bvh::new(&Vec::from_iter(self.all.iter().map(|item| (item.aabb.min, item.aabb.max)))))
    }

    /// Visits at least the items that a segment touches.
    pub fn along<'a>(&'a self, ends: [Vec3; 2], slack: f32, mut visit: impl FnMut(&'a VolumeItem)) {
        self.bvh().along_segment(ends, slack, |number| visit(&self.all[number]));
    }

    /// Visits the doors that a segment touches, each with the fraction at which the segment enters it, and its lock.
    pub fn doors_along(&self, ends: [Vec3; 2], mut visit: impl FnMut(DoorId, f32, u8)) {
        self.along(ends, 0.0, |item| {
            if let VolumeItemKind::Door(lock) = item.def.kind
                && let Some([enters, _]) = item.clip(ends)
            {
                visit(DoorId(item.def.id), enters, lock);
            }
        });
    }

    /// Visits the items whose boxes overlap this one.
    pub fn in_box<'a>(&'a self, aabb: Aabb, mut visit: impl FnMut(&'a VolumeItem)) {
        self.bvh().in_box((aabb.min, aabb.max), |number| {
            if self.all[number].aabb.overlaps(aabb) {
                visit(&self.all[number]);
            }
        });
    }
}
