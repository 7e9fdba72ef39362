//! `wayfare path`.

use std::fmt::{self, Display};
use std::path::PathBuf;

use serde::Serialize;
use wayfare::{BatchSettings, DVec3, Path, PathStatus};
use wayfare_formats::read_nav;

use crate::flags::{Ends, FilterFlags, Snap};
use crate::output::{Output, Point, Result};

/// How many paths are found before they are printed. It bounds the memory.
const BATCH: usize = 4096;

#[derive(clap::Args)]
#[command(after_help = "\
A path to a goal that cannot be reached is partial: it ends as near as it can.

Examples:
  wayfare path level.nav --from -3,0,-7 --to 20,4,12
  wayfare path level.nav --queries pairs.txt --cost mud=5 --exclude water --json")]
pub struct Args {
    /// The navmesh
    #[arg(value_name = "FILE.nav")]
    nav: PathBuf,
    #[command(flatten)]
    ends: Ends,
    #[command(flatten)]
    snap: Snap,
    #[command(flatten)]
    filter: FilterFlags,
    /// Add points between the corners, so that the line follows the ground
    #[arg(long)]
    follow_ground: bool,
    /// Find the true shortest path, seen from above; it keeps out of excluded areas, but ignores costs
    #[arg(long)]
    exact: bool,
    /// How many threads to use for a file of queries; it never changes a result [default: all cores]
    #[arg(long, value_name = "N")]
    threads: Option<usize>,
}

pub fn run(args: &Args, output: &mut Output) -> Result {
    let mesh = read_nav(&args.nav)?;
    let (filter, ends) = (args.filter.filter(&mesh)?, args.ends.read(&mesh)?);
    let mut settings = BatchSettings::default();
    (settings.snap, settings.exact, settings.follow_ground) = (args.snap.metres, args.exact, args.follow_ground);
    settings.threads = args.threads.unwrap_or(settings.threads);
    for batch in ends.chunks(BATCH) {
        for path in mesh.paths(batch, &filter, &settings)? {
            output.print(&Answer::new(mesh.origin(), &path))?;
        }
    }
    Ok(())
}

#[derive(Serialize)]
struct Answer {
    status: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<String>,
    length: f32,
    cost: f32,
    points: Vec<Point>,
}

impl Answer {
    fn new(origin: DVec3, path: &Path) -> Self {
        let (status, reason) = match path.status() {
            PathStatus::Complete => ("complete", None),
            PathStatus::Invalid(reason) => ("invalid", Some(reason.to_string())),
            _ => ("partial", None),
        };
        let points = path.points().iter().map(|&point| Point::new(origin, point)).collect();
        Self { status, reason, length: path.length(), cost: path.cost(), points }
    }
}

impl Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(reason) = &self.reason {
            return write!(f, "{}: {reason}", self.status);
        }
        write!(f, "{}: {:.3} m, cost {:.3}", self.status, self.length, self.cost)?;
        self.points.iter().try_for_each(|point| write!(f, "\n  {point}"))
    }
}
