//! Draws seeded points to ask about from the level, so that they favour neither side's polygons.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::hash::Hash;

use anyhow::{Result, ensure};
use fastrand::Rng;
use wayfare::{Filter, Level, NavMesh, PolygonId, Vec3};

use crate::detour;

/// How far a point may lie from a mesh and count as on it, in metres: sideways, and up or down.
const ON_MESH: (f32, f32) = (0.001, 0.5);
/// How many points may be drawn for each one that is wanted.
const TRIES: usize = 1000;

/// The size of a mesh and of its main island, the one with the most area. In the town that is the streets.
pub struct MeshStats<Id> {
    pub polygons: usize,
    pub area: f64,
    pub main: HashSet<Id>,
    pub main_area: f64,
    /// Each polygon's island, as an index into `island_areas`.
    pub island_of: HashMap<Id, usize>,
    pub island_areas: Vec<f64>,
}

impl<Id: Copy + Eq + Hash> MeshStats<Id> {
    /// From each island's polygons and their areas.
    fn new(islands: impl Iterator<Item = Vec<(Id, f64)>>) -> Self {
        let (main, island_of, island_areas) = Default::default();
        let mut stats = Self { polygons: 0, area: 0.0, main, main_area: 0.0, island_of, island_areas };
        for (index, island) in islands.enumerate() {
            let area: f64 = island.iter().map(|(_, area)| area).sum();
            stats.island_of.extend(island.iter().map(|&(id, _)| (id, index)));
            stats.island_areas.push(area);
            stats.polygons += island.len();
            stats.area += area;
            if area > stats.main_area {
                (stats.main, stats.main_area) = (island.iter().map(|&(id, _)| id).collect(), area);
            }
        }
        stats
    }
}

pub fn our_stats(mesh: &NavMesh) -> MeshStats<PolygonId> {
    let mut islands = BTreeMap::<_, Vec<_>>::new();
    for polygon in mesh.polygons() {
        let vertices: Vec<Vec3> = polygon.vertices().collect();
        islands.entry(polygon.island()).or_default().push((polygon.id(), upward_area(&vertices)));
    }
    MeshStats::new(islands.into_values())
}

pub fn peer_stats(mesh: &detour::Mesh) -> MeshStats<u32> {
    let islands = mesh.islands();
    MeshStats::new(islands.iter().map(|island| island.iter().map(|p| (p.id, upward_area(&p.vertices))).collect()))
}

/// The area of each of Detour's polygons, seen from above.
pub fn peer_areas(mesh: &detour::Mesh) -> HashMap<u32, f64> {
    mesh.islands().iter().flatten().map(|polygon| (polygon.id, upward_area(&polygon.vertices))).collect()
}

/// The area of a polygon seen from above; negative if it faces down.
fn upward_area(vertices: &[Vec3]) -> f64 {
    vertices.windows(2).map(|edge| f64::from((edge[0] - vertices[0]).cross(edge[1] - vertices[0]).y) / 2.0).sum()
}

/// Which island a point must lie on, in every mesh.
#[derive(Clone, Copy)]
pub enum Place {
    OnMain,
    OnOther,
    /// On the main island, or off the mesh and nearest to it.
    NearMain,
}

impl Place {
    fn holds(self, point: Vec3, nearest: Vec3, is_main: bool) -> bool {
        match self {
            Self::OnMain => is_main && is_on(point, nearest),
            Self::OnOther => !is_main && is_on(point, nearest),
            Self::NearMain => is_main,
        }
    }
}

/// Whether a point counts as on a mesh, given the mesh's nearest point to it.
pub fn is_on(point: Vec3, nearest: Vec3) -> bool {
    let offset = nearest - point;
    offset.with_y(0.0).length() <= ON_MESH.0 && offset.y.abs() <= ON_MESH.1
}

/// `count` points, spread evenly over those of the level's floors that are at `place` in our mesh and all the peer's.
pub fn draw(level: &Level, ours: &NavMesh, peers: &[detour::Mesh], place: Place, count: usize) -> Result<Vec<Vec3>> {
    let (mut query, filter, main) = (ours.query(), Filter::default(), our_stats(ours).main);
    let peers = peers.iter().map(|mesh| Ok((detour::Query::new(mesh)?, peer_stats(mesh).main)));
    let peers = peers.collect::<Result<Vec<_>>>()?;
    let suits_ours = |&point: &Vec3| {
        query
            .nearest(point, &filter)
            .expect("a finite point")
            .is_some_and(|at| place.holds(point, at.position, main.contains(&at.polygon)))
    };
    let suits_peers = |&point: &Vec3| {
        peers.iter().all(|(query, main)| {
            query.nearest(point).is_some_and(|at| place.holds(point, at.position, main.contains(&at.polygon)))
        })
    };
    let points: Vec<Vec3> =
        on_floors(level).take(TRIES * count).filter(suits_ours).filter(suits_peers).take(count).collect();
    ensure!(points.len() == count, "the meshes agree on only {} of {count} points", points.len());
    Ok(points)
}

/// Endless points on the triangles that face up.
pub fn on_floors(level: &Level) -> impl Iterator<Item = Vec3> {
    let (mut floors, mut total) = (Vec::new(), 0.0);
    for (corners, _) in level.triangles() {
        total += upward_area(&corners).max(0.0);
        floors.push((total, corners));
    }
    let mut rng = Rng::with_seed(2);
    std::iter::repeat_with(move || {
        let pick = rng.f64() * total;
        let (_, [a, b, c]) = floors[floors.partition_point(|&(sum, _)| sum < pick)];
        a.lerp(b.lerp(c, rng.f32()), rng.f32().sqrt())
    })
}

/// The points with their polygons in our mesh.
pub fn locate_ours(mesh: &NavMesh, points: &[Vec3]) -> Result<Vec<wayfare::Location>> {
    let (mut query, filter) = (mesh.query(), Filter::default());
    all_found(points.iter().map(|&point| query.nearest(point, &filter).expect("a finite point")))
}

/// The points with their polygons in Detour's mesh.
pub fn locate_peer(query: &detour::Query, points: &[Vec3]) -> Result<Vec<detour::Location>> {
    all_found(points.iter().map(|&point| query.nearest(point)))
}

fn all_found<T>(locations: impl Iterator<Item = Option<T>>) -> Result<Vec<T>> {
    locations.collect::<Option<_>>().ok_or_else(|| anyhow::anyhow!("a point is off the mesh"))
}
