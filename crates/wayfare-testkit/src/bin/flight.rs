//! Judges volumes and their paths on generated interiors.

use std::collections::BTreeMap;
use std::error::Error;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use rayon::prelude::*;
use wayfare::VolumeSettings;
use wayfare_formats::{ReadOptions, read_level};
use wayfare_testkit::flight::{Case, FaultKind, Verdict, interior, judge};

/// Bakes generated interiors, flies through them, and lists what goes wrong. Exits with 1 for any fault but an opening
/// that is not refined.
#[derive(Parser)]
struct Flags {
    /// How many cases to judge
    #[arg(long, default_value_t = 100)]
    cases: u64,
    /// The seed of the first case; the others count up from it
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Judge this level on default settings in each case, with other points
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
    let case = |seed: u64| match &level {
        None => interior(seed),
        Some(level) => Ok(Case { level: level.clone(), settings: VolumeSettings::around(level, 2.0)?, radius: 0.5 }),
    };
    let seeds: Vec<u64> = (0..flags.cases).map(|k| flags.seed.wrapping_add(k)).collect();
    let verdicts = seeds.par_iter().map(|&seed| judge(&case(seed)?, seed)).collect::<Result<Vec<Verdict>, _>>()?;
    let (mut counts, mut paths) = (BTreeMap::<FaultKind, usize>::new(), [0; 2]);
    for (seed, Verdict { mut faults, bent, partial, .. }) in seeds.into_iter().zip(verdicts) {
        paths = [paths[0] + bent, paths[1] + partial];
        faults.sort_by_key(|fault| fault.kind);
        for alike in faults.chunk_by(|a, b| a.kind == b.kind) {
            println!("seed {seed}: {} of {:?}, such as {}", alike.len(), alike[0].kind, alike[0].detail);
            *counts.entry(alike[0].kind).or_default() += 1;
        }
    }
    println!("{} paths went round something, and {} were cut off", paths[0], paths[1]);
    println!("of {} cases, these many have each kind of fault: {counts:?}", flags.cases);
    Ok(if counts.keys().any(|&kind| kind < FaultKind::Unrefined) { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}
