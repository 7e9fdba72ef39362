//! `wayfare import` converts another tool's navmesh or grid into a `.nav` file.

use std::path::PathBuf;
use std::slice;

use wayfare_formats::{import_mesh, write_world};

use crate::flags::OverwriteFlag;
use crate::output::{Output, Result, print_diagnostic};
use crate::summary::MeshSummary;

#[derive(clap::Args)]
pub struct Args {
    /// A Polyanya .mesh, a Moving AI .map or .3dmap, or a Detour tile set (.bin)
    file: PathBuf,
    /// The navmesh to write
    #[arg(short, long, value_name = "FILE.nav")]
    output: PathBuf,
    #[command(flatten)]
    overwrite: OverwriteFlag,
}

pub fn run(args: &Args, output: &mut Output) -> Result {
    args.overwrite.check([&args.output], slice::from_ref(&args.file))?;
    let imported = import_mesh(&args.file)?;
    for warning in &imported.warnings {
        print_diagnostic("warning", format!("{}: {warning}", args.file.display()));
    }
    write_world(&args.output, &imported.world)?;
    output.print(&MeshSummary::new(&imported.world, &[]))
}
