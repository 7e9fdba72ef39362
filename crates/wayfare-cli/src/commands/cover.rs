//! `wayfare cover` finds the cheapest place that is hidden from threats.

use std::path::PathBuf;

use wayfare::{Error, Path, Reach, Vec3};

use crate::flags::{AgentTypeFlags, AnswerPictureFlags, BakeFlags, FilterFlags, RangeFlags, SnapFlag, ThreatFlag};
use crate::input::LoadedWorld;
use crate::output::{Output, Result};
use crate::place::PlaceAnswer;

#[derive(clap::Args)]
#[command(
    allow_negative_numbers = true,
    after_help = "\
Give each threat as the position of its eyes.

Examples:
  wayfare cover level.glb --from 0,0,1 --threat 0,1.6,-20 --within 15 --eye 1.6
  wayfare cover level.glb level.nav --from 0,0,1 --threat 0,1.6,-20 --within 15 -o cover.png"
)]
pub struct Args {
    /// A scene, or the files of one level; add the level's .nav file to save baking it
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    range: RangeFlags,
    #[command(flatten)]
    threats: ThreatFlag,
    /// The height above the ground of the point that must be hidden
    #[arg(long, value_name = "METRES", default_value_t = 1.6)]
    eye: f32,
    /// How far inside the shadows the place must lie
    #[arg(long, value_name = "METRES", default_value_t = 0.0)]
    margin: f32,
    #[command(flatten)]
    snap: SnapFlag,
    #[command(flatten)]
    who: AgentTypeFlags,
    #[command(flatten)]
    filter: FilterFlags,
    #[command(flatten)]
    picture: AnswerPictureFlags,
    #[command(flatten)]
    bake: BakeFlags,
}

pub fn run(args: &Args, output: &mut Output) -> Result {
    args.picture.check(args.files.iter().chain(&args.range.queries))?;
    let view = LoadedWorld::with_level(&args.files, &args.bake.options(), args.bake.level(), args.who.agent_type())?;
    let (origin, filter) = (view.mesh.origin(), args.filter.filter(&view.mesh, &args.who)?);
    let (sight, mut reach, mut path) = (view.world.sight()?, Reach::new(args.snap.query(&view.mesh)?), Path::default());
    let (threats, mut drawing) = (args.threats.points(origin), args.picture.backdrop(&view));
    for start in args.range.starts(origin)? {
        let is_on_mesh = match reach.build(start, args.range.within, &filter) {
            Err(Error::OffMesh) => false,
            built => built.map(|()| true)?,
        };
        let found = reach.cover(&sight, &threats, args.eye, args.margin)?;
        drawing.iter_mut().for_each(|drawing| _ = drawing.add_reach(&mut reach).add_threats(&threats));
        let Some(place) = found.map(|found| found.location) else {
            output.print(&if is_on_mesh { PlaceAnswer::NONE } else { PlaceAnswer::OFF_MESH })?;
            continue;
        };
        reach.path_into(place, &mut path)?;
        output.print(&PlaceAnswer::new(origin, place, &path))?;
        if let Some(drawing) = &mut drawing {
            let lines = Vec::from_iter(threats.iter().map(|&threat| (threat, place.position + Vec3::Y * args.eye)));
            let hits = sight.first_hits(&lines, 1)?;
            view.mesh.query().follow_ground(&mut path)?;
            drawing.add_path(path.points()).add_sight_lines(lines.into_iter().zip(hits));
        }
    }
    args.picture.save(drawing)
}
