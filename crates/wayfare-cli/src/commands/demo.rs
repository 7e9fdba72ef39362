//! `wayfare demo`.

use std::fmt::{self, Display};
use std::fs;
use std::path::PathBuf;

use serde::Serialize;
use wayfare::{BakeSettings, Filter, NavMesh, PathStatus};
use wayfare_formats::{Coloring, Drawing, Picture, castle, castle_route, write_file, write_nav};

use crate::flags::check_output;
use crate::output::{Output, Point, Result};
use crate::progress;

#[derive(clap::Args)]
pub struct Args {
    /// The picture to write: .png or .svg
    #[arg(short, long, value_name = "FILE", default_value = "castle.png")]
    output: PathBuf,
    /// Also write castle.obj and castle.nav into this folder, to try the other commands on
    #[arg(long, value_name = "FOLDER")]
    save: Option<PathBuf>,
}

pub fn run(args: &Args, output: &mut Output) -> Result {
    if let Some(folder) = &args.save {
        fs::create_dir_all(folder).map_err(|error| format!("{}: cannot create it: {error}", folder.display()))?;
    }
    check_output(&args.output, &[])?;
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
    if let Some(folder) = &args.save {
        write_file(folder.join("castle.obj"), drawing.to_obj().as_bytes())?;
        write_nav(folder.join("castle.nav"), &mesh)?;
    }
    drawing.add_mesh(&mesh, Coloring::Areas).add_path(path.points()).save(&args.output, &Picture::default())?;
    output.print(&Story {
        triangles: level.triangle_count(),
        polygons: mesh.polygon_count(),
        seconds: report.total.as_secs_f64(),
        from: Point::new(mesh.origin(), from),
        to: Point::new(mesh.origin(), to),
        length: path.length(),
        picture: std::path::absolute(&args.output)?.display().to_string(),
    })
}

#[derive(Serialize)]
struct Story {
    triangles: usize,
    polygons: usize,
    seconds: f64,
    from: Point,
    to: Point,
    length: f32,
    picture: String,
}

impl Display for Story {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { triangles, polygons, seconds, from, to, length, picture } = self;
        writeln!(
            f,
            "Baked the castle's {triangles} triangles into {polygons} polygons in {:.0} ms.",
            1000.0 * seconds
        )?;
        writeln!(
            f,
            "Found a path of {length:.1} m from the foot of the hill ({from}) to the top of the tower ({to})."
        )?;
        write!(f, "Wrote {picture}")
    }
}
