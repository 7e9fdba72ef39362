//! Judges the bake on generated levels.

use std::collections::BTreeMap;
use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Instant;

use clap::Parser;
use rayon::prelude::*;
use wayfare_testkit::bake::{Fault, FaultKind, Kit, Oracle, Scene, generate, judge, picture, shrink};

/// Bakes generated levels, and compares each mesh with a brute-force body test. Exits with 1 if a connection is lost
/// or invented, or a path cannot be walked.
#[derive(Parser)]
struct Flags {
    /// How many levels to judge
    #[arg(long, default_value_t = 200)]
    levels: u64,
    /// The seed of the first level; the others count up from it
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// What the levels are built of
    #[arg(long, value_enum, default_value_t = Kit::Cluttered)]
    kit: Kit,
    /// Bake for this many times the radius, up to 2, and judge the mesh that `add_agent_radius` makes of that
    #[arg(long, value_name = "FACTOR")]
    baked_radii: Option<f32>,
    /// Heed only faults of this kind; repeatable
    #[arg(long, value_enum)]
    kind: Vec<FaultKind>,
    /// Judge this one level, and list all of its faults instead of the first of each kind
    #[arg(long, value_name = "SEED")]
    only: Option<u64>,
    /// Shrink that level while its most severe kind of fault remains, and write it here as OBJ and PNG
    #[arg(long, value_name = "DIR", requires = "only")]
    keep: Option<PathBuf>,
}

impl Flags {
    fn scene(&self, seed: u64) -> Scene {
        Scene { baked_radii: self.baked_radii, ..generate(seed, self.kit) }
    }

    fn faults(&self, scene: &Scene) -> Vec<Fault> {
        judge(scene).into_iter().filter(|fault| self.kind.is_empty() || self.kind.contains(&fault.kind)).collect()
    }
}

fn main() -> Result<ExitCode, Box<dyn Error>> {
    let flags = Flags::parse();
    let has_passed = match flags.only {
        Some(seed) => judge_one(&flags, seed)?,
        None => judge_many(&flags),
    };
    Ok(if has_passed { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn judge_many(flags: &Flags) -> bool {
    let (start, mut failures, mut counts) = (Instant::now(), 0, BTreeMap::<_, (usize, usize)>::new());
    let seeds: Vec<_> = (0..flags.levels).map(|k| flags.seed.wrapping_add(k)).collect();
    // Batches let faults appear during the run, and still in the order of their seeds.
    for batch in seeds.chunks(16 * rayon::current_num_threads()) {
        let results: Vec<_> = batch.par_iter().map(|&seed| flags.faults(&flags.scene(seed))).collect();
        for (seed, faults) in batch.iter().zip(results) {
            failures += usize::from(!faults.is_empty());
            for alike in faults.chunk_by(|a, b| a.kind == b.kind) {
                let more = if alike.len() > 1 { format!(" (and {} more)", alike.len() - 1) } else { String::new() };
                println!("seed {seed}: {}{more}", alike[0]);
                let (total, levels) = counts.entry(alike[0].kind).or_default();
                (*total, *levels) = (*total + alike.len(), *levels + 1);
            }
        }
    }
    counts.iter().for_each(|(kind, (total, levels))| println!("{kind:<20} {total:>6} in {levels} levels"));
    println!("{failures} of {} levels have faults; {:.1} s", flags.levels, start.elapsed().as_secs_f32());
    !counts.keys().any(|kind| kind.is_severe())
}

fn judge_one(flags: &Flags, seed: u64) -> Result<bool, Box<dyn Error>> {
    let mut scene = flags.scene(seed);
    let mut faults = flags.faults(&scene);
    faults.iter().for_each(|fault| println!("seed {seed}: {fault}"));
    let Some(folder) = &flags.keep else { return Ok(!faults.iter().any(|fault| fault.kind.is_severe())) };
    if let Some(kind) = faults.first().map(|fault| fault.kind) {
        scene = shrink(scene, |candidate| judge(candidate).iter().any(|fault| fault.kind == kind));
        faults = flags.faults(&scene);
        faults.sort_by_key(|fault| fault.kind != kind);
        println!("after shrinking:");
        faults.iter().for_each(|fault| println!("  {fault}"));
    }
    println!("pieces, for a radius of {} m:", scene.settings.radius);
    scene.pieces.iter().for_each(|piece| println!("  {} ({} shapes)", piece.name, piece.primitives.len()));
    write(&scene, faults.first(), folder, seed)?;
    Ok(!faults.iter().any(|fault| fault.kind.is_severe()))
}

fn write(scene: &Scene, fault: Option<&Fault>, folder: &Path, seed: u64) -> Result<(), Box<dyn Error>> {
    let [obj, png] = ["obj", "png"].map(|extension| folder.join(format!("{seed}.{extension}")));
    std::fs::create_dir_all(folder)?;
    std::fs::write(&obj, scene.to_obj())?;
    let mesh = if fault.is_some_and(|it| it.kind == FaultKind::BakeFailed) { None } else { scene.bake()? };
    let middle = scene.level()?.bounds().map(|(min, max)| min.midpoint(max)).unwrap_or_default();
    let (focus, reach) = fault.map_or((middle, 17.0), |fault| (fault.position, 4.0));
    std::fs::write(&png, picture(&Oracle::new(scene), mesh.as_ref(), focus, reach)?)?;
    println!("wrote {} and {}", obj.display(), png.display());
    Ok(())
}
