//! How to read a level.

use std::path::PathBuf;

use wayfare::{Area, Level};
use wayfare_formats::{AreaRule, ReadOptions, Up};

use crate::output::{Result, tell};

#[derive(clap::Args)]
#[command(next_help_heading = "Level")]
pub struct LevelFlags {
    /// Metres per unit of the level: 0.01 for centimetres
    #[arg(long, default_value_t = 1.0, value_name = "X", allow_negative_numbers = true)]
    scale: f64,
    /// The level's axis that points up; with z, a point x,y,z is read as x,z,-y
    #[arg(long, value_enum, default_value_t = Axis::Y, ignore_case = true, value_name = "AXIS")]
    up: Axis,
    /// Give AREA to triangles whose material, object or node name matches PATTERN, as in 'water=*lake*'; repeatable
    #[arg(long = "area", value_name = "AREA=PATTERN", value_parser = parse_rule)]
    areas: Vec<AreaRule>,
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
    pub fn read(&self, paths: &[PathBuf]) -> Result<Level> {
        let mut options = ReadOptions::default();
        options.scale = self.scale;
        options.areas.clone_from(&self.areas);
        options.up = match self.up {
            Axis::Y => Up::Y,
            Axis::Z => Up::Z,
        };
        let level = wayfare_formats::read_level(paths, &options)?;
        for area in level.areas().iter().filter(|&area| area != Area::GROUND) {
            if level.triangles().all(|(_, found)| found != area) {
                tell("warning", format!("no triangle got the area {:?}", level.areas().name(area).unwrap_or_default()));
            }
        }
        Ok(level)
    }
}
