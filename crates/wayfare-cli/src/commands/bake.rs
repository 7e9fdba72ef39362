//! `wayfare bake` bakes a level or a scene into a `.nav` file, or bakes one shard of it.

use std::fmt::{self, Display};
use std::path::PathBuf;

use serde::Serialize;
use wayfare::limits::MAX_SHARDS;
use wayfare_formats::{Scene, write_file, write_world};

use crate::flags::{BakeFlags, OverwriteFlag, has_extension};
use crate::output::{Output, Result, as_map, print_diagnostic};
use crate::summary::MeshSummary;
use crate::{input, progress};

#[derive(clap::Args)]
#[command(
    allow_negative_numbers = true,
    after_help = "\
A flag replaces the value in a scene's [bake].

Examples:
  wayfare bake level.glb -o level.nav
  wayfare bake terrain.obj props.stl -o level.nav --scale 0.01 --up z --radius 0.3
  wayfare bake town.tmx -o level.nav --unwalkable walls --radius 0.3
  wayfare bake scene.toml -o level.nav --drop-height 3
  wayfare bake world.glb -o part-3.shard --shard 3/8"
)]
pub struct Args {
    /// The files of one level (.obj, .gltf, .glb, .fbx, .ply, .stl, .png, .raw, .map, .tmx, .tmj), or a scene (.toml)
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The navmesh to write
    #[arg(short, long, value_name = "FILE.nav")]
    output: PathBuf,
    /// Bake only shard I of N, from 1/N to N/N; `wayfare merge` joins the shards
    #[arg(long, value_name = "I/N", value_parser = parse_shard)]
    shard: Option<(usize, usize)>,
    #[command(flatten)]
    overwrite: OverwriteFlag,
    #[command(flatten)]
    bake: BakeFlags,
}

/// Parses `I/N` into the shard's index, counted from 0, and the number of shards.
fn parse_shard(text: &str) -> std::result::Result<(usize, usize), String> {
    let numbers = text.split_once('/').and_then(|(number, count)| number.parse().ok().zip(count.parse().ok()));
    match numbers {
        Some((number, count)) if (1..=count).contains(&number) && count <= MAX_SHARDS => Ok((number - 1, count)),
        _ => Err(format!("write it as I/N, with I from 1 to N and N at most {MAX_SHARDS}")),
    }
}

pub fn run(args: &Args, output: &mut Output) -> Result {
    // With `bake -o *.obj` the shell makes the first level the output, which must not be overwritten.
    if !args.overwrite.force
        && has_extension(
            &args.output,
            &["obj", "gltf", "glb", "fbx", "ply", "stl", "png", "raw", "r8", "r16", "map", "tmx", "tmj", "toml"],
        )
    {
        let name = args.output.display();
        return Err(format!("{name}: this is the name of a level or a scene; name the output FILE.nav").into());
    }
    let scene = input::read_scene_among(&args.files)?.unwrap_or_else(|| Scene::from_level(&args.files));
    args.overwrite.check([&args.output], &[&args.files, scene.level_files()].concat())?;
    if let Some(part) = args.shard {
        let (shard, warnings) = progress::bake(|progress| scene.build_shard(part, &args.bake.options(), progress))?;
        warnings.iter().for_each(|warning| print_diagnostic("warning", warning));
        write_file(&args.output, &shard.to_bytes())?;
        return output.print(&BakedShard {
            shard: shard.index() + 1,
            shards: shard.count(),
            tiles: shard.tile_count(),
        });
    }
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

#[derive(Serialize)]
struct BakedShard {
    shard: usize,
    shards: usize,
    tiles: usize,
}

impl Display for BakedShard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "shard      {}/{}\ntiles      {}", self.shard, self.shards, self.tiles)
    }
}
