//! Scene files.

mod build;
mod file;
mod items;
mod options;
mod solid;
mod spot;
mod table;

pub use build::Stage;
pub use file::Scene;
pub use items::link_kind_name;
pub use options::BakeOptions;
