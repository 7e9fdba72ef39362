//! The settings of bakes, agents and links, as keywords and dictionaries.

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use wayfare::{Agent, BakeSettings, LeapSettings, Link, Vec3, VolumeSettings};

use super::geometry::Level;
use crate::convert::error::CallResult;
use crate::convert::frame::Frame;
use crate::convert::options::{Dict, Settings, apply, read, settings};
use crate::convert::value::Value;

settings!(BakeSettings: radius height climb slope gap min_island_area tile_size bounds fixed_radius threads);
settings!(VolumeSettings: center size cell max_radius refine radii regions threads);
settings!(Link: name kind two_way width area cost seconds capacity manual agent_types enabled snap tag);
settings!(Agent: facing radius height speed acceleration turn_rate stopping_distance auto_brake clearance smooth
    priority avoidance layers avoids separation flow fly altitude filter driver allow_off_mesh keep_place
    wait_at_doors);

pub fn agent_type(options: Option<&Dict>) -> CallResult<BakeSettings> {
    // The size is read first, since the other defaults depend on it.
    let sized = BakeSettings::default().with_options(options)?;
    BakeSettings::for_agent(sized.radius, sized.height).with_options(options)
}

/// Reads the settings of each agent type. By default there is one.
pub fn agent_types(agents: Option<Vec<Dict>>) -> CallResult<Vec<BakeSettings>> {
    agents.map_or(Ok(vec![BakeSettings::default()]), |all| all.iter().map(|own| agent_type(Some(own))).collect())
}

pub fn volume(options: Option<&Dict>) -> CallResult<VolumeSettings> {
    VolumeSettings::new(Vec3::ZERO, Vec3::ZERO).with_options(options)
}

pub fn leaps(options: Option<&Dict>) -> CallResult<LeapSettings> {
    let mut settings = LeapSettings::default();
    apply!(options, settings: drop_height jump_distance jump_height spacing threads);
    Ok(settings)
}

/// An agent is read from a dictionary that holds the arguments of `World.spawn`.
impl Value for Agent {
    fn read(given: &Bound<PyAny>) -> CallResult<Self> {
        let options = given.cast::<PyDict>().map_err(PyErr::from)?.copy()?;
        let position =
            options.get_item("position")?.ok_or_else(|| PyTypeError::new_err("an agent needs a position"))?;
        options.del_item("position")?;
        Self::at(read::<Vec3>("position", &position)?).with_options(Some(&options))
    }
}

/// Gives a link as the arguments of `World.add_link`.
pub fn link_dict<'py>(py: Python<'py>, frame: Frame, link: &Link) -> CallResult<Dict<'py>> {
    let fields = link.to_dict(py)?;
    fields.set_item("start", frame.game_point(link.from))?;
    fields.set_item("end", frame.game_point(link.to))?;
    Ok(fields)
}

/// Checks the settings of one agent type, and returns them with the defaults filled in.
#[pyfunction]
#[pyo3(signature = (**options))]
pub fn bake_settings<'py>(py: Python<'py>, options: Option<&Dict>) -> CallResult<Dict<'py>> {
    let settings = agent_type(options)?;
    settings.validate()?;
    settings.to_dict(py)
}

/// Checks the settings of a volume, and returns them with the defaults filled in. Given a level, the box is by default
/// the one round its triangles, with `headroom` metres more above them.
#[pyfunction]
#[pyo3(signature = (around = None, headroom = 0.0, **options))]
pub fn volume_settings<'py>(
    py: Python<'py>,
    around: Option<&Level>,
    headroom: f32,
    options: Option<&Dict>,
) -> CallResult<Dict<'py>> {
    let fitted = around.map(|level| VolumeSettings::around(&level.0, headroom)).transpose()?;
    let settings = fitted.unwrap_or(VolumeSettings::new(Vec3::ZERO, Vec3::ZERO)).with_options(options)?;
    settings.validate()?;
    settings.to_dict(py)
}
