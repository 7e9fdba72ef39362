//! Runs the cases named on the command line.

use std::process::ExitCode;

use wayfare_benchmarks::cases::CASES;
use wayfare_benchmarks::scenes::{Absent, Scenes};
use wayfare_benchmarks::timing::Sides;

const USAGE: &str = "\
Usage: benchmarks/run [--json] [--ours] [CASE...]

  CASE    a case or the start of one, such as `bake`; by default, all
  --json  print one JSON object per case
  --ours  run only Wayfare's side, over and over, for a profiler

Cases:";

fn main() -> ExitCode {
    let (mut json, mut sides, mut prefixes) = (false, Sides::Both, Vec::new());
    for argument in std::env::args().skip(1) {
        match argument.as_str() {
            "--json" => json = true,
            "--ours" => sides = Sides::Ours,
            "--help" | "-h" => {
                println!("{}", usage());
                return ExitCode::SUCCESS;
            }
            prefix if CASES.iter().any(|(name, _)| name.starts_with(prefix)) => prefixes.push(argument),
            unknown => {
                eprintln!("{unknown:?} is neither a flag nor the start of a case\n\n{}", usage());
                return ExitCode::from(2);
            }
        }
    }
    if run(&prefixes, sides, json) { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

fn usage() -> String {
    CASES.iter().fold(USAGE.to_owned(), |text, (name, _)| text + "\n  " + name)
}

/// A whole name means that case alone, so that `path/town` can run without `path/town-filtered`.
fn selects(prefix: &str, case: &str) -> bool {
    if CASES.iter().any(|&(name, _)| name == prefix) { case == prefix } else { case.starts_with(prefix) }
}

/// Whether every case that ran passed its checks.
fn run(prefixes: &[String], sides: Sides, json: bool) -> bool {
    if !json {
        println!("{:<26} {:>10} {:>10} {:>9}", "", "ours", "peer", "speedup");
    }
    let scenes = Scenes::default();
    let mut passed = true;
    let wanted = |name| prefixes.is_empty() || prefixes.iter().any(|prefix| selects(prefix, name));
    for (name, case) in CASES.iter().filter(|(name, _)| wanted(name)) {
        let faults = match case(&scenes, sides) {
            Ok(report) => {
                println!("{}", if json { report.to_json(name) } else { report.to_text(name) });
                report.faults().to_vec()
            }
            Err(error) if error.is::<Absent>() => {
                eprintln!("{name}: skipped: {error}");
                continue;
            }
            Err(error) => vec![format!("{error:#}")],
        };
        faults.iter().for_each(|fault| eprintln!("{name}: FAILED: {fault}"));
        passed &= faults.is_empty();
    }
    passed
}
