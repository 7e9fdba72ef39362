//! `wayfare costs` finds the cost of walking from one start to each of many points, in one search.

use std::fmt::{self, Display};
use std::path::PathBuf;

use serde::Serialize;
use wayfare::{DVec3, Error};
use wayfare_formats::{parse_point, to_local};

use crate::flags::{AgentTypeFlags, AnswerPictureFlags, FilterFlags, SnapFlag, read_points};
use crate::input::LoadedWorld;
use crate::output::{Output, Result, print_diagnostic};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  wayfare costs level.nav --from -3,0,-7 --queries pickups.txt --json")]
pub struct Args {
    /// The navmesh, or a scene to bake first
    #[arg(value_name = "FILE.nav")]
    nav: PathBuf,
    /// The start
    #[arg(long, value_name = "X,Y,Z", value_parser = parse_point, allow_hyphen_values = true)]
    from: DVec3,
    /// A point to walk to; repeatable
    #[arg(long, value_name = "X,Y,Z", value_parser = parse_point, allow_hyphen_values = true)]
    #[arg(required_unless_present = "queries")]
    to: Vec<DVec3>,
    /// A file of points to walk to, with three numbers on each line
    #[arg(long, value_name = "FILE", conflicts_with = "to")]
    queries: Option<PathBuf>,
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
    args.picture.check(args.queries.iter().chain([&args.nav]))?;
    let view = LoadedWorld::open(&args.nav, args.who.agent_type())?;
    let (origin, filter) = (view.mesh.origin(), args.filter.filter(&view.mesh, &args.who)?);
    let (start, points) = (to_local(origin, args.from), read_points(args.queries.as_ref(), &args.to, origin)?);
    let costs = match args.snap.query(&view.mesh)?.costs(start, &points, &filter) {
        Err(Error::OffMesh) => {
            print_diagnostic("warning", "the start is too far from the mesh, so no point can be reached");
            vec![None; points.len()]
        }
        costs => costs?,
    };
    costs.iter().try_for_each(|&cost| output.print(&CostAnswer { cost }))?;
    let mut drawing = args.picture.backdrop(&view);
    if let Some(drawing) = &mut drawing {
        drawing.add_costs(points.into_iter().zip(costs)).add_path(&[start]);
    }
    args.picture.save(drawing)
}

#[derive(Serialize)]
struct CostAnswer {
    cost: Option<f32>,
}

impl Display for CostAnswer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.cost {
            Some(cost) => write!(f, "{cost:.3}"),
            None => f.write_str("no way"),
        }
    }
}
