//! `wayfare reach` finds all the ground that can be walked to for some cost.

use std::fmt::{self, Display};
use std::path::PathBuf;

use serde::Serialize;
use wayfare::{Error, Reach, Vec3};

use crate::flags::{AgentTypeFlags, AnswerPictureFlags, FilterFlags, RangeFlags, SnapFlag};
use crate::input::LoadedWorld;
use crate::output::{OFF_MESH, Output, Result, WorldPoint};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  wayfare reach level.nav --from -3,0,-7 --within 12 --cost mud=2 -o reach.png")]
pub struct Args {
    /// The navmesh, or a scene to bake first
    #[arg(value_name = "FILE.nav")]
    nav: PathBuf,
    #[command(flatten)]
    range: RangeFlags,
    #[command(flatten)]
    snap: SnapFlag,
    #[command(flatten)]
    who: AgentTypeFlags,
    #[command(flatten)]
    filter: FilterFlags,
    #[command(flatten)]
    picture: AnswerPictureFlags,
}

pub fn run(args: &Args, output: &mut Output) -> Result {
    args.picture.check(args.range.queries.iter().chain([&args.nav]))?;
    let view = LoadedWorld::open(&args.nav, args.who.agent_type())?;
    let (origin, filter) = (view.mesh.origin(), args.filter.filter(&view.mesh, &args.who)?);
    let (mut reach, mut drawing) = (Reach::new(args.snap.query(&view.mesh)?), args.picture.backdrop(&view));
    for start in args.range.starts(origin)? {
        let status = match reach.build(start, args.range.within, &filter) {
            Err(Error::OffMesh) => "invalid",
            built => built.map(|()| "found")?,
        };
        let in_world = |line: &[Vec3]| line.iter().map(|&point| WorldPoint::new(origin, point)).collect();
        output.print(&ReachAnswer {
            status,
            area: reach.area(),
            outlines: reach.outlines().map(in_world).collect(),
        })?;
        drawing.iter_mut().for_each(|drawing| _ = drawing.add_reach(&mut reach).add_path(&[start]));
    }
    args.picture.save(drawing)
}

#[derive(Serialize)]
struct ReachAnswer {
    status: &'static str,
    area: f64,
    outlines: Vec<Vec<WorldPoint>>,
}

impl Display for ReachAnswer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.status == "invalid" {
            return f.write_str(OFF_MESH);
        }
        write!(f, "{:.2} m² in range", self.area)?;
        let mut lines = self.outlines.iter().filter_map(|line| Some((line.len() - 1, line.first()?)));
        lines.try_for_each(|(count, first)| write!(f, "\n  an outline of {count} points, from {first}"))
    }
}
