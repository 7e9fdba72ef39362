//! `wayfare check`.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt::{self, Display};
use std::path::PathBuf;

use serde::{Serialize, Serializer};
use wayfare::{Agent, CheckSettings, Coloring, DVec3, Drawing, Finding, Severity};
use wayfare_formats::{BakeFinding, Export, Picture, Scene, Stage, parse_point, to_local};

use crate::flags::{BakeFlags, Overwrite, PictureFlags};
use crate::input::{self, View};
use crate::output::{Output, Point, Result};
use crate::progress;

/// People are shown this many findings of each kind, unless they ask for all.
const SHOWN: usize = 10;

#[derive(clap::Args)]
#[command(
    allow_negative_numbers = true,
    after_help = "\
The exit status is 3 if there is a finding as grave as --fail-on.

Examples:
  wayfare check level.glb --spawn 0,0,5 -o findings.png
  wayfare check scene.toml --fail-on warning --json"
)]
pub struct Args {
    /// The files of one level, a scene (.toml), or a .nav file, in which steps and ceilings cannot be measured
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// A point that agents start from, beside those of a scene; repeatable
    #[arg(long = "spawn", value_name = "X,Y,Z", value_parser = parse_point, allow_hyphen_values = true)]
    spawns: Vec<DVec3>,
    /// Whose mesh to check: a number from 0, or a name in the scene
    #[arg(long, value_name = "TYPE")]
    agent_type: Option<String>,
    /// The least finding that makes the exit status 3
    #[arg(long, value_enum, default_value_t = Gravity::Error, value_name = "SEVERITY")]
    fail_on: Gravity,
    /// By what share a way may fall short and still count as a near miss
    #[arg(long, value_name = "SHARE", default_value_t = CheckSettings::default().tolerance)]
    tolerance: f32,
    /// Ground that is smaller than this is not worth reaching
    #[arg(long, value_name = "M2", default_value_t = CheckSettings::default().min_area)]
    min_area: f32,
    /// Leave out misses and bottlenecks that have a shorter way round than this
    #[arg(long, value_name = "METRES", default_value_t = CheckSettings::default().min_detour)]
    min_detour: f32,
    /// List more than ten findings of a kind, as --json always does
    #[arg(long)]
    all: bool,
    /// Draw the findings: .png, .svg, .obj or .glb
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    overwrite: Overwrite,
    #[command(flatten)]
    bake: BakeFlags,
    #[command(flatten)]
    picture: PictureFlags,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Gravity {
    Note,
    Warning,
    Error,
}

/// Says whether the level passes.
pub fn run(args: &Args, output: &mut Output) -> Result<bool> {
    let scene = input::scene_of(&args.files)?.unwrap_or_else(|| Scene::from_level(&args.files));
    args.overwrite.check(&args.output, &[&args.files, scene.level_files()].concat())?;
    let stage = progress::bake(|progress| scene.build(&args.bake.options(), progress))?;
    let view = View::of_stage(stage.clone(), args.agent_type.as_deref())?;
    let findings = scene.check(&stage, &args.settings(&view))?;
    if let Some(file) = &args.output {
        draw(&stage, &view, &findings).save(file, &args.picture.picture(Picture::default().size))?;
    }
    let placed = findings.iter().map(|(finding, line)| Found::new(view.mesh.origin(), finding, *line));
    let mut found: Vec<Found> = stage.findings.iter().map(Found::of_bake).chain(placed).collect();
    found.sort_by_key(|found| Reverse(found.severity));
    list(&found, if args.all || output.is_json() { usize::MAX } else { SHOWN }, output)?;
    let least = [Severity::Note, Severity::Warning, Severity::Error][args.fail_on as usize];
    Ok(found.iter().all(|found| found.severity < least))
}

/// Prints up to `shown` findings of each kind, and for people a tally.
fn list(findings: &[Found], shown: usize, output: &mut Output) -> Result {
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
    fn settings(&self, view: &View) -> CheckSettings {
        let mut settings = CheckSettings::default();
        (settings.tolerance, settings.min_area, settings.min_detour) = (self.tolerance, self.min_area, self.min_detour);
        settings.agents =
            self.spawns.iter().map(|&at| view.walker(to_local(view.mesh.origin(), at))).collect::<Vec<Agent>>();
        settings.agent_type = view.agent;
        settings
    }
}

fn draw(stage: &Stage, view: &View, findings: &[(Finding, Option<usize>)]) -> Drawing {
    let mut drawing = Drawing::new(view.mesh.origin());
    stage.level.iter().for_each(|level| _ = drawing.add_level(level));
    drawing.add_mesh(&view.mesh, Coloring::Islands).add_items(&view.world, view.agent);
    drawing.add_findings(&findings.iter().map(|found| found.0.clone()).collect::<Vec<_>>());
    drawing
}

#[derive(Serialize)]
pub struct Found {
    #[serde(serialize_with = "by_name")]
    severity: Severity,
    kind: &'static str,
    /// `None` for a finding of the bake.
    position: Option<Point>,
    #[serde(skip_serializing_if = "Option::is_none")]
    measure: Option<f32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<String>,
    pub message: String,
}

impl Found {
    pub fn new(origin: DVec3, finding: &Finding, line: Option<usize>) -> Self {
        Self {
            severity: finding.severity(),
            kind: finding.kind.name(),
            position: Some(Point::new(origin, finding.position)),
            measure: finding.kind.measure(),
            line,
            name: None,
            message: finding.to_string(),
        }
    }

    fn of_bake(finding: &BakeFinding) -> Self {
        let BakeFinding { severity, kind, line, name, .. } = finding.clone();
        Self { severity, kind, position: None, measure: None, line, name, message: finding.to_string() }
    }
}

fn by_name<S: Serializer>(severity: &Severity, serializer: S) -> std::result::Result<S::Ok, S::Error> {
    serializer.serialize_str(severity.name())
}

impl Display for Found {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let line = self.line.map_or(String::new(), |line| format!("line {line}: "));
        write!(f, "{}: {line}{}", self.severity.name(), self.message)
    }
}
