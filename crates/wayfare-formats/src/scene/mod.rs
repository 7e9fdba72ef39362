//! Scene files.

mod audit;
mod build;
mod cast;
mod connection;
mod file;
mod findings;
mod items;
mod options;
mod orders;
mod script;
mod shards;
mod solid;
mod spot;
mod table;
mod volume;

pub use build::Stage;
pub(crate) use cast::Group;
pub use file::Scene;
pub use findings::BakeFinding;
pub use items::link_kind_name;
pub use options::BakeOptions;
pub(crate) use orders::{Manner, Target};
pub(crate) use script::{Action, Command, Cue, Script, Selection};
pub use shards::merge_shards;
pub(crate) use spot::{Spot, unknown};
