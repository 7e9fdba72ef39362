//! The questions that users ask of a mesh.

mod batch;
mod flow;
mod ground;
mod handle;
mod heights;
mod location;
mod path;
mod paths;
mod ray;
mod route;
mod search;
mod spare;
mod surroundings;

pub use batch::BatchSettings;
pub use flow::{FlowField, FlowSample};
pub use handle::Query;
pub(crate) use handle::{DEFAULT_SNAP, MAX_DISTANCE};
pub use location::{Endpoint, Location};
pub use path::{InvalidReason, Path, PathLink, PathStatus};
pub(crate) use ray::slide;
pub use ray::{CrossedPolygons, Ray};
pub use route::Route;
pub(crate) use search::Slices;
pub use search::{Search, SearchStatus};
pub use surroundings::Wall;
