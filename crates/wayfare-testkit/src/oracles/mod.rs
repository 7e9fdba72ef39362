//! Works out the right answers to queries by brute force, for tests to compare the library's answers with.

mod analytic_shape;
mod area_grid;
mod convex_solids;
mod line_of_sight;
mod visibility;

pub use analytic_shape::AnalyticShape;
pub use area_grid::AreaGrid;
pub use convex_solids::{ConvexSolids, WalkLimits};
pub use line_of_sight::first_crossing;
pub use visibility::VisibilityGraph;
