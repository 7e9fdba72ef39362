//! `wayfare sight` says whether a level cuts straight lines through the air, and where first.

use std::fmt::{self, Display};
use std::path::PathBuf;

use serde::Serialize;
use wayfare::{DVec3, Drawing, Sight, SightBlocker, SightHit, World};

use crate::flags::{AnswerPictureFlags, EndpointFlags, LevelFlags, has_extension};
use crate::input::LoadedWorld;
use crate::output::{Output, Result, WorldPoint};

#[derive(clap::Args)]
#[command(after_help = "\
Triangles block from both sides. So do the obstacles and shut doors of a scene or a .nav file.

Examples:
  wayfare sight level.glb --from -3,1.6,-7 --to 20,5.6,12
  wayfare sight scene.toml --queries pairs.txt --json")]
pub struct Args {
    /// A scene, or the files of one level; add the level's .nav file for its obstacles and doors
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    ends: EndpointFlags,
    /// How many threads to use for a file of queries; it never changes a result [default: all cores]
    #[arg(long, value_name = "N")]
    threads: Option<usize>,
    #[command(flatten)]
    picture: AnswerPictureFlags,
    #[command(flatten)]
    level: LevelFlags,
}

pub fn run(args: &Args, output: &mut Output) -> Result {
    args.picture.check(args.files.iter().chain(&args.ends.queries))?;
    let (sight, world, mut drawing) = open(args)?;
    let lines = args.ends.relative_to(sight.origin())?;
    let hits = sight.first_hits(&lines, args.threads.unwrap_or(0))?;
    for (&(from, to), hit) in lines.iter().zip(&hits) {
        let clear = || SightAnswer {
            status: "clear",
            position: WorldPoint::new(sight.origin(), to),
            distance: from.distance(to),
            normal: None,
            blocker: None,
            name: None,
        };
        output.print(&hit.map_or_else(clear, |hit| SightAnswer::blocked(sight.origin(), world.as_ref(), hit)))?;
    }
    if let Some(drawing) = &mut drawing {
        drawing.add_sight_lines(lines.into_iter().zip(hits));
    }
    args.picture.save(drawing)
}

/// Returns the sight, the world if there is one, and a drawing if one is wanted. A bare level is not baked.
fn open(args: &Args) -> Result<(Sight, Option<World>, Option<Drawing>)> {
    if args.files.iter().any(|file| has_extension(file, &["toml", "nav"])) {
        let view = LoadedWorld::with_level(&args.files, &args.level.options(), &args.level, None)?;
        let drawing = args.picture.backdrop(&view);
        return Ok((view.world.sight()?, Some(view.world), drawing));
    }
    let level = args.level.read(&args.files)?;
    let mut drawing = args.picture.is_wanted().then(|| Drawing::new(level.origin()));
    drawing.iter_mut().for_each(|drawing| _ = drawing.add_level(&level));
    Ok((Sight::new(&level), None, drawing))
}

#[derive(Serialize)]
struct SightAnswer<'a> {
    status: &'static str,
    /// The hit, or the end of a clear line.
    position: WorldPoint,
    distance: f32,
    normal: Option<[f32; 3]>,
    blocker: Option<&'static str>,
    /// The name of the obstacle or the door.
    name: Option<&'a str>,
}

impl<'a> SightAnswer<'a> {
    fn blocked(origin: DVec3, world: Option<&'a World>, hit: SightHit) -> Self {
        let (blocker, name) = match (hit.blocker, world) {
            (SightBlocker::Obstacle(id), Some(world)) => ("obstacle", world.obstacle(id).ok().map(|own| &*own.name)),
            (SightBlocker::Door(id), Some(world)) => ("door", world.door(id).ok().map(|own| &*own.name)),
            _ => ("level", None),
        };
        let (position, normal) = (WorldPoint::new(origin, hit.position), Some(hit.normal.into()));
        Self { status: "blocked", position, distance: hit.distance, normal, blocker: Some(blocker), name }
    }
}

impl Display for SightAnswer<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(blocker) = self.blocker else { return write!(f, "clear: {:.3} m", self.distance) };
        write!(f, "blocked: at {} after {:.3} m, by the {blocker}", self.position, self.distance)?;
        self.name.filter(|name| !name.is_empty()).map_or(Ok(()), |name| write!(f, " {name:?}"))
    }
}
