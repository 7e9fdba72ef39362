//! The section that names a world's level, and holds the edits of its geometry.

use std::sync::Arc;

use crate::error::Error;
use crate::file::{FileWriter, Reader, Section, Tag, find_section, read_geometry, write_geometry};
use crate::world::level::LevelRecord;
use crate::world::state::World;

const GEOMETRY: Tag = *b"geom";

impl World {
    pub(crate) fn write_level_record(&self, file: &mut FileWriter) {
        let Some(record) = &self.level else { return };
        file.section(GEOMETRY, |out| {
            out.put(&(record.original, self.edited_hash()));
            out.list(&Vec::from_iter(&record.edits), |out, &(&number, mesh)| {
                out.u32(number);
                out.option(mesh.as_deref(), write_geometry);
            });
        });
    }

    pub(super) fn read_level_record(&mut self, sections: &[Section]) -> Result<(), Error> {
        let stored = find_section(sections, GEOMETRY).map(read_record).transpose()?;
        self.level = stored.or_else(|| self.source.as_deref().map(LevelRecord::of_source));
        Ok(())
    }
}

fn read_record(mut input: Reader) -> Result<Arc<LevelRecord>, Error> {
    let (original, edited) = input.get()?;
    let edits = input.list(|input| Ok((input.u32()?, input.option(read_geometry)?.map(Arc::new))))?;
    Ok(Arc::new(LevelRecord { original, edits: edits.into_iter().collect(), edited }))
}
