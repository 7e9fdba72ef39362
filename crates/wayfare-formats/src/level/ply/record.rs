//! Keeps the properties of one PLY record that bear on geometry.

use ply_rs_bw::ply::{ElementDef, Property, PropertyAccess, PropertyAccessResult, PropertyType};
use wayfare::DVec3;

use crate::text::{NumberParser, quote};

/// The properties that hold a vertex's coordinates.
pub(super) const AXES: [&str; 3] = ["x", "y", "z"];

/// The two names that exporters give to a face's list of corners.
pub(super) const INDEX_LISTS: [&str; 2] = ["vertex_indices", "vertex_index"];

/// A vertex, a face or a list of triangle strips.
#[derive(Default)]
pub(super) struct PlyRecord {
    pub(super) position: DVec3,
    pub(super) indices: Vec<i64>,
}

impl PlyRecord {
    /// Parses a line of a text file.
    pub(super) fn parse(line: &str, element: &ElementDef, numbers: &mut NumberParser) -> Result<Self, String> {
        let (mut record, mut words) = (Self::default(), line.split_whitespace());
        for (name, property) in &element.properties {
            let mut next = || words.next().ok_or_else(|| format!("the line ends before all of `{name}` is given"));
            let word = next()?;
            if let PropertyType::List(..) = property.data_type {
                let length: usize = word.parse().map_err(|_| format!("{} is not the length of a list", quote(word)))?;
                let is_kept = INDEX_LISTS.contains(&name.as_str());
                if is_kept {
                    record.indices.clear();
                }
                for _ in 0..length {
                    let word = next()?;
                    if is_kept {
                        record.indices.push(word.parse().map_err(|_| format!("{} is not an index", quote(word)))?);
                    }
                }
            } else if let Some(axis) = axis_named(name) {
                record.position[axis] = numbers.parse(word)?;
            }
        }
        match words.next() {
            Some(word) if !word.starts_with('#') => Err(format!("{} follows its last property", quote(word))),
            _ => Ok(record),
        }
    }

    fn set_coordinate(&mut self, name: &str, value: impl Into<f64>) {
        if let Some(axis) = axis_named(name) {
            self.position[axis] = value.into();
        }
    }

    fn set_indices(&mut self, name: &str, list: Vec<impl Into<i64>>) {
        if INDEX_LISTS.contains(&name) {
            self.indices = list.into_iter().map(Into::into).collect();
        }
    }
}

fn axis_named(name: &str) -> Option<usize> {
    AXES.iter().position(|&axis| axis == name)
}

/// The crate fills a record of a binary file through this.
impl PropertyAccess for PlyRecord {
    fn new() -> Self {
        Self::default()
    }

    fn set_property(&mut self, name: &str, property: Property) -> PropertyAccessResult {
        match property {
            Property::Char(value) => self.set_coordinate(name, value),
            Property::UChar(value) => self.set_coordinate(name, value),
            Property::Short(value) => self.set_coordinate(name, value),
            Property::UShort(value) => self.set_coordinate(name, value),
            Property::Int(value) => self.set_coordinate(name, value),
            Property::UInt(value) => self.set_coordinate(name, value),
            Property::Float(value) => self.set_coordinate(name, value),
            Property::Double(value) => self.set_coordinate(name, value),
            Property::ListChar(list) => self.set_indices(name, list),
            Property::ListUChar(list) => self.set_indices(name, list),
            Property::ListShort(list) => self.set_indices(name, list),
            Property::ListUShort(list) => self.set_indices(name, list),
            Property::ListInt(list) => self.set_indices(name, list),
            Property::ListUInt(list) => self.set_indices(name, list),
            Property::ListFloat(_) | Property::ListDouble(_) => {}
        }
        PropertyAccessResult::Set
    }
}
