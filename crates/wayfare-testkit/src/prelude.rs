//! Exports the library's public API and the common helpers, for a test to import in one line.

pub use glam::vec3;
pub use wayfare::*;

pub use crate::assertions::*;
pub use crate::crowd_sim::CrowdSim;
pub use crate::filters::*;
pub use crate::geometry::*;
pub use crate::oracles::*;
pub use crate::queries::*;
pub use crate::random::{Random, for_each_seed};
pub use crate::scenes::{agents::*, air::*, levels::*, meshes::*};
pub use crate::{TestResult, with};
