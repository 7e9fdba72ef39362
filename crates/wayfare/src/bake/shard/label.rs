//! The label that a shard and its job carry: which part it is, and of which bake.

use crate::error::Error;
use crate::file::{Reader, Writer, damaged, read_header, require, write_header};
use crate::limits::MAX_SHARDS;
use crate::mesh::MeshHeader;
use crate::mesh::bake_settings::{BakeSettings, resolve_agents};

#[derive(Clone, Debug)]
pub struct ShardLabel {
    pub index: usize,
    pub count: usize,
    /// A hash of the whole level's triangles.
    pub geometry: u64,
    /// The mesh header of each agent.
    pub headers: Vec<MeshHeader>,
}

impl ShardLabel {
    pub fn agents(&self) -> Vec<BakeSettings> {
        self.headers.iter().filter_map(|header| header.settings.clone()).collect()
    }

    /// The shard's name in messages, which count from 1.
    pub fn name(&self) -> String {
        format!("shard {}/{}", self.index + 1, self.count)
    }

    /// How this label differs from another shard's, if the two are not of one bake.
    pub fn mismatch(&self, other: &Self) -> Option<&'static str> {
        let (ours, theirs) = (&self.headers[0], &other.headers[0]);
        let differences = [
            (self.count != other.count, "was baked in another number of parts"),
            (self.geometry != other.geometry || ours.origin != theirs.origin, "was baked from other geometry"),
            (self.agents() != other.agents(), "was baked with other settings"),
            (ours.areas != theirs.areas, "was baked with other areas"),
        ];
        differences.into_iter().find_map(|(differs, how)| differs.then_some(how))
    }

    pub fn write(&self, out: &mut Writer) {
        out.put(&(self.index, self.count, self.geometry));
        out.list(&self.headers, write_header);
    }

    pub fn read(input: &mut Reader) -> Result<Self, Error> {
        let (index, count, geometry) = input.get()?;
        let label = Self { index, count, geometry, headers: input.list(read_header)? };
        require(index < count && count <= MAX_SHARDS, "its number is out of range")?;
        let is_alike = |header: &MeshHeader| {
            header.baked_settings().is_some()
                && (header.origin, &header.areas) == (label.headers[0].origin, &label.headers[0].areas)
        };
        require(label.headers.iter().all(is_alike), "its agents do not belong together")?;
        resolve_agents(&label.agents()).map_err(damaged).map(|_| label)
    }
}
