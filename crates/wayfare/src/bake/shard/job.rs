//! What one machine needs to bake its shard.

use std::sync::Arc;

use super::baked::Shard;
use super::label::ShardLabel;
use crate::bake::instance::MeshInstance;
use crate::bake::metrics::BakeMetrics;
use crate::bake::pipeline::{bake_tiles, bin_instances};
use crate::bake::report::Stopwatch;
use crate::bake::solids::{SolidKind, TriangleSolids};
use crate::error::{Error, check_threads};
use crate::file::{
    FileReader, FileWriter, Reader, Tag, Writer, read_coord, read_plane, read_tri_mesh, require, write_plane,
    write_tri_mesh,
};
use crate::limits::MAX_TILES;
use crate::mesh::TileCoord;
use crate::tasks::{Progress, Workers};

const JOB: Tag = *b"SJOB";

/// The settings and the triangles for one part of a [`ShardPlan`](crate::ShardPlan).
#[derive(Clone)]
pub struct ShardJob {
    pub(super) label: ShardLabel,
    pub(super) tiles: Vec<TileCoord>,
    pub(super) geometry: Arc<MeshInstance>,
}

impl std::fmt::Debug for ShardJob {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "ShardJob({}, {} triangles)", self.label.name(), self.triangle_count())
    }
}

impl ShardJob {
    /// How many of the level's triangles the job holds.
    pub fn triangle_count(&self) -> usize {
        self.geometry.mesh().triangles().len()
    }

    /// Bakes the job's tiles on this many threads; 0 means all cores.
    pub fn bake(&self, threads: usize, progress: &Progress) -> Result<Shard, Error> {
        check_threads(threads)?;
        let source =
            bin_instances(vec![self.geometry.clone()], self.label.agents().iter().map(BakeMetrics::new).collect())?;
        progress.begin(self.tiles.len());
        let tiles = bake_tiles(&source, &self.tiles, progress, Workers::new(threads), &mut Stopwatch::start())?;
        Ok(Shard { label: self.label.clone(), tiles, attachments: Default::default() })
    }

    /// The job as a file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut file = FileWriter::new();
        file.section(JOB, |out| {
            self.label.write(out);
            out.put(&self.tiles);
            write_tri_mesh(out, self.geometry.mesh());
            // Only the whole level tells which triangles belong to solids.
            (0..self.triangle_count()).for_each(|triangle| write_solid(out, self.geometry.solid(triangle)));
        });
        file.finish()
    }

    /// Reads a file from [`to_bytes`](Self::to_bytes). A damaged file is an error.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let file = FileReader::open(bytes)?;
        let mut input = file.only_section(JOB, "the job of baking a shard")?;
        let label = ShardLabel::read(&mut input)?;
        let tiles = input.list(|input| read_coord(input, label.headers[0].tile_size))?;
        require(tiles.len() <= MAX_TILES && tiles.is_sorted_by(|a, b| a < b), "its tiles are out of order")?;
        let mesh = read_tri_mesh(&mut input)?;
        let mut solids = TriangleSolids::default();
        mesh.triangles().iter().try_for_each(|_| read_solid(&mut input).map(|solid| solids.push(solid)))?;
        Ok(Self { geometry: Arc::new(MeshInstance::with_solids(Arc::new(mesh), solids)), label, tiles })
    }
}

fn write_solid(out: &mut Writer, solid: SolidKind) {
    match solid {
        SolidKind::None => out.u8(0),
        SolidKind::Closed => out.u8(1),
        SolidKind::Open(rim) => {
            out.u8(2);
            write_plane(out, &rim);
        }
    }
}

fn read_solid(input: &mut Reader) -> Result<SolidKind, Error> {
    match input.u8()? {
        0 => Ok(SolidKind::None),
        1 => Ok(SolidKind::Closed),
        kind => require(kind == 2, "a triangle bounds an unknown kind of solid")
            .and_then(|()| read_plane(input))
            .map(SolidKind::Open),
    }
}
