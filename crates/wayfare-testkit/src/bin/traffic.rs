//! Judges the crowd on generated traffic.

use std::collections::BTreeMap;
use std::error::Error;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use rayon::prelude::*;
use wayfare_formats::{ReadOptions, read_level};
use wayfare_testkit::traffic::{Fault, FaultKind, judge, judge_mirrored, on_level, rooms, rooms_with_fliers, vary};

/// Runs generated traffic, and lists what goes wrong. Exits with 1 if a move fails, or succeeds far from its goal.
#[derive(Parser)]
struct Flags {
    /// How many cases to run
    #[arg(long, default_value_t = 100)]
    cases: u64,
    /// The seed of the first case; the others count up from it
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// The most people in a case
    #[arg(long, default_value_t = 200, value_parser = clap::value_parser!(u16).range(2..))]
    people: u16,
    /// Put a roof on the rooms, and let half of the people fly, or all
    #[arg(long, conflicts_with = "level")]
    fliers: bool,
    /// Vary the people's priorities, separation, steering and other settings, and add links
    #[arg(long, conflicts_with = "level")]
    varied: bool,
    /// Let that many make trip after trip on this level for five minutes, in place of generated rooms
    #[arg(long, value_name = "FILE")]
    level: Option<PathBuf>,
    /// Metres in the level's unit
    #[arg(long, default_value_t = 1.0, requires = "level")]
    scale: f64,
}

fn main() -> Result<ExitCode, Box<dyn Error>> {
    let (flags, mut options) = (Flags::parse(), ReadOptions::default());
    options.scale = flags.scale;
    let level = flags.level.as_ref().map(|path| read_level(&[path], &options)).transpose()?;
    let run = |seed: u64| match &level {
        None => {
            let mut scenarios = if flags.fliers { rooms_with_fliers } else { rooms }(seed, flags.people.into())?;
            flags.varied.then(|| vary(&mut scenarios, seed)).transpose()?;
            judge_mirrored(&scenarios)
        }
        Some(level) => on_level(level, flags.people.into(), 300.0, seed).and_then(|it| Ok(judge(&it, &it.run()?))),
    };
    let seeds: Vec<u64> = (0..flags.cases).map(|k| flags.seed.wrapping_add(k)).collect();
    let results = seeds.par_iter().map(|&seed| run(seed)).collect::<Result<Vec<Vec<Fault>>, _>>()?;
    let mut counts = BTreeMap::<FaultKind, usize>::new();
    for (seed, mut faults) in seeds.into_iter().zip(results) {
        faults.sort_by_key(|fault| fault.kind);
        for alike in faults.chunk_by(|a, b| a.kind == b.kind) {
            println!("seed {seed}: {} of {:?}, such as {}", alike.len(), alike[0].kind, alike[0].detail);
            *counts.entry(alike[0].kind).or_default() += 1;
        }
    }
    println!("of {} cases, these many have each kind of fault: {counts:?}", flags.cases);
    Ok(if counts.keys().any(|&kind| kind <= FaultKind::FalseSuccess) { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}
