//! Scene files: TOML that describes a level, its items, its agents and timed events.
//!
//! Reading and building are separate steps. `file` parses the text into a [`Scene`], which holds a spec for each table
//! and remembers its lines for error messages. `build` then bakes the level and adds the specs to the world, which
//! gives a [`Stage`]. The agents and events form the [`Script`], which `crate::sim` runs.

mod agents;
mod around;
mod build;
mod check;
mod connection;
mod file;
mod findings;
mod items;
mod moves;
mod options;
mod script;
mod shape;
mod shards;
mod span;
mod stage;
mod table;
mod volume;

pub(crate) use agents::GroupSpec;
pub use file::Scene;
pub use findings::BakeFinding;
pub use items::link_kind_name;
pub(crate) use moves::{MoveOptions, TargetSpec};
pub use options::BakeOptions;
pub(crate) use script::{Action, Command, Script, ScriptEvent, Selection};
pub use shards::merge_shards;
pub(crate) use span::{TableSpan, unknown};
pub(crate) use stage::MovingObstacle;
pub use stage::Stage;
