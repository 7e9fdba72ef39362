//! The questions that users ask of a mesh.

mod batch;
mod ground;
mod handle;
mod location;
mod path;
mod paths;
mod ray;
mod route;
mod search;
mod surroundings;

pub use batch::BatchSettings;
pub use handle::Query;
pub use location::{Location, Position};
pub use path::{InvalidReason, Path, PathLink, PathStatus};
pub use ray::{Crossed, Ray};
pub use route::Route;
pub use search::{Search, SearchStatus};
pub use surroundings::Wall;
