//! The public queries on a mesh: points, paths, rays and flow fields. They check their input, snap it to the mesh, and
//! call the algorithms in `search`.

mod batch;
mod find_path;
mod flow;
mod follow_ground;
mod height_cache;
mod location;
mod memory;
mod natural;
mod nearest;
mod path_result;
mod query_object;
mod ray;
mod route;
mod sliced;
mod slide;
mod surroundings;
mod tactics;
mod write_path;

pub use batch::BatchSettings;
pub use flow::{FlowField, FlowSample};
pub use location::{Endpoint, Location};
pub use path_result::{InvalidReason, Path, PathLink, PathStatus};
pub use query_object::Query;
pub(crate) use query_object::{DEFAULT_SNAP, MAX_DISTANCE};
pub use ray::{CrossedPolygons, Ray};
pub use route::Route;
pub(crate) use sliced::SlicedState;
pub use sliced::{Search, SearchStatus};
pub(crate) use slide::slide;
pub use surroundings::Wall;
pub use tactics::{Candidate, Danger, PathCosts, Reach};
