//! A drawing, and what can be added to one.

use glam::{DVec3, Vec3};

use super::layer::{Finish, Lines, Pen, Surface};
use super::{clip, palette};
use crate::debug::check::{Finding, Severity};
use crate::level::Level;
use crate::level::area::Area;

/// How high the pin at a finding is, in metres.
const PIN: f32 = 2.5;

/// Coloured triangles and lines that show levels, meshes, paths and crowds, for a game's own renderer.
/// The `wayfare-formats` crate saves one as a picture or a model.
///
/// ```
/// # use wayfare::*;
/// # let mesh = NavMesh::from_grid(8, &[Some(Area::GROUND); 64], 1.0, &Areas::default())?;
/// let mut drawing = Drawing::new(mesh.origin());
/// drawing.add_mesh(&mesh, Coloring::Islands);
/// for lines in drawing.lines() {
///     for [from, to] in &lines.segments {
///         println!("{from} to {to} in {:?}", lines.color);
///     }
/// }
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Drawing {
    origin: DVec3,
    /// No layer is empty, and every point is finite.
    surfaces: Vec<Surface>,
    lines: Vec<Lines>,
}

impl Drawing {
    /// Makes an empty drawing whose positions are relative to `origin`. Levels and meshes with another origin are moved
    /// to fit.
    pub fn new(origin: DVec3) -> Self {
        Self { origin, ..Self::default() }
    }

    /// The point of the game's world that is zero in this drawing.
    pub fn origin(&self) -> DVec3 {
        self.origin
    }

    /// The drawing's triangles, in sets of one colour.
    pub fn surfaces(&self) -> &[Surface] {
        &self.surfaces
    }

    /// The drawing's lines, in sets of one colour.
    pub fn lines(&self) -> &[Lines] {
        &self.lines
    }

    /// Every corner of a triangle and every end of a line, for instance to fit a camera to them.
    pub fn points(&self) -> impl Iterator<Item = Vec3> {
        let corners = self.surfaces.iter().flat_map(|surface| surface.triangles.as_flattened());
        corners.chain(self.lines.iter().flat_map(|lines| lines.segments.as_flattened())).copied()
    }

    /// Adds a level's triangles in the colour of stone, tinted where they have an area.
    pub fn add_level(&mut self, level: &Level) -> &mut Self {
        let shift = self.shift(level.origin());
        let mut by_area = vec![Vec::new(); crate::limits::MAX_AREAS];
        for (corners, area) in level.triangles() {
            by_area[area.index()].push(corners.map(|corner| corner + shift));
        }
        for (number, triangles) in by_area.into_iter().enumerate() {
            let name = level.areas().iter().nth(number).and_then(|area| level.areas().name(area)).unwrap_or("unnamed");
            let tint = if number == Area::GROUND.index() { 0.0 } else { 0.45 };
            let color = palette::mix(palette::STONE, palette::series(number), tint);
            self.push_surface(Surface { name: format!("level-{name}"), color, finish: Finish::Solid, triangles });
        }
        self
    }

    /// Adds a pin at each finding: red for an error, amber for a warning and blue for a note.
    pub fn add_findings(&mut self, findings: &[Finding]) -> &mut Self {
        for (severity, color) in
            [(Severity::Note, palette::JUMP), (Severity::Warning, palette::WAITING), (Severity::Error, palette::PATH)]
        {
            let places =
                findings.iter().filter(|finding| finding.severity() == severity).map(|finding| finding.position);
            let pins: Vec<_> = places.map(|at| [at, at + Vec3::Y * PIN]).collect();
            let (name, heads) = (format!("{}s", severity.name()), pins.iter().map(|pin| [pin[1]; 2]).collect());
            self.push_lines(Lines { name: name.clone(), color, pen: Pen::Route, segments: pins });
            self.push_lines(Lines { name, color, pen: Pen::Dot, segments: heads });
        }
        self
    }

    /// Adds a path, with a dot at each end. The points are relative to the drawing's origin.
    pub fn add_path(&mut self, points: &[Vec3]) -> &mut Self {
        self.add_lines("path", palette::PATH, points.windows(2).map(|leg| [leg[0], leg[1]]));
        for (name, color, end) in [("start", palette::START, points.first()), ("goal", palette::PATH, points.last())] {
            let segments = end.map(|&end| [end; 2]).into_iter().collect();
            self.push_lines(Lines { name: name.into(), color, pen: Pen::Dot, segments });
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
        self.push_surface(Surface { name: name.into(), color, finish: Finish::Solid, triangles });
        self
    }

    /// Adds bold lines in one sRGB colour, relative to the drawing's origin. Any that is not finite is left out.
    pub fn add_lines(
        &mut self,
        name: &str,
        color: [u8; 3],
        segments: impl IntoIterator<Item = [Vec3; 2]>,
    ) -> &mut Self {
        self.push_lines(Lines { name: name.into(), color, pen: Pen::Route, segments: segments.into_iter().collect() });
        self
    }

    /// Cuts away what has been added so far outside a box, given relative to the drawing's origin.
    /// Bounds may be infinite: limit only Y to see one storey.
    pub fn crop(&mut self, low: impl Into<Vec3>, high: impl Into<Vec3>) -> &mut Self {
        let (low, high) = (low.into(), high.into());
        for surface in std::mem::take(&mut self.surfaces) {
            let triangles = surface.triangles.iter().flat_map(|&triangle| clip::triangle_in_box(triangle, low, high));
            self.push_surface(Surface { triangles: triangles.collect(), ..surface });
        }
        for lines in std::mem::take(&mut self.lines) {
            let segments = lines.segments.iter().filter_map(|&segment| clip::segment_in_box(segment, low, high));
            self.push_lines(Lines { segments: segments.collect(), ..lines });
        }
        self
    }

    /// Whether there is nothing to see.
    pub fn is_empty(&self) -> bool {
        self.surfaces.is_empty() && self.lines.is_empty()
    }

    /// What to add to positions that are relative to another origin.
    pub(super) fn shift(&self, origin: DVec3) -> Vec3 {
        (origin - self.origin).as_vec3()
    }

    pub(super) fn push_surface(&mut self, mut surface: Surface) {
        surface.triangles.retain(|triangle| triangle.iter().all(|corner| corner.is_finite()));
        self.surfaces.extend((!surface.triangles.is_empty()).then_some(surface));
    }

    pub(super) fn push_lines(&mut self, mut lines: Lines) {
        lines.segments.retain(|segment| segment.iter().all(|end| end.is_finite()));
        self.lines.extend((!lines.segments.is_empty()).then_some(lines));
    }

    /// Adds segments that are relative to `origin`.
    pub(super) fn stroke(
        &mut self,
        origin: DVec3,
        (name, color, pen): (&str, [u8; 3], Pen),
        segments: impl IntoIterator<Item = [Vec3; 2]>,
    ) {
        let shift = self.shift(origin);
        let segments = segments.into_iter().map(|segment| segment.map(|end| end + shift)).collect();
        self.push_lines(Lines { name: name.into(), color, pen, segments });
    }

    /// Adds triangles that are relative to `origin`.
    pub(super) fn fill(
        &mut self,
        origin: DVec3,
        (name, color, finish): (&str, [u8; 3], Finish),
        triangles: impl IntoIterator<Item = [Vec3; 3]>,
    ) {
        let shift = self.shift(origin);
        let triangles = triangles.into_iter().map(|triangle| triangle.map(|corner| corner + shift)).collect();
        self.push_surface(Surface { name: name.into(), color, finish, triangles });
    }
}
