//! Stores the publisher field by field, which a snapshot needs to continue with the same bits.
//!
//! These bytes are part of the snapshot's `exct` section, so any change here needs a new version of that.

use std::sync::Arc;

use glam::Vec2;

use super::job::PublishOutput;
use super::publisher::{BackgroundPublish, Publisher};
use crate::error::Error;
use crate::file::{Reader, Writer, require, stored};
use crate::tasks::Background;
use crate::world::changes::Changes;
use crate::world::edits::EditBatch;
use crate::world::meshes::{PublishedMeshes, VersionStore, check_agent_meshes, read_agent_meshes, write_agent_meshes};

/// The longest side of the rectangle round a link's end, in metres: the largest width, twice the largest snap distance,
/// and a metre for rounding. The limit keeps a damaged file from marking a vast number of tiles.
const MAX_LINK_RECT_SIDE: f32 = 301.0;

impl Publisher {
    /// Waits for a background publish and stores its result too, unless it `was_cancelled` when the snapshot was taken.
    pub fn write_exact(&self, out: &mut Writer, store: &mut VersionStore, was_cancelled: bool) {
        out.put(&self.journal);
        write_batch(out, store, &self.pending);
        out.option(self.background.as_ref(), |out, background| {
            write_batch(out, store, &background.batch);
            out.u32(background.age);
            let output = (!was_cancelled).then(|| background.work.restarted_if_cancelled().wait().ok()).flatten();
            out.option(output.as_ref(), |out, output| {
                write_agent_meshes(out, store, &output.agent_meshes);
                store.put_volume(out, output.volume.as_ref());
                out.put(&output.changes);
            });
        });
    }

    pub fn read_exact(
        &mut self,
        input: &mut Reader,
        store: &VersionStore,
        published: &PublishedMeshes,
    ) -> Result<(), Error> {
        self.journal = input.get()?;
        self.pending = read_batch(input, store, published)?;
        self.background = input.option(|input| read_background(input, store, published))?;
        Ok(())
    }
}

fn read_background(
    input: &mut Reader,
    store: &VersionStore,
    published: &PublishedMeshes,
) -> Result<BackgroundPublish, Error> {
    let (batch, age) = (read_batch(input, store, published)?, input.u32()?);
    let output = input.option(|input| {
        let agent_meshes = check_agent_meshes(read_agent_meshes(input, store)?)?;
        Ok(PublishOutput { agent_meshes, volume: store.get_volume(input)?, changes: input.get()? })
    })?;
    let count = published.agent_meshes().len() + batch.new_agent_meshes.len();
    require(output.as_ref().is_none_or(|output| output.agent_meshes.len() == count), "an agent type is missing")?;
    Ok(BackgroundPublish { batch, age, work: Arc::new(Background::finished(output.ok_or(Error::Cancelled))) })
}

fn write_batch(out: &mut Writer, store: &mut VersionStore, batch: &EditBatch) {
    // The pattern names every field, so that a new one cannot be forgotten.
    let EditBatch {
        recut_tiles,
        door_tiles,
        rebake_tiles,
        streamed_tiles,
        edited_links,
        old_link_rects,
        new_agent_meshes,
        ground_bounds,
        may_open,
        volume_item_bounds,
        volume_geometry_bounds,
        // This has a section of its own.
        replaced: _,
    } = batch;
    [recut_tiles, door_tiles, rebake_tiles].into_iter().for_each(|tiles| out.put(tiles));
    out.put(streamed_tiles);
    out.put(edited_links);
    out.put(old_link_rects);
    write_agent_meshes(out, store, new_agent_meshes);
    out.put(ground_bounds);
    out.put(may_open);
    out.put(volume_item_bounds);
    out.put(volume_geometry_bounds);
}

fn read_batch(input: &mut Reader, store: &VersionStore, published: &PublishedMeshes) -> Result<EditBatch, Error> {
    let batch = EditBatch {
        recut_tiles: input.get()?,
        door_tiles: input.get()?,
        rebake_tiles: input.get()?,
        streamed_tiles: input.get()?,
        edited_links: input.get()?,
        old_link_rects: input.get()?,
        new_agent_meshes: read_agent_meshes(input, store)?,
        ground_bounds: input.get()?,
        may_open: input.get()?,
        volume_item_bounds: input.get()?,
        volume_geometry_bounds: input.get()?,
        replaced: Default::default(),
    };
    batch.streamed_tiles.iter().try_for_each(|(&coord, tile)| published.check_stored_tile(coord, tile.as_ref()))?;
    require(batch.new_agent_meshes.iter().all(|new| new.parent.is_some()), "an agent type has no parent")?;
    let max_size = Vec2::splat(MAX_LINK_RECT_SIDE);
    let are_small = batch.old_link_rects.iter().all(|rect| (rect.max - rect.min).abs().cmple(max_size).all());
    require(are_small, "a link's end is out of range").map(|()| batch)
}

stored! {
    Changes { version, tiles, bounds, air, links, dangling, costs_changed, may_have_opened, link_ends };
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Area, Areas, NavMesh, World};

    #[test]
    fn an_unpublished_agent_type_without_a_parent_is_refused() {
        let world = World::new(NavMesh::from_grid(2, &[Some(Area::GROUND); 4], 1.0, &Areas::default()).unwrap());
        for parent in [Some(0), None] {
            let mut batch =
                EditBatch { new_agent_meshes: world.published.agent_meshes().to_vec(), ..Default::default() };
            batch.new_agent_meshes[0].parent = parent;
            let (mut out, mut store) = (Writer::default(), VersionStore::default());
            write_batch(&mut out, &mut store, &batch);
            assert_eq!(read_batch(&mut Reader(&out.0), &store, &world.published).is_ok(), parent.is_some());
        }
    }
}
