//! What `info`, `bake` and `import` say about a level or a mesh.

use std::fmt::{self, Display};

use serde::Serialize;
use wayfare::{Areas, Level, NavMesh, Vec3};

use crate::output::Point;

#[derive(Serialize)]
pub struct LevelSummary {
    triangles: usize,
    min: Point,
    max: Point,
    area: f64,
    areas: Vec<String>,
}

impl LevelSummary {
    pub fn new(level: &Level) -> Self {
        let (min, max) = level.bounds().unwrap_or_default();
        Self {
            triangles: level.triangle_count(),
            min: Point::new(level.origin(), min),
            max: Point::new(level.origin(), max),
            area: level.triangles().map(|(corners, _)| triangle_area(corners)).sum(),
            areas: area_names(level.areas()),
        }
    }
}

fn triangle_area(corners: [Vec3; 3]) -> f64 {
    let [a, b, c] = corners.map(|corner| corner.as_dvec3());
    (b - a).cross(c - a).length() / 2.0
}

impl Display for LevelSummary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "triangles  {}", self.triangles)?;
        writeln!(f, "bounds     {} to {}", self.min, self.max)?;
        writeln!(f, "surface    {:.1} m²", self.area)?;
        write!(f, "areas      {}", self.areas.join(", "))
    }
}

#[derive(Serialize)]
pub struct MeshSummary {
    polygons: usize,
    tiles: usize,
    islands: usize,
    area: f64,
    min: Point,
    max: Point,
    areas: Vec<String>,
    /// `None` for an imported mesh.
    agent: Option<Agent>,
}

#[derive(Serialize)]
struct Agent {
    radius: f32,
    height: f32,
    climb: f32,
    slope: f32,
}

impl MeshSummary {
    pub fn new(mesh: &NavMesh) -> Self {
        let (min, max) = mesh.bounds().unwrap_or_default();
        Self {
            polygons: mesh.polygon_count(),
            tiles: mesh.tile_count(),
            islands: mesh.island_count(),
            area: mesh.walkable_area(),
            min: Point::new(mesh.origin(), min),
            max: Point::new(mesh.origin(), max),
            areas: area_names(mesh.areas()),
            agent: mesh.settings().map(|s| Agent {
                radius: s.radius,
                height: s.height,
                climb: s.climb,
                slope: s.slope,
            }),
        }
    }
}

impl Display for MeshSummary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "polygons   {}", self.polygons)?;
        writeln!(f, "tiles      {}", self.tiles)?;
        writeln!(f, "islands    {}", self.islands)?;
        writeln!(f, "walkable   {:.1} m²", self.area)?;
        writeln!(f, "bounds     {} to {}", self.min, self.max)?;
        write!(f, "areas      {}", self.areas.join(", "))?;
        let Some(Agent { radius, height, climb, slope }) = self.agent else { return Ok(()) };
        write!(f, "\nagent      radius {radius} m, height {height} m, climb {climb} m, slope {slope}°")
    }
}

pub fn area_names(areas: &Areas) -> Vec<String> {
    areas.iter().filter_map(|area| areas.name(area)).map(str::to_owned).collect()
}
