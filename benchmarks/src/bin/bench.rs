//! Runs the cases named on the command line.

use std::process::ExitCode;

use anyhow::{Context, Result, bail};
use wayfare_benchmarks::runner::{self, Options};
use wayfare_benchmarks::timing::Sides;
use wayfare_benchmarks::{cases, scenes};

/// The help text, which the names of the cases follow.
const USAGE: &str = "\
Usage: benchmarks/run [--json] [--ours] [--levels FILE] [CASE...]

  CASE           a case, the start of one such as `bake`, or one level such as `real/bake/house`; by default, all
  --json         print one JSON object per case, in place of Markdown tables
  --ours         run only Wayfare's side, over and over, for a profiler
  --levels FILE  the levels of the `real` cases: in each row a file, relative to the list, a tab and its scale

Cases:";

fn main() -> ExitCode {
    if std::env::args().any(|argument| argument == "--help" || argument == "-h") {
        println!("{}", usage());
        return ExitCode::SUCCESS;
    }
    match parse(std::env::args().skip(1)) {
        Ok(options) if runner::run(&options) => ExitCode::SUCCESS,
        Ok(_) => ExitCode::FAILURE,
        Err(error) => {
            eprintln!("{error}\n\n{}", usage());
            ExitCode::from(2)
        }
    }
}

fn parse(mut arguments: impl Iterator<Item = String>) -> Result<Options> {
    let levels = scenes::public_path("levels/real.tsv");
    let mut options = Options { prefixes: Vec::new(), levels, sides: Sides::Both, json: false };
    while let Some(argument) = arguments.next() {
        match argument.as_str() {
            "--json" => options.json = true,
            "--ours" => options.sides = Sides::Ours,
            "--levels" => options.levels = arguments.next().context("--levels needs a file")?.into(),
            prefix if cases::all().any(|case| case.name.starts_with(prefix) || case.level_in(prefix).is_some()) => {
                options.prefixes.push(argument);
            }
            unknown => bail!("{unknown:?} is neither a flag nor the start of a case"),
        }
    }
    Ok(options)
}

fn usage() -> String {
    cases::all().fold(USAGE.to_owned(), |text, case| text + "\n  " + case.name)
}
