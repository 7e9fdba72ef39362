//! The summaries of a level and of a mesh that `info`, `bake`, `merge` and `import` print, as text or as JSON.

use std::fmt::{self, Display};

use serde::Serialize;
use wayfare::{Areas, BakeSettings, Level, NavMesh, Vec3, Volume, World};
use wayfare_formats::escape_controls;

use crate::output::WorldPoint;

/// The point that the library's positions are relative to.
#[derive(Serialize)]
struct Origin([f64; 3]);

impl Origin {
    /// An origin of zero changes nothing for the user, so it gets no line.
    fn write_line(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [x, y, z] = self.0;
        if self.0 == [0.0; 3] { Ok(()) } else { writeln!(f, "origin     {x},{y},{z}") }
    }
}

#[derive(Serialize)]
pub struct LevelSummary {
    triangles: usize,
    min: WorldPoint,
    max: WorldPoint,
    origin: Origin,
    area: f64,
    areas: Vec<String>,
}

impl LevelSummary {
    pub fn new(level: &Level) -> Self {
        let (min, max) = level.bounds().unwrap_or_default();
        Self {
            triangles: level.triangle_count(),
            min: WorldPoint::new(level.origin(), min),
            max: WorldPoint::new(level.origin(), max),
            origin: Origin(level.origin().to_array()),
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
        self.origin.write_line(f)?;
        writeln!(f, "surface    {:.1} m²", self.area)?;
        write!(f, "areas      {}", escape_controls(&self.areas.join(", ")))
    }
}

#[derive(Serialize)]
pub struct MeshSummary {
    polygons: usize,
    tiles: usize,
    islands: usize,
    area: f64,
    min: WorldPoint,
    max: WorldPoint,
    origin: Origin,
    areas: Vec<String>,
    /// The default agent type. It is `None` for an imported mesh whose file names no agent.
    agent: Option<AgentTypeSummary>,
    /// All agent types. The fields above describe the mesh of the first.
    agent_types: Vec<AgentTypeSummary>,
    links: usize,
    obstacles: usize,
    doors: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    volume: Option<VolumeSummary>,
}

#[derive(Serialize)]
struct VolumeSummary {
    min: WorldPoint,
    max: WorldPoint,
    cell: f32,
    max_radius: f32,
    free_leaves: usize,
    bytes: usize,
}

impl VolumeSummary {
    fn new(volume: &Volume) -> Self {
        let ((min, max), settings, mut free_leaves) = (volume.bounds(), volume.settings(), 0);
        // The bounds of a volume are always finite.
        _ = volume.visit_cells(min, max, |cell| free_leaves += usize::from(!cell.solid));
        let [min, max] = [min, max].map(|corner| WorldPoint::new(volume.origin(), corner));
        Self { min, max, cell: settings.cell, max_radius: settings.max_radius, free_leaves, bytes: volume.memory() }
    }
}

#[derive(Clone, Serialize)]
struct AgentTypeSummary {
    /// The agent type's name, which only a scene has.
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<String>,
    radius: f32,
    height: f32,
    climb: f32,
    slope: f32,
    gap: f32,
    polygons: usize,
}

impl AgentTypeSummary {
    fn new(mesh: &NavMesh, name: Option<&String>) -> Option<Self> {
        let &BakeSettings { radius, height, climb, slope, gap, .. } = mesh.settings()?;
        Some(Self { name: name.cloned(), radius, height, climb, slope, gap, polygons: mesh.polygon_count() })
    }
}

impl MeshSummary {
    pub fn new(world: &World, type_names: &[String]) -> Self {
        let mesh = world.mesh();
        let meshes = world.agent_types().filter_map(|agent| world.mesh_for(agent).ok()).enumerate();
        let agent_types: Vec<AgentTypeSummary> =
            meshes.filter_map(|(number, mesh)| AgentTypeSummary::new(mesh, type_names.get(number))).collect();
        let (min, max) = mesh.bounds().unwrap_or_default();
        Self {
            polygons: mesh.polygon_count(),
            tiles: mesh.tile_count(),
            islands: mesh.island_count(),
            area: mesh.walkable_area(),
            min: WorldPoint::new(mesh.origin(), min),
            max: WorldPoint::new(mesh.origin(), max),
            origin: Origin(mesh.origin().to_array()),
            areas: area_names(mesh.areas()),
            agent: agent_types.first().cloned(),
            agent_types,
            links: world.links().count(),
            obstacles: world.obstacles().count(),
            doors: world.doors().count(),
            volume: world.volume().map(VolumeSummary::new),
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
        self.origin.write_line(f)?;
        write!(f, "areas      {}", escape_controls(&self.areas.join(", ")))?;
        for (name, count) in [("links", self.links), ("obstacles", self.obstacles), ("doors", self.doors)] {
            if count > 0 {
                write!(f, "\n{name:<11}{count}")?;
            }
        }
        if let Some(VolumeSummary { min, max, cell, max_radius, free_leaves, .. }) = &self.volume {
            write!(
                f,
                "\nvolume     {min} to {max}, cell {cell} m, radius up to {max_radius} m, {free_leaves} free leaves"
            )?;
        }
        for (number, AgentTypeSummary { name, radius, height, climb, slope, gap, .. }) in
            self.agent_types.iter().enumerate()
        {
            let is_alone = self.agent_types.len() == 1;
            let label = if is_alone { "agent".into() } else { format!("agent {number}") };
            write!(
                f,
                "\n{label:<11}radius {radius} m, height {height} m, climb {climb} m, slope {slope}°, gap {gap} m"
            )?;
            name.iter().filter(|_| !is_alone).try_for_each(|name| write!(f, " ({})", escape_controls(name)))?;
        }
        Ok(())
    }
}

pub fn area_names(areas: &Areas) -> Vec<String> {
    areas.iter().filter_map(|area| areas.name(area)).map(str::to_owned).collect()
}
