//! A world's `.nav` file: its published meshes and volume, and optional sections with all that later edits need.

use std::sync::Arc;

use crate::error::Error;
use crate::file::{
    FileReader, FileWriter, MESH, Reader, Section, TILE, Tag, Writer, damaged, find_section, require, section_groups,
};
use crate::file::{read_mesh, write_mesh};
use crate::flight::volume::{VOLUME, Volume, VolumeItems, read_volume, write_volume};
use crate::limits::MAX_AGENT_TYPES;
use crate::mesh::{LinkId, TileContent};
use crate::world::edits::EditBatch;
use crate::world::meshes::{check_agent_meshes, read_bases, write_bases};
use crate::world::publish::TileCutters;
use crate::world::state::World;

const WORLD: Tag = *b"wrld";

impl World {
    /// The world as a `.nav` file: every agent type's mesh, its volume, and its obstacles, areas, doors and links with
    /// their ids. The file has the edits of the geometry, but of the level only a hash; see
    /// [`set_level`](Self::set_level). [`NavMesh::from_bytes`](crate::NavMesh::from_bytes) reads its first mesh.
    ///
    /// With edits that are not yet published this is [`Error::Unfinished`].
    pub fn to_bytes(&self) -> Result<Vec<u8>, Error> {
        self.check_all_published()?;
        let (mut file, agent_meshes) = (FileWriter::new(), self.published.agent_meshes());
        agent_meshes.iter().for_each(|agent_mesh| write_mesh(&mut file, &agent_mesh.mesh.0));
        file.section(WORLD, |out| {
            agent_meshes.iter().for_each(|agent_mesh| write_bases(out, agent_mesh));
            self.write_items(out);
        });
        self.write_level_record(&mut file);
        self.volume().into_iter().for_each(|volume| write_volume(&mut file, volume));
        Ok(file.finish())
    }

    /// Reads a `.nav` file, of a world or of a single mesh. Any damaged byte is an error.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let file = FileReader::open(bytes)?;
        let sections = file.sections(&[MESH, TILE])?;
        let volume = section_groups(&sections, VOLUME).next().map(read_volume);
        let mut world = match (volume.transpose()?, find_section(&sections, MESH)) {
            (Some(volume), None) => Self::from_volume(volume),
            (volume, _) => {
                let mut world = Self::from_sections(&sections)?;
                world.published.set_volume(volume);
                world
            }
        };
        world.restore_volume_items();
        Ok(world)
    }

    fn from_sections(sections: &[Section]) -> Result<Self, Error> {
        let mut meshes =
            section_groups(sections, MESH).take(MAX_AGENT_TYPES).map(read_mesh).collect::<Result<Vec<_>, _>>()?;
        let tile_size = meshes.first().ok_or_else(|| damaged("it holds no mesh"))?.tile_size();
        require(meshes.iter().all(|mesh| mesh.tile_size() == tile_size), "its meshes have different tile sizes")?;
        let Some(mut input) = find_section(sections, WORLD) else {
            return Ok(Self::new(meshes.swap_remove(0)));
        };
        let agent_meshes = meshes.into_iter().map(|mesh| read_bases(&mut input, mesh));
        let mut world = Self::from_agent_meshes(check_agent_meshes(agent_meshes.collect::<Result<_, _>>()?)?);
        world.read_items(&mut input)?;
        world.geometry.read_around(sections, &world.published)?;
        world.geometry.read_record(sections)?;
        world.geometry.restore_empty_level(&world.published)?;
        world.check_link_ends().map(|()| world)
    }

    pub(crate) fn write_level_record(&self, file: &mut FileWriter) {
        self.geometry.write_record(file);
    }

    /// Writes the items, and then the outdated tiles.
    pub(super) fn write_items(&self, out: &mut Writer) {
        self.items.write(out);
        self.geometry.write_outdated_tiles(out);
    }

    /// Reads what [`write_items`](Self::write_items) wrote. The items count as published, so no edit is left pending.
    pub(super) fn read_items(&mut self, input: &mut Reader) -> Result<(), Error> {
        self.edit_items(|items, edits| items.read(input, edits))?;
        self.geometry.read_outdated_tiles(input, self.published.mesh().tile_size())?;
        *self.publisher.pending_mut() = EditBatch::default();
        self.restore_door_parts();
        Ok(())
    }

    /// Gives door ids and outlines to the tiles that have only the doors' ground, as in format version 1.
    fn restore_door_parts(&mut self) {
        let lacks_doors = |content: &TileContent| content.doors.is_empty() && !content.locks.is_empty();
        for agent in self.agent_types() {
            let agent_mesh = &self.published.agent_meshes()[agent.index()];
            let tiles = agent_mesh.mesh.0.linked_tiles.iter().filter(|(_, tile)| lacks_doors(&tile.content));
            let doors = |coord| TileCutters::new(&self.items, coord).door_parts(agent_mesh);
            let found = tiles.map(|(slot, linked)| (slot, doors(linked.tile().coord))).collect();
            self.published.add_door_parts(agent, found);
        }
    }

    /// Gives a volume its list of items, if it has only the cells that they fill, as in format version 1.
    pub(super) fn restore_volume_items(&mut self) {
        let lacks_items = |volume: &&Volume| volume.0.items.all.is_empty() && !volume.settings().refine;
        if let Some(mut volume) =
            self.volume().filter(|volume| lacks_items(volume) && self.items.has_cutters()).cloned()
        {
            let tree = Arc::make_mut(&mut volume.0);
            tree.items = Arc::new(VolumeItems::new(tree.items_of(&self.items.flight_items().1)));
            tree.set_areas(self.mesh().areas());
            self.published.set_volume(Some(volume));
        }
    }

    /// Refuses a link end that the index of links lacks, since that is how a later edit finds the ends in a tile.
    fn check_link_ends(&self) -> Result<(), Error> {
        let agent_meshes = self.published.agent_meshes();
        let mut linked_tiles = agent_meshes.iter().flat_map(|agent_mesh| agent_mesh.mesh.0.linked_tiles.iter());
        let is_indexed = |coord, link| self.items.link_index().at(coord).any(|id| LinkId(id) == link);
        let are_indexed = linked_tiles
            .all(|(_, linked)| linked.content.ends.iter().all(|end| is_indexed(linked.tile().coord, end.link)));
        require(are_indexed, "a link's end is in the wrong place")
    }
}
