//! Cuts obstacles, areas and doors into a baked tile.
//!
//! A shape is divided into convex parts. Each part's footprint on the ground is a convex outline, and the tile's
//! polygons are split along its sides. The pieces inside are then removed or marked.

mod body;
mod cut;
mod relief;
mod scale;
mod shape;
mod splitter;
mod stroke;
mod surface;

pub use body::Body;
pub(crate) use body::{Part, circle, convex_pieces};
pub use cut::{Clearance, Cutter, Effect, Gate, cut, stands_on};
pub(crate) use shape::Form;
pub use shape::Shape;
