//! Stores in a snapshot what its unpublished edits have replaced, so that it has the same lines of sight when it is read.

use std::sync::Arc;

use crate::carve::PlacedShape;
use crate::error::Error;
use crate::file::{FileWriter, Reader, Section, Tag, Writer, damaged, find_section};
use crate::file::{read_pose, read_shape, read_tri_mesh, write_pose, write_shape, write_tri_mesh};
use crate::mesh::{DoorId, ObstacleId};
use crate::sight::SightBlocker;
use crate::world::replaced::{BlockingItem, Replaced};
use crate::world::state::World;

const REPLACED: Tag = *b"prev";

impl World {
    /// Writes a section with an entry for each unpublished batch, unless nothing has been replaced.
    pub(crate) fn write_replaced(&self, file: &mut FileWriter) {
        let batches = Vec::from_iter(self.publisher.batches().map(|batch| &batch.replaced));
        if !batches.iter().all(|replaced| replaced.is_empty()) {
            file.section(REPLACED, |out| out.list(&batches, |out, replaced| write_batch(out, replaced)));
        }
    }

    /// Reads the section, after the batches themselves. Without it, sight shows the unpublished edits at once.
    pub(in crate::world) fn read_replaced(&mut self, sections: &[Section]) -> Result<(), Error> {
        if let Some(mut input) = find_section(sections, REPLACED) {
            self.publisher.restore_replaced(input.list(read_batch)?);
        }
        Ok(())
    }
}

fn write_batch(out: &mut Writer, replaced: &Replaced) {
    out.list(&Vec::from_iter(&replaced.items), |out, &(&id, item)| {
        out.u64(id);
        out.option(item.as_ref(), |out, item| {
            out.u8(matches!(item.blocker, SightBlocker::Door(_)).into());
            write_shape(out, &item.shape);
            write_pose(out, item.pose);
        });
    });
    out.list(&Vec::from_iter(&replaced.geometry), |out, &(&id, mesh)| {
        out.u32(id);
        out.option(mesh.as_deref(), write_tri_mesh);
    });
}

fn read_batch(input: &mut Reader) -> Result<Replaced, Error> {
    let items = input.list(|input| input.u64().and_then(|id| Ok((id, input.option(|input| read_item(input, id))?))))?;
    let geometry = input.list(|input| Ok((input.u32()?, input.option(read_tri_mesh)?.map(Arc::new))))?;
    Ok(Replaced { items: items.into_iter().collect(), geometry: geometry.into_iter().collect() })
}

fn read_item(input: &mut Reader, id: u64) -> Result<BlockingItem, Error> {
    let blocker = if input.bool()? { SightBlocker::Door(DoorId(id)) } else { SightBlocker::Obstacle(ObstacleId(id)) };
    let (shape, pose) = (read_shape(input)?, read_pose(input)?);
    shape.validate().and(PlacedShape::check_pose(pose.0, pose.1)).map_err(damaged)?;
    Ok(BlockingItem { blocker, shape, pose })
}
