//! Which links to generate.

use crate::error::{Error, check_range, check_threads};
use crate::mesh::bake_settings::BakeSettings;

/// Which links [`NavMesh::generate_links`](crate::NavMesh::generate_links) makes. Lengths are metres.
/// The default makes none.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct LeapSettings {
    /// The highest ledge to drop from, from 0 to 200.
    pub drop_height: f32,
    /// The widest gap to cross, ledge to ledge, from 0 to 50. A drop may cross such a gap too.
    pub jump_distance: f32,
    /// The most that the ends of a jump differ in height, from 0 to 200. Default: the agent's climb.
    pub jump_height: Option<f32>,
    /// The least distance between links along one ledge, from 0.1 to 1000. Default: four times the agent's radius.
    pub spacing: Option<f32>,
    /// How many threads to use, up to 1024; 0 means all cores. It never changes the result.
    pub threads: usize,
}

/// The settings with their defaults filled in.
#[derive(Clone, Copy)]
pub(super) struct LeapLimits {
    pub drop_height: f32,
    pub jump_distance: f32,
    pub jump_height: f32,
    pub spacing: f32,
}

impl LeapSettings {
    /// Drops and jumps up to these sizes; 0 makes none of that kind.
    pub fn new(drop_height: f32, jump_distance: f32) -> Self {
        Self { drop_height, jump_distance, ..Self::default() }
    }

    /// Refuses, by name, the first setting that is out of range. Generating links does this itself.
    pub fn validate(&self) -> Result<(), Error> {
        check_range("drop_height", self.drop_height, 0.0, 200.0)?;
        check_range("jump_distance", self.jump_distance, 0.0, 50.0)?;
        check_range("jump_height", self.jump_height.unwrap_or(0.0), 0.0, 200.0)?;
        check_range("spacing", self.spacing.unwrap_or(1.0), 0.1, 1000.0)?;
        check_threads(self.threads).map(drop)
    }

    pub(super) fn limits(&self, agent: &BakeSettings) -> LeapLimits {
        LeapLimits {
            drop_height: self.drop_height,
            jump_distance: self.jump_distance,
            jump_height: self.jump_height.unwrap_or(agent.climb),
            spacing: self.spacing.unwrap_or(4.0 * agent.radius),
        }
    }
}
