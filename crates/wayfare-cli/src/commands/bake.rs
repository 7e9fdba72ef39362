//! `wayfare bake`.

use std::fmt::{self, Display};
use std::path::PathBuf;

use serde::{Serialize, Serializer};
use wayfare::BakeSettings;
use wayfare_formats::write_nav;

use crate::flags::{LevelFlags, check_output, has_extension};
use crate::output::{Output, Result, names};
use crate::progress;
use crate::summary::MeshSummary;

#[derive(clap::Args)]
#[command(
    allow_negative_numbers = true,
    after_help = "\
Examples:
  wayfare bake level.glb -o level.nav
  wayfare bake terrain.obj props.stl -o level.nav --scale 0.01 --up z --radius 0.3"
)]
pub struct Args {
    /// The files of one level: .obj, .gltf, .glb, .stl
    #[arg(required = true, value_name = "LEVEL")]
    files: Vec<PathBuf>,
    /// The navmesh to write
    #[arg(short, long, value_name = "FILE.nav")]
    output: PathBuf,
    /// How many threads to use; it never changes the result [default: all cores]
    #[arg(long, value_name = "N")]
    threads: Option<usize>,
    /// The side of a tile [default: 16, or more for a radius above 2]
    #[arg(long, value_name = "METRES")]
    tile_size: Option<f32>,
    /// Drop islands that are smaller than this [default: the square of the agent's width]
    #[arg(long, value_name = "M2")]
    min_island_area: Option<f32>,
    #[command(flatten)]
    agent: AgentFlags,
    #[command(flatten)]
    level: LevelFlags,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Agent")]
struct AgentFlags {
    /// How far the mesh keeps from walls and ledges
    #[arg(long, value_name = "METRES", default_value_t = BakeSettings::default().radius)]
    radius: f32,
    /// The headroom that the agent needs
    #[arg(long, value_name = "METRES", default_value_t = BakeSettings::default().height)]
    height: f32,
    /// The highest step that it takes [default: 0.4, or half of the height if that is less]
    #[arg(long, value_name = "METRES")]
    climb: Option<f32>,
    /// The steepest ground that it walks on
    #[arg(long, value_name = "DEGREES", default_value_t = BakeSettings::default().slope)]
    slope: f32,
}

impl Args {
    fn settings(&self) -> Result<BakeSettings> {
        let mut settings = BakeSettings::for_agent(self.agent.radius, self.agent.height);
        settings.slope = self.agent.slope;
        settings.climb = self.agent.climb.unwrap_or(BakeSettings::default().climb.min(settings.height / 2.0));
        settings.threads = self.threads.unwrap_or(settings.threads);
        settings.tile_size = self.tile_size.unwrap_or(settings.tile_size);
        settings.min_island_area = self.min_island_area.unwrap_or(settings.min_island_area);
        settings.validate()?;
        Ok(settings)
    }
}

pub fn run(args: &Args, output: &mut Output) -> Result {
    let settings = args.settings()?;
    // `bake -o *.obj` must not eat the first level.
    if has_extension(&args.output, &["obj", "gltf", "glb", "stl"]) {
        return Err(format!("{}: this is a level's name; name the output FILE.nav", args.output.display()).into());
    }
    check_output(&args.output, &args.files)?;
    let level = args.level.read(&args.files)?;
    let (mesh, report) =
        progress::bake(&level, &settings).map_err(|error| format!("{}: {error}", names(&args.files)))?;
    write_nav(&args.output, &mesh)?;
    output.print(&Baked {
        mesh: MeshSummary::new(&mesh),
        seconds: report.total.as_secs_f64(),
        stages: report.stages.iter().map(|&(name, time)| (name, time.as_secs_f64())).collect(),
    })
}

#[derive(Serialize)]
struct Baked {
    #[serde(flatten)]
    mesh: MeshSummary,
    seconds: f64,
    #[serde(serialize_with = "as_map")]
    stages: Vec<(&'static str, f64)>,
}

fn as_map<S: Serializer>(stages: &[(&str, f64)], serializer: S) -> std::result::Result<S::Ok, S::Error> {
    serializer.collect_map(stages.iter().copied())
}

impl Display for Baked {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}\ntime       {:.1} ms; by stage, summed over threads:", self.mesh, 1000.0 * self.seconds)?;
        self.stages.iter().try_for_each(|(name, seconds)| write!(f, "\n  {name:<14}{:8.1} ms", 1000.0 * seconds))
    }
}
