//! The ids of polygons, islands, links, doors and obstacles.

/// A polygon of one version of a mesh. An edit to its tile makes the id stale, and a stale id is refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PolygonId {
    pub(crate) poly_ref: PolyRef,
    pub(crate) stamp: u32,
}

/// A connected part of one version of a mesh. No path leads from one island to another; within one, filters, shut
/// doors and one-way links can still block the way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct IslandId(pub(crate) u32);

/// A link between two points. Ids are never reused, so a stale one is refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct LinkId(pub(crate) u64);

/// A door of a world. Ids are never reused, so a stale one is refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct DoorId(pub(crate) u64);

/// An obstacle of a world. Ids are never reused, so a stale one is refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ObstacleId(pub(crate) u64);

/// The address of a polygon: its tile's slot in the table, and its index in that tile. Unlike a [`PolygonId`], it
/// cannot tell whether it is stale.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PolyRef {
    pub slot: u32,
    pub index: u32,
}

impl PolyRef {
    /// The reference that stands for the far side of a wall.
    pub const NONE: Self = Self { slot: u32::MAX, index: u32::MAX };

    /// Both fields in one number, which compares without a branch.
    #[inline(always)]
    pub fn key(self) -> u64 {
        u64::from(self.index) << 32 | u64::from(self.slot)
    }

    #[inline(always)]
    pub fn is_none(self) -> bool {
        self.slot == u32::MAX
    }
}
