//! `wayfare export` draws a level, a navmesh or a scene, with a path if one is asked for, and saves the drawing.

use std::fmt::{self, Display};
use std::path::PathBuf;

use serde::Serialize;
use wayfare::{Coloring, DVec3, Drawing, Level, NavMesh, PathStatus};
use wayfare_formats::{Export, Picture, Scene, escape_controls, parse_point, to_local};

use crate::flags::{
    AgentTypeFlags, FilterFlags, FlightFlags, LevelFlags, OverwriteFlag, PictureFlags, SnapFlag, has_extension,
};
use crate::input::{self, LoadedWorld};
use crate::output::{Output, Result, join_paths, print_diagnostic};

#[derive(clap::Args)]
#[command(
    allow_negative_numbers = true,
    after_help = "\
Examples:
  wayfare export level.glb level.nav -o path.png --from -3,0,-7 --to 20,4,12
  wayfare export level.nav -o upstairs.svg --color islands --storey 4,7
  wayfare export level.nav -o mesh.glb
  wayfare export scene.toml -o scene.png
  wayfare export sky.nav -o octree.png --cells 5 --fly --from 0,2,-20 --to 0,9,20"
)]
pub struct Args {
    /// The files of a level, a .nav file, or both; or a scene (.toml)
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The file to write: a picture (.png), a plan (.svg) or a model (.obj, .glb)
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// What the mesh's colours stand for
    #[arg(long, alias = "colour", value_enum, default_value_t = Colors::Areas, value_name = "BY")]
    color: Colors,
    /// Keep only what lies between these heights
    #[arg(long, value_name = "LOW,HIGH", value_parser = parse_numbers::<2>, allow_hyphen_values = true)]
    storey: Option<[f64; 2]>,
    /// Keep only what lies between these two corners, seen from above
    #[arg(long, value_name = "X,Z,X,Z", value_parser = parse_numbers::<4>, allow_hyphen_values = true)]
    region: Option<[f64; 4]>,
    /// Draw the volume's solid cells in place of the level, and the free ones at this height
    #[arg(long, value_name = "HEIGHT", allow_hyphen_values = true)]
    cells: Option<f64>,
    #[command(flatten)]
    overwrite: OverwriteFlag,
    #[command(flatten)]
    who: AgentTypeFlags,
    #[command(flatten)]
    path: PathFlags,
    #[command(flatten)]
    picture: PictureFlags,
    #[command(flatten)]
    level: LevelFlags,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Colors {
    Areas,
    Islands,
    Plain,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Path")]
struct PathFlags {
    /// Draw a path from here
    #[arg(long, value_name = "X,Y,Z", value_parser = parse_point, allow_hyphen_values = true, requires = "to")]
    from: Option<DVec3>,
    /// The path's goal
    #[arg(long, value_name = "X,Y,Z", value_parser = parse_point, allow_hyphen_values = true, requires = "from")]
    to: Option<DVec3>,
    #[command(flatten)]
    snap: SnapFlag,
    #[command(flatten)]
    filter: FilterFlags,
    #[command(flatten)]
    flier: FlightFlags,
}

fn parse_numbers<const N: usize>(text: &str) -> std::result::Result<[f64; N], String> {
    let number = |word: &str| word.trim().parse().ok().filter(|number: &f64| !number.is_nan());
    let numbers: Option<Vec<f64>> = text.split(',').map(number).collect();
    numbers
        .and_then(|numbers| numbers.try_into().ok())
        .ok_or_else(|| format!("{N} numbers with commas between are needed"))
}

pub fn run(args: &Args, output: &mut Output) -> Result {
    let scene = input::read_scene_among(&args.files)?;
    let level_files = scene.as_ref().map(Scene::level_files).unwrap_or_default();
    args.overwrite.check([&args.output], &[&args.files, level_files].concat())?;
    let (level, view) = args.read(scene.as_ref())?;
    let mesh = view.as_ref().map(|view| &view.mesh);
    let origin = mesh.map(NavMesh::origin).or(level.as_ref().map(Level::origin)).unwrap_or_default();
    let mut drawing = Drawing::new(origin);
    let volume = view.as_ref().and_then(|view| view.world.volume());
    let has_only_cells = level.is_none() && volume.is_some() && mesh.is_some_and(|mesh| mesh.tile_count() == 0);
    if args.cells.is_some() || has_only_cells {
        let height = args.cells.map_or(f32::NAN, |height| (height - origin.y) as f32);
        drawing.add_cells(volume.ok_or("--cells needs a volume; bake a scene that has a [volume]")?, height);
    } else {
        level.iter().for_each(|level| _ = drawing.add_level(level));
        view.iter()
            .for_each(|view| _ = drawing.add_mesh(&view.mesh, args.color.into()).add_items(&view.world, view.agent));
    }
    volume.into_iter().for_each(|volume| _ = drawing.add_bounds(volume));
    args.path.draw(view.as_ref(), &args.who, &mut drawing)?;
    if let Some([a, b]) = args.crop().map(|corners| corners.map(|corner| to_local(origin, corner))) {
        drawing.crop(a.min(b), a.max(b));
    }
    if drawing.is_empty() {
        return Err(format!("{}: nothing lies within --storey and --region", join_paths(&args.files)).into());
    }
    drawing.save(&args.output, &args.picture.picture(Picture::default().size))?;
    output.print(&Written { output: args.output.display().to_string() })
}

impl Args {
    fn read(&self, scene: Option<&Scene>) -> Result<(Option<Level>, Option<LoadedWorld>)> {
        if let Some(scene) = scene {
            let mut view = LoadedWorld::from_stage(input::build(scene, &self.level.options())?, self.who.agent_type())?;
            return Ok((view.level.take(), Some(view)));
        }
        let (navs, levels): (Vec<_>, Vec<_>) =
            self.files.iter().cloned().partition(|file| has_extension(file, &["nav"]));
        if navs.len() > 1 {
            return Err(format!("{}: only one navmesh is drawn at a time", join_paths(&navs)).into());
        }
        let level = (!levels.is_empty()).then(|| self.level.read(&levels));
        Ok((level.transpose()?, navs.first().map(|nav| LoadedWorld::open(nav, self.who.agent_type())).transpose()?))
    }

    /// Returns two opposite corners of the box to keep, if `--storey` or `--region` is given.
    fn crop(&self) -> Option<[DVec3; 2]> {
        let all = f64::INFINITY;
        let ([y0, y1], [x0, z0, x1, z1]) =
            (self.storey.unwrap_or([-all, all]), self.region.unwrap_or([-all, -all, all, all]));
        (self.storey.is_some() || self.region.is_some()).then_some([DVec3::new(x0, y0, z0), DVec3::new(x1, y1, z1)])
    }
}

impl From<Colors> for Coloring {
    fn from(colors: Colors) -> Self {
        match colors {
            Colors::Areas => Self::Areas,
            Colors::Islands => Self::Islands,
            Colors::Plain => Self::Plain,
        }
    }
}

impl PathFlags {
    fn draw(&self, view: Option<&LoadedWorld>, who: &AgentTypeFlags, drawing: &mut Drawing) -> Result {
        let Some(ends) = self.from.zip(self.to) else { return Ok(()) };
        let LoadedWorld { world, mesh, .. } = view.ok_or("a path needs a .nav file among the inputs")?;
        let [from, to] = [ends.0, ends.1].map(|end| to_local(mesh.origin(), end));
        let (status, points) = if let Some((volume, radius)) = self.flier.resolve(world)? {
            let filter = self.filter.filter(mesh, who)?;
            let path = self.flier.query(volume, &filter, self.snap.metres)?.path(from, to, radius)?;
            (path.status(), path.points().to_vec())
        } else {
            let mut query = self.snap.query(mesh)?;
            let mut path = query.path(from, to, &self.filter.filter(mesh, who)?)?;
            query.follow_ground(&mut path)?;
            (path.status(), path.points().to_vec())
        };
        match status {
            PathStatus::Complete => {}
            PathStatus::Invalid(reason) => print_diagnostic("warning", format!("there is no path to draw: {reason}")),
            _ => print_diagnostic("warning", "the path is partial: its goal cannot be reached"),
        }
        drawing.add_path(&points);
        Ok(())
    }
}

#[derive(Serialize)]
struct Written {
    output: String,
}

impl Display for Written {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Wrote {}", escape_controls(&self.output))
    }
}
