//! A world's file is its meshes as published, and one optional section with all that edits need.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::items::{read_door, read_link, read_obstacle, read_volume};
use super::items::{write_door, write_link, write_obstacle, write_volume};
use crate::carve::Body;
use crate::error::Error;
use crate::file::{File, FileWriter, MESH, Reader, Section, TILE, Tag, Writer, damaged, find_section, groups, require};
use crate::file::{read_coord, read_header, read_mesh, read_polygons, read_tile};
use crate::file::{read_pose, write_pose};
use crate::file::{write_coord, write_header, write_mesh, write_polygons, write_tile};
use crate::flight::volume::{VOLUME, read_volume as read_volume_tree, write_volume as write_volume_tree};
use crate::limits::MAX_AGENT_TYPES;
use crate::mesh::filter::BOLTED;
use crate::mesh::{LinkId, Tile, TileContent};
use crate::world::rebuild::{AgentMesh, Base, TileData, doors_in};
use crate::world::state::{Pending, Tracked, World};

const WORLD: Tag = *b"wrld";
const LONE_TILE: Tag = *b"PART";

impl World {
    /// The world as a `.nav` file: every agent type's mesh, its volume, and its obstacles, areas, doors and links with their ids.
    /// It has the edits of the geometry, and of the level only a hash; see [`set_level`](Self::set_level).
    /// [`NavMesh::from_bytes`](crate::NavMesh::from_bytes) reads its first mesh.
    ///
    /// With edits that are not yet published this is [`Error::Unfinished`].
    pub fn to_bytes(&self) -> Result<Vec<u8>, Error> {
        if self.has_edits() || self.running.is_some() {
            return Err(Error::Unfinished);
        }
        let mut file = FileWriter::new();
        self.kinds.iter().for_each(|kind| write_mesh(&mut file, &kind.mesh.0));
        file.section(WORLD, |out| {
            self.kinds.iter().for_each(|kind| write_kind(out, kind));
            self.write_items(out);
        });
        self.write_level_record(&mut file);
        self.volume.iter().for_each(|volume| write_volume_tree(&mut file, volume));
        Ok(file.finish())
    }

    /// Reads a `.nav` file, of a world or of a single mesh. Any damaged byte is an error.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let file = File::open(bytes)?;
        let sections = file.sections(&[MESH, TILE])?;
        let volume = groups(&sections, VOLUME).next().map(read_volume_tree);
        let mut world = match (volume.transpose()?, find_section(&sections, MESH)) {
            (Some(volume), None) => Self::from_volume(volume),
            (volume, _) => Self { volume, ..Self::from_sections(&sections)? },
        };
        world.list_items_in_volume();
        world.show_readers();
        Ok(world)
    }

    fn from_sections(sections: &[Section]) -> Result<Self, Error> {
        let mut meshes = groups(sections, MESH).take(MAX_AGENT_TYPES).map(read_mesh).collect::<Result<Vec<_>, _>>()?;
        let tile_size = meshes.first().ok_or_else(|| damaged("it holds no mesh"))?.tile_size();
        require(meshes.iter().all(|mesh| mesh.tile_size() == tile_size), "its meshes have different tile sizes")?;
        let Some(mut input) = find_section(sections, WORLD) else {
            return Ok(Self::new(meshes.swap_remove(0)));
        };
        let kinds = meshes.into_iter().map(|mesh| read_kind(&mut input, AgentMesh::new(mesh)));
        let mut world = Self::of_kinds(check_kinds(kinds.collect::<Result<_, _>>()?)?);
        world.read_items(&mut input)?;
        world.read_level_record(sections)?;
        world.check_ends().map(|()| world)
    }

    pub(super) fn write_items(&self, out: &mut Writer) {
        out.u64(self.next_id);
        write_items(out, &self.obstacles, |out, tracked| {
            write_obstacle(out, &tracked.obstacle);
            write_pose(out, tracked.anchor);
            out.floats(&[tracked.wait, tracked.extent]);
        });
        write_items(out, &self.volumes, write_volume);
        write_items(out, &self.doors, write_door);
        write_items(out, &self.links, |out, link| write_link(out, link));
        out.put(&self.outdated);
    }

    /// They count as published.
    pub(super) fn read_items(&mut self, input: &mut Reader) -> Result<(), Error> {
        self.place_items(input)
            .map_err(|error| if matches!(error, Error::InvalidFile(_)) { error } else { damaged(error) })?;
        self.outdated = input.list(|input| read_coord(input, self.mesh().tile_size()))?.into_iter().collect();
        self.pending = Pending::default();
        self.name_doors();
        Ok(())
    }

    /// Tells the tiles that have the ground of doors, but not their ids, which doors those are.
    fn name_doors(&mut self) {
        for index in 0..self.kinds.len() {
            let kind = &self.kinds[index];
            let lacks_doors = |content: &TileContent| content.doors.is_empty() && !content.locks.is_empty();
            let tiles = kind.mesh.0.linked_tiles.iter().filter(|(_, linked_tile)| lacks_doors(&linked_tile.content));
            let doors = |coord| doors_in(kind, coord, &self.work_for(coord, &self.pending));
            let found: Vec<_> = tiles.map(|(slot, linked_tile)| (slot, doors(linked_tile.tile().coord))).collect();
            for (slot, doors) in found.into_iter().filter(|(_, doors)| !doors.is_empty()) {
                let mesh = Arc::make_mut(&mut self.kinds[index].mesh.0);
                mesh.door_parts += doors.len();
                mesh.update(slot, |linked_tile| linked_tile.content.doors = doors.into());
            }
        }
    }

    fn place_items(&mut self, input: &mut Reader) -> Result<(), Error> {
        self.next_id = input.u64()?;
        let (next_id, mut seen) = (self.next_id, std::collections::BTreeSet::new());
        require(next_id < 1 << 62, "its ids are out of range")?;
        let mut id = |input: &mut Reader| {
            input.u64().and_then(|id| require(id < next_id && seen.insert(id), "an id is used twice").map(|()| id))
        };
        input.list(|input| {
            let (id, (tracked, _), anchor) = (id(input)?, Tracked::new(read_obstacle(input)?)?, read_pose(input)?);
            let body = Body::new(&tracked.obstacle.shape, anchor.0, anchor.1)?;
            self.place_obstacle(
                id,
                Tracked { anchor, wait: input.f32()?.abs(), extent: input.f32()?, ..tracked },
                body,
            );
            Ok(())
        })?;
        input.list(|input| self.place_volume(id(input)?, read_volume(input)?))?;
        input.list(|input| self.place_door(id(input)?, read_door(input)?))?;
        input.list(|input| self.place_link(id(input)?, read_link(input)?)).map(drop)
    }

    /// An edit finds the link ends in a tile through the index of links, so each must be there.
    fn check_ends(&self) -> Result<(), Error> {
        let mut linked_tiles = self.kinds.iter().flat_map(|kind| kind.mesh.0.linked_tiles.iter());
        let is_indexed = |coord, link| self.link_index.at(coord).any(|id| LinkId(id) == link);
        let are_known = linked_tiles.all(|(_, linked_tile)| {
            linked_tile.content.ends.iter().all(|end| is_indexed(linked_tile.tile().coord, end.link))
        });
        require(are_known, "a link's end is in the wrong place")
    }
}

fn write_items<T>(out: &mut Writer, items: &BTreeMap<u64, T>, write: impl Fn(&mut Writer, &T)) {
    out.list(&Vec::from_iter(items), |out, &(&id, item)| {
        out.u64(id);
        write(out, item);
    });
}

/// A type's parent, and those of its bases that differ from the published tiles.
pub fn write_kind(out: &mut Writer, kind: &AgentMesh) {
    out.option(kind.parent.as_ref(), |out, &parent| out.u8(parent as u8));
    let published =
        |base: &Base| kind.mesh.0.linked_tiles.at(base.tile.coord).map(|(_, linked_tile)| linked_tile.tile());
    let differs = |base: &&Base| {
        published(base).is_some_and(|tile| [&base.tile, &base.whole].iter().any(|own| own.polygons != tile.polygons))
    };
    let mut bases: Vec<&Base> = kind.bases.iter().map(|(_, base)| base).filter(differs).collect();
    bases.sort_by_key(|base| base.tile.coord);
    out.list(&bases, |out, base| {
        write_coord(out, base.tile.coord);
        write_polygons(out, &base.tile.polygons);
        write_rest(out, base);
    });
}

pub fn check_kinds(kinds: Vec<AgentMesh>) -> Result<Vec<AgentMesh>, Error> {
    require((1..=MAX_AGENT_TYPES).contains(&kinds.len()), "it has no agent type, or too many")?;
    let is_baked =
        |before: &[AgentMesh], parent: usize| before.get(parent).is_some_and(|parent| parent.parent.is_none());
    let have_parents = (0..kinds.len()).all(|k| kinds[k].parent.is_none_or(|parent| is_baked(&kinds[..k], parent)));
    require(have_parents, "an agent type has no parent").map(|()| kinds)
}

pub fn read_kind(input: &mut Reader, mut kind: AgentMesh) -> Result<AgentMesh, Error> {
    kind.parent = input.option(Reader::u8)?.map(usize::from);
    let size = kind.mesh.tile_size();
    input.list(|input| {
        let coord = read_coord(input, size)?;
        let geometry = kind.base(coord).ok_or_else(|| damaged("a tile is missing"))?.tile.geometry.clone();
        let tile = read_polygons(input, coord, size, geometry)?;
        read_rest(input, tile, size).map(|base| kind.bases.put(coord, Some(base)))
    })?;
    Ok(kind)
}

/// What a base has beside its tile.
fn write_rest(out: &mut Writer, base: &Base) {
    out.option(Some(&base.whole.polygons).filter(|whole| **whole != base.tile.polygons), write_polygons);
    out.list(&base.locks, |out, &lock| out.u8(lock));
}

fn read_rest(input: &mut Reader, tile: Tile, size: f32) -> Result<Base, Error> {
    let whole = input.option(|input| read_polygons(input, tile.coord, size, tile.geometry.clone()))?;
    let (tile, locks) = (Arc::new(tile), input.list(Reader::u8)?);
    require(locks.iter().all(|&lock| lock <= BOLTED), "a door is out of range")?;
    Ok(Base { whole: whole.map_or_else(|| tile.clone(), Arc::new), tile, locks })
}

impl TileData {
    /// The tile as a file of its own, versioned and checksummed like a `.nav` file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut file = FileWriter::new();
        file.section(LONE_TILE, |out| {
            write_coord(out, self.coord);
            out.list(&self.bases, |out, (header, base)| {
                write_header(out, header);
                out.option(base.as_ref(), |out, base| {
                    write_tile(out, &base.tile);
                    write_rest(out, base);
                });
            });
        });
        file.finish()
    }

    /// Reads what [`to_bytes`](Self::to_bytes) wrote. Any damaged byte is an error.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let file = File::open(bytes)?;
        let lone = find_section(&file.sections(&[LONE_TILE, MESH, TILE])?, LONE_TILE);
        let mut input =
            lone.ok_or_else(|| Error::InvalidFile("the file holds a whole mesh, not a single tile".into()))?;
        let coord = read_coord(&mut input, 1.0)?;
        let bases = input.list(|input| {
            let header = read_header(input)?;
            let base = input.option(|input| {
                let tile = read_tile(input, header.tile_size)?;
                require(tile.coord == coord, "its tiles are in different places")?;
                read_rest(input, tile, header.tile_size)
            })?;
            Ok((Arc::new(header), base))
        })?;
        require(bases.iter().any(|base| base.1.is_some()), "it holds no tile").map(|()| Self { coord, bases })
    }
}
