//! `wayfare flee` finds where to run from threats.

use std::path::PathBuf;

use wayfare::Path;

use crate::flags::{AgentTypeFlags, AnswerPictureFlags, FilterFlags, RangeFlags, SnapFlag, ThreatFlag};
use crate::input::LoadedWorld;
use crate::output::{Output, Result};
use crate::place::PlaceAnswer;

#[derive(clap::Args)]
#[command(after_help = "\
The answer is the place in range that is furthest for the nearest threat to walk to, by a way that passes no threat.

Example:
  wayfare flee level.nav --from 0,0,0 --threat 0,0,-8 --within 20")]
pub struct Args {
    /// The navmesh, or a scene to bake first
    #[arg(value_name = "FILE.nav")]
    nav: PathBuf,
    #[command(flatten)]
    range: RangeFlags,
    #[command(flatten)]
    threats: ThreatFlag,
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
    let (mut query, mut path) = (args.snap.query(&view.mesh)?, Path::default());
    let (threats, mut drawing) = (args.threats.points(origin), args.picture.backdrop(&view));
    for start in args.range.starts(origin)? {
        let Some(place) = query.flee(start, &threats, args.range.within, &filter, &mut path)? else {
            output.print(&PlaceAnswer::OFF_MESH)?;
            continue;
        };
        output.print(&PlaceAnswer::new(origin, place, &path))?;
        if let Some(drawing) = &mut drawing {
            query.follow_ground(&mut path)?;
            drawing.add_path(path.points()).add_threats(&threats);
        }
    }
    args.picture.save(drawing)
}
