//! `wayfare info`.

use std::path::PathBuf;

use wayfare_formats::read_nav;

use crate::flags::{LevelFlags, has_extension};
use crate::output::{Output, Result};
use crate::summary::{LevelSummary, MeshSummary};

#[derive(clap::Args)]
pub struct Args {
    /// A .nav file, or the files of one level: .obj, .gltf, .glb, .stl
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    level: LevelFlags,
}

pub fn run(args: &Args, output: &mut Output) -> Result {
    match args.files.iter().find(|file| has_extension(file, &["nav"])) {
        Some(nav) if args.files.len() == 1 => output.print(&MeshSummary::new(&read_nav(nav)?)),
        Some(nav) => Err(format!("{}: a navmesh is described on its own, without other files", nav.display()).into()),
        None => output.print(&LevelSummary::new(&args.level.read(&args.files)?)),
    }
}
