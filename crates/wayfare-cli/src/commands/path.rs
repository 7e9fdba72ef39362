//! `wayfare path` finds paths on the ground or through a volume, for one pair of points or for a file of them.

use std::fmt::{self, Display};
use std::path::PathBuf;

use serde::Serialize;
use wayfare::{BatchSettings, Filter, FlightPath, NavMesh, Path, PathCosts, PathStatus, Vec3, World};
use wayfare_formats::link_kind_name;

use crate::finding::PrintedFinding;
use crate::flags::{AgentTypeFlags, EndpointFlags, FilterFlags, FlightFlags, PathCostFlags, SnapFlag};
use crate::input::LoadedWorld;
use crate::output::{Output, Result, WorldPoint, print_diagnostic};

/// How many paths are found before they are printed, which bounds the memory.
const BATCH: usize = 4096;

#[derive(clap::Args)]
#[command(after_help = "\
If the goal cannot be reached, the path is partial: it ends as near to the goal as it can.

Examples:
  wayfare path level.nav --from -3,0,-7 --to 20,4,12
  wayfare path level.nav --queries pairs.txt --cost mud=5 --exclude water --json
  wayfare path sky.nav --fly --radius 0.3 --from 0,2,-20 --to 0,9,20")]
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
    #[command(flatten)]
    own_costs: PathCostFlags,
    #[command(flatten)]
    flier: FlightFlags,
    /// Add points between the corners, so that the line follows the ground
    #[arg(long, conflicts_with = "fly")]
    follow_ground: bool,
    /// Keep this much further from walls where there is room, and take the middle where there is not
    #[arg(long, value_name = "METRES", default_value_t = 0.0, conflicts_with = "fly", allow_negative_numbers = true)]
    clearance: f32,
    /// Round the corners, so that the line turns by at most 15 degrees at a point
    #[arg(long, conflicts_with = "fly")]
    smooth: bool,
    /// Find the true shortest path, seen from above; it keeps out of excluded areas, but ignores costs
    #[arg(long, conflicts_with = "fly")]
    exact: bool,
    /// Say why and where a path is partial or invalid; measuring steps and ceilings needs a scene, not a .nav file
    #[arg(long)]
    explain: bool,
    /// How many threads to use for a file of queries; it never changes a result [default: all cores]
    #[arg(long, value_name = "N")]
    threads: Option<usize>,
}

pub fn run(args: &Args, output: &mut Output) -> Result {
    let view = LoadedWorld::open(&args.nav, args.who.agent_type())?;
    let LoadedWorld { world, mesh, level, .. } = &view;
    let (filter, ends) = (args.filter.filter(mesh, &args.who)?, args.ends.read(mesh)?);
    let mut settings = BatchSettings::default();
    (settings.snap, settings.exact, settings.follow_ground) = (args.snap.metres, args.exact, args.follow_ground);
    (settings.clearance, settings.smooth) = (args.clearance, args.smooth);
    settings.threads = args.threads.unwrap_or(settings.threads);
    let is_to_be_exact = args.exact && args.clearance == 0.0 && !args.smooth;
    let flier = args.flier.resolve(world)?;
    for batch in ends.chunks(BATCH) {
        let answers: Vec<PathAnswer> = if let Some((volume, radius)) = flier {
            let paths = args.flier.query(volume, &filter, settings.snap)?.paths(batch, radius, settings.threads)?;
            paths.iter().map(|path| PathAnswer::of_flight(world, path)).collect()
        } else {
            let paths = match args.own_costs.are_given() {
                true => paths_with_own_costs(args, mesh, batch, &filter)?,
                false => mesh.paths(batch, &filter, &settings)?,
            };
            for path in paths.iter().filter(|path| is_to_be_exact && !path.is_exact() && !path.points().is_empty()) {
                let start = WorldPoint::new(mesh.origin(), path.points()[0]);
                print_diagnostic(
                    "warning",
                    format!(
                        "the exact search from {start} met a degenerate polygon, so this path may be a little too long"
                    ),
                );
            }
            paths.iter().map(|path| PathAnswer::new(world, path)).collect::<Result<_>>()?
        };
        for (mut answer, &(from, to)) in answers.into_iter().zip(batch) {
            if args.explain && answer.status != "complete" {
                let walker = view.fitting_agent(from).filter(filter.clone());
                let agent = flier.map_or(walker.clone(), |(_, radius)| walker.fly(true).radius(radius));
                let why = world.explain(level.as_ref(), &agent, to, settings.snap)?;
                answer.why = why.map(|why| PrintedFinding::new(mesh.origin(), &why, None));
            }
            output.print(&answer)?;
        }
    }
    Ok(())
}

fn paths_with_own_costs(args: &Args, mesh: &NavMesh, ends: &[(Vec3, Vec3)], filter: &Filter) -> Result<Vec<Path>> {
    let (mut query, dangers) = (args.snap.query(mesh)?, args.own_costs.dangers(mesh.origin()));
    let costs = PathCosts::default().dangers(&dangers).max_cost(args.own_costs.max_cost.unwrap_or(f32::INFINITY));
    let costs = costs.clearance(args.clearance).smooth(args.smooth);
    let find = |&(from, to): &(Vec3, Vec3)| {
        let mut path = Path::default();
        query.path_with(from, to, filter, &costs, &mut path)?;
        if args.follow_ground {
            query.follow_ground(&mut path)?;
        }
        Ok(path)
    };
    ends.iter().map(find).collect()
}

#[derive(Serialize)]
struct PathAnswer<'a> {
    status: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    why: Option<PrintedFinding>,
    length: f32,
    cost: f32,
    points: Vec<WorldPoint>,
    links: Vec<PathLink<'a>>,
    /// The names of the doors that the path passes through.
    doors: Vec<&'a str>,
}

#[derive(Serialize)]
struct PathLink<'a> {
    /// The link runs from this point of the path to the next.
    point: usize,
    name: &'a str,
    kind: &'static str,
    tag: u64,
}

impl<'a> PathAnswer<'a> {
    fn of_line(world: &World, status: PathStatus, points: &[Vec3], length: f32) -> Self {
        let (status, reason) = match status {
            PathStatus::Complete => ("complete", None),
            PathStatus::Invalid(reason) => ("invalid", Some(reason.to_string())),
            _ => ("partial", None),
        };
        let points = points.iter().map(|&point| WorldPoint::new(world.mesh().origin(), point)).collect();
        Self { status, reason, why: None, length, cost: length, points, links: Vec::new(), doors: Vec::new() }
    }

    fn of_flight(world: &'a World, path: &FlightPath) -> Self {
        let doors = path.doors().iter().map(|&id| world.door(id).map_or("", |door| &door.name)).collect();
        Self { cost: path.cost(), doors, ..Self::of_line(world, path.status(), path.points(), path.length()) }
    }

    fn new(world: &'a World, path: &Path) -> Result<Self> {
        let links = path.links().iter().map(|taken| {
            let link = world.link(taken.link)?;
            Ok(PathLink { point: taken.point, name: &link.name, kind: link_kind_name(link.kind), tag: taken.tag })
        });
        Ok(Self {
            cost: path.cost(),
            links: links.collect::<Result<_>>()?,
            doors: path.doors().iter().map(|&id| world.door(id).map_or("", |door| &door.name)).collect(),
            ..Self::of_line(world, path.status(), path.points(), path.length())
        })
    }
}

impl Display for PathAnswer<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.reason {
            Some(reason) => write!(f, "{}: {reason}", self.status),
            None => write!(f, "{}: {:.3} m, cost {:.3}", self.status, self.length, self.cost),
        }?;
        self.why.iter().try_for_each(|why| write!(f, "\n  because {}", why.message))?;
        self.doors.iter().try_for_each(|name| write!(f, "\n  through the door {name:?}"))?;
        let mut links = self.links.iter().peekable();
        for (number, point) in self.points.iter().enumerate() {
            write!(f, "\n  {point}")?;
            match links.next_if(|link| link.point == number) {
                Some(PathLink { name: "", kind, .. }) => write!(f, "  then by a link ({kind})")?,
                Some(PathLink { name, .. }) => write!(f, "  then by the link {name:?}")?,
                None => {}
            }
        }
        Ok(())
    }
}
