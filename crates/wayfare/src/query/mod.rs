//! The public queries on a mesh: points, paths, rays and flow fields. They check their input, snap it to the mesh, and
//! call the algorithms in `search`.

mod batch;
mod flow;
mod ground;
mod handle;
mod heights;
mod location;
mod nearest;
mod path;
mod paths;
mod ray;
mod route;
mod search;
mod slide;
mod spare;
mod surroundings;
mod write_path;

pub use batch::BatchSettings;
pub use flow::{FlowField, FlowSample};
pub use handle::Query;
pub(crate) use handle::{DEFAULT_SNAP, MAX_DISTANCE};
pub use location::{Endpoint, Location};
pub use path::{InvalidReason, Path, PathLink, PathStatus};
pub use ray::{CrossedPolygons, Ray};
pub use route::Route;
pub(crate) use search::Slices;
pub use search::{Search, SearchStatus};
pub(crate) use slide::slide;
pub use surroundings::Wall;
