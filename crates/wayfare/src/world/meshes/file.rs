//! Stores base tiles as bytes: those behind an agent type's mesh, and those of a single tile for streaming.

use std::sync::Arc;

use super::agent_mesh::{AgentMesh, BaseTile, have_baked_parents};
use super::published::PublishedMeshes;
use super::tile_data::TileData;
use super::version_store::VersionStore;
use crate::error::Error;
use crate::file::{FileReader, FileWriter, MESH, Reader, TILE, Tag, Writer, damaged, find_section, require, stored_as};
use crate::file::{read_coord, read_header, read_locks, read_polygons, read_tile};
use crate::file::{write_coord, write_header, write_locks, write_polygons, write_tile};
use crate::limits::MAX_AGENT_TYPES;
use crate::mesh::{NavMesh, Tile, TileCoord};

const SINGLE_TILE: Tag = *b"PART";

/// Writes agent types for a snapshot, which keeps their meshes in `store`.
pub fn write_agent_meshes(out: &mut Writer, store: &mut VersionStore, agent_meshes: &[AgentMesh]) {
    out.list(agent_meshes, |out, agent_mesh| {
        store.put_mesh(out, &agent_mesh.mesh);
        write_bases(out, agent_mesh);
    });
}

pub fn read_agent_meshes(input: &mut Reader, store: &VersionStore) -> Result<Vec<AgentMesh>, Error> {
    input.list(|input| store.get_mesh(input).and_then(|mesh| read_bases(input, mesh)))
}

/// Refuses a list from a file that cannot be all the agent types of a world.
pub fn check_agent_meshes(agent_meshes: Vec<AgentMesh>) -> Result<Vec<AgentMesh>, Error> {
    require((1..=MAX_AGENT_TYPES).contains(&agent_meshes.len()), "it has no agent type, or too many")?;
    require(have_baked_parents(&agent_meshes), "an agent type has no parent").map(|()| agent_meshes)
}

/// Writes a type's parent, and those of its base tiles that differ from the published tiles.
pub fn write_bases(out: &mut Writer, agent_mesh: &AgentMesh) {
    out.option(agent_mesh.parent.as_ref(), |out, &parent| out.u8(parent as u8));
    let differs = |base: &&BaseTile| {
        agent_mesh.mesh.0.linked_tiles.at(base.tile.coord).is_some_and(|(_, published)| {
            [&base.tile, &base.unfiltered].iter().any(|tile| tile.polygons != published.tile().polygons)
        })
    };
    let mut bases: Vec<&BaseTile> = agent_mesh.bases.iter().map(|(_, base)| base).filter(differs).collect();
    bases.sort_by_key(|base| base.tile.coord);
    out.list(&bases, |out, base| {
        write_coord(out, base.tile.coord);
        write_polygons(out, &base.tile.polygons);
        write_rest_of_base(out, base);
    });
}

/// Reads what [`write_bases`] wrote of the type whose mesh this is.
pub fn read_bases(input: &mut Reader, mesh: NavMesh) -> Result<AgentMesh, Error> {
    let (tile_size, mut agent_mesh) = (mesh.tile_size(), AgentMesh::new(mesh));
    agent_mesh.parent = input.option(Reader::u8)?.map(usize::from);
    input.list(|input| {
        let coord = read_coord(input, tile_size)?;
        let geometry = agent_mesh.base(coord).ok_or_else(|| damaged("a tile is missing"))?.tile.geometry.clone();
        let tile = read_polygons(input, coord, tile_size, geometry)?;
        read_rest_of_base(input, tile, tile_size).map(|base| agent_mesh.bases.put(coord, Some(base)))
    })?;
    Ok(agent_mesh)
}

/// Writes the unfiltered polygons, if they differ from the tile's, and the locks.
fn write_rest_of_base(out: &mut Writer, base: &BaseTile) {
    out.option(Some(&base.unfiltered.polygons).filter(|polygons| **polygons != base.tile.polygons), write_polygons);
    out.list(&base.locks, write_locks);
}

fn read_rest_of_base(input: &mut Reader, tile: Tile, tile_size: f32) -> Result<BaseTile, Error> {
    let unfiltered = input.option(|input| read_polygons(input, tile.coord, tile_size, tile.geometry.clone()))?;
    let (tile, locks) = (Arc::new(tile), input.list(read_locks)?);
    Ok(BaseTile { unfiltered: unfiltered.map_or_else(|| tile.clone(), Arc::new), tile, locks })
}

impl PublishedMeshes {
    /// Refuses a tile that a snapshot wants to load at `coord`, if it belongs elsewhere or does not fit these meshes.
    pub fn check_stored_tile(&self, coord: TileCoord, tile: Option<&TileData>) -> Result<(), Error> {
        let Some(tile) = tile else { return Ok(()) };
        require(tile.coord == coord, "a tile is in the wrong place")?;
        self.check_tile(tile).map_err(damaged)
    }
}

impl TileData {
    /// The tile as a file of its own, versioned and checksummed like a `.nav` file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut file = FileWriter::new();
        file.section(SINGLE_TILE, |out| {
            write_coord(out, self.coord);
            out.list(&self.bases, |out, (header, base)| {
                write_header(out, header);
                out.option(base.as_ref(), |out, base| {
                    write_tile(out, &base.tile);
                    write_rest_of_base(out, base);
                });
            });
        });
        file.finish()
    }

    /// Reads what [`to_bytes`](Self::to_bytes) wrote. Any damaged byte is an error.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let tile = Self::read(bytes)?;
        require(tile.bases.iter().any(|base| base.1.is_some()), "it holds no tile").map(|()| tile)
    }

    /// Reads a tile that may have no ground, as one can that waits in a snapshot to be loaded.
    fn read(bytes: &[u8]) -> Result<Self, Error> {
        let file = FileReader::open(bytes)?;
        let section = find_section(&file.sections(&[SINGLE_TILE, MESH, TILE])?, SINGLE_TILE);
        let mut input =
            section.ok_or_else(|| Error::InvalidFile("the file holds a whole mesh, not a single tile".into()))?;
        let coord = read_coord(&mut input, 1.0)?;
        let bases = input.list(|input| {
            let header = read_header(input)?;
            let base = input.option(|input| {
                let tile = read_tile(input, header.tile_size)?;
                require(tile.coord == coord, "its tiles are in different places")?;
                read_rest_of_base(input, tile, header.tile_size)
            })?;
            Ok((Arc::new(header), base))
        })?;
        Ok(Self { coord, bases })
    }
}

stored_as! {
    [TileData]: |tile, out| out.blob(&tile.to_bytes()), |input| Self::read(input.blob()?);
}
