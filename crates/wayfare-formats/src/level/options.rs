//! The options that say how level files are read.

use std::path::PathBuf;

use wayfare::DVec3;

/// How to read a level file.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ReadOptions {
    /// Metres per unit of the file: 0.01 for centimetres. Positive; 1 by default.
    pub scale: f64,
    /// The file's axis that points up.
    pub up: Up,
    /// Rules that give triangles an area by name. The first that matches counts; without one a triangle is plain
    /// ground.
    pub areas: Vec<AreaRule>,
    /// A folder in which a glTF file's buffers may lie, besides the file's own. A buffer anywhere else is an error,
    /// since a level could otherwise turn any file on the machine into vertices.
    pub buffer_folder: Option<PathBuf>,
}

impl Default for ReadOptions {
    fn default() -> Self {
        Self { scale: 1.0, up: Up::Y, areas: Vec::new(), buffer_folder: None }
    }
}

impl ReadOptions {
    /// Converts a point from the file's space to the world's. The conversion never mirrors, so windings stay.
    pub(super) fn to_world_space(&self, point: DVec3) -> DVec3 {
        match self.up {
            Up::Y => point * self.scale,
            Up::Z => DVec3::new(point.x, point.z, 0.0 - point.y) * self.scale,
        }
    }
}

/// The axis of a file that points up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Up {
    /// As in Wayfare and glTF.
    #[default]
    Y,
    /// As in most CAD tools: x, y, z is read as x, z, -y.
    Z,
}

/// Gives an area to the triangles that carry a certain name.
///
/// A triangle carries the names of its OBJ material, object and groups; of its glTF material, mesh, node and the nodes
/// above that; or of its solid in a text STL.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct AreaRule {
    /// A whole name, in which `*` stands for any text. Case is ignored.
    pub pattern: String,
    /// The name of the area.
    pub area: String,
}

impl AreaRule {
    /// The rule that gives `area` to names that match `pattern`.
    pub fn new(pattern: impl Into<String>, area: impl Into<String>) -> Self {
        Self { pattern: pattern.into(), area: area.into() }
    }
}
