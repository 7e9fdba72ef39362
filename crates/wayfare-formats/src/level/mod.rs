//! Reads level files. Each format has a reader that turns bytes into a `TriangleSoup`; this module picks the reader,
//! converts the soups to the world's space, gives their triangles areas, and joins them into one `Level`.

mod areas;
mod choice;
#[cfg(feature = "fbx")]
mod fbx;
mod format;
mod gltf;
mod heightmap;
mod names;
mod obj;
mod options;
mod plan;
mod ply;
mod soup;
mod stl;
mod triangulate;

use std::path::Path;

use wayfare::{Affine3A, Areas, DVec3, Level};

use crate::error::{ParseError, ReadError};
use crate::file;
pub(crate) use crate::file::folder_of;
use crate::origin::WorldBounds;
use crate::text::quote;
use areas::AreaMatcher;
use choice::TriangleChoice;
use format::LevelFormat;
pub use options::{AreaRule, ReadOptions, Up};
use soup::{TriangleSoup, check_counts};

/// Reads OBJ, glTF, GLB, FBX, PLY and STL files, [heightmaps](ReadOptions::heightmap) and 2D levels, told apart by
/// their extensions, into one level. A 2D level is a Moving AI `.map`, a [mask](ReadOptions::mask) or a Tiled map.
/// FBX needs the feature `fbx`.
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

/// As [`read_level`], and also returns a warning for each pattern that chose nothing and each area that no triangle got.
pub fn read_level_with_warnings(
    paths: &[impl AsRef<Path>],
    options: &ReadOptions,
) -> Result<(Level, Vec<String>), ReadError> {
    let (level, unmatched) = read_level_with_unmatched_rules(paths, options)?;
    let of_patterns = unmatched.patterns.iter().map(|(option, pattern)| unmatched_warning(option, pattern));
    let of_areas = unused_areas(&level).into_iter().map(|name| format!("no triangle got the area {name:?}"));
    let warnings = of_patterns.chain(of_areas).collect();
    Ok((level, warnings))
}

/// What matched no name in a level.
pub(crate) struct Unmatched {
    /// The indices of area rules.
    pub(crate) rules: Vec<usize>,
    /// The patterns that choose triangles, each with the name of its option.
    pub(crate) patterns: Vec<(&'static str, String)>,
}

pub(crate) fn unmatched_warning(option: &str, pattern: &str) -> String {
    format!("the pattern {} of {option} matches nothing", quote(pattern))
}

/// Reads a level, and also returns the rules and patterns that matched no name in it.
pub(crate) fn read_level_with_unmatched_rules(
    paths: &[impl AsRef<Path>],
    options: &ReadOptions,
) -> Result<(Level, Unmatched), ReadError> {
    options.check_ranges().map_err(ReadError::Options)?;
    let paths: Vec<&Path> = paths.iter().map(AsRef::as_ref).collect();
    let formats = paths
        .iter()
        .map(|path| LevelFormat::of(path, options.mask).map_err(|cause| ParseError::from(cause).in_file(path)));
    let formats = formats.collect::<Result<Vec<_>, _>>()?;
    options.check_relevance(&formats).map_err(ReadError::Options)?;
    let mut areas = Areas::default();
    let mut matcher =
        AreaMatcher::new(&options.areas, &mut areas).map_err(|error| ReadError::Options(error.to_string()))?;
    let (mut soups, mut extent, mut origin) = (Vec::new(), WorldBounds::EMPTY, DVec3::ZERO);
    let (mut triangles, mut choice) = (0, TriangleChoice::new(options));
    for (path, format) in paths.into_iter().zip(formats) {
        let refuse = |cause: String| ParseError::from(cause).in_file(path);
        let soup = read_soup(path, format, options, &mut choice, &mut matcher)?;
        triangles += soup.triangles.len();
        check_counts(soup.vertices.len(), triangles).map_err(refuse)?;
        extent = soup.vertices.iter().copied().fold(extent, WorldBounds::with);
        origin = extent.origin().map_err(refuse)?;
        soups.push((path, soup));
    }
    if triangles == 0 && !soups.is_empty() {
        let (option, patterns) =
            if options.only.is_empty() { ("ignore", &options.ignore) } else { ("only", &options.only) };
        let patterns = Vec::from_iter(patterns.iter().map(|pattern| quote(pattern))).join(", ");
        return Err(ReadError::Options(format!("{option} leaves no triangle of the level, with {patterns}")));
    }
    let mut level = Level::with_origin(origin).map_err(|error| ReadError::Options(error.to_string()))?;
    *level.areas_mut() = areas;
    for (path, soup) in soups {
        let areas = matcher.triangle_areas(&soup);
        let added = soup.into_mesh(origin, areas).and_then(|mesh| level.add(&mesh, Affine3A::IDENTITY));
        added.map_err(|error| ParseError::from(error).in_file(path))?;
    }
    Ok((level, Unmatched { rules: matcher.unmatched_rules(), patterns: choice.unmatched() }))
}

/// The names of the areas that no triangle has, `ground` aside. Right after [`read_level`], those are the areas whose
/// rules matched nothing.
pub fn unused_areas(level: &Level) -> Vec<&str> {
    let used = level.triangles().fold(1_u64, |bits, (_, area)| bits | 1 << area.index());
    let unused = level.areas().iter().filter(|area| used >> area.index() & 1 == 0);
    unused.filter_map(|area| level.areas().name(area)).collect()
}

/// Reads the chosen triangles of a file, in the world's space.
fn read_soup(
    path: &Path,
    format: LevelFormat,
    options: &ReadOptions,
    choice: &mut TriangleChoice,
    matcher: &mut AreaMatcher,
) -> Result<TriangleSoup, ReadError> {
    let bytes = file::read_content(path)?;
    let soup = match format {
        LevelFormat::Obj => obj::read(&bytes),
        LevelFormat::Gltf => gltf::read(&bytes, path, options),
        #[cfg(feature = "fbx")]
        LevelFormat::Fbx => fbx::read(&bytes),
        #[cfg(not(feature = "fbx"))]
        LevelFormat::Fbx => Err("this build does not read FBX; turn on the feature `fbx` of wayfare-formats".into()),
        LevelFormat::Ply => ply::read(&bytes),
        LevelFormat::Plan(format) => return plan::read(&bytes, path, format, options, choice, matcher),
        LevelFormat::Stl => stl::read(&bytes),
        LevelFormat::Png => heightmap::read_png(&bytes, options),
        LevelFormat::Raw { pixel_bytes } => heightmap::read_raw(&bytes, pixel_bytes, options),
    };
    let mut soup = soup.map_err(|fault| fault.in_file(path))?;
    if soup.triangles.is_empty() {
        return Err(ParseError::from("it has no triangles; points and lines are ignored").in_file(path));
    }
    choice.apply(&mut soup);
    soup.drop_unused_vertices();
    if !format.is_heightmap() {
        for vertex in &mut soup.vertices {
            *vertex = options.to_world_space(*vertex);
        }
    }
    match soup.vertices.iter().find(|vertex| !vertex.is_finite()) {
        Some(vertex) => {
            Err(ParseError::from(format!("a transform or the scale puts a vertex at {vertex}")).in_file(path))
        }
        None => Ok(soup),
    }
}
