//! Navigation for fliers: `volume` is the octree of free space, and `search` finds paths through it.

pub mod search;
pub mod volume;
