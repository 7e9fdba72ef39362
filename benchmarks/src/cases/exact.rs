//! Times true shortest paths on public 2D meshes, against the polyanya crate.

use std::fs;

use anyhow::{Context, Result, bail};
use polyanya::PolyanyaFile;
use wayfare::{Area, Filter, NavMesh, Path, PathStatus, PolygonMesh, Vec3};

use crate::report::Report;
use crate::routes::{self, Router, Routes, time_routers};
use crate::scenes::public_file;
use crate::timing::Sides;

/// One query in this many is used. They are sorted by length, so the sample has all lengths.
const STRIDE: usize = 10;
/// The fraction by which lengths may differ. Both sides find the shortest path, so it allows only for rounding.
const LENGTH_TOLERANCE: f64 = 0.001;

/// A mesh and its list of queries.
pub struct Map {
    mesh: &'static str,
    queries: &'static str,
    /// The queries name grid cells, and their lengths are those of eight-way moves, so only an upper bound.
    is_grid: bool,
}

/// A map of the game Iron Harvest, whose queries come with their true lengths.
pub const IRON_HARVEST: Map =
    Map { mesh: "2d/scene_mp_2p_01.mesh", queries: "2d/scene_mp_2p_01.mesh.scen", is_grid: false };
/// A grid map of the game StarCraft, as merged polygons.
pub const AURORA: Map = Map { mesh: "2d/aurora-merged.mesh", queries: "2d/aurora.scen", is_grid: true };

struct Trip {
    from: Vec3,
    to: Vec3,
    published: f64,
}

/// Our time is with a new query object for each path, which takes over the memory of the last. `first_query_us` is
/// with nothing to take over, as for a thread's first path on a mesh.
pub fn against_polyanya(map: &Map, sides: Sides) -> Result<Report> {
    let file = PolyanyaFile::from_bytes(&fs::read(public_file(map.mesh)?)?);
    let trips = &read_trips(map)?;
    let mesh = our_mesh(&file)?;
    let (mut ours, mut first) = (Ours::new(&mesh, trips, false)?, Ours::new(&mesh, trips, true)?);
    let mut peers = Polyanya::each(file.try_into()?, trips);
    let (mut report, routes) = time_routers(sides, trips.len(), &mut ours, ("polyanya", &mut peers), LENGTH_TOLERANCE)?;
    let first_seconds = routes::time_alone(&mut first, trips.len())?;
    report.show("first_query_us", 1e6 * first_seconds, None);
    report.show_ratio("speedup_first", report.peer.as_ref().map(|peer| peer.seconds / first_seconds));
    check(&mut report, &routes, map, trips);
    Ok(report)
}

fn check(report: &mut Report, routes: &Routes, map: &Map, trips: &[Trip]) {
    let (ours, peer) = routes.count(|_, route| route.complete);
    report.count("complete", ours, peer, trips.len());
    let (ours, peer) = routes.mean(|_, route| route.length());
    report.compare("mean_length_m", ours, peer, LENGTH_TOLERANCE);

    let (ours, peer) = routes.count(|k, route| {
        // Both sides work in `f32`, and ours on a lattice of about a millimetre.
        let (excess, slack) = (route.length() - trips[k].published, 0.01 + 1e-4 * trips[k].published);
        excess <= slack && (map.is_grid || excess >= -slack)
    });
    report.show("match_published", ours as f64, peer.map(|count| count as f64));
    report.require(ours == trips.len(), "some of our lengths do not match the published ones");
}

fn read_trips(map: &Map) -> Result<Vec<Trip>> {
    let centre = if map.is_grid { 0.5 } else { 0.0 };
    let point = |x: f64, z: f64| Vec3::new((x + centre) as f32, 0.0, (z + centre) as f32);
    let read = |line: &str| {
        let numbers = line.split_whitespace().skip(4).map(str::parse).collect::<Result<Vec<f64>, _>>()?;
        let [x0, z0, x1, z1, published] = numbers[..] else { bail!("a query has nine fields") };
        Ok(Trip { from: point(x0, z0), to: point(x1, z1), published })
    };
    let text = fs::read_to_string(public_file(map.queries)?)?;
    let lines = text.lines().enumerate().skip(1).step_by(STRIDE);
    lines.map(|(k, line)| read(line).with_context(|| format!("{}, line {}", map.queries, k + 1))).collect()
}

/// Builds our mesh from the very polygons that the peer read.
fn our_mesh(file: &PolyanyaFile) -> Result<NavMesh> {
    let mut mesh = PolygonMesh::new(file.vertices.iter().map(|vertex| [vertex.coords.x, 0.0, vertex.coords.y]));
    for polygon in &file.polygons {
        mesh.add_polygon(&polygon.vertices, Area::GROUND);
    }
    Ok(NavMesh::from_polygons(&mesh)?)
}

struct Ours<'a> {
    mesh: &'a NavMesh,
    /// Whether each path is found as if it were the first on the mesh.
    is_first: bool,
    other: NavMesh,
    filter: Filter,
    trips: &'a [Trip],
    path: Path,
}

impl<'a> Ours<'a> {
    fn new(mesh: &'a NavMesh, trips: &'a [Trip], is_first: bool) -> Result<Self> {
        let other = NavMesh::from_grid(1, &[Some(Area::GROUND)], 1.0, &Default::default())?;
        Ok(Self { mesh, is_first, other, filter: Filter::default(), trips, path: Path::default() })
    }
}

impl Router for Ours<'_> {
    fn route(&mut self, pair: usize) -> Result<(bool, &[Vec3])> {
        let Trip { from, to, .. } = self.trips[pair];
        let mut query = self.mesh.query();
        query.exact_path_into(from, to, &self.filter, &mut self.path)?;
        if self.is_first {
            // The next query object then gets memory that knows nothing of this mesh.
            query.set_mesh(&self.other);
        }
        Ok((matches!(self.path.status(), PathStatus::Complete), self.path.points()))
    }
}

struct Polyanya<'a> {
    mesh: polyanya::Mesh,
    setting: &'static str,
    trips: &'a [Trip],
    corners: Vec<Vec3>,
}

impl<'a> Polyanya<'a> {
    /// A router on the mesh as it is, and one on the mesh after the crate's own merging.
    fn each(mesh: polyanya::Mesh, trips: &'a [Trip]) -> [Self; 2] {
        let mut merged = mesh.clone();
        while merged.merge_polygons() {}
        merged.update_is_one_way();
        merged.bake();
        [(mesh, "as published"), (merged, "merged")].map(|(mesh, setting)| Self {
            mesh,
            setting,
            trips,
            corners: vec![],
        })
    }
}

impl Router for Polyanya<'_> {
    fn route(&mut self, pair: usize) -> Result<(bool, &[Vec3])> {
        let Trip { from, to, .. } = self.trips[pair];
        let flat = |point: Vec3| polyanya::Coords::on_mesh([point.x, point.z].into());
        let path = self.mesh.path(flat(from), flat(to));
        self.corners.clear();
        self.corners.push(from);
        self.corners.extend(path.iter().flat_map(|path| &path.path).map(|corner| Vec3::new(corner.x, 0.0, corner.y)));
        Ok((path.is_some(), &self.corners))
    }

    fn setting(&self) -> String {
        self.setting.to_owned()
    }
}
