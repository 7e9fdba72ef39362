//! Drawings of levels, meshes and paths, and the files that they are saved as.

mod clip;
mod glb;
mod layer;
mod mesh;
mod obj;
mod palette;
mod picture;
mod sketch;
mod svg;
mod volume;
mod world;

use std::io;
use std::path::Path;

use wayfare::{AgentType, Area, DVec3, Level, NavMesh, ObstacleId, Vec3, Volume, World};

use crate::error::WriteError;
use crate::file;
use crate::origin::to_local;
use layer::{Finish, Lines, Pen, Surface};
pub use mesh::Coloring;
pub use picture::Picture;
pub(crate) use picture::{Figure, Film};
use sketch::Sketch;

/// Coloured triangles and lines, to be saved as a model (OBJ, GLB) or a picture (SVG, PNG).
///
/// ```no_run
/// use wayfare::{BakeSettings, NavMesh};
/// use wayfare_formats::{Coloring, Drawing, Picture};
///
/// let level = wayfare_formats::castle();
/// let mesh = NavMesh::bake(&level, &BakeSettings::default())?;
/// let mut drawing = Drawing::new(level.origin());
/// drawing.add_level(&level).add_mesh(&mesh, Coloring::Islands);
/// drawing.save("castle.png", &Picture::default())?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Drawing(pub(crate) Sketch);

impl Drawing {
    /// An empty drawing whose positions are relative to `origin`. Levels and meshes with another origin are moved to fit.
    pub fn new(origin: DVec3) -> Self {
        Self(Sketch { origin, surfaces: Vec::new(), lines: Vec::new() })
    }

    /// Adds a level's triangles in the colour of stone, tinted where they have an area.
    pub fn add_level(&mut self, level: &Level) -> &mut Self {
        let shift = to_local(self.0.origin, level.origin());
        let mut by_area = vec![Vec::new(); wayfare::limits::MAX_AREAS];
        for (corners, area) in level.triangles() {
            by_area[area.index()].push(corners.map(|corner| corner + shift));
        }
        for (number, triangles) in by_area.into_iter().enumerate() {
            let name = level.areas().iter().nth(number).and_then(|area| level.areas().name(area)).unwrap_or("unnamed");
            let tint = if number == Area::GROUND.index() { 0.0 } else { 0.45 };
            let color = palette::mix(palette::STONE, palette::series(number), tint);
            self.0.add_surface(Surface { name: format!("level-{name}"), color, finish: Finish::Solid, triangles });
        }
        self
    }

    /// Adds a navmesh at the height of its ground, with its outline and the edges between its polygons.
    pub fn add_mesh(&mut self, mesh: &NavMesh, coloring: Coloring) -> &mut Self {
        mesh::draw(&mut self.0, mesh, coloring);
        self
    }

    /// Adds a world's obstacles and doors, and the links that an agent type may use; not its mesh.
    /// Disabled obstacles and open doors are frames, and a link has an arrow's head at each end that it leads to.
    pub fn add_items(&mut self, world: &World, agent: AgentType) -> &mut Self {
        self.add_some_items(world, agent, |_| true)
    }

    pub(crate) fn add_some_items(
        &mut self,
        world: &World,
        agent: AgentType,
        shows: impl Fn(ObstacleId) -> bool,
    ) -> &mut Self {
        world::draw(&mut self.0, world, agent, shows);
        self
    }

    /// Adds the edges of the box that fliers stay in.
    pub fn add_bounds(&mut self, volume: &Volume) -> &mut Self {
        volume::draw_bounds(&mut self.0, volume);
        self
    }

    /// Adds a volume's solid cells, and the outlines of the free leaves that a level plane at this height cuts.
    pub fn add_cells(&mut self, volume: &Volume, height: f32) -> &mut Self {
        volume::draw_cells(&mut self.0, volume, height);
        self
    }

    /// Adds a path, with a dot at each end. The points are relative to the drawing's origin.
    pub fn add_path(&mut self, points: &[Vec3]) -> &mut Self {
        self.add_lines("path", palette::PATH, points.windows(2).map(|leg| [leg[0], leg[1]]));
        for (name, color, end) in [("start", palette::START, points.first()), ("goal", palette::PATH, points.last())] {
            let segments = end.map(|&end| [end; 2]).into_iter().collect();
            self.0.add_lines(Lines { name: name.into(), color, pen: Pen::Dot, segments });
        }
        self
    }

    /// Adds solid triangles in one sRGB colour, relative to the drawing's origin. Any that is not finite is left out.
    pub fn add_triangles(
        &mut self,
        name: &str,
        color: [u8; 3],
        triangles: impl IntoIterator<Item = [Vec3; 3]>,
    ) -> &mut Self {
        let triangles = triangles.into_iter().collect();
        self.0.add_surface(Surface { name: name.into(), color, finish: Finish::Solid, triangles });
        self
    }

    /// Adds bold lines in one sRGB colour, relative to the drawing's origin. Any that is not finite is left out.
    pub fn add_lines(
        &mut self,
        name: &str,
        color: [u8; 3],
        segments: impl IntoIterator<Item = [Vec3; 2]>,
    ) -> &mut Self {
        self.0.add_lines(Lines { name: name.into(), color, pen: Pen::Route, segments: segments.into_iter().collect() });
        self
    }

    /// Cuts away what has been added so far outside a box, given relative to the drawing's origin.
    /// Bounds may be infinite: limit only Y to see one storey.
    pub fn crop(&mut self, low: impl Into<Vec3>, high: impl Into<Vec3>) -> &mut Self {
        self.0.crop(low.into(), high.into());
        self
    }

    /// Whether there is nothing to see.
    pub fn is_empty(&self) -> bool {
        self.0.points().next().is_none()
    }

    /// A Wavefront OBJ file in the world's coordinates, with colours on its vertices.
    pub fn to_obj(&self) -> String {
        obj::write(&self.0)
    }

    /// A binary glTF file in the world's coordinates. Fails past that format's limit of 4 GiB.
    pub fn to_glb(&self) -> io::Result<Vec<u8>> {
        glb::write(&self.0)
    }

    /// A plan as SVG, with +X to the right and +Z downwards. Of `picture` only the size counts.
    pub fn to_svg(&self, picture: &Picture) -> io::Result<String> {
        picture.check().map(|()| svg::write(&self.0, picture.size))
    }

    /// A shaded picture as PNG. Fails on a setting that is out of range.
    pub fn to_png(&self, picture: &Picture) -> io::Result<Vec<u8>> {
        picture.check().and_then(|()| picture::write(&self.0, picture))
    }

    /// Saves the drawing in one step, in the format that the name's extension gives: `.obj`, `.glb`, `.svg` or `.png`.
    pub fn save(&self, path: impl AsRef<Path>, picture: &Picture) -> Result<(), WriteError> {
        let path = path.as_ref();
        let bytes = match file::extension(path).as_str() {
            "obj" => Ok(self.to_obj().into_bytes()),
            "glb" => self.to_glb(),
            "svg" => self.to_svg(picture).map(String::into_bytes),
            "png" => self.to_png(picture),
            _ => Err(io::Error::new(io::ErrorKind::InvalidInput, "its name must end in .obj, .glb, .svg or .png")),
        };
        file::write_file(path, &bytes.map_err(|error| WriteError { path: path.to_owned(), error })?)
    }
}
