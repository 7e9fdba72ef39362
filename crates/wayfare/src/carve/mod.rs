//! Cuts obstacles, areas and doors into a baked tile.
//!
//! A shape is divided into convex parts. Each part's footprint on the ground is a convex outline, and the tile's
//! polygons are split along its sides. The pieces inside are then removed or marked.

mod placed_shape;
mod cut;
mod ground_profile;
mod scale;
mod shape;
mod splitter;
mod footprint;
mod triangulate;

pub use placed_shape::PlacedShape;
pub(crate) use placed_shape::{ConvexPart, circle, convex_pieces};
pub use cut::{Clearance, Cutter, Effect, DoorSet, cut, stands_on};
pub(crate) use shape::ShapeKind;
pub use shape::Shape;
