//! The `wayfare` command. This file parses the arguments, runs one of `commands`, and turns its result into an exit
//! status.

mod commands;
mod finding;
mod flags;
mod input;
mod interrupt;
mod output;
mod place;
mod progress;
mod summary;

use std::process::ExitCode;
use std::{env, io};

use clap::{CommandFactory, Parser, Subcommand};
use wayfare_formats::escape_controls;

use commands::{
    bake, check, costs, cover, demo, export, flee, import, info, merge, nearest, path, raycast, reach, sight, sim,
};
use output::{Output, Result};

/// Bake navigation meshes for game levels, find paths on them, and draw them.
#[derive(Parser)]
#[command(
    name = "wayfare",
    version,
    max_term_width = 110,
    after_help = "\
Lengths are metres and angles are degrees. Y is up.

Examples:
  wayfare demo
  wayfare bake level.glb -o level.nav
  wayfare path level.nav --from -3,0,-7 --to 20,4,12
  wayfare export level.glb level.nav -o level.png
  wayfare sim scene.toml --gif scene.gif"
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Print one JSON object per line
    #[arg(long, global = true, display_order = 100)]
    json: bool,
}

#[derive(Subcommand)]
enum Command {
    /// Bake the built-in castle, draw a path up its stairs, and animate a siege of it
    Demo(demo::Args),
    /// Describe a level, a navmesh or a scene
    Info(info::Args),
    /// Bake a level or a scene into a navmesh
    Bake(bake::Args),
    /// Join the shards of a bake into one navmesh
    Merge(merge::Args),
    /// Convert another tool's navmesh or grid, without shrinking it by a radius
    Import(import::Args),
    /// Find the point of a navmesh that is nearest to a given one
    Nearest(nearest::Args),
    /// Find a path between two points
    Path(path::Args),
    /// Walk straight towards a point, until something is in the way
    Raycast(raycast::Args),
    /// Find all the ground that can be walked to for some cost
    Reach(reach::Args),
    /// Find the cost of walking from one start to each of many points
    Costs(costs::Args),
    /// Find where to run from threats
    Flee(flee::Args),
    /// Say whether a level cuts a straight line through the air
    Sight(sight::Args),
    /// Find the cheapest place that is hidden from threats
    Cover(cover::Args),
    /// Run a scene's agents, and record what they do
    Sim(sim::Args),
    /// Look for gaps, steps, ceilings, links and spawn points that will get agents stuck
    Check(check::Args),
    /// Save a level, a navmesh or a scene as a picture or a model
    Export(export::Args),
    /// Print a script that completes these commands in a shell
    #[command(after_help = "Example:\n  source <(wayfare completions bash)")]
    Completions {
        /// The shell that will run the script
        shell: clap_complete::Shell,
    },
}

fn main() -> ExitCode {
    let cli = Cli::try_parse().unwrap_or_else(|error| exit_with_usage(&error));
    interrupt::clean_up_when_interrupted();
    let mut output = Output::new(cli.json);
    match run(cli.command, &mut output).and_then(|code| output.flush().map(|()| code)) {
        Ok(code) => code,
        // The reader of the output, such as `head`, has stopped because it has all that it wants.
        Err(error) if error.downcast_ref().is_some_and(is_closed_pipe) => ExitCode::SUCCESS,
        Err(error) => {
            output::print_diagnostic("error", error);
            ExitCode::FAILURE
        }
    }
}

/// Prints a usage error and exits. The parser's message repeats the argument at fault, which may be a file name with
/// control characters, so the arguments are parsed again in escaped form.
fn exit_with_usage(error: &clap::Error) -> ! {
    let escaped: Vec<String> = env::args_os().map(|word| escape_controls(&word.to_string_lossy()).into()).collect();
    Cli::try_parse_from(escaped).err().as_ref().unwrap_or(error).exit()
}

fn is_closed_pipe(error: &io::Error) -> bool {
    error.kind() == io::ErrorKind::BrokenPipe
}

fn run(command: Command, output: &mut Output) -> Result<ExitCode> {
    let done = match command {
        Command::Check(args) => return Ok(ExitCode::from(if check::run(&args, output)? { 0 } else { 3 })),
        Command::Demo(args) => demo::run(&args, output),
        Command::Info(args) => info::run(&args, output),
        Command::Bake(args) => bake::run(&args, output),
        Command::Merge(args) => merge::run(&args, output),
        Command::Import(args) => import::run(&args, output),
        Command::Nearest(args) => nearest::run(&args, output),
        Command::Path(args) => path::run(&args, output),
        Command::Raycast(args) => raycast::run(&args, output),
        Command::Reach(args) => reach::run(&args, output),
        Command::Costs(args) => costs::run(&args, output),
        Command::Flee(args) => flee::run(&args, output),
        Command::Sight(args) => sight::run(&args, output),
        Command::Cover(args) => cover::run(&args, output),
        Command::Sim(args) => sim::run(&args, output),
        Command::Export(args) => export::run(&args, output),
        Command::Completions { shell } => {
            // The script goes to a buffer first, since the generator panics if a write fails.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "wayfare", &mut script);
            output.write(&script)
        }
    };
    done.map(|()| ExitCode::SUCCESS)
}
