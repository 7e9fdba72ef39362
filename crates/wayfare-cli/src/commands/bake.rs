//! `wayfare bake`.

use std::fmt::{self, Display};
use std::path::PathBuf;

use serde::Serialize;
use wayfare_formats::{Scene, write_world};

use crate::flags::{BakeFlags, check_output, has_extension};
use crate::input;
use crate::output::{Output, Result, as_map};
use crate::summary::MeshSummary;

#[derive(clap::Args)]
#[command(
    allow_negative_numbers = true,
    after_help = "\
A flag replaces the value in a scene's [bake].

Examples:
  wayfare bake level.glb -o level.nav
  wayfare bake terrain.obj props.stl -o level.nav --scale 0.01 --up z --radius 0.3
  wayfare bake scene.toml -o level.nav --drop-height 3"
)]
pub struct Args {
    /// The files of one level (.obj, .gltf, .glb, .stl), or a scene (.toml)
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The navmesh to write
    #[arg(short, long, value_name = "FILE.nav")]
    output: PathBuf,
    #[command(flatten)]
    bake: BakeFlags,
}

pub fn run(args: &Args, output: &mut Output) -> Result {
    // `bake -o *.obj` must not eat the first level.
    if has_extension(&args.output, &["obj", "gltf", "glb", "stl", "toml"]) {
        let name = args.output.display();
        return Err(format!("{name}: this is the name of a level or a scene; name the output FILE.nav").into());
    }
    let scene = input::scene_of(&args.files)?.unwrap_or_else(|| Scene::of_level(&args.files));
    check_output(&args.output, &[&args.files, scene.level_files()].concat())?;
    let stage = input::build(&scene, &args.bake.options())?;
    write_world(&args.output, &stage.world)?;
    let stages = stage.report.iter().flat_map(|report| &report.stages);
    output.print(&Baked {
        mesh: MeshSummary::new(&stage.world, &stage.agent_types),
        seconds: stage.report.as_ref().map_or(0.0, |report| report.total.as_secs_f64()),
        stages: stages.map(|&(name, time)| (name, time.as_secs_f64())).collect(),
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

impl Display for Baked {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}\ntime       {:.1} ms; by stage, summed over threads:", self.mesh, 1000.0 * self.seconds)?;
        self.stages.iter().try_for_each(|(name, seconds)| write!(f, "\n  {name:<14}{:8.1} ms", 1000.0 * seconds))
    }
}
