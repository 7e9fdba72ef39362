//! The options that say how level files are read.

use std::path::PathBuf;

use wayfare::DVec3;

use super::format::{LevelFormat, PlanFormat};

/// How to read a level file.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ReadOptions {
    /// Metres per unit of the file: 0.01 for centimetres. Positive; 1 by default. An FBX file states its own unit,
    /// which this multiplies. It does not apply to a heightmap or a 2D level.
    pub scale: f64,
    /// The file's axis that points up. An FBX file is first turned by the axes that it states, so it seldom needs this.
    /// It does not apply to a heightmap or a 2D level.
    pub up: Up,
    /// Rules that give triangles an area by name. The first that matches counts; without one a triangle is plain
    /// ground.
    pub areas: Vec<AreaRule>,
    /// Triangles that have a name which matches one of these patterns are left out. Names and patterns are those of an
    /// [`AreaRule`], and `*` also matches a triangle that has no name.
    pub ignore: Vec<String>,
    /// If there are any of these patterns, the triangles that match none of them are left out.
    pub only: Vec<String>,
    /// Triangles that match one of these patterns [block, but get no mesh](wayfare::TriMesh::with_unwalkable_triangles).
    pub unwalkable: Vec<String>,
    /// The winding of triangles that match one of these patterns is [not trusted](wayfare::TriMesh::rewound).
    pub two_sided: Vec<String>,
    /// A folder in which a glTF file's buffers may lie, besides the file's own. A buffer anywhere else is an error,
    /// since a level could otherwise turn any file on the machine into vertices. It also widens where a Tiled map's
    /// tilesets and templates may lie.
    pub buffer_folder: Option<PathBuf>,
    /// The scene to read from each glTF file: its name, or its number from 0. Without this, the file's default scene is
    /// read, or else its first.
    pub gltf_scene: Option<String>,
    /// The height of a white pixel of a heightmap, in metres; black is at 0. A PNG or RAW file needs this.
    pub heightmap: Option<f64>,
    /// Whether a PNG file is a 2D level, in which light pixels are floor and dark ones are walls.
    pub mask: bool,
    /// The side of a pixel of a heightmap or a mask, or of a cell of a `.map` or a Tiled map, in metres. Without this,
    /// it is 1.
    pub cell: Option<f64>,
}

impl Default for ReadOptions {
    fn default() -> Self {
        Self {
            scale: 1.0,
            up: Up::Y,
            areas: Vec::new(),
            ignore: Vec::new(),
            only: Vec::new(),
            unwalkable: Vec::new(),
            two_sided: Vec::new(),
            buffer_folder: None,
            gltf_scene: None,
            heightmap: None,
            mask: false,
            cell: None,
        }
    }
}

impl ReadOptions {
    /// Returns the name of the option that a refusal of `check_ranges` or `check_relevance` is about.
    pub(crate) fn option_blamed_in(refusal: &str) -> Option<&'static str> {
        ["scale", "up", "gltf_scene", "heightmap", "mask", "cell", "ignore", "only"]
            .into_iter()
            .find(|&name| refusal.split(' ').next() == Some(name))
    }

    /// Refuses a length that is not positive. The error begins with the option's name.
    pub(super) fn check_ranges(&self) -> Result<(), String> {
        for (name, value) in [("scale", Some(self.scale)), ("heightmap", self.heightmap), ("cell", self.cell)] {
            if let Some(value) = value.filter(|value| !(*value > 0.0 && value.is_finite())) {
                return Err(format!("{name} must be a positive number, not {value}"));
            }
        }
        Ok(())
    }

    /// Refuses an option that none of a level's files would heed. The error begins with the option's name.
    pub(super) fn check_relevance(&self, formats: &[LevelFormat]) -> Result<(), String> {
        let has_heightmap = formats.iter().any(|format| format.is_heightmap());
        let has_cells = formats.iter().any(|format| format.has_cells());
        let has_only_cells = has_cells && formats.iter().all(|format| format.has_cells());
        let refusal = if self.gltf_scene.is_some() && !formats.contains(&LevelFormat::Gltf) {
            "gltf_scene applies to glTF files, and the level has none"
        } else if self.mask && !formats.contains(&LevelFormat::Plan(PlanFormat::Mask)) {
            "mask applies to PNG files, and the level has none"
        } else if self.mask && self.heightmap.is_some() && !has_heightmap {
            "mask and heightmap are two ways to read a PNG file; give only one"
        } else if self.heightmap.is_some() && !has_heightmap {
            "heightmap applies to PNG and RAW files, and the level has none"
        } else if self.cell.is_some() && !has_cells {
            "cell applies to heightmaps and 2D levels, and the level has none"
        } else if self.scale != 1.0 && has_only_cells && !has_heightmap {
            "scale does not apply to a 2D level, whose size is set by cell"
        } else if self.scale != 1.0 && has_only_cells {
            "scale does not apply to a heightmap, whose size is set by cell and heightmap"
        } else if self.up != Up::Y && has_only_cells {
            "up does not apply to a heightmap or a 2D level, whose heights are always along Y"
        } else {
            return Ok(());
        };
        Err(refusal.into())
    }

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
/// above that, and likewise in FBX; or of its solid in a text STL. In a Tiled map, patterns match the name and the
/// class of a layer and of the groups above it.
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
