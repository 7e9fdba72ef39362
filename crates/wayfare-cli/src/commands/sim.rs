//! `wayfare sim` runs a scene to its end, records it, and prints the totals.

use std::fmt::{self, Display};
use std::path::PathBuf;
use std::slice;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use serde::Serialize;
use wayfare_formats::{BakeOptions, Recorder, Recording, Scene, Simulation};

use crate::flags::{BakeFlags, OverwriteFlag, PictureFlags, has_extension};
use crate::output::{Output, Result, as_map, print_diagnostic};
use crate::{input, progress};

#[derive(clap::Args)]
#[command(
    allow_negative_numbers = true,
    after_help = "\
A flag replaces the value in the scene's [bake].

Examples:
  wayfare sim scene.toml --trace trace.csv --events events.jsonl
  wayfare sim scene.toml --gif scene.gif --plan"
)]
pub struct Args {
    /// The scene to run
    #[arg(value_name = "SCENE.toml")]
    scene: PathBuf,
    /// Write each agent's position at each tick
    #[arg(long, value_name = "FILE.csv")]
    trace: Option<PathBuf>,
    /// Write a line of JSON for each event, such as the end of a move
    #[arg(long, value_name = "FILE.jsonl")]
    events: Option<PathBuf>,
    /// Write an animated picture
    #[arg(long, value_name = "FILE.gif")]
    gif: Option<PathBuf>,
    #[command(flatten)]
    overwrite: OverwriteFlag,
    #[command(flatten)]
    bake: BakeFlags,
    #[command(flatten)]
    picture: PictureFlags,
}

impl Args {
    fn recording(&self, scene: &Scene) -> Result<Recording> {
        let outputs = [&self.trace, &self.events, &self.gif].into_iter().flatten();
        self.overwrite.check(outputs, &[slice::from_ref(&self.scene), scene.level_files()].concat())?;
        let mut recording = Recording::default();
        (recording.trace, recording.events, recording.gif) =
            (self.trace.clone(), self.events.clone(), self.gif.clone());
        recording.picture = self.picture.picture(recording.picture.size);
        Ok(recording)
    }
}

pub fn run(args: &Args, output: &mut Output) -> Result {
    if has_extension(
        &args.scene,
        &["obj", "gltf", "glb", "fbx", "ply", "stl", "png", "raw", "map", "tmx", "tmj", "nav"],
    ) {
        let name = args.scene.display();
        return Err(format!("{name}: this is not a scene; write a .toml file that names it as its level").into());
    }
    let scene = Scene::read(&args.scene)?;
    output.print(&Totals::new(&play(&scene, &args.bake.options(), &args.recording(&scene)?)?))
}

/// Runs a scene to its end.
pub fn play(scene: &Scene, options: &BakeOptions, recording: &Recording) -> Result<Simulation> {
    let mut simulation = Simulation::new(scene, input::build(scene, options)?)?;
    simulation.warnings().iter().for_each(|warning| print_diagnostic("warning", warning));
    let mut recorder = Recorder::new(&simulation, recording)?;
    let (done, ticks) = (AtomicU64::new(0), simulation.ticks());
    let work = || -> Result {
        while !simulation.is_finished() {
            simulation.step()?;
            recorder.record(&simulation)?;
            done.fetch_add(1, Relaxed);
        }
        Ok(())
    };
    progress::watch("running", || done.load(Relaxed) as f32 / ticks.max(1) as f32, work)?;
    recorder.finish()?;
    Ok(simulation)
}

#[derive(Serialize)]
struct Totals {
    agents: usize,
    ticks: u64,
    seconds: f64,
    moves: u64,
    #[serde(serialize_with = "as_map")]
    results: Vec<(&'static str, u64)>,
    unfinished: u64,
    searches: u64,
    expansions: u64,
    search_seconds: f64,
    agent_seconds: f64,
    world_seconds: f64,
    worst_tick_seconds: f64,
}

impl Totals {
    fn new(simulation: &Simulation) -> Self {
        let summary = simulation.summary();
        Self {
            agents: simulation.crowd().agents().count(),
            ticks: simulation.ticks(),
            seconds: simulation.time(),
            moves: summary.moves,
            results: summary.results.iter().map(|&(result, count)| (result.name(), count)).collect(),
            unfinished: summary.moves - summary.results.iter().map(|counted| counted.1).sum::<u64>(),
            searches: summary.searches,
            expansions: summary.expansions,
            search_seconds: summary.search_time.as_secs_f64(),
            agent_seconds: summary.agent_time.as_secs_f64(),
            world_seconds: summary.world_time.as_secs_f64(),
            worst_tick_seconds: summary.worst_tick.as_secs_f64(),
        }
    }
}

impl Display for Totals {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "agents       {}", self.agents)?;
        writeln!(f, "simulated    {} s in {} ticks", self.seconds, self.ticks)?;
        writeln!(f, "moves        {}", self.moves)?;
        for (name, count) in self.results.iter().chain([&("unfinished", self.unfinished)]) {
            if *count > 0 {
                writeln!(f, "  {name:<12}{count:6}")?;
            }
        }
        writeln!(f, "searches     {}, with {} expansions", self.searches, self.expansions)?;
        for (name, seconds) in [
            ("search time", self.search_seconds),
            ("agent time", self.agent_seconds),
            ("world time", self.world_seconds),
        ] {
            let ms = 1000.0 * seconds;
            writeln!(f, "{name:<13}{ms:.1} ms, {:.3} ms a tick", ms / self.ticks.max(1) as f64)?;
        }
        write!(f, "worst tick   {:.3} ms", 1000.0 * self.worst_tick_seconds)
    }
}
