//! `wayfare merge` joins the shards of a bake into one `.nav` file.

use std::path::PathBuf;

use wayfare_formats::{merge_shards, write_world};

use crate::flags::{OverwriteFlag, has_extension};
use crate::output::{Output, Result, print_diagnostic};
use crate::summary::MeshSummary;

#[derive(clap::Args)]
#[command(after_help = "\
The result has the same bytes as a bake in one piece. The level and the scene are not needed.

Example:
  wayfare bake world.glb -o part-1.shard --shard 1/2
  wayfare bake world.glb -o part-2.shard --shard 2/2
  wayfare merge part-*.shard -o world.nav")]
pub struct Args {
    /// Every shard of one bake, in any order
    #[arg(required = true, value_name = "FILE.shard")]
    shards: Vec<PathBuf>,
    /// The navmesh to write
    #[arg(short, long, value_name = "FILE.nav")]
    output: PathBuf,
    /// How many threads to use; it never changes the result [default: all cores]
    #[arg(long, value_name = "N")]
    threads: Option<usize>,
    #[command(flatten)]
    overwrite: OverwriteFlag,
}

pub fn run(args: &Args, output: &mut Output) -> Result {
    // With `merge -o *.shard` the shell makes the first shard the output, which must not be overwritten.
    if !args.overwrite.force && has_extension(&args.output, &["shard"]) {
        return Err(format!("{}: this is the name of a shard; name the output FILE.nav", args.output.display()).into());
    }
    args.overwrite.check([&args.output], &args.shards)?;
    let stage = merge_shards(&args.shards, args.threads.unwrap_or(0))?;
    stage.warnings.iter().for_each(|warning| print_diagnostic("warning", warning));
    write_world(&args.output, &stage.world)?;
    output.print(&MeshSummary::new(&stage.world, &stage.agent_types))
}
