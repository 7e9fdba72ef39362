//! `wayfare info` prints a summary of a level, a navmesh or a scene.

use std::path::PathBuf;

use wayfare_formats::read_world;

use crate::flags::{LevelFlags, has_extension};
use crate::input;
use crate::output::{Output, Result};
use crate::summary::{LevelSummary, MeshSummary};

#[derive(clap::Args)]
pub struct Args {
    /// A .nav file, a scene (.toml), or the files of one level: .obj, .gltf, .glb, .fbx, .ply, .stl, .png, .raw,
    /// .map, .tmx, .tmj
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    level: LevelFlags,
}

pub fn run(args: &Args, output: &mut Output) -> Result {
    if let Some(scene) = input::read_scene_among(&args.files)? {
        let stage = input::build(&scene, &args.level.options())?;
        return output.print(&MeshSummary::new(&stage.world, &stage.agent_types));
    }
    match args.files.iter().find(|file| has_extension(file, &["nav"])) {
        Some(nav) if args.files.len() == 1 => output.print(&MeshSummary::new(&read_world(nav)?, &[])),
        Some(nav) => Err(format!("{}: a navmesh is described on its own, without other files", nav.display()).into()),
        None => output.print(&LevelSummary::new(&args.level.read(&args.files)?)),
    }
}
