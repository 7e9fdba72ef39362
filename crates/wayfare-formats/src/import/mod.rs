//! Imports the navmeshes, grids and voxel maps of other tools as they are, with one reader for each format.

mod build;
mod detour;
mod detour_tile;
mod grid;
mod polyanya;
mod voxels;

use std::path::Path;

use wayfare::World;

use crate::error::ReadError;
use crate::file;

/// A navmesh from another tool's file.
#[derive(Debug)]
#[non_exhaustive]
pub struct Imported {
    /// A world that holds the imported mesh and the links that the file has.
    pub world: World,
    /// What the file has and the mesh lacks, as sentences.
    pub warnings: Vec<String>,
}

/// Takes another tool's navmesh as it is, with no erosion.
///
/// | File | What |
/// |---|---|
/// | `.mesh` | Polyanya's polygons, versions 2 and 3. Its x, y becomes x, 0, y. |
/// | `.map` | A Moving AI grid of 1 m cells, in which `.`, `G` and `S` are free. |
/// | `.3dmap` | Moving AI voxels of 1 m, as a volume for fliers. The mesh is empty. |
/// | `.bin`, or any file that begins with `TESM` | A Detour tile set as RecastDemo saves it. |
///
/// A Detour set may have 32- or 64-bit references. Area 0 becomes `ground`, and area N `detour-N`; disabled polygons
/// get the excluded area `detour-disabled`. The mesh has the tiles' agent. Off-mesh connections become links, tagged
/// with their user ids.
pub fn import_mesh(path: impl AsRef<Path>) -> Result<Imported, ReadError> {
    let path = path.as_ref();
    let bytes = file::read_content(path)?;
    let mut warnings = Vec::new();
    let world = match file::extension(path).as_str() {
        kind if kind == "bin" || bytes.starts_with(detour::MAGIC) => detour::read(&bytes, &mut warnings),
        "mesh" => polyanya::read(&bytes).map(World::new),
        "map" => grid::read(&bytes).map(World::new),
        "3dmap" => voxels::read(&bytes).map(World::from_volume),
        _ => Err("only .mesh, .map, .3dmap and Detour .bin files are imported; a level is baked instead".into()),
    };
    Ok(Imported { world: world.map_err(|fault| fault.in_file(path))?, warnings })
}
