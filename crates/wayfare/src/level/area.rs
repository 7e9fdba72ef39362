//! Kinds of ground, with their names and default costs.

use crate::error::{Error, check_range};
use crate::limits::{MAX_AREAS, MAX_COST, MIN_COST};

/// The longest name of an area, in bytes.
const MAX_NAME: usize = 255;

/// A kind of ground, such as mud or road. Create one with [`Areas::define`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Area(pub(crate) u8);

impl Area {
    /// Plain ground, named `ground`: the area of everything that is not marked otherwise.
    pub const GROUND: Self = Self(0);

    /// The area's number, from 0 to 31, in the order of definition.
    pub fn index(self) -> usize {
        usize::from(self.0) % MAX_AREAS
    }

    /// The area of this number, from 0 to 31.
    pub fn from_index(index: usize) -> Result<Self, Error> {
        check_range("area", index as f32, 0.0, (MAX_AREAS - 1) as f32).map(|_| Self(index as u8))
    }

    pub(crate) fn bit(self) -> u32 {
        1 << self.index()
    }
}

/// A table of up to 32 named areas. Each has a cost and is included or excluded. Queries use these defaults unless
/// their filter overrides them.
#[derive(Clone, Debug, PartialEq)]
pub struct Areas {
    names: Vec<String>,
    pub(crate) costs: [f32; MAX_AREAS],
    /// A bit for each excluded area.
    pub(crate) excluded: u32,
}

impl Default for Areas {
    fn default() -> Self {
        Self { names: vec!["ground".to_owned()], costs: [1.0; MAX_AREAS], excluded: 0 }
    }
}

impl Areas {
    /// Returns the area of this name. A new name is added with cost 1.
    pub fn define(&mut self, name: &str) -> Result<Area, Error> {
        if let Some(area) = self.find(name) {
            return Ok(area);
        }
        if name.is_empty() || name.len() > MAX_NAME {
            return Err(Error::value("area name", format!("must have 1 to {MAX_NAME} bytes, not {}", name.len())));
        }
        if self.names.len() == MAX_AREAS {
            return Err(Error::TooLarge(format!("no room for the area {name:?}: the limit is {MAX_AREAS} areas")));
        }
        self.names.push(name.to_owned());
        Ok(Area(self.names.len() as u8 - 1))
    }

    /// Returns the area of this name, adding it if it is new, and sets its [cost](Self::set_cost).
    pub fn define_with_cost(&mut self, name: &str, cost: f32) -> Result<Area, Error> {
        let (cost, area) = (check_cost(cost)?, self.define(name)?);
        self.costs[area.index()] = cost;
        Ok(area)
    }

    /// The area of this name, if there is one.
    pub fn find(&self, name: &str) -> Option<Area> {
        self.iter().find(|&area| self.name(area) == Some(name))
    }

    /// The name of an area, if this table defines it.
    pub fn name(&self, area: Area) -> Option<&str> {
        self.names.get(area.index()).map(String::as_str)
    }

    /// Every defined area, in order.
    pub fn iter(&self) -> impl Iterator<Item = Area> + use<> {
        (0..self.names.len() as u8).map(Area)
    }

    /// What a metre of this area costs, in metres of plain ground.
    pub fn cost(&self, area: Area) -> f32 {
        self.costs[area.index()]
    }

    /// Sets what a metre of this area costs, from 0.001 to 1000. A high cost only discourages an area. To forbid one,
    /// exclude it with [`set_included`](Self::set_included).
    pub fn set_cost(&mut self, area: Area, cost: f32) -> Result<(), Error> {
        self.costs[area.index()] = check_cost(cost)?;
        Ok(())
    }

    /// Whether queries may enter this area.
    pub fn is_included(&self, area: Area) -> bool {
        self.excluded & area.bit() == 0
    }

    /// Sets whether queries may enter this area.
    pub fn set_included(&mut self, area: Area, included: bool) {
        self.excluded = if included { self.excluded & !area.bit() } else { self.excluded | area.bit() };
    }
}

pub(crate) fn check_cost(cost: f32) -> Result<f32, Error> {
    check_range("cost", cost, MIN_COST, MAX_COST)
}
