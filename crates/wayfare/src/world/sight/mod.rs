//! Gives a world's published version a [`Sight`](crate::Sight).
//!
//! Nothing is built until a user asks. `cache` then brings the last sight up to date with the published level and items,
//! which it gets by undoing the unpublished edits. `surfaces` turns an item into triangles, and `file` stores in a snapshot
//! what is needed to undo the edits. `supplied` follows the triangles that a game hands in tile by tile.

mod cache;
mod file;
mod supplied;
mod surfaces;

pub use cache::SightCache;
