//! `wayfare demo` bakes the built-in castle, draws a path through it, and records the scene in `siege.toml`.

use std::fmt::{self, Display};
use std::fs;
use std::path::PathBuf;

use serde::Serialize;
use wayfare::{BakeSettings, Coloring, Drawing, Filter, NavMesh, PathStatus};
use wayfare_formats::{BakeOptions, Export, Picture, Recording, Scene, Simulation};
use wayfare_formats::{castle, castle_route, escape_controls, write_nav, write_scene};

use crate::flags::OverwriteFlag;
use crate::output::{Output, Result, WorldPoint};
use crate::progress;

const SIEGE: &str = include_str!("siege.toml");

#[derive(clap::Args)]
pub struct Args {
    /// The picture to write: .png or .svg
    #[arg(short, long, value_name = "FILE", default_value = "castle.png")]
    output: PathBuf,
    /// The animation of the siege to write
    #[arg(long, value_name = "FILE.gif", default_value = "siege.gif")]
    gif: PathBuf,
    /// Also write castle.obj, castle.nav and siege.toml into this folder, to try the other commands on
    #[arg(long, value_name = "FOLDER")]
    save: Option<PathBuf>,
    #[command(flatten)]
    overwrite: OverwriteFlag,
}

pub fn run(args: &Args, output: &mut Output) -> Result {
    if let Some(folder) = &args.save {
        fs::create_dir_all(folder).map_err(|error| format!("{}: cannot create it: {error}", folder.display()))?;
    }
    let saved =
        args.save.as_ref().map(|folder| ["castle.obj", "siege.toml", "castle.nav"].map(|name| folder.join(name)));
    args.overwrite.check([&args.output, &args.gif].into_iter().chain(saved.iter().flatten()), &[])?;
    let (level, [from, to]) = (castle(), castle_route());
    let (mesh, report) = progress::bake(|progress| NavMesh::bake_with(&level, &BakeSettings::default(), progress))?;
    let mut query = mesh.query();
    let mut path = query.path(from, to, &Filter::default())?;
    if path.status() != PathStatus::Complete {
        return Err("found no path to the top of the castle's tower".into());
    }
    query.follow_ground(&mut path)?;
    let mut drawing = Drawing::new(level.origin());
    drawing.add_level(&level);
    if let Some([obj, scene, nav]) = &saved {
        drawing.save(obj, &Picture::default())?;
        write_scene(scene, SIEGE)?;
        write_nav(nav, &mesh)?;
    }
    drawing.add_mesh(&mesh, Coloring::Areas).add_path(path.points()).save(&args.output, &Picture::default())?;
    let siege = run_siege(args)?;
    output.print(&DemoReport {
        agents: siege.crowd().agents().count(),
        tick_seconds: (siege.summary().agent_time + siege.summary().search_time).as_secs_f64() / siege.ticks() as f64,
        gif: std::path::absolute(&args.gif)?.display().to_string(),
        triangles: level.triangle_count(),
        polygons: mesh.polygon_count(),
        seconds: report.total.as_secs_f64(),
        from: WorldPoint::new(mesh.origin(), from),
        to: WorldPoint::new(mesh.origin(), to),
        length: path.length(),
        picture: std::path::absolute(&args.output)?.display().to_string(),
    })
}

fn run_siege(args: &Args) -> Result<Simulation> {
    let (scene, mut recording) = (Scene::from_text(SIEGE, "siege.toml")?, Recording::default());
    recording.gif = Some(args.gif.clone());
    super::sim::play(&scene, &BakeOptions::default(), &recording)
}

#[derive(Serialize)]
struct DemoReport {
    triangles: usize,
    polygons: usize,
    seconds: f64,
    from: WorldPoint,
    to: WorldPoint,
    length: f32,
    picture: String,
    agents: usize,
    tick_seconds: f64,
    gif: String,
}

impl Display for DemoReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { triangles, polygons, seconds, from, to, length, picture, agents, tick_seconds, gif } = self;
        writeln!(
            f,
            "Baked the castle's {triangles} triangles into {polygons} polygons in {:.0} ms.",
            1000.0 * seconds
        )?;
        writeln!(
            f,
            "Found a path of {length:.1} m from the foot of the hill ({from}) to the top of the tower ({to})."
        )?;
        writeln!(f, "Ran a siege with {agents} agents, at {:.2} ms a tick.", 1000.0 * tick_seconds)?;
        write!(f, "Wrote {} and {}", escape_controls(picture), escape_controls(gif))
    }
}
