//! Reading levels.

mod face;
mod folders;
mod gltf;
mod obj;
mod options;
mod soup;
mod stl;

use std::path::Path;

use wayfare::{Affine3A, Areas, DVec3, Level};

use crate::error::{ParseError, ReadError};
use crate::file;
use crate::origin::WorldBounds;
use folders::Folders;
pub(crate) use folders::folder_of;
use options::Marker;
pub use options::{AreaRule, ReadOptions, Up};
use soup::Soup;

/// Reads OBJ, glTF, GLB and STL files, told apart by their extensions, into one level.
///
/// Each file becomes one instance, so a solid is recognised within a file. A level far from zero gets an
/// [origin](Level::origin) near its centre, in whole multiples of 1024 m. A file without triangles is an error.
///
/// ```no_run
/// let mut options = wayfare_formats::ReadOptions::default();
/// options.scale = 0.01;
/// let level = wayfare_formats::read_level(&["terrain.glb", "houses.obj"], &options)?;
/// # Ok::<(), wayfare_formats::ReadError>(())
/// ```
pub fn read_level(paths: &[impl AsRef<Path>], options: &ReadOptions) -> Result<Level, ReadError> {
    read_level_with_unmatched_rules(paths, options).map(|(level, _)| level)
}

/// The level, and the numbers of the area rules that matched no name in it.
pub(crate) fn read_level_with_unmatched_rules(
    paths: &[impl AsRef<Path>],
    options: &ReadOptions,
) -> Result<(Level, Vec<usize>), ReadError> {
    check_scale(options.scale)?;
    let mut areas = Areas::default();
    let marker = Marker::new(&options.areas, &mut areas).map_err(|error| ReadError::Options(error.to_string()))?;
    let (mut soups, mut extent, mut origin) = (Vec::new(), WorldBounds::EMPTY, DVec3::ZERO);
    let mut triangles = 0;
    for path in paths.iter().map(AsRef::as_ref) {
        let refuse = |cause: String| ParseError::from(cause).in_file(path);
        let soup = read_soup(path, options, &marker)?;
        soup.check_room(0, triangles).map_err(refuse)?;
        triangles += soup.triangles.len();
        extent = soup.vertices.iter().copied().fold(extent, WorldBounds::with);
        origin = extent.origin().map_err(refuse)?;
        soups.push((path, soup));
    }
    let mut level = Level::with_origin(origin).map_err(|error| ReadError::Options(error.to_string()))?;
    *level.areas_mut() = areas;
    for (path, soup) in soups {
        let added = soup.into_mesh(origin).and_then(|mesh| level.add(&mesh, Affine3A::IDENTITY));
        added.map_err(|error| ParseError::from(error).in_file(path))?;
    }
    Ok((level, marker.unmatched()))
}

/// The names of the areas that no triangle has, `ground` aside. Right after [`read_level`], those are the areas whose
/// rules matched nothing.
pub fn unused_areas(level: &Level) -> Vec<&str> {
    let used = level.triangles().fold(1_u64, |bits, (_, area)| bits | 1 << area.index());
    let unused = level.areas().iter().filter(|area| used >> area.index() & 1 == 0);
    unused.filter_map(|area| level.areas().name(area)).collect()
}

fn check_scale(scale: f64) -> Result<(), ReadError> {
    if scale > 0.0 && scale.is_finite() {
        return Ok(());
    }
    Err(ReadError::Options(format!("scale must be a positive number, not {scale}")))
}

/// The file's triangles in the world's space.
fn read_soup(path: &Path, options: &ReadOptions, marker: &Marker) -> Result<Soup, ReadError> {
    let bytes = file::read_content(path)?;
    let soup = match file::extension(path).as_str() {
        "obj" => obj::read(&bytes, marker),
        "gltf" | "glb" => Folders::new(path, options.buffer_folder.as_deref())
            .map_err(ParseError::from)
            .and_then(|folders| gltf::read(&bytes, &folders, marker)),
        "stl" => stl::read(&bytes, marker),
        _ => Err("a level's name must end in .obj, .gltf, .glb or .stl".into()),
    };
    let mut soup = soup.map_err(|fault| fault.in_file(path))?;
    if soup.triangles.is_empty() {
        return Err(ParseError::from("it has no triangles; points and lines are ignored").in_file(path));
    }
    soup.drop_unused_vertices();
    for vertex in &mut soup.vertices {
        *vertex = options.place(*vertex);
    }
    match soup.vertices.iter().find(|vertex| !vertex.is_finite()) {
        Some(vertex) => Err(ParseError::from(format!("a transform or the scale puts a vertex at {vertex}")).in_file(path)),
        None => Ok(soup),
    }
}
