//! `wayfare nearest` finds the nearest point on a navmesh, for one point or for a file of them.

use std::fmt::{self, Display};
use std::path::PathBuf;

use serde::Serialize;
use wayfare::DVec3;
use wayfare_formats::{escape_controls, parse_point, read_queries, to_local};

use crate::flags::{AgentTypeFlags, SnapFlag};
use crate::input::LoadedWorld;
use crate::output::{Output, Result, WorldPoint};

#[derive(clap::Args)]
pub struct Args {
    /// The navmesh, or a scene to bake first
    #[arg(value_name = "FILE.nav")]
    nav: PathBuf,
    /// The point to search from
    #[arg(long, value_name = "X,Y,Z", value_parser = parse_point, allow_hyphen_values = true)]
    #[arg(required_unless_present = "queries")]
    at: Option<DVec3>,
    /// A file of points, with three numbers on each line
    #[arg(long, value_name = "FILE", conflicts_with = "at")]
    queries: Option<PathBuf>,
    #[command(flatten)]
    snap: SnapFlag,
    #[command(flatten)]
    who: AgentTypeFlags,
}

pub fn run(args: &Args, output: &mut Output) -> Result {
    let mesh = LoadedWorld::open(&args.nav, args.who.agent_type())?.mesh;
    let (mut query, filter) = (args.snap.query(&mesh)?, args.who.filter()?);
    let points = match &args.queries {
        Some(path) => read_queries::<1>(path)?.into_flattened(),
        None => Vec::from_iter(args.at),
    };
    for point in points {
        let point = to_local(mesh.origin(), point);
        let nearest = query.nearest(point, &filter)?;
        let area = nearest.map(|location| mesh.polygon(location.polygon)).transpose()?.map(|polygon| polygon.area());
        output.print(&NearestAnswer {
            found: nearest.is_some(),
            position: nearest.map(|location| WorldPoint::new(mesh.origin(), location.position)),
            distance: nearest.map(|location| location.position.distance(point)),
            area: area.and_then(|area| mesh.areas().name(area)),
        })?;
    }
    Ok(())
}

#[derive(Serialize)]
struct NearestAnswer<'a> {
    found: bool,
    position: Option<WorldPoint>,
    distance: Option<f32>,
    area: Option<&'a str>,
}

impl Display for NearestAnswer<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.position.zip(self.distance) {
            Some((at, distance)) => {
                write!(f, "{at}  {distance:.3} m away, on {}", escape_controls(self.area.unwrap_or("the mesh")))
            }
            None => f.write_str("not found: no mesh lies within --snap of the point"),
        }
    }
}
