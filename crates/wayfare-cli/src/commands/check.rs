//! `wayfare check` lists the places where agents will get stuck, and can draw them. It also says why a point has no
//! mesh.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt::{self, Display};
use std::path::PathBuf;

use serde::Serialize;
use wayfare::{Agent, CheckSettings, Coloring, DVec3, Drawing, Finding, Severity};
use wayfare_formats::{Export, Picture, Scene, Stage, escape_controls, parse_point, to_local};

use crate::finding::PrintedFinding;
use crate::flags::{BakeFlags, OverwriteFlag, PictureFlags};
use crate::input::{self, LoadedWorld};
use crate::output::{Output, Result, WorldPoint, print_diagnostic};
use crate::progress;

/// The text output lists this many findings of each kind, unless `--all` is given.
const MAX_LISTED: usize = 10;

#[derive(clap::Args)]
#[command(
    allow_negative_numbers = true,
    after_help = "\
The exit status is 3 if a finding is at least as severe as --fail-on.

Examples:
  wayfare check level.glb --spawn 0,0,5 -o findings.png
  wayfare check level.glb --why 4,0,-7
  wayfare check scene.toml --fail-on warning --json"
)]
pub struct Args {
    /// The files of one level, a scene (.toml), or a .nav file (in which steps and ceilings cannot be measured)
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// A point that agents start from, in addition to those of a scene; repeatable
    #[arg(long = "spawn", value_name = "X,Y,Z", value_parser = parse_point, allow_hyphen_values = true)]
    spawns: Vec<DVec3>,
    /// Say why there is no mesh at this point, in place of the check; repeatable
    #[arg(long, value_name = "X,Y,Z", value_parser = parse_point, allow_hyphen_values = true, conflicts_with = "spawns")]
    why: Vec<DVec3>,
    /// With --why: ask about the volume, for a flier of this radius
    #[arg(long, value_name = "RADIUS", requires = "why")]
    flier: Option<f32>,
    /// The agent type whose mesh to check: a number from 0, or a name in the scene
    #[arg(long, value_name = "TYPE")]
    agent_type: Option<String>,
    /// The lowest severity that makes the exit status 3
    #[arg(long, value_enum, default_value_t = FailOn::Error, value_name = "SEVERITY")]
    fail_on: FailOn,
    /// The fraction by which an opening or a ceiling may be too small and still be reported as a near miss
    #[arg(long, value_name = "SHARE", default_value_t = CheckSettings::default().tolerance)]
    tolerance: f32,
    /// Do not report unreachable ground that is smaller than this
    #[arg(long, value_name = "M2", default_value_t = CheckSettings::default().min_area)]
    min_area: f32,
    /// Do not report near misses and bottlenecks that have a detour shorter than this
    #[arg(long, value_name = "METRES", default_value_t = CheckSettings::default().min_detour)]
    min_detour: f32,
    /// List more than ten findings of a kind, as --json always does
    #[arg(long)]
    all: bool,
    /// Draw the findings: .png, .svg, .obj or .glb
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    overwrite: OverwriteFlag,
    #[command(flatten)]
    bake: BakeFlags,
    #[command(flatten)]
    picture: PictureFlags,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum FailOn {
    Note,
    Warning,
    Error,
}

/// Runs the check, and returns whether the level passes.
pub fn run(args: &Args, output: &mut Output) -> Result<bool> {
    let scene = input::read_scene_among(&args.files)?.unwrap_or_else(|| Scene::from_level(&args.files));
    args.overwrite.check(&args.output, &[&args.files, scene.level_files()].concat())?;
    let stage = progress::bake(|progress| scene.build(&args.bake.options(), progress))?;
    let view = LoadedWorld::from_stage(stage.clone(), args.agent_type.as_deref())?;
    if !args.why.is_empty() {
        return explain_points(args, &stage, &view, output).map(|()| true);
    }
    let findings = scene.check(&stage, &args.settings(&view))?;
    if let Some(file) = &args.output {
        draw(&stage, &view, &findings).save(file, &args.picture.picture(Picture::default().size))?;
    }
    let placed = findings.iter().map(|(finding, line)| PrintedFinding::new(view.mesh.origin(), finding, *line));
    let mut found: Vec<PrintedFinding> = stage.findings.iter().map(PrintedFinding::of_bake).chain(placed).collect();
    found.sort_by_key(|found| Reverse(found.severity));
    list(&found, if args.all || output.is_json() { usize::MAX } else { MAX_LISTED }, output)?;
    let least = [Severity::Note, Severity::Warning, Severity::Error][args.fail_on as usize];
    Ok(found.iter().all(|found| found.severity < least))
}

/// Answers `--why` for each point, in order.
fn explain_points(args: &Args, stage: &Stage, view: &LoadedWorld, output: &mut Output) -> Result {
    stage.warnings.iter().for_each(|warning| print_diagnostic("warning", warning));
    let ask = |&at: &DVec3| match (to_local(view.mesh.origin(), at), args.flier) {
        (point, Some(radius)) => view.world.why_no_room(point, radius),
        (point, None) => view.world.why_no_mesh(view.agent, point),
    };
    let reasons = args.why.iter().map(ask).collect::<std::result::Result<Vec<_>, _>>()?;
    if let Some(file) = &args.output {
        let findings = Vec::from_iter(reasons.iter().flatten().map(|reason| (reason.clone(), None)));
        draw(stage, view, &findings).save(file, &args.picture.picture(Picture::default().size))?;
    }
    let fine = if args.flier.is_some() { "there is room" } else { "there is mesh" };
    args.why.iter().zip(reasons).try_for_each(|(&at, reason)| output.print(&PointAnswer::new(at.into(), reason, fine)))
}

/// The answer to `--why` for one point.
#[derive(Serialize)]
struct PointAnswer {
    position: WorldPoint,
    /// The reason; `None` if an agent can be there.
    kind: Option<&'static str>,
    name: Option<String>,
    measure: Option<f32>,
    message: String,
}

impl PointAnswer {
    /// Makes an answer. `fine` is what it says if there is no reason.
    fn new(position: WorldPoint, reason: Option<Finding>, fine: &str) -> Self {
        Self {
            position,
            kind: reason.as_ref().map(|reason| reason.kind.name()),
            measure: reason.as_ref().and_then(|reason| reason.kind.measure()),
            message: reason.as_ref().map_or_else(|| format!("{fine} at {position}"), Finding::to_string),
            name: reason.and_then(|reason| reason.object),
        }
    }
}

impl Display for PointAnswer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&escape_controls(&self.message))
    }
}

/// Prints up to `shown` findings of each kind. The text output ends with a count of each kind.
fn list(findings: &[PrintedFinding], shown: usize, output: &mut Output) -> Result {
    let mut counts = BTreeMap::new();
    for found in findings {
        if *counts.entry(found.kind).and_modify(|count| *count += 1).or_insert(1) <= shown {
            output.print(found)?;
        }
    }
    if !output.is_json() {
        let tally: Vec<_> = counts.iter().map(|(kind, count)| format!("{count} {kind}")).collect();
        let rest = if counts.values().any(|&count| count > shown) { "; --all lists them all" } else { "" };
        output.write(
            format!("Found {}{rest}.\n", if tally.is_empty() { "nothing wrong".into() } else { tally.join(", ") })
                .as_bytes(),
        )?;
    }
    Ok(())
}

impl Args {
    fn settings(&self, view: &LoadedWorld) -> CheckSettings {
        let mut settings = CheckSettings::default();
        (settings.tolerance, settings.min_area, settings.min_detour) = (self.tolerance, self.min_area, self.min_detour);
        settings.agents =
            self.spawns.iter().map(|&at| view.fitting_agent(to_local(view.mesh.origin(), at))).collect::<Vec<Agent>>();
        settings.agent_type = view.agent;
        settings
    }
}

fn draw(stage: &Stage, view: &LoadedWorld, findings: &[(Finding, Option<usize>)]) -> Drawing {
    let mut drawing = Drawing::new(view.mesh.origin());
    stage.level.iter().for_each(|level| _ = drawing.add_level(level));
    drawing.add_mesh(&view.mesh, Coloring::Islands).add_items(&view.world, view.agent);
    drawing.add_findings(&findings.iter().map(|found| found.0.clone()).collect::<Vec<_>>());
    drawing
}
