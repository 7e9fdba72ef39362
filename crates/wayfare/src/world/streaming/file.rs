//! Stores a world's geometry as bytes: the record of its level, its outdated tiles, and in a snapshot its triangles.

use std::sync::Arc;

use super::level_geometry::LevelGeometry;
use super::level_record::LevelRecord;
use crate::bake::MeshInstance;
use crate::error::Error;
use crate::file::{FileWriter, LevelHash, Reader, Section, Tag, Writer, damaged, find_section};
use crate::file::{read_coord, read_tri_mesh, write_tri_mesh};
use crate::level::{Level, check_point};
use crate::tasks::Workers;
use crate::world::around::AroundBaker;
use crate::world::meshes::PublishedMeshes;

const LEVEL_RECORD: Tag = *b"geom";
const KEEP_FROM: Tag = *b"keep";

impl LevelGeometry {
    /// Writes the record, the points to keep from and the state of baking around agents, each as a section of its own if there is any.
    pub fn write_record(&self, file: &mut FileWriter) {
        self.around.iter().for_each(|around| around.write(file));
        if !self.keep_from.is_empty() {
            file.section(KEEP_FROM, |out| out.put(&self.keep_from));
        }
        let Some(record) = &self.record else { return };
        file.section(LEVEL_RECORD, |out| {
            out.put(&(record.original_hash, self.edited_hash()));
            out.list(&Vec::from_iter(&record.edits), |out, &(&number, mesh)| {
                out.u32(number);
                out.option(mesh.as_deref(), write_tri_mesh);
            });
        });
    }

    /// Reads the record. If the file has none, one is made from the source, so that must be read first.
    pub fn read_record(&mut self, sections: &[Section]) -> Result<(), Error> {
        let read_points = |mut input: Reader| input.list(|input| check_point(input.get()?).map_err(damaged));
        self.keep_from = find_section(sections, KEEP_FROM).map(read_points).transpose()?.unwrap_or_default();
        let stored = find_section(sections, LEVEL_RECORD).map(read_record_section).transpose()?;
        self.record = stored.or_else(|| self.source.as_deref().map(LevelRecord::of_source));
        Ok(())
    }

    /// Reads the state of baking around agents. It decides how a source is kept, so it must be read before that.
    pub fn read_around(&mut self, sections: &[Section], published: &PublishedMeshes) -> Result<(), Error> {
        AroundBaker::read(sections, published).map(|around| self.around = around)
    }

    /// Gives a world that is baked around agents its level, if that is known to be empty. All of its triangles are then
    /// supplied by the game.
    pub fn restore_empty_level(&mut self, published: &PublishedMeshes) -> Result<(), Error> {
        let empty = Level::new();
        let hash = LevelHash::new(&empty, Workers::ONE).ordered();
        let is_empty = self.around.is_some() && self.record.as_ref().is_some_and(|record| record.original_hash == hash);
        if is_empty { self.set_level(&empty, published, 1).map_err(damaged) } else { Ok(()) }
    }

    pub fn write_outdated_tiles(&self, out: &mut Writer) {
        out.put(&self.outdated_tiles);
    }

    pub fn read_outdated_tiles(&mut self, input: &mut Reader, tile_size: f32) -> Result<(), Error> {
        self.outdated_tiles = input.list(|input| read_coord(input, tile_size))?.into_iter().collect();
        Ok(())
    }

    pub fn write_source(&self, out: &mut Writer) {
        out.option(self.source.as_ref(), |out, source| {
            out.list(&Vec::from_iter(source.meshes()), |out, &mesh| out.option(mesh, write_tri_mesh));
        });
    }

    pub fn read_source(&mut self, input: &mut Reader, published: &PublishedMeshes) -> Result<(), Error> {
        self.source = input.option(|input| {
            let mut source = self.empty_source(published.bake_metrics().map_err(damaged)?);
            input.list(|input| {
                let instance = input.option(read_tri_mesh)?.map(|mesh| Arc::new(MeshInstance::new(Arc::new(mesh))));
                source.set(source.len(), instance, |_| {}).map_err(damaged)
            })?;
            source.update_skybox(|_| {});
            Ok(Arc::new(source))
        })?;
        Ok(())
    }
}

fn read_record_section(mut input: Reader) -> Result<Arc<LevelRecord>, Error> {
    let (original_hash, edited_hash) = input.get()?;
    let edits = input.list(|input| Ok((input.u32()?, input.option(read_tri_mesh)?.map(Arc::new))))?;
    Ok(Arc::new(LevelRecord { original_hash, edits: edits.into_iter().collect(), edited_hash }))
}
