//! Reads keyword arguments into the fields of the library's settings.

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use wayfare::{AgentId, AgentType, AgentTypes, Area, Avoidance, Driver, Facing, Publishing, Quat, Vec3, VolumeRegion};

use crate::error::{CallResult, refuse};
use crate::level::Filter;

/// A field's type that can be read from a Python object.
pub trait Value: Sized {
    fn read(given: &Bound<PyAny>) -> CallResult<Self>;
}

macro_rules! values {
    ($($($name:ty),+ => |$given:ident| $read:expr;)*) => {$($(
        impl Value for $name {
            fn read($given: &Bound<PyAny>) -> CallResult<Self> {
                Ok($read)
            }
        }
    )+)*};
}

values! {
    bool, u8, u32, u64, usize, f32, String => |given| given.extract()?;
    Vec3 => |given| given.extract::<[f32; 3]>()?.into();
    Quat => |given| Quat::from_array(given.extract()?);
    Area => |given| Area::from_index(given.extract()?)?;
    AgentTypes => |given| given.extract::<Vec<usize>>()?.into_iter().map(AgentType::from_index).collect::<Result<_, _>>()?;
    wayfare::Filter => |given| given.cast::<Filter>().map_err(PyErr::from)?.get().0.clone();
    Vec<VolumeRegion> => |given| {
        let regions: Vec<([f32; 3], [f32; 3], f32)> = given.extract()?;
        regions.into_iter().map(|(center, size, cell)| VolumeRegion::new(center, size, cell)).collect()
    };
    Facing => |given| match given.extract::<u64>() {
        Ok(agent) => Facing::Agent(AgentId::from_bits(agent)),
        Err(_) if given.extract::<String>().is_ok() => choose(given, &[("ahead", Facing::Ahead), ("game", Facing::Game)])?,
        Err(_) => Facing::Point(Vec3::read(given)?),
    };
    Driver => |given| choose(given, &[("crowd", Driver::Crowd), ("game", Driver::Game), ("player", Driver::Player)])?;
    Avoidance => |given| {
        use Avoidance::*;
        choose(given, &[("off", Off), ("low", Low), ("medium", Medium), ("high", High)])?
    };
    Publishing => |given| {
        use Publishing::*;
        choose(given, &[("in_step", InStep), ("background", Background), ("when_ready", WhenReady)])?
    };
}

impl<T: Value> Value for Option<T> {
    fn read(given: &Bound<PyAny>) -> CallResult<Self> {
        (!given.is_none()).then(|| T::read(given)).transpose()
    }
}

pub fn choose<T: Clone>(given: &Bound<PyAny>, choices: &[(&str, T)]) -> CallResult<T> {
    let (word, names) = (given.extract::<String>()?, Vec::from_iter(choices.iter().map(|choice| choice.0)));
    let found = choices.iter().find(|choice| choice.0 == word).map(|choice| choice.1.clone());
    found.ok_or_else(|| refuse(format!("{word:?} is none of {}", names.join(", "))))
}

/// Reads one option. An error starts with the option's name.
pub fn read<T: Value>(name: &str, given: &Bound<PyAny>) -> CallResult<T> {
    let named =
        |error: PyErr| PyErr::from_type(error.get_type(given.py()), format!("{name}: {}", error.value(given.py())));
    Ok(T::read(given).map_err(|failure| named(failure.0))?)
}

pub fn unknown(name: &str, known: &[&str]) -> PyErr {
    PyTypeError::new_err(format!("there is no option {name:?}, only {}", known.join(", ")))
}

/// Sets the fields that the options name. Any other option is an error.
macro_rules! apply {
    ($options:expr, $target:ident: $($field:ident)+) => {
        for (name, value) in $options.into_iter().flatten() {
            match name.extract::<String>()?.as_str() {
                $(name @ stringify!($field) => $target.$field = $crate::options::read(name, &value)?,)+
                name => return Err($crate::options::unknown(name, &[$(stringify!($field)),+]).into()),
            }
        }
    };
}
pub(crate) use apply;

pub fn bake_settings(agents: Option<Vec<Bound<PyDict>>>) -> CallResult<Vec<wayfare::BakeSettings>> {
    let Some(agents) = agents else { return Ok(vec![Default::default()]) };
    let one = |options: &Bound<PyDict>| {
        // The size is read first, since the other defaults depend on it.
        let mut settings = wayfare::BakeSettings::default();
        for _ in 0..2 {
            settings = wayfare::BakeSettings::for_agent(settings.radius, settings.height);
            apply!(Some(options), settings: radius height climb slope gap min_island_area tile_size threads);
        }
        Ok(settings)
    };
    agents.iter().map(one).collect()
}

pub fn volume_settings(options: &Bound<PyDict>) -> CallResult<wayfare::VolumeSettings> {
    let mut settings = wayfare::VolumeSettings::new(Vec3::ZERO, Vec3::ZERO);
    apply!(Some(options), settings: center size cell max_radius regions threads);
    Ok(settings)
}
