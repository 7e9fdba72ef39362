//! The flags that say how level files are read.

use std::path::PathBuf;

use wayfare::Level;
use wayfare_formats::{AreaRule, BakeOptions, ReadOptions, Up};

use crate::output::{Result, print_diagnostic};

#[derive(clap::Args)]
#[command(next_help_heading = "Level")]
pub struct LevelFlags {
    /// Metres per unit of the level: 0.01 for centimetres [default: 1]
    #[arg(long, value_name = "X", allow_negative_numbers = true)]
    scale: Option<f64>,
    /// The level's axis that points up; with z, a point x,y,z is read as x,z,-y [default: y]
    #[arg(long, value_enum, ignore_case = true, value_name = "AXIS")]
    up: Option<Axis>,
    /// Give AREA to triangles whose material, object or node name matches PATTERN, as in 'water=*lake*'; repeatable
    #[arg(long = "area", value_name = "AREA=PATTERN", value_parser = parse_rule)]
    areas: Vec<AreaRule>,
    /// Leave out the triangles that have a name which matches PATTERN; repeatable
    #[arg(long, value_name = "PATTERN")]
    ignore: Vec<String>,
    /// Leave out all triangles but those that match PATTERN; repeatable
    #[arg(long, value_name = "PATTERN")]
    only: Vec<String>,
    /// Let the triangles that match PATTERN block agents, but give them no mesh; repeatable
    #[arg(long, value_name = "PATTERN")]
    unwalkable: Vec<String>,
    /// Do not trust the winding of the triangles that match PATTERN; repeatable
    #[arg(long, value_name = "PATTERN")]
    two_sided: Vec<String>,
    /// Let a glTF file's buffers, or a Tiled map's tilesets and templates, lie anywhere in this folder too
    #[arg(long, value_name = "FOLDER")]
    buffer_folder: Option<PathBuf>,
    /// Read this scene of a glTF file: its name, or its number from 0 [default: the file's default scene]
    #[arg(long, value_name = "NAME")]
    gltf_scene: Option<String>,
    /// Read a PNG or RAW file as terrain, in which white is this high and black is at 0
    #[arg(long, value_name = "METRES", allow_negative_numbers = true)]
    heightmap: Option<f64>,
    /// Read a PNG file as a 2D level, in which light pixels are floor and dark ones are walls
    #[arg(long)]
    mask: bool,
    /// The side of a pixel of a heightmap or a mask, or of a cell of a .map or a Tiled map [default: 1]
    #[arg(long, value_name = "METRES", allow_negative_numbers = true)]
    cell: Option<f64>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Axis {
    Y,
    Z,
}

fn parse_rule(text: &str) -> std::result::Result<AreaRule, &'static str> {
    let (area, pattern) = text.split_once('=').ok_or("write it as AREA=PATTERN, such as 'water=*lake*'")?;
    Ok(AreaRule::new(pattern, area))
}

impl LevelFlags {
    /// Returns the flags as options that replace a scene's own settings.
    pub fn options(&self) -> BakeOptions {
        let mut options = BakeOptions::default();
        (options.scale, options.areas) = (self.scale, self.areas.clone());
        (options.ignore, options.only) = (self.ignore.clone(), self.only.clone());
        (options.unwalkable, options.two_sided) = (self.unwalkable.clone(), self.two_sided.clone());
        options.mask = self.mask.then_some(true);
        options.buffer_folder = self.buffer_folder.clone();
        (options.gltf_scene, options.heightmap, options.cell) = (self.gltf_scene.clone(), self.heightmap, self.cell);
        options.up = self.up.map(|axis| match axis {
            Axis::Y => Up::Y,
            Axis::Z => Up::Z,
        });
        options
    }

    /// Reads the files of one level, and warns of the patterns that match nothing.
    pub fn read(&self, paths: &[PathBuf]) -> Result<Level> {
        let (given, mut options) = (self.options(), ReadOptions::default());
        options.scale = given.scale.unwrap_or(options.scale);
        (options.up, options.areas) = (given.up.unwrap_or(options.up), given.areas);
        (options.ignore, options.only) = (given.ignore, given.only);
        (options.unwalkable, options.two_sided) = (given.unwalkable, given.two_sided);
        options.mask = self.mask;
        options.buffer_folder = given.buffer_folder;
        (options.gltf_scene, options.heightmap, options.cell) = (given.gltf_scene, given.heightmap, given.cell);
        let (level, warnings) = wayfare_formats::read_level_with_warnings(paths, &options)?;
        warnings.iter().for_each(|warning| print_diagnostic("warning", warning));
        Ok(level)
    }
}
