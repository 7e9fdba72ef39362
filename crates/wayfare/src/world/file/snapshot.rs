//! What a snapshot keeps of a world: all of it, with its unpublished edits and its level.

use crate::error::Error;
use crate::file::{Reader, Section, Writer, check_count, read_area, read_areas, stored, stored_as, write_areas};
use crate::world::agent_type::AgentType;
use crate::world::items::ObstacleId;
use crate::world::meshes::{VersionStore, check_agent_meshes, read_agent_meshes, write_agent_meshes};
use crate::world::state::World;

/// A copy of a world, which shares its meshes and its background publish.
pub struct WorldSnapshot {
    world: World,
    /// Whether the background publish had been cancelled when the copy was made. A later cancellation does not count.
    was_cancelled: bool,
}

impl World {
    pub(crate) fn snapshot(&self) -> WorldSnapshot {
        let was_cancelled = self.publisher.is_cancelled();
        WorldSnapshot { world: self.copy(), was_cancelled }
    }

    /// Puts the world back as it was in a snapshot. It keeps its readers and its thread count.
    pub(crate) fn restore(&mut self, snapshot: &WorldSnapshot) {
        let mut world = snapshot.world.copy();
        if !snapshot.was_cancelled {
            world.publisher.restart_if_cancelled();
        }
        world.publisher.threads = self.publisher.threads;
        world.sight = self.sight.outdated();
        world.published.attach_readers(self.reader());
        *self = world;
    }

    /// Writes the version, the areas and the items, which show whether two worlds have drifted apart.
    pub(crate) fn write_digest(&self, out: &mut Writer) {
        out.u64(self.version());
        write_areas(out, self.areas());
        self.write_items(out);
    }
}

impl WorldSnapshot {
    pub fn world(&self) -> &World {
        &self.world
    }

    pub fn into_world(self) -> World {
        self.world
    }

    /// Writes the world's content, which any later release can read.
    pub fn write(&self, out: &mut Writer, store: &mut VersionStore) {
        let world = &self.world;
        write_agent_meshes(out, store, world.published.agent_meshes());
        store.put_volume(out, world.volume());
        world.write_digest(out);
        world.geometry.write_source(out);
        world.write_unpublished_edits(out);
    }

    /// Writes what else is needed to continue with the same bits. This waits for a background publish.
    pub fn write_exact(&self, out: &mut Writer, store: &mut VersionStore) {
        out.u8(self.world.items.highest_area().0);
        self.world.publisher.write_exact(out, store, self.was_cancelled);
    }

    /// Reads a world. `exact` is what [`write_exact`](Self::write_exact) wrote, if this release can use that.
    pub fn read(
        input: &mut Reader,
        exact: Option<&mut Reader>,
        store: &VersionStore,
        sections: &[Section],
    ) -> Result<Self, Error> {
        let mut world = World::from_agent_meshes(check_agent_meshes(read_agent_meshes(input, store)?)?);
        world.published.set_volume(store.get_volume(input)?);
        world.published.set_version(input.u64()?);
        *world.areas_mut() = read_areas(input)?;
        check_count(world.version())?;
        world.read_items(input)?;
        world.geometry.read_around(sections, &world.published)?;
        world.geometry.read_source(input, &world.published)?;
        world.geometry.read_record(sections)?;
        if let Some(exact) = exact {
            world.items.note_area_in_use(read_area(exact)?);
            world.publisher.read_exact(exact, store, &world.published)?;
            check_agent_meshes(world.all_agent_meshes().cloned().collect())?;
            world.reindex_items();
        } else {
            world.read_unpublished_edits(input)?;
            world.restore_volume_items();
        }
        world.read_replaced(sections)?;
        Ok(Self { world, was_cancelled: false })
    }
}

stored! {
    AgentType(index);
    ObstacleId(id);
}

stored_as! {
    [crate::carve::Shape]: |shape, out| crate::file::write_shape(out, shape), |input| crate::file::read_shape(input);
}
