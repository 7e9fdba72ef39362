//! The cache of flow fields that agents with the same goal share. It drops the least recently used first.

use std::sync::Arc;

use glam::Vec3;

use crate::mesh::NavMesh;
use crate::mesh::filter::Filter;
use crate::search::CostField;
use crate::world::{AgentType, Changes};

/// At most this many fields are kept, however little memory they take.
const MAX_FIELDS: usize = 64;

#[derive(Clone, Debug, Default)]
pub struct FlowCache {
    /// The least recently used field comes first.
    pub fields: Vec<SharedField>,
    /// How many fields have been made, which is also the number of the last.
    pub made: u64,
}

#[derive(Clone, Debug)]
pub struct SharedField {
    pub number: u64,
    pub agent_type: AgentType,
    pub filter: Filter,
    /// The goals that the field was made for, if it leads to the nearest of several.
    pub choices: Option<Arc<Vec<Vec3>>>,
    /// Snapshots share the field until it grows.
    pub field: Arc<CostField>,
}

impl FlowCache {
    /// Moves a field to the back, as the one last used.
    pub fn touch(&mut self, at: usize) {
        self.fields[at..].rotate_left(1);
    }

    /// Drops fields, but never the last, until the rest fit in `limit` bytes. Returns whether they do.
    pub fn trim(&mut self, limit: usize) -> bool {
        let mut memory: usize = self.fields.iter().map(|flow| flow.field.memory()).sum();
        while self.fields.len() > MAX_FIELDS || (memory > limit && self.fields.len() > 1) {
            memory -= self.fields.remove(0).field.memory();
        }
        memory <= limit
    }

    /// Drops the fields that an edit touches.
    pub fn carry_over(&mut self, meshes: &[NavMesh], changes: Option<&Changes>) {
        self.fields.retain(|flow| {
            changes.zip(meshes.get(flow.agent_type.index())).is_some_and(|(changes, mesh)| {
                flow.field.rules == mesh.0.rules(&flow.filter) && flow.field.survives(&mesh.0, &changes.tiles)
            })
        });
    }
}
