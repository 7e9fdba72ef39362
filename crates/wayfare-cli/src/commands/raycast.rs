//! `wayfare raycast` walks a straight line over the mesh, and reports where it ends and what stopped it.

use std::fmt::{self, Display};
use std::path::PathBuf;

use serde::Serialize;
use wayfare::{CrossedPolygons, DoorId, Error, Ray, World};
use wayfare_formats::escape_controls;

use crate::flags::{AgentTypeFlags, EndpointFlags, FilterFlags, SnapFlag};
use crate::input::LoadedWorld;
use crate::output::{OFF_MESH, Output, Result, WorldPoint};

#[derive(clap::Args)]
pub struct Args {
    /// The navmesh, or a scene to bake first
    #[arg(value_name = "FILE.nav")]
    nav: PathBuf,
    #[command(flatten)]
    ends: EndpointFlags,
    #[command(flatten)]
    snap: SnapFlag,
    #[command(flatten)]
    who: AgentTypeFlags,
    #[command(flatten)]
    filter: FilterFlags,
}

pub fn run(args: &Args, output: &mut Output) -> Result {
    let LoadedWorld { world, mesh, .. } = LoadedWorld::open(&args.nav, args.who.agent_type())?;
    let mut crossed = CrossedPolygons::with_capacity(0);
    let (mut query, filter) = (args.snap.query(&mesh)?, args.filter.filter(&mesh, &args.who)?);
    for (from, to) in args.ends.read(&mesh)? {
        match query.raycast_into(from, to, &filter, &mut crossed) {
            Err(Error::OffMesh) => output.print(&RayAnswer { status: "invalid", ..RayAnswer::default() })?,
            ray => output.print(&RayAnswer::new(&world, &ray?, crossed.doors()))?,
        }
    }
    Ok(())
}

#[derive(Default, Serialize)]
struct RayAnswer<'a> {
    status: &'static str,
    position: Option<WorldPoint>,
    distance: f32,
    cost: f32,
    normal: Option<[f32; 3]>,
    blocking_area: Option<&'a str>,
    blocking_door: Option<&'a str>,
    /// The names of the doors that the ray passes through.
    doors: Vec<&'a str>,
}

impl<'a> RayAnswer<'a> {
    fn new(world: &'a World, ray: &Ray, doors: &[DoorId]) -> Self {
        let (mesh, name) = (world.mesh(), |id| world.door(id).map_or("", |door| &door.name));
        Self {
            status: if ray.blocked { "blocked" } else { "clear" },
            position: Some(WorldPoint::new(mesh.origin(), ray.end.position)),
            distance: ray.distance,
            cost: ray.cost,
            normal: ray.normal.map(Into::into),
            blocking_area: ray.blocking_area.and_then(|area| mesh.areas().name(area)),
            blocking_door: ray.blocking_door.map(name),
            doors: doors.iter().copied().map(name).collect(),
        }
    }
}

impl Display for RayAnswer<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(position) = self.position else { return f.write_str(OFF_MESH) };
        write!(f, "{}: reached {position} after {:.3} m, cost {:.3}", self.status, self.distance, self.cost)?;
        self.doors.iter().try_for_each(|name| write!(f, ", through the door {name:?}"))?;
        if let Some(name) = self.blocking_door {
            return write!(f, ", at the shut door {name:?}");
        }
        self.blocking_area.map_or(Ok(()), |area| write!(f, ", at the edge of {}", escape_controls(area)))
    }
}
